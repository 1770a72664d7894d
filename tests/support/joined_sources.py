"""The two tables of a join, in each kind of source."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import mkdtemp

import duckdb
import loading
import polars as pl
import pytest
from backends import WAREHOUSES, each

import sqleval
from sqleval.engines import warehouses


def saved(write, suffix):
    def save(frame, folder):
        write(frame, path := f"{mkdtemp(dir=folder)}/rows.{suffix}")
        return path

    return save


CSV, PARQUET = saved(pl.DataFrame.write_csv, "csv"), saved(pl.DataFrame.write_parquet, "parquet")
LOCAL = {
    "frames": (lambda f, _: f, lambda f, _: f.to_pandas(), {}),
    "lazy": (lambda f, _: f.lazy(), lambda f, _: f.lazy(), {}),
    "files": (PARQUET, CSV, {}),
    "text": (CSV, PARQUET, {}),
    "in duckdb": (CSV, lambda f, _: f, {"memory_limit": "1GB"}),
    "relations": (loading.as_relation, loading.as_relation, {}),
}
TABLES = ("preds", "outcomes")
LOADERS = {
    "sqlite": loading.into_sqlite,
    "postgres": loading.into_postgres,
    "trino": loading.into_trino,
}


def into_duckdb(con, frame, table):
    con.register("given", frame).execute(f"create or replace table {table} as from given")
    return table


KINDS = [
    *LOCAL,
    "duckdb",
    *(pytest.param(*p.values, marks=[*p.marks, pytest.mark.slow]) for p in each(WAREHOUSES)),
]


@dataclass
class Sources:
    name: str
    loaders: list
    options: dict

    def of(self, *frames):
        """Returns each frame as a source. In a database they are the tables preds and outcomes."""
        tables = [load(rows) for load, rows in zip(self.loaders, frames)]
        if self.name != "spark":
            return tables
        for table, name in zip(tables, TABLES):
            table.createOrReplaceTempView(name)
        return list(TABLES[: len(tables)])

    def need_sql(self):
        if self.name in LOCAL:
            pytest.skip("SQL needs tables that have names")

    def in_sql(self, verb, source, **arguments):
        text = sqleval.to_sql(verb, source, dialect=self.name, **arguments)
        if self.name == "duckdb":
            return self.options["con"].sql(text).pl()
        with warehouses.connect("preds", self.options["con"], None) as engine:
            return engine.ask(engine.frame, text)


@contextmanager
def opened(name, folder):
    if name in LOCAL:
        *ways, options = LOCAL[name]
        yield Sources(name, [lambda frame, way=way: way(frame, folder) for way in ways], options)
        return
    with ExitStack() as stack:
        con = stack.enter_context(duckdb.connect() if name == "duckdb" else WAREHOUSES[name]())
        con = getattr(con, "con", con)
        load = {
            **LOADERS,
            "duckdb": into_duckdb,
            "clickhouse": partial(loading.into_clickhouse, folder=folder),
            "spark": lambda con, frame, table: loading.into_spark(con, frame, folder),
        }[name]
        yield Sources(name, [partial(load, con, table=table) for table in TABLES], {"con": con})
