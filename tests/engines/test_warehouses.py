"""Connections: what is accepted, what is left as it was, and what an error shows."""

import datetime
import json
import os
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from decimal import Decimal
from functools import partial
from types import SimpleNamespace
from urllib.parse import quote

import duckdb
import loading
import polars as pl
import pytest
import sqlalchemy
from backends import WAREHOUSES, on
from oracles import close, complete, metric
from servers import PASSWORD, free_port, need

import sqleval
from sqleval import raw
from sqleval.errors import EngineError

pytestmark = pytest.mark.slow

YP = {"label": "y", "score": "p"}
FRAME = complete(60)
AUC = metric("roc_auc", FRAME["y"], FRAME["p"])
everywhere = on(*WAREHOUSES)
typed = on(*(name for name in WAREHOUSES if name != "sqlite"))


def works(con, source="preds", **arguments):
    result = sqleval.evaluate(source, **YP, con=con, metrics="roc_auc", **arguments)
    return close(result["roc_auc"].item(), AUC)


def command(*words, **environment):
    line = [sys.executable, "-m", "sqleval", *words, "--label", "y", "--score", "p"]
    return subprocess.run(line, capture_output=True, text=True, env=os.environ | environment)


@everywhere
def test_a_missing_column_or_table_is_an_error(run):
    with pytest.raises(sqleval.Error, match=r'No column "pp".*Did you mean "p"'):
        run("evaluate", FRAME, label="y", score="pp")
    with pytest.raises(EngineError, match="nowhere") as caught:
        works(run.con, "nowhere")
    assert "nowhere" in caught.value.sql


@on("spark", "clickhouse", "sqlite")
def test_sql_that_duckdb_could_not_read_is_sent_as_written(run):
    frame = FRAME.rename({"p": "the risk"})
    score, where = raw("cast(`the risk` as double)"), "cast(`the risk` as double) >= 0"
    result = run("evaluate", frame, label="y", score=score, where=where, metrics="roc_auc")
    assert close(result["roc_auc"].item(), AUC)


@everywhere
def test_scores_as_text(run):
    frame = pl.DataFrame({"y": [1, 0, 1, 0, 1], "p": ["Infinity", " 0.7", "1e-1", "", "NaN"]})
    result = run("evaluate", frame, **YP, metrics=["roc_auc", "fp"], threshold=0.7)
    assert result.row(0) == (3, 2, 2, 0.5, 1)
    with pytest.raises(EngineError) as caught:
        run("evaluate", frame.with_columns(p=pl.lit("0.5abc")), **YP)
    assert caught.value.sql.startswith("WITH")


@on("duckdb", *WAREHOUSES)
def test_scores_near_zero_do_not_underflow(run):
    tiny = [5e-324, 1e-200, 1e-100, 1e-60, 1e-45, 1e-30, 1e-20]
    frame = pl.DataFrame({"y": 0, "p": tiny * 3, "g": tiny * 3, "w": 0.001, "q": 0.0})
    options = {"label": "y", "by": "g", "weight": "w", "ci": 0.9}
    result = run("evaluate", frame, **options, score="p", metrics=["brier", "ece"])
    assert result["brier"].to_list() == pytest.approx([p * p for p in tiny], rel=1e-9, abs=1e-50)
    assert result["ece"].to_list() == pytest.approx(tiny, rel=1e-9, abs=1e-50)
    means = run("calibration", frame, **options, score="p", bins=1)["mean_score"]
    assert means.to_list() == pytest.approx(tiny, rel=1e-9, abs=1e-50)
    assert close(
        run("compare", frame, **options, score=["p", "q"], metrics="brier")["difference"], [0] * 7
    )


@everywhere
def test_classes_of_two_number_types_agree(run):
    frame = pl.DataFrame({"y": [1, 2, 3, 3], "a": [1.0, 2.0, 3.0, 1.0], "b": [1, 1, 1, 1]})
    result = run("evaluate_multiclass", frame, label="y", prediction=["a", "b"], metrics="f1")
    assert close(result["f1"], [(2 / 3 + 1 + 2 / 3) / 3, 0.4 / 3])


