"""Chooses periods in plain SQL, which is written with no probe of the data.

It follows the rules of `references.Periods`. SQL cannot raise, so a fault is a column here.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from math import isfinite

from sqlglot import exp

from sqleval import limits
from sqleval.errors import Error
from sqleval.ir.expressions import (
    Flag,
    Items,
    Number,
    Parameter,
    all_of,
    column,
    for_each,
    literal,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Objection, Plan, Planner
from sqleval.planning.segments.references import Periods, as_time
from sqleval.planning.statement import self_contained

NOW = exp.cast(exp.CurrentTimestamp(), "text")
EVERY_PERIOD = 100 * limits.LIMITS["values of over"]  # a lookback that leaves none out


@dataclass(frozen=True)
class NamedPeriod:
    """This holds a period that a call names, as text, as a number and as a time.

    The column's type is not known, so a value may match in any of those forms.
    """

    text: str | Parameter
    number: Number | None = None
    wall_clock: Number | None = None  # the seconds from 1970 on its own clock, if it is a time
    utc_offset: Number | None = None

    @classmethod
    def of(cls, text: str) -> "NamedPeriod":
        with suppress(ValueError):
            if isfinite(number := float(text)):
                return cls(text, number)
        time = as_time(text)
        if not time:
            return cls(text)
        wall_clock = (time.replace(tzinfo=None) - datetime(1970, 1, 1)).total_seconds()
        offset = time.utcoffset()
        return cls(text, None, wall_clock, None if offset is None else offset.total_seconds())

    def matches(self) -> Expr:
        """Builds the test that a row's period is this one.

        A time with an offset is an instant, unless the row's period is a bare date.
        """
        condition = """coalesce(
            spelled = $text or period_number = $number or unit = 'time' and case
                when $utc_offset is null or length(spelled) = 10 then wall_clock = $wall_clock
                else wall_clock - utc_offset = $wall_clock - $utc_offset
            end,
            false
        )"""
        return sql(condition, **vars(self))


@dataclass(frozen=True)
class PeriodsInSql:
    """This has the methods of `Periods` that `check` uses, but leaves the choice to the query."""

    reference: Items[NamedPeriod] = ()
    current: Items[NamedPeriod] = ()
    names_reference: Flag = False
    names_current: Flag = False
    needs_reference: Flag = False
    lag: int | Parameter = 0
    lookback: int | Parameter = EVERY_PERIOD
    clock: str | Parameter | None = None  # the ISO text of as_of, or else the engine's own time

    @classmethod
    def of(cls, periods: Periods, as_of: datetime | None = None) -> "PeriodsInSql":
        return cls(
            tuple(map(NamedPeriod.of, periods.reference)),
            tuple(map(NamedPeriod.of, periods.current)),
            bool(periods.reference),
            bool(periods.current),
            periods.default == "earlier",
            periods.lag,
            periods.lookback or EVERY_PERIOD,
            as_of.isoformat(" ") if as_of else None,
        )

    def in_use(self, inputs: Inputs, rows: Relation) -> Relation:
        """Returns all the rows, because the periods are chosen only after each is measured."""
        return rows

    def with_roles(self, inputs: Inputs, rows: Relation) -> Relation:
        """Adds `is_current`, `is_reference`, `period_fault` and `age`, and drops other periods.

        `rows` should be totals, with only a few rows for each period.
        """
        roles = self._ordered(inputs, rows).stage(
            "periods/roles",
            names_current=self.names_current,
            names_reference=self.names_reference,
            needs_reference=self.needs_reference,
            lag=self.lag,
            lookback=self.lookback,
        )
        clocks = roles.add("clocks", {"clock": NOW if self.clock is None else literal(self.clock)})
        kept = "is_current or is_reference or period_key is null or period_fault is not null"
        ages = clocks.stage("periods/ages")
        ages = ages.stage("periods/least_age", names_current=self.names_current)
        return ages.add("periods_in_use", where=kept, keys=rows.keys)

    def reference_faults(self, inputs: Inputs, rows: Relation, takes_first: Flag) -> Relation:
        """Returns a row for each sign that `Periods.with_reference` has marked the wrong rows."""
        (key,) = inputs.split_keys
        periods = rows.select("distinct_periods", passed([key]), keys=(), group=[key])
        judged = self._ordered(inputs, periods).stage("periods/references", takes_first=takes_first)
        return judged.select("period_faults", {"example": "spelled"}, where="is_fault")

    def _ordered(self, inputs: Inputs, rows: Relation) -> Relation:
        """Adds the columns of periods/recency.sql, and `has_order`."""
        source, key = inputs.splits[-1], column(inputs.split_keys[-1])
        spellings = {
            "period_key": key,
            "spelled": sql("trim($x)", x=source.as_text(key)),
            "period_number": sql("case when is_numeric($x) then ($x::text)::double end", x=key),
            "is_category": sql("is_enum($x) or $x::text in ('true', 'false')", x=key),
        }
        starts = rows.add("spellings", spellings, keys=["period_key"]).stage(
            "periods/period_starts"
        )
        named = {
            "is_named": _any_matches(self.reference),
            "is_named_current": _any_matches(self.current),
            "all_occur": sql("$a and $b", a=_all_occur(self.reference), b=_all_occur(self.current)),
        }
        counted = starts.stage("periods/first_rows").add("names", named, keys=())
        return counted.stage("periods/recency").stage("periods/ordering")


@dataclass(frozen=True)
class WithReferenceChecked(Planner):
    """This wraps a planner that marks its rows with `Periods.with_reference`.

    In plain SQL the marks go by the values' text alone, so this makes the result invalid wherever
    they could be wrong. That check shares the scan of the audit.
    """

    planner: Planner
    periods: Periods

    def observe(self, inputs: Inputs) -> Relation:
        return self.planner.observe(inputs)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        plan = self.planner.plan(inputs, rows)
        if self.periods.reference or self.periods.default == "first":
            named = PeriodsInSql(tuple(map(NamedPeriod, self.periods.reference)))
            faults = named.reference_faults(inputs, rows, takes_first=not self.periods.reference)
            plan = objecting(plan, faults)
        return self_contained(inputs, plan, in_one_scan=True)


def objecting(plan: Plan, faults: Relation) -> Plan:
    """Returns the plan with an objection that holds if `faults` has any rows."""
    objection = Objection(faults, lambda _: Error("The reference does not occur, or has no order."))
    return replace(plan, objections=(*plan.objections, objection))


def _any_matches(named: Items[NamedPeriod]) -> Expr:
    return sql(
        "not $x", x=all_of(for_each(named, lambda period: sql("not $x", x=period.matches())))
    )


def _all_occur(named: Items[NamedPeriod]) -> Expr:
    """Builds the test that every named period matches some row."""
    occurs = "max(case when $matches then 1 else 0 end) over () = 1"
    return all_of(for_each(named, lambda period: sql(occurs, matches=period.matches())))
