"""Round trips, and what is said when a format cannot hold something."""

import itertools
import unicodedata
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsym import formats
from bnsym.errors import BnsymError
from bnsym.kernel.terms import Symbol
from bnsym.model.network import Network
from tests.formats.common import contents, garden, numbers, row

TABLED = [".bif", ".xmlbif", ".net", ".xdsl"]
GRAPHS = [".dot", ".dagitty", ".modelstring"]
WORDS = ["node", "table", "variable", "dag", "dag {", "property", "*", "0", "a b", "x", "//", "/*", "-", "1e", "“a”"]
PLAIN = st.from_regex(r"[A-Z][a-z0-9_é]{0,2}", fullmatch=True)
ODD = st.one_of(st.sampled_from(WORDS), st.text("a1 _.,;:|#%&<>()[]{}'\"\\/*=+-\t\né雨“”\u00a0", max_size=4), st.text())
ODD = ODD.map(lambda name: unicodedata.normalize("NFC", name)).filter(str.strip)


@st.composite
def networks(draw, names):
    nodes = draw(st.lists(names, min_size=1, max_size=4, unique=True))
    parents = {v: draw(st.permutations(nodes[:i]))[: draw(st.integers(0, 2))] for i, v in enumerate(nodes)}
    states = {v: draw(st.lists(names, min_size=1, max_size=3, unique=True)) for v in nodes}
    network = Network.of(parents, states, name=draw(names))
    for v in nodes:
        for key in network.keys(v):
            weights = draw(st.lists(st.integers(0, 9), min_size=len(states[v]), max_size=len(states[v])).filter(any))
            network.set_row(v, key, tuple(Fraction(weight, sum(weights)) for weight in weights))
    return network


def round_trip(network, extension):
    data, notes = formats.write(network, f"a{extension}")
    return formats.read(data, f"a{extension}")[0], " ".join(notes)


def shape(network):
    index = {v: i for i, v in enumerate(network.parents)}
    return [[index[parent] for parent in parents] for parents in network.parents.values()]


@pytest.mark.parametrize("extension", [*TABLED, ".BIF.gz"])
@given(networks(PLAIN))
def test_a_round_trip_keeps_names_order_and_every_number(extension, network):
    again, _ = round_trip(network, extension)
    assert (contents(again), again.name) == (contents(network), network.name)


@pytest.mark.parametrize("extension", [*TABLED, ".uai", *GRAPHS])
@given(networks(ODD))
def test_any_name_is_kept_or_its_change_is_said(extension, network):
    again, notes = round_trip(network, extension)
    assert shape(again) == shape(network)
    if extension not in GRAPHS:
        assert numbers(again) == numbers(network)
    if "cannot hold some names" not in notes and extension != ".uai":
        assert again.parents == network.parents
        assert extension in GRAPHS or again.states == network.states


def test_renaming_is_readable_and_keeps_names_apart():
    network = Network.of({"Age > 60": [], "Age_gt_60": []}, {"Age > 60": ["<5", ">=5"], "Age_gt_60": ["one"]})
    network.set_row("Age > 60", (), row("0.5", "0.5"))
    again, notes = round_trip(network, ".xdsl")
    assert again.states == {"Age_gt_60_2": ("lt_5", "ge_5"), "Age_gt_60": ("one",)}
    assert "Age > 60 as Age_gt_60_2" in notes


@pytest.mark.parametrize("extension", TABLED)
def test_thirds_labels_and_overlong_numbers_are_said(extension):
    network = garden()
    assert round_trip(network, extension)[1] == ""
    tiny = Fraction(1, 3**5000)
    network.set_row("Rain", (), row("1/3", "2/3"))
    network.set_row("Soil", (), (tiny, Fraction(0), 1 - tiny))
    network.set_label("Crop", "C")
    again, notes = round_trip(network, extension)
    assert all(said in notes for said in ["entries of Rain have none", "Soil are too long", "labels of Crop"])
    assert abs(again.tables["Soil"][()][0] / tiny - 1) < 1e-16


@pytest.mark.parametrize("extension", GRAPHS)
def test_a_graph_says_that_it_has_no_tables(extension):
    assert "The tables of Soil, Rain, Crop are not written" in round_trip(garden(), extension)[1]


@pytest.mark.parametrize(("extension", "entry"), list(itertools.product([*TABLED, ".uai"], [None, Symbol("q")])))
def test_symbols_are_refused_and_never_replaced(extension, entry):
    network = garden()
    network.set_row("Crop", ("clay", "wet"), (entry, entry))
    with pytest.raises(BnsymError, match=r"cannot hold symbols, and P\(Crop=poor \| Soil=clay, Rain=wet\)"):
        formats.write(network, f"a{extension}")


def test_a_sheet_is_written_as_text():
    assert "Soil" in formats.read(formats.write(garden(), "a.bn.gz")[0], "a.bn.gz")


def test_an_unknown_extension_lists_the_known_ones():
    with pytest.raises(BnsymError, match=r"\.bn, \.xdsl"):
        formats.write(garden(), "garden.csv")
