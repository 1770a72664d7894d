"""Looks at a source's columns of lists, which hold a score for each class or a case's tags."""

from functools import cache

import polars as pl
from sqlglot import exp

from sqleval import limits
from sqleval.arguments import Name
from sqleval.engines.base import Engine
from sqleval.errors import Error
from sqleval.ir.expressions import call, column
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning.inputs.columns import LISTS, NUMERIC, Kind
from sqleval.planning.inputs.models import Class
from sqleval.verbs.by_class import Lists

FIRST_ROWS = 1_000  # So many lists are enough to tell indicators from tags that are numbers.


class EngineLists(Lists):
    def __init__(self, engine: Engine, where: str | None, is_lazy: bool = False) -> None:
        """If the call `is_lazy`, nothing is read that its arguments tell."""
        self.engine, self.where, self.is_lazy = engine, where, is_lazy
        self._lengths = cache(self._scanned_lengths)

    def kind(self, name: Name) -> Kind:
        return self.engine.column(name).kind

    def holds_lists(self, name: Name, is_expected: bool) -> bool:
        kind = self.kind(name)
        # Some drivers do not say that a column holds lists.
        may_be_lists = not self.engine.local and kind not in NUMERIC
        return kind in (*LISTS, "list_of_texts") or (is_expected and may_be_lists)

    def width(self, name: Name, expected: int | None) -> int | None:
        if self.is_lazy and expected and not self._size_by_type(name):
            return expected
        least, most = self._lengths(name)
        if least != most:
            raise Error(
                f'"{self.engine.column(name).name}" holds lists of {least} to {most} numbers. '
                "Each row needs one for each class."
            )
        return most or expected or 2

    def holds_indicators(self, name: Name) -> bool:
        """Lists of numbers may be either. Only indicators repeat a number, or are all 0s and 1s."""
        if (kind := self.kind(name)) in ("list_of_texts", "list_of_bools"):
            return kind == "list_of_bools"
        least, most = self._lengths(name)
        if most < 2:
            return False
        rows = self._first_rows(name)
        if rows is None:
            return False
        values, repeats = set().union(*rows), any(len(set(row)) < len(row) for row in rows)
        if least != most:
            return repeats and values <= {0, 1}
        return repeats or values <= {0, 1} or not all(x.is_integer() for x in values)

    def first_rows(self, name: Name) -> list[list[float]]:
        return [] if self.is_lazy else self._first_rows(name) or []

    def _first_rows(self, name: Name) -> list[list[float]] | None:
        """Returns the numbers in the first lists, or None if they hold other text."""
        first_rows = self._items(name, self._lengths(name)[1] or 1).add("first", limit=FIRST_ROWS)
        texts = next(self.engine.fetch(first_rows)).cast(pl.String)
        numbers = texts.cast(pl.Float64, strict=False)
        if not numbers.null_count().equals(texts.null_count()):
            return None
        return [[x for x in row if x is not None] for row in numbers.rows()]

    def tags(self, name: Name) -> dict[str, Class]:
        _, most = self._lengths(name)
        if not most:
            return {}
        items = self._items(name, most)
        each = items.unpivot("place", {"tag": list(map(column, items.columns))}).keyed(())
        distinct = each.select(
            "tags", passed(["tag"]), where="tag is not null", group=["tag"], limit=10_000
        )
        texts = next(self.engine.fetch(distinct))["tag"].cast(pl.String)
        if self.kind(name) in LISTS:
            return {text: int(x) if (x := float(text)).is_integer() else x for text in texts}
        return {text: text for text in texts if text.strip()}  # An empty text splits into a blank.

    def _size_by_type(self, name: Name) -> int | None:
        source = self.engine.column(name)
        dtype = None if source.sql else self.engine.dtypes.get(source.name)
        return dtype.size if isinstance(dtype, pl.Array) else None

    def _scanned_lengths(self, name: Name) -> tuple[int, int]:
        """Returns the least and greatest length of a column's lists, or zeros if it has none."""
        if size := self._size_by_type(name):
            return size, size
        rows = self._source({"size": call("length", self.engine.column(name).node)})
        ends = rows.select("sizes", {"least_size": "min(size)", "most_size": "max(size)"}, group=())
        least, most = next(self.engine.fetch(ends)).fill_null(0).row(0)
        return int(least), int(most)

    def _items(self, name: Name, most: int) -> Relation:
        """Returns the items of a column's lists as text, in a column for each place."""
        limits.check("score columns", most)
        lists = self.engine.column(name).node
        return self._source({f"item_{i}": call("item_text", lists, i) for i in range(most)})

    def _source(self, columns: dict[str, Expr]) -> Relation:
        where = exp.Var(this=self.where) if self.where else None
        return Source("source", columns, (), (), self.engine.table, where)
