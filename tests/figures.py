"""Figures for the tests of layout and drawing."""

import re
from itertools import combinations

from hypothesis import strategies as st

from bnsym.document.blocks import Curve, Edge, Figure, Plot

ASIA = "A>T>E>X S>L>E>D S>B>D"
PLOT = Plot(
    [], [], [Curve(None, [(i / 20, (i / 20) ** power) for i in range(21)], (0.5, 0.5**power)) for power in (1, 2)]
)


def figure(text, **marks):
    """Chains such as `A>B>C`, with spaces between them."""
    chains = [word.split(">") for word in text.split()]
    edges = [Edge(u, v) for chain in chains for u, v in zip(chain, chain[1:])]
    return Figure(list(dict.fromkeys(re.findall(r"[^\s>]+", text))), edges, **marks)


def names(figure):
    return {node: node for node in figure.nodes}


def sizes(figure):
    return {node: 6.0 * len(node) for node in figure.nodes}


@st.composite
def figures(draw, most=12):
    """Any mix of styles and marks. Edges with no arrow may point either way."""
    rng = draw(st.randoms(use_true_random=True))
    tails = draw(st.sampled_from([[""], ["", "x", "yyy", "z" * 14]]))
    nodes = [chr(ord("A") + i % 26) + "w" * (i // 26) + rng.choice(tails) for i in range(draw(st.integers(1, most)))]
    density = draw(st.sampled_from([1.5, 2.2, 3, 5])) / len(nodes)
    styles = draw(st.sampled_from([["plain"], ["plain", "plain", "highlighted", "dashed", "elided"]]))
    arrows = draw(st.sampled_from([1, 1, 0.7, 0]))
    edges = []
    for pair in combinations(rng.sample(nodes, len(nodes)), 2):
        if rng.random() < density:
            directed = rng.random() < arrows
            edges.append(Edge(*(pair if directed else rng.sample(pair, 2)), rng.choice(styles), directed))
    return Figure(nodes, edges, *([node for node in nodes if rng.random() < 0.2] for _ in range(4)))
