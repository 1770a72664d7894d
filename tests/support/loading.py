"""Copies a Polars frame into each engine, keeping its types and every bit of its doubles."""

import io
import math
from datetime import date
from decimal import Decimal
from uuid import uuid4

import duckdb
import polars as pl
import pyarrow.parquet as pq

from sqleval.compile.sql.expressions import Writer

TYPES = {
    pl.Boolean: "boolean",
    pl.Float32: "real",
    pl.Float64: "double precision",
    pl.Null: "double precision",
    pl.String: "varchar",
    pl.Date: "date",
    pl.Datetime: "timestamp",
}


def as_parquet(frame, folder):
    """With pyarrow's statistics, whose least and greatest values leave NaN out."""
    path = f"{folder}/{uuid4().hex}.parquet"
    pq.write_table(frame.to_arrow(), path, row_group_size=100, write_statistics=True)
    return path


def as_csv(frame, folder):
    frame.write_csv(path := f"{folder}/preds.csv")
    return path


def as_relation(frame, folder):
    return duckdb.read_parquet(as_parquet(frame, folder))


def _type(dtype):
    if dtype == pl.List:
        return f"{_type(dtype.inner)} array"
    if dtype.is_decimal():
        return f"decimal({dtype.precision}, {dtype.scale})"
    return "bigint" if dtype.is_integer() else TYPES[dtype.base_type()]


def _create(con, table, frame, dialect):
    name = Writer(dialect).name
    columns = ", ".join(f"{name(k, quoted=True)} {_type(v)}" for k, v in frame.schema.items())
    con.execute(f"DROP TABLE IF EXISTS {table}")
    return con.execute(f"CREATE TABLE {table} ({columns})")


def into_postgres(con, frame, table="preds"):
    _create(con, table, frame, "postgres")
    with con.cursor().copy(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
        lists = pl.selectors.list().cast(pl.List(pl.String)).list.join(",")
        frame = frame.with_columns(("{" + lists + "}").name.keep())
        copy.write(frame.write_csv(include_header=False))
    con.execute(f"ANALYZE {table}")
    return table


def into_sqlite(con, frame, table="preds"):
    _create(con, table, frame, "sqlite")
    rows = [[str(x) if isinstance(x, Decimal | date) else x for x in row] for row in frame.rows()]
    con.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * frame.width)})", rows)
    con.commit()
    return table


def into_trino(con, frame, table="preds"):
    def value(x, dtype):
        if isinstance(x, list):
            return f"ARRAY[{', '.join(value(each, dtype.inner) for each in x)}]"
        if isinstance(x, float) and not math.isfinite(x):
            x = "NaN" if math.isnan(x) else "-" * (x < 0) + "Infinity"
        text = "NULL" if x is None else "'" + str(x).replace("'", "''") + "'"
        return f"CAST({text} AS {_type(dtype)})"

    cursor = con.cursor()
    _create(cursor, table, frame, "trino").fetchall()
    rows = [f"({', '.join(map(value, row, frame.dtypes))})" for row in frame.rows()]
    step = 800_000 // max(map(len, rows), default=1)  # A statement holds a million characters.
    for start in range(0, len(rows), step):
        cursor.execute(f"INSERT INTO {table} VALUES {','.join(rows[start : start + step])}")
        cursor.fetchall()
    return table


def into_clickhouse(session, frame, folder, table="preds"):
    """Columns with no NULL are not Nullable, which is when ClickHouse differs most."""
    path = f"{folder}/{table}.parquet"
    frame.cast({pl.Null: pl.Float64}).write_parquet(path)
    name = Writer("clickhouse").name
    columns = ", ".join(
        f"{'' if column.has_nulls() else 'assumeNotNull'}(src.{quoted}) AS {quoted}"
        for column in frame
        for quoted in [name(column.name, quoted=True)]
    )
    session.query(f"DROP TABLE IF EXISTS {table}")
    session.query(
        f"CREATE TABLE {table} ENGINE = Memory AS SELECT {columns}"
        f" FROM file('{path}') AS src SETTINGS schema_inference_use_cache_for_file = 0"
    )
    return table


def into_spark(session, frame, folder):
    """Through a file, as Spark would run a query over literal rows while it plans it."""
    content = io.BytesIO()
    frame.cast({pl.Null: pl.Float64}).write_parquet(content)
    path = f"{folder}/{abs(hash(content.getvalue()))}.parquet"
    with open(path, "wb") as file:
        file.write(content.getvalue())
    return session.read.parquet(path)
