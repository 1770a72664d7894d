"""Chooses the stops: the thresholds at which the explorer's slider can rest.

Each is a short decimal, shown in full, so typing it into `evaluate` gives the counts on the page.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import polars as pl

from sqleval.catalog import COUNTS
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Plan, Planner, as_outputs
from sqleval.planning.sweeps.hull import corners
from sqleval.reporting.findings import Model
from sqleval.reporting.request import Request
from sqleval.verbs.curves import at_own_scores

MOST_POSITIVES = 2_000_000  # Each positive can be a corner of the ROC curve, and so is fetched.
MOST_CORNERS = 800  # The roundings of the hull's corners must fit in a list of thresholds.
SHORT = 8  # A threshold of at most this many characters is short.


def text(threshold: float) -> str:
    return repr(threshold + 0.0).removesuffix(".0").replace("inf", "∞")


def roundings(score: float, lower: bool) -> Iterator[float]:
    """Yields ever closer thresholds that still flag the score, ending with the score itself."""
    if math.isfinite(score):
        for digits in range(3, 12):
            context = Context(digits, ROUND_CEILING if lower else ROUND_FLOOR)
            yield float(context.plus(Decimal(repr(score))))
    yield score


def near(scores: Iterable[float], lower: bool) -> list[float]:
    """Returns a short threshold close to each score. A thinned curve's scores suit any scale."""
    ordered = sorted(set(scores), reverse=not lower)
    thresholds = []
    for i, score in enumerate(ordered):
        neighbour = ordered[i + 1] if i + 1 < len(ordered) else math.inf
        room = abs(score - neighbour) / 4
        thresholds.append(
            next(t for t in roundings(score, lower) if t == score or abs(t - score) < room)
        )
    return thresholds


def distinct(swept: pl.DataFrame, in_use: float | None, on_hull: Iterable[float]) -> pl.DataFrame:
    """Keeps one row of a sweep among those whose thresholds flag the same cases.

    It prefers the threshold in use, then the score that best_threshold would give if that is short,
    and then the shortest.
    """
    scores = set(on_hull)

    def order(value: float) -> int:
        length = len(text(value)) if math.isfinite(value) else 99
        if value == in_use:
            return -1
        if value in scores and length <= SHORT:
            return 0
        return length

    shortest = swept.sort(pl.Series(map(order, swept["threshold"])), maintain_order=True)
    return shortest.unique(COUNTS, keep="first").sort("threshold")


def like(model: Model, score: float) -> float:
    """Returns the stop that flags the same cases as one of the corners of a model's sweep."""
    swept = model.results["sweep"]
    kept = distinct(swept, model.threshold, model.results["corners"]["threshold"])
    return kept.join(swept.filter(threshold=score), on=list(COUNTS), how="semi")["threshold"][0]


def hull(request: Request, model: Model) -> list[float]:
    """Returns the scores on the ROC curve's convex hull, or none if there are too many."""
    if model.values["positives"] > MOST_POSITIVES:
        return []
    change = priced(request, _Corners())
    points = request.ask("roc_curve", model.argument, change).drop_nulls()
    points = corners(points, pl.col("alarms"), pl.col("misses"))
    return points["threshold"].to_list() if points.height <= MOST_CORNERS else []


def priced(request: Request, planner: Planner | None = None) -> Callable[[Call], Call]:
    """Returns a change to a call that adds `alarms` and `misses` to its sweep.

    They are the false positives and false negatives, each counted at its cost if that is a column.
    """
    columns = observations.price_columns(request.costs)
    prices = tuple((name, None if name in columns else 1.0) for name in request.costs if columns)

    def change(call: Call) -> Call:
        return replace(call, planner=_Priced(planner or call.planner, prices), numbers=columns)

    return change


@dataclass(frozen=True)
class _Priced(Planner):
    sweep: Planner
    prices: observations.Prices

    def observe(self, inputs: Inputs) -> Relation:
        return observations.observe(inputs, dict(self.prices))

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        plan = self.sweep.plan(inputs, rows)
        sums = ("fp_cost", "fn_cost") if self.prices else ("fp", "fn")
        errors = dict(zip(("alarms", "misses"), sums, strict=True))
        result = plan.result.add("errors", errors)
        return replace(plan, result=result, outputs=plan.outputs + as_outputs("float", *errors))


@dataclass(frozen=True)
class _Corners(Planner):
    """Plans the thresholds that can be best, as flagging more pays only if it finds a positive."""

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        sweep = inputs.strategy.threshold_sweep(rows, inputs.weighted, True)
        return Plan(
            at_own_scores(inputs, sweep), as_outputs("float", "threshold"), order=("-score",)
        )
