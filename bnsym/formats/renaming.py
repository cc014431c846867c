"""Plain names in place of odd ones, and the comments from which bnsym gets the odd ones back."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from bnsym import limits
from bnsym.errors import BnsymError
from bnsym.formats.draft import Draft

_SPELLED = {"<=": "le_", ">=": "ge_", "<": "lt_", ">": "gt_", "+": "_plus", "%": "_percent", "'": "_prime"}
_HEADING = "bnsym reads as: "
_STRING = r'"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})++"'


def renamed(names: Iterable[str], pattern: str, identity: Callable[[str], str] = str) -> dict[str, str]:
    """A name that fits stays, and any other becomes a distinct identifier that recalls it.

    Two names are distinct if their identities are.
    """
    result, fits = {name: name for name in names}, re.compile(pattern).fullmatch
    owners: dict[str, str] = {}
    for name in filter(fits, result):
        owners.setdefault(identity(name), name)
    uses: Counter[str] = Counter()
    for name in result:
        if owners.get(identity(name)) != name:
            new = stem = next(filter(fits, _identifiers(name)))
            while identity(new) in owners:
                uses[stem] += 1
                new = f"{stem}_{uses[stem] + 1}"
            owners[identity(new)] = name
            result[name] = new
    return result


def _identifiers(name: str) -> Iterable[str]:
    """From the closest to one that any format takes."""
    spelled = re.sub(r"[<>]=?|[+%']", lambda sign: _SPELLED[sign[0]], name)
    for text in (spelled, _in_ascii(spelled), _in_ascii(spelled).upper()):
        stem = "_".join(re.findall(r"[^\W_]+", text))[: limits.NAME_LENGTH.most - 10]
        if re.match(r"-[\d.]", name):
            yield f"minus_{stem}"
        yield stem
        yield f"x{stem}"


def _in_ascii(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.replace("ß", "ss"))
    return "".join(_spelled_letter(c) for c in letters if not unicodedata.combining(c))


def _spelled_letter(c: str) -> str:
    """ø is o and λ is lamda, by their names in Unicode. Other scripts go by their code points."""
    if c.isascii() or not c.isalnum():
        return c
    named = re.fullmatch(r"(?:LATIN|GREEK) \w+ LETTER (\w+)(?: WITH .*)?", unicodedata.name(c, ""))
    if not named:
        return f"u{ord(c):x}"
    return named[1].title() if c.isupper() else named[1].lower()


def record(*names: str) -> str:
    """The text of a comment: a node as written, perhaps one of its states as written, and the true name of the last."""
    import json

    return _HEADING + re.sub("node|states|potential|data", _disguised, json.dumps(names))


def _disguised(keyword: re.Match[str]) -> str:
    """pgmpy finds the keywords of NET even in a comment, so their last letters are written as JSON's escapes."""
    return f"{keyword[0][:-1]}\\u{ord(keyword[0][-1]):04x}"


def restore(draft: Draft, comment_mark: str) -> None:
    """Undoes the renaming that the file records. A record of a name that has since gone has no effect."""
    if _HEADING not in draft.text:
        return
    import json

    true_names: dict[tuple[str, ...], str] = {}
    line = rf"(?m)^[ \t]*+{comment_mark} {_HEADING}(\[{_STRING}(?:, {_STRING}){{1,2}}\])"
    for found in re.finditer(line, draft.text):
        *written, name = json.loads(found[1])
        true_names[tuple(written)], draft.offset = unicodedata.normalize("NFC", name), found.start()
    nodes = {v: true_names.get((v,), v) for v in draft.parents}
    if len(set(nodes.values())) < len(nodes):
        raise BnsymError("these comments give two nodes the same name", "Remove the comment, or rename a node.")
    draft.rename(nodes, {v: {s: true_names.get((v, s), s) for s in states} for v, states in draft.states.items()})
