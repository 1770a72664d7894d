"""A sorted list of thresholds or bin edges, and where a score falls among them with no sort."""

from dataclasses import dataclass

from sqlglot import exp

from sqleval.data import Data
from sqleval.relation import Relation, steps, union
from sqleval.tree import Node, column, literal, sql


@dataclass(frozen=True)
class Grid:
    """Thresholds on the user's scale, starting from the one that flags most."""

    data: Data
    values: tuple[float, ...]
    even: bool = False

    @classmethod
    def of(cls, data: Data, thresholds: int | tuple[float, ...]) -> "Grid":
        """A number of thresholds is spread evenly from 0 to 1, ends included."""
        even = isinstance(thresholds, int)
        values = (
            [i / (thresholds - 1) for i in range(thresholds)]
            if isinstance(thresholds, int)
            else thresholds
        )
        return cls(data, tuple(sorted(values, reverse=data.lower)), even)

    def value(self, index: Node) -> Node:
        if not self.even:
            return exp.Anonymous(this="nth", expressions=[index, _constants(self.values)])
        last = float(len(self.values) - 1)
        return sql("($last - $i) / $last" if self.data.lower else "$i / $last", i=index, last=last)

    def index(self, score: Node) -> Node:
        """The last threshold that the score meets, or -1 if it meets none."""
        kind = self.data.scores[0].kind
        if not self.even or kind == "float16":
            edges = exp.Tuple(expressions=[self.data.cut(value) for value in self.values])
            return exp.Anonymous(this="last_met", expressions=[score, edges])
        # score * steps can land just short of a whole number, so the nearest edge is tested.
        shift, last = float(self.data.lower), float(len(self.values) - 1)
        near = sql(
            "floor(clip($x + $shift, 0.0, 1.0) * $last + 0.5)", x=score, shift=shift, last=last
        )
        edge = sql("($near - $start) / $last", near=near, start=shift * last, last=last)
        edge = sql("case when float32 then $edge::float::double else $edge end", edge=edge)
        return sql("$near - ($x < $edge)::int", near=near, x=score, edge=edge)

    def bin(self, score: Node) -> Node:
        """Bins are closed on the left, and the last also holds its upper edge."""
        return sql("clip($i, 0.0, $last)", i=self.index(score), last=len(self.values) - 2.0)


def _constants(values: tuple[float, ...]) -> Node:
    return exp.Tuple(expressions=[literal(value) for value in values])


def search_tree(node: Node) -> Node:
    """nth() and last_met() as nested CASEs: a binary search that any SQL engine can run."""
    subject, values = node.expressions[0], node.expressions[1].expressions
    by_index = node.name == "nth"

    def search(low: int, high: int) -> Node:
        if low == high:
            return values[low].copy() if by_index else exp.cast(literal(low), "double")
        middle = (low + high + 1) // 2
        edge = literal(middle) if by_index else values[middle].copy()
        below = exp.If(
            this=exp.LT(this=subject.copy(), expression=edge), true=search(low, middle - 1)
        )
        return exp.Case(ifs=[below], default=search(middle, high))

    known = exp.Not(this=exp.Is(this=subject.copy(), expression=exp.Null()))
    return exp.Case(ifs=[exp.If(this=known, true=search(0 if by_index else -1, len(values) - 1))])


def filled(tally: Relation, count: int) -> Relation:
    """Adds to each group an empty row at every level from 0 up to `count`."""
    groups = tally.select("groups", {"n_rows": "sum(1.0)"}, group=())
    empty = groups.select(
        "empty_levels", {"level": "step::double", "pos": "0.0", "neg": "0.0"}, join=steps(count)
    )
    return union(tally.add("levels", {"level": column("score")}), empty)


def snapped(rows: Relation, digits: int | None) -> Relation:
    """Rows whose `level` is on the grid of approximate=True, or rounded down to fewer digits."""
    rows = rows.add("cells", {"cell": "snap(score)"})
    if digits:
        lower = "case when nearest <= cell then nearest else coalesce(previous, cell) end"
        rows = _decimals(named(rows), digits).add("coarse_cells", {"cell": lower})
    # A score that is already on the grid is one that an earlier tally put there.
    return rows.add("snapped", {"level": "cell", "off_grid": "nullif(score, cell)"})


def named(cells: Relation) -> Relation:
    """A cell that holds a decimal of four digits takes its value, so that 0.7 stays 0.7."""
    value = "case when snap(nearest) = cell then nearest else cell end"
    return _decimals(cells, 4).add("named_cells", {"cell": value})


def _decimals(cells: Relation, digits: int) -> Relation:
    return cells.stage("decimal_places", digits=digits).stage("decimal_units").stage("decimals")
