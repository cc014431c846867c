"""Why each of several independences holds in a graph, for the solutions that rest on them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.wording import count, paragraph, say
from bnsym.explain import listing
from bnsym.explain.independence import Account
from bnsym.explain.reasons import cited
from bnsym.explain.undirected.paths import UndirectedSurvey
from bnsym.kernel.independence import Independence
from bnsym.model.network import Network
from bnsym.provers.letters import free_letter


def in_natural_order(statement: Independence) -> Independence:
    return Independence(*(tuple(maths.in_natural_order(part)) for part in statement))


def stated(network: Network, statement: Independence) -> Math:
    """One that bnsym found, and nobody typed. It is proved first."""
    return cited(network, in_natural_order(statement))


def markov_formula(network: Network, candidates: str) -> tuple[Math, Math]:
    """A letter for any node v, and v ⫫ candidates(v) ∖ pa(v) | pa(v)."""
    v = maths.Letter(free_letter(network, ("v", "u", "w", "n")))
    parents = maths.Function("pa", [v])
    others = maths.Brackets(maths.row(maths.Function(candidates, [v]), maths.Sign("∖"), parents))
    return v, maths.Independent([v], [others], [parents])


def earlier(network: Network, statement: Independence, options: Options) -> Text:
    """Such as "by (c)". At full detail a solution stands by itself."""
    if options.detail == "full" or not options.earlier:
        return []
    return Account(network, statement, options).by_an_earlier_answer()


def reason(network: Network, statement: Independence, options: Options) -> Text:
    if reference := earlier(network, statement, options):
        return say("This holds {}.", reference)
    if network.is_undirected:
        return UndirectedSurvey(network.varying_graph, statement).reason()
    return Account(network, statement, options).reason()


def blocks(network: Network, statements: Iterable[Independence], options: Options) -> Iterator[Block]:
    """A row for each or, at full detail, a paragraph and its paths."""
    if options.detail != "full" or network.is_undirected:
        rows = ([stated(network, each), reason(network, in_natural_order(each), options)] for each in statements)
        yield from listing.table(["Independence", "Why it holds"], rows, options)
        return
    shown, whole = listing.first(map(in_natural_order, statements), listing.rows(options))
    for statement in shown:
        account = Account(network, statement, options)
        yield paragraph("{}. {}", cited(network, statement), account.by_paths())
        if not account.survey.is_short:
            yield from account.survey.table()
    if not whole:
        yield paragraph("The list is cut short after {}.", count(len(shown), "independence"))
