"""Compares a metric between two sets of cases, from their own intervals and their dependence."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlglot import exp

from sqleval import catalog
from sqleval.catalog import Chosen, Metric
from sqleval.ir.expressions import (
    Flag,
    Items,
    Number,
    Parameter,
    column,
    for_each,
    joined,
    length,
    literal,
    pick,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed, steps
from sqleval.planning.inputs.columns import CLUSTER, Inputs
from sqleval.planning.intervals import units
from sqleval.planning.intervals.pairs import FOLDER
from sqleval.planning.plan import FINDINGS
from sqleval.planning.settings import Settings

DEPENDENCE = ("slope", "unexplained")


def _combined(name: str) -> str:
    if name == "n_invalid":
        return f"sum({name})"
    return f"min({name})" if "_low" in name else f"max({name})"


# These aggregates combine the audits of several periods into one.
FINDINGS_OF_BOTH = {name: _combined(name) for name in FINDINGS}


@dataclass(frozen=True)
class Figure:
    """This holds the columns that differences/contrast.sql reads for one metric."""

    metric: str | Parameter
    value: Expr | Parameter
    low: Expr | Parameter | None
    high: Expr | Parameter | None
    base: Expr | Parameter | None  # its denominator, if it is a share
    lowest: Number | None  # the ends of its range, if it has both
    highest: Number | None
    better: str | Parameter
    cases: Expr | Parameter  # how many cases it is taken over
    slope: Expr | Number = 0.0  # These two are those of differences/correlation.sql.
    unexplained: Expr | Number = 1.0


def cases_of(metric: Metric) -> Expr:
    """Returns how many cases a metric is taken over. One that needs no label counts them all."""
    return sql("n" if metric.needs_label else "n + n_unlabeled")


def figures(chosen: Chosen, estimates: Relation | None = None) -> tuple[Figure, ...]:
    """Returns a `Figure` for each metric, with its `dependence` if the estimates have one."""
    listed = []
    for name, metric in chosen:
        low, high = (column(metric.stem + end) for end in ("_low", "_high"))
        base = metric.tree_with_unlabeled.expression if metric.interval == "wilson" else None
        has_range = math.isfinite(metric.high - metric.low)
        lowest, highest = (metric.low, metric.high) if has_range else (None, None)
        value, cases = column(metric.column), cases_of(metric)
        figure = Figure(name, value, low, high, base, lowest, highest, metric.better, cases)
        listed.append(replace(figure, **dependence(metric, estimates)) if estimates else figure)
    return tuple(listed)


def dependence(metric: Metric, estimates: Relation) -> dict[str, Any]:
    """Returns the columns that say how a metric's reference moves with it, if there are any."""
    columns = {name: f"{metric.stem}_{name}" for name in DEPENDENCE}
    return {name: column(own) for name, own in columns.items() if own in estimates.columns}


def through_clusters(
    inputs: Inputs,
    estimates: Relation,
    by_cluster: Relation,
    keys: Sequence[str],
    weights: Mapping[str, Expr],
    settings: Settings,
) -> Relation:
    """Adds how each figure's reference moves with it, through the clusters that they share.

    The estimates that agree on `keys` have one reference, which is their mean with these `weights`
    for each stem. `by_cluster` holds their units, and must have the same columns.
    """

    def uses(name: str) -> list[Use]:
        losses = catalog.read("probability")
        values = {
            stem: {"weight": weight, "classic": settings.classic, "is_loss": stem in losses}
            for stem, weight in weights.items()
        }
        held = (stem for stem in weights if f"{stem}_whole_pull" in by_cluster.columns)
        return [Use(stem, f"{FOLDER}/{name}", values[stem]) for stem in held]

    shared = by_cluster.keyed([*keys, CLUSTER]).each("shared_clusters", uses("shared_clusters"))
    covariances = shared.keyed(estimates.keys).each("covariances", uses("covariance"), group=())
    both = inputs.joins.lookup(estimates, covariances, ())
    return both.keyed(keys).each("correlations", uses("correlation")).keyed(estimates.keys)


def within_whole(
    estimates: Relation, keys: Sequence[str], bases: Mapping[str, str], clustered: Flag
) -> Relation:
    """Adds how the figure of all the cases that agree on `keys` moves with each segment's."""
    uses = []
    for stem, base in bases.items():
        cells = sorted(units.BASES.get(base, ()))
        values: dict[str, object] = {"clustered": clustered}
        for end in ("", "_square"):
            values[f"base{end}"] = joined(exp.Add, (column(cell + end) for cell in cells))
        uses.append(Use(stem, f"{FOLDER}/within_whole", values))
    found = estimates.keyed(keys).each("within_whole", uses)
    renamed = {f"{stem}_{name}": f"{stem}_whole_{name}" for stem in bases for name in DEPENDENCE}
    return found.add("correlations", renamed, keys=estimates.keys)


def of_step(items: Items[Figure]) -> dict[str, Expr]:
    """Returns each field of `Figure` as a column, for the metric that `step` numbers."""
    return {
        field.name: pick(column("step"), for_each(items, lambda x, n=field.name: getattr(x, n)))  # type: ignore[misc]
        for field in fields(Figure)
    }


def each_figure(estimates: Relation, items: Items[Figure], carried: Iterable[str]) -> Relation:
    """Unpivots estimates to a row for each group and metric, with `step` as one more key."""
    columns = passed(["step", *carried]) | of_step(items)
    rows = estimates.join(steps(length(items))).select("each_metric", columns)
    return rows.keyed([*estimates.keys, "step"])


def between_periods(
    rows: Relation, carried: Iterable[str], extra: Mapping[str, str] = {}
) -> Relation:
    """Merges the two rows that differ in `is_current` into one, which is invalid if either is.

    The columns `carried` are taken from the current period.
    """
    columns = {name: f"max({name}) filter (where is_current)" for name in carried}
    columns |= FINDINGS_OF_BOTH
    keys = [key for key in rows.keys if key != "is_current"]
    return rows.keyed(keys).stage("change/periods", {**columns, **extra})


def tested(rows: Relation, settings: Settings) -> Relation:
    """Adds the difference and the ratio to the reference, their bounds, and a z statistic."""
    z = 1.0 if settings.z is None else settings.z  # With no intervals, z is never used.
    result = rows.stage(f"{FOLDER}/contrast", z=z, classic=settings.classic)
    return result.add("normal", {"freedom": literal(1e18)})
