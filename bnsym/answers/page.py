"""A sheet's sections in order: headings, prose, givens and solutions, with each network drawn once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from bnsym.answers.briefing import Briefing
from bnsym.answers.citations import Citations
from bnsym.answers.outline import SheetPart
from bnsym.answers.worked_question import WorkedQuestion, vocabulary
from bnsym.document.blocks import Block, Figure, Gallery, Paragraph, Section, Strong
from bnsym.document.maths import EQUALS, Row, Sign
from bnsym.document.options import Options
from bnsym.document.wording import paragraph
from bnsym.model.network import Network, same_graph


class Page:
    """It is told of each item in turn. Prose is held back, as the givens of the next question go in among it."""

    def __init__(self, answers: Sequence[WorkedQuestion], options: Options, handout: bool) -> None:
        self._answers, self._options = answers, options
        self._briefing, self._citations = Briefing(answers, options, handout), Citations()
        self._done = 0  # answers
        self._number = max(0, options.first_number - 1)  # of the last exercise or question
        self._left: int | None = None  # answers before the next exercise, once there has been one
        self._waiting: list[Section] = []
        self._follows_an_answer = False  # with nothing since but the key's own prose
        self._drawn: Network | None = None  # the one whose figure is in view

    def note(self, text: str) -> None:
        self._waiting.append(Section(vocabulary(Network()), [paragraph("Note: {}", text)]))

    def prose(self, text: str, network: Network, key_only: bool) -> Iterator[Section]:
        if key_only and self._options.questions_only:
            return
        if key_only and self._follows_an_answer:
            yield _prose(text, network, None)._replace(role="remark")
            return
        self._follows_an_answer = False
        if not key_only:
            self._briefing.after_prose()
        self._waiting.append(_prose(text, network, self._upcoming()))

    def exercise(self, title: str, network: Network, answers: Sequence[WorkedQuestion], whole: bool) -> list[Section]:
        """Its total is given only if it is `whole`, and every part has marks."""
        self._briefing.begin_exercise()
        self._citations.end_exercise()
        self._left, self._follows_an_answer, self._drawn = len(answers), False, None
        number = self._next_number()
        section = _prose(title, network, self._upcoming())
        words = [inline for block in section.blocks if isinstance(block, Paragraph) for inline in block.text]
        if title:
            label = f"{number}." if number else ""
        else:
            label, words = "Exercise", [str(number)] if number else [""]
        marks = [answer.part.marks for answer in answers if answer.is_exercise]
        if whole and marks and None not in marks:
            words += [" ", _in_words(sum(filter(None, marks), Fraction()))]
        return [*self.rest(), Section(section.vocabulary, [], words, label=label, role="exercise")]

    def answer(self, answer: WorkedQuestion) -> list[Section]:
        self._done += 1
        self._left = self._left and self._left - 1
        with answer.blamed():
            givens = self._briefing.before(answer)
            section = self._solution(answer)
        if any(_is_of(block, answer.network) for block in givens):
            self._drawn = answer.network
        if not self._options.slides:  # no one can look back from a slide
            givens, section = self._with_one_figure(answer, givens, section)
        sections = self.rest()
        if givens:  # of several paragraphs, the last one leads into the question
            sections.insert(max(len(sections) - 1, 1), Section(answer.vocabulary(), givens, role="givens"))
        self._follows_an_answer = answer.is_exercise
        return [*sections, section]

    def rest(self) -> list[Section]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def _upcoming(self) -> Network | None:
        return self._answers[self._done].network if self._done < len(self._answers) else None

    def _next_number(self) -> int:
        if self._options.first_number:
            self._number += 1
        return self._number

    def _solution(self, answer: WorkedQuestion) -> Section:
        options = answer.own_options(self._options)
        if not answer.is_exercise:
            return answer.section(options)
        part = answer.part._replace(number=self._number if answer.part.letter else self._next_number())
        if options.questions_only or options.slides:
            return _placed(posed(answer, options), part, options.slides)
        options = options._replace(earlier=self._citations.open_to(answer, part))
        section = posed(answer, options)
        if part.letter or _is_a_bare_formula(section):
            section = _set_off(section, is_worded=bool(part.wording))
        if self._upcoming():
            self._citations.add(answer, part, answer.findings(options))
        return _placed(section, part, on_a_slide=False)

    def _with_one_figure(
        self, answer: WorkedQuestion, givens: list[Block], section: Section
    ) -> tuple[list[Block], Section]:
        """A solution's marked figure is dropped if its network is in view, unless it is the only one to be marked."""
        network, in_view = answer.network, self._drawn is not None and same_graph(self._drawn, answer.network)
        if answer.states_its_network or answer.shows_another_network:
            self._drawn = None
            return givens, section
        if any(_has_messages_on(block, network) for block in section.blocks):
            return [block for block in givens if not _is_of(block, network)], section
        if in_view and answer.own_options(self._options).detail != "full":
            section = section._replace(blocks=[_without_the_given(block, network) for block in section.blocks])
        if not section.blocks or not _is_of(marked := section.blocks[0], network):
            return givens, section
        self._drawn = network
        if not section.verdict or not in_view:
            return givens, section
        without = section._replace(blocks=section.blocks[1:])
        if any(_is_of(block, network) for block in givens) and self._is_last_on(network):
            return [marked if _is_of(block, network) else block for block in givens], without
        detail = answer.own_options(self._options).detail
        is_kept = detail == "full" or (detail == "normal" and answer.keeps_its_figure)
        return givens, section if is_kept else without

    def _is_last_on(self, network: Network) -> bool:
        upcoming = self._upcoming()
        return self._left == 0 or upcoming is None or not same_graph(network, upcoming)


