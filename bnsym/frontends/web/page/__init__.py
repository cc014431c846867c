"""What the browser asks of Python. Each request has all that it needs, so a worker can be stopped with nothing lost."""

from __future__ import annotations

import json
from collections.abc import Callable
from importlib import import_module

from bnsym.errors import BnsymError, enough_memory
from bnsym.frontends.web.page import libraries, sheets

# The module of each request, which has a function of that name.
_REQUESTS = {
    "solve": "solutions",
    "highlight": "editing",
    "complete": "editing",
    "open_file": "editing",
    "graph": "graph_view",
    "edit_graph": "graph_edits",
    "add_question": "graph_edits",
    "export": "exports",
    "draw_exercise": "practice",
    "pose": "practice",
    "mark": "practice",
    "solution": "practice",
}


def reply(request: str, arguments: str, watch: Callable[[str], None] = lambda doing: None) -> str:
    """From JSON to JSON: a `result`, an `error`, or the library that it `needs`. `watch` is told of its progress."""
    sheets.progress.watch = watch
    try:
        with enough_memory():
            function = getattr(import_module(f"{__name__}.{_REQUESTS[request]}"), request)
            return json.dumps({"result": function(**json.loads(arguments))})
    except libraries.NotFetched as missing:
        return json.dumps({"needs": missing.args[0]})
    except BnsymError as error:
        return json.dumps({"error": sheets.error_fields(error)})
