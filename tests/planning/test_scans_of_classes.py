"""The statements of many classes, of bands and of drift read their source a few times."""

import duckdb
import polars as pl
import pytest

import sqleval
from sqleval.api.plain_sql import statement
from sqleval.planning.scans import MOST_SCANS, scans

SCORES = {"label": "y", "score": {"a": "p", "b": "q", "c": "r"}}
PREDICTED = {"label": "y", "prediction": "guess"}
CI = {"ci": 0.95, "by": "region", "weight": "w"}
CLUSTER = CI | {"cluster": "user"}
BANDS = {"label": "y", "score": "p", "over": "day"}
CALLS = {
    "scores": ("evaluate_multiclass", SCORES),
    "macro": ("evaluate_multiclass", SCORES | CI),
    "weighted": ("evaluate_multiclass", SCORES | CLUSTER | {"average": "weighted"}),
    "micro": ("evaluate_multiclass", SCORES | CLUSTER | {"average": "micro"}),
    "each class": ("evaluate_multiclass", SCORES | CI | {"average": None}),
    "no ranking": ("evaluate_multiclass", SCORES | CLUSTER | {"metrics": ["f1", "log_loss"]}),
    "predicted": ("evaluate_multiclass", PREDICTED | CLUSTER),
    "bands": ("bands", BANDS),
    "bands with a reference": ("bands", BANDS | {"reference": "2026-01"}),
    "drift": ("drift", {"columns": ["p", "q"], "over": "day", "by": "region"}),
}


@pytest.mark.parametrize("dialect", ["bigquery", "spark", "postgres"])
@pytest.mark.parametrize("title", CALLS)
def test_a_statement_takes_few_scans(title, dialect):
    verb, arguments = CALLS[title]
    assert scans(statement(verb, "t", dialect, arguments).result) <= MOST_SCANS


def in_plain_sql(verb, frame, **arguments):
    with duckdb.connect() as con:
        con.register("t", frame.to_arrow())
        return con.sql(sqleval.to_sql(verb, "t", **arguments)).pl()


@pytest.mark.parametrize("average", ["macro", None])
def test_the_shared_tally_keeps_groups_that_have_no_class(average):
    frame = pl.DataFrame(
        {
            "region": ["fine", "spoiled", "spoiled", "spoiled", "unlabeled"],
            "y": ["a", "a", "b", "a", None],
            "guess": ["a", "a", "b", "a", "a"],
            "w": [1, 1, 1, -1, 1],
        }
    )
    arguments = PREDICTED | {"by": "region", "weight": "w", "metrics": "f1", "average": average}
    table = in_plain_sql("evaluate_multiclass", frame, **arguments)
    assert table.select("region", "n", "n_missing", "f1", "n_invalid").rows() == [
        ("fine", 1, 0, 1.0, 0),
        ("spoiled", None, None, None, 1),
        ("unlabeled", 0, 1, None, 0),
    ]


def test_a_class_that_two_groups_spell_differently_spoils_them_all():
    frame = pl.DataFrame({"region": [1, 2, 3], "y": ["a", "A", None], "guess": ["a", "a", "a"]})
    table = in_plain_sql("evaluate_multiclass", frame, **PREDICTED, by="region", metrics="f1")
    assert table["n_invalid"].to_list() == [1, 1, 1]


def test_the_shared_audit_adds_a_groups_own_faults_to_those_of_all():
    frame = pl.DataFrame({"region": [1, 1, 2], "day": [1, 2, 1], "p": 0.5, "w": [1, -1, 1]})
    arguments = {"columns": "p", "over": "day", "by": "region", "weight": "w", "edges": [0.5]}
    table = in_plain_sql("drift", frame, **arguments, reference=3)
    assert table.select("region", "n_invalid").rows() == [(1, 3), (2, 2)]
