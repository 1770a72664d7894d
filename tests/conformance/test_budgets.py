"""top and per, a threshold for each model, and costs, on every engine."""

import math
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from backends import not_on_spark
from brute_force import flagged_positives, table
from oracles import by_counts, close, parts, sample, scored, usable, with_edge_groups
from scipy import stats

import sqleval
from sqleval.catalog import COUNTS

pytestmark = pytest.mark.one_arrival

YP = {"label": "y", "score": "p"}


def within_budget(rows, top, per=None, weight=None):
    """The four counts, if ties are broken at random in each of `per`."""
    cells = np.zeros(4, object)
    for part in rows.partition_by(per) if per else [rows]:
        # Each class in turn is the positive one, and a case with no label is in neither.
        sides = [part.with_columns(y=pl.col("y").eq_missing(y).cast(pl.Int64)) for y in (1, 0)]
        (positives, others, _, _), (negatives, *_) = (table(x, -math.inf, weight) for x in sides)
        total = positives + others
        cut = min(total * Fraction(str(top)) if isinstance(top, float) else top, total)
        tp, fp = (flagged_positives(side, cut, weight) for side in sides)
        cells += [tp, fp, positives - tp, negatives - fp]
    return list(cells)


@pytest.mark.parametrize(
    ("top", "per", "weight"), [(7, None, None), (0.3, "f", "w"), (2, "f", "k"), (1.0, None, None)]
)
def test_top_shares_ties_pro_rata(run, top, per, weight):
    frame = with_edge_groups(sample(120)).with_columns(f=pl.when(pl.col("f") > 0).then("f"))
    names = [*COUNTS, "precision", "mcc", "roc_auc"]
    result = run("evaluate", frame, **YP, by="g", top=top, per=per, weight=weight, metrics=names)
    plain = sqleval.evaluate(frame, **YP, by="g", weight=weight, metrics="roc_auc")
    assert close(result.select(plain.columns).rows(), plain.rows())
    for _, got in parts(frame, result):
        rows = scored(frame).filter(pl.col("g").eq_missing(got["g"].item()))
        counts = within_budget(rows, top, per, weight)
        want = [*counts, by_counts("precision", *counts), by_counts("mcc", *counts)]
        assert close(got.select(names[:-1]).row(0), want)


@not_on_spark
def test_top_needs_no_probabilities_and_is_for_each_model(run):
    frame = sample(90).with_columns(rank=-100 * pl.col("p"), other=-100 * pl.col("q"))
    options = {
        "label": "y",
        "score": ["rank", "other"],
        "direction": "lower",
        "top": 10,
        "per": "g",
    }
    result = run("evaluate", frame, **options, metrics=list(COUNTS))
    want = [within_budget(scored(frame).with_columns(p=score), 10, "g") for score in "pq"]
    assert close(result.select(COUNTS).rows(), want)


@not_on_spark
def test_a_group_with_no_scores_stays_under_a_budget(run):
    frame = sample(30).with_columns(p=pl.when(pl.col("g") != "g0").then("p"))
    row = run("evaluate", frame, **YP, by="g", top=3, metrics=["tp", "recall"]).row(0)
    assert row == ("g0", 0, 0, frame.filter(g="g0").height, 0, None)


@not_on_spark
def test_confusion_check_and_summarize_take_the_same_cut(run):
    frame = sample(90)
    tp, fp, fn, tn = within_budget(scored(frame), 4, "g")
    assert close(run("confusion", frame, **YP, top=4, per="g")["n"], [tn, fp, fn, tp])
    wanted = ["flagged <= 12", f"tp > {float(tp) - 1e-6}", "recall > 0.99"]
    checked = run("check", frame, **YP, top=4, per="g", require=wanted, ci=0.9)
    assert checked["status"].to_list() == ["pass", "inconclusive", "fail"]
    summary = run("summarize", frame, **YP, over="g", top=4, metrics=["precision", "recall"])
    groups = [within_budget(rows, 4) for rows in scored(frame).partition_by("g")]
    means = [np.mean([by_counts(name, *counts) for counts in groups]) for name in summary["metric"]]
    assert close(summary["mean"], means)


