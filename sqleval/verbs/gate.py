"""The planner of `check`: the figures that its requirements read, and their rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache, partial

from sqleval.catalog import Chosen, Metric
from sqleval.catalog.requirements import Requirement
from sqleval.errors import Error
from sqleval.ir.expressions import column, literal, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning import binary_pairs
from sqleval.planning.class_measure import ClassMeasure
from sqleval.planning.combine import merge
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import averages, bounds, differences, influences, units
from sqleval.planning.intervals.pairs import DIFFERENCE, Pairs
from sqleval.planning.measure import Measured
from sqleval.planning.plan import (
    AUDIT,
    FINDINGS,
    SCORE_SUMS,
    Plan,
    Planner,
    Probe,
    as_outputs,
    audit,
    split_outputs,
)
from sqleval.planning.segments.grouping_sets import ONE_WAY, GroupingSets, rollup
from sqleval.planning.segments.periods_in_sql import PeriodsInSql
from sqleval.planning.segments.references import Periods
from sqleval.verbs import all_classes
from sqleval.verbs.all_classes import AllClasses
from sqleval.verbs.evaluate import AUDIT_COLUMNS, Evaluate
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.verdicts import Rule, Verdicts

# A requirement may name these sizes, which are not metrics. Each maps to its column.
SIZES = {"n": "n", "positives": "n_positive", "n_missing": "n_missing", "n_unscored": "n_unscored"}
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Check(Evaluate):
    """Plans the estimates as `evaluate` does, and then tests the requirements on them."""

    verdicts: Verdicts  # Its rules are made from `required`, once the estimates are planned.
    required: tuple[Requirement, ...] = ()
    as_of: datetime | None = None
    at_once: AllClasses = all_classes.NO_CLASSES

    @property
    def needs_probe(self) -> bool:
        return self.verdicts.periods is not None

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        assert isinstance(self.verdicts.periods, Periods)
        periods = self.verdicts.periods.settled(inputs, probe)
        verdicts = replace(self.verdicts, periods=periods)
        if verdicts.safeguards.max_age is not None and periods.current:
            starts = (periods.current_start, periods.latest_start or periods.current_start)
            age, least_age = (_age(inputs, start, self.as_of) for start in starts)
            verdicts = replace(verdicts, age=age, least_age=least_age)
        return replace(self, verdicts=verdicts), inputs

    def in_plain_sql(self) -> Planner:
        periods = self.verdicts.periods
        if not isinstance(periods, Periods):
            return self
        in_sql = PeriodsInSql.of(periods, self.as_of)
        return replace(self, verdicts=replace(self.verdicts, periods=in_sql))

    def observe(self, inputs: Inputs) -> Relation:
        return super().observe(inputs.without_baseline())

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        plan = super().plan(inputs, self._by_period(inputs, rows))
        if inputs.get("baseline"):
            is_first = [model == inputs.get("baseline") for model in inputs.models]
            is_difference = pick(column("step"), [each.is_difference for each in self.required])
            plan = without_first_differences(plan, pick(column("model"), is_first), is_difference)
        if not self.at_once.average:
            return plan
        plan = replace(plan, if_invalid={"status": "fail"})
        return self.at_once.audited(inputs.without_baseline(), plan)

    def _audit_columns(self, inputs: Inputs, estimates: Relation) -> tuple[str, ...]:
        """With an average no class is the positive one, so there are no sums of its scores."""
        names = super()._audit_columns(inputs, estimates)
        return tuple(name for name in names if not (self.at_once.average and name in SCORE_SUMS))

    @property
    def _flag_columns(self) -> tuple[str, ...]:
        """A gate has safeguards against lost labels, in place of the notice of a biased sample."""
        return ()

    def _by_period(self, inputs: Inputs, rows: Relation) -> Relation:
        """Each period has figures of its own, and so a budget of its own too."""
        periods = self.verdicts.periods
        if not periods:
            return rows
        return periods.in_use(inputs, rows).keyed([*rows.keys, *inputs.split_keys])

    def estimates(self, inputs: Inputs, rows: Relation, sets: GroupingSets) -> Relation:
        each_class = overall = None
        if not self.at_once.average:
            measure = self.measure(inputs.without_baseline())
            measured = measure.measured(rows, sets=sets)
            each_class = self.verdicts.with_roles(inputs, measured, measure.metrics, self.settings)
            each_class = self._with_differences(
                inputs, each_class, self.chosen, partial(self._of_each_class, inputs, sets)
            )
        if self.at_once.chosen or self.at_once.average:
            overall = self.at_once.of_each_model(
                inputs.without_baseline(), self.settings, self._of_all_classes
            )
            overall = self._with_differences(
                inputs, overall, self.at_once.chosen, partial(self._pairs_of_all_classes, inputs)
            )
        return all_classes.stacked(each_class, overall)

    def _sets(self, inputs: Inputs, rows: Relation) -> GroupingSets:
        return rollup(rows.keys, inputs.keys) if self.totals else ONE_WAY

    def _of_all_classes(self, measure: ClassMeasure, rows: Relation) -> Relation:
        inputs, by_period = measure.inputs, self._by_period(measure.inputs, rows)
        sets, found = self._sets(inputs, by_period), cache(measure.measured)

        def audited(grouped: Relation) -> Relation:
            findings = audit(inputs, grouped).select("findings", passed(FINDINGS))
            counts = {"known": "total(cases, not invalid)", "kept": "total(cases, y is not null)"}
            each_label = grouped.select(
                "each_label", counts, where="label is not null", group=["label"]
            )
            losses = each_label.stage(
                "classes/losses", max_missing=self.verdicts.safeguards.max_missing
            )
            return merge(found(grouped).estimates, findings, losses).stage(
                "classes/no_positive_class"
            )

        estimates = sets.of(by_period, audited)
        by_unit = sets.of(by_period, lambda grouped: found(grouped).units or grouped)
        return self.verdicts.with_roles(
            inputs, Measured(estimates, by_unit), measure.metrics, self.settings
        )

    def _with_differences(
        self,
        inputs: Inputs,
        estimates: Relation,
        chosen: Chosen,
        of: Callable[[tuple[Metric, ...]], Relation],
    ) -> Relation:
        """Adds the differences from the first model that are required, which `of` plans."""
        names = {each.name for each in self.required if each.is_difference}
        metrics = metrics_of(tuple(each for each in chosen if each[0] in names))
        if not metrics:
            return estimates
        if inputs.models == (inputs.get("baseline"),):
            return estimates.add(
                "unpaired",
                {f"{m.stem}_{end}": literal(None) for m in metrics for end in DIFFERENCE},
            )
        return inputs.joins.lookup(estimates, of(metrics), ())

    def _of_each_class(
        self, inputs: Inputs, sets: GroupingSets, metrics: tuple[Metric, ...]
    ) -> Relation:
        rows = self._by_period(
            inputs, binary_pairs.paired(inputs, observations.observe(inputs, dict(self.prices)))
        )
        pairs = binary_pairs.of(inputs, metrics, self.settings)
        return sets.of(
            rows,
            lambda grouped: pairs.differences(binary_pairs.unspent(inputs, grouped, self.settings)),
        )

    def _pairs_of_all_classes(self, inputs: Inputs, metrics: tuple[Metric, ...]) -> Relation:
        def differences(measure: ClassMeasure, rows: Relation) -> Relation:
            measure, rows = replace(measure, metrics=metrics), self._by_period(measure.inputs, rows)
            pairs = Pairs(measure.inputs, metrics, measure.settings, measure, measure)
            return self._sets(measure.inputs, rows).of(rows, pairs.differences)

        return self.at_once.of_each_model(inputs, self.settings, differences)

    def _rule(self, requirement: Requirement, estimates: Relation) -> Rule:
        size, at_once = SIZES.get(requirement.name), self.at_once.find(requirement.metric)
        metric = at_once or requirement.metric
        stem = f"{metric.stem}_difference" if requirement.is_difference else metric.stem
        rule = Rule(
            requirement.text,
            requirement.comparison,
            requirement.bound,
            column(size or (stem if requirement.is_difference else metric.column)),
            column("n") if size else differences.cases_of(metric),
            is_change=requirement.is_change,
            **differences.dependence(metric, estimates),
            is_difference=requirement.is_difference,
            is_of_all_classes=bool(at_once) and not size,
        )
        if size or not self._has_interval(requirement):
            is_chance = self.settings.z is not None and not self.settings.fixes(metric)
            return replace(rule, is_untested=requirement.is_difference and is_chance)
        return replace(
            rule, low=column(f"{stem}_low"), high=column(f"{stem}_high"), has_interval=True
        )

    def _has_interval(self, requirement: Requirement) -> bool:
        metric = requirement.metric
        if self.settings.z is None:
            return False
        if at_once := self.at_once.find(metric):
            return averages.has_interval(at_once)
        if requirement.is_difference and not influences.has_own(metric):
            return False
        has_method = bounds.method(metric, bool(self.settings.classic)) is not None
        return has_method and not self.settings.fixes(metric)

    def shown(self, inputs: Inputs, estimates: Relation) -> Plan:
        carried = [name for name in (*AUDIT_COLUMNS, "clusters") if name in estimates.columns]
        rules = tuple(self._rule(each, estimates) for each in self.required)
        verdicts = replace(self.verdicts, rules=rules) if rules else self.verdicts
        result = verdicts.of(inputs, estimates, self.settings, carried)
        outputs = as_outputs("text", "requirement", role="row") + as_outputs("float", "value")
        if self.settings.z is not None:
            outputs += as_outputs("float", "value_low", "value_high")
        if self.verdicts.periods:
            outputs += as_outputs("float", "reference_value")
        outputs += as_outputs("int", "n", "n_missing") + units.outputs(self.settings)
        outputs += as_outputs("text", "status")
        period = split_outputs(inputs)
        return Plan(result, outputs, order=("step",), audit_columns=AUDIT, leading=period)


def without_first_differences(plan: Plan, is_first: Expr, is_difference: Expr) -> Plan:
    """The first model has no difference, so those rows stay only for their audit."""
    is_kept = sql(
        "coalesce(is_safeguard or not ($is_first and $is_difference), true)",
        is_first=is_first,
        is_difference=is_difference,
    )
    result = plan.result.add("paired", {"is_kept": is_kept})
    audited = (*plan.audit_columns, "is_kept")
    return replace(plan, result=result, audit_columns=audited, kept="is_kept")


def _age(inputs: Inputs, start: datetime | None, as_of: datetime | None) -> float:
    """Returns the days since a period began. A time with no zone is taken in the other's zone."""
    if start is None:
        raise Error(
            f'max_age needs to know when a period began, and "{inputs.splits[0].title}" does not '
            'say. Make over a date, as in over=every("scored_at", "week").'
        )
    now = as_of or datetime.now(start.tzinfo)
    if not start.tzinfo:
        return (now.replace(tzinfo=None) - start) / DAY
    now = now if now.tzinfo else now.replace(tzinfo=start.tzinfo)
    return timedelta(seconds=now.timestamp() - start.timestamp()) / DAY
