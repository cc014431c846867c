"""Finds the tables that were pasted into a sheet, and cuts them into cells. answers/pasted_tables.py reads those."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bnsym.language import lead_ins
from bnsym.language.keywords import KEYWORDS
from bnsym.language.statements import PastedData, PastedRow, PastedTables
from bnsym.patterns import lazy_pattern

_LINE = lazy_pattern(r"([^\n\v\u2028]*+)[\n\v\u2028]?")
_UNSEEN = r"[\ufeff\u200b\u200e\u200f\u2060]"
_RULE = lazy_pattern(r"(?=[-─━═|│:+┼├┤┌┐└┘┬┴\s]++$).*(?:--|:-|[─━═]).*|\s*+```\w*+\s*+")
_PROBABILITY = lazy_pattern(r"(?<![^\W\d])(?:[Pp](?:r|rob)?|[ℙ𝑃𝑝𝐏])\}?\s*(?:\\left)?\(")
_LOGICAL_NODE = r":=|^\s*[^\s=,;|]+\s*=(?:[^=,;|\t]*\s)?(?:and|x?or|not)\s|=.*[∧∨⊕]"
# Every statement starts with a keyword, or has a probability or one of these.
_STATEMENT = lazy_pattern(
    r"independent\b|d-separated|^\s*[>=≈∝&]|->|<-|[−–]>|[→⟶←⟵↔⟷⊥⟂⫫]|;\s|;$|\([^();]*+;|"
    r"[~∼] *Bern|\w (?:causes?|(?:has|takes) (?:states|values)) |"
    r"_\||\?\s*$|\\(?:to|perp|\w*arrow|begin|end)\b|" + _LOGICAL_NODE
)
_NUMBER_AT_THE_END = lazy_pattern(r"(?<![\w^])[0-9]++(?:[eE][-+]?[0-9]+)?[\s%\">⟩\])]*+$")
_HAS_A_VALUE = lazy_pattern(r"\)[\s&]*+[=≈∝]")
_HEADINGS = lazy_pattern(r"\s*+(?:[^\W\d]\w*+\t)++P\([^()]*+\)\s*+")
_NO_CASE = lazy_pattern(
    _LOGICAL_NODE + r"|->|<-|[−–]>|[→⟶←⟵↔⟷⊥⟂⫫∈]|_\||\w *-- *\w|independent\b|d-separated|^\s*>(?![=0-9])"
)
_CAPTION = lazy_pattern(r"\s*+(?:CPT (?:for|of) )?P\(([\w ,|]++)\):?\s*+")
_TRUTH_VALUES = frozenset(("0", "1", "T", "F", "t", "f", "true", "false", "yes", "no"))
_PIECE = lazy_pattern(r'"[^"]*"|\\.|.', re.DOTALL)
_EMPHASIS = lazy_pattern(
    r"(\*\*|`|\*|\")((?:(?!\1).)*)\1|\\(?:textbf|textit|emph|multicolumn\{1\}\{[^{}]*\})(\{)(.*)\}"
)

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_AROUND = (
    r"\\(?:begin|end)\{(?:table|center)\}(?:\[[^\]\n]*\])?|\\(?:centering|hfill|q?quad)\b"
    rf"|\\(?:caption|label|hspace){_GROUP}%?"
)
_TABULAR = lazy_pattern(
    rf"\s*(?:(?:{_AROUND})\s*){{0,8}}(?P<display>(?:\$\$|\\\[)\s*)?\\begin\{{(?P<kind>tabular|array)\}}(?:\[\w\])?"
    rf"\s*{_GROUP}(?P<body>(?:(?!\\(?:begin|end)\{{(?P=kind)\}}).)*+)\\end\{{(?P=kind)\}}"
    rf"(?(display)\s*(?:\$\$|\\\]))(?:\s*(?:{_AROUND}))*+",
    re.DOTALL,
)
_TEX_RULE = lazy_pattern(r"(?<!\\)%.*|\\(?:hline|toprule|midrule|bottomrule|addlinespace|cline\{.*?\})(?:\[.*?\])?")
_TEX_ROW_END = lazy_pattern(r"\\\\(?:\[[-0-9.]+[a-z]{2}\])?")


class Found(NamedTuple):
    tables: PastedTables | PastedData
    start: int
    end: int


class _SheetLine(NamedTuple):
    text: str  # with no comment
    start: int
    end: int
    after_a_blank: bool


def find(sheet: str) -> Iterator[Found]:
    """A table is a line of headings with a row under it. No row is a statement, so none is taken for a table."""
    lines = list(_lines(sheet))
    done = 0
    in_check = False  # whose bars and braces are no table's rules
    for i, line in enumerate(lines):
        in_check = line.text.strip() == "check" or (in_check and sheet[line.start : line.start + 1].isspace())
        if in_check or line.start < done:
            continue
        if found := _data(sheet, lines, i) or _tabular(sheet, line) or _in_lines(lines, i) or _headings_alone(line):
            if i and lines[i - 1].start >= done and _is_a_caption(lines[i - 1], line, sheet[found.start : found.end]):
                found = found._replace(start=lines[i - 1].start)
            done = found.end
            yield found


def _is_a_caption(above: _SheetLine, first: _SheetLine, table: str) -> bool:
    """P(B | A), just above a table of those nodes, asks nothing."""
    caption = _CAPTION.fullmatch(above.text)
    if not caption or first.after_a_blank or table.startswith("data"):
        return False
    return ":" in above.text or set(re.findall(r"\w+", caption[1])) <= set(re.findall(r"\w+", table))


def _lines(sheet: str) -> Iterator[_SheetLine]:
    after_a_blank = False
    for found in _LINE.finditer(sheet):
        whole = found[1]
        text = re.sub(_UNSEEN, "", whole)
        text = text if '"' in text else text.partition(" // ")[0]
        if "#" in text:  # in a spreadsheet's cell, #DIV/0! is no comment
            text = "".join(re.findall(r'^(?:"[^"]*"|\t#[A-Z/]{3}|[^#])*+', text))
        if text.strip() and not text.lstrip().startswith(("%", "//")):
            yield _SheetLine(text, found.start(), found.end(1), after_a_blank)
        after_a_blank = not whole.strip()


def _tabular(sheet: str, line: _SheetLine) -> Found | None:
    found = _TABULAR.match(sheet, line.start) if line.text.lstrip().startswith(("\\", "$$")) else None
    if not found:
        return None
    texts = [text.strip() for text in _TEX_ROW_END.split(_TEX_RULE.sub("", found["body"]))]
    rows = tuple(PastedRow(_cells(text.replace("\\%", "%"), "&"), text) for text in texts if text)
    return Found(PastedTables((rows,)), line.start, found.end())


def _in_lines(lines: Sequence[_SheetLine], first: int) -> Found | None:
    top = first + 1 if _RULE.fullmatch(lines[first].text) else first
    if top + 1 >= len(lines):
        return None
    head, under = lines[top].text, lines[top + 1].text
    is_ruled = bool(_RULE.fullmatch(under))
    if _STATEMENT.search(head) or _HAS_A_VALUE.search(head) or not (is_ruled or _may_be_a_row(under)):
        return None
    separator = _separator(head)
    if _opens_with_a_keyword(head) and separator != "\t" and not is_ruled:
        return None
    if not (is_ruled or separator in "|\t" or _has_headings(head, under, separator)):
        return None
    width, last, body = len(_cells(head, separator)), top, list[str]()
    for i in range(top + 1, len(lines)):
        text = lines[i].text
        if _RULE.fullmatch(text):
            if lines[i].after_a_blank or (i > top + 2 and not body):
                break
        elif _is_row(text, separator, width, not lines[i].after_a_blank, is_ruled):
            body.append(text)
        else:
            break
        last = i
    if not body:
        return None
    if re.fullmatch("[─ ]+", under):
        tables = _side_by_side([head, *body], under)
    else:
        cells = _with_inputs_apart([_cells(text, separator) for text in (head, *body)])
        tables = (tuple(PastedRow(row, text.strip()) for row, text in zip(cells, (head, *body))),)
    return Found(PastedTables(tables), lines[first].start, lines[last].end)


def _with_inputs_apart(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A truth table has one bar, after all its inputs: R S | P(W), and then 0 1 | 0.9."""
    names, *settings = (row[0].split() for row in rows)
    are_inputs = all(len(words) == len(names) and _TRUTH_VALUES.issuperset(words) for words in settings)
    return [(*row[0].split(), *row[1:]) for row in rows] if are_inputs and len(names) > 1 else rows


