"""A metric as one Polars expression, for select, agg and over. It runs the plan of `evaluate`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from inspect import Parameter
from typing import Any, Protocol, Unpack

import polars as pl
from sqlglot import exp

from sqleval import catalog, verbs
from sqleval.api.notices import Notices
from sqleval.api.signatures import presented
from sqleval.arguments import Argument, Meaning, declared
from sqleval.compile.lazy.expressions import inlined, named, struct
from sqleval.compile.lazy.frames import is_total, split
from sqleval.compile.lazy.tuned import searched_rows
from sqleval.engines import audit
from sqleval.engines.base import kind_of
from sqleval.errors import Error
from sqleval.ir.expressions import column, extracted, is_aggregate
from sqleval.ir.graph import Relation, Select, Tuned, Union
from sqleval.ir.passes import prune
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.plan import Output, planned, queries
from sqleval.planning.sweeps.strategies import PolarsStrategy

Input = str | pl.Expr
Scopes = dict[Relation, dict[str, pl.Expr]]

# Up to an expression of this many nodes, repeating work costs little more than storing it.
MOST_REPEATED = 1_500


class Options(Meaning, total=False):
    """The arguments of `evaluate` that an expression takes. A column may be an expression."""

    prediction: Input
    count: Input
    weight: Input
    threshold: float
    beta: float
    max_fpr: float


_EVALUATE = declared(verbs.evaluate.evaluate)
ARGUMENTS = [
    replace(_EVALUATE["label"], kind=Parameter.POSITIONAL_OR_KEYWORD),
    replace(_EVALUATE["score"], kind=Parameter.POSITIONAL_OR_KEYWORD, note="Column of scores."),
    *(each for name, each in _EVALUATE.items() if name in Options.__annotations__),
]


class MetricFunction(Protocol):
    def __call__(
        self, label: Input | None = None, score: Input | None = None, **options: Unpack[Options]
    ) -> pl.Expr: ...


def metric(
    name: str | catalog.Metric,
    label: Input | None = None,
    score: Input | None = None,
    **options: Unpack[Options],
) -> pl.Expr:
    """Any metric by name, or a formula from `sqleval.metric`, as an expression.

    >>> cost = sqleval.polars.metric(sqleval.metric("cost", "5 * fn + fp"), "outbreak", "risk")
    >>> table = pl.read_parquet("fixtures/outbreaks.parquet").group_by("region").agg(cost)
    """
    arguments: dict[str, Any] = {"label": label, "score": score, **options}
    for unknown in options.keys() - Options.__annotations__.keys():
        raise Error(f'An expression has no argument "{unknown}". Use Polars to group and filter.')
    given = {
        role: named(value) if isinstance(value, str) else value
        for role in (each.name for each in ARGUMENTS if each.is_column)
        if (value := arguments.get(role)) is not None
    }
    if not all(isinstance(value, pl.Expr) for value in given.values()):
        raise Error("An expression's columns are names or Polars expressions, one each.")
    call = verbs.prepare("evaluate", None, metrics=[name], **arguments | {r: r for r in given})
    ((title, _),) = catalog.choose([name], ())

    def build(typed: list[tuple[pl.Expr, Any]]) -> pl.Expr:
        columns = {
            role: Column(
                value.meta.output_name(raise_if_undetermined=False) or role,
                kind_of(dtype),
                stored=role,
            )
            for (role, value), (_, dtype) in zip(given.items(), typed, strict=True)
        }
        for (role, source), (_, dtype) in zip(columns.items(), typed, strict=True):
            if role not in ("label", "prediction") and _has_only_words(dtype):
                audit.require_numbers(role, source.name, dtype.categories, "replace_strict()")
        inputs = replace(
            call.resolve("frame", lambda role: columns[str(role)]), strategy=PolarsStrategy()
        )
        plan = planned(call.planner, inputs)
        values = {role: value for role, (value, _) in zip(given, typed, strict=True)}
        return _checked(
            call, inputs, plan.outputs[-1], _inline(queries(inputs, plan)[1], inputs, values)
        )

    return pl.pipe_with_dtype(list(given.values()), build).alias(title)


_NAME = Argument("name", str, "The metric.", Parameter.empty, Parameter.POSITIONAL_OR_KEYWORD)
presented(metric, "sqleval.polars.metric", metric.__doc__, [_NAME, *ARGUMENTS])


@cache
def function_of(name: str) -> MetricFunction:
    def function(
        label: Input | None = None, score: Input | None = None, **options: Unpack[Options]
    ) -> pl.Expr:
        return metric(name, label, score, **options)

    doc = f"""{catalog.builtin()[name].description}

    A column is a name or an expression. The result is an expression, for select, agg and over.

    >>> frame = pl.read_parquet("fixtures/outbreaks.parquet")
    >>> table = frame.group_by("region").agg(sqleval.polars.{name}("outbreak", "risk"))
    """
    return presented(function, f"sqleval.polars.{name}", doc, ARGUMENTS)


def _has_only_words(dtype: Any) -> bool:
    """Whether a type can hold no number. An expression sees its input's type, but not its rows."""
    is_enum = isinstance(dtype, pl.Enum)
    return is_enum and not dtype.categories.str.contains("[0-9]").any()


