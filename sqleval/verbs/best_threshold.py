"""best_threshold: the observed score that is best for an objective, within constraints."""

import math
from dataclasses import replace
from typing import Annotated, Any, Unpack

from sqlglot import exp

from sqleval import catalog, limits, ranges, requirements, sweeps
from sqleval.arguments import Beta, Metrics, Name, Raw, Settings, Shared, real
from sqleval.catalog import COUNTS, Chosen, Metric
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.measure import IN_RANGE, at_threshold, private, refuse_unfit
from sqleval.observations import observe
from sqleval.plan import Job, Output, Plan, keep, limited, own
from sqleval.relation import TOTALS, Relation, attach, guard, merge, passed, union
from sqleval.requirements import Requirement
from sqleval.tree import Node, column, fill, fold, literal, parse, sql
from sqleval.verbs import verb
from sqleval.verbs.curves import figures, with_counts

Costs = tuple[float | None, float | None] | None
Goal = tuple[str, Metric, bool] | None  # the name, the metric, and whether to maximize it
COSTS = ("cost", "cost_at_half", "cost_flag_all", "cost_flag_none")


@verb
def best_threshold(
    source: Any,
    *,
    maximize: Annotated[str | Metric | None, "The metric or formula to make largest."] = None,
    minimize: Annotated[str | Metric | None, "The metric or formula to make smallest."] = None,
    subject_to: Annotated[
        list[str] | str | None, 'Constraints, such as "precision >= 0.9".'
    ] = None,
    cost_fp: Annotated[float | Name | None, "Cost of a false alarm: a number or a column."] = None,
    cost_fn: Annotated[float | Name | None, "Cost of a miss: a number or a column."] = None,
    fold: Annotated[Name | None, "Column of folds: choose on the others, report on each."] = None,
    metrics: Metrics = None,
    beta: Beta = 1.0,
    **shared: Unpack[Shared],
) -> Job:
    """The threshold that minimizes cost or optimizes a metric, exact over all distinct scores."""
    prices = {"cost_fp": cost_fp, "cost_fn": cost_fn}
    columns = {name: price for name, price in prices.items() if isinstance(price, str | Raw)}
    costs = None
    if (cost_fp is None) != (cost_fn is None):
        raise Error(
            "Give both cost_fp, the cost of a false alarm, and cost_fn, the cost of a miss."
        )
    if cost_fp is not None:
        should = "a column or a finite number, 0 or more", lambda x: 0 <= x < math.inf
        costs = tuple(
            None if name in columns else real(name, price, *should)
            for name, price in prices.items()
        )
        if costs == (0, 0):
            raise Error("cost_fp and cost_fn are both 0, so every threshold is as good. Raise one.")
    if maximize is not None and minimize is not None:
        raise Error("Give maximize or minimize, not both. Put the other in subject_to.")
    target = minimize if maximize is None else maximize
    if target is None and not costs:
        raise Error('Say what is best: cost_fp and cost_fn, or a metric, as in maximize="f1".')
    by_cost = costs and maximize is None and minimize in (None, "cost")
    shown = with_counts(metrics)
    formulas = catalog.formulas_of(shown)
    goal = (
        None
        if by_cost or target is None
        else (*requirements.named(target, formulas), maximize is not None)
    )
    used = [goal[:2]] if goal else []
    constraints = requirements.read("subject_to", subject_to, formulas | catalog.formulas_of(used))
    used += [(rule.name, rule.metric) for rule in constraints]
    chosen = tuple((dict(shown) | dict(used)).items())
    options = (goal, constraints, costs, chosen, Settings(beta=beta))
    keys = {} if fold is None else {"fold": fold}
    return Job(source, shared, plan_best, options, columns, keys, needs="score")


