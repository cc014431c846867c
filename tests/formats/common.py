"""The garden network, which the samples hold in each format, and short ways to read text."""

from fractions import Fraction
from pathlib import Path

import pytest

from bnsym import formats
from bnsym.errors import BnsymError
from bnsym.model.network import Network

SAMPLES = {path.name: path.read_text("utf-8") for path in sorted((Path(__file__).parent / "samples").iterdir())}


def row(*numbers):
    return tuple(map(Fraction, numbers))


def garden():
    poor = {"sand dry": 90, "sand wet": 55, "loam dry": 60, "loam wet": 5, "clay dry": 70, "clay wet": 35}
    return Network.of(
        {"Soil": [], "Rain": [], "Crop": ["Soil", "Rain"]},
        {"Soil": ["sand", "loam", "clay"], "Rain": ["dry", "wet"], "Crop": ["poor", "good"]},
        {
            "Soil": {(): row("0.2", "0.5", "0.3")},
            "Rain": {(): row("0.25", "0.75")},
            "Crop": {tuple(key.split()): row(f"{p}/100", f"{100 - p}/100") for key, p in poor.items()},
        },
        "garden",
    )


def contents(network):
    return network.parents, network.states, network.tables


def numbers(network):
    """The tables without any names."""
    return [[network.tables[v][key] for key in network.keys(v)] for v in network.parents]


def read(text, name):
    return formats.read(text.encode(), name)


def edited(name, *changes):
    """A sample's text with each old piece, which must be there, replaced by the new one after it."""
    text = SAMPLES[name]
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in text
        text = text.replace(old, new)
    return text


def read_edited(name, *changes):
    return read(edited(name, *changes), name)


def refusal(text, name):
    with pytest.raises(BnsymError) as caught:
        read(text, name)
    return caught.value
