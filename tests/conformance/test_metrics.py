"""Every metric against its oracle, and the rules of meaning, on every engine."""

import datetime
import math
from decimal import Decimal

import polars as pl
import pytest
from backends import PLAIN_SQL, fails_on, refused
from oracles import (
    BETA,
    MAX_FPR,
    NAMES,
    close,
    metric,
    parts,
    sample,
    scored,
    usable,
    with_edge_groups,
)
from sklearn import metrics as sk

import sqleval
from sqleval import raw

YP = {"label": "y", "score": "p"}
INF, NAN = math.inf, math.nan


@pytest.mark.parametrize(
    "amount", [{}, {"count": "k"}, {"weight": "w"}, {"count": "k", "weight": "w"}], ids=str
)
def test_every_metric_in_every_group(run, amount):
    frame = with_edge_groups(sample())
    result = run(
        "evaluate",
        frame,
        **YP,
        by="g",
        metrics=NAMES,
        threshold=0.4,
        beta=BETA,
        max_fpr=MAX_FPR,
        **amount,
    )
    assert result.columns == ["g", "n", "positives", "n_missing", *NAMES]
    assert result["g"].to_list() == frame["g"].unique().sort(nulls_last=True).to_list()
    assert result["tp"].dtype == (pl.Float64 if "weight" in amount else pl.Int64)
    for rows, got in parts(frame, result):
        cases = rows["k"] if "count" in amount else pl.Series([1] * rows.height)
        weights = cases * rows["w"] if "weight" in amount else cases
        whole = frame.filter(pl.col("g").eq_missing(rows["g"][0]))
        lost = (whole["k"].sum() if "count" in amount else whole.height) - cases.sum()
        assert got.row(0)[1:4] == (cases.sum(), (cases * rows["y"]).sum(), lost)
        for name in NAMES:
            want = metric(name, rows["y"], rows["p"], weights, threshold=0.4)
            if name in ("flagged", "flagged_rate", "mean_score"):  # which need no label
                each = scored(whole).with_columns(all=math.prod(map(pl.col, amount.values())))
                want = metric(name, each["y"].fill_null(0), each["p"], each["all"], threshold=0.4)
            assert close(got[name].item(), want), (name, rows["g"][0])


def test_default_set_for_several_models_equals_scikit_learn(run):
    frame = sample(seed=1)
    result = run("evaluate", frame, label="y", score=["q", "p"])
    assert result.columns == ["model", "n", "positives", "n_missing", *sqleval.catalog.DEFAULT]
    assert result["model"].to_list() == ["q", "p"]
    frame = usable(frame)
    hard = {
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "precision": sk.precision_score,
        "recall": sk.recall_score,
        "f1": sk.f1_score,
        "mcc": sk.matthews_corrcoef,
    }
    for row in result.to_dicts():
        scores = frame[row["model"]]
        for name, oracle in hard.items():
            assert close(row[name], oracle(frame["y"], scores >= 0.5)), name
        for name in ("roc_auc", "average_precision", "log_loss", "brier"):
            assert close(row[name], metric(name, frame["y"], scores)), name


def test_missing_rows_are_counted_and_awkward_scores_rank(run):
    frame = pl.DataFrame(
        {
            "y": [1, 0, 1, 0, 1, 0, None, 1, 0, 1],
            "p": [INF, INF, -0.0, 0.0, 1e-300, -INF, 0.5, None, NAN, 0.9],
            "w": [1.0] * 9 + [None],
        }
    )
    result = run("evaluate", frame, **YP, weight="w", metrics=["roc_auc", "tp"], threshold=0.0)
    assert close(result.row(0), (6, 3, 4, 6 / 9, 3))


def test_empty_input(run):
    empty = sample().clear()
    result = run("evaluate", empty, **YP)
    assert result.row(0) == (0,) * 7 + (None,) * 12
    assert run("evaluate", empty, **YP, by="g").shape == (0, 20)


def test_lower_scores_mean_positive(run):
    frame = sample()
    result = run("evaluate", frame, **YP, direction="lower", threshold=0.3)
    frame = usable(frame)
    for name in ("tp", "fp", "roc_auc", "average_precision"):
        assert close(result[name].item(), metric(name, frame["y"], -frame["p"], threshold=-0.3))
    assert result["log_loss"].item() is None


