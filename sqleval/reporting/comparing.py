"""Tests the models against each other, in all the cases and in each segment."""

import math
from collections.abc import Sequence
from typing import Any

import polars as pl

from sqleval.arguments import Key
from sqleval.engines.significance import holm
from sqleval.reporting.binary import LOSSES, flagged_rate
from sqleval.reporting.findings import SMALLEST, Findings, Model, Row

MOST_GROUPS = 100


def examine(findings: Findings) -> None:
    """Adds the paired tests of each metric that two models have, and whom each model flags."""
    request, main, parts = findings.request, findings.main, []
    judged, covering = findings.having(main), findings.having("prevalence")
    if findings.is_multiclass:
        models, metrics = judged, ["balanced_accuracy", "accuracy", "f1", "mcc"]
    elif request.has_predictions:
        models, metrics = covering, [main, "recall", "precision", "f1", "mcc", "fpr"]
        metrics = [name for name in metrics if findings.best.has(name)] + ["flagged_rate"]
    else:
        models, metrics = judged, [main, "recall", "precision"]
        if judged and not request.settings.top:
            findings.rate = _rate(findings, judged[0])
    if len(models) > 1:
        across = _segment_columns(findings)
        table = _paired(findings, models, metrics, across=across or None, **_cut(findings))
        table = table.filter(pl.col("metric").is_in(metrics))
        if across:
            is_tested = pl.col("metric").is_in([main, "recall"]) & (pl.col("n") >= SMALLEST)
            findings.by_segment = _adjusted(table.drop_nulls("across").filter(is_tested))
            table = table.filter(pl.col("across").is_null()).drop("across", "segment")
        parts.append(table)
    if len(probable := findings.having("brier")) > 1:
        parts.append(_paired(findings, probable, LOSSES))
    if parts:
        findings.compared = _adjusted(pl.concat(parts, how="vertical_relaxed"))
    if len(judged) > 1:
        findings.rivals = _rivals(findings, judged)
        if not findings.is_multiclass:
            findings.overlap = _overlap(findings, judged)


def since_turn(findings: Findings) -> None:
    """Tests the best model against the others in each period since it may have lost its lead."""
    if not (findings.turn and findings.is_paired):
        return
    (_, turn), best = findings.turn, findings.best
    asked = findings.of_tag(turn.segment[1]) if turn.segment else findings
    request, parts = asked.request, []
    own = {"metrics": turn.metric, "threshold": None, "top": None, "per": None} | asked.averaged
    for other in (model for model in findings.having(turn.metric) if model is not best):
        table = request.ask("compare", [other.argument, best.argument], by=request.over, **own)
        table = table.filter(
            pl.first().is_in(pl.Series(turn.during, dtype=table.dtypes[0]).implode()),
            metric=turn.metric,
        )
        parts.append(table.drop_nulls("difference").with_columns(baseline=pl.lit(other.name)))
    if parts:
        findings.since_turn = _adjusted(pl.concat(parts))


def _segment_columns(findings: Findings) -> list[Key]:
    """Returns the columns of `across`, and those of `by` unless they make a great many groups."""
    request, groups = findings.request, findings.groups.get("segments")
    has_few = groups and groups.frame.height <= MOST_GROUPS * len(findings.models)
    return list(dict.fromkeys([*request.across, *(request.by if has_few else [])]))


def _paired(
    findings: Findings, models: list[Model], metrics: Sequence[str], **own: Any
) -> pl.DataFrame:
    own = {"threshold": None, "top": None, "per": None} | findings.averaged | own
    arguments = [model.argument for model in models]
    return findings.request.ask("compare", arguments, metrics=metrics, **own)


def _adjusted(tests: pl.DataFrame) -> list[Row]:
    return tests.with_columns(p_adjusted=holm(pl.col("p_value"))).to_dicts()


def _cut(findings: Findings) -> dict[str, Any]:
    """Returns the arguments that make scores flag equally many cases, as more flags find more."""
    request = findings.request
    if not (top := request.settings.top or findings.rate):
        return {}
    # The whole page is about the cases that every model scores.
    unscored = request.shared.get("unscored") or "drop"
    return {"threshold": None, "top": top, "per": request.settings.per, "unscored": unscored}


def _rate(findings: Findings, baseline: Model) -> float:
    """Returns the share of cases that each model is to flag in the comparison.

    It is what the baseline flags at a chosen threshold, or else the prevalence.
    """
    values, rate = baseline.values, 0.0
    if findings.request.settings.threshold is not None:
        rate = flagged_rate(values)
    return float(f"{rate or values['prevalence']:.2g}")


def _rivals(findings: Findings, judged: list[Model]) -> list[Row]:
    """Returns the test of the best model against each of the others, on the main metric."""
    main, best = findings.main, findings.best
    rivals = [row for row in findings.compared if row["metric"] == main]
    if best is judged[0]:
        return rivals
    rivals = [row for row in rivals if row["model"] == best.name]
    if others := [model for model in judged[1:] if model is not best]:
        # The best was picked from these data, so every pair could have been the one tested.
        # Bonferroni's correction allows for that.
        allowed = (pl.col("p_value") * math.comb(len(judged), 2)).clip(upper_bound=1)
        table = _paired(findings, [best, *others], [main]).filter(metric=main)
        rivals += table.with_columns(p_adjusted=allowed).to_dicts()
    return rivals


def _overlap(findings: Findings, judged: list[Model]) -> tuple[Model, Model, list[Row]]:
    """Returns the baseline and the best of the others, and whom they flag."""
    first, second = judged[0], max(judged[1:], key=lambda model: model.values[findings.main])
    table = findings.request.ask("overlap", [first.argument, second.argument], **_cut(findings))
    return first, second, table.to_dicts()