@not_on_spark
def test_an_interval_allows_for_the_cut(run):
    """Precision's variance has a term for the gap between it and the rate at the cut."""
    y = [1] * 27 + [0] * 3 + [1, 0, 0, 0] * 5 + [0] * 140 + [1] * 10
    frame = pl.DataFrame({"y": y, "p": -np.arange(200.0)})
    options = {"metrics": "precision", "ci": 0.9, "ci_method": "classic"}
    _, _, _, precision, low, high = run("evaluate", frame, **YP, top=40, **options).row(0)
    assert precision == 30 / 40
    variance = (precision * (1 - precision) + (precision - 5 / 20) ** 2 * (1 - 40 / 200)) / 40
    size, z = precision * (1 - precision) / variance, stats.norm.ppf(0.95)
    width = 2 * z * math.sqrt(precision * (1 - precision) * size + z * z / 4) / (size + z * z)
    assert close(high - low, width, 1e-7)


@not_on_spark
def test_compare_at_one_rate_sees_no_gain_from_flagging_more(run):
    frame = sample(groups=2).with_columns(bolder=pl.col("p").sqrt())
    options = {"label": "y", "score": ["p", "bolder", "q"], "metrics": "recall"}
    at_half = run("compare", frame, **options).filter(model="bolder")
    assert at_half["metric"].to_list() == ["recall", "flagged_rate"]
    assert (at_half["difference_low"] > 0).all()
    result = run("compare", frame, **options, top=0.2, per="g", cluster="k")
    assert result.filter(model="bolder")["difference"].to_list() == [0, 0]
    recalls = [
        by_counts("recall", *within_budget(scored(frame).with_columns(p=score), 0.2, "g"))
        for score in "qp"
    ]
    got = result.filter(model="q").select("model_value", "baseline_value")
    assert close(got.rows(), [recalls, [0.2, 0.2]])


@not_on_spark
def test_compare_over_users_tests_precision_at_k(run):
    frame = sample(groups=8)
    result = run(
        "compare", frame, label="y", score=["p", "q"], over="g", top=5, metrics="precision"
    )
    new, old = (
        [by_counts("precision", *within_budget(rows.with_columns(p=score), 5)) for rows in users]
        for users in [scored(frame).sort("g").partition_by("g")]
        for score in "qp"
    )
    assert close(
        result["statistic"][0], stats.ttest_rel(np.float64(new), np.float64(old)).statistic
    )


def test_each_model_may_have_its_own_threshold(run):
    frame, cuts = sample(), {"p": 0.3, "q": 0.6}
    options = {"label": "y", "score": ["p", "q", "p"], "metrics": ["recall", "net_benefit"]}
    result = run("compare", frame, **options, threshold=[0.3, 0.6, 0.7])
    for row, cut in zip(result.to_dicts(), [0.6] * 3 + [0.7] * 3):
        for side, at in {"model": cut, "baseline": cuts["p"]}.items():
            rows = scored(frame) if row["metric"] == "flagged_rate" else usable(frame)
            counts = table(rows.with_columns(p=row[side]), at)
            assert close(row[f"{side}_value"], by_counts(row["metric"], *counts, threshold=at))
    # Only the positives between the two thresholds differ.
    lost = usable(frame).filter(pl.col("p").is_between(0.3, 0.7, "left"), y=1).height
    assert close(result["statistic"][3], -(lost - 1) / math.sqrt(lost), 1e-7)


@not_on_spark
@pytest.mark.parametrize("cut", [{"threshold": 0.4}, {"top": 9, "per": "f"}], ids=str)
def test_costs_price_each_error(run, cut):
    frame = sample(90).with_columns(amount=pl.when(y=1).then(pl.col("k") * 2.5))
    result = run("evaluate", frame, **YP, **cut, cost_fp=3, cost_fn="amount", weight="w")
    fixed = run("evaluate", frame, **YP, **cut, cost_fp=3, cost_fn=7, weight="w")
    assert close(fixed["cost"], 3 * fixed["fp"] + 7 * fixed["fn"])
    rows = scored(frame)
    flag = pl.col("p") >= 0.4
    if "top" in cut:
        above = pl.col("w").cum_sum().over("f", order_by=-pl.col("p"))
        tie = pl.col("w").sum().over("f", "p")
        rows = rows.with_columns(reached=above).with_columns(pl.col("reached").max().over("f", "p"))
        flag = ((9 - (pl.col("reached") - tie)) / tie).clip(0, 1).fill_nan(0)
    rows, flag = rows.with_columns(flag=flag).drop_nulls("y"), pl.col("flag")
    price = pl.when(y=1).then(pl.col("amount") * (1 - flag)).otherwise(3 * flag)
    assert close(result["cost"], rows.select((price * pl.col("w")).sum()).to_series())
    assert result["n_missing"].item() == frame.height - rows.height
