"""The report, as a reader gets it: opened in Chromium and Firefox with no network."""

import datetime as dt
import html
import json
import re
from pathlib import Path

import browsers
import duckdb
import numpy as np
import polars as pl
import pytest
from servers import PASSWORD, postgres_server
from sklearn import metrics as oracle
from typer.testing import CliRunner

import sqleval
from sqleval.cli.commands import build
from sqleval.plot import export
from sqleval.reporting import wording

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

OUTBREAKS = Path(__file__).parents[2] / "fixtures" / "outbreaks.parquet"
COUNTS = ("tp", "fp", "fn", "tn")
MARKUP = "</script><img src=x onerror=alert(1)> a.b[0] \"q\" 'r' \\"

# Moves the slider from end to end, and reads the page on the way.
SOME_STOPS = """() => {
  const slider = document.getElementById("threshold");
  const step = Math.ceil(slider.max / 12), found = [];
  for (let at = 0; at < Number(slider.max) + step; at += step) {
    slider.value = at;
    slider.dispatchEvent(new Event("input"));
    const cells = [...document.querySelectorAll("[data-shows]")];
    found.push(Object.fromEntries(cells.map((cell) => [cell.dataset.shows, cell.textContent])));
  }
  return found;
}"""
LABELS_THAT_MEET = """all(".role-axis-label").flatMap((axis) => {
  const labels = [...axis.children].filter((text) => text.getAttribute("opacity") != "0");
  const boxes = labels.map((text) => text.getBoundingClientRect());
  const level = (a, b) => Math.abs(a.top - b.top) < 3;
  const meet = (a, b) => level(a, b) && a.right + 3 > b.left && a.left < b.right;
  return labels.filter((_, i) => i && meet(boxes[i - 1], boxes[i])).map((text) => text.textContent);
})"""


def number(text):
    return float(re.sub("[,%\N{MULTIPLICATION SIGN}]", "", text).replace("∞", "inf"))


def shown(page, name):
    return number(page.inner_text(f"[data-shows={name}]"))


