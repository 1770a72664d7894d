"""explain: why a metric moved between two periods."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval.arguments import (
    Across,
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    Depth,
    MaxFpr,
    MinN,
    Over,
    Shared,
    Threshold,
    real,
    whole,
)
from sqleval.catalog import Chosen, Metric, requirements
from sqleval.errors import Error
from sqleval.ir.expressions import column, literal, sql
from sqleval.ir.graph import Relation, union
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import differences
from sqleval.planning.measure import Measure
from sqleval.planning.plan import AUDIT, Plan, Planner, Probe, as_outputs
from sqleval.planning.result import Output
from sqleval.planning.segments import missing_labels, mix, segments
from sqleval.planning.segments.grouping_sets import SET
from sqleval.planning.segments.references import Periods, in_words
from sqleval.planning.settings import Settings
from sqleval.verbs import suitability
from sqleval.verbs.contrast import audit_columns_of, planned_with, ranked
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Traits

OVERALL = ("reference_value", "value", "difference_low", "difference_high")


@Traits(
    example=f"{ONE_MODEL} --over scored_at:month --across country,channel",
    has_plain_sql=False,
    result_notices=suitability.untested,
)
def explain(
    source: Any = None,
    *,
    over: Over = None,
    reference: Annotated[
        Any, "A value of over, or a list of them. The default is the one before current."
    ] = None,
    current: Annotated[Any, "The value of over to explain. The default is the latest."] = None,
    across: Across = None,
    depth: Depth = 1,
    min_n: MinN = 30,
    metric: Annotated[str | Metric, "The metric that moved."] = "roc_auc",
    threshold: Threshold = None,
    ci: Confidence = 0.95,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    max_missing: Annotated[
        float, "Refuse periods whose shares of missing labels differ by more than this."
    ] = 0.1,
    **shared: Unpack[Shared],
) -> Call:
    """Why a metric moved between two periods: a shift between segments, or a change within them.

    Columns, after the groups:
        across, segment: The segment that is compared between the periods.
            The clearest fall comes first.
        reference_share, share: Its share of the cases, then and now.
        reference_value, value: Its metric, then and now.
        difference, difference_low, difference_high: Its change, and the interval of that.
        p_adjusted: The p-value of the change, with Holm's correction for all the rows.
        mix: The part of the overall change that comes from shifts in the segments' shares.
        within: The change on this column's segments that both periods have, at fixed shares.

    >>> table = sqleval.explain(
    ...     "fixtures/loans.parquet", label="defaulted", score="risk", ci=0.95, cluster="branch",
    ...     over=sqleval.every("applied_on", "month"), across=["country", "channel"],
    ... )
    >>> table.row(0)[:2]
    ('country', 'PT')
    """
    if over is None:
        raise Error('explain needs the column of periods, such as over="month".')
    splits = [*segments.columns(across, depth), over]
    confidence = 0.95 if ci is None else ci
    settings = Settings.checked(threshold, beta, max_fpr, confidence, False, ci_method, cluster)
    chosen, reason = suitability.select((requirements.named(metric, {})[1],), shared, threshold, ())
    periods = Periods.of(over, reference, "previous", current)
    least = whole("min_n", 0 if min_n is None else min_n, least=0)
    most = real("max_missing", max_missing, "a share from 0 to 1", lambda x: 0 <= x <= 1)
    planner = Explain(chosen, settings, periods, least, depth, most)
    return Call(
        source,
        shared,
        planner,
        splits=splits,
        settings=settings,
        probabilities=reason,
        needs_label=suitability.needs_label(chosen),
    )


@dataclass(frozen=True)
class Explain(Planner):
    chosen: Chosen
    settings: Settings
    periods: Periods
    min_n: int
    depth: int
    max_missing: float
    has_details: bool = False

    def in_full(self) -> Planner:
        return replace(self, has_details=True)

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        if suitability.needs_label(self.chosen):
            periods = missing_labels.labeled_periods(self.periods, inputs, probe)
            missing_labels.require_even(periods, inputs, probe, self.max_missing)
        else:
            periods = self.periods.settled(inputs, probe)
        inputs, _ = segments.settled(inputs, probe, len(inputs.splits) - 1)
        return replace(self, periods=periods), inputs

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        # The parts of a change add up only if they are all of the same cases.
        if suitability.needs_label(self.chosen):
            rows = rows.add("labeled_only", {"unlabeled_score": "null::double"})
        else:
            rows = rows.stage("rows/all_scored").stage("rows/classes")
        both = self.periods.both(inputs, flagged(inputs, rows, self.settings.cut))
        places = segments.places(len(inputs.splits) - 1, self.depth)
        measure = Measure(inputs, metrics_of(self.chosen), self.settings)
        sets = segments.sets(inputs, both, places)
        estimates, by_unit = measure.measured(both, sets=sets)
        if by_unit and self.settings.clustered:
            keys = [key for key in estimates.keys if key != "is_current"]
            weights = {
                m.stem: sql("case when is_current then 0.0 else 1.0 end") for m in measure.metrics
            }
            estimates = differences.through_clusters(
                inputs, estimates, by_unit, keys, weights, self.settings
            )
        audit_columns = audit_columns_of(estimates) if inputs.scores else list(AUDIT)
        if self.has_details and len(places) > 1:  # It can cost a sort, and only the words need it.
            estimates = mix.with_influence(measure, both, sets, estimates)
        else:
            estimates = estimates.add("no_influence", {"influence": "null::double"})
        changes = self._changes(estimates, audit_columns)

        reweighted = mix.of_each_set(measure, both, sets)
        table: Relation = changes.keyed(rows.keys)
        if reweighted:
            table = inputs.joins.lookup(table, union(*reweighted), [SET])
        else:  # With no segments, a report still wants the row of all the cases.
            values = ["reweighted_value", "shared_reference_value"]
            table = table.add("unweighted", dict.fromkeys(values, "null::double"))
        table = segments.with_names(table.stage("change/mix"), segments.names(inputs, places))
        if self.has_details:
            table = mix.with_main_segment(table)
        is_shown = sql(f"{SET} > 0") if reweighted else literal(True)
        table = ranked(table, is_shown, column("most_cases"), self.min_n)

        texts = {"reference": self.periods.reference, "current": self.periods.current}
        periods = {
            f"{name}_period": literal(in_words(inputs.splits[-1], x)) for name, x in texts.items()
        }
        return planned_with(table.add("periods", periods), self._outputs(), audit_columns)

    def _changes(self, estimates: Relation, audit_columns: list[str]) -> Relation:
        """Returns each segment's change between the two periods, with its test."""
        carried = [*audit_columns, "pos_total", "neg_total", "influence"]
        figures = differences.each_figure(
            estimates, differences.figures(self.chosen, estimates), carried
        )
        sums = {
            "n": "sum(n)",
            "n_missing": "sum(n_missing)",
            "most_cases": "max(n)",
            "better": "max(better)",
            "before": "total(pos_total + neg_total, not is_current)",
            "after": "total(pos_total + neg_total, is_current)",
            "influence": "max(influence) filter (where is_current)",
            "reference_influence": "max(influence) filter (where not is_current)",
        }
        return differences.tested(
            differences.between_periods(figures, audit_columns, sums), self.settings
        )

    def _outputs(self) -> list[Output]:
        outputs = as_outputs("text", "across", "segment")
        outputs += as_outputs("float", "reference_share", "share", "reference_value", "value")
        outputs += as_outputs("float", "difference", "difference_low", "difference_high")
        outputs += as_outputs("p", "p_adjusted") + as_outputs("float", "mix", "within")
        if self.has_details:
            details = as_outputs("float", *(f"overall_{name}" for name in OVERALL))
            details += as_outputs("text", "reference_period", "current_period", "mix_segment")
            details += as_outputs("float", "mix_reference_share", "mix_share")
            outputs += [output._replace(role="detail") for output in details]
        return outputs
