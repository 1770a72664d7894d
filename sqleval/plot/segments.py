"""Charts of evaluate's groups: dots with intervals, worst first, or lines over time."""

from collections.abc import Mapping

import altair as alt
import polars as pl

from sqleval.catalog import Chosen, Metric
from sqleval.plot.style import Chart, Result, title

MOST_DOTS = 48
MOST_ROWS = 20
MOST_DATED_POINTS = 2_400


def usual(frame: pl.DataFrame) -> list[str]:
    """Of a result's metrics, a summary to sort by, and then the figures at the threshold."""
    defined = {column.name for column in frame if column.null_count() < frame.height}
    summary = [name for name in ("roc_auc", "balanced_accuracy") if name in defined][:1]
    return summary + [name for name in ("recall", "precision") if name in defined]


def draw(
    result: Result, chosen: Chosen, overall: Mapping[str, Mapping[str, float | None]] = {}
) -> tuple[list[Chart], list[str]]:
    """A chart for each metric, and what they leave out. `overall` is by metric, then series."""
    frame = result.frame
    if len(result.keys) == 1 and frame.schema["_key0"].base_type() in (pl.Date, pl.Datetime):
        if frame.height > MOST_DATED_POINTS:
            result = result.having(frame, "There are too many dates for a line.")
        elif frame["_key0"].drop_nulls().n_unique() > 1:
            notes = ["Cases with no date are not drawn."] if frame["_key0"].has_nulls() else []
            charts = [_over_time(result, *metric) for metric in chosen]
            return charts, [*result.notes, *notes]
    result = _worst(result, *chosen[0])
    charts = [_dots(result, *metric, overall.get(metric[0], {})) for metric in chosen]
    notes = list(result.notes)
    if any(value is not None for marks in overall.values() for value in marks.values()):
        notes.append("Dashes mark all cases together.")
    shown = result.frame
    if any(
        f"{name}_low" in shown and shown[f"{name}_low"].null_count() > shown[name].null_count()
        for name, _ in chosen
    ):
        notes.append("A dot with no line has no interval, which does not make it certain.")
    return charts, notes


def _worst(result: Result, name: str, metric: Metric) -> Result:
    """With several models, a group is as bad as its worst one."""
    value = result.frame[name] * (-1 if metric.better == "lower" else 1)
    ranked = (
        result.frame.select("_group", value=value)
        .group_by("_group")
        .min()
        .sort("value", "_group", nulls_last=True)
    )
    room = min(MOST_ROWS, MOST_DOTS // max(len(result.series), 1))
    word = "lowest" if metric.better == "neither" else "worst"
    notes = []
    if ranked.height > room:
        notes.append(f"The {room} {word} of {ranked.height:,} groups by {title(name)}.")
    elif ranked.height > 1:
        notes.append(f"{word.capitalize()} first, by {title(name)}.")
    if undefined := ranked["value"].null_count():
        notes.append(f"{title(name)} is undefined in {undefined:,} of {ranked.height:,}.")
    return result.having(result.frame, *notes).only(ranked["_group"].head(room).to_list())


def _fields(result: Result, name: str) -> dict[str, pl.Expr]:
    columns = {"value": name, "low": f"{name}_low", "high": f"{name}_high", "n": "n"}
    frame = result.frame
    present = {key: frame[column] for key, column in columns.items() if column in frame}
    return {
        key: pl.lit(values)
        for key, values in present.items()
        if key == "value" or values.is_not_null().any()
    }


def _value(channel: type, field: str, name: str, metric: Metric) -> Chart:
    format = "~%" if metric.interval == "wilson" else "~r"
    axis = alt.Axis(title=title(name), format=format, tickCount=5)
    return channel(f"{field}:Q", axis=axis, scale=alt.Scale(zero=False))


def _tooltip(result: Result, fields: Mapping[str, pl.Expr]) -> list[alt.Tooltip]:
    titles = {"value": "Value", "low": "Interval from", "high": "Interval to", "n": "Cases"}
    return [
        alt.Tooltip("panel:N", title="Group"),
        *result.tooltip,
        *(
            alt.Tooltip(f"{key}:Q", title=titles[key], format="," if key == "n" else ",.4~r")
            for key in fields
        ),
    ]


def _dots(result: Result, name: str, metric: Metric, overall: Mapping[str, float | None]) -> Chart:
    fields = _fields(result, name)
    rows = result.frame.sort("_place")["_label"].unique(maintain_order=True).to_list()
    axis = alt.Axis(title=None, labelLimit=130, ticks=False, domain=False, labelPadding=8)
    axis.grid, axis.tickBand = len(result.series) > 1, "extent"
    base = alt.Chart().encode(
        alt.Y("panel:N", axis=axis, scale=alt.Scale(domain=rows, padding=0)),
        alt.YOffset("series:N", scale=alt.Scale(domain=list(result.series), paddingOuter=0.6)),
        result.colour,
        tooltip=_tooltip(result, fields),
    )
    layers = []
    if marks := [{"series": key, "value": v} for key, v in overall.items() if v is not None]:
        rule = alt.Chart({"values": marks}).mark_rule(strokeDash=[4, 4], opacity=0.7)
        layers.append(rule.encode(_value(alt.X, "value", name, metric), result.colour))
    if "low" in fields:
        rule = base.mark_rule(strokeWidth=2, opacity=0.55)
        layers.append(rule.encode(_value(alt.X, "low", name, metric), x2="high:Q"))
    dots = base.mark_circle(size=60, opacity=1).encode(_value(alt.X, "value", name, metric))
    height = max(len(rows), 1) * (14 + 11 * len(result.series))
    return alt.layer(*layers, dots, data=result.data(**fields), height=height)


def _over_time(result: Result, name: str, metric: Metric) -> Chart:
    result = result.having(result.frame.drop_nulls("_key0"))
    fields = _fields(result, name)
    # The clock time as stored, drawn as UTC, so that the reader's time zone moves nothing.
    when = pl.col("_key0")
    if result.frame.schema["_key0"] != pl.Date:
        when = when.dt.replace_time_zone(None)
    data = result.data(time=when.dt.epoch("ms"), panel=pl.col("_key0").cast(pl.String), **fields)
    axis = alt.Axis(title=result.by[0], tickCount=6, labelOverlap=True)
    base = alt.Chart().encode(alt.X("time:T", axis=axis, scale={"type": "utc"}), result.colour)
    band = base.mark_area(opacity=0.15).encode(_value(alt.Y, "low", name, metric), y2="high:Q")
    line = base.encode(_value(alt.Y, "value", name, metric))
    size = 30 if result.frame["_group"].n_unique() <= 60 else 8
    dots = line.mark_circle(size=size, opacity=1).encode(tooltip=_tooltip(result, fields))
    layers = [line.mark_line(strokeWidth=1.5), dots]
    if "low" in fields:
        layers.insert(0, band)
    return alt.layer(*layers, data=data, height=220)
