"""Counts how often a statement reads its source, which in a warehouse is what it costs."""

from dataclasses import replace

from sqleval.ir.graph import Relation, Source
from sqleval.ir.passes import prune, readings
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Planner, planned, queries

MOST_SCANS = 4


def scans(result: Relation) -> int:
    """Returns the number of scans, in an engine that runs a stage again each time it is read."""
    return sum(n for each, n in readings(prune(result)).items() if isinstance(each, Source))


def with_few_scans(planner: Planner, inputs: Inputs) -> Inputs:
    """Gives up the scans that only save time, if the plan would have too many with them."""
    lean = inputs.strategy.lean()
    if lean == inputs.strategy:
        return inputs
    # The audit is a query of its own, unless the result holds it.
    both = set(filter(None, queries(inputs, planned(planner, inputs))))
    return inputs if sum(map(scans, both)) <= MOST_SCANS else replace(inputs, strategy=lean)
