"""A chart for each verb's result, with no title or size: the report and `standalone` add those."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import altair as alt
import polars as pl

from sqleval.plot.names import labels, title
from sqleval.plot.style import (
    APART,
    CLASSES,
    GUIDE,
    PALETTE,
    ROW_LABEL,
    UNCUT,
    Chart,
    ChartData,
    as_cases,
    colour,
    number_format,
)

CELLS = 600  # about a pixel each
MOST_CLASSES = 20


@dataclass(frozen=True)
class Axis:
    column: str
    title: str
    format: str = "~%"
    scale: dict[str, Any] = field(default_factory=lambda: {"domain": [0, 1]})
    ticks: Sequence[float] | None = None

    def encode(self, channel: Any, name: str) -> Any:
        ticks: Any = {"tickCount": 5} if self.ticks is None else {"values": list(self.ticks)}
        axis = alt.Axis(title=self.title, format=self.format, **APART, **ticks)
        return channel(f"{name}:Q", axis=axis, scale=alt.Scale(**self.scale))

    def tooltip(self, name: str) -> alt.Tooltip:
        if self.column == "threshold":
            return alt.Tooltip(f"{name}:N", title=self.title)  # Rounded, it would flag other cases.
        format = ".3~p" if "%" in self.format else ",.6~r"
        return alt.Tooltip(f"{name}:Q", title=self.title.split(":")[0], format=format)


FPR = Axis("fpr", "False positive rate: negatives flagged")
RECALL = Axis("recall", "Recall: positives found")
PRECISION = Axis("precision", "Precision: flags that are right")
SHARE = Axis("share", "Share of cases flagged")
THRESHOLD = Axis("threshold", "Threshold")


def guide(**ends: float) -> Chart:
    """Draws a dashed line for what no skill, or perfect calibration, would give."""
    return (
        alt.Chart()
        .transform_sample(1)
        .mark_rule(color=GUIDE, strokeDash=[4, 4], clip=True, aria=False)
        .encode(**{channel: alt.datum(value) for channel, value in ends.items()})
    )


def lines(
    result: ChartData, x: Axis, y: Axis, *guides: Chart, interpolate: Any = "linear"
) -> Chart:
    """Draws a line through each series' rows, in their order."""
    frame = _thinned(result.frame.drop_nulls([x.column, y.column]), x.column, y.column)
    has_threshold = "threshold" in frame.columns and x.column != "threshold"
    extra = {"threshold": "threshold"} if has_threshold else {}
    data = result.having(frame).data(x=x.column, y=y.column, step=pl.int_range(pl.len()), **extra)
    base = alt.Chart().encode(x.encode(alt.X, "x"), y.encode(alt.Y, "y"), result.colour)
    line = base.mark_line(strokeWidth=2, strokeJoin="round", interpolate=interpolate)
    few = frame.height <= 12 * frame.n_unique(["_group", "_series"])
    points = base.mark_circle(size=40 if few else 90, opacity=int(few), aria=False).encode(
        tooltip=[*result.tooltip, *map(THRESHOLD.tooltip, extra), x.tooltip("x"), y.tooltip("y")]
    )
    return alt.layer(*guides, line.encode(order="step:Q"), points, data=data)


def _thinned(frame: pl.DataFrame, *axes: str) -> pl.DataFrame:
    """Keeps the points at which a long line enters another pixel, and its end."""
    line = ["_group", "_series"]
    if frame.height <= 2 * CELLS * frame.n_unique(line):
        return frame
    spans = [(pl.col(name) - pl.col(name).min(), pl.col(name)) for name in axes]
    cells = [(offset / (value.max() - value.min()) * CELLS).floor() for offset, value in spans]
    moves = pl.any_horizontal(cell.ne_missing(cell.shift()) for cell in cells)
    return frame.filter((moves | (pl.int_range(pl.len()) == pl.len() - 1)).over(line))


def roc_curve(result: ChartData) -> Chart:
    return lines(result, FPR, Axis("tpr", RECALL.title), guide(x=0, y=0, x2=1, y2=1))


def roc_corner(result: ChartData) -> Chart:
    """Draws the ROC curve on a log scale, which opens up the low false positive rates."""
    frame = result.frame.filter(pl.col("fpr") > 0)
    powers = frame.select(pl.col("fpr").min().log10().floor().clip(-9, -1).fill_null(-1)).item()
    ticks = [10.0**power for power in range(int(powers), 1)]
    scale = {"type": "log", "domain": [ticks[0], 1], "clamp": True}
    x = Axis("fpr", "False positive rate (log scale)", ".7~%", scale, ticks)
    return lines(result.having(frame), x, Axis("tpr", RECALL.title))


