"""Tests the difference between a model and its baseline, which are measured on the same rows.

A pair's rows hold the baseline's columns beside the model's, as baseline_<name>.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sqleval.catalog import Metric
from sqleval.ir.expressions import Flag, column, literal, sql
from sqleval.ir.graph import Relation, Use, passed
from sqleval.planning.combine import TOTALS, merge
from sqleval.planning.formulas import clipped
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import bounds, summaries, units
from sqleval.planning.intervals.units import Pass
from sqleval.planning.settings import Settings

FOLDER = "intervals/differences"
BASELINE = "baseline_"
SIDE = "pair_side"
DIFFERENCE = ("difference", "difference_low", "difference_high")
PAIRED_SIZES = ("n", "n_missing", "n_positive")
# A test reads these sums of units/sums.sql and units/pulls.sql.
SUMS = (
    *("by_row", "pos_by_row", "pull_squares", "swap_squares", "swaps"),
    *("step_squares", "steps", "pos_step_squares", "pos_steps"),
)


class Side(Protocol):
    """This measures one model of a pair, on rows that hold its columns under their plain names."""

    def values(self, rows: Relation) -> Relation:
        """Returns a row for each group, with its sizes and the metrics."""

    def beside_passes(self) -> tuple["Side", Sequence[Metric]]:
        """Returns the metrics whose values the passes find, after a side that measures the rest."""

    def passes(self, rows: Relation) -> list[Pass]:
        """Returns the passes that give the rows' influences on the metrics."""

    def test_of(self, metric: Metric) -> str | None:
        """Returns the `kind` of differences/paired_variances.sql, or None if there is no test."""


def turned(rows: Relation) -> Relation:
    """Swaps each of the model's columns with the baseline's."""
    names = [name for name in rows.columns if BASELINE + name in rows.columns]
    swapped = {name: BASELINE + name for name in names} | {BASELINE + name: name for name in names}
    return rows.add("turned", swapped).stage("rows/classes")


def in_turn(rows: Relation) -> Relation:
    """Repeats a pair's rows for each model, with that model's columns under their plain names.

    The new key SIDE is 0 for the model and 1 for the baseline. One scan then serves them both.
    """
    names = [name for name in rows.columns if BASELINE + name in rows.columns]
    both = rows.unpivot(SIDE, {name: [column(name), column(BASELINE + name)] for name in names})
    return both.without(BASELINE + name for name in names)


def of_side(name: str, side: int) -> str:
    """Returns the aggregate that picks one side's column, from a row for each side."""
    return f"max({name}) filter (where {SIDE} = {side})"


def _with_both_influences(ours: Pass, theirs: Pass) -> Relation:
    """Gives each row the model's influences, and the baseline's as their reference.

    Both models' rows are sorted first, while they have few columns to carry.
    """
    swapped = turned(ours.rows)
    first = theirs.placed(swapped)
    places = {BASELINE + name: name for name in first.columns if name not in swapped.columns}
    placed = ours.placed(turned(first.select("placed_once", passed(swapped.columns) | places)))
    swapped = turned(placed)
    return ours.of_placed(turned(theirs.as_reference(swapped, theirs.of_placed(swapped))))


