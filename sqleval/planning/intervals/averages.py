"""Plans the influences on metrics over all the classes, and their intervals."""

import math
from collections.abc import Iterable, Mapping, Sequence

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
from sqleval.planning import sharing
from sqleval.planning.inputs import classes
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import bounds, influences, slopes, units
from sqleval.planning.intervals.influences import FOLDER
from sqleval.planning.intervals.units import LABELED, Pass
from sqleval.planning.joins import as_windows
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps.distributed_windows import range_of
from sqleval.planning.sweeps.strategies import DistributedStrategy

# The loss of a bad mistake, half of which the interval adds. See `bounds.MISTAKE`.
MISTAKES = {"log_loss": -math.log(bounds.MISTAKE["probability"]), "brier": 0.7}
CELL = ("label", "guess")


def has_interval(metric: Metric) -> bool:
    """Whether a metric of many classes has an influence on each row, and so an interval."""
    if metric.family == "ranking":
        return influences.has_own(metric)
    if metric.family in ("probability", "mixed"):
        return metric.loss is not None
    return metric.interval != "none"


def _in_one_class(
    counts: Relation, formulas: Mapping[str, Expr], once: Expr | bool = True
) -> tuple[Relation, dict[str, Expr]]:
    """Rewrites formulas over all the classes as formulas of one class's counts, the others held.

    If a class has several rows, `once` is true on only one of them.
    """
    columns: dict[Expr, str] = {}

    def named(node: Expr) -> Expr:
        return column(columns.setdefault(node, f"term_{len(columns)}"))

    def term(aggregate: Expr) -> Expr:
        is_part = isinstance(aggregate, exp.Filter)
        value = guard(aggregate.expression.this, aggregate.this.this) if is_part else aggregate.this
        own = sql("coalesce($x, 0.0)", x=value)
        whole = named(sql("sum(case when $once then $x end) over ()", x=own, once=once))
        return sql("with_one_class($whole, $old, $new)", whole=whole, old=named(own), new=own)

    local = {stem: extracted(formula, is_aggregate, term) for stem, formula in formulas.items()}
    return counts.add("terms", {name: node for node, name in columns.items()}, fenced=True), local


def _with_slopes(counts: Relation, formulas: Mapping[str, Expr], once: Expr | bool) -> Relation:
    """Adds to the classes' counts each formula's slope by each of them."""
    counts, local = _in_one_class(counts, formulas, once)
    points = {f"{count}_mid": count for count in COUNTS}
    # A precision jumps at a class's first prediction, so an empty cell gets a whole case.
    return slopes.with_slopes(counts.add("points", points), local, COUNTS, if_empty=1.0)


def _slopes_of(side: str, stems: Iterable[str]) -> dict[str, str]:
    """Names the slopes of a cell's true class (side "label") or its predicted one ("guess")."""
    return {f"{s}_{side}_by_{c}": f"{s}_by_{c}" for s in stems for c in COUNTS}


def _looked_up(inputs: Inputs, rows: Relation, formulas: Mapping[str, Expr]) -> Relation:
    """Gives each row the slopes of both its classes, which are found once for each class."""
    errors = classes.sides(rows.stage("classes/cells")).stage("classes/class_errors")
    by_class = _with_slopes(errors.stage("classes/class_counts", once=True), formulas, True)
    for side in CELL:
        own = by_class.select(side, {side: "code", **_slopes_of(side, formulas)})
        rows = inputs.joins.lookup(rows, own, [side])
    return rows


def _by_windows(rows: Relation, formulas: Mapping[str, Expr]) -> Relation:
    """Returns the rows' cells with those same slopes, found in one scan on both sides of each."""
    sided = classes.sides(rows.stage("classes/cells")).keyed([*rows.keys, "code"])
    errors = as_windows(sided.stage("classes/class_errors"))
    marked = errors.add("first_sides", {"is_first": sharing.is_first("side")}).keyed(rows.keys)
    both = {
        name: f"max({slope}) filter (where side = {i})"
        for i, side in enumerate(CELL)
        for name, slope in _slopes_of(side, formulas).items()
    }
    counts = marked.stage("classes/class_counts", once=column("is_first"))
    cells = _with_slopes(counts, formulas, column("is_first")).select(
        "both_sides", {**passed(CELL), "weight": "max(amount)", **both}, group=CELL
    )
    return cells.add("hits", {"y": "label = guess"})


