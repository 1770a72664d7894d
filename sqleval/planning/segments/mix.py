"""Splits the change in a metric into a shift between segments (mix) and a change within them."""

from collections.abc import Sequence
from dataclasses import replace

from sqleval.ir.expressions import column, literal, sql
from sqleval.ir.graph import Relation, passed
from sqleval.planning.measure import Measure
from sqleval.planning.segments.grouping_sets import SET, GroupingSets
from sqleval.planning.segments.segments import PARTS

# The weight of a segment's cases in the reference, and in the current period.
WEIGHTS = {
    "before": "total(pos + neg, not is_current)",
    "after": "total(pos + neg, is_current)",
}
GROWTH = 1e-6  # The step of a finite difference: small, yet far above a double's rounding.


def of_each_set(measure: Measure, both: Relation, sets: GroupingSets) -> list[Relation]:
    """Returns `at_equal_shares` for each set of segments, with the set's number."""
    if sets.in_one_scan:
        rows = sets.repeated(both).add("split", where=f"{SET} > 0")
        columns = [key for key in rows.keys if key not in (*both.keys, SET)]
        return [
            at_equal_shares(measure, rows.keyed([*both.keys, SET]), columns).keyed(_groups(both))
        ]
    return [
        at_equal_shares(measure, both, keys[len(both.keys) :]).add(
            "one_set", {SET: literal(number)}
        )
        for number, (keys, _) in enumerate(sets.parts)
        if number
    ]


def _groups(both: Relation) -> list[str]:
    return [key for key in both.keys if key != "is_current"]


def at_equal_shares(measure: Measure, both: Relation, columns: Sequence[str]) -> Relation:
    """Measures the metric in each period, on the segments of `columns` that both periods have.

    `both` holds the rows of the two periods. The result has a row for each group, with the
    reference's `shared_reference_value`, and the current `reweighted_value` at the same shares.
    """
    inputs, (metric,) = measure.inputs, measure.metrics
    keys = _groups(both)
    weights = both.select("segment_weights", WEIGHTS, keys=[*keys, *columns], group=())
    factors = weights.keyed(keys).stage("change/factors")
    known = factors.select("factors", passed([*columns, "factor"]))
    scored = both.add("scored_rows", where="score is not null", keys=keys)
    rows = inputs.joins.broadcast(scored, known, columns).stage("change/reweighted")
    bare = measure.settings.without_intervals()
    estimates = Measure(replace(inputs, weighted=True), (metric,), bare).of(
        rows.stage("rows/classes").keyed(both.keys)
    )
    values = {
        "reweighted_value": f"max({metric.column}) filter (where is_current)",
        "shared_reference_value": f"max({metric.column}) filter (where not is_current)",
    }
    return estimates.select("reweighted", values, keys=keys, group=())


def with_influence(
    measure: Measure, both: Relation, sets: GroupingSets, estimates: Relation
) -> Relation:
    """Adds to each segment's estimates its `influence` on the metric of all its period's cases.

    That is how fast the metric moves as the segment's weight grows. It is exact for threshold
    metrics, the AUC and means. Any other metric is approximated by the mean of the segments'
    values.
    """
    strategy, (metric,) = measure.inputs.strategy, measure.metrics
    if all(leaf.family == "threshold" for leaf in metric.leaves):
        formula = measure.settings.filled(metric.tree, measure.inputs.lower)
        grown = estimates.keyed(both.keys).stage("change/grown_counts", growth=GROWTH)
        slope = f"(grown - max(case when {SET} = 0 then {metric.column} end) over ()) / $growth"
        slopes = grown.add("grown", {"grown": formula}).add(
            "slopes", {"influence": sql(slope, growth=GROWTH)}
        )
    elif metric.interval == "delong":
        placed = strategy.placements(both.add("scored", where="score is not null"))
        wins = sets.at_once(placed, lambda rows: rows.stage("change/segment_wins"))
        beside = strategy.joins.lookup(estimates.keyed(both.keys), wins, [*PARTS, SET])
        slopes = beside.stage("change/auc_influence")
    else:
        values = estimates.add(
            "segment_values", {"segment_value": column(metric.column)}, keys=[*both.keys, SET]
        )
        slopes = values.stage("change/mean_influence")
    return slopes.keyed(estimates.keys)


def with_main_segment(table: Relation) -> Relation:
    """Adds `mix_segment`, the segment of each set that adds most to `mix`, and its two shares."""
    each_set = table.keyed([*table.keys, SET]).stage("change/factors")
    ranked = each_set.stage("change/contributions").stage("change/ranked_contributions")
    return ranked.stage("change/main_segment").keyed(table.keys)
