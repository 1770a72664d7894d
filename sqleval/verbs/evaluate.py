"""evaluate: the metrics of each group."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Approximate,
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    CostFn,
    CostFp,
    MaxFpr,
    Per,
    Shared,
    Threshold,
    Top,
    Totals,
    flag,
    prices,
)
from sqleval.catalog import Chosen, Metrics
from sqleval.ir.expressions import column, pick, sql
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import units
from sqleval.planning.measure import Measure
from sqleval.planning.plan import (
    AUDIT,
    MOMENTS,
    SIZES,
    Output,
    Plan,
    Planner,
    Type,
    as_outputs,
    metric_outputs,
)
from sqleval.planning.segments.grouping_sets import ONE_WAY, SET, GroupingSets, rollup
from sqleval.planning.settings import Settings
from sqleval.verbs import biased_sample, suitability
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Arguments, Traits

if TYPE_CHECKING:
    import polars as pl

NOTICED = ("blurred", "roc_auc_value")
AUDIT_COLUMNS = (*AUDIT, *NOTICED, *MOMENTS)  # A gate's errors and notices read no others.


def _no_better_than_majority(arguments: Arguments, audit: "pl.DataFrame") -> Iterator[str]:
    """Warns if accuracy at the default threshold is no higher than the majority class's share."""
    import polars as pl

    # Whoever chose the cut has heard this advice.
    if suitability.chooses_cut(arguments) or "accuracy_value" not in audit.columns:
        return
    positives, negatives = pl.col("pos_total"), pl.col("neg_total")
    majority = pl.max_horizontal(positives, negatives) / (positives + negatives)
    weak = audit.filter(pl.col("accuracy_value") <= majority + 1e-12).select(majority)
    if weak.height:
        where = f" in {weak.height:,} of {audit.height:,} groups"
        if audit.height == 1:
            where = f" ({weak.item():.1%})"
        advice = "Look at precision, recall and mcc"
        if arguments.get("prediction") is None:  # Predicted classes have no threshold to move.
            advice += ", and choose a threshold with best_threshold"
        yield f"Accuracy is no better than always predicting the majority class{where}. {advice}."


def _audit_notices(arguments: Arguments, audit: "pl.DataFrame") -> Iterator[str]:
    yield from biased_sample.notices(audit)
    yield from _no_better_than_majority(arguments, audit)


@Traits(
    example=f"{ONE_MODEL} --by region --ci 0.95",
    empty_metrics=suitability.empty_defaults,
    audit_notices=_audit_notices,
)
def evaluate(
    source: Any = None,
    *,
    metrics: Metrics = None,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    cost_fp: CostFp = None,
    cost_fn: CostFn = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    ci: Confidence = None,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    approximate: Approximate = False,
    totals: Totals = False,
    **shared: Unpack[Shared],
) -> Call:
    """Metrics of a binary classifier, in a row per group and model.

    Columns, after the groups:
        grouped_by: With totals, the columns that the row is grouped by. The others are NULL.
        n, positives: Cases, and the positives among them.
        n_missing: Cases left out for a missing value.
        clusters: With cluster, how many there are.
        <metric>: One for each metric.
        <metric>_low, <metric>_high: With ci, the ends of its interval.
        cost: With costs, the total of the false alarms and the misses.
        cost_low, cost_high: With costs and ci, the ends of its interval.

    >>> table = sqleval.evaluate(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", by="region",
    ...     ci=0.95, cluster="field", cost_fp=50, cost_fn="crop_value", totals=True,
    ... )
    >>> table["roc_auc"].round(2).to_list()
    [0.85, 0.83, 0.87, 0.82, 0.85]
    """
    settings = Settings.checked(
        threshold, beta, max_fpr, ci, approximate, ci_method, cluster, top, per
    )
    priced = prices(cost_fp, cost_fn)
    chosen, reason = suitability.select(
        metrics, shared, threshold, catalog.DEFAULT, top, bool(priced)
    )
    if approximate and any(metric.uses("ranking") for _, metric in chosen):
        chosen = tuple((dict(chosen) | {"roc_auc_error": catalog.find("roc_auc_error")}).items())
    chosen = tuple(sorted(chosen, key=lambda each: each[1].family == "cost"))
    planner = Evaluate(
        chosen,
        settings,
        prices=observations.fixed(priced),
        totals=flag("totals", totals),
    )
    columns = observations.price_columns(priced)
    return Call(
        source,
        shared,
        planner,
        numbers=columns,
        settings=settings,
        probabilities=reason,
        needs_label=suitability.needs_label(chosen),
    )


@dataclass(frozen=True)
class Evaluate(Planner):
    chosen: Chosen
    settings: Settings
    prices: observations.Prices = field(default=(), kw_only=True)
    totals: bool = field(default=False, kw_only=True)

    def observe(self, inputs: Inputs) -> Relation:
        return observations.observe(inputs, dict(self.prices))

    def measure(self, inputs: Inputs) -> Measure:
        return Measure(inputs, metrics_of(self.chosen), self.settings)

    def estimates(self, inputs: Inputs, rows: Relation, sets: GroupingSets) -> Relation:
        return self.measure(inputs).of(rows, sets=sets)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        size = len(inputs.by) - inputs.has_class_key  # Classes are never added up.
        sets = rollup(rows.keys, inputs.keys[:size]) if self.totals else ONE_WAY
        estimates = self.estimates(inputs, flagged(inputs, rows, self.settings.cut), sets)
        plan = replace(
            self.shown(inputs, estimates), audit_columns=self._audit_columns(inputs, estimates)
        )
        if not self.totals:
            return plan
        titles = [each.title for each in inputs.by]
        names = [", ".join(titles[:i] + titles[size:]) for i in range(size, -1, -1)]
        result = plan.result.add("totals_named", {"grouped_by": pick(column(SET), names)})
        leading = [*as_outputs("text", "grouped_by", role="grouped_by"), *plan.leading]
        return replace(plan, result=result, leading=leading, leading_order=(SET,))

    def shown(self, inputs: Inputs, estimates: Relation) -> Plan:
        """Returns the plan that shows the estimates. They hold their own audit."""
        sizes = {"n": "n", "positives": "shown_positives", "n_missing": "n_missing"}
        outputs = [Output(name, private, "int") for name, private in sizes.items()]
        outputs += units.outputs(self.settings)
        counts: Type = "float" if self.settings.budget else "count"
        outputs += metric_outputs(self.chosen, self.settings.z is not None, counts)
        return Plan(with_shown_positives(inputs, estimates), outputs, audit_columns=AUDIT)

    def _audit_columns(self, inputs: Inputs, estimates: Relation) -> tuple[str, ...]:
        noticed = [name for name in NOTICED if name in estimates.columns]
        has_means = inputs.scores and "roc_auc_value" not in noticed
        return (*AUDIT, *noticed, *(MOMENTS if has_means else SIZES), *self._flag_columns)

    @property
    def _flag_columns(self) -> tuple[str, ...]:
        """The counts that reveal a biased sample, if the call flags cases and has labels."""
        has_cells = any(metric.uses("threshold") for _, metric in self.chosen)
        is_flagging = has_cells or self.settings.threshold is not None
        has_labels = suitability.needs_label(self.chosen)
        return biased_sample.COUNTS if is_flagging and has_labels else ()


def with_shown_positives(inputs: Inputs, rows: Relation) -> Relation:
    """A call with no label counts every case as positive, which a result must not show."""
    known = sql("case when $has_label then n_positive end", has_label=inputs.has_label)
    return rows.add("positives_known", {"shown_positives": known})
