"""Each way of running a verb, as a context manager that gives run(verb, frame, **arguments)."""

import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

import loading
import pytest
import servers

import sqleval
from sqleval.api.functions import perform
from sqleval.planning import strategies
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
BACKENDS = {
    "polars": partial(in_process, "polars"),
    "polars-counted": partial(in_process, "polars", strategies.Counted()),
    "polars-packed": partial(in_process, "polars", strategies.Packed()),
    "polars-lazy": lazily,
    "duckdb": partial(in_process, "duckdb"),
    "duckdb-split": partial(in_process, "duckdb", strategies.Split()),
    "duckdb-portable": partial(in_process, "duckdb", strategies.PORTABLE),
    "duckdb-ranged": partial(in_process, "duckdb", strategies.Ranged()),
    **WAREHOUSES,
}
# What an engine cannot do, by the end of a test's id. Each is a strict xfail.
GAPS = {
    "meets_its_own_threshold[sqlite-Float32]": "SQLite has no float32",
    "keys_keep_their_types[sqlite]": "SQLite has no dates",
    "letter_case_beyond_ascii[sqlite]": "SQLite's LOWER knows only ASCII",
    "names[trino-('group_1', 'N', 'in_label', 'Tally')]": "Trino stores names in lower case",
}
# Spark takes seconds to plan each query, so it skips these variations of tests that it does run.
SLOW_IN_SPARK = (
    r"averages.*(None|weighted|micro)|counts_expand|with_counts_equals|bounds_hold|stacked.*None"
    r"|every_metric.*\{'\w+': '\w'\}|summarize.*(rows|positives|pairs)"
    r"|best_threshold.*(mcc|formula|costs)"
    r"|(curves|gains_share|calibration_bins).*None|test_sweep\[.*None|spelling.*\[(-?\d|False)"
)
LOCAL = ["polars", "duckdb"]


def each(names):
    # One worker takes all of a backend's tests, so that its server starts once.
    return [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]


def on(*names):
    """Limits a test's `run` to these backends."""
    return pytest.mark.parametrize("run", each(names), indirect=True)
