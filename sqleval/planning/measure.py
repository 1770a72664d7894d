"""Plans the metrics of each group, by sending each aggregate in a formula to the stage it reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from sqlglot import exp

from sqleval import catalog
from sqleval.catalog import Metric
from sqleval.ir import stages
from sqleval.ir.expressions import column, extracted, fill, guard, is_aggregate, names, parse, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Select, Use, passed
from sqleval.planning import confusion
from sqleval.planning.combine import TOTALS
from sqleval.planning.formulas import Terms, with_metrics
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import bounds, closed_forms, influences, units
from sqleval.planning.intervals.units import Pass
from sqleval.planning.plan import FINDINGS, audit, with_audit
from sqleval.planning.segments.grouping_sets import ONE_WAY, GroupingSets
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps import approximation, budgets
from sqleval.planning.sweeps.grids import EvenGrid
from sqleval.planning.tables import ESTIMATES

SCORE_RANGE = ("score_low", "score_high")


@dataclass
class _Parts:
    """This holds the metrics' formulas, taken apart by the stage that computes each part."""

    losses: dict[str, Expr] = field(default_factory=dict)  # computed on each row
    of_rows: Terms = field(default_factory=Terms)
    of_sweep: Terms = field(default_factory=Terms)
    values: dict[Metric, Expr] = field(default_factory=dict)
    figures: dict[str, Expr] = field(default_factory=dict)  # the values that intervals read


class Measured(NamedTuple):
    estimates: Relation
    units: Relation | None = None  # the rows' influences by unit, if the intervals needed them


