"""BigQuery cannot partition by a FLOAT64, and a plain statement does not know its keys' types."""

import math

import polars as pl
import pytest
import zeta
from backends import assert_same
from calls import YP
from oracles import sample
from zeta import in_zetasql

import sqleval
from sqleval.compile.sql.statements import render
from sqleval.ir.graph import Source, passed

pytestmark = pytest.mark.xdist_group("zetasql")
KEYS = [0.0, -0.0, 0.1, math.nextafter(0.1, 1), math.inf, math.nan, None]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("evaluate", {**YP, "by": "x", "metrics": "roc_auc"}),
        ("best_threshold", {**YP, "fold": "x", "maximize": "f1"}),
        ("summarize", {**YP, "over": "x", "metrics": "roc_auc"}),
        ("evaluate_multiclass", {"label": "half", "prediction": "half", "average": None}),
    ],
)
def test_float_keys_in_zetasql(verb, arguments):
    frame = sample(28).tail(28).with_columns(x=pl.Series(KEYS * 4), half=pl.col("k") / 2)
    assert_same(in_zetasql(verb, frame, **arguments), getattr(sqleval, verb)(frame, **arguments))


@pytest.mark.slow
def test_a_join_on_float_keys_is_a_plain_equality():
    rows = Source("source", passed(["x"]), (), ("x",), "preds")
    sizes = rows.select("sizes", {"n": "sum(1.0)"}, group=())
    text = render(rows.join(sizes, on=["x"], keeps_left=True), "bigquery")
    assert "DISTINCT" not in text
    assert sorted(zeta.execute(text, pl.DataFrame({"x": KEYS}))["n"]) == [1] * 5 + [2] * 2
