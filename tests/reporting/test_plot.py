"""Single charts: the data that each draws, and the files that --plot writes."""

import datetime as dt
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as oracle
from typer.testing import CliRunner

import sqleval
from sqleval import plot
from sqleval.cli.commands import build
from sqleval.planning.result import Result
from sqleval.plot import export, standalone, style

MARKUP = "</svg> a.b[0] \"q\" 'r' \\"
COSTS = {"cost_fp": 1, "cost_fn": 5}

random = np.random.default_rng(0)
Y = random.random(600) < 0.3
P = (1 / (1 + np.exp(1 - 2 * Y - random.normal(size=600)))).round(2)
FRAME = pl.DataFrame({"y": Y, "p": P, "q": P**2, "g": random.integers(0, 3, 600)})


def drawn(chart):
    """The chart's rows. Making the spec also checks it against Vega-Lite's schema."""
    rows = max(chart.to_dict()["datasets"].values(), key=len)
    return pl.DataFrame(rows, infer_schema_length=None)


def texts(svg):
    return {node.text for node in ElementTree.fromstring(svg).iter() if node.text}


def run(*words, input=None):
    return CliRunner().invoke(build(list(words)), words, input=input, catch_exceptions=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", plot.__all__)
def test_every_chart_renders_groups_and_models_as_text(name):
    frame = FRAME.with_columns(pl.col("g").replace_strict([0, 1, 2], [MARKUP, "b", None]))
    frame = frame.rename({"g": f"g{MARKUP}", "q": "<b>q.r</b>"})
    arguments = {"label": "y", "score": ["p", "<b>q.r</b>"], "by": f"g{MARKUP}"}
    frame = frame.with_columns(t=pl.int_range(pl.len()) % 2, s=pl.col("p") > 0.5)
    own = {
        "best_threshold": COSTS,
        "contrast": {"across": "s"},
        "explain": {"across": "s", "over": "t"},
    }
    if name == "drift":
        arguments = {"columns": arguments["score"], "by": arguments["by"], "over": "t"}
    if name == "rules":  # It has no models, so the name is that of a rule's column.
        frame = frame.with_columns(pl.col("<b>q.r</b>") > 0.5)
        arguments = {"label": "y", "across": "<b>q.r</b>", "by": arguments["by"]}
    chart = getattr(plot, name)(frame, **arguments, **own.get(name, {}))
    shown = "\n".join(texts(export.render(chart, "svg")))
    for expected in (f"by g{MARKUP}", "</svg> a.b[0]", "(missing)", "<b>q.r</b>"):
        assert expected in shown


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(plot.__all__) - {"explain"}))
def test_no_rows_give_an_empty_chart(name):
    scored = {"label": "y", "score": "p"}
    given = {
        "best_threshold": scored | COSTS,
        "contrast": scored | {"across": "y"},
        "overlap": scored | {"score": ["p", "q"]},
        "drift": {"columns": "p", "over": "y"},
        "rules": {"label": "y", "across": "s"},
    }.get(name, scored)
    chart = getattr(plot, name)(FRAME.with_columns(s=True).clear(), by="g", **given)
    assert f"{standalone.CHARTS[name].title} by g" in texts(export.render(chart, "svg"))


def test_curves_hold_the_points_of_scikit_learn():
    fpr, tpr, _ = oracle.roc_curve(Y, P, drop_intermediate=False)
    roc = drawn(plot.roc_curve(FRAME, label="y", score="p"))
    np.testing.assert_allclose(roc.select("x", "y"), np.c_[fpr, tpr])
    precision, recall, _ = oracle.precision_recall_curve(Y, P)
    pr = drawn(plot.pr_curve(FRAME, label="y", score="p"))
    np.testing.assert_allclose(pr.select("x", "y"), np.c_[recall, precision][-2::-1])


