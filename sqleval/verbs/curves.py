"""sweep, roc_curve and pr_curve: the confusion matrix at many thresholds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import catalog, limits
from sqleval.arguments import Beta, Shared, as_list, real, whole
from sqleval.catalog import Chosen, Metrics
from sqleval.errors import Error, NotProbabilities
from sqleval.ir.expressions import Parameter, case, column, sql
from sqleval.ir.graph import Relation, steps, union
from sqleval.planning.call import Call
from sqleval.planning.formulas import at_threshold
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.measure import Measure
from sqleval.planning.plan import Plan, Planner, as_outputs, metric_outputs
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps.grids import EvenGrid, ListedGrid, filled
from sqleval.verbs import suitability
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Traits

AREA = "sqleval_area"
MaxPoints = Annotated[int | None, "Thin each curve to at most this many points, keeping its shape."]


@Traits(example=f"{ONE_MODEL} --thresholds 0.1,0.2,0.5", refuses=("prediction",))
def sweep(
    source: Any = None,
    *,
    thresholds: Annotated[
        int | str | Iterable[float], 'A number of even steps, a list, or "all" distinct scores.'
    ] = 101,
    metrics: Metrics = None,
    beta: Beta = 1.0,
    **shared: Unpack[Shared],
) -> Call:
    """The confusion matrix and its metrics at each of many thresholds.

    Columns, after the groups:
        threshold: In ascending order.
        tp, fp, fn, tn: The confusion matrix.
        <metric>: One for each metric.

    >>> table = sqleval.sweep(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk",
    ...     thresholds=[0.1, 0.3], metrics="recall",
    ... )
    >>> table["recall"].round(2).to_list()
    [0.61, 0.25]
    """
    grid, chosen = _thresholds(thresholds), suitability.with_counts(metrics)
    suitability.demand_at_any_threshold(chosen, shared)
    planner = Sweep(chosen, Settings.checked(beta=beta))
    if not isinstance(grid, int):
        size = None if grid is None else len(grid)
        return Call(source, shared, replace(planner, size=size, listed=grid), "score")

    def span_the_scores(error: Error | None) -> Call | None:
        if not isinstance(error, NotProbabilities) or not math.isfinite(error.high - error.low):
            return None
        even = [error.low + (error.high - error.low) * i / (grid - 1) for i in range(grid - 1)]
        return sweep(source, thresholds=[*even, error.high], metrics=metrics, beta=beta, **shared)

    reason = 'These steps run from 0 to 1. Pass thresholds as a list, or as "all".'
    planner = replace(planner, size=grid)
    return Call(source, shared, planner, "score", probabilities=reason, fallback=span_the_scores)


def _thresholds(given: Any) -> int | tuple[float, ...] | None:
    """Returns a number of even steps, a sorted list, or None for all the distinct scores."""
    if isinstance(given, str):
        if given == "all":
            return None
        raise Error(
            f'thresholds takes a number of steps, a list of numbers, or "all", not {given!r}.'
        )
    if isinstance(given, float) or hasattr(given, "__iter__"):
        values = {real("each of thresholds", value) + 0.0 for value in as_list(given)}
        if not values:
            raise Error("thresholds is an empty list. Give at least one.")
        limits.check("thresholds in a list", len(values))
        return tuple(sorted(values))
    count = whole("thresholds, as a number of steps,", given, least=2)
    limits.check("steps in thresholds", count)
    return count


@dataclass(frozen=True)
class Sweep(Planner):
    chosen: Chosen
    settings: Settings
    size: int | Parameter | None = None  # how many thresholds; None for every distinct score
    listed: tuple[float, ...] | Parameter | None = None  # their values, unless they are even

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        levels = None if self.size is None else steps(self.size)
        if levels is None:
            sweep = thresholds_only(inputs, inputs.strategy.sweep(rows, inputs.weighted))
            counts = at_own_scores(inputs, with_empty_groups(sweep, rows))
        else:
            grid = (
                EvenGrid(inputs, levels.count)
                if self.listed is None
                else ListedGrid(inputs, self.listed)
            )
            score = column("score")
            place = case([(inputs.is_unscored(score), -1.0)], grid.place(score))
            buckets = inputs.strategy.tally(rows.add("buckets", {"level": place}))
            counts = (
                filled(buckets, levels)
                .stage("sweep/tally")
                .stage("sweep/sweep", upward=inputs.weighted)
                .add("thresholds", {"threshold": grid.value(column("score"))}, where="score >= 0")
            )
        result = at_threshold(counts, metrics_of(self.chosen), self.settings, inputs.lower)
        outputs = as_outputs("float", "threshold", role="row") + metric_outputs(self.chosen)
        return Plan(result, outputs, rows, order=("threshold",), grid=(levels,) if levels else ())


def thresholds_only(inputs: Inputs, sweep: Relation) -> Relation:
    """Drops the row that would flag the cases with no score. A curve needs it, to reach its end."""
    return sweep.add("thresholds_only", where=sql("not $x", x=inputs.is_unscored(column("score"))))


def with_empty_groups(points: Relation, rows: Relation) -> Relation:
    """Adds a row for each group that has no usable case, so that it is still in the result."""
    return union(points, rows.stage("totals/confusion").stage("sweep/empty_group"))


def at_own_scores(inputs: Inputs, counts: Relation) -> Relation:
    """Adds `threshold`, which is each row's score on the user's scale."""
    return counts.add("thresholds", {"threshold": inputs.signed(column("score"))})


@Traits(refuses=("prediction",))
def roc_curve(
    source: Any = None, *, max_points: MaxPoints = None, **shared: Unpack[Shared]
) -> Call:
    """The ROC curve: a point for each distinct score, after one that flags nobody.

    Columns, after the groups:
        threshold: From the one that flags fewest.
        fpr, tpr: The shares of negatives and of positives that it flags.

    >>> table = sqleval.roc_curve(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", max_points=4
    ... )
    >>> table["tpr"].round(2).to_list()
    [0.0, 0.24, 0.78, 1.0]
    """
    return Call(source, shared, replace(ROC, max_points=_most(max_points)), needs="score")


@Traits(refuses=("prediction",))
def pr_curve(source: Any = None, *, max_points: MaxPoints = None, **shared: Unpack[Shared]) -> Call:
    """The precision-recall curve: a point for each distinct score.

    Columns, after the groups:
        threshold: From the one that flags fewest.
        recall, precision: At that threshold.

    >>> table = sqleval.pr_curve(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", max_points=4
    ... )
    >>> table["precision"].round(2).to_list()
    [0.47, 0.24, 0.11, 0.05]
    """
    return Call(source, shared, replace(PRECISION_RECALL, max_points=_most(max_points)), "score")


def _most(max_points: int | None) -> int | None:
    return None if max_points is None else whole("max_points", max_points, least=2)


@dataclass(frozen=True)
class Curve(Planner):
    axes: tuple[str, str]
    has_origin: bool  # the point that flags nobody
    max_points: int | Parameter | None = None
    has_area: bool = False  # The area is that of the whole curve, however it is thinned.

    def in_full(self) -> Planner:
        return replace(self, has_area=True)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        points = self.points(inputs, rows)
        totals = rows.stage("totals/confusion")
        ends = [totals.stage("sweep/nobody")] if self.has_origin else []
        points = union(points, *ends, totals.stage("sweep/empty_group")).add(
            "sizes", {"size": "tp + fp"}
        )
        chosen = catalog.choose(self.axes, ())
        result = at_threshold(at_own_scores(inputs, points), metrics_of(chosen), Settings(), False)
        outputs = as_outputs("float", "threshold", role="row") + metric_outputs(chosen)
        if self.has_area:
            metric = catalog.find("roc_auc" if self.has_origin else "average_precision")
            areas = Measure(inputs, (metric,), Settings()).of(flagged(inputs, rows, 0.5))
            result = inputs.joins.broadcast(
                result, areas.select("areas", {AREA: metric.column}), []
            )
            outputs += as_outputs("float", AREA, role="detail")
        return Plan(result, outputs, rows, order=("-score", "size"))

    def points(self, inputs: Inputs, rows: Relation) -> Relation:
        """Returns the sweep, or at most `max_points` of its rows, spread along the ROC curve."""
        if self.max_points is None:
            return inputs.strategy.sweep(rows, inputs.weighted)
        room = sql("$most - 1" if self.has_origin else "$most", most=self.max_points)
        starts_a_stretch = sql(
            "sum(1.0) over () <= $n or stretch_at(tp, fn, fp, tn, $n)"
            " > stretch_at(tp - pos, fn + pos, fp - neg, tn + neg, $n)",
            n=room,
        )
        points = inputs.strategy.sweep(rows, inputs.weighted, starts_a_stretch)
        counted = inputs.strategy.windows(points.add("counted", {"n_points": "sum(1.0) over ()"}))
        return counted.stage("curves/stretches", points=room).stage("curves/thinned")


ROC = Curve(("fpr", "tpr"), has_origin=True)
PRECISION_RECALL = Curve(("recall", "precision"), has_origin=False)