@dataclass(frozen=True)
class Measure:
    """This plans some metrics, with their intervals. `of` runs all the steps in order."""

    inputs: Inputs
    metrics: tuple[Metric, ...]
    settings: Settings

    def of(
        self, rows: Relation, extra: Mapping[str, Expr | str] = {}, sets: GroupingSets = ONE_WAY
    ) -> Relation:
        """Turns flagged observations into estimates: each group's totals, audit and metrics.

        `extra` adds aggregates over the observations. `sets` groups them in several ways.
        """
        return self.measured(rows, extra, sets).estimates

    def measured(
        self,
        rows: Relation,
        extra: Mapping[str, Expr | str] = {},
        sets: GroupingSets = ONE_WAY,
        by_unit: Relation | None = None,
    ) -> Measured:
        """Does what `of` does, and keeps the units. A caller that has them may pass them in.

        If those have counted a budget's flags, `rows` need not be flagged by that budget.
        """
        if not by_unit and (self.settings.clustered or self._without_closed_form):
            by_unit = sets.at_once(rows, self.by_unit)
        if by_unit and budgets.are_counted(by_unit) and not budgets.is_spent(rows):
            return Measured(self._with_units_counts(rows, extra, sets, by_unit), by_unit)
        estimates = self.estimates(sets.at_once(rows, lambda grouped: self.totals(grouped, extra)))
        if self.settings.z is None and not self.settings.clustered:
            return Measured(estimates)
        spreads = self.spreads(estimates, bool(self.settings.budget) or budgets.is_spent(rows))
        if by_unit:
            spreads = self.with_units(spreads, by_unit)
        return Measured(self.bounded(spreads), by_unit)

    def _with_units_counts(
        self, rows: Relation, extra: Mapping[str, Expr | str], sets: GroupingSets, by_unit: Relation
    ) -> Relation:
        """Returns the estimates under a budget, with the confusion matrix that the units add up to.

        Each reading of the flagged rows finds the cuts again, so only the units read them.
        """
        unspent = replace(self, settings=self.settings.without_budget())
        totals = sets.at_once(rows, lambda grouped: unspent.totals(grouped, extra))
        # A merge takes each column's maximum, and PostgreSQL has none of Booleans.
        guards = stages.load("stages/totals/guards").columns
        as_numbers = totals.add("as_numbers", {name: f"{name}::int" for name in guards})
        both = self._beside_sums(as_numbers, by_unit)
        both = both.add("as_booleans", {name: f"{name} = 1" for name in guards})
        estimates = self.estimates(budgets.with_counts(both))
        return self.bounded(self._with_variances(self.spreads(estimates, pro_rata=True)))

    def values(self, rows: Relation) -> Relation:
        """Returns the estimates with no intervals."""
        return replace(self, settings=self.settings.without_intervals()).of(rows)

    def beside_passes(self) -> tuple["Measure", list[Metric]]:
        """Returns the metrics whose values the passes find, after a measure of the rest."""
        found = list(filter(influences.is_found_by_pass, self._with_intervals))
        return replace(self, metrics=tuple(m for m in self.metrics if m not in found)), found

    @cached_property
    def _parts(self) -> _Parts:
        parts = _Parts()
        for metric in self.metrics:
            leaves = {leaf.name: self._taken_apart(leaf, parts) for leaf in metric.leaves}
            formula = fill(parse(metric.formula), leaves) if metric.custom else leaves[metric.name]
            parts.values[metric] = self._filled(formula)
            if self.settings.z is None:
                continue
            if metric.loss:
                loss, mean = column(f"{metric.stem}_each"), column(metric.column)
                parts.figures[f"{metric.stem}_variance"] = parts.of_rows.take(
                    closed_forms.mean_variance(loss, mean), f"{metric.stem}_spread"
                )
            elif metric.family in ("ranking", "probability") and bounds.method(metric, False):
                terms = parts.of_sweep if metric.family == "ranking" else parts.of_rows
                for name, figure in catalog.for_intervals(metric.family).items():
                    figure = fill(figure, classic=self.settings.classic)
                    parts.figures[name] = terms.take(figure, name)
        return parts

    def _taken_apart(self, metric: Metric, parts: _Parts) -> Expr:
        """Adds a metric's aggregates to `parts`, and returns its formula over their names."""
        formula = metric.tree_with_unlabeled
        if metric.loss:
            parts.losses[f"{metric.stem}_each"] = metric.loss
            formula = sql(f"weighted_avg({metric.stem}_each, weight)")
        terms = parts.of_sweep if metric.family == "ranking" else parts.of_rows
        return terms.take(formula, metric.stem)

    def _filled(self, formula: Expr) -> Expr:
        return self.settings.filled(formula, self.inputs.lower)

    def totals(self, rows: Relation, extra: Mapping[str, Expr | str] = {}) -> Relation:
        """Returns each group's totals, with the formulas' aggregates and the guards."""
        inputs, settings = self.inputs, self.settings
        of_rows, of_sweep = (
            {name: self._filled(term) for name, term in terms.columns.items()}
            for terms in (self._parts.of_rows, self._parts.of_sweep)
        )
        row_columns = dict(self._parts.losses)
        if "tenth" in names(*of_rows.values()):
            row_columns["tenth"] = EvenGrid(inputs, 11).bin(column("score"))
        rows = rows.add("losses", row_columns)
        on_a_grid = bool(settings.approximate and of_sweep)
        if on_a_grid:
            rows = approximation.snapped(rows, settings.digits)
            of_sweep["blurred_pairs"] = sql(approximation.BLURRED_PAIRS)
        flagged = self.budgeted(rows)
        sums = confusion.totals(flagged, {**of_rows, **extra}, budgets.is_spent(flagged))
        totals = self._with_ranking(rows, sums, of_sweep, on_a_grid) if of_sweep else sums

        is_overall = bool(rows.keys) and not inputs.strategy.audits_each_group
        if is_overall:
            overall = {f"overall_{name}": name for name in FINDINGS}
            totals = totals.join(audit(inputs, rows.keyed(())).select("overall", overall))
            totals = totals.add(
                "audit", {n: f"overall_{n}" for n in FINDINGS if n not in SCORE_RANGE}
            )
        else:
            totals = with_audit(inputs, totals)
        if on_a_grid:
            totals = totals.stage("tallies/blur")
        has_threshold = bool(inputs.predictions) or settings.threshold_given
        guarded = totals.stage("totals/guards", lower=inputs.lower, threshold_given=has_threshold)
        # Only the guards need each group's own range. A model's or a period's is audited by itself.
        if is_overall and set(rows.keys) <= set(inputs.keys):
            return guarded.add("audit", {name: f"overall_{name}" for name in SCORE_RANGE})
        return guarded

    def budgeted(self, rows: Relation) -> Relation:
        return budgets.spend(self.inputs, rows, self.settings.budget)

    def _with_ranking(
        self, rows: Relation, totals: Select, terms: dict[str, Expr], on_a_grid: bool
    ) -> Relation:
        """Adds to each group's totals the aggregates `terms` over its sweep."""
        strategy = self.inputs.strategy
        scans_twice = not strategy.scans_a_grid_once if on_a_grid else strategy.rereads
        if scans_twice:
            if on_a_grid:
                tally = rows.stage("sweep/tally", approximation.CELL_ENDS)
                sweep = strategy.running(tally, upward=False)
            else:
                sweep = strategy.ranking_sweep(rows, totals)
            influences = strategy.windows(sweep.stage("intervals/level_influences"))
            sizes = {"pos_total": sql("sum(pos)"), "neg_total": sql("max(fp + tn)")}
            return strategy.joins.beside(
                totals, influences.select("ranking", terms | sizes, group=())
            )
        return self._in_one_scan(totals, terms, on_a_grid)

    def _in_one_scan(self, totals: Select, terms: dict[str, Expr], on_a_grid: bool) -> Relation:
        """Does what `_with_ranking` does, with one scan of the source.

        The totals are taken at each level, carried through the sweep, and added up after it.
        """
        strategy = self.inputs.strategy
        ends = approximation.CELL_ENDS if on_a_grid else {}
        (rows,) = totals.inputs  # These have the flags that the totals read.
        parts: dict[Expr, str] = {}
        whole = {}
        for name, node in totals.columns.items():

            def in_parts(term: Expr, name: str = name) -> Expr:
                function = term.this if isinstance(term, exp.Filter) else term
                return type(function)(this=column(parts.setdefault(term, f"{name}_part")))

            whole[name] = extracted(node, is_aggregate, in_parts)
        extra: dict[str, Any] = {**{name: term for term, name in parts.items()}, **ends}
        tally = (
            rows.stage("sweep/tally", extra) if on_a_grid else strategy.ranking_tally(rows, extra)
        )
        sweep = strategy.windows(
            strategy.running(tally, False, strategy.buckets and not on_a_grid).stage(
                "intervals/level_influences"
            )
        )
        comment = "Each group's totals, and the sums that its metrics are made of."
        columns = {**passed(sweep.keys), **whole, **terms}
        return sweep.select("totals", columns, group=(), keys=rows.keys, comment=comment)

    def estimates(self, totals: Relation) -> Relation:
        """Adds each metric's column to the totals."""
        values = self._parts.values
        estimates = with_metrics(
            totals, {m: guard(_guard(m), value) for m, value in values.items()}
        )
        return ESTIMATES.checked(estimates, [metric.column for metric in self.metrics])

    @property
    def _with_intervals(self) -> tuple[Metric, ...]:
        wanted = () if self.settings.z is None else self.metrics
        return tuple(metric for metric in wanted if not self.settings.fixes(metric))

    @property
    def _without_closed_form(self) -> list[Metric]:
        direct = (metric for metric in self._with_intervals if metric.family in ("cost", "mixed"))
        return list(filter(influences.has_own, direct))

    def spreads(self, estimates: Relation, pro_rata: bool = False) -> Relation:
        """Adds each metric's variance or effective sample size, as if rows were independent.

        `pro_rata` says that a budget has flagged the rows. It flags part of a case, which then
        weighs less than the others.
        """
        values, weighted = self._parts.values, pro_rata or self.inputs.weighted
        formulas = {m: values[m] for m in self._with_intervals if m.family == "threshold"}
        figures = self._parts.figures | bounds.independent(self.settings)
        if pro_rata:
            estimates = estimates.stage("intervals/ties", classic=self.settings.classic)
        rows = closed_forms.spreads(estimates, formulas, figures, weighted, self.settings)
        return (
            closed_forms.under_a_budget(rows, list(formulas), self.settings) if pro_rata else rows
        )

    def passes(self, rows: Relation, metrics: Iterable[Metric] | None = None) -> list[Pass]:
        """Returns the passes that give the influences on some metrics, by default on all."""
        metrics = self._with_intervals if metrics is None else tuple(metrics)
        return influences.passes(self.inputs, rows, self.budgeted(rows), metrics, self.settings)

    def test_of(self, metric: Metric) -> str | None:
        """Returns the kind of paired test that a metric has, if any."""
        if not influences.has_own(metric) or self.settings.fixes(metric):
            return None
        if influences.kind(metric) == "cells":
            return "cells"
        return "ranks" if metric.uses("ranking") else "mean"

    def by_unit(self, rows: Relation) -> Relation:
        """Returns each group's units, from the same rows that `totals` takes."""
        passes = self.passes(rows, None if self.settings.clustered else self._without_closed_form)
        parts = [each.units(each.with_influences(each.rows), self.settings) for each in passes]
        return units.stacked(parts)

    def with_units(self, spreads: Relation, by_unit: Relation) -> Relation:
        """Adds the variances that have no closed form, and with clusters the design effects."""
        return self._with_variances(self._beside_sums(spreads, by_unit))

    def _beside_sums(self, totals: Relation, by_unit: Relation) -> Relation:
        sums = units.added_up(by_unit, self.settings)
        return self.inputs.joins.beside(totals, _without(sums, totals))

    def _with_variances(self, both: Relation) -> Relation:
        """Does the rest of `with_units`, given the spreads beside the sums of the units."""
        values = {"classic": self.settings.classic, "z": self.settings.z}
        direct = [
            Use(m.stem, "intervals/methods/direct", values) for m in self._without_closed_form
        ]
        both = both.each("variances", direct)
        if not self.settings.clustered:
            return both
        metrics = list(filter(influences.kind, self._with_intervals))
        own = (m for m in metrics if m.family not in ("threshold", "mixed"))
        by_row = {m.stem: column(_variance_of(m)) for m in own}
        return bounds.with_effects(both, units.bases(metrics), by_row, self.settings)

    def bounded(self, rows: Relation) -> Relation:
        """Adds <stem>_low and <stem>_high."""
        fixed = [metric for metric in self.metrics if self.settings.fixes(metric)]
        rows = rows.add("fixed", bounds.blank(fixed))
        return bounds.bounded(rows, self._with_intervals, bool(self.settings.classic))


def _without(sums: Relation, estimates: Relation) -> Relation:
    """Drops the sums that the estimates have too, but for the totals that show two scans agree."""
    return sums.without(estimates.columns.keys() - {*estimates.keys, *TOTALS})


def _variance_of(metric: Metric) -> str:
    """Returns the column of a metric's variance by row. ks borrows the AUC's design effect."""
    return "roc_auc_variance" if metric.interval == "ks" else f"{metric.stem}_variance"


def _guard(metric: Metric) -> str:
    """Returns the column of totals/guards.sql that says whether a group can have the metric."""
    if metric.uses("probability"):
        return "has_probabilities"
    return "has_threshold" if metric.needs_threshold else "is_valid"
