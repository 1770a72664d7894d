"""Each way of running a verb, as a context manager that gives run(verb, frame, **arguments)."""

import re
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

import duckdb
import loading
import macro_calls
import polars as pl
import pytest
import servers
from oracles import close

import sqleval
from sqleval.api.functions import perform
from sqleval.engines import warehouses
from sqleval.ir.files import SQL_DIR
from sqleval.planning.sweeps import strategies
from sqleval.verbs import prepare


@contextmanager
def in_process(engine, strategy=None):
    def run(verb, frame, **arguments):
        return planned_as(strategy, verb, frame, engine=engine, **arguments)

    yield run


def planned_as(strategy, verb, source, /, **arguments):
    return perform(replace(prepare(verb, source, **arguments), strategy=strategy))


@contextmanager
def lazily():
    yield lambda verb, frame, **arguments: getattr(frame.lazy().sqleval, verb)(
        **arguments
    ).collect()


@contextmanager
def arriving(as_source, **options):
    """`as_source(frame, folder)` gives the rows in the form in which a user would have them."""
    with TemporaryDirectory() as folder:

        def run(verb, frame, **arguments):
            return getattr(sqleval, verb)(as_source(frame, folder), **options | arguments)

        yield run


class Blanked(sqleval.Error):
    """What SQL reports in n_invalid, as it cannot raise."""


def through_sql(execute):
    """A `run` from execute(verb, frame, **arguments), which gives plain SQL's rows in order."""

    def run(verb, frame, **arguments):
        if verb == "explain":
            pytest.skip("explain has no plain SQL")
        result = execute(verb, frame, **arguments)
        if result["n_invalid"].sum():
            raise Blanked(f"{verb} has invalid groups")
        result = result.drop("n_invalid")
        if verb == "compare":
            # SQL has no p-values. Python's stand in, once its statistics are seen to be the same.
            ours = sqleval.compare(frame, **arguments)
            assert close(result["statistic"], ours["statistic"], 1e-7)
            return result.with_columns(ours.select("p_value", "p_adjusted"))
        label = frame.schema.get(str(arguments.get("label")))
        if label and label.is_numeric():  # classes come as text
            classes = pl.selectors.by_name("class", "actual", "predicted", require_all=False)
            return result.with_columns(classes.cast(pl.Float64).cast(label))
        return result

    return run


@contextmanager
def refused(words):
    """An error with these words or, from plain SQL, a count in n_invalid."""
    with pytest.raises(sqleval.Error) as caught:
        yield
    assert caught.type is Blanked or re.search(words, str(caught.value)), caught.value


def executor(run):
    """execute(verb, frame, **arguments) through to_sql, in a backend's engine."""

    def execute(verb, frame, **arguments):
        if not hasattr(run, "con"):
            con = duckdb.connect()
            con.register("preds", frame.to_arrow())
            return con.sql(sqleval.to_sql(verb, "preds", **arguments)).pl()
        with warehouses.connect(run.load(frame), run.con, None) as engine, engine.snapshot():
            table = sqleval.raw(engine.table)
            return engine.frame(sqleval.to_sql(verb, table, dialect=engine.dialect, **arguments))

    return execute


@contextmanager
def written_by(sql, setup=""):
    """Runs sql(verb, table, **arguments) on Parquet, in a session that sorts the other way."""
    with TemporaryDirectory() as folder, duckdb.connect() as con:
        con.execute(f"SET default_order = 'DESC'; {setup}")

        def execute(verb, frame, **arguments):
            con.read_parquet(loading.as_parquet(frame, folder)).create_view("preds")
            return con.sql(sql(verb, "preds", **arguments)).pl()

        yield through_sql(execute)


@contextmanager
def dbt():
    with macro_calls.dbt() as sql, written_by(sql) as run:
        yield run


def duckdb_macros():
    macros = (SQL_DIR / "duckdb/macros.sql").read_text(encoding="utf-8")
    return written_by(macro_calls.table_macro, macros)


