"""Every kind of question through the API and each renderer, on a small, a middling and a large network."""

import random

import bnsym
from bnsym.language.writer import state_text
from tests.benchmarks.harness import models, sampled, timed

NETWORKS = ("asia", "alarm", "munin")
FORMATS = ("text", "latex", "markdown", "html", "json")


def questions(model, rng):
    world = sampled(model, rng)
    y = rng.choice([v for v, parents in model.parents.items() if parents])
    x = rng.choice(sorted(model.dag.ancestors([y]) - {y}))
    z = rng.choice([v for v in model.dag.order if v not in (x, y)])
    at_x, at_y, at_z = (f"{v}={state_text(world[v])}" for v in (x, y, z))
    return {
        "independence": f"{x} _|_ {y} | {z}",
        "paths": f"paths {x} to {z}",
        "equation": f"P({x} | {y}, {z}) = P({x} | {y})?",
        "check": f"check P({y} | {z}) = sum[{x}] P({x}, {y} | {z}) = sum[{x}] P({y} | {x}) P({x} | {z})",
        "blanket": f"blanket {x}",
        "posterior": f"P({x} | {at_y}, {at_z})",
        "do": f"P({at_y} | do({at_x}))",
        "compare": f"compare P({at_x} | {at_y}), P({at_x} | {at_y}, {at_z})",
        "sensitivity": f"sensitivity P({at_x} | {at_y})",
        "separate": f"separate {x} from {z}",
        "separated": f"separated from {x} | {y}",
        "imap": "imap " + ", ".join(model.dag.order),
        "backdoor": f"backdoor {x} to {y}",
    } | {
        word: word
        for word in ("joint", "parameters", "show", "independencies", "independencies all", "moralize", "cpdag")
    }


def measure(folder, seed):
    results = []
    for name, path, model in (entry for entry in models(folder) if entry[0] in NETWORKS):
        net, slowest = bnsym.load(path), {}

        def solve(question, format, net=net):
            return net.ask(question).to(format)

        for kind, question in questions(model, random.Random(seed)).items():
            solve(question, "text")  # so that imports are not timed
            seconds = {format: timed(solve, question, format)[1] for format in FORMATS}
            print(f"  {name:6} {kind:19}", *(f"{format} {s * 1e3:6.0f}" for format, s in seconds.items()), "ms")
            slowest[kind] = max(seconds.values())
        worst, middle = max(slowest, key=slowest.get), sorted(slowest.values())[len(slowest) // 2]
        measured = f"median {middle * 1e3:,.0f} ms; at worst {slowest[worst] * 1e3:,.0f} ms, for `{worst}`"
        results.append((f"Any question on {name}, in its slowest format", "", measured, None))
    return results
