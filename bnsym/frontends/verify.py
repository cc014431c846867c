"""`bnsym verify`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import click

from bnsym import files, limits
from bnsym.certificates.verify import verify
from bnsym.characters import printable
from bnsym.errors import BnsymError, Place
from bnsym.frontends.console import PATH

_FIX = "Write the file with bnsym solve SHEET --to json --certificates."


@click.command("verify", short_help="Replay the proofs with the kernel alone.")
@click.argument("file", type=PATH)
def command(file: Path) -> None:
    """Replay the certificates in FILE, or - for standard input, with the kernel alone."""
    findings = []
    for number, finding in enumerate(verify(_answers(file)), 1):
        click.echo(printable(f"Answer {number} ({finding.question}): {finding.text}."), err=finding.is_refused)
        findings.append(finding)
    certified = sum(1 for finding in findings if finding.is_certified)
    refused = sum(1 for finding in findings if finding.is_refused)
    if not certified:
        click.echo(f"Nothing was verified: no answer has a certificate. {_FIX}", err=True)
    elif refused:
        click.echo(f"Refused: {refused} of {certified}.", err=True)
    else:
        unchecked = f" Answers with none: {len(findings) - certified}." if certified < len(findings) else ""
        click.echo(f"Every certificate holds, in the network that it states: {certified} of {certified}.{unchecked}")
    sys.exit(1 if refused or not certified else 0)


def _answers(file: Path) -> list[Any]:
    name = "standard input" if file == Path("-") else str(file)
    most = limits.ANSWERS.most + 1
    data = sys.stdin.buffer.read(most) if file == Path("-") else files.read_bytes(file, most)
    limits.ANSWERS.enforce(len(data), name)
    try:
        document = json.loads(data, object_pairs_hook=_unambiguous)
    except json.JSONDecodeError as error:
        raise BnsymError(
            f"this is not JSON: {error.msg}", _FIX, place=Place.in_text(name, error.doc, error.pos)
        ) from None
    except (ValueError, RecursionError) as error:
        raise BnsymError(f"{name} cannot be read as JSON: {error}", _FIX) from None
    match document:
        case {"version": 1, "answers": list(answers)} if all(isinstance(answer, dict) for answer in answers):
            return answers
    raise BnsymError(f"{name} does not hold bnsym's answers, in version 1 of the JSON", _FIX)


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two equal keys, some readers keep the first and some the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object has the same key twice")
    return found