def text_of(report):
    body = re.sub(r"<(script|style).*?</\1>", "", report.html, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


def rare(n=20_000):
    random = np.random.default_rng(0)
    y = random.random(n) < 0.01
    logit = random.normal(size=n) * 1.5 + 3 * y - 9
    return pl.DataFrame(
        {"y": y, "logit": logit, "p": 1 / (1 + np.exp(-logit)), "w": random.random(n) * 3}
    )


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with getattr(browsers, request.param)() as open_page:
        yield open_page


@pytest.fixture
def opened(browser, tmp_path):
    def open_page(text, width=1200, ready="body[data-ready]", dark=False):
        (path := tmp_path / "opened.html").write_text(text, encoding="utf-8")
        return browser(path, width, ready, dark)

    browser.problems.clear()
    yield open_page
    assert not browser.problems


# For what only Playwright can do, or what no browser changes.
in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


def texts(page, selector):
    """Of the elements that are in view, or would be once unfolded."""
    found = f"all({json.dumps(selector)}).filter((each) => !each.closest('[hidden]'))"
    each = page.evaluate(f"{found}.map((each) => each.textContent)")
    return [" ".join(text.split()) for text in each if text]


@pytest.fixture(scope="module")
def two_models():
    return sqleval.report(
        OUTBREAKS, label="outbreak", score=["risk_old", "risk"], by="region", threshold=0.2
    )


def test_moving_the_threshold_gives_the_figures_of_evaluate(opened, two_models):
    page = opened(two_models.html)
    assert page.evaluate("byId('model').value") == "risk"  # the better one
    assert shown(page, "threshold") == 0.2
    for _ in range(3):
        page.press("#threshold", "ArrowRight")
    threshold = shown(page, "threshold")
    assert threshold > 0.2
    names = [*COUNTS, "recall", "precision", "fpr", "flagged_rate", "mcc", "f1", "lift"]
    expected = sqleval.evaluate(
        OUTBREAKS, label="outbreak", score="risk", threshold=threshold, metrics=names
    ).row(0, named=True)
    assert [shown(page, name) for name in COUNTS] == [expected[name] for name in COUNTS]
    for name in ("recall", "precision", "fpr", "flagged_rate"):
        assert shown(page, name) == pytest.approx(100 * expected[name], abs=0.05)
    for name, places in [("mcc", 3), ("f1", 3), ("lift", 2)]:
        assert shown(page, name) == round(expected[name], places)
    for chart, (x, y) in {"roc": ("fpr", "recall"), "pr": ("recall", "precision")}.items():
        (mark,) = page.evaluate(f"views.{chart}.data('marked').map((x) => ({{x: x.x, y: x.y}}))")
        assert (mark["x"], mark["y"]) == pytest.approx((expected[x], expected[y]), rel=1e-4)

    page.fill("#cost-fn", "7")
    page.fill("#cost-fp", "0,5")
    page.click("#to-cheapest")
    cost = 7 * shown(page, "fn") + 0.5 * shown(page, "fp")
    assert number(page.inner_text("#cost")) == number(page.inner_text("#least-cost")) == cost
    assert cost == min(
        page.evaluate("views.cost.data('costs').filter(r => r.series == 'risk').map(r => r.y)")
    )
    for unclear in ("-1", "1,500", "1.2.3", "x"):
        page.fill("#cost-fn", unclear)
        assert page.is_visible("#unpriced") and not page.is_visible("#cost")


def test_the_lowest_cost_is_that_of_best_threshold_at_any_prices(opened, two_models):
    page = opened(two_models.html)
    for model in ("risk", "risk_old"):
        page.select_option("#model", label=model)
        for miss in (1, 2.5, 13, 400):
            page.fill("#cost-fn", str(miss))
            best = sqleval.best_threshold(
                OUTBREAKS, label="outbreak", score=model, cost_fp=1, cost_fn=miss
            )
            found = tuple(number(page.inner_text(part)) for part in ("#cheapest", "#least-cost"))
            assert found == best.select("threshold", "cost").row(0)


@in_chromium
@pytest.mark.parametrize("engine", ["polars", "duckdb"])
def test_costs_from_a_column_can_be_scaled(opened, engine):
    frame = rare().with_columns(loss=pl.col("w") * 50)
    arguments = {"label": "y", "score": "p", "weight": "w", "engine": engine}
    page = opened(
        sqleval.report(frame, cost_fp=2, cost_fn="loss", threshold=0.01, **arguments).html
    )
    now = sqleval.evaluate(frame, cost_fp=2, cost_fn="loss", threshold=0.01, **arguments)["cost"][0]
    assert number(page.inner_text("#cost")) == pytest.approx(now, abs=0.005)
    assert f"cost {now:,.2f}" in page.inner_text("#answer")
    for times in (1, 7):
        page.fill("#cost-fn", str(times))
        scaled = frame.with_columns(pl.col("loss") * times)
        best = sqleval.best_threshold(scaled, cost_fp=2, cost_fn="loss", **arguments)["cost"][0]
        assert number(page.inner_text("#least-cost")) == pytest.approx(best, abs=0.005)


@pytest.mark.parametrize(
    ("score", "arguments"),
    [
        pytest.param(pl.col("p"), {"weight": "w"}, id="crowded and weighted"),
        pytest.param(pl.col("logit").round(1).cast(pl.Float32), {}, id="float32 logits"),
        pytest.param(-pl.col("logit") * 1e-7 + 1, {"direction": "lower"}, id="lower"),
        pytest.param(1 / (-pl.col("logit") - 5).clip(0), {"engine": "duckdb"}, id="infinite"),
    ],
)
def test_stops_are_exact_and_suit_the_scores(opened, score, arguments):
    frame = rare().with_columns(s=score)
    arguments = {"label": "y", "score": "s", "cost_fp": 1, "cost_fn": 40, **arguments}
    page = opened(sqleval.report(frame, **arguments).html)
    y, scores = frame["y"].to_numpy(), frame["s"].to_numpy()
    weight = frame["w"].to_numpy() if "weight" in arguments else np.ones(len(y))
    stops = page.evaluate(SOME_STOPS)
    for stop in stops:
        cut = scores.dtype.type(number(stop["threshold"]))
        flagged = scores <= cut if "direction" in arguments else scores >= cut
        cells = [y & flagged, ~y & flagged, y & ~flagged, ~y & ~flagged]
        expected = [weight[cell].sum() for cell in cells]
        assert [number(stop[name]) for name in COUNTS] == pytest.approx(expected, abs=0.005)
    recalls = sorted(number(stop["recall"]) for stop in stops)
    assert recalls[-1] == 100 and max(np.diff(recalls)) < 30

    page.click("#to-cheapest")
    best = sqleval.best_threshold(frame, **arguments).row(0, named=True)
    assert number(page.inner_text("#cost")) == pytest.approx(best["cost"], abs=0.005)
    assert shown(page, "fp") == pytest.approx(best["fp"], abs=0.005)


@in_chromium
def test_headline_figures_and_their_baselines(opened, two_models):
    page = opened(two_models.html)
    frame = pl.read_parquet(OUTBREAKS).drop_nulls(["outbreak", "risk"])
    y, p = frame["outbreak"].to_numpy().astype(bool), frame["risk"].to_numpy()
    share, flagged = y.mean(), p >= 0.2
    constant = np.full(len(y), share)
    expected = {
        "roc_auc": (oracle.roc_auc_score(y, p), 0.5),
        "average_precision": (oracle.average_precision_score(y, p), share),
        "recall": (oracle.recall_score(y, flagged), flagged.mean()),
        "precision": (oracle.precision_score(y, flagged), share),
        "f1": (oracle.f1_score(y, flagged), 2 / (1 / share + 1 / flagged.mean())),
        "mcc": (oracle.matthews_corrcoef(y, flagged), 0),
        "accuracy": (oracle.accuracy_score(y, flagged), 1 - share),
        "brier": (oracle.brier_score_loss(y, p), oracle.brier_score_loss(y, constant)),
        "log_loss": (oracle.log_loss(y, p), oracle.log_loss(y, constant)),
    }
    for name, pair in expected.items():
        row = page.locator(f".metric[data-metric={name}]")
        value, chance, interval = (
            row.locator(part).last.text_content() for part in (".value", ".chance", ".interval")
        )
        scale = 100 if "%" in value else 1
        found = number(value) / scale, number(chance.split()[-1]) / scale
        assert found == pytest.approx(pair, abs=0.0005), name
        low, high = map(number, interval.split(" to "))
        assert low < number(value) < high

    compared = sqleval.compare(OUTBREAKS, label="outbreak", score=["risk_old", "risk"])
    for name, places in [
        ("roc_auc", 3),
        ("brier", 4),
    ]:  # one is better when higher, and one when lower
        row = page.inner_text(f".compared [data-metric={name}]")
        assert f"{compared.filter(metric=name)['difference'].item():+.{places}f}" in row
        assert "Better" in row


@in_chromium
def test_fits_a_phone_and_a_notebook(opened, two_models):
    page = opened(two_models.html, width=360)
    page.evaluate("all('details').forEach((each) => (each.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(LABELS_THAT_MEET) == []
    widths = page.eval_on_selector_all(".chart svg", "all => all.map(svg => svg.clientWidth)")
    assert len(widths) == 12 and min(widths) > 280

    notebook = opened("<h1>Notebook</h1>" + two_models._repr_html_(), ready="iframe")
    notebook.frames[1].wait_for_selector("body[data-ready]")
    assert shown(notebook.frames[1], "threshold") == 0.2
    assert notebook.evaluate("typeof vegaEmbed") == "undefined"


@pytest.mark.parametrize("dated", [False, True])
@in_chromium
def test_names_that_hold_markup_stay_text(opened, dated):
    label, first, second, by = (f"{letter}{MARKUP}" for letter in "yabg")
    groups = [dt.date(2024, 1, day) for day in (1, 2, 3)] if dated else [MARKUP, "__proto__", None]
    frame = pl.DataFrame(
        {
            label: [MARKUP, "other"] * 6,
            first: np.linspace(0, 1, 12),
            second: np.linspace(1, 0, 12),
            by: groups * 4,
            MARKUP: [MARKUP] * 6 + ["<b>"] * 6,
        }
    )
    report = sqleval.report(
        frame,
        label=label,
        positive=MARKUP,
        score=[first, second],
        by=by,
        title=MARKUP,
        across=by,
        over=MARKUP,
    )
    page = opened(report.html)
    assert page.title() == page.inner_text("h1") == MARKUP
    assert by in page.inner_text("#segments h2")
    assert second in page.inner_text("#answer") and first in page.inner_text("#model")
    dots = page.locator("#chart-segments-roc_auc .mark-symbol path")
    assert dots.count() == 6
    tooltips = []
    for dot in dots.all():
        dot.dispatch_event("pointermove")
        dot.dispatch_event("mousemove")
        tooltips.append(page.inner_text("#vg-tooltip-element"))
    for name in [
        first,
        second,
        *(map(str, groups) if dated else [MARKUP, "__proto__", "(missing)"]),
    ]:
        assert any(name in tooltip for tooltip in tooltips), name
    assert page.locator("img").count() == 0


@in_chromium
def test_a_chart_saved_as_html_opens_offline(opened):
    frame = pl.DataFrame(
        {"y": [0, 1, 0, 1], "p": [0.1, 0.8, 0.6, 0.3], MARKUP: ["</script><b>", "b"] * 2}
    )
    chart = sqleval.plot.confusion(frame, label="y", score="p", by=MARKUP)
    page = opened(export.render(chart, "html"), ready="#chart svg")
    assert page.title() == f"Confusion matrix by {MARKUP}: p predicting y, at a threshold of 0.5."
    assert page.inner_text("h1") == f"Confusion matrix by {MARKUP}"
    assert "</script><b>" in page.locator("text").all_text_contents()


@in_chromium
def test_many_rows_groups_and_models_stay_small(opened):
    random, n = np.random.default_rng(1), 40_000
    y, group = random.random(n) < 0.3, random.integers(0, 300, n)
    signal = np.where(group == 123, -3, 1) * y
    names = [f"{i}{'<' * 100}" for i in range(8)]
    scores = {name: 1 / (1 + np.exp(-signal - random.normal(size=n))) for name in names}
    frame = pl.DataFrame({"y": y, "g": group, "w": random.random(n), **scores})
    frame = frame.with_columns(day=pl.col("g").cast(pl.Date))
    # 300 dates for 8 models is the most that is drawn as a line, and so the largest page.
    largest = sqleval.report(frame, label="y", score=names, weight="w", by="day")
    assert "worst of" not in text_of(largest)
    assert len(largest.html.encode()) < 3_000_000

    page = opened(sqleval.report(frame, label="y", score=names[0], by="g").html)
    assert "The 20 worst of 300 groups by ROC AUC." in page.inner_text("#segments")
    worst = sqleval.evaluate(frame, label="y", score=names[0], by="g").sort("roc_auc")["g"][:20]
    assert worst[0] == 123
    for chart in ("roc_auc", "recall"):
        drawn = page.evaluate(f"views['segments-{chart}'].scale('y').domain()")
        assert drawn == worst.cast(pl.String).to_list()


@pytest.mark.parametrize(
    ("data", "arguments", "reason", "charts"),
    [
        ({"p": [1, 0, 1, 1]}, {"prediction": "p"}, "classes, not scores", set()),
        ({"y": [0, 0, 0, 0]}, {}, "Every case is negative", {"calibration", "distribution-0"}),
        ({"p": [None] * 4}, {}, "p has no case to evaluate", set()),
        (
            {"p": [3, -2, 1, 0.5]},
            {},
            "run from -2 to 3, so they are not probabilities. No threshold was given",
            {"roc", "pr", "cost", "gains", "lift", "corner", "distribution-0"},
        ),
    ],
)
@in_chromium
def test_what_does_not_apply_is_left_out_with_a_reason(opened, data, arguments, reason, charts):
    frame = pl.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.2, 0.4, 0.6]} | data, strict=False)
    page = opened(sqleval.report(frame, label="y", **arguments or {"score": "p"}).html)
    assert reason in page.inner_text("#metrics")
    assert set(page.evaluate("Object.keys(views)")) == charts
    if "prediction" in arguments:
        assert page.locator(".matrix b").all_inner_texts() == ["2", "0", "1", "1"]
    assert page.locator("[data-metric=log_loss]").count() == ("calibration" in charts)


