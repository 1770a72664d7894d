"""Metrics' formulas as the columns of a query."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist

from sqlglot import exp

from sqleval import catalog
from sqleval.arguments import Settings, count_or_share
from sqleval.catalog import Metric
from sqleval.ir.expressions import (
    Flag,
    Number,
    Parameter,
    called,
    column,
    extracted,
    fill,
    is_aggregate,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation
from sqleval.planning.budgets import Budget


@dataclass(frozen=True)
class Options:
    """A call's settings as the stages take them. Any may be a parameter."""

    threshold: Number | Expr = 0.5
    threshold_given: Flag = False
    beta: Number = 1.0
    max_fpr: Number = 0.1
    z: Number | None = None  # the normal quantile of intervals, if there are any
    approximate: bool = False
    digits: int | Parameter | None = None  # of a coarser grid
    level: Number | None = None  # of intervals
    classic: Flag = False
    clustered: bool = False
    budget: Budget | None = None  # in place of the threshold

    @classmethod
    def of(cls, settings: Settings) -> "Options":
        return cls(
            settings.cut,
            settings.threshold is not None or settings.top is not None,
            settings.beta,
            settings.max_fpr,
            settings.ci and -NormalDist().inv_cdf((1 - settings.ci) / 2),
            bool(settings.approximate),
            int(settings.approximate) if settings.approximate in (2, 3, 4) else None,
            settings.ci,
            settings.ci_method == "classic",
            settings.cluster is not None,
            Budget(*count_or_share("top", settings.top), settings.ci is not None)
            if settings.top
            else None,
        )

    def fixes(self, metric: Metric) -> bool:
        """Whether the budget leaves nothing of it to chance."""
        return self.budget is not None and metric.name in ("flagged", "flagged_rate")

    def filled(self, formula: Expr, lower: Flag, threshold: Expr | None = None) -> Expr:
        cut = self.threshold if threshold is None else threshold
        return fill(formula, beta=self.beta, max_fpr=self.max_fpr, threshold=cut, lower=lower)


class Terms:
    """The aggregates of some formulas, each computed once under a name that says what it is."""

    def __init__(self) -> None:
        self.names: dict[Expr, str] = {}

    def take(self, formula: Expr, stem: str) -> Expr:
        """The formula over those names. A term with none of its own is called after `stem`."""

        def name(term: Expr) -> Expr:
            if term not in self.names:
                wish = catalog.term_names().get(term, f"{stem}_{term.key}")
                options = (wish, *(f"{wish}_{i}" for i in range(2, len(self.names) + 2)))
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
    """Every mean is weighted, and the whole weight is among the totals already."""
    function = mean.this if isinstance(mean, exp.Filter) else mean
    value = function.this if isinstance(function, exp.Avg) else function.expressions[0]
    if isinstance(mean, exp.Filter):
        some = "sum(weight * $x) filter (where $kept) / sum(pos + neg) filter (where $kept)"
        return sql(some, x=value, kept=mean.expression.this)
    return sql("sum(weight * $x) / (pos_total + neg_total)", x=value)


def with_metrics(rows: Relation, formulas: Mapping[Metric, Expr]) -> Relation:
    """Adds each metric's column. Rounding must not carry one out of its range."""
    values, notes, kept = {}, {}, {}
    for metric, formula in formulas.items():
        name = metric.column
        # A plain share of counts is safe.
        if math.isfinite(metric.high - metric.low) and metric.interval != "wilson":
            name = f"{metric.stem}_raw"
            kept[metric.column] = clipped(column(name), metric.low, metric.high)
        values[name], notes[name] = formula, "" if metric.custom else metric.description
    comment = "Rounding must not carry a metric out of its range."
    return rows.add("metrics", values, notes=notes).add("in_range", kept, comment=comment)


def clipped(value: Expr, low: float = -math.inf, high: float = math.inf) -> Expr:
    low, high = (int(end) if end.is_integer() else end for end in (low, high))
    return sql("clip($x, $low, $high)", x=value, low=low, high=high)


def at_threshold(
    rows: Relation, metrics: Iterable[Metric], options: Options, lower: Flag
) -> Relation:
    """Adds threshold metrics to rows that have the four counts and a `threshold`."""
    threshold = column("threshold")
    return with_metrics(rows, {m: options.filled(m.tree, lower, threshold) for m in metrics})
