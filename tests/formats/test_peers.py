"""pgmpy, pyAgrum and Graphviz read what bnsym writes, and bnsym reads what they write."""

import itertools
from functools import cache

import pytest
from hypothesis import given, settings

from bnsym import formats
from tests import installed
from tests.formats.common import garden, numbers, read, refusal, row
from tests.formats.strategies import ODD, TYPICAL, networks

gum = installed.peer("pyagrum")
pygraphviz = installed.peer("pygraphviz")
readwrite = installed.peer("pgmpy.readwrite")


@pytest.fixture
def network():
    network = garden()
    network.set_row("Soil", (), row("1/3", "1/6", "1/2"))
    network.hide("Rain")  # the mark must not trouble them
    return network


def saved(network, path):
    path.write_bytes(formats.write(network, path.name)[0])
    return str(path)


def entries(network):
    for v, table in network.tables.items():
        for key, numbers_ in table.items():
            for state, p in zip(network.states[v], numbers_):
                yield v, dict(zip([v, *network.parents[v]], [state, *key])), float(p)


def assert_close(found, network):
    theirs = {(v, frozenset(setting.items())): p for v, setting, p in entries(found)}
    assert theirs == pytest.approx({(v, frozenset(setting.items())): p for v, setting, p in entries(network)}, abs=1e-5)


def table_in_pyagrum(model, v, parents):
    table = model.cpt(model.variable(v).name())
    return table.reorganize([model.variable(u).name() for u in [v, *reversed(parents)]]).toarray().ravel().tolist()


def read_by_pyagrum(path, families):
    model = gum.loadBN(path)
    assert model.size() == len(families)
    return [table_in_pyagrum(model, v, parents) for v, parents in families]


class QuickBIFReader(readwrite.BIFReader):
    """pgmpy takes a second to build its grammars, and would do so for every file."""

    get_variable_grammar = staticmethod(cache(lambda: readwrite.BIFReader.get_variable_grammar(None)))
    get_probability_grammar = staticmethod(cache(lambda: readwrite.BIFReader.get_probability_grammar(None)))


def read_by_pgmpy(path, families):
    kind = path.rpartition(".")[2].replace("bifxml", "xmlbif").upper()
    reader = QuickBIFReader if kind == "BIF" else getattr(readwrite, f"{kind}Reader")
    model = reader(path).get_model()
    nodes = list(model.nodes)
    assert len(nodes) == len(families)
    cpds = [model.get_cpds(v) for v in nodes]
    assert [(nodes.index(cpd.variable), [*map(nodes.index, cpd.variables[1:])]) for cpd in cpds] == families
    return [cpd.get_values().T.ravel().tolist() for cpd in cpds]


READERS = {"pyAgrum": read_by_pyagrum, "pgmpy": read_by_pgmpy}


@pytest.mark.parametrize(
    ("peer", "extension"), [*itertools.product(READERS, ["bif", "bifxml", "net", "xdsl"]), ("pyAgrum", "uai")]
)
@settings(max_examples=30)
@given(network=networks(TYPICAL, fewest_states=2) | networks(TYPICAL | ODD))
def test_a_peer_gets_the_same_numbers_unless_a_note_sends_it_to_xmlbif(tmp_path_factory, peer, extension, network):
    path = tmp_path_factory.getbasetemp() / f"any.{extension}"
    network.hidden = {network.dag.order[0]}
    data, notes = formats.write(network, path.name)
    if any(note.startswith(peer) and note.endswith("Write .bifxml for it.") for note in notes):
        assert extension != "bifxml"
        return
    path.write_bytes(data)
    nodes = list(network.dag.order if extension == "xdsl" else network.parents)
    families = [(i, [*map(nodes.index, network.parents[v])]) for i, v in enumerate(nodes)]
    for v, theirs in zip(nodes, READERS[peer](str(path), families), strict=True):
        ours = [float(p) for key in network.keys(v) for p in network.tables[v][key]]
        assert theirs == pytest.approx(ours, abs=1e-6)


