"""The plan that a verb makes, which an engine then runs or `to_sql` prints."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sqleval import limits
from sqleval.catalog import Chosen
from sqleval.errors import Error
from sqleval.ir.expressions import sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning import result_size
from sqleval.planning.combine import TOTALS
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.result import Output, Role, Test, Type
from sqleval.planning.sweeps import budgets

if TYPE_CHECKING:
    import polars as pl

# These are the columns of the audit. RANGES hold the extremes that errors quote.
RANGES = [f"{name}_{end}" for name in ("other", "letters", "score") for end in ("low", "high")]
FINDINGS = ("n_invalid", *RANGES)
AUDIT = ("n", "n_missing", *FINDINGS)
SIZES = (*TOTALS, "pos_total_square", "neg_total_square")
SCORE_SUMS = ("pos_scores", "neg_scores", "squared_scores")
MOMENTS = (*SIZES, *SCORE_SUMS)


def as_outputs(type: Type, *names: str, role: Role = "figure") -> list[Output]:
    """Returns outputs whose private names are their public ones."""
    return [Output(name, name, type, role=role) for name in names]


def split_outputs(inputs: Inputs) -> list[Output]:
    """Returns an output for each of the verb's own group columns, such as the period."""
    return [
        Output(inputs.columns[key].title, key, "key", role="split") for key in inputs.split_keys
    ]


def metric_outputs(chosen: Chosen, bounds: bool = False, counts: Type = "count") -> list[Output]:
    """Returns an output for each metric and, with `bounds`, for the ends of its interval."""
    outputs = []
    for name, metric in chosen:
        outputs.append(Output(name, metric.column, counts if metric.is_count else "float"))
        if bounds:
            outputs += [Output(name + e, metric.stem + e, "float") for e in ("_low", "_high")]
    return outputs


@dataclass(frozen=True, eq=False)
class Objection:
    """A reason to refuse the data that no single row shows.

    `faults` has a row, with the column `example`, for each thing that is wrong. `error` makes the
    error from the least of those examples.
    """

    faults: Relation
    error: Callable[[Any], Error]


def limited(what: str, things: Relation) -> Objection:
    """Objects if `things` has more rows than the limit called `what` allows."""
    size = things.select("counted", {"example": "sum(1.0)"}, keys=(), group=())
    over = size.add("too_many", where=sql("example > $most", most=limits.LIMITS[what]))
    return Objection(over, lambda count: limits.exceeded(what, int(count)))


@dataclass(frozen=True, eq=False)
class Plan:
    """A verb's query, with its outputs and what must be validated before they are shown."""

    result: Relation
    outputs: list[Output]
    # These observations are audited. If there are none, the result holds its own audit in
    # `audit_columns`, or the verb has no label.
    rows: Relation | None = None
    order: tuple[str, ...] = ()  # The private columns to sort by. A "-" in front sorts downwards.
    audit_columns: tuple[str, ...] = ()  # The result's columns that errors and notices read.
    objections: tuple[Objection, ...] = ()
    # This is true if a score outside [0, 1] would give wrong figures, and not just NULLs.
    needs_probabilities: bool | Expr = False
    ranks: bool = True  # The score of `rows` is one model's, and should be higher for positives.
    audits: Mapping[str, Expr] = field(default_factory=dict)  # more sums over `rows`, for notices
    if_invalid: Mapping[str, object] = field(default_factory=dict)  # plain SQL's for bad groups
    leading: Sequence[Output] = ()  # These come between the groups and the model.
    leading_order: tuple[str, ...] = ()
    kept: str | None = None  # This column is false on the rows that are there only to be audited.
    grid: result_size.Grid = ()  # Each group has a row for each cell, so the size can be checked.
    test: Test = "student"  # It gives the p-values, from the `audit_columns` that it reads.

    def sorted_by(self, inputs: Inputs, has_models: bool) -> list[str]:
        return [*inputs.keys, *self.leading_order, *(["model"] if has_models else []), *self.order]


class Value(NamedTuple):
    """One value of a group column."""

    shown: Any
    text: str  # as its engine spells it
    is_ordered_category: bool = False


