"""sweep, roc_curve and pr_curve: the confusion matrix at many thresholds."""

import math
from dataclasses import replace
from typing import Annotated, Any, Unpack

from sqleval import catalog, limits, ranges, sweeps
from sqleval.arguments import Beta, Metrics, Settings, Shared, as_list, real, whole
from sqleval.audit import NotProbabilities
from sqleval.catalog import COUNTS, Chosen
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.grids import Grid, filled
from sqleval.measure import at_threshold, private, refuse_unfit, within_range
from sqleval.observations import observe
from sqleval.plan import Job, Output, Plan, keep, metric_outputs, own
from sqleval.relation import Relation, union
from sqleval.tree import Node, column, sql
from sqleval.verbs import verb

AT_A_THRESHOLD = ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc", "lift")
MaxPoints = Annotated[int | None, "Thin each curve to at most this many points, keeping its shape."]


def with_counts(metrics: Metrics) -> Chosen:
    return tuple(dict(catalog.choose(COUNTS, ()) + catalog.choose(metrics, AT_A_THRESHOLD)).items())


def with_unscored(points: Relation, rows: Relation) -> Relation:
    return union(points, rows.stage("confusion").stage("unscored"))


def figures(
    data: Data, counts: Relation, chosen: Chosen, settings: Settings, threshold: Node = None
) -> tuple[Relation, list[Output]]:
    """Adds the threshold, on the user's scale, and the metrics to rows of counts."""
    refuse_unfit(data, dict(chosen).values(), replace(settings, threshold=0.0))
    rows = counts.add("thresholds", {"threshold": threshold or data.signed(column("score"))})
    rows = rows.add("metrics", at_threshold(chosen, settings, column("threshold")))
    rows = within_range(rows, {private(*item, chosen): item[1] for item in chosen})
    return rows, own("float", "threshold") + metric_outputs(data, chosen)


@verb
def sweep(
    source: Any,
    *,
    thresholds: Annotated[
        int | str | list[float], 'A number of even steps, a list, or "all" distinct scores.'
    ] = 101,
    metrics: Metrics = None,
    beta: Beta = 1.0,
    **shared: Unpack[Shared],
) -> Job:
    """The confusion matrix and its metrics at each of many thresholds."""
    grid = _thresholds(thresholds)
    job = Job(
        source,
        shared,
        _plan_sweep,
        (grid, with_counts(metrics), Settings(beta=beta)),
        needs="score",
    )

    def span_the_scores(error: Error | None) -> Job | None:
        if not isinstance(error, NotProbabilities) or not math.isfinite(error.high - error.low):
            return None
        assert isinstance(grid, int)
        even = [error.low + (error.high - error.low) * i / (grid - 1) for i in range(grid - 1)]
        return replace(job, options=(_thresholds([*even, error.high]), *job.options[1:]))

    return replace(job, fallback=span_the_scores)


def _thresholds(given: Any) -> int | tuple[float, ...] | None:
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


def _plan_sweep(
    data: Data, thresholds: int | tuple[float, ...] | None, chosen: Chosen, settings: Settings
) -> Plan:
    rows = observe(data)
    reason = None
    if thresholds is None:
        result, outputs = figures(
            data, with_unscored(sweeps.sweep(data, rows), rows), chosen, settings
        )
    else:
        grid = Grid.of(data, thresholds)
        buckets = sweeps.tally(data, rows.add("buckets", {"level": grid.index(column("score"))}))
        counts = (
            filled(buckets, len(grid.values))
            .stage("tally")
            .stage("sweep", upward=data.weighted)
            .add("on_grid", where="score >= 0")
        )
        result, outputs = figures(data, counts, chosen, settings, grid.value(column("score")))
        if grid.even:
            reason = 'These steps run from 0 to 1. Pass thresholds as a list, or as "all".'
    return Plan(keep(result, outputs), outputs, rows, ("threshold",), reason)


@verb
def roc_curve(source: Any, *, max_points: MaxPoints = None, **shared: Unpack[Shared]) -> Job:
    """The ROC curve: a point for each distinct score, after one that flags nobody."""
    return _curve(source, shared, ("fpr", "tpr"), max_points)


@verb
def pr_curve(source: Any, *, max_points: MaxPoints = None, **shared: Unpack[Shared]) -> Job:
    """The precision-recall curve: a point for each distinct score."""
    return _curve(source, shared, ("recall", "precision"), max_points)


def _curve(source: Any, shared: Shared, axes: tuple[str, str], max_points: int | None) -> Job:
    points = None if max_points is None else whole("max_points", max_points, least=2)
    return Job(source, shared, _plan_curve, (catalog.choose(axes, ()), points), needs="score")


def _plan_curve(data: Data, axes: Chosen, max_points: int | None) -> Plan:
    rows = observe(data)
    points = sweeps.sweep(data, rows)
    origin = "fpr" in dict(axes)  # precision is undefined there
    if max_points:
        room = float(max_points - origin)
        rates = {
            name: sql("coalesce($x, 1.0)", x=catalog.find(name).tree) for name in ("tpr", "fpr")
        }
        cells = points.stage("curve_cells", cells=room, points=room, **rates)
        points = ranges.shared(data, cells).stage("curve_thinned")
    if origin:
        points = union(points, rows.stage("confusion").stage("nobody"))
    points = with_unscored(points, rows).add("sizes", {"flagged": "tp + fp"})
    result, outputs = figures(data, points, axes, Settings())
    return Plan(keep(result, outputs, "score", "flagged"), outputs, rows, ("-score", "flagged"))