@pytest.mark.parametrize("extension", ["xdsl", "uai"])
def test_the_note_on_pyagrums_order_is_true(tmp_path, extension):
    assert "would misread Crop" in " ".join(formats.write(garden(), f"a.{extension}")[1])
    theirs = table_in_pyagrum(gum.loadBN(saved(garden(), tmp_path / f"a.{extension}")), 2, [0, 1])
    assert theirs != pytest.approx([float(p) for entries in numbers(garden())[2] for p in entries], abs=0.01)


def test_the_note_on_pgmpy_and_uai_is_true(tmp_path):
    assert formats.write(garden(), "a.uai")[1][-1].startswith("pgmpy does not follow")
    with pytest.raises(ValueError, match="not equal to 1"):
        readwrite.UAIReader(saved(garden(), tmp_path / "a.uai")).get_model().check_model()


# pgmpy refuses UAI files that follow the specification.
@pytest.mark.parametrize("kind", ["BIF", "XMLBIF", "NET", "XDSL"])
def test_pgmpy_both_ways(network, tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    model = getattr(readwrite, f"{kind}Reader")(saved(network, path)).get_model()
    for v, setting, p in entries(network):
        assert model.get_cpds(v).get_value(**setting) == pytest.approx(p)
    getattr(readwrite, f"{kind}Writer")(model).write(str(path))
    assert_close(formats.read(path.read_bytes(), path.name)[0], network)


# pyAgrum takes the rows of XDSL and UAI in the wrong order.
@pytest.mark.parametrize("extension", ["bif", "bifxml", "net"])
def test_pyagrum_both_ways(network, tmp_path, extension):
    path = tmp_path / f"a.{extension}"
    model = gum.loadBN(saved(network, path))
    for v, setting, p in entries(network):
        assert model.cpt(v)[setting] == pytest.approx(p)
    gum.saveBN(model, str(path))
    assert_close(formats.read(path.read_bytes(), path.name)[0], network)


@pytest.mark.parametrize(("extension", "comment"), [("xdsl", "<!-- {} -->"), ("uai", "# {}")])
@pytest.mark.parametrize(("source", "fastest"), [("bif", "first"), (None, "last")])
def test_the_order_of_pyagrums_rows_is_asked_and_never_guessed(tmp_path, extension, comment, source, fastest):
    path = tmp_path / f"b.{extension}"
    gum.saveBN(gum.loadBN(saved(garden(), tmp_path / f"a.{source or extension}")), str(path))
    line = comment.format(f"{fastest} parent fastest")
    assert line in refusal(path.read_text(), path.name).fix
    assert sorted(numbers(read(path.read_text() + line, path.name)[0])) == sorted(numbers(garden()))


@pytest.mark.parametrize("extension", ["xdsl", "uai"])
def test_pyagrums_files_open_when_the_order_cannot_matter(tmp_path, extension):
    path = tmp_path / f"a.{extension}"
    gum.saveBN(gum.fastBN("A->B->C"), str(path))
    assert len(read(path.read_text(), path.name)[0].dag.edges) == 2


def test_pgmpys_uai_is_known_by_its_sums(tmp_path):
    model = readwrite.BIFReader(saved(garden(), tmp_path / "a.bif")).get_model()
    network, (note,) = read(str(readwrite.UAIWriter(model)), "a.uai")
    assert sorted(numbers(network)) == sorted(numbers(garden()))
    assert "pgmpy" in note


def test_graphviz_and_pgmpy_read_the_graphs(network, tmp_path):
    from pgmpy.base import DAG

    assert set(pygraphviz.AGraph(saved(network, tmp_path / "a.dot")).edges()) == set(network.dag.edges)
    assert set(DAG.from_dagitty(filename=saved(network, tmp_path / "a.dagitty")).edges) == set(network.dag.edges)
