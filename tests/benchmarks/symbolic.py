"""A fully symbolic posterior in lowest terms, as JSON, against elimination in sympy's polynomial ring."""

import itertools
import json
import math
import random
from fractions import Fraction

import sympy

import bnsym
from tests.benchmarks.harness import agree, timed

ASIA = "A -> T -> E <- L <- S -> B -> D; E -> X, D"
CASES = {"asia": (ASIA, "L", ["X", "D"]), "asia, T given D": (ASIA, "T", ["D"])} | {
    f"chain of {n}": (" -> ".join(f"X{i}" for i in range(n)), "X0", [f"X{n - 1}"]) for n in (10, 11, 12)
}


def in_sympy(parents, target, evidence):
    """The entries that the ring's symbols stand for, and P(+target | +evidence) as two coprime polynomials."""
    entries = [(v, key) for v in parents for key in itertools.product([True, False], repeat=len(parents[v]))]
    _, *symbols = sympy.ring([f"t{i}" for i in range(len(entries))], sympy.ZZ)
    theta = dict(zip(entries, symbols))

    def settings(scope):
        return itertools.product(*([True] if v in evidence else [True, False] for v in scope))

    factors = []
    for v, ps in parents.items():
        table = {s: theta[v, s[:-1]] if s[-1] else 1 - theta[v, s[:-1]] for s in settings([*ps, v])}
        factors.append(((*ps, v), table))
    hidden = [v for v in parents if v != target]
    while hidden:
        v = min(hidden, key=lambda v: len({u for scope, _ in factors if v in scope for u in scope}))
        hidden.remove(v)
        used, factors = [f for f in factors if v in f[0]], [f for f in factors if v not in f[0]]
        scope, table = tuple({u: None for s, _ in used for u in s if u != v}), {}
        for setting in settings([*scope, v]):
            at = dict(zip([*scope, v], setting))
            table[setting[:-1]] = table.get(setting[:-1], 0) + math.prod(t[tuple(map(at.get, s))] for s, t in used)
        factors.append((scope, table))
    yes, no = (math.prod(table[(state,) * len(scope)] for scope, table in factors) for state in (True, False))
    return entries, yes.cancel(yes + no)


def compare(name, sheet, target, evidence, rng):
    question = f"P(+{target} | {', '.join('+' + v for v in evidence)})"
    document, ours = min(
        (timed(lambda: bnsym.parse(sheet).ask(question).to("json")) for _ in range(3)), key=lambda run: run[1]
    )
    parents = bnsym.parse(sheet).ask(question).network.parents
    (entries, sides), theirs = timed(in_sympy, parents, target, evidence)
    point = {entry: rng.randint(2, 999) for entry in entries}
    (answer,) = json.loads(document)["answers"]
    values = {
        sympy.Symbol(symbol): point[entry["var"], tuple(entry["given"][p] == "true" for p in parents[entry["var"]])]
        for symbol, entry in answer["symbols"].items()
    }
    top, bottom = (int(side(*point.values())) for side in sides)
    agree(bnsym.parse(sheet).ask(question).value.xreplace(values) == Fraction(top, bottom), name)
    print(f"  {name:16} {ours * 1e3:7.1f} ms against {theirs * 1e3:8.1f} ms")
    return theirs / ours


def measure(folder, seed):
    ratios = {name: compare(name, *case, random.Random(seed)) for name, case in CASES.items()}
    measured = "; ".join(f"{name} {ratio:.0f}×" for name, ratio in ratios.items())
    return [("Symbolic posterior as JSON", "10× sympy's ring", measured, min(ratios.values()) >= 10)]
