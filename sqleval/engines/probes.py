"""Runs the probes: the small queries that some verbs ask before they plan their own."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import polars as pl

from sqleval.engines import categories
from sqleval.engines.base import SAMPLE, Engine
from sqleval.engines.polars import PolarsEngine
from sqleval.engines.result_types import typed_key
from sqleval.ir.expressions import column
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Value


@dataclass(frozen=True)
class EngineProbe:
    engine: Engine

    def rows(self, relation: Relation) -> list[tuple[Any, ...]]:
        return next(self.engine.fetch(relation)).rows()

    def held(self, relation: Relation) -> tuple[pl.DataFrame, Relation, "EngineProbe"]:
        """Runs a relation of numbers, and opens its rows in Polars, where a query costs no scan."""
        frame = next(self.engine.fetch(relation)).cast(pl.Float64)
        engine = PolarsEngine(frame.lazy(), relation.name, rows=frame.height)
        return (
            frame,
            Source("source", passed(frame.columns), table=engine.table),
            EngineProbe(engine),
        )

    def categories(self) -> frozenset[str]:
        """Returns the names of the columns that the source declares to be categories."""
        call = self.engine.call
        return categories.declared(call.source, call.shared.get("con"))

    def values(self, inputs: Inputs, key: str, most: int) -> list[Value] | None:
        """Returns a key's distinct values in order, or None if there are more than `most`."""
        # The first rows show most columns that have too many, and sooner.
        for size in (SAMPLE, None) if self.engine.local else (None,):
            frame = next(self.engine.fetch(_distinct(inputs, key, most + 1, size)))
            if frame.height > most:
                return None
        typed_values = typed_key(
            inputs.columns[key], self.engine, pl.col("shown"), frame["shown"].dtype
        )
        frame = frame.select(typed_values, "spelled").sort("shown")
        is_ordered = frame["shown"].dtype == pl.Enum
        return [Value(value, text, is_ordered) for value, text in frame.rows()]


@lru_cache(maxsize=128)
def _distinct(inputs: Inputs, key: str, most: int, size: int | None) -> Relation:
    """Selects up to `most` of a key's values with their text, from the first `size` rows or all."""
    source = inputs.columns[key]
    rows = inputs.source().select("one_column", {key: key}, keys=())
    if size:
        rows = rows.add("first_rows", limit=size)
    distinct = rows.select("keys", {"shown": source.as_key(column(key))}).select(
        "each_value", {"shown": "shown"}, where="shown is not null", group=["shown"], limit=most
    )
    return distinct.add("spellings", {"spelled": source.as_text(column("shown"))})
