"""Why an independence holds or fails: the shortest reason, the paths, and then its proof or its counterexample."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import agree, continued, nodes, paragraph, say, series
from bnsym.explain import blankets, factorization, proofs
from bnsym.explain.paths import MOST_LISTED, PATHS_SHOWN, Survey, group, route
from bnsym.graphs import separation
from bnsym.kernel.independence import Independence, proved_by
from bnsym.kernel.records import require
from bnsym.kernel.terms import P
from bnsym.kernel.theorem import Theorem
from bnsym.model.network import Network
from bnsym.provers.independence import total_probability
from bnsym.provers.proof import Proof
from bnsym.provers.triplets import Triplet

if TYPE_CHECKING:
    from bnsym.provers.witness import Witness

_LONGEST_ORDER = 10  # nodes
_MOST_NAMED = 8  # nodes of a blanket, or parents
_IS_BLANKET = "{} is the Markov blanket of {}: {}. The blanket shields it from every other node."
_HAS_BLANKET = "The observed nodes include {}, the Markov blanket of {}: {}."


class Account:
    def __init__(self, network: Network, claim: Independence, options: Options) -> None:
        self.network, self.claim, self.options = network, claim, options
        self.survey = Survey(network.varying_dag, *claim, MOST_LISTED if options.detail == "full" else PATHS_SHOWN)

    def reason(self) -> Text:
        """One path is as short as any property of the graph, and more concrete."""
        is_one_path = len(self.survey.paths) <= 1 and len(self.claim.x) == len(self.claim.y) == 1
        return self.by_paths() if self.survey.walk or is_one_path else self.by_a_property() or self.by_paths()

    def by_paths(self) -> Text:
        if self.survey.walk:
            return self.survey.one_open()
        return say("{}{}", self._constants(), self.survey.all_blocked())

    @property
    def has_a_few_blocked(self) -> bool:
        """Whether there are two or three paths, all blocked, so that each can have a line."""
        return not self.survey.walk and self.survey.is_short and len(self.survey.paths) > 1

    def all_are_blocked(self) -> Text:
        return say("{}{}.", self._constants(), self.survey.every())

    def by_a_property(self) -> Text:
        """The local Markov property or the Markov blanket, if one of them is just what is claimed."""
        is_short = len(self.claim.given) <= _MOST_NAMED
        return (self._by_parents() if is_short else []) or self._by_blanket()

    def by_the_markov_property(self) -> Text:
        """Where it does not apply, why not, and then the paths."""
        if reason := self._by_parents():
            return self._in_an_order() if self._is_ordered else reason
        dag, given = self.network.dag, set(self.claim.given)
        alone = [v for v, _ in self._single_sides()]
        if not alone:
            limit = say("speak of one node at a time")
        elif fitting := [v for v in alone if given == set(dag.parents[v])]:
            limit = say("say nothing of the descendants of {}", nodes(fitting, "or"))
        else:
            template = "condition on a node's parents, and {} is not the set of parents of {}"
            limit = say(template, maths.set_of(given), nodes(alone, "or of"))
        template = "The local and ordered Markov properties cannot settle this, as they {}. By d-separation, {}"
        return say(template, limit, continued(self.by_paths()))

    def _in_an_order(self) -> Text:
        """The claim from the ordered Markov property. It must be a case of the local one."""
        dag, given = self.network.dag, self.claim.given
        v, others = next(self._given_parents())
        earlier = dag.sorted(dag.ancestors([*others, *given]))
        order = [*earlier, v, *(u for u in dag.order if u != v and u not in earlier)]
        rest = [u for u in earlier if u not in given]
        gives = maths.Independent([Variable(v)], [group(rest)], maths.variables(given))
        axioms = ["decomposition"] if len(rest) > len(others) else []
        if [v] != list(self.claim.x):
            axioms.append("symmetry")
        template = (
            "In the topological order {}, the node {} has predecessors {} and parents {}. The ordered Markov property "
            "makes a node independent of its other predecessors, given its parents. So {}.{} In words, {}."
        )
        shown = maths.Brackets(maths.joined(maths.COMMA, maths.variables(order)))
        closing = say(" The claim follows by {}.", series(axioms)) if axioms else []
        return say(
            template,
            shown,
            Variable(v),
            maths.set_of(earlier),
            maths.set_of(given),
            gives,
            closing,
            _meaning(self.claim),
        )

    @property
    def _is_ordered(self) -> bool:
        """Whether an argument by the Markov property is spelled out in a topological order."""
        is_short = len(self.network.parents) <= _LONGEST_ORDER
        return self.options.detail != "brief" and is_short and any(self._given_parents())

    def _given_parents(self) -> Iterator[tuple[str, Sequence[str]]]:
        """Each side that is one node whose parents are what is given, with the other side, if that is not below it."""
        dag, given = self.network.dag, set(self.claim.given)
        for v, others in self._single_sides():
            if given == set(dag.parents[v]) and dag.descendants([v]).isdisjoint(others):
                yield v, others

    def _single_sides(self) -> list[tuple[str, Sequence[str]]]:
        """Each side that is one node, with the other side."""
        return [(x[0], y) for x, y, _ in (self.claim, self.claim.flipped()) if len(x) == 1]

    def _by_parents(self) -> Text:
        dag, given = self.network.dag, set(self.claim.given)
        for v, others in self._given_parents():
            is_all = len(dag.descendants([v])) + len(given) + len(others) == len(dag.order)
            among = [] if is_all else say(", which include {}", nodes(others, most=6))
            parents = say("{} {}", agree(len(given), "parent"), nodes(dag.sorted(given)))
            who = say("Given its {}, the node", parents) if given else say("Having no parents,")
            template = "{} {} is independent of its non-descendants{} (the local Markov property)."
            return say(template, who, Variable(v), among)
        return []

    def _by_blanket(self) -> Text:
        dag, given = self.network.dag, set(self.claim.given)
        for v, _ in self._single_sides():
            roles = separation.blanket(dag, v)
            members = dag.sorted(itertools.chain(*roles))
            if members and given.issuperset(members) and len(members) <= _MOST_NAMED:
                template = _IS_BLANKET if len(given) == len(members) else _HAS_BLANKET
                return say(template, maths.set_of(members), Variable(v), blankets.by_role(v, *roles))
        return []

    def by_an_earlier_answer(self) -> Text:
        """Such as "by (c)", with any axiom that it takes besides."""
        claim = Triplet.of(self.claim)
        for reference, finding in self.options.earlier:
            if isinstance(finding, Independence) and Triplet.of(finding).implies(claim):
                known = Triplet.of(finding)
                axioms = ["decomposition"] if claim.variables < known.variables else []
                if claim.given > known.given:
                    axioms.append("weak union")
                return say("by {}", series([reference, *axioms]))
        return []

    def paths(self, listed: bool) -> Iterator[Block]:
        """The figure, and then every path if they are to be `listed` and the reason has not already done that."""
        yield self.survey.figure(self.network)
        is_told = len(self.survey.paths) <= 1 or (self.survey.is_short and not self.survey.walk)
        if listed and not is_told:
            yield from self.survey.table()

    def enough(self) -> Iterator[Block]:
        """Why the other paths are not looked at."""
        survey = self.survey
        if survey.walk and len(survey.paths) > 1:
            others = [path for path in survey.paths if list(path.nodes) != list(survey.witness.nodes)]
            rest = say("the other paths")
            if len(others) == 1 and not (survey.more or survey.has_longer):
                rest = say("the other path, {}", route(survey.dag, others[0].nodes))
            yield paragraph("Independence needs every path to be blocked, so we need not look at {}.", rest)

    def proved(self, proof: Proof, states_goal: bool = False, qed: bool = True) -> Iterator[Block]:
        theorem, detail = proof.theorem, self.options.detail
        statement = proved_by(theorem)
        require(statement.says_the_same(self.claim), "the proof is of another independence")
        goal = _goal(theorem, statement) if states_goal else None
        is_known = factorization.is_known(self.options)
        yield from factorization.blocks(proof, "full" if detail == "full" else "normal", is_known, qed=qed, goal=goal)
        if detail == "full" and proof.find("drop") and isinstance(theorem.left, P):
            average = proofs.equation(total_probability(self.network, theorem.left, statement.y))
            yield paragraph("The last step holds because {} is an average of values that are all equal.", average)

    def refuted(self, example: Witness, opening: str = "For example, let", concludes: bool = False) -> Iterator[Block]:
        from bnsym.explain import witness

        x, y, given = self.claim
        example.refuting(*self.claim.sides)
        yield from witness.blocks(example, given, self.options.detail, opening, concludes)
        if len(x) + len(y) > 2 and self.options.detail == "full":
            pair = maths.independent([example.asked], [example.told], given)
            yield paragraph("Independence of {} and {} would imply {}, so it fails.", group(x), group(y), pair)

    def _constants(self) -> Text:
        """Why the edges at a one-state node were left out, if a path would have run through one."""
        if self.network.varying_dag is self.network.dag:
            return []
        survey = Survey(self.network.dag, *self.claim, MOST_LISTED)
        routes = [survey.walk.nodes, *survey.walk.tails.values()] if survey.walk else [p.nodes for p in survey.paths]
        constant = [v for v in dict.fromkeys(itertools.chain(*routes)) if len(self.network.states[v]) == 1]
        if not constant:
            return []
        template = "{} {} only one state, and no dependence passes through a constant, so its edges do not count. "
        return say(template, nodes(constant), agree(len(constant), "has", "have"))


def _goal(theorem: Theorem, statement: Independence) -> Text:
    """The definition that the proof meets, and what it means."""
    return say("By definition, we must show that {}: {}.", proofs.equation(theorem), _meaning(statement))


def _meaning(statement: Independence) -> Text:
    x, y = (nodes(side, most=6) for side in (statement.x, statement.y))
    meaning = say("learning {} tells us nothing about {}", y, x)
    if statement.given:
        known = say("{} {} known", nodes(statement.given, most=6), agree(len(statement.given), "is", "are"))
        meaning = say("once {}, learning {} tells us nothing more about {}", known, y, x)
    return meaning
