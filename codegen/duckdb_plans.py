"""Plans the DuckDB macros, each as one statement that serves all the values of its arguments."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from codegen import symbolic
from codegen.duckdb_layout import choice
from codegen.symbolic import BOUNDED, METRIC_NUMBER, SETTINGS, WITH_CLUSTERS, every, with_top
from codegen.symbolic_pairs import AnyBudgetPairs, in_titles_order, titled, with_baseline
from sqleval.catalog import Chosen, Metric
from sqleval.ir.expressions import (
    Parameter,
    Repeated,
    any_of,
    call,
    case,
    column,
    literal,
    pick,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed, union
from sqleval.planning import binary_pairs
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.intervals import bounds, closed_forms, differences, influences, units
from sqleval.planning.intervals.units import Pass
from sqleval.planning.measure import Measure
from sqleval.planning.plan import Plan, as_outputs
from sqleval.planning.sweeps import budgets
from sqleval.planning.sweeps.strategies import DuckDBStrategy
from sqleval.verbs.best_threshold import BestThreshold, Constraint, Goal
from sqleval.verbs.compare import Compare
from sqleval.verbs.curves import Curve
from sqleval.verbs.gate import SIZES, Check
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.verdicts import Rule, Safeguards, Verdicts

P = Parameter
PRICES = ("cost_fp", "cost_fn")
METRICS = metrics_of(every())


@dataclass(frozen=True)
class AnyWeights(DuckDBStrategy):
    """Plans one statement for rows with or without weights. DuckDB drops the idle part."""

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        unweighted, weighted = _either(rows, call("is_whole_type", column("amounts")))
        return union(self.by_ranks(unweighted, totals), super().ranking_sweep(weighted, totals))

    def ranks(self, rows: Relation) -> Relation:
        """A window with no partition is faster even than one whose partition is a constant."""
        whole, grouped = _either(rows, literal(Parameter("ungrouped")))
        ranked = whole.keyed(()).stage("sweep/ranks", passed(rows.keys)).keyed(rows.keys)
        return union(super().ranks(grouped), ranked)


def _either(rows: Relation, holds: Expr) -> tuple[Relation, Relation]:
    """Returns the rows twice: first where a constant is true, and then where it is false."""
    return rows.add("chosen", where=holds), rows.add("chosen", where=sql("not $x", x=holds))


# A call with no weight reads a weight of 1. In process, a second scan is cheap.
INPUTS = replace(
    symbolic.CLUSTERED,
    weighted=True,
    per=(Column("per", "other"),),
    strategy=AnyWeights(buckets=True),
)
PAIRED = replace(with_baseline(INPUTS), ranks_unscored=P("ranks_unscored"))


class AnyBudget(Measure):
    """Measures rows that either a threshold or a budget has flagged."""

    def passes(self, rows: Relation, metrics: Iterable[Metric] | None = None) -> list[Pass]:
        cells, *others = super().passes(rows, metrics)

        def of_placed(rows: Relation) -> Relation:
            displaced = cells.of_placed(rows.add("whole_reach", {"reach": "1.0"}))
            return choice("has_top", displaced.without(["reach"]), cells.of_placed(rows))

        return [replace(cells, of_placed=of_placed), *others]


def estimates(rows: Relation) -> Relation:
    """Returns each group's metrics and, with `ci`, their intervals. evaluate and check read it."""
    budgeted = with_top(BOUNDED)
    at_threshold = influences.with_flag(observations.flagged(INPUTS, rows, SETTINGS.cut))
    flagged = choice("has_top", budgets.spend(INPUTS, rows, budgeted.budget), at_threshold)
    measure = AnyBudget(INPUTS, METRICS, WITH_CLUSTERS)
    figures = measure.estimates(measure.totals(flagged))

    ties = figures.stage("intervals/ties", classic=BOUNDED.classic)
    spreads = measure.spreads(choice("has_top", ties, figures))
    of_cells = metrics_of(every("threshold"))
    spreads = choice("has_top", closed_forms.under_a_budget(spreads, of_cells, budgeted), spreads)
    independent = spreads.add("no_effects", {f"{m.stem}_effect": "effect" for m in METRICS})
    effects = choice(
        "clustered", measure.with_units(spreads, measure.by_unit(flagged)), independent
    )
    bounded = choice("classic", *(bounds.bounded(effects, METRICS, x) for x in (True, False)))
    fixed = bounded.add("fixed", bounds.blank(filter(budgeted.fixes, METRICS)))
    # The sums that intervals need would double the time that DuckDB takes to plan a plain call.
    plain = Measure(INPUTS, METRICS, SETTINGS)
    return choice(
        "has_ci", choice("has_top", fixed, bounded), plain.estimates(plain.totals(flagged))
    )


