"""Renders the findings as a page. Templates escape all text, and charts' data travel as JSON."""

from functools import partial
from importlib.resources import files
from typing import Any

import jinja2
import polars as pl

from sqleval import arguments
from sqleval.arguments import Raw
from sqleval.errors import and_joined
from sqleval.plot import charts, export, names, style
from sqleval.plot.style import ChartData
from sqleval.reporting import multiclass, stops, tags, wording
from sqleval.reporting.answer import Answer, changing, how_good, weakest, which
from sqleval.reporting.binary import EXPLORED, LOSSES
from sqleval.reporting.figures import Figures
from sqleval.reporting.findings import Findings, Model

HEADLINE = {
    "ranking": ("roc_auc", "average_precision"),
    "threshold": ("recall", "precision", "f1", "mcc", "accuracy"),
    "probability": LOSSES,
}


def render(findings: Findings, opening: list[Answer], title: str | None, source: str | None) -> str:
    def asset(name: str) -> str:
        return (files("sqleval.reporting") / "templates" / name).read_text(encoding="utf-8")

    request, figures = findings.request, Figures(findings)
    data = {
        "theme": export.ON_A_PAGE,
        "charts": figures.specs,
        "models": [figures.explored(m) for m in findings.models if "corners" in m.results],
    }
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "name": arguments.title,
        "outcome": names.outcome,
        "title": names.title,
        "segment": names.segment,
        "threshold": stops.text,
        "count": wording.count,
        "percent": wording.percent,
    }
    environment.tests["clear"] = lambda row: wording.is_clear(row, request.confidence)
    where = request.shared.get("where")
    environment.globals |= {
        "findings": findings,
        "request": request,
        "shared": request.shared,
        "models": findings.models,
        "several": len(findings.models) > 1,
        "confidence": request.settings.ci,
        "figures": figures,
        "where": where.sql if isinstance(where, Raw) else where,
        "place": partial(_place, findings),
        "metric": wording.described,
        "say": wording,
        "and_joined": and_joined,
        "which": which,
        "how_good": how_good,
        "weakest": weakest,
        "changing": changing,
        "palette": style.PALETTE,
    }
    variables: dict[str, Any]
    if findings.has_tags:
        template, variables = "tags.html", {"tags": tags}
    elif findings.is_multiclass:
        template = "multiclass.html"
        variables = {
            "overall": multiclass.OVERALL,
            "each_class": multiclass.EACH_CLASS,
            "matrix": _matrix,
        }
    else:
        template = "binary.html"
        variables = {"headline": HEADLINE, "omitted": _omitted(findings), "explored": EXPLORED}
    return environment.get_template(template).render(
        **variables,
        opening=opening,
        title=title,
        source=source,
        classes=style.CLASSES,
        policy=export.POLICY,
        css=export.css() + asset("page.css"),
        script=asset("page.js"),
        vega=export.vega() if figures.specs else "",
        data=export.script_json(data),
    )


def _place(findings: Findings, name: str, value: float) -> float:
    """Returns where a value sits on its metric's track, in percent.

    A loss has no useful upper end, so its track ends a little past the highest value on the page.
    """
    metric = wording.described(name)
    low, high = metric.low, metric.high
    if metric.family == "probability":
        ends = [
            (m.values[name], m.values.get(f"{name}_high"), m.no_skill.get(name))
            for m in findings.models
        ]
        high = 1.1 * max(end or 0 for model_ends in ends for end in model_ends) or 1
    return round(100 * (value - low) / (high - low), 1)


def _omitted(findings: Findings) -> dict[str, dict[str, list[str]]]:
    """Returns, for each family of metrics, each reason that it is missing and for which models."""
    reasons: dict[str, dict[str, list[str]]] = {family: {} for family in HEADLINE}
    for model in findings.models:
        for family, reason in _lacks(findings, model).items():
            reasons[family].setdefault(reason, []).append(model.name)
    return reasons


def _lacks(findings: Findings, model: Model) -> dict[str, str]:
    """Returns the reason for each family of metrics that a model lacks."""
    share = model.values["prevalence"]
    if share is None:
        return dict.fromkeys(HEADLINE, f"{model.name} has no case to evaluate.")
    if findings.request.has_predictions:
        return dict.fromkeys(["ranking", "probability"], "The predictions are classes, not scores.")
    assert model.span
    span = f"Scores of {model.name} run from {model.span[0]:g} to {model.span[1]:g}"
    cause = "Lower scores mean positive" if findings.request.lower else span
    scale, lacks = f"{cause}, so they are not probabilities.", {}
    if not model.has("roc_auc"):
        kind = "positive" if share else "negative"
        lacks["ranking"] = f"Every case is {kind}, and ranking needs both classes."
    if not model.has("brier"):
        lacks["probability"] = scale
    if not model.has("tp"):
        lacks["threshold"] = f"{scale} No threshold was given, and 0.5 would be arbitrary."
    return lacks


def _matrix(model: Model) -> tuple[list[Any], dict[tuple[Any, Any], Any], list[str]]:
    """Returns the weakest classes, their cells by actual and predicted class, and any notes."""
    result = charts.weakest_classes(ChartData.of(model.results["confusion"]).first_groups())
    cells = result.frame.with_columns(pl.col("share").fill_null(0)).to_dicts()
    classes = result.frame["actual"].unique(maintain_order=True).to_list()
    return classes, {(cell["actual"], cell["predicted"]): cell for cell in cells}, [*result.notes]
