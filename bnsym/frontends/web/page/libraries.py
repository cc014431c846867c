"""Large libraries are fetched only when they are imported. An import cannot wait, so it ends the request."""

from __future__ import annotations

import sys
from collections.abc import Iterable


class NotFetched(BaseException):
    """No handler on the way may take it for a fault of the input."""


class _LastResort:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = set(names)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self.names:
            raise NotFetched(name)


def fetch_when_needed(names: Iterable[str]) -> None:
    sys.meta_path.append(_LastResort(names))
