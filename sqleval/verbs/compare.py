"""compare: each model against the first on the same rows, with paired tests."""

from dataclasses import dataclass, replace
from typing import Any, Unpack

from sqleval.arguments import (
    Beta,
    Confidence,
    MaxFpr,
    Settings,
    Shared,
    Threshold,
)
from sqleval.catalog import Chosen, Metric, Metrics
from sqleval.ir.expressions import (
    column,
    fill,
    guard,
    literal,
    pick,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning import intervals
from sqleval.planning.call import Call
from sqleval.planning.formulas import Options, Terms
from sqleval.planning.inputs import Inputs
from sqleval.planning.measure import Measure
from sqleval.planning.observations import flagged
from sqleval.planning.plan import SCORE_SUMS, SIZES, Plan, Planner, own
from sqleval.planning.readings import TOTALS, merge
from sqleval.verbs import suitability
from sqleval.verbs.suitability import metrics_of

DEFAULT = ("roc_auc", "accuracy", "log_loss", "brier")
SIDES = ("model", "baseline")
# The cells of intervals/paired_cells.sql: the model's count, and the baseline's.
PAIRS = [(a, b) for side in (("tp", "fn"), ("fp", "tn")) for a in side for b in side]


def compare(
    source: Any,
    *,
    metrics: Metrics = None,
    threshold: Threshold = None,
    ci: Confidence = 0.95,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    **shared: Unpack[Shared],
) -> Call:
    """Each model against the first, on the rows where both have a score, with paired tests.

    Columns, after the groups:
        model, baseline, metric: What the row compares.
        n: Cases that both models score.
        n_missing: Cases left out for a missing value.
        model_value, baseline_value: The metric of each.
        difference, difference_low, difference_high: Model less baseline, and its interval.
        statistic, p_value: The z statistic, and its two-sided p-value.

    >>> table = sqleval.compare(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score=["risk_old", "risk"],
    ...     metrics="roc_auc",
    ... )
    >>> table["difference"].round(3).item()
    0.064
    """
    options = Options.of(Settings(threshold, beta, max_fpr, 0.95 if ci is None else ci))
    default = DEFAULT if shared.get("prediction") is None else (*DEFAULT, "mcc")
    chosen, reason = suitability.select(metrics, shared, threshold, default)
    return Call(source, shared, Compare(chosen, options), needs="baseline", probabilities=reason)


@dataclass(frozen=True)
class Compare(Planner):
    chosen: Chosen
    options: Options

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        baseline = inputs.columns["in_baseline"]
        rows = rows.add("paired", {"baseline": guard("score is not null", column("baseline"))})
        theirs = {"score": "baseline", "float32": "baseline_float32"}
        swapped = rows.add("swapped", theirs).stage("rows/classes")
        first = inputs if inputs.predictions else replace(inputs, scores=(baseline,))
        terms = Terms()
        variances = {metric: _variance(metric, terms) for metric in metrics_of(self.chosen)}
        parts = [
            self._measured("model", inputs, rows),
            self._measured("baseline", first, swapped),
            *self._paired(inputs, rows, terms),
        ]
        wholes = {f"whole{end}": f"pos_total{end} + neg_total{end}" for end in ("", "_square")}
        totals = merge(*parts).add("wholes", wholes)
        result = self._tests(totals, variances).add("named", {"baseline": literal(baseline.name)})
        outputs = own("text", "baseline", "metric") + own("int", "n", "n_missing")
        outputs += own("float", "model_value", "baseline_value", "difference")
        outputs += own("float", "difference_low", "difference_high", "statistic")
        # One audit covers both columns: whichever score is further from [0, 1] stands for the row.
        either = "case when abs(baseline - 0.5) > abs(score - 0.5) then baseline else score end"
        audited = rows.add("either", {"score": either, "model_score": "score"})
        sums = _moments(rows) if inputs.scores else {}
        order = ("metric_number",)
        return Plan(result, outputs, audited, order, ranks=False, audits=sums, p_values=True)

    def _measured(self, side: str, inputs: Inputs, rows: Relation) -> Relation:
        """One side's metrics and their slopes, under names that start with the side's."""
        metrics, options = metrics_of(self.chosen), replace(self.options, z=None)
        estimates = Measure(inputs, metrics, options).of(flagged(inputs, rows, options.threshold))
        values = {metric.column: column(metric.column) for metric in metrics}
        for metric in metrics:
            if metric.family == "threshold":
                values |= intervals.slopes(metric, options.filled(metric.tree, inputs.lower))
        nudged = estimates.stage("intervals/nudges", z=self.options.z, weighted=inputs.weighted)
        named = {f"{side}_{name}": value for name, value in values.items()}
        return nudged.select(f"{side}_metrics", named | passed(TOTALS))

    def _paired(self, inputs: Inputs, rows: Relation, terms: Terms) -> list[Relation]:
        """The sums over rows that hold both models' scores."""
        flag = sql("baseline >= $cut", cut=inputs.cut(self.options.threshold, baseline=True))
        pairs = flagged(inputs, rows, self.options.threshold).add(
            "pairs", {"baseline_flagged": flag}
        )
        confusion = pairs.stage("totals/confusion").columns
        sizes = ["n", "n_missing", "lightest", *TOTALS, *(f"{name}_square" for name in TOTALS)]
        extra = {name: confusion[name] for name in sizes} | terms.columns
        parts: list[Relation] = [pairs.stage("intervals/paired_cells", extra)]
        if any(metric.interval == "delong" for _, metric in self.chosen):
            once = inputs.strategy.placements(rows.add("scored", where="score is not null"))
            swapped = once.add("swapped", {"score": "baseline", "first_placement": "placement"})
            twice = inputs.strategy.placements(swapped.without(["placement"]))
            shifts = twice.add("shifts", {"shift": "first_placement - placement"})
            parts.append(shifts.stage("intervals/paired_delong"))
        return parts

    def _tests(self, totals: Relation, variances: dict[Metric, Expr]) -> Relation:
        metrics = [metric for _, metric in self.chosen]
        each: dict[str, list[Any]] = {
            **{f"{side}_value": [column(f"{side}_{m.column}") for m in metrics] for side in SIDES},
            "paired_variance": [variances[m] for m in metrics],
            "null_variance": [
                column("mcnemar") if m.stem == "accuracy" else variances[m] for m in metrics
            ],
            "widest": [min(m.high - m.low, 1e300) for m in metrics],
        }
        rows = totals.spread("metric_number", each).stage(
            "intervals/paired_tests", z=self.options.z
        )
        return rows.add(
            "metric_names", {"metric": pick(column("metric_number"), list(dict(self.chosen)))}
        )


def _moments(rows: Relation) -> dict[str, Expr]:
    """What shows a reversed score, for the model and for the baseline."""
    sums = rows.stage("totals/confusion").columns
    return {name: sums[name] for name in SIZES} | {
        prefix + name: fill(sums[name], {"score": column(score)})
        for prefix, score in (("", "model_score"), ("baseline_", "baseline"))
        for name in SCORE_SUMS
    }


def _variance(metric: Metric, terms: Terms) -> Expr:
    """Of the difference between the models."""
    if metric.family == "threshold":
        slope = "model_{0}_by_{1} - baseline_{0}_by_{2}"
        return intervals.delta_variance(
            {f"{a}_{b}": sql(slope.format(metric.stem, a, b)) for a, b in PAIRS}
        )
    if metric.loss:
        theirs = fill(metric.loss, {"probability": sql("as_probability(baseline)")})
        gap = sql("$ours - $theirs", ours=metric.loss, theirs=theirs)
        return terms.take(
            intervals.mean_variance(gap, sql("weighted_avg($x, weight)", x=gap)),
            f"{metric.stem}_gap",
        )
    if metric.interval == "delong":
        return sql("$scale * delong", scale=(metric.high - metric.low) ** 2)
    return sql("null::double")
