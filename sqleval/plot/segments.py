"""Charts of evaluate's groups: dots with intervals, worst first, or lines over time."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import altair as alt
import polars as pl

from sqleval.catalog import Chosen, Metric
from sqleval.planning.segments import period_order
from sqleval.plot.names import labels, title, within
from sqleval.plot.style import (
    APART,
    GUIDE,
    LINE,
    PALETTE,
    ROW_LABEL,
    UNCUT,
    WRAPPED,
    Chart,
    ChartData,
    as_cases,
)

MOST_DOTS = 48
MOST_ROWS = 20
MOST_DATED_POINTS = 2_400
TIME_AS_TEXT = r"(?i)^(19|20)\d\d([-/ _.]?[WQM]|[-/ _.])?\d\d?([-/ _.T]|\d\d$|$)"
PERIOD = r"(?i)(^|_| )(hour|day|week|wk|month|quarter|year|period)(s|no|num|number)?(_|$| )"


class Figure(NamedTuple):
    """A column of a result, whose interval may be beside it."""

    column: str
    title: str | list[str]  # A list has a line in each item.
    format: str = "~r"

    @classmethod
    def of(cls, name: str, metric: Metric) -> "Figure":
        return cls(name, title(name), "~%" if metric.interval == "wilson" else "~r")


def is_time(keys: pl.Series, name: str) -> bool:
    """Whether keys are dates, text such as 2025-W03, or numbers in a column such as week."""
    is_named = bool(re.search(PERIOD, name))
    if keys.dtype == pl.String or keys.dtype == pl.Enum:
        pattern = TIME_AS_TEXT + (r"|^[a-z]*[ _]?\d+$" if is_named else "")
        return bool(keys.cast(pl.String).str.contains(pattern).all())
    return keys.dtype.is_temporal() or (keys.dtype.is_numeric() and is_named)


def in_order(times: pl.Series) -> pl.Series:
    """Returns the distinct periods in order. Text with no order of time has W9 before W10."""
    times = times.drop_nulls().unique().sort()
    if times.dtype not in (pl.String, pl.Categorical):
        return times
    if (order := period_order.in_order(times.to_list())) is not None:
        return times.gather(order)
    padded = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), text) for text in times]
    return times.gather(pl.Series(padded, dtype=pl.String).arg_sort())


def usual(frame: pl.DataFrame) -> list[str]:
    """Picks the metrics to draw: a summary to sort by, and then those at the threshold."""
    defined = {column.name for column in frame if column.null_count() < frame.height}
    summary = [name for name in ("roc_auc", "balanced_accuracy") if name in defined][:1]
    return summary + [name for name in ("recall", "precision") if name in defined]


def draw(
    result: ChartData, chosen: Chosen, overall: Mapping[str, Mapping[str, float | None]] = {}
) -> tuple[list[Chart], list[str]]:
    """Returns a chart for each metric of what `in_time` or `worst` gave, and notes.

    `overall` holds the figures of all the cases, by metric and then by series.
    """
    figures, notes = [Figure.of(*metric) for metric in chosen], list(result.notes)
    if "_time" in result.frame:
        return [over_time(result, figure) for figure in figures], notes
    charts = [dots(result, figure, overall.get(figure.column, {})) for figure in figures]
    if any(value is not None for marks in overall.values() for value in marks.values()):
        notes.append("Dashes mark all cases together.")
    shown = result.frame
    if any(
        f"{name}_low" in shown and shown[f"{name}_low"].null_count() > shown[name].null_count()
        for name, _ in chosen
    ):
        notes.append("A dot with no line has no interval, which does not make it certain.")
    return charts, notes


def in_time(result: ChartData, is_ordered: bool = False) -> ChartData | None:
    """Returns the groups as lines over time, if a key is a time or the first `is_ordered`."""
    frame, named = result.frame, zip(result.keys, result.by, strict=True)
    times = [key for key, name in named if is_ordered or is_time(frame[key], name)]
    if not times or frame[times[0]].drop_nulls().n_unique() < 2:
        return None
    notes = ["Cases with no date are not drawn."] if frame[times[0]].has_nulls() else []
    lines = each_line(result.having(frame, *notes), times[0])
    periods, most = in_order(lines.frame["_time"]), MOST_DATED_POINTS // len(lines.series)
    if periods.len() <= most:
        return lines
    latest = lines.frame.filter(pl.col("_time").is_in(periods.tail(most).implode()))
    return lines.having(latest, f"The last {most:,} of {periods.len():,} periods.")


def room(result: ChartData) -> int:
    """Returns how many groups fit in a chart."""
    return min(MOST_ROWS, MOST_DOTS // max(len(result.series), 1))


def worst(result: ChartData, name: str, metric: Metric, series: str | None = None) -> ChartData:
    """Returns the worst groups by one series, in order, or else by each group's worst series."""
    value = result.frame[name] * (-1 if metric.better == "lower" else 1)
    is_counted = pl.lit(True) if series is None else pl.col("_series") == series
    ranked = (
        result.frame.select("_group", value=pl.when(is_counted).then(value))
        .group_by("_group")
        .min()
        .sort("value", "_group", nulls_last=True)
    )
    most = room(result)
    word = "lowest" if metric.better == "neither" else "worst"
    order = within(name)
    if len(result.series) > 1:
        order = f"the {order} of {series or f'the {word} model in each'}"
    notes = []
    if ranked.height > most:
        notes.append(f"The {most} {word} of {ranked.height:,} groups by {order}.")
    elif ranked.height > 1:
        notes.append(f"{word.capitalize()} first, by {order}.")
    if undefined := ranked["value"].null_count():
        notes.append(f"{title(name)} is undefined in {undefined:,} of {ranked.height:,}.")
    return result.having(result.frame, *notes).only(ranked["_group"].head(most).to_list())


