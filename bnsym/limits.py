"""Every size past which bnsym refuses. docs/reference/limits.md gives them to users."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

from bnsym.errors import BnsymError


class LimitError(BnsymError):
    """The input is well formed, but too large."""


class Limit(NamedTuple):
    most: int
    unit: str

    def enforce(self, size: int, what: str, fix: str = "") -> None:
        if size > self.most:
            shown = f"{size:,}" if size < 10**15 else f"about {Decimal(size):.1e}"
            raise LimitError(f"{what} is too large: {shown} {self.unit}, and the limit is {self.most:,}", fix)


FILE_SIZE = Limit(64_000_000, "bytes")
FILE_CELLS = Limit(20_000_000, "cells in its tables")
FILE_DIGITS = Limit(100_000_000, "digits")  # of a file's distinct rows, which exponents and noisy-MAX expand
DATA_LINE = Limit(1_000_000, "characters")
COPIED_CASES = Limit(10_000, "different cases")
NODES = Limit(200_000, "nodes")
EDGES = Limit(1_000_000, "edges")
GRAPHS = Limit(1_000_000, "nodes in the graphs that it asks about")
OBSERVATIONS = Limit(3_000, "statements of evidence")
CLIQUES = Limit(200_000, "maximal cliques")
STATES = Limit(10_000, "states")
RANGE = Limit(1_000, "names")
DRAWING = Limit(100_000, "characters")
NAME_LENGTH = Limit(500, "characters")
NESTING = Limit(50, "levels of nesting")
NUMERAL = Limit(1_000, "digits")
EXPONENT = Limit(10_000, "as an exponent")
NUMBER = Limit(100_000, "digits")
TABLE = Limit(2_000_000, "entries")
NOISY_OR = Limit(16, "parents")
JOINT_TABLE = Limit(20_000, "entries")
ROWS = Limit(100_000, "rows")
FACTOR = Limit(20_000_000, "entries")
WORK = Limit(300_000_000, "products")
EXACT_WORK = Limit(40_000_000_000, "digits to work through")
EXACT_FACTORS = Limit(3_000_000_000, "digits to hold")
ENUMERATION = Limit(100_000, "numbers to multiply")
SAMPLES = Limit(1_000_000, "samples")
SAMPLED_STATES = Limit(50_000_000, "states in its samples")
CHAIN = Limit(60, "states")  # for its stationary distribution
CHAIN_IN_SYMBOLS = Limit(5, "states with symbols")
CLOSED_FORM = Limit(5, "states")
CLOSED_FORM_IN_SYMBOLS = Limit(9, "states times symbols")  # of three states or more
POLYNOMIAL = Limit(500_000, "terms")
ALGEBRA = Limit(20_000_000, "steps of algebra")  # a step is about one machine word of one term
ANALYSIS = Limit(1_000_000, "terms times symbols")  # of a polynomial that is factored or differentiated
DEGREE = Limit(400, "as a degree")
ROOTS = Limit(100_000_000, "bits to work through")
EQUATION = Limit(2_000, "parts")
CASES = Limit(200, "cases")  # of a proof for every size
CASE_WORK = Limit(10_000_000, "steps of the kernel")  # for all of them
CLAIM = Limit(5_000, "probabilities when its sums are written out")
CLAIM_WORK = Limit(2_000_000, "table entries to work through")
SUBMISSION = Limit(1_000_000, "bytes")
STUDENT_ANSWER = Limit(10_000, "characters")
MARKING = Limit(3, "seconds")  # of the processor, for one answer
TYPESETTING = Limit(300, "seconds")
OUTPUT = Limit(200_000_000, "characters")
ANSWERS = Limit(250_000_000, "bytes")  # of JSON to verify: the largest output, with room for θ and accents
