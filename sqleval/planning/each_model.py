"""Plans several models one by one, where each has a column for each class or tag."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqleval.ir.expressions import literal
from sqleval.ir.graph import Relation, union
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Plan, Planner, planned


def each_model(inputs: Inputs) -> Iterator[Inputs]:
    """Yields the inputs of each model alone. Class scores become a score for each class."""
    for model in inputs.models:
        if inputs.predictions:
            yield replace(inputs, predictions=(model,))
        elif inputs.tags:
            yield replace(inputs, scores=(model,))
        else:
            yield replace(inputs, scores=(replace(model, others=()), *model.others))


def stacked(parts: Sequence[Relation]) -> Relation:
    """Stacks a relation of each model. If there are several, the new key `model` numbers them."""
    if len(parts) == 1:
        return parts[0]
    numbered = (part.add("one_model", {"model": literal(i)}) for i, part in enumerate(parts))
    return union(*numbered).keyed([*parts[0].keys, "model"])


@dataclass(frozen=True)
class EachModel(Planner):
    """This runs a planner that takes one model on each of a query's models."""

    planner: Planner

    def in_plain_sql(self) -> Planner:
        return EachModel(self.planner.in_plain_sql())

    def observe(self, inputs: Inputs) -> Relation:
        return stacked([self.planner.observe(own) for own in each_model(inputs)])

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        plans = [planned(self.planner, own) for own in each_model(inputs)]
        audited = [plan.rows for plan in plans if plan.rows]
        return replace(
            plans[0],
            result=stacked([plan.result for plan in plans]),
            rows=stacked(audited) if audited else None,
            objections=tuple(objection for plan in plans for objection in plan.objections),
        )
