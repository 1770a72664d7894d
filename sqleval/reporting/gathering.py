"""Evaluates a report's models on the same rows, and chooses the kind of page that they need."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from sqleval.api.joins import Labeled
from sqleval.arguments import RUN_OPTIONS, Name, as_list, title
from sqleval.errors import BadLabels, Error, notify
from sqleval.planning.inputs.columns import Inputs
from sqleval.plot.style import PALETTE
from sqleval.reporting import binary, comparing, multiclass, periods, segments, tags
from sqleval.reporting.findings import UNNAMED, Findings, Model, Row
from sqleval.reporting.request import Request


def gather(request: Request) -> Findings:
    """Runs every query that the report needs, and returns the findings."""
    argument = request.shared[request.role]
    # Only this first call's notices are passed on. The other calls would repeat them.
    overall, inputs, notices = _first(request, argument)
    is_multiclass = inputs.has_class_key or "classes" in overall.columns
    model_arguments = [argument]
    if "model" in overall.columns:
        model_arguments = as_list(argument)
        _check(request, model_arguments, bool(inputs.tags))
    has_tags = bool(inputs.tags) and inputs.has_class_key
    if request.thresholds is not None and not has_tags:
        raise Error("This report is of one class or tag, so it takes one threshold.")

    def rows(asked: Request, result: pl.DataFrame | None = None) -> list[Row]:
        if is_multiclass:
            page = tags if has_tags else multiclass
            return [page.overall(asked, model) for model in model_arguments]
        return (asked.ask("evaluate", argument) if result is None else result).to_dicts()

    values = rows(request, overall)
    # A model with no case at all would leave none for the others.
    peers = [
        found.part or model
        for model, found, row in zip(model_arguments, inputs.models, values, strict=False)
        if row["n"]
    ]
    uncovered, is_paired = 0, True
    if len(peers) > 1 and not inputs.tags and any(row["n_missing"] for row in values):
        held = replace(request, peers=peers)
        common = rows(held)
        is_paired = any(row["n"] for row in common)
        if is_paired:
            uncovered = max(row["n"] for row in values) - max(row["n"] for row in common)
            request, values = held, common

    names = [found.title for found in inputs.models]
    if len(model_arguments) == 1 and not isinstance(model_arguments[0], Name):
        names = [UNNAMED]
    models = [Model(*parts) for parts in zip(names, model_arguments, values, strict=True)]
    is_ranked = not request.has_predictions and (has_tags or not is_multiclass)
    main = "roc_auc" if is_ranked else "balanced_accuracy"
    findings = Findings(
        request, models, main, is_multiclass, uncovered, is_paired, has_tags=has_tags
    )
    source = request.source
    if isinstance(source, Labeled):
        options: Any = {k: v for k, v in request.shared.items() if k in RUN_OPTIONS}
        findings.audit = (
            replace(source, options=options | source.options).audit().row(0, named=True)
        )
    is_plain = all(isinstance(model, Name) for model in model_arguments) and not any(
        found.part for found in inputs.models
    )
    (tags if has_tags else multiclass if is_multiclass else binary).examine(findings)
    segments.examine(findings)
    if is_paired and not has_tags:
        comparing.examine(findings)
    if request.over is not None:
        periods.examine(findings, model_arguments if is_plain else [])
        comparing.since_turn(findings)
    if not inputs.has_class_key:
        for notice in notices:
            notify(notice)
    if uncovered:
        notify(f"The models are judged on the cases that all cover, without {uncovered:,} more.")
    return findings


def _check(request: Request, models: list[Any], has_tags: bool) -> None:
    if len(models) > len(PALETTE):
        raise Error(f"A report overlays at most {len(PALETTE)} models, not {len(models)}.")
    if len(models) > 1 and not has_tags and any(isinstance(model, Mapping) for model in models):
        raise Error("A report compares models that are each one column. Make each a list.")
    names = [title(model).strip().lower() for model in models if isinstance(model, Name)]
    if len(set(names)) < len(names):
        raise Error(f"{request.role} names a column twice. Name each model once.")


def _first(request: Request, argument: Any) -> tuple[pl.DataFrame, Inputs, list[str]]:
    """Evaluates the models as binary or, if the predictions have more classes, as multiclass."""
    try:
        return request.in_full("evaluate", argument)
    except BadLabels as error:
        if not request.has_predictions or request.shared.get("positive") is not None:
            raise
        found = request.in_full("evaluate_multiclass", argument)
        if max(found[0]["classes"]) <= 2:  # With two classes, the positive one has to be named.
            raise error from None
        return found
