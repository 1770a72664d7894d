"""What a reader should know about a result, beyond its figures."""

import math
from collections.abc import Iterator, Mapping
from statistics import NormalDist
from typing import Any

import polars as pl

from sqleval import audit
from sqleval.data import Data
from sqleval.errors import listed, notify

Call = Mapping[str, Any]  # the verb, and the arguments given
POSITIVES, NEGATIVES = pl.col("pos_total"), pl.col("neg_total")


def tell_of_rows(call: Call, data: Data, facts: pl.DataFrame) -> None:
    """From one query's audit."""
    if "step" in facts.columns:  # a check's audit repeats for each requirement
        facts = facts.filter(step=0)
    models = data.predictions or data.scores
    given = call.get("score") or call.get("prediction")
    if isinstance(given, list | tuple) and "model" in facts.columns:
        parts = [
            (models[int(i)], part) for (i,), part in facts.drop_nulls("model").group_by("model")
        ]
    else:
        parts = [(models[0], facts)]
    for model, part in sorted(parts, key=lambda pair: models.index(pair[0])):
        is_named = isinstance(given, list | tuple) and (len(models) == 1 or "model" in part.columns)
        for message in _of_rows(call, data, part):
            notify(f"{model.name}: {message}" if is_named else message)


def _of_rows(call: Call, data: Data, facts: pl.DataFrame) -> Iterator[str]:
    if missing := int(facts["n_missing"].sum()):
        total = missing + int(facts["n"].sum())
        yield f"{missing:,} of {total:,} cases were left out for a missing value."

    has_defaults = call.get("verb") in ("evaluate", "summarize", "compare")
    ends = audit.improbable(data, facts)
    if has_defaults and call.get("metrics") is None and data.scores and (ends or data.lower):
        cause = "Lower scores mean positive"
        if ends and not data.lower:
            cause = f"Scores run from {ends[0]:g} to {ends[1]:g}"
        empty = "log_loss and brier are empty."
        if call.get("threshold") is None:
            empty += " So are the metrics at a threshold, until you pass threshold."
        yield f"{cause}, so they are not probabilities: {empty}"

    if "pos_total" not in facts.columns:
        return
    if "roc_auc_value" in facts.columns:
        yield from _reversed(data, facts.with_columns(auc="roc_auc_value"))
    elif "pos_scores" in facts.columns:
        yield from _reversed(data, facts.with_columns(auc=_implied_auc(facts)))
    if call.get("verb") == "evaluate" and "accuracy_value" in facts.columns:
        yield from _no_better_than_majority(facts)


def _implied_auc(facts: pl.DataFrame) -> pl.Series:
    """Where nothing is sorted: the AUC of normal scores with the classes' means and spread."""
    total = POSITIVES + NEGATIVES
    ours, everyone = pl.col("pos_scores"), pl.col("all_scores")
    gap = ours / POSITIVES - (everyone - ours) / NEGATIVES
    spread = pl.col("squared_scores") / total - (everyone / total) ** 2
    is_spread = spread > 1e-9 * pl.col("squared_scores") / total
    distances = facts.select(pl.when(is_spread).then(gap / (2 * spread).sqrt())).to_series()
    aucs = [NormalDist().cdf(d) if d is not None and math.isfinite(d) else None for d in distances]
    return pl.Series(aucs, dtype=pl.Float64)


def _reversed(data: Data, groups: pl.DataFrame) -> Iterator[str]:
    """Far below a half, or clearly below: over all the groups or, by a wider margin, in one."""
    share = POSITIVES / (POSITIVES + NEGATIVES)
    precision = 12 * pl.col("n") * share * (1 - share)  # one over the AUC's variance, by chance
    groups = groups.drop_nulls("auc").select(gap=pl.col("auc") - 0.5, precision=precision)
    if not (total := groups["precision"].sum()):
        return
    gap = (groups["gap"] * groups["precision"]).sum() / total  # type: ignore[operator]
    worst = (groups["gap"] * groups["precision"].sqrt() < -4).sum()
    other = "higher" if data.lower else "lower"
    advice = f'If {other} scores mean positive, pass direction="{other}". Or check positive.'
    if gap < max(-0.1, -3 / math.sqrt(total)):
        yield f"The score ranks worse than chance. {advice}"
    elif worst:
        yield f"The score ranks worse than chance in {worst:,} of {groups.height:,} groups."


def _no_better_than_majority(facts: pl.DataFrame) -> Iterator[str]:
    majority = pl.max_horizontal(POSITIVES, NEGATIVES) / (POSITIVES + NEGATIVES)
    weak = facts.filter(pl.col("accuracy_value") <= majority + 1e-12).select(majority)
    if weak.height:
        where = f" in {weak.height:,} of {facts.height:,} groups"
        if facts.height == 1:
            where = f" ({weak.item():.1%})"
        yield (
            f"Accuracy is no better than always predicting the majority class{where}. "
            "Look at precision, recall and mcc, and choose a threshold with best_threshold."
        )


def tell_of_result(call: Call, data: Data, result: pl.DataFrame) -> pl.DataFrame:
    for message in _of_result(call, data, result):
        notify(message)
    return result


def _of_result(call: Call, data: Data, result: pl.DataFrame) -> Iterator[str]:
    for group in data.by:
        if group.kind == "text" and (twins := _case_twins(result.get_column(group.name))):
            yield f'by "{group.name}" holds {listed(twins)}, which differ only in letter case.'

    if call["verb"] == "best_threshold":
        if unmet := result["threshold"].null_count():
            where = f" in {unmet:,} of {result.height:,} rows" if result.height > 1 else ""
            reason = "gives a defined objective"
            if call.get("subject_to"):
                reason = "satisfies the constraints"
            yield f"No threshold {reason}{where}, so the threshold is empty."
        if call.get("fold") is None and unmet < result.height:
            yield (
                "These figures are from the rows that chose the threshold, which flatters them. "
                "Pass fold for held-out ones."
            )
    if call["verb"] == "compare":
        aucs = result.filter(metric="roc_auc")
        for side in ("baseline", "model"):
            for (name,), rows in aucs.group_by(side, maintain_order=True):
                scored = rows.select("n", auc=f"{side}_value", pos_total=1, neg_total=1)
                yield from (f"{name}: {message}" for message in _reversed(data, scored))
    if call["verb"] == "evaluate_multiclass":
        for column in result:
            if column.name.endswith("_undefined") and (most := column.max()):
                metric = column.name.removesuffix("_undefined")
                yield (
                    f"{metric} is undefined for {most!s} of the classes, which its mean leaves out."
                )


def _case_twins(keys: pl.Series) -> list[str]:
    distinct = keys.cast(pl.String).unique().drop_nulls()
    twins = distinct.filter(distinct.str.to_lowercase().is_duplicated())
    return sorted(twins, key=lambda key: (key.lower(), key))
