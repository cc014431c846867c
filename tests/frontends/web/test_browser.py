"""Drives the built site in Chromium."""

import json
import re
import signal
import subprocess
from urllib.parse import quote
from urllib.request import urlopen

import pytest

from bnsym.frontends.repl import guide
from tests import installed

expect = installed.peer("playwright.sync_api").expect
EXAMPLES = guide.examples()
LARGE = {"numpy.zip", "flint.zip", "sympy.zip"}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
SYMBOLIC = "A -> B\nP(A) = p; P(B | A) = 0.5; P(B | ~A) = 0.25\nP(+A | +B)"


def link(sheet):
    return f"#sheet={quote(sheet)}"


def solved(page):
    expect(page.locator("body")).to_have_attribute("data-state", "solved")
    return page.locator("#solved")


def sheet_of(page):
    return "\n".join(page.locator(".cm-line").all_text_contents())


def type_at_the_end(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def node(page, name):
    return page.locator(".node", has=page.locator(f".name:text-is('{name}')"))


def exported(page, format):
    page.select_option("#export-format", format)
    with page.expect_download() as download:
        page.click("#export-download")
    return download.value.path().read_text("utf-8")


def on_the_command_line(sheet, *options):
    return subprocess.run(["bnsym", "solve", "-", *options], input=sheet, capture_output=True, text=True).stdout


def test_a_build_replaces_an_older_one_and_nothing_else(site):
    names = sorted(re.sub(r"-[0-9a-f]{12}", "", path.name) for path in site.iterdir())
    assert names == ["bnsym", "index.html", "notes.txt", "service-worker.js"]


def test_the_command_serves_the_page_on_loopback_until_it_is_interrupted(site):
    with subprocess.Popen(["bnsym", "web", "--port", "0"], stderr=subprocess.PIPE, text=True) as command:
        try:
            with urlopen(re.search(r"http://127\.0\.0\.1:\d+/", command.stderr.readline())[0]) as response:
                assert response.read() == (site / "index.html").read_bytes()
        finally:
            command.send_signal(signal.SIGINT)
    assert command.returncode == 0


def test_a_solved_example_needs_no_script(visit):
    page = visit(java_script_enabled=False)
    assert "is blocked at the collider" in page.inner_text("#solved")


def test_the_examples_give_the_answers_of_the_command_line(visit):
    page = visit()
    for name, sheet in EXAMPLES.items():
        page.select_option("#sheets", name)
        solved(page)
        page.click("#export")
        assert exported(page, "latex") == on_the_command_line(sheet, "--to", "latex"), name
        answers = exported(page, "json")
        assert answers == on_the_command_line(sheet, "--to", "json"), name
        numbered = [answer for answer in json.loads(answers)["answers"] if answer["kind"] != "network"]
        assert page.locator("#solved .latex").count() == len(numbered), name
        page.keyboard.press("Escape")


def test_wide_and_large_numbers_are_those_of_a_64_bit_machine(visit):
    grid = "".join(f"X{i}{j} -> X{i + 1}{j}, X{i}{j + 1}\n" for i in range(6) for j in range(6))
    cases = "data\n" + " ".join(f"X{i}{j}" for i in range(7) for j in range(7) if i + j < 12) + " count\n"
    cases += "".join(f"{' '.join(str(k * n % 7 % 2) for n in range(48))} {3**k * 10**6}\n" for k in range(1, 9))
    sheet = f"{grid}{cases}\ndetail brief\nlearn by laplace 1\nP(+X00 | +X55, ~X64)\nmarginals | +X55\n"
    sheet += "sample P(+X00 | +X55) by weighting with 2000 samples seed 4\n"
    page = visit(link(sheet))
    solved(page)
    page.click("#export")
    for format in ("text", "json"):
        assert exported(page, format) == on_the_command_line(sheet, "--to", format)


def test_typing_gives_solutions_colours_completions_and_errors(visit, server):
    page = visit(link("Burglary -> Alarm -> Call\n"))
    expect(solved(page)).to_contain_text("no questions yet")
    type_at_the_end(page, "Burglary _|_ Cal | Ala")
    expect(page.locator(".cm-tooltip-autocomplete")).to_have_text("Alarm")
    page.keyboard.press("Tab")
    expect(page.locator("#error")).to_contain_text("Line 2: there is no node Cal. Did you mean Call?")
    expect(page.locator(".cm-lintRange-error")).to_have_text("Cal")
    page.click("text=Go there")
    page.keyboard.press("End")
    for _ in " | Alarm":
        page.keyboard.press("ArrowLeft")
    page.keyboard.type("l")
    expect(page.locator("#solved")).to_contain_text("the observed middle of a chain")
    expect(page.locator(".token-node")).to_have_count(6)
    expect(page.locator("#error")).to_be_hidden()


def test_edits_leave_the_solutions_that_a_fresh_page_would_have(visit):
    page = visit(link("A -> B -> C\njoint\nA _|_ C | B\nblanket B"))
    solved(page).locator("summary").first.click()
    for keys in (["Control+End", "Enter", *"parents B"], ["ArrowUp", "Control+Shift+k"], ["Control+z"]):
        page.locator(".cm-content").focus()
        for key in keys:
            page.keyboard.press(key)
        shown = solved(page).locator(".bnsym > *").all_text_contents()
        assert shown and shown == solved(visit(link(sheet_of(page)))).locator(".bnsym > *").all_text_contents()
    assert page.locator("#solved details:not([open])").count() == 1


def test_large_libraries_are_fetched_when_needed_and_the_page_then_works_offline(visit, server):
    page = visit(service_workers="block")
    solved(page)
    page.click("#graph-tab")
    expect(page.locator(".state")).to_have_count(8)
    assert LARGE.isdisjoint(server.fetched)
    page.goto(server.url + link(SYMBOLIC))
    expect(page.locator("#solved")).to_contain_text("Compute")
    solved(page)
    assert LARGE & set(server.fetched) == {"flint.zip"}

    page = visit()
    expect(page.locator("#status")).to_contain_text("works offline")
    server.shutdown()
    server.server_close()
    page = page.context.new_page()
    page.context.set_offline(True)
    page.goto(server.url + link(EXAMPLES["markov_chain"]))
    expect(solved(page)).to_contain_text("is a fixed point")


def test_work_survives_a_reload_an_example_and_a_link(visit, server):
    page = visit()
    page.click("#new")
    type_at_the_end(page, "Mine -> Too")
    mine = sheet_of(page)
    page.reload()
    assert sheet_of(page) == mine
    page.goto(server.url + link("Theirs -> Also"))
    expect(page.locator(".cm-content")).to_have_text("Theirs -> Also")
    type_at_the_end(page, " -> Changed")
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    assert "Mine" not in sheet_of(page)
    type_at_the_end(page, "; joint")
    page.reload()
    assert sheet_of(page) == "Theirs -> Also; joint"
    page.select_option("#sheets", "asia")
    page.select_option("#sheets", page.locator("option", has_text="Untitled: Mine -> Too").get_attribute("value"))
    assert sheet_of(page) == mine

    other = page.context.new_page()
    other.goto(server.url)
    type_at_the_end(other, " -> More")
    expect(page.locator(".cm-content")).to_contain_text("Mine -> Too -> More")


def test_a_link_holds_the_sheet_and_its_text_stays_text(visit, server):
    attack = "<img src=x onerror=window.ran=1></script><script>window.ran=1</script>"
    sheet = f'title "{attack}"\n> {attack} 80% & + é😀 (x).\n"{attack}" -> B\n'
    sheet += f'part "{attack}"\n"{attack}" _|_ B'
    page = visit(link(sheet))
    expect(solved(page).locator("h1")).to_have_text(attack)
    page.click("#graph-tab")
    expect(page.locator(".name").first).to_have_text(attack)
    page.click("#share")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(rf"{re.escape(server.url)}#sheet=[\w%-]+", copied)
    assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None
    assert sheet_of(visit(copied.removeprefix(server.url))) == sheet
    assert sheet_of(visit("#sheet=P(+A)%20=%2080%&B")) == "P(+A) = 80%&B"


def test_a_long_question_shows_its_progress_and_can_be_stopped(visit):
    sheet = "H[t-1] -> H[t] for t in 2..n\nlet n = 400\n" + "H[1] _|_ H[400] | H[2]\n" * 3000
    page = visit(link(sheet))
    expect(page.locator("#status")).to_contain_text(re.compile(r"\d s · "))
    page.click("#stop")
    expect(page.locator("#error")).to_contain_text("Stopped")
    page.click("#export")
    assert exported(page, "sheet") == sheet
    page.keyboard.press("Escape")
    page.select_option("#sheets", "trios")
    expect(solved(page)).to_contain_text("collider")


def test_observing_opens_a_path_and_changes_the_posteriors(visit):
    page = visit()
    page.click("#graph-tab")
    for name in ("Rain", "Sprinkler"):
        node(page, name).locator(".name").click()
    expect(page.locator("#proof")).to_contain_text("Yes.")
    expect(node(page, "Wet")).to_have_class(re.compile("blocking"))
    node(page, "Wet").locator(".name").click()
    expect(page.locator(".edge.open")).to_have_count(2)
    expect(node(page, "Rain").locator(".state").first).to_have_text("true0.409")  # 169/413
    page.click("#keep-question")
    expect(page.locator(".cm-content")).to_contain_text("Rain _|_ Sprinkler | Wet")


def test_drawing_writes_the_text(visit):
    page = visit(link(""))
    page.click("#graph-tab")
    expect(page.locator("[value=draw]")).to_be_checked()
    for x in (100, 300):
        page.click("#stage", position={"x": x, "y": 100})
    for name in "AB":
        node(page, name).click()
    expect(page.locator(".edge")).to_have_count(1)
    drawn = sheet_of(page)
    assert re.fullmatch(r"A -> B\nposition A: \S+ (\S+); position B: \S+ \1\n", drawn)
    still = node(page, "A").bounding_box()
    node(page, "B").drag_to(page.locator("#stage"), target_position={"x": 300, "y": 200})
    expect(page.locator(".cm-content")).not_to_have_text(drawn.replace("\n", ""))
    solved(page)
    assert node(page, "B").bounding_box()["y"] == pytest.approx(still["y"] + 100, abs=4)
    assert node(page, "A").bounding_box() == still
    page.click("#undo")
    assert sheet_of(page) == drawn


def test_the_graph_is_built_and_asked_by_keyboard_alone(visit):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def tab_to(selector, key="Tab"):
        for _ in range(40):
            press(key)
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    page = visit(link("A -> B\n"))
    tab_to("#solutions-tab")
    press("ArrowRight")
    expect(page.locator(".node")).to_have_count(2)
    tab_to("[value=ask]")
    press("ArrowRight")
    tab_to("#node-name")
    press("C", "Enter")
    expect(page.locator(".node")).to_have_count(3)
    tab_to(".name[aria-label^=C]")
    press("Enter", "Shift+Tab", "Enter")
    expect(page.locator(".edge")).to_have_count(2)
    assert sheet_of(page) == "A -> B\nC -> B\n"
    tab_to("[value=draw]", "Shift+Tab")
    press("ArrowLeft")
    for name in "AC":
        tab_to(f".name[aria-label^={name}]")
        press("Enter")
    expect(page.locator("#proof")).to_contain_text("blocked at the unobserved collider")


def test_a_dropped_network_becomes_a_sheet_and_a_bad_file_changes_nothing(visit, tmp_path):
    def drop(name, text):
        make = "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d; }"
        page.dispatch_event(".cm-content", "drop", {"dataTransfer": page.evaluate_handle(make, [name, text])})

    subprocess.run(["bnsym", "convert", "-", tmp_path / "wet.bif"], input=EXAMPLES["welcome"].encode(), check=True)
    page = visit(link("Mine -> Too"))
    drop("cut.bif", (tmp_path / "wet.bif").read_text()[:150])
    expect(page.locator("#error")).to_contain_text("cut.bif was not opened")
    assert sheet_of(page) == "Mine -> Too"
    drop("wet.bif", (tmp_path / "wet.bif").read_text())
    expect(page.locator(".cm-content")).to_contain_text("Rain, Sprinkler -> Wet")


def test_one_proof_is_copied_and_the_solutions_alone_are_printed(visit):
    page = visit()
    page.locator(".latex").first.click()
    page.select_option("#export-piece", "proof")
    page.click("#export-copy")
    expect(page.locator("#export-note")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert r"\underbrace" in copied and "tikzpicture" not in copied
    page.keyboard.press("Escape")
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    assert "169" in printed and not re.search("Export|LaTeX|Change any line", printed)


def test_practice_marks_at_once_and_keeps_the_answers(visit, server):
    page = visit(service_workers="block")
    page.click("#practice-tab")
    part = page.locator(".answer").first
    verdicts = {}
    for answer in ("yes", "no"):
        part.locator("textarea").clear()
        part.locator("textarea").press_sequentially(answer)
        part.locator("textarea").press("Control+Enter")
        verdicts[part.locator(".marking strong").inner_text()] = answer
    assert set(verdicts) == {"Right.", "Not right."}
    assert LARGE.isdisjoint(server.fetched)
    assert "The answer is" not in part.inner_text()
    part.get_by_text("Show the solution").click()
    assert (part.locator(".solution strong").first.inner_text() == "Yes.") == (verdicts["Right."] == "yes")
    page.reload()
    expect(part.locator("textarea")).to_have_value("no")
    page.select_option("#topic", "blanket")  # it asks before an unmarked answer is lost, and is told no
    expect(page.locator("#topic")).to_have_value("independence")
    page.once("dialog", lambda dialog: dialog.accept())
    page.select_option("#topic", "blanket")
    expect(page.locator("#exercise")).to_contain_text("blanket")


def test_nothing_runs_off_a_phone_and_dark_mode_is_dark(visit):
    page = visit(color_scheme="dark", **PHONE)
    solved(page)
    page.tap("#fold")
    expect(page.locator("#editor")).to_be_hidden()
    for tab, content in (("solutions", ".latex"), ("graph", ".node"), ("practice", ".answer")):
        page.tap(f"#{tab}-tab")
        expect(page.locator(content).first).to_be_visible()
        assert page.evaluate(f"Math.max(document.body.scrollWidth, {tab}.scrollWidth)") <= 360
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64
