"""One table of calls, good and bad, which Python and the dbt package must treat alike.

The package checks its arguments in hand-written Jinja, which could drift from Python's rules.
"""

from datetime import date, datetime
from math import inf, nan

import duckdb
import macro_calls
import polars as pl
import pytest
from dbt_cases import assert_same, frame

import sqleval

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("dbt-calls")]

ROWS = frame().with_columns(
    real=pl.col("f") * 1.0,
    late=pl.col("f") > 0,
    day=pl.date(2026, pl.col("f") + 1, 1),
    name=pl.col("f").replace_strict({0: "Ann", 1: "1", 2: "1.0"}),
)
# Each verb's call, before a row of the table adds to it.
BASE = {
    "evaluate": {"metrics": ["fbeta", "partial_auc"]},
    "sweep": {"thresholds": 3, "metrics": "f1"},
    "best_threshold": {"maximize": "f1"},
    "gains": {},
    "check": {"require": "f1 > 0.5"},
    "contrast": {"across": "f", "metrics": "recall", "min_n": 5},
    "bands": {"edges": 2, "over": "f"},
    "drift": {"label": None, "score": None, "columns": "p", "over": "f", "edges": [0.5]},
}
CHANGE = {"require": "change(f1) > 0", "over": "f"}
COSTS = {"maximize": None, "cost_fp": 1, "cost_fn": 1}
ONLY_GOAL = {"metrics": []}
AGE = {"over": "day", "max_age": "1d", "as_of": "2026-03-02"}
# A column, and ways to name one of its values.
VALUES = [
    ("f", [1, 1.0, "1", "1.0"]),
    ("real", [1, 1.0, "1", "1e0"]),
    ("late", [False, "false", "FALSE"]),
    ("day", ["2026-02-01", date(2026, 2, 1), datetime(2026, 2, 1), "2026-02-01T00:00"]),
    ("name", ["Ann", "1", "1.0", 1.0]),
]

