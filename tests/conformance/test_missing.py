"""What counts as missing, and that no row or group goes without a trace, on every engine."""

import math
from fractions import Fraction

import polars as pl
import pytest
from backends import executor, fails_on, not_on_spark, on, through_sql
from brute_force import best, table
from oracles import close, complete, metric

import sqleval

YP = {"label": "y", "score": "p"}
NAN = math.nan
# Group b has lost all its scores.
LOST = pl.DataFrame({"g": list("aaabb"), "y": [1, 0, 1, 1, 0], "p": [0.9, 0.2, NAN, None, NAN]})


@pytest.mark.parametrize("dtype", [pl.Float64, pl.Float32], ids=str)
def test_nan_is_missing_in_every_role(run, dtype):
    good = complete(40).select("y", "p", "k", w=pl.col("f") + 1).cast(dtype)
    lost = [good.head(1).with_columns(k=1).with_columns(**{name: NAN}) for name in good.columns]
    frame = pl.concat([part.cast(dtype) for part in (good, *lost)])
    row = run("evaluate", frame, **YP, count="k", weight="w", metrics="roc_auc").row(0)
    auc = metric("roc_auc", good["y"], good["p"], (good["k"] * good["w"]).cast(float))
    assert close(row, (good["k"].sum(), (good["k"] * good["y"]).sum(), 4, auc))


@not_on_spark
def test_a_nan_class_is_missing(run):
    frame = pl.DataFrame({"y": [1, 2, 3, NAN, NAN], "c": [1, 1, NAN, 2, NAN]}, strict=False)
    result = run("evaluate_multiclass", frame, label="y", prediction="c", metrics="accuracy")
    assert result.row(0) == (2, 3, 0.5, 2)


@on("postgres")
def test_nan_in_a_numeric_column(run):
    run.con.execute(
        "CREATE TEMP TABLE nans AS SELECT y::numeric, p::numeric, w::numeric, g::numeric FROM"
        " (VALUES ('1', '0.9', '1', 'NaN'), ('0', '0.1', '1', NULL), ('0', 'NaN', '1', NULL),"
        " ('NaN', '1', '1', NULL), ('0', '1', 'NaN', NULL)) AS v (y, p, w, g)"
    )
    arguments = {**YP, "weight": "w", "by": "g", "metrics": "roc_auc"}
    assert sqleval.evaluate("nans", **arguments, con=run.con).rows() == [(None, 2, 1, 3, 1)]
    plain = sqleval.to_sql("evaluate", "nans", **arguments, dialect="postgres")
    assert run.con.execute(plain).fetchall() == [(None, 2, 1, 3, 1, 0)]


def check_float_keys(run):
    frame = pl.DataFrame(
        {
            "g": [-0.0, 0.0, NAN, None, 1.5, 1.5],
            "y": [1, 0] * 3,
            "p": [0.9, 0.1, 0.2, 0.8, 0.6, 0.6],
        }
    )
    grouped = run("evaluate", frame, **YP, by="g", metrics="roc_auc")
    assert grouped.select("g", "n", "roc_auc").rows() == [(0, 2, 1), (1.5, 2, 0.5), (None, 2, 0)]
    summary = run("summarize", frame, **YP, over="g", metrics="roc_auc")
    assert summary.select("mean", "groups", "groups_undefined").row(0) == (0.5, 3, 0)
    folds = run("best_threshold", frame, **YP, maximize="f1", fold="g")
    assert folds.select("g", "threshold").rows() == [(0, 0.2), (1.5, 0.2), (None, 0.6)]


@not_on_spark
@fails_on("csv", reason="keys that are written differently stay apart, as text")
def test_a_nan_key_is_null_and_zero_has_no_sign(run):
    check_float_keys(run)


@on("postgres", "sqlite", "clickhouse", "trino")
def test_the_same_keys_in_plain_sql(run):
    check_float_keys(through_sql(executor(run)))