def test_scores_that_are_not_probabilities(run):
    frame = pl.DataFrame({"y": [1, 0, 1, 0], "p": [3.0, -1e300, 0.2, 0.4]})
    row = run("evaluate", frame, **YP).row(0, named=True)
    assert (row["roc_auc"], row["prevalence"]) == (0.75, 0.5)
    assert row["tp"] is row["f1"] is row["log_loss"] is row["brier"] is None


@fails_on(*PLAIN_SQL, reason="the metric is NULL, and the group is otherwise valid")
def test_naming_a_metric_that_the_scores_do_not_suit_is_an_error(run):
    frame = pl.DataFrame({"y": [1, 0], "p": [3.0, 0.4]})
    for name, remedy in [("f1", "threshold"), ("brier", "probabilities")]:
        with refused(remedy):
            run("evaluate", frame, **YP, metrics=[name])


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([True, False, True, False], None),
        ([False, True, False, True], False),
        ([1, -1, 1, -1], None),
        ([1.0, 0.0, 1.0, 0.0], "1"),
        ([Decimal("1.00"), Decimal("0.00")] * 2, None),
        ([" Yes ", "NO", "yes", "no"], None),
        (["TRUE", "false", "1.0", "0"], 1),
        ([2, 1, 2, 1], 2),
        (["it's 100% \\ ${x}", "stay", " IT'S 100% \\ ${x}", "Stay"], "It's 100% \\ ${x}"),
    ],
    ids=str,
)
def test_labels_in_any_spelling(run, labels, positive):
    frame = pl.DataFrame({"y": labels, "p": [0.9, 0.6, 0.5, 0.1]})
    assert run("evaluate", frame, **YP, positive=positive, metrics=["roc_auc"]).row(0) == (
        4,
        2,
        0,
        0.75,
    )


@pytest.mark.parametrize(
    ("columns", "arguments", "words"),
    [
        ({"y": ["churn", "stay", "stay"]}, {}, "'churn' and 'stay'.*positive="),
        ({"y": [0, 1, 2]}, {}, "0, 1 and 2"),
        ({"y": [0, 1, -1]}, {"by": "g"}, "-1, 0 and 1"),
        ({"y": ["a", "b", "c"]}, {"positive": "a", "by": "g"}, "'a', 'b' and 'c'"),
        ({"w": [1.0, -2.0, 1.0]}, {"weight": "w"}, 'weight "w" holds -2'),
        ({"w": [1.0, INF, 1.0]}, {"weight": "w"}, "inf"),
        ({"w": [1.0, 1.5, 1.0]}, {"count": "w"}, "1.5.*weight"),
    ],
    ids=str,
)
def test_invalid_data_is_an_error_that_shows_it(run, columns, arguments, words):
    frame = pl.DataFrame({"y": [1, 0, 0], "p": [0.9, 0.5, None], "g": [1, 1, 2]} | columns)
    with refused(words):
        run("evaluate", frame, **YP, **arguments)


def test_every_verb_refuses_labels_that_it_cannot_read(run):
    frame = sample(20).with_columns(y=pl.col("g"))
    calls = {
        "sweep": {},
        "roc_curve": {},
        "gains": {},
        "tally": {},
        "best_threshold": {"maximize": "f1"},
        "check": {"require": "f1 > 0"},
    }
    for verb, arguments in calls.items():
        with refused("g0"):
            run(verb, frame, **YP, **arguments)


@pytest.mark.parametrize(
    "dtype",
    [
        pytest.param(pl.Float32, marks=fails_on("sqlite", reason="SQLite has no float32")),
        pl.Decimal(18, 4),
        pl.Decimal(38, 20),
    ],
    ids=str,
)
def test_a_stored_score_meets_its_own_threshold(run, dtype):
    frame = pl.DataFrame({"y": [1] * 11, "p": [str(i / 10) for i in range(11)]}).cast({"p": dtype})
    assert run("evaluate", frame, **YP, threshold=0.7, metrics="tp")["tp"].item() == 4
    assert run("sweep", frame, **YP, thresholds=11)["tp"].to_list() == list(range(11, 0, -1))
    assert run("calibration", frame, **YP)["n"].to_list() == [1] * 9 + [2]


