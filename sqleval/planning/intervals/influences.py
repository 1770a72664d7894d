"""Gives each row its influence on each metric, by the metric's file in intervals/influences/.

An influence is how far the metric moves for each unit of weight that the row gains. The rows'
influences, times their weights, add up to zero.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from sqleval.catalog import COUNTS, Metric
from sqleval.ir import stages
from sqleval.ir.expressions import column, parse, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed
from sqleval.planning import confusion
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import slopes, units
from sqleval.planning.intervals.units import Pass
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps import approximation, budgets

FOLDER = "intervals/influences"
# Neither ks nor ece is a smooth function of the rows. They borrow the influence on the AUC and on
# the mean gap, which says how much clusters widen their intervals, but cannot test a difference.
FILES = {"delong": "auc", "logit": "average_precision", "ks": "auc", "ece": "mean"}
FILES |= {"observed": "oe_ratio", "scores": "mean_score"}
BORROWED = ("ks", "ece")
# Rows that agree on these columns have the same influence on any metric of the confusion matrix.
FLAGS = ("flag", "edge_rate", "baseline_flag", "baseline_edge_rate", "reach")
# A row's influence on a ranking metric is made from these, which take a sort to find.
PLACES = ("placement", "level_precision", "level_pos_influence", "level_neg_influence")


def kind(metric: Metric) -> str | None:
    """Returns the name of a metric's file, "formula" if it mixes several, or None."""
    if metric.family in ("threshold", "cost"):
        return "cells"
    if metric.family == "mixed":
        return "formula" if all(map(has_own, metric.leaves)) else None
    return "mean" if metric.loss else FILES.get(metric.interval)


def has_own(metric: Metric) -> bool:
    """Whether a metric has an influence of its own, and so a paired test."""
    return kind(metric) is not None and metric.interval not in BORROWED


def is_found_by_pass(metric: Metric) -> bool:
    """Whether a pass finds the metric's own value, which would otherwise take another sort."""
    return metric.family == "ranking" and has_own(metric)


def pass_of(metric: Metric) -> str | None:
    """Returns the rows that a metric's pass reads: merged cells, or all or labelled scores."""
    if kind(metric) in ("cells", None):
        return kind(metric)
    return "scores" if metric.needs_label or metric.custom else "all_scores"


def passes(
    inputs: Inputs, rows: Relation, flagged: Relation, metrics: Iterable[Metric], settings: Settings
) -> list[Pass]:
    """Returns the passes that give the metrics' influences.

    `flagged` are the observations `rows` once any budget is spent, which takes another scan.
    """
    of_cells, of_all, others = (
        [metric for metric in metrics if pass_of(metric) == name]
        for name in ("cells", "all_scores", "scores")
    )
    # The first pass counts the flags, and a formula may read them.
    is_read = not of_cells or any(kind(metric) == "formula" for metric in others)
    rows, flagged = with_flag(flagged if is_read else rows), with_flag(flagged)
    found = []
    if of_cells or not (of_all or others):
        add = partial(_of_cells, inputs, metrics=of_cells, settings=settings)
        sums = budgets.counts() if budgets.is_spent(flagged) else {}
        found.append(Pass(units.bases(of_cells), _cells(inputs, flagged, of_cells), add, sums=sums))
    if of_all:
        found.append(of_scores(inputs, _all_scored(rows), of_all, settings))
    if others:
        found.append(
            of_scores(inputs, rows.add("scored", where="score is not null"), others, settings)
        )
    return found


def _all_scored(rows: Relation) -> Relation:
    """Returns the rows that have a score, which is in `score` even if they lack a label."""
    sides = [side for side in ("", "baseline_") if f"{side}unlabeled_score" in rows.columns]
    scores = {f"{s}score": f"coalesce({s}score, {s}unlabeled_score)" for s in sides}
    return rows.add("all_scores", scores, where=f"{scores['score']} is not null").stage(
        "rows/classes"
    )


def with_flag(rows: Relation) -> Relation:
    """Adds `flag`, the share of a row that is flagged, unless a budget has done so."""
    if "flag" in rows.columns:
        return rows
    return rows.add("flag_shares", {"flag": "coalesce(flagged::int::double, unlabeled_flag)"})


def _cells(inputs: Inputs, rows: Relation, metrics: Sequence[Metric]) -> Relation:
    """Merges the rows, labelled or not, that no metric of the confusion matrix can tell apart."""
    alike = ["y", *(name for name in FLAGS if name in rows.columns)]
    alike += ["price"] if any(metric.family == "cost" for metric in metrics) else []
    scored = rows.add("scored", where="coalesce(score, unlabeled_score) is not null")
    return units.merged(inputs, scored, alike)


