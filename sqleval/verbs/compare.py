"""compare: each model against the first on the same rows, with paired tests."""

import math
from dataclasses import replace
from typing import Any, Unpack

from sqlglot import exp

from sqleval import intervals, ranges, sweeps
from sqleval.arguments import Beta, Level, MaxFpr, Metrics, Settings, Shared, Threshold
from sqleval.catalog import COUNTS, Chosen
from sqleval.data import Data
from sqleval.measure import Terms, at_threshold, measure, private
from sqleval.observations import observe
from sqleval.plan import Job, Plan, keep, own
from sqleval.relation import TOTALS, Relation, guard, merge, passed
from sqleval.tree import Node, column, fill, literal, pick, sql
from sqleval.verbs import verb
from sqleval.verbs.evaluate import demand, select_metrics

DEFAULT = ("roc_auc", "accuracy", "log_loss", "brier")
SIDES = ("model", "baseline")


@verb
def compare(
    source: Any,
    *,
    metrics: Metrics = None,
    threshold: Threshold = None,
    ci: Level = 0.95,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    **shared: Unpack[Shared],
) -> Job:
    """Each model against the first, on the rows where both have a score, with paired tests."""
    default = (*DEFAULT, "mcc") if shared.get("prediction") is not None else DEFAULT
    chosen, named = select_metrics(metrics, shared, default)
    settings = Settings(threshold, beta, max_fpr, 0.95 if ci is None else ci)
    return Job(source, shared, _plan, (chosen, settings, named), needs="baseline")


def _plan(data: Data, chosen: Chosen, settings: Settings, named: bool) -> Plan:
    reason = demand(data, chosen, settings, named)
    baseline = data.other("baseline")
    assert baseline and settings.ci
    rows = observe(data).add("paired", {"baseline": guard("score is not null", column("baseline"))})
    aliases = [private(name, metric, chosen) for name, metric in chosen]
    formulas = at_threshold(
        tuple(item for item in chosen if item[1].family == "threshold"),
        settings,
        literal(settings.cut),
    )
    formulas = dict(
        zip(
            [a for a, (_, m) in zip(aliases, chosen, strict=True) if m.family == "threshold"],
            formulas.values(),
            strict=True,
        )
    )

    def measured(side: str, own_data: Data, own_rows: Relation) -> Relation:
        found = measure(own_data, own_rows, chosen, replace(settings, ci=None))
        values = {f"{side}_{alias}": column(alias) for alias in aliases}
        for alias, formula in formulas.items():
            values |= {
                f"{side}_{alias}_by_{c}": slope for c, slope in intervals.slopes(formula).items()
            }
        return found.select(f"{side}_metrics", values | passed(TOTALS))

    theirs = {"score": "baseline", **({"float32": "baseline_float32"} if data.scores else {})}
    swapped = rows.add("swapped", theirs).stage("classes")
    first = data if data.predictions else replace(data, scores=(baseline,))
    parts = [measured("model", data, rows), measured("baseline", first, swapped)]

    terms = Terms("pair_term")
    cuts = (data.cut(settings.cut), data.cut(settings.cut, baseline=True))
    variances, null_variances = [], []
    for alias, (_, metric) in zip(aliases, chosen, strict=True):
        variance = null_variance = sql("null::double")
        if metric.family == "threshold":
            variance = null_variance = terms.take(_paired_delta(alias, cuts))
        if metric.name == "accuracy":  # McNemar's test takes the variance under the null
            differ = "sum(case when (score >= $a) <> (baseline >= $b) then square else 0.0 end)"
            null_variance = terms.take(
                sql(f"{differ} / power(pos_total + neg_total, 2)", a=cuts[0], b=cuts[1])
            )
        if metric.family == "probability" and isinstance(metric.tree, exp.Avg):
            loss = metric.tree.this
            gap = sql(
                "$a - $b", a=loss, b=fill(loss, {"probability": sql("as_probability(baseline)")})
            )
            variance = null_variance = terms.take(intervals.mean_variance(gap))
        if metric.interval == "delong":
            variance = null_variance = sql("$scale * delong", scale=(metric.high - metric.low) ** 2)
        variances.append(variance)
        null_variances.append(null_variance)
    totals = [
        "n",
        "n_missing",
        "lightest",
        *(f"{side}_total{end}" for side in ("pos", "neg") for end in ("", "_square")),
    ]
    parts.append(rows.stage("confusion", terms).select("pairs", passed([*totals, *terms])))
    if any(metric.interval == "delong" for _, metric in chosen):
        parts.append(_paired_delong(data, rows))

    each = {f"{side}_value": [column(f"{side}_{alias}") for alias in aliases] for side in SIDES}
    each |= {"paired_variance": variances, "null_variance": null_variances}
    each["widest"] = [literal(min(metric.high - metric.low, 1e300)) for _, metric in chosen]
    z = intervals.critical(settings.ci)
    bound = "clip(difference + $z * sqrt(abs(paired_variance)), -widest, widest)"
    result = (
        merge(*parts)
        .spread("metric_number", each, len(chosen))
        .add("gaps", {"gap": "model_value - baseline_value"})
        # An engine may add the same numbers in another order, and equal models must not differ.
        .add(
            "differences",
            {"difference": "case when abs(gap) <= slack(model_value) then 0.0 else gap end"},
        )
        .add(
            "tests",
            {
                "baseline": literal(baseline.name),
                "metric": pick(column("metric_number"), dict(chosen)),
                "difference_low": sql(bound, z=-z),
                "difference_high": sql(bound, z=z),
                "statistic": "case when null_variance is not null and difference = 0"
                " then 0.0 else difference / sqrt(abs(null_variance)) end",
            },
        )
    )
    outputs = own("text", "baseline", "metric") + own("int", "n", "n_missing")
    outputs += own(
        "float",
        "model_value",
        "baseline_value",
        "difference",
        "difference_low",
        "difference_high",
        "statistic",
    )
    # One audit covers both columns: whichever score is further from [0, 1] stands for the row.
    audited = rows.add(
        "either",
        {"score": "case when abs(baseline - 0.5) > abs(score - 0.5) then baseline else score end"},
    )
    return Plan(
        keep(result, outputs),
        outputs,
        audited,
        ("metric_number",),
        reason,
        ranks=False,
        finish=_p_values,
    )


