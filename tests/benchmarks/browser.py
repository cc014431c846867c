"""The site in Chromium: its first live proof against Pyodide's bare start, and the answer to an edit."""

import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import sync_playwright

from bnsym.frontends.repl import guide
from bnsym.frontends.web import toolbox
from bnsym.frontends.web.command import QuietHandler
from tests.benchmarks.harness import BNSYM, agree

BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("'solved'"));"""
BARE_PAGE = """<body><script>
new Worker("worker.js", { type: "module" }).onmessage = ({ data }) => (document.body.dataset.state = data);
</script>"""
PROOF = "A -> B -> C\nA _|_ C | B"
# From the key to the frame that shows the new solutions.
STOPWATCH = """() => { window.took = new Promise((resolve) => addEventListener("keydown", (key) => {
  const shown = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - key.timeStamp)));
  const changed = () => document.body.dataset.state === "solved" && shown();
  new MutationObserver(changed).observe(document.body, { attributeFilter: ["data-state"] });
}, { once: true, capture: true })); }"""


def solved(page):
    page.wait_for_function("() => document.body.dataset.state === 'solved'", polling=10, timeout=120_000)


def first_visit(browser, url):
    with browser.new_context() as context:
        page = context.new_page()
        start = time.perf_counter()
        page.goto(url, wait_until="commit")
        page.wait_for_selector("body", state="attached")
        solved(page)
        return time.perf_counter() - start, page.inner_text("body")


def edits(page, name):
    """Milliseconds for each of five keystrokes. Each renames the sheet, and has all of it solved again."""
    page.select_option("#sheets", name)
    solved(page)
    page.locator(".cm-content").focus()
    for key in ("Control+Home", "End", "ArrowLeft"):
        page.keyboard.press(key)
    for key in "edits":
        page.evaluate(STOPWATCH)
        page.keyboard.press(key)
        yield page.evaluate("window.took")


def measure(folder, seed):
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        subprocess.run([BNSYM, "web", "-o", Path(scratch, "site")], check=True)
        bare = Path(shutil.copytree(toolbox.ready(print) / "node_modules" / "pyodide", Path(scratch, "bare")))
        (bare / "worker.js").write_text(BARE_WORKER)
        (bare / "index.html").write_text(BARE_PAGE)
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=scratch))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        urls = f"{root}/site/#sheet={quote(PROOF)}", f"{root}/bare/"
        _, *runs = ([first_visit(browser, url) for url in urls] for _ in range(6))
        agree("the observed middle of a chain" in runs[0][0][1], "the first proof")
        ours, theirs = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
        page = browser.new_page()
        page.goto(f"{root}/site/")
        times = {name: statistics.median(edits(page, name)) for name in guide.examples()}
        server.shutdown()
    print(f"  {', '.join(f'{name} {ms:.0f}' for name, ms in times.items())}")
    worst = max(times, key=times.get)
    start = f"{ours / theirs:.2f}× ({ours:.2f} s against {theirs:.2f} s)"
    edit = f"median {statistics.median(times.values()):.0f} ms; at worst {times[worst]:.0f} ms, for {worst}.bn"
    return [
        ("The page's first live proof", "within 1.5× Pyodide's bare start", start, ours <= 1.5 * theirs),
        (f"An edit to each of the {len(times)} examples", "within 300 ms", edit, times[worst] <= 300),
    ]
