"""Rows that are not independent: cluster, compare(over=) and summarize(ci=), on every engine."""

import math

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from backends import not_on_spark
from oracles import close, metric, parts, placements, sample, usable, with_edge_groups
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import sqleval

pytestmark = pytest.mark.one_arrival

YP = {"label": "y", "score": "p"}
CLASSIC = {"ci": 0.9, "ci_method": "classic", "cluster": "c"}
NEAR = 1e-6  # as near as Student's t is found


def customers(n=240, groups=2):
    """Twelve, each with a run of scores, so that their rows are alike."""
    frame = sample(n, seed=1, groups=groups)
    place = pl.col("q").fill_nan(None).fill_null(0).rank("ordinal") * 12 // (frame.height + 1)
    return frame.with_columns(c=pl.format("customer {}", place))


def t_of(clusters):
    return stats.t.ppf(0.95, len(set(clusters)) - 1)


def codes(rows):
    return rows["c"].rank("dense").to_numpy()


def error_of_mean(values, rows, weights=1.0):
    model = sm.WLS(np.asarray(values, float), np.ones(rows.height), weights=weights)
    return model.fit(cov_type="cluster", cov_kwds={"groups": codes(rows)}).bse[0]


def obuchowski(y, tens, ones, clusters):
    """The variance of Obuchowski (1997), from the placements V10 and V01. Every cluster counts in
    each of the three factors."""
    y, names = np.array(y, bool), sorted(set(clusters))
    m, n, k, auc = y.sum(), (~y).sum(), len(names), tens.mean()
    a = np.array([(tens - auc)[np.array(clusters)[y] == c].sum() for c in names])
    b = np.array([(ones - auc)[np.array(clusters)[~y] == c].sum() for c in names])
    s10, s01, s11 = k / (k - 1) / m * a @ a, k / (k - 1) / n * b @ b, k / (k - 1) * a @ b
    return s10 / m + s01 / n + 2 * s11 / (m * n)


def by_influence(name, rows, weight):
    """A cluster's influence is the slope of the metric in the weights of its rows."""
    w, step = rows[weight].to_numpy(), 1e-5

    def at(cluster, change):
        moved = w * (1 + change * (rows["c"] == cluster).to_numpy())
        return float(metric(name, rows["y"], rows["p"], moved))

    slopes = [(at(c, step) - at(c, -step)) / (2 * step) for c in set(rows["c"])]
    return math.sqrt(np.sum(np.square(slopes)) * len(slopes) / (len(slopes) - 1))


def wilson(share, error, t):
    size = share * (1 - share) / error**2
    return list(proportion_confint(share * size, size, 2 * stats.norm.sf(t), "wilson"))


def bounds(row, name):
    return [row[f"{name}_low"], row[f"{name}_high"]]


def test_classic_intervals_equal_statsmodels_and_obuchowski(run):
    frame = customers()
    result = run("evaluate", frame, **YP, **CLASSIC, by="g", metrics=["roc_auc", "recall", "brier"])
    for rows, got in parts(frame, result):
        row, sides = got.row(0, named=True), np.array([-1, 1]) * t_of(rows["c"])
        assert row["clusters"] == rows["c"].n_unique()
        variance = obuchowski(rows["y"], *placements(rows["y"], rows["p"]), rows["c"].to_list())
        assert close(bounds(row, "roc_auc"), row["roc_auc"] + sides * math.sqrt(variance), NEAR)
        error = error_of_mean((rows["y"] - rows["p"]) ** 2, rows)
        assert close(
            bounds(row, "brier"), row["brier"] * np.exp(sides * error / row["brier"]), NEAR
        )
        positives = rows.filter(y=1)
        error = error_of_mean(positives["p"] >= 0.5, positives)
        held, k = positives["c"].n_unique(), row["clusters"]
        error *= math.sqrt(k / (k - 1) * (held - 1) / held)  # some clusters hold no positive
        assert close(bounds(row, "recall"), wilson(row["recall"], error, sides[1]), NEAR)


@not_on_spark
def test_weighted_influences_are_summed_within_clusters(run):
    frame, names = customers(groups=1), ["mcc", "gini", "average_precision"]
    row = run("evaluate", frame, **YP, **CLASSIC, weight="w", metrics=names).row(0, named=True)
    rows = usable(frame).filter(pl.col("w") > 0)
    for name in names:
        x, low = row[name], row[f"{name}_low"]
        margin = x - low
        if name == "average_precision":
            margin = math.log(x / (1 - x) * (1 - low) / low) * x * (1 - x)
        assert close(margin, t_of(rows["c"]) * by_influence(name, rows, "w"), NEAR), name


@not_on_spark
def test_clusters_move_no_estimate_and_never_narrow_an_interval(run):
    frame = with_edge_groups(sample(90)).with_columns(c=pl.col("k") * 0.5)
    options = {
        **YP,
        "by": "g",
        "ci": 0.95,
        "metrics": ["fp", "f1", "roc_auc", "ks", "brier", "ece"],
    }
    plain, got = run("evaluate", frame, **options), run("evaluate", frame, **options, cluster="c")
    for ours, theirs in zip(got.to_dicts(), plain.to_dicts()):
        for name in options["metrics"]:
            assert close(ours[name], theirs[name])
            if ours["clusters"] < 2:
                assert bounds(ours, name) == [None, None]
            else:
                (low, high), (narrow_low, narrow_high) = bounds(ours, name), bounds(theirs, name)
                assert low <= narrow_low < narrow_high <= high
    assert set(got["clusters"]) == {1, 4}