def _data(sheet: str, lines: Sequence[_SheetLine], first: int) -> Found | None:
    """The word data, and the cases under it. They end where a statement starts."""
    if lines[first].text.strip() not in ("data", "data:") or first + 1 == len(lines):
        return None
    start = sheet.index("data", lines[first].start)
    if tabular := _tabular(sheet, lines[first + 1]):
        return Found(PastedData(tabular.tables.tables), start, tabular.end)
    end = first + 1
    if end + 1 < len(lines) and _may_be_a_case(lines[end + 1].text) and not _NO_CASE.search(lines[end].text):
        end += 1  # the headings may open with a keyword
    while end < len(lines) and _may_be_a_case(lines[end].text):
        words = [len(re.split(r"[\s,;|]+", line.text.strip())) for line in lines[end - 1 : end + 1]]
        if lines[end].after_a_blank and end > first + 1 and words[1] == 1 < words[0]:  # more likely a misspelt question
            break
        end += 1
    texts = [line.text for line in lines[first + 1 : end] if not _RULE.fullmatch(line.text)]
    if not texts:
        return None
    if end > first + 2 and re.fullmatch("[─ ]+", lines[first + 2].text):
        rows = [text for text in texts if text != texts[0]]
        return Found(PastedData(_side_by_side([texts[0], *rows], lines[first + 2].text)), start, lines[end - 1].end)
    separator = next((sign for text in texts[:2] for sign in "│|\t;," if sign in text), " ")
    table = tuple(PastedRow(_cells_of_a_case(text, separator), text.strip()) for text in texts)
    return Found(PastedData((table,)), start, lines[end - 1].end)


