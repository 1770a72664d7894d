"""Runs a graph through each compiler, with no engine in between."""

import duckdb
import polars as pl
from polars.testing import assert_frame_equal

from sqleval.compile.lazy.frames import compiled
from sqleval.compile.sql.statements import render
from sqleval.ir import files
from sqleval.ir.graph import Source, passed


class Tables:
    """The same named frames, in DuckDB and for Polars."""

    def __init__(self, **frames):
        self.con, self.frames = duckdb.connect(config={"threads": 1}), {}
        for name, frame in frames.items():
            self.put(name, frame)

    def put(self, name, frame):
        self.frames[name] = frame.lazy()
        self.con.register("given", frame.to_arrow())
        self.con.execute(f'create or replace table "{name}" as from given')
        return self.source(name)

    def source(self, name, keys=()):
        return Source("source", passed(self.frames[name].collect_schema()), (), keys, name)

    def query(self, text, values=None):
        return self.con.sql(text, params=values or None).pl()

    def in_duckdb(self, relation):
        return self.query(render(relation, "duckdb")).select(list(relation.columns))

    def in_polars(self, relation):
        return compiled(relation)(self.frames)[0].collect().select(list(relation.columns))

    def with_macros(self):
        """Ready to run the files of sql/ as they are written."""
        self.con.execute("SET ieee_floating_point_ops = false")
        self.con.execute("SET error_on_division_by_zero = false")
        for path in files.MACRO_FILES:
            self.con.execute(files.text(path))
        return self


def assert_same_rows(left, right):
    """In any order, and whatever the types of the numbers."""

    def comparable(frame):
        numbers = [n for n, t in frame.schema.items() if t.is_numeric() or t == pl.Null]
        frame = frame.with_columns(pl.col(numbers).cast(pl.Float64))
        frame = frame.with_columns(
            pl.lit(None, pl.Float64).alias(each.name) for each in frame if each.is_null().all()
        )
        rounded = [
            pl.col(n).round(9).round_sig_figs(8) if n in numbers else n for n in frame.columns
        ]
        return frame.sort(*rounded, *frame.columns)

    assert_frame_equal(comparable(left), comparable(right), rel_tol=1e-9, abs_tol=1e-12)
