"""The manual's counts of scans are those of the SQL's text, and segments add none."""

import sqlite3
from collections import Counter

import numpy as np
import polars as pl
import pytest
import sqlglot
from loading import into_sqlite
from sqlglot import exp

import sqleval
from codegen import ROOT
from codegen.scans import CALLS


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


@pytest.mark.parametrize(("verb", "own"), [("explain", {"over": "a"}), ("contrast", {})])
def test_many_sets_of_segments_take_three_scans(verb, own):
    random = np.random.default_rng(0)
    keys = {name: random.integers(2, size=200) for name in "yabcd"}
    con, statements = sqlite3.connect(":memory:"), []
    table = into_sqlite(con, pl.DataFrame({**keys, "p": random.random(200)}))
    con.set_trace_callback(statements.append)
    getattr(sqleval, verb)(table, con=con, label="y", score="p", across=list("bcd"), depth=2, **own)
    assert references(max(statements, key=len), "sqlite", table) == 3