def pr_curve(result: ChartData, prevalence: float | None = None) -> Chart:
    guides = [] if prevalence is None else [guide(y=prevalence)]
    return lines(result, RECALL, PRECISION, *guides, interpolate="step-before")


def gains(result: ChartData, banded: bool = True) -> Chart:
    result, x = _down_the_list(result, banded)
    if not banded:
        return lines(result, x, RECALL)
    origins = result.frame.filter(pl.col("band") == 1).drop_nulls("recall")
    frame = pl.concat([origins.with_columns(share=0.0, recall=0.0), result.frame])
    return lines(result.having(frame), x, RECALL, guide(x=0, y=0, x2=1, y2=1))


def lift(result: ChartData, banded: bool = True) -> Chart:
    y = Axis("lift", "Lift: times better than chance", "~r", {"zero": True})
    return lines(*_down_the_list(result, banded), y, guide(y=1))


def _down_the_list(result: ChartData, banded: bool) -> tuple[ChartData, Axis]:
    """Returns the rows and the x axis of a gains or lift chart.

    Cuts chosen with `top` do not say how many cases there are, so they stay counts.
    """
    if not banded:
        cases = Axis("flagged", "Cases flagged", ",~r", {"zero": True})
        return result.having(result.frame.sort("flagged")), cases
    share = pl.col("band") / pl.col("band").max()
    return result.having(result.frame.with_columns(share=share)), SHARE


def calibration(result: ChartData) -> Chart:
    frame = result.frame.drop_nulls("rate")
    ends = {end: f"rate_{end}" for end in ("low", "high") if f"rate_{end}" in frame.columns}
    top = frame.select(pl.max_horizontal("mean_score", "rate", *ends.values()).max()).item()
    top = min(1.05 * (top or 1), 1)
    x = Axis("mean_score", "Mean score", number_format(top), {"domain": [0, top]})
    y = Axis("rate", "Share that were positive", scale={"domain": [0, top]})
    base = alt.Chart().encode(x.encode(alt.X, "x"), y.encode(alt.Y, "y"), result.colour)
    cases = alt.Tooltip("n:Q", title="Cases", format=",")
    bars = base.mark_rule(opacity=0.5).encode(y.encode(alt.Y, "low"), y2="high:Q")
    layers = [
        guide(x=0, y=0, x2=top, y2=top),
        *([bars] if ends else []),
        base.mark_line(strokeWidth=1.5),
        base.mark_circle(size=50, opacity=1).encode(
            tooltip=[*result.tooltip, x.tooltip("x"), y.tooltip("y"), cases]
        ),
    ]
    data = result.having(frame).data(x=x.column, y=y.column, n=as_cases("n"), **ends)
    return alt.layer(*layers, data=data)


def sweep(result: ChartData, metrics: Sequence[str]) -> Chart:
    """Draws a line for each metric, so each model needs its own panel."""
    frame = result.frame.filter(pl.col("threshold").is_finite())
    names = labels([title(name)] for name in metrics[: len(PALETTE)])
    long = pl.concat(
        frame.select(
            "_label",
            "_place",
            "threshold",
            _group="_place",
            _series=pl.lit(name),
            value=frame[metric].cast(pl.Float64),
        )
        for metric, name in zip(metrics, names, strict=False)
    )
    largest = max(frame["threshold"].abs(), default=0)
    x = replace(THRESHOLD, format=number_format(largest), scale={"zero": False})
    y = Axis("value", "Value", ",~r", {"zero": True})
    return lines(ChartData(long, result.by, names), x, y)


def costs(result: ChartData, windowed: bool = False) -> Chart:
    """Draws the cost against the share flagged, and rings the rows that are `cheapest`.

    A square-root scale opens up the start of the list. If the chart is `windowed`, its axes end at
    the parameters `reach` and `ceiling` instead.
    """
    scale = {"type": "sqrt", "domain": [0, 1]}
    x = Axis("x", SHARE.title, scale=scale, ticks=[0, 0.01, 0.05, 0.1, 0.25, 0.5, 1])
    y = Axis("y", "Total cost", ",~r", {"zero": True})
    if windowed:
        x = replace(SHARE, scale={"domain": [0, alt.ExprRef("reach")]})
        y = replace(y, scale={"domain": [0, alt.ExprRef("ceiling")]})
    base = alt.Chart().encode(x.encode(alt.X, "x"), y.encode(alt.Y, "y"), result.colour)
    tooltip = [*result.tooltip, THRESHOLD.tooltip("threshold"), x.tooltip("x"), y.tooltip("y")]
    ring = base.transform_filter("datum.cheapest").mark_point(size=170, strokeWidth=2, opacity=1)
    return alt.layer(
        base.mark_line(strokeWidth=2, strokeJoin="round", clip=True),
        ring.encode(tooltip=tooltip),
        data=result.data(x="flagged_rate", y="cost", threshold="threshold", cheapest="cheapest"),
    )


