"""Computes the figures of a report that split the cases: groups, weak segments, and periods."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import polars as pl

from sqleval.api.functions import with_details
from sqleval.arguments import Key
from sqleval.planning.call import Call
from sqleval.planning.segments.missing_labels import UnevenLabels
from sqleval.plot.segments import in_order
from sqleval.reporting.findings import Findings, Groups, Model

GAPS = ("recall", "fpr", "precision", "flagged_rate")
MOST_POOLED = 50  # Each end of the long run pools at most this many periods.
LONG_RUN_CONFIDENCE = 0.99  # This is stricter, as it is a second look at the same question.


def examine(findings: Findings, watched: Sequence[Any]) -> None:
    request = findings.request
    if request.by:
        findings.groups["segments"] = _groups(findings, request.by)
    if request.across:
        for model in findings.having("prevalence"):
            if metrics := _metrics(findings, model, GAPS):
                model.results["contrast"] = request.ask(
                    "contrast", model.argument, across=request.across, metrics=metrics
                )
    if request.over is None:
        return
    timeline = replace(_groups(findings, [request.over]), is_timeline=True)
    findings.groups["timeline"] = timeline
    if timeline.has_order:
        for model in findings.having(findings.main):
            _changes(findings, model, timeline)
    watch(findings, watched)


def watch(findings: Findings, watched: Sequence[Any]) -> None:
    """Adds the drift of the `watched` columns and of those in `across`, over the periods."""
    request = findings.request
    if not findings.groups["timeline"].has_order:
        return
    columns = [key for key in dict.fromkeys([*watched, *request.across]) if key != request.over]
    if columns:
        findings.drift = request.ask(
            "drift", None, with_details, columns=columns, over=request.over
        )


def _metrics(findings: Findings, model: Model, at_a_threshold: Sequence[str]) -> list[str]:
    """Returns the metrics to split a model by. With one class, only one kind of mistake counts."""
    names = [findings.main] if model.has(findings.main) else []
    if not model.has("tp"):
        return names
    share = model.values["prevalence"]
    if share == 0:
        return ["fpr"]
    if share == 1:
        return ["recall"]
    return [*names, *at_a_threshold]


def _groups(findings: Findings, keys: Sequence[Key]) -> Groups:
    request, parts, metrics = findings.request, {}, []
    for model in findings.having("prevalence"):
        if model_metrics := _metrics(findings, model, ("recall", "precision")):
            parts[model.name] = request.ask(
                "evaluate", model.argument, by=keys, metrics=model_metrics
            )
            metrics += model_metrics
    return grouped(keys, parts, metrics)


def grouped(keys: Sequence[Key], parts: dict[str, pl.DataFrame], metrics: Sequence[str]) -> Groups:
    """Stacks each model's result. The keys get private names, as one may be called `model`."""
    if not parts:
        return Groups(keys, pl.DataFrame(), [])
    names = [f"_key{i}" for i in range(len(keys))]
    frame = pl.concat(
        (
            part.rename(dict(zip(part.columns, names, strict=False))).with_columns(
                model=pl.lit(name)
            )
            for name, part in parts.items()
        ),
        how="diagonal_relaxed",
    ).sort(names, nulls_last=True, maintain_order=True)
    return Groups(keys, frame, [m for m in dict.fromkeys(metrics) if frame[m].is_not_null().any()])


def _changes(findings: Findings, model: Model, timeline: Groups) -> None:
    """Adds a model's last change, and its change over the long run, in which a slow decay shows."""
    request = findings.request
    known = timeline.frame.filter(model=model.name).drop_nulls(findings.main)
    periods = in_order(known["_key0"]).to_list()

    def explain(across: Sequence[Key], **arguments: Any) -> pl.DataFrame:
        def change(call: Call) -> Call:
            return with_details(call if across else replace(call, splits=[request.over]))

        arguments |= {
            "over": request.over,
            "across": across or [request.over],
            "metric": findings.main,
        }
        return request.ask("explain", model.argument, change, **arguments)

    if len(periods) > 1:
        last = {"reference": periods[-2], "current": periods[-1]}
        with _unless_uneven(model, "explain"):
            table = explain(request.across, **last) if request.across else pl.DataFrame()
            model.results["explain"] = table if table.height else explain([], min_n=0, **last)
    if len(periods) > 2:
        size = min(len(periods) // 3, MOST_POOLED)
        ends = {"reference": periods[:size], "current": periods[-size:]}
        with _unless_uneven(model, "long_run"):
            table = explain([], min_n=0, ci=max(request.confidence, LONG_RUN_CONFIDENCE), **ends)
            model.results["long_run"] = table.with_columns(periods=size)


@contextmanager
def _unless_uneven(model: Model, result: str) -> Iterator[None]:
    """If `explain` refuses the periods for their missing labels, the report says so and goes on."""
    try:
        yield
    except UnevenLabels as error:
        model.uneven_labels[result] = error.finding