def test_a_long_curve_is_thinned_to_within_a_pixel():
    generator = np.random.default_rng(1)
    y = generator.random(50_000) < 0.05
    frame = pl.DataFrame({"y": y, "p": generator.normal(size=len(y)) + 2 * y})
    curve = sqleval.roc_curve(frame, label="y", score="p")
    thin = drawn(standalone.draw("roc_curve", Result.of_frame(curve), {}))
    assert thin.height < 1300
    along = curve["fpr"] + curve["tpr"]
    assert (
        np.abs(np.interp(along, thin["x"] + thin["y"], thin["y"]) - curve["tpr"].to_numpy()).max()
        < 1 / 500
    )


def test_gains_lift_calibration_and_sweep_draw_their_verbs():
    arguments = {"label": "y", "score": "p"}
    table = sqleval.gains(FRAME, bands=4, **arguments)
    quarters = [0.25, 0.5, 0.75, 1]
    gains, lift = (drawn(f(FRAME, bands=4, **arguments)) for f in (plot.gains, plot.lift))
    assert gains.select("x", "y").rows() == [(0, 0), *zip(quarters, table["recall"])]
    assert lift.select("x", "y").rows() == [*zip(quarters, table["lift"])]
    assert drawn(plot.gains(FRAME, top=[50, 10], **arguments))["x"].to_list() == [10, 50]

    bins = sqleval.calibration(FRAME, ci=0.95, **arguments)
    assert (
        drawn(plot.calibration(FRAME, **arguments)).select("x", "y", "low", "high").rows()
        == bins.select("mean_score", "rate", "rate_low", "rate_high").rows()
    )
    swept = drawn(plot.sweep(FRAME, thresholds=[0.3], metrics=["f1", "a.b = 2 * tp"], **arguments))
    assert swept["y"].to_list() == pytest.approx(
        [oracle.f1_score(Y, P >= 0.3), 2 * sum(Y[P >= 0.3])]
    )


def test_a_matrix_of_many_classes_keeps_the_weakest_and_what_it_is_taken_for():
    # Class 59 is small and weak, and class 0 has the most misses. From 100 they are strays.
    cells = [(i, i, 200 - i) for i in range(59)] + [(59, 58, 20), (59, 59, 10), (0, 40, 50)]
    cells += [(100 + i, 1, 1) for i in range(30)]
    frame = pl.DataFrame(cells, ["y", "p", "cases"], orient="row")
    chart = plot.confusion(frame, label="y", prediction="p", count="cases")
    assert chart.title.subtitle[1] == "20 of 90 classes: the weakest, and what they are taken for."
    shown = drawn(chart).filter(pl.col("n") > 0).select("actual", "predicted", "n", "share")
    assert {("59", "58", 20, 2 / 3), ("0", "40", 50, 0.2), ("100", "1", 1, 1)} <= set(shown.rows())


@pytest.mark.parametrize(
    ("name", "own"),
    [("confusion", {}), ("calibration", {}), ("overlap", {"score": ["p", "q"]})],
)
def test_weighted_cases_are_whole_unless_they_would_be_lost(name, own):
    def counts(weight):
        frame = FRAME.with_columns(w=weight)
        chart = getattr(plot, name)(frame, **{"label": "y", "score": "p", "weight": "w"} | own)
        return [n for n in drawn(chart)["n"] if n]

    assert {n % 1 for n in counts(1.37)} == {0}
    assert sum(counts(1e-5)) == pytest.approx(sum(counts(1.0)) * 1e-5, rel=0.05)


@pytest.mark.parametrize(
    ("name", "scores", "tick"),
    [
        ("distribution", 500 + 300 * P, "600"),
        ("distribution", 1e5 * (1 + P), "140,000"),
        ("distribution", 1e-6 * (1 + P), "1.4e-6"),
        ("distribution", 10 * P - 12, "\N{MINUS SIGN}8"),
        ("distribution", 0.999 + 0.0009 * P, "0.9994"),
        ("distribution", 1e5 * P**12, "100,000"),
        ("sweep", 1e5 * (1 + P), "140,000"),
    ],
)
def test_an_axis_of_scores_reads_plainly_at_any_size(name, scores, tick):
    chart = getattr(plot, name)(FRAME.with_columns(p=scores), label="y", score="p")
    assert tick in texts(export.render(chart, "svg"))


