"""Every argument of the generated macros changes the result, and in the way that Python's does."""

import duckdb
import polars as pl
import pytest
from backends import on
from dbt_cases import frame
from macro_calls import TABLE_MACROS
from polars.testing import assert_frame_equal

import sqleval
from codegen import dbt_package
from sqleval import arguments
from sqleval.ir.files import SQL_DIR

ROWS = frame().with_columns(
    fine=pl.col("p") * 0.9 + pl.int_range(pl.len()) * 1e-7,
    month=pl.format("2026-0{}", pl.col("f") + 1),
)
BASE = {
    "evaluate": {"metrics": ["fbeta", "partial_auc"]},
    "sweep": {"thresholds": 5, "metrics": ["fbeta"]},
    "best_threshold": {"maximize": "fbeta"},
    "check": {"require": ["fbeta > 0.5", "partial_auc > 0.6"]},
    "contrast": {"across": ["g"], "min_n": 5, "metrics": ["fbeta", "partial_auc"]},
    "compare": {"score": ["q", "p"], "metrics": ["fbeta", "partial_auc", "roc_auc"]},
    "summarize": {"over": "f", "metrics": ["fbeta", "partial_auc"]},
    "bands": {"over": "f", "edges": 3},
    "drift": {"label": None, "score": None, "columns": ["p"], "over": "f", "edges": 3},
}
# A value that is not the default, and the other arguments that it needs to have an effect.
AWAY = {
    "label": ("guess", {}),
    "score": ("q", {}),
    "prediction": ("guess", {"score": None}),
    "by": (["g"], {}),
    "positive": (0, {}),
    "match_case": (True, {"label": "cased", "positive": "A"}),
    "direction": ("lower", {}),
    "logits": (True, {"score": "logit"}),
    "unscored": ("last", {}),
    "count": ("k", {}),
    "weight": ("w", {}),
    "where": ("f > 0", {}),
    "metrics": (["npv"], {}),
    "threshold": (0.3, {}),
    "beta": (2.0, {}),
    "max_fpr": (0.35, {}),
    "ci": (0.8, {}),
    "ci_method": ("classic", {"ci": 0.9, "by": ["g"]}),
    "cluster": ("k", {"ci": 0.9}),
    "min_positives": (12, {"by": ["g"]}),
    "approximate": (2, {"score": "fine"}),
    "thresholds": ([0.2, 0.65], {}),
    "maximize": ("npv", {}),
    "minimize": ("fdr", {"maximize": None}),
    "subject_to": ("fpr <= 0.1", {}),
    "cost_fp": (3.5, {"maximize": None, "cost_fp": 1, "cost_fn": 2}),
    "cost_fn": ("w", {"maximize": None, "cost_fp": 1, "cost_fn": 2}),
    "bands": (3, {}),
    "top": (7, {}),
    "per": ("k", {"top": 3}),
    "max_points": (4, {}),
    "weighting": ("positives", {}),
    "bins": (3, {}),
    "strategy": ("quantile", {}),
    "require": ("n_missing = 0", {}),
    "min_n": (45, {"by": ["g"]}),
    "max_missing": (0.01, {}),
    "totals": (True, {"by": ["g"]}),
    "over": ("k", {}),
    "reference": (1, {}),
    "current": (1, {"over": "f"}),
    "lag": (1, {"over": "f"}),
    "lookback": (1, {"over": "f", "require": "change(f1) > 0"}),
    "max_age": ("1d", {"over": "month", "as_of": "2026-06-01"}),
    "as_of": ("2026-04-01", {"over": "month", "max_age": "1d", "as_of": "2026-03-01"}),
    "across": (["f"], {}),
    "depth": (2, {"across": ["g", "f"]}),
    "edges": ([0.2, 0.75], {}),
    "columns": (["q", "g"], {}),
}
SPECIAL = {
    ("evaluate", "prediction"): {"metrics": ["f1"]},
    ("tally", "direction"): {"score": "fine", "approximate": 2},
    ("check", "prediction"): {"require": "f1 > 0.5"},
    ("contrast", "prediction"): {"metrics": ["f1"]},
    ("contrast", "reference"): {"across": ["f"]},
    **{("contrast", name): {"across": ["f"]} for name in ("by", "ci_method")},
    **{("check", n): {"require": "change(f1) > 0", "over": "f"} for n in ("over", "reference")},
    ("best_threshold", "subject_to"): {"maximize": "f1"},  # the macros order metrics their way
    ("best_threshold", "minimize"): {"subject_to": "recall >= 0.3"},
    **{
        (verb, "direction"): {"threshold": 0.4}
        for verb in ("evaluate", "confusion", "check", "contrast", "compare", "summarize")
    },
    **{("check", name): {"require": "cost < 99"} for name in ("cost_fp", "cost_fn")},
    **{(verb, "prediction"): {"metrics": ["f1"]} for verb in ("compare", "summarize")},
}
# For some verbs an argument has another form.
OWN = {
    ("gains", "top"): ([7, 0.25], {}),
    ("compare", "score"): (["p", "q"], {}),
    ("compare", "prediction"): (["guess", "y"], {"score": None}),
    ("compare", "logits"): (True, {"score": ["q", "logit"]}),
}