def test_a_pipe_and_a_stream_are_read_once(tmp_path):
    frame = pl.DataFrame({"y": [1, 0, 1, 0, None], "p": [0.9, 0.2, 0.4, 0.6, 0.1]})
    arguments = {"label": "y", "score": "p", "cost_fp": 1, "cost_fn": 2.5}
    expected = sqleval.report(frame, **arguments)
    assert (
        "Cases 4 Positives 2 Prevalence: share positive 50.0% Left out for a missing value 1"
        in (text_of(expected))
    )
    assert sqleval.report(frame.to_arrow().to_reader(), **arguments).html == expected.html

    flags = "report - --label y --score p --cost-fp 1 --cost-fn 2.5 --decimal , -o"
    words = [*flags.split(), str(tmp_path / "page.html")]
    piped = frame.write_csv(separator=";", decimal_comma=True)
    CliRunner().invoke(build(words), words, input=piped, catch_exceptions=False)
    written = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert written.replace(" in standard input", "") == expected.html


def test_a_warehouse_gives_the_same_page_without_its_password():
    frame = pl.DataFrame({"y": [1, 0, 1, 0] * 2, "p": [0.9, 0.2, 0.4, 0.6, 0.1, 0.2, 0.7, 0.3]})
    arguments = {"label": "y", "score": "p", "cost_fp": 1, "cost_fn": 2}
    with postgres_server() as url:
        import psycopg

        with psycopg.connect(url) as con:
            con.execute("create table scored (y int, p float8)")
            con.cursor().executemany("insert into scored values (%s, %s)", frame.rows())
        report = sqleval.report("scored", con=url, **arguments)
    assert PASSWORD not in report.html and "127.0.0.1" not in report.html
    local = sqleval.report(frame, **arguments)
    assert text_of(report).replace(" in scored", "") == text_of(local)
    stops = [page.html.partition('"models":')[2].partition("\n")[0] for page in (report, local)]
    assert stops[0] == stops[1] != ""


