"""Runs a call on its engine: the audit, the result, and the result's names, types and order."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Protocol

import polars as pl

from sqleval.engines import audit, tallies
from sqleval.engines.base import Engine, JoinAudit
from sqleval.engines.lists import EngineLists
from sqleval.engines.opening import connect
from sqleval.engines.polars import PolarsEngine
from sqleval.engines.probes import EngineProbe
from sqleval.engines.result_types import cast_output
from sqleval.engines.significance import TESTS
from sqleval.errors import EngineError, Error, NotProbabilities
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.plan import Output, planned, queries
from sqleval.planning.result import Result
from sqleval.planning.scans import with_few_scans
from sqleval.planning.segments import period_order
from sqleval.verbs import class_scores

FEW_MODELS = 4


class Listener(Protocol):
    """Receives the audit of a join and of each query, and then the result."""

    def joined(self, audit: JoinAudit) -> None: ...

    def audited(self, inputs: Inputs, audit_rows: pl.DataFrame) -> None: ...

    def finished(self, inputs: Inputs, result: Result) -> None: ...


def run(call: Call, listener: Listener) -> pl.DataFrame:
    return run_with_outputs(call, listener).frame


def run_with_outputs(call: Call, listener: Listener) -> Result:
    """Runs a call. If it raises and has a fallback for that error, the fallback runs instead."""
    with connect(call) as engine:
        for audited in engine.joins:
            listener.joined(audited())
        call = engine.call = class_scores.resolved(call, EngineLists(engine, call.where))
        while True:
            try:
                return _run(call, engine, listener)
            except Error as error:
                fallback = call.instead(error)
                if not fallback:
                    raise
                call = fallback.changed(call.change)


def _run(call: Call, engine: Engine, listener: Listener) -> Result:
    call, all_inputs, batches = _resolve(call, engine, settles=True)
    parts, audits, outside = [], [], []
    for inputs in batches:
        plan = planned(call.planner, inputs)
        outputs = call.outputs(inputs, plan)  # A collision of names is refused before the work.
        audited, result = queries(inputs, plan, len(all_inputs.models), engine.dialect == "polars")
        try:
            frames = engine.fetch(*dict.fromkeys([audited or result, result]))
            audit_rows = next(frames)
        except EngineError:
            if engine.local and call.needs != "columns":  # A database's own error names the value.
                with suppress(EngineError):
                    audit.refuse_words(inputs, engine)
            raise
        try:
            if audited:
                audits.append((inputs, audit_rows))
                audit.require_clean(call, inputs, engine, audit_rows)
            parts.append(next(frames, audit_rows).lazy())
        except NotProbabilities as error:
            outside.append(error)
    if outside:  # The error gets the range of all the models, so that a sweep can span it.
        ends = [
            end
            for inputs, audit_rows in audits
            for end in audit.score_range(inputs, audit_rows) or ()
        ]
        outside[0].low, outside[0].high = min(ends), max(ends)
        raise outside[0]
    frame = _finish(call, engine, all_inputs, batches, parts).collect(engine="in-memory")
    for inputs, audit_rows in audits:
        listener.audited(inputs, audit_rows)
    listener.finished(all_inputs, Result(frame, outputs))
    return Result(frame, outputs).without("noticed")


def run_lazily(call: Call, listener: Listener) -> pl.LazyFrame:
    """Returns a LazyFrame that reads nothing until it is collected. Bad data raises then."""
    needs_duckdb = any(call.shared.get(name) is not None for name in ("con", "memory_limit"))
    if needs_duckdb or call.shared.get("engine") == "duckdb":
        raise Error("A LazyFrame's methods run in Polars. For another engine, call the function.")
    eager = replace(call, shared={**call.shared, "engine": "polars"})
    engine = PolarsEngine(call.source, "the frame", may_collect=False).prepared_for(call)
    call = class_scores.resolved(call, EngineLists(engine, call.where, is_lazy=True))
    call, all_inputs, batches = _resolve(call.instead(None) or call, engine, settles=False)

    def checked(inputs: Inputs) -> pl.LazyFrame:
        def inspect(audit_rows: pl.DataFrame) -> pl.DataFrame:
            tallies.refuse_unread_counts(engine, inputs)
            audit.require_clean(call, inputs, engine, audit_rows)
            listener.audited(inputs, audit_rows)
            return audit_rows

        audited, result = queries(
            inputs, planned(call.planner, inputs), len(all_inputs.models), True
        )
        rows = engine.lazy(result)
        if audited is None:
            return rows
        if audited is result:
            return rows.map_batches(inspect)
        schema = rows.collect_schema()

        def no_rows(audit_rows: pl.DataFrame) -> pl.DataFrame:
            inspect(audit_rows)
            return pl.DataFrame(schema=schema)

        return pl.concat([engine.lazy(audited).map_batches(no_rows, schema=schema), rows])

    outputs = call.outputs(all_inputs, planned(call.planner, batches[0]))

    def finished(frame: pl.DataFrame) -> pl.DataFrame:
        listener.finished(all_inputs, Result(frame, outputs))
        return frame

    result = _finish(call, engine, all_inputs, batches, list(map(checked, batches)))
    shown = pl.selectors.by_name([output.name for output in outputs if output.role != "noticed"])
    if not call.planner.needs_probe:
        return result.map_batches(finished, projection_pushdown=False).select(shown)
    # Its plan depends on the data, so all of the work waits. The result's types do not.
    return pl.LazyFrame({"once": [0]}).map_batches(
        lambda _: run(eager, listener),
        schema=result.select(shown).collect_schema(),
        predicate_pushdown=False,
        projection_pushdown=False,
        slice_pushdown=False,
    )


def _resolve(call: Call, engine: Engine, settles: bool) -> tuple[Call, Inputs, list[Inputs]]:
    """Returns the call, the inputs of all its models, and those of each query.

    If it `settles`, the planner may probe the data, and the call has the settled planner.
    """
    all_inputs = call.resolve(engine.table, engine.column, list(engine.kinds))
    all_inputs = engine.repeatable(tallies.with_unread_counts(call, engine, all_inputs))
    if settles:
        tallies.refuse_unread_counts(engine, all_inputs)
    if settles and call.planner.needs_probe:
        chosen = replace(all_inputs, strategy=call.strategy or engine.strategy(all_inputs))
        planner, all_inputs = call.planner.settled(chosen, EngineProbe(engine))
        call = replace(call, planner=planner)
    # In process, a query for each model is faster, unless there are many models and few rows.
    are_many = settles and len(all_inputs.models) > FEW_MODELS and not call.per_class
    apart = engine.local and not (are_many and engine.is_small(all_inputs))
    batches = _batches(call, all_inputs, apart)
    batches = [replace(b, strategy=call.strategy or engine.strategy(b)) for b in batches]
    return call, all_inputs, [with_few_scans(call.planner, b) for b in batches]


def _batches(call: Call, inputs: Inputs, apart: bool) -> list[Inputs]:
    """Splits the models into queries. Neighbours of one type share one, unless they are `apart`."""
    if call.per_class or not inputs.models:
        return [inputs]
    if apart:
        batches: list[tuple[Column, ...]] = [(model,) for model in inputs.models]
    else:
        batches = [tuple(alike) for _, alike in groupby(inputs.models, lambda model: model.kind)]
    if call.has_predictions:
        return [replace(inputs, predictions=models) for models in batches]
    return [replace(inputs, scores=models) for models in batches]


def _finish(
    call: Call,
    engine: Engine,
    all_inputs: Inputs,
    batches: Sequence[Inputs],
    parts: list[pl.LazyFrame],
) -> pl.LazyFrame:
    """Stacks the queries' results, and gives the columns their public names, types and order."""
    plans = [planned(call.planner, inputs) for inputs in batches]
    # The models share a column, which is narrow only if all of theirs are.
    plan = next((p for p in plans if all(o.type != "stored_score" for o in p.outputs)), plans[0])
    order = plan.sorted_by(all_inputs, call.names_models)
    if call.names_models:
        start = 0
        for i, inputs in enumerate(batches):
            number = pl.col("model") if len(inputs.models) > 1 else pl.lit(0)
            parts[i] = parts[i].with_columns(model=number.cast(pl.Int64) + start)
            start += len(inputs.models)
    outputs = call.outputs(all_inputs, plan)
    frame = pl.concat(parts, how="diagonal_relaxed") if len(parts) > 1 else parts[0]
    if plan.kept:
        frame = frame.filter(pl.col(plan.kept).cast(pl.Boolean))
    if all_inputs.tags and all_inputs.has_class_key:  # Tags stay in the order of the call.
        frame = frame.with_columns(tag_number=all_inputs.keys[-1])
        order = ["tag_number" if name == all_inputs.keys[-1] else name for name in order]
    schema = frame.collect_schema()
    # A metric that is asked for under two names has one private column.
    distinct = {output.column: output for output in outputs if output.type != "p"}
    frame = frame.with_columns(
        cast_output(all_inputs, engine, output, schema.get(name)).alias(name)
        for name, output in distinct.items()
    )
    if order:
        names = [_sort_key(all_inputs, name.lstrip("-")) for name in order]
        frame = frame.sort(names, descending=[name[0] == "-" for name in order], nulls_last=True)
    models = dict(enumerate(model.title for model in all_inputs.models))

    def shown(output: Output) -> pl.Expr:
        if output.type == "model":
            return pl.col("model").replace_strict(models, default=None, return_dtype=pl.String)
        return pl.col(output.column)

    if any(output.type == "p" for output in outputs):
        frame = TESTS[plan.test](frame)
    return frame.select(shown(output).alias(output.name) for output in outputs)


def _sort_key(inputs: Inputs, name: str) -> pl.Expr:
    """Periods that are text, such as "Jan 2026", are sorted by time if they have an order."""
    if name not in inputs.split_keys or inputs.columns[name].kind != "text":
        return pl.col(name)

    def places(keys: pl.Series) -> pl.Series:
        distinct = keys.drop_nulls().unique().sort()
        order = period_order.in_order(distinct.to_list())
        in_order = distinct if order is None else distinct.gather(order)
        return keys.replace_strict(in_order, range(len(in_order)), return_dtype=pl.Int64)

    return pl.col(name).map_batches(places, pl.Int64)
