"""The letters and digits of mathematics, and the characters that must not reach a terminal or a page as they are."""

from __future__ import annotations

import re

# fmt: off
GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η", "theta": "θ",
    "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "upsilon": "υ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω", "Gamma": "Γ", "Delta": "Δ",
    "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π", "Sigma": "Σ", "Upsilon": "Υ", "Phi": "Φ", "Psi": "Ψ",
    "Omega": "Ω",
}
# fmt: on
GREEK_NAMES = {letter: name for name, letter in GREEK.items()} | {"ϕ": "phi"}
RAISED_DIGITS, LOWERED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
PLAIN_DIGITS = str.maketrans(RAISED_DIGITS + LOWERED_DIGITS + "⁻", "0123456789" * 2 + "-")
LOWERED = str.maketrans("0123456789", LOWERED_DIGITS)
SURROGATE = "[\ud800-\udfff]"  # half of a character, or Python's stand-in for a byte that was not text
CONTROL = f"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|{SURROGATE}"


def printable(text: str) -> str:
    """Without the characters that would steer a terminal, reverse the text or end a line."""
    return text if text.isprintable() else re.sub(CONTROL, lambda match: " " if match[0].isspace() else "\ufffd", text)
