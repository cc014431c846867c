"""bnsym convert: a network in another format. A sheet may hold several, each with its what-ifs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from bnsym import overwriting
from bnsym.errors import BnsymError, listed
from bnsym.frontends.console import PATH, tell_notes
from bnsym.frontends.opening import opened
from bnsym.language import statements as s
from bnsym.language import what_ifs
from bnsym.language.script import ScriptLine
from bnsym.model.network import Key, Network
from bnsym.session import Session


class Version(NamedTuple):
    """A network as a question found it, or as the sheet left it."""

    network: Network
    edits: Sequence[ScriptLine]  # since the version before
    assumes: bool


@click.command("convert", short_help="Write a network in another tool's format.")
@click.argument("source", metavar="IN", type=PATH)
@click.argument("out", type=PATH)
@click.option(
    "--network", "wanted", metavar="NAME", help="Which network to write, by name or number. By default, the last."
)
@click.option("--what-ifs", "keep_what_ifs", is_flag=True, help="Keep the changes that come after a question.")
def command(source: Path, out: Path, wanted: str | None, keep_what_ifs: bool) -> None:
    """Write the network in IN to OUT, in the format of OUT's extension."""
    with opened(source, ask=False) as (session, progress):
        progress(f"Writing {out}")
        versions, notes = _choose(_networks(session), wanted)
        if versions[-1].assumes:
            raise BnsymError("a network of assumptions has no graph and no tables to write")
        network = versions[-1].network
        if not keep_what_ifs:
            network, left_out = _as_stated(versions)
            notes += [f"Left out {what}. To keep what-ifs, add --what-ifs." for what in left_out]
            notes += _loaded_what_ifs(session, versions)
        notes += overwriting.write_network(out, network, session.inputs)
    tell_notes([*session.sheet().notes, *notes])


def _networks(session: Session) -> list[list[Version]]:
    """The versions of each network in the sheet."""
    stretches: list[list[ScriptLine]] = [[]]
    for line in session.lines:
        if isinstance(line.statement, s.Question | s.NewNetwork | s.Load) and stretches[-1]:
            stretches.append([])
        learns = isinstance(line.statement, s.Question) and line.statement.changes_tables
        if learns or isinstance(line.statement, s.Edit | s.Assume | s.NewNetwork | s.Load | s.Data):
            stretches[-1].append(line)
    stretches = [lines for lines in stretches if lines]
    if len(stretches) <= 1:
        return [[Version(session.network, session.lines, session.scope.assumes)]]
    replay = Session(ask=False)
    networks: list[list[Version]] = []
    for lines in stretches:
        replay.run_lines(lines)
        replay.settle()
        if all(isinstance(line.statement, s.Data) for line in lines):
            continue
        if not networks or isinstance(lines[0].statement, s.NewNetwork | s.Load):
            networks.append([])
        networks[-1].append(Version(replay.network, lines, replay.scope.assumes))
    return networks


def _choose(networks: Sequence[list[Version]], wanted: str | None) -> tuple[list[Version], list[str]]:
    """One network, and a note if there were others. One with no name goes by its number."""
    names = [versions[-1].network.name or str(number) for number, versions in enumerate(networks, 1)]
    if wanted is None:
        others = f"Wrote only the last network, {names[-1]}, and not {listed(names[:-1])}. Choose with --network NAME."
        return networks[-1], [others] if len(networks) > 1 else []
    by_name = {str(number): versions for number, versions in enumerate(networks, 1)} | dict(zip(names, networks))
    if wanted not in by_name:
        raise BnsymError(f"there is no network {wanted}", f"Choose from {listed(names)}.")
    return by_name[wanted], []


def _loaded_what_ifs(session: Session, versions: Sequence[Version]) -> Iterator[str]:
    """They stay, as the questions of the sheet that loads them are answered with them."""
    for line in versions[0].edits:
        if line.loaded and (inner := session.loaded_sessions.get(line.loaded)):
            own = _networks(inner)[-1]
            for what in _as_stated(own)[1]:
                yield f"Kept {what}, as load takes {line.loaded.name} as it ends."
            yield from _loaded_what_ifs(inner, own)


def _first_potentials(versions: Sequence[Network]) -> tuple[Network, list[str]]:
    """The last version, with the first values that each potential had for those states, and which had others since."""
    last, changed = versions[-1], []
    stated = last.copy()
    for name, potential in last.declared_potentials.items():
        fitting = (old for old in versions if all(old.states.get(v) == last.states[v] for v in potential.scope))
        given = (old.declared_potentials[name] for old in fitting if name in old.declared_potentials)
        first = next((each for each in given if each.values and set(each.scope) == set(potential.scope)), potential)
        if first != potential:
            stated.set_potential(name, first)
            changed.append(name)
    return stated, changed


def _as_stated(versions: Sequence[Version]) -> tuple[Network, list[str]]:
    """The network with each row as it was first given, and before any `remove` that follows a question."""
    left_out = []
    for i, version in enumerate(versions[1:], 1):
        if removal := next((line for line in version.edits if isinstance(line.statement, s.Remove)), None):
            number = version.edits[0].source.place().line
            left_out.append(f"the changes from line {number} on, where {removal.source.text} follows a question")
            versions = versions[:i]
            break
    last = versions[-1].network
    if first := next((v.network for v in versions if v.network.joint), None):
        return first, ["the later changes to the joint table"] if first.joint != last.joint else []
    if last.is_undirected:
        stated, changed = _first_potentials([version.network for version in versions])
        return stated, [*(f"the change of {name}" for name in changed), *left_out]
    first_given: dict[tuple[str, Key], Network] = {}
    for old, new in itertools.pairwise(version.network for version in versions):
        for v, table in old.tables.items():
            for key in table:
                if what_ifs.is_changed(old, new, v, key) and what_ifs.same_shape(old, last, v):
                    first_given.setdefault((v, key), old)
    first_given = {row: old for row, old in first_given.items() if what_ifs.is_changed(old, last, *row)}
    if not first_given:
        return last, left_out
    stated = last.copy()
    for (v, key), old in first_given.items():
        stated.set_row(v, key, old.tables[v][key])
    for v, old in {v: old for (v, _), old in first_given.items()}.items():
        if v in old.compact and stated.tables[v] == old.tables[v]:
            stated.set_compact(v, old.compact[v], stated.tables[v])
    changes = listed(what_ifs.change_text(old, last, v, key) for (v, key), old in first_given.items())
    return stated, [f"the change of {changes}", *left_out]
