"""Plans `top`, which flags the highest scores of each group, or of each value of `per` in it."""

from functools import lru_cache

from sqleval.ir import stages
from sqleval.ir.expressions import fill, names, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation
from sqleval.ir.passes import in_order
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.settings import Budget

# This tests whether a row of the sweep lies in the band around the cut, allowing for rounding.
NEAR_THE_CUT = (
    "tp + fp + 1000 * tolerance(cases) >= budget - band"
    " and before - 1000 * tolerance(cases) <= budget + band"
)

COUNTED = "budget_"  # This starts the name of each sum that `counts` gives.


@lru_cache(maxsize=128)
def cuts(inputs: Inputs, rows: Relation, budget: Budget) -> Relation:
    """Returns where the budget runs out (top/cuts.sql), for each group and value of `per`."""
    is_near = sql(NEAR_THE_CUT)
    for name, formula in reversed(list(stages.load("stages/top/places").columns.items())):
        is_near = fill(is_near, {name: fill(formula, **vars(budget))})
    scored = (
        rows.stage("rows/all_scored").stage("rows/classes").keyed([*rows.keys, *inputs.per_keys])
    )
    sweep = inputs.strategy.highest(scored, inputs.weighted, is_near, budget.reach)
    near = sweep.add("near_cuts", where=is_near)
    return near.stage("top/places", **vars(budget)).stage("top/cuts")


def flagged(inputs: Inputs, rows: Relation, cuts: Relation) -> Relation:
    """Adds `flag`, the share of each row that is flagged, and `unlabeled_flag`."""
    with_cuts = inputs.joins.broadcast(rows, cuts, inputs.per_keys)
    return with_cuts.stage("top/budget_flags")


def spend(inputs: Inputs, rows: Relation, budget: Budget | None) -> Relation:
    """Flags the rows under the budget, if there is one that is not yet spent."""
    if not budget or is_spent(rows):
        return rows
    return flagged(inputs, rows, cuts(inputs, rows, budget))


def is_spent(rows: Relation) -> bool:
    """Whether these rows come from `flagged`."""
    return "cut_score" in rows.columns


def counts() -> dict[str, Expr]:
    """Returns the sums among a group's totals that depend on the flags, as budget_<name>.

    Rows that agree on their class and flag may be merged first. So the pass that merges them can
    take these sums too, and the other totals then need not wait for the cuts.
    """
    totals = stages.load("stages/totals/confusion").columns
    unlabeled = {
        name: fill(total, {"unlabeled_flag": sql("case when y is null then flag end")})
        for name, total in totals.items()
        if "unlabeled_flag" in names(total)
    }
    sums = {**stages.load("stages/top/cells").columns, **unlabeled}
    return {COUNTED + name: total for name, total in sums.items()}


def are_counted(sums: Relation) -> bool:
    """Whether a relation has the columns of `counts`."""
    return f"{COUNTED}tp" in sums.columns


def with_counts(totals: Relation) -> Relation:
    """Puts the `counts` in place of those at a threshold. A group with no scores has none."""
    columns = {name.removeprefix(COUNTED): f"coalesce({name}, 0)" for name in counts()}
    return totals.add("under_the_budget", columns)


def spent(result: Relation) -> Relation | None:
    """Returns one row with the columns of top/spent.sql, or None if the plan has no budget."""
    flags = (relation for relation in in_order(result) if relation.name == "budget_flags")
    return next((rows.keyed(()).stage("top/spent") for rows in flags), None)