@everywhere
def test_letter_case_beyond_ascii(run):
    frame = pl.DataFrame({"y": ["ÉTÉ", "hiver", "été"], "p": [0.9, 0.5, 0.1]})
    assert run("evaluate", frame, **YP, positive="été", metrics="roc_auc")["roc_auc"][0] == 0.5


@everywhere
def test_private_names_in_where_mean_the_users_columns(run):
    frame = FRAME.with_columns(in_label=7)
    result = run("evaluate", frame, **YP, where="in_label = 7", metrics="roc_auc")
    assert close(result["roc_auc"].item(), AUC)


def check_keys(run, keys):
    frame = FRAME.head(2).with_columns(pl.DataFrame(keys).get_columns())
    nulls = frame.with_columns(pl.when(False).then(pl.col(name)) for name in keys)
    for rows in (frame, frame.clear(), nulls):
        got = run("evaluate", rows, **YP, by=list(keys), metrics="tp").select(list(keys))
        want = rows.select(list(keys)).unique().sort(list(keys))
        assert (got.schema, got.rows()) == (want.schema, want.rows())


@everywhere
def test_keys_keep_their_types_with_no_values(run):
    check_keys(run, {"a": [2**62 + 1, 1], "b": ["", "é\n'"], "c": [True, False], "d": [0.1, 1 / 3]})


@typed
def test_dates_and_decimals_keep_their_types(run):
    days = [datetime.date(2026, 1, day) for day in (1, 2)]
    check_keys(run, {"a": days, "b": [Decimal("1.50"), Decimal("-2.25")]})


@on("postgres")
def test_every_way_into_postgres(run):
    import psycopg

    need("psycopg2")
    import psycopg2.extras

    run.load(FRAME)
    engine = sqlalchemy.create_engine(run.url.replace("postgresql", "postgresql+psycopg"))
    with (
        psycopg.connect(run.url, row_factory=psycopg.rows.dict_row) as dicts,
        psycopg.connect(run.url, row_factory=psycopg.rows.scalar_row) as scalars,
        closing(psycopg2.connect(run.url, cursor_factory=psycopg2.extras.RealDictCursor)) as old,
        engine.connect() as alchemy,
    ):
        urls = [run.url.replace("postgresql", name) for name in ("postgres", "postgresql+psycopg2")]
        urls.append(psycopg.conninfo.make_conninfo(run.url, user="postgres"))
        for con in (dicts, scalars, old, alchemy, engine, *urls):
            assert works(con, "postgres.public.preds")
        assert works(old, raw("select * from preds where g like 'g%' or g = ':x' -- all"))
        assert not alchemy.in_transaction()
        assert engine.pool.checkedout() == 1
    engine.dispose()


@on("postgres")
def test_postgres_types_of_its_own(run):
    run.load(FRAME)
    run.con.execute("DROP TYPE IF EXISTS answer; CREATE TYPE answer AS ENUM ('no', 'yes')")
    query = """select (array['no', 'yes'])[y + 1]::answer as y, p::numeric as p,
        md5('')::uuid as id, timestamptz '2026-01-01 00:00+00' as at from preds"""
    row = sqleval.evaluate(raw(query), **YP, by=["id", "at"], con=run.con).row(0, named=True)
    assert close(row["roc_auc"], AUC)
    assert row["id"] == "d41d8cd9-8f00-b204-e980-0998ecf8427e"
    assert row["at"] == datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)


@on("postgres")
@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
@pytest.mark.parametrize("autocommit", [False, True])
def test_the_callers_transaction_is_left_as_it_was(run, driver, autocommit):
    need(driver)
    run.load(FRAME.clear())
    with closing(__import__(driver).connect(run.url)) as con:
        con.autocommit = autocommit

        def use():
            before = con.info.transaction_status
            with pytest.raises(EngineError, match="division by zero"):
                works(con, where="1 / 0 > 0")
            n = sqleval.evaluate("preds", **YP, con=con)["n"].item()
            assert con.info.transaction_status == before
            return n

        assert use() == 0
        cursor = con.cursor()
        cursor.execute("BEGIN; SET jit = on; INSERT INTO preds (y, p) VALUES (1, 0.5)")
        assert use() == 1
        cursor.execute("SHOW jit")
        assert cursor.fetchall() == [("on",)]
        assert run.con.execute("SELECT count(*) FROM preds").fetchone() == (0,)
        cursor.execute("COMMIT")
        assert run.con.execute("SELECT count(*) FROM preds").fetchone() == (1,)


