"""Stories with a planted truth: `check` is green for a healthy model, and red for a broken one."""

import datetime as dt

import numpy as np
import polars as pl
import pytest
from backends import PLAIN_SQL, on, refused
from oracles import close
from scipy import special, stats
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score

YP = {"label": "y", "score": "p"}
FALL = "change(roc_auc) >= -0.05"
MONDAY = dt.date(2026, 1, 5)
# How a check chooses and judges does not depend on the plan of its sort, or on how rows arrive.
pytestmark = on("polars", "polars-lazy", "duckdb", "csv", *PLAIN_SQL[:2], "sqlite", "postgres",
                "clickhouse", "trino")  # fmt: skip


def week(number, auc=0.8, n=1500, prevalence=0.2, shift=0.0):
    """Scores with ties, whose true AUC is about `auc`."""
    random = np.random.default_rng(number)
    y = (random.random(n) < prevalence).astype(int)
    logit = stats.norm.ppf(auc) * 2**0.5 * y + random.normal(size=n) + shift - 1
    rows = pl.DataFrame({"y": y, "p": special.expit(logit).round(3), "g": np.arange(n) % 2})
    return rows.with_columns(week=MONDAY + dt.timedelta(weeks=number))


def after_three_weeks(latest, **usual):
    return pl.concat([*(week(i, **usual) for i in range(3)), latest])


def unscored(rows, condition):
    return rows.with_columns(p=pl.when(~condition).then("p"))


def failures(result):
    return result.filter(status="fail")["requirement"].to_list()


ROW = pl.row_index()
IS_MISS = (pl.col("y") == 1) & (pl.col("p") < 0.4)
STORIES = {
    "healthy": (lambda: after_three_weeks(week(3)), []),
    "a shift in the level of the scores": (lambda: after_three_weeks(week(3, shift=1.5)), []),
    "a few scores lost at random": (
        lambda: after_three_weeks(unscored(week(3), ROW % 15 == 0)),
        [],
    ),
    "half the usual positives": (lambda: after_three_weeks(week(3, n=4000, prevalence=0.1)), []),
    "a fall": (lambda: after_three_weeks(week(3, auc=0.7)), [FALL]),
    "a fall after weeks of unlike levels": (
        lambda: pl.concat([*(week(i, shift=3 * (i % 2) - 1.5) for i in range(3)), week(3, 0.71)]),
        [FALL],
    ),
    "a lost feed of scores": (
        lambda: after_three_weeks(unscored(week(3), ROW % 3 == 0)),
        ["missing <= 10%"],
    ),
    "the misses have no score": (
        lambda: after_three_weeks(unscored(week(3), IS_MISS)),
        ["missing positives <= 10%"],
    ),
    "the reference lost its scores": (
        lambda: pl.concat([unscored(week(0), ROW % 2 == 0), week(1), week(3)]),
        ["missing in the reference <= 10%"],
    ),
    "the reference lost its best positives": (
        lambda: pl.concat([unscored(week(0), (pl.col("y") == 1) & (pl.col("p") > 0.7)), week(3)]),
        ["missing positives in the reference <= 10%"],
    ),
    "a lost feed of labels": (
        lambda: after_three_weeks(week(3).with_columns(y=pl.col("y") * (pl.col("p") > 0.88))),
        ["share of positives >= a fifth of the reference share"],
    ),
    "rows that lost their date": (
        lambda: after_three_weeks(
            pl.concat([week(3), week(4, 0.5).with_columns(week=pl.lit(None, pl.Date))])
        ),
        ["missing <= 10%"],
    ),
    "stale data, and a row with a wrong year": (
        lambda: pl.concat([week(0), week(1), week(1).with_columns(week=dt.date(2099, 1, 5))]),
        ["no period is in the future"],
    ),
    "stale data": (lambda: pl.concat([week(0), week(1)]), ["age <= 14d"]),
}


@pytest.mark.parametrize("story", STORIES)
def test_a_gate_is_red_for_the_reason_that_was_planted(run, story):
    rows, reasons = STORIES[story]
    result = run(
        "check", rows(), **YP, over="week", require=FALL, max_age="14d", as_of="2026-02-03"
    )
    assert failures(result) == reasons
    assert result.height == 1 + len(set(reasons) - {FALL})


def test_a_class_that_is_lost_fails_with_no_periods_too(run):
    rows = unscored(week(0, prevalence=0.08), IS_MISS)
    arguments = {**YP, "threshold": 0.4, "require": "recall >= 0.9"}
    result = run("check", rows, **arguments)
    lost = rows.filter(y=1)["p"].is_null().mean()
    assert close(result["value"], [1, lost]) and failures(result) == ["missing positives <= 10%"]
    assert failures(run("check", rows, **arguments, max_missing=1)) == []


