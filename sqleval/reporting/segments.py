"""Computes the figures of a report that split the cases: groups, and weak segments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from sqleval.arguments import Key
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.segments.grouping_sets import GroupingSets
from sqleval.reporting import checks
from sqleval.reporting.findings import SMALLEST, Findings, Groups, Model, Row
from sqleval.reporting.search import normal_quantile
from sqleval.reporting.wording import verdict
from sqleval.verbs.evaluate import Evaluate

GAPS = ("recall", "fpr", "precision", "flagged_rate")


def examine(findings: Findings) -> None:
    """Adds the groups of `by` and the segments of `across`, and which of them fall short."""
    request = findings.request
    findings.segment_keys, splits = request.across, {"segments": request.by}
    if findings.is_multiclass:  # `contrast` takes only two classes.
        splits |= {f"across-{i}": [key] for i, key in enumerate(request.across)}
    elif request.across:
        for model in findings.having("prevalence"):
            _contrast(findings, model)
    found = {section: grouped(findings, keys) for section, keys in splits.items() if keys}
    for section, groups in found.items():
        if findings.has_tags:  # `check` takes no mean over tags, so each tag has its own test.
            findings.groups[section] = groups
            continue
        short = _short(findings, groups, (1 - request.confidence) / len(found))
        findings.groups[section] = replace(groups, short=short)


def _contrast(findings: Findings, model: Model) -> None:
    """Adds a model's segments. Shortfalls that are beyond chance lead, the largest first."""
    request = findings.request
    if not (metrics := _metrics(findings, model, GAPS)):
        return
    table, inputs, _ = request.in_full(
        "contrast", model.argument, across=request.across, metrics=metrics
    )
    findings.segment_keys = [
        column.grouping or key for column, key in zip(inputs.splits, request.across, strict=True)
    ]

    def place(row: Row) -> tuple[int, float]:
        if verdict(row, request.confidence) != "Worse":
            return len(metrics), 0
        return metrics.index(row["metric"]), -abs(row["difference"])

    rows = table.to_dicts()
    model.results["contrast"] = table[sorted(range(len(rows)), key=lambda i: place(rows[i]))]


def _metrics(findings: Findings, model: Model, at_a_threshold: Sequence[str]) -> list[str]:
    """Returns the metrics to split a model by. With one class, only one kind of mistake counts."""
    names = [findings.main] if model.has(findings.main) else []
    if findings.has_tags:
        return names and [*names, *filter(model.has, ["f1"])]
    if findings.is_multiclass:
        return names and list(dict.fromkeys([*names, "balanced_accuracy", "accuracy"]))
    if not model.has("tp"):
        return names
    share = model.values["prevalence"]
    if share == 0:
        return ["fpr"]
    if share == 1:
        return ["recall"]
    return [*names, *at_a_threshold]


def grouped(findings: Findings, keys: Sequence[Key]) -> Groups:
    """Returns every model's metrics in each group."""
    parts, metrics = [], []
    for model in findings.models:
        if own := _metrics(findings, model, ("recall", "precision")):
            table = evaluated(findings, model, keys, own)
            parts.append(table.with_columns(model=pl.lit(model.name)))
            metrics += own
    if not parts:
        return Groups(keys, pl.DataFrame(), [])
    frame = pl.concat(parts, how="diagonal_relaxed")
    frame = frame.sort(frame.columns[: len(keys)], nulls_last=True, maintain_order=True)
    return Groups(keys, frame, [m for m in dict.fromkeys(metrics) if frame[m].is_not_null().any()])


def evaluated(
    findings: Findings, model: Model, keys: Sequence[Key], metrics: Sequence[str]
) -> pl.DataFrame:
    """Returns a model's metrics in each group. The groups share any budget."""
    request = findings.request
    if findings.is_multiclass:
        verb = "evaluate_multilabel" if findings.has_tags else "evaluate_multiclass"
        return request.by_keys(verb, model.argument, keys, metrics=metrics)

    def sharing(call: Call) -> Call:
        planner = _OneBudget(**vars(call.planner)) if request.settings.top else call.planner
        return replace(call, planner=planner)

    return request.by_keys("evaluate", model.argument, keys, sharing, metrics=metrics)


@dataclass(frozen=True)
class _OneBudget(Evaluate):
    """Spends the budget before the rows are split, where `evaluate` gives each group its own."""

    def estimates(self, inputs: Inputs, rows: Relation, sets: GroupingSets) -> Relation:
        measure = self.measure(inputs)
        spent = measure.budgeted(rows.keyed([key for key in rows.keys if key not in inputs.keys]))
        measure = replace(measure, settings=self.settings.without_budget())
        return measure.of(spent.keyed(rows.keys), sets=sets)


def _bar(parts: Sequence[tuple[int, float]], metric: str, overall: float) -> float:
    """Returns the figure that a weak part must miss, from each part's cases and value.

    Scores that tell the parts apart raise the AUC of the whole above that of every part. So the bar
    is the parts' mean, if that is lower.
    """
    mean = sum(n * value for n, value in parts) / sum(n for n, _ in parts)
    return min(mean, overall) if metric == "roc_auc" else overall


def weak(tested: list[Row], confidence: float) -> list[Row]:
    """Returns the segments that fall short beyond chance, from one metric's rows of `contrast`."""
    found = []
    for row in (row for row in tested if verdict(row, confidence) == "Worse"):
        parts = [(each["n"], each["value"]) for each in tested if each["across"] == row["across"]]
        bar = _bar(parts, row["metric"], row["reference_value"])
        # The verb's margin is widened as Bonferroni's correction would widen it.
        wider = normal_quantile((1 - confidence) / len(tested)) / normal_quantile(1 - confidence)
        margin = wider * (row["difference_high"] - row["difference"])
        if bar == row["reference_value"] or row["value"] + margin < bar:
            found.append(row)
    return found


def testable(groups: Groups, model: Model) -> pl.DataFrame:
    """Returns a model's groups that are large enough for a test, the worst first."""
    name = groups.metrics[0]
    rows = groups.frame.filter(pl.col("n") >= SMALLEST, model=model.name).drop_nulls(f"{name}_low")
    return rows.sort(name, maintain_order=True)


def _short(findings: Findings, groups: Groups, alpha: float) -> list[Row] | None:
    """Returns the best model's groups that fall short of all the cases, if that can be tested."""
    model = findings.best
    if not groups.metrics or not model.has(name := groups.metrics[0]):
        return None
    if name != findings.main and findings.request.settings.top:
        return None  # `check` would give each group a budget of its own.
    if (rows := testable(groups, model)).is_empty():
        return []
    bar = _bar(rows.select("n", name).rows(), name, model.values[name])
    # The test's intervals are wider than these, so it needs no query if all of these reach the bar.
    if (rows[f"{name}_high"] >= bar).all():
        return []
    failed = checks.short_groups(findings, model, groups.keys, name, bar, alpha / rows.height)
    return rows.join(
        failed, on=failed.columns, how="semi", nulls_equal=True, maintain_order="left"
    ).to_dicts()