def _fields(result: ChartData, name: str) -> dict[str, pl.Expr]:
    columns = {"value": name, "low": f"{name}_low", "high": f"{name}_high", "n": "n"}
    frame = result.frame.with_columns(as_cases("^n$"))
    present = {key: frame[column] for key, column in columns.items() if column in frame}
    return {
        key: pl.lit(values)
        for key, values in present.items()
        if key == "value" or values.is_not_null().any()
    }


def _value(channel: type, field: str, figure: Figure) -> Chart:
    axis = alt.Axis(title=figure.title, format=figure.format, tickCount=5, **APART)
    return channel(f"{field}:Q", axis=axis, scale=alt.Scale(zero=False))


def _tooltip(result: ChartData, fields: Mapping[str, pl.Expr]) -> list[alt.Tooltip]:
    titles = {"value": "Value", "low": "Interval from", "high": "Interval to", "n": "Cases"}
    return [
        alt.Tooltip("panel:N", title="Group"),
        *result.tooltip,
        *(
            alt.Tooltip(f"{key}:Q", title=titles[key], format="," if key == "n" else ",.4~r")
            for key in fields
        ),
    ]


def row_axis() -> alt.Axis:
    return alt.Axis(title=None, labelLimit=UNCUT, ticks=False, domain=False, labelPadding=8)


