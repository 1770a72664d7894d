"""contrast: each segment against a reference segment, or against all the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval.arguments import (
    Across,
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    Depth,
    Key,
    MaxFpr,
    MinN,
    Per,
    Shared,
    Threshold,
    Top,
    title,
    whole,
)
from sqleval.catalog import Chosen, Metrics
from sqleval.errors import Error, find_column
from sqleval.ir.expressions import Flag, Items, Parameter, column, sql
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import differences, influences, units
from sqleval.planning.intervals.differences import Figure
from sqleval.planning.measure import Measure
from sqleval.planning.plan import AUDIT, MOMENTS, Output, Plan, Planner, Probe, as_outputs
from sqleval.planning.segments import references, segments
from sqleval.planning.segments.grouping_sets import SET, GroupingSets
from sqleval.planning.segments.segments import PARTS, Named
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps import budgets
from sqleval.verbs import suitability
from sqleval.verbs.evaluate import with_shown_positives
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Arguments, Traits

DEFAULT = ("roc_auc", "flagged_rate", "recall", "fpr", "precision")
ORDER = ("shortfall", SET, *PARTS, "step")


def _empty_metrics(arguments: Arguments) -> str | None:
    if suitability.chooses_cut(arguments):
        return None
    return "the metrics at a threshold are empty, until you pass threshold or top."


@Traits(
    example=f"{ONE_MODEL} --across country,age:25,45",
    keyed_by={"reference": "across"},
    empty_metrics=_empty_metrics,
    result_notices=suitability.untested,
)
def contrast(
    source: Any = None,
    *,
    across: Across = None,
    reference: Annotated[
        Any, "The segment to set the others against, or {column: value}. The default is all rows."
    ] = None,
    depth: Depth = 1,
    min_n: MinN = 30,
    metrics: Metrics = None,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    ci: Confidence = 0.95,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    **shared: Unpack[Shared],
) -> Call:
    """Each segment against a reference or all the rows, with the clearest shortfall first.

    Columns, after the groups:
        across, segment, metric: What the row compares.
        n, positives: The segment's cases, and the positives among them.
        clusters: With cluster, how many of them it holds.
        value, reference_value: The metric in the segment, and in what it is set against.
        difference, difference_low, difference_high: Value less reference, and its interval.
        ratio, ratio_low, ratio_high: Value over reference, and its interval.
        p_value, p_adjusted: The two-sided p-value, alone and with Holm's correction for all rows.

    >>> table = sqleval.contrast(
    ...     "fixtures/loans.parquet", label="defaulted", score="risk", threshold=0.2,
    ...     across=["country", "channel"], ci=0.95, cluster="branch",
    ... )
    >>> table.row(0)[:3]
    ('channel', 'broker', 'roc_auc')
    """
    splits = segments.columns(across, depth)
    confidence = 0.95 if ci is None else ci
    settings = Settings.checked(
        threshold, beta, max_fpr, confidence, False, ci_method, cluster, top, per
    )
    chosen, reason = suitability.select(metrics, shared, threshold, DEFAULT, top)
    for name, metric in chosen:
        if metric.is_count:
            raise Error(f"{name} grows with a segment's size. Contrast a rate, such as recall.")
    least = whole("min_n", 0 if min_n is None else min_n, least=0)
    planner = Contrast(chosen, settings, least, depth, _references(reference, splits))
    return Call(
        source,
        shared,
        planner,
        splits=splits,
        settings=settings,
        probabilities=reason,
        needs_label=suitability.needs_label(chosen),
    )


def _references(reference: Any, columns: list[Key]) -> tuple[str | None, ...]:
    """Returns the text of the reference for each column of `across`, or None where it has none."""
    titles = [title(key) for key in columns] if reference is not None else []
    if not isinstance(reference, Mapping | None):
        if len(columns) > 1:
            raise Error(
                "With several columns, say which holds the reference, as in "
                f'reference={{"{titles[0]}": "{reference}"}}.'
            )
        reference = {titles[0]: reference}
    named = {
        titles.index(find_column(str(k), titles, "across")): v for k, v in (reference or {}).items()
    }
    return tuple(
        references.spelled(named[i], key) if named.get(i) is not None else None
        for i, key in enumerate(columns)
    )


def audit_columns_of(estimates: Relation) -> list[str]:
    """Returns the columns of the estimates that errors and notices read."""
    auc = ["roc_auc_value"] if "roc_auc_value" in estimates.columns else []
    return [*AUDIT, *auc, *MOMENTS]


@dataclass(frozen=True)
class Contrast(Planner):
    chosen: Chosen
    settings: Settings
    min_n: int | Parameter
    depth: int = 1
    references: tuple[str | None, ...] = ()

    def in_plain_sql(self) -> Planner:
        """Without a probe, each value is a segment, and a reference is matched by its text."""
        return self

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        # A number that is named as the reference shows that its column holds codes.
        coded = [i for i, text in enumerate(self.references) if text and text[0] not in "<[>"]
        inputs, values = segments.settled(inputs, probe, len(inputs.splits), coded)
        texts = tuple(
            None if text is None else references.found("reference", text, source, known).text
            for text, source, known in zip(self.references, inputs.splits, values, strict=True)
        )
        return replace(self, references=texts), inputs

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        measure = Measure(inputs, metrics_of(self.chosen), self.settings)
        # The cut is made before the rows are split, and to each segment it is as a threshold.
        unspent = flagged(inputs, rows, self.settings.cut)
        cut = measure.budgeted(unspent)
        places = segments.places(len(inputs.splits), self.depth)
        measure = replace(measure, settings=self.settings.without_budget())
        sets = segments.sets(inputs, cut, places)
        named = segments.names(inputs, places, self.references)
        is_within = not self.settings.classic and not all(x.has_reference for x in named[1:])
        passes = influences.passes(inputs, unspent, cut, measure.metrics, measure.settings)
        by_unit = _units_within_whole(passes, measure.settings, sets) if is_within else None
        # If the units have counted the flags, the totals need not find the cuts again.
        totaled = unspent if by_unit and budgets.are_counted(by_unit) else cut
        estimates, by_unit = measure.measured(totaled, sets=sets, by_unit=by_unit)
        if by_unit and self.settings.clustered:
            estimates = self.through_clusters(inputs, estimates, by_unit, named)
        if is_within:
            estimates = self.within_whole(estimates, named, self.settings.clustered)
        by_rest = bool(self.settings.classic) and not self.settings.clustered
        return self.shown(
            inputs, estimates, differences.figures(self.chosen, estimates), named, by_rest
        )

    @property
    def _bases(self) -> dict[str, str]:
        return units.bases(filter(influences.kind, metrics_of(self.chosen)))

    def through_clusters(
        self, inputs: Inputs, estimates: Relation, by_unit: Relation, named: Items[Named]
    ) -> Relation:
        """Adds how each segment's reference moves with it, through the clusters that they share."""
        roles = {
            "reference_set": f"case when has_reference then {SET} else 0 end",
            "reference_weight": f"case when is_reference or {SET} = 0 then 1.0 else 0.0 end",
        }
        estimates, by_unit = (
            segments.with_names(x, named).add("roles", roles) for x in (estimates, by_unit)
        )
        keys = [*_groups(estimates), "reference_set"]
        weights = dict.fromkeys(self._bases, column("reference_weight"))
        return differences.through_clusters(
            inputs, estimates, by_unit, keys, weights, self.settings
        )

    def within_whole(self, estimates: Relation, named: Items[Named], clustered: Flag) -> Relation:
        """Adds how the figure of all the cases moves with each segment's, which is part of it."""
        rows = segments.with_names(estimates, named)
        return differences.within_whole(rows, _groups(estimates), self._bases, clustered)

    def shown(
        self,
        inputs: Inputs,
        estimates: Relation,
        figures: Items[Figure],
        named: Items[Named],
        by_rest: Flag,
    ) -> Plan:
        """Sets each segment's estimates against its reference's, and tests the differences.

        `by_rest` compares a segment with the rest of the cases, as if those were independent.
        """
        audit_columns = audit_columns_of(estimates) if inputs.scores else list(AUDIT)
        counts = [output.column for output in units.outputs(self.settings)]
        carried = [*audit_columns, *counts, "n_positive", "pos_total", "neg_total"]
        rows = segments.with_names(differences.each_figure(estimates, figures, carried), named)
        keys = _groups(rows)
        beside = (
            rows.keyed(keys)
            .stage("change/whole", by_rest=by_rest)
            .keyed([*keys, SET])
            .stage("change/reference")
        )
        valid = beside.add(
            "valid",
            {
                name: f"case when n_invalid = 0 then {name} end"
                for name in ("value", "reference_value")
            },
        )
        is_segment = sql(f"{SET} > 0 and not is_reference")
        table = ranked(
            differences.tested(valid, self.settings), is_segment, sql("cases"), self.min_n
        )

        outputs = as_outputs("text", "across", "segment", "metric") + as_outputs("int", "n")
        outputs += [Output("positives", "shown_positives", "int"), *units.outputs(self.settings)]
        outputs += as_outputs("float", "value", "reference_value")
        for name in ("difference", "ratio"):
            outputs += as_outputs("float", name, f"{name}_low", f"{name}_high")
        outputs += as_outputs("p", "p_value", "p_adjusted")
        return planned_with(with_shown_positives(inputs, table), outputs, audit_columns)


