"""Answers and prose, put together as one document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from bnsym.derivation.answer import Answer, vocabulary
from bnsym.document.blocks import Block, Document, Section
from bnsym.document.options import DETAILS, FORMATS, Options
from bnsym.document.wording import paragraph
from bnsym.errors import BnsymError
from bnsym.model.network import Network


class Prose(NamedTuple):
    """A paragraph that the user wrote."""

    text: str
    network: Network


class Note(NamedTuple):
    """Something that bnsym did unasked, such as dropping a table."""

    text: str


Item: TypeAlias = Answer | Prose | Note


class Sheet(NamedTuple):
    title: str
    items: Sequence[Item]

    @property
    def answers(self) -> list[Answer]:
        return [item for item in self.items if isinstance(item, Answer)]

    @property
    def notes(self) -> list[str]:
        return [item.text for item in self.items if isinstance(item, Note)]

    def to(self, format: str, options: Options) -> str | bytes:
        for choice, known in ((format, FORMATS), (options.detail, DETAILS)):
            if choice not in known:
                raise BnsymError(f"there is no choice {choice}", f"Choose from {', '.join(known)}.")
        if format == "json":
            from bnsym.render import json

            return json.render([(answer.vocabulary(), _record(answer, options)) for answer in self.answers])
        if format == "pdf":
            from bnsym.render.pdf import typeset

            return typeset(str(self.to("latex", options._replace(fragment=False))))
        from bnsym.render import render

        return render(Document(self.title, list(self.sections(options))), format, options)

    def sections(self, options: Options) -> Iterator[Section]:
        stated = _Stated()
        for i, item in enumerate(self.items):
            if isinstance(item, Answer):
                with item.blamed():
                    givens = stated.before(item, options)
                if givens:
                    yield Section(item.vocabulary(), givens)
                yield item.section(options)
            elif isinstance(item, Note):
                yield Section(vocabulary(Network()), [paragraph("Note: {}", item.text)])
            else:
                from bnsym.derivation import prose

                later = (self.items[j] for j in range(i, len(self.items)))
                yield prose.section(
                    item.text, item.network, next((a.network for a in later if isinstance(a, Answer)), None)
                )


class _Stated:
    """What the reader has been told, so that a network and its tables are given once, before they are needed."""

    def __init__(self) -> None:
        self.graph: Network | None = None
        self.tables: Network | None = None

    def before(self, answer: Answer, options: Options) -> list[Block]:
        network, blocks = answer.network, []
        if options.questions_only or answer.uses_tables:
            from bnsym.derivation import givens

            if options.questions_only and not (self.graph and givens.same_graph(self.graph, network)):
                blocks += givens.graph(network)
                self.graph = network
            if answer.uses_tables and self.tables is not network:
                blocks += givens.tables(network, options, since=self.tables)
                self.tables = network
        return blocks


def _record(answer: Answer, options: Options) -> dict[str, object]:
    with answer.blamed():
        solution = {} if options.questions_only else answer.fields(options)
        return {"kind": answer.kind, "question": answer.source.text if answer.source else "", **solution}