def test_the_page_holds_no_secret_and_never_replaces_its_input(tmp_path):
    (folder := tmp_path / "hunter2").mkdir()
    with duckdb.connect(database := folder / "store") as con:
        con.sql("create table scored as from (values (1, 0.9), (0, 0.2)) t(y, p)")
    query = sqleval.raw("select * from scored where 'hunter2' <> ''")
    in_database = sqleval.report(query, con=str(database), label="y", score="p")
    (file := folder / "scored").write_text("y,p\n1,0.9\n0,0.2\n")
    in_file = sqleval.report(file, label="y", score="p", output=tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == in_file.html
    for report, path in [(in_database, database), (in_file, file)]:
        assert "hunter2" not in report.html
        with pytest.raises(sqleval.Error, match="is an input"):
            report.save(path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"output": "report.pdf"}, r"End it in \.html"),
        ({"cost_fp": 1}, "Give both"),
        ({"cost_fp": -1, "cost_fn": 1}, "a column or a number"),
        ({"over": ["week", "region"]}, "one column"),
        ({"across": "regoin"}, 'Did you mean "region"'),
        ({"score": ["risk", "risk"]}, "twice"),
        ({"score": [sqleval.raw(f"risk + {i}") for i in range(9)]}, "at most 8"),
        ({"lable": "outbreak"}, 'Did you mean "label"'),
        ({"score": "rsk"}, 'outbreaks.parquet. Did you mean "risk"'),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(sqleval.Error, match=message):
        sqleval.report(OUTBREAKS, **{"label": "outbreak", "score": "risk"} | arguments)


