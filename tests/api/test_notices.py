"""Notices: the same on every surface, and none where there is nothing to tell."""

import sys
import warnings

import numpy as np
import polars as pl
import pytest
from backends import on
from calls import CALLS, YP
from oracles import complete, sample

import sqleval
from sqleval import cli

REVERSED = "ranks worse than chance"
OTHERS = (
    "matrix",
    "multiclass",
    "per_class",
    "approximate",
    "changes",
    "drift",
    "estimate",
    "rules",
)
BINARY = [name for name in CALLS if name not in OTHERS]
LEFT_OUT = "12 of 252 cases were left out for a missing value."


def heard(act, *given, **arguments):
    with warnings.catch_warnings(record=True, action="always") as caught:
        act(*given, **arguments)
    return [str(each.message) for each in caught if each.category is sqleval.Notice]


def backwards():
    return sample().with_columns(p=1 - pl.col("p"), q=1 - pl.col("q"))


@on("polars", "polars-lazy")
@pytest.mark.parametrize("call", BINARY)
def test_every_verb_tells_of_lost_rows_and_a_reversed_score(run, call):
    verb, arguments = CALLS[call]
    notices = heard(run, verb, backwards(), **arguments | {"count": None})
    assert any(notice.endswith(LEFT_OUT) for notice in notices)
    assert any(REVERSED in notice for notice in notices)
    assert not any(REVERSED in notice for notice in heard(run, verb, sample(), **arguments))


def test_estimate_and_rules_leave_out_only_what_they_need(local):
    """The first needs no label, and the second no score."""
    notices = heard(local, "estimate", backwards(), **CALLS["estimate"][1])
    assert notices[0] == LEFT_OUT.replace("12", "8")
    assert REVERSED in notices[1]
    assert heard(local, "rules", sample(), **CALLS["rules"][1])[0] == LEFT_OUT.replace("12", "4")


def test_classes_tell_of_lost_rows_and_swapped_columns(local):
    verb, arguments = CALLS["multiclass"]
    frame = sample().with_columns(q=1 - pl.col("p"))
    assert heard(local, verb, frame, **arguments) == [LEFT_OUT]
    assert REVERSED in heard(local, verb, frame, label="y", score={0: "p", 1: "q"})[1]


def test_a_reversed_score_with_a_large_offset(local):
    frame = backwards().with_columns(p=1.7e9 + 7200 * pl.col("p"))
    assert REVERSED in heard(local, "gains", frame, **YP)[1]


@on("polars", "polars-lazy", "duckdb", "postgres", "clickhouse")
def test_each_model_has_its_own_notices(run):
    frame = sample().with_columns(q=1 - pl.col("q"), r="p")
    for verb, arguments in [("evaluate", {"metrics": "roc_auc"}), ("gains", {})]:
        notices = heard(run, verb, frame, label="y", score=["p", "q"], **arguments)
        assert sorted(notice[:20] for notice in notices) == [
            "p: 12 of 252 cases w",
            "q: 12 of 252 cases w",
            "q: The score ranks w",
        ]
    for score in (["q", "p"], ["p", "q", "r"]):
        notices = heard(run, "compare", frame, label="y", score=score, metrics="accuracy")
        assert [notice[0] for notice in notices if REVERSED in notice] == ["q"]


def test_the_direction_is_taken_into_account(local):
    options = {**YP, "metrics": "roc_auc", "direction": "lower"}
    assert heard(local, "evaluate", backwards(), **options) == [LEFT_OUT]
    assert 'direction="higher"' in heard(local, "evaluate", sample(), **options)[1]


def test_one_reversed_group_among_good_ones():
    frame = complete(900).with_columns(p=pl.when(g="g0").then(1 - pl.col("p")).otherwise("p"))
    assert heard(sqleval.evaluate, frame, **YP, by="g", metrics="roc_auc") == [
        f"The score {REVERSED} in 1 of 3 groups."
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("n", "share"), [(100, 0.5), (2000, 0.02)])
def test_noise_is_no_cause_for_alarm(n, share):
    """Three standard errors, which chance passes once in 700 times."""
    alarms = []
    for seed in range(25):
        random = np.random.default_rng(seed)
        y = np.arange(n) < n * share
        frame = pl.DataFrame({"y": y, "p": random.random(n), "q": random.random(n)})
        frame = frame.with_columns(w=np.where(y, 1 / share, 1))
        alarms += heard(sqleval.evaluate, frame, **YP, metrics="roc_auc", weight="w")
        alarms += heard(sqleval.roc_curve, frame, **YP)
        alarms += heard(sqleval.compare, frame, label="y", score=["p", "q"], metrics="roc_auc")
    assert alarms == []


def test_every_surface_says_the_same(tmp_path, monkeypatch, capsys):
    frame = backwards()
    want = heard(sqleval.evaluate, frame, **YP, metrics="roc_auc")
    assert want[0] == LEFT_OUT and REVERSED in want[1]

    query = []
    assert not heard(lambda: query.append(frame.lazy().sqleval.evaluate(**YP, metrics="roc_auc")))
    assert heard(query[0].collect) == want
    auc = sqleval.polars.roc_auc("y", "p")
    assert heard(frame.select, auc) == want
    assert heard(frame.group_by("g").agg, auc) == want
    reported = heard(sqleval.report, frame, **YP)
    assert [n.removeprefix("p: ") for n in reported if "Accuracy" not in n] == want

    frame.write_parquet(path := tmp_path / "rows.parquet")
    words = ["sqleval", "evaluate", str(path), "--label", "y", "--score", "p", "-m", "roc_auc"]
    monkeypatch.setattr(sys, "argv", words)
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    notes = " ".join(capsys.readouterr().err.split()).split("Note: ")[1:]
    assert [note[:45] for note in notes] == [notice[:45] for notice in want]


@on("polars", "polars-lazy", "duckdb", "csv", "postgres")
def test_keys_that_differ_only_in_case_stay_apart(run):
    frame = pl.DataFrame({"g": ["West", "west", "east"], "y": 1, "p": 0.9})
    with pytest.warns(sqleval.Notice, match="'West' and 'west', which differ only in letter case"):
        assert run("evaluate", frame, **YP, by="g", metrics="tp").height == 3
