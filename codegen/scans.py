"""Generates the manual's table of how often each statement reads its source."""

from typing import Any

from sqleval.api.plain_sql import statement
from sqleval.planning.scans import scans

INTRODUCTION = """\
<!-- Generated from the plans by `make generate`. -->

# Scans

Spark, Databricks, Trino, Athena, BigQuery and ClickHouse may run a stage again each time that it is
read. This table counts the references to the source in the statement of `to_sql`, validation
included, once every CTE is expanded. Each call has the default metrics. More scores of one type,
more groups and more columns in `across` add no scan. A call that asks for fewer metrics may need
fewer: with `cluster`, `average_precision` takes one of its own.

PostgreSQL, SQLite and DuckDB run a CTE once, so there the statement reads its source once.
"""
ENDING = """\
Spark spends a few more scans to save shuffles, unless its result would then take more than four.

With a connection, some verbs validate in a query of their own, whose scans are among those above. A
verb with `over` or `across` first asks for those columns' values, in one scan each. The result of
`explain`, which has no plain SQL, takes three. [To choose a plan](performance.md#the-plans), Spark
and ClickHouse first read 10,000 rows. For a ranking metric, ClickHouse and PostgreSQL may then read
the source once more.
"""
DIALECTS = {"bigquery": "BigQuery, Trino, Athena", "spark": "Spark, Databricks"}
ONE, TWO = {"label": "y", "score": "p"}, {"label": "y", "score": ["p", "q"]}
CLASSES = {"label": "y", "score": {"a": "p", "b": "q", "c": "r"}}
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
    "`sweep`": ("sweep", ONE),
    "`gains`": ("gains", ONE),
    "`calibration`": ("calibration", ONE),
    "`best_threshold`": ("best_threshold", ONE | {"maximize": "f1"}),
    "`compare`": ("compare", TWO),
    "`compare` with `top`": ("compare", TWO | {"top": 5}),
    "`summarize`": ("summarize", ONE | {"over": "fold"}),
    "`contrast`": ("contrast", ONE | {"across": ["a", "b"]}),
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
