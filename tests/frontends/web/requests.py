"""Asks what the browser's worker would ask."""

import json

from bnsym.frontends.web.page import reply


def ask(request, **arguments):
    answered = json.loads(reply(request, json.dumps(arguments)))
    assert "result" in answered, answered
    return answered["result"]


def refusal(request, **arguments):
    return json.loads(reply(request, json.dumps(arguments)))["error"]