@on("postgres")
def test_select_rights_are_enough_whatever_the_settings(run):
    frame = pl.DataFrame({"y": ["a\\", "b"], "p": [1 / 3, 0.1]})
    run.load(frame)
    run.con.execute(
        "CREATE ROLE reader LOGIN PASSWORD 'p@ss/word'; GRANT SELECT ON preds TO reader;"
        "REVOKE TEMP ON DATABASE postgres FROM PUBLIC;"
        "ALTER ROLE reader SET default_transaction_read_only = on;"
        "ALTER ROLE reader SET extra_float_digits = 0;"
        "ALTER ROLE reader SET standard_conforming_strings = off"
    )
    url = run.url.replace(f"postgres:{PASSWORD}", "reader:" + quote("p@ss/word", safe=""))
    best = sqleval.best_threshold("preds", **YP, positive="a\\", maximize="f1", con=url)
    assert best["threshold"].item() == 1 / 3


@on("postgres")
def test_evaluate_reads_the_source_once(run):
    run.load(FRAME)
    query = "SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'preds'"
    with run.con.transaction():
        (before,) = run.con.execute(query).fetchone()
        sqleval.evaluate("preds", label="y", score=["p", "q"], by="g", ci=0.95, con=run.con)
        assert run.con.execute(query).fetchone() == (before + FRAME.height,)


@on("postgres")
def test_a_lost_connection_says_so(run):
    import psycopg

    run.load(FRAME)
    with closing(psycopg.connect(run.url)) as con:
        run.con.execute("SELECT pg_terminate_backend(%s, 5000)", [con.info.backend_pid])
        for _ in ("as it is found out", "afterwards"):
            with pytest.raises(EngineError, match="connection to the database is lost"):
                works(con)


@on("postgres")
def test_no_password_is_ever_shown(run):
    run.load(FRAME)
    closed = f"127.0.0.1:{free_port()}"
    urls = [
        run.url.replace(PASSWORD, f"{PASSWORD}x"),
        run.url.replace(PASSWORD, f"%zz{PASSWORD}"),
        run.url.replace("postgresql://", "postgresql:/"),
        run.url.replace("postgresql", "nosuch+driver"),
        f"postgresql://me:{PASSWORD}@{closed}/db",
        f"postgresql+psycopg://me:{PASSWORD}@{closed}/db",
        f"postgresql://{closed}/db?password=%zz{PASSWORD}",
        f"host=127.0.0.1 password=my {PASSWORD}",
        f"{run.url}?password=a&{PASSWORD}x".replace(f":{PASSWORD}@", "@"),
        f"{run.url}?password=a&{PASSWORD}=x".replace(f":{PASSWORD}@", "@"),
        f"host=127.0.0.1 password=a& {PASSWORD}",
        f"clickhouse://me:{PASSWORD}@{closed}/db",
        f"sqlite://me:{PASSWORD}@{closed}",
    ]
    for source, con in [*(("preds", url) for url in urls), ("nowhere", run.url), (run.url, None)]:
        with pytest.raises(sqleval.Error) as caught:
            works(con, source)
        error = caught.value
        assert error.__context__ is error.__cause__ is None
        assert PASSWORD not in "".join([repr(error), *traceback.format_exception(error)])


