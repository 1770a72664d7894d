"""Gives the cases that have no label the rate of positives that labelled ones show at their scores.

The rates are those of bins, which pool all the groups. sql/stages/estimate/ has the arithmetic.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqleval.catalog import COUNTS, Metric
from sqleval.ir import stages
from sqleval.ir.expressions import column, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import influences, slopes
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps.distributed_windows import RANGE, range_of
from sqleval.planning.tables import OBSERVATIONS

# These make a bin's two rows, one for each class, into one again.
BIN = ("side", "part", "bin")


def with_rates(inputs: Inputs, rows: Relation) -> Relation:
    """Turns flagged observations into the cells of score_cells.sql, each with its `rate`.

    The call's splits are the strata. Models and classes are never pooled.
    """
    groups = inputs.keys[: len(inputs.keys) - inputs.has_class_key]
    apart = [key for key in rows.keys if key not in groups]
    unclassed = rows.without(stages.load("stages/rows/classes").columns)
    marked = unclassed.stage("estimate/marked").stage("rows/classes").keyed(apart)
    leveled, _ = inputs.strategy.leveled(marked)
    ranged = leveled.add("ranged", {RANGE: range_of("score"), "is_tied": "score = level"})
    cells = ranged.keyed([*rows.keys, *inputs.split_keys]).stage("estimate/score_cells")

    stratum = [*apart, *inputs.split_keys]
    counted = inputs.strategy.windows(cells.keyed(stratum).stage("estimate/labeled_counts"))
    reached = counted.keyed([*stratum, "score"]).stage("estimate/reached")
    binned = reached.keyed([*stratum, "part", "reached"]).stage("estimate/rate_bins")
    return binned.keyed([*stratum, "part", "bin"]).stage("estimate/rates").keyed(rows.keys)


def expected(inputs: Inputs, cells: Relation) -> Relation:
    """Turns each cell into two flagged observations: its expected positives, and its negatives."""
    weights = [
        sql("known_pos + open * coalesce(rate, 0)"),
        sql("known_neg + open * (1 - coalesce(rate, 0))"),
    ]
    both = cells.unpivot("class_side", {"weight": weights}).keyed(cells.keys)
    nothing = sql("null::double")
    columns: dict[str, Expr | str] = dict.fromkeys(OBSERVATIONS.columns, nothing)
    columns |= dict.fromkeys(("missing", "invalid"), literal(False))
    columns |= dict.fromkeys(("cases", "case_weight", "square", "weight"), "weight")
    columns |= dict.fromkeys(("y", "outcome", "is_positive"), "class_side = 0")
    columns |= {
        "score": "case when weight > 0 then score end",
        "is_unscored": inputs.is_unscored(column("score")),
        "flagged": "side = 1",
        "flag": "side",
        "unlabeled_flag": nothing,
        "float32": literal(False),
    }
    for name in stages.load("stages/rows/classes").columns:
        columns.pop(name, None)
    return OBSERVATIONS.checked(both.add("expected", columns, fenced=True).stage("rows/classes"))


def variances(
    inputs: Inputs, cells: Relation, metrics: Sequence[Metric], settings: Settings
) -> Relation:
    """Returns each group's <stem>_variance and <stem>_shift, by the delta method.

    A metric's slope by a bin is how far it moves when a unit of the bin's weight turns positive.
    """
    strata = [*cells.keys, *inputs.split_keys]
    bins = cells.keyed(strata).stage("estimate/group_bins").keyed(cells.keys)
    rows: Relation = expected(inputs, bins).add("scored", where="score is not null")
    of_counts = [metric for metric in metrics if metric.family == "threshold"]
    of_scores = [metric.stem for metric in metrics if metric not in of_counts]
    if of_scores:
        others = [metric for metric in metrics if metric not in of_counts]
        each = influences.of_scores(replace(inputs, weighted=True), rows, others, settings)
        rows = each.with_influences(rows)

    by_bin = {name: f"max({name})" for name in ("doubt", "pull")}
    by_bin |= {"pos": "sum(pos)", "neg": "sum(neg)"}
    for stem in of_scores:
        by_bin[f"{stem}_slope"] = f"sum(case when y then 1 else -1 end * {stem}_influence)"
    group = [*inputs.split_keys, *BIN]
    rejoined = rows.select("bin_slopes", passed(group) | by_bin, group=group)

    sums = {"typical": "1.0"}
    for count, amount, side in zip(COUNTS, ("pos", "neg") * 2, (1, 1, 0, 0), strict=True):
        sums[f"{count}_mid"] = f"total({amount}, side = {side})"
    for name in ("doubt", "pull"):
        sums |= {f"{name}_{side}": f"total({name}, side = {side})" for side in (0, 1)}
    for stem in of_scores:
        sums[f"{stem}_variance"] = f"sum(doubt * {stem}_slope * {stem}_slope)"
        sums[f"{stem}_shift"] = f"sum(pull * {stem}_slope)"
    totals = rejoined.select("doubts", sums, group=())
    formulas = {metric.stem: settings.filled(metric.tree, inputs.lower) for metric in of_counts}
    uses = [Use(stem, "intervals/side_variances") for stem in formulas]
    found = slopes.with_slopes(totals, formulas, COUNTS).each("variances", uses)
    ends = [f"{metric.stem}_{end}" for metric in metrics for end in ("variance", "shift")]
    return found.select("variances", passed(ends))
