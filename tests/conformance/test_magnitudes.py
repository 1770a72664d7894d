"""Numbers at the edge of what a double, or a probability, can be, on every engine."""

import math
from decimal import Decimal

import duckdb
import numpy as np
import polars as pl
import pytest
from backends import PLAIN_SQL, fails_on, not_on_spark, refused
from calls import CALLS, YP
from oracles import NAMES, close, complete, metric

import sqleval
from sqleval import catalog

pytestmark = pytest.mark.one_arrival

FOUR = pl.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.6, 0.4, 0.2]})
SCALED = {
    "evaluate": ("evaluate", {**YP, "metrics": NAMES, "ci": 0.9}),
    "compare": (
        "compare",
        {"label": "y", "score": ["p", "q"], "metrics": ["roc_auc", "mcc", "accuracy", "brier"]},
    ),
    "summarize": ("summarize", {**YP, "over": "f", "weighting": "pairs", "metrics": "mcc"}),
    "best": ("best_threshold", {**YP, "maximize": "mcc"}),
    **{name: CALLS[name] for name in ("multiclass", "gains", "calibration", "roc_curve")},
}


def is_an_amount(verb, name):
    if verb in ("gains", "calibration"):
        return name in ("n", "positives", "flagged")
    return name.removesuffix("_low").removesuffix("_high") in (*catalog.COUNTS, "flagged")


@pytest.mark.slow
@not_on_spark
@pytest.mark.parametrize("call", SCALED)
def test_the_scale_of_weights_does_not_matter(run, call):
    verb, arguments = SCALED[call]
    scales = {"huge": 1e100 / 3, "tiny": 1e-101}
    frame = complete(40).with_columns(q=1 - pl.col("p") if call == "multiclass" else "q")
    scaled = pl.concat(
        frame.with_columns(g=pl.lit(g), w=pl.col("w") * x) for g, x in scales.items()
    )
    result = run(verb, scaled, **arguments, weight="w", by="g")
    want = getattr(sqleval, verb)(frame, **arguments, weight="w")
    for g, scale in scales.items():
        for column in want:
            got = result.filter(g=g)[column.name]
            got = got / scale if is_an_amount(verb, column.name) else got
            assert close(got, column, 1e-7), (g, column.name)


@not_on_spark
@pytest.mark.parametrize(("weight", "words"), [(1e101, "1e100"), (1e-102, "1e-100")])
def test_weights_beyond_that_are_refused(run, weight, words):
    frame = FOUR.with_columns(w=weight)
    for verb, arguments in [("evaluate", {"metrics": "mcc"}), ("roc_curve", {})]:
        with refused(words):
            run(verb, frame, **YP, weight="w", **arguments)


@not_on_spark
@pytest.mark.parametrize("kind", [int, Decimal, str], ids=lambda kind: kind.__name__)
def test_whole_scores_that_doubles_would_tie_are_refused(run, kind):
    def scored(start):
        return pl.DataFrame({"y": [0, 0, 1, 1], "p": [kind(start + i) for i in range(4)]})

    assert run("evaluate", scored(2**53 - 4), **YP, metrics="roc_auc")["roc_auc"].item() == 1
    with refused('"p"'):
        run("evaluate", scored(-(2**60)), **YP, metrics="roc_auc")


@not_on_spark
def test_rounding_never_carries_a_metric_out_of_its_range(run):
    random, n = np.random.default_rng(0), 400
    y, g = np.arange(n) % 2, np.arange(n) // 10
    p = (np.where(g % 2, y, 1 - y) + random.random(n)) / 2  # all right, or all wrong
    frame = pl.DataFrame({"g": g, "y": y, "p": p, "w": random.integers(1, 10, n) / 10})
    result = run("evaluate", frame, **YP, by="g", weight="w", metrics=NAMES, ci=0.9)
    assert close(result["roc_auc"], [0, 1] * 20)
    for name in NAMES:
        known = catalog.find(name)
        values = pl.concat(result[name + end] for end in ("", "_low", "_high")).drop_nulls()
        assert all(known.low <= value <= known.high for value in values), name


@not_on_spark
def test_probabilities_are_clipped_but_rank_as_they_are(run):
    frame = pl.DataFrame({"y": [1, 0, 1, 0, 1], "p": [1.00009, 1.00001, -1e-5, -9e-5, 0.4]})
    names = ["brier", "log_loss", "ece"]
    row = run("evaluate", frame, **YP, metrics=["roc_auc", "tp", *names]).row(0)
    clipped = [metric(name, frame["y"], frame["p"].clip(0, 1)) for name in names]
    assert close(row[3:], [4 / 6, 1, *clipped])
    for strategy in ("uniform", "quantile"):
        bins = run("calibration", frame, **YP, bins=2, strategy=strategy)
        assert close(bins["mean_score"], [0.4 / 3, 1])
        assert bins["low"].min() >= 0 and bins["high"].max() <= 1
    with refused("probabilities"):
        run("calibration", frame.with_columns(p=pl.col("p") * 1.0001), **YP)


@not_on_spark
def test_class_scores_must_sum_to_one_to_be_probabilities(run):
    frame = pl.DataFrame(
        {"g": [1, 1, 2, 2], "y": [0, 1] * 2, "a": [0.7, 0.25, 0.7, 0.26], "b": [0.25, 0.8] * 2}
    )
    scores = {"label": "y", "score": {0: "a", 1: "b"}}
    result = run("evaluate_multiclass", frame, **scores, by="g")
    assert close(result["log_loss"], [-math.log(0.7 * 0.8) / 2, None])
    assert result["brier"].is_null().to_list() == [False, True]
    assert result["roc_auc"].to_list() == [1, 1]
    with refused("sum to 1.06"):
        run("evaluate_multiclass", frame, **scores, metrics="brier")


@pytest.mark.slow
@not_on_spark
@fails_on("polars-lazy", *PLAIN_SQL, reason="the range of the scores is not known in time")
def test_the_steps_of_a_sweep_span_every_model(run):
    frame = FOUR.with_columns(q=pl.Series([4.0, 2, 1, 0]), r=pl.Series([1, 0, -1, -4]))
    result = run("sweep", frame, label="y", score=["p", "q", "r"], thresholds=3, metrics="f1")
    assert result["threshold"].to_list() == [-4, 0, 4] * 3
    assert result["tp"].to_list() == [2, 2, 0, 2, 2, 1, 2, 1, 0]


@not_on_spark
def test_text_that_is_no_number_is_never_a_score(run):
    frame = FOUR.with_columns(p=pl.Series(["0.9", " 0.6 ", "4e-1", "NaN"]))
    assert run("evaluate", frame, **YP, metrics="roc_auc").row(0) == (3, 2, 1, 0.5)
    with pytest.raises((sqleval.Error, duckdb.Error, pl.exceptions.PolarsError)):
        run("evaluate", frame.with_columns(pl.col("p").replace("NaN", "high")), **YP)
