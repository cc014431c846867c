"""Other tools' network files. Every run imports this, so each format is imported only when it is met."""

import re
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from bnsym import files, limits
from bnsym.errors import BnsymError, listed
from bnsym.formats.unreadable import refuse_by_content, refuse_by_extension
from bnsym.model.members import require_sizes
from bnsym.model.network import Network


class Format(NamedTuple):
    module: str  # has read(draft) and write(export)
    title: str
    extensions: tuple[str, ...]
    signature: str  # found near the start of such a file, and never in a sheet


_BIF = r"(?:^|\})[ \t]*+variable[ \t]++[^{}\n#]{1,600}+\s*+\{[^}]{0,999}?\btype\s"
_BIF += r'|^[ \t]*+network[ \t]++(?:"[^"\n]*+"|[^\s{]++)\s*+\{\s*+(?:[}/]|property\b)'
_NET = r"(?:^|\})[ \t]*+(?:net|(?:node|class)[ \t]++[\w.]++)\s*+\{\s*+(?:[}%]|\w++\s*+=|node\s)"
_UAI = r"\A(?:\s|#.*+)*+(?:BAYES|MARKOV|[VH]-CREDAL|CAUSAL)(?:\s|#.*+)++[0-9]"
_DOT = r'(?i)^[ \t]*+(?:strict\s++)?(?:di)?graph\b[ \t]*+(?:\w++|"(?:[^"\\]|\\.)*+")?\s*+\{'
_DAGITTY = r"^(?![ \t]*+>)[^#\n]*?\b(?:dag|pdag|mag|pag)[ \t]*+\{|\A\s*+dag\s*+\{"
_DAGITTY += r'|\A\s*+[^\n#>"@]{1,600}[ \t][0-9EOAU]++[ \t]++@-?[0-9.]++,-?[0-9.]'  # its older format
_DAGITTY += r'|^[ \t]*+(?:bb="|(?:[\w.]++|"[^"\n]*+")[ \t]*+\[[\w, ]*\bpos=")'  # with no heading
_MODEL_STRING = r'\A\s*+(?:\[1\] )?"?(?:\[[^][]++\]\s*+)++(?:"\s*+|\[[^][]*+)?\Z'

FORMATS = (
    Format("xdsl", "XDSL", (".xdsl",), r"\A\s*+(?=<)[\s\S]*?<smile\b"),
    Format("xmlbif", "XMLBIF", (".xmlbif", ".bifxml", ".xml"), r"\A\s*+<[?!\w]"),
    Format("bif", "BIF", (".bif",), _BIF),
    Format("net", "NET", (".net", ".hugin", ".oobn"), _NET),
    Format("uai", "UAI", (".uai",), _UAI),
    Format("dot", "DOT", (".dot", ".gv"), _DOT),
    Format("dagitty", "dagitty", (".dagitty", ".dag"), _DAGITTY),
    Format("modelstring", "bnlearn's model string", (".modelstring", ".bnlearn"), _MODEL_STRING),
)
_OPENING = 65_536  # characters searched for a signature
_DECLARED_ENCODING = rb"""\s*<\?xml[^>]*?encoding=["']([\w-]+)"""


def read(data: bytes, name: str) -> tuple[Network, list[str]] | str:
    """The network in a file and notes on how it was read, or the text if the file is a sheet."""
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data, name)
    extension = _extension(name)
    declared = re.match(_DECLARED_ENCODING, data) if b"<?xml" in data[:200] else None
    try:
        text = files.decode(data, name, declared[1].decode() if declared else "")
    except BnsymError:
        refuse_by_extension(extension, name)
        raise
    if extension == ".bn":
        return text
    refuse_by_content(text[:_OPENING], name)
    found = _recognise(text[:_OPENING], extension)
    if found is None:
        refuse_by_extension(extension, name)
        return text
    from bnsym.formats.draft import Draft

    return Draft(text, name).filled_by(import_module(f"{__name__}.{found.module}").read)


def write(network: Network, name: str) -> tuple[bytes, list[str]]:
    """The file in the format that its name asks for, and notes on what that format could not hold."""
    extension = _extension(name)
    notes: list[str] = []
    if extension == ".bn":
        text = import_module("bnsym.language.writer").network_text(network)
    elif found := _by_extension(extension):
        from bnsym.formats.export import Export

        if network.joint:
            from bnsym.inference.chain_rule import as_network

            network, notes = as_network(network)
        if network.is_undirected and found.module not in ("uai", "dot"):
            fix = "Write .uai or .bn, or .dot for the graph alone."
            raise BnsymError(f"{found.title} cannot hold an undirected network", fix)
        require_sizes(network, f"a file in {found.title}")
        export = Export(network, found.title)
        text, lost = export.written_by(import_module(f"{__name__}.{found.module}").write)
        notes += lost
    else:
        known = listed([".bn", *(each.extensions[0] for each in FORMATS)])
        raise BnsymError(f"cannot tell which format to write from the name {name}", f"End it with one of {known}.")
    limits.OUTPUT.enforce(len(text), name)
    if name.lower().endswith(".gz"):
        import gzip

        return gzip.compress(text.encode(), compresslevel=6, mtime=0), notes
    return text.encode(), notes


def _extension(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _by_extension(extension: str) -> Format | None:
    return next((each for each in FORMATS if extension in each.extensions), None)


def _recognise(opening: str, extension: str) -> Format | None:
    """The content may overrule the extension: Weka saves XMLBIF as .bif, and dagitty's text gets saved as .dot."""
    named = _by_extension(extension)
    candidates = [named, *FORMATS] if named and named.module != "xmlbif" else FORMATS
    return next((each for each in candidates if re.search(each.signature, opening, re.MULTILINE)), named)


def _gunzip(data: bytes, name: str) -> bytes:
    import gzip
    import io
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return files.read_stream(stream, f"{name}, unpacked,")
    except (OSError, EOFError, zlib.error) as error:
        raise BnsymError(f"{name} is a damaged gzip file: {error}", "Download or compress it again.") from None
