"""Puts two questions to `check`, which answers them for any number of classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from sqleval.arguments import Key
from sqleval.ir.expressions import sql
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.segments.references import Periods
from sqleval.reporting.findings import SMALLEST, Findings, Model
from sqleval.verbs.gate import Check


def short_groups(
    findings: Findings, model: Model, keys: Sequence[Key], metric: str, bound: float, alpha: float
) -> pl.DataFrame:
    """Returns the keys of the groups whose metric is under `bound` beyond chance."""
    require = f"{metric} >= {bound:.15f}"
    own = _arguments(findings, require, alpha) | {"min_n": SMALLEST}
    table = findings.request.by_keys("check", model.argument, keys, **own)
    failed = table.filter(pl.col("value_low").is_not_null(), requirement=require, status="fail")
    return failed[:, : len(keys)]


def change(
    findings: Findings,
    model: Model,
    keys: Sequence[Key],
    before: Sequence[Any],
    after: Sequence[Any],
    alpha: float,
) -> pl.DataFrame:
    """Returns each group's change in the main metric, from one span of periods to another."""
    request, require = findings.request, f"change({findings.main}) >= 0"
    periods = _Spans.of(request.over, list(before), "earlier", list(after))

    def between_spans(call: Call) -> Call:
        assert isinstance(call.planner, Check)
        verdicts = replace(call.planner.verdicts, periods=periods)
        return replace(call, planner=replace(call.planner, verdicts=verdicts))

    own = _arguments(findings, require, alpha) | {"over": request.over}
    table = request.by_keys("check", model.argument, keys, between_spans, **own)
    return table.filter(requirement=require)


def _arguments(findings: Findings, require: str, alpha: float) -> dict[str, Any]:
    # The report names the cases that are missing, in place of the gate's safeguards.
    own = {"require": require, "ci": 1 - alpha, "max_missing": 1, "top": None, "per": None}
    return own | findings.averaged


@dataclass(frozen=True)
class _Spans(Periods):
    """Pools the current periods as one, whose key is NULL, since `check` tests only one."""

    def in_use(self, inputs: Inputs, rows: Relation) -> Relation:
        key, both = inputs.split_keys[-1], self.both(inputs, rows).keyed(rows.keys)
        return both.add("spans", {key: f"case when not is_current then {key} end"})

    def with_roles(self, inputs: Inputs, rows: Relation) -> Relation:
        key = inputs.split_keys[-1]
        roles = {"is_current": sql(f"{key} is null"), "is_reference": sql(f"{key} is not null")}
        return rows.add("roles", roles | {"period_fault": sql("null::text")})
