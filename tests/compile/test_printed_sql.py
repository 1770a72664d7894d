"""The SQL that users read. To rewrite the snapshots: python tests/compile/test_printed_sql.py"""

import re
from pathlib import Path

import pytest

import sqleval
from sqleval import catalog
from sqleval.ir import stages

FOLDER = Path(__file__).parent / "snapshots"
SNAPSHOTS = {
    "roc_auc_postgres": ("evaluate", {"metrics": "roc_auc", "by": "region", "dialect": "postgres"}),
    "intervals_duckdb": ("evaluate", {"ci": 0.95}),
    "sweep_bigquery": ("sweep", {"thresholds": 11, "metrics": "f1", "dialect": "bigquery"}),
}

# These are budgets for a reader, in pages of 50 lines. If the SQL outgrows one, shorten the SQL.
# Every call reads its inputs, codes its labels, sorts and audits, and each of those gets a page.
SHARED_LINES = 200
# A metric then gets half a page, for its formula, its variance and its two bounds.
LINES_PER_METRIC = 25


def printed(name):
    verb, arguments = SNAPSHOTS[name]
    return sqleval.to_sql(verb, "predictions", label="outcome", score="risk", **arguments) + "\n"


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_the_sql_is_as_last_reviewed(name):
    assert printed(name) == (FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def test_the_stages_that_every_call_shares_are_short():
    assert printed("roc_auc_postgres").count("\n") < SHARED_LINES


def test_evaluate_with_intervals_is_short_and_explains_itself():
    text = printed("intervals_duckdb")
    assert text.count("\n") < SHARED_LINES + LINES_PER_METRIC * len(catalog.DEFAULT)
    assert "pairs_won / NULLIF(positives * negatives, 0)" in text
    comments = " ".join(re.findall(r"^ *-- (.*)", text, re.M))
    for path in ("rows/observations", "sweep/tally", "sweep/sweep", "totals/audit"):
        assert (comment := stages.load(f"stages/{path}").comment) and comment in comments
    for name in catalog.DEFAULT:
        assert catalog.find(name).description in comments


def test_a_columns_comment_is_printed_once():
    note = stages.load("intervals/differences/paired_tests").notes["difference"]
    assert sqleval.to_sql("compare", "t", label="y", score=["a", "b"]).count(note) == 1


if __name__ == "__main__":
    for name in SNAPSHOTS:
        (FOLDER / f"{name}.sql").write_text(printed(name), encoding="utf-8")
