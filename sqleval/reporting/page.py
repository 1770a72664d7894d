"""Findings as a page. The template escapes all text, and charts and stops travel as JSON."""

import math
from functools import partial
from importlib.resources import files
from typing import Any

import altair as alt
import jinja2
import polars as pl

from sqleval import arguments, catalog
from sqleval.arguments import Raw, as_list
from sqleval.catalog import COUNTS
from sqleval.plot import charts, export, histogram, names, segments, style
from sqleval.plot.style import Chart, Result
from sqleval.reporting import stops, wording
from sqleval.reporting.findings import EXPLORED, Findings, Model

HEADLINE = {
    "ranking": ("roc_auc", "average_precision"),
    "threshold": ("recall", "precision", "f1", "mcc", "accuracy"),
    "probability": ("brier", "log_loss"),
}


def render(findings: Findings, title: str | None, source: str | None) -> str:
    def asset(name: str) -> str:
        return (files("sqleval.reporting") / name).read_text(encoding="utf-8")

    drawn, segment_notes = _charts(findings)
    data = {
        "theme": style.THEME | {"legend": {"disable": True}, "background": None},
        "charts": {name: _packed(chart) for name, chart in drawn.items()},
        "models": [
            _explored(findings, model, label)
            for model, label in zip(findings.models, _labels(findings), strict=True)
            if model.ranks
        ],
    }
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "name": arguments.title,
        "title": names.title,
        "threshold": stops.text,
        "count": wording.count,
        "percent": wording.percent,
    }
    where, top = findings.shared.get("where"), findings.settings.top
    return environment.from_string(asset("page.html")).render(
        findings=findings,
        models=findings.models,
        title=title,
        source=source,
        shared=findings.shared,
        by=[arguments.title(column) for column in as_list(findings.shared.get("by"))],
        where=where.sql if isinstance(where, Raw) else where,
        budget=top
        and wording.budget(top, list(map(arguments.title, as_list(findings.settings.per)))),
        omitted=_omitted(findings),
        charts=drawn,
        segment_notes=segment_notes,
        headline=HEADLINE,
        having={
            family: [
                model
                for model in findings.models
                if any(model.values.get(name) is not None for name in metrics)
            ]
            for family, metrics in HEADLINE.items()
        },
        place=partial(_place, findings),
        explored=EXPLORED,
        metric=catalog.find,
        say=wording,
        palette=style.PALETTE,
        classes=style.CLASSES,
        policy=export.POLICY,
        css=asset("page.css"),
        script=asset("page.js"),
        vega=export.vega() if drawn else "",
        data=export.script_json(data),
    )


def _labels(findings: Findings) -> list[str]:
    return names.labels([model.name] for model in findings.models)


def _place(findings: Findings, name: str, value: float) -> float:
    """Where a value sits on its metric's track, in percent. A loss has no useful upper end."""
    metric = catalog.find(name)
    low, high = metric.low, metric.high
    if metric.family == "probability":
        ends = [
            (m.values[name], m.values.get(f"{name}_high"), m.no_skill.get(name))
            for m in findings.models
        ]
        high = 1.1 * max(end or 0 for each in ends for end in each) or 1
    return round(100 * (value - low) / (high - low), 1)


def _omitted(findings: Findings) -> dict[str, str]:
    """Why each family of figures is missing, for the models that lack it."""
    reasons: dict[str, dict[str, None]] = {family: {} for family in HEADLINE}
    for model in findings.models:
        share = model.values["prevalence"]
        if share is None:
            lacks = dict.fromkeys(HEADLINE, f"{model.name} has no case to evaluate.")
        elif findings.hard:
            reason = "The predictions are classes, not scores."
            lacks = {"ranking": reason, "probability": reason}
        else:
            assert model.span
            kind = "positive" if share else "negative"
            span = f"Scores of {model.name} run from {model.span[0]:g} to {model.span[1]:g}"
            cause = "Lower scores mean positive" if findings.lower else span
            scale = f"{cause}, so they are not probabilities."
            lacks = {}
            if not model.ranks:
                lacks["ranking"] = f"Every case is {kind}, and ranking needs both classes."
            if not model.is_probability:
                lacks["probability"] = scale
            if model.threshold is None:
                lacks["threshold"] = f"{scale} No threshold was given, and 0.5 would be arbitrary."
        for family, reason in lacks.items():
            reasons[family][reason] = None
    return {family: " ".join(texts) for family, texts in reasons.items()}


