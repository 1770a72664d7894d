"""Cases that have a score and no label, or a label and no score, on every engine."""

import math

import numpy as np
import polars as pl
import pytest
from backends import not_on_spark, refused
from oracles import close, complete, metric
from sklearn.metrics import average_precision_score, roc_auc_score

import sqleval
from sqleval.catalog import COUNTS

YP = {"label": "y", "score": "p"}
ROWS = complete(150)
# The highest scores are the likeliest to be waiting for their label.
WAITING = ROWS.with_columns(y=pl.when((pl.col("p") < 0.6) | (pl.col("k") > 1)).then("y"))
PASSED_OVER = ROWS.with_columns(p=pl.when(pl.col("k") > 0).then("p"))


def flags_within(scores, weights, budget):
    """The share of each case that is flagged, if ties are broken at random."""
    above = np.array([weights[scores > score].sum() for score in scores])
    tied = np.array([weights[scores == score].sum() for score in scores])
    return np.clip((budget - above) / np.where(tied > 0, tied, 1), 0, 1)


@pytest.mark.parametrize(("top", "weight"), [(9, None), (0.25, "w")])
def test_a_budget_is_spent_on_unlabeled_cases_too(run, top, weight):
    names = [*COUNTS, "flagged", "flagged_rate"]
    result = run("evaluate", WAITING, **YP, by="g", top=top, weight=weight, metrics=names)
    for (g,), rows in WAITING.group_by("g"):
        y, w = rows["y"].to_numpy(), rows[weight].to_numpy() if weight else np.ones(rows.height)
        budget = top if top > 1 else top * w.sum()
        flag = flags_within(rows["p"].to_numpy(), w, budget)
        want = [(w * side)[y == label].sum() for side in (flag, 1 - flag) for label in (1, 0)]
        assert close(result.filter(g=g).select(names).row(0), [*want, budget, budget / w.sum()])


@pytest.mark.slow
@not_on_spark
@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"cluster": "id"}], ids=str)
def test_the_flagged_rate_is_the_same_whatever_labels_are_known(run, design):
    rows = {"waiting": WAITING, "known": ROWS}
    rows = {name: each.with_columns(id=pl.row_index() % 10) for name, each in rows.items()}
    given = {"score": "p", "metrics": "flagged_rate", "ci": 0.9, "ci_method": "classic", **design}
    got = run("evaluate", rows["waiting"], label="y", **given).select("^flagged.*$").row(0)
    assert close(
        got[0], np.average(ROWS["p"] >= 0.5, weights=ROWS["w"] if "weight" in design else None)
    )
    want = sqleval.evaluate(rows["known"], label="y", **given).select("^flagged.*$").row(0)
    # Under weights, each class has a typical weight of its own, which an unknown label blurs.
    assert close(got, want, 0.002 if "weight" in design else 1e-7)


@not_on_spark
def test_lift_and_sweeps_hold_labeled_cases_only(run):
    labeled = WAITING.drop_nulls("y")
    lift = run("evaluate", WAITING, **YP, metrics="lift")["lift"].item()
    assert close(lift, float(metric("lift", labeled["y"], labeled["p"])))
    swept = run("sweep", WAITING, **YP, thresholds=[0.5], metrics="flagged")
    assert swept["flagged"].item() == (labeled["p"] >= 0.5).sum()


@not_on_spark
@pytest.mark.parametrize("design", [{}, {"cluster": "k"}], ids=str)
def test_two_flagged_rates_are_paired_on_all_the_cases(run, design):
    given = {"label": "y", "score": ["p", "q"], "metrics": "flagged_rate", "ci_method": "classic"}
    figures = ["model_value", "baseline_value", "difference_low", "difference_high", "statistic"]
    got = run("compare", WAITING, **given, **design).select(figures).row(0)
    assert close(got[:2], [(ROWS[name] >= 0.5).mean() for name in "qp"])
    assert close(got, sqleval.compare(ROWS, **given, **design).select(figures).row(0), 1e-7)


@not_on_spark
def test_a_segment_with_no_labels_has_a_flagged_rate(run):
    rows = ROWS.with_columns(y=pl.when(pl.col("g") != "g1").then("y"))
    result = run("contrast", rows, **YP, across="g", reference="g0", metrics="flagged_rate")
    rates = dict(ROWS.group_by("g").agg((pl.col("p") >= 0.5).mean()).rows())
    assert close(result.filter(segment="g1")["ratio"].item(), rates["g1"] / rates["g0"])


