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
from sqleval.reporting.findings import Findings, Model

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
        if not findings.is_multiclass and (rows["is_uneven"].any() or findings.immature):
            _estimate(findings, model)
    sizes = timeline.frame.group_by("_key0").agg(cases=(pl.col("n") + pl.col("n_missing")).max())
    _watch(findings, watched, order.join(sizes, on="_key0", maintain_order="left"))


def _with_uneven(periods: pl.DataFrame) -> pl.DataFrame:
    """Adds each period's `missing` share of cases, and whether that is far from the `usual` one.

    The first labels to arrive are seldom a fair sample, so such a period would show a false change.
    """
    cases, missing, usual = pl.col("n") + pl.col("n_missing"), pl.col("missing"), pl.col("usual")
    by_chance = BEYOND_CHANCE * (usual * (1 - usual) / cases).sqrt()
    is_far = (missing - usual).abs() > pl.max_horizontal(MAX_MISSING, by_chance)
    return (
        periods.with_columns(missing=pl.col("n_missing") / cases)
        .with_columns(usual=missing.filter(pl.col("n") > 0).quantile(0.5, "lower"))
        .with_columns(is_uneven=(pl.col("n") == 0) | is_far)
    )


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
    # A cluster's rows may all be alike, and chance then moves as much as it would with one each.
    rows_each = 1.0
    if request.settings.clustered:
        n, clusters = findings.groups["timeline"].frame.select(pl.sum("n", "clusters")).row(0)
        rows_each = n / max(clusters, 1)
    findings.drift = table.with_columns(pl.col("psi_noise") * rows_each).filter(
        pl.col("psi_noise") < NOISY
    )