def _in_database(con, load):
    def run(verb, frame, **arguments):
        return getattr(sqleval, verb)(load(con, frame), con=con, **arguments)

    run.con, run.load = con, partial(load, con)
    return run


@contextmanager
def postgres():
    with servers.postgres_server() as url:
        import psycopg

        with psycopg.connect(url, autocommit=True) as con:
            run = _in_database(con, loading.into_postgres)
            run.url = url
            yield run


@contextmanager
def sqlite():
    with closing(sqlite3.connect(":memory:")) as con:
        yield _in_database(con, loading.into_sqlite)


@contextmanager
def clickhouse():
    servers.need("chdb")
    from chdb.session import Session

    with TemporaryDirectory() as folder, closing(Session()) as con:
        yield _in_database(con, partial(loading.into_clickhouse, folder=folder))


@contextmanager
def spark():
    with TemporaryDirectory() as folder, servers.spark_session() as con:
        yield _in_database(con, partial(loading.into_spark, folder=folder))


@contextmanager
def trino():
    with servers.trino_server() as port:
        from trino.dbapi import connect

        with connect("127.0.0.1", port, "test", catalog="memory", schema="default") as con:
            yield _in_database(con, loading.into_trino)


WAREHOUSES = {
    "sqlite": sqlite,
    "postgres": postgres,
    "clickhouse": clickhouse,
    "spark": spark,
    "trino": trino,
}
ARRIVALS = {
    "parquet": partial(arriving, loading.as_parquet),
    "where": partial(arriving, loading.as_parquet, where="1 = 1"),
    "csv": partial(arriving, loading.as_csv),
    "pandas": partial(arriving, lambda frame, _: frame.to_pandas()),
    "memory_limit": partial(arriving, lambda frame, _: frame, memory_limit="1GB"),
    "relation": partial(arriving, loading.as_relation),
}
BACKENDS = {
    "polars": partial(in_process, "polars"),
    "polars-lazy": lazily,
    "duckdb": partial(in_process, "duckdb"),
    "duckdb-tallied": partial(in_process, "duckdb", strategies.DuckDBStrategy()),
    "duckdb-portable": partial(in_process, "duckdb", strategies.PORTABLE),
    "duckdb-ranged": partial(
        in_process, "duckdb", strategies.DistributedStrategy(rereads=True, retallies=True)
    ),
    "duckdb-shared": partial(in_process, "duckdb", strategies.DistributedStrategy(repeats=False)),
    **ARRIVALS,
    "to_sql": partial(written_by, sqleval.to_sql),
    "dbt": dbt,
    "macros": duckdb_macros,
    **WAREHOUSES,
}
PLAIN_SQL = ["to_sql", "dbt", "macros"]  # the backends that are made with through_sql
LOCAL = ["polars", "duckdb"]


def each(names):
    # One worker takes all of a backend's tests, so that its server starts once.
    return [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]


def on(*names):
    """Limits a test's `run` to these backends."""
    return pytest.mark.parametrize("run", each(names), indirect=True)


# A verb that dbt and the DuckDB macros lack runs on these: each engine, and each kind of plan.
ENGINES = ["polars", "duckdb", "duckdb-portable", "duckdb-ranged", "csv", *WAREHOUSES]


# tests/conftest.py acts on these two markers, which go on a test, a module or one of its cases.
fails_on = pytest.mark.fails_on
not_on_spark = pytest.mark.not_on_spark


def assert_same(got, want):
    """Plain SQL adds n_invalid, has no p-values, and spells classes as text."""
    want = want.drop("p_value", "p_adjusted", strict=False)
    assert got.columns == [*want.columns, "n_invalid"]
    assert got["n_invalid"].to_list() == [0] * want.height
    for column in want:
        found = got[column.name].cast(column.dtype)
        same = close(found, column, 1e-8) if column.dtype.is_float() else found.equals(column)
        assert same, (found, column)
