"""Runs relations as Polars lazy frames."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import polars as pl

from sqleval.compile.lazy.expressions import named
from sqleval.compile.lazy.frames import AS_COMPILED, compiled
from sqleval.engines.base import SAMPLE, Engine, copied, kind_of
from sqleval.engines.process import refuse_fork, reported
from sqleval.engines.user_sql import UserSQL
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs, Kind

MANY_CLUSTERS = 20_000  # With so many in the first rows, their sums overflow the processor's cache.


class PolarsEngine(Engine):
    dialect = "polars"
    local = True
    table = "frame"

    def __init__(
        self,
        frame: pl.LazyFrame,
        name: str,
        dtypes: Mapping[str, Any] = {},
        may_collect: bool = True,
        rows: int | None = None,
    ) -> None:
        """Opens a frame. `rows` is known for a file or a DataFrame, but not for a user's LazyFrame.

        `may_collect` is false if nothing may be read before the user collects the result.
        """
        refuse_fork()
        self.frame, self.name, self.may_collect, self.rows = frame, name, may_collect, rows
        self.frames: dict[str, pl.LazyFrame] = {}  # These are other tables, by name.
        self.in_sql: set[str] = set()  # The user's SQL reads these columns.
        # The streaming engine is faster, but for the time that it takes to start.
        self.small = rows is not None and rows < SAMPLE
        with reported():
            self.dtypes = dtypes or frame.collect_schema()

    def with_table(self, frame: pl.LazyFrame) -> str:
        """Adds one more table, and returns the name by which a Source reads it."""
        name = f"table {len(self.frames)}"
        self.frames[name] = frame
        return name

    def read_from(self, rows: pl.DataFrame) -> None:
        """Replaces the source with rows that were made from it."""
        self.frame, self.rows, self.small = rows.lazy(), rows.height, rows.height < SAMPLE

    def prepared_for(self, call: Call) -> Self:
        if call.sql:
            names = UserSQL(call, self.dtypes, self.name).columns
            self.in_sql = set(names.values())
            self.frame = self.frame.with_columns(
                named(stored).alias(name) for name, stored in names.items() if name != stored
            )
        return self

    def repeatable(self, inputs: Inputs) -> Inputs:
        if self.rows is not None:
            self._with_coded_keys(inputs)
            return self._by_cluster(inputs) if inputs.get("cluster") and not self.small else inputs
        if "copy" not in self.frames:
            rows = self.lazy(inputs.source())
            # A cache lasts for one collect, and each model has a collect of its own.
            is_collected = self.may_collect and len(inputs.models) > 1
            if is_collected:
                self.frames["copy"] = rows.collect(engine="streaming").lazy()
            else:
                self.frames["copy"] = rows.cache()
        return copied(inputs, "copy")

    def _with_coded_keys(self, inputs: Inputs) -> None:
        """Reads keys of text as categories, so that each text is hashed once for all steps."""
        keys = {*inputs.by, *inputs.splits, *inputs.per, *filter(None, [inputs.get("cluster")])}
        others = {source.name for source in inputs.columns.values() if source not in keys}
        types = self.frame.collect_schema()
        texts = {key.name for key in keys if types.get(key.name) == pl.String}
        if texts := texts - others - self.in_sql:
            coded = pl.Categorical(pl.Categories.random())
            self.frame = self.frame.with_columns(named(name).cast(coded) for name in texts)

    def _by_cluster(self, inputs: Inputs) -> Inputs:
        """Brings each cluster's rows together if there are many, as their sums are then faster."""
        rows = self.lazy(inputs.source())
        key = pl.col("in_cluster").to_physical()
        with reported():
            if rows.head(SAMPLE).select(key.n_unique()).collect().item() < MANY_CLUSTERS:
                return inputs
            self.frames["copy"] = rows.sort(key).collect(engine="streaming").lazy()
        return copied(inputs, "copy")

    def describe(self, expression: str | None = None) -> dict[str, Kind]:
        with reported():
            schema = self.dtypes
            if expression:
                schema = self.frame.select(pl.sql_expr(expression)).collect_schema()
        return {name: kind_of(dtype) for name, dtype in schema.items()}

    def lazy(self, relation: Relation) -> pl.LazyFrame:
        with reported():
            return compiled(relation)({self.table: self.frame, **self.frames})[0]

    def fetch(self, *relations: Relation) -> Iterator[pl.DataFrame]:
        engine: Any = "in-memory" if self.small else "streaming"
        with reported():
            query = compiled(*relations, rows="cached" if self.small else "collected")
            frames = query({self.table: self.frame, **self.frames})
            return iter(pl.collect_all(frames, engine=engine, optimizations=AS_COMPILED))
