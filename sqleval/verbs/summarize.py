"""summarize: the spread of each metric across groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    Keys,
    MaxFpr,
    Per,
    Shared,
    Threshold,
    Top,
    as_list,
    one_of,
)
from sqleval.catalog import COUNTS, Chosen, Metrics
from sqleval.errors import Error
from sqleval.ir.expressions import Parameter, column, pick
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.class_measure import ClassMeasure
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import summaries, units
from sqleval.planning.measure import Measure
from sqleval.planning.plan import Output, Plan, Planner, as_outputs
from sqleval.planning.settings import Settings
from sqleval.verbs import all_classes, suitability
from sqleval.verbs.all_classes import AllClasses, Averaged
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Traits

Weighting = Literal["equal", "rows", "positives", "pairs"]
DEFAULT = tuple(name for name in catalog.DEFAULT if name not in COUNTS)


@Traits(example=f"{ONE_MODEL} --over fold", empty_metrics=suitability.empty_defaults)
def summarize(
    source: Any = None,
    *,
    over: Annotated[Keys | None, "Columns whose groups are compared, such as the fold."] = None,
    weighting: Annotated[Weighting, "How much each group counts in the mean."] = "equal",
    metrics: Metrics = None,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    ci: Confidence = None,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    average: Averaged = None,
    **shared: Unpack[Shared],
) -> Call:
    """Mean, standard deviation and range of each metric across folds, weeks or users.

    Columns, after the groups:
        metric: Its name.
        mean, std, min, max: Across the groups of over.
        mean_low, mean_high: With ci, the ends of the mean's interval. They follow the mean.
        groups, groups_undefined: How many there are, and in how many it is undefined.
        n_missing: Cases left out for a missing value.
        clusters: With cluster, how many there are.

    >>> table = sqleval.summarize(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk",
    ...     over="fold", metrics="roc_auc", ci=0.95, cluster="field",
    ... )
    >>> table["mean"].round(2).item()
    0.85
    """
    splits = as_list(over)
    if not splits:
        raise Error('summarize needs the column to summarize across, such as over="fold".')
    settings = Settings.checked(
        threshold, beta, max_fpr, ci, ci_method=ci_method, cluster=cluster, top=top, per=per
    )
    all_classes.refuse_with_average(average, threshold=threshold, top=top)
    chosen, at_once, reason = all_classes.select(
        metrics,
        shared,
        average,
        lambda: suitability.select(metrics, shared, threshold, DEFAULT, top),
    )
    by_class = one_of("weighting", weighting, Weighting) in ("positives", "pairs")
    if at_once.chosen and by_class:
        raise Error(
            f'weighting="{weighting}" needs a positive class, and {at_once.chosen[0][0]} is of all '
            'the classes at once. Pass weighting="rows", or other metrics.'
        )
    return Call(
        source,
        at_once.shared(shared, chosen),
        Summarize(chosen, settings, weighting, at_once),
        splits=splits,
        settings=settings,
        probabilities=reason,
        needs_label=suitability.needs_label(chosen) or by_class or bool(at_once.chosen),
    )


@dataclass(frozen=True)
class Summarize(Planner):
    chosen: Chosen
    settings: Settings
    weighting: Weighting | Parameter
    at_once: AllClasses = all_classes.NO_CLASSES

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        def of_all_classes(measure: ClassMeasure, rows: Relation) -> Relation:
            measure = replace(measure, settings=measure.settings.without_intervals())
            return self._summary(measure, rows, self.at_once.chosen)

        each_class = overall = None
        if self.chosen:
            measure = Measure(inputs, metrics_of(self.chosen), self.settings)
            each_class = self._summary(
                measure, flagged(inputs, rows, self.settings.cut), self.chosen
            )
        if self.at_once.chosen:
            overall = self.at_once.of_each_model(inputs, self.settings, of_all_classes)
        plan = self.shown(rows, all_classes.stacked(each_class, overall))
        return self.at_once.audited(inputs, plan) if self.at_once.average else plan

    def shown(self, rows: Relation, summary: Relation) -> Plan:
        outputs = [
            *as_outputs("text", "metric", role="row"),
            *as_outputs(
                "float", "mean", *([] if self.settings.z is None else ["mean_low", "mean_high"])
            ),
            *as_outputs("float", "std"),
            Output("min", "lowest", "float"),
            Output("max", "highest", "float"),
            *summaries.GROUPS,
            *as_outputs("int", "n_missing"),
            *units.outputs(self.settings),
        ]
        return Plan(summary, outputs, rows, order=("metric_number",))

    def _summary(self, measure: Measure | ClassMeasure, rows: Relation, chosen: Chosen) -> Relation:
        """Returns a row for each group and metric, that summarizes the groups of `over`."""
        over = measure.inputs.split_keys
        groups = measure.values(rows.keyed([*rows.keys, *over]))
        return self.of_groups(measure.inputs, rows, groups, over, chosen)

    def of_groups(
        self, inputs: Inputs, rows: Relation, groups: Relation, over: Sequence[str], chosen: Chosen
    ) -> Relation:
        """Does what `_summary` does, given the estimates of each group."""
        groups = groups.keyed(rows.keys)
        metrics, number = [metric for _, metric in chosen], column("metric_number")
        values = groups.unpivot("metric_number", {"value": [column(m.column) for m in metrics]})
        named = {
            "metric": pick(number, list(dict(chosen))),
            "least_possible": pick(number, [metric.low for metric in metrics]),
            "most_possible": pick(number, [metric.high for metric in metrics]),
        }
        summary = summaries.across(
            inputs, rows, values, over, metrics, self.settings, self.weighting
        )
        return summary.add("named", named).stage("intervals/mean")
