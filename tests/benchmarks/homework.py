"""300 variants with their keys, as LaTeX, on all cores."""

import tempfile
from pathlib import Path

from tests.benchmarks.harness import BNSYM, process


def measure(folder, seed):
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        for difficulty in ("medium", "hard"):
            options = "--variants", "300", "--seed", str(seed), "--difficulty", difficulty
            _, seconds[difficulty], _ = process(BNSYM, "generate", *options, "-o", Path(scratch, difficulty))
    measured = "; ".join(f"{difficulty} {s:.0f} s" for difficulty, s in seconds.items())
    print(f"  {measured}")
    return [("300 variants with keys", "20 s on two cores", measured, max(seconds.values()) <= 20)]
