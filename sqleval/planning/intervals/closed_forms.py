"""Gives a metric its variance by row from its group's totals, with no second pass over the rows.

This is the tuned plan of `influences` and `units`. A share gets its effective sample size instead.
"""

from collections.abc import Iterable, Mapping, Sequence

from sqlglot import exp

from sqleval.catalog import COUNTS, Metric
from sqleval.ir.expressions import Flag, all_of, column, guard, joined, literal, names, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation
from sqleval.planning.intervals import bounds, slopes
from sqleval.planning.intervals.slopes import Slopes
from sqleval.planning.settings import Settings

# Each cell's class has its total weight in this column.
CLASSES = {"tp": "pos_total", "fn": "pos_total", "fp": "neg_total", "tn": "neg_total"}
CLASSES |= {"uf": "uf", "uu": "uu"}


def mean_variance(value: Expr, mean: Expr) -> Expr:
    """Builds the variance of `mean`, the weighted mean of a `value` on each row."""
    sums = "sum(square * power($x, 2)), sum(square * $x)"
    return sql(f"mean_variance($mean, whole, {sums}, whole_square)", x=value, mean=mean)


def spreads(
    estimates: Relation,
    formulas: Mapping[Metric, Expr],
    figures: Mapping[str, Expr],
    weighted: Flag,
    settings: Settings,
) -> Relation:
    """Adds the columns that the methods read, as if the rows were independent.

    Those of the threshold metrics in `formulas` are built here, and `figures` holds those of the
    other metrics.
    """
    classic, columns = settings.classic, dict(figures)
    for metric, formula in formulas.items():
        parts: Mapping[str, Expr]
        if metric.is_count:
            parts = _of_a_count(column(metric.column), formula, weighted)
        elif bounds.is_share(metric):
            parts = _of_a_share(column(metric.column), formula, weighted)
        else:
            variance = _of_a_formula(metric, formula, weighted, classic)
            parts = {"centre": slopes.at_mid(formula), "variance": variance}
        columns |= {f"{metric.stem}_{name}": node for name, node in parts.items()}
    differentiated = {metric.stem: formula for metric, formula in formulas.items()}
    rows = slopes.of_totals(estimates, differentiated, weighted, classic, settings.z)
    comment = "A variance, or the number of cases behind a share."
    return rows.add("spreads", columns, comment=comment, fenced=True)


def _typical(cells: Iterable[str], weighted: Flag) -> Expr:
    """Builds the weight of a typical case in these cells, or that they would hold if empty."""
    cells = sorted(cells)

    def mean(weights: Sequence[str]) -> Expr:
        squares = (
            sql(f"{weight} * {cell}_typical") for weight, cell in zip(weights, cells, strict=True)
        )
        return sql("$a / $b", a=joined(exp.Add, squares), b=joined(exp.Add, map(column, weights)))

    means = {
        "seen": mean([f"{cell}_mid" for cell in cells]),
        "unseen": mean([CLASSES[cell] for cell in cells]),
    }
    typical = sql("coalesce($seen, $unseen, lightest)", **means)
    typical = typical if len(cells) > 1 else column(f"{cells[0]}_typical")
    return sql("case when $weighted then $x else 1.0 end", weighted=weighted, x=typical)


def _of_a_count(value: Expr, formula: Expr, weighted: Flag) -> dict[str, Expr]:
    """Reads a count as `scale` times the share of the population sampled into its cells."""
    size = sql("$whole / lightest", whole=slopes.population(names(formula)))
    scale = sql("$weight * $size", weight=_typical(names(formula), weighted), size=size)
    return {"share": sql("$x / $scale", x=value, scale=scale), "size": size, "scale": scale}


def _of_a_share(value: Expr, formula: Expr, weighted: Flag) -> dict[str, Expr]:
    """Returns `share`, `size` and `scale` for a ratio of cells. The size is the effective one."""
    part, whole = names(formula.this), formula.expression
    size = sql(
        "case when $weighted then effective_size($x, $whole, $inside, $outside) else $whole end",
        weighted=weighted,
        x=value,
        whole=whole,
        inside=_typical(part, weighted),
        outside=_typical(names(whole) - part, weighted),
    )
    return {"share": value, "size": size, "scale": literal(1)}


