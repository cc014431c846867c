"""`%load_ext bnsym`, and the `%%bnsym` cell magic that it gives."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple

from bnsym import questions
from bnsym.answers.answer import checked_options
from bnsym.answers.sheet import Item, Note
from bnsym.errors import BnsymError, enough_memory
from bnsym.frontends.api import Network
from bnsym.frontends.results import Answers
from bnsym.language import statements as s
from bnsym.language.parser import parse
from bnsym.session import Session

_FILE = "<cell>"


class _Cell(NamedTuple):
    key: str  # the notebook's own id for it or, failing that, its text
    text: str
    before: Session


class Notebook:
    """One session across cells. A cell that is run again takes the place of its earlier run."""

    def __init__(self) -> None:
        self.session = Session(interactive=True)
        self._cells: list[_Cell] = []  # those that changed something

    def copy(self) -> Notebook:
        twin = Notebook()
        twin.session, twin._cells = copy.copy(self.session), list(self._cells)
        return twin

    def run(self, text: str, cell_id: str = "") -> list[Item]:
        key = cell_id or text
        earlier = next((i for i, cell in reversed(list(enumerate(self._cells))) if cell.key == key), None)
        if earlier is None or not cell_id:
            try:
                return self._append(key, text)
            except BnsymError:
                if earlier is None:  # otherwise the same text is not a second cell, but the first one again
                    raise
        return self._replace(earlier, text)

    def _append(self, key: str, text: str) -> list[Item]:
        before = copy.copy(self.session)
        items = self.session.run(text, _FILE)
        self.session.settle()
        if not all(
            isinstance(statement, s.Question | s.ProseLine) for statement, _ in parse(text, usage=questions.usage)
        ):
            self._cells.append(_Cell(key, text, before))
        return items

    def _replace(self, index: int, text: str) -> list[Item]:
        """The changes that later cells made are made again, where they still fit."""
        (cell, *later), draft = self._cells[index:], Notebook()
        draft.session, draft._cells = copy.copy(cell.before), self._cells[:index]
        items = draft._append(cell.key, text)
        for key, statements, _ in later:
            draft.session.ask = False
            try:
                draft._append(key, statements)
                draft._cells[-1].before.ask = True
            except BnsymError as error:
                items.append(Note(f"A later cell no longer fits, and has to be run again: {error.cause}."))
            draft.session.ask = True
        self.session, self._cells = draft.session, draft._cells
        return items


def load_ipython_extension(shell: Any) -> None:
    from IPython.display import display

    notebook, running = Notebook(), {"cell_id": None}
    shell.events.register("pre_run_cell", lambda info: running.update(cell_id=info.cell_id))

    def bnsym(line: str, cell: str) -> None:
        """%%bnsym [VARIABLE] [detail=full] [digits=6] [notation=bishop] runs statements, and shows the solutions.

        The network goes into VARIABLE, for use from Python.
        """
        with enough_memory():
            display(_outputs(notebook, line, cell, running["cell_id"] or "", shell.user_ns), raw=True)

    shell.register_magic_function(bnsym, "cell")


def _outputs(notebook: Notebook, line: str, cell: str, cell_id: str, namespace: dict[str, Any]) -> dict[str, str]:
    """Runs a cell, and gives its solutions by media type. If they cannot be written, the cell has changed nothing."""
    variables, options = _arguments(line)
    draft = notebook.copy()
    items = draft.run(cell, cell_id)
    session = draft.session
    options["notation"] = (*session.notation, options.get("notation", ""))
    shown = Answers(items, session.title if session.title != notebook.session.title else "", unfinished=True, **options)
    if not items and session.network.parents:
        shown = Answers(Network.of(session).sheet().items, **options)
    outputs = {"text/plain": str(shown), "text/markdown": shown._repr_markdown_(), "text/html": shown._repr_html_()}
    vars(notebook).update(vars(draft))
    namespace.update({variable: Network.of(session) for variable in variables})
    return outputs


def _arguments(line: str) -> tuple[list[str], dict[str, Any]]:
    variables = [word for word in line.split() if "=" not in word]
    for word in variables:
        if not word.isidentifier():
            raise BnsymError(f"{word} is not a variable or an option", "Write it as in %%bnsym net detail=full.")
    pairs = (word.partition("=") for word in line.split() if "=" in word)
    truth = {"true": True, "false": False}
    options = {key: int(value) if value.isdecimal() else truth.get(value.lower(), value) for key, _, value in pairs}
    checked_options(options)
    return variables, options