@not_on_spark
def test_a_cost_is_needed_only_for_the_class_that_it_prices(run):
    frame = pl.DataFrame(
        {
            "y": [1, 0, 1, 0, 1, 1, 0],
            "p": [0.9, 0.8, 0.7, 0.3, 0.1, 0.95, 0.95],
            "miss": [100.0, None, 50, NAN, 1, NAN, 7],
            "alarm": [None, 10.0, NAN, 20, -1, 7, None],
        }
    )
    result = run("best_threshold", frame, **YP, cost_fp="alarm", cost_fn="miss")
    assert result.select("threshold", "cost", "cost_flag_all", "n_missing").row(0) == (
        0.7,
        11,
        30,
        2,
    )


@pytest.mark.slow
@not_on_spark
@pytest.mark.parametrize(
    ("verb", "arguments", "figure", "rows"),
    [
        ("sweep", {"thresholds": 3}, "recall", 3),
        ("sweep", {"thresholds": "all"}, "recall", 1),
        ("roc_curve", {}, "tpr", 1),
        ("pr_curve", {"max_points": 2}, "precision", 1),
        ("gains", {"bands": 2}, "rate", 2),
        ("calibration", {"bins": 2, "strategy": "quantile"}, "rate", 2),
        ("best_threshold", {"maximize": "f1"}, "threshold", 1),
        (
            "evaluate_multiclass",
            {"score": {0: "q", 1: "p"}, "average": None, "metrics": "f1"},
            "f1",
            1,
        ),
    ],
    ids=["steps", "all", "roc", "pr", "gains", "bins", "best", "classes"],
)
def test_a_group_with_no_scores_stays(run, verb, arguments, figure, rows):
    result = run(verb, LOST.with_columns(q=1 - pl.col("p")), **YP | arguments, by="g")
    assert result.filter(g="b")[figure].to_list() == [None] * rows
    assert result.filter(g="a")[figure].count() > 0
    if "n_missing" in result.columns:
        assert set(result.select("g", "n_missing").rows()) == {("a", 1), ("b", 2)}


@not_on_spark
def test_a_check_counts_what_was_left_out(run):
    groups = {"at the limit": (9, 1), "beyond": (8, 2), "lost": (0, 10), "small": (1, 1)}
    rows = [(g, 1, p) for g, (n, lost) in groups.items() for p in [0.9] * n + [NAN] * lost]
    frame = pl.DataFrame(rows, ["g", "y", "p"], orient="row")
    arguments = {**YP, "by": "g", "require": "fp = 0", "min_n": 10}
    assert run("check", frame, **arguments).rows() == [
        ("at the limit", "fp = 0", 0, 9, 1, "pass"),
        ("beyond", "fp = 0", 0, 8, 2, "pass"),
        ("beyond", "missing <= 10%", 0.2, 8, 2, "fail"),
        ("lost", "fp = 0", 0, 0, 10, "fail"),
        ("lost", "missing <= 10%", 1, 0, 10, "fail"),
        ("small", "fp = 0", 0, 1, 1, "skipped"),
    ]
    lenient = run("check", frame, **arguments, max_missing=1)
    assert lenient["status"].to_list() == ["pass", "pass", "fail", "skipped"]


@not_on_spark
def test_a_check_of_no_weight_fails(run):
    frame = pl.DataFrame({"y": [1, 0], "p": 0.9, "w": 0.0})
    assert run("check", frame, **YP, weight="w", require="fp = 0")["status"].item() == "fail"


@not_on_spark
def test_a_count_constraint_under_fold_is_for_all_the_rows(run):
    frame = complete(90, seed=1)
    result = run(
        "best_threshold", frame, **YP, maximize="recall", subject_to="flagged <= 30", fold="f"
    )
    assert result.height == 3
    for row in result.to_dicts():
        train = frame.filter(pl.col("f") != row["f"])
        budget = Fraction(30 * train.height, frame.height)
        want = best(train, lambda c, budget=budget: c[0] if c[0] + c[1] <= budget else None)
        assert row["threshold"] == want
        assert [row["tp"], row["fp"]] == table(frame.filter(f=row["f"]), want)[:2]
