"""Lists of thresholds and of classes that are long enough to be searched, on every engine."""

import math

import numpy as np
import polars as pl
import pytest
import zeta
from backends import WAREHOUSES, executor, on
from oracles import close
from sklearn import metrics as sk

import sqleval

# Neighbouring doubles, thresholds that are one float32, and the ends of both types' ranges.
THRESHOLDS = sorted(
    {*(i / 70 for i in range(-5, 75)), math.nextafter(0.1, 1), 0.7 + 1e-12, 1e-7, 1e300, -1e39}
    | {math.inf, -math.inf}
)
directions = pytest.mark.parametrize("direction", ["higher", "lower"])
widths = pytest.mark.parametrize("dtype", ["float64", "float32"])


def check_thresholds(run, direction, dtype="float64", thresholds=THRESHOLDS):
    kind = np.dtype(dtype).type
    fits = [t for t in thresholds if abs(t) < 6e4 or math.isinf(t)]
    edges = np.array(fits[:: len(fits) // 80 + 1] + fits[-1:], dtype)
    near = [np.nextafter(edges[1:-1], kind(end)) for end in (-9, 9)]
    scores = np.concatenate([edges, edges[::2], *near, np.array([-0.0, math.nan], dtype)])
    labels = np.arange(len(scores)) % 3 == 0
    frame = pl.DataFrame({"y": labels.astype(int), "p": scores})
    arguments = {"thresholds": thresholds, "direction": direction, "metrics": "tp"}
    result = run("sweep", frame, label="y", score="p", **arguments)
    assert result["threshold"].to_list() == thresholds
    cuts = np.array([float(kind(t)) if abs(t) < 6e4 else t for t in thresholds])[:, None]
    flags = scores >= cuts if direction == "higher" else scores <= cuts
    assert result["tp"].to_list() == (flags & labels).sum(1).tolist()
    assert result["fp"].to_list() == (flags & ~labels).sum(1).tolist()


@directions
def test_many_thresholds(run, direction):
    check_thresholds(run, direction)


@on("polars", "duckdb", "to_sql", "dbt", "macros", *(w for w in WAREHOUSES if w != "sqlite"))
@directions
def test_many_thresholds_of_a_float32(run, direction):
    check_thresholds(run, direction, "float32")


@on("polars", "duckdb")
def test_many_thresholds_of_a_float16(run):
    check_thresholds(run, "lower", "float16")


@on("postgres", "clickhouse", "trino")
@widths
def test_many_thresholds_in_plain_sql(run, dtype):
    check_thresholds(executor(run), "lower", dtype)


@pytest.mark.xdist_group("zetasql")
def test_many_thresholds_in_zetasql():
    def run(verb, frame, **arguments):
        return zeta.execute(sqleval.to_sql(verb, "preds", dialect="bigquery", **arguments), frame)

    check_thresholds(run, "lower")


@on("polars", "duckdb", *WAREHOUSES)
def test_the_most_thresholds(run):
    check_thresholds(run, "higher", thresholds=[i / 10_000 for i in range(10_001)])


@on("polars", "duckdb", "to_sql", "sqlite", "postgres", "clickhouse")
def test_many_class_columns(run):
    dice, classes = np.random.default_rng(0), range(40)
    votes = dice.integers(1, 6, (200, len(classes)))
    scores, labels = votes / votes.sum(1, keepdims=True), np.arange(200) % len(classes)
    frame = pl.DataFrame(scores, [f"p{i}" for i in classes]).with_columns(y=labels)
    names = ["roc_auc", "accuracy", "log_loss"]
    columns = {i: f"p{i}" for i in classes}
    result = run("evaluate_multiclass", frame, label="y", score=columns, metrics=names)
    want = [
        sk.roc_auc_score(labels, scores, multi_class="ovr"),
        sk.accuracy_score(labels, scores.argmax(1)),
        sk.log_loss(labels, scores),
    ]
    assert close(result.select(names).row(0), want)


@on("polars", "duckdb", "to_sql", "sqlite", "postgres", "clickhouse")
def test_many_requirements_each_keep_their_own_value(run):
    frame = pl.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.6, 0.6, 0.1]})
    require = [f"n > {i}" for i in range(10)] + [f"roc_auc > {i / 10}" for i in range(10)]
    result = run("check", frame, label="y", score="p", require=require)
    assert result["requirement"].to_list() == require
    assert result["value"].to_list() == [4] * 10 + [0.875] * 10
    assert result["status"].to_list() == ["pass"] * 4 + ["fail"] * 6 + ["pass"] * 9 + ["fail"]
    top = run("gains", pl.concat([frame] * 5), label="y", score="p", top=list(range(1, 21)))
    assert top["flagged"].to_list() == list(range(1, 21))