# A verb, an argument, its good values, its bad values, and the call's other arguments.
TABLE = [
    ("evaluate", "threshold", [0, -1, inf, -inf], [nan, "0.5", True], {}),
    ("evaluate", "beta", [1e-9, 3], [0, -1, 1e100, None, "2"], {}),
    ("evaluate", "max_fpr", [1], [0, 1.5, None], {}),
    ("evaluate", "ci", [0.5], [0, 1, 95, True, "0.9"], {}),
    ("evaluate", "ci_method", [None, "classic"], ["Classic", "bootstrap", 1], {}),
    ("evaluate", "approximate", [None, True, 0, 1, 2.0], [5, 2.5, "2"], {}),
    ("evaluate", "direction", [None, "", "higher"], ["Lower", 1], {}),
    ("evaluate", "unscored", [None, "drop"], ["first", True], {}),
    ("evaluate", "logits", [None, False, 1], ["yes", 2], {}),
    ("evaluate", "match_case", [None, 1, False], ["yes"], {}),
    ("evaluate", "totals", [None, 1], ["yes"], {"by": "g"}),
    ("evaluate", "positive", [0, 0.0, False, " 0 ", "NO"], [[1], nan, inf], {}),
    ("evaluate", "metrics", [" F1 ", ["f1", "f1"], ("ppv", "recall")], [[], "", [1], "auk"], {}),
    ("evaluate", "by", [[], ("g",)], [["g", "g"], "tp", 1], {"metrics": "tp"}),
    ("evaluate", "score", [["p"], ("p", "q"), ["p", "p"]], [[], None, 1], {}),
    ("evaluate", "label", [None], [1, [1]], {"metrics": "flagged"}),
    ("evaluate", "label", [], [None], {}),
    ("evaluate", "weight", [], [2, ["w"]], {}),
    ("evaluate", "cluster", ["k"], [1], {}),
    ("evaluate", "metrics", ["roc_auc"], ["f1", "brier"], {"direction": "lower"}),
    ("evaluate", "metrics", ["f1"], ["brier"], {"unscored": "last"}),
    ("evaluate", "metrics", ["f1", None], ["gini"], {"score": None, "prediction": "guess"}),
    ("confusion", "threshold", [0.3], [None], {"direction": "lower"}),
    (
        "sweep",
        "thresholds",
        [2, [0.5], 0.5, (1, 0), [inf, 0], 3.0],
        [1, [], [nan], "All", True],
        {},
    ),
    ("sweep", "thresholds", [], [None, 10**6, ["0.5"]], {}),
    ("sweep", "metrics", [[], None, "tp"], ["roc_auc", "brier"], {}),
    ("best_threshold", "cost_fp", [0, 1e100, "w"], [1e200, inf, -1, nan, None, True], COSTS),
    ("best_threshold", "cost_fp", [], [0], COSTS | {"cost_fn": 0}),
    ("best_threshold", "minimize", ["cost", "fpr"], ["auk"], COSTS),
    ("best_threshold", "minimize", [], ["cost", None], {"maximize": None}),
    ("best_threshold", "maximize", [" MCC"], ["roc_auc", ["f1"], "cost"], ONLY_GOAL),
    (
        "best_threshold",
        "subject_to",
        [[], "Recall>=.5", "tp >= 1e1"],
        ["roc_auc > 0", "f1", 1],
        ONLY_GOAL,
    ),
    ("gains", "bands", [1, 3.0, None], [0, 2.5, 1001, "3", True], {}),
    ("gains", "top", [1, 1.0, 5.0, [5, 5], (0.5, 2)], [0, 1.5, [], inf, "5", True], {}),
    ("gains", "top", [], [5], {"bands": 3}),
    ("calibration", "bins", [1, 2.0], [0, None, 10_001, inf], {}),
    ("calibration", "strategy", ["quantile"], [None, "Uniform"], {}),
    ("calibration", "direction", ["higher"], ["lower"], {}),
    ("tally", "approximate", [None, 4], [5], {}),
    ("tally", "approximate", [True], [], {"score": None, "prediction": "guess"}),
    ("check", "require", ["F1>50%", " f1 == .5 ", "N > 1", "f1 > 1e-100"], [[], "f1", 1], {}),
    ("check", "require", ["f1 > -1", ["f1 > 0"] * 2], ["f1 != 1", "f1 > 1e999"], {}),
    ("check", "min_n", [None, 0, 3.0], [-1, 0.5, "3"], {}),
    ("check", "min_positives", [None, 2], [-1, True], {}),
    ("check", "max_missing", [0, 1, 0.001234567], [None, 2, -0.1], {}),
    ("check", "strict", [None, True], ["yes"], {"ci": 0.9}),
    ("check", "lag", [None, 1, 1.0], [-1, 0.5], CHANGE),
    ("check", "lookback", [1], [0, "1"], CHANGE),
    ("check", "lookback", [1], [], {"over": "f"}),
    ("check", "lag", [0], [1], {}),
    ("check", "current", [2, [2]], [[1, 2], [], {"f": 2}], CHANGE),
    ("check", "reference", [[0, 1], (0,), [0, 0]], [[], (), [[0]], {"f": 0}], CHANGE),
    ("check", "over", [], [None, ["f"]], CHANGE),
    ("check", "max_age", ["2 days", "1W", "36h", "0d"], ["1y", 3, "-1d", "d"], AGE),
    ("check", "as_of", [date(2026, 3, 9), "2026-03-09T10:00Z"], ["soon", "2026-02-30", 5], AGE),
    ("contrast", "ci", [None, 0.5], [0, 1], {}),
    ("contrast", "depth", [2, 3, 1.0], [0, 4, None], {}),
    ("contrast", "across", [["f"], ["f", "f"]], [None, []], {}),
    ("contrast", "min_n", [None, 0], [-1], {}),
    ("contrast", "metrics", [None, ["f1", "f1"], "F1"], ["tp", []], {}),
    ("contrast", "reference", [{"f": 1}, {}], [{"g": 1}, [1]], {}),
    (
        "contrast",
        "reference",
        [{"f": 1.0, "late": "TRUE"}],
        [],
        {"across": ["f", "late"], "depth": 2},
    ),
    ("bands", "edges", [1, 2.0, [0.5, 0.5], (0.7, 0.2)], [0, 101, [], [nan], None], {}),
    ("bands", "edges", [], [True, "3", 0.5, [inf]], {}),
    ("bands", "reference", [[0, 1]], [[]], {}),
    ("bands", "reference", [], [1], {"over": None}),
    ("drift", "columns", [["p", "g"], ["p", "p"]], [None, []], {}),
    ("drift", "over", [], [None, ["f"]], {}),
    *(("contrast", "reference", values, [], {"across": name}) for name, values in VALUES),
    *(("bands", "reference", values, [], {"over": name}) for name, values in VALUES),
    *(("drift", "reference", values, [], {"over": name}) for name, values in VALUES[:1]),
    *(("check", "reference", values, [], CHANGE | {"over": name}) for name, values in VALUES[:4]),
]


def calls(are_good):
    for verb, argument, good, bad, others in TABLE:
        for value in good if are_good else bad:
            given = {"label": "y", "score": "p"} | BASE.get(verb, {}) | others | {argument: value}
            if verb == "drift":
                del given["label"], given["score"]
            yield pytest.param(verb, given, id=f"{verb}-{argument}={value!r}-{[*others.values()]}")


@pytest.fixture(scope="module")
def render():
    with macro_calls.dbt_as_written() as sql:
        yield sql


@pytest.fixture(scope="module")
def con():
    with duckdb.connect() as con:
        yield con.register("given", ROWS).execute("CREATE TABLE cases AS FROM given")


@pytest.mark.parametrize(("verb", "given"), list(calls(are_good=True)))
def test_a_good_call_gives_the_same_result(render, con, verb, given):
    want = getattr(sqleval, verb)(ROWS, **given)
    assert_same(con.sql(render(verb, "cases", **given)).pl(), want)


@pytest.mark.parametrize(("verb", "given"), list(calls(are_good=False)))
def test_a_bad_call_is_refused_by_both(render, verb, given):
    with pytest.raises(sqleval.Error):
        getattr(sqleval, verb)(ROWS, **given)
    with pytest.raises(sqleval.Error, match=f"sqleval.{verb}: "):
        render(verb, "cases", **given)
