"""A `where` that Polars runs keeps the rows that DuckDB keeps."""

import math
from datetime import date, datetime

import duckdb
import polars as pl
import pytest

from sqleval.compile.lazy import filters

DAYS = [datetime(2026, 1, 1), datetime(2026, 1, 2), datetime(2026, 1, 2, 0, 0, 1), None]
ROWS = pl.DataFrame(
    {
        "tiny": pl.Series([0, 3, 255, None] * 3, dtype=pl.UInt8),
        "big": [2**53, 2**53 + 1, -1] * 4,
        "x": [0.1, 0.1 + 2**-56, -0.0, math.nan, math.inf, None] * 2,
        "narrow": pl.Series([0.1] * 12, dtype=pl.Float32),
        "text": ["a", "A", "é", "it's", "", None] * 2,
        "kind": pl.Series(["low", "high", None] * 4, dtype=pl.Enum(["low", "high"])),
        "ok": [True, False, None] * 4,
        "day": [date(2026, 1, 1), date(2026, 1, 2), None] * 4,
        "at": DAYS * 3,
        "zoned": pl.Series(DAYS * 3).dt.replace_time_zone("Asia/Tokyo"),
        "p": range(12),
        "P": range(12),
    }
).with_row_index()
SIMPLE = [
    *("tiny > -1", "tiny < 300", "tiny in (3, 256)", "tiny not in (0, 3)", "not tiny = 3"),
    *("big = 9007199254740993", "tiny between 1 and 255", "tiny not between 1 and 3"),
    *("x = 0.1", "x > 0.1", "x <> 0.1", "x >= 0", "x < -.5", "not x <= 99", "x is not null"),
    *("text = 'a'", "text > 'Z'", "text in ('it''s', '')", "text is null", "text != 'é'"),
    *("kind = 'low'", "kind <> 'absent'", "kind not in ('high', 'absent')"),
    *("ok", "not ok", "ok = false", "ok or tiny = 3", "not (ok and x > 0)", "ok -- a comment"),
    *("day >= '2026-01-02'", "day = date '2026-01-01'", "\"at\" <= '2026-01-02'"),
    "\"at\" between '2026-01-01' and '2026-01-02'",
]
OTHERS = [
    *("narrow = 0.1", "tiny > 2.5", "tiny / 2 = 1.5", "x = 0.10000000000000002", "x > 1e-3"),
    *("tiny = '3'", "kind < 'low'", "zoned > '2026-01-02'", "day > '2026-13-01'", "p = 1"),
    *("TINY = 3", "tiny", "ok is true", "tiny in (3, null)", "tiny in (select 3)", "1 = 1"),
    *("tiny = big", "random() < 0.5", "tiny = 3) or (", "text like 'a%'", "t.tiny = 3"),
]


@pytest.mark.parametrize("where", SIMPLE)
def test_a_simple_condition_keeps_the_rows_that_duckdb_keeps(where, tmp_path):
    con = duckdb.connect()
    con.register("arrow", ROWS.drop("P").to_arrow())
    con.sql("CREATE TABLE t AS FROM arrow")
    want = sorted(con.sql(f"SELECT index FROM t WHERE {where}\n").pl()["index"])
    # With small row groups, a scan can skip some on the word of their statistics.
    ROWS.write_parquet(tmp_path / "rows.parquet", row_group_size=2)
    for frame in (ROWS.lazy(), pl.scan_parquet(tmp_path / "rows.parquet")):
        kept = frame.filter(filters.simple(where, ROWS.schema)).collect()
        assert kept["index"].to_list() == want


@pytest.mark.parametrize("where", OTHERS)
def test_any_other_is_left_to_duckdb(where):
    assert filters.simple(where, ROWS.schema) is None
