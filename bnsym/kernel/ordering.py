"""Walks along the edges of a directed graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping


class CycleError(ValueError):
    """Its argument lists the nodes of a cycle, with the first one again at the end."""


def reach(neighbours: Mapping[str, Iterable[str]], start: Iterable[str]) -> set[str]:
    seen = set(start)
    todo = list(seen)
    for v in todo:
        for u in neighbours[v]:
            if u not in seen:
                seen.add(u)
                todo.append(u)
    return seen


def parents_first(parents: Mapping[str, Iterable[str]], nodes: Iterable[str]) -> list[str]:
    """The nodes and their ancestors, each after its parents."""
    done: dict[str, None] = {}
    for node in nodes:
        if all(map(done.__contains__, parents[node])):  # most nodes come after their parents already
            done[node] = None
            continue
        trail = {node: iter(parents[node])}
        stack = [node]
        while stack:
            parent = next((p for p in trail[stack[-1]] if p not in done), None)
            if parent is None:
                done[stack.pop()] = None
            elif parent in trail:
                raise CycleError([parent, *reversed(stack[stack.index(parent) :])])
            else:
                trail[parent] = iter(parents[parent])
                stack.append(parent)
    return list(done)
