"""The report, as a reader gets it: opened in Chromium with no network."""

import datetime as dt
import html
import re
import shutil
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from servers import PASSWORD, need, postgres_server
from sklearn import metrics as oracle
from typer.testing import CliRunner

import sqleval
from sqleval.cli.commands import build
from sqleval.reporting import wording

pytestmark = pytest.mark.xdist_group("browser")

OUTBREAKS = Path(__file__).parents[1] / "fixtures" / "outbreaks.parquet"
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


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need("playwright", found=path, what="chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens HTML from a file, offline. Any request, error or warning fails the test."""
    context, problems = browser.new_context(offline=True, timezone_id="America/Los_Angeles"), []

    def open_page(text, width=1200, ready="body[data-ready]"):
        (path := tmp_path / "opened.html").write_text(text, encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda problem: problems.append(str(problem)))
        page.on("request", lambda sent: sent.url == path.as_uri() or problems.append(sent.url))
        page.goto(path.as_uri())
        page.wait_for_selector(ready)
        return page

    yield open_page
    context.close()
    assert not problems


@pytest.fixture(scope="module")
def two_models():
    return sqleval.report(
        OUTBREAKS, label="outbreak", score=["risk_old", "risk"], by="region", threshold=0.2
    )


def test_moving_the_threshold_gives_the_figures_of_evaluate(opened, two_models):
    page = opened(two_models.html)
    page.get_by_label("Model").first.select_option("risk")
    assert shown(page, "threshold") == 0.2
    for _ in range(3):
        page.get_by_role("slider").press("ArrowRight")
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
        (mark,) = page.evaluate("(name) => views[name].data('marked')", chart)
        assert (mark["x"], mark["y"]) == pytest.approx((expected[x], expected[y]), rel=1e-4)

    page.get_by_label("Cost of a miss").fill("7")
    page.get_by_label("Cost of a false alarm").fill("0.5")
    page.get_by_role("button", name="lowest cost").click()
    cost = 7 * shown(page, "fn") + 0.5 * shown(page, "fp")
    assert number(page.inner_text("#cost")) == number(page.inner_text("#least-cost")) == cost
    assert cost == min(
        page.evaluate("views.cost.data('costs').filter(r => r.series == 'risk').map(r => r.y)")
    )
    page.get_by_label("Cost of a miss").fill("-1")
    assert page.is_visible("#unpriced") and not page.is_visible("#cost")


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


def test_fits_a_phone_and_a_notebook(opened, two_models):
    page = opened(two_models.html, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    widths = page.eval_on_selector_all(".chart svg", "all => all.map(svg => svg.clientWidth)")
    assert len(widths) == 12 and min(widths) > 280

    notebook = opened("<h1>Notebook</h1>" + two_models._repr_html_(), ready="iframe")
    notebook.frames[1].wait_for_selector("body[data-ready]")
    assert shown(notebook.frames[1], "threshold") == 0.2
    assert notebook.evaluate("typeof vegaEmbed") == "undefined"


@pytest.mark.parametrize("dated", [False, True])
def test_names_that_hold_markup_stay_text(opened, dated):
    label, first, second, by = (f"{letter}{MARKUP}" for letter in "yabg")
    groups = [dt.date(2024, 1, day) for day in (1, 2, 3)] if dated else [MARKUP, "__proto__", None]
    frame = pl.DataFrame(
        {
            label: [MARKUP, "other"] * 6,
            first: np.linspace(0, 1, 12),
            second: np.linspace(1, 0, 12),
            by: groups * 4,
        }
    )
    report = sqleval.report(
        frame, label=label, positive=MARKUP, score=[first, second], by=by, title=MARKUP
    )
    page = opened(report.html)
    assert page.title() == page.inner_text("h1") == MARKUP
    assert by in page.inner_text("#segments h2")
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


def test_a_chart_saved_as_html_opens_offline(opened):
    from sqleval.plot import export

    frame = pl.DataFrame(
        {"y": [0, 1, 0, 1], "p": [0.1, 0.8, 0.6, 0.3], MARKUP: ["</script><b>", "b"] * 2}
    )
    chart = sqleval.plot.confusion(frame, label="y", score="p", by=MARKUP)
    page = opened(export.render(chart, "html"), ready="#chart svg")
    assert {"</script><b>", f"Confusion matrix by {MARKUP}"} <= {
        *page.locator("text").all_text_contents()
    }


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
    assert sqleval.report(frame.to_arrow().to_reader(), **arguments).html == str(expected)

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
        ({"cost_fp": "crop_value", "cost_fn": 1}, "must be a number"),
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
    assert page.count("flags 750 of 15,000 cases") == 2