def _charts(findings: Findings) -> tuple[dict[str, Chart], list[str]]:
    models = [model.name for model in findings.models]
    n_keys = len(as_list(findings.shared.get("by")))
    results = {
        verb: Result.of(frame, n_keys if verb == "segments" else 0, models)
        for verb, frame in findings.results.items()
    }
    drawn: dict[str, Chart] = {}
    if roc := results.get("roc_curve"):
        shares = {model.values["prevalence"] for model in findings.models if model.ranks}
        prevalence = min(shares) if math.isclose(min(shares), max(shares)) else None
        # The script fills in the cost curve and the marked points.
        blank = roc.frame.clear().with_columns(flagged_rate=0.0, cost=0.0, cheapest=False)
        costs = charts.costs(roc.having(blank), windowed=True)
        costs.data = alt.NamedData("costs")
        marked = (
            alt.Chart(alt.NamedData("marked"))
            .mark_circle(size=130, opacity=1, stroke="white", strokeWidth=1.5)
            .encode(alt.X("x:Q"), alt.Y("y:Q"), roc.colour)
        )
        drawn = {
            "roc": alt.layer(charts.roc_curve(roc), marked),
            "pr": alt.layer(charts.pr_curve(results["pr_curve"], prevalence), marked),
            "cost": alt.layer(costs, marked).add_params(
                alt.param("reach", 1), alt.param("ceiling", 1)
            ),
            "gains": charts.gains(results["gains"]),
            "lift": charts.lift(results["gains"]),
            "corner": charts.roc_corner(roc),
        }
    if "calibration" in results:
        drawn["calibration"] = charts.calibration(results["calibration"])
    for i, model in enumerate(findings.models):
        if model.swept is not None and model.edges:
            bins = histogram.shares(Result.of(model.swept), model.edges, findings.lower)
            drawn[f"distribution-{i}"] = charts.distribution(bins, model.edges.log)
    drawn = {name: chart.properties(height=240) for name, chart in drawn.items()}

    notes: list[str] = []
    if metrics := findings.segmented:
        groups = results["segments"]
        overall = {
            name: dict(
                zip(groups.series, (m.values.get(name) for m in findings.models), strict=True)
            )
            for name in metrics
        }
        panels, notes = segments.draw(groups, catalog.choose(metrics, ()), overall)
        drawn |= {f"segments-{name}": panel for name, panel in zip(metrics, panels, strict=True)}
    return drawn, notes


def _packed(chart: Chart) -> dict[str, Any]:
    """The chart's spec with its data in columns, where each text is stored once."""

    def column(values: list[Any]) -> Any:
        if not any(isinstance(value, str) for value in values):
            return values
        texts = {text: i for i, text in enumerate(dict.fromkeys(values))}
        return {"texts": list(texts), "at": [texts[value] for value in values]}

    spec = chart.to_dict(validate=False)
    spec.pop("config", None)  # whichever theme Altair has enabled
    spec["datasets"] = {
        name: {key: column([row[key] for row in rows]) for key in (rows[0] if rows else ())}
        for name, rows in spec.get("datasets", {}).items()
    }
    return spec | {"width": "container", "autosize": {"type": "fit-x", "contains": "padding"}}


def _explored(findings: Findings, model: Model, label: str) -> dict[str, Any]:
    """Everything that the explorer shows at each stop, but for the cost."""
    assert model.swept is not None
    swept = stops.distinct(model.swept, model.threshold)
    thresholds = swept["threshold"].to_list()
    texts = {
        "threshold": [stops.text(value) for value in thresholds],
        **{name: [wording.count(value) for value in swept[name]] for name in COUNTS},
        **{name: [wording.figure(name, value) for value in swept[name]] for name in EXPLORED},
    }
    drawn = pl.col("flagged_rate", "fpr", "recall", "precision").round_sig_figs(5)
    return {
        "series": label,
        "start": None if model.threshold is None else thresholds.index(model.threshold),
        "texts": texts,
        "values": swept.select("fp", "fn", drawn).to_dict(as_series=False),
    }
