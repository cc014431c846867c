"""An answer that is yes or no, to a question that may also be put as a claim to prove."""

from __future__ import annotations

from typing import Literal

from bnsym.answers.answer import Answer
from bnsym.document.blocks import Inline, Strong, Text
from bnsym.document.wording import say


class YesOrNo(Answer):
    holds: bool
    claimed = False  # by `prove`

    def __bool__(self) -> bool:
        return bool(self.holds)

    def set_claimed(self, claimed: bool) -> None:
        """Once it is known whether it holds."""
        self.claimed, self.failed = claimed, claimed and self.holds is False

    def asking(self, claim: Inline) -> Text:
        return say("Show that {}." if self.claimed else "Is {}?", claim)

    def answered(self, claim: Inline, reason: Text, no: Literal["No.", "Not in general."] = "Not in general.") -> Text:
        """Someone who is told to show it is not asked whether it holds."""
        if self.claimed:
            return reason if self.holds else say("{} {}", Strong("The claim is false."), reason)
        return say("{} {}", self.ruling(claim, "Yes." if self.holds else no), reason)

    def ruling(self, claim: Inline, word: Literal["Yes.", "No.", "Not in general."]) -> Text:
        """A lecturer's own words may ask the opposite of the claim, so under them it is the claim that holds or not."""
        if not self.part.wording:
            return [Strong(word)]
        in_full = {"Yes.": "holds.", "No.": "does not hold.", "Not in general.": "does not hold in general."}
        if self.part.opening:  # it has given the answer, and may end in a formula of its own
            return say("Here {} {}", claim, in_full[word])
        return [claim, " ", Strong(in_full[word])]
