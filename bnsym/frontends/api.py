"""The Python API."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from bnsym.derivation.blanket import Blanket
from bnsym.derivation.independence import Independence
from bnsym.derivation.posterior import Posterior
from bnsym.kernel.terms import Arg, Index, State
from bnsym.language.resolve import node_sets
from bnsym.session import Session


class Network:
    def __init__(self, session: Session) -> None:
        self._session, self._model = session, session.network

    def ask(self, question: str) -> Any:
        session = copy.copy(self._session)
        session.ask = True
        return session.run(question)[-1]

    def independent(self, x: Any, y: Any, given: Iterable[str] = ()) -> Independence:
        x, y = (x,) if type(x) is str else tuple(x), (y,) if type(y) is str else tuple(y)
        return Independence(self._model, *node_sets(self._model, x, y, given))

    def blanket(self, node: str) -> Blanket:
        return Blanket(self._model, self._model.node(node))

    def probability(self, event: Mapping[str, Any], given: Mapping[str, Any] = {}) -> Posterior:
        return Posterior(self._model, self._arguments(event), self._arguments(given))

    def _arguments(self, setting: Mapping[str, Any]) -> list[Arg]:
        model = self._model
        return [Index(v) if s is None else State(v, model.state(model.node(v), s)) for v, s in setting.items()]


def parse(text: str) -> Network:
    session = Session(ask=False)
    session.run(text)
    return Network(session)


def load(path: str | PathLike[str]) -> Network:
    session = Session(ask=False)
    session.open(Path(path))
    return Network(session)