def _groups(rows: Relation) -> list[str]:
    """Returns the keys of a relation, without those that tell its segments apart."""
    return [key for key in rows.keys if key not in (SET, *PARTS)]


def _units_within_whole(
    passes: Sequence[units.Pass], settings: Settings, sets: GroupingSets
) -> Relation:
    """Returns each segment's units, with the influences on all the cases as their reference."""

    def of_pass(each: units.Pass) -> Relation:
        whole = each.as_reference(each.rows)

        def of_set(split: Relation) -> Relation:
            if split.keys != whole.keys:
                return each.units(each.with_influences(split), settings)
            own = {f"{stem}_influence": f"{stem}_reference_influence" for stem in each.bases}
            return each.units(split.add("all_cases", own), settings)

        return sets.at_once(whole, of_set)

    return units.stacked(list(map(of_pass, passes)))


def ranked(rows: Relation, is_segment: Any, size: Any, min_n: int | Parameter) -> Relation:
    """Marks the segments that are large enough to show, and adds the shortfall that sorts them."""
    return rows.stage("change/shortfalls", is_segment=is_segment, size=size, min_n=min_n)


def planned_with(table: Relation, outputs: list[Output], audit_columns: list[str]) -> Plan:
    """Returns the plan of a table that `ranked` made."""
    audit_columns = [*audit_columns, "statistic", "freedom", "is_small", "is_kept"]
    return Plan(table, outputs, order=ORDER, audit_columns=tuple(audit_columns), kept="is_kept")
