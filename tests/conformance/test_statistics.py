"""Intervals, comparisons, summaries and checks against their definitions, on every engine."""

import math

import numpy as np
import polars as pl
import pytest
from backends import not_on_spark
from oracles import (
    NAMES,
    close,
    delong_variance,
    metric,
    parts,
    placements,
    sample,
    scored,
    usable,
    with_edge_groups,
)
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import sqleval

pytestmark = pytest.mark.one_arrival

YP = {"label": "y", "score": "p"}
DEFAULT = ["roc_auc", "accuracy", "log_loss", "brier"]
Z = stats.norm.ppf(0.95)


def wilson(hits, n):
    return list(stats.binomtest(int(hits), int(n)).proportion_ci(0.9, "wilson"))


def bounds(row, name):
    return [row[f"{name}_low"], row[f"{name}_high"]]


def test_classic_intervals_equal_their_definitions(run):
    frame = sample(seed=1)
    y, p = (column.to_numpy() for column in usable(frame).select("y", "p"))
    names = [
        "tp",
        "fp",
        "fn",
        "tn",
        "recall",
        "accuracy",
        "roc_auc",
        "gini",
        "f1",
        "odds_ratio",
        "brier",
        "average_precision",
        "ks",
    ]
    row = run("evaluate", frame, **YP, ci=0.9, ci_method="classic", metrics=names).row(
        0, named=True
    )
    tp, fp, fn, tn = (row[name] for name in names[:4])
    sides = np.array([-Z, Z])
    assert close(bounds(row, "recall"), wilson(tp, tp + fn))
    assert close(bounds(row, "accuracy"), wilson(tp + tn, len(y)))
    assert close(bounds(row, "fn"), np.array(wilson(fn, len(y))) * len(y))
    auc = row["roc_auc"] + sides * math.sqrt(delong_variance(*placements(y, p)))
    assert close(bounds(row, "roc_auc"), auc)
    assert close(bounds(row, "gini"), 2 * auc - 1)
    f1_variance = 4 * tp * (fp + fn) * (tp + fp + fn) / (2 * tp + fp + fn) ** 4
    assert close(bounds(row, "f1"), row["f1"] + sides * math.sqrt(f1_variance), 1e-8)
    woolf = math.sqrt(1 / tp + 1 / fp + 1 / fn + 1 / tn)
    assert close(bounds(row, "odds_ratio"), row["odds_ratio"] * np.exp(sides * woolf), 1e-8)
    assert close(
        bounds(row, "brier"), row["brier"] * np.exp(sides * stats.sem((y - p) ** 2) / row["brier"])
    )
    assert bounds(row, "ks") == [None, None]

    # A row's influence is the slope of the metric in that row's weight.
    ap, step = row["average_precision"], 1e-6
    slopes = {
        cell: (
            metric("average_precision", [*y, cell[0]], [*p, cell[1]], [1] * len(y) + [step]) - ap
        )
        / step
        for cell in set(zip(y, p))
    }
    squares = sum(slopes[cell] ** 2 for cell in zip(y, p)) + (ap / y.sum()) ** 2
    error = math.sqrt(squares * y.sum() / (y.sum() - 1))
    odds = ap / (1 - ap) * np.exp(sides * error / (ap * (1 - ap)))
    assert close(bounds(row, "average_precision"), odds / (1 + odds), 1e-6)


@not_on_spark
def test_counts_expand_and_weights_scale(run):
    frame = with_edge_groups(sample(90)).with_columns(big=pl.col("w") * 1000)
    options = {**YP, "by": "g", "ci": 0.95}
    counted = run("evaluate", frame, **options, count="k")
    expanded = run(
        "evaluate", frame.select(pl.all().repeat_by("k").explode(empty_as_null=False)), **options
    )
    light, heavy = (run("evaluate", frame, **options, weight=name) for name in ("w", "big"))
    for name in counted.columns[1:]:
        assert close(counted[name], expanded[name]), name
        scale = 1000 if name[:2] in ("tp", "fp", "fn", "tn") else 1
        assert close(light[name] * scale, heavy[name], 1e-7), name


@not_on_spark
def test_bounds_hold_the_estimate_and_stay_in_range(run):
    result = run("evaluate", with_edge_groups(sample(45)), **YP, by="g", ci=0.99, metrics=NAMES)
    for name in NAMES:
        known = sqleval.catalog.find(name)
        for value, low, high in result.select(name, f"{name}_low", f"{name}_high").rows():
            assert (low is None) == (high is None), name
            assert (
                low is None
                or known.low <= low <= value + 1e-12 <= high + 2e-12 <= known.high + 2e-12
            ), name
    assert result.filter(g="one row")["roc_auc_low"].item() is None
    perfect = result.filter(g="perfect").row(0, named=True)
    for name in [*sqleval.catalog.DEFAULT, "ks", "ece"]:
        assert perfect[f"{name}_low"] < perfect[f"{name}_high"], name


