"""The evidence of a question that is about many nodes at once."""

from __future__ import annotations

from bnsym.document import maths
from bnsym.document.blocks import Text
from bnsym.document.wording import say
from bnsym.errors import BnsymError
from bnsym.inference.conditioning import Conditioning
from bnsym.kernel.terms import State
from bnsym.language import resolve
from bnsym.language.statements import TypedProbability
from bnsym.model.network import Network


def resolved(network: Network, typed: TypedProbability) -> Conditioning:
    """There is no table of answers here, so a bare name can only mean true."""
    stated = ([resolve.true_if_bare(network, mention) for mention in some] for some in (typed.given, typed.do))
    given, do = resolve.arguments(network, *stated)
    for arg in (*given, *do):
        if not isinstance(arg, State):
            fix = f"Say which state it has, as in {arg.var}={network.states[arg.var][0]}."
            raise BnsymError(f"{arg.var} has no state here", fix, about=arg.var)
    evidence = Conditioning(network, *([arg for arg in args if isinstance(arg, State)] for args in (given, do)))
    if not evidence.unobserved:
        raise BnsymError("every node is observed, so there is nothing to ask about")
    return evidence


def in_words(evidence: Conditioning) -> Text:
    """Such as ", given +c", to end a question with."""
    given, do = (maths.joined(maths.COMMA, maths.abridged(args)) for args in (evidence.given, evidence.do))
    text = say(", after setting {}", do) if evidence.do else []
    return say("{}, given {}", text, given) if evidence.given else text