@on("postgres")
def test_the_command_line(run):
    run.load(FRAME)
    for done in (
        command("evaluate", "preds", "--format", "json", "--db", run.url),
        command("evaluate", "preds", "--format", "json", SQLEVAL_DB=run.url),
    ):
        assert close(json.loads(done.stdout)[0]["roc_auc"], AUC), done.stderr
    done = command("evaluate", "nowhere", SQLEVAL_DB=run.url)
    assert done.returncode == 2
    assert "nowhere" in done.stderr
    assert PASSWORD not in done.stderr + command("evaluate", "--help", SQLEVAL_DB=run.url).stdout


def test_every_way_into_sqlite(tmp_path):
    path = tmp_path / "a b?#.sqlite"
    with closing(sqlite3.connect(path)) as con:
        loading.into_sqlite(con, FRAME)
        con.row_factory = lambda cursor, row: {"only": row[0]}
        engine = sqlalchemy.create_engine(sqlalchemy.URL.create("sqlite", database=str(path)))
        for given in (con, path, str(path), f"sqlite:///{path}", engine):
            assert works(given, "main.preds")
        engine.dispose()
        assert not con.in_transaction
        con.execute("INSERT INTO preds (y) VALUES (1)")
        assert works(con)
        assert con.in_transaction
    with pytest.raises(EngineError, match="lost or closed"):
        works(con)
    with pytest.raises(sqleval.Error, match="No database file"):
        works(tmp_path / "absent.sqlite")
    assert list(tmp_path.iterdir()) == [path]


def test_sqlite_columns_of_mixed_types():
    con = sqlite3.connect(":memory:")
    con.execute("CREATE TABLE preds (y BOOLEAN, p REAL)")
    con.executemany("INSERT INTO preds VALUES (?, ?)", [(1, 1 / 3), (0, 0.25), (1, "")])
    assert sqleval.pr_curve("preds", **YP, con=con)["threshold"].to_list() == [1 / 3, 0.25]
    con.execute("INSERT INTO preds VALUES (2, 0.5)")
    with pytest.raises(sqleval.Error, match="0, 1 and 2"):
        works(con)
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        con.execute(sqleval.to_sql("evaluate", "preds", label="y", score="typo", dialect="sqlite"))


class Plain:
    """Hides which driver a connection is from."""

    def __init__(self, con):
        self.cursor = con.cursor


def test_any_dbapi_connection_with_its_dialect():
    con = duckdb.connect()
    con.from_arrow(FRAME.cast({"q": pl.Float32}).to_arrow()).create("preds")
    assert works(Plain(con), dialect="duckdb")
    flagged = sqleval.evaluate(
        "preds", label="y", score="q", threshold=0.7, con=Plain(con), dialect="duckdb"
    )
    assert flagged["tp"].item() == FRAME.filter(pl.col("q") >= 0.7)["y"].sum()
    with pytest.raises(sqleval.Error, match="dialect="):
        works(Plain(con))
    with pytest.raises(sqleval.Error, match="con is a int"):
        works(7)


@on("postgres")
def test_psycopg_is_left_with_no_prepared_statement(run):
    """It would fail once dbt has rebuilt the table with other columns."""
    import psycopg

    run.load(FRAME)
    with psycopg.connect(run.url, autocommit=True, prepare_threshold=0) as con:
        assert works(con, "preds")
        prepared = con.execute("SELECT statement FROM pg_prepared_statements", prepare=False)
        assert prepared.fetchall() == []


@on("clickhouse")
def test_every_way_into_clickhouse(run, tmp_path):
    need("clickhouse_connect")
    import chdb.dbapi
    import clickhouse_connect.dbapi

    # Each connection may have a database of its own.
    for connect, sender in (
        (chdb.connect, lambda con: con.query),
        (chdb.dbapi.connect, lambda con: con.cursor().execute),
        (partial(clickhouse_connect.get_client, dsn="chdb://"), lambda con: con.command),
        (partial(clickhouse_connect.dbapi.connect, dsn="chdb://"), lambda con: con.client.command),
    ):
        with closing(connect()) as con:
            loading.into_clickhouse(SimpleNamespace(query=sender(con)), FRAME, tmp_path)
            assert works(con, "default.preds")
    run.load(FRAME)
    query = """select cast(if(preds.y = 1, 'yes', 'no') as Enum('no', 'yes')) as y, p,
        toLowCardinality('a') as a, toDateTime('2026-01-01 03:00:00') as at from preds"""
    row = sqleval.evaluate(raw(query), **YP, by=["a", "at"], con=run.con).row(0, named=True)
    assert (row["a"], row["at"]) == ("a", datetime.datetime(2026, 1, 1, 3))
    assert close(row["roc_auc"], AUC)


