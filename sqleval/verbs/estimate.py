"""estimate: the metrics of each group, when few of its cases have a label, or none yet."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from sqleval import catalog
from sqleval.arguments import Beta, Confidence, Key, Keys, MaxFpr, Name, Shared, Threshold, as_list
from sqleval.catalog import Chosen, Metrics
from sqleval.groupings import Bins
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

if TYPE_CHECKING:
    import polars as pl

BOUNDS = "intervals/methods/estimated"
COVERED = ("is_covered", "are_sides_covered")
# Here a case with no label is not missing, and its score is validated as any other is.
AUDITS = {
    "n": "total(cases, y is not null or unlabeled_score is not null)",
    "score_low": "min(coalesce(score, unlabeled_score)) filter (where not is_unscored)",
    "score_high": "max(coalesce(score, unlabeled_score)) filter (where not is_unscored)",
}


def _notices(arguments: Arguments, result: Result) -> Iterator[str]:
    frame = result.frame
    n, labeled = (frame[name] for name in result.names("figure")[:2])
    covered, sides, at_odds = (frame[name] for name in result.names("noticed"))

    def where(rows: "pl.Series") -> str:
        return f" in {rows.sum():,} of {frame.height:,} rows" if frame.height > 1 else ""

    if not labeled.sum() or not (n > labeled).any():
        which = "Every case has a label" if labeled.sum() else "No case has a label"
        yield (
            f"{which}, so nothing is estimated. Keep both kinds in the source, and do not leave "
            "either out with where. A case with no label has NULL there."
        )
        return
    if covered.any():
        yield (
            "These figures take a score to mean for the cases with no label what it meant for "
            "those with one. They cannot show a change in that meaning: only new labels can."
        )
    if at_odds.any():
        yield (
            f"A group's own labels contradict the rates that all of them share{where(at_odds)}, "
            "so its figures may be far off. Name the group's column in strata too."
        )
    for rows, cases, metrics in (
        (~covered, "the cases", "the metrics"),
        (covered & ~sides, "the flagged or the unflagged cases", "the metrics at the threshold"),
    ):
        if rows.any():
            strata = ", or a value of strata has no label" if arguments.get("strata") else ""
            yield (
                f"Too many of {cases} score beyond all the labelled ones{strata}, so {metrics} "
                f"are empty{where(rows)}. Label some of those cases."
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
    >>> table.select("n", "labeled", pl.col("roc_auc").round(2)).row(0)
    (3000, 600, 0.86)
    """
    settings = Settings.checked(threshold, beta, max_fpr, ci)
    chosen, reason = suitability.select(metrics, shared, threshold, catalog.DEFAULT)
    return Call(
        with_immature(source),
        shared,
        Estimate(chosen, settings),
        splits=[*as_list(strata), *_first_verdict(shared, settings.cut)],
        settings=settings,
        probabilities=reason,
    )


def _first_verdict(shared: Arguments, cut: float) -> list[Key]:
    """Returns the first model's verdict as a stratum, if the call has other models too.

    An audit samples by the verdict of the model in use. Another model's scores do not show that.
    """
    first, *others = as_list(shared.get("score") or shared.get("prediction")) or [None]
    if not others or not isinstance(first, Name) or isinstance(shared.get("score"), Mapping):
        return []
    if shared.get("prediction") is not None:
        return [first]
    if shared.get("logits") and 0 < cut < 1:
        cut = math.log(cut / (1 - cut))
    edge = math.nextafter(cut, math.inf) if shared.get("direction") == "lower" else cut
    return [Bins(first, (edge,))] if math.isfinite(edge) else []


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
        outputs += as_outputs("bool", *COVERED, "is_at_odds", role="noticed")
        audited = rows.add("scored_enough", {"missing": "missing and unlabeled_score is null"})
        audits = {name: sql(text) for name, text in AUDITS.items()}
        return Plan(result, outputs, audited, audits=audits)
