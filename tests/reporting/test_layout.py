"""Charts and tables in a browser: on a phone, on paper, in the dark, and with odd names."""

import browsers
import numpy as np
import polars as pl
import pytest

import sqleval
from sqleval import plot
from sqleval.plot import export

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

PHONE, PAPER = 360, 703  # Paper is A4, less its margins.
ODD = ["__proto__", "constructor", "toString", "a: b.c[0]"]
MODELS = [f"gradient_boosted_trees_tuned_on_all_regions_v0{i}" for i in (1, 2)]

random = np.random.default_rng(0)
Y = random.random(1200) < 0.3
P = (1 / (1 + np.exp(1 - 2 * Y - random.normal(size=1200)))).round(2)
PLACE = random.integers(0, 4, 1200)
FRAME = pl.DataFrame(
    {
        "y": Y,
        "p": P,
        MODELS[0]: P,
        MODELS[1]: P**2,
        "odd": np.array(ODD)[PLACE],
        "depot": [f"Northern_distribution_centre_{i}_and_all_of_its_depots" for i in PLACE],
        "week": random.integers(1, 4, 1200),
    }
)
SCORED = {"label": "y", "score": "p"}

# Each text of a chart: its size on the screen, and whether it is within the screen's width.
TEXTS = """[...document.querySelectorAll("svg text:not([opacity='0'])")].map((text) => {
  const { left, right } = text.getBoundingClientRect(), { a, b } = text.getScreenCTM();
  const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
  return [size, left >= 0 && right <= innerWidth];
})"""
MIDDLES = "(each) => each.map((x) => x.getBoundingClientRect()).map((x) => x.top + x.height / 2)"
OVERFLOWING = """all(".scrolls").filter((x) => x.scrollWidth > x.clientWidth)
  .map((x) => x.firstElementChild.className)"""


@pytest.fixture(scope="module")
def browser():
    with browsers.chromium() as open_page:
        yield open_page


@pytest.fixture
def opened(browser, tmp_path):
    def open_page(shown, width=1200, dark=False):
        text = shown.html if hasattr(shown, "html") else export.render(shown, "html")
        (path := tmp_path / "opened.html").write_text(text, encoding="utf-8")
        return browser(path, width, "body[data-ready]", dark)

    browser.problems.clear()
    yield open_page
    assert not browser.problems


@pytest.fixture(scope="module")
def long_names():
    return sqleval.report(FRAME, label="y", score=MODELS, by="depot", across="depot", over="week")


def on_paper(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": PAPER, "height": 1000})
    return page


def test_explain_draws_each_dot_on_its_row(opened):
    page = opened(plot.explain(FRAME, **SCORED, over="week", across="odd"))
    dots = page.eval_on_selector_all(".role-mark.mark-symbol path", MIDDLES)
    rows = page.locator(".role-axis-label text", has_text="odd: ").evaluate_all(MIDDLES)
    assert len(dots) == 8 and sorted(dots) == pytest.approx(sorted(rows), abs=2)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("evaluate", SCORED | {"by": "depot", "metrics": "recall"}),
        ("pr_curve", SCORED | {"by": "depot"}),
        ("drift", {"columns": MODELS, "over": "week"}),
        ("rules", {"label": "y", "across": ["depot", "odd"]}),
        ("roc_curve", {"label": "y", "score": MODELS, "by": "depot"}),
    ],
)
def test_a_single_chart_is_legible_on_a_phone(opened, name, arguments):
    page = opened(getattr(plot, name)(FRAME, **arguments), PHONE)
    sizes, in_view = zip(*page.evaluate(TEXTS), strict=True)
    assert min(sizes) >= 10 and all(in_view)


def test_a_large_matrix_scrolls_and_keeps_its_counts_apart(opened):
    frame = pl.DataFrame({"y": range(12), "cases": 123_456})
    page = opened(plot.confusion(frame, label="y", prediction="y", count="cases"), PHONE)
    cell = page.locator(".role-mark.mark-rect path").first.bounding_box()
    count = page.locator("text", has_text="123,456").first.bounding_box()
    assert 30 < count["width"] < cell["width"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("roc_curve", {"label": "y", "score": MODELS, "by": "odd"}),
        ("confusion", {"label": "odd", "prediction": "odd"}),
        ("drift", {"columns": "p", "over": "odd", "reference": "__proto__"}),
        ("evaluate", SCORED | {"by": ["week", "odd"]}),
    ],
)
def test_names_that_javascript_knows_are_drawn_as_any_other(opened, name, arguments):
    page = opened(getattr(plot, name)(FRAME, **arguments), PHONE)
    assert set(ODD) <= {text.strip() for text in page.locator("text").all_text_contents()}


def test_periods_that_javascript_knows_are_drawn_in_a_report(opened):
    page = opened(sqleval.report(FRAME, **SCORED, over="odd"))
    page.evaluate("fit()")
    assert page.locator("#chart-timeline-roc_auc .role-mark.mark-symbol path").count() == len(ODD)


def test_lines_match_their_legends_in_the_dark(opened, long_names):
    page = opened(long_names, dark=True)

    def colours(selector, style):
        code = f"(each) => each.map((x) => getComputedStyle(x).{style})"
        return set(page.eval_on_selector_all(selector, code))

    lines = colours("#chart-drift .mark-line path", "stroke")
    assert len(lines) == 3 and lines == colours("#chart-drift .role-legend-symbol path", "fill")
    swatches = colours("#explorer .swatch", "backgroundColor")
    assert swatches == colours("#chart-roc .mark-line path", "stroke")
    assert colours("main *", "filter") == {"none"}  # A filter would change what those styles show.


def test_long_names_leave_the_figures_in_view(opened, long_names):
    page = opened(long_names, PHONE)
    page.evaluate("all('details').forEach((each) => (each.open = true))")
    assert page.evaluate(OVERFLOWING) == []
    assert on_paper(page).evaluate("document.documentElement.scrollWidth") == PAPER


@pytest.mark.parametrize("width", [PHONE, 1200])
def test_a_link_lands_below_the_sticky_bar(opened, long_names, width):
    page = opened(long_names, width)
    page.click("#answer a[href='#weak']")
    bar, section = (page.locator(part).bounding_box() for part in (".selector", "#weak"))
    assert 0 <= section["y"] - (bar["y"] + bar["height"]) < 40


def test_the_page_of_sixty_classes_shows_the_worst_and_prints_at_full_size(opened):
    classes = np.array([f"{i:02}_{'a_long_name_' * 4}" for i in range(60)])
    y = np.repeat(np.arange(60), np.arange(70, 10, -1))
    scores = np.eye(60)[np.where(y == 59, 58, y)]
    page = opened(sqleval.report(label=classes[y], score=scores, classes=classes))
    rows = page.locator(".confusion tbody th").all_text_contents()
    assert len(rows) == 20 and {*classes[58:]} <= {*rows}
    assert "59_a_long" in page.text_content("#chart-roc_curve .role-legend")
    assert on_paper(page).evaluate("document.documentElement.scrollWidth") == PAPER