def test_small_groups_do_not_lose_a_class_by_chance(run):
    """Each group loses one of its three positives, and has a week with none."""
    rows = pl.DataFrame({"y": [1] * 3 + [0] * 37, "p": [None, 0.9, 0.9] + [0.1] * 37, "w": 1})
    rows = pl.concat([rows, rows.with_columns(y=pl.col("y") * 0, w=pl.col("w") + 1)])
    assert failures(run("check", rows, **YP, over="w", current=1, require="fpr < 0.1")) == []
    assert failures(run("check", rows, **YP, over="w", require="fpr < 0.1")) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("choice", "tested", "reference"),
    [
        ({}, 4, [0, 1, 2, 3]),
        ({"lag": 1}, 3, [0, 1, 2]),
        ({"lag": 1, "lookback": 2}, 3, [1, 2]),
        ({"current": "2026-01-19"}, 2, [0, 1]),
        ({"reference": ["2026-01-05", dt.date(2026, 2, 2)]}, 3, [0, 4]),
    ],
)
def test_a_change_is_from_the_mean_of_the_reference_periods(run, choice, tested, reference):
    weeks = [week(i, 0.7 + i / 20, n=60 + 40 * i, shift=i % 2) for i in range(5)]
    require = ["change(roc_auc) >= -1", "roc_auc > 0"]
    given = {"by": "g", "over": "week", "require": require, "totals": True, **choice}
    result = run("check", pl.concat(weeks), **YP, **given)
    assert {str(day) for day in result["week"]} == {str(weeks[tested]["week"][0])}
    for g in (0, 1, None):
        own = [each if g is None else each.filter(g=g) for each in weeks]
        aucs = [roc_auc_score(each["y"], each["p"]) for each in own]
        mean = np.average([aucs[i] for i in reference], weights=[own[i].height for i in reference])
        rows = result.filter(pl.col("g").eq_missing(g))
        assert close(rows["value"], [aucs[tested] - mean, aucs[tested]])
        assert close(rows["reference_value"], [mean, None])
        assert set(rows["n"]) == {own[tested].height}


def named(names):
    """The model is perfect, but in the last period, where it is backwards."""
    parts = [{"y": [0, 1] * 5, "p": [0.1, 0.9] * 5, "at": name} for name in names]
    parts[-1]["p"] = [0.9, 0.1] * 5
    return pl.concat(map(pl.DataFrame, parts))


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        [8, 9, 10],
        ["2025-12", "2026-9", "2026-10"],
        ["2025-W52", "2026-W9", "2026-W10"],
        ["2025Q3", "2025Q4", "2026Q1"],
        ["2025-11-02T00:30-05:00", "2025-11-02T01:45-05:00", "2025-11-02T01:15-06:00"],
    ],
    ids=str,
)
def test_the_latest_period_is_that_in_time(run, names):
    result = run("check", named(names), **YP, over="at", require="change(roc_auc) >= 0")
    assert result.select("value", "status").rows() == [(-1, "fail")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [["W8", "W9", "W10"], ["2026-W08", "2026-W09", "10th week"], ["2026-01", "2026-2", "2026-02"]],
    ids=str,
)
def test_periods_with_no_order_must_be_named(run, names):
    rows, given = named(names), {**YP, "over": "at", "require": "change(roc_auc) >= 0"}
    for partly in ({}, {"current": names[2]}, {"reference": names[0]}):
        with refused("no order.*reference"):
            run("check", rows, **given, **partly)
    for enough in ({"current": names[2], "reference": names[0]}, {"reference": names[:2]}):
        assert run("check", rows, **given, **enough)["value"].to_list() == [-1]
    alone = run("check", rows, **YP, over="at", current=names[2], require="roc_auc > 0.5")
    assert alone.select("at", "status").rows() == [(names[2], "fail")]


def test_one_period_that_is_left_needs_no_order(run):
    given = {**YP, "over": "at", "require": "change(roc_auc) >= 0"}
    for choice in ({"current": "test"}, {"reference": "train"}):
        assert run("check", named(["train", "test"]), **given, **choice)["value"].to_list() == [-1]


@pytest.mark.parametrize("choice", [{"reference": [1, 11]}, {"current": 4}])
def test_a_period_that_does_not_occur_is_no_pass(run, choice):
    with refused("does not occur"):
        run("check", named([1, 2, 3]), **YP, over="at", require="n > 0", **choice)


def test_a_lag_past_the_first_period_fails(run):
    result = run("check", named([1, 2]), **YP, over="at", lag=2, require="n > 0")
    assert result.select("at", "status").rows() == [(None, "fail")]


def test_a_named_time_is_an_instant(run):
    rows = named(["2025-06-02 09:00:00+01:00", "2025-06-02 10:00:00+01:00"])
    current = dt.datetime(2025, 6, 2, 9, tzinfo=dt.UTC)
    result = run("check", rows, **YP, over="at", current=current, require="roc_auc > 0.5")
    assert result["value"].to_list() == [0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "as_of", "days"),
    [
        (dt.date(2024, 2, 28), "2024-03-01 12:00", 2.5),
        ("2026-03", "2026-04-01", 31),
        ("2026-W01", "2026-01-05", 7),
        ("2025-Q4", "2026-01-01", 92),
        ("2026-01-01T10:00:00+09:00", "2026-01-02T13:00Z", 1.5),
    ],
    ids=str,
)
def test_the_age_is_from_the_start_of_the_tested_period(run, name, as_of, days):
    given = {**YP, "over": "at", "require": "n > 0", "as_of": as_of}
    result = run("check", named([name]), **given, max_age="1d")
    assert close(result["value"], [10, days]) and failures(result) == ["age <= 1d"]
    assert failures(run("check", named([name]), **given, max_age=f"{int(days * 24)}h")) == []