@dataclass(frozen=True)
class Pairs:
    """This plans the differences in some metrics. Its methods take a pair's rows."""

    inputs: Inputs
    metrics: tuple[Metric, ...]  # Each gets a row, numbered by `metric_number`.
    settings: Settings
    model: Side
    baseline: Side

    @property
    def is_clustered(self) -> Flag:
        return self.settings.clustered

    def across_groups(self, rows: Relation, over: Sequence[str]) -> Relation:
        """Takes the metrics in each group of `over`, for a paired t test across those groups."""
        return self.summary(rows, merge(*self._values(rows.keyed([*rows.keys, *over]))), over)

    def summary(self, rows: Relation, values: Relation, over: Sequence[str]) -> Relation:
        """Does the test of `across_groups`, given both models' values in each group."""
        groups = values.keyed(rows.keys)
        gaps = self._each_metric(groups).add("gaps", {"value": "model_value - baseline_value"})
        means = {
            f"{s}_value": f"sum({s}_value * share) / sum(share)" for s in ("model", "baseline")
        }
        extra = means | {"n": "sum(n)", "widest": "max(widest)"}
        summary = summaries.across(
            self.inputs, rows, gaps, over, self.metrics, self.settings, extra=extra
        )
        tests = {"correction": "0", "null_variance": "variance"}
        return summary.add("variances", tests).stage(f"{FOLDER}/paired_tests", classic=False)

    def across_rows(self, rows: Relation) -> Relation:
        """Takes the metrics over all the rows, for a test whose units are rows or clusters."""
        influences = self.influences(rows)
        bases = {stem: base for each, _ in influences for stem, base in each.bases.items()}
        return self.tested(self.totals(rows, influences), bases)

    def influences(self, rows: Relation) -> list[tuple[Pass, Relation]]:
        """Returns each of the model's passes, and its rows with their influences on differences."""
        passes = zip(self.model.passes(rows), self.baseline.passes(rows), strict=True)
        return [
            (ours, self.of_the_difference(_with_both_influences(ours, theirs), ours.bases))
            for ours, theirs in passes
        ]

    def totals(self, rows: Relation, influences: Sequence[tuple[Pass, Relation]]) -> Relation:
        """Returns a row for each group, with both models' values and the sums of its units."""
        (model, found), (baseline, _) = self.model.beside_passes(), self.baseline.beside_passes()
        mids = {
            f"{side}_{metric.column}": (f"{metric.stem}_{end}", metric)
            for side, end in (("model", "mid"), ("baseline", "reference_mid"))
            for metric in found
        }
        constants = [name for name, _ in mids.values()]
        parts = [
            each.units(both, self.settings, list(filter(both.if_held, constants)))
            for each, both in influences
        ]
        sums = units.added_up(units.stacked(parts), self.settings, constants)
        in_range = {name: clipped(column(mid), m.low, m.high) for name, (mid, m) in mids.items()}
        rest = replace(self, model=model, baseline=baseline)
        return merge(*rest._values(rows), sums.add("ranking_metrics", in_range))

    def of_the_difference(self, rows: Relation, stems: Iterable[str]) -> Relation:
        """Turns the rows' influences on both models' figures into those on their difference."""
        values = {"classic": self.settings.classic}
        return rows.each("differences", [Use(stem, f"{FOLDER}/pair", values) for stem in stems])

    def tested(self, totals: Relation, bases: Mapping[str, str]) -> Relation:
        """Does the test of `across_rows`, given its `totals`."""
        totals = units.counted(totals).without(["z"]) if self.settings.clustered else totals
        values = {
            "weighted": self.inputs.weighted,
            "classic": self.settings.classic,
            "z": self.settings.z,
        }
        sizes = totals.stage("intervals/sizes", **values)
        sizes = sizes if "unseen" in sizes.columns else sizes.add("none_unseen", {"unseen": "0"})

        def prior(metric: Metric) -> object:
            both = [sizes.if_held(f"{side}_{metric.stem}_prior") for side in ("model", "baseline")]
            return sql("greatest($a, $b)", a=both[0], b=both[1]) if all(both) else None

        def own(name: str) -> Callable[[Metric], object]:
            return lambda m: self.model.test_of(m) and sizes.if_held(f"{m.stem}_{name}")

        def freedom(metric: Metric) -> object:
            is_held = self.settings.clustered and metric.stem in bases
            return column(f"{bases[metric.stem]}_freedom") if is_held else None

        each_metric = self._each_metric(
            sizes,
            **{name: own(name) for name in SUMS},
            kind=lambda m: self.model.test_of(m) or "none",
            is_average_precision=lambda m: (
                m.interval == "logit" and self.model.test_of(m) == "ranks"
            ),
            is_accuracy=lambda m: m.stem == "accuracy" and not self.settings.budget,
            whole_size=lambda m: own("cases")(m) or column("whole_size"),
            cluster_freedom=freedom,
            prior=prior,
        )
        flags = {"classic": self.settings.classic, "clustered": self.is_clustered}
        variances = each_metric.stage(f"{FOLDER}/paired_variances", **flags)
        if self.settings.classic is True and not self.settings.clustered:
            quantiles: Relation = variances.add("normal", bounds.independent(self.settings))
        else:
            quantiles = bounds.with_student(variances, "freedom", self.settings)
        return quantiles.stage(f"{FOLDER}/paired_tests", classic=self.settings.classic)

    def differences(self, rows: Relation) -> Relation:
        """Returns a row for each group, with <stem>_difference, its bounds and the sizes."""
        if self.settings.z is None:
            return self.side_by_side(self.gaps(merge(*self._values(rows))), rows.keys)
        return self.side_by_side(self.across_rows(rows), rows.keys)

    def gaps(self, values: Relation) -> Relation:
        """Returns a row for each group and metric, with its difference and no test."""
        return self._each_metric(values).add(
            "gaps", {"difference": "less(model_value, baseline_value)"}
        )

    def side_by_side(self, found: Relation, keys: Sequence[str]) -> Relation:
        """Pivots a row for each metric into the columns that `differences` gives."""
        columns = {f"paired_{name}": f"max({name})" for name in filter(found.if_held, PAIRED_SIZES)}
        for number, metric in enumerate(self.metrics):
            for name in filter(found.if_held, DIFFERENCE):
                columns[f"{metric.stem}_{name}"] = (
                    f"max({name}) filter (where metric_number = {number})"
                )
        return found.select("differences", columns, keys=keys, group=())

    def _values(self, rows: Relation) -> list[Relation]:
        # With many classes, the totals are of a model's own hits and errors, so they differ.
        same = () if "baseline_y" in rows.columns else TOTALS
        return self.named(self.model.values(rows), self.baseline.values(turned(rows)), same)

    def named(self, ours: Relation, theirs: Relation, same: Sequence[str]) -> list[Relation]:
        """Returns each group's sizes and the model's metrics, and then the baseline's metrics.

        The baseline's keep the totals in `same`, by which `merge` sees that both had the same rows.
        """
        own = [f"{metric.stem}_{end}" for metric in self.metrics for end in ("value", "prior")]

        def of(side: str, estimates: Relation, shared: Sequence[str]) -> Relation:
            columns = {f"{side}_{name}": name for name in filter(estimates.if_held, own)}
            return estimates.select(
                f"{side}_metrics", passed(filter(estimates.if_held, shared)) | columns
            )

        return [of("model", ours, self._sizes), of("baseline", theirs, same)]

    @property
    def _sizes(self) -> list[str]:
        """The columns of the estimates that are the same for both models."""
        sizes = [*PAIRED_SIZES, "uf", "uu", "pos_lightest", "neg_lightest", *TOTALS]
        return [*sizes, *(f"{metric.stem}_cases" for metric in self.metrics)]

    def _each_metric(self, totals: Relation, **columns: Callable[[Metric], Any]) -> Relation:
        """Unpivots to a row for each metric, with both models' values and these `columns`."""
        columns |= {
            "model_value": lambda m: column(f"model_{m.column}"),
            "baseline_value": lambda m: column(f"baseline_{m.column}"),
            "widest": lambda m: literal(min(m.high - m.low, 1e100)),
        }
        lists = {name: list(map(of_metric, self.metrics)) for name, of_metric in columns.items()}
        return totals.unpivot("metric_number", lists)
