"""Plans the influences on metrics over all the classes, and their intervals."""

import math
from collections.abc import Mapping, Sequence

from sqlglot import exp

from sqleval.catalog import COUNTS, Metric
from sqleval.ir.expressions import (
    column,
    extracted,
    fill,
    guard,
    is_aggregate,
    joined,
    literal,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed
from sqleval.planning.inputs import classes
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import bounds, influences, slopes, units
from sqleval.planning.intervals.influences import FOLDER
from sqleval.planning.intervals.units import LABELED, Pass
from sqleval.planning.settings import Settings

# The loss of a bad mistake, half of which the interval adds. See `bounds.MISTAKE`.
MISTAKES = {"log_loss": -math.log(bounds.MISTAKE["probability"]), "brier": 0.7}


def has_interval(metric: Metric) -> bool:
    """Whether a metric of many classes has an influence on each row, and so an interval."""
    if metric.family == "ranking":
        return influences.has_own(metric)
    return metric.family not in ("probability", "mixed") and metric.name != "roc_auc_ovo"


def _in_one_class(
    counts: Relation, formulas: Mapping[str, Expr]
) -> tuple[Relation, dict[str, Expr]]:
    """Rewrites formulas over all the classes as formulas of one class's counts, the others held."""
    columns: dict[Expr, str] = {}

    def named(node: Expr) -> Expr:
        return column(columns.setdefault(node, f"term_{len(columns)}"))

    def term(aggregate: Expr) -> Expr:
        is_part = isinstance(aggregate, exp.Filter)
        value = guard(aggregate.expression.this, aggregate.this.this) if is_part else aggregate.this
        own = sql("coalesce($x, 0.0)", x=value)
        whole = named(sql("sum($x) over ()", x=own))
        return sql("with_one_class($whole, $old, $new)", whole=whole, old=named(own), new=own)

    local = {stem: extracted(formula, is_aggregate, term) for stem, formula in formulas.items()}
    return counts.add("terms", {name: node for node, name in columns.items()}, fenced=True), local


def of_counts(inputs: Inputs, rows: Relation, formulas: Mapping[str, Expr]) -> Pass:
    """Returns the pass for `formulas` that add up terms of the classes' counts."""

    def with_influences(cells: Relation) -> Relation:
        counts, local = _in_one_class(classes.counts(cells.stage("classes/cells")), formulas)
        points = {f"{count}_mid": count for count in COUNTS}
        # A precision jumps at a class's first prediction, so an empty cell gets a whole case.
        by_class = slopes.with_slopes(counts.add("points", points), local, COUNTS, if_empty=1.0)
        found = cells
        for side in ("label", "guess"):
            own = {f"{s}_{side}_by_{c}": f"{s}_by_{c}" for s in formulas for c in COUNTS}
            found = inputs.joins.lookup(found, by_class.select(side, {side: "code", **own}), [side])
        found = found.each("influences", [Use(stem, f"{FOLDER}/classes") for stem in formulas])
        return influences.narrowed(found, cells, formulas)

    sides = [side for side in ("", "baseline_") if f"{side}y" in rows.columns]
    cells = units.merged(
        inputs, rows, ["label", *(s + name for s in sides for name in ("y", "guess"))]
    )
    hits = cells.add("hits", {f"{side}flag": f"{side}y::int::double" for side in sides})
    return Pass(dict.fromkeys(formulas, LABELED), hits, with_influences)


def priors_of_counts(
    each_class: Relation, formulas: Mapping[str, Expr]
) -> tuple[Relation, dict[str, Expr]]:
    """Returns the classes, and aggregates over them for the variance that each formula may lack.

    That is the variance of half a case more in each cell, as a small class often shows none.
    """
    counts, local = _in_one_class(each_class, formulas)
    priors = {}
    for stem, formula in local.items():
        after = (fill(formula, {c: sql(f"{c} + typical")}) for c in ("tp", "fp", "fn"))
        steps = (sql("half_a_case($before, $after)", before=formula, after=x) for x in after)
        priors[f"{stem}_prior"] = sql("sum($x)", x=joined(exp.Add, steps))
    return counts, priors


def numbered(rows: Relation) -> Relation:
    """Numbers the cases of each label, so that their copies for each class can meet again."""
    number = "sum(1.0) over (order by score rows between unbounded preceding and current row)"
    return rows.add("numbered", {"case_number": number}, keys=[*rows.keys, "label"]).keyed(
        rows.keys
    )


def _with_class_shares(each_class: Relation, metrics: Sequence[Metric], weighted: bool) -> Relation:
    uses = [Use(m.stem, f"{FOLDER}/class_shares", {"weighted": weighted}) for m in metrics]
    return each_class.each("class_shares", uses)


def of_ranks(
    inputs: Inputs,
    binary: Relation,
    metrics: Sequence[Metric],
    average: str | None,
    settings: Settings,
) -> Pass:
    """Returns the pass for ranking metrics. `binary` has each `numbered` case once a class."""
    stems, weighted = [metric.stem for metric in metrics], average == "weighted"

    def with_influences(rows: Relation) -> Relation:
        of_binary = influences.of_scores(inputs, rows, metrics, settings).with_influences
        if average == "micro":
            return of_binary(rows)
        found = of_binary(rows.keyed([*rows.keys, "code"]))
        values = {f"{stem}_value": f"max({stem}_mid)" for stem in stems}
        each_class = found.select("each_class", {"pos_total": "sum(pos)", **values}, group=())
        shares = _with_class_shares(each_class.keyed(rows.keys), metrics, weighted)
        kept = [f"{stem}_class_{name}" for stem in stems for name in ("share", "gain")]
        found = inputs.joins.broadcast(
            found.keyed(rows.keys), shares.select("shares", passed(["code", *kept])), ["code"]
        )
        uses = [Use(stem, f"{FOLDER}/class_average", {"weighted": weighted}) for stem in stems]
        return influences.narrowed(found.each("averaged", uses), rows, stems)

    def regrouped(rows: Relation) -> Relation:
        case = ["label", "case_number", *inputs.cluster_keys]
        columns = {name: f"max({name})" for name in ("weight", "square")}
        columns |= {f"{stem}_influence": f"sum({stem}_influence)" for stem in stems}
        cases = rows.select("each_case", {**passed(case), **columns, "y": "true"}, group=case)
        return cases.stage("rows/classes")

    rows = binary.keyed([key for key in binary.keys if key != "code"])
    return Pass(dict.fromkeys(stems, LABELED), rows, with_influences, regrouped)


def priors_of_ranks(
    each_class: Relation, metrics: Sequence[Metric], weighted: bool
) -> tuple[Relation, list[Use]]:
    """Returns the classes, and the files that add them up into each metric's prior and size."""
    uses = [
        Use(m.stem, f"{FOLDER}/class_priors", {"lowest": m.low, "is_auc": m.interval == "delong"})
        for m in metrics
    ]
    return _with_class_shares(each_class, metrics, weighted), uses


def where_defined(rows: Relation, metrics: Sequence[Metric]) -> Relation:
    """Sets the bounds to NULL where the metric is NULL, as for scores that do not sum to 1."""
    ends = {m.stem + end: m for m in metrics for end in ("_low", "_high")}
    kept = {n: sql(f"case when {m.column} is not null then {n} end") for n, m in ends.items()}
    return rows.add("defined", kept)


def bounded(rows: Relation, metrics: Sequence[Metric], settings: Settings) -> Relation:
    """Adds <stem>_low and <stem>_high to estimates that have their priors and their units' sums."""
    rows = units.counted(rows) if settings.clustered else rows
    if settings.z is None:
        return rows
    flags = {"classic": settings.classic, "clustered": settings.clustered}
    variances, methods = [], []
    for metric in filter(has_interval, metrics):
        values: dict[str, object] = {"lowest": metric.low, "highest": metric.high, "scale": "delta"}
        method = "average" if math.isfinite(metric.high - metric.low) else "wald"
        if metric.name in MISTAKES:
            method = "wald" if settings.classic else "loss"
            values |= {"scale": "log", "unseen": 0, "step": bounds.step_of(MISTAKES[metric.name])}
        variances.append(Use(metric.stem, "intervals/methods/with_prior", flags))
        methods.append(Use(metric.stem, f"intervals/methods/{method}", values | flags))
    sizes = rows.stage("intervals/sizes", weighted=True, classic=True, z=None)
    defaults = {"prior": literal(0.0), "effect": literal(1)}
    defaults |= {} if settings.clustered else bounds.independent(settings)
    defaults |= bounds.blank(metric for metric in metrics if not has_interval(metric))
    found = sizes.add("defaults", defaults).each("variances", variances).each("intervals", methods)
    return where_defined(found, metrics)
