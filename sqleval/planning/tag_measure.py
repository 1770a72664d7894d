"""Plans the metrics of cases that have several tags: of each tag, or of all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqleval.catalog import MULTILABEL, Metric
from sqleval.ir import stages
from sqleval.ir.expressions import column, guard, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed
from sqleval.planning.averaging import Averaging, as_overall, carried, or_if_unpredicted
from sqleval.planning.inputs import tags
from sqleval.planning.inputs.indicators import counted
from sqleval.planning.intervals import averages, units

TAG_COUNTS = "stages/tags/tag_counts"


@dataclass(frozen=True)
class TagMeasure(Averaging):
    """This plans some metrics of one model. Its rows are the observations of `tags.observe`."""

    @property
    def improper(self) -> Expr:
        test = "score is not null and ($lower or not are_probabilities(lowest, highest))"
        return sql(test, lower=self.inputs.lower)

    def _of(self, *families: str) -> tuple[Metric, ...]:
        """An average over the samples takes every metric of each case, and none of each tag."""
        return () if self.average == "samples" else super()._of(*families)

    @property
    def _of_cases(self) -> dict[Metric, Expr]:
        """The metrics that are means over the cases, and what each is a mean of."""
        found = {m: m.loss for m in self.metrics if m.family == MULTILABEL and m.loss}
        if self.average == "samples":
            of_counts = (metric for metric in self.metrics if metric not in found)
            found |= {m: or_if_unpredicted(self.settings.filled(m.tree, False)) for m in of_counts}
        return found

    def _with_case_values(self, rows: Relation) -> Relation:
        """Adds <stem>_each for each mean over the cases, from the case's counts of its tags."""
        pairs = zip(tags.each(self.inputs, "held"), tags.each(self.inputs, "flagged"), strict=True)
        hits = counted(sql("$held and $flagged", held=a, flagged=b) for a, b in pairs)
        counts = rows.add("hits", {"tp": guard("score is not null", hits)}).stage(
            "tags/case_counts", tags=len(self.inputs.tags)
        )
        values = {
            f"{m.stem}_each": guard("score is not null", x) for m, x in self._of_cases.items()
        }
        return counts.select("case_values", passed(rows.columns) | values)

    def tally(self, rows: Relation) -> Relation:
        """Returns a row for each tag. One scan counts them all side by side, and repeats no row."""
        means = {m.column: sql(f"class_average({m.stem}_each, weight)") for m in self._of_cases}
        if self.average == "samples":
            undefined = "total(cases, score is not null and {}_each is null)"
            of_counts = (metric for metric in self.metrics if metric.family != MULTILABEL)
            means |= {f"{m.stem}_undefined": sql(undefined.format(m.stem)) for m in of_counts}
        rows = self._with_case_values(rows)
        whole = rows.stage("totals/confusion", means | {"n_improper": self._n_improper})
        uses = [Use(stem, TAG_COUNTS) for stem in tags.stems(self.inputs)]
        totals = rows.each("totals", uses, whole.columns, group=()).stage(
            "totals/audit", weighted=self.inputs.weighted, labels_differ=False
        )
        lists = {name: tags.each(self.inputs, name) for name in stages.load(TAG_COUNTS).columns}
        each_tag = as_overall(totals, means).unpivot("code", lists)
        return each_tag.select("each_tag", passed([*lists, *carried(each_tag)])).stage("tags/sizes")

    def each_class(self, rows: Relation, tally: Relation, found: Sequence[Metric] = ()) -> Relation:
        return self._of_counts(self._with_scores(rows, tally, found))

    def against_rest(self, rows: Relation) -> Relation:
        return tags.against_rest(self.inputs, rows)

    def _by_unit(self, rows: Relation, constants: Sequence[str]) -> Relation:
        inputs, scored = self.inputs, rows.add("scored", where="score is not null")
        # Cases that hold and flag the same tags have the same influence on a metric of counts.
        alike = [x.name for name in ("held", "flagged") for x in tags.each(inputs, name)]
        cells = units.merged(inputs, scored, ["y", "outcome", "label", "guess", *alike])
        no_scores = {x.name: "1.0" for x in tags.each(inputs, "own_score")}
        numbered = averages.numbered(inputs, self._with_case_values(cells.add("cells", no_scores)))
        counts, means = self.tally(rows).keyed(rows.keys), [m.stem for m in self._of_cases]
        passes = [
            averages.of_tags(inputs, self.against_rest(numbered), counts, self._formulas, means)
        ]
        if metrics := list(filter(averages.has_interval, self._of_scores)):
            passes.append(self._of_copies(scored, metrics))
        return self._stacked_units(passes, constants)

    def where_fit(self, estimates: Relation) -> Relation:
        """Empties the figures that need probabilities, in a group whose scores are something else.

        The default threshold needs them too. One tag's scores may lie within [0, 1] by luck.
        """
        if not self.inputs.scores:
            return estimates

        def is_unfit(metric: Metric) -> bool:
            at_a_cut = metric.family == MULTILABEL or metric.needs_threshold
            return metric.uses("probability") or (at_a_cut and not self.settings.threshold_given)

        ends = ("value", "low", "high", "undefined")
        names = [f"{m.stem}_{end}" for m in filter(is_unfit, self.metrics) for end in ends]
        held = filter(estimates.if_held, names)
        return estimates.add("proper", {x: guard("n_improper = 0", column(x)) for x in held})
