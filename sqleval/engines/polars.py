"""Runs relations as Polars lazy frames."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import polars as pl

from sqleval.data import Data, Kind
from sqleval.engines.base import SAMPLE, Engine, copied, kind_of
from sqleval.engines.process import refuse_fork, reported
from sqleval.engines.user_sql import UserSQL
from sqleval.files.table import column
from sqleval.lazy.frames import compiled
from sqleval.relation import Relation
from sqleval.request import Request


class PolarsEngine(Engine):
    dialect = "polars"
    local = True
    table = "frame"

    def __init__(
        self,
        frame: pl.LazyFrame,
        name: str,
        dtypes: Mapping[str, Any] = {},
        peeks: bool = True,
        rows: int | None = None,
    ) -> None:
        """`rows` is known for a file or a DataFrame, but not for the user's LazyFrame."""
        refuse_fork()
        self.frame, self.name, self.peeks, self.rows = frame, name, peeks, rows
        self.copy: pl.LazyFrame | None = None
        # The streaming engine is faster, but for the time that it takes to start.
        self.small = rows is not None and rows < SAMPLE
        with reported():
            self.dtypes = dtypes or frame.collect_schema()

    def reading(self, request: Request) -> Self:
        if request.sql:
            names = UserSQL(request, self.dtypes, self.name).columns
            self.frame = self.frame.with_columns(
                column(stored).alias(name) for name, stored in names.items() if name != stored
            )
        return self

    def steady(self, data: Data) -> Data:
        if self.rows is not None:
            return data
        if self.copy is None:
            rows = self.lazy(data.source())
            # A cache lasts for one collect, and each model has a collect of its own.
            if self.peeks and len(data.scores or data.predictions) > 1:
                self.copy = rows.collect(engine="streaming").lazy()
            else:
                self.copy = rows.cache()
        return copied(data, self.table)

    def describe(self, expression: str | None = None) -> dict[str, Kind]:
        with reported():
            schema = (
                self.frame.select(pl.sql_expr(expression)).collect_schema()
                if expression
                else self.dtypes
            )
        return {name: kind_of(dtype) for name, dtype in schema.items()}

    def lazy(self, relation: Relation) -> pl.LazyFrame:
        with reported():
            return compiled(relation)(self.frame if self.copy is None else self.copy)

    def fetch(self, *relations: Relation) -> Iterator[pl.DataFrame]:
        with reported():
            frames = [self.lazy(relation) for relation in relations]
            return iter(pl.collect_all(frames, engine="in-memory" if self.small else "streaming"))

    def shape(self, data: Data) -> dict[str, bool]:
        if not self.peeks:  # so take the plan that has no bad case
            return {"many_groups": bool(data.by or data.other("over_0"))}
        return {} if self.small else super().shape(data)
