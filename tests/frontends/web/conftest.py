"""The site, built once by the command and served on loopback from a subfolder, as a course page would be."""

import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests import installed


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.fetched.append(self.path.rpartition("/")[2])
        super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    playwright = installed.peer("playwright.sync_api")
    for program in ("chromium", "node", "npm"):
        installed.require(installed.lack(program))
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory, worker_id):
    import fcntl

    shared = tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent
    folder = shared / "course" / "bnsym"
    with (shared / "site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "index.html").exists():
            (folder / "bnsym-0123456789ab").mkdir(parents=True, exist_ok=True)
            (folder / "notes.txt").write_text("mine")
            subprocess.run(["bnsym", "web", "-o", folder], check=True)
    return folder


@pytest.fixture
def server(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        server.fetched, server.url = [], f"http://127.0.0.1:{server.server_port}/bnsym/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def visit(browser, server):
    """Opens the page in a browser that has never seen it. No script may fail, and no other host may be asked."""
    contexts, faults = [], []

    def visit(fragment="", **settings):
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **settings)
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page = context.new_page()
        page.goto(server.url + fragment)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
