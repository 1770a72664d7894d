"""Computes the figures that only a report on tags has, by calling the verbs.

The means over the tags come from `evaluate_multilabel`. Every test is of one tag at a time.
"""

import math
from typing import Any

import polars as pl

from sqleval.errors import Error
from sqleval.reporting import multiclass, segments
from sqleval.reporting.findings import FEW, Findings, Model, Row
from sqleval.reporting.request import Request

OVERALL = ("roc_auc", "average_precision", "recall", "precision", "f1", "exact_match")
EACH_TAG = ("recall", "precision", "f1", "roc_auc", "average_precision")


def overall(request: Request, model: Any) -> Row:
    """Returns a model's metrics over all the tags."""
    if request.settings.top is not None:
        raise Error("A report on tags takes no top. To spend it on one tag, name it with positive.")
    return request.ask("evaluate_multilabel", model).row(0, named=True)


def examine(findings: Findings) -> None:
    """Adds each model's own figures, and the tests of the best model against the others."""
    request = findings.request
    for model in (model for model in findings.models if model.values["n"]):
        _each_tag(request, model)
        if model.has("f1"):
            _in_use(request, model)
        if columns := list(dict.fromkeys([*request.by, *request.across])):
            model.results["tag_segments"] = request.ask(
                "contrast", model.argument, across=columns, metrics=findings.main
            )
    judged, best = findings.having(findings.main), findings.best
    # The best was picked from these data, so every pair could have been the one tested.
    allowed = (pl.col("p_adjusted") * math.comb(len(judged), 2)).clip(upper_bound=1)
    for other in (model for model in judged if model is not best):
        pair = [other.argument, best.argument]
        table = request.ask("compare", pair, metrics=findings.main, threshold=None)
        table = table.filter(metric=findings.main).with_columns(p_adjusted=allowed)
        named = table.with_columns(baseline=pl.lit(other.name), model=pl.lit(best.name))
        findings.compared += named.sort("difference", nulls_last=True).to_dicts()


def _each_tag(request: Request, model: Model) -> None:
    metrics = [name for name in EACH_TAG if model.has(name)] + ["oe_ratio"] * model.has("brier")
    table = request.ask("evaluate", model.argument, metrics=metrics or "prevalence")
    is_small = pl.min_horizontal("positives", pl.col("n") - pl.col("positives")) < FEW
    order = [name for name in ("is_small", "f1", "roc_auc") if name in ("is_small", *metrics)]
    table = table.with_columns(is_small=is_small).sort(order, nulls_last=True, maintain_order=True)
    model.results["tags"] = table
    model.small_classes = table.filter("is_small")["class"].to_list()
    model.no_skill = {"roc_auc": 0.5, "balanced_accuracy": 0.5}
    if model.has("roc_auc"):
        for verb in ("roc_curve", "pr_curve"):
            model.results[verb] = request.ask(verb, model.argument, max_points=multiclass.POINTS)
        if request.costs:
            model.results["cheapest"] = request.ask(
                "best_threshold", model.argument, metrics=[], ci=None, **request.costs
            )


def _in_use(request: Request, model: Model) -> None:
    """Adds what the flags of all the tags amount to, and what flagging nothing would."""
    own = {"average": "micro", "metrics": ["recall", "precision"]}
    model.results["pooled"] = request.ask("evaluate_multilabel", model.argument, ci=None, **own)
    own = {"average": "samples", "metrics": ["untagged = 1 - least(1, tp + fn)"]}
    untagged = request.ask("evaluate_multilabel", model.argument, ci=None, **own)
    model.no_skill["exact_match"] = untagged["untagged"].item()
    if request.costs:
        model.results["cost"] = request.ask(
            "evaluate", model.argument, metrics="tp", ci=None, **request.costs
        )


def weak_segments(findings: Findings, model: Model) -> list[Row]:
    """Returns the segments in which a tag falls short beyond chance, the largest gap first."""
    tested = [row for row in model.rows("tag_segments") if row["p_adjusted"] is not None]
    found = []
    for tag in dict.fromkeys(row["class"] for row in tested):
        own = [row for row in tested if row["class"] == tag]
        found += segments.weak(own, findings.request.confidence)
    return sorted(found, key=lambda row: row["difference"])
