"""`paths A to B | C`: each path between two nodes, open or blocked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document.blocks import Block, Text
from bnsym.document.findings import Finding
from bnsym.document.maths import Math, Variable
from bnsym.document.options import Options
from bnsym.document.wording import count, nodes, say, series
from bnsym.explain.paths import MOST_LISTED, Survey, route
from bnsym.explain.undirected.paths import UndirectedSurvey, line
from bnsym.kernel.independence import Independence
from bnsym.language import statements
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network

_MOST_NAMED = 3  # open paths in the verdict


class Paths(Answer):
    kind = "paths"

    def __init__(self, network: Network, start: str, end: str, given: Sequence[str]) -> None:
        self.network, self.start, self.end, self.given = network, start, end, given
        self._survey: Survey | UndirectedSurvey
        if network.is_undirected:
            self._survey = UndirectedSurvey(network.graph, Independence([start], [end], given), MOST_LISTED)
        else:
            self._survey = Survey(network.dag, [start], [end], given, MOST_LISTED)
        self.paths = self._survey.paths

    @property
    def open_path(self) -> Sequence[str]:
        """One that is open, if any is, even where it is too long to be listed."""
        survey = self._survey
        return survey.witness.nodes if isinstance(survey, Survey) else survey.walk

    @property
    def open_routes(self) -> list[Math]:
        opened = [path for path in self.paths if path.open]
        return [line(path.nodes) if self.network.is_undirected else route(self.network.dag, path) for path in opened]

    def question(self) -> Text:
        given = say(" given {}", nodes(self.given)) if self.given else say(" when nothing is observed")
        return say("Which paths from {} to {} are open{}?", Variable(self.start), Variable(self.end), given)

    def verdict(self, options: Options) -> Text:
        survey, opened = self._survey, self.open_routes
        if not survey.walk:
            return say("None. {}", survey.all_blocked())
        if len(self.paths) == 1:
            return say("{} There is no other path.", survey.one_open())
        total = count(len(self.paths), "shortest path" if survey.more else "path")
        if not opened:
            return say("The {} are blocked, but a longer one is not. {}", total, survey.one_open())
        which = say(": {}", series(opened)) if len(opened) <= _MOST_NAMED else []
        if len(opened) == len(self.paths):
            return say("{} are open{}.", "Both paths" if len(opened) == 2 else f"All {total}", which)
        return say("Of the {}, {} open{}.", total, count(len(opened), "is", "are"), which)

    def working(self, options: Options) -> Iterable[Block]:
        survey = self._survey
        yield survey.figure(self.network)
        is_told = len(self.paths) <= 1 or (survey.is_short and not survey.walk)
        is_named = sum(1 for path in self.paths if path.open) <= _MOST_NAMED
        if not is_told and (options.detail != "brief" or not is_named):
            yield from survey.table()

    def findings(self, options: Options) -> Iterable[Finding]:
        return [] if self._survey.walk else [Independence([self.start], [self.end], self.given)]

    def fields(self, options: Options) -> dict[str, object]:
        return {"paths": [{"nodes": path.nodes, "open": path.open} for path in self.paths], "more": self._survey.more}


ABOUT = About("Lists the paths between two nodes, open or blocked.", usage="paths A to C | B", works_undirected=True)


def ask(scope: Scope, first: str, last: str, condition: statements.GivenNodes) -> Paths:
    (start,), (end,), given = node_sets(scope.network, [first], [last], condition.names)
    return Paths(scope.network, start, end, given)
