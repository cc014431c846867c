"""Whatever is done to a file, it gives a sound network or a BnsymError. BNSYM_FUZZ_ROUNDS makes the run longer."""

import gzip
import os
import random
import re

import pytest

from bnsym import formats
from bnsym.errors import BnsymError
from tests.formats.common import SAMPLES, numbers

ROUNDS = int(os.environ.get("BNSYM_FUZZ_ROUNDS", "400"))
WORDS = re.compile(rb"[\w.]+|\s+|.")
SIGNS = r"""{ } ( ) [ ] < > " ' ; , | : = * % # & \ / // /* */ -> <- <-> -- <!-- --> """
SIGNS += "&#0; &x; -1 0 1 1e999 1e-9999 ² ٣ é “"
SCRAPS = [word.encode() for word in SIGNS.split()] + [b"\n", b"\r", b"\0", b"\xff", b"\x1c", b'""', b"9" * 5000]
BORROWED = sorted({word for text in SAMPLES.values() for word in WORDS.findall(text.encode())})


def mutated(data, rng):
    words = WORDS.findall(data)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        start, other = rng.randrange(len(words) + 1), rng.randrange(len(words) + 1)
        piece = words[other : other + rng.choice([1, 1, 4, 30])]
        new = rng.choice([[], piece, [rng.choice(SCRAPS)], [rng.choice(BORROWED)], [rng.randbytes(1)]])
        words[start : start + rng.choice([0, 0, 1, 1, 1, 3, 20, 999])] = new
    return b"".join(words)


def assert_sound(network):
    for v, table in network.tables.items():
        assert set(table) == set(network.keys(v))
        assert all(len(row) == len(network.states[v]) and sum(row) == 1 and min(row) >= 0 for row in table.values())


@pytest.mark.parametrize("name", [*SAMPLES, "garden.bif.gz"])
def test_mutated_samples(name):
    rng, data, refused = random.Random(name), SAMPLES[name.removesuffix(".gz")].encode(), 0
    for _ in range(ROUNDS):
        mutant = mutated(gzip.compress(data, mtime=0) if name.endswith(".gz") else data, rng)
        try:
            result = formats.read(mutant, rng.choice([name, name, "<stdin>"]))
        except BnsymError as error:
            refused += 1
            assert "error: " in str(error)
            assert error.place or re.search("not text|gzip", error.cause), mutant
            continue
        if not isinstance(result, str):
            network, _ = result
            assert_sound(network)
            if network.tables.keys() == network.parents.keys():
                again, _ = formats.read(formats.write(network, "a.bif")[0], "a.bif")
                assert [len(table) for table in numbers(again)] == [len(table) for table in numbers(network)], mutant
    assert 0 < refused < ROUNDS
