"""Plans the metrics of many classes: each class against the rest, or all of them at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from sqleval import catalog
from sqleval.catalog import Metric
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
from sqleval.ir.graph import Relation, Select, fenced, passed, union
from sqleval.planning import sharing
from sqleval.planning.averaging import OF_COUNTS, OF_ROWS, Averaging, as_overall, carried
from sqleval.planning.combine import merge
from sqleval.planning.formulas import Terms, with_metrics
from sqleval.planning.inputs import classes
from sqleval.planning.intervals import averages, influences, units
from sqleval.planning.intervals.pairs import BASELINE
from sqleval.planning.intervals.units import Pass
from sqleval.planning.joins import as_windows
from sqleval.planning.sweeps.grids import EvenGrid

IMPROPER = "score is not null and not is_distribution(score_sum)"
ERRORS = ("tp", "fn", "fp", "pos_total_square")  # the sums of classes/class_errors.sql
SPELLINGS = {"first_spelling": "min(first_spelling)", "last_spelling": "max(last_spelling)"}


@dataclass(frozen=True)
class ClassMeasure(Averaging):
    """This plans some metrics of one model. Its rows are the observations of `classes.observe`."""

    k: int = 2

    @property
    def improper(self) -> Expr:
        return sql(IMPROPER)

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
        """Returns a row for each class that occurs in a group, on each of the `classes.sides`.

        It has the class's errors and spellings. A group that has no class gets rows with a NULL
        `code`, so that it is not lost.
        """
        totals, values = self._totals(rows)
        if self.inputs.strategy.is_local:  # In process, plain totals are faster than the cells'.
            overall = self._overall(totals, values)
            figures = carried(overall)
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
        sums = {name: f"sum({name})" for name in ERRORS} | carried(tally)
        sums |= {"spelled": "max(spelled)"} if "spelled" in tally.columns else {}
        errors = tally.select("both_sides", {"code": "code", **sums}, group=["code"])
        counts = errors.stage("classes/class_counts", once=True)
        parts = [self._with_scores(rows, counts.keyed([*rows.keys, "code"]), found)]
        if any(metric.name == "roc_auc_ovo" for metric in self._of(OF_COUNTS)):
            even = {"weight": "weight / sum(pos + neg) over ()"}
            balanced = rows.add("balanced", even, keys=(*rows.keys, "label")).keyed(rows.keys)
            aucs = {"balanced_auc": balanced, "rest_auc": rows}
            for name in aucs if self.average == "weighted" else ["balanced_auc"]:
                auc = self._scored(self.against_rest(aucs[name]), (catalog.find("roc_auc"),))
                parts.append(auc.select("pairwise", {name: "roc_auc_value"}))
        return self._of_counts(merge(*parts).add("seen", where="tp is not null"))

    def against_rest(self, rows: Relation) -> Relation:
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

    def _totals(self, rows: Relation) -> tuple[Select, dict[Metric, Expr]]:
        """Returns each group's totals, and the formulas of the metrics that read a whole row."""
        terms, values = Terms(), {}
        for metric in self._of(OF_ROWS):
            formula = fill(metric.tree, classes=len(self.inputs.scores), k=self.k)
            values[metric] = terms.take(formula, metric.stem)
            if needs_probabilities(metric):
                values[metric] = guard("has_probabilities and n_improper = 0", values[metric])
        extra: dict[str, Any] = dict(terms.columns)
        extra["n_improper"] = self._n_improper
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
        return as_overall(found, [metric.column for metric in values])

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
            found.append(self._of_copies(scored, self._ranked))
        return found

    def _by_unit(self, rows: Relation, constants: Sequence[str]) -> Relation:
        if not self._ranked or self.inputs.strategy.is_local:
            return self._stacked_units(self.passes(rows), constants)
        # That pass ends with a row for each case, so it saves scans by taking the others along.
        scored = rows.add("scored", where="score is not null")
        losses = {f"{stem}_loss": loss for stem, loss in self._losses.items()}
        with_losses = self._with_standings(scored).add("losses", losses) if losses else scored
        carried_losses = {stem: column(f"{stem}_loss") for stem in self._losses}
        ranks = self._of_copies(with_losses, self._ranked, carried_losses)
        cases = ranks.regrouped(ranks.with_influences(ranks.rows))
        cases = averages.with_influences_of_counts(self.inputs, cases, scored, self._formulas)
        bases = dict.fromkeys([*self._formulas, *ranks.bases], units.LABELED)
        return units.by_unit(cases, bases, self.settings, constants)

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


def needs_probabilities(metric: Metric) -> bool:
    """Whether a metric of all the classes at once reads a row's scores as probabilities."""
    return metric.family == OF_ROWS and metric.name != "top_k_accuracy"


def _errors(cells: Relation) -> Relation:
    """Adds up the cells by class and side."""
    sided = classes.sides(cells).keyed([*cells.keys, "side"])
    return sided.stage("classes/class_errors", SPELLINGS | carried(cells)).keyed(cells.keys)
