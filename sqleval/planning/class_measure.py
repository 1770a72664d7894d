"""Plans the metrics of many classes: each class against the rest, or all of them at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
from sqleval.ir.graph import Relation, Select, Use, fenced, passed, union
from sqleval.planning import sharing
from sqleval.planning.combine import TOTALS, merge
from sqleval.planning.formulas import Terms, clipped, with_metrics
from sqleval.planning.inputs import classes
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import averages, influences, units
from sqleval.planning.intervals.pairs import BASELINE
from sqleval.planning.intervals.units import Pass
from sqleval.planning.joins import as_windows
from sqleval.planning.measure import Measure, Measured
from sqleval.planning.plan import SIZES
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps.grids import EvenGrid

Average = Literal["macro", "weighted", "micro", None]
OF_COUNTS, OF_ROWS = catalog.MULTICLASS
IMPROPER = "score is not null and not is_distribution(score_sum)"
ERRORS = ("tp", "fn", "fp", "pos_total_square")  # the sums of classes/class_errors.sql
OVERALL = ("n", "n_missing", "n_invalid", "n_improper", *SIZES)  # a whole group's totals
SPELLINGS = {"first_spelling": "min(first_spelling)", "last_spelling": "max(last_spelling)"}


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

    def values(self, rows: Relation) -> Relation:
        """Returns the averages with no intervals, and what a paired test needs of the classes."""
        # A ranking's paired test allows for small classes by its degrees of freedom instead.
        priors = [f"{metric.stem}_prior" for metric in self._ranked]
        return self._in_range(merge(*self._averaged(rows, self.tally(rows)))).without(priors)

    def test_of(self, metric: Metric) -> str | None:
        """Returns the kind of paired test that a metric has, if any."""
        if not averages.has_interval(metric):
            return None
        return "cells" if metric.family in ("threshold", OF_COUNTS) else "mean"

    def tally(self, rows: Relation) -> Relation:
        """Returns the classes' errors and the group's own figures, none of which needs a sort.

        It has a row for each class that occurs in a group, on each of the `classes.sides`, with the
        class's spellings. Its columns overall_<name> are the same throughout a group. A group that
        has no class gets rows with a NULL `code`, so that it is not lost.
        """
        totals, values = self._totals(rows)
        if self.inputs.strategy.is_local:  # In process, plain totals are faster than the cells'.
            overall = self._overall(totals, values)
            figures = _carried(overall)
            no_class = overall.select("no_class", passed(figures) | dict.fromkeys(ERRORS, "0.0"))
            both = union(_errors(rows.stage("classes/cells")), no_class)
            tally: Relation = both.add("beside", {n: f"{x} over ()" for n, x in figures.items()})
        else:  # To save a scan, the totals are taken in each cell, and added up over the cells.
            parts, whole = sharing.in_parts(totals)
            cells = classes.all_cells(totals.inputs[0], parts)
            beside = fenced(as_windows(cells.select("totals", whole, group=())))
            tally = _errors(self._overall(beside, values))
        kept = "code is not null or overall_pos_total + overall_neg_total = 0"
        return tally.add("occupied", where=kept)

    def each_class(self, rows: Relation, tally: Relation, found: Sequence[Metric] = ()) -> Relation:
        """Returns a row for each class of the `tally`, with its one-vs-rest metrics.

        It leaves out the metrics of scores that the caller has `found` in another way.
        """
        sums = {name: f"sum({name})" for name in ERRORS} | _carried(tally)
        sums |= {"spelled": "max(spelled)"} if "spelled" in tally.columns else {}
        errors = tally.select("both_sides", {"code": "code", **sums}, group=["code"])
        counts = errors.stage("classes/class_counts", once=True)
        parts: list[Relation] = [counts.keyed([*rows.keys, "code"])]
        if (metrics := self._of_scores_but(found)) and self.average != "micro":
            parts.append(self._scored(self.against_rest(rows), metrics))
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

    def of_binary(
        self, binary: Relation, metrics: tuple[Metric, ...], settings: Settings
    ) -> Relation:
        """Returns the estimates of binary observations that `against_rest` has made."""
        improper = {"n_improper": f"total(1.0, {IMPROPER})"} if self.inputs.scores else {}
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
            formulas = {metric: _or_if_unpredicted(value) for metric, value in formulas.items()}
        return with_metrics(counts, formulas)

    def _totals(self, rows: Relation) -> tuple[Select, dict[Metric, Expr]]:
        """Returns each group's totals, and the formulas of the metrics that read a whole row."""
        terms, values = Terms(), {}
        for metric in self._of(OF_ROWS):
            formula = fill(metric.tree, classes=len(self.inputs.scores), k=self.k)
            values[metric] = terms.take(formula, metric.stem)
            if needs_probabilities(metric):
                values[metric] = guard("has_probabilities and n_improper = 0", values[metric])
        extra: dict[str, Any] = dict(terms.columns)
        extra["n_improper"] = f"total(1.0, {IMPROPER})" if self.inputs.scores else "0.0"
        if values:
            rows = self._with_standings(rows)
            extra["least_score"] = "min(lowest) filter (where score is not null)"
            extra["most_score"] = "max(highest) filter (where score is not null)"
        return rows.stage("totals/confusion", extra), values

    def _overall(self, totals: Relation, values: Mapping[Metric, Expr]) -> Relation:
        """Adds the sizes, the audit and the metrics in `values`, as overall_<name>."""
        found: Relation = totals.stage(
            "totals/audit", weighted=self.inputs.weighted, labels_differ=False
        )
        if values:
            fit = sql(
                "not $lower and are_probabilities(least_score, most_score)", lower=self.inputs.lower
            )
            found = with_metrics(found.add("guards", {"has_probabilities": fit}), values)
        figures = [*OVERALL, *(metric.column for metric in values)]
        return found.add("overall", {f"overall_{name}": name for name in figures})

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
        if "top_tenth" in read:
            rows = rows.add("as_doubles", {"float32": literal(False)})
            highest = guard("score is not null", column("highest"))
            columns["top_tenth"] = EvenGrid(self.inputs, 11).bin(highest)
            columns["top_probability"] = sql("as_probability($x)", x=highest)
        return rows.add("own_standings", {"own_standing": own}).add("standings", columns)

    def _averaged(
        self, rows: Relation, tally: Relation, found: Sequence[Metric] = ()
    ) -> list[Relation]:
        """Returns relations with a row for each group, that hold its sizes and its averages.

        They lack the values of the ranking metrics that a pass has `found`.
        """
        each_class = self.each_class(rows, tally, found).keyed(rows.keys)
        sums = {name.removeprefix("overall_"): sql(x) for name, x in _carried(tally).items()}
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
                formulas[metric.stem] = self._mean(_or_if_unpredicted(formula))
        return formulas

    def beside_passes(self) -> tuple["ClassMeasure", list[Metric]]:
        """The passes find the value of no average."""
        return self, []

    def passes(self, rows: Relation) -> list[Pass]:
        """Returns the passes that give the rows' influences on the averages."""
        scored = rows.add("scored", where="score is not null")
        found = [averages.of_counts(self.inputs, scored, self._formulas)]
        if self._losses:
            found.append(Pass(dict.fromkeys(self._losses, units.LABELED), scored, self._of_losses))
        if self._ranked:
            found.append(self._of_ranks(scored))
        return found

    def _by_unit(self, rows: Relation, constants: Sequence[str]) -> Relation:
        """Returns each group's units, with the `constants` that the pass of the ranks finds."""
        if not self._ranked or self.inputs.strategy.is_local:
            found = [(each, each.with_influences(each.rows)) for each in self.passes(rows)]
            return units.stacked(
                [each.units(x, self.settings, filter(x.if_held, constants)) for each, x in found]
            )
        # That pass ends with a row for each case, so it saves scans by taking the others along.
        scored = rows.add("scored", where="score is not null")
        losses = {f"{stem}_loss": loss for stem, loss in self._losses.items()}
        with_losses = self._with_standings(scored).add("losses", losses) if losses else scored
        ranks = self._of_ranks(with_losses, {s: column(f"{s}_loss") for s in self._losses})
        cases = ranks.regrouped(ranks.with_influences(ranks.rows))
        cases = averages.with_influences_of_counts(self.inputs, cases, scored, self._formulas)
        bases = dict.fromkeys([*self._formulas, *ranks.bases], units.LABELED)
        return units.by_unit(cases, bases, self.settings, constants)

    def _of_ranks(self, scored: Relation, losses: Mapping[str, Expr] = {}) -> Pass:
        binary = self.against_rest(averages.numbered(self.inputs, scored))
        return averages.of_ranks(
            self.inputs, binary, self._ranked, self.average, self.settings, losses
        )

    @property
    def _losses(self) -> dict[str, Expr]:
        """What each mean over the rows is a mean of, given the rows' standings."""

        def loss(metric: Metric) -> Expr:
            mean = fill(metric.tree, classes=len(self.inputs.scores), k=self.k)
            return extracted(
                mean, lambda x: called(x) == "weighted_avg", lambda x: x.expressions[0]
            )

        means = filter(averages.has_interval, self._of(OF_ROWS))
        return {metric.stem: loss(metric) for metric in means}

    def _of_losses(self, rows: Relation) -> Relation:
        found = influences.of_means(self.inputs, self._with_standings(rows), self._losses)
        return influences.narrowed(found, rows, self._losses)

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


def needs_probabilities(metric: Metric) -> bool:
    """Whether a metric of all the classes at once reads a row's scores as probabilities."""
    return metric.family == OF_ROWS and metric.name != "top_k_accuracy"


def _errors(cells: Relation) -> Relation:
    """Adds up the cells by class and side."""
    sided = classes.sides(cells).keyed([*cells.keys, "side"])
    return sided.stage("classes/class_errors", SPELLINGS | _carried(cells)).keyed(cells.keys)


def _carried(rows: Relation) -> dict[str, str]:
    """Returns the aggregates that keep the figures of the whole group."""
    return {name: f"max({name})" for name in rows.columns if name.startswith("overall_")}


def _or_if_unpredicted(formula: Expr) -> Expr:
    """Gives a formula that divides by the flagged cases a value for a class never predicted."""
    if sql("tp + fp") not in formula.walk():
        return formula
    once = fill(formula, {"fp": sql("tolerance(fn)")})
    return sql("or_if_unpredicted($x, tp + fp, $once)", x=formula, once=once)
