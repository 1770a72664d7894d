"""Turns metrics' formulas into the columns of a query."""

import math
from collections.abc import Iterable, Mapping

from sqlglot import exp

from sqleval import catalog
from sqleval.catalog import Metric
from sqleval.ir.expressions import (
    Flag,
    called,
    column,
    extracted,
    is_aggregate,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation
from sqleval.planning.settings import Settings


class Terms:
    """This collects the aggregates of some formulas, so that each is named and computed once."""

    def __init__(self) -> None:
        self.names: dict[Expr, str] = {}

    def take(self, formula: Expr, stem: str) -> Expr:
        """Collects a formula's aggregates, and returns the formula over their names.

        An aggregate that has no name in sql/ is named after `stem`.
        """

        def name(term: Expr) -> Expr:
            if term not in self.names:
                preferred = catalog.term_names().get(term, f"{stem}_{term.key}")
                options = (preferred, *(f"{preferred}_{i}" for i in range(2, len(self.names) + 2)))
                self.names[term] = next(o for o in options if o not in self.names.values())
            return column(self.names[term])

        return extracted(extracted(formula, _is_mean, _as_sums), is_aggregate, name)

    @property
    def columns(self) -> dict[str, Expr]:
        return {name: term for term, name in self.names.items()}


def _is_mean(node: Expr) -> bool:
    function = node.this if isinstance(node, exp.Filter) else node
    return isinstance(function, exp.Avg) or called(function) == "weighted_avg"


def _as_sums(mean: Expr) -> Expr:
    """Rewrites a mean as a ratio of weighted sums. The total weight is already among the totals."""
    function = mean.this if isinstance(mean, exp.Filter) else mean
    value = function.this if isinstance(function, exp.Avg) else function.expressions[0]
    if isinstance(mean, exp.Filter):
        some = "sum(weight * $x) filter (where $kept) / sum(pos + neg) filter (where $kept)"
        return sql(some, x=value, kept=mean.expression.this)
    return sql("sum(weight * $x) / (pos_total + neg_total)", x=value)


def with_metrics(rows: Relation, formulas: Mapping[Metric, Expr]) -> Relation:
    """Adds each metric's column, clipped so that rounding cannot carry it out of its range."""
    values, notes, kept = {}, {}, {}
    for metric, formula in formulas.items():
        name = metric.column
        # A plain share of counts cannot leave its range, so it needs no clipping.
        if math.isfinite(metric.high - metric.low) and metric.interval not in ("wilson", "f_score"):
            name = f"{metric.stem}_raw"
            kept[metric.column] = clipped(column(name), metric.low, metric.high)
        values[name], notes[name] = formula, "" if metric.custom else metric.description
    comment = "Rounding must not carry a metric out of its range."
    return rows.add("metrics", values, notes=notes).add("in_range", kept, comment=comment)


def clipped(value: Expr, low: float = -math.inf, high: float = math.inf) -> Expr:
    low, high = (int(end) if end.is_integer() else end for end in (low, high))
    return sql("clip($x, $low, $high)", x=value, low=low, high=high)


def at_threshold(
    rows: Relation, metrics: Iterable[Metric], settings: Settings, lower: Flag
) -> Relation:
    """Adds threshold metrics to rows that have the four counts and a `threshold`."""
    threshold = column("threshold")
    return with_metrics(rows, {m: settings.filled(m.tree, lower, threshold) for m in metrics})
