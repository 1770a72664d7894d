"""estimate, against planted truths."""

import warnings
from datetime import datetime

import numpy as np
import polars as pl
import pytest
from backends import ENGINES, not_on_spark, on
from oracles import NAMES, close, complete, metric
from scipy.special import expit

import sqleval
from sqleval.errors import collected_notices

SEEN = {"label": "seen", "score": "p"}


def population(random, n, centre=0.0):
    """The scores rank well, but are not calibrated."""
    x = random.normal(centre, 1, n)
    return pl.DataFrame({"y": random.random(n) < expit(1.6 * x - 3.5), "p": expit(2.5 * x - 3)})


def audited(random, frame, each=200):
    """Labels so many of the flagged cases, and as many of the others."""
    draw = pl.Series(random.random(frame.height))
    frame = frame.with_columns(verdict=pl.col("p") >= 0.5, draw=draw)
    return frame.with_columns(seen=pl.when(pl.col("draw").rank().over("verdict") <= each).then("y"))


@on(*ENGINES, "polars-lazy", "to_sql")
def test_each_case_with_no_label_counts_at_the_rate_of_its_score_and_stratum(run):
    random = np.random.default_rng(0)
    frame = (
        complete(600)
        .with_columns(pl.col("w") + 0.1)
        .with_columns(p=random.choice([0.1, 0.4, 0.6, 0.9], 600), f=pl.col("f") > 0)
    )
    frame = frame.with_columns(
        seen=pl.when(pl.col("g") != "g0", random.random(600) < 0.8).then("y")
    )
    names = ["tp", "prevalence", "precision", "mcc", "roc_auc", "average_precision", "brier"]
    result = run("estimate", frame, **SEEN, by="g", strata="f", weight="w", metrics=names, ci=0.9)

    known = pl.col("w") * pl.col("seen").is_not_null()
    rate = (known * pl.col("y")).sum().over("p", "f") / known.sum().over("p", "f")
    frame = frame.with_columns(chance=pl.coalesce("seen", rate))
    for row in result.iter_rows(named=True):
        cases = frame.filter(g=row["g"])
        weights = [*(cases["w"] * cases["chance"]), *(cases["w"] * (1 - cases["chance"]))]
        y, p = np.repeat([1, 0], cases.height), [*cases["p"]] * 2
        assert (row["n"], row["labeled"]) == (cases.height, cases["seen"].count())
        assert close([row[name] for name in names], [metric(name, y, p, weights) for name in names])
        assert all(row[f"{name}_low"] < row[name] < row[f"{name}_high"] for name in names)


@on(*ENGINES)
@not_on_spark
def test_the_engines_cut_the_same_bins(run):
    random = np.random.default_rng(0)
    frame = audited(random, population(random, 1500), 60).with_columns(q=pl.col("p") ** 2)
    options = {"label": "seen", "score": ["p", "q"], "metrics": ["recall", "roc_auc"], "ci": 0.9}
    assert close(
        run("estimate", frame, **options).rows(), sqleval.estimate(frame, **options).rows(), 1e-6
    )


def test_with_every_label_it_gives_the_figures_of_evaluate(local):
    frame = complete(seed=1).with_columns(p=np.random.default_rng(0).random(240))
    options = {"label": "y", "score": "p", "by": "g", "count": "k", "metrics": NAMES}
    result = local("estimate", frame, **options, ci=0.9)
    assert close(result[NAMES].rows(), local("evaluate", frame, **options)[NAMES].rows())
    assert close(result["roc_auc_low"], result["roc_auc_high"])


@pytest.mark.parametrize(
    "model", [{"score": "p"}, {"prediction": "verdict"}], ids=["score", "verdict"]
)
@pytest.mark.slow
def test_the_intervals_of_an_audit_cover(model):
    random, trials = np.random.default_rng(0), 200
    names = ["prevalence", "precision", "recall", "f1", *(["roc_auc"] if "score" in model else [])]
    covered = []
    for _ in range(trials):
        frame = audited(random, population(random, 10_000))
        got = sqleval.estimate(frame, label="seen", **model, metrics=names, ci=0.95)
        truth = sqleval.evaluate(frame, label="y", **model, metrics=names)
        covered.append([got[f"{n}_low"][0] <= truth[n][0] <= got[f"{n}_high"][0] for n in names])
    assert np.mean(covered, axis=0).min() >= 0.9


@pytest.mark.parametrize("centre", [-0.3, 1.0])
def test_it_follows_the_auc_through_a_shift_in_the_inputs(centre):
    random = np.random.default_rng(0)
    past = population(random, 20_000, 0.5).with_columns(month=1, seen="y")
    coming = population(random, 100_000, centre).with_columns(month=2, seen=None)
    frame = pl.concat([past, coming], how="vertical_relaxed")
    with pytest.warns(sqleval.Notice, match="cannot show a change in that meaning"):
        got = sqleval.estimate(frame, **SEEN, by="month", metrics="roc_auc")
    assert got["roc_auc"][1] == pytest.approx(metric("roc_auc", coming["y"], coming["p"]), abs=0.01)


