"""Ways to put a table's values beside the rows that have the same keys. They give the same rows.

A group key may be NULL, and some engines join on such keys slowly or not at all. So the portable
way uses a union and a window, and an engine that joins well has a subclass.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqleval.ir.expressions import extracted, guard, is_aggregate
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Select, fenced
from sqleval.planning.combine import attach, merge


@dataclass(frozen=True)
class Joins:
    """The portable ways, which never join on a key."""

    def beside(self, first: Relation, second: Relation) -> Relation:
        """Returns the columns of two relations that each have one row for a group."""
        return merge(first, second)

    def lookup(self, rows: Relation, values: Relation, on: Sequence[str]) -> Relation:
        """Adds to `rows` the other columns of the row of `values` with the same keys and `on`."""
        keys = [*rows.keys, *on]
        columns = [name for name in values.columns if name not in keys]
        return attach(rows.keyed(keys), values.keyed(keys), columns).keyed(rows.keys)

    def broadcast(self, rows: Relation, values: Relation, on: Sequence[str]) -> Relation:
        """Does what `lookup` does, where `values` are few and each serves a great many rows."""
        return self.lookup(rows, values, on) if rows.keys or on else rows.join(values)

    def with_totals(self, totals: Select, then: Callable[[Relation], Relation]) -> Relation:
        """Returns the rows that `totals` adds up, beside what `then` makes of those totals."""
        return then(fenced(as_windows(totals)))


@dataclass(frozen=True)
class DistributedJoins(Joins):
    """A distributed engine copies a small table to every task. A window would send each group's
    rows to one task."""

    def broadcast(self, rows: Relation, values: Relation, on: Sequence[str]) -> Relation:
        return _left_join(rows, values, on)


@dataclass(frozen=True)
class HashJoins(Joins):
    """DuckDB and Polars hash keys that may be NULL, and a second scan gives them the same rows."""

    def beside(self, first: Relation, second: Relation) -> Relation:
        return _left_join(first, second, ())

    def lookup(self, rows: Relation, values: Relation, on: Sequence[str]) -> Relation:
        return _left_join(rows, values, on)

    def with_totals(self, totals: Select, then: Callable[[Relation], Relation]) -> Relation:
        return _left_join(totals.inputs[0], then(totals), ())


def as_windows(totals: Select) -> Select:
    """Returns the rows that `totals` adds up, with each of its aggregates as a window."""
    sums = {name: extracted(x, is_aggregate, _over_group) for name, x in totals.columns.items()}
    return totals.inputs[0].add("with_totals", sums, comment=totals.comment)


def _over_group(aggregate: Expr) -> Expr:
    """Turns an aggregate into a window. Not every engine has FILTER on one."""
    if isinstance(aggregate, exp.Filter):
        function, condition = aggregate.this, aggregate.expression.this
        aggregate = type(function)(this=guard(condition, function.this))
    return exp.Window(this=aggregate)


def _left_join(rows: Relation, values: Relation, on: Sequence[str]) -> Relation:
    keys = (*rows.keys, *on)
    return rows.join(values, on=keys, keeps_left=bool(keys))