def _of_cells(
    inputs: Inputs, rows: Relation, metrics: Sequence[Metric], settings: Settings
) -> Relation:
    """Adds the influences on metrics of the confusion matrix, from their slopes."""
    formulas = {m.stem: settings.filled(m.tree_with_unlabeled, inputs.lower) for m in metrics}
    if "cost" in formulas:
        formulas["cost"] = stages.load(f"{FOLDER}/prices").columns["priced_errors"]
    reach = rows.if_held("reach") or (1 if settings.budget else None)
    # Under a budget, a case with no label also moves the cut.
    cells = {m.stem: slopes.CELLS if m.counts_unlabeled or reach else COUNTS for m in metrics}

    def with_slopes(totals: Relation) -> Relation:
        priced = totals.stage(f"{FOLDER}/prices") if "cost" in formulas else totals
        found = slopes.of_totals(priced, formulas, inputs.weighted)
        found = slopes.with_displacement(found, formulas, reach) if reach else found
        means = {f"{s}_mean_slope": slopes.mean(slopes.of(s, cells[s])) for s in formulas}
        return found.add("mean_slopes", means, fenced=True)

    def use(stem: str) -> Use:
        flags = {"is_priced": stem == "cost", "counts_unlabeled": cells[stem] == slopes.CELLS}
        values = {"formula": formulas[stem], "classic": settings.classic, **flags}
        return Use(stem, f"{FOLDER}/cells", values)

    flagged = rows.add("unlabeled", {"unlabeled_flag": "case when y is null then flag end"})
    totals = confusion.totals(
        flagged, {"reach": "max(reach)"} if "reach" in rows.columns else {}, True
    )
    beside = inputs.joins.with_totals(totals, with_slopes)
    found = beside.each("influences", map(use, formulas))
    return narrowed(found, rows, formulas, "lightest")


def of_scores(
    inputs: Inputs, rows: Relation, metrics: Sequence[Metric], settings: Settings
) -> Pass:
    """Returns the pass over scored rows for ranking metrics, means, and formulas that name them."""
    leaves = list(dict.fromkeys(leaf for metric in metrics for leaf in metric.leaves))
    ranked = {kind(metric) for metric in leaves if metric.family == "ranking"}

    def placed(rows: Relation) -> Relation:
        found = rows
        if ranked and settings.approximate:
            snapped = approximation.snapped(rows, settings.digits)
            found = inputs.strategy.with_level_counts(snapped, on_a_grid=True)
        elif "average_precision" in ranked:
            found = inputs.strategy.with_level_counts(rows)
        elif ranked:
            found = inputs.strategy.placements(rows)
        return found.select("placed", passed(filter(found.if_held, [*rows.columns, *PLACES])))

    formulas = [metric for metric in metrics if kind(metric) == "formula"]
    add = partial(_of_placed, inputs, leaves=leaves, formulas=formulas, settings=settings)
    return Pass(units.bases(metrics), rows, add, placed=placed)


def _of_placed(
    inputs: Inputs,
    rows: Relation,
    leaves: Sequence[Metric],
    formulas: Sequence[Metric],
    settings: Settings,
) -> Relation:
    """Adds the influences on the `leaves`, and then on the `formulas` that name them."""
    losses = {m.stem: m.loss or sql("gap(y, probability)") for m in leaves if kind(m) == "mean"}
    own = [metric for metric in leaves if kind(metric) not in ("mean", "cells")]
    # The influence that ks borrows is on the AUC's scale, as its range also starts at 0.
    uses = [Use(m.stem, f"{FOLDER}/{kind(m)}", {"lowest": m.low}) for m in own]
    found = of_means(inputs, rows, losses, uses)
    found = narrowed(found, rows, [*losses, *(use.stem for use in uses)])
    if of_cells := [leaf for leaf in leaves if kind(leaf) == "cells"]:
        found = _of_cells(inputs, found, of_cells, settings)
    return _of_formulas(found, formulas) if formulas else found


def of_means(
    inputs: Inputs, rows: Relation, losses: Mapping[str, Expr], others: Iterable[Use] = ()
) -> Relation:
    """Adds the influence on the mean of each loss, and runs `others` that read the same totals."""
    rows = rows.add("losses", {f"{stem}_each": loss for stem, loss in losses.items()})
    sums = {f"{s}_mean_of_each": f"sum(weight * {s}_each) / (sum(pos) + sum(neg))" for s in losses}
    totals = inputs.strategy.beside_rows(rows.stage(f"{FOLDER}/totals", sums))
    return totals.each("influences", [*(Use(stem, f"{FOLDER}/mean") for stem in losses), *others])


def _of_formulas(rows: Relation, metrics: Sequence[Metric]) -> Relation:
    """Adds the influence on each formula by the chain rule, from those on the metrics it names."""
    leaves = {metric.stem: [leaf.stem for leaf in metric.leaves] for metric in metrics}
    formulas = {metric.stem: parse(metric.formula) for metric in metrics}
    variables = sorted({leaf for named in leaves.values() for leaf in named})
    found = slopes.with_slopes(rows.add("unit", {"typical": "0.01"}), formulas, variables)
    chained = {}
    for stem, named in leaves.items():
        for end in ("influence", "switch"):
            by = {f"{leaf}_{end}": column(f"{stem}_by_{leaf}") for leaf in named}
            if parts := {name: slope for name, slope in by.items() if name in rows.columns}:
                chained[f"{stem}_{end}"] = slopes.total(parts)
    return narrowed(found.add("chained", chained), rows, formulas)


def narrowed(found: Relation, rows: Relation, stems: Iterable[str], *more: str) -> Relation:
    """Keeps the columns of `rows` and the influences, so that the rows can be measured again."""
    added = [f"{stem}_{end}" for stem in stems for end in (*units.OF_A_ROW, "mid")]
    kept = [name for name in (*rows.columns, *added, *more) if name in found.columns]
    return found.select("narrowed", passed(kept))
