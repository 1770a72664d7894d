"""Cuts numbers into bands, at given edges or at the quantiles of a reference."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sqlglot import exp

from sqleval import limits
from sqleval.arguments import whole
from sqleval.errors import Error
from sqleval.groupings import ascending
from sqleval.ir.expressions import Parameter, column, joined, sql
from sqleval.ir.graph import Relation
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Column, Inputs, as_stored
from sqleval.planning.plan import Probe
from sqleval.planning.sweeps.grids import ListedGrid

# This tests whether a quantile falls in a row of the sweep. The 1e-6 allows for rounding in sums.
HOLDS_A_QUANTILE = (
    "floor((fn + tn + pos + neg) * $bands / ((tp + fp) + (fn + tn)) + 1e-6)"
    " > floor((fn + tn) * $bands / ((tp + fp) + (fn + tn)) - 1e-6)"
)
FEW_VALUES = 20  # A reference with no more distinct values than this has a band for each.


@dataclass(frozen=True)
class Bands:
    """This is a rule for cutting amounts into bands.

    Its methods take rows that have the columns `amount` and `is_reference`.
    """

    size: int | Parameter
    edges: tuple[float, ...] | Parameter | None = None  # None means quantiles
    # Whether a common value gets a band of its own. Quantiles alone would put it in one band with
    # values that the reference lacks, and a move from it to them would not show.
    isolates_values: bool = False
    is_placed: bool = False  # The rows come with `reached`, as those of the dbt package do.

    @classmethod
    def of(cls, edges: Any) -> "Bands":
        """Reads the argument `edges`, which is a number of bands or a list of edges."""
        if isinstance(edges, str) or not hasattr(edges, "__iter__"):
            limits.check("edges", size := whole("edges, unless it is a list,", edges, least=1))
            return cls(size)
        listed = ascending(edges)
        return cls(len(listed) + 1, listed)

    @property
    def finds_edges(self) -> bool:
        """Whether `placed` reads the rows once more, for their quantiles."""
        return self.edges is None and not self.is_placed

    def grid(self, inputs: Inputs) -> ListedGrid:
        assert self.edges is not None
        return ListedGrid(replace(inputs, lower=False), self.edges)

    def quantiles(self, inputs: Inputs, rows: Relation) -> Relation:
        """Returns the sweep of the reference's amounts, as `score`, with each one's `quantile`."""
        kept = "is_reference and score is not null and amount is not null"
        reference = rows.add("reference_rows", {"score": "amount", "level": "amount"}, where=kept)
        is_needed = sql(HOLDS_A_QUANTILE, bands=self.size)
        if self.isolates_values:  # A few merged rows could pass for a few distinct values.
            is_needed = sql("$cut or sum(1.0) over () <= $few", cut=is_needed, few=FEW_VALUES)
        sweep = inputs.strategy.sweep(reference, inputs.weighted, is_needed)
        return sweep.stage("bands/quantiles", bands=self.size)

    def starts(self, inputs: Inputs, rows: Relation) -> Relation:
        """Returns a row for each band that starts at an `edge`, with its `place` from 1.

        `own_value` repeats the edge if that value has a band of its own.
        """
        values = inputs.strategy.windows(
            self.quantiles(inputs, rows).stage("bands/distinct_values")
        )
        marked = values.stage("bands/own_values", bands=self.size, few=FEW_VALUES)
        return marked.stage("bands/starts").stage("bands/numbered_starts")

    def placed(self, inputs: Inputs, rows: Relation, marked: Relation | None = None) -> Relation:
        """Adds `reached`, the number of edges that each row's amount reaches.

        A value with a band of its own has two edges, one at it and one just above it. If `rows`
        lack `is_reference`, `marked` holds the same rows with it.
        """
        if self.is_placed:
            return rows
        if self.edges is not None:
            reached = sql("$place + 1", place=self.grid(inputs).place(column("amount")))
            return rows.add("placed", {"reached": reached})
        assert isinstance(self.size, int)
        marked = marked or rows
        if self.isolates_values:
            values, places = self.starts(inputs, marked), range(1, max(self.size, FEW_VALUES) + 1)
            reach = {f"edge_{i}": f"min(edge) filter (where place = {i})" for i in places}
            exceed = {f"own_{i}": f"min(own_value) filter (where place = {i})" for i in places}
        else:
            values, places = self.quantiles(inputs, marked), range(1, self.size)
            reach = {f"edge_{i}": f"min(score) filter (where quantile >= {i})" for i in places}
            exceed = {}
        if reach:
            cuts = values.select("edges", reach | exceed, group=())
            rows = inputs.joins.broadcast(rows, cuts, ())
        tests = [
            *(f"amount >= {edge}" for edge in reach),
            *(f"amount > {value}" for value in exceed),
        ]
        ones = (sql(f"coalesce({test}, false)::int") for test in tests)
        return rows.add("placed", {"reached": sql("$n::double", n=joined(exp.Add, ones, 0))})


def round_edges(inputs: Inputs, key: str, size: int, probe: Probe) -> tuple[float, ...]:
    """Probes a column for the edges of `size` bands of equal weight.

    Each edge is the roundest number that splits the rows as the exact quantile does.
    """
    source = inputs.columns[key]
    alone = Inputs(inputs.table, scores=(source,), where=inputs.where, strategy=inputs.strategy)
    # Whole numbers beyond 2^53 are refused as scores, whose ties matter. Rough cuts can allow them.
    read = observations.read(alone, observations.binary_coding(alone))
    rows = observations.observations(alone, read.add("any_size", {"too_long": "false"}))
    rows = rows.add("amounts", {"amount": "score", "is_reference": "true"})
    placed = Bands(size).placed(alone, rows).add("scored", where="score is not null")
    ends = {"low": "min(score)", "high": "max(score)"}
    spans = sorted(probe.rows(placed.select("spans", ends, group=["reached"])))
    if len(spans) < 2:
        raise Error(
            f'"{source.name}" holds numbers that a double cannot tell apart, so it has no '
            "quantiles. Subtract their offset with raw(), or cast them to text if they are codes."
        )
    return tuple(_roundest(source, a[1], b[0]) for a, b in pairwise(spans))


def _roundest(source: Column, below: float, edge: float) -> float:
    """Returns the number with the fewest digits that is above `below` and at most `edge`."""
    if math.isinf(edge):
        return below * 2 if below > 0 else 1.0
    for digits in range(17):
        for near in (edge, (edge + below) / 2):
            short = float(f"{near:.{digits}e}")
            if below < as_stored(short, source.kind) <= edge:
                return short
    return edge
