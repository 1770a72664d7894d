"""Computes the figures that only a report on two classes has, by calling the verbs."""

import math

import polars as pl

from sqleval.api import functions
from sqleval.arguments import as_list
from sqleval.catalog import COUNTS
from sqleval.errors import collected_notices
from sqleval.plot import histogram
from sqleval.reporting import stops
from sqleval.reporting.findings import Findings, Model, Row

POINTS = 250  # Each model's curve has at most this many.
EXPLORED = ("flagged_rate", "recall", "precision", "fpr", "lift", "f1", "mcc", "accuracy")
LOSSES = ("brier", "log_loss")


def examine(findings: Findings) -> None:
    """Adds each model's own figures to `findings`."""
    for model in findings.having("prevalence"):
        model.no_skill = _no_skill(model.values)
        if not findings.request.has_predictions:
            _scores(findings, model)
    _calibrate(findings)


def _scores(findings: Findings, model: Model) -> None:
    """Adds a model's gains, ROC curve, costs, and the sweep that the explorer shows."""
    request, results = findings.request, model.results
    settings, lower = request.settings, request.lower
    gains = results["gains"] = request.ask("gains", model.argument, bands=100)
    model.span = gains.select(pl.col("low").min(), pl.col("high").max()).row(0)
    model.edges = histogram.edges(gains)
    model.threshold = settings.cut if model.has("tp") and not settings.top else None
    thresholds = [*model.edges.values, *as_list(model.threshold)]
    if model.has("roc_auc"):
        results["roc_curve"] = request.ask("roc_curve", model.argument, max_points=POINTS)
        thresholds += stops.near(results["roc_curve"]["threshold"], lower)
        if model.has("brier"):
            thresholds += [i / 100 for i in range(101)]
        cheapest = stops.hull(request, model)
        model.has_hull = bool(cheapest)
        if request.costs:
            best = request.ask("best_threshold", model.argument, metrics=[], **request.costs)
            results["best_threshold"], cheapest = best, cheapest + best["threshold"].to_list()
        if request.costs and model.has("tp"):
            results["cost"] = request.ask(
                "evaluate", model.argument, metrics="tp", ci=None, **request.costs
            )
        for score in cheapest:
            thresholds += stops.roundings(score, lower)
        results["corners"] = pl.DataFrame({"threshold": cheapest}, {"threshold": pl.Float64})
    swept = results["sweep"] = request.ask(
        "sweep", model.argument, stops.priced(request), thresholds=thresholds, metrics=EXPLORED
    )
    if settings.top:  # The explorer starts where about as many cases are flagged.
        gap = pl.col("tp") + pl.col("fp") - model.values["tp"] - model.values["fp"]
        model.threshold = swept.sort(gap.abs())["threshold"][0]


def _calibrate(findings: Findings) -> None:
    probable = findings.having("brier")
    # Bins of equal width would put nearly all of a rare outcome's scores in the first.
    crowded = any(m.edges and (m.edges.log or m.edges.values[-1] <= 0.3) for m in probable)
    for model in probable:
        model.results["calibration"] = findings.request.ask(
            "calibration",
            model.argument,
            strategy="quantile" if crowded else "uniform",
            ci=findings.request.settings.ci,
        )


def flagged_rate(values: Row) -> float:
    """Returns the share of the labelled cases that a model flags."""
    return (values["tp"] + values["fp"]) / math.fsum(values[count] for count in COUNTS)


@collected_notices()
def _no_skill(values: Row) -> Row:
    """Returns the metrics of two models that know nothing, found by evaluating them.

    One scores every case at the prevalence, and so predicts the larger class. The other, which
    stands for the rest of the threshold metrics, flags as many cases as the model, at random.
    """
    share = values["prevalence"]
    cases = {"y": [1, 0], "p": [share, share], "w": [share, 1 - share]}
    constant = functions.evaluate(cases, label="y", score="p", weight="w").row(0, named=True)
    if values["tp"] is None:
        return constant
    rate = flagged_rate(values)
    cells = {
        "y": [1, 0, 1, 0],
        "p": [1, 1, 0, 0],
        "w": [a * b for a in (rate, max(1 - rate, 0.0)) for b in (share, 1 - share)],
    }
    random = functions.evaluate(cells, label="y", prediction="p", weight="w").row(0, named=True)
    return constant | random | {"accuracy": constant["accuracy"]}
