"""One piece of each answer, for the user's own notes: its verdict, its proof, its figure or its tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from bnsym import trees
from bnsym.answers import prose
from bnsym.answers.worked_question import WorkedQuestion
from bnsym.document.blocks import (
    Block,
    Document,
    Figure,
    Gallery,
    Inline,
    Paragraph,
    Plot,
    Section,
    Steps,
    Strong,
    Table,
    Vocabulary,
)
from bnsym.document.options import PIECES, Options
from bnsym.errors import BnsymError
from bnsym.explain import figures, givens, joint_tables
from bnsym.explain.undirected import givens as potentials
from bnsym.render import render

_PROOF_FIELDS = ("derivation", "derivations", "counterexample", "steps", "blankets")


def document(answers: Sequence[WorkedQuestion], options: Options) -> Document:
    """Only verdicts keep their questions, and only where there are several to tell apart."""
    pieces = list(_pieces(answers, options))
    if options.only == "verdict" and len(pieces) > 1:
        pieces = [(answer, _after_its_question(answer, blocks)) for answer, blocks in pieces]
    return Document("", [Section(answer.vocabulary(), blocks) for answer, blocks in pieces if blocks])


def _after_its_question(answer: WorkedQuestion, verdict: list[Block]) -> list[Block]:
    label: list[Inline] = [Strong(f"{answer.part.label}."), " "] if answer.part.number else []
    wording = [*prose.inlines(answer.part.wording, answer.network), " "] if answer.part.wording else []
    formal = [] if wording and answer.verdict_stands_alone else answer.question()  # the wording may ask the opposite
    question: list[Inline] = [*label, *wording, *formal]
    if isinstance(verdict[0], Paragraph):
        return [Paragraph([*question, " ", *verdict[0].text]), *verdict[1:]]
    return [Paragraph(question), *verdict]


def records(answers: Sequence[WorkedQuestion], options: Options) -> Iterator[tuple[Vocabulary, dict[str, object]]]:
    """For the JSON: the piece as text, and the fields that belong to it."""
    for answer, blocks in _pieces(answers, options):
        alone = Document("", [Section(answer.vocabulary(), blocks)])
        record: dict[str, object] = {"kind": answer.kind, "question": answer.source.text if answer.source else ""}
        with answer.blamed():
            if options.only == "figure":
                record["figures"] = [_figure_fields(figure) for figure in trees.find(blocks, Figure)]
            elif options.only != "tables":
                wanted = options.only == "proof"
                fields = answer.fields(answer.own_options(options))
                record |= {k: v for k, v in fields.items() if (k in _PROOF_FIELDS) == wanted}
        yield answer.vocabulary(), record | {"text": render(alone, "text", options)}


def _pieces(answers: Sequence[WorkedQuestion], options: Options) -> Iterator[tuple[WorkedQuestion, list[Block]]]:
    """Each stands by itself, so it cites no earlier answer. A figure or a table is given once."""
    if options.only not in PIECES:
        raise BnsymError(f"there is no piece {options.only}", f"Choose from {', '.join(PIECES)}.")
    if options.questions_only and options.only in ("verdict", "proof"):
        return
    shown: set[str] = set()
    for answer in answers:
        own = answer.own_options(options)
        with answer.blamed():
            match options.only:
                case "verdict" | "proof" if not answer.is_exercise and len(answers) > 1:
                    continue
                case "verdict":
                    blocks = _verdict(answer, own)
                case "proof":
                    blocks = _proof(answer, own)
                case "figure":
                    blocks = _new(_figures(answer, own), shown)
                case "tables":
                    blocks = _new(_tables(answer, own), shown)
        yield answer, blocks


def _verdict(answer: WorkedQuestion, options: Options) -> list[Block]:
    """Where the verdict only says that there is an answer, what holds the answer is given."""
    needs = answer.verdict_needs(options)
    working = undrawn(answer.working(options)) if needs else []
    tables: list[Block] = [block for block in working if isinstance(block, Table)]
    if needs == "last table" and tables:
        return [tables[-1], Paragraph(list(answer.caveat))] if answer.caveat else tables[-1:]
    return [Paragraph(answer.full_verdict(options)), *working]


def _proof(answer: WorkedQuestion, options: Options) -> list[Block]:
    """Where no algebra closes it, the reason that follows the yes or no is the argument, or its start."""
    working = undrawn(answer.working(options))
    if any(isinstance(block, Steps) and block.qed for block in working):
        return working
    verdict = answer.full_verdict(options)
    if working and (answer.uses_tables or not verdict):  # the working ends in the answer
        return working
    return [Paragraph(reason), *working] if (reason := _reason(verdict)) else working


def _reason(verdict: Sequence[Inline]) -> list[Inline]:
    if not verdict or not isinstance(verdict[0], Strong) or not verdict[0].text.endswith("."):
        return list(verdict)
    reason = list(verdict[1:])
    while reason and isinstance(reason[0], str) and not reason[0].strip():
        del reason[0]
    return [reason[0].lstrip(), *reason[1:]] if reason and isinstance(reason[0], str) else reason


def _figures(answer: WorkedQuestion, options: Options) -> list[Block]:
    """The network, if the solution draws nothing or is to be kept back."""
    drawn = [] if options.questions_only else _of_kind(answer.working(options), (Figure, Plot))
    return drawn or ([figures.overview(answer.network)] if answer.has_graph and answer.network.parents else [])


def _tables(answer: WorkedQuestion, options: Options) -> list[Block]:
    """The network's, and then those of the working."""
    network = answer.network
    worked = [] if options.questions_only or not answer.is_exercise else _of_kind(answer.working(options), (Table,))
    if network.joint:
        return [joint_tables.table(network, options), *worked]
    if network.is_undirected:
        return [*(potentials.table(network, name, options) for name in potentials.valued(network)), *worked]
    if not answer.is_exercise and not network.is_open:
        some = getattr(answer, "some", ()) or network.dag.order
        return [Gallery([givens.table(network, v, options) for v in some])]
    return [*_of_kind(givens.tables(network, network.dag.order, options), (Table,)), *worked]


def undrawn(blocks: Iterable[Block]) -> list[Block]:
    return _of_kind(blocks, (Figure,), keep=False)


def _of_kind(blocks: Iterable[Block], kinds: tuple[type, ...], keep: bool = True) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        if not isinstance(block, Gallery):
            if isinstance(block, kinds) == keep:
                kept.append(block)
        elif members := [member for member in block.members if isinstance(member, kinds) == keep]:
            kept.append(Gallery(members))
    return kept


def _new(blocks: Sequence[Block], shown: set[str]) -> list[Block]:
    fresh = [block for block in blocks if repr(block) not in shown]
    shown.update(map(repr, fresh))
    return fresh


def _figure_fields(figure: Figure) -> dict[str, object]:
    marks = ("asked", "observed", "hidden", "blocking", "outlined")
    marked = {mark: [v for v in figure.nodes if v in getattr(figure, mark)] for mark in marks}
    return {"nodes": figure.nodes, "edges": [edge._asdict() for edge in figure.edges], **marked}