def posed(answer: WorkedQuestion, options: Options) -> Section:
    """The lecturer's words may ask the opposite of the formal question, so the verdict comes with the formal one."""
    section, (*_, wording, opening) = answer.section(options), answer.part
    if not wording and not opening:
        return section
    from bnsym.answers import prose

    is_plain = options.questions_only or answer.verdict_stands_alone or _says_what_was_asked(section)
    is_plain = is_plain or _is_a_bare_formula(section)
    verdict = section.verdict if is_plain or not wording else [*section.question, " ", *section.verdict]
    if opening and not options.questions_only:
        ruling, rest = re.findall(r"(?s)^((?:Yes|No)[.,:](?= |$))?(.*)", opening)[0]
        verdict = [*([Strong(ruling)] if ruling else []), *prose.inlines(rest, answer.network), " ", *verdict]
    question = prose.inlines(wording, answer.network) if wording else section.question
    return section._replace(question=question, verdict=verdict)


def _says_what_was_asked(section: Section) -> bool:
    """As P(+d | +t) = 0.15 does, and a yes or a no does not."""
    first = section.verdict[0] if section.verdict else None
    return isinstance(first, Row) and any(item in (EQUALS, Sign("≈")) for item in first.items)


def _is_a_bare_formula(section: Section) -> bool:
    """Such as P(t | +e) ∝ …, which under a heading might be taken for more of the question."""
    first = section.verdict[0] if section.verdict else None
    return isinstance(first, Row) and Sign("∝") in first.items


def _set_off(section: Section, is_worded: bool) -> Section:
    """A bold yes or no shows where the question ends and the key begins. So does a value, under a formal question."""
    is_a_value = _says_what_was_asked(section) and not is_worded
    if not section.verdict or isinstance(section.verdict[0], Strong) or is_a_value:
        return section
    return section._replace(verdict=[Strong("Solution."), " ", *section.verdict])


def _placed(section: Section, part: SheetPart, on_a_slide: bool) -> Section:
    if on_a_slide:
        marks = [] if part.marks is None else [" ", _in_words(part.marks)]
        label = f"{part.number or ''}({part.letter})" if part.letter else ""
        return section._replace(label=label, question=[*section.question, *marks])
    section = section._replace(marks="" if part.marks is None else _numeral(part.marks))
    return section._replace(label=f"({part.letter})", role="part") if part.letter else section


def _prose(text: str, own: Network, upcoming: Network | None) -> Section:
    from bnsym.answers import prose

    return prose.section(text, own, upcoming)


def _numeral(marks: Fraction) -> str:
    return f"{float(marks):.12g}"


def _in_words(marks: Fraction) -> str:
    return "(1 mark)" if marks == 1 else f"({_numeral(marks)} marks)"


def _without_the_given(block: Block, network: Network) -> Block:
    """Of the network beside a graph that was made from it, only the second, in the layout of the first."""
    if isinstance(block, Gallery) and len(block.members) == 2:
        given, made = block.aligned()
        if _is_of(given, network) and not _is_of(made, network):
            return made
    return block


def _is_of(block: Block, network: Network) -> bool:
    """Whether it draws the whole network and nothing else, with whatever marks. Messages are more than marks."""
    if isinstance(block, Figure) and block.arrows:
        return False
    if isinstance(block, Figure) and network.is_open:
        return block.is_general
    if isinstance(block, Figure) and network.is_undirected:
        return _is_of_undirected(block, network)
    if not isinstance(block, Figure) or set(block.nodes) != network.parents.keys():
        return False
    kept = {(edge.tail, edge.head) for edge in block.edges if edge.directed and edge.style in ("plain", "highlighted")}
    return len(kept) == len(block.edges) and kept == set(network.dag.edges)


def _has_messages_on(block: Block, network: Network) -> bool:
    """Whether it is the whole factor graph that the givens would draw, with arrows beside its edges."""
    if not isinstance(block, Figure) or not block.arrows or not network.declared_potentials:
        return False
    variables = set(block.nodes).difference(block.factors)
    return variables == network.parents.keys() and len(block.factors) == len(network.potentials)


def _is_of_undirected(figure: Figure, network: Network) -> bool:
    """A network that is given by its potentials is drawn as their factor graph."""
    if any(edge.directed or edge.style not in ("plain", "highlighted") for edge in figure.edges):
        return False
    if network.declared_potentials:
        return set(figure.nodes) == {*network.parents, *network.potentials}
    return set(figure.nodes) == network.parents.keys() and [edge[:2] for edge in figure.edges] == network.edges
