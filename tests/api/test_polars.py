"""Expression functions and namespaces."""

import re
import subprocess
import sys
from datetime import timedelta

import polars as pl
import pytest
from oracles import BETA, MAX_FPR, NAMES, close, metric, parts, sample, scored, with_edge_groups
from polars.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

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
                # These count the cases with no label too.
                used = scored(whole) if name in ("flagged", "flagged_rate", "mean_score") else rows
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


EVALUATED = {"metrics": ["roc_auc", "average_precision", "tp"], "ci": 0.9}


@pytest.mark.parametrize(
    "more",
    [{}, {"weight": "w", "cluster": "k"}, {"top": 3, "per": "f", "cost_fp": 1, "cost_fn": "w"}],
)
def test_evaluate_is_one_struct_of_the_verbs_columns(more):
    frame, options = with_edge_groups(sample()), EVALUATED | more
    figures = sp.evaluate("y", pl.col("p"), **options)
    whole = sqleval.evaluate(frame, label="y", score="p", **options)
    assert_frame_equal(frame.select(figures).unnest("evaluate"), whole)
    want = sqleval.evaluate(frame, label="y", score="p", by="g", **options)
    for got in (
        frame.group_by("g").agg(figures),
        frame.lazy().group_by("g").agg(figures).collect(engine="streaming"),
        frame.select("g", figures.over("g")).unique("g"),
    ):
        assert_frame_equal(got.unnest("evaluate").sort("g", nulls_last=True), want)


def test_a_rolling_auc_has_its_interval():
    frame = pl.read_parquet("fixtures/outbreaks.parquet").sort("week")
    figures = pl.col("outbreak").sqleval.evaluate("risk", metrics="roc_auc", ci=0.95)
    rolling = frame.group_by_dynamic("week", every="3w", period="6w").agg(figures)
    assert rolling.height > 5
    for start, got in rolling.rows():
        rows = frame.filter(pl.col("week").is_between(start, start + timedelta(weeks=6), "left"))
        want = sqleval.evaluate(rows, label="outbreak", score="risk", metrics="roc_auc", ci=0.95)
        assert close(list(got.values()), want.row(0))
        assert close(got["roc_auc"], roc_auc_score(rows["outbreak"], rows["risk"]))


def test_evaluate_keeps_a_group_with_no_rows_and_refuses_bad_data():
    kept = pl.col("f") > 0
    figures = sp.evaluate(pl.col("y").filter(kept), pl.col("p").filter(kept), metrics="roc_auc")
    got = sample().group_by("f").agg(figures).sort("f").unnest("evaluate")
    assert got.row(0) == (0, 0, 0, 0, None) and got["n"][1] > 0
    assert sample().clear().group_by("f").agg(figures).height == 0
    with pytest.raises(sqleval.Error, match=r'"k" .*0, 1, 2 and 3'):
        sample().group_by("f").agg(sp.evaluate("k", "p"))
    with pytest.raises(sqleval.Error, match="Use Polars to group"):
        sp.evaluate("y", "p", by="g")


@pytest.mark.parametrize("lazy", [False, True])
def test_an_expression_stands_for_a_column_or_where(lazy):
    frame, y, p = sample(), pl.col("y"), pl.col("p")
    got = (frame.lazy() if lazy else frame).sqleval.evaluate(
        label=y == 0,
        score=[p, 1 - p, p.rank().alias("rank") / pl.len()],
        by=["y", pl.col("k") // 2],
        weight=pl.col("w") * 2,
        where=pl.col("f") > 0,
        top=2,
        per=sqleval.bins(pl.col("q") * 10, [5]),
        metrics=["tp", "fp"],
    )
    rows = frame.filter(pl.col("f") > 0).with_columns(
        pl.col("k") // 2,
        pl.col("w") * 2,
        pl.col("q") * 10,
        z=y == 0,
        p_2=1 - p,
        rank=p.rank() / pl.len(),
    )
    names = {"label": "z", "score": ["p", "p_2", "rank"], "by": ["y", "k"], "weight": "w"}
    want = sqleval.evaluate(rows, **names, top=2, per=sqleval.bins("q", [5]), metrics=["tp", "fp"])
    assert_frame_equal(got.lazy().collect(), want)


def test_an_expression_leaves_alone_a_column_that_sql_reads():
    frame = sample()
    got = sqleval.evaluate(frame, label="y", score=1 - pl.col("p"), where="p > 0.3")
    rows = frame.filter(pl.col("p") > 0.3).with_columns(q=1 - pl.col("p"))
    assert_frame_equal(got, sqleval.evaluate(rows, label="y", score="q"))


def test_an_expression_may_give_several_models_and_needs_a_polars_frame():
    frame = sample()
    both = sqleval.compare(frame, label="y", score=pl.col("p", "q") ** 2, metrics="roc_auc")
    assert_frame_equal(both, sqleval.compare(frame, label="y", score=["p", "q"], metrics="roc_auc"))
    with pytest.raises(sqleval.Error, match="2 columns"):
        sqleval.evaluate(frame, label=pl.col("y", "k"), score="p")
    with pytest.raises(sqleval.Error, match="must be a Polars frame"):
        sqleval.evaluate("fixtures/outbreaks.parquet", label="outbreak", score=pl.col("risk"))
    assert "roc" in sqleval.report(frame, label=pl.col("y") == 1, score="p").html.lower()
