"""Figures and plots for the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from bnsym.document.blocks import Figure, Plot


def picture(figure: Figure, labels: Mapping[str, str], width: int) -> list[str]:
    return [f"{labels[e.tail]} {'→' if e.directed else '—'} {labels[e.head]}" for e in figure.edges]


def plot(plot: Plot, x_label: str, y_label: str, labels: Sequence[str], width: int) -> list[str]:
    return [f"{y_label} against {x_label}", *labels]
