"""Chooses how the answer to each kind of question is marked."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from bnsym.answers.worked_question import WorkedQuestion
from bnsym.errors import BnsymError
from bnsym.explain.paths import MOST_LISTED
from bnsym.marking import calculations, estimates, likeliest, marginals, messages, proofs, structures, verdicts
from bnsym.marking.grade import Grade, for_review
from bnsym.questions.backdoor.all_sets import AdjustmentSets
from bnsym.questions.blanket import Blanket
from bnsym.questions.check import Check
from bnsym.questions.cliques import MaximalCliques
from bnsym.questions.compare.comparison import Comparison
from bnsym.questions.cpdag import Cpdag
from bnsym.questions.equation import Equation, IndependenceEquation
from bnsym.questions.imap import Imap
from bnsym.questions.independence import IndependenceAnswer
from bnsym.questions.independence.implication import Implication
from bnsym.questions.joint import Joint
from bnsym.questions.joint_table.probability import TablePosterior
from bnsym.questions.learn.answer import Learning
from bnsym.questions.likeliest import Likeliest
from bnsym.questions.marginals import Marginals
from bnsym.questions.moralize import Moral
from bnsym.questions.parameters import Parameters
from bnsym.questions.paths import Paths
from bnsym.questions.probability import Posterior, PosteriorByMessages
from bnsym.questions.sample_probability import ForwardSampleProbability, GibbsSampleProbability
from bnsym.questions.separate import Separators
from bnsym.questions.separated import Separated
from bnsym.questions.shared.partial_evidence import WithEvidence
from bnsym.questions.shared.relatives import Relatives
from bnsym.questions.undirected.imap import DirectedImap
from bnsym.questions.undirected.moralize import GraphOfPotentials

if TYPE_CHECKING:  # these load numpy and FLINT, so they are told by their kind
    from bnsym.questions.sample.answer import SampleEstimate
    from bnsym.questions.solve.answer import Solved

_LEFT_TO_A_PERSON = "This kind of question is left to a person."


def grade(answer: WorkedQuestion, text: str) -> Grade:
    """`answer` is bnsym's, and `text` the student's."""
    try:
        return _claim(answer, text) if hasattr(answer, "holds") else _result(answer, text)
    except BnsymError as error:
        return for_review(f"It could not be read: {error.cause}. {error.fix}".strip())


def _claim(answer: WorkedQuestion, text: str) -> Grade:
    if isinstance(answer, Check):
        return verdicts.first_wrong_step(answer, text)
    if isinstance(answer, Implication) and answer.holds is None:
        return for_review("bnsym could not decide this claim, so it is left to a person.")
    needs_proof = bool(answer) and getattr(answer, "claimed", False)
    if needs_proof or (answer and "=" in text and not verdicts.said(answer, text)):
        if isinstance(answer, Equation | IndependenceEquation):
            return proofs.equation(answer.network, answer.left, answer.right, text)
        if isinstance(answer, IndependenceAnswer):
            return proofs.independence(answer, text)
        return for_review(_LEFT_TO_A_PERSON)
    return verdicts.yes_or_no(answer, text)


def _result(answer: WorkedQuestion, text: str) -> Grade:
    match answer:
        case TablePosterior() | WithEvidence(plain=Posterior()):  # `check` can follow the arithmetic of these, no more
            return calculations.probabilities(answer.network, answer.rows, text)
        case WithEvidence():
            return _result(answer.plain, text)
        case Likeliest():
            return likeliest.grade(answer, text)
        case Marginals():
            return marginals.grade(answer, text)
        case PosteriorByMessages():
            return messages.grade(answer, text)
        case Posterior():
            return calculations.posterior(answer, text)
        case WorkedQuestion(kind="sample"):
            return calculations.values(answer.network, cast("SampleEstimate", answer).estimation.estimates, text)
        case ForwardSampleProbability() if answer.sampler.weighs:
            return calculations.values(answer.network, [answer.exact, answer.weight], text)
        case ForwardSampleProbability() | GibbsSampleProbability():
            return calculations.values(answer.network, [answer.exact], text)
        case Learning():
            return estimates.grade(answer, text)
        case Joint():
            return calculations.joint(answer, text)
        case WorkedQuestion(kind="solve"):
            return calculations.solution(cast("Solved", answer), text)
        case Comparison():
            return verdicts.comparison(answer, text)
        case Blanket():
            return structures.node_set(answer, answer.blanket, text)
        case MaximalCliques():
            return structures.cliques(answer.network, answer.sets, text)
        case Relatives() | Separated():
            return structures.node_set(answer, answer.nodes, text)
        case Separators() if answer.complete:
            return structures.node_sets(answer.network, answer.sets, text)
        case AdjustmentSets() if answer.complete:
            options = (structures.node_sets(answer.network, sets, text) for sets in (answer.sets, answer.minimal))
            best = max(options, key=lambda grade: grade.share)
            return Grade(best.share, f"The sets: {best.comment} The formula is left to a person.", needs_review=True)
        case Paths() if len(answer.paths) < MOST_LISTED:
            return structures.open_paths(answer, text)
        case Moral() | GraphOfPotentials():
            return structures.moral_graph(answer, text)
        case Cpdag():
            return structures.cpdag(answer, text)
        case Imap():
            return structures.imap(answer, text)
        case DirectedImap():
            return structures.arrows(answer.network, answer.edges, text)
        case Parameters():
            return structures.parameters(answer, text)
    return for_review(_LEFT_TO_A_PERSON)
