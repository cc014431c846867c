"""The user's prose. It stays text, except for what stands in backticks."""

from __future__ import annotations

import re
from contextlib import suppress

from bnsym import trees
from bnsym.answers import function_terms, printed_names
from bnsym.answers.worked_question import vocabulary
from bnsym.document import maths
from bnsym.document.blocks import Code, Inline, Paragraph, Section, Text
from bnsym.document.maths import Math, Sign, Variable
from bnsym.document.terms import show
from bnsym.errors import BnsymError
from bnsym.kernel.terms import Index, Symbol
from bnsym.language import family_names, resolve
from bnsym.language import statements as s
from bnsym.language.expressions import has_probability
from bnsym.language.open_names import naming
from bnsym.language.parser import parse
from bnsym.language.resolve import true_if_bare
from bnsym.model.network import Network


def section(text: str, own: Network, upcoming: Network | None) -> Section:
    """Prose often comes before the network that it speaks of, so that one is tried too, and then one of its own."""
    statements = map(_read, _pieces(text)[1::2])
    improvised = Network.of({name: () for statement in statements for name in _names(statement) if name.strip()})
    readings = [(network, inlines(text, network)) for network in filter(None, (upcoming, own, improvised))]
    network, best = min(readings, key=lambda reading: sum(1 for inline in reading[1] if isinstance(inline, Code)))
    return Section(network.of_graph(vocabulary), [Paragraph(best)])


def inlines(text: str, network: Network) -> Text:
    pieces = _pieces(text)
    found: Text = list(pieces)
    found[1::2] = [_inline(code, network) for code in pieces[1::2]]
    return [inline for inline in found if inline != ""]


def _inline(code: str, network: Network) -> Inline:
    if network.families and (of_families := _with_members(code, network)):
        return of_families
    return function_terms.typeset(code, network) or _typeset(_read(code), network) or Code(code)


def _with_members(code: str, network: Network) -> Inline | None:
    """A family, a member such as H[t-1], or a statement that names some."""
    with suppress(BnsymError):
        if code in network.parents or family_names.whole_family(code, network):
            return Variable(code)
        if re.fullmatch(r"\w+\[[^\[\]]+\]", code) and (nodes := family_names.meant(s.Indexed(code), network)):
            if not family_names.whole_family(nodes.name, network):
                return None
            return Variable(str(nodes)) if code.startswith(nodes.name) else Index(str(nodes))
        if family_names.has_members(statement := _read(code)):
            statement = family_names.written_out(statement, network, None)
            return _typeset(statement, naming(network, statement, _names(statement)))
    return None


def _pieces(text: str) -> list[str]:
    """Every second one stood in backticks."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        pieces[-2:] = ["`".join(pieces[-2:])]
    return pieces


def _read(code: str) -> s.Statement | None:
    """A statement or, as the lines of a check, any terms with = between them."""
    with suppress(BnsymError, ValueError):
        ((statement, _),) = parse(f"{code}?")
        return statement
    with suppress(BnsymError, ValueError):
        ((statement, _),) = parse(f"check {code} = 0")
        if isinstance(statement, s.Question):
            return s.Question("check", statement.parts[:-1])
    return None


def _names(statement: s.Statement | None) -> list[str]:
    match statement:
        case s.Question("independence", (s.IndependenceAtValue(x, y, given), _)):
            return [*x, *y, *(mention.name for mention in given)]
        case s.Question("independence", (claim, _)):
            return [*claim.x, *claim.y, *claim.given]
        case s.AddGraph(nodes):
            return list(nodes)
    return [mention.name for mention in trees.find(_expressions(statement), s.Mention)]


def _expressions(statement: s.Statement | None) -> tuple[s.Expression, ...]:
    match statement:
        case s.Question("probability", (probability, _)):
            return (probability,)
        case s.Question("arithmetic", expressions):
            return expressions
        case s.Question("equation", (left, right, _)):
            return left, right
        case s.Question("check", terms) if not any(isinstance(term, s.TypedStep) for term in terms):
            return terms
    return ()


def _typeset(statement: s.Statement | None, network: Network) -> Inline | None:
    with suppress(BnsymError):
        statement = printed_names.resolved(statement, network)
        match statement:
            case s.Question("independence", (s.IndependenceAtValue(x, y, mentions), _)):
                sides = resolve.arguments(network, list(map(s.Mention, x)), list(map(s.Mention, y)), mentions)
                first, second, condition = map(maths.capitals, sides)
                return maths.Independent(first, second, condition)
            case s.Question("independence", (claim, _)):
                x, y, given = resolve.node_sets(network, *claim)
                return maths.independent(x, y, given)
            case s.AddGraph(nodes, edges, ()) if edges:
                return _arrows(nodes, edges, network)
            case s.Question("probability", (probability, _)):
                event, given_args, do = resolve.arguments(network, *probability)
                return maths.Probability(*map(maths.capitals, (event, given_args, do)))
            case s.Question("check", (Symbol(name),)) if network.has(name):
                return Variable(network.node(name))
        if expressions := _expressions(statement):
            return maths.joined(maths.EQUALS, map(show, resolve.claim(network, _as_entry(expressions, network))))
    return None


def _as_entry(sides: tuple[s.Expression, ...], network: Network) -> tuple[s.Expression, ...]:
    """Where a probability is given a value, a bare name means true, as it does in a table entry."""
    with_probability = [side for side in sides if has_probability(side)]
    if (
        len(sides) == 1
        or len(with_probability) != 1
        or not isinstance(entry := with_probability[0], s.TypedProbability)
    ):
        return sides

    meant = s.TypedProbability(*(tuple(true_if_bare(network, m) for m in mentions) for mentions in entry))
    return tuple(meant if side is entry else side for side in sides)


def _arrows(nodes: s.Names, edges: tuple[tuple[str, str], ...], network: Network) -> Math:
    pairs = list(zip(nodes, nodes[1:]))
    if list(map(set, pairs)) != list(map(set, edges)):
        return maths.joined(maths.COMMA, (maths.arrow(network.node(a), network.node(b)) for a, b in edges))
    items: list[Math] = [Variable(network.node(nodes[0]))]
    for pair, edge in zip(pairs, edges):
        items += [Sign("→" if pair == edge else "←"), Variable(network.node(pair[1]))]
    return maths.Row(items)
