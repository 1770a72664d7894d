"""Computes the figures that only a report on many classes has, by calling the verbs."""

from typing import Any

import polars as pl

from sqleval.errors import Error
from sqleval.reporting.findings import FEW, Findings, Row
from sqleval.reporting.request import Request

OVERALL = ("balanced_accuracy", "accuracy", "f1", "mcc", "roc_auc", "log_loss", "brier")
EACH_CLASS = ("recall", "precision", "f1", "roc_auc")
POINTS = 100  # Each class's curve has at most this many.


def overall(request: Request, model: Any) -> Row:
    """Returns a model's metrics over all classes."""
    settings = request.settings
    if request.costs or settings.threshold is not None or settings.top is not None:
        raise Error(
            "With more than two classes the highest score wins, so there is no threshold, top or "
            "cost. To set one class against the rest, name it with positive."
        )
    return request.ask("evaluate_multiclass", model).row(0, named=True)


def examine(findings: Findings) -> None:
    """Adds each model's own figures to `findings`."""
    request = findings.request
    for model in findings.having("accuracy"):
        metrics = [name for name in EACH_CLASS if name in model.values]
        classes = request.ask("evaluate_multiclass", model.argument, average=None, metrics=metrics)
        sizes = classes.filter(pl.col("support") > 0)["support"]
        largest = float(sizes.max() / sizes.sum())  # type: ignore[arg-type, operator]
        model.no_skill = {"accuracy": largest, "balanced_accuracy": 1 / sizes.len()}
        model.no_skill |= {"mcc": 0.0, "roc_auc": 0.5}
        model.results = {"classes": classes, "confusion": request.ask("confusion", model.argument)}
        if not request.has_predictions:
            for verb in ("roc_curve", "pr_curve"):
                model.results[verb] = request.ask(verb, model.argument, max_points=POINTS)
        if model.has("brier"):
            model.results["top_label_ece"] = request.ask(
                "evaluate_multiclass", model.argument, metrics="top_label_ece", ci=None
            )
        if request.is_weighted:  # A class's support is then no count of its cases.
            own = {"average": None, "metrics": "recall", "weight": None, "ci": None}
            classes = request.ask("evaluate_multiclass", model.argument, **own)
        is_small = pl.col("support").is_between(0, FEW, closed="none")
        model.small_classes = classes.filter(is_small)["class"].to_list()
        # Balanced accuracy counts one stray label as much as a whole class, which drowns any test.
        if model.small_classes:
            findings.main = "accuracy"
