"""The algebra of a posterior by enumeration: the whole joint distribution, summed over every hidden node."""

from __future__ import annotations

from bnsym import limits
from bnsym.inference.posterior import Inference
from bnsym.inference.table_plan import TablePlan
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.terms import P, indices
from bnsym.provers import tactics
from bnsym.provers.posterior import as_ratio, named_factors, summed_targets
from bnsym.provers.proof import Working


class EnumerationProof:
    """`main` is the question or, if there is evidence, the joint probability of the targets and the evidence."""

    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        network, dag = inference.network, inference.network.dag
        event, given, do = (tuple(args) for args in (inference.event, inference.given, inference.do))
        self.question = P(event, given, do)
        targets = indices(arg.var for arg in event)
        self.normalizes = bool(given) or network.is_undirected
        self.joint = P(targets + given if self.normalizes else event, (), do)
        mentioned, stated = [arg.var for arg in do + given + event], states_of(self.joint.event + do)
        self.nodes = list(network.potentials) or [v for v in dag.order if v not in inference.forced]
        self.ranging = [v for v in mentioned if v not in stated]
        self.hidden = dag.sorted(network.parents.keys() - set(mentioned))
        fix = "Ask for it by elimination."
        limits.ENUMERATION.enforce(network.size(self.ranging + self.hidden) * len(self.nodes), "this enumeration", fix)
        fixed = network.numbered(stated)
        self.factors = named_factors(network, TablePlan(network, self.nodes, fixed, self.ranging + self.hidden))

        working = Working(network, self.joint)
        tactics.factorize(working, self.nodes)
        if do:
            working.group("truncate")
        self.main, self.theorem = working.proof, working.theorem
        if self.normalizes:
            ratio = as_ratio(network, self.question, by_sum=True)
            ratio.use(self.main.theorem, (0,), dict(zip(targets, event)))
            ratio.use(self.main.theorem, (1, 0), dict(zip(targets, summed_targets(event))))
            if network.is_undirected:
                tactics.cancel_z(ratio)
            self.theorem = ratio.theorem
