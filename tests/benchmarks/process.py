"""A whole run on asia.bif, to LaTeX with figures, against a pgmpy script that prints the two bare answers."""

import statistics
import sys
import tempfile

from tests.benchmarks.harness import BNSYM, agree, process, unpacked

SCRIPT = """
import sys
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
model = BIFReader(sys.argv[1]).get_model()
print(not model.is_dconnected("tub", "bronc", observed=["smoke"]))
print(VariableElimination(model).query(["lung"], {"xray": "yes", "smoke": "yes"}, show_progress=False).values[0])
"""
QUESTIONS = ("-e", "tub _|_ bronc | smoke", "-e", "P(lung=yes | xray=yes, smoke=yes)")


def measure(folder, seed):
    with tempfile.TemporaryDirectory() as scratch:
        path = unpacked(folder, "asia", scratch)
        commands = (BNSYM, "solve", path, *QUESTIONS, "--to", "latex"), (sys.executable, "-c", SCRIPT, path)
        _, *runs = ([process(*command) for command in commands] for _ in range(8))
    (latex, *_), (printed, *_) = runs[0]
    holds, value = printed.split()
    agree(holds == "True" and "Yes." in latex and f"{float(value):.4f}" in latex and "tikzpicture" in latex, "asia")
    ours, theirs = (statistics.median(run[side][1] for run in runs) for side in (0, 1))
    measured = f"{theirs / ours:.1f}× ({ours * 1e3:.0f} ms against {theirs * 1e3:,.0f} ms)"
    print(f"  {measured}")
    return [("Whole process, asia to LaTeX", "10× a pgmpy script", measured, theirs >= 10 * ours)]
