"""Gives intervals to confusion matrices that come from a sweep, and not from a group's totals."""

from collections.abc import Sequence

from sqleval.catalog import COUNTS, UNLABELED, Metric
from sqleval.ir.expressions import column
from sqleval.ir.graph import Relation, passed
from sqleval.planning.formulas import with_metrics
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import bounds, closed_forms
from sqleval.planning.settings import Settings

LIGHTEST = ("lightest", "pos_lightest", "neg_lightest")
# With weights, a matrix needs these beside its four counts.
SIZES = (*(f"{cell}_{end}" for cell in COUNTS for end in ("square", "cases")), *LIGHTEST)


def bounded(
    inputs: Inputs, rows: Relation, metrics: Sequence[Metric], settings: Settings, scale: str = "1"
) -> Relation:
    """Adds <stem>_low and <stem>_high, as `evaluate` would give them at each row's `threshold`.

    `scale` names a column by which the numbers of cases are multiplied first.
    """
    totals = {name: f"{name} * {scale}" for name in COUNTS}
    if inputs.weighted:
        totals |= {name: f"{name} * {scale}" for name in SIZES if name not in LIGHTEST}
    else:
        totals |= {name: totals[name[:2]] if name not in LIGHTEST else "1.0" for name in SIZES}
    classes = {"pos_total": "tp + fn", "neg_total": "fp + tn"}
    classes |= {"pos_total_square": "tp_square + fn_square"}
    classes |= {"neg_total_square": "fp_square + tn_square"}
    classes |= {cell + end: "0.0" for cell in UNLABELED for end in ("", "_square")}
    # The columns of the rows wait under other names, as the intervals reuse some of theirs.
    waiting = {f"own_{name}": name for name in rows.columns if name not in rows.keys}
    read = passed(filter(rows.if_held, ["threshold", *LIGHTEST]))
    matrices = rows.select("matrices", waiting | read | totals).add("class_totals", classes)

    formulas = {m: settings.filled(m.tree, inputs.lower, column("threshold")) for m in metrics}
    figures = bounds.independent(settings)
    spreads = closed_forms.spreads(
        with_metrics(matrices, formulas), formulas, figures, inputs.weighted, settings
    )
    ends = passed(metric.stem + end for metric in metrics for end in ("_low", "_high"))
    found = bounds.bounded(spreads, metrics, bool(settings.classic))
    return found.select("bounded", {name: own for own, name in waiting.items()} | ends)
