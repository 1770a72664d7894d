"""estimate: the metrics of each group, when few of its cases have a label, or none yet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import catalog
from sqleval.arguments import Beta, Confidence, Keys, MaxFpr, Shared, Threshold, as_list
from sqleval.catalog import Chosen, Metrics
from sqleval.ir.expressions import column, guard, sql
from sqleval.ir.graph import Relation, Use
from sqleval.planning import unlabeled
from sqleval.planning.call import Call
from sqleval.planning.combine import merge
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.joined_labels import with_immature
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import bounds, influences
from sqleval.planning.measure import Measure
from sqleval.planning.plan import Output, Plan, Planner, as_outputs, metric_outputs
from sqleval.planning.result import Result
from sqleval.planning.settings import Settings
from sqleval.verbs import suitability
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Arguments, Traits

BOUNDS = "intervals/methods/estimated"
COVERED = ("is_covered", "are_sides_covered")
# Here a case with no label is not missing, and its score is validated as any other is.
AUDITS = {
    "n": "total(cases, y is not null or unlabeled_score is not null)",
    "score_low": "min(coalesce(score, unlabeled_score)) filter (where not is_unscored)",
    "score_high": "max(coalesce(score, unlabeled_score)) filter (where not is_unscored)",
}


def _notices(arguments: Arguments, result: Result) -> Iterator[str]:
    frame, sizes = result.frame, result.names("figure")[:2]
    n, labeled = (frame[name] for name in sizes)
    if not (n > labeled).any():
        return
    covered, sides = (frame[name] for name in result.names("noticed"))
    if covered.any():
        yield (
            "These figures take a score to mean for the cases with no label what it meant for "
            "those with one. They cannot show a change in that meaning: only new labels can."
        )
    for rows, cases, metrics in (
        (~covered, "the cases", "the metrics"),
        (covered & ~sides, "the flagged or the unflagged cases", "the metrics at the threshold"),
    ):
        if count := rows.sum():
            where = f" in {count:,} of {frame.height:,} rows" if frame.height > 1 else ""
            strata = ", or a value of strata has no label" if arguments.get("strata") else ""
            yield (
                f"Too many of {cases} score beyond all the labelled ones{strata}, so {metrics} "
                f"are empty{where}. Label some of those cases."
            )


@Traits(
    example=f"{ONE_MODEL} --by scored_at:month --threshold 0.2 --ci 0.95",
    empty_metrics=suitability.empty_defaults,
    result_notices=_notices,
)
def estimate(
    source: Any = None,
    *,
    metrics: Metrics = None,
    threshold: Threshold = None,
    strata: Annotated[
        Keys | None, "Columns, beside the score, by which cases were chosen for a label."
    ] = None,
    ci: Confidence = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    **shared: Unpack[Shared],
) -> Call:
    """The metrics when few cases have a label, from the rate of positives that those show.

    Columns, after the groups:
        n, labeled: Cases, and how many of them have a label.
        <metric>: One for each metric.
        <metric>_low, <metric>_high: With ci, the ends of its interval.

    >>> table = sqleval.estimate(
    ...     "fixtures/outbreaks.parquet", label=sqleval.raw("if(fold = 1, outbreak, null)"),
    ...     score="risk", by="region", metrics="roc_auc", ci=0.95,
    ... )
    >>> table["roc_auc"].round(1).to_list()
    [0.8, 0.8, 0.9, 0.8]
    """
    settings = Settings.checked(threshold, beta, max_fpr, ci)
    chosen, reason = suitability.select(metrics, shared, threshold, catalog.DEFAULT)
    return Call(
        with_immature(source),
        shared,
        Estimate(chosen, settings),
        splits=as_list(strata),
        settings=settings,
        probabilities=reason,
    )


@dataclass(frozen=True)
class Estimate(Planner):
    chosen: Chosen
    settings: Settings

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        metrics, settings = metrics_of(self.chosen), self.settings.without_intervals()
        cells = unlabeled.with_rates(inputs, flagged(inputs, rows, settings.cut))
        cases = unlabeled.expected(inputs, cells)
        sums = cases.stage("estimate/coverage").columns
        values = Measure(replace(inputs, weighted=True), metrics, settings).of(cases, sums)
        smooth = [] if self.settings.z is None else list(filter(influences.has_own, metrics))
        if smooth:
            values = merge(values, unlabeled.variances(inputs, cells, smooth, settings))
        known = {
            metric.column: guard(COVERED[metric.needs_threshold], column(metric.column))
            for metric in metrics
        }
        blank = bounds.blank(metric for metric in metrics if metric not in smooth)
        uses = [
            Use(m.stem, BOUNDS, {"z": self.settings.z, "lowest": m.low, "highest": m.high})
            for m in smooth
        ]
        result = values.stage("estimate/covered").add("known", known | blank).each("bounds", uses)
        outputs = [Output("n", "n_scored", "int"), Output("labeled", "n_labeled", "int")]
        outputs += metric_outputs(self.chosen, self.settings.z is not None, "float")
        outputs += as_outputs("bool", *COVERED, role="noticed")
        audited = rows.add("scored_enough", {"missing": "missing and unlabeled_score is null"})
        audits = {name: sql(text) for name, text in AUDITS.items()}
        return Plan(result, outputs, audited, audits=audits)