def _paired_delta(alias: str, cuts: tuple[Node, Node]) -> Node:
    """The delta method over the eight cells of outcome, model's flag and baseline's flag."""
    cell = dict(
        zip([(True, True), (False, True), (True, False), (False, False)], COUNTS, strict=True)
    )
    cells = []
    for (y, flag), count in cell.items():
        for other in (True, False):
            holds = sql(
                "$y and $flag and $other",
                y=_is(sql("y"), y),
                flag=_is(sql("score >= $cut", cut=cuts[0]), flag),
                other=_is(sql("baseline >= $cut", cut=cuts[1]), other),
            )
            weight, square = (
                sql(f"sum(case when $holds then {x} else 0.0 end)", holds=holds)
                for x in ("weight", "square")
            )
            cells.append(
                (
                    weight,
                    square,
                    sql(f"model_{alias}_by_{count} - baseline_{alias}_by_{cell[y, other]}"),
                )
            )
    return intervals.delta_variance(cells)


def _is(condition: Node, holds: bool) -> Node:
    return condition if holds else exp.Not(this=condition)


def _paired_delong(data: Data, rows: Relation) -> Relation:
    def placed(rows: Relation) -> Relation:
        if data.style not in sweeps.POLARS:
            return ranges.shared(data, rows.stage("placements"))
        carried = [name for name in rows.columns if name not in rows.keys]
        return rows.native("placements", [*carried, "placement"], ["y", "score", "pos", "neg"])

    once = placed(rows.add("scored", where="score is not null"))
    twice = placed(once.add("swapped", {"score": "baseline", "first_placement": "placement"}))
    shifts = twice.add("shifts", {"shift": "first_placement - placement"})
    return shifts.stage("paired_delong")


def _p_values(frame: Any) -> Any:
    import polars as pl

    two_sided = pl.col("statistic").map_elements(
        lambda z: math.erfc(abs(z) / math.sqrt(2)), pl.Float64
    )
    return frame.with_columns(p_value=two_sided)