@not_on_spark
def test_metrics_that_need_no_label_need_no_column_for_it(run):
    rows = ROWS.with_columns(
        said=pl.when(pl.col("p") >= 0.5).then(pl.lit("in")).otherwise(pl.lit("out"))
    )
    rate = (ROWS["p"] >= 0.5).mean()
    for model in ({"score": "p"}, {"prediction": "said", "positive": "in"}):
        result = run("evaluate", rows, **model, metrics="flagged_rate")
        assert close(result.select("n", "positives", "flagged_rate").row(0), [150, None, rate])
    result = run("check", rows, score="p", require=["flagged_rate < 0.1", "n = 150"])
    assert result["status"].to_list() == ["fail", "pass"]
    with refused("true outcome"):
        run("evaluate", rows, score="p", metrics=["flagged_rate", "recall"])


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_unscored_cases_can_rank_last(run, direction):
    """Even below a score of minus infinity."""
    rows = PASSED_OVER.with_columns(pl.col("p").replace(0.1, -math.inf))
    ranks = rows["p"].replace(-math.inf, -1).fill_null(-2)
    sign = 1 if direction == "higher" else -1
    names = ["roc_auc", "average_precision", "flagged"]
    given = {"direction": direction, "unscored": "last", "metrics": names}
    rows = rows.with_columns(pl.col("p") * sign)
    result = run("evaluate", rows, **YP, threshold=-sign * math.inf, **given)
    want = [roc_auc_score(rows["y"], ranks), average_precision_score(rows["y"], ranks)]
    assert close(result.select("n_missing", *names).row(0), [0, *want, rows["p"].count()])


@not_on_spark
def test_unscored_cases_are_never_flagged(run):
    given, scored = {**YP, "unscored": "last"}, PASSED_OVER.drop_nulls("p")
    best = run("best_threshold", PASSED_OVER, **given, maximize="recall")
    assert best["tp"].item() == scored["y"].sum() and best["fn"].item() > 0
    for thresholds in ("all", [-math.inf, 0.5]):
        swept = run("sweep", PASSED_OVER, **given, thresholds=thresholds, metrics="flagged")
        assert swept["flagged"].max() == scored.height
    default = run("evaluate", PASSED_OVER, **given)
    assert close(
        default["recall"].item(), scored.filter(pl.col("p") >= 0.5)["y"].sum() / ROWS["y"].sum()
    )
    assert default["brier"].item() is None
    assert run("evaluate", PASSED_OVER, **given, top=150)["tp"].item() == scored["y"].sum()


@not_on_spark
def test_a_tally_keeps_the_labels_of_unscored_cases(run):
    stored = run("tally", PASSED_OVER, **YP, unscored="last")
    given = {"unscored": "last", "metrics": "roc_auc"}
    got = sqleval.evaluate(stored, label="label", score="score", count="count", **given)
    assert close(got["roc_auc"].item(), roc_auc_score(ROWS["y"], PASSED_OVER["p"].fill_null(-1)))


@pytest.mark.slow
@not_on_spark
def test_rankers_that_pass_over_many_cases_must_say_what_that_means(run):
    given = {"label": "y", "score": ["p", "q"], "top": 140, "metrics": "recall"}
    with refused("unscored"):
        run("compare", PASSED_OVER, **given)
    result = run("compare", PASSED_OVER, **given, unscored="last").filter(metric="recall")
    found = PASSED_OVER.drop_nulls("p")["y"].sum() / ROWS["y"].sum()
    assert close(result.select("n", "baseline_value").row(0), [150, found])
    assert run("compare", PASSED_OVER, **given, unscored="drop")["n"][0] == PASSED_OVER["p"].count()


def test_a_summary_of_the_flagged_rate_does_not_depend_on_the_labels(run):
    """One week has no labels yet, and another has few."""
    known = ROWS.with_row_index("i").with_columns(
        week=pl.col("i") // 40, customer=pl.col("i") // 60, y=pl.col("y").fill_null(0)
    )
    late = known.with_columns(y=pl.when(pl.col("i") < 85).then("y"))
    call = {**YP, "over": "week", "weighting": "rows", "ci": 0.95, "cluster": "customer"}
    call |= {"metrics": ["flagged_rate", "accuracy"]}
    figures = ["mean", "mean_low", "mean_high", "std", "clusters"]
    rate, accuracy = run("summarize", late, **call).select(figures).rows()
    assert close(rate[0], (ROWS["p"] >= 0.5).mean())
    assert close(rate, sqleval.summarize(known, **call).select(figures).row(0))
    assert close(accuracy, sqleval.summarize(known.head(85), **call).select(figures).row(1))
