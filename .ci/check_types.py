"""Runs mypy as pyproject.toml sets it, and uses its types to find any truth value that is used as a number."""

import sys

from mypy import build, main, nodes, types
from mypy.server.subexpr import get_subexpressions

ARITHMETIC = {"+", "-", "*", "/", "//", "%", "**"}


def is_truth_value(kind):
    kind = types.get_proper_type(kind)
    if isinstance(kind, types.UnionType):
        return any(map(is_truth_value, kind.items))
    if isinstance(kind, types.LiteralType):
        kind = kind.fallback
    return isinstance(kind, types.Instance) and kind.type.fullname == "builtins.bool"


def used_as_numbers(expression, kinds):
    if isinstance(expression, nodes.OpExpr) and expression.op in ARITHMETIC:
        return [expression.left, expression.right]
    if isinstance(expression, nodes.UnaryExpr) and expression.op in ARITHMETIC:
        return [expression.expr]
    if isinstance(expression, nodes.IndexExpr) and "dict[" not in str(kinds.get(expression.base)):
        return [expression.index]
    match expression:
        case nodes.CallExpr(callee=nodes.NameExpr(name="sum"), args=[nodes.GeneratorExpr() as summed]):
            return [summed.left_expr]
        case nodes.CallExpr(callee=nodes.NameExpr(name="int" | "Fraction"), args=[converted]):
            return [converted]
    return []


sources, settings = main.process_options([*sys.argv[1:], "--no-incremental"])  # the cache has no expressions
settings.export_types = settings.preserve_asts = True
checked = build.build(sources, settings)
faults = checked.errors + [
    f"{source.path}:{expression.line}: error: a truth value is used as a number"
    for source in sources
    for expression in get_subexpressions(checked.files[source.module])
    if any(is_truth_value(checked.types.get(operand)) for operand in used_as_numbers(expression, checked.types))
]
sys.exit("\n".join(faults) or None)