@not_on_spark
def test_counted_cases_share_their_cluster_and_a_null_one_is_missing(run):
    frame = customers(120, groups=1).with_columns(c=pl.when(pl.col("f") > 0).then("c"))
    expanded = frame.select(pl.all().repeat_by("k").explode(empty_as_null=False))
    options = {**YP, "ci": 0.9, "cluster": "c", "metrics": ["tp", "lift", "roc_auc", "log_loss"]}
    counted = run("evaluate", frame, **options, count="k")
    assert close(counted.rows(), run("evaluate", expanded, **options).rows())
    assert counted["n"].item() == usable(expanded).drop_nulls("c").height
    assert counted["n"].item() + counted["n_missing"].item() == expanded.height


@not_on_spark
def test_on_a_grid_clusters_give_the_same(run):
    options = {**YP, "ci": 0.9, "cluster": "c", "metrics": "roc_auc"}
    got = run("evaluate", customers(), **options, approximate=True)
    assert close(got.row(0)[:7], sqleval.evaluate(customers(), **options).row(0))


@not_on_spark
@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_each_bin_has_its_own_clusters(run, strategy):
    frame = customers()
    result = run("calibration", frame, **YP, **CLASSIC, by="g", bins=2, strategy=strategy)
    for rows, got in parts(frame, result):
        upper = pl.col("p") >= got["low"][1]
        for row, held in zip(got.to_dicts(), (rows.filter(~upper), rows.filter(upper))):
            assert row["clusters"] == held["c"].n_unique()
            want = wilson(row["rate"], error_of_mean(held["y"], held), t_of(held["c"]))
            assert close(bounds(row, "rate"), want, NEAR)


@not_on_spark
def test_compare_sums_the_differences_within_clusters(run):
    frame = customers(groups=1)
    names = ["roc_auc", "accuracy", "brier"]
    result = run("compare", frame, label="y", score=["p", "q"], metrics=names, **CLASSIC)
    rows = usable(frame)
    y, p, q = (column.to_numpy() for column in rows.select("y", "p", "q"))
    shifts = [a - b for a, b in zip(placements(y, q), placements(y, p))]
    errors = [
        math.sqrt(obuchowski(y, *shifts, rows["c"].to_list())),
        error_of_mean(((q >= 0.5) == y) * 1 - ((p >= 0.5) == y), rows),
        error_of_mean((y - q) ** 2 - (y - p) ** 2, rows),
    ]
    for row, error in zip(result.to_dicts(), errors):
        t = row["difference"] / error
        assert close([row["statistic"], row["p_value"]], [t, 2 * stats.t.sf(abs(t), 11)], 1e-8)
        margin = t_of(rows["c"]) * error
        assert close(
            bounds(row, "difference"), row["difference"] + np.array([-margin, margin]), NEAR
        )
    assert set(result["clusters"]) == {12}


def test_compare_over_is_a_paired_t_test(run):
    frame = with_edge_groups(sample(groups=5))
    names = ["roc_auc", "average_precision"]
    result = run("compare", frame, label="y", score=["p", "q"], over="g", metrics=names, ci=0.9)
    for row in result.to_dicts():
        pairs = [
            [metric(row["metric"], rows["y"], rows[score]) for score in "qp"]
            for _, rows in usable(frame).group_by("g")
        ]
        new, old = np.array([pair for pair in pairs if None not in pair]).T
        test = stats.ttest_rel(new, old)
        assert (row["groups"], row["groups_undefined"]) == (11, 11 - len(new))
        assert (row["n"], row["n_missing"]) == (usable(frame).height, frame.height - row["n"])
        assert close([row["model_value"], row["baseline_value"]], [new.mean(), old.mean()])
        assert close([row["statistic"], row["p_value"]], [test.statistic, test.pvalue])
        assert close(bounds(row, "difference"), list(test.confidence_interval(0.9)), NEAR)


@not_on_spark
def test_summarize_gives_students_interval(run):
    frame = customers().with_columns(fold=pl.int_range(pl.len()) % 5, one=pl.lit("all"))
    options = {**YP, "metrics": "brier", "ci": 0.9}

    def briers(key):
        groups = usable(frame).sort(key).partition_by(key)
        return [metric("brier", rows["y"], rows["p"]) for rows in groups]

    row = run("summarize", frame, over="fold", **options).row(0, named=True)
    values = briers("fold")
    assert close(
        bounds(row, "mean"), stats.t.interval(0.9, 4, np.mean(values), stats.sem(values)), NEAR
    )
    assert (
        bounds(run("summarize", frame, over="one", **options).row(0, named=True), "mean")
        == [None] * 2
    )

    # Customers lie within firms, and those are then the units.
    frame = frame.with_columns(firm=pl.col("c").str.slice(9).cast(int) // 3)
    row = run("summarize", frame, over="c", cluster="firm", **options).row(0, named=True)
    firms = frame.unique("c").sort("c").select(c="firm")
    error = max(error_of_mean(briers("c"), firms), stats.sem(briers("c")))
    assert row["clusters"] == 4
    assert close(row["mean"] - row["mean_low"], stats.t.ppf(0.95, 3) * error, NEAR)


@not_on_spark
def test_check_is_less_sure_with_clusters(run):
    frame = customers(groups=1)
    low = sqleval.evaluate(frame, **YP, ci=0.9, metrics="roc_auc")["roc_auc_low"].item()
    options = {**YP, "ci": 0.9, "require": f"roc_auc > {low - 1e-4:.5f}"}
    assert run("check", frame, **options)["status"].item() == "pass"
    assert run("check", frame, **options, cluster="c").row(0)[-2:] == (12, "inconclusive")
