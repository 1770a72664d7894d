"""Makes folds, and each fold's training set, from which its held-out threshold is chosen."""

from sqleval import limits
from sqleval.ir.expressions import sql
from sqleval.ir.graph import Relation, passed, steps, union
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.places import place
from sqleval.planning.sweeps.strategies import Strategy

AMOUNTS = ("pos", "neg", "pos_cost", "neg_cost")
DEALT = "fold_number"


def dealt(inputs: Inputs, rows: Relation, count: int) -> Relation:
    """Deals the observations to folds at random, and adds each one's number from 1 as DEALT.

    The draw depends on what a row holds, and not on where it is, so that it is the same each time.
    """
    order = [
        "score desc",
        *(n for n in ("case_weight", "cases", "price") if not rows.is_constant(n)),
    ]
    classed = rows.add("kinds", {"kind": "case when score is not null then y end"})
    places = classed.keyed([*rows.keys, "kind"]).add("places", {"place": place(*order)})
    drawn = inputs.strategy.windows(places).keyed(rows.keys).stage("thresholds/dealt", folds=count)
    if not inputs.get("count"):
        return drawn.select("folded", passed(rows.columns) | {DEALT: "own_fold + 1"})
    parts = drawn.join(steps(count)).stage("thresholds/dealt_counts", folds=count)
    shares = {name: f"{name} / cases * dealt_cases" for name in ("weight", "square", "cost")}
    columns = passed(rows.columns) | shares | {"cases": "dealt_cases", DEALT: "step + 1"}
    return parts.select("folded", columns, where="dealt_cases > 0").stage("rows/classes")


def each(rows: Relation, key: str) -> Relation:
    """Returns a row for each fold, with its key in the column `held`."""
    return rows.select("folds", {"held": key}, keys=(), group=[key])


def _few(folds: Relation) -> Relation:
    """Returns the folds, or no rows if there are too many, since the call is then refused."""
    within = sql("n_folds <= $most", most=limits.LIMITS["folds"])
    sized = folds.add("sized", {"n_folds": "sum(1.0) over ()"})
    return sized.select("few", passed(["held"]), where=within)


def other_rows(rows: Relation, folds: Relation, key: str) -> Relation:
    """Returns each fold's training rows: those of all the other folds, under its own key."""
    differs = f"coalesce({key} <> held, {key} is not null or held is not null)"
    others = rows.join(_few(folds)).add("other_folds", {key: "held"}, where=differs)
    return others.keyed([*rows.keys, key])


def other_buckets(rows: Relation, folds: Relation, key: str, strategy: Strategy) -> Relation:
    """Returns each fold's training set as a tally of buckets, which avoids repeating the rows."""
    buckets = strategy.bucketed(rows.add("scored", where="score is not null"), highest_of=[key])
    by_fold = buckets.keyed([*rows.keys, key]).stage("sweep/tally")
    by_level = by_fold.keyed([*rows.keys, "score"])
    shares = by_level.stage("thresholds/all_folds").stage("thresholds/other_folds")
    whole = shares.select("all_folds", {name: f"max(all_{name})" for name in AMOUNTS}, group=())
    # Each fold gets the tally of all the folds. At the levels where it has cases, it also gets the
    # smaller tally of the other folds, which min() then prefers.
    both = union(
        whole.join(_few(folds)).select("every_level", {key: "held", **passed(AMOUNTS)}),
        shares.select("own_levels", {key: key, **{name: f"other_{name}" for name in AMOUNTS}}),
    )
    least = {"score": "score", **{name: f"min({name})" for name in AMOUNTS}}
    tally = both.select("training", least, keys=(*rows.keys, key), group=["score"])
    return tally.add("held_levels", where="pos + neg > 0")
