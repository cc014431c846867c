"""Whole solutions on 1,000 and on 10,000 nodes of the same width."""

import tempfile
from pathlib import Path

from tests.benchmarks.harness import BNSYM, process


def chain(n):
    return [f"X{i} -> X{i + 1}" for i in range(n)]


def ladder(n):
    return [f"A{i} -> A{i + 1}, B{i}; B{i} -> B{i + 1}" for i in range(n // 2)]


def weather(n):
    tables = (f"P(X{i + 1} | X{i}) = 0.7; P(X{i + 1} | ~X{i}) = 0.2" for i in range(n))
    return [*chain(n), "P(X0) = 0.4", *tables]


SHEETS = {
    "proof, chain": lambda n: [*chain(n), f"X0 _|_ X{n} | X{n // 2}"],
    "proof, ladder": lambda n: [*ladder(n), f"A0 _|_ B{n // 2} | A{n // 4}, B{n // 4}"],
    "counterexample": lambda n: [*chain(n), f"X0 _|_ X{n}"],
    "blanket": lambda n: [*chain(n), f"blanket X{n // 2}"],
    "joint": lambda n: [*ladder(n), "joint", "parameters"],
    "posterior": lambda n: [*weather(n), f"P(+X0 | +X{n})"],
    "structure": lambda n: [*ladder(n), "independencies", "moralize", "cpdag"],
}


def measure(folder, seed):
    growth = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, sheet in SHEETS.items():
            runs = []
            for n in (1000, 10_000):
                (path := Path(scratch, "sheet.bn")).write_text("\n".join(sheet(n)))
                runs.append(min(process(BNSYM, "solve", path, "--to", "latex")[1:] for _ in range(2)))
            (time, memory), (more_time, more_memory) = runs
            growth[name] = more_time / time, more_memory / memory
            print(f"  {name:15} {time:5.2f} s, {memory:4.0f} MB, then {more_time:5.2f} s, {more_memory:4.0f} MB")
    time, memory = map(max, zip(*growth.values()))
    measured = f"at worst {time:.1f}× the time and {memory:.1f}× the memory"
    return [("Ten times the nodes", "at most 12×", measured, max(time, memory) <= 12)]
