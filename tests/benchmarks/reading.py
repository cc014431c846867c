"""Reading BIF files, against pgmpy and pyAgrum."""

import tempfile

import pyagrum
from pgmpy.readwrite import BIFReader

import bnsym
from tests.benchmarks.harness import agree, timed, unpacked


def compare(path):
    (net, ours), (peer, agrum) = (
        min((timed(read, str(path)) for _ in range(3)), key=lambda run: run[1]) for read in (bnsym.load, pyagrum.loadBN)
    )
    model, pgmpy = timed(lambda: BIFReader(str(path)).get_model())
    agree(net.ask("parameters").count == peer.dim() and len(model.edges) == peer.sizeArcs(), path.name)
    print(f"  {path.stem:6} {ours * 1e3:6.0f} ms against {pgmpy * 1e3:6.0f} and {agrum * 1e3:6.0f}")
    return pgmpy / ours, ours / agrum


def measure(folder, seed):
    with tempfile.TemporaryDirectory() as scratch:
        ratios = [compare(unpacked(folder, name, scratch)) for name in ("andes", "link", "munin")]
    faster, slower = zip(*ratios)
    return [
        ("Reading andes, link, munin", "10× pgmpy", ", ".join(f"{r:.0f}×" for r in faster), min(faster) >= 10),
        (
            "Reading andes, link, munin",
            "at most 2× pyAgrum's time",
            ", ".join(f"{r:.1f}×" for r in slower),
            max(slower) <= 2,
        ),
    ]