def dots(
    result: ChartData,
    figure: Figure,
    overall: Mapping[str, float | None] = {},
    longest: int = ROW_LABEL,
) -> Chart:
    fields = _fields(result, figure.column)
    short = result.short_labels(longest)
    rows, row = list(short.values()), pl.col("_label").replace(short)
    axis = row_axis()
    axis.grid, axis.tickBand = len(result.series) > 1, "extent"
    height = 14 + 11 * len(result.series)
    if any(len(text) > LINE for text in rows):
        axis.labelExpr, height = WRAPPED, max(height, 42)
        axis.labelOffset = alt.ExprRef(f"-6 * (length({WRAPPED}) - 1)")  # This centres the lines.
    base = alt.Chart().encode(
        alt.Y("row:N", axis=axis, scale=alt.Scale(domain=rows, padding=0)),
        alt.YOffset("series:N", scale=alt.Scale(domain=list(result.series), paddingOuter=0.6)),
        result.colour,
        tooltip=_tooltip(result, fields),
    )
    layers = []
    if marks := [{"series": key, "value": v} for key, v in overall.items() if v is not None]:
        rule = alt.Chart({"values": marks}).mark_rule(strokeDash=[4, 4], opacity=0.7)
        layers.append(rule.encode(_value(alt.X, "value", figure), result.colour))
    if "low" in fields:
        rule = base.mark_rule(strokeWidth=2, opacity=0.55)
        layers.append(rule.encode(_value(alt.X, "low", figure), x2="high:Q"))
    dots = base.mark_circle(size=60, opacity=1).encode(_value(alt.X, "value", figure))
    height *= max(len(rows), 1)
    return alt.layer(*layers, dots, data=result.data(row=row, **fields), height=height)


def from_zero(result: ChartData, figure: Figure) -> Chart:
    """Draws differences as dots, beside a line at zero."""
    zero = alt.Chart().transform_sample(1).mark_rule(color=GUIDE, aria=False).encode(x=alt.datum(0))
    chart = dots(result, figure)
    chart.layer.insert(0, zero)
    return chart


def each_line(result: ChartData, time: str) -> ChartData:
    """Renames a key to `_time`, and makes a series of each model in each remaining group."""
    by = [result.by[result.keys.index(time)]]
    frame = result.frame.drop_nulls(time).with_columns(_time=time)
    if not (others := [key for key in result.keys if key != time]):
        return replace(result, frame=frame, by=by)
    line = [*others, *(["_series"] if len(result.series) > 1 else [])]
    every = (
        frame.select(line)
        .unique(maintain_order=True)
        .sort(others, nulls_last=True, maintain_order=True)
    )
    notes = (
        [f"The first {len(PALETTE)} of {every.height:,} lines."]
        if every.height > len(PALETTE)
        else []
    )
    every = every.head(len(PALETTE))
    series = labels(every.rows())
    frame = frame.join(
        every.with_columns(_line=pl.Series(series)),
        on=line,
        nulls_equal=True,
        maintain_order="left",
    )
    return ChartData(frame.with_columns(_series="_line"), by, series, [*result.notes, *notes])


def over_time(result: ChartData, figure: Figure) -> Chart:
    """Draws what `each_line` gives."""
    fields, when, dtype = (
        _fields(result, figure.column),
        pl.col("_time"),
        result.frame["_time"].dtype,
    )
    axis = alt.Axis(title=result.by[0], labelAngle=0, **APART)
    x: Any = alt.X("time:T", axis=axis, scale={"type": "utc"})
    axis.tickCount = 5
    # The clock time as stored, drawn as UTC, so that the reader's time zone moves nothing.
    if dtype == pl.Datetime:
        time = when.dt.replace_time_zone(None).dt.epoch("ms")
    elif dtype == pl.Date:
        time = when.dt.epoch("ms")
    else:
        order = in_order(result.frame["_time"]).cast(pl.String).to_list()
        shown = labels(([text] for text in order), ROW_LABEL)
        time = when.cast(pl.String).replace(order, shown)
        x = alt.X("time:O", axis=axis, scale=alt.Scale(domain=shown))
    data = result.data(time=time, panel=when.cast(pl.String), **fields)
    base = alt.Chart().encode(x, result.colour)
    band = base.mark_area(opacity=0.15 if len(result.series) < 3 else 0.07)
    line = base.encode(_value(alt.Y, "value", figure))
    size = 30 if result.frame["_time"].n_unique() <= 60 else 8
    points = line.mark_circle(size=size, opacity=1).encode(tooltip=_tooltip(result, fields))
    layers = [line.mark_line(strokeWidth=1.5), points]
    if "low" in fields:
        layers.insert(0, band.encode(_value(alt.Y, "low", figure), y2="high:Q"))
    return alt.layer(*layers, data=data, height=220)