def distribution(result: ChartData, log: bool) -> Chart:
    """Draws what `histogram.shares` gives."""
    scale: dict[str, Any] = {"nice": False, **({"type": "log"} if log else {"zero": False})}
    largest = max([*result.frame["low"].abs(), *result.frame["high"].abs()], default=0)
    format = ",~g" if log else number_format(largest)  # On a log scale, each tick has its own size.
    x = Axis("low", "Score (log scale)" if log else "Score", format, scale)
    y = Axis("share", "Share of the class", scale={"zero": True})
    data = result.data(x="low", end="high", y="share", outcome="outcome", span="span")
    bars = alt.Chart().mark_rect(opacity=0.62, aria=False)
    return alt.layer(
        bars.encode(
            x.encode(alt.X, "x"),
            y.encode(alt.Y, "y"),
            colour("outcome", CLASSES),
            x2="end:Q",
            y2=alt.datum(0),
            tooltip=[
                alt.Tooltip("outcome:N", title="Class"),
                alt.Tooltip("span:N", title="Scores"),
                y.tooltip("y"),
            ],
        ),
        data=data,
    )


def weakest_classes(result: ChartData) -> ChartData:
    """Keeps the classes that fit a matrix, and adds each cell's `share` of its whole class."""
    total = pl.col("n").sum().over("_place", "actual")
    frame = result.frame.with_columns(share=pl.when(total > 0).then(pl.col("n") / total))
    classes = weakest_first(frame)
    kept = classes.head(MOST_CLASSES).implode()
    return result.having(
        frame.filter(pl.col("actual").is_in(kept), pl.col("predicted").is_in(kept)),
        *left_out(classes.len(), MOST_CLASSES),
    )


def left_out(count: int, most: int) -> list[str]:
    """Returns a note if only the first `most` of what `weakest_first` gave are drawn."""
    note = f"{most} of {count:,} classes: the weakest, and what they are taken for."
    return [note] if count > most else []


def weakest_first(frame: pl.DataFrame) -> pl.Series:
    """Returns a matrix's classes, weakest first, each followed by what it is most taken for.

    The lowest F1 and the most misses take turns, as tiny classes alone could fill the first list,
    and large ones the second.
    """
    n, is_miss = pl.col("n"), pl.col("actual") != pl.col("predicted")
    cells = frame.group_by("actual", "predicted").agg(n.sum()).sort(-n, "predicted")
    classes = (
        cells.with_columns(called=n.sum().over("predicted"))
        .group_by("actual")
        .agg(
            size=n.sum(),
            misses=n.filter(is_miss).sum(),
            f1=(2 * n / (n.sum() + pl.col("called"))).filter(~is_miss).sum(),
            taken_for=pl.col("predicted").filter(is_miss & (n > 0)).first(),
        )
        .sort(-pl.col("size"), "actual")
    )
    turn = pl.min_horizontal(pl.col("f1").rank("ordinal"), (-pl.col("misses")).rank("ordinal"))
    pairs = classes.sort(turn, "f1", maintain_order=True).select("actual", "taken_for").rows()
    ordered = pl.Series([name for pair in pairs for name in pair], dtype=frame["actual"].dtype)
    return ordered.drop_nulls().unique(maintain_order=True)


def confusion(result: ChartData) -> Chart:
    classes = result.frame["actual"].unique().sort().to_list()
    names = labels(([value] for value in classes), ROW_LABEL)
    named = {
        side: pl.col(side).replace_strict(classes, names, return_dtype=pl.String)
        for side in ("actual", "predicted")
    }
    order = alt.Scale(domain=names, paddingInner=0.03)
    base = alt.Chart().encode(
        alt.X("predicted:N", title="Predicted", scale=order).axis(
            labelAngle=-45 if len(names) > 4 or sum(map(len, names)) > 30 else 0, labelLimit=UNCUT
        ),
        alt.Y("actual:N", title="Actual", scale=order).axis(labelLimit=UNCUT),
    )
    shade = alt.Color("share:Q", title="Share of actual").scale(scheme="blues", domain=[0, 1])
    ink = alt.when(alt.datum.share > 0.55).then(alt.value("white")).otherwise(alt.value("black"))
    return alt.layer(
        base.mark_rect().encode(
            shade.legend(format="%", orient="bottom", direction="horizontal", gradientLength=160)
        ),
        base.mark_text(fontSize=15 if len(names) < 4 else 10).encode(
            text=alt.Text("n:Q", format=","), color=ink
        ),
        data=result.data(n=as_cases("n"), share="share", **named),
    )
