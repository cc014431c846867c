"""Every node's posterior in floats, against pyAgrum's LazyPropagation, with 0 to 5 observations."""

import gc
import random
import statistics
import time

import pyagrum

import bnsym
from tests.benchmarks.harness import agree, models, sampled, to_agrum

QUESTIONS = 6  # after one that is not timed
SECONDS = 10  # of both tools, after which a network gets no more questions
TOO_WIDE = ("link",)  # pyAgrum runs out of 3 GB


def peer_answer(peer, evidence, nodes):
    engine = pyagrum.LazyPropagation(peer)
    engine.setNumberOfThreads(1)
    engine.setEvidence(evidence)
    engine.makeInference()
    return {v: engine.posterior(v).tolist() for v in nodes}


def measure(folder, seed):
    ratios = {}
    for name, path, model in models(folder):
        if name in TOO_WIDE:
            continue
        net, peer, rng, ours, theirs = bnsym.load(path), to_agrum(model), random.Random(seed), [], []
        gc.collect()
        for question in range(1 + QUESTIONS):
            world = sampled(model, rng)
            evidence = {v: world[v] for v in rng.sample(list(world), min(len(world) - 1, (question + 2) % 6))}
            start = time.process_time()
            expected = peer_answer(peer, {v: model.states[v].index(s) for v, s in evidence.items()}, world)
            middle = time.process_time()
            found = net.marginals(evidence)
            ours.append(time.process_time() - middle)
            theirs.append(middle - start)
            pairs = (pair for v in world for pair in zip(found[v].values(), expected[v]))
            agree(all(abs(a - b) < 1e-9 for a, b in pairs), f"{name}: marginals | {evidence}")
            if sum(ours[1:] + theirs[1:]) > SECONDS:
                break
        ratios[name] = sum(theirs[1:]) / sum(ours[1:])
        means = (statistics.mean(times[1:]) * 1e3 for times in (ours, theirs))
        print("  {:11} {:9.3f} ms against {:8.3f} ms".format(name, *means), f"{ratios[name]:6.2f}×", flush=True)
    mean, slowest = statistics.geometric_mean(ratios.values()), min(ratios, key=ratios.get)
    measured = f"{mean:.2f}× over {len(ratios)} networks; least on {slowest}, {ratios[slowest]:.2f}×"
    return [("Every marginal, geometric mean", "2× pyAgrum", measured, mean >= 2)]