def _inline(result: Relation, inputs: Inputs, values: dict[str, pl.Expr]) -> pl.Expr:
    """Returns the plan as one struct. Each aggregate is a field, so it is computed only once."""
    relations = prune(result)
    scopes, of_group = _rows(relations, values)
    fields: dict[str, pl.Expr] = {}
    lists: dict[Relation, pl.Expr] = {}  # for relations whose rows are the elements of a list
    for relation in (each for each in relations if each not in scopes):
        scope = {name: value for each in relation.inputs for name, value in scopes[each].items()}
        within = lists.get(relation.inputs[0])
        columns = relation.columns
        if isinstance(relation, Tuned):
            lists[relation] = searched_rows(relation, scope.__getitem__)
            scopes[relation] = {name: pl.element().struct.field(name) for name in columns}
            continue
        if isinstance(
            relation.inputs[0], Union
        ):  # Each part has one row, so it needs no aggregate.
            columns = {
                name: extracted(n, is_aggregate, lambda a: a.this) for name, n in columns.items()
            }
        elif isinstance(relation, Select) and relation.group is not None:
            parts, columns = split(columns, is_total)
            totals = struct(
                {name: inlined(node, scope.__getitem__) for name, node in parts.items()}
            )
            field = f"totals {len(fields)}"
            fields[field] = totals if within is None else within.list.agg(totals)
            scope = {name: pl.field(field).struct.field(name) for name in parts}
        elif within is not None:
            lists[relation] = within
        scopes[relation] = {
            name: inlined(node, scope.__getitem__) for name, node in columns.items()
        }
    # An expression cannot read its input again to word an error, so it keeps these as it goes.
    for alias, source in inputs.columns.items():
        value = scopes[relations[0]][alias]
        if source not in inputs.scores or source.kind in ("int", "decimal"):
            fields |= {f"{alias}_low": value.min(), f"{alias}_high": value.max()}
    return of_group(struct(fields)).struct.with_fields(**scopes[relations[-1]])


def _rows(
    relations: Sequence[Relation], values: dict[str, pl.Expr]
) -> tuple[Scopes, Callable[[pl.Expr], pl.Expr]]:
    """Returns the columns of the row-by-row stages, and a function that aggregates them.

    Polars repeats work wherever it is mentioned. So costly columns, such as a label's code, are
    stored as the fields of a struct. That holds the rows in memory, where cheap ones can stream.
    """
    source, stages = relations[0], list[Relation]()
    for each in relations:
        if isinstance(each, Select) and each.group is None and each.inputs[0] in (source, *stages):
            stages.append(each)
    given = {alias: values[node.name] for alias, node in source.columns.items()}
    if _written_out(relations, [source, *stages]) <= MOST_REPEATED:
        scopes = {source: given}
        for stage in stages:
            resolve = scopes[stage.inputs[0]].__getitem__
            scopes[stage] = {name: inlined(node, resolve) for name, node in stage.columns.items()}
        return scopes, lambda aggregate: aggregate

    row, fields = pl.element(), {source: {alias: alias for alias in given}}
    for i, stage in enumerate(stages):
        before = fields[stage.inputs[0]]
        resolve = {name: pl.field(field) for name, field in before.items()}.__getitem__
        own = {name: f"{name} {i}" for name, node in stage.columns.items() if node != column(name)}
        row = row.struct.with_fields(
            **{f: inlined(stage.columns[n], resolve) for n, f in own.items()}
        )
        fields[stage] = before | own
    scopes = {
        stage: {name: pl.element().struct.field(field) for name, field in stored.items()}
        for stage, stored in fields.items()
    }
    return scopes, struct(given).implode().list.eval(row).list.agg


def _written_out(relations: Sequence[Relation], rows: Sequence[Relation]) -> int:
    """Returns the size of the aggregates of `rows`, if each column is repeated where it is read."""
    sizes: dict[Relation, dict[str, int]] = {rows[0]: {}}
    for each in relations:
        if isinstance(each, Select) and each.inputs[0] in rows:
            read = sizes[each.inputs[0]]
            sizes[each] = {
                name: sum(
                    read.get(part.name, 0) if isinstance(part, exp.Column) else bool(part.args)
                    for part in node.walk()
                )
                for name, node in each.columns.items()
            }
    return sum(sum(sizes[each].values()) for each in sizes if each not in rows)


def _checked(call: Call, inputs: Inputs, output: Output, result: pl.Expr) -> pl.Expr:
    """Audits each group's struct, and gives the metric's value from it."""
    dtype = pl.Int64 if output.type == "count" and not inputs.weighted else pl.Float64

    def value(groups: pl.Series) -> pl.Series:
        audit_rows = groups.struct.unnest()
        if audit.is_invalid(audit_rows):
            raise audit.error_from_extremes(inputs, audit_rows)
        audit.require_probabilities(inputs, audit_rows, call.probabilities)
        Notices(call.given).audited(inputs, audit_rows)
        return audit_rows[output.column].cast(pl.Float64).fill_nan(None).cast(dtype)

    return result.map_batches(value, dtype, is_elementwise=True)
