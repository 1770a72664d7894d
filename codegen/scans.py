"""Generates the manual's table of how often each statement reads its source."""

from typing import Any

from sqleval.api.plain_sql import statement
from sqleval.planning.scans import scans

INTRODUCTION = """\
<!-- Generated from the plans by `make generate`. -->

# Scans

Spark, Databricks, Trino, Athena, BigQuery and ClickHouse may run a stage of a query again each time
that it is read. So one statement can scan its source several times. PostgreSQL, SQLite and DuckDB
run a CTE once, so there the statement reads its source once.

The table counts the references to the source in the statement of `to_sql`, once every CTE is
expanded. The counts include validation, and each call has the default metrics.
"""
ENDING = """\
- More scores of one type, more groups, `per` and `weight` add no scan.
- More columns in `across` add no scan either, except in `compare`.
- Other metrics may need fewer scans, or more. With `top`, a formula that mixes metrics at a
  threshold with other metrics adds up to two.
- Some plans spend a scan to save shuffles, unless the call would then take more than four. That is
  most common on Spark, and also happens for `average_precision` with `cluster`.

## With a connection

Some verbs validate the data in a query of their own. The table already counts that query's scans,
except for `compare`, `evaluate_multiclass`, `drift` and `bands`. A call may also scan the source
for these reasons:

- `compare` takes one more scan to validate. With `top` it takes another, unless you pass
  `unscored`.
- With `top` and `weight`, a notice takes two scans to count the flagged cases.
- A verb with `over` or `across` takes one scan for each of those columns, to find its values.
- A column of lists takes one scan to find their lengths. Lists of tags take a second to find the
  tags.
- [To choose a plan](performance.md#the-plans), Spark and ClickHouse first read 10,000 rows. For a
  ranking metric, ClickHouse and PostgreSQL may then read the source once more.

`explain` has no plain SQL, so it is not in the table. Its result takes three scans.
"""
DIALECTS = {"bigquery": "BigQuery, Trino, Athena", "spark": "Spark, Databricks"}
ONE, TWO = {"label": "y", "score": "p"}, {"label": "y", "score": ["p", "q"]}
CLASSES = {"label": "y", "score": {"a": "p", "b": "q", "c": "r"}}
TAGS = CLASSES | {"label": {"a": "x", "b": "y", "c": "z"}}
CI, CLUSTER = {"ci": 0.95}, {"ci": 0.95, "cluster": "user"}
CALLS: dict[str, tuple[str, dict[str, Any]]] = {
    "`evaluate`, with or without `ci`": ("evaluate", ONE | CI),
    "`evaluate` with `top`": ("evaluate", ONE | CI | {"top": 5}),
    "`evaluate` with `cluster`": ("evaluate", ONE | CLUSTER),
    "`evaluate` with `top` and `cluster`": ("evaluate", ONE | CLUSTER | {"top": 5}),
    "`evaluate` with `totals` over two columns": (
        "evaluate",
        ONE | {"by": ["a", "b"], "totals": True},
    ),
    "`evaluate_multiclass`": ("evaluate_multiclass", CLASSES),
    "`evaluate_multiclass` with `ci`": ("evaluate_multiclass", CLASSES | CI),
    "`evaluate_multilabel`": ("evaluate_multilabel", TAGS),
    "`evaluate_multilabel` with `ci`": ("evaluate_multilabel", TAGS | CI),
    "`sweep`": ("sweep", ONE),
    "`gains`": ("gains", ONE),
    "`calibration`": ("calibration", ONE),
    "`best_threshold`": ("best_threshold", ONE | {"maximize": "f1"}),
    "`best_threshold` with `fold=5`": ("best_threshold", ONE | {"maximize": "f1", "fold": 5}),
    "`best_threshold` with a column of folds": (
        "best_threshold",
        ONE | {"maximize": "f1", "fold": "f"},
    ),
    "`mistakes`": ("mistakes", ONE),
    "`overlap`": ("overlap", TWO),
    "`overlap` with `top`": ("overlap", TWO | {"top": 5}),
    "`estimate` with `ci`": ("estimate", ONE | CI),
    "`rules`": ("rules", {"label": "y", "across": ["a", "b"]}),
    "`compare`": ("compare", TWO),
    "`compare` with `top`": ("compare", TWO | {"top": 5}),
    "`compare` with `top` and `cluster`": ("compare", TWO | CLUSTER | {"top": 5}),
    "`compare` with `top` and `across`": ("compare", TWO | {"top": 5, "across": "a"}),
    "`summarize`": ("summarize", ONE | {"over": "fold"}),
    "`summarize` with `top` and `cluster`": (
        "summarize",
        ONE | CLUSTER | {"over": "fold", "top": 5},
    ),
    "`contrast`": ("contrast", ONE | {"across": ["a", "b"]}),
    "`contrast` with `top`": ("contrast", ONE | {"across": ["a", "b"], "top": 5}),
    "`contrast` with `top` and `cluster`": (
        "contrast",
        ONE | CLUSTER | {"across": ["a", "b"], "top": 5},
    ),
    "`check` of a change": ("check", ONE | CI | {"over": "day", "require": "change(roc_auc) > 0"}),
    "`bands` with `over`": ("bands", ONE | {"over": "day"}),
    "`drift`": ("drift", {"columns": ["p", "q"], "over": "day"}),
}


def files() -> dict[str, str]:
    lines = [f"| Call | {' | '.join(DIALECTS.values())} |", "|---" * (len(DIALECTS) + 1) + "|"]
    for title, (verb, arguments) in CALLS.items():
        counts = (scans(statement(verb, "t", each, arguments).result) for each in DIALECTS)
        lines.append(f"| {title} | {' | '.join(map(str, counts))} |")
    return {"docs/scans.md": "\n".join([INTRODUCTION, *lines, "", ENDING])}
