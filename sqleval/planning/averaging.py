"""Plans the means of binary metrics over classes or tags, each of which is set against the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sqleval import catalog
from sqleval.catalog import COUNTS, Metric
from sqleval.ir.expressions import (
    column,
    fill,
    guard,
    literal,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed
from sqleval.planning.combine import TOTALS, merge
from sqleval.planning.formulas import clipped, with_metrics
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import averages, units
from sqleval.planning.intervals.units import Pass
from sqleval.planning.measure import Measure, Measured
from sqleval.planning.plan import SIZES
from sqleval.planning.settings import Settings

Average = Literal["macro", "weighted", "micro", None]
OF_COUNTS, OF_ROWS = catalog.MULTICLASS
OVERALL = ("n", "n_missing", "n_invalid", "n_improper", *SIZES)  # a whole group's totals


@dataclass(frozen=True)
class Averaging(ABC):
    """This plans some metrics of one model, from observations that have a row for each case."""

    inputs: Inputs
    metrics: tuple[Metric, ...]
    settings: Settings
    average: str | None

    @abstractmethod
    def tally(self, rows: Relation) -> Relation:
        """Returns what the classes' counts are made from, and the group's own figures.

        The latter are the columns overall_<name>, which are the same throughout a group.
        """

    @abstractmethod
    def each_class(self, rows: Relation, tally: Relation, found: Sequence[Metric] = ()) -> Relation:
        """Returns a row for each class of the `tally`, with its one-vs-rest metrics.

        It leaves out the metrics of scores that the caller has `found` in another way.
        """

    @abstractmethod
    def against_rest(self, rows: Relation) -> Relation:
        """Repeats each row for each class, as a binary observation of that class."""

    @abstractmethod
    def _by_unit(self, rows: Relation, constants: Sequence[str]) -> Relation:
        """Returns each group's units, with the `constants` that the pass of the ranks finds."""

    @property
    @abstractmethod
    def improper(self) -> Expr:
        """The test for a case whose scores are not probabilities."""

    @property
    def _n_improper(self) -> Expr:
        return sql("total(1.0, $x)" if self.inputs.scores else "0.0", x=self.improper)

    def _of(self, *families: str) -> tuple[Metric, ...]:
        return tuple(metric for metric in self.metrics if metric.family in families)

    @property
    def _of_scores(self) -> tuple[Metric, ...]:
        return self._of("ranking", "probability", "mixed")

    def _of_scores_but(self, found: Sequence[Metric]) -> tuple[Metric, ...]:
        return tuple(metric for metric in self._of_scores if metric not in found)

    @property
    def _ranked(self) -> list[Metric]:
        return list(filter(averages.has_interval, self._of("ranking")))

    def measured(self, rows: Relation, tally: Relation | None = None) -> Measured:
        """Returns a row for each group with the averages over its classes, and their intervals.

        A caller that has added to the rows' `tally` may pass it in.
        """
        tally = tally or self.tally(rows)
        if self.settings.z is None and not self.settings.clustered:
            return Measured(self._in_range(merge(*self._averaged(rows, tally))))
        # The pass finds the ranking metrics' values, which would otherwise take another sort.
        mids = {metric.column: f"{metric.stem}_mid" for metric in self._ranked}
        by_unit = self._by_unit(rows, list(mids.values()))
        sums = units.added_up(by_unit, self.settings, mids.values()).add("ranking_metrics", mids)
        estimates = self._in_range(merge(*self._averaged(rows, tally, self._ranked), sums))
        return Measured(averages.bounded(estimates, self.metrics, self.settings), by_unit)

    def _with_scores(self, rows: Relation, counts: Relation, found: Sequence[Metric]) -> Relation:
        """Adds the metrics of scores to each class's counts, but for those that are `found`."""
        metrics = self._of_scores_but(found)
        if not metrics or self.average == "micro":
            return counts
        return merge(counts, self._scored(self.against_rest(rows), metrics))

    def _of_copies(
        self, scored: Relation, metrics: Sequence[Metric], losses: Mapping[str, Expr] = {}
    ) -> Pass:
        """Returns the pass for metrics of scores, which reads a case once for each class."""
        binary = self.against_rest(averages.numbered(self.inputs, scored))
        return averages.of_scores(self.inputs, binary, metrics, self.average, self.settings, losses)

    def _stacked_units(self, passes: Sequence[Pass], constants: Sequence[str]) -> Relation:
        found = [(each, each.with_influences(each.rows)) for each in passes]
        return units.stacked(
            [each.units(x, self.settings, filter(x.if_held, constants)) for each, x in found]
        )

    def of_binary(
        self, binary: Relation, metrics: tuple[Metric, ...], settings: Settings
    ) -> Relation:
        """Returns the estimates of binary observations that `against_rest` has made."""
        improper = {"n_improper": self._n_improper} if self.inputs.scores else {}
        estimates = Measure(self.inputs, metrics, settings).of(binary, improper)
        unfit = (metric.column for metric in metrics if metric.uses("probability") and improper)
        return estimates.add("proper", {x: guard("n_improper = 0", column(x)) for x in unfit})

    def _scored(self, binary: Relation, metrics: tuple[Metric, ...]) -> Relation:
        """Returns the ranking and probability metrics of binary observations."""
        estimates = self.of_binary(binary, metrics, self.settings.without_intervals())
        kept = [*(metric.column for metric in metrics), *TOTALS, "pos_total_square"]
        return estimates.select("scored", passed(kept))

    def _of_counts(self, counts: Relation) -> Relation:
        formulas = {m: self.settings.filled(m.tree, lower=False) for m in self._of("threshold")}
        if self.average in ("macro", "weighted"):
            formulas = {metric: or_if_unpredicted(value) for metric, value in formulas.items()}
        return with_metrics(counts, formulas)

    def _averaged(
        self, rows: Relation, tally: Relation, found: Sequence[Metric] = ()
    ) -> list[Relation]:
        """Returns relations with a row for each group, that hold its sizes and its averages.

        They lack the values of the ranking metrics that a pass has `found`.
        """
        each_class = self.each_class(rows, tally, found).keyed(rows.keys)
        sums = {name.removeprefix("overall_"): sql(x) for name, x in carried(tally).items()}
        sums["n_classes"] = sql("total(1.0, code is not null)")
        is_weighted = self.average == "weighted"
        sums |= {m.column: fill(m.tree, weighted=is_weighted) for m in self._of(OF_COUNTS)}
        if self.average == "micro":
            pooled = sums | {count: sql(f"sum({count})") for count in COUNTS}
            parts = [self._of_counts(each_class.select("pooled", pooled, group=()))]
            if metrics := self._of_scores_but(found):
                ranked = self._scored(self.against_rest(rows).keyed(rows.keys), metrics)
                parts.append(ranked.without(SIZES))
            return parts
        # What follows asks only which classes have these metrics, so any value stands in for them.
        stand_ins = {m.column: guard(averages.is_defined(m), literal(0.0)) for m in found}
        for metric in self._of("threshold") + self._of_scores:
            value = column(metric.column)
            if metric not in found:
                sums[metric.column] = self._mean(value)
            sums[f"{metric.stem}_undefined"] = sql(
                "total(1.0, $x is null and code is not null)", x=value
            )
        return [self._with_priors(each_class.add("ranked", stand_ins), sums)]

    def _mean(self, value: Expr) -> Expr:
        share = sql("tp + fn" if self.average == "weighted" else "1.0")
        return sql("class_average($x, $share)", x=value, share=share)

    def _in_range(self, estimates: Relation) -> Relation:
        """Clips the metrics, which a group with no class lacks. An empty source has sizes of 0."""
        final = {
            m.column: guard("n_classes > 0", clipped(column(m.column), m.low, m.high))
            for m in self.metrics
        }
        final |= {name: sql(f"coalesce({name}, 0)") for name in OVERALL}
        return estimates.add("in_range", final)

    @property
    def _formulas(self) -> dict[str, Expr]:
        """The metrics of the classes' counts, as aggregates over a row for each class."""
        overall = filter(averages.has_interval, self._of(OF_COUNTS))
        formulas = {metric.stem: fill(metric.tree, weighted=False) for metric in overall}
        for metric in self._of("threshold"):
            formula = self.settings.filled(metric.tree, lower=False)
            if self.average == "micro":
                formulas[metric.stem] = fill(formula, {c: sql(f"sum({c})") for c in COUNTS})
            else:
                formulas[metric.stem] = self._mean(or_if_unpredicted(formula))
        return formulas

    def _with_priors(self, each_class: Relation, sums: dict[str, Expr]) -> Relation:
        """Takes the `sums` over the classes and, for intervals, the priors of small ones."""
        uses: list[Use] = []
        if self.settings.z is not None:
            formulas = {stem: x for stem, x in self._formulas.items() if stem != "accuracy"}
            each_class, priors = averages.priors_of_counts(each_class, formulas)
            is_weighted = self.average == "weighted"
            each_class, uses = averages.priors_of_ranks(each_class, self._ranked, is_weighted)
            sums = sums | priors
        return each_class.each("averaged", uses, sums, group=())


def as_overall(totals: Relation, more: Iterable[str]) -> Relation:
    """Adds a group's sizes, its audit and the columns `more`, as overall_<name>."""
    return totals.add("overall", {f"overall_{name}": name for name in (*OVERALL, *more)})


def carried(rows: Relation) -> dict[str, str]:
    """Returns the aggregates that keep the figures of the whole group."""
    return {name: f"max({name})" for name in rows.columns if name.startswith("overall_")}


def or_if_unpredicted(formula: Expr) -> Expr:
    """Gives a formula that divides by the flagged cases a value for a class never predicted."""
    if sql("tp + fp") not in formula.walk():
        return formula
    once = fill(formula, {"fp": sql("tolerance(fn)")})
    return sql("or_if_unpredicted($x, tp + fp, $once)", x=formula, once=once)
