"""Defines what every engine offers: the source's columns, and the rows of a relation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import polars as pl

from sqleval.arguments import Name, Raw
from sqleval.errors import EngineError, find_column
from sqleval.ir.expressions import column
from sqleval.ir.graph import Relation, passed
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import LISTS, Column, Inputs, Kind
from sqleval.planning.sweeps.strategies import Strategy, choose

SAMPLE = 100_000


def library(value: Any) -> str:
    """Returns the top-level package of a value's class, without importing anything."""
    return type(value).__module__.split(".")[0].lstrip("_")


class JoinAudit(NamedTuple):
    counts: dict[str, int]  # For a join of labels, these are the columns of `Labeled.audit`.
    doubts: list[str]  # These notices say what the counts do not.


class Engine(ABC):
    """An Engine holds one open source, and runs relations on it."""

    dialect: str
    local = False  # A local engine runs in this process, where a second scan is cheap.
    name: str  # Messages call the source by this name.
    table: str  # This is the source as a FROM clause.
    asks_by_name = False  # If true, `kinds` has only the columns that the call names.
    dtypes: Mapping[str, Any] = {}  # Group keys are given back in these types, where known.
    call: Call  # The engine was opened for this call.
    joins: tuple[Callable[[], JoinAudit], ...] = ()  # Each checks a join that made the source.

    @abstractmethod
    def describe(self, expression: str | None = None) -> dict[str, Kind]:
        """Returns the kind of every column of the source, or of one SQL expression over it."""

    @abstractmethod
    def fetch(self, *relations: Relation) -> Iterator[pl.DataFrame]:
        """Runs the relations, and yields each one's rows under its own column names."""

    def prepared_for(self, call: Call) -> Self:
        """Prepares the source for the user's own SQL."""
        return self

    @contextmanager
    def snapshot(self) -> Iterator[Self]:
        """Hides what others write from the queries in the block, if the engine can promise that."""
        yield self

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Keeps the connection fit for the next query, should one in the block fail."""
        yield

    def repeatable(self, inputs: Inputs) -> Inputs:
        """Returns inputs that give each query the same rows, even from a sample or a stream."""
        return inputs

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return self.describe()

    def column(self, name: Name) -> Column:
        """Finds the column that the user named, or describes a raw() expression."""
        if isinstance(name, Raw):
            expression, title = name.parts
            (kind,) = self.describe(expression).values()
            return Column(title, kind, expression)
        stored = find_column(name, self.kinds, self.name)
        return Column(stored, self.kinds[stored])

    def column_if_present(self, name: str) -> Column | None:
        """Finds a column that the call does not name. `name` is lower case and needs no quotes."""
        if stored := next(
            (stored_name for stored_name in self.kinds if stored_name.lower() == name), None
        ):
            return self.column(stored)
        if self.asks_by_name:
            with suppress(EngineError), self.attempt():
                return self.column(Raw(name))
        return None

    def strategy(self, inputs: Inputs) -> Strategy:
        """Chooses how to sort these inputs."""
        return choose(self.dialect, self.local)

    def is_small(self, inputs: Inputs) -> bool:
        """Returns whether the rows are so few that a query's start costs more than they do."""
        return self.starts_with_repeats(inputs, SAMPLE // 10) is None

    def starts_with_repeats(self, inputs: Inputs, size: int = SAMPLE) -> bool | None:
        """Returns whether most of the first `size` scores recur, or None if there are fewer."""
        rows, distinct = next(self.fetch(_sample_counts(inputs, size))).row(0)
        return distinct < size / 2 if rows == size else None


def copied(inputs: Inputs, table: str) -> Inputs:
    """Returns inputs that read from `table`, which holds the rows of `inputs.source()`."""
    stored = {
        original: replace(original, stored=alias, sql=original.sql and alias, part=None)
        for alias, original in inputs.columns.items()
    }

    def moved(columns: tuple[Column, ...]) -> tuple[Column, ...]:
        return tuple(stored[original] for original in columns)

    stored = {
        original: replace(new, others=moved(original.others), indicators=moved(original.indicators))
        for original, new in stored.items()
    }
    return replace(
        inputs,
        table=table,
        where=None,
        named=tuple((role, stored[original]) for role, original in inputs.named),
        scores=moved(inputs.scores),
        predictions=moved(inputs.predictions),
        by=moved(inputs.by),
        splits=moved(inputs.splits),
        per=moved(inputs.per),
    )


@lru_cache(maxsize=128)
def _sample_counts(inputs: Inputs, size: int) -> Relation:
    """Counts the first `size` rows, and the distinct scores of each segment among them."""
    columns = {**passed(inputs.split_keys), "score": column(inputs.model_aliases[0])}
    rows = inputs.source().select("first_rows", columns, limit=size)
    distinct = rows.select("kinds", {"n_rows": "sum(1.0)"}, group=list(columns))
    return distinct.select("sizes", {"n_rows": "sum(n_rows)", "n": "sum(1.0)"}, keys=(), group=())


def kind_of(dtype: Any) -> Kind:
    """Returns the kind of value that the planners see in a column of this Polars type."""
    by_type: dict[Any, Kind] = {
        pl.Boolean: "bool",
        pl.Decimal: "decimal",
        pl.Float64: "float",
        pl.Float32: "float32",
        pl.Float16: "float16",
        pl.Null: "float",
        pl.String: "text",
        pl.Categorical: "text",
        pl.Enum: "text",
    }
    if isinstance(dtype, pl.List | pl.Array):
        return kind_of_lists("text" if dtype.inner == pl.Null else kind_of(dtype.inner))
    if dtype.is_nested():
        return "nested"
    return "int" if dtype.is_integer() else by_type.get(dtype.base_type(), "other")


def kind_of_lists(items: Kind) -> Kind:
    """Returns the kind of a column whose lists hold items of this kind."""
    kinds: dict[Kind, Kind] = {"int": "list", "decimal": "list", "text": "list_of_texts"}
    return (kinds | {item: kind for kind, item in LISTS.items()}).get(items, "nested")
