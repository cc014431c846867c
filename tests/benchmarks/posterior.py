"""Posteriors in floats and as fractions, against pyAgrum's variable elimination, with 0 to 5 observations."""

import gc
import itertools
import random
import statistics
import time
from importlib import import_module

import pyagrum

import bnsym
from bnsym.limits import LimitError
from tests.benchmarks.harness import agree, models, sampled, to_agrum

QUESTIONS, WARM_UP = 30, 6
LOADED_FIRST = ("bnsym.inference.floats", "bnsym.inference.large_factors", "flint")  # as pyAgrum is
IN_FRACTIONS = ("asia", "insurance", "alarm", "hailfinder", "hepar2", "win95pts", "andes", "pigs", "water", "munin")


def questions(model, rng):
    """No question comes twice."""
    asked = set()
    while True:
        for observations in range(6):
            for _ in range(20):
                world = sampled(model, rng)
                target, *seen = rng.sample(list(world), min(len(world), 1 + observations))
                key = target, frozenset((v, world[v]) for v in seen)
                if key not in asked:
                    asked.add(key)
                    yield target, world[target], {v: world[v] for v in seen}
                    break


def peer_answer(peer, target, state, evidence):
    engine = pyagrum.VariableElimination(peer)
    engine.setEvidence(evidence)
    engine.addTarget(target)
    engine.makeInference()
    return engine.posterior(target)[state]


def side_by_side(name, path, model, peer, asked, read, refused):
    """How many times faster it is, in processor time. The network is fresh, so making its factors counts."""
    net, ours, theirs = bnsym.load(path), [], []
    gc.collect()  # or some question would pay for what reading the file left
    for target, state, evidence in asked:
        numbered, number = {v: model.states[v].index(s) for v, s in evidence.items()}, model.states[target].index(state)
        start = time.process_time()
        expected = peer_answer(peer, target, number, numbered)
        middle = time.process_time()
        try:
            value = read(net.probability({target: state}, given=evidence))
        except LimitError:
            refused.append(name)
            continue
        ours.append(time.process_time() - middle)
        theirs.append(middle - start)
        agree(abs(float(value) - expected) < 1e-9, f"{name}: P({target} | {evidence})")
    mine, peers = (statistics.mean(times[WARM_UP:]) * 1e3 for times in (ours, theirs))
    print(f"  {name:11} {read.__name__:6} {mine:9.3f} ms against {peers:8.3f} ms {peers / mine:6.2f}×", flush=True)
    return peers / mine


def exact(answer):
    return answer.value


def measure(folder, seed):
    for module in LOADED_FIRST:
        import_module(module)
    floats, fractions, refused = {}, {}, []
    for name, path, model in models(folder):
        asked = list(itertools.islice(questions(model, random.Random(seed)), WARM_UP + QUESTIONS))
        peer = to_agrum(model)
        floats[name] = side_by_side(name, path, model, peer, asked, float, refused)
        if name in IN_FRACTIONS:
            fractions[name] = side_by_side(name, path, model, peer, asked, exact, refused)
    in_floats, exactly = (statistics.geometric_mean(ratios.values()) for ratios in (floats, fractions))
    too_wide = (
        f"{len(refused)} refused as too wide, on {', '.join(sorted(set(refused)))}" if refused else "none refused"
    )
    slow = [f"{name} {1 / ratio:.2f}×" for name, ratio in floats.items() if ratio < 1]
    return [
        ("`float(answer)`, geometric mean", "3× pyAgrum", f"{in_floats:.2f}×; {too_wide}", in_floats >= 3),
        ("`float(answer)`, each network", "never slower", "slower on " + (", ".join(slow) or "none"), not slow),
        ("The exact `.value` on ten networks, geometric mean", "2× pyAgrum", f"{exactly:.2f}×", exactly >= 2),
    ]
