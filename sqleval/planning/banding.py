"""Bands of numbers: between given edges, or between the quantiles of a reference."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sqlglot import exp

from sqleval import limits
from sqleval.arguments import whole
from sqleval.groupings import ascending
from sqleval.ir.expressions import Parameter, column, joined, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation
from sqleval.planning import observations
from sqleval.planning.grids import ListedGrid
from sqleval.planning.inputs import Column, Inputs, as_stored
from sqleval.planning.plan import Look

# Whether a row of the sweep holds a cut. With room to spare, as sums round.
TOUCHES = (
    "floor((fn + tn + pos + neg) * $bands / ((tp + fp) + (fn + tn)) + 1e-6)"
    " > floor((fn + tn) * $bands / ((tp + fp) + (fn + tn)) - 1e-6)"
)


@dataclass(frozen=True)
class Bands:
    """Its methods take rows with an `amount` and `is_reference`."""

    size: int | Parameter
    edges: tuple[float, ...] | Parameter | None = None  # or else they are quantiles

    @classmethod
    def of(cls, edges: Any) -> "Bands":
        if isinstance(edges, str) or not hasattr(edges, "__iter__"):
            limits.check("edges", size := whole("edges, unless it is a list,", edges, least=1))
            return cls(size)
        listed = ascending(edges)
        return cls(len(listed) + 1, listed)

    def grid(self, inputs: Inputs) -> ListedGrid:
        assert self.edges is not None
        return ListedGrid(replace(inputs, lower=False), self.edges)

    def quantiles(self, inputs: Inputs, rows: Relation) -> Relation:
        """The reference's amounts as `score`, each with its `quantile`."""
        kept = "is_reference and score is not null and amount is not null"
        reference = rows.add("reference_rows", {"score": "amount", "level": "amount"}, where=kept)
        sweep = inputs.strategy.sweep(reference, inputs.weighted, sql(TOUCHES, bands=self.size))
        return sweep.stage("bands/quantiles", bands=self.size)

    def placed(self, inputs: Inputs, rows: Relation) -> Relation:
        """Adds `reached`: how many of the edges the amount reaches."""
        if "reached" in rows.columns:
            return rows
        if self.edges is not None:
            reached = sql("$place + 1", place=self.grid(inputs).place(column("amount")))
            return rows.add("placed", {"reached": reached})
        assert isinstance(self.size, int)
        if edges := _edges(self.size):
            cuts = self.quantiles(inputs, rows).select("edges", edges, group=())
            rows = inputs.strategy.broadcast(rows, cuts, ())
        each = (sql(f"coalesce(amount >= {edge}, false)::int") for edge in edges)
        return rows.add("placed", {"reached": sql("$n::double", n=joined(exp.Add, each, 0))})


def _edges(size: int) -> dict[str, Expr]:
    first = "min(score) filter (where quantile >= $i)"
    return {f"edge_{i}": sql(first, i=i) for i in range(1, size)}


def round_edges(inputs: Inputs, key: str, size: int, look: Look) -> tuple[float, ...]:
    """Quantiles of one of the source's columns, each as the roundest number that cuts it alike."""
    source = inputs.columns[key]
    alone = Inputs(inputs.table, scores=(source,), where=inputs.where, strategy=inputs.strategy)
    rows = observations.observe(alone).add("amounts", {"amount": "score", "is_reference": "true"})
    placed = Bands(size).placed(alone, rows).add("scored", where="score is not null")
    ends = {"low": "min(score)", "high": "max(score)"}
    spans = sorted(look.rows(placed.select("spans", ends, group=["reached"])))
    return tuple(_roundest(source, a[1], b[0]) for a, b in pairwise(spans))


def _roundest(source: Column, below: float, edge: float) -> float:
    """The shortest number above `below` and at most `edge`."""
    if math.isinf(edge):
        return below * 2 if below > 0 else 1.0
    for digits in range(17):
        for near in (edge, (edge + below) / 2):
            short = float(f"{near:.{digits}e}")
            if below < as_stored(short, source.kind) <= edge:
                return short
    return edge
