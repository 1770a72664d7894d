"""A verb's result as a chart that stands alone: with a title, a size, and a panel per group.

Each chart is a function that is registered here under the name that it has in `sqleval.plot`.
"""

import textwrap
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import altair as alt
import polars as pl

from sqleval import catalog
from sqleval.arguments import Name, as_list, is_by_class, title
from sqleval.planning.result import Output, Result
from sqleval.planning.settings import Settings
from sqleval.plot import changes, charts, histogram, names, segments
from sqleval.plot.names import labels
from sqleval.plot.segments import Figure
from sqleval.plot.style import MOST_GROUPS, PALETTE, UNCUT, Chart, ChartData
from sqleval.verbs.curves import AREA
from sqleval.verbs.traits import Arguments

PANEL_LABEL = 34  # characters that fit above a panel
SUBTITLE = 60  # characters that fit on a phone
SWEPT = ("precision", "recall", "f1", "mcc")


@dataclass(frozen=True)
class Subject:
    """What a chart draws: the result that a verb gave for these arguments."""

    result: Result
    arguments: Arguments

    @property
    def frame(self) -> pl.DataFrame:
        return self.result.frame

    @property
    def groups(self) -> list[str]:
        return self.result.names("group", "class")

    @property
    def lower(self) -> bool:
        return self.arguments.get("direction") == "lower"

    @property
    def data(self) -> ChartData:
        return ChartData.of(self.frame, len(self.groups))


class Drawing(NamedTuple):
    chart: Chart
    notes: Sequence[str]
    is_at_a_threshold: bool = False  # If it is, the subtitle says where cases are flagged.


class Registered(NamedTuple):
    title: str
    draw: Callable[[Subject], Drawing]


CHARTS: dict[str, Registered] = {}


def _titled(heading: str) -> Callable[[Callable[[Subject], Drawing]], Callable[[Subject], Drawing]]:
    """Registers a function as the chart of the same name."""

    def register(function: Callable[[Subject], Drawing]) -> Callable[[Subject], Drawing]:
        CHARTS[function.__name__] = Registered(heading, function)
        return function

    return register


def draw(name: str, result: Result, arguments: Arguments) -> Chart:
    """Draws the chart called `name`, from the result that its verb gave for `arguments`."""
    subject = Subject(_without_totals(result), arguments)
    heading = CHARTS[name].title
    if subject.groups:
        heading += f" by {', '.join(subject.groups)}"
    drawing = CHARTS[name].draw(subject)
    about = _about(subject, drawing.is_at_a_threshold)
    return _finished(drawing.chart, heading, [about, *drawing.notes])


@_titled("ROC curve")
def roc_curve(subject: Subject) -> Drawing:
    return _curve(subject, charts.roc_curve, "roc_auc")


@_titled("Precision and recall")
def pr_curve(subject: Subject) -> Drawing:
    return _curve(subject, charts.pr_curve, "average_precision")


@_titled("Gains")
def gains(subject: Subject) -> Drawing:
    data = _as_lines(subject)
    return _faceted(charts.gains(data, banded=subject.arguments.get("top") is None), data)


@_titled("Lift")
def lift(subject: Subject) -> Drawing:
    data = _as_lines(subject)
    return _faceted(charts.lift(data, banded=subject.arguments.get("top") is None), data)


@_titled("Calibration")
def calibration(subject: Subject) -> Drawing:
    data = _as_lines(subject)
    return _faceted(charts.calibration(data), data)


@_titled("Cost at each threshold")
def best_threshold(subject: Subject) -> Drawing:
    data = _as_lines(subject)
    return _faceted(charts.costs(data), data)


@_titled("Metrics at each threshold")
def sweep(subject: Subject) -> Drawing:
    data = _panel_per_model(subject)
    metrics = list(dict(catalog.choose(subject.arguments.get("metrics") or None, SWEPT)))
    if len(metrics) > len(PALETTE):
        data = data.having(data.frame, f"The first {len(PALETTE)} of {len(metrics)} metrics.")
    return _faceted(charts.sweep(data, metrics), data)


