"""bands: the scorecard table, on edges that are the same in every period."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval.arguments import Edges, Over, Scored, as_list
from sqleval.errors import Error
from sqleval.ir.expressions import Flag, column, literal, sql
from sqleval.ir.graph import Relation, passed, steps, union
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Output, Plan, Planner, Probe, Type, as_outputs, split_outputs
from sqleval.planning.segments.banding import Bands
from sqleval.planning.segments.periods_in_sql import WithReferenceChecked
from sqleval.planning.segments.references import Periods
from sqleval.verbs.traits import ONE_MODEL, Traits


@Traits(example=f"{ONE_MODEL} --over scored_at:month --reference 2026-01")
def bands(
    source: Any = None,
    *,
    edges: Edges = 10,
    over: Over = None,
    reference: Annotated[Any, "The value of over that sets the edges, or a list of them."] = None,
    **shared: Unpack[Scored],
) -> Call:
    """The scorecard table: each band of scores in each period, on the same edges for them all.

    Columns, after the groups:
        <over>: With over, the period.
        band: From 1, the most positive scores.
        low, high: Its edges. It holds a score of low, and none of high.
        n, share: Its cases, weighted, and their share of the period's.
        reference_share, psi: With reference, its share there, and its part in the period's PSI.
        positives, rate, mean_score: With label, what came true in it, and what was predicted.
        recall, ks: With label, of all the bands down to it.

    >>> table = sqleval.bands(
    ...     "fixtures/loans.parquet", label="defaulted", score="risk", edges=4,
    ...     over=sqleval.every("applied_on", "quarter"), reference="2026-01",
    ... )
    >>> table["band"].to_list()
    [1, 2, 3, 4, 1, 2, 3, 4]
    """
    if shared.get("label") is None and shared.get("positive") is not None:
        raise Error("positive is a value of the label. Name that column too, or drop positive.")
    periods = Periods.of(over, reference, "none")
    has_label = shared.get("label") is not None
    planner = Scorecard(
        Bands.of(edges), periods, reference is not None, has_label, over is not None
    )
    return Call(source, shared, planner, needs="score", splits=as_list(over), needs_label=False)


@dataclass(frozen=True)
class Banded(Planner):
    """The base of `bands` and `drift`, whose bands take their edges from reference periods."""

    bands: Bands
    periods: Periods

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        return replace(self, periods=self.periods.settled(inputs, probe)), inputs

    def in_plain_sql(self) -> Planner:
        return WithReferenceChecked(self, self.periods)


@dataclass(frozen=True)
class Scorecard(Banded):
    has_reference: Flag
    has_label: Flag
    has_periods: bool = True

    @property
    def needs_probe(self) -> bool:
        """Periods are counted even with no reference, as each one adds rows to the result."""
        return self.has_periods

    def amounts(self, inputs: Inputs, rows: Relation) -> Relation:
        """Adds the `amount` to band: the score as given, so that a band includes its low edge."""
        rows = rows.add("amounts", {"amount": inputs.signed(column("score"))})
        return self.periods.with_reference(inputs, rows)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        placed = self.bands.placed(inputs, self.amounts(inputs, rows))
        period = [*rows.keys, *inputs.split_keys]
        levels = placed.add("levels", {"level": "coalesce(reached, 0)"})
        cells = levels.keyed([*period, "is_reference", "level"]).stage("bands/cells").keyed(period)
        # In a warehouse, reading the cells again would also repeat the scans that find the edges.
        takes_scans = self.bands.finds_edges and not inputs.strategy.is_local
        cases = rows.keyed(period) if takes_scans else cells
        each_period = cases.select("each_period", {"n_cells": "sum(1.0)"}, group=())
        empty = {"level": sql("step::double"), "n": literal(0.0), "positives": literal(0.0)}
        each_band = steps(self.bands.size)
        every = each_period.join(each_band).select("empty_bands", empty)
        pooled = union(cells, every).keyed([*rows.keys, "level"]).stage("bands/pooled")
        sums = {name: f"sum({name})" for name in ("n", "positives", "amounts")}
        sums |= {name: f"max({name})" for name in ("reference_n", "first_amount")}
        filled = pooled.select("filled", passed(["level"]) | sums, keys=period, group=["level"])

        edge, kept = column("first_amount"), sql("level = 0 or first_amount is not null")
        if self.bands.edges is not None:
            edge, kept = self.bands.grid(inputs).value(sql("greatest(level - 1, 0)")), literal(True)
        ends = {
            "low": sql("case when level = 0 then $end else $edge end", end=-math.inf, edge=edge),
            "place": sql("case when $lower then level else -level end", lower=inputs.lower),
        }
        table = filled.add("edges", ends, where=kept).stage("bands/scorecard")

        def only(when: Flag, type: Type, *names: str) -> list[Output]:
            return [Output(name, name, type, when) for name in names]

        outputs = split_outputs(inputs)
        outputs += as_outputs("int", "band", role="row") + as_outputs("float", "low", "high")
        outputs += as_outputs("count", "n") + as_outputs("float", "share")
        outputs += only(self.has_reference, "float", "reference_share", "psi")
        outputs += only(self.has_label, "count", "positives")
        outputs += only(self.has_label, "float", "rate", "mean_score", "recall", "ks")
        order, ranks = (*inputs.split_keys, "band"), self.has_label is not False
        return Plan(table, outputs, rows, order, ranks=ranks, grid=(each_band,))