def plan_best(
    data: Data,
    goal: Goal,
    constraints: tuple[Requirement, ...],
    costs: Costs,
    chosen: Chosen,
    settings: Settings,
) -> Plan:
    # Fixed prices multiply the counts. Columns of prices are summed along the sweep.
    per_row = costs is not None and None in costs
    rows = observe(data, costs if per_row else None)

    def cost(fp: str, fn: str) -> Node:
        if per_row:
            return sql(
                "$fp + $fn", fp=parse(fp.replace("#", "_cost")), fn=parse(fn.replace("#", "_cost"))
            )
        assert costs
        return sql(
            "$a * $fp + $b * $fn",
            a=costs[0],
            b=costs[1],
            fp=parse(fp.replace("#", "")),
            fn=parse(fn.replace("#", "")),
        )

    def choose(training: Relation, totals: Relation, whole: Relation | None = None) -> Relation:
        """With `whole`, the totals of all the folds, a constraint on a count is for those."""
        refuse_unfit(data, dict(chosen).values(), replace(settings, threshold=0.0))
        values = at_threshold(chosen, settings, data.signed(column("score")))
        value = {name: values[private(name, metric, chosen)] for name, metric in chosen}
        objective = value[goal[0]] if goal else cost("fp#", "fn#")
        counts = union(sweeps.sweep(data, training), totals.stage("nobody"))
        if whole and any(rule.metric.custom or rule.metric.is_count for rule in constraints):
            sizes = whole.select("whole", {"whole_total": "pos_total + neg_total"})
            counts = attach(counts, sizes, ["whole_total"])
            scaled = {c: sql(f"{c} * (whole_total / (tp + fp + fn + tn))") for c in COUNTS}
            value = {name: fill(formula, scaled) for name, formula in value.items()}
        allowed = fold(
            exp.And, [rule.met(value[rule.name], value[rule.name]) for rule in constraints], True
        )
        candidates = counts.add(
            "objectives",
            {"objective": objective if goal and goal[2] else sql("-$x", x=objective)},
            where=allowed,
        ).add("candidates", {"peak": "max(objective) over ()"})
        scale = 0.01 if goal and goal[1].low == -1 else 0.0
        return ranges.shared(data, candidates).stage("best", scale=scale)

    at_half = sql("score >= $cut", cut=data.cut(0.5))
    outputs: list[Output] = []
    objections = []
    if fold_column := data.other("fold"):
        folds = rows.select("folds", {"held": "in_fold"}, keys=(), group=["in_fold"])
        objections.append(limited("folds", folds))
        tested = rows.keyed([*rows.keys, "in_fold"])
        training = _other_folds(rows, folds)
        chosen_scores = choose(training, training.stage("confusion"), rows.stage("confusion")).add(
            "chosen", {"cut": "score"}
        )
        held_out = attach(tested, chosen_scores, ["cut"])
        found = held_out.stage("confusion", {"score": "max(cut)"}, flagged=sql("score >= cut"))
        counts = [*COUNTS, "fp_cost", "fn_cost"]
        best = found.select(
            "held_out",
            {"score": "score", **{c: guard("score is not null", column(c)) for c in counts}},
        )
        outputs.append((fold_column.name, "in_fold", "key"))
        totals = tested.stage("confusion", flagged=at_half)
    else:
        totals = rows.stage("confusion", flagged=at_half)
        best = choose(rows, totals)

    baselines: dict[str, Any] = passed(["n_missing", *TOTALS])
    best = best.add("best_totals", {"pos_total": "tp + fn", "neg_total": "fp + tn"})
    if costs:
        best = best.add("priced", {"cost": cost("fp#", "fn#")})
        baselines |= {
            "cost_at_half": guard(literal(not data.lower and parse(IN_RANGE)), cost("fp#", "fn#")),
            "cost_flag_all": cost("neg_total#", "0.0"),
            "cost_flag_none": cost("0.0", "pos_total#"),
        }
    result, shown = figures(
        data, merge(totals.select("baselines", baselines), best), chosen, settings
    )
    outputs += shown + (own("float", *COSTS) if costs else []) + own("int", "n_missing")
    order = ("in_fold",) if fold_column else ()
    return Plan(keep(result, outputs), outputs, rows, order, objections=tuple(objections))


def _other_folds(rows: Relation, folds: Relation) -> Relation:
    """For each fold, under its key, the rows of all the others."""
    few = folds.add("sized", {"n_folds": "sum(1.0) over ()"}).select(
        "few", passed(["held"]), where=sql("n_folds <= $most", most=limits.LIMITS["folds"])
    )
    differs = "coalesce(in_fold <> held, in_fold is not null or held is not null)"
    paired = rows.add("other_folds", {"in_fold": "held"}, where=differs, join=few)
    return paired.keyed([*rows.keys, "in_fold"])