@dataclass(frozen=True)
class AnyRules(Verdicts):
    """Each rule finds its figure by number, in a row for each figure that the call names."""

    def _each_rule(self, estimates: Relation, each_step: Relation, kept: list[str]) -> Relation:
        def of_each(metric: str, size: str | None) -> list[object]:
            sizes = [size and column(size.format(name)) for name in SIZES.values()]
            return [*(column(m.stem + metric) for m in METRICS), *sizes]

        cases: list[object] = [*map(differences.cases_of, METRICS), *[column("n")] * len(SIZES)]
        figures = {
            "figure": of_each("_value", "{}"),
            "figure_low": of_each("_low", None),
            "figure_high": of_each("_high", None),
            "figure_cases": cases,
        }
        rows = super()._each_rule(
            estimates.unpivot(METRIC_NUMBER, figures), each_step, [*kept, METRIC_NUMBER]
        )
        # The step of the safeguards needs one row of any figure.
        numbers = Repeated("requirements", P("requirement.number"))
        own, first = (pick(step, numbers) for step in (column("step"), literal(0)))
        is_own = sql(f"{METRIC_NUMBER} = coalesce($own, $first)", own=own, first=first)
        return rows.add("own_figures", where=is_own, keys=estimates.keys)


def check(rows: Relation) -> Plan:
    """Returns the plan of the verdicts on some `estimates`."""
    text, comparison, bound, has_interval = (
        P(f"requirement.{part}") for part in ("text", "comparison", "bound", "has_interval")
    )
    value, cases, low, high = (column(f"figure{end}") for end in ("", "_cases", "_low", "_high"))
    rule = Rule(text, comparison, bound, value, cases, low, high, has_interval)
    limits = P("min_n"), P("max_missing"), P("max_missing_text")
    safeguards = Safeguards(*limits, needs_reference=False, needs_flags=P("needs_flags"))
    verdicts = AnyRules(Repeated("requirements", rule), safeguards, P("min_positives"))
    return Check((), WITH_CLUSTERS, verdicts).shown(INPUTS, rows)


class AnyUnits(AnyBudgetPairs):
    """These tests are planned with clusters, and also serve the calls that have none."""

    @property
    def is_clustered(self) -> Parameter:
        return P("clustered")


def compare(rows: Relation) -> Plan:
    """Returns the plan of the tests on a pair's observations."""
    flagged = choice(
        "has_top", *(binary_pairs.with_flags(PAIRED, rows, s) for s in (with_top(BOUNDED), BOUNDED))
    )
    side = AnyBudget(PAIRED, METRICS, BOUNDED)
    by_row = AnyUnits(PAIRED, METRICS, BOUNDED, side, side, P("has_top"))
    by_cluster = replace(by_row, settings=WITH_CLUSTERS)
    found = by_cluster.influences(flagged)
    totals = choice("clustered", *(pairs.totals(flagged, found) for pairs in (by_cluster, by_row)))
    tests = by_cluster.tested(totals, units.bases(filter(influences.kind, METRICS)))
    named = titled(tests).add("models", {"model_name": literal(P("model_name"))})
    plan = Compare(every(), WITH_CLUSTERS, P("doubts_unscored")).shown(PAIRED, rows, named)
    model = as_outputs("text", "model_name")[0]._replace(name="model")
    return in_titles_order(replace(plan, outputs=[model, *plan.outputs]))


@dataclass(frozen=True)
class AnyCurve(Curve):
    def points(self, inputs: Inputs, rows: Relation) -> Relation:
        thinned = Curve.points(replace(self, max_points=P("max_points")), inputs, rows)
        return choice("is_thinned", thinned, super().points(inputs, rows))


def best_threshold(chosen: Chosen) -> BestThreshold:
    """Returns a planner that picks its metrics by name in SQL, and reads each cost as a column."""

    def named(name: Parameter) -> Expr:
        return case((sql("$a = $b", a=name, b=each), column(m.column)) for each, m in chosen)

    name = Parameter("goal")
    centered: Any = any_of(sql("$a = $b", a=name, b=n) for n, m in chosen if m.low == -1)
    goal = Goal(Parameter("by_cost"), named(name), Parameter("maximize"), centered)
    rule = Constraint(
        named(Parameter("rule.name")), Parameter("rule.comparison"), Parameter("rule.bound")
    )
    return BestThreshold(
        chosen, SETTINGS, goal, Repeated("rules", rule), tuple((name, None) for name in PRICES)
    )
