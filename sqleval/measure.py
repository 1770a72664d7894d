"""Metrics of each group: each aggregate in a formula goes to the stage that it reads."""

import math
from collections.abc import Iterable, Mapping

from sqlglot import exp

from sqleval import catalog, intervals, ranges, sweeps
from sqleval.arguments import Settings
from sqleval.catalog import Chosen, Metric
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.grids import Grid, snapped
from sqleval.relation import Relation, guard, merge, passed
from sqleval.tree import Node, column, fill, literal, names, parse, rewrite, sql

FINDINGS = ("n_invalid", "other_low", "other_high", "score_low", "score_high")
IN_RANGE = "are_probabilities(score_low, score_high)"
# A row-by-row stage adds these to a tally on the grid, and BLURRED is an aggregate over that.
CELL_ENDS = {"cell_low": "min(off_grid)", "cell_high": "max(off_grid)"}
BLURRED = "sum(blurred_pairs(cell_low, cell_high, pos + neg, pos_square + neg_square))"


def invalid(data: Data, rows: Relation) -> Node:
    """How many rows make a group's figures meaningless, from its totals."""
    mixed = "other_low <> other_high"
    if "letters" not in rows.constants:
        mixed += " or letters_low <> letters_high"
    vanishing = "pos_total + neg_total > 0 and pos_total + neg_total < 1e-100"
    return sql(
        f"n_refused + case when {mixed} then greatest(n_other, 1.0)"
        f" when $weighted and {vanishing} then n else 0.0 end",
        weighted=data.weighted,
    )


def blurred(data: Data) -> Error:
    names = " or ".join(f'"{score.name}"' for score in data.scores[:3])
    return Error(
        f"The scores of {names} are too close together, for their size, for the grid of "
        "approximate to tell them apart. Drop approximate, or subtract their offset with raw()."
    )


def within_range(rows: Relation, metrics: Mapping[str, Metric]) -> Relation:
    """Rounding can carry a metric, in the column of that name, just out of its range. A plain
    share of counts is safe."""
    clipped = {
        name: sql("clip($x, $low, $high)", x=column(name), low=metric.low, high=metric.high)
        for name, metric in metrics.items()
        if math.isfinite(metric.high - metric.low) and metric.interval != "wilson"
    }
    return rows.add("in_range", clipped)


class Terms(dict[str, Node]):
    """Aggregates taken out of formulas, each computed once."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix

    def take(self, formula: Node) -> Node:
        def weigh(node: Node) -> Node:
            mean = "sum(weight * $x) / (pos_total + neg_total)"
            return sql(mean, x=node.this) if isinstance(node, exp.Avg) else node

        def name(node: Node) -> Node:
            if not isinstance(node, exp.AggFunc):
                return node
            known = next((name for name, term in self.items() if term == node), None)
            known = known or f"{self.prefix}_{len(self) + 1}"
            self[known] = node
            return column(known)

        return rewrite(rewrite(formula, weigh), name)


def private(name: str, metric: Metric, chosen: Chosen) -> str:
    """The column that holds a metric inside the query, where no user's text is a name."""
    return (
        f"formula_{chosen.index((name, metric)) + 1}" if metric.custom else f"{metric.name}_value"
    )


def parameters(settings: Settings, threshold: Node) -> dict[str, Node]:
    return {"beta": settings.beta, "max_fpr": settings.max_fpr, "threshold": threshold}


def needs_probabilities(data: Data, metric: Metric, settings: Settings) -> bool:
    at_default = metric.needs_threshold and settings.threshold is None and not data.predictions
    return at_default or metric.uses("probability")


def refuse_unfit(data: Data, metrics: Iterable[Metric], settings: Settings) -> None:
    """Refuses metrics that these columns can never give, whatever their values."""
    if data.predictions and settings.threshold is not None:
        raise Error("threshold applies to a score, and prediction is already a class. Drop one.")
    for metric in metrics:
        odds = any(leaf.name == "net_benefit" for leaf in metric.leaves)
        if data.predictions and (odds or metric.family != "threshold"):
            raise Error(f"{metric} needs scores, and prediction holds classes. Pass score instead.")
        if data.lower and (odds or metric.uses("probability")):
            raise Error(
                f'{metric} needs probabilities of the positive class, but direction="lower". '
                "Pass a column of such probabilities as score."
            )
        if data.lower and needs_probabilities(data, metric, settings):
            raise Error(
                f'With direction="lower" {metric} has no default threshold. Pass threshold.'
            )


def at_threshold(chosen: Chosen, settings: Settings, threshold: Node) -> dict[str, Node]:
    """Threshold metrics as columns of anything that has the four counts."""
    for name, metric in chosen:
        if metric.family != "threshold":
            raise Error(
                f"{name} does not depend on the threshold, so it cannot be used here. "
                "Use a metric of the confusion matrix, such as f1, or get it from evaluate."
            )
    given = parameters(settings, threshold)
    return {private(name, metric, chosen): fill(metric.tree, **given) for name, metric in chosen}


