"""Computes the figures of a report by period: the timeline, periods that lack labels, and drift."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from sqleval.api.functions import with_details
from sqleval.planning.inputs.joined_labels import with_immature
from sqleval.planning.segments.missing_labels import BEYOND_CHANCE
from sqleval.plot.segments import in_order
from sqleval.reporting import changes, segments
from sqleval.reporting.findings import FACTOR_OFF, Findings, Model, Row

MAX_MISSING = 0.1  # As in `explain`, shares of missing labels may differ by this much.
ENOUGH = 500  # The first periods are pooled as drift's reference until they hold this many cases.
# If chance alone gives a population stability index this high, some bands are likely to be empty,
# and the index is then far higher still.
NOISY = 0.1


def examine(findings: Findings, watched: Sequence[Any]) -> None:
    """Adds the figures to `findings`. `watched` are the models' columns, if drift can read them."""
    timeline = replace(segments.grouped(findings, [findings.request.over]), is_timeline=True)
    findings.groups["timeline"] = timeline
    if timeline.frame.is_empty() or not timeline.has_order:
        return
    order = in_order(timeline.frame["_key0"]).to_frame()
    for model in findings.having(findings.main):
        rows = order.join(
            timeline.frame.filter(model=model.name), on="_key0", maintain_order="left"
        )
        rows = model.results["periods"] = _with_uneven(rows)
        even = rows.filter(~pl.col("is_uneven"))
        if even[findings.main].count() > 1:
            changes.examine(findings, model, even)
        if even.height > 1 and not findings.is_multiclass:
            model.moved_rates = _moved_rates(findings, model, even)
        if not findings.is_multiclass and (rows["is_uneven"].any() or findings.immature):
            _estimate(findings, model)
    cases = (pl.col("n") + pl.col("n_missing")).max()
    sizes = timeline.frame.group_by("_key0").agg(cases=cases, judged=pl.min("n"))
    sizes = order.join(sizes, on="_key0", maintain_order="left")
    # A model that joined later has no scores in the first periods, so those are no reference.
    _watch(findings, watched, sizes[(sizes["judged"] > 0).arg_max() :])


def _with_uneven(periods: pl.DataFrame) -> pl.DataFrame:
    """Adds each period's `missing` share of cases, and whether that is far from the `usual` one.

    The first labels to arrive are seldom a fair sample, so such a period would show a false change.
    """
    cases, missing, usual = pl.col("n") + pl.col("n_missing"), pl.col("missing"), pl.col("usual")
    by_chance = BEYOND_CHANCE * (usual * (1 - usual) / cases).sqrt()
    is_far = (missing - usual).abs() > pl.max_horizontal(MAX_MISSING, by_chance)
    periods = periods.with_columns(missing=pl.col("n_missing") / cases)
    periods = periods.with_columns(usual=pl.lit(_usual_share(periods), pl.Float64))
    return periods.with_columns(is_uneven=(pl.col("n") == 0) | is_far)


def _usual_share(periods: pl.DataFrame) -> float | None:
    """Returns the median share missing, among the similar periods that hold the most judged cases.

    If labels taper off over many periods, the median of them all would be far from the full ones.
    """
    rows = periods.filter(pl.col("n") > 0).sort("missing")
    if rows.is_empty():
        return None
    shares, totals = rows["missing"], rows["n"].cum_sum()
    ends = shares.search_sorted(shares + MAX_MISSING, "right")
    start = (totals.gather(ends - 1) - totals + rows["n"]).arg_max() or 0
    return shares[(start + ends[start] - 1) // 2]


def _moved_rates(findings: Findings, model: Model, periods: pl.DataFrame) -> list[Row]:
    """Returns the latest shares of positives and of flags, if they are unlike the early ones.

    An AUC shows neither a feed of labels that broke, nor flags that tripled.
    """
    request = findings.request
    has_flags = request.has_predictions or request.settings.threshold is not None
    names = ["prevalence", "flagged_rate"] if has_flags else ["prevalence"]
    unlimited: Row = {"top": None, "per": None}
    table = request.by_keys("evaluate", model.argument, [request.over], metrics=names, **unlimited)
    table = periods.select("_key0").join(table, on="_key0", maintain_order="left")
    early, latest, found = table[: table.height // 2], table.row(-1, named=True), []
    for name in names:
        if latest[f"{name}_low"] is None or (rows := early.drop_nulls(f"{name}_low")).is_empty():
            continue
        means = pl.col(f"{name}_low", name, f"{name}_high") * pl.col("n") / pl.sum("n")
        low, usual, high = rows.select(means.sum()).row(0)
        # A level that some early period surely reached, as in a season, is nothing new.
        low, high = min([low, *rows[f"{name}_high"]]), max([high, *rows[f"{name}_low"]])
        if latest[f"{name}_high"] * FACTOR_OFF < low or latest[f"{name}_low"] > high * FACTOR_OFF:
            when = {"period": latest["_key0"], "n": latest["n"], "early": early["_key0"].to_list()}
            found.append({"metric": name, "value": latest[name], "usual": usual, **when})
    return found


def _estimate(findings: Findings, model: Model) -> None:
    """Adds the estimate of the latest period, if that could not be judged by its own labels."""
    request, main = findings.request, findings.main
    has_threshold = model.has("tp") and not request.settings.top  # `estimate` takes no budget.
    metrics = [main, "recall", "precision"] if has_threshold else [main]
    table = request.by_keys("estimate", model.argument, [request.over], metrics=metrics)
    table = table.filter(pl.col("n") > 0)
    latest = in_order(table["_key0"]).tail(1).to_frame()
    judged = model.results["periods"].filter(~pl.col("is_uneven"))
    table = latest.join(table, on="_key0").join(judged, on="_key0", how="anti")
    model.results["estimate"] = table.filter(pl.col("labeled") < pl.col("n"))


def _watch(findings: Findings, watched: Sequence[Any], sizes: pl.DataFrame) -> None:
    """Adds the drift of the `watched` columns and of those in `across`, where it says something."""
    request = findings.request
    columns = [key for key in dict.fromkeys([*watched, *request.across]) if key != request.over]
    if not columns or sizes.height < 2:
        return
    earlier = pl.col("cases").cum_sum() - pl.col("cases")
    reference = findings.drift_reference = sizes[:-1].filter(earlier < ENOUGH)["_key0"].to_list()
    table = replace(request, source=with_immature(request.source)).ask(
        "drift", None, with_details, columns=columns, over=request.over, reference=reference
    )
    # A column that was first recorded later has nothing to be set against.
    is_reference = pl.first().is_in(pl.Series(reference, dtype=table.dtypes[0]).implode())
    table = table.filter((pl.col("missing_rate").filter(is_reference) < 1).any().over("column"))
    # A cluster's rows may all be alike, and chance then moves as much as it would with one each.
    rows_each = 1.0
    if request.settings.clustered:
        n, clusters = findings.groups["timeline"].frame.select(pl.sum("n", "clusters")).row(0)
        rows_each = n / max(clusters, 1)
    findings.drift = table.with_columns(pl.col("psi_noise") * rows_each).filter(
        pl.col("psi_noise") < NOISY
    )
