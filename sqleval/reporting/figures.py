"""Draws the charts of a report, and gathers the data that its script needs."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import altair as alt
import polars as pl

from sqleval import arguments, catalog
from sqleval.catalog import COUNTS
from sqleval.plot import changes, charts, export, histogram, names, segments
from sqleval.plot.style import PALETTE, Chart, ChartData
from sqleval.reporting import stops, wording
from sqleval.reporting.binary import EXPLORED
from sqleval.reporting.findings import Findings, Groups, Model, Row

HEIGHT = 240
MOST_PERIODS = 60  # A table shows at most this many.
CONTRASTED = ("roc_auc", "balanced_accuracy", "recall", "fpr")


@dataclass
class Panel:
    """A Panel holds related charts by name, notes on what they leave out, and their table."""

    charts: dict[str, str]
    notes: list[str]
    model: Model | None = None  # It is shown for this model, or for all if this is None.
    rows: list[Row] = field(default_factory=list)
    has_legend: bool = False  # It needs its own if its colours are not the models'.


class Figures:
    """Figures holds every chart of a page, as Vega-Lite `specs` and as the panels showing them."""

    def __init__(self, findings: Findings) -> None:
        self.findings, self.specs = findings, dict[str, dict[str, Any]]()
        self.names = [model.name for model in findings.models]
        self.series = dict(zip(findings.models, names.labels([x] for x in self.names), strict=True))
        self.panels = {name: self._groups(name, groups) for name, groups in findings.groups.items()}
        self.drift = self._drift()
        if findings.is_multiclass:
            self.curves = {model: self._each_class(model) for model in findings.having("roc_auc")}
        else:
            self._scores()
            self.contrasts = {m: self._contrast(m) for m in findings.models if m.rows("contrast")}

    def add(self, name: str, chart: Chart, model: Model | None = None, legend: bool = False) -> str:
        """Stores a chart's spec, and returns its name on the page."""
        if model not in (None, self.findings.best):
            name += f"-of-{self.findings.models.index(model)}"
        self.specs[name] = _packed(chart, legend)
        return name

    def _result(self, name: str) -> ChartData | None:
        frame = self.findings.stacked(name)
        return None if frame is None else ChartData.of(frame, 0, self.names)

    def _scores(self) -> None:
        """Draws the curves, and the calibration and distribution of each model's scores."""
        findings, drawn = self.findings, {}
        if roc := self._result("roc_curve"):
            swept, gains = self._result("sweep"), self._result("gains")
            assert swept and gains
            down = swept.frame.filter(pl.col("model").is_in(roc.frame["model"].implode()))
            down = down.unique(["model", *COUNTS]).sort("model", "flagged_rate")
            shares = {model.values["prevalence"] for model in findings.having("roc_auc")}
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
            window = alt.param("reach", 1), alt.param("ceiling", 1)
            drawn = {
                "roc": alt.layer(charts.roc_curve(roc), marked),
                "pr": alt.layer(charts.pr_curve(swept.having(down), prevalence), marked),
                "cost": alt.layer(costs, marked).add_params(*window),
                "gains": charts.gains(gains),
                "lift": charts.lift(gains),
                "corner": charts.roc_corner(roc),
            }
        if calibration := self._result("calibration"):
            drawn["calibration"] = charts.calibration(calibration)
        for i, model in enumerate(findings.models):
            if model.edges:
                sweep = ChartData.of(model.results["sweep"])
                bins = histogram.shares(sweep, model.edges, findings.request.lower)
                drawn[f"distribution-{i}"] = charts.distribution(bins, model.edges.log)
        for name, chart in drawn.items():
            self.add(name, chart.properties(height=HEIGHT))

    def _groups(self, section: str, groups: Groups) -> list[Panel]:
        """Draws lines over time if the groups are periods, or else each model's worst groups."""
        if not groups.metrics:
            return []
        findings, frame = self.findings, groups.frame
        if findings.request.settings.ci is None:
            frame = frame.drop(pl.selectors.ends_with("_low", "_high"))
        result = ChartData.of(frame, len(groups.keys), self.names)
        result = replace(result, by=list(map(arguments.title, groups.keys)))
        chosen = catalog.choose(groups.metrics, ())
        overall = {
            name: {series: model.values.get(name) for model, series in self.series.items()}
            for name in groups.metrics
        }

        def panel(plotted: ChartData, table: pl.DataFrame, model: Model | None = None) -> Panel:
            drawn, notes = segments.draw(plotted, chosen, overall)
            legend = list(plotted.series) != list(result.series)
            added = {
                self.add(f"{section}-{name}", chart, model, legend): name
                for name, chart in zip(groups.metrics, drawn, strict=True)
            }
            return Panel(added, notes, model, table.to_dicts(), legend)

        if lines := segments.in_time(result, groups.is_timeline):
            periods = segments.in_order(lines.frame["_time"])
            most = max(MOST_PERIODS // len(lines.series), 2)
            table = (
                periods.tail(most)
                .to_frame()
                .join(lines.frame, on="_time", maintain_order="left_right")
            )
            keys = table.select(result.keys).rows()
            label = dict(zip(dict.fromkeys(keys), names.labels(dict.fromkeys(keys)), strict=True))
            if periods.len() > most:
                lines = lines.having(lines.frame, f"The table has the last {most} periods.")
            return [
                panel(lines, table.with_columns(_label=pl.Series([label[key] for key in keys])))
            ]
        panels = []
        for model in self.in_view:
            worst = segments.worst(result, *chosen[0], self.series[model])
            panels.append(panel(worst, worst.frame.sort("_place", maintain_order=True), model))
        return panels

    @property
    def in_view(self) -> list[Model]:
        """Returns the models that the reader can choose from."""
        return [model for model in self.findings.models if model.no_skill]

    def _contrast(self, model: Model) -> Panel:
        frame = model.results["contrast"]
        metrics = [name for name in CONTRASTED if frame.filter(metric=name)["value"].count()]
        frame = frame.filter(pl.col("metric").is_in(metrics))
        if frame.is_empty():
            return Panel({}, [])
        colour = [PALETTE[self.findings.models.index(model)]]
        drawn, notes = changes.contrast(frame, 0, colour, metrics)
        added = {
            self.add(f"contrast-{name}", chart, model): name
            for name, chart in zip(metrics, drawn, strict=True)
        }
        return Panel(added, notes)

    def _drift(self) -> Panel | None:
        frame = self.findings.drift
        if frame is None or frame.to_series(0).drop_nulls().n_unique() < 2:
            return None
        (chart,), notes = changes.drift(frame, 0)
        return Panel({self.add("drift", chart, legend=True): "psi"}, notes)

    def _each_class(self, model: Model) -> Panel:
        if self.findings.has_tags:
            classes = model.results["tags"]["class"]
            notes = [f"The {len(PALETTE)} weakest tags."] * (classes.len() > len(PALETTE))
        else:
            classes = charts.weakest_first(model.results["confusion"])
            notes = charts.left_out(classes.len(), len(PALETTE))
        shown = classes.head(len(PALETTE))
        added = {}
        for verb in ("roc_curve", "pr_curve"):
            frame = model.results[verb].filter(pl.col("class").is_in(shown.implode()))
            named = frame.with_columns(model=pl.col("class").cast(pl.String))
            chart = getattr(charts, verb)(ChartData.of(named)).properties(height=HEIGHT)
            added[self.add(verb, chart, model, legend=True)] = verb
        return Panel(added, notes)

    def explored(self, model: Model) -> dict[str, Any]:
        """Returns everything that the explorer shows at each threshold, except the cost."""
        corners = model.results["corners"]["threshold"]
        swept = stops.distinct(model.results["sweep"], model.threshold, corners)
        thresholds = swept["threshold"].to_list()
        texts = {
            "threshold": [stops.text(value) for value in thresholds],
            **{name: [wording.count(value) for value in swept[name]] for name in COUNTS},
            **{name: [wording.figure(name, value) for value in swept[name]] for name in EXPLORED},
        }
        drawn = pl.col("flagged_rate", "fpr", "recall", "precision").round_sig_figs(5)
        return {
            "place": self.findings.models.index(model),
            "series": self.series[model],
            "start": None if model.threshold is None else thresholds.index(model.threshold),
            "texts": texts,
            "values": swept.select("alarms", "misses", drawn).to_dict(as_series=False),
        }


def _packed(chart: Chart, legend: bool) -> dict[str, Any]:
    """Returns the chart's spec with its data in columns, where each text is stored once."""

    def column(key: str, values: list[Any]) -> Any:
        if key in ("y", "value", "low", "high"):  # Nine digits are finer than a pixel or a tooltip.
            return [float(f"{value:.9g}") if value else value for value in values]
        if not any(isinstance(value, str) for value in values):
            return values
        texts = {text: i for i, text in enumerate(dict.fromkeys(values))}
        return {"texts": list(texts), "at": [texts[value] for value in values]}

    def without_legend(part: dict[str, Any]) -> None:
        part.get("encoding", {}).get("color", {})["legend"] = None
        for layer in part.get("layer", []):
            without_legend(layer)

    spec = chart.to_dict(validate=False)
    spec.pop("config", None)  # This holds whichever theme Altair has enabled.
    if not legend:  # The page has one legend for all its charts.
        without_legend(spec)
    spec["datasets"] = {
        name: {key: column(key, [row[key] for row in rows]) for key in (rows[0] if rows else ())}
        for name, rows in spec.get("datasets", {}).items()
    }
    return spec | export.FLUID