def test_adjusted_intervals_equal_their_definitions(run):
    frame = sample(40, seed=1)
    y, p = (column.to_numpy() for column in usable(frame).select("y", "p"))
    names = ["tp", "fp", "fn", "tn", "recall", "specificity", "youden", "roc_auc", "gini"]
    row = run("evaluate", frame, **YP, ci=0.9, threshold=0.5, metrics=names).row(0, named=True)
    tp, fp, fn, tn = (row[name] for name in names[:4])
    m, n = tp + fn, fp + tn

    def low(hits, size):
        return proportion_confint(hits, size, 0.1, "wilson")[0]

    def discounted(hits):
        return {1: 0.5, 2: 1.6, 3: 2.7, 4: 3.8, 5: 4.9}.get(hits, hits)

    assert 0 < fp < 6
    for name, hits, size in [("recall", tp, m), ("specificity", tn, n)]:
        want = [low(discounted(hits), size), 1 - low(discounted(size - hits), size)]
        assert close(bounds(row, name), want)

    r, f = (tp + 1) / (m + 2), (fp + 1) / (n + 2)
    margin = Z * math.sqrt(r * (1 - r) / m + f * (1 - f) / n)
    centres = sorted([r - f, (r - f + row["youden"]) / 2])
    assert close(bounds(row, "youden"), [centres[0] - margin, centres[1] + margin], 1e-8)

    a, s = row["roc_auc"], min(m, n)
    seen = delong_variance(*placements(y, p)) / (a * (1 - a))
    usual = (1 + ((m + n) / 2 - 1) * ((1 - a) / (2 - a) + a / (1 + a))) / (m * n) + 1 / s**2
    cases = min(s - 1, 4 * s * a * (1 - a))
    size = 1 / max(seen, (cases * seen + 4 * usual) / (cases + 4))
    auc = np.array(proportion_confint(a * size, size, 0.1, "wilson"))
    assert close(bounds(row, "roc_auc"), auc)
    assert close(bounds(row, "gini"), 2 * auc - 1)


def test_a_few_cases_that_differ_are_near_the_exact_test(run):
    flips = [(3, 0), (6, 0), (7, 1), (12, 5), (0, 0)]
    rows = [
        (g, 1, old, new)
        for g, (gained, lost) in enumerate(flips)
        for old, new in [(0.1, 0.9)] * gained + [(0.9, 0.1)] * lost + [(0.9, 0.9)] * 2
    ]
    rows += [(g, 0, 0.1, 0.1) for g in range(len(flips))] * 9
    frame = pl.DataFrame(rows, ["g", "y", "p", "q"], orient="row")
    names = ["recall", "accuracy"]
    result = run("compare", frame, label="y", score=["p", "q"], by="g", metrics=names)
    for row in result.filter(pl.col("metric").is_in(names)).to_dicts():
        gained, lost = flips[row["g"]]
        exact = stats.binomtest(gained, gained + lost).pvalue if gained else 1
        assert abs(row["p_value"] - exact) < 0.011
        assert (row["difference_low"] > 0) == (exact < 0.05)
        assert row["difference_low"] < row["difference_high"]


def test_calibration_intervals(run):
    for row in run("calibration", sample(), **YP, bins=3, ci=0.9, ci_method="classic").to_dicts():
        assert close(bounds(row, "rate"), wilson(row["positives"], row["n"]))


def test_compare_is_paired(run):
    frame = sample(seed=1, groups=2).with_columns(q=pl.when(pl.col("k") > 0).then("q"), same="p")
    result = run(
        "compare", frame, label="y", score=["p", "q", "same"], by="g", ci=0.9, ci_method="classic"
    )
    assert result["metric"].to_list() == [*DEFAULT, "flagged_rate"] * 4
    assert set(result["baseline"]) == {"p"}
    assert set(result.filter(model="same").select("difference", "statistic", "p_value").rows()) == {
        (0, 0, 1)
    }
    for rows, got in parts(frame, result.filter(model="q")):
        y, p, q = (column.to_numpy() for column in rows.drop_nulls().select("y", "p", "q"))
        right = [((s >= 0.5) == y).astype(int) for s in (q, p)]
        surprise = [-np.log(np.where(y, s, 1 - s)) for s in (q, p)]
        errors = {
            "roc_auc": math.sqrt(
                delong_variance(*(a - b for a, b in zip(placements(y, q), placements(y, p))))
            ),
            "accuracy": stats.sem(right[0] - right[1], ddof=0),
            "log_loss": stats.sem(surprise[0] - surprise[1]),
            "brier": stats.sem((y - q) ** 2 - (y - p) ** 2),
        }
        everyone = scored(frame.filter(g=got["g"][0])).drop_nulls("q")
        flags = [(everyone[name] >= 0.5).to_numpy() * 1 for name in "qp"]
        errors["flagged_rate"] = stats.sem(flags[0] - flags[1], ddof=0)
        for row in got.to_dicts():
            name = row["metric"]
            new, old = (float(metric(name, y, s)) for s in (q, p))
            if name == "flagged_rate":
                new, old = np.mean(flags, axis=1)
            z = (new - old) / errors[name]
            if name == "accuracy":  # McNemar
                z = (right[0] - right[1]).sum() / math.sqrt((right[0] != right[1]).sum())
            assert (row["n"], row["n_missing"]) == (len(y), len(frame.filter(g=row["g"])) - len(y))
            assert close(
                [row["model_value"], row["baseline_value"], row["difference"]],
                [new, old, new - old],
            )
            assert close(
                bounds(row, "difference"),
                [new - old - Z * errors[name], new - old + Z * errors[name]],
            )
            assert close([row["statistic"], row["p_value"]], [z, 2 * stats.norm.sf(abs(z))])


