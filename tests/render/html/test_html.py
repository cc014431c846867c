import shutil

import pytest

from bnsym.document.options import Options
from bnsym.render import render
from tests import installed
from tests.render import samples

pytestmark = pytest.mark.needs("chromium")
STICKING_OUT = """() => [document.documentElement, ...document.querySelectorAll('.block')]
    .filter(element => element.scrollWidth > element.clientWidth + 1).map(element => element.innerText.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    with installed.peer("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page, requests = browser.new_page(), []
    page.route("**/*", lambda route: (requests.append(route.request.url), route.abort()))
    yield page
    page.close()
    assert requests == []


def example(name):
    return lambda: samples.example(samples.EXAMPLES[0].with_stem(name))


@pytest.mark.parametrize("sample", [samples.textbook, samples.excessive, *map(example, ["trios", "undirected"])])
def test_the_page_fits_a_phone_a_tablet_and_a_desk(page, sample):
    page.set_content(render(sample(), "html", Options()))
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    for width in (320, 540, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(STICKING_OUT) == []
        assert page.locator("svg:visible").count() == page.locator("figure").count() > 0


def test_the_working_unfolds_under_the_verdict(page):
    page.set_content(render(samples.textbook(), "html", Options()))
    assert "The only path is blocked" in page.inner_text("body")
    assert "factorization" not in page.inner_text("body")
    page.locator("summary").first.click()
    assert page.inner_text("body").count("factorization") == 1


def test_text_stays_text(page):
    page.set_content(render(samples.excessive(), "html", Options()))
    assert page.locator("script").count() == 0
    assert page.title() == page.inner_text("h1") == " ".join(samples.AWKWARD)


def test_a_fragment_is_unfolded_and_styles_only_itself(page):
    page.set_content("<!doctype html>" + render(samples.textbook(), "html", Options(fragment=True)))
    assert "factorization" in page.inner_text("body")
    rules = "[...document.styleSheets[0].cssRules].flatMap(rule => rule.selectorText ? rule : [...rule.cssRules])"
    selectors = page.evaluate(rules + r".flatMap(rule => rule.selectorText.replace(/\(.*?\)/g, '').split(', '))")
    assert len(selectors) > 20 and all(selector.startswith(".bnsym") for selector in selectors)
