"""Tallies are a stored format: the same on every engine, and whole when read back."""

import math
from decimal import ROUND_FLOOR, Decimal

import polars as pl
import pytest
from backends import not_on_spark, refused
from oracles import close, sample

import sqleval

YP = {"label": "y", "score": "p"}
STORED = {"label": "label", "score": "score", "count": "count"}

# These values are the format. A change to the cells would part new tallies from stored ones.
GRID = {
    -math.inf: -math.inf,
    -7.31234: -7.312255859375,
    -7.3: -7.3,
    0.0: 0.0,
    1e-30: float.fromhex("0x1.4484p-100"),
    0.1: 0.1,
    0.12345: float.fromhex("0x1.f9a8p-4"),
    0.5: 0.5,
    0.87655: 1 - float.fromhex("0x1.f9a8p-4"),
    0.9: 0.9,
    1 - 2**-40: 1 - 2**-40,
    1.0: 1.0,
    1234567.0: 1234560.0,
    1e300: 1e300,
}


def test_the_grid(run):
    frame = pl.DataFrame({"y": 1, "p": list(GRID)})
    assert run("tally", frame, **YP, approximate=True)["score"].to_list() == list(GRID.values())


def test_the_columns(run):
    frame = pl.DataFrame(
        {"y": ["yes", "yes", "no", None, "no"], "p": [0.5, 0.5, 0.5, 0.1, None], "g": 7}
    )
    result = run("tally", frame, **YP, by="g", direction="lower")
    assert result.columns == ["g", "label", "score", "count"]
    assert result.rows() == [(7, 0, 0.5, 1), (7, 1, 0.5, 2), (7, None, None, 2)]


@pytest.mark.slow
@pytest.mark.parametrize("weight", [None, "w"])
def test_stacked_tallies_equal_the_rows(run, weight):
    frame = sample().with_columns(
        p=pl.when(pl.col("q") > 0.1).then("p"),
        w=pl.when(pl.col("q") < 0.9).then(pl.col("w").round()),
    )
    tallies = [
        run("tally", part, **YP, by=["g", "f"], count="k", weight=weight)
        for part in (frame[:100], frame[100:])
    ]
    got = run("evaluate", pl.concat(tallies), **STORED, by="g", ci=0.95)
    want = sqleval.evaluate(frame, **YP, by="g", count="k", weight=weight, ci=0.95)
    assert want["n_missing"].min() > 0
    assert close(got[:, 1:].rows(), want[:, 1:].rows())


def test_approximate_evaluate_equals_its_tally(run):
    frame = sample().with_columns(p=pl.col("p") + pl.col("q") * 1e-6 * (1 - pl.col("p")))
    options = {"metrics": ["roc_auc", "average_precision", "roc_auc_error"]}
    got = run("evaluate", frame, **YP, weight="w", approximate=True, **options)
    stored = run("tally", frame, **YP, weight="w", approximate=True)
    assert close(got.row(0), sqleval.evaluate(stored, **STORED, **options).row(0))
    exact = sqleval.evaluate(frame, **YP, weight="w", **options)
    assert 0 < abs(got["roc_auc"].item() - exact["roc_auc"].item()) <= got["roc_auc_error"].item()


def rounded_down(score, digits):
    """Between a half and one, the digits are those of the distance from one."""
    exact = Decimal(str(score))
    size = 1 - abs(exact) if 0.5 < abs(exact) < 1 else abs(exact)
    return float(exact.quantize(Decimal(1).scaleb(size.adjusted() - digits + 1), ROUND_FLOOR))


@not_on_spark
@pytest.mark.parametrize("digits", [2, 3, 4])
def test_a_coarser_grid_rounds_down(run, digits):
    scores = [-7.3126, -0.7, 0.0, 1.23456e-7, 0.001, 0.1, 0.29, 0.34567, 0.5, 0.57, 0.76543]
    scores += [0.9, 0.99, 0.9987654, 1.0, 10.0, 45678.0]
    frame = pl.DataFrame({"g": range(len(scores)), "y": 1, "p": scores})
    result = run("tally", frame, **YP, by="g", approximate=digits)
    assert result["score"].to_list() == [rounded_down(score, digits) for score in scores]


@not_on_spark
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_short_decimals_keep_their_side_of_a_threshold(run, direction):
    scores = [i / 10_000 for i in range(0, 10_001, 37)]
    frame = pl.DataFrame({"y": 1, "p": scores})
    stored = run("tally", frame, **YP, approximate=True, direction=direction)
    assert stored["score"].to_list() == scores


@not_on_spark
def test_scores_that_the_grid_cannot_tell_apart_are_refused(run):
    frame = sample(seed=1).with_columns(p=1.7e9 + 3600 * pl.col("p"))
    for verb, arguments in [("evaluate", {"metrics": "roc_auc"}), ("tally", {})]:
        with refused("too close together"):
            run(verb, frame, **YP, approximate=True, **arguments)
