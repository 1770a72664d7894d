"""best_threshold with intervals, and with folds of its own making."""

import numpy as np
import polars as pl
import pytest
from backends import ENGINES, not_on_spark, on
from oracles import close, sample, usable
from scipy.special import expit

import sqleval
from sqleval.catalog import COUNTS

YP = {"label": "y", "score": "p"}


@on(*ENGINES, "to_sql")
@pytest.mark.parametrize(
    ("metric", "bound", "columns"),
    [
        ("precision", 0.5, {"weight": "w", "count": "k"}),
        pytest.param("mcc", 0.25, {}, marks=not_on_spark),
    ],
)
def test_a_constraint_holds_for_the_whole_interval_of_evaluate(run, metric, bound, columns):
    frame, options = sample(), {**YP, **columns, "ci": 0.9, "metrics": [*COUNTS, metric, "recall"]}
    got = run(
        "best_threshold", frame, **options, maximize="recall", subject_to=f"{metric} >= {bound}"
    )
    each = [
        sqleval.evaluate(frame, **options, threshold=at).with_columns(threshold=at)
        for at in usable(frame)["p"].unique()
    ]
    allowed = pl.concat(each).filter(pl.col(f"{metric}_low") >= bound)
    assert allowed.height < pl.concat(each).filter(pl.col(metric) >= bound).height
    want = allowed.sort("recall", "threshold").tail(1)
    assert close(got.row(0), want[got.columns].row(0))


def test_a_sure_threshold_keeps_its_promise_on_new_cases():
    random, trials, n = np.random.default_rng(0), 200, 3000
    p = expit(random.normal(0, 2, trials * n))
    frame = pl.DataFrame({"g": np.repeat(range(trials), n), "p": p, "y": random.random(len(p)) < p})
    options = {"by": "g", "maximize": "recall", "subject_to": "precision >= 0.9"}
    missed = [
        np.mean([p[p >= at].mean() < 0.9 for at in result["threshold"]])
        for result in (sqleval.best_threshold(frame, **YP, **options, ci=ci) for ci in (None, 0.95))
    ]
    assert missed[0] > 0.4
    assert missed[1] <= 0.05


@on(*ENGINES, "to_sql")
@pytest.mark.parametrize(
    "columns", [{"weight": "w"}, pytest.param({"count": "k"}, marks=not_on_spark)]
)
def test_made_folds_are_the_same_in_any_engine_and_order(run, columns):
    frame, options = sample(seed=1), {**YP, **columns, "maximize": "f1", "fold": 5, "metrics": []}
    got = run("best_threshold", frame.sample(fraction=1, shuffle=True, seed=0), **options)
    want = sqleval.best_threshold(frame, **options)
    assert got["fold"].to_list() == [1, 2, 3, 4, 5]
    assert close(got.drop("n_missing").rows(), want.drop("n_missing").rows())
    whole = sqleval.evaluate(frame, **YP, **columns, metrics=COUNTS)
    assert close((got["tp"] + got["fn"]).sum(), (whole["tp"] + whole["fn"]).item())
    assert close((got["fp"] + got["tn"]).sum(), (whole["fp"] + whole["tn"]).item())
    assert got["n_missing"].sum() == whole["n_missing"].item()


@pytest.mark.parametrize("form", ["distinct", "tied", "tallied"])
def test_made_folds_show_that_a_threshold_on_noise_is_worthless(form):
    random, n = np.random.default_rng(0), 200 * 300
    p = random.random(n).round(9 if form == "distinct" else 1)
    frame = pl.DataFrame({"g": np.repeat(range(200), 300), "p": p, "y": random.random(n) < 0.5})
    options = {**YP, "by": "g", "maximize": "youden"}
    if form == "tallied":
        frame, options["count"] = frame.group_by("g", "p", "y").len(), "len"
    assert sqleval.best_threshold(frame, **options)["youden"].mean() > 0.03
    assert abs(sqleval.best_threshold(frame, **options, fold=5)["youden"].mean()) < 0.012


def test_arrays_of_a_few_cases_fill_every_fold():
    cases = {"label": [0, 0, 0, 1, 1, 1], "score": [0.1, 0.2, 0.6, 0.4, 0.8, 0.9]}
    result = sqleval.best_threshold(**cases, maximize="f1", fold=5, ci=0.9)
    assert result.select(pl.sum_horizontal(COUNTS)).to_series().to_list() == [1, 1, 2, 1, 1]
    with pytest.raises(sqleval.Error, match="whole number of at least 2"):
        sqleval.best_threshold(**cases, maximize="f1", fold=1)
