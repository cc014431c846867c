"""The package stays plain: these are the rules that a program can check."""

import ast
import graphlib
from collections import defaultdict
from pathlib import Path

import grimp

PACKAGE = Path(__file__).parent.parent / "bnsym"


def test_no_files_import_each_other_in_a_cycle():
    """Lazy imports count, and so do those that only a type checker sees."""
    graph = grimp.build_graph("bnsym", cache_dir=None)
    imported = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    files = {".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in PACKAGE.rglob("*.py")}
    ordered = graphlib.TopologicalSorter(imported).static_order()  # raises a CycleError that names the files
    assert set(ordered) >= {name.removesuffix(".__init__") for name in files}


def type_names(path):
    """Of the classes and the aliases, which are capitalized but are not all capitals."""
    for statement in ast.parse(path.read_text(encoding="utf-8")).body:
        match statement:
            case ast.ClassDef(name=name):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if name.lstrip("_")[:1].isupper() and not name.isupper():
                    yield name


def test_each_type_has_a_name_of_its_own():
    homes = defaultdict(list)
    for path in sorted(PACKAGE.rglob("*.py")):
        for name in type_names(path):
            homes[name].append(path.relative_to(PACKAGE).as_posix())
    repeated = {name: paths for name, paths in homes.items() if len(paths) > 1}
    # The Python API's Network is the public face of the model's.
    assert repeated == {"Network": ["frontends/api.py", "model/network.py"]}


def test_no_conditional_is_nested_and_no_comprehension_assigns():
    comprehensions = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    puzzles = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            nests = isinstance(node, ast.IfExp) and any(isinstance(n, ast.IfExp) for n in ast.iter_child_nodes(node))
            assigns = isinstance(node, comprehensions) and any(isinstance(n, ast.NamedExpr) for n in ast.walk(node))
            if nests or assigns:
                puzzles.append(f"{path.relative_to(PACKAGE)}:{node.lineno}")
    assert puzzles == []