def test_large_counts_do_not_overflow(run):
    frame = pl.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.9, 0.1, 0.1]})
    frame = frame.with_columns(k=pl.Series([9, 1, 1, 9]) * 10**9)
    result = run("evaluate", frame, **YP, count="k", metrics=["tp", "mcc", "roc_auc"])
    assert close(result.row(0), (20 * 10**9, 10**10, 0, 9 * 10**9, 0.8, 0.9))


def test_hard_predictions(run):
    frame = pl.DataFrame({"y": ["a", "b", "a", "b", "a"], "c": ["A", "a", "b", "b", None]})
    result = run("evaluate", frame, label="y", prediction="c", positive="a")
    assert result.row(0)[:7] == (4, 2, 1, 1, 1, 1, 1)
    with refused("'c'"):
        run("evaluate", frame.with_columns(c=pl.lit("c")), label="y", prediction="c", positive="a")


@pytest.mark.parametrize(
    "names",
    [
        ("score", "label", "select", "weight"),
        ("a b.c", "100%s", 'it\'s "x"', "{{y}} `z`"),
        ("group_1", "N", "in_label", "Tally"),
    ],
    ids=str,
)
def test_awkward_column_names(run, names):
    frame = sample(40)
    label, score, by, weight = names
    want = run("evaluate", frame, **YP, by="g", weight="w", metrics=["roc_auc", "f1"])
    renamed = frame.select(**{label: "y", score: "p", by: "g", weight: "w"})
    got = run(
        "evaluate",
        renamed,
        label=label,
        score=[score],
        by=by,
        weight=weight,
        metrics=["roc_auc", "f1"],
    )
    assert got.columns[0] == by
    assert set(got["model"]) == {score}
    assert close(got["roc_auc"], want["roc_auc"])
    assert close(got["f1"], want["f1"])


@fails_on("sqlite", reason="SQLite has no dates")
@fails_on("pandas", reason="pandas turns dates into times")
def test_group_keys_keep_their_types(run):
    days = [datetime.date(2026, 1, day) for day in (2, 1, 2, 1)]
    frame = pl.DataFrame(
        {"y": [1, 0, 0, 1], "p": [0.9, 0.8, 0.2, 0.1], "day": days, "id": [10, 9, 10, 9]}
    )
    result = run("evaluate", frame, **YP, by=["id", "day"], metrics="roc_auc")
    assert result.select("id", "day", "roc_auc").rows() == [(9, days[1], 0.0), (10, days[0], 1.0)]


def test_where_and_raw(run):
    frame = sample()
    got = run(
        "evaluate",
        frame,
        label=raw("y = 0"),
        score=raw("1 - p"),
        by=raw("f + 1 as next"),
        where="g <> 'g1' -- a comment",
        metrics="roc_auc",
    )
    kept = frame.filter(pl.col("g") != "g1").with_columns(next=pl.col("f") + 1)
    for rows, row in parts(kept, got, "next"):
        assert close(row["roc_auc"].item(), metric("roc_auc", rows["y"], rows["p"]))


def test_own_formulas_and_aliases(run):
    frame = sample()
    formulas = [
        "cost = 5 * fn + fp",
        "g mean = sqrt(tpr * specificity)",
        "third = 1 / 3",
        "blend = (roc_auc + f1) / 2",
        "none = ln(0 * tp) + sqrt(-fp)",
        "worst = least(precision, tp / 0)",
    ]
    row = run("evaluate", frame, **YP, metrics=["sensitivity", *formulas]).row(0)[3:]
    frame = usable(frame)
    m = {
        name: metric(name, frame["y"], frame["p"])
        for name in ("fn", "fp", "recall", "specificity", "roc_auc", "f1")
    }
    want = [
        m["recall"],
        5 * m["fn"] + m["fp"],
        math.sqrt(m["recall"] * m["specificity"]),
        1 / 3,
        (m["roc_auc"] + m["f1"]) / 2,
        None,
        None,
    ]
    assert close(row, want)


def test_a_metric_may_be_asked_for_under_two_names(local):
    frame = sample()
    rows = usable(frame)
    result = local("evaluate", frame, **YP, metrics=["ppv", "precision"], ci=0.95)
    assert close(
        result.select("ppv", "precision").row(0), [metric("precision", rows["y"], rows["p"])] * 2
    )
    assert result["ppv_low"].item() == result["precision_low"].item()
    best = [local("best_threshold", frame, **YP, maximize=name) for name in ("MCC", "mcc")]
    assert best[0]["threshold"].item() == best[1]["threshold"].item()
