"""`blanket X[t]`: derived for a member in the middle, with the ends of a chain as cases of their own."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from bnsym.answers.answer import Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Table, Text
from bnsym.document.derivation import Derivation
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.terms import show, show_equation
from bnsym.document.wording import agree, cells, nodes, paragraph, say, series
from bnsym.errors import BnsymError
from bnsym.explain import proofs
from bnsym.explain.every_size import figures, lines, where
from bnsym.kernel.families import Nodes
from bnsym.kernel.terms import Index, P, indices
from bnsym.language.family_names import whole_family
from bnsym.language.open_names import naming
from bnsym.model.members import require_sizes
from bnsym.model.network import Network
from bnsym.provers.every_size import theorems
from bnsym.provers.every_size.theorems import BlanketCase
from bnsym.questions.every_size.answer import ForEverySize, case_records, generality, with_its_case

_LEVELS: proofs.Levels = {**proofs.USUAL, "cancel": "brief"}


class BlanketForEverySize(ForEverySize):
    kind = "blanket"

    def __init__(self, network: Network, node: str) -> None:
        super().__init__(network, [P(indices([node]))])
        self.node = node
        cases = theorems.blanket(network, self.domain, Nodes.of(node))
        if not cases:
            require_sizes(network, "this blanket")
        self._cases = sorted(cases or (), key=lambda case: generality(case.proved.pieces.cut))
        self.blanket = self._cases[0].members

    def question(self) -> Text:
        return say("Find the Markov blanket of {}, and derive {}.", Variable(self.node), _given_the_rest(self.node))

    def verdict(self, options: Options) -> Text:
        case = self._cases[0]
        opening = self.in_case(case.proved.pieces.cut)
        if not case.members:
            return say("For {}, the blanket is empty: {} has no parents and no children.", opening, Variable(self.node))
        whose = agree(_how_many(case.children), "its child's", "their")
        roles = (
            (case.parents, "its parent", "its parents"),
            (case.children, "its child", "its children"),
            (case.co_parents, f"{whose} other parent", f"{whose} other parents"),
        )
        groups = [say("{} {}", agree(_how_many(some), one, many), nodes(some)) for some, one, many in roles if some]
        listed = series(groups, "and") if all(len(some) < 2 for some, *_ in roles) else _with_commas(groups)
        text = say("For {}, the blanket is {}.", opening, listed)
        if options.detail != "brief":
            return text
        return say("{} Only the tables that mention {} are left: {}.", text, Index(self.node), _result(case))

    def working(self, options: Options) -> Iterable[Block]:
        case, *ends = self._cases
        yield figures.draw(self.network, case.proved.pieces.cut.bounds, asked=[self.node], outlined=case.members)
        if options.detail != "brief":
            yield from self._derived(case, options)
        if ends:
            yield paragraph("At the ends some of these nodes are missing, and the same steps give:")
            header = cells("Case", "Blanket", _given_the_rest(self.node))
            yield Table(header, [self._row(end) for end in ends], "lll")

    def fields(self, options: Options) -> dict[str, object]:
        told = [with_its_case(case.proved.pieces.cut, _derivation(case, options)) for case in self._cases]
        roles = [_roles(case) for case in self._cases]
        return {**roles[0], "blankets": roles, "derivations": told}

    def certificate(self) -> dict[str, object]:
        return self.record(cases=case_records(case.proved for case in self._cases))

    def _derived(self, case: BlanketCase, options: Options) -> Iterable[Block]:
        told, x = _derivation(case, options), Index(self.node)
        if len(told.lines) == 1:
            return
        for constant in told.definitions:
            opening = say("Write {} for the product of the tables that do not mention {}", show(constant.call), x)
            if lines.hides_a_product(constant.body):
                yield paragraph("{}.", opening)
            else:
                yield paragraph("{}:", opening)
                yield Display(show_equation(constant.call, constant.body))
        yield from lines.opening(case.proved)
        yield lines.steps(told.lines)
        if case.children:
            yield paragraph("The denominator is the same for every {}, so", x)
            yield Display(maths.Boxed(_result(case)))

    def _row(self, case: BlanketCase) -> list[Text]:
        _, sign, tables = _result(case).items
        members = maths.Brackets(maths.joined(maths.COMMA, maths.variables(case.members)), "{}")
        conditions = where.conditions(case.proved.pieces.cut.bounds, self.families.sizes)
        return cells(conditions, members if case.members else maths.Sign("∅"), maths.row(sign, tables))


def _derivation(case: BlanketCase, options: Options) -> Derivation:
    return lines.derivation(case.proved, options.detail, _LEVELS)


def _result(case: BlanketCase) -> maths.Row:
    return proofs.given_all_the_rest(case.proved.proof.theorem, partial(lines.in_tables, case.proved.pieces.cut))


def _roles(case: BlanketCase) -> dict[str, object]:
    return {"blanket": case.members, "parents": case.parents, "children": case.children, "co_parents": case.co_parents}


def _given_the_rest(node: str) -> maths.Math:
    return maths.Probability([Index(node)], [maths.Words("all the rest")])


def _how_many(names: Iterable[str]) -> int:
    """A range counts as several."""
    return sum(1 if Nodes.of(name).is_single else 2 for name in names)


def _with_commas(groups: list[Text]) -> Text:
    return series([*groups[:-2], *(say("{},", group) for group in groups[-2:-1]), groups[-1]])


def ask(scope: Scope, name: str) -> BlanketForEverySize:
    whole = whole_family(name, scope.network)
    node = str(whole) if whole else naming(scope.network, (), [name]).node(name)
    if not Nodes.of(node).is_single:
        member = f"{Nodes.of(node).name}[t]"
        raise BnsymError(f"one node is needed here, and {name} is several", f"Ask for blanket {member}.", about=name)
    return BlanketForEverySize(scope.network, node)