def measure(
    data: Data,
    rows: Relation,
    chosen: Chosen,
    settings: Settings,
    flagged: Node = None,
    extra: Mapping[str, str] = {},
) -> Relation:
    """A row per group: the columns of sql/stages/confusion.sql, n_invalid, and the metrics."""
    row_terms, sweep_terms = Terms("row_term"), Terms("sweep_term")
    given = parameters(settings, literal(settings.cut))

    def resolve(metric: Metric, formula: Node) -> Node:
        terms = sweep_terms if metric.family == "ranking" else row_terms
        return terms.take(fill(formula, **given))

    formulas: dict[str, tuple[Metric, Node]] = {}
    variances: dict[str, Node] = {}
    values: dict[str, Node] = {}
    for name, metric in chosen:
        leaves = {leaf.name: resolve(leaf, leaf.tree) for leaf in metric.leaves}
        formula = fill(parse(metric.formula), leaves) if metric.custom else leaves[metric.name]
        alias = private(name, metric, chosen)
        formulas[alias] = metric, formula
        if settings.ci and (variance := _variance(metric)):
            variances[alias] = resolve(metric, variance)
        fit = True
        if needs_probabilities(data, metric, settings):
            fit = False if data.lower else parse(IN_RANGE)
        values[alias] = guard(sql("n_invalid = 0 and $fit", fit=fit), formula)

    if "tenth" in names(*row_terms.values()):
        rows = rows.add("tenths", {"tenth": Grid.of(data, 11).bin(column("score"))})
    if settings.approximate:
        rows = snapped(rows, settings.digits)
    blurs = bool(settings.approximate and sweep_terms)
    if blurs:
        sweep_terms["blurred_pairs"] = sql(BLURRED)
    flagged = flagged or sql("score >= $cut", cut=data.cut(settings.cut))
    totals = rows.stage("confusion", {**row_terms, **extra}, flagged=flagged)
    if sweep_terms:
        totals = _with_ranking(data, rows, totals, sweep_terms, blurs)
    n_invalid = invalid(data, rows)
    squares = "pos_total_square + neg_total_square"
    blurred = f"case when too_blurred(blurred_pairs, pos_total + neg_total, {squares}) then n end"
    totals = totals.add("blurred", {"n_blurred": f"coalesce({blurred}, 0.0)" if blurs else "0.0"})
    if rows.keys and data.style in sweeps.POLARS:
        # Python refuses the whole call, so one audit will do. It costs far less than one a group.
        overall = {
            f"overall_{name}": n_invalid if name == "n_invalid" else name for name in FINDINGS
        }
        audit = rows.keyed(()).stage("confusion").select("audit", overall)
        totals = totals.add(
            "audited", {**passed(overall), "n_invalid": "overall_n_invalid"}, join=audit
        )
        values |= {name: column(f"overall_{name}") for name in FINDINGS}
    else:
        totals = totals.add("audited", {"n_invalid": n_invalid})
    if blurs:
        totals = totals.add("sharp", {"n_invalid": "n_invalid + n_blurred"})
    metrics = {alias: metric for alias, (metric, _) in formulas.items()}
    estimates = within_range(totals.add("metrics", values), metrics)
    return (
        intervals.add_bounds(estimates, formulas, variances, settings.ci)
        if settings.ci
        else estimates
    )


def _variance(metric: Metric) -> Node:
    if metric.family == "ranking" and metric.name in catalog.read("variances"):
        return catalog.read("variances")[metric.name].tree
    is_mean = metric.family == "probability" and isinstance(metric.tree, exp.Avg)
    return intervals.mean_variance(metric.tree.this) if is_mean else None


def _with_ranking(
    data: Data, rows: Relation, totals: Relation, terms: Terms, snapped: bool
) -> Relation:
    # On a grid the tally is small, and two readings could make DuckDB store every row.
    one_scan = data.style in ("portable", "ranged") or (snapped and data.style not in sweeps.POLARS)
    if not one_scan:
        if snapped:
            sweep = sweeps.running(data, rows.stage("tally", CELL_ENDS), upward=False)
        else:
            sweep = sweeps.ranking_sweep(data, rows, totals)
        return merge(totals, sweep.stage("pulls").select("ranking", terms, group=()))
    # For one scan, the totals are taken in parts, per score, and ride along through the sweep.
    whole = {name: node for name, node in totals.columns.items() if name not in totals.keys}
    parts = {f"{name}_part": node for name, node in whole.items()}
    ends = CELL_ENDS if snapped else {}
    sweep = sweeps.running(data, rows.stage("tally", parts | ends), upward=False)
    sweep = ranges.shared(data, sweep.stage("pulls"))
    added = {}
    for name, node in whole.items():
        function = type(node.find(exp.AggFunc))
        total = "coalesce($x, 0.0)" if function is exp.Sum else "$x"
        added[name] = sql(total, x=function(this=column(f"{name}_part")))
    return sweep.select("totals", {**added, **terms}, group=())
