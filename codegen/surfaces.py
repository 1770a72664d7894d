"""Generates the manual's table of which verbs each way of calling sqleval has."""

import re

from codegen import dbt_package, duckdb_macros
from sqleval import polars
from sqleval.verbs import VERBS
from sqleval.verbs.traits import traits_of

INTRODUCTION = """\
<!-- Generated from the verbs and the macros by `make generate`. -->

# Where each verb is

Python's functions and the [command line](command-line.md) have every row of this table, on files,
frames and [warehouses](warehouses.md). Each verb and `report` is also a
[method of Polars frames](polars.md#frames). The table shows what the other interfaces offer.
[dbt](dbt.md#macros) and the [DuckDB macros](duckdb.md#table-macros) list the arguments they take.

| | `to_sql` | dbt | DuckDB macros | Polars expressions |
|---|---|---|---|---|
"""
JOINS = ("join_labels", "join_models")


def files() -> dict[str, str]:
    template = duckdb_macros.TEMPLATE.read_text(encoding="utf-8")
    surfaces = [
        [*JOINS, *(name for name, verb in VERBS.items() if traits_of(verb).has_plain_sql)],
        [*JOINS, *dbt_package.VERBS],
        re.findall(r"MACRO sqleval_([a-z]\w*)", template),
        [name for name in VERBS if hasattr(polars, name)],
    ]
    rows = [
        f"| `{name}` | {' | '.join('yes' if name in offered else 'no' for offered in surfaces)} |\n"
        for name in (*VERBS, "report", *JOINS)
    ]
    return {"docs/surfaces.md": INTRODUCTION + "".join(rows)}
