"""d-separation against pyAgrum and ciflypy, on the networks from alarm up to munin."""

import gc
import random
import statistics
import time

import ciflypy

import bnsym
from tests.benchmarks.harness import agree, models, to_agrum

QUESTIONS = 2000
BAYES_BALL = """
EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...
--> | <-- | current in Z
... | ... | current not in Z
"""


def timed(work):
    """The result, and the processor's seconds."""
    gc.collect()
    start = time.process_time()
    return work(), time.process_time() - start


def compare(name, path, model, rng):
    net, peer, number = bnsym.load(path), to_agrum(model, tables=False), model.dag.rank
    rules = ciflypy.Ruletable(BAYES_BALL, table_as_string=True)
    graph = ciflypy.Graph({"-->": [(number[a], number[b]) for a, b in model.dag.edges]}, rules)
    drawn = (rng.sample(model.dag.order, 2 + i % 6) for i in range(QUESTIONS))
    named = list({(x, y, frozenset(z)): (x, y, z) for x, y, *z in drawn}.values())
    numbered = [(number[x], number[y], [number[v] for v in z]) for x, y, z in named]
    answers, seconds = zip(
        timed(lambda: [bool(net.independent(x, y, given=z)) for x, y, z in named]),
        timed(lambda: [peer.isIndependent(x, y, z) for x, y, z in named]),
        timed(lambda: [y not in ciflypy.reach(graph, {"X": [x], "Z": z}, rules) for x, y, z in numbered]),
    )
    agree(answers[0] == answers[1] == answers[2], name)
    print("  {:11} {:6.1f} µs against {:6.1f} and {:6.1f}".format(name, *(s / len(named) * 1e6 for s in seconds)))
    return seconds[1] / seconds[0], seconds[2] / seconds[0]


def measure(folder, seed):
    ratios = [compare(*entry, random.Random(seed)) for entry in models(folder) if len(entry[2].parents) >= 37]
    agrum, cifly = map(statistics.geometric_mean, zip(*ratios))
    ahead = f"{cifly:.1f}×; ahead on {sum(ratio > 1 for _, ratio in ratios)} of {len(ratios)} networks"
    return [
        ("d-separation, geometric mean", "2× pyAgrum", f"{agrum:.1f}×", agrum >= 2),
        ("d-separation, geometric mean", "ahead of ciflypy", ahead, cifly > 1),
    ]
