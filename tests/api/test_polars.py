"""Expression functions and namespaces."""

import re
import subprocess
import sys

import polars as pl
import pytest
from oracles import BETA, MAX_FPR, NAMES, close, metric, parts, sample, scored, with_edge_groups

import sqleval
from sqleval import polars as sp

OPTIONS = {"threshold": 0.4, "beta": BETA, "max_fpr": MAX_FPR}


@pytest.mark.slow
@pytest.mark.parametrize("weight", [None, "w"])
def test_every_expression_in_select_agg_and_over(weight):
    frame = with_edge_groups(sample())
    metrics = [getattr(sp, name)("y", "p", weight=weight, **OPTIONS) for name in NAMES]
    grouped = frame.group_by("g").agg(metrics)
    lazily = frame.lazy().group_by("g").agg(metrics).collect()
    windowed = frame.select("g", *(found.over("g") for found in metrics))
    assert windowed.height == frame.height
    for result in (grouped, lazily, windowed.unique("g")):
        for (rows, got), whole in zip(parts(frame, result), frame.partition_by("g")):
            for name in NAMES:
                # These two count the cases with no label too.
                used = scored(whole) if name in ("flagged", "flagged_rate") else rows
                weights = used[weight] if weight else None
                want = metric(name, used["y"].fill_null(0), used["p"], weights, 0.4)
                assert close(got[name].item(), want), name
    want = sqleval.evaluate(
        frame, label="y", score="p", weight=weight, metrics=NAMES, **OPTIONS
    ).select(NAMES)
    for got in (frame.select(metrics), frame.lazy().select(metrics).collect()):
        assert got.schema == want.schema
        assert close(got.row(0), want.row(0))


def test_expressions_take_expressions_and_any_labels():
    frame = pl.DataFrame(
        {"y": ["Churn", "stay", "churn", "stay", None], "p": [0.7, 0.6, 0.5, float("nan"), 0.1]}
    ).cast({"p": pl.Float32})
    row = frame.select(
        a=sp.roc_auc("y", "p", positive="churn"),
        b=pl.col("y").eq("stay").sqleval.roc_auc(-pl.col("p"), direction="lower"),
        c=sp.tp("y", "p", positive="churn", threshold=0.7),
        d=sp.metric(sqleval.metric("twice", "2 * fp"), "y", "p", positive="churn"),
        e=sp.ppv("y", prediction="y", positive="stay"),
    ).row(0)
    assert row == (0.5, 0.5, 1, 2, 1)
    assert frame.clear().select(sp.roc_auc("y", "p"), sp.tp("y", "p")).rows() == [(None, 0)]


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        (sp.roc_auc("g", "p"), "'g0' and 'g2'"),
        (sp.mcc("k", "p"), "0 and 3"),
        (sp.roc_auc("y", "p", weight=-pl.col("w")), "weight"),
        (sp.f1("y", pl.col("p") * 9), "threshold"),
    ],
)
def test_bad_data_fails_at_collect(expression, words):
    for query in (
        sample().lazy().select(expression),
        sample().lazy().group_by("f").agg(expression),
    ):
        with pytest.raises(sqleval.Error, match=words):
            query.collect()


@pytest.mark.parametrize("verb", ["evaluate", "sweep", "roc_curve", "gains"])
def test_lazy_reads_nothing_until_collected_and_pushes_filters_down(tmp_path, verb):
    frame = sample()
    frame.write_parquet(path := tmp_path / "rows.parquet")
    scan = pl.scan_parquet(path, schema=frame.schema).filter(pl.col("f") == 1)
    path.rename(hidden := tmp_path / "hidden")
    query = getattr(scan.sqleval, verb)(label="y", score="p")
    hidden.rename(path)
    assert isinstance(query, pl.LazyFrame)
    assert re.search(r'SELECTION: .*col\("f"\)', query.explain())
    want = getattr(frame.filter(f=1).sqleval, verb)(label="y", score="p")
    assert close(query.collect().rows(), want.rows())


def test_a_lazy_result_cannot_be_trimmed_past_its_audit():
    bad = sample().lazy()
    for query in (
        bad.sqleval.evaluate(label="k", score="p"),
        bad.sqleval.sweep(label="k", score="p"),
    ):
        with pytest.raises(sqleval.Error, match="0, 1, 2 and 3"):
            query.filter(pl.col("tp") > 0).select("f1").head(1).collect()


@pytest.mark.parametrize("imports", ["sqleval, polars", "polars, sqleval"])
def test_namespaces_exist_in_either_order_of_import(imports):
    call = "polars.DataFrame(dict(y=[0, 1], p=[0, 1])).sqleval.evaluate(label='y', score='p')"
    code = f"import {imports}; print({call}['roc_auc'][0])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1.0\n"
