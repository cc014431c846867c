"""Random claims about small networks, and their truth by brute force over the whole joint."""

import itertools
import json
import math
import random
from fractions import Fraction

from bnsym.session import Session


def answer(text):
    return Session().run(text)[-1]


def record(text, **options):
    return json.loads(answer(text).to("json", **options))["answers"][0]


def prose(text, **options):
    return " ".join(answer(text).to("text", width=400, **options).split())


class World:
    """Terms are written as in the JSON."""

    def __init__(self, rng):
        self.rng, self.nodes = rng, list("ABCDE")[: rng.randint(3, 5)]
        order = rng.sample(self.nodes, len(self.nodes))
        self.parents = {v: [u for u in order[:i] if rng.random() < 0.45] for i, v in enumerate(order)}
        self.states = {v: list("xyz")[: rng.choice([2, 2, 2, 2, 3, 3, 1])] for v in order}

    def text(self):
        lines = [f"node {', '.join(self.nodes)}", *(f"{u} -> {v}" for v, ps in self.parents.items() for u in ps)]
        return "\n".join(lines + [f"states {v}: {', '.join(ss)}" for v, ss in self.states.items()]) + "\n"

    def joint(self, row, parents=None):
        parents, joint = parents or self.parents, {}
        for setting in itertools.product(*map(self.states.get, self.nodes)):
            at = dict(zip(self.nodes, setting))
            entries = (row(v, {p: at[p] for p in parents[v]})[self.states[v].index(at[v])] for v in self.nodes)
            joint[setting] = math.prod(entries)
        return joint

    def random_joint(self, parents=None):
        def row(v, given):
            rng = random.Random(f"{v}{given}")
            entries = [Fraction(rng.randrange(1, 10**6), 3 * 10**6) for _ in self.states[v][1:]]
            return [1 - sum(entries, Fraction(0)), *entries]  # with one denominator, they are quick to add

        return self.joint(row, parents)

    def example_joint(self, tables):
        def row(v, given):
            if v not in tables:
                return [Fraction(1, len(self.states[v]))] * len(self.states[v])
            key = [given[p] for p in tables[v]["parents"]]
            (entries,) = (list(map(Fraction, r["p"])) for r in tables[v]["rows"] if r["given"] == key)
            assert sum(entries) == 1 and min(entries) >= 0
            return entries

        return self.joint(row)

    def value(self, term, joint, at):
        """`at` has a state for each variable's free index, and for each bound (variable, index)."""

        def chance(args):
            wanted = [
                (self.nodes.index(a["var"]), a.get("state") or at.get((a["var"], a["index"])) or at[a["var"]])
                for a in args
            ]
            return sum(p for setting, p in joint.items() if all(setting[i] == s for i, s in wanted))

        if "p" in term:
            return chance(term["p"] + term["given"]) / chance(term["given"])
        if "sum" in term:
            keys = [(a["var"], a["index"]) for a in term["sum"]]
            settings = itertools.product(*(self.states[v] for v, _ in keys))
            return sum(self.value(term["of"], joint, at | dict(zip(keys, setting))) for setting in settings)
        if "value" in term:
            return Fraction(term["value"])
        ((kind, inner),) = term.items()
        values = [self.value(part, joint, at) for part in inner]
        return {"times": math.prod, "plus": sum, "over": lambda pair: pair[0] / pair[1]}[kind](values)

    def equal(self, left, right, parents=None):
        joint = self.random_joint(parents)
        points = [{v: ss[min(i, len(ss) - 1)] for v, ss in self.states.items()} for i in range(3)]
        return all(self.value(left, joint, at) == self.value(right, joint, at) for at in points)

    def derivation(self, steps):
        """As a student might write it: each step is a rule, an independence that may not hold, or a slip."""
        some = [{"var": v, "index": v} for v in self.rng.sample(self.nodes, self.rng.randint(1, 3))]
        if self.rng.random() < 0.25:
            some[0] = {"var": some[0]["var"], "state": self.states[some[0]["var"]][0]}
        cut = self.rng.randint(1, len(some))
        terms = [p(some[:cut], some[cut:])]
        for _ in range(steps):
            terms.append(self._rewritten(terms[-1]))
        return terms

    def _rewritten(self, term):
        rng = self.rng
        if "sum" in term:
            return term | {"of": self._rewritten(term["of"])}
        if "value" in term:
            return term
        if "p" not in term:
            ((kind, inner),) = term.items()
            i = rng.randrange(len(inner))
            return {kind: [*inner[:i], self._rewritten(inner[i]), *inner[i + 1 :]]}
        x, z = (rng.sample(term[side], len(term[side])) for side in ("p", "given"))
        w = [
            {"var": v, "index": v}
            for v in rng.sample(self.nodes, len(self.nodes))
            if v not in [a["var"] for a in x + z]
        ][:1]
        choices = []
        if z:
            bayes = {"times": [p(z[:1], x + z[1:]), p(x, z[1:])]}
            choices += [{"over": [p(x + z), p(z)]}, {"over": [bayes, p(z[:1], z[1:])]}, p(x, z[1:]), p(x, z[1:]), bayes]
        if x[1:]:
            choices += [{"times": [p(x[:1], x[1:] + z), p(x[1:], z)]}] * 3 + [{"times": [p(x[:1], z), p(x[1:], z)]}]
        if w:
            choices += [{"sum": w, "of": p(x + w, z)}, {"sum": w, "of": {"times": [p(x, w + z), p(w, z)]}}]
            each = [[{"var": w[0]["var"], "state": s}] for s in self.states[w[0]["var"]]]
            choices += [{"plus": [p(x + one, z) for one in each]}]
        return rng.choice(choices or [term])


def p(event, given=()):
    return {"p": list(event), "given": list(given)}


def typed(term):
    def names(args):
        return ", ".join(a["var"] + (f"={a['state']}" if "state" in a else "") for a in args)

    if "p" in term:
        return f"P({names(term['p'])}{' | ' * bool(term['given'])}{names(term['given'])})"
    if "sum" in term:
        return f"(sum[{names(term['sum'])}] {typed(term['of'])})"
    ((kind, inner),) = term.items()
    return "(" + {"times": " * ", "plus": " + ", "over": " / "}[kind].join(map(typed, inner)) + ")"
