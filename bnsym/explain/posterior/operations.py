"""How much arithmetic a posterior takes. Multiplying or adding k numbers is k − 1 operations, whatever they are."""

from typing import NamedTuple

from bnsym.document.blocks import Paragraph
from bnsym.document.maths import EQUALS, Numeral, Sign, row
from bnsym.document.wording import agree, paragraph
from bnsym.inference.posterior import Inference
from bnsym.provers.enumeration import EnumerationProof

_LARGEST_COMPARED, _MOST_ADDED = 10**12, 6


class Operations(NamedTuple):
    """Those of normalizing are left out."""

    multiplications: int
    additions: int
    normalizes: bool
    by_step: tuple[int, ...] = ()  # the multiplications of each step, and of the factors that are left

    def sentence(self) -> Paragraph:
        terms = [f"{count:,}" for count in self.by_step if count]
        split = f"{' + '.join(terms)} = " if 1 < len(terms) <= _MOST_ADDED else ""
        return paragraph(
            "{} takes {} and {}.",
            "Before normalizing, this" if self.normalizes else "This",
            f"{split}{self.multiplications:,} {agree(self.multiplications, 'multiplication')}",
            f"{self.additions:,} {agree(self.additions, 'addition')}",
        )


def of_elimination(inference: Inference) -> Operations:
    size, by_step, additions = inference.network.size, [], 0
    for plan in filter(None, (inference.numerator, inference.denominator)):
        for bucket in plan.buckets:
            by_step.append(bucket.size * (len(bucket.inputs) - 1))
            additions += bucket.size - size(bucket.scope)
        by_step.append(size(plan.kept) * max(len(plan.remaining) - 1, 0))
    return Operations(sum(by_step), additions, inference.normalizes, tuple(by_step))


def of_enumeration(proof: EnumerationProof) -> Operations:
    size = proof.inference.network.size
    terms = size(proof.ranging + proof.hidden)
    return Operations(terms * (len(proof.nodes) - 1), terms - size(proof.ranging), proof.normalizes)


def enumerated_terms(inference: Inference) -> int:
    """Those of the joint distribution that fit the evidence."""
    network = inference.network
    return network.size(v for v in network.parents if v not in inference.numerator.fixed)


def compared(inference: Inference) -> Paragraph:
    """The count of an elimination, and what it saves."""
    own, network = of_elimination(inference), inference.network
    tables = list(network.potentials) or [v for v in network.parents if v not in inference.forced]
    terms = enumerated_terms(inference)
    enumerated = terms * (len(tables) - 1)
    if inference.denominator or not own.multiplications < enumerated < _LARGEST_COMPARED:
        return own.sentence()
    which = "terms that fit the evidence" if inference.numerator.fixed else "terms"
    template = "{} Enumeration multiplies out all {} before it sums, and so takes {} multiplications."
    each, whole = Numeral(f"{len(tables) - 1:,}"), Numeral(f"{enumerated:,}")
    product = row(Numeral(f"{terms:,}"), Sign("×"), each, EQUALS, whole)
    return paragraph(template, list(own.sentence().text), f"{terms:,} {which}", product)
