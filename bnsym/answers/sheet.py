"""Answers and prose, put together as one document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from bnsym.answers.outline import SheetPart
from bnsym.answers.worked_question import WorkedQuestion
from bnsym.document.blocks import Document, Figure, Section, Vocabulary
from bnsym.document.options import DETAILS, OUTPUTS, Options
from bnsym.errors import BnsymError
from bnsym.kernel.records import node
from bnsym.model import learnt_rows
from bnsym.model.network import Network


@node
class Prose(NamedTuple):
    """A paragraph that the user wrote."""

    text: str
    network: Network
    key_only: bool = False


@node
class Exercise(NamedTuple):
    """The heading of the parts that follow."""

    title: str
    network: Network


@node
class Note(NamedTuple):
    """Something that bnsym did unasked, such as dropping a table."""

    text: str


Item: TypeAlias = WorkedQuestion | Prose | Exercise | Note


class Sheet(NamedTuple):
    title: str
    items: Sequence[Item]
    unfinished: bool = False  # whether its last exercise may get more parts elsewhere, so that it has no total yet

    @property
    def answers(self) -> list[WorkedQuestion]:
        return [item for item in self.items if isinstance(item, WorkedQuestion)]

    @property
    def notes(self) -> list[str]:
        return [item.text for item in self.items if isinstance(item, Note)]

    @property
    def numbers_used(self) -> int:
        """One for each exercise, and one for each question outside them."""
        alone = [answer for answer in self.answers if answer.is_exercise and not answer.part.letter]
        return len(alone) + len([item for item in self.items if isinstance(item, Exercise)])

    def to(self, format: str, options: Options) -> str | bytes:
        for choice, known in ((format, OUTPUTS), (options.detail, DETAILS)):
            if choice not in known:
                raise BnsymError(f"there is no choice {choice}", f"Choose from {', '.join(known)}.")
        if format == "svg":
            if options.only not in (None, "figure"):
                raise BnsymError(f"an SVG holds a figure, not the {options.only}", "Choose another format.")
            options = options._replace(only="figure")
        if format == "json":
            from bnsym.answers import pieces
            from bnsym.render import json

            return json.render(pieces.records(self.answers, options) if options.only else self._records(options))
        if format == "pdf":
            from bnsym.render.latex.pdf import typeset

            return typeset(str(self.to("latex", options._replace(fragment=False))))
        from bnsym.render import render

        if options.only:
            from bnsym.answers import pieces

            return render(pieces.document(self.answers, options), format, options)
        return render(self._document(options), format, options)

    def sections(self, options: Options) -> Iterator[Section]:
        from bnsym.answers.page import Page

        page = Page(self.answers, options, self._is_handout(options))
        for i, item in enumerate(self.items):
            if isinstance(item, WorkedQuestion):
                yield from page.answer(item)
            elif isinstance(item, Exercise):
                following = (self.items[j] for j in range(i + 1, len(self.items)))
                own = list(takewhile(lambda other: not isinstance(other, Exercise), following))
                whole = not self.unfinished or i + 1 + len(own) < len(self.items)
                yield from page.exercise(item.title, item.network, Sheet("", own).answers, whole)
            elif isinstance(item, Prose):
                yield from page.prose(*item)
            else:
                page.note(item.text)
        yield from page.rest()

    def _document(self, options: Options) -> Document:
        """Several questions with no working between them are a list, and need no headings."""
        sections = _with_their_remarks(self.sections(options), options.slides)
        if options.slides:
            return Document(self.title, sections)
        numbered = [i for i, section in enumerate(sections) if section.question and not section.role]
        is_list = len(numbered) > 1 and not any(sections[i].blocks for i in numbered)
        if is_list and options.first_number and not options.fragment:
            for number, i in enumerate(numbered, options.first_number):
                sections[i] = sections[i]._replace(label=f"{number}.", role="part")
        return Document(self.title, sections)

    def _is_handout(self, options: Options) -> bool:
        """A sheet with a title, an exercise or several questions is one: its key has the givens too."""
        several = not options.fragment and len({id(answer.source) for answer in self.answers}) > 1
        has_heading = bool(self.title) or any(isinstance(item, Exercise) for item in self.items)
        return options.questions_only or has_heading or several

    def _records(self, options: Options) -> Iterator[tuple[Vocabulary, dict[str, object]]]:
        stated = None
        for answer in self.answers:
            record: dict[str, object] = {"kind": answer.kind, "question": answer.source.text if answer.source else ""}
            record |= _place(answer.part)
            with answer.blamed():
                if options.questions_only:
                    record |= _exercise(answer, options, with_network=answer.network is not stated)
                    stated = answer.network
                else:
                    record |= answer.fields(answer.own_options(options))
                    if options.certificates and (certificate := answer.certificate()):
                        record["certificate"] = {"question": record["question"], **certificate}
            yield answer.vocabulary(), record


def _with_their_remarks(sections: Iterable[Section], on_slides: bool) -> list[Section]:
    """Loose prose would open the next question's frame, or be parted from its solution by the figure beside that."""
    joined: list[Section] = []
    for section in sections:
        is_remark = section.role == "remark" and section.vocabulary is joined[-1].vocabulary
        if is_remark and (on_slides or any(isinstance(block, Figure) for block in joined[-1].blocks[:1])):
            joined[-1] = joined[-1]._replace(blocks=[*joined[-1].blocks, *section.blocks])
        else:
            joined.append(section)
    return joined


def _place(part: SheetPart) -> dict[str, object]:
    """For the JSON."""
    if part.marks is None:
        return {"label": part.label, "marks": None} if part.letter else {}
    return {"label": part.label, "marks": int(part.marks) if part.marks.denominator == 1 else float(part.marks)}


def _exercise(answer: WorkedQuestion, options: Options, with_network: bool) -> dict[str, object]:
    """For the JSON. A comment between the lines of a check may well say which of them is wrong."""
    from bnsym.answers.page import posed
    from bnsym.language.writer import network_text
    from bnsym.render import render

    typed = re.sub(
        r"""("(?:[^"\\\n]|\\.)*"|[“„][^“”"\n]*[”“"])|#.*""", r"\1", answer.source.text if answer.source else ""
    )
    plain = Options(notation=options.notation, questions_only=True, first_number=0)
    section = posed(answer, plain)
    section = section._replace(blocks=[*answer.cases(), *section.blocks])
    return {
        "question": answer.part.wording or re.sub(r"\s*\n\s*", " ", typed),
        "text": render(Document("", [section]), "text", plain),
        **({"network": network_text(learnt_rows.as_typed(answer.network))} if with_network else {}),
    }
