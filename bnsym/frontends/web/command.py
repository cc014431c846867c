"""bnsym web: the site that runs bnsym in a browser."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bnsym.errors import BnsymError
from bnsym.frontends.console import PATH, tell
from bnsym.frontends.progress import Progress

_LOOPBACK = "127.0.0.1"
_PORT = 8642  # always the same, as a browser keeps the user's sheets under the address


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@click.command("web", short_help="Open bnsym in a browser, or write it as a site.")
@click.option("-o", "out", type=PATH, metavar="DIR", help="Write the site here, to publish it.")
@click.option("--port", type=click.IntRange(0, 65_535), metavar="N", help=f"To serve on. By default, {_PORT}.")
def command(out: Path | None, port: int | None) -> None:
    """Serve bnsym's page to this computer alone, or write it as a static site. It needs Node.js to build."""
    from bnsym.frontends.web import site

    if out and port is not None:
        raise BnsymError("-o writes the site and does not serve it", "Leave out -o or --port.")
    if out:
        with Progress() as progress:
            site.write(out, progress)
        tell(f"Wrote the site to {out}. Publish that folder as it is.")
        return
    with TemporaryDirectory() as folder, _server(folder, _PORT if port is None else port) as server:
        with Progress() as progress:
            site.write(Path(folder), progress)
        tell(f"Open http://{_LOOPBACK}:{server.server_port}/ in a browser. Ctrl-C stops the server.")
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _server(folder: str, port: int) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer((_LOOPBACK, port), partial(QuietHandler, directory=folder))
    except OSError as error:
        raise BnsymError(f"cannot serve on port {port}: {error.strerror}", "Choose another with --port.") from None
