"""The manual's counts of scans are those of the SQL's text, and common calls take few."""

import sqlite3
from collections import Counter

import duckdb
import numpy as np
import polars as pl
import pytest
import sqlglot
from backends import assert_same
from loading import into_sqlite
from sqlglot import exp

import sqleval
from codegen import ROOT
from codegen.scans import CALLS, CLUSTER, ONE, TWO
from sqleval.api.plain_sql import statement
from sqleval.planning.scans import MOST_SCANS, scans


def references(text, dialect, table):
    """Counts the readings of a table, with each CTE written out wherever it is named."""
    query = sqlglot.parse_one(text, dialect)
    stages = query.args["with_"].pop().expressions
    counts = Counter({table: 1})
    for name, body in [*((stage.alias, stage.this) for stage in stages), ("", query)]:
        counts[name] = sum(counts[each.name] for each in body.find_all(exp.Table))
    return counts[""]


@pytest.mark.slow
@pytest.mark.parametrize("title", CALLS)
def test_the_manual_counts_what_the_text_reads(title):
    verb, arguments = CALLS[title]
    count = references(sqleval.to_sql(verb, "t", dialect="trino", **arguments), "trino", "t")
    assert f"| {title} | {count} |" in (ROOT / "docs/scans.md").read_text(encoding="utf-8")


TOP = {"top": 5}
SPLIT = {"by": "g", "per": "day", "weight": "w"}
FEW = {
    "evaluate": ("evaluate", ONE | TOP | CLUSTER),
    "evaluate in groups": ("evaluate", ONE | TOP | CLUSTER | SPLIT),
    "compare with no budget": ("compare", TWO),
    "compare": ("compare", TWO | TOP),
    "compare in groups": ("compare", TWO | TOP | CLUSTER | SPLIT),
    "compare over days": ("compare", TWO | TOP | {"over": "day"}),
    "check": ("check", ONE | TOP | CLUSTER | {"require": ["recall > 0", "average_precision > 0"]}),
    "summarize": ("summarize", ONE | TOP | {"over": "day"}),
    "contrast": ("contrast", ONE | TOP | {"across": "g"}),
}


@pytest.mark.parametrize("title", FEW)
def test_a_budget_keeps_within_the_scans(title):
    """These two dialects spend the most scans of the distributed and of the portable plans."""
    verb, arguments = FEW[title]
    for dialect in ("spark", "clickhouse"):
        assert scans(statement(verb, "t", dialect, arguments).result) <= MOST_SCANS, dialect


PAIRS = pl.DataFrame(
    {
        "g": [0, 0, 0, 0, 1, 1],
        "y": [1, 0, 1, 0, 1, 0],
        "p": [0.9, 0.5, 0.5, 0.1, 0.7, 0.2],
        "q": [0.3, 0.8, 0.6, 0.6, None, None],
        "w": [1, 1, 1, 1, 1, -1],
    }
)
COUNTED = TWO | {"metrics": ["fn", "brier"], "top": 2}


def compared_in_sql(frame, **arguments):
    with duckdb.connect() as con:
        con.register("t", frame.to_arrow())
        return con.sql(sqleval.to_sql("compare", "t", **COUNTED, **arguments)).pl()


@pytest.mark.parametrize(("frame", "by"), [(PAIRS, "g"), (PAIRS.clear(), None)])
def test_a_pair_with_no_scores_counts_zero(frame, by):
    got = compared_in_sql(frame, by=by, unscored="drop")
    assert_same(got, sqleval.compare(frame, **COUNTED, by=by, unscored="drop"))
    assert got.filter(metric="fn")["n", "model_value", "baseline_value"].row(-1) == (0, 0, 0)


def test_a_pair_audits_itself_in_the_scan_of_its_totals():
    weighted = compared_in_sql(PAIRS, by="g", weight="w", unscored="drop")
    assert weighted["g", "metric", "model_value", "n_invalid"].rows()[2:] == [
        (0, "flagged_rate", 0.5, 0),
        (1, None, None, 1),
    ]
    # A third of all the cases lack a score, which spoils every group.
    assert compared_in_sql(PAIRS, by="g")["g", "n", "n_invalid"].rows() == [
        (0, None, 1),
        (1, None, 1),
    ]


@pytest.mark.parametrize(("verb", "own"), [("explain", {"over": "a"}), ("contrast", {})])
def test_many_sets_of_segments_take_three_scans(verb, own):
    random = np.random.default_rng(0)
    keys = {name: random.integers(2, size=200) for name in "yabcd"}
    con, statements = sqlite3.connect(":memory:"), []
    table = into_sqlite(con, pl.DataFrame({**keys, "p": random.random(200)}))
    con.set_trace_callback(statements.append)
    getattr(sqleval, verb)(table, con=con, label="y", score="p", across=list("bcd"), depth=2, **own)
    assert references(max(statements, key=len), "sqlite", table) == 3
