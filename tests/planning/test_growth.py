"""Cost must grow no faster than the job. These tests measure sizes, and never time."""

import math
import random
import subprocess
import sys

import polars as pl
import pytest
from backends import LOCAL, WAREHOUSES, on
from calls import YP
from oracles import close, metric, parts, sample, with_edge_groups

import sqleval
from sqleval import limits
from sqleval import polars as sp
from sqleval.compile.sql.dialects import DIALECTS
from sqleval.ir.expressions import sql
from sqleval.ir.folding import number
from sqleval.planning.inputs.columns import as_stored

FAMILIES = ["roc_auc", "average_precision", "mcc", "log_loss", "ece"]
LABELS = {
    "text": pl.col("y").replace_strict({1: " Yes", 0: "no"}),
    "bool": pl.col("y").cast(pl.Boolean),
    "int": pl.col("y"),
}


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("weight", [None, "w"])
def test_no_expression_is_large(label, weight):
    frame = sample().with_columns(y=LABELS[label]).lazy()
    for name in FAMILIES:
        query = frame.select(sp.metric(name, "y", "p", weight=weight))
        assert len(query.explain(optimized=False)) < 100_000, name


@pytest.mark.parametrize("label", ["text", "bool"])
@pytest.mark.parametrize("weight", [None, "w"])
def test_expressions_of_any_label_in_select_agg_and_over(label, weight):
    frame = with_edge_groups(sample())
    spelled = frame.with_columns(y=LABELS[label])
    metrics = [sp.metric(name, "y", "p", weight=weight) for name in FAMILIES]

    def want(rows):
        weights = rows[weight] if weight else None
        return [metric(name, rows["y"], rows["p"], weights) for name in FAMILIES]

    for rows in (spelled, spelled.lazy()):
        grouped = rows.group_by("g").agg(metrics).lazy().collect()
        windowed = rows.select("g", *(each.over("g") for each in metrics)).lazy().collect()
        assert windowed.height == frame.height
        for result in (grouped, windowed.unique("g")):
            for group, got in parts(frame, result):
                assert close(got.select(FAMILIES).row(0), want(group))
        (whole,) = rows.select(metrics).lazy().collect().rows()
        assert close(
            whole,
            sqleval.evaluate(frame, **YP, weight=weight, metrics=FAMILIES)[0, FAMILIES].row(0),
        )
        assert rows.clear().select(metrics).lazy().collect().rows() == [(None,) * len(FAMILIES)]
        assert rows.clear().group_by("g").agg(metrics).lazy().collect().is_empty()


def test_an_expression_of_several_families_with_a_constant_weight():
    frame, both = sample(), sqleval.metric("both", "roc_auc + tp + brier")
    want = sqleval.evaluate(frame.with_columns(w=2), **YP, weight="w", metrics=[both])["both"]
    got = frame.select(sp.metric(both, LABELS["text"], "p", weight=pl.lit(2)))["both"]
    assert close(got, want)


@pytest.mark.slow
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_thousand_thresholds_fit_in_256_kb(dialect):
    dice = random.Random(0)
    thresholds = [dice.gauss(0, 1e-3) for _ in range(1000)]
    text = sqleval.to_sql("sweep", "t", **YP, by="g", thresholds=thresholds, dialect=dialect)
    assert len(text) < 256_000


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "clickhouse", "spark", "trino"])
def test_more_thresholds_bring_no_more_cases(dialect):
    def cases(count):
        thresholds = [i / count for i in range(count)]
        return sqleval.to_sql("sweep", "t", **YP, thresholds=thresholds, dialect=dialect).count(
            "WHEN"
        )

    assert cases(100) == cases(10_001)


def test_a_list_is_narrowed_as_one_threshold_is():
    for size in (0.0, 1e-45, 1e-44, 2e-44, 0.7, 3.39e38, 3.4e38, 1e39, math.inf):
        for value in (size, -size):
            assert as_stored(value, "float32") == number(sql("as_stored($x, true)", x=value))


def test_duckdb_cannot_copy_every_class_into_every_filter():
    def fences(count):
        columns = {i: f"p{i}" for i in range(count)}
        return sqleval.to_sql("evaluate_multiclass", "t", label="y", score=columns).count("OFFSET")

    assert fences(3) == 0 < fences(40)


GRIDS = {
    "sweep": ({**YP, "thresholds": 7}, 7),
    "calibration": ({**YP, "bins": 7}, 7),
    "gains": ({**YP, "bands": 7}, 7),
    "confusion": ({"label": "k", "prediction": "k"}, 16),
}


@on(*LOCAL, "polars-lazy", *(name for name in WAREHOUSES if name != "spark"))
@pytest.mark.parametrize("verb", GRIDS)
def test_a_result_may_have_as_many_rows_as_the_limit(run, verb, monkeypatch):
    arguments, each = GRIDS[verb]
    frame = sample().with_columns(x=pl.col("f").replace_strict({0: 0.5}, default=None))
    monkeypatch.setitem(limits.LIMITS, "rows in a result", 2 * each)
    assert run(verb, frame, **arguments, by="x").height == 2 * each
    with pytest.raises(sqleval.Error, match=rf"Too many rows in a result \({3 * each}\)"):
        run(verb, frame, **arguments, by="g")
    if "score" in arguments:
        with pytest.raises(sqleval.Error, match=rf"Too many rows in a result \({3 * each}\)"):
            run(verb, frame, **arguments | {"score": ["p", "q", "x"]})


HUGE = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
import polars as pl, sqleval

i = pl.int_range(100_000)
frame = pl.select(y=i % 2, p=i / 1e5, g=i % 1000, user=i // 2)
yp = dict(label="y", score="p")
for verb, arguments in [
    ("sweep", dict(yp, by="g", thresholds=100_001)),
    ("sweep", dict(yp, by="user", thresholds=range(10_001))),
    ("calibration", dict(yp, by="user", bins=10_000)),
    ("gains", dict(yp, by="user", bands=1000)),
    ("confusion", dict(label="g", prediction="g", by="g")),
]:
    try:
        {call}
    except sqleval.Error as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    "call",
    [
        "getattr(sqleval, verb)(frame, engine='polars', **arguments)",
        "getattr(sqleval, verb)(frame, engine='duckdb', **arguments)",
        "getattr(frame.lazy().sqleval, verb)(**arguments).collect()",
        "getattr(frame.lazy().sqleval, verb)(**arguments).collect(engine='in-memory')",
    ],
    ids=["polars", "duckdb", "lazy", "lazy in memory"],
)
def test_a_huge_result_is_refused_before_its_memory_is_spent(call):
    said = subprocess.check_output([sys.executable, "-c", HUGE.format(call=call)], text=True)
    assert said.count("The limit is 10,000,000. Ask for fewer groups") == 5, said
    assert said.startswith("Too many rows in a result (100,001,000).")
