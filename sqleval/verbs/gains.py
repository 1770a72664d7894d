"""gains: what working down the list of scores finds, band by band."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

from sqleval import catalog, limits
from sqleval.arguments import Shared, as_list, real, whole
from sqleval.errors import Error
from sqleval.ir.expressions import (
    Flag,
    Items,
    Number,
    Parameter,
    any_of,
    column,
    for_each,
    pick,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, steps
from sqleval.planning.call import Call
from sqleval.planning.formulas import with_metrics
from sqleval.planning.inputs import Inputs
from sqleval.planning.plan import Output, Plan, Planner, metric_outputs, own
from sqleval.verbs.curves import with_unscored

CUMULATIVE = ("precision", "recall", "lift")


def gains(
    source: Any,
    *,
    bands: Annotated[int | None, "Number of bands of equal size. The default is 10."] = None,
    top: Annotated[
        float | Iterable[float] | None, "Instead of bands: counts (100) or shares (0.01)."
    ] = None,
    **shared: Unpack[Shared],
) -> Call:
    """The decile table: each band's figures, and precision, recall and lift down to it.

    Columns, after the groups:
        band: From 1, the most positive scores.
        low, high: Its lowest and highest score.
        n, positives, rate: Its cases and positives, weighted, and the share that is positive.
        band_lift: Its rate over the overall rate.
        flagged, precision, recall, lift, ks: Of all the bands down to it.

    >>> table = sqleval.gains(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", top=[100, 0.1]
    ... )
    >>> table["recall"].round(2).to_list()
    [0.08, 0.51]
    """
    if top is None:
        limits.check("bands", count := whole("bands", 10 if bands is None else bands, least=1))
        return Call(source, shared, Gains(count), needs="score")
    if bands is not None:
        raise Error("Give bands or top, not both.")
    limits.check("cuts in top", len(as_list(top)))
    cuts = tuple(map(_cut, as_list(top) or [top]))
    return Call(source, shared, Gains(len(cuts), cuts), needs="score")


@dataclass(frozen=True)
class Cut:
    size: Number
    is_share: Flag

    def cases(self) -> Expr:
        cases = "case when $is_share then total * $size else least($size, total) end"
        return sql(cases, is_share=self.is_share, size=self.size)


def _cut(given: Any) -> Cut:
    should = "a whole number of cases, such as 100, or a share above 0, such as 0.01"
    size = real("each of top", given, should, lambda x: 0 < x < 1 or (x >= 1 and x.is_integer()))
    return Cut(size, size < 1 or (size == 1 and isinstance(given, float)))


@dataclass(frozen=True)
class Gains(Planner):
    bands: int | Parameter
    top: Items[Cut] | None = None  # where each ends, unless they are of equal size

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        sweep = with_unscored(inputs.strategy.sweep(rows, inputs.weighted), rows)
        cut, touches_a_cut = self._cuts()
        # Only the few rows that touch a cut meet the steps, which keeps this linear in the rows.
        bands = (
            sweep.add("sized", {"total": "(tp + fp) + (fn + tn)"})
            .add("near_cuts", where=sql("total = 0 or $touches", touches=touches_a_cut))
            .join(each_band := steps(self.bands))
            .add("sweep_by_steps", {"cut": cut})
            .stage("gains/cuts")
            .stage("gains/bands")
        )
        ends = "signed(case when $lower then {} else {} end, $lower)"
        figures = {
            "least": sql(ends.format("high", "low"), lower=inputs.lower),
            "most": sql(ends.format("low", "high"), lower=inputs.lower),
            "ks": sql("abs($x)", x=catalog.find("youden").tree),
        }
        chosen = catalog.choose(CUMULATIVE, ())
        result = with_metrics(bands.add("figures", figures), {m: m.tree for _, m in chosen})
        outputs = [
            *own("int", "band"),
            Output("low", "least", "float"),
            Output("high", "most", "float"),
        ]
        outputs += own("float", "n", "positives", "rate", "band_lift", "flagged")
        outputs += metric_outputs(chosen) + own("float", "ks")
        return Plan(result, outputs, rows, ("band",), grid=(each_band,))

    def _cuts(self) -> tuple[Expr, Expr]:
        """The cases that each step flags, and whether a row of the sweep touches any step's cut."""
        span = {
            "before": sql("tp + fp - pos - neg - slack(total)"),
            "after": sql("tp + fp + slack(total)"),
        }
        if self.top is None:
            touches = "floor($after * $bands / total) >= $before * $bands / total"
            cut = sql("total * (step + 1) / $bands", bands=self.bands)
            return cut, sql(touches, bands=self.bands, **span)
        within = "$before <= $cut and $cut <= $after"
        touched = any_of(for_each(self.top, lambda cut: sql(within, cut=cut.cases(), **span)))
        cut = pick(column("step"), for_each(self.top, Cut.cases))
        return cut, sql("$before <= 0 or $touched", touched=touched, **span)
