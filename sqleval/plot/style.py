"""What every chart shares: colours, the names of metrics, and how a result becomes chart data.

Users' names and values are only ever data or titles. In a field name or a tooltip's label, Vega
would read their dots, brackets and quotes as syntax.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import altair as alt
import polars as pl

from sqleval.plot.names import labels

Chart: TypeAlias = Any  # one of Altair's chart classes, which share no useful type

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness. Its
# black is purple here, as every colour has to show on a dark page too.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8E6BD8", "#999999")
CLASSES = {"Negatives": "#9AA5B1", "Positives": "#8063DA"}
GUIDE = "#7B8794"
THEME: dict[str, Any] = {
    "font": "'Segoe UI', 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif",
    "view": {"stroke": None},
    "axis": {
        "gridColor": "#EBEEF2",
        "domainColor": "#CBD2D9",
        "tickColor": "#CBD2D9",
        "labelColor": "#52606D",
        "labelFontSize": 11,
        "titleColor": "#323F4B",
        "titleFontSize": 12,
        "titleFontWeight": 500,
        "titlePadding": 8,
    },
    "legend": {"labelFontSize": 12, "symbolOpacity": 1},
    "header": {"labelFontSize": 12, "labelFontWeight": 600},
    "title": {"fontSize": 15, "subtitleColor": "#52606D", "offset": 12},
}
MOST_GROUPS = 12
ROW_LABEL = 22  # characters beside an axis
# Labels come shortened. Vega's own limit would cut off the part that tells them apart.
UNCUT = 1000
APART: dict[str, Any] = {"labelOverlap": "greedy", "labelSeparation": 8}
# Vega cuts a long label short, or lets it push the plot off a phone. This expression wraps it.
LINE = 30  # characters
WRAPPED = (
    f"split(trim(replace(datum.label, regexp('(.{{1,{LINE}}})(?: |$)|(.{{{LINE}}})', 'gu'), "
    "'$1$2\\n')), '\\n')"
)


@dataclass(frozen=True)
class ChartData:
    """A verb's result. Its group columns are renamed to `keys` and numbered in `_group`, and
    `_series` names the line that a row belongs to."""

    frame: pl.DataFrame
    by: Sequence[str]
    series: Sequence[str]
    notes: Sequence[str] = ()
    palette: Sequence[str] = PALETTE

    @classmethod
    def of(
        cls, frame: pl.DataFrame, groups: int = 0, models: Sequence[str] = (), column: str = "model"
    ) -> "ChartData":
        """Prepares a frame whose first `groups` columns are its groups.

        `models` lists all the models in the order of their colours, if the frame may lack some.
        `column` is the one that names them.
        """
        by = frame.columns[:groups]
        frame = frame.rename({name: f"_key{i}" for i, name in enumerate(by)})
        frame = frame.rename({column: "model"}, strict=False)
        if "model" not in frame.columns:
            frame = frame.with_columns(model=pl.lit(models[0] if models else "Model"))
        models = list(models) or frame["model"].unique(maintain_order=True).to_list()
        shown = dict(zip(models, labels([name] for name in models[: len(PALETTE)]), strict=False))
        notes = []
        if len(shown) < len(models):
            notes.append(f"The first {len(shown)} of {len(models):,} models.")
        result = cls(frame, by, list(shown.values()), notes)
        return result.having(
            frame.with_columns(
                _group=pl.struct(result.keys).rle_id() if by else pl.lit(0, pl.UInt32),
                _series=pl.col("model").replace_strict(shown, default=None, return_dtype=pl.String),
            ).drop_nulls("_series")
        )

    @property
    def keys(self) -> list[str]:
        return [f"_key{i}" for i in range(len(self.by))]

    def having(self, frame: pl.DataFrame, *notes: str) -> "ChartData":
        return replace(self, frame=frame, notes=[*self.notes, *notes])

    def only(self, groups: Sequence[int]) -> "ChartData":
        """Keeps these groups, and gives each a `_label` and its `_place` in the order given."""
        frame = self.frame.filter(pl.col("_group").is_in(groups))
        keys = {row[0]: row[1:] for row in frame.select("_group", *self.keys).unique().iter_rows()}
        names = labels(keys[group] or ["All cases"] for group in groups)
        places = pl.DataFrame(
            {"_group": groups, "_label": names},
            {"_group": frame.schema["_group"], "_label": pl.String},
        )
        return self.having(
            frame.join(places.with_row_index("_place"), on="_group", maintain_order="left")
        )

    def first_groups(self) -> "ChartData":
        count = self.frame["_group"].n_unique()
        notes = [f"The first {MOST_GROUPS} of {count:,} groups."] if count > MOST_GROUPS else []
        return self.having(self.frame, *notes).only(range(min(count, MOST_GROUPS)))

    def short_labels(self, most: int = ROW_LABEL) -> dict[str, str]:
        """Maps each `_label` to a shorter one, in the order of their places."""
        whole = self.frame.sort("_place")["_label"].unique(maintain_order=True)
        return dict(zip(whole, labels(([text] for text in whole), most), strict=True))

    def data(self, **fields: str | pl.Expr) -> dict[str, Any]:
        """Returns a chart's inline data: the series, the panel if there is one, and `fields`."""
        panels = {"panel": "_label", "place": "_place"} if "_label" in self.frame.columns else {}
        rows = self.frame.select(**{"series": "_series", **panels, **fields}).iter_rows(named=True)
        return {"values": [{key: _plain(value) for key, value in row.items()} for row in rows]}

    @property
    def colour(self) -> alt.Color:
        return colour("series", dict(zip(self.series, self.palette, strict=False)))

    @property
    def tooltip(self) -> list[alt.Tooltip]:
        return [alt.Tooltip("series:N", title="Series")] if len(self.series) > 1 else []


def colour(field: str, colours: dict[str, str]) -> alt.Color:
    return alt.Color(
        f"{field}:N",
        scale=alt.Scale(domain=list(colours), range=list(colours.values())),
        title=None,
        legend=alt.Legend(labelLimit=UNCUT, labelExpr=WRAPPED) if len(colours) > 1 else None,
    )


def number_format(largest: float) -> str:
    """Returns the format of an axis that reaches this size. Only an extreme one has exponents."""
    return ",~r" if not largest or 1e-5 <= largest < 1e9 else "~e"


def as_cases(column: str) -> pl.Expr:
    """Rounds a weighted count to whole cases, unless it is so small that it would be lost."""
    count = pl.col(column)
    return pl.when(count >= 1).then(count.round()).otherwise(count.round_sig_figs(2))


def _plain(value: Any) -> Any:
    """Replaces infinity and NaN, which JSON lacks, with None."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
