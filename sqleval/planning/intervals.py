"""Gives each metric its interval. The formulas are macros of sql/intervals/."""

from collections.abc import Iterable, Mapping

from sqlglot import exp

from sqleval.catalog import COUNTS, Metric
from sqleval.ir.expressions import Flag, Number, all_of, column, fill, guard, joined, names, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation
from sqleval.planning.formulas import clipped

CLASSES = {"tp": "pos_total", "fn": "pos_total", "fp": "neg_total", "tn": "neg_total"}
STEPS = {
    "slopes": "How each formula changes with each count, for the delta method.",
    "spreads": "A variance, or the number of cases behind a share.",
    "margins": "Wilson's for shares and counts, and otherwise Wald's.",
    "factors": "A ratio's margin is taken on the log scale, and average precision's on the logit.",
    "intervals": "The ends, within each metric's range.",
}
Parts = dict[str, dict[str, Expr]]  # for some of STEPS, a metric's columns without its stem


def slopes(metric: Metric, formula: Expr) -> dict[str, Expr]:
    """Columns <stem>_by_<count>, on rows that have those of intervals/nudges.sql."""
    return {
        f"{metric.stem}_by_{count}": sql(
            "slope($count, $above, $below)",
            count=column(count),
            above=fill(formula, {count: column(f"{count}_up")}),
            below=fill(formula, {count: column(f"{count}_down")}),
        )
        if count in names(formula)
        else sql("0.0")
        for count in COUNTS
    }


def delta_variance(slope_by_cell: Mapping[str, Expr]) -> Expr:
    """A cell is a column of weight, beside which is <cell>_square."""
    spread = [sql(f"cell_spread({c}_square, $slope)", slope=s) for c, s in slope_by_cell.items()]
    drift = [sql(f"cell_drift({c}, $slope)", slope=s) for c, s in slope_by_cell.items()]
    return sql(
        "delta_variance($spread, $drift, lightest, whole)",
        spread=joined(exp.Add, spread, 0.0),
        drift=joined(exp.Add, drift, 0.0),
    )


def mean_variance(value: Expr, mean: Expr) -> Expr:
    """The variance of the weighted mean of a value on each row."""
    sums = "sum(square * power($x, 2)), sum(square * $x)"
    return sql(f"mean_variance($mean, whole, {sums}, whole_square)", x=value, mean=mean)


def bounded(
    estimates: Relation,
    formulas: Mapping[Metric, Expr],
    variances: Mapping[Metric, Expr],
    z: Number,
    weighted: Flag,
) -> Relation:
    """Adds <stem>_low and <stem>_high, which are NULL for a metric that has no method."""
    steps: dict[str, dict[str, Expr]] = {name: {} for name in STEPS}
    for metric, formula in formulas.items():
        if metric.interval == "wilson" or metric.is_count:
            parts = _wilson(metric, formula, weighted)
        elif metric.family == "threshold":
            steps["slopes"] |= slopes(metric, formula)
            parts = _wald(metric, _by_cells(metric, formula, weighted))
        elif metric in variances:
            parts = _wald(metric, variances[metric])
        else:
            parts = {"intervals": dict.fromkeys(["low", "high"], sql("null::double"))}
        for step, columns in parts.items():
            steps[step] |= {f"{metric.stem}_{name}": node for name, node in columns.items()}
    rows = estimates.stage("intervals/nudges", z=z, weighted=weighted)
    for name, comment in STEPS.items():
        rows = rows.add(name, steps[name], comment=comment)
    return rows


def _typical(counts: Iterable[str], weighted: Flag) -> Expr:
    """The weight of a typical case in these cells."""
    cells = sorted(counts)
    sums = [
        " + ".join(name + end for name in group)
        for group in (cells, sorted({CLASSES[cell] for cell in cells}))
        for end in ("", "_square")
    ]
    typical = f"coalesce(typical({', '.join(sums)}), lightest)"
    return sql(f"case when $weighted then {typical} else 1.0 end", weighted=weighted)


def _wilson(metric: Metric, formula: Expr, weighted: Flag) -> Parts:
    """A count is the share of the population that was sampled into its cells, times `scale`."""
    value = share = column(metric.column)
    scale = sql("1")
    if metric.is_count:
        size = sql("whole / lightest")
        scale = sql("$weight * $size", weight=_typical(names(formula), weighted), size=size)
        share = sql("$x / $scale", x=value, scale=scale)
    else:
        part, whole = names(formula.this), formula.expression
        size = sql(
            "case when $weighted then effective_size($x, $whole, $inside, $outside)"
            " else $whole end",
            weighted=weighted,
            x=value,
            whole=whole,
            inside=_typical(part, weighted),
            outside=_typical(names(whole) - part, weighted),
        )
    p, n, reach, times = (f"{metric.stem}_{name}" for name in ("share", "size", "reach", "scale"))
    ends = {"low": f"wilson_low({p}, {n}, {reach})", "high": f"wilson_high({n}, z, {reach})"}
    return {
        "spreads": {"share": share, "size": size, "scale": scale},
        "margins": {"reach": sql(f"wilson_reach({p}, {n}, z)")},
        "intervals": {end: sql(f"{bound} * {times}") for end, bound in ends.items()},
    }


def _by_cells(metric: Metric, formula: Expr, weighted: Flag) -> Expr:
    seen = "not $weighted or is_seen($cell, $typical, lightest)"
    conditions = tuple(
        sql(seen, weighted=weighted, cell=column(cell), typical=_typical([cell], weighted))
        for cell in sorted(names(formula))
    )
    cells = [cell for cell in COUNTS if cell in names(formula)]
    variance = delta_variance({cell: column(f"{metric.stem}_by_{cell}") for cell in cells})
    return guard(all_of(conditions), variance)


def _wald(metric: Metric, variance: Expr) -> Parts:
    x, v, margin, factor = (f"{metric.stem}_{n}" for n in ("value", "variance", "margin", "factor"))
    width = f"wald_margin({v}, z)" if metric.interval == "delong" else f"delta_margin({x}, {v}, z)"
    parts = {"spreads": {"variance": variance}, "margins": {"margin": sql(width)}}
    least, most = metric.low, metric.high
    if metric.interval == "logit":
        parts["factors"] = {"factor": sql(f"factor({margin}, {x} * (1 - {x}))")}
        low, high = sql(f"odds_low({x}, {factor})"), sql(f"odds_high({x}, {factor})")
    elif metric.interval == "log":
        parts["factors"] = {"factor": sql(f"factor({margin}, {x})")}
        low, high = sql(f"{x} / {factor}"), clipped(sql(f"{x} * {factor}"), high=most)
    else:
        low, high = (
            clipped(sql(f"{x} - {margin}"), low=least),
            clipped(sql(f"{x} + {margin}"), high=most),
        )
    return parts | {"intervals": {"low": low, "high": high}}
