"""Turns each metric's variance into its interval, by the metric's file in intervals/methods/."""

from collections.abc import Iterable, Mapping

from sqleval.catalog import Metric
from sqleval.ir.expressions import column, fill, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use
from sqleval.planning.intervals import influences, units
from sqleval.planning.settings import Settings

# This gives the adjusted method's file for a metric's `interval`. The classic one is Wald or none.
ADJUSTED = {
    "delong": "auc",
    "logit": "average_precision",
    "ks": "ks",
    "ece": "ece",
    "f_score": "f_score",
    "observed": "share",
    "scores": "share",
}
# A loss's interval adds half of this bad mistake. It is tuned in tests/support/simulation.py.
MISTAKE = {"y": True, "probability": 0.15}


def is_share(metric: Metric) -> bool:
    return metric.interval == "wilson" or metric.is_count


def method(metric: Metric, classic: bool) -> str | None:
    """Returns the name of a metric's file in intervals/methods/, or None if it has no interval."""
    if is_share(metric):
        return "share"
    if metric.family == "threshold":
        return "wald" if classic else ADJUSTED.get(metric.interval, "cells")
    if metric.interval == "log" and not classic:
        return "loss"
    if classic or metric.interval not in ADJUSTED:
        return "wald" if influences.has_own(metric) else None
    return ADJUSTED[metric.interval]


def independent(settings: Settings) -> dict[str, Expr]:
    """Returns the normal quantile `z`, and a design effect of 1, which hold with no clusters."""
    return {"z": literal(settings.z), "effect": literal(1)}


def with_effects(
    rows: Relation, bases: Mapping[str, str], by_row: Mapping[str, Expr], settings: Settings
) -> Relation:
    """Adds each figure's design effect and Student's quantile, from the sums of `units.added_up`.

    `by_row` has the variance that an effect is measured against, if that is not the one added up.
    """
    uses = []
    for stem, base in bases.items():
        values = {
            "independent": by_row.get(stem, column(f"{stem}_by_row")),
            "z": column(f"{base}_z"),
        }
        uses.append(Use(stem, "intervals/methods/effect", {"classic": settings.classic, **values}))
    return units.counted(rows).each("effects", uses)


def with_student(rows: Relation, freedom: Expr | str, settings: Settings) -> Relation:
    """Adds the degrees of `freedom`, and sets `z` to the quantile of Student's t."""
    freedoms = rows.add("freedoms", {"freedom": freedom}, fenced=True)
    return freedoms.stage("intervals/student", z=settings.z, confidence=settings.ci)


def bounded(rows: Relation, metrics: Iterable[Metric], classic: bool) -> Relation:
    """Adds <stem>_low and <stem>_high, which are NULL for a metric that has no method."""
    uses, without = [], []
    for metric in metrics:
        name = method(metric, classic)
        if not name:
            without.append(metric)
            continue
        lowest, highest = (int(x) if x.is_integer() else x for x in (metric.low, metric.high))
        values = {"lowest": lowest, "highest": highest, "scale": metric.interval}
        more = {"classic": classic, "step": _step(metric), "unseen": _unseen(metric)}
        uses.append(Use(metric.stem, f"intervals/methods/{name}", {**values, **more}))
    return rows.add("no_method", blank(without)).each("intervals", uses)


def _step(metric: Metric) -> Expr | None:
    """Builds how far one bad mistake moves a mean loss, or one typical error the cost."""
    if metric.family == "cost":
        return sql("coalesce(cost_step_squares / cost_steps, 0)")
    return step_of(fill(metric.loss, MISTAKE)) if metric.loss else None


def _unseen(metric: Metric) -> Expr | int:
    """Builds the variance that an unseen positive adds to a loss, at the negatives' mean score."""
    if not metric.loss:
        return 0
    loss = fill(metric.loss, {"y": True, "probability": sql("neg_scores / neg_total")})
    return sql("unseen_variance(unseen, $loss, whole)", loss=loss)


def step_of(mistake: object) -> Expr:
    return sql("$mistake / whole_size", mistake=mistake)


def blank(metrics: Iterable[Metric]) -> dict[str, Expr]:
    """Returns NULL bounds for each of the metrics."""
    return {f"{m.stem}_{end}": sql("null::double") for m in metrics for end in ("low", "high")}
