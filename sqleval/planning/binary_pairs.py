"""Pairs two models that each have one score or one prediction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqleval.catalog import Metric
from sqleval.ir.expressions import column, fill, guard, literal, names, pick, sql
from sqleval.ir.graph import Relation, passed, steps, union
from sqleval.planning.combine import TOTALS
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import influences
from sqleval.planning.intervals.pairs import BASELINE, SIDE, Pairs, in_turn, of_side, turned
from sqleval.planning.intervals.units import Pass
from sqleval.planning.measure import Measure
from sqleval.planning.settings import Budget, Settings
from sqleval.planning.sweeps import budgets

FLAGS = ("flag", "flagged", "unlabeled_flag", "edge_rate")


def paired(inputs: Inputs, rows: Relation) -> Relation:
    """Turns observations that have a `baseline` into a pair's rows."""
    theirs = {
        "baseline_score": guard("score is not null", column("baseline")),
        "baseline_unlabeled_score": guard("unlabeled_score is not null", column("baseline")),
        "baseline_is_unscored": inputs.is_unscored(column("baseline")),
    }
    return rows.add("paired", theirs)


def of(
    inputs: Inputs, metrics: tuple[Metric, ...], settings: Settings, extra: Mapping[str, str] = {}
) -> Pairs:
    """Returns the plan of the tests, for rows that come from `with_flags` or `unspent`.

    The tests also have the columns `extra`, which are aggregates over each group's rows.
    """
    model, baseline = _sides(inputs, metrics, settings)
    return BinaryPairs(inputs, metrics, settings, model, baseline, extra)


def with_flags(inputs: Inputs, rows: Relation, settings: Settings) -> Relation:
    """Adds both models' flags. Each has its own threshold, or spends the whole budget."""
    budget, rows = settings.budget, rows.without(FLAGS)  # The rows of `unspent` have some.
    # The cuts are found again whenever the flags are read, so a warehouse finds both in one scan.
    at_once = not inputs.strategy.is_local
    start = _with_both_cuts(inputs, rows, budget) if budget and at_once else rows

    def flag(side: Measure, target: Relation, own: Relation) -> Relation:
        cut = flagged(side.inputs, target, side.settings.cut)
        if not budget:
            return influences.with_flag(cut)
        if at_once:
            return cut.stage("top/budget_flags")
        return budgets.flagged(inputs, cut, budgets.cuts(inputs, own, budget))

    model, baseline = _sides(inputs, (), settings)
    swapped = turned(start)
    once = flag(baseline, swapped, swapped)
    added = once.columns.keys() - start.columns.keys()
    theirs = {BASELINE + name: column(name) for name in FLAGS if name in added}
    return flag(model, turned(once.select("flagged_once", passed(start.columns) | theirs)), rows)


def unspent(inputs: Inputs, rows: Relation, settings: Settings) -> Relation:
    """Does what `with_flags` does, but leaves a budget to the steps of the tests that need it.

    The other steps then need not find the cuts. They read no flag, but totals are made with one.
    """
    if settings.budget:
        return flagged(inputs, rows, settings.cut)
    return with_flags(inputs, rows, settings)


def _with_both_cuts(inputs: Inputs, rows: Relation, budget: Budget) -> Relation:
    """Adds each model's columns of top/cuts.sql."""
    cuts = budgets.cuts(inputs, in_turn(rows), budget)
    columns = {
        prefix + name: of_side(name, side)
        for side, prefix in enumerate(("", BASELINE))
        for name in cuts.columns
        if name not in cuts.keys
    }
    both = cuts.select("both_cuts", columns, keys=[*rows.keys, *inputs.per_keys], group=())
    return inputs.joins.broadcast(rows, both, inputs.per_keys)


def with_reach(inputs: Inputs, rows: Relation, keys: Sequence[str]) -> Relation:
    """Adds `reach` to the rows of segments, which share a budget if they agree on `keys`."""
    sums = rows.select(
        "segments", {"discordant": "sum(weight * abs(flag - baseline_flag))"}, group=()
    )
    reaches = (
        sums.keyed(keys).stage("top/reach").select("reaches", passed(["reach"]), keys=rows.keys)
    )
    return inputs.joins.broadcast(rows, reaches, ())


