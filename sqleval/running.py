"""Runs a job on its engine: audit, result, and the result's names, types and order."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from sqleval import audit, engines, notices, sweeps
from sqleval.data import Data
from sqleval.engines.base import Engine
from sqleval.engines.polars import PolarsEngine
from sqleval.errors import Error
from sqleval.measure import blurred
from sqleval.plan import Job, Plan, overall_audit
from sqleval.request import Request


def run(job: Job) -> pl.DataFrame:
    request = Request(job)
    with engines.connect(request) as engine:
        while True:
            try:
                return _run(request, engine, job.call)
            except Error as error:
                if not (second := request.job.fallback(error)):
                    raise
                request = Request(second)


def _run(request: Request, engine: Engine, call: Mapping[str, Any]) -> pl.DataFrame:
    whole, batches = _resolve(request, engine)
    parts, audits, outside = [], [], []
    for data in batches:
        plan = request.plan(data)
        request.outputs(data, plan)  # a collision of names is refused before the work
        frames = engine.fetch(*dict.fromkeys([overall_audit(data, plan), plan.result]))
        audits.append((data, facts := next(frames)))
        try:
            _inspect(request, data, plan, engine, facts)
            parts.append(next(frames, facts).lazy())
        except audit.NotProbabilities as error:
            outside.append(error)
    if outside:  # with the range of every model, for a sweep to span
        ends = [end for data, facts in audits for end in audit.score_range(data, facts) or ()]
        outside[0].low, outside[0].high = min(ends), max(ends)
        raise outside[0]
    frame = _finish(request, whole, batches, plan, engine, parts).collect(engine="in-memory")
    for data, facts in audits:
        notices.tell_of_rows(call, data, facts)
    return notices.tell_of_result(call, whole, frame)


def run_lazily(job: Job) -> pl.LazyFrame:
    """Nothing is read until the result is collected, and bad data raises then."""
    request = Request(job.fallback(None) or job)
    if job.shared.get("engine") == "duckdb" or any(
        job.shared.get(name) is not None for name in ("con", "memory_limit")
    ):
        raise Error("A LazyFrame's methods run in Polars. For another engine, call the function.")
    engine = PolarsEngine(job.source, "the frame", peeks=False).reading(request)
    whole, batches = _resolve(request, engine)

    def audited(data: Data, plan: Plan) -> pl.LazyFrame:
        def inspect(facts: pl.DataFrame) -> pl.DataFrame:
            _inspect(request, data, plan, engine, facts)
            notices.tell_of_rows(job.call, data, facts)
            return facts

        result = engine.lazy(plan.result)
        if plan.audits_itself:
            return result.map_batches(inspect)
        schema = result.collect_schema()
        gate = engine.lazy(overall_audit(data, plan)).map_batches(
            lambda facts: (inspect(facts), pl.DataFrame(schema=schema))[1], schema=schema
        )
        return pl.concat([gate, result])

    parts = [audited(data, request.plan(data)) for data in batches]
    frame = _finish(request, whole, batches, request.plan(batches[0]), engine, parts)
    return frame.map_batches(partial(notices.tell_of_result, job.call, whole))


def _resolve(request: Request, engine: Engine) -> tuple[Data, list[Data]]:
    whole = engine.steady(request.resolve(engine.table, engine.column, list(engine.kinds)))
    batches = request.batches(whole, apart=engine.local)
    styled = [
        replace(d, style=sweeps.choose(engine.dialect, engine.local, **engine.shape(d)))
        for d in batches
    ]
    return whole, styled


def _inspect(request: Request, data: Data, plan: Plan, engine: Engine, facts: pl.DataFrame) -> None:
    if "n_blurred" in facts.columns and facts["n_blurred"].sum():
        raise blurred(data)
    if audit.is_invalid(facts):
        classes = request.job.options[0] if request.per_class else None
        raise audit.diagnose(data, lambda relation: next(engine.fetch(relation)), classes)
    audit.require_probabilities(data, facts, plan.probabilities)
    for i, objection in enumerate(plan.objections):
        if (example := facts[f"example_{i}"].item()) is not None:
            raise objection.error(example)


def _finish(
    request: Request,
    whole: Data,
    batches: list[Data],
    plan: Plan,
    engine: Engine,
    parts: list[pl.LazyFrame],
) -> pl.LazyFrame:
    order = [*whole.keys, *plan.order]
    if request.names_models:
        start = 0
        for i, data in enumerate(batches):
            models = data.predictions or data.scores
            number = pl.col("model").cast(pl.Int64) if len(models) > 1 else pl.lit(0, pl.Int64)
            parts[i] = parts[i].with_columns(model=number + start)
            start += len(models)
        names = dict(enumerate(model.name for model in whole.predictions or whole.scores))
        order.insert(len(whole.keys), "model")
    frame = pl.concat(parts, how="diagonal_relaxed")
    if request.names_models:
        frame = frame.with_columns(
            model_name=pl.col("model").replace_strict(names, default=None, return_dtype=pl.String)
        )

    typed = {}
    outputs = request.outputs(whole, plan)
    for _, alias, kind in outputs:
        value = pl.col(alias)
        if kind in ("int", "float", "float32"):
            value = value.cast(pl.Float64).fill_nan(None)
        typed[alias] = value.cast(dtype) if (dtype := _dtype(whole, engine, alias, kind)) else value
    frame = frame.with_columns(**typed)
    if order:
        frame = frame.sort(
            [name.lstrip("-") for name in order],
            descending=[name[0] == "-" for name in order],
            nulls_last=True,
        )
    frame = frame.select(pl.col(alias).alias(name) for name, alias, _ in outputs)
    return plan.finish(frame) if plan.finish else frame


def _dtype(data: Data, engine: Engine, alias: str, kind: str) -> Any:
    if kind == "key":
        found = data.inputs[alias]
        dtype = None if found.sql else engine.dtypes.get(found.name)
        return dtype or (pl.Float32 if found.kind == "float32" else None)
    if kind == "label":
        if all(found.kind == "bool" for found in (data.label, *data.predictions)):
            return pl.Boolean
        whole = all(found.kind in ("bool", "int") for found in (data.label, *data.predictions))
        return pl.Int64 if whole else None
    return {"int": pl.Int64, "float32": pl.Float32, "text": pl.String}.get(kind)
