"""Builds a network that has families. Its edits are kept, and are made again whenever its size changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from bnsym import trees
from bnsym.errors import BnsymError, listed
from bnsym.kernel.families import Families, Subscript
from bnsym.language import family_entries, family_names, family_rules
from bnsym.language import statements as s
from bnsym.language.editor import Editor
from bnsym.model import learnt_rows, members, tables
from bnsym.model.network import Network, position

Apply: TypeAlias = Callable[[Editor, s.Edit], list[str]]  # makes an ordinary edit, and says which tables it dropped
_LEAST_SAMPLE = 6


class FamilyRecipe(NamedTuple):
    base: Network  # as it was before its first family
    # None stands for a question, after which an entry may be given again, and a network for the tables that it learnt.
    edits: tuple[s.Edit | Network | None, ...] = ()
    values: Mapping[str, int] = {}  # from `let`

    def settled(self) -> FamilyRecipe:
        return self._replace(edits=(*self.edits, None)) if self.edits[-1:] != (None,) else self

    def with_estimates(self, learnt: Network) -> FamilyRecipe:
        return self._replace(edits=(*self.edits, learnt, None))

    @property
    def graphs(self) -> list[s.AddGraph]:
        return [edit for edit in self.edits if isinstance(edit, s.AddGraph)]


def begins_a_family(edit: s.Edit) -> bool:
    return isinstance(edit, s.Let) or (isinstance(edit, s.AddGraph) and family_rules.is_rule(edit))


def edited(recipe: FamilyRecipe, editor: Editor, edit: s.Edit, apply: Apply) -> tuple[FamilyRecipe, Editor, list[str]]:
    """The recipe with one more edit, the editor of its network, and the nodes whose tables had to be dropped."""
    network = editor.network
    if isinstance(edit, s.Let):
        recipe = recipe._replace(values=_values(recipe, edit, network))
        return recipe, _built(recipe, apply)[0], []
    recipe = recipe._replace(edits=(*recipe.edits, edit))
    outgrows_sample = network.is_open and _largest_number([edit]) + 2 > min(network.sizes.values())
    if begins_a_family(edit) or outgrows_sample or (network.is_open and isinstance(edit, s.AddGraph)):
        return recipe, *_built(recipe, apply)
    return recipe, editor, make(editor, edit, apply)


def make(editor: Editor, edit: s.Edit, apply: Apply, is_new: bool = True) -> list[str]:
    """Makes an edit that may name members and ranges."""
    network = editor.network
    if not network.families and not family_names.has_members(edit) and not isinstance(edit, s.Share):
        return apply(editor, edit)
    if isinstance(edit, s.AddGraph):
        return apply(editor, _graph(edit, network))
    if isinstance(edit, s.SetEntry) and (letter := family_entries.letter_of(edit, network)):
        family_entries.enter(editor, edit, letter, must_fit=is_new)
        return []
    if isinstance(edit, s.SetStates):
        return [u for v in _members([edit.node], network) for u in network.set_states(network.node(v), edit.states)]
    if isinstance(edit, s.Share):
        family_entries.share(network, [network.node(v) for v in _members(edit.nodes, network)])
        return []
    if isinstance(edit, s.Hidden | s.Reveal):
        return apply(editor, edit._replace(nodes=_members(edit.nodes, network)))
    if isinstance(edit, s.SetLabel | s.SetPosition):
        if family_names.whole_family(edit.node, network):
            raise BnsymError(f"{edit.node} is a family, and this takes one node", about=edit.node)
        return apply(editor, edit._replace(node=_members([edit.node], network)[0]))
    if not isinstance(edit, s.SetEntry | s.PastedTables):
        members.require_sizes(network, "this change")
    if isinstance(edit, s.Remove):
        return apply(editor, s.Remove(_graph(edit.graph, network)))
    return apply(
        editor, edit if isinstance(edit, s.PastedTables) else family_names.written_out(edit, network, network.sizes)
    )


def _values(recipe: FamilyRecipe, let: s.Let, network: Network) -> dict[str, int]:
    sizes = sorted(family_rules.sizes_in(recipe.graphs))
    for letter, _ in let.sizes:
        is_symbol = any(symbol.name == letter for symbol in tables.user_symbols(network))
        if letter not in sizes and (sizes or is_symbol or len(letter) > 1):
            fix = f"Its sizes are {listed(sizes)}." if sizes else "A size ends a range, as n does in for t in 2..n."
            raise BnsymError(f"{letter} is not a size of this network", fix, about=letter)
    return {letter: size for letter, size in {**recipe.values, **dict(let.sizes)}.items() if size is not None}


def _built(recipe: FamilyRecipe, apply: Apply) -> tuple[Editor, list[str]]:
    """While a size is open, the network is a sample that is large enough for every edit to be tried on it."""
    editor = Editor(recipe.base)
    network, graphs = editor.network, recipe.graphs
    letters = family_rules.sizes_in(graphs) | recipe.values.keys()
    graphs.insert(0, s.AddGraph(tuple(network.parents), tuple(network.dag.edges)))
    with suppress(BnsymError):  # an edge that came after a let need not fit any other size
        network.general = family_rules.families(graphs, letters)
    if letters <= recipe.values.keys():
        graphs = list(filter(family_rules.is_rule, graphs))
    network.families = families = family_rules.with_values(family_rules.families(graphs, letters), recipe.values)
    sample = _LEAST_SAMPLE + 2 * _largest_number([edit for edit in recipe.edits if isinstance(edit, s.Edit)], families)
    network.sizes = {**dict.fromkeys(letters, sample), **recipe.values}
    family_rules.check_size(families, network.sizes)
    if network.is_undirected or any(graph.lines for graph in graphs):
        members.require_sizes(network, "an undirected edge")
    if network.is_open:
        family_rules.check_every_size(families, sample)
    _add_members(network, families)
    dropped: list[str] = []
    for i, edit in enumerate(recipe.edits, 1):
        if edit is None:
            editor.forget_entries()
        elif isinstance(edit, Network):
            learnt_rows.carry_over(edit, network)
        elif isinstance(edit, s.AddGraph) or (network.is_open and i == len(recipe.edits)):
            dropped = make(editor, edit, apply)
        else:
            with suppress(family_names.OutOfRange):  # at this size there is no such member for it to be about
                dropped = make(editor, edit, apply, is_new=False)
    network.check_edges()
    editor.look_alikes.clear()
    return editor, dropped


def _add_members(network: Network, families: Families) -> None:
    """Step by step, so that an order of the nodes goes along a chain."""
    numbered = [(i, nodes.name) for nodes in families.nodes if nodes.span for i in nodes.span.at(network.sizes)]
    for nodes in families.nodes:
        if nodes.span and nodes.name in network.parents:
            raise BnsymError(f"{nodes.name} is both a node and a family", about=nodes.name)
    for i, name in sorted(numbered, key=lambda pair: pair[0]):
        network.add_node(f"{name}[{i}]")


def _largest_number(edits: Sequence[s.Edit], families: Families | None = None) -> int:
    """Of those in the indices."""
    named = [members.nodes_of(name.rstrip("'")) for name in trees.find(edits, s.Indexed)]
    rules = [
        rule
        for rule in (families.rules if families else ())
        if any(end.letter for end in trees.find(rule.over, Subscript))
    ]
    return max((abs(end.offset) for end in trees.find([named, edits, rules], Subscript)), default=0)


def _graph(graph: s.AddGraph, network: Network) -> s.AddGraph:
    """With its ranges written out."""
    if not family_rules.is_rule(graph):

        def own_name(part: object) -> str | None:
            return str(members.nodes_of(part)) if isinstance(part, s.Indexed) else None

        plain: s.AddGraph = trees.rewritten(graph, own_name)
        for v in plain.nodes:
            if family_names.whole_family(v, network):
                raise BnsymError(f"{v} is both a node and a family", f"Name a member, as in {v}[1].", about=v)
        return plain
    if graph.lines and graph.edges:
        raise BnsymError("a rule cannot have both arrows and lines")
    own = family_rules.families([graph], network.sizes)
    edges = tuple(edge for rule in own.rules for edge in rule.at(network.sizes))
    for v in (v for edge in edges for v in edge if v not in network.parents and position(v)):
        family_names.written_out(s.Indexed(v), network, network.sizes)
    nodes = own.nodes if not edges and not own.rules else [nodes for nodes in own.nodes if not nodes.span]
    named = tuple(v for each in nodes for v in each.at(network.sizes))
    return s.AddGraph(named, lines=edges) if graph.lines else s.AddGraph(named, edges)


def _members(names: Sequence[str], network: Network) -> s.Names:
    """X[t] is the whole family. While a size is open, so is any name of a member."""
    found: list[str] = []
    for name in names:
        nodes = family_names.meant(name, network)
        if nodes and set(family_names.letters(nodes)) - network.sizes.keys():
            name = nodes.name
        elif (nodes or position(name)) and nodes != family_names.whole_family(name.partition("[")[0], network):
            members.require_sizes(network, "setting some members of a family apart")
        found += family_names.written_out((name,), network, network.sizes)
    return tuple(found)