def test_charts_of_change_name_what_they_are_measured_from():
    frame = FRAME.with_columns(model=pl.format("2026-W{}", pl.int_range(600) // 200 + 9))
    scored = {"label": "y", "score": "p", "across": "g"}
    watched = {"columns": "p", "over": "model"}
    for chart, expected in [
        (plot.explain(frame, **scored, over="model"), "From 2026-W10 to 2026-W11."),
        (plot.contrast(frame, **scored), "less that of all cases"),
        (plot.contrast(frame, **scored, reference=2), "Segments of g are set against g: 2."),
        (plot.drift(frame, **watched), "The reference is 2026-W9."),
        (plot.drift(frame, **watched, reference="2026-W11"), "The reference is 2026-W11."),
    ]:
        assert expected in texts(export.render(chart, "svg"))


def test_a_budget_of_the_lowest_scores_is_not_called_the_top():
    chart = plot.evaluate(FRAME, label="y", score="p", top=50, direction="lower")
    assert chart.title.subtitle[0] == "p predicting y, flagging the lowest-scoring 50 cases."


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("scores", [P, P**12, np.where(P > 0.9, np.inf, P * 50 - 20), P * 0 + 7])
def test_distribution_is_a_histogram_of_each_class(scores, direction):
    frame = FRAME.with_columns(p=scores)
    bars = drawn(plot.distribution(frame, label="y", score="p", direction=direction))
    for outcome, members in [("Positives", scores[Y]), ("Negatives", scores[~Y])]:
        own = bars.filter(outcome=outcome)
        side = "right" if direction == "higher" else "left"
        counts = np.bincount(np.searchsorted(own["x"][1:], members, side), minlength=own.height)
        np.testing.assert_allclose(own["y"], counts / len(members))
    assert len(set(scores)) == 1 or bars["y"].max() < 0.4


def test_cost_curve_and_its_minimum():
    curve = drawn(plot.best_threshold(FRAME, label="y", score="p", **COSTS))

    def cost(threshold):
        return 5 * sum(Y & (threshold > P)) + sum(~Y & (threshold <= P))

    finite = curve.drop_nulls("threshold")
    assert finite["y"].to_list() == [cost(threshold) for threshold in finite["threshold"]]
    assert curve.filter("cheapest")["y"].to_list() == [min(map(cost, P))]


@pytest.mark.parametrize(("metric", "descending"), [("roc_auc", False), ("brier", True)])
def test_groups_are_drawn_worst_first(metric, descending):
    frame = FRAME.with_columns(model=pl.int_range(600) % 30)  # a group may be called "model"
    arguments = {"label": "y", "score": "p", "by": "model", "metrics": metric}
    chart = plot.evaluate(frame, **arguments)
    assert "The 20 worst of 30 groups" in " ".join(chart.title.subtitle)
    table = sqleval.evaluate(frame, ci=0.95, **arguments).with_columns(pl.col("model").cast(str))
    worst = table.sort(metric, descending=descending, maintain_order=True).head(20)
    assert (
        drawn(chart).sort("place").select("panel", "value", "low", "high").rows()
        == worst.select("model", metric, f"{metric}_low", f"{metric}_high").rows()
    )


def test_times_are_drawn_as_stored():
    times = [dt.datetime(2024, 1, day) for day in (1, 2)]
    when = pl.col("g").replace_strict([0, 1, 2], [*times, None]).dt.replace_time_zone("Asia/Tokyo")
    chart = plot.evaluate(FRAME.with_columns(when), label="y", score="p", by="g", metrics="f1")
    assert drawn(chart)["time"].cast(pl.Datetime("ms")).to_list() == times
    assert "Cases with no date are not drawn." in chart.title.subtitle


@pytest.mark.parametrize(
    ("verb", "suffix", "start"), [("roc-curve", "png", b"\x89PNG"), ("evaluate", "svg", b"<svg")]
)
def test_plot_draws_the_result_that_is_printed(tmp_path, verb, suffix, start):
    words = [verb, "-", "--label", "y", "--score", "p", "--by", "g", "--format", "csv"]
    path = tmp_path / f"chart.{suffix}"
    done = run(*words, "--plot", str(path), input=FRAME.write_csv())
    assert set(pl.read_csv(done.stdout.encode())["g"]) == {0, 1, 2}
    assert path.read_bytes().startswith(start)


def test_a_chart_that_cannot_be_made_is_refused_before_the_query(monkeypatch):
    words = ["missing.csv", "--label", "y", "--score", "p"]
    with pytest.raises(sqleval.Error, match=r"\.png, \.svg or \.html"):
        run("gains", *words, "--plot", "chart.gif")
    monkeypatch.setitem(sys.modules, "altair", None)
    for call in (
        lambda: run("gains", *words, "--plot", "a.png"),
        lambda: run("report", *words, "-o", "a.html"),
        lambda: plot.roc_curve("missing.csv", label="y", score="p"),
    ):
        with pytest.raises(sqleval.Error, match=r'pip install "\.\[plot\]"'):
            call()


def test_help_imports_no_engine_and_nothing_that_draws():
    command = [sys.executable, "-X", "importtime", "-m", "sqleval", "report", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "--title" in done.stdout and "sqleval.reporting" in imported
    assert not imported & {"altair", "vl_convert", "polars", "duckdb"}


def test_charts_side_by_side_keep_their_colours():
    arguments = {"label": "y", "score": "p"}
    groups = plot.evaluate(FRAME, label="y", score=["p", "q"], by="g")
    chart = plot.roc_curve(FRAME, **arguments) | plot.distribution(FRAME, **arguments) | groups
    svg = export.render(chart, "svg")
    for colour in (*style.CLASSES.values(), *style.PALETTE[:2]):
        assert re.search(f'role-mark[^>]*>(<path[^>]*>)*<path[^>]*"{colour}"', svg), colour


def test_a_curve_is_titled_with_its_exact_area(tmp_path):
    words = ["-", "--label", "y", "--score", "p", "--max-points", "3", "--format", "csv", "--plot"]
    done = run("pr-curve", *words, str(path := tmp_path / "chart.svg"), input=FRAME.write_csv())
    assert done.stdout.startswith("threshold,recall,precision\n")
    assert f"Average precision {oracle.average_precision_score(Y, P):.3f}" in texts(
        path.read_text()
    )
    chart = plot.roc_curve(FRAME, label="y", score="p", by="g", max_points=3, engine="duckdb")
    areas = [oracle.roc_auc_score(Y[rows], P[rows]) for g in range(3) for rows in [FRAME["g"] == g]]
    assert chart.title.subtitle[1:] == [f"ROC AUC {x:.3f} for {g}" for g, x in enumerate(areas)]


@pytest.mark.parametrize("name", ["roc_curve", "distribution", "best_threshold"])
def test_each_class_is_drawn_against_the_rest(name):
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], 600)
    own = COSTS if name == "best_threshold" else {}
    chart = getattr(plot, name)(label=FRAME["g"], score=scores, **own)
    assert set(drawn(chart)["panel"]) == {"0", "1", "2"}


@pytest.mark.parametrize("name", ["class", "model"])
def test_a_columns_name_does_not_give_it_a_role(name):
    frame = FRAME.rename({"g": name})
    periods = plot.bands(frame, label="y", score="p", over=name)
    assert periods.title.text == "Bands of scores"
    groups = plot.confusion(frame, label="y", score={False: "q", True: "p"}, by=name)
    assert groups.title.text == f"Confusion matrix by {name}"
    assert groups.title.subtitle[0] == "Class scores predicting y."