class OneOfTwo(Measure):
    """This measures one model of a pair. Under a budget, only one pass reads the flagged rows."""

    def budgeted(self, rows: Relation) -> Relation:
        """Spends both models' budgets, as a pass over the flags reads both."""
        if not self.settings.budget or budgets.is_spent(rows):
            return rows
        return with_flags(self.inputs, rows, self.settings)

    @property
    def by_the_flags(self) -> list[Metric]:
        """The metrics whose values come from the pass over the rows that a budget has flagged."""
        of_cells = [metric for metric in self.metrics if influences.kind(metric) == "cells"]
        return of_cells if self.settings.budget else []

    def passes(self, rows: Relation, metrics: Iterable[Metric] | None = None) -> list[Pass]:
        """A metric that the budget fixes has no test, but a pass must still find its value."""
        return super().passes(rows, self.metrics if metrics is None else metrics)

    def beside_passes(self) -> tuple[Measure, list[Metric]]:
        found = [*super().beside_passes()[1], *self.by_the_flags]
        rest = tuple(metric for metric in self.metrics if metric not in found)
        needs_flags = any(metric.needs_threshold for metric in rest)
        settings = self.settings if needs_flags else self.settings.without_budget()
        return replace(self, metrics=rest, settings=settings), found


@dataclass(frozen=True)
class BinaryPairs(Pairs):
    """These tests measure both models in one scan, unless a scan is cheap."""

    model: OneOfTwo
    baseline: OneOfTwo
    extra: Mapping[str, str]

    @property
    def _sizes(self) -> list[str]:
        return [*super()._sizes, "n_invalid", *self.extra]

    def totals(self, rows: Relation, influences: Sequence[tuple[Pass, Relation]]) -> Relation:
        """Completes the values that come from the pass over the flags.

        That pass knows nothing of invalid rows, and leaves out a group that has no scores.
        """
        form = (
            "case when n_invalid = 0 then case when scored_total is null then $none else $x end end"
        )
        values = {}
        for side, measure in (("model", self.model), ("baseline", self.baseline)):
            for metric in measure.by_the_flags:
                formula = measure.settings.filled(metric.tree, self.inputs.lower)
                of_no_cases = fill(formula, dict.fromkeys(names(formula), literal(0.0)))
                name = f"{side}_{metric.column}"
                values[name] = sql(form, none=of_no_cases, x=column(name))
        return super().totals(rows, influences).add("budget_metrics", values)

    def _values(self, rows: Relation) -> list[Relation]:
        model, baseline = (
            replace(side, settings=side.settings.without_intervals())
            for side in (self.model, self.baseline)
        )
        rows = model.budgeted(rows)
        # A score's type says how it is rounded, so two types cannot share a column.
        kinds = {score.kind for side in (model, baseline) for score in side.inputs.scores}
        if self.inputs.strategy.is_local or len(kinds) > 1:
            return self.named(model.of(rows, self.extra), baseline.of(turned(rows)), TOTALS)
        return [self._in_one_scan(rows, model, baseline)]

    def _in_one_scan(self, rows: Relation, model: Measure, baseline: Measure) -> Relation:
        """Returns a row for each group, with its sizes and both models' metrics."""
        both = in_turn(rows)
        if not rows.keys:  # An empty source has totals too, so each side gets a row of NULLs.
            both = union(both, steps(2).select("each_side", {SIDE: "step"}, keys=[SIDE]))
        if model.settings.threshold is not None:
            cuts = pick(column(SIDE), [model.settings.cut, baseline.settings.cut])
            model = replace(model, settings=replace(model.settings, threshold=cuts))
        estimates = model.of(both.stage("rows/classes"), self.extra)
        columns = {name: of_side(name, 0) for name in filter(estimates.if_held, self._sizes)}
        for side, prefix in enumerate(("model_", BASELINE)):
            columns |= {prefix + m.column: of_side(m.column, side) for m in model.metrics}
        return estimates.select("both_models", columns, keys=rows.keys, group=())


def _sides(inputs: Inputs, metrics: tuple[Metric, ...], settings: Settings) -> list[OneOfTwo]:
    """Returns the model's measure and the baseline's, each with its own threshold if it has one."""
    baseline = inputs.columns["in_baseline"]
    sides = []
    for models in (inputs.models, (baseline,)):
        first, *rest = thresholds = [model.threshold for model in models]
        own = pick(column("model"), thresholds) if rest else first
        cut = settings if first is None else replace(settings, threshold=own)
        side = inputs if inputs.predictions else replace(inputs, scores=models)
        sides.append(OneOfTwo(side, tuple(dict.fromkeys(metrics)), cut))
    return sides