# The same wall-clock time twice, on the night that New York's clocks went back.
TWICE = [datetime.datetime(2025, 11, 2, hour, 30, tzinfo=datetime.UTC) for hour in (5, 6)]


def instants(column):
    return column.dt.convert_time_zone("UTC").to_list()


@on("postgres")
@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
def test_postgres_keys_whatever_the_settings(run, driver):
    need(driver)
    query = """select y, 0.5 as p, date '02/01/2026' as day, interval '1 day' * (2 + 8 * y) as span,
        timestamptz '2025-11-02 05:30+00' + y * interval '1 hour' as at
        from generate_series(0, 1) y"""
    settings = "-c DateStyle=SQL,DMY -c IntervalStyle=iso_8601 -c TimeZone=America/New_York"
    with closing(__import__(driver).connect(run.url, options=settings)) as con:
        result = sqleval.evaluate(raw(query), **YP, by=["span", "day", "at"], con=con)
    assert result["span"].dt.total_days().to_list() == [2, 10]
    assert result["day"].to_list() == [datetime.date(2026, 1, 2)] * 2
    assert instants(result["at"]) == TWICE


@on("clickhouse")
@pytest.mark.parametrize(
    "setting",
    [
        "bool_true_representation = 'yes'",
        "date_time_output_format = 'unix_timestamp'",
        "format_tsv_null_representation = 'none'",
        "output_format_decimal_trailing_zeros = 1",
        "extremes = 1",
        "limit = 1",
    ],
)
def test_clickhouse_keys_whatever_the_settings(run, setting):
    query = r"""select number as y, 0.5 as p, toBool(y) as flag, if(y = 1, '\\N', 'ᴺᵁᴸᴸ\t') as text,
        toDecimal64(y, 2) as amount, nullIf(y, 1) as gap,
        toDateTime(1762061400 + 3600 * y, 'America/New_York') as at,
        toDateTime64(at, 3, 'Asia/Tokyo') as fine from numbers(2)"""
    keys = ["flag", "text", "amount", "gap", "at", "fine"]
    run.con.query(f"SET {setting}")
    try:
        result = sqleval.evaluate(raw(query), **YP, by=keys, con=run.con)
    finally:
        run.con.query(f"SET {setting.split()[0]} = DEFAULT")
    assert result.select(keys[:4]).rows() == [(False, "ᴺᵁᴸᴸ\t", 0, 0), (True, r"\N", 1, None)]
    assert instants(result["at"]) == instants(result["fine"]) == TWICE
    assert [result[key].dtype.time_zone for key in keys[4:]] == ["America/New_York", "Asia/Tokyo"]


@on("clickhouse")
def test_a_read_only_clickhouse_user(run, tmp_path):
    import chdb

    with closing(chdb.connect()) as session:
        loading.into_clickhouse(session, FRAME, tmp_path)
        session.query("SET readonly = 1")
        assert works(session, "default.preds")


@on("spark")
def test_spark_times_are_in_the_sessions_zone(run):
    query = (
        "select id as y, 0.5 as p, timestamp_seconds(1762061400 + 3600 * id) as at from range(2)"
    )
    run.con.conf.set("spark.sql.session.timeZone", "America/New_York")
    try:
        result = sqleval.evaluate(raw(query), **YP, by="at", metrics="tp", con=run.con)
    finally:
        run.con.conf.unset("spark.sql.session.timeZone")
    assert instants(result["at"]) == TWICE
    assert result["at"].dt.hour().to_list() == [1, 1]