def with_influences_of_counts(
    inputs: Inputs, rows: Relation, counted: Relation, formulas: Mapping[str, Expr]
) -> Relation:
    """Adds the influences on formulas of the classes' counts, which depend on a row's cell alone.

    `counted` holds the same cases as `rows`, and may be cheaper to read.
    """
    if not formulas:
        return rows
    uses = [Use(stem, f"{FOLDER}/classes") for stem in formulas]
    if inputs.strategy.is_local:
        found = _looked_up(inputs, rows, formulas).each("influences", uses)
        return influences.narrowed(found, rows, formulas)
    cells = _by_windows(counted, formulas).each("influences", uses)
    added = [f"{stem}_{end}" for stem in formulas for end in ("influence", "switch")]
    return inputs.joins.broadcast(rows, cells.select("by_cell", passed([*CELL, *added])), CELL)


def of_counts(inputs: Inputs, rows: Relation, formulas: Mapping[str, Expr]) -> Pass:
    """Returns the pass for `formulas` that add up terms of the classes' counts."""

    def with_influences(cells: Relation) -> Relation:
        return with_influences_of_counts(inputs, cells, cells, formulas)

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

    That is the variance of half a case more in each cell, as a small class often shows none. A tag
    that is neither held nor flagged adds nothing, as the means leave it out.
    """
    counts, local = _in_one_class(each_class, formulas)
    priors = {}
    for stem, formula in local.items():
        after = (fill(formula, {c: sql(f"{c} + typical")}) for c in ("tp", "fp", "fn"))
        steps = (sql("half_a_case($before, $after)", before=formula, after=x) for x in after)
        priors[f"{stem}_prior"] = sql("total($x, tp + fp + fn > 0)", x=joined(exp.Add, steps))
    return counts, priors


def _numbered_within(inputs: Inputs) -> dict[str, Expr]:
    """Returns the columns within which cases are numbered. A label may be too much for one task."""
    is_distributed = isinstance(inputs.strategy, DistributedStrategy)
    return passed(["label"]) | ({"case_range": range_of("score")} if is_distributed else {})


def _case_keys(inputs: Inputs) -> list[str]:
    """Returns the columns on which the copies of a `numbered` case agree, and no others do."""
    return [*_numbered_within(inputs), "case_number"]


def numbered(inputs: Inputs, rows: Relation) -> Relation:
    """Numbers the cases, so that their copies for each class can meet again."""
    number = "sum(1.0) over (order by score rows between unbounded preceding and current row)"
    within = _numbered_within(inputs)
    parted = rows.add("case_ranges", within, keys=[*rows.keys, *within])
    return parted.add("numbered", {"case_number": number}).keyed(rows.keys)


def _each_case(inputs: Inputs, copies: Relation, columns: Mapping[str, str]) -> Relation:
    """Joins the copies of each `numbered` case, with these aggregates over them."""
    case = [*_case_keys(inputs), *inputs.cluster_keys]
    alike = {name: f"max({name})" for name in ("guess", "weight", "square")}
    alike["is_right"] = "max(outcome::int)"
    cases = copies.select("each_case", {**passed(case), **alike, **columns}, group=case)
    return cases.add("hits", {"y": "is_right = 1"}).stage("rows/classes")


def of_tags(
    inputs: Inputs,
    copies: Relation,
    counts: Relation,
    formulas: Mapping[str, Expr],
    means: Iterable[str],
) -> Pass:
    """Returns the pass for `formulas` of the tags' `counts`, and for the `means` over the cases.

    `copies` has each `numbered` case once a tag, with the column <stem>_each for each mean.
    """

    def with_influences(rows: Relation) -> Relation:
        if formulas:
            own = passed(f"{stem}_by_{count}" for stem in formulas for count in COUNTS)
            by_tag = _with_slopes(counts, formulas, True).select("by_tag", passed(["code"]) | own)
            rows = inputs.joins.broadcast(rows, by_tag, ["code"])
            rows = rows.each("slopes", [Use(stem, f"{FOLDER}/tag_slopes") for stem in formulas])
        columns = {f"{stem}_slope": f"sum({stem}_slope)" for stem in formulas}
        columns |= {f"{stem}_each": f"max({stem}_each)" for stem in means}
        uses = [Use(stem, f"{FOLDER}/tags") for stem in formulas]
        uses += [Use(stem, f"{FOLDER}/case_mean") for stem in means]
        return _each_case(inputs, rows, columns).each("influences", uses)

    rows = copies.keyed([key for key in copies.keys if key != "code"])
    return Pass(dict.fromkeys([*formulas, *means], LABELED), rows, with_influences)


def _with_class_shares(each_class: Relation, metrics: Sequence[Metric], weighted: bool) -> Relation:
    uses = [Use(m.stem, f"{FOLDER}/class_shares", {"weighted": weighted}) for m in metrics]
    return each_class.each("class_shares", uses)


def _with_classes(
    inputs: Inputs, rows: Relation, metrics: Sequence[Metric], weighted: bool
) -> Relation:
    """Adds the columns of class_shares.sql to rows that are keyed by class, and have its totals.

    In process they are found once for each class, and looked up. Elsewhere that would double the
    scans. A case has a copy for every class, so there they are found among its copies.
    """
    keys = [key for key in rows.keys if key != "code"]
    values = {f"{metric.stem}_value": f"{metric.stem}_mid" for metric in metrics}
    if not inputs.strategy.is_local:
        copies = rows.add("each_class", values, keys=[*keys, *_case_keys(inputs)])
        return _with_class_shares(copies, metrics, weighted).keyed(keys)
    own = {name: f"max({x})" for name, x in (values | {"pos_total": "pos_total"}).items()}
    each_class = rows.select("each_class", own, group=()).keyed(keys)
    kept = [f"{m.stem}_class_{name}" for m in metrics for name in ("share", "mean", "gain")]
    shares = _with_class_shares(each_class, metrics, weighted)
    return inputs.joins.lookup(
        rows.keyed(keys), shares.select("shares", passed(["code", *kept])), ["code"]
    )


def of_scores(
    inputs: Inputs,
    binary: Relation,
    metrics: Sequence[Metric],
    average: str | None,
    settings: Settings,
    losses: Mapping[str, Expr] = {},
) -> Pass:
    """Returns the pass for ranking metrics and binary losses.

    `binary` has each `numbered` case once a class.
    The pass finds each metric's own value too, as <stem>_mid. It also gives the influences on the
    means of any `losses`, which are the same on all the copies of a case.
    """
    stems, weighted = [metric.stem for metric in metrics], average == "weighted"
    is_pooled = average == "micro"

    def with_influences(rows: Relation) -> Relation:
        ranked = rows if is_pooled else rows.keyed([*rows.keys, "code"])
        placed = influences.of_scores(inputs, ranked, metrics, settings).placed(ranked)
        ranking = (metric for metric in metrics if not metric.loss)
        uses = [Use(m.stem, f"{FOLDER}/{influences.kind(m)}", {"lowest": m.low}) for m in ranking]
        own_losses = {metric.stem: metric.loss for metric in metrics if metric.loss}
        found = influences.of_means(inputs, placed, {**own_losses, **losses}, uses)
        if not is_pooled:
            uses = [Use(stem, f"{FOLDER}/class_average", {"weighted": weighted}) for stem in stems]
            found = _with_classes(inputs, found, metrics, weighted).each("averaged", uses)
            found = found.add("means", {f"{stem}_mid": f"{stem}_class_mean" for stem in stems})
        return influences.narrowed(found, rows, [*stems, *losses])

    def regrouped(rows: Relation) -> Relation:
        columns = {f"{stem}_mid": f"max({stem}_mid)" for stem in stems}
        columns |= {f"{stem}_influence": f"sum({stem}_influence)" for stem in stems}
        # Pooled copies each hold a part of the influence on a mean. Otherwise each holds it all.
        whole = "sum" if is_pooled else "max"
        columns |= {f"{stem}_influence": f"{whole}({stem}_influence)" for stem in losses}
        return _each_case(inputs, rows, columns)

    rows = binary.keyed([key for key in binary.keys if key != "code"])
    return Pass(dict.fromkeys([*stems, *losses], LABELED), rows, with_influences, regrouped)


def is_defined(metric: Metric) -> Expr:
    """Builds the test, on a row for each class, that a ranking metric has a value for the class."""
    return sql(
        "pos_total > 0 and (not $is_auc or neg_total > 0)", is_auc=metric.interval == "delong"
    )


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