def test_rounding_never_claims_none_or_all():
    shares = [0, 0.00004, 0.5, 0.99996, 1]
    assert [*map(wording.percent, shares)] == ["0.0%", "0.0040%", "50.0%", "99.9960%", "100.0%"]


def test_a_budget_takes_the_place_of_the_threshold():
    files = "fixtures/payments.parquet", "fixtures/chargebacks.csv"
    labeled = sqleval.join_labels(*files, on="payment_id", label="fraud", absent=0)
    page = sqleval.report(
        labeled, label="fraud", score=["risk", "challenger"], top=5, per="day"
    ).html
    assert "it is among the top 5 cases of each day" in page
    assert page.partition('id="metrics"')[2].count("flags 750 of 15,000 cases") == 2


def test_groups_follow_the_model_in_view_and_have_a_table(opened, two_models):
    page = opened(two_models.html)
    arguments = {"label": "outbreak", "by": "region", "metrics": "roc_auc"}
    for place, model in [("", "risk"), ("-of-0", "risk_old")]:
        page.select_option("#model", label=model)
        page.wait_for_selector(f"#chart-segments-roc_auc{place} svg")
        table = sqleval.evaluate(OUTBREAKS, score=model, **arguments).sort("roc_auc")
        assert texts(
            page, "#segments figure:first-child [aria-label^=Y-axis] .role-axis-label text"
        ) == list(table["region"])
        assert f"by the ROC AUC of {model}." in texts(page, "#segments .note")[0]
        cells = texts(page, ".groups tbody tr > :nth-child(-n + 5)")
        rows = [
            " ".join(cells[i : i + 5]) for i in range(0, len(cells), 5) if model in cells[i:][:2]
        ]
        for row, (region, n, positives, _, auc) in zip(rows, table.rows(), strict=True):
            assert row.startswith(f"{region} {model} {n:,} {positives} {auc:.3f}")