def _may_be_a_case(text: str) -> bool:
    if text.lstrip().startswith(("|", "│")) or _RULE.fullmatch(text):
        return True
    word = re.match(r"\s*([a-z]+)(?:[:?]?\s*$| ++(?![,;|]))", text[lead_ins.end(text, 0) :])
    is_statement = _PROBABILITY.search(text) or _HAS_A_VALUE.search(text) or _NO_CASE.search(text)
    return not (is_statement or (word and word[1] in KEYWORDS) or re.match(r"\s*\\(?:begin|\[)", text))


def _cells_of_a_case(line: str, separator: str) -> tuple[str, ...]:
    """A state may be <30, so brackets mean nothing here."""
    import csv

    if separator in "│|":
        line = line.strip().removeprefix(separator).removesuffix(separator)
    elif separator == " ":
        line = " ".join(line.split())
    (cells,) = csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
    return tuple(map(_plain, cells))


def _headings_alone(line: _SheetLine) -> Found | None:
    """A table that has lost its rows would otherwise be read as a product."""
    if not _HEADINGS.fullmatch(line.text) or _opens_with_a_keyword(line.text):
        return None
    return Found(PastedTables(((PastedRow(_cells(line.text, "\t"), line.text.strip()),),)), line.start, line.end)


def _has_headings(head: str, row: str, separator: str) -> bool:
    """Words and numbers with only spaces between them may be anything."""
    headings = _cells(head, separator)
    if len(headings) == 1:
        return bool(_PROBABILITY.match(headings[0]) and re.fullmatch(r"\s*[0-9./%]+\s*", row))
    if _PROBABILITY.search(head) or _PROBABILITY.search(row):
        return True
    cells = _cells(row, separator)
    return ":" not in head and len(cells) - len(headings) in (0, 1) and any(map(_NUMBER_AT_THE_END.search, cells))


def _opens_with_a_keyword(text: str) -> bool:
    word = re.match(r"\s*([a-z]+)\b", text)
    return bool(word and word[1] in KEYWORDS and (word[1] != "data" or re.match(r'\s*data\s*(:|["“„]|$)', text)))