def test_scores_beyond_the_labelled_ones_give_no_figure(local):
    random = np.random.default_rng(0)
    frame = population(random, 4000).with_columns(g=pl.col("p") > 0.2, channel=pl.row_index() < 3)
    approved = frame.with_columns(seen=pl.when(~pl.col("g")).then("y"))
    with pytest.warns(sqleval.Notice, match="beyond all the labelled ones.* empty in 1 of 2 rows"):
        result = local("estimate", approved, **SEEN, by="g", metrics="prevalence", ci=0.9)
    assert result.null_count().row(0) == (0, 0, 0, 1, 1, 1)

    unflagged = frame.with_columns(seen=pl.when(pl.col("p") < 0.97).then("y"))
    result = local("estimate", unflagged, **SEEN, threshold=0.97, metrics=["roc_auc", "precision"])
    assert result.null_count().row(0) == (0, 0, 0, 1)

    new_channel = frame.with_columns(seen=pl.when(~pl.col("channel")).then("y"))
    assert local("estimate", new_channel, **SEEN, strata="channel")["roc_auc"].item() is None


@pytest.mark.parametrize("kind", ["score", "prediction"])
def test_a_challenger_is_estimated_from_the_champions_audit(kind):
    random = np.random.default_rng(0)
    frame = audited(random, population(random, 100_000), 3000)
    frame = frame.with_columns(q=(pl.col("p") + pl.lit(random.random(frame.height))) / 2)
    models = {"score": ["p", "q"], "prediction": ["verdict", "guess"]}
    frame, options = frame.with_columns(guess=pl.col("q") >= 0.5), {kind: models[kind]}
    got = sqleval.estimate(frame, label="seen", **options, metrics="prevalence")
    assert got["prevalence"].to_list() == pytest.approx([frame["y"].mean()] * 2, abs=0.008)


def test_a_group_whose_labels_contradict_the_rates_gets_a_notice():
    random = np.random.default_rng(0)
    frame = population(random, 20_000).with_columns(g=pl.row_index() % 4)
    worse = frame.with_columns(y=pl.col("y") | (pl.row_index() % 44 == 0))

    def notices(rows, **options):
        with collected_notices() as found:
            sqleval.estimate(audited(random, rows, 3000), **SEEN, by="g", **options)
        return " ".join(found)

    assert "contradict" in notices(worse)
    assert "contradict" not in notices(worse, strata="g") + notices(frame)
    assert "Every case has a label" in notices(frame, where="seen is not null")
    assert "No case has a label" in notices(frame, where="seen is null")


def test_an_immature_case_has_no_label_even_if_its_outcome_is_in(engine):
    times = [datetime(2026, 1, 1)] * 8 + [datetime(2026, 3, 1)] * 8
    scores = pl.DataFrame({"id": range(16), "at": times, "p": [0.2, 0.8] * 8})
    outcomes = pl.DataFrame({"id": [0, 1, 3, 5, 8], "y": 1})
    joined = sqleval.join_labels(
        scores, outcomes, on="id", label="y", absent=0, time="at", wait="30d", as_of="2026-03-02"
    )
    with collected_notices() as notices:
        result = sqleval.estimate(
            joined, label="y", score="p", by="at", metrics=["tp", "fn"], engine=engine
        )
    assert result.drop("at").rows() == [(8, 8, 3, 1), (8, 0, 3, 1)]
    assert not any("left out" in notice for notice in notices)


def test_each_class_has_its_own_rates():
    scores = np.array([[0.6, 0.2, 0.2], [0.2, 0.6, 0.2], [0.2, 0.2, 0.6]] * 20)
    labels = [0, 0, 2] * 10 + [None] * 30
    result = sqleval.estimate(label=labels, score=scores, metrics="precision")
    assert result["precision"].to_list() == [1, 0, 1]


@on("polars", "duckdb", "sqlite")
@pytest.mark.parametrize(
    "model", [{"score": "p"}, {"prediction": "verdict"}], ids=["score", "verdict"]
)
def test_evaluate_says_that_an_audit_is_a_biased_sample(run, model):
    random = np.random.default_rng(0)
    frame = audited(random, population(random, 5000))
    with pytest.warns(sqleval.Notice, match="50.0% of those with one.*biased sample. Use estimate"):
        run("evaluate", frame, label="seen", **model)


@pytest.mark.parametrize("groups", [1, 100])
def test_labels_that_are_missing_at_random_get_no_such_notice(groups):
    random, alarms = np.random.default_rng(0), 0
    for _ in range(40):
        frame = population(random, 1000).with_columns(g=random.integers(groups, size=1000))
        # Each group has its own scores and its own share of labels, as months do.
        frame = frame.with_columns(p=pl.col("p") ** (1 / (1 + pl.col("g") % 5)))
        is_seen = pl.lit(random.random(1000)) < 0.9 - pl.col("g") % 5 / 6
        with warnings.catch_warnings(record=True, action="always") as caught:
            seen = frame.with_columns(seen=pl.when(is_seen).then("y"))
            sqleval.evaluate(seen, **SEEN, by="g", metrics="recall")
        alarms += any("biased" in str(each.message) for each in caught)
    assert alarms <= 1