@_titled("Confusion matrix")
def confusion(subject: Subject) -> Drawing:
    data = charts.weakest_classes(_panel_per_model(subject))
    # A page may narrow a panel, but not a step, so cells stay wide enough for their counts.
    count = max(data.frame["actual"].n_unique(), 1)
    cell = max(32, 8 + 6 * len(f"{max(data.frame['n'].drop_nulls(), default=0):,.0f}"))
    side = 220 if count < 4 else alt.Step(max(cell, 220 // count))
    # Among class scores the highest wins, so there is no threshold.
    has_class_scores = isinstance(subject.arguments.get("score"), Mapping)
    is_binary = subject.frame["actual"].n_unique() <= 2 and not has_class_scores
    return _faceted(charts.confusion(data), data, side)._replace(is_at_a_threshold=is_binary)


@_titled("Scores by class")
def distribution(subject: Subject) -> Drawing:
    data = _panel_per_model(subject)
    edges = subject.arguments["edges"]
    shares = histogram.shares(data, edges, subject.lower)
    return _faceted(charts.distribution(shares, edges.log), data)


@_titled("Metrics")
def evaluate(subject: Subject) -> Drawing:
    data = subject.data
    default = segments.usual(data.frame) or ["prevalence"]
    chosen = catalog.choose(subject.arguments.get("metrics"), default)
    panels = segments.draw(segments.in_time(data) or segments.worst(data, *chosen[0]), chosen)
    defined = [name for name in subject.result.names("figure") if subject.frame[name].count()]
    return _in_a_row(subject, panels, defined)


@_titled("Estimated metrics")
def estimate(subject: Subject) -> Drawing:
    return evaluate(subject)


@_titled("Cases that each model flags")
def overlap(subject: Subject) -> Drawing:
    def name(row: Mapping[str, Any]) -> str:
        return row["flagged_by"] if row["flagged_by"] == "both" else f"only {row['flagged_by']}"

    flagged = subject.frame.filter(pl.col("flagged_by") != "neither")
    data = changes.by_segment(flagged, len(subject.groups), name)
    figures = [Figure("n", "Cases", ",~r"), Figure("rate", "Share that were positive", "~%")]
    panels = [segments.from_zero(data, each) for each in figures if flagged[each.column].count()]
    has_one_cut = len(as_list(subject.arguments.get("threshold"))) < 2
    return _in_a_row(subject, (panels, list(data.notes)), ["flagged"] if has_one_cut else [])


@_titled("Rules")
def rules(subject: Subject) -> Drawing:
    data = changes.by_segment(subject.frame, len(subject.groups), names.rule)
    chosen = catalog.choose(subject.arguments.get("metrics"), ("consistency", "coverage"))
    panels = [
        segments.dots(data, Figure.of(*metric), longest=names.LONGEST_LABEL) for metric in chosen
    ]
    return _in_a_row(subject, (panels, [*data.notes, "The best rule first."]))


@_titled("Each segment against the reference")
def contrast(subject: Subject) -> Drawing:
    panels = changes.contrast(
        subject.frame, len(subject.groups), given=subject.arguments.get("reference")
    )
    return _in_a_row(subject, panels, set(subject.frame.drop_nulls("value")["metric"]))


@_titled("What changed")
def explain(subject: Subject) -> Drawing:
    metric = str(subject.arguments.get("metric", "roc_auc"))
    panels = changes.explain(subject.frame, len(subject.groups), metric)
    return _in_a_row(subject, panels, [metric], colours="independent")


@_titled("Bands of scores")
def bands(subject: Subject) -> Drawing:
    return _in_a_row(subject, changes.bands(subject.frame, len(subject.groups)))


@_titled("Drift from the reference")
def drift(subject: Subject) -> Drawing:
    return _in_a_row(subject, changes.drift(subject.frame, len(subject.groups)))


def _without_totals(result: Result) -> Result:
    """Keeps only the rows that are grouped by every column."""
    if not result.names("grouped_by"):
        return result
    lengths = result.frame["grouped_by"].str.len_bytes()
    finest = result.frame.filter(lengths == lengths.max())
    return Result(finest, result.outputs).without("grouped_by")


def _curve(subject: Subject, chart: Callable[[ChartData], Chart], metric: str) -> Drawing:
    """Draws a curve. If it has one panel, the notes give its area, which is `metric`."""
    data = _as_lines(subject)
    drawing = _faceted(chart(data), data)
    if data.frame["_place"].n_unique() > 1 or not subject.result.names("detail"):
        return drawing
    return drawing._replace(notes=[*_areas(data, metric), *drawing.notes])


def _faceted(chart: Chart, data: ChartData, side: int | alt.Step | None = None) -> Drawing:
    """Repeats a chart in a square panel for each group. `side` is a panel's size or its cells'."""
    count = data.frame["_place"].n_unique()
    if side is None:
        side = 360 if count <= 1 else 220
    chart = chart.properties(width=side, height=side)
    if count > 1:
        short = data.short_labels(PANEL_LABEL)
        for row in chart.data["values"]:
            row["heading"] = short[row["panel"]]
        panel = alt.Facet("heading:N", title=None, sort=alt.EncodingSortField("place", op="min"))
        chart = chart.facet(panel.header(labelLimit=UNCUT), columns=3)
    return Drawing(chart, data.notes)


def _in_a_row(
    subject: Subject, drawn: changes.Panels, metrics: Container[str] = (), colours: Any = "shared"
) -> Drawing:
    """Sets panels side by side. `metrics` are the names of the metrics that they show."""
    panels, notes = drawn
    if subject.result.has_intervals:
        notes.append(f"With {(subject.arguments.get('ci') or 0.95) * 100:g}% intervals.")
    width = 260 if len(panels) > 1 else 480
    row = alt.concat(*(panel.properties(width=width) for panel in panels), columns=3)
    shown = (metric for name, metric in catalog.builtin().items() if name in metrics)
    # Shared, one panel's offsets within a row would push another's dots off their rows.
    row = row.resolve_scale(color=colours, yOffset="independent")
    return Drawing(row, notes, any(m.needs_threshold for m in shown))


def _about(subject: Subject, is_at_a_threshold: bool) -> str:
    """Returns a sentence that names the models, the outcome, and where cases are flagged."""
    arguments = subject.arguments
    passed = arguments.get("prediction") or arguments.get("score")
    if passed is None or arguments.get("label") is None:
        return ""
    models = as_list(passed)
    has_models = subject.result.names("model") or "flagged_by" in subject.result.names("row")
    if not has_models and not isinstance(passed, Name):
        who = "Class scores"
    elif len(models) > 2 or not all(isinstance(model, Name) for model in models):
        who = f"{len(models)} models"
    else:
        who = " and ".join(labels([title(model)] for model in models))
    cut = ""
    if arguments.get("score") is not None and is_at_a_threshold:
        threshold = arguments.get("threshold")
        cut = ", at a threshold for each class"
        if not is_by_class(threshold):
            cut = f", at a threshold of {Settings.checked(threshold).cut:.15g}"
        if (top := arguments.get("top")) is not None:
            cut = f", flagging {names.budget(top, arguments.get('per'), subject.lower)}"
    return f"{who} predicting {names.outcome(arguments['label'])}{cut}."


def _areas(result: ChartData, metric: str) -> list[str]:
    areas = result.frame.select("_series", AREA).unique("_series", maintain_order=True)
    return [
        f"{names.title(metric)} {area:.3f}" + (f" for {series}" if result.series[1:] else "")
        for series, area in areas.drop_nulls().rows()
    ]


def _finished(chart: Chart, heading: str, notes: Sequence[str]) -> Chart:
    """Adds the title, on a wrapper that keeps the chart's colours when it is beside another."""
    lines = [line for note in notes for line in textwrap.wrap(note, SUBTITLE)]
    wrapper = alt.concat(chart) if not isinstance(chart, alt.LayerChart) else alt.layer(chart)
    return wrapper.resolve_scale(color="independent").properties(
        title=alt.Title(heading, subtitle=lines or alt.Undefined, anchor="start")
    )


def _as_lines(subject: Subject) -> ChartData:
    """Prepares a chart of lines. If there is one model, a few groups share a panel, in colours."""
    result = subject.data.first_groups()
    if len(result.series) != 1 or result.frame["_group"].n_unique() > len(PALETTE):
        return result
    series = result.frame["_label"].unique(maintain_order=True).to_list()
    frame = result.frame.with_columns(_series="_label", _place=0)
    return replace(result, frame=frame, series=series)


def _panel_per_model(subject: Subject) -> ChartData:
    """Prepares a chart whose colours are not free for the models, so that each gets a panel."""
    result = subject.data.first_groups()
    if len(result.series) < 2:
        return result
    pair = ["_label", "_series"] if result.by else ["_series"]
    pairs = result.frame.select(pair).unique(maintain_order=True)
    notes = [f"The first {MOST_GROUPS} panels."] if pairs.height > MOST_GROUPS else []
    pairs = pairs.head(MOST_GROUPS)
    pairs = pairs.with_columns(_panel=pl.Series(labels(pairs.rows()))).with_row_index("_place")
    frame = result.frame.drop("_place").join(pairs, on=pair, maintain_order="left")
    return result.having(frame.with_columns(_label="_panel"), *notes)


def with_minimum(swept: Result, best: pl.DataFrame) -> Result:
    """Adds the rows of best_threshold to a sweep, and marks them in the column `cheapest`."""
    best = best.select(best[name] for name in swept.frame.columns)
    both = [swept.frame.with_columns(cheapest=False), best.with_columns(cheapest=True)]
    frame = pl.concat(both, how="vertical_relaxed")
    if groups := swept.names("group", "class"):
        frame = frame.sort(pl.nth(range(len(groups))), nulls_last=True, maintain_order=True)
    return Result(frame, [*swept.outputs, Output("cheapest", "cheapest", "int")])
