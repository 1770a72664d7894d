"""Turns each group's estimates into the verdicts of a check, a row for each group and rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from sqleval.catalog import Metric
from sqleval.ir.expressions import (
    Flag,
    Items,
    Number,
    Parameter,
    column,
    for_each,
    length,
    literal,
    pick,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed, steps, union
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import differences
from sqleval.planning.intervals.pairs import PAIRED_SIZES
from sqleval.planning.measure import Measured
from sqleval.planning.plan import FINDINGS
from sqleval.planning.segments.periods_in_sql import PeriodsInSql
from sqleval.planning.segments.references import Periods
from sqleval.planning.settings import Settings

# The counts that the safeguards read of the tested cases. They read the same of the reference.
COUNTS = ("n", "n_missing", "n_positive", "known_positives", "known_negatives")
OF_PERIODS = (
    *(f"reference_{name}" for name in (*COUNTS, "prevalence")),
    "period_fault",
    "age",
    "least_age",
)
FLAGGED = ("tp", "fp", "uf")
OF_CLASSES = ("class_loss", "class_lost_share")  # those of classes/losses.sql
LEEWAY = "Each bound is moved by a part in 10^12, so that rounding alone decides nothing."


@dataclass(frozen=True)
class Rule:
    """A requirement, in terms of the columns of the estimates."""

    text: str | Parameter
    comparison: str | Parameter
    bound: Number
    value: Expr | Parameter
    cases: Expr | Parameter  # how many the value is taken over
    low: Expr | Parameter | None = None
    high: Expr | Parameter | None = None
    has_interval: Flag = False  # Without one, the value itself decides.
    is_change: Flag = False
    slope: Expr | Number = 0.0  # These two are those of intervals/differences/correlation.sql.
    unexplained: Expr | Number = 1.0
    is_difference: Flag = False  # If so, its sizes are those of the cases that both models score.
    is_untested: Flag = False  # If so, its value may fail it, but cannot pass it.
    is_of_all_classes: Flag = False  # If so, it reads the estimates whose class is NULL.


@dataclass(frozen=True)
class Safeguards:
    """The values that check/safeguards.sql takes."""

    min_n: int | Parameter
    max_missing: Number
    max_missing_text: str | Parameter
    needs_reference: Flag
    needs_flags: Flag  # whether a requirement is on the labels of the flagged cases
    max_age: Number | None = None  # in days
    max_age_text: str | Parameter = ""


@dataclass(frozen=True)
class Verdicts:
    rules: Items[Rule]
    safeguards: Safeguards
    min_positives: int | Parameter
    periods: Periods | PeriodsInSql | None = None
    age: float | None = None  # the tested period's age in days, once Python has chosen it
    least_age: float | None = None  # the age of the latest period that could have been chosen
    has_pairs: Flag = True  # If false, the estimates' sizes of pairs are not read.

    def of(
        self, inputs: Inputs, estimates: Relation, settings: Settings, carried: list[str]
    ) -> Relation:
        """Returns the verdicts, with the `carried` columns of the tested cases' estimates.

        The estimates come from `with_roles`. Each rule is a `step`. One more step holds any
        safeguard that a group breaks.
        """
        n_rules = length(self.rules)
        each_step = steps(n_rules + 1 if isinstance(n_rules, int) else Parameter("n_steps"))
        keys = [key for key in estimates.keys if key not in inputs.split_keys]
        carried = list(
            dict.fromkeys(
                [*carried, *COUNTS, *FINDINGS, "pos_total", "neg_total", *FLAGGED, *OF_CLASSES]
            )
        )
        estimates = estimates.add(
            "absent",
            {n: literal(None) for n in (*FLAGGED, *OF_CLASSES) if n not in estimates.columns},
        )
        if self.periods:
            figures = self._against_reference(inputs, estimates, each_step, settings, carried)
        else:
            nothing = dict.fromkeys([*OF_PERIODS, "reference_value"], literal(None))
            nothing["period_fault"] = sql("null::text")
            figures = self._each_rule(estimates, each_step, carried).add("no_periods", nothing)

        if inputs.has_class_key:
            at_once = self._of_rule(lambda rule: rule.is_of_all_classes)
            applies = (
                "case when step = $last then $key is not null else ($key is null) = $at_once end"
            )
            key = column(inputs.keys[-1])
            figures = figures.add(
                "own_rules", where=sql(applies, last=n_rules, key=key, at_once=at_once)
            )

        # A table with no groups at all still gives rows, which fail.
        listed = [key for key in keys if key == "model"] + ["step"]
        safeguarded = figures.keyed(listed).stage("check/safeguards", **vars(self.safeguards))
        both = union(safeguarded.add("each_group", {"is_group": "1.0"}, keys=keys), each_step)
        present = both.add("groups_present", {"any_group": "max(is_group) over ()"}, keys=())

        is_safeguard = sql("step = $last", last=n_rules)
        tests = {
            "is_safeguard": is_safeguard,
            "is_change": sql("not $safeguard and $x", safeguard=is_safeguard, x=self._is_change),
            "maybe_met": self._meets("low", "high"),
            "all_meet": sql(
                "$meets and not $untested",
                meets=self._meets("high", "low"),
                untested=self._of_rule(lambda rule: rule.is_untested),
            ),
        }
        is_listed = "is_group is not null or any_group is null"
        verdicts = present.add(
            "requirements", tests, where=is_listed, keys=listed, notes={"maybe_met": LEEWAY}
        ).stage("check/verdicts", min_n=self.safeguards.min_n, min_positives=self.min_positives)

        def either(of_safeguard: str, of_rule: Expr | str) -> Expr:
            own = column(of_rule) if isinstance(of_rule, str) else of_rule
            return sql(f"case when is_safeguard then {of_safeguard} else $own end", own=own)

        shown = {
            "requirement": either("safeguard", self._of_rule(lambda rule: rule.text)),
            "value": either("safeguard_value", "value"),
            "value_low": either("null", "low"),
            "value_high": either("null", "high"),
            "reference_value": either("safeguard_reference", "reference_value"),
        }
        is_shown = "not is_safeguard or (safeguard is not null and status = 'fail')"
        return verdicts.add("shown", shown, where=is_shown, keys=keys)

    def _of_rule(self, part: Callable[[Rule], object]) -> Expr:
        return pick(column("step"), for_each(self.rules, part))

    @property
    def _is_change(self) -> Expr:
        return self._of_rule(lambda rule: rule.is_change)

    def _meets(self, first: str, second: str) -> Expr:
        test = (
            f"case when $has_interval then meets({first}, {second}, $comparison, $bound)"
            " else meets(value, value, $comparison, $bound) end"
        )
        return self._of_rule(lambda rule: sql(test, **vars(rule)))

    def _each_rule(self, estimates: Relation, each_step: Relation, kept: list[str]) -> Relation:
        names = ("value", "cases", "low", "high", *differences.DEPENDENCE)
        figures = {name: self._of_rule(attrgetter(name)) for name in names}
        if "paired_n" in estimates.columns:
            is_paired = self._of_rule(lambda rule: rule.is_difference)
            # The safeguards count what the pair has lost.
            counts_pair = sql(
                "$has_pairs and (step = $last or $is_paired)",
                has_pairs=self.has_pairs,
                last=length(self.rules),
                is_paired=is_paired,
            )
            for name in filter(lambda name: f"paired_{name}" in estimates.columns, PAIRED_SIZES):
                either = f"case when $x then coalesce(paired_{name}, {name}) else {name} end"
                figures[name] = sql(either, x=counts_pair)
        return estimates.join(each_step).select("each_rule", passed(["step", *kept]) | figures)

    def with_roles(
        self, inputs: Inputs, measured: Measured, metrics: Sequence[Metric], settings: Settings
    ) -> Relation:
        """Marks the estimates of the tested period and of the reference, if the call has any."""
        if not self.periods:
            return measured.estimates
        roles = self.periods.with_roles(inputs, measured.estimates)
        if (
            measured.units
            and settings.clustered
            and settings.z is not None
            and self.safeguards.needs_reference
        ):
            return with_shared_clusters(inputs, roles, measured.units, metrics, settings)
        return roles

    def _against_reference(
        self,
        inputs: Inputs,
        estimates: Relation,
        each_step: Relation,
        settings: Settings,
        carried: list[str],
    ) -> Relation:
        """Turns a row for each group and period into one for each group and rule."""
        assert self.periods
        (key,) = inputs.split_keys
        roles = estimates
        if isinstance(self.periods, Periods):
            roles = roles.add(
                "ages", {"age": literal(self.age), "least_age": literal(self.least_age)}
            )
        # These are taken over all the groups, as a group may have no row in the tested period.
        tested = {
            "period_key": column(key),
            "tested_period": _of_current(column(key), inputs.splits[0].kind == "bool"),
            "tested_age": _of_current(column("age")),
        }
        marked = roles.add("tested", tested, keys=()).keyed(estimates.keys)
        kept = [*carried, *tested, "least_age", "is_current", "is_reference", "period_fault"]
        rows = self._each_rule(marked, each_step, kept)

        ends: dict[str, Expr] = {}
        others = {n: f"max({n}) filter (where is_current)" for n in carried if n not in COUNTS}
        others |= differences.FINDINGS_OF_BOTH | {"age": "max(tested_age)"}
        others["least_age"] = "max(least_age)"
        for end, extreme in {
            "score_low": "min",
            "score_high": "max",
            **dict.fromkeys(OF_CLASSES, "max"),
        }.items():
            # Old losses, and old scores that are no probabilities, matter only to a change.
            ends[end] = sql(
                f"{extreme}({end}) filter (where is_current or $used)",
                used=self.safeguards.needs_reference,
            )
        others["n_invalid"] += " + total(1.0, period_fault is not null)"
        keys = [name for name in rows.keys if name != key]
        periods = rows.keyed([*keys, "step"]).stage(
            "check/periods", {**others, **ends, key: _last(inputs)}
        )

        changes = differences.tested(periods.stage("check/margins"), settings)
        either = "case when $is_change then {} else {} end"
        figures = {
            "value": either.format("difference", "value"),
            "low": either.format("difference_low", "low"),
            "high": either.format("difference_high", "high"),
            "reference_value": either.format("reference_value", "null"),
        }
        is_change = self._is_change
        return changes.add("changes", {n: sql(x, is_change=is_change) for n, x in figures.items()})


def with_shared_clusters(
    inputs: Inputs,
    roles: Relation,
    by_unit: Relation,
    metrics: Sequence[Metric],
    settings: Settings,
) -> Relation:
    """Adds how the reference, a mean of periods by their cases, moves with each period."""
    cases = {"labeled_weight": "n", "scored_weight": "n + n_unlabeled"}
    weighted = roles.add(
        "weights", {n: f"case when is_reference then {x} else 0.0 end" for n, x in cases.items()}
    )
    by_unit = inputs.joins.broadcast(by_unit, weighted.select("weights", passed(cases)), ())
    weights = {
        m.stem: column("labeled_weight" if m.needs_label else "scored_weight") for m in metrics
    }
    keys = [key for key in roles.keys if key not in inputs.split_keys]
    return differences.through_clusters(inputs, weighted, by_unit, keys, weights, settings)


def _of_current(value: Expr, is_boolean: bool = False) -> Expr:
    """Returns SQL for the tested period's value. PostgreSQL has no maximum of Booleans."""
    value = sql("$x::int", x=value) if is_boolean else value
    return sql("max(case when is_current then $x end) over ()", x=value)


def _last(inputs: Inputs) -> str:
    return "max(tested_period) = 1" if inputs.splits[0].kind == "bool" else "max(tested_period)"
