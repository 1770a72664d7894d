"""Intervals where cases or figures depend on each other, or weigh very differently."""

import math

import numpy as np
import polars as pl
import pytest
from backends import not_on_spark
from influences import pulls
from oracles import close, complete, metric
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import sqleval

pytestmark = pytest.mark.one_arrival

YP = {"label": "y", "score": "p"}
NEAR = 1e-5  # as near as Student's t is found


def bounds(row, name):
    return [row[f"{name}_low"], row[f"{name}_high"]]


def wilson(share, size, z):
    return list(proportion_confint(share * size, size, 2 * stats.norm.sf(z), "wilson"))


@not_on_spark
def test_a_large_cluster_is_allowed_for_by_its_leverage(run):
    sizes = np.array([100, 30, *[5] * 14])
    c = np.arange(len(sizes)).repeat(sizes)
    hit = np.random.default_rng(0).random(len(c)) < np.where(c % 2, 0.35, 0.6)
    frame = pl.DataFrame({"y": 1, "p": hit * 1.0, "c": c})
    row = run("evaluate", frame, **YP, metrics="recall", ci=0.9, cluster="c").row(0, named=True)
    share, n, k = hit.mean(), len(c), len(sizes)
    leverages = (sizes - 1) / n
    variance = np.sum((np.bincount(c, hit - share) / n / (1 - leverages)) ** 2) * (k - 1) / k
    freedom = math.ceil(1 / (leverages @ sizes / n)) - 1
    by_row, t = share * (1 - share) / n, stats.t.ppf(0.95, k - 1)
    variance = by_row + (stats.t.ppf(0.95, freedom) / t) ** 2 * (variance - by_row)
    want = wilson(share, share * (1 - share) / variance, t)
    assert freedom == 3
    assert close(bounds(row, "recall"), want, NEAR)


@not_on_spark
def test_an_unseen_miss_weighs_what_the_design_would_give_it(run):
    """No group has a miss. One was sampled by the verdict, and one by the class."""
    cells = {
        "audit": [(1, 1, 1), (0, 1, 1), (0, 0, 10)],
        "sampled": [(1, 1, 1), (0, 1, 10), (0, 0, 10)],
    }
    rows = [(g, y, float(flag), float(w)) for g in cells for y, flag, w in cells[g]] * 100
    frame = pl.DataFrame(rows, ["g", "y", "p", "w"], orient="row")
    result = run("evaluate", frame, **YP, by="g", weight="w", metrics="recall", ci=0.9)
    z = stats.norm.ppf(0.95)
    assert close(result["recall_low"], [wilson(1, size, z)[0] for size in (10, 100)])


def panel(periods=2, n=60):
    """The same customers in each period, with nearly the same scores."""
    first, random = complete(n, seed=1).with_row_index("c"), np.random.default_rng(0)
    moved = (
        first.with_columns(t=t, p=pl.col("p") + random.normal(0, 0.05, n)) for t in range(periods)
    )
    return pl.concat(moved).with_columns(pl.col("c").cast(pl.Int64), w=pl.col("w") + 0.5)


def test_a_change_pairs_the_customers_of_both_sides(run):
    """The classic interval of an AUC is symmetric, so that of its change is the textbook's."""
    frame = panel(3)
    given = {**YP, "ci": 0.9, "ci_method": "classic", "cluster": "c", "weight": "w"}
    row = run("check", frame, **given, over="t", require="change(roc_auc) > 0").row(0, named=True)
    t = frame["t"].to_numpy()

    def change(w):
        aucs = [metric("roc_auc", *frame.filter(t == i)["y", "p"], w[t == i]) for i in range(3)]
        return aucs[2] - np.mean(aucs[:2])

    found = pulls(change, frame["w"], frame["c"])
    margin = stats.t.ppf(0.95, 59) * math.sqrt(found @ found * 60 / 59)
    assert close(bounds(row, "value"), [row["value"] - margin, row["value"] + margin], NEAR)


@not_on_spark
def test_contrast_and_explain_pair_them_too(run):
    frame = panel().with_columns(everyone=pl.lit("all"), apart=pl.col("c") * 2 + pl.col("t"))
    given = {**YP, "ci": 0.9, "metrics": "roc_auc", "across": "t", "reference": 0}
    paired, apart = (run("contrast", frame, **given, cluster=c) for c in ("c", "apart"))
    paired, apart = (bounds(result.row(0, named=True), "difference") for result in (paired, apart))
    assert apart[0] < paired[0] < paired[1] < apart[1]
    assert paired[1] - paired[0] < 0.6 * (apart[1] - apart[0])
    explained = sqleval.explain(frame, **YP, ci=0.9, over="t", across="everyone", cluster="c")
    assert close(bounds(explained.row(0, named=True), "difference"), paired, 1e-7)


@not_on_spark
def test_a_segment_against_all_the_rows_has_the_variance_of_its_influences(run):
    """In a large sample the small-sample corrections vanish. Each row is a million cases."""
    frame = complete(40, seed=1).with_columns(
        k=10**6, s=pl.col("f") > 0, w=1 + 9 * (pl.col("f") == 0)
    )
    names = ["roc_auc", "average_precision", "f1", "brier"]
    given = {"across": "s", "count": "k", "weight": "w", "metrics": names, "ci": 0.9}
    result = run("contrast", frame, **YP, **given).filter(pl.col("segment").is_in(["true", "1"]))
    inside = frame["s"].to_numpy()
    for row in result.to_dicts():

        def gap(w, name=row["metric"]):
            own = metric(name, *frame.filter("s")["y", "p"], w[inside])
            return own - metric(name, frame["y"], frame["p"], w)

        found = pulls(gap, frame["w"], range(40))
        low, high = bounds(row, "difference")
        width = 2 * stats.norm.ppf(0.95) * math.sqrt(found @ found / 10**6)
        assert close((high - low) / width, 1, 1e-3), row["metric"]
    assert result.height == len(names)


@not_on_spark
def test_a_tie_at_the_cut_adds_no_chance_of_its_own(run):
    """All the scores tie, so a tenth of each case is flagged, and precision is the prevalence."""
    frame = pl.DataFrame({"y": [1, 0, 0, 0], "p": 0.5, "k": 10_000})
    given = {**YP, "count": "k", "ci": 0.9, "metrics": ["precision", "prevalence"], "top": 0.1}
    row = run("evaluate", frame, **given).row(0, named=True)
    assert close(bounds(row, "precision"), bounds(row, "prevalence"), 1e-5)


@not_on_spark
def test_segments_may_be_of_three_columns(run):
    frame = complete(120).with_columns(k=pl.col("k") % 2)
    columns = ["g", "k", "f"]
    given = {"across": columns, "depth": 3, "min_n": 1, "metrics": "flagged_rate"}
    result = run("contrast", frame, **YP, **given, reference={"g": "g0", "k": 0, "f": 1})
    rates = frame.group_by(segment=pl.concat_str(columns, separator=" & ")).agg(
        pl.col("p").ge(0.5).mean()
    )
    want = dict(rates.rows())
    reference = want.pop("g0 & 0 & 1")
    got = result.filter(across="g & k & f").sort("segment")
    assert got["segment"].to_list() == sorted(want)
    assert close(
        got.select("value", "reference_value").rows(), [(want[s], reference) for s in sorted(want)]
    )
    assert result["across"].n_unique() == 7
