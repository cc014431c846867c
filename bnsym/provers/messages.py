"""The algebra of passing messages: each is a named factor, and the kernel checks what their product comes to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from bnsym.inference.likeliest import Maximization
from bnsym.inference.marginals import AllMarginals
from bnsym.inference.messages import Message, Schedule
from bnsym.inference.posterior import Inference
from bnsym.inference.table_plan import TablePlan
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.terms import Arg, Definition, Max, P, Sum, Term, factors, indices, product, summed
from bnsym.kernel.theorem import Define, Theorem
from bnsym.provers import tactics
from bnsym.provers.letters import MAXIMUM, MESSAGE, NUMERATOR, free_letter
from bnsym.provers.likeliest import LikeliestProof
from bnsym.provers.posterior import NamedFactors, as_ratio, left_after, normalize, set_aside, table_terms
from bnsym.provers.proof import Proof, Working
from bnsym.terms.message_names import MessageEnd, MessageName


class NamedMessages:
    """A schedule, as terms."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule, self.network = schedule, schedule.network
        self.named = NamedFactors(schedule.plan, table_terms(self.network, schedule.plan), [])
        sent = sum(1 for message in schedule.messages if message.target is not None)
        for n, message in enumerate(schedule.messages, 1):
            if message.target is None:
                number = str(n - sent) if len(schedule.messages) > sent + 1 else ""
                name = free_letter(self.network, MAXIMUM) + number
            else:
                ends = self.end(message.source), self.end(message.target)
                name = MessageName.of(free_letter(self.network, MESSAGE), n, *ends)
            self.named.definitions.append(Definition(name, indices(message.scope), self.body(message)))
            self.named.terms.append(self.named.definitions[-1].call)

    def end(self, cluster: int, in_the_graph: bool = False) -> MessageEnd:
        """Of a cluster of the tree, or else of the factor graph."""
        schedule = self.schedule
        if schedule.tree.of_cliques and not in_the_graph:
            return MessageEnd("", schedule.variables(cluster))
        variables, held = schedule.graph.clusters[cluster]
        if not held:
            return MessageEnd("", variables)
        name = schedule.plan.nodes[held[0]]
        if self.network.is_undirected:
            return MessageEnd(name, ())
        return MessageEnd(free_letter(self.network, NUMERATOR), (name,))

    def body(self, message: Message) -> Term:
        inputs = product(self.named.terms[i] for i in message.inputs)
        if self.schedule.plan.maximized.intersection(message.gone):
            return Max(indices(message.gone), inputs)
        return summed(indices(message.gone), inputs)


class BeliefProof:
    """A probability, from what one cluster concludes. `names` are those of the factors in its part of the graph."""

    def __init__(self, messages: NamedMessages, question: P, belief: Message, names: Sequence[str]) -> None:
        self.messages, self.question, self.belief, self.names = messages, question, belief, names
        self.network, self.term = messages.network, messages.body(belief)
        self.normalizes = bool(question.given) or self.network.is_undirected
        self._targets = indices(arg.var for arg in question.event)
        self._constant: list[Term] = []

    @cached_property
    def main(self) -> Proof:
        """From the joint of the targets and the evidence."""
        working = Working(self.network, P(self._targets + self.question.given, (), self.question.do))
        tactics.factorize_after_do(working, () if self.network.is_undirected else self.names)
        self._constant = set_aside(working, self.names)
        working.apply(Define(tuple(self.messages.named.definitions)))
        working.rearrange(product([*self._constant, *factors(self.term)]))
        working.move("messages" if self.messages.named.definitions else "rearrange")
        return working.proof

    @cached_property
    def theorem(self) -> Theorem:
        """The question, in tables and messages."""
        return self._answering(self.question.event)

    @cached_property
    def of_every_state(self) -> Theorem:
        """The same, with no state for the targets."""
        return self._answering(self._targets)

    def _answering(self, event: tuple[Arg, ...]) -> Theorem:
        joint, question = self.main.theorem, P(event, self.question.given, self.question.do)
        if self.normalizes:
            working = as_ratio(self.network, question, by_sum=True)
            normalize(working, joint, event, self._constant)
        else:
            working = Working(self.network, question)
            working.use(joint, (), dict(zip(self._targets, event)))
        return working.theorem


def of_a_posterior(inference: Inference) -> BeliefProof:
    network, question = inference.network, P(tuple(inference.event), tuple(inference.given), tuple(inference.do))
    targets, conditions = [arg.var for arg in question.event], (*question.do, *question.given)
    fixed = network.numbered(states_of(conditions))
    ranging = [arg.var for arg in conditions if arg.var not in fixed]
    schedule = Schedule(network, TablePlan(network, inference.nodes, fixed, ranging + targets), targets, ranging)
    (root,) = schedule.tree.roots
    return BeliefProof(NamedMessages(schedule), question, schedule.belief(root, targets), inference.nodes)


class MarginalsProof:
    """The messages are worked out when they are first needed."""

    def __init__(self, marginals: AllMarginals) -> None:
        self.marginals = marginals

    @cached_property
    def messages(self) -> NamedMessages:
        schedule = Schedule(self.marginals.network, self.marginals.plan)
        schedule.send_outwards()
        return NamedMessages(schedule)

    def of(self, v: str) -> BeliefProof:
        schedule, evidence = self.messages.schedule, self.marginals.evidence
        home = schedule.home(v)
        names = [schedule.plan.nodes[i] for i in schedule.tree.held_with(home)]
        return BeliefProof(
            self.messages, P(indices([v]), evidence.given, evidence.do), schedule.belief(home, [v]), names
        )


class MaxProductProof(LikeliestProof):
    """Its named factors are the messages, and then the maximum at each root."""

    most_nested = 0

    def __init__(self, maximization: Maximization) -> None:
        super().__init__(maximization)
        schedule = Schedule(self.network, maximization.plan, roots=maximization.asked)
        self.at_the_roots = [schedule.add(schedule.belief(root, ())) for root in schedule.tree.roots]
        self.messages = NamedMessages(schedule)
        self.top = self.messages.named
        is_sum = [isinstance(definition.body, Sum) for definition in self.top.definitions]
        self.sums = self.top.definitions[: sum(is_sum)]
        self.maxima = self.top.definitions[len(self.sums) :]
        inputs = [message.inputs for message in schedule.messages]
        self.after_sums, self.after_maxima = (left_after(self.top, some) for some in (inputs[: len(self.sums)], inputs))