def _may_be_a_row(text: str) -> bool:
    is_boxed = text.lstrip().startswith(("|", "│"))
    if not is_boxed and (_STATEMENT.search(text) or _HAS_A_VALUE.search(text) or _opens_with_a_keyword(text)):
        return False
    if _PROBABILITY.search(text):  # a table on its side has its headings in the first column
        heading, *cells = _cells(text, _separator(text))
        are_numbers = len(cells) > 1 and all(re.fullmatch("[0-9.][0-9./%]*", cell) for cell in cells)
        return heading.endswith(")") and are_numbers
    return True


def _is_row(text: str, separator: str, width: int, is_next: bool, is_ruled: bool) -> bool:
    """After a blank line, only a row that ends in a number goes on with the table."""
    if not _may_be_a_row(text):
        return False
    if separator == "|":
        return is_next and _separator(text) == "|"
    if _NUMBER_AT_THE_END.search(text):
        return is_next or (len(_cells(text, separator)) == width and not _PROBABILITY.search(text))
    if not is_next or re.match(r"\s*(?:is\s|\w+\()", text):
        return False
    return is_ruled or "\t" in text.lstrip() or len(_cells(text, separator)) == width


def _separator(line: str) -> str:
    bare = "".join(piece for piece, depth in _pieces(line.strip()) if not depth and len(piece) == 1)
    if "|" in bare or "│" in bare:
        return "|"
    return next((separator for separator in "\t;," if separator in bare), " ")


def _pieces(line: str) -> Iterator[tuple[str, int]]:
    """Each character, or whole quotation, with the number of brackets around it."""
    depth = 0
    for piece in _PIECE.findall(line):
        if piece in ("(", "{", "[", "<", "⟨"):
            depth += 1
        yield piece, depth
        if piece in (")", "}", "]", ">", "⟩"):
            depth = max(0, depth - 1)


def _cells(line: str, separator: str) -> tuple[str, ...]:
    if separator == "|":
        line = line.strip().replace("│", "|").removeprefix("|").removesuffix("|")
    elif separator == " ":
        line = " ".join(line.split())
    groups: list[list[str]] = [[]]
    for piece, depth in _pieces(line):
        if piece == separator and not depth:
            groups.append([])
        else:
            groups[-1].append("|" if piece == "\\|" else piece)
    cells = list(map("".join, groups))
    return tuple(map(_plain, _joined(cells) if separator == " " else cells))


def _joined(words: Sequence[str]) -> list[str]:
    """A space beside an operator, as in 1 - p or A = true, does not end a cell."""
    cells: list[str] = []
    operators = ("=", "+", "-", "−", "*", "/")
    for before, word in zip(["", *words], words):
        is_open = before in operators or before.endswith(",") or (before in ("P", "Pr") and word[0] == "(")
        if cells and (is_open or word in (*operators, "%") or word.startswith("\\ ")):
            cells[-1] += f" {word}"
        else:
            cells.append(word)
    return cells


def _plain(cell: str) -> str:
    cell = cell.strip()
    if found := _EMPHASIS.fullmatch(cell):
        cell = (found[2] or found[4] or "").strip()
    return re.sub(r"(?<!\\)\$", "", cell).strip()


def _side_by_side(lines: Sequence[str], rule: str) -> tuple[tuple[PastedRow, ...], ...]:
    """As bnsym prints them: each column has its own rule, and a wider gap starts another table."""
    tables = []
    for table in re.finditer("─+(?: {1,2}─+)*", rule):
        spans = [(table.start() + run.start(), table.start() + run.end()) for run in re.finditer("─+", table[0])]
        tables.append(spans)
    if len(tables) == 1 or not _fit(lines, [span for spans in tables for span in spans]):
        return (tuple(PastedRow(tuple(re.split(r"\s{2,}", line.strip())), line.strip()) for line in lines),)
    return tuple(
        tuple(
            PastedRow(tuple(line[start:end].strip() for start, end in spans), line.strip())
            for line in lines
            if line[spans[0][0] : spans[-1][1]].strip()
        )
        for spans in tables
    )


def _fit(lines: Sequence[str], spans: Sequence[tuple[int, int]]) -> bool:
    """Whether all the text is under the rules. It is not if a line has lost its indent."""
    ruled = {i for start, end in spans for i in range(start, end)}
    return all(c.isspace() or i in ruled for line in lines for i, c in enumerate(line))
