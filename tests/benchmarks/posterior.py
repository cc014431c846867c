"""Exact posteriors against pyAgrum's variable elimination in floats, with 0 to 5 observations."""

import random
import statistics
import time

import pyagrum

import bnsym
from tests.benchmarks.harness import agree, models, sampled, to_agrum

QUESTIONS, WARM_UP = 30, 6
SECONDS = 60  # after which a network gets no more questions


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


def measure(folder, seed):
    by_network, by_question, refused = {}, [], 0
    for name, path, model in models(folder):
        net, peer, ours, theirs = bnsym.load(path), to_agrum(model), [], []
        for _, (target, state, evidence) in zip(range(WARM_UP + QUESTIONS), questions(model, random.Random(seed))):
            numbered = {v: model.states[v].index(s) for v, s in evidence.items()}
            start = time.perf_counter()
            expected = peer_answer(peer, target, model.states[target].index(state), numbered)
            middle = time.perf_counter()
            try:
                value = net.probability({target: state}, given=evidence).value
            except bnsym.BnsymError:
                refused += 1
                continue
            ours.append(time.perf_counter() - middle)
            theirs.append(middle - start)
            agree(abs(value.p / value.q - expected) < 1e-9, f"{name}: P({target} | {evidence})")
            if sum(ours[WARM_UP:]) > SECONDS:
                break
        ours, theirs = ours[WARM_UP:], theirs[WARM_UP:]
        by_network[name] = sum(theirs) / sum(ours)
        by_question.append(statistics.geometric_mean(b / a for a, b in zip(ours, theirs)))
        means = (statistics.mean(times) * 1e3 for times in (ours, theirs))
        print("  {:11} {:9.3f} ms against {:8.3f} ms".format(name, *means), f"{by_network[name]:6.2f}×", flush=True)
    mean, typical = statistics.geometric_mean(by_network.values()), statistics.geometric_mean(by_question)
    slow = [f"{name} {1 / ratio:.1f}×" for name, ratio in by_network.items() if ratio < 0.5]
    measured = f"{mean:.2f}× over networks' total times; {typical:.2f}× over single questions; {refused} refused"
    return [
        ("Exact posterior, geometric mean", "2× pyAgrum", measured, mean >= 2),
        ("Exact posterior, each network", "never 2× slower", "slower on " + (", ".join(slow) or "none"), not slow),
    ]
