"""A verb's result as a chart that stands alone: with a title, a size, and a panel per group."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import polars as pl

from sqleval import catalog
from sqleval.arguments import as_list
from sqleval.plot import changes, charts, histogram, segments
from sqleval.plot.names import labels
from sqleval.plot.style import MOST_GROUPS, PALETTE, Chart, Result

TITLES = {
    "roc_curve": "ROC curve",
    "pr_curve": "Precision and recall",
    "gains": "Gains",
    "lift": "Lift",
    "calibration": "Calibration",
    "sweep": "Metrics at each threshold",
    "confusion": "Confusion matrix",
    "distribution": "Scores by class",
    "best_threshold": "Cost at each threshold",
    "evaluate": "Metrics",
    "contrast": "Each segment against the reference",
    "explain": "What changed",
    "bands": "Bands of scores",
    "drift": "Drift from the reference",
}
SWEPT = ("precision", "recall", "f1", "mcc")


def draw(name: str, frame: pl.DataFrame, arguments: Mapping[str, Any]) -> Chart:
    """`frame` is what the verb returned for `arguments`."""
    groups = len(as_list(arguments.get("by")))
    groups += frame.columns[groups] == "class"
    if name == "best_threshold":
        frame = _with_minimum(frame, arguments["best"], groups)
    if arguments.get("totals"):
        finest = frame["grouped_by"].str.len_bytes()
        frame = frame.filter(finest == finest.max()).drop("grouped_by")
    heading = TITLES[name] + (f" by {', '.join(frame.columns[:groups])}" if groups else "")
    if name in ("evaluate", "contrast", "explain", "bands", "drift"):
        panels, notes = _panels(name, frame, groups, arguments)
        if any(column.endswith("_low") for column in frame.columns):
            notes.append(f"With {(arguments.get('ci') or 0.95) * 100:g}% intervals.")
        row = alt.concat(
            *(panel.properties(width=260 if panels[1:] else 480) for panel in panels), columns=3
        )
        shared: Any = "independent" if name == "explain" else "shared"
        return row.resolve_scale(color=shared).properties(title=_title(heading, notes))

    result = Result.of(frame, groups)
    result = result.first_groups()
    if name in ("sweep", "confusion", "distribution"):
        result = _panel_per_model(result)
    elif len(result.series) == 1 and result.frame["_group"].n_unique() <= len(PALETTE):
        result = _overlaid(result)

    if name == "sweep":
        metrics = list(dict(catalog.choose(arguments.get("metrics") or None, SWEPT)))
        if len(metrics) > len(PALETTE):
            note = f"The first {len(PALETTE)} of {len(metrics)} metrics."
            result = result.having(result.frame, note)
        chart = charts.sweep(result, metrics)
    elif name == "confusion":
        chart = charts.confusion(result := charts.largest_classes(result))
    elif name == "distribution":
        edges, lower = arguments["edges"], arguments.get("direction") == "lower"
        chart = charts.distribution(histogram.shares(result, edges, lower), edges.log)
    elif name in ("gains", "lift"):
        chart = getattr(charts, name)(result, banded=arguments.get("top") is None)
    else:
        chart = getattr(charts, "costs" if name == "best_threshold" else name)(result)

    count = result.frame["_place"].n_unique()
    side = 360 if count <= 1 else 220
    if name == "confusion":
        side = max(220, 32 * result.frame["actual"].n_unique())
    chart = chart.properties(width=side, height=side)
    if count > 1:
        panel = alt.Facet("panel:N", title=None, sort=alt.EncodingSortField("place", op="min"))
        chart = chart.facet(panel.header(labelLimit=side), columns=3)
    return chart.properties(title=_title(heading, result.notes))


def _panels(
    name: str, frame: pl.DataFrame, groups: int, arguments: Mapping[str, Any]
) -> changes.Panels:
    if name == "explain":
        return changes.explain(frame, groups, str(arguments.get("metric", "roc_auc")))
    if name != "evaluate":
        return getattr(changes, name)(frame, groups)
    result = Result.of(frame, groups)
    default = segments.usual(result.frame) or ["prevalence"]
    return segments.draw(result, catalog.choose(arguments.get("metrics"), default))


def _title(text: str, notes: Sequence[str]) -> alt.Title:
    return alt.Title(text, subtitle=" ".join(notes) or alt.Undefined, anchor="start")


def _overlaid(result: Result) -> Result:
    """One panel, where the groups take the colours."""
    series = result.frame["_label"].unique(maintain_order=True).to_list()
    frame = result.frame.with_columns(_series="_label", _place=0)
    return replace(result, frame=frame, series=series)


def _panel_per_model(result: Result) -> Result:
    if len(result.series) < 2:
        return result
    pair = ["_label", "_series"] if result.by else ["_series"]
    pairs = result.frame.select(pair).unique(maintain_order=True)
    notes = [f"The first {MOST_GROUPS} panels."] if pairs.height > MOST_GROUPS else []
    pairs = pairs.head(MOST_GROUPS)
    pairs = pairs.with_columns(_panel=pl.Series(labels(pairs.rows()))).with_row_index("_place")
    frame = result.frame.drop("_place").join(pairs, on=pair, maintain_order="left")
    return result.having(frame.with_columns(_label="_panel"), *notes)


def _with_minimum(swept: pl.DataFrame, best: pl.DataFrame, groups: int) -> pl.DataFrame:
    both = [swept, best.select(best[name] for name in swept.columns)]
    marked = [part.with_columns(cheapest=bool(i)) for i, part in enumerate(both)]
    frame = pl.concat(marked, how="vertical_relaxed")
    if not groups:
        return frame
    return frame.sort(pl.nth(range(groups)), nulls_last=True, maintain_order=True)