@on("spark")
def test_a_spark_frame_stays_cached_and_leaves_no_view(run):
    from pyspark.ml.functions import array_to_vector
    from pyspark.sql.functions import array

    frame = run.load(FRAME).withColumn("features", array_to_vector(array("p"))).cache()
    assert works(None, frame)
    with pytest.raises(EngineError):
        works(None, frame, where="nothing > 0")
    assert frame.storageLevel.useMemory
    assert run.con.sql("SHOW VIEWS").count() == 0
    frame.unpersist().drop("features").write.saveAsTable("stored")
    assert works(run.con, "spark_catalog.default.stored")
    run.con.sql("DROP TABLE stored")


@on("postgres")
def test_a_grant_of_some_columns_is_enough(run):
    import psycopg

    run.load(FRAME.with_columns(count="k", sqleval_weight="w"))
    run.con.execute("CREATE ROLE narrow; GRANT SELECT (y, p, f, count) ON preds TO narrow")
    with psycopg.connect(run.url, options="-c role=narrow") as con:
        assert works(con, where="f >= 0")
        with pytest.raises(EngineError, match="denied"):  # or a tally would lose its weights
            works(con, count="count")
    run.con.execute("DROP OWNED BY narrow; DROP ROLE narrow")


@on("postgres")
def test_a_check_of_sizes_alone_with_intervals(run):
    assert run("check", FRAME, **YP, require="n > 1", ci=0.95)["status"].item() == "pass"
    given = {"require": "change(n) > -99", "over": "f", "ci": 0.95}
    assert run("check", FRAME, **YP, **given)["status"].item() == "pass"


@on("clickhouse")
def test_materialized_columns_and_a_required_partition_filter(run):
    run.load(FRAME)
    run.con.query(
        "CREATE OR REPLACE TABLE parted (y Int64, half Float64, f Int64,"
        " p Float64 MATERIALIZED 2 * half) ENGINE = MergeTree PARTITION BY f ORDER BY y"
    )
    run.con.query("INSERT INTO parted SELECT y, p / 2, f FROM preds")
    run.con.query("SET force_index_by_date = 1")
    try:
        assert works(run.con, "parted", where="f >= 0")
    finally:
        run.con.query("SET force_index_by_date = 0")


def test_bigquerys_client_gets_each_percent_sign():
    need("google.cloud.bigquery")
    from google.auth.credentials import AnonymousCredentials
    from google.cloud import bigquery

    client, sent = bigquery.Client("test", AnonymousCredentials()), []

    def stop(sql, **_):
        sent.append(sql)
        raise RuntimeError("nothing is sent")

    client.query_and_wait = client.query = stop
    with pytest.raises(EngineError, match="nothing is sent"):
        works(client, where="g LIKE '%%a%'")
    assert "`preds`" in sent[0] and "g LIKE '%%a%'" in sent[0]


def imitation(module, **attributes):
    """An object whose class seems to come from that module."""
    return type("Thing", (), {"__module__": module, **attributes})()


@on("postgres")
def test_redshifts_connector_is_left_outside_a_transaction(run):
    import psycopg

    run.load(FRAME)
    with psycopg.connect(run.url) as real:
        is_open = property(lambda _: real.info.transaction_status != 0)
        own = {"cursor": real.cursor, "rollback": real.rollback, "autocommit": False}
        con = imitation("redshift_connector.core", in_transaction=is_open, **own)
        with pytest.raises(sqleval.Error, match='Did you mean "p"'):
            sqleval.evaluate("preds", label="y", score="pp", con=con)
        assert not con.in_transaction


def test_snowflake_needs_no_dialect_and_lazy_tables_are_not_downloaded():
    def cursor():
        raise RuntimeError("nothing is sent")

    connection = imitation("snowflake.connector.connection", cursor=staticmethod(cursor))
    for con in (connection, imitation("snowflake.snowpark.session", connection=connection)):
        with pytest.raises(EngineError, match="nothing is sent"):
            works(con)
    with pytest.raises(sqleval.Error, match=r"would be downloaded.*ibis\.to_sql"):
        works(None, imitation("ibis.expr.types.relations", __arrow_c_stream__=cursor))