def test_long_names_can_be_told_apart(opened):
    frame = rare(3000).with_columns(
        **{f"gradient_boosted_trees_tuned_v0{i}": pl.col("p") ** (1 + i) for i in range(8)},
        g=pl.format("Northern distribution centre {}, all depots", pl.int_range(3000) % 3),
    )
    models = frame.columns[4:12]
    page = opened(sqleval.report(frame, label="y", score=models, by="g").html, width=520)
    assert texts(page, "#model option") == models == texts(page, "#explorer .legend .model")
    assert page.evaluate("byId('model').clientWidth") > 250
    assert page.evaluate(
        "all('.legend .model, .lead .model').every((x) => x.getClientRects().length < 2)"
    )
    rows = texts(page, "#chart-segments-roc_auc [aria-label^=Y-axis] .role-axis-label text")
    assert len(set(rows)) == 3


def test_dark_mode_is_followed(opened, two_models):
    def brightness(page, selector, style):
        colour = page.evaluate(f"getComputedStyle(all('{selector}')[0]).{style}")
        return np.mean([*map(float, re.findall(r"[\d.]+", colour))][:3])

    for dark in (True, False):
        page = opened(two_models.html, dark=dark)
        assert (brightness(page, "section", "backgroundColor") < 60) == dark
        assert (brightness(page, "h2", "color") > 150) == dark
        assert (brightness(page, ".role-axis-label text", "fill") > 150) == dark


@in_chromium
def test_print_is_unfolded_and_legible(opened, two_models):
    page = opened(two_models.html)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less its margins
    assert page.locator("details:not([open])").count() == 0
    sizes = "all('.note').map((x) => parseFloat(getComputedStyle(x).fontSize) * x.currentCSSZoom)"
    assert min(page.evaluate(sizes)) * 0.75 >= 9
    scales = page.evaluate("all('.chart svg').map((x) => x.clientWidth / x.viewBox.baseVal.width)")
    assert min(scales) > 0.95


def test_a_single_chart_is_named_and_fits(opened):
    chart = sqleval.plot.roc_curve(
        OUTBREAKS, label="outbreak", score=["risk_old", "risk"], max_points=5
    )
    page = opened(export.render(chart, "html"), width=520, ready="#chart svg")
    assert page.evaluate("document.title") == "ROC curve: risk_old and risk predicting outbreak."
    assert "ROC AUC 0.850 for risk" in page.inner_text("main > p")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("document.querySelector('svg').clientWidth") > 450


def test_the_page_of_many_classes(opened):
    random = np.random.default_rng(2)
    y = random.choice(3, 900, p=[0.6, 0.3, 0.1])
    odds = np.exp(random.normal(size=(900, 3)) + 1.5 * np.eye(3)[y])
    scores, classes = odds / odds.sum(1, keepdims=True), np.array(["cat", MARKUP, "eel"])
    truth, guess = classes[y], classes[scores.argmax(1)]
    page = opened(sqleval.report(label=truth, score=scores, classes=classes, by=y % 2).html)
    order = sorted(classes)
    matrix = oracle.confusion_matrix(truth, guess, labels=order)
    assert texts(page, ".confusion tbody th") == order
    assert [*map(number, texts(page, ".confusion tbody td"))] == matrix.ravel().tolist()
    wrong, shares = ~np.eye(3, dtype=bool), matrix / matrix.sum(1, keepdims=True)
    mistakes = matrix[wrong][np.argsort(-shares[wrong])].tolist()
    assert [*map(number, texts(page, ".confusions td:nth-child(3)"))] == mistakes
    f1 = sorted(oracle.f1_score(truth, guess, average=None))
    assert [x.split()[0] for x in texts(page, ".classes td:nth-child(5)")] == [
        f"{x:.3f}" for x in f1
    ]
    assert f"{oracle.balanced_accuracy_score(truth, guess):.3f}" in page.inner_text("#answer")
    assert page.evaluate("all('#chart-roc_curve .mark-line path').length") == 3