def each_argument(taken):
    """`strict` changes no row of a result. test_dbt.py shows what it does to a build."""
    skipped = ("source", "strict")
    return [(verb, name) for verb, names in taken.items() for name in names if name not in skipped]


def outcome(run, verb, given):
    try:
        result = run(verb, ROWS, **{k: v for k, v in given.items() if v is not None})
    except sqleval.Error:
        return None
    # Plain SQL has no distribution functions.
    return result.drop("p_value", "p_adjusted", strict=False).with_columns(
        pl.selectors.by_name("actual", "predicted", require_all=False).cast(str)
    )


def compare(run, verb, name):
    value, beside = OWN.get((verb, name)) or AWAY[name]
    plain = {"label": "y", "score": "p"} | BASE.get(verb, {}) | SPECIAL.get((verb, name), {})
    given = plain | beside | {name: value}

    def python(verb, rows, **arguments):
        return getattr(sqleval, verb)(rows, **arguments)

    before = outcome(python, verb, plain | {k: v for k, v in beside.items() if v is not None})
    want, got = outcome(python, verb, given), outcome(run, verb, given)
    if want is None:  # the verb has no use for it
        assert (name, got) in [("prediction", None), ("direction", None), ("unscored", None)]
        return
    assert before is None or not want.equals(before)
    assert_frame_equal(got, want, check_dtypes=False, rel_tol=1e-9, abs_tol=1e-12)


@on("dbt")
@pytest.mark.parametrize(
    ("verb", "name"), each_argument({v: dbt_package.arguments(v) for v in dbt_package.VERBS})
)
def test_dbt(run, verb, name):
    compare(run, verb, name)


@on("macros")
@pytest.mark.parametrize(("verb", "name"), each_argument(TABLE_MACROS))
def test_duckdb_macros(run, verb, name):
    compare(run, verb, name)


def test_those_are_all_that_the_duckdb_macros_take():
    con = duckdb.connect().execute((SQL_DIR / "duckdb/macros.sql").read_text(encoding="utf-8"))
    found = con.sql(
        "SELECT function_name[9:], parameters FROM duckdb_functions()"
        " WHERE function_type = 'table_macro' AND function_name SIMILAR TO 'sqleval_[a-z].*'"
    ).fetchall()
    taken = {verb: {"by", "where"} for verb, _ in found}
    for verb, names in found:  # a macro may have several forms
        taken[verb] |= set(names)
    taken["compare"].remove("baseline")  # Python has it as the first score.
    taken["check"].add("strict")
    assert taken == {verb: {*names, "source", "groups"} for verb, names in TABLE_MACROS.items()}


@pytest.mark.slow
def test_a_new_shared_argument_stops_the_generator(monkeypatch):
    monkeypatch.setitem(arguments.Shared.__annotations__, "stratum", arguments.Threshold)
    monkeypatch.setattr(dbt_package, "declared", arguments.declared.__wrapped__)  # uncached
    with pytest.raises(LookupError, match="stratum"):
        dbt_package.files()
