"""Confidence intervals, as formulas over the same totals as the estimates."""

from collections.abc import Iterable
from statistics import NormalDist

from sqlglot import exp

from sqleval.catalog import COUNTS, Metric
from sqleval.relation import Relation, guard
from sqleval.tree import Node, column, fill, fold, names, sql

SQUARES = {count: column(f"{count}_square") for count in COUNTS}
CLASSES = {"tp": "pos_total", "fn": "pos_total", "fp": "neg_total", "tn": "neg_total"}
# The delta method sees no variance in an empty cell, which is far off if its class is sampled.
SEEN = "$x > 0 or $typical <= lightest * 1.000001"
TOTAL = "tp + fp + fn + tn"


def critical(level: float) -> float:
    return -NormalDist().inv_cdf((1 - level) / 2)


def slopes(formula: Node) -> dict[str, Node]:
    """The formula's derivative by each count, from a small relative step either way."""

    def nudged(count: str, factor: float) -> Node:
        return fill(formula, {count: sql("$x * $factor", x=column(count), factor=factor)})

    slope = "case when $x > 0 then ($up - $down) / (0.00002 * $x) else 0.0 end"
    return {
        count: sql(slope, x=column(count), up=nudged(count, 1.00001), down=nudged(count, 0.99999))
        for count in COUNTS
    }


def delta_variance(cells: list[tuple[Node, Node, Node]]) -> Node:
    """From each cell's weight, squared weight and slope.

    The last term is zero for a ratio. For a count it says that the size of the population is
    fixed, taking the lightest weight as that of a case that was sure to be sampled.
    """
    spread = [sql("$square * $slope * $slope", square=s, slope=g) for _, s, g in cells]
    drift = [sql("$weight * $slope", weight=w, slope=g) for w, _, g in cells]
    return sql(
        "$spread - power($drift, 2) * (lightest / $total)",
        spread=fold(exp.Add, spread),
        drift=fold(exp.Add, drift),
        total=fold(exp.Add, [weight for weight, _, _ in cells]),
    )


def mean_variance(value: Node) -> Node:
    """The variance of avg(value)."""
    return sql(
        "mean_variance(sum(weight * $x), pos_total + neg_total, sum(square * power($x, 2)),"
        " sum(square * $x), pos_total_square + neg_total_square)",
        x=value,
    )


def typical(counts: Iterable[str]) -> Node:
    """The weight of a typical case in these cells."""
    counts = sorted(counts)
    classes = sorted({CLASSES[count] for count in counts})
    sums = [
        " + ".join(name + end for name in group)
        for group in (counts, classes)
        for end in ("", "_square")
    ]
    return sql(f"coalesce(typical({', '.join(sums)}), lightest)")


def share_size(share: Node, whole: Node, inside: Node, outside: Node) -> Node:
    """How many unweighted cases would make a share as certain, given the typical weights of the
    cases inside and outside it."""
    return sql("$t / ($a * (1 - $p) + $b * $p)", t=whole, p=share, a=inside, b=outside)


def wilson(share: Node, size: Node, z: float) -> Node:
    return sql("wilson($p, $n, $z)", p=share, n=size, z=z)


def clipped(unclipped: Relation, ranges: dict[str, tuple[float, float]]) -> Relation:
    """Keeps <name>_low and <name>_high within a range, and on either side of <name>."""
    bounds = {}
    for name, (low, high) in ranges.items():
        for end, limits in (("low", (low, column(name))), ("high", (column(name), high))):
            bound = column(f"{name}_{end}")
            bounds[bound.name] = sql("clip($x, $a, $b)", x=bound, a=limits[0], b=limits[1])
    return unclipped.add("intervals", bounds)


def add_bounds(
    estimates: Relation,
    formulas: dict[str, tuple[Metric, Node]],
    variances: dict[str, Node],
    level: float,
) -> Relation:
    """Adds <name>_low and <name>_high for each column of `estimates` named in `formulas`."""
    gradients: dict[str, Node] = {}
    spreads: dict[str, Node] = {}
    for name, (metric, formula) in formulas.items():
        if metric.interval == "wilson":
            part, whole = names(formula.this), formula.expression
            spreads[name] = share_size(
                column(name), whole, typical(part), typical(names(whole) - part)
            )
        elif metric.is_count:
            spreads[name] = typical(names(formula))
        elif metric.family == "threshold":
            gradients |= {f"{name}_by_{count}": slope for count, slope in slopes(formula).items()}
            cells = [(column(c), SQUARES[c], column(f"{name}_by_{c}")) for c in COUNTS]
            seen = [sql(SEEN, x=column(c), typical=typical([c])) for c in sorted(names(formula))]
            spreads[name] = guard(fold(exp.And, seen, True), delta_variance(cells))
        elif name in variances:
            spreads[name] = variances[name]

    z = critical(level)
    bounds = {
        f"{name}_{end}": _bound(metric, column(name), column(f"{name}_spread"), z * sign)
        if name in spreads
        else sql("null::double")
        for name, (metric, _) in formulas.items()
        for end, sign in (("low", -1), ("high", 1))
    }
    spread = {f"{name}_spread": node for name, node in spreads.items()}
    found = estimates.add("slopes", gradients).add("spreads", spread).add("bounds", bounds)
    return clipped(
        found, {name: (formulas[name][0].low, formulas[name][0].high) for name in spreads}
    )


def _bound(metric: Metric, value: Node, spread: Node, z: float) -> Node:
    """`spread` is an effective number of cases for a share, a typical weight for a count, and
    else a variance."""
    if metric.interval == "wilson":
        return wilson(value, spread, z)
    if metric.is_count:
        # The cases sampled into the cell, as a share of the population.
        population = sql(f"({TOTAL}) / lightest")
        scale = sql("$weight * $n", weight=spread, n=population)
        bound = wilson(sql("$x / $scale", x=value, scale=scale), population, z)
        return sql("$bound * $scale", bound=bound, scale=scale)
    formula = {
        "log": "$x * exp(clip($step / $x, -50.0, 50.0))",
        "logit": "$x / ($x + (1 - $x) * exp(clip(-$step / ($x * (1 - $x)), -50.0, 50.0)))",
    }.get(metric.interval, "$x + $step")
    bound = sql(formula, x=value, step=sql("$z * sqrt(abs($variance))", z=z, variance=spread))
    if metric.interval == "delong":
        return bound
    # With an empty cell the variance can vanish, which shows too little data and not certainty.
    return guard(sql("$variance > power(1e-9 * $x, 2)", variance=spread, x=value), bound)
