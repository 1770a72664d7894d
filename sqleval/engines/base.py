"""What every engine offers: the source's columns, and the rows of a relation."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Self

import polars as pl

from sqleval.arguments import Name, Raw
from sqleval.data import Column, Data, Kind
from sqleval.errors import find_column
from sqleval.relation import Relation, passed
from sqleval.request import Request

SAMPLE = 100_000


def library(value: Any) -> str:
    """Where a value's class comes from, found without importing anything."""
    return type(value).__module__.split(".")[0].lstrip("_")


class Engine(ABC):
    dialect: str
    local = False  # in this process, where a second scan is cheap
    name: str  # of the source, for messages
    table: str  # the source as a FROM clause
    dtypes: Mapping[str, Any] = {}  # the types to give group keys back in, where they are known

    @abstractmethod
    def describe(self, expression: str | None = None) -> dict[str, Kind]:
        """The kind of every column of the source, or of one SQL expression over it."""

    @abstractmethod
    def fetch(self, *relations: Relation) -> Iterator[pl.DataFrame]:
        """Each relation's rows, under its own column names."""

    def reading(self, request: Request) -> Self:
        """Prepares the source for the user's own SQL."""
        return self

    @contextmanager
    def snapshot(self) -> Iterator[Self]:
        """Inside, queries do not see what others write, if the engine can promise that."""
        yield self

    def steady(self, data: Data) -> Data:
        """The same data, such that a sample or a stream gives each query the same rows."""
        return data

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return self.describe()

    def column(self, name: Name) -> Column:
        if isinstance(name, Raw):
            expression, title = name.parts
            (kind,) = self.describe(expression).values()
            return Column(title, kind, expression)
        found = find_column(name, self.kinds, self.name)
        return Column(found, self.kinds[found])

    def shape(self, data: Data) -> dict[str, bool]:
        """What the choice of plan depends on, judged from the first rows."""
        if not self.local or not data.scores:
            return {}
        sample = next(self.fetch(_sample(data)))
        if sample.height < SAMPLE:
            return {}
        keys = sample.drop("in_score_0")
        return {
            "repeats": sample.n_unique() < SAMPLE / 2,
            "many_groups": keys.width > 0 and keys.n_unique() > SAMPLE / 50,
        }


def copied(data: Data, table: str) -> Data:
    """The data as it is read from a table that holds the rows of data.source()."""
    columns = {
        column: replace(column, stored=alias, sql=column.sql and alias)
        for alias, column in data.inputs.items()
    }
    return replace(
        data,
        table=table,
        where=None,
        label=columns[data.label],
        scores=tuple(columns[score] for score in data.scores),
        predictions=tuple(columns[prediction] for prediction in data.predictions),
        by=tuple(columns[key] for key in data.by),
        others=tuple((name, columns[column]) for name, column in data.others),
    )


@lru_cache(maxsize=128)
def _sample(data: Data) -> Relation:
    keys = [*data.keys, *(alias for alias in data.inputs if alias.startswith("in_over_"))]
    return replace(data.source().select("sample", passed([*keys, "in_score_0"])), detail=SAMPLE)


def kind_of(dtype: Any) -> Kind:
    named: dict[Any, Kind] = {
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
    return "int" if dtype.is_integer() else named.get(dtype.base_type(), "other")
