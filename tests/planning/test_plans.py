"""The tuned plans stay exact where their shortcuts are hardest, and at sizes that choose them."""

import itertools
import math
import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
import sqlglot
from backends import on, planned_as
from brute_force import best, flagged_positives
from oracles import by_counts, close
from sklearn.metrics import average_precision_score, roc_auc_score

import sqleval
from sqleval.planning.sweeps import strategies
from sqleval.verbs.best_threshold import NO_GAIN

pytestmark = pytest.mark.slow

YP = {"label": "y", "score": "p"}
RANKED = {**YP, "metrics": ["roc_auc", "average_precision"]}


def by_sklearn(frame, by=None, weight=None):
    groups = frame.sort(by).partition_by(by) if by else [frame]
    return [
        [
            metric(rows["y"], rows["p"].rank("dense"), sample_weight=weight and rows[weight])
            for metric in (roc_auc_score, average_precision_score)
        ]
        for rows in groups
    ]


def with_scores(scores, groups=1):
    random = np.random.default_rng(0)
    size = len(scores)
    columns = {"y": random.random(size) < 0.3, "p": scores, "w": random.random(size) + 0.5}
    return pl.DataFrame({**columns, "g": random.permutation(size) % groups})


def neighbours(centre, size):
    """Doubles with none between them, some of them twice."""
    steps = np.random.default_rng(1).integers(size // 2, size=size)
    return (np.float64(centre).view(np.int64) + steps).view(np.float64)


# Beside scores far apart, the packed key has no room for the last bits.
FAR = np.array([-1e300, 1e300, -math.inf, 0.0])
CROWDS = {
    "adjacent": neighbours(0.3, 3000),
    "adjacent, among far ones": np.concatenate([neighbours(0.3, 3000), FAR]),
    "adjacent around zero": np.concatenate([neighbours(0.0, 1500), -neighbours(0.0, 1500), FAR]),
    "a narrow band": np.concatenate([0.3 + np.random.default_rng(2).random(3000) * 1e-13, FAR]),
}


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("by", [None, "g"])
@pytest.mark.parametrize("crowd", CROWDS)
def test_scores_a_bit_apart_are_not_tied(local, crowd, by, weight):
    frame = with_scores(CROWDS[crowd], groups=20)
    got = local("evaluate", frame, **RANKED, by=by, weight=weight)
    assert close(got.select(RANKED["metrics"]).rows(), by_sklearn(frame, by, weight))


@pytest.mark.parametrize("crowd", CROWDS)
def test_thresholds_and_placements_keep_every_bit(local, crowd):
    frame = with_scores(CROWDS[crowd], groups=20).with_columns(q=pl.col("p").shuffle(0))
    for verb, arguments in [
        ("best_threshold", {**YP, "maximize": "youden"}),
        ("sweep", {**YP, "thresholds": "all", "metrics": "f1"}),
        ("compare", {"label": "y", "score": ["p", "q"], "metrics": "roc_auc"}),
    ]:
        got = local(verb, frame, by="g", **arguments)
        want = planned_as(strategies.PORTABLE, verb, frame, by="g", engine="duckdb", **arguments)
        if verb == "compare":
            assert close(got["statistic"], want["statistic"])
        else:
            assert got.select("threshold", "tp", "fp").equals(want.select("threshold", "tp", "fp"))


LARGE = 120_000  # past the rows by which a plan is chosen
UNIFORM = np.random.default_rng(3).random(LARGE)
SIZED = {
    "distinct": UNIFORM,
    "repeated": UNIFORM.round(2),
    "repeated at first": np.concatenate([UNIFORM[:105_000].round(1), UNIFORM[105_000:]]),
}


@on("polars", "duckdb", "where", "postgres", "clickhouse", "spark")
@pytest.mark.parametrize("scores", SIZED)
def test_the_plans_that_only_large_tables_get(run, scores):
    frame = with_scores(SIZED[scores], groups=3)
    frame = frame.with_columns(p=pl.when(pl.col("w") < 0.6).then(0.5).otherwise("p"))
    for by, weight in [(None, None), ("g", "w")]:
        got = run("evaluate", frame, **RANKED, by=by, weight=weight)
        assert close(got.select(RANKED["metrics"]).rows(), by_sklearn(frame, by, weight))
    for verb, arguments in [("best_threshold", {"maximize": "youden"}), ("gains", {"bands": 7})]:
        got = run(verb, frame, **YP, **arguments)
        want = planned_as(strategies.PORTABLE, verb, frame, engine="duckdb", **YP, **arguments)
        assert close(got.rows(), want.rows()), verb


@pytest.mark.parametrize("dtype", [pl.Int64, pl.String])
def test_groups_that_a_sample_misses_are_kept(local, dtype):
    frame = with_scores(UNIFORM).with_row_index()
    late = pl.when(pl.col("index") > LARGE - 90).then(pl.col("index") % 3 + 1).otherwise(0)
    frame = frame.with_columns(g=(late.cast(pl.Int64) * 2**40).cast(dtype))
    got = local("evaluate", frame, **RANKED, by="g")
    assert close(got.select(RANKED["metrics"]).rows(), by_sklearn(frame, "g"))


def test_a_false_alarm_never_helps_with_the_metrics_said_to_turn_at_positives():
    worse = {">": lambda a, b: b <= a, "<": lambda a, b: b >= a, "=": lambda a, b: a == b}
    for tp, fp, fn, tn in itertools.product(map(Fraction, (0, 1, 2, 7)), repeat=4):
        if not tn or not tp + fp:  # the highest score is a candidate anyway
            continue
        for wish, names in NO_GAIN.items():
            for name in names:
                before, after = (by_counts(name, tp, fp + i, fn, tn - i) for i in (0, 1))
                if after is not None:
                    assert before is not None, name
                    assert close(before, after) or worse[wish](before, after), name


@pytest.mark.parametrize("name", ["f1", "kappa"])
@pytest.mark.parametrize("weight", [None, "w"])
def test_many_folds_equal_brute_force(local, name, weight):
    frame = with_scores(UNIFORM[:80].round(1), groups=2).with_columns(
        pl.col("w").round(1), f=pl.int_range(80) % 25
    )
    got = local("best_threshold", frame, **YP, by="g", fold="f", weight=weight, maximize=name)
    assert got.height == frame.n_unique(["g", "f"])
    for g, fold, threshold in got.select("g", "f", "threshold").rows():
        others = frame.filter(pl.col("f") != fold, g=g)
        assert threshold == best(others, lambda counts: by_counts(name, *counts), weight)


def test_many_cuts_equal_brute_force(local):
    frame, cuts = with_scores(UNIFORM[:300].round(1)), list(range(1, 300, 7))
    got = local("gains", frame, **YP, top=cuts)
    assert close(got["recall"] * frame["y"].sum(), [flagged_positives(frame, cut) for cut in cuts])


@pytest.mark.parametrize("dialect", strategies.DISTRIBUTED_DIALECTS)
@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("evaluate", {**YP, "ci": 0.95}),
        ("compare", {"label": "y", "score": ["p", "q"]}),
        ("best_threshold", {**YP, "maximize": "f1"}),
        ("gains", YP),
        ("roc_curve", YP),
        ("calibration", {**YP, "strategy": "quantile"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_cluster_never_sorts_all_the_scores_in_one_place(dialect, verb, arguments):
    query = sqlglot.parse_one(sqleval.to_sql(verb, "t", dialect=dialect, **arguments), dialect)
    by_score = [
        window
        for window in query.find_all(sqlglot.exp.Window)
        if (order := window.args.get("order"))
        and "score" in {column.name for column in order.find_all(sqlglot.exp.Column)}
    ]
    assert by_score
    assert all(window.args.get("partition_by") for window in by_score)


IN_THREADS = """
import concurrent.futures, polars as pl, sqleval
rows = pl.scan_parquet("fixtures/outbreaks.parquet")
def auc(_):
    lazy = rows.sqleval.evaluate(label="outbreak", score="risk", by="region", metrics="roc_auc")
    return pl.collect_all([lazy, lazy])[0]["roc_auc"].round(4).to_list()
with concurrent.futures.ThreadPoolExecutor(6) as pool:
    print({tuple(each) for each in pool.map(auc, range(24))})
"""


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_step_that_collects_inside_a_query_does_not_wait_on_itself(threads):
    done = subprocess.run(
        [sys.executable, "-c", IN_THREADS],
        env=os.environ | {"POLARS_MAX_THREADS": threads},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.stdout.strip() == "{(0.8506, 0.8331, 0.8677, 0.8248)}", done.stderr


@pytest.mark.parametrize(("top", "weight"), [(50, None), (0.01, "w")])
@pytest.mark.parametrize("per", [None, "g"])
def test_a_budget_is_exact_where_only_the_highest_are_sorted(local, top, per, weight):
    """One group's scores are all below the others' highest."""
    frame = with_scores(UNIFORM.round(4), groups=5).with_columns(
        pl.col("p") / (1 + (pl.col("g") == 3))
    )
    options = {**YP, "top": top, "per": per, "weight": weight, "metrics": ["tp", "mcc"], "ci": 0.9}
    want = planned_as(strategies.PORTABLE, "evaluate", frame, engine="duckdb", **options)
    assert close(local("evaluate", frame, **options).rows(), want.rows())


@pytest.mark.parametrize("by", [None, "g"])
def test_many_small_models_share_a_query_and_give_their_own_figures(local, by):
    frame = with_scores(UNIFORM[:300], groups=3)
    models = {f"p{i}": pl.col("p").shuffle(i).round(1 + i % 3) for i in range(40)}
    frame = frame.with_columns(**models).with_columns(p3=pl.col("p3").cast(pl.Float32))
    got = local("evaluate", frame, **RANKED | {"score": list(models)}, by=by)
    for name in models:
        want = by_sklearn(frame.with_columns(p=name), by)
        assert close(got.filter(model=name).select(RANKED["metrics"]).rows(), want)


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("by", [None, "s"])
def test_pairs_of_large_tables_keep_their_rows_together(by, weight):
    frame = with_scores(UNIFORM, groups=30_000).with_columns(
        q=(pl.col("p").shuffle(0) + pl.col("y") / 50).round(4), s=pl.format("s{}", pl.col("g") % 3)
    )
    frame = frame.with_columns(pl.col("g").cast(pl.String if by else pl.Int64))
    options = {**RANKED, "score": ["p", "q"], "by": by, "weight": weight, "cluster": "g"}
    want = planned_as(strategies.PORTABLE, "compare", frame, engine="duckdb", **options)
    assert close(sqleval.compare(frame, **options).rows(), want.rows(), 1e-7)