def test_the_age_is_measured_to_now(run):
    rows = named([dt.date.today() - dt.timedelta(10)])
    given = {**YP, "over": "at", "require": "n > 0"}
    assert failures(run("check", rows, **given, max_age="12d")) == []
    assert failures(run("check", rows, **given, max_age="8d")) == ["age <= 8d"]


@pytest.mark.slow
def test_a_group_that_is_too_small_on_either_side_is_skipped(run):
    sizes = {"kept": (200, 200), "retired": (200, 0), "new": (0, 200), "grown": (20, 200)}
    rows = pl.concat(
        week(i, n=n).with_columns(g=pl.lit(g)) for g in sizes for i, n in enumerate(sizes[g]) if n
    )
    given = {**YP, "by": "g", "over": "week", "require": ["change(roc_auc) > -1", "roc_auc > 0"]}
    want = {
        "grown": ["skipped", "pass"],
        "kept": ["pass", "pass"],
        "new": ["skipped", "pass"],
        "retired": ["skipped", "skipped"],
    }
    for least in ({"min_n": 100}, {"min_positives": 15}):
        result = run("check", rows, **given, **least)
        assert dict(result.group_by("g").agg("status").rows()) == want
    # A change that is tested in no group is no pass.
    result = run("check", rows.filter(pl.col("g") != "kept"), **given, min_n=100)
    assert failures(result) == ["change(roc_auc) > -1"] * 3


def test_drift_takes_no_first_period_from_text_with_no_order(run):
    rows = named(["W9", "W10", "W11"])
    with refused("no order.*reference"):
        run("drift", rows, columns="p", over="at")
    assert run("drift", rows, columns="p", over="at", reference="W9").height == 3


@pytest.mark.parametrize("verb", ["drift", "bands"])
def test_a_reference_that_is_partly_absent_is_refused(run, verb):
    watched = {"columns" if verb == "drift" else "score": "p"}
    with refused("does not occur"):
        run(verb, named([1, 2, 3]), **watched, over="at", reference=[1, 11])


def test_accuracy_of_many_classes_is_of_them_all_at_once(run):
    random = np.random.default_rng(0)
    y = random.integers(0, 4, 240)
    scores = special.softmax((random.normal(size=(240, 4)) + np.eye(4)[y]).round(1), axis=1)
    rows = pl.DataFrame({"y": y, "w": np.arange(240) % 2, **dict(zip("abcd", scores.T))})
    require = ["recall > 0", "accuracy >= 0.7", "change(log_loss) < 9"]
    given = {"label": "y", "score": dict(enumerate("abcd")), "over": "w", "require": require}
    result = run("check", rows, **given)
    assert result["class"].to_list() == [0, 1, 2, 3, None, None]
    before, now = (log_loss(y[i::2], scores[i::2]) for i in (0, 1))
    assert close(
        result["value"][4:], [accuracy_score(y[1::2], scores[1::2].argmax(1)), now - before]
    )
    assert failures(result) == ["accuracy >= 0.7"]


def test_a_budget_whose_alerts_have_no_labels_fails(run):
    rows = week(0).sort("p", descending=True).with_columns(y=pl.when(ROW > 46).then("y"))
    result = run("check", rows, **YP, threshold=rows["p"][49], require="precision >= 0")
    assert failures(result) == ["missing labels among the flagged <= 10%"]
    assert failures(run("check", rows, **YP, require="roc_auc >= 0.5")) == []


def test_the_cases_that_rank_last_can_be_bounded(run):
    rows = unscored(week(0), pl.col("y") == 0)
    result = run("check", rows, **YP, unscored="last", require=["roc_auc > 0.9", "n_unscored < 99"])
    assert result.select("value", "status").rows() == [
        (1, "pass"),
        (rows["p"].null_count(), "fail"),
    ]


def test_old_scores_that_are_not_used_need_not_be_probabilities(run):
    rows = pl.concat([week(0).with_columns(pl.col("p") * 9), week(1)])
    assert failures(run("check", rows, **YP, over="week", require="brier < 0.5")) == []


def test_an_average_of_class_scores_needs_no_ranking_metric(run):
    frame = pl.DataFrame({"y": list("abca"), "a": [0.8, 0.1, 0.2, 0.2], "b": [0.1, 0.8, 0.2, 0.7]})
    frame = frame.with_columns(c=1 - pl.col("a") - pl.col("b"))
    scores = {name: name for name in "abc"}
    result = run("check", frame, label="y", score=scores, average="macro", require="accuracy > 0.7")
    assert result.select("value", "status").rows() == [(0.75, "pass")]
