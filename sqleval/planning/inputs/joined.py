"""Holds what `join_labels` and `join_models` share. Each is a source that is made from others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqleval.ir.expressions import all_of, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation


@dataclass(frozen=True, eq=False)
class Joined:
    """This holds the arguments of a join. Any verb takes it as a source, and so does a join."""

    predictions: Any
    options: Mapping[str, Any] = field(default_factory=dict, kw_only=True)  # con and the like

    @property
    def sources(self) -> list[Any]:
        """The sources that it reads, with the predictions first."""
        return [self.predictions]


def tables_in(source: Any) -> list[Any]:
    """Returns the files, frames or tables that a source reads, with the predictions first."""
    if not isinstance(source, Joined):
        return [source]
    return [table for part in source.sources for table in tables_in(part)]


def key_names(count: int) -> list[str]:
    """Returns the private names of a join's keys, which are the groups of its stages."""
    return [f"group_{i + 1}" for i in range(count)]


def with_has_key(rows: Relation) -> Relation:
    """Adds `has_key`, which is false if a part of the key is NULL. Such a row matches nothing."""
    has_key = all_of(tuple(sql(f"{name} is not null") for name in rows.keys))
    return rows.add("keyed", {"has_key": has_key}, keys=())


def fails_if(condition: Expr, message: object, value: Expr) -> Expr:
    """Returns a condition that is true, unless the given one is, and then the query fails.

    Engines share no way to raise an error, but each refuses to read words as a number, and shows
    them. The words end in a row's `value`, so that no planner reads them ahead of time.
    """
    return sql(
        "strict_double(coalesce(case when $condition then $message || $value::text end, '0')) = 0",
        condition=condition,
        message=message,
        value=value,
    )
