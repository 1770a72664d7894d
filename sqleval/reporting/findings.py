"""Every figure in a report, from the public verbs."""

import math
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from sqleval.api import functions
from sqleval.arguments import Raw, Settings, as_list, real, title
from sqleval.catalog import COUNTS
from sqleval.errors import Error, collected_notices
from sqleval.plot import histogram, segments
from sqleval.plot.style import PALETTE
from sqleval.reporting import stops

POINTS = 250  # on each model's curve
EXPLORED = ("flagged_rate", "recall", "precision", "fpr", "lift", "f1", "mcc", "accuracy")
COMPARED = ("roc_auc", "recall", "precision", "f1", "mcc", "brier", "log_loss")


@dataclass
class Model:
    name: str
    column: str | Raw
    values: dict[str, Any]  # its row of evaluate
    no_skill: dict[str, float | None]
    span: tuple[float, float] | None = None  # the lowest and highest score
    edges: histogram.Edges | None = None
    swept: pl.DataFrame | None = None
    threshold: float | None = None  # the one in use, if any is

    @property
    def ranks(self) -> bool:
        return self.values.get("roc_auc") is not None

    @property
    def is_probability(self) -> bool:
        return self.values.get("brier") is not None


@dataclass
class Findings:
    shared: dict[str, Any]
    settings: Settings
    costs: dict[str, float]
    models: list[Model]
    results: dict[str, pl.DataFrame] = field(default_factory=dict)  # of the verbs that apply
    segmented: list[str] = field(default_factory=list)  # the metrics that some group has

    @property
    def hard(self) -> bool:
        return self.shared.get("prediction") is not None

    @property
    def lower(self) -> bool:
        return self.shared.get("direction") == "lower"


def gather(
    source: Any, shared: dict[str, Any], settings: Settings, cost_fp: Any, cost_fn: Any
) -> Findings:
    role = "score" if shared.get("prediction") is None else "prediction"
    columns = as_list(shared[role])
    if len(columns) > len(PALETTE):
        raise Error(f"A report overlays at most {len(PALETTE)} models, not {len(columns)}.")
    if len({title(column).strip().lower() for column in columns}) < len(columns):
        raise Error(f"{role} names a column twice. Name each model once.")
    prices = {"cost_fp": cost_fp, "cost_fn": cost_fn}
    costs = {name: real(name, price) for name, price in prices.items() if price is not None}
    if costs and role == "prediction":
        raise Error("Costs choose a threshold, and prediction is already a class. Pass score.")

    def call(verb: str, models: list[Model] | None = None, /, **own: Any) -> pl.DataFrame:
        chosen = columns if models is None else [model.column for model in models]
        with collected_notices():
            return getattr(functions, verb)(source, **shared | {"by": None, role: chosen} | own)

    # First, as it refuses bad costs before any work is done.
    best = call("best_threshold", metrics=[], **costs) if costs else None
    sure = {"ci": settings.ci, "ci_method": settings.ci_method, "cluster": settings.cluster}
    measured: dict[str, Any] = {
        "threshold": settings.threshold,
        "top": settings.top,
        "per": settings.per,
        **sure,
    }
    # Its notices are the report's. The other calls would only repeat them.
    ungrouped: dict[str, Any] = shared | {"by": None, role: columns}
    overall = functions.evaluate(source, **ungrouped | measured)
    models = [
        Model(row["model"], column, row, _no_skill(row))
        for column, row in zip(columns, overall.iter_rows(named=True), strict=True)
    ]
    findings = Findings(shared, settings, costs, models)
    results = findings.results
    scored = [m for m in models if not findings.hard and m.values["prevalence"] is not None]
    if scored:
        results["gains"] = call("gains", scored, bands=100)
    if ranked := [model for model in models if model.ranks]:
        results["roc_curve"] = call("roc_curve", ranked, max_points=POINTS)
        results["pr_curve"] = call("pr_curve", ranked, max_points=POINTS)
    for model in scored:
        own = pl.col("model") == model.name
        percentiles = results["gains"].filter(own)
        model.span = percentiles.select(pl.col("low").min(), pl.col("high").max()).row(0)
        model.edges = histogram.edges(percentiles)
        model.threshold = None if model.values["tp"] is None or settings.top else settings.cut
        thresholds = [*model.edges.values, *as_list(model.threshold)]
        if model.ranks:
            scores = results["roc_curve"].filter(own)["threshold"]
            thresholds += stops.near(scores, findings.lower)
            thresholds += [i / 100 for i in range(101) if model.is_probability]
        if model.ranks and best is not None:
            thresholds += stops.roundings(best.filter(own)["threshold"].item(), findings.lower)
        model.swept = call("sweep", [model], thresholds=thresholds, metrics=EXPLORED)
        if settings.top:  # the explorer starts where about as many are flagged
            flags = model.values["tp"] + model.values["fp"]
            model.threshold = model.swept.sort((pl.col("tp") + pl.col("fp") - flags).abs())[
                "threshold"
            ][0]

    if probable := [model for model in models if model.is_probability]:
        # Bins of equal width would put nearly all of a rare outcome's scores in the first.
        crowded = any(m.edges and (m.edges.log or m.edges.values[-1] <= 0.3) for m in probable)
        strategy = "quantile" if crowded else "uniform"
        results["calibration"] = call("calibration", probable, strategy=strategy, **sure)
    common = [name for name in COMPARED if all(m.values.get(name) is not None for m in models)]
    if len(models) > 1 and common:
        results["compare"] = call("compare", metrics=common, **measured)
    if as_list(shared.get("by")) and (metrics := _for_groups(overall)):
        with collected_notices():
            groups = functions.evaluate(source, metrics=metrics, **measured | shared)
        results["segments"] = groups
        findings.segmented = [name for name in metrics if groups[name].is_not_null().any()]
    return findings


def _for_groups(overall: pl.DataFrame) -> list[str]:
    usual = segments.usual(overall)
    if overall["tp"].has_nulls():  # some model has no threshold
        return [name for name in usual if name == "roc_auc"]
    # With one class, only one kind of mistake can be made.
    shares = set(overall["prevalence"])
    return ["fpr"] if shares == {0} else ["recall"] if shares == {1} else usual


@collected_notices()
def _no_skill(values: dict[str, Any]) -> dict[str, float | None]:
    """The metrics of two models that know nothing, found by evaluating them.

    One scores every case at the prevalence, and so predicts the larger class. The other, which
    stands for the rest of the threshold metrics, flags as many cases as the model, at random.
    """
    if (share := values["prevalence"]) is None:
        return {}
    cases = {"y": [1, 0], "p": [share, share], "w": [share, 1 - share]}
    constant = functions.evaluate(cases, label="y", score="p", weight="w").row(0, named=True)
    if values["tp"] is None:
        return constant
    rate = (values["tp"] + values["fp"]) / math.fsum(values[count] for count in COUNTS)
    cells = {
        "y": [1, 0, 1, 0],
        "p": [1, 1, 0, 0],
        "w": [a * b for a in (rate, max(1 - rate, 0.0)) for b in (share, 1 - share)],
    }
    random = functions.evaluate(cells, label="y", prediction="p", weight="w").row(0, named=True)
    return constant | random | {"accuracy": constant["accuracy"]}
