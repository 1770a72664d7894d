"""Charts of contrast, explain, bands and drift. Each gives its panels, and what they leave out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import polars as pl

from sqleval.plot import charts, segments
from sqleval.plot.names import labels, reference, segment, title
from sqleval.plot.segments import Figure
from sqleval.plot.style import CLASSES, LINE, PALETTE, ROW_LABEL, UNCUT, Chart, ChartData, colour

Panels = tuple[list[Chart], list[str]]
MOST_PANELS = 6
PARTS = {
    "Mix: the segments' shares": CLASSES["Positives"],
    "Within: at fixed shares": CLASSES["Negatives"],
}


def by_segment(
    frame: pl.DataFrame, groups: int, name: Callable[[dict[str, Any]], str] = segment
) -> ChartData:
    """Returns the first segments of the result, each as a group under the `name` of its row."""
    names = pl.Series("across: segment", map(name, frame.iter_rows(named=True)), pl.String)
    keys = frame.select(pl.nth(range(groups)), names)
    first = (
        keys.select(key=pl.struct(pl.all()))
        .with_row_index()
        .select(pl.min("index").over("key"))["index"]
    )
    result = ChartData.of(
        keys.hstack(frame[:, groups:]).sort(first, maintain_order=True), groups + 1
    )
    count, room = first.n_unique(), segments.room(result)
    notes = [f"The first {room} of {count:,} segments."] if count > room else []
    return result.having(result.frame, *notes).only(range(min(count, room)))


def contrast(
    frame: pl.DataFrame,
    groups: int,
    palette: Sequence[str] = PALETTE,
    metrics: Sequence[str] = (),
    given: Any = None,
) -> Panels:
    """Draws each metric's differences. `given` is the argument `reference` of the call."""
    result = replace(by_segment(frame, groups), palette=palette)
    defined = result.frame.drop_nulls("difference")["metric"].unique(maintain_order=True)
    against = {across: reference(given, across) for across in result.frame["across"]}
    distinct = labels(([name] for name in set(against.values())), LINE)
    less = f"less that of {distinct[0] if len(distinct) == 1 else 'the reference'}"
    notes = []
    if given is not None:
        notes = [f"Segments of {key} are set against {name}." for key, name in against.items()]
    panels = [
        segments.from_zero(
            result.having(result.frame.filter(metric=name)),
            Figure("difference", [title(name), less], "+~r"),
        )
        for name in metrics or defined.head(MOST_PANELS)
    ]
    return panels, [*notes, *result.notes, "The clearest shortfall first."]


def explain(frame: pl.DataFrame, groups: int, metric: str) -> Panels:
    result = by_segment(frame, groups)
    moved = result.frame.with_columns(moved=pl.col("share") - pl.col("reference_share"))
    panels = [
        _parts(ChartData.of(frame, groups), metric),
        segments.from_zero(result, Figure("difference", f"Change in its {title(metric)}", "+~r")),
        segments.from_zero(result.having(moved), Figure("moved", "Change in its share", "+~%")),
    ]
    periods = frame.select("reference_period", "current_period").head(1).rows()
    notes = [f"From {then} to {now}." for then, now in periods]
    return panels, [*notes, *result.notes, "The clearest fall first."]


def _parts(result: ChartData, metric: str) -> Chart:
    key = [*result.keys, *(["_series"] if len(result.series) > 1 else []), "across"]
    each = result.frame.unique(key, maintain_order=True).head(segments.MOST_ROWS)
    names = labels(each.select(key).rows(), ROW_LABEL)
    rows = [
        {"panel": name, "part": part, "value": value}
        for name, values in zip(names, each.select("mix", "within").rows(), strict=True)
        for part, value in zip(PARTS, values, strict=True)
    ]
    return (
        alt.Chart({"values": rows}, height=44 * max(len(names), 1))
        .mark_bar()
        .encode(
            alt.X("value:Q", title=f"Change in the {title(metric)} of all cases").axis(
                format="+~r", tickCount=4
            ),
            alt.Y(
                "panel:N",
                axis=segments.row_axis(),
                scale=alt.Scale(domain=names, paddingInner=0.25),
            ),
            alt.YOffset("part:N", scale=alt.Scale(domain=list(PARTS))),
            colour("part", PARTS).legend(orient="bottom", direction="vertical", labelLimit=UNCUT),
            tooltip=[
                alt.Tooltip("part:N", title="Part"),
                alt.Tooltip("value:Q", title="Value", format="+.4~r"),
            ],
        )
    )


def bands(frame: pl.DataFrame, groups: int) -> Panels:
    """Draws a line for each of the latest periods, which matter most."""
    keys = frame.columns[: frame.columns.index("band")]
    lines = (
        frame[:, : len(keys)].unique(maintain_order=True) if keys else pl.DataFrame([["All cases"]])
    )
    notes = (
        [f"The last {len(PALETTE)} of {lines.height:,} lines."]
        if lines.height > len(PALETTE)
        else []
    )
    series = labels(lines.tail(len(PALETTE)).rows())
    number = (pl.col("band") == 1).cum_sum().cast(pl.Int64) - 1 - (lines.height - len(series))
    name = number.replace_strict(dict(enumerate(series)), default=None, return_dtype=pl.String)
    result = ChartData(
        frame[:, len(keys) :].with_columns(_group=0, _series=name).drop_nulls("_series"), [], series
    )
    last = max(frame["band"], default=1)
    x = charts.Axis(
        "band", "Band, from the most positive", "d", {"domain": [1, last]}, range(1, last + 1)
    )
    figures = {"share": "Share of the cases", "rate": "Share that were positive"}
    panels = [
        charts.lines(result, x, charts.Axis(name, words, scale={"zero": True})).properties(
            height=220
        )
        for name, words in figures.items()
        if name in frame.columns
    ]
    return panels, notes


def drift(frame: pl.DataFrame, groups: int) -> Panels:
    """Draws a line for each of the columns that moved most."""
    most = frame.select(pl.col("psi").max().over("column")).to_series()
    columns = frame.sort(most, descending=True, nulls_last=True, maintain_order=True)[
        "column"
    ].unique(maintain_order=True)
    result = ChartData.of(frame, groups + 1, columns.to_list(), "column")
    result = replace(
        result, notes=[note.replace("models", "columns, by PSI") for note in result.notes]
    )
    lines = segments.each_line(result, result.keys[-1])
    chart = segments.over_time(lines, Figure("psi", "Population stability index"))
    chart.layer.insert(0, charts.guide(y=0.1))
    notes = [f"The reference is {period}." for period in frame["reference_period"].head(1)]
    return [chart], [*notes, *lines.notes, "Dashes mark 0.1, the usual sign of a shift."]