class Probe(Protocol):
    """Small queries of the source, whose answers a plan is made from."""

    def rows(self, relation: Relation) -> list[tuple[Any, ...]]:
        """Runs a relation, and returns its rows."""

    def held(self, relation: Relation) -> tuple["pl.DataFrame", Relation, "Probe"]:
        """Runs a small relation. Returns its rows, and a table and a probe that read them again."""

    def values(self, inputs: Inputs, key: str, most: int) -> list[Value] | None:
        """Returns a key's values in order and without NULL, or None if there are over `most`."""

    def categories(self) -> frozenset[str]:
        """Returns the columns that the source declares to be categories."""


class Planner(ABC):
    """A verb's own arguments after they are checked, with the method that plans its query.

    A planner is a frozen dataclass and has no side effects, so that its plans can be cached.
    """

    def settled(self, inputs: Inputs, probe: Probe) -> tuple["Planner", Inputs]:
        """Probes the data before planning, and returns a planner that holds what it found."""
        return self, inputs

    @property
    def needs_probe(self) -> bool:
        """Whether `settled` must run. By default it must if the planner defines that method."""
        return type(self).settled is not Planner.settled

    def in_plain_sql(self) -> "Planner":
        """Returns a planner whose one statement does without the answers of a probe.

        A planner that needs a probe has plain SQL only if it defines this method.
        """
        return self

    @property
    def has_plain_sql(self) -> bool:
        return not self.needs_probe or type(self).in_plain_sql is not Planner.in_plain_sql

    def in_full(self) -> "Planner":
        """Returns a planner whose result also has the columns whose role is "detail"."""
        return self

    def observe(self, inputs: Inputs) -> Relation:
        """Returns the observations, which are then passed to `plan` as `rows`."""
        return observations.observe(inputs)

    @abstractmethod
    def plan(self, inputs: Inputs, rows: Relation) -> Plan: ...


@lru_cache(maxsize=128)
def planned(planner: Planner, inputs: Inputs) -> Plan:
    return planner.plan(inputs, planner.observe(inputs))


def audit(inputs: Inputs, rows: Relation, extra: Mapping[str, Expr] = {}) -> Relation:
    """Returns each group's totals, with the counts that validate its data."""
    return with_audit(inputs, rows.stage("totals/confusion", extra))


def with_audit(inputs: Inputs, totals: Relation) -> Relation:
    """Adds `n_invalid` to each group's totals.

    After an engine's query, Python compares the groups' labels. Plain SQL, which is what has a
    label of no known type, must do that itself.
    """
    labels_differ: Expr | bool = False
    if totals.keys and inputs.label.kind is None:
        totals = totals.keyed(()).stage("totals/labels_across").keyed(totals.keys)
        labels_differ = sql("labels_differ")
    return totals.stage("totals/audit", weighted=inputs.weighted, labels_differ=labels_differ)


@lru_cache(maxsize=128)
def queries(
    inputs: Inputs, plan: Plan, models: int = 1, at_once: bool = False
) -> tuple[Relation | None, Relation]:
    """Returns the two queries that an engine runs: the audit, if any, and the result.

    They may be one and the same relation.

    In the audit, `example_<i>` is not NULL if the i-th objection holds, and `result_rows` is the
    size of the result for all the call's `models`. If the two run `at_once`, the audit would refuse
    too late, so the result checks its own size.
    """
    outputs = [*plan.leading, *plan.outputs]
    columns = [out.column for out in outputs if out.when is not False and out.type != "p"]
    columns += [
        *(name.lstrip("-") for name in plan.order),
        *plan.leading_order,
        *plan.audit_columns,
    ]
    result: Relation = plan.result.select("result", passed(columns))
    # With weights, a notice says how many cases the budget flagged.
    spent = budgets.spent(plan.result) if inputs.weighted else None
    if plan.rows is None:
        result = result.join(spent).add("with_spent") if spent else result
        return (result if plan.audit_columns else None), result
    moments = MOMENTS if plan.ranks and inputs.scores else ()
    each_model = plan.rows.keyed([key for key in plan.rows.keys if key == "model"])
    audited: Relation = audit(inputs, each_model, plan.audits).select(
        "facts", passed([*AUDIT, *moments, *plan.audits])
    )
    audited = audited.join(spent) if spent else audited
    for i, objection in enumerate(plan.objections):
        least = {f"example_{i}": "min(example)"}
        audited = audited.join(objection.faults.select("objection", least, keys=(), group=()))
    if plan.grid and (inputs.by or models > 1):  # One grid alone has limits of its own.
        if at_once:
            result = result_size.gated(inputs, result, plan.grid, models)
        else:
            audited = audited.join(result_size.of_source(inputs, plan.grid, models))
    return audited.add("audited"), result
