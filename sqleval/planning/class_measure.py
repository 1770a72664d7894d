"""Plans the metrics of many classes: each class against the rest, or all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from sqlglot import exp

from sqleval import catalog
from sqleval.catalog import COUNTS, Metric
from sqleval.ir.expressions import (
    called,
    column,
    extracted,
    fill,
    guard,
    joined,
    literal,
    names,
    pick,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed
from sqleval.planning.combine import TOTALS, merge
from sqleval.planning.formulas import Terms, clipped, with_metrics
from sqleval.planning.inputs import classes
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import averages, influences, units
from sqleval.planning.intervals.pairs import BASELINE
from sqleval.planning.intervals.units import Pass
from sqleval.planning.measure import Measure, Measured
from sqleval.planning.plan import SIZES
from sqleval.planning.settings import Settings

Average = Literal["macro", "weighted", "micro", None]
OF_COUNTS, OF_ROWS = catalog.MULTICLASS
IMPROPER = "score is not null and not is_distribution(score_sum)"


@dataclass(frozen=True)
class ClassMeasure:
    """This plans some metrics of one model. Its rows are the observations of `classes.observe`."""

    inputs: Inputs
    metrics: tuple[Metric, ...]
    settings: Settings
    average: Average
    k: int = 2

    def _of(self, *families: str) -> tuple[Metric, ...]:
        return tuple(metric for metric in self.metrics if metric.family in families)

    @property
    def _of_scores(self) -> tuple[Metric, ...]:
        return self._of("ranking", "probability", "mixed")

    @property
    def _ranked(self) -> list[Metric]:
        return list(filter(averages.has_interval, self._of("ranking")))

    def measured(self, rows: Relation) -> Measured:
        """Returns a row for each group with the averages over its classes, and their intervals."""
        each_class = self.each_class(rows).keyed(rows.keys)
        parts = [self.overall(rows), *self._averaged(rows, each_class)]
        by_unit = None
        if self.settings.z is not None or self.settings.clustered:
            passes = self.passes(rows)
            by_unit = units.stacked(
                [p.units(p.with_influences(p.rows), self.settings) for p in passes]
            )
            parts.append(units.added_up(by_unit, self.settings))
        estimates = self._in_range(merge(*parts))
        if by_unit:
            estimates = averages.bounded(estimates, self.metrics, self.settings)
        return Measured(estimates, by_unit)

    def values(self, rows: Relation) -> Relation:
        """Returns the averages with no intervals, and what a paired test needs of the classes."""
        each_class = self.each_class(rows).keyed(rows.keys)
        parts = [self.overall(rows), *self._averaged(rows, each_class)]
        # A ranking's paired test allows for small classes by its degrees of freedom instead.
        priors = [f"{metric.stem}_prior" for metric in self._ranked]
        return self._in_range(merge(*parts)).without(priors)

    def test_of(self, metric: Metric) -> str | None:
        """Returns the kind of paired test that a metric has, if any."""
        if not averages.has_interval(metric):
            return None
        return "cells" if metric.family in ("threshold", OF_COUNTS) else "mean"

    def each_class(self, rows: Relation) -> Relation:
        """Returns a row for each class that occurs in a group, with its one-vs-rest metrics."""
        counts = classes.counts(rows.stage("classes/cells"))
        parts: list[Relation] = [counts.keyed([*rows.keys, "code"])]
        if self._of_scores and self.average != "micro":
            parts.append(self._scored(self.against_rest(rows), self._of_scores))
        if any(metric.name == "roc_auc_ovo" for metric in self._of(OF_COUNTS)):
            even = {"weight": "weight / sum(pos + neg) over ()"}
            balanced = rows.add("balanced", even, keys=(*rows.keys, "label")).keyed(rows.keys)
            aucs = {"balanced_auc": balanced, "rest_auc": rows}
            for name in aucs if self.average == "weighted" else ["balanced_auc"]:
                auc = self._scored(self.against_rest(aucs[name]), (catalog.find("roc_auc"),))
                parts.append(auc.select("pairwise", {name: "roc_auc_value"}))
        return self._of_counts(merge(*parts).add("seen", where="tp is not null"))

    def against_rest(self, rows: Relation) -> Relation:
        """Repeats each row for each class, as a binary observation of that class."""
        sides = [side for side in ("", BASELINE) if f"{side}y" in rows.columns]
        places = range(len(self.inputs.scores))
        own = {f"{side}own": [column(f"{side}score_{i}") for i in places] for side in sides}
        binary = {
            f"{side}score": guard("score is not null", column(f"{side}own")) for side in sides
        }
        binary |= {
            "y": guard("y is not null", sql("label = code")),
            "flagged": sql("guess = code"),
            "unlabeled_flag": sql("null::double"),  # A class's counts are of labelled cases.
            "float32": literal(False),
        }
        each = rows.unpivot("code", own).without([f"{BASELINE}y"])
        return each.add("against_rest", binary).stage("rows/classes")

    def _scored(self, binary: Relation, metrics: tuple[Metric, ...]) -> Relation:
        """Returns the ranking and probability metrics of binary observations."""
        bare = self.settings.without_intervals()
        improper = {"n_improper": f"total(1.0, {IMPROPER})"}
        estimates = Measure(self.inputs, metrics, bare).of(binary, improper)
        values = {
            m.column: guard("n_improper = 0", column(m.column))
            if m.uses("probability")
            else column(m.column)
            for m in metrics
        }
        return estimates.select("scored", values | passed([*TOTALS, "pos_total_square"]))

    def _of_counts(self, counts: Relation) -> Relation:
        formulas = {m: self.settings.filled(m.tree, lower=False) for m in self._of("threshold")}
        if self.average in ("macro", "weighted"):
            formulas = {metric: _or_if_unpredicted(value) for metric, value in formulas.items()}
        return with_metrics(counts, formulas)

    def overall(self, rows: Relation) -> Relation:
        """Returns each group's sizes, and the metrics that need all of a row's class scores."""
        terms, values = Terms(), {}
        for metric in self._of(OF_ROWS):
            formula = fill(metric.tree, classes=len(self.inputs.scores), k=self.k)
            values[metric] = terms.take(formula, metric.stem)
            if metric.name in catalog.read("probability"):
                values[metric] = guard("has_probabilities and n_improper = 0", values[metric])
        extra: dict[str, Any] = dict(terms.columns)
        if values:
            rows = self._with_standings(rows)
            extra["n_improper"] = f"total(1.0, {IMPROPER})"
            extra["least_score"] = "min(lowest) filter (where score is not null)"
            extra["most_score"] = "max(highest) filter (where score is not null)"
        totals: Relation = rows.stage("totals/confusion", extra)
        if values:
            fit = sql(
                "not $lower and are_probabilities(least_score, most_score)", lower=self.inputs.lower
            )
            totals = with_metrics(totals.add("guards", {"has_probabilities": fit}), values)
        return totals.select(
            "overall", passed(["n", "n_missing", *SIZES, *(m.column for m in values)])
        )

    def _with_standings(self, rows: Relation) -> Relation:
        """Adds each row's squared error, and how many classes beat or tie with the true one."""
        scores = [column(f"score_{i}") for i in range(len(self.inputs.scores))]
        standings = [column(name) for name in classes.standing_names(self.inputs)]
        own = pick(column("label"), standings) if self.inputs.logits else column("score")

        def over_classes(each: str, values: Sequence[Expr]) -> Expr:
            parts = [sql(each, x=value, i=i) for i, value in enumerate(values)]
            return guard("score is not null", joined(exp.Add, parts))

        gap = "power((label = $i)::int - as_probability($x), 2)"
        sums = {
            "squared_gaps": (gap, scores),
            "classes_above": ("($x > own_standing)::int::double", standings),
            "classes_tied": ("($x = own_standing)::int::double", standings),
        }
        # With many classes each of these is long, so one that no metric reads is not built.
        read = names(*(metric.tree for metric in self._of(OF_ROWS)))
        columns = {name: over_classes(*each) for name, each in sums.items() if name in read}
        return rows.add("own_standings", {"own_standing": own}).add("standings", columns)

    def _averaged(self, rows: Relation, each_class: Relation) -> list[Relation]:
        """Returns relations with a row for each group, that hold the averages over its classes."""
        sums = {
            "n_classes": sql("sum(1.0)"),
            "pos_total": sql("sum(tp)"),
            "neg_total": sql("sum(fn)"),
        }
        is_weighted = self.average == "weighted"
        sums |= {m.column: fill(m.tree, weighted=is_weighted) for m in self._of(OF_COUNTS)}
        if self.average == "micro":
            pooled = sums | {count: sql(f"sum({count})") for count in COUNTS}
            parts = [self._of_counts(each_class.select("pooled", pooled, group=()))]
            if self._of_scores:
                ranked = self._scored(self.against_rest(rows).keyed(rows.keys), self._of_scores)
                parts.append(ranked.without(SIZES))
            return parts
        for metric in self._of("threshold") + self._of_scores:
            value = column(metric.column)
            sums[metric.column] = self._mean(value)
            sums[f"{metric.stem}_undefined"] = sql("total(1.0, $x is null)", x=value)
        return [self._with_priors(each_class, sums)]

    def _mean(self, value: Expr) -> Expr:
        share = sql("tp + fn" if self.average == "weighted" else "1.0")
        return sql("class_average($x, $share)", x=value, share=share)

    def _in_range(self, estimates: Relation) -> Relation:
        final = {m.column: clipped(column(m.column), m.low, m.high) for m in self.metrics}
        counts = ["n_classes", *(f"{metric.stem}_undefined" for metric in self.metrics)]
        final |= {name: sql(f"coalesce({name}, 0)") for name in counts if name in estimates.columns}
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
                formulas[metric.stem] = self._mean(_or_if_unpredicted(formula))
        return formulas

    def beside_passes(self) -> tuple["ClassMeasure", list[Metric]]:
        """The passes find the value of no average."""
        return self, []

    def passes(self, rows: Relation) -> list[Pass]:
        """Returns the passes that give the rows' influences on the averages."""
        scored = rows.add("scored", where="score is not null")
        found = [averages.of_counts(self.inputs, scored, self._formulas)]
        if means := self._of(OF_ROWS):
            stems = dict.fromkeys((metric.stem for metric in means), units.LABELED)
            found.append(Pass(stems, scored, partial(self._with_losses, means)))
        if self._ranked:
            binary = self.against_rest(averages.numbered(scored))
            found.append(
                averages.of_ranks(self.inputs, binary, self._ranked, self.average, self.settings)
            )
        return found

    def _with_losses(self, means: Sequence[Metric], rows: Relation) -> Relation:
        def loss(metric: Metric) -> Expr:
            mean = fill(metric.tree, classes=len(self.inputs.scores), k=self.k)
            return extracted(
                mean, lambda x: called(x) == "weighted_avg", lambda x: x.expressions[0]
            )

        losses = {metric.stem: loss(metric) for metric in means}
        found = influences.of_means(self.inputs, self._with_standings(rows), losses)
        return influences.narrowed(found, rows, losses)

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


def _or_if_unpredicted(formula: Expr) -> Expr:
    """Gives a formula that divides by the flagged cases a value for a class never predicted."""
    if sql("tp + fp") not in formula.walk():
        return formula
    once = fill(formula, {"fp": sql("tolerance(fn)")})
    return sql("or_if_unpredicted($x, tp + fp, $once)", x=formula, once=once)
