"""A metric as one Polars expression, for select, agg and over. It runs the plan of `evaluate`."""

from dataclasses import replace
from typing import Any, Literal, Protocol, TypedDict, Unpack

import polars as pl

from sqleval import audit, catalog, notices, verbs
from sqleval.data import FLOATS, Column, Data
from sqleval.engines.base import kind_of
from sqleval.errors import Error
from sqleval.files.table import column as named
from sqleval.lazy.frames import is_aggregate, split
from sqleval.lazy.tuned import searched_rows
from sqleval.lazy.walker import struct, walk
from sqleval.plan import Plan
from sqleval.relation import Relation, prune
from sqleval.request import Request

Input = str | pl.Expr


class Options(TypedDict, total=False):
    prediction: Input
    positive: Any
    match_case: bool
    direction: Literal["higher", "lower"]
    count: Input
    weight: Input
    threshold: float
    beta: float
    max_fpr: float


class MetricFunction(Protocol):
    def __call__(
        self, label: Input, score: Input | None = None, **options: Unpack[Options]
    ) -> pl.Expr: ...


def metric(
    name: str | catalog.Metric, label: Input, score: Input | None = None, **options: Unpack[Options]
) -> pl.Expr:
    """Any metric by name, or a formula from `sqleval.metric`, as an expression."""
    arguments: dict[str, Any] = {"label": label, "score": score, **options}
    for unknown in options.keys() - Options.__annotations__.keys():
        raise Error(f'An expression has no argument "{unknown}". Use Polars to group and filter.')
    inputs = {
        role: named(given) if isinstance(given, str) else given
        for role in ("label", "score", "prediction", "count", "weight")
        if (given := arguments.get(role)) is not None
    }
    if not all(isinstance(given, pl.Expr) for given in inputs.values()):
        raise Error("An expression's columns are names or Polars expressions, one each.")
    request = Request(
        verbs.job("evaluate", None, metrics=[name], **arguments | {role: role for role in inputs})
    )
    ((title, _),) = request.job.options[0]

    def build(typed: list[tuple[pl.Expr, Any]]) -> pl.Expr:
        exprs, dtypes = zip(*typed, strict=True)
        columns = {
            role: Column(
                expr.meta.output_name(raise_if_undetermined=False) or role,
                kind_of(dtype),
                stored=role,
            )
            for role, expr, dtype in zip(inputs, inputs.values(), dtypes, strict=True)
        }
        data = replace(request.resolve("frame", lambda role: columns[str(role)]), style="listed")
        plan = request.plan(data)
        given = dict(zip(inputs, exprs, strict=True))
        whole_scores = any(score.kind not in FLOATS for score in data.scores)
        return _checked(data, plan, _inline(plan.result, given, whole_scores))

    return pl.pipe_with_dtype(list(inputs.values()), build).alias(title)


def _inline(result: Relation, inputs: dict[str, pl.Expr], whole_scores: bool) -> pl.Expr:
    """The result as a struct. Each aggregate is a field of it, and so is computed only once."""
    fields: dict[str, pl.Expr] = {}
    scopes: dict[Relation, dict[str, pl.Expr]] = {}
    lists: dict[Relation, pl.Expr] = {}  # for relations whose rows are the elements of a list
    for relation in prune(result):
        scope = {
            name: value for source in relation.inputs for name, value in scopes[source].items()
        } or inputs
        within = lists.get(relation.inputs[0]) if relation.inputs else None
        columns = relation.columns
        if relation.kind == "native":
            lists[relation] = searched_rows(relation, scope.__getitem__)
            scopes[relation] = {name: pl.element().struct.field(name) for name in columns}
            continue
        if relation.kind == "union" or relation.name == "merged":
            scopes[relation] = scope
            continue
        if relation.group is not None:
            parts, columns = split(columns, is_aggregate)
            values = struct({name: walk(node, scope.__getitem__) for name, node in parts.items()})
            fields[relation.name] = values if within is None else within.list.agg(values)
            scope = {name: pl.field(relation.name).struct.field(name) for name in parts}
        elif within is not None:
            lists[relation] = within
        scopes[relation] = {name: walk(node, scope.__getitem__) for name, node in columns.items()}
    # An expression cannot read its input again to word an error, so it keeps these as it goes.
    for role in inputs.keys() - {"score"}:
        fields |= {f"{role}_low": inputs[role].min(), f"{role}_high": inputs[role].max()}
    if whole_scores:
        fields["size_high"] = (
            inputs["score"].cast(pl.Float64, strict=False).abs().max().fill_null(0)
        )
    return struct(fields).struct.with_fields(**scopes[relation])


def _checked(data: Data, plan: Plan, result: pl.Expr) -> pl.Expr:
    _, alias, kind = plan.outputs[-1]
    dtype = pl.Int64 if kind == "int" else pl.Float64

    def value(groups: pl.Series) -> pl.Series:
        facts = groups.struct.unnest()
        if audit.is_invalid(facts):
            raise audit.from_extremes(data, facts)
        audit.require_probabilities(data, facts, plan.probabilities)
        notices.tell_of_rows({}, data, facts)
        return facts[alias].fill_nan(None).cast(dtype)

    return result.map_batches(value, dtype, is_elementwise=True)
