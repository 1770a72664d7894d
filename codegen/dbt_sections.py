"""Defines a section: a part of a plan that becomes one macro of the dbt package.

A statement is a chain of sections. Each starts from stand-ins for the rows of earlier ones, and a
call picks its chain in the hand-written macros.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from codegen import symbolic
from codegen.symbolic import every_with_cost
from sqleval.ir.expressions import Parameter, Repeated
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.joins import DistributedJoins
from sqleval.planning.plan import Plan
from sqleval.planning.segments.segments import Named
from sqleval.planning.statement import self_contained
from sqleval.planning.sweeps.strategies import Strategy
from sqleval.verbs.suitability import metrics_of

P = Parameter
INPUTS, CLUSTERED, PREDICTED = (
    replace(each, logits=P("logits"), ranks_unscored=P("ranks_unscored"), has_label=P("has_label"))
    for each in (symbolic.INPUTS, symbolic.CLUSTERED, symbolic.PREDICTED)
)
EVERY = every_with_cost()
METRICS = metrics_of(EVERY)
EACH_SET = Repeated("kinds", Named(*(P(f"kind.{field}") for field in Named.__annotations__)))


class JoinsCuts(Strategy):
    """A budget's few cuts are joined to the rows, where a window would have to sort them all."""

    joins = DistributedJoins()


class Query(NamedTuple):
    """This is the plan of one section, whose macro has this name."""

    name: str
    result: Relation
    provides: Source | None = None  # the stand-in that later sections start from
    plan: Plan | None = None  # the plan of a verb, whose section ends the statement
    ending: str = "{}"  # what the macro returns, where {} is its last stage


def widened(start: Source, columns: Sequence[str] = (), keys: Sequence[str] = ()) -> Source:
    """Adds a verb's own columns to a stand-in. Earlier sections pass them on as group keys."""
    wider = passed([*start.columns, *columns, *keys])
    return replace(start, columns=wider, keys=(*start.keys, *keys))


def in_ranges(query: Query) -> Query:
    """Names a query as the form for distributed engines, which its usual macro hands over to."""
    return query._replace(name=f"{query.name}_in_ranges")


def renamed(start: Source, name: str) -> Source:
    """Returns a stand-in for more rows of the same kind, for a macro's other argument."""
    return replace(start, name=name)


def ending(name: str, plan: Plan, inputs: Inputs = INPUTS) -> Query:
    """Returns the section that ends a statement with a verb's plan, and its audit."""
    whole = self_contained(inputs, plan)
    return Query(name, whole.result, plan=whole)