def _squares(by_cell: Slopes) -> Expr:
    """Builds the sum of the cases' squared influences."""
    terms = (sql(f"cell_variance({c}_mid, {c}_typical, $by)", by=by) for c, by in by_cell.items())
    return joined(exp.Add, terms, 0.0)


def _of_a_formula(metric: Metric, formula: Expr, weighted: Flag, classic: Flag) -> Expr:
    """Builds the delta method's variance. The classic one is NULL if a sampled cell is empty."""
    by_cell = slopes.of(metric.stem, (cell for cell in slopes.CELLS if cell in names(formula)))
    variance = _squares(by_cell)
    if metric.custom:  # It need not be a ratio, whose influences add up to zero.
        sums = {"influence": slopes.at_mid(slopes.total(by_cell)), "squares": variance}
        form = "delta_variance($squares, $influence, lightest, $whole)"
        variance = sql(form, whole=slopes.population(by_cell), **sums)
    is_trusted = "not ($classic and $weighted) or is_cell_informative({0}, {0}_typical, lightest)"
    conditions = (sql(is_trusted.format(c), classic=classic, weighted=weighted) for c in by_cell)
    return guard(all_of(tuple(conditions)), variance)


def _as_shares_of_the_budget(rows: Relation, metrics: Sequence[Metric]) -> Relation:
    """Reads tp and fp as shares of the flagged cases, whose number the budget fixes."""
    budget = sql("tp + fp + uf")
    formulas: dict[str, Expr] = {}
    columns: dict[str, Expr] = {}
    for metric in (each for each in metrics if each.name in ("tp", "fp")):
        formula, share = (sql(f"{x} / $n", n=budget) for x in (metric.name, metric.column))
        formulas[metric.stem] = formula
        parts = _of_a_share(share, formula, weighted=True) | {"scale": budget}
        columns |= {f"{metric.stem}_{name}": node for name, node in parts.items()}
    return slopes.with_slopes(rows, formulas).add("of_the_budget", columns) if formulas else rows


def under_a_budget(rows: Relation, metrics: Sequence[Metric], settings: Settings) -> Relation:
    """Rescales each variance or size for a cut that moves with the sample, or lies in a tie."""

    def with_means(rows: Relation) -> Relation:
        means = {m.stem: slopes.at_mid(slopes.mean(slopes.of(m.stem))) for m in metrics}
        return rows.add("mid_slopes", {f"{stem}_mid_slope": x for stem, x in means.items()})

    def centred(metric: Metric) -> dict[str, Expr]:
        mean = column(f"{metric.stem}_mid_slope")
        return {c: sql("$by - $mean", by=by, mean=mean) for c, by in slopes.of(metric.stem).items()}

    def with_ties(metric: Metric) -> Expr:
        # A segment's share of the flags also moves with the cut, so a lot stands in for that.
        by, is_drawn = centred(metric), not (settings.budget or metric.needs_label)
        form = "$squares + tie_variance(pos_ties, $tp, $fn, $lot)"
        form += " + tie_variance(neg_ties, $fp, $tn, $lot)"
        return sql(form, squares=_squares(by), lot=is_drawn, **{c: by[c] for c in COUNTS})

    rows = _as_shares_of_the_budget(rows, metrics) if settings.budget else rows
    fixed = {f"{m.stem}_fixed": _squares(centred(m)) for m in metrics}
    rows = with_means(rows).add("at_a_threshold", fixed)
    if settings.budget:
        rows = with_means(slopes.with_displacement(rows, (metric.stem for metric in metrics)))
    rows = rows.add(
        "under_a_budget", {f"{m.stem}_moved": with_ties(m) for m in metrics}, fenced=True
    )
    changed = {}
    for metric in metrics:
        stem = metric.stem
        name, change = (
            (f"{stem}_size", "/") if bounds.is_share(metric) else (f"{stem}_variance", "*")
        )
        changed[name] = f"{name} {change} budget_variance_ratio({stem}_moved, {stem}_fixed)"
    return rows.add("spreads", changed)