@not_on_spark
def test_compare_with_counts_equals_the_expanded_rows(run):
    frame = sample(90)
    options = {"label": "y", "score": ["p", "q"], "metrics": ["gini", "f1", "brier", "ks"]}
    counted = run("compare", frame, **options, count="k")
    expanded = run(
        "compare", frame.select(pl.all().repeat_by("k").explode(empty_as_null=False)), **options
    )
    assert close(counted[:, 3:].rows(), expanded[:, 3:].rows())
    assert counted["p_value"].is_null().to_list() == [False, False, False, True, False]


@pytest.mark.parametrize("weighting", ["equal", "rows", "positives", "pairs"])
def test_summarize_counts_undefined_groups(run, weighting):
    frame = with_edge_groups(sample())
    row = run(
        "summarize", frame, **YP, over="g", weighting=weighting, metrics=["roc_auc", "f1"]
    ).row(0)
    groups = [
        (metric("roc_auc", rows["y"], rows["p"]), rows.height, rows["y"].sum())
        for _, rows in usable(frame).group_by("g")
    ]
    values, n, pos = np.array([group for group in groups if group[0] is not None]).T
    shares = {"equal": None, "rows": n, "positives": pos, "pairs": pos * (n - pos)}[weighting]
    assert row[0] == "roc_auc"
    assert close(
        row[1:],
        [
            np.average(values, weights=shares),
            math.sqrt(np.cov(values, aweights=shares)),
            min(values),
            max(values),
            9,
            3,
            frame.height - usable(frame).height,
        ],
    )


def test_check_never_passes_by_accident(run):
    frame = with_edge_groups(sample(groups=1))
    result = run("check", frame, **YP, by="g", require=["roc_auc >= 0.6", "n > 3"], min_n=3)
    assert result.columns == ["g", "requirement", "value", "n", "n_missing", "status"]
    statuses = {g: rows["status"].to_list() for (g,), rows in result.group_by("g")}
    assert statuses["g0"] == statuses["perfect"] == ["pass", "pass"]
    assert statuses["one score"] == ["fail", "pass"]
    assert statuses["all negative"] == ["fail", "fail"]
    assert statuses["one row"] == ["skipped", "skipped"]
    assert set(run("check", frame, **YP, by="g", require="tp >= 0", min_n=999)["status"]) == {
        "fail"
    }
    for by in (None, "g"):
        assert run("check", frame.clear(), **YP, by=by, require="fp <= 5")["status"].to_list() == [
            "fail"
        ]


def test_check_with_intervals_decides_only_when_sure(run):
    frame = sample(60)
    value, low, high = run("evaluate", frame, **YP, ci=0.95, metrics="roc_auc").row(0)[3:]
    wanted = {
        f"roc_auc >= {low - 0.01}": "pass",
        f"roc_auc >= {(low + value) / 2}": "inconclusive",
        f"roc_auc >= {(value + high) / 2}": "inconclusive",
        f"roc_auc >= {high + 0.01}": "fail",
        f"roc_auc < {high + 0.01}": "pass",
        f"roc_auc < {(low + value) / 2}": "inconclusive",
        f"roc_auc < {low - 0.01}": "fail",
        f"roc_auc = {value}": "inconclusive",
        "partial_auc > 0.99": "fail",  # it has no interval, so its value decides
        "partial_auc > 0.01": "pass",
        "n = 60": "pass",
    }
    result = run("check", frame, **YP, ci=0.95, require=list(wanted))
    assert dict(result.select("requirement", "status").rows()) == wanted


def test_check_skips_a_group_with_too_few_of_a_class(run):
    labels = {"few positives": [1, 0, 0, 0], "few negatives": [1, 1, 1, 0], "enough": [1, 1, 0, 0]}
    rows = [(g, y, 0.1 + y / 2) for g, each in labels.items() for y in each]
    rows += [("lost scores", 1, None)] * 2 + [("lost scores", 0, 0.1)] * 30
    rows += [("lost labels", None, 0.6)] * 2 + [("lost labels", 0, 0.1)] * 2
    frame = pl.DataFrame(rows, ["g", "y", "p"], orient="row")
    options = {**YP, "by": "g", "require": "roc_auc > 0.9"}
    assert run("check", frame, **options, min_positives=2).select("g", "status").rows() == [
        ("enough", "pass"),
        ("few negatives", "skipped"),
        ("few positives", "skipped"),
        ("lost labels", "skipped"),
        ("lost labels", "fail"),
        ("lost scores", "fail"),
    ]
    assert set(run("check", frame, **options, min_positives=3)["status"]) == {"fail"}
