"""The notices that any verb may give: what a reader should know beyond the figures.

A notice that belongs to one verb is in that verb's module, and is declared in its traits.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from sqleval.arguments import count_or_share
from sqleval.engines import audit
from sqleval.engines.base import JoinAudit
from sqleval.errors import listed, notify
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.spellings import case_twins
from sqleval.planning.plan import SCORE_SUMS
from sqleval.planning.result import Result
from sqleval.planning.segments.grouping_sets import SET
from sqleval.verbs import VERBS
from sqleval.verbs.traits import Arguments, Traits, traits_of

FEW_CLUSTERS = 30
POSITIVES, NEGATIVES = pl.col("pos_total"), pl.col("neg_total")


@dataclass(frozen=True)
class Notices:
    """Listens to a call as it runs, and gives its notices."""

    given: Arguments  # the name of the verb under "verb", and its arguments as they were passed

    @property
    def traits(self) -> Traits:
        return traits_of(VERBS.get(self.given.get("verb", "")))

    def joined(self, audit: JoinAudit) -> None:
        counts = audit.counts
        if count := counts.get("immature"):
            notify(f"{count:,} of {counts['n']:,} predictions are immature, and were left out.")
        if count := counts.get("duplicates"):
            notify(f"The outcomes hold duplicates, which count once: {count:,} extra rows.")
        if count := counts.get("orphans"):
            notify(f"The outcomes hold orphans, which match no prediction: {count:,}.")
        for message in audit.doubts:
            notify(message)

    def audited(self, inputs: Inputs, audit_rows: pl.DataFrame) -> None:
        if "step" in audit_rows.columns:  # The audit repeats for each requirement or metric.
            audit_rows = audit_rows.filter(step=0)
        if "is_small" in audit_rows.columns:
            for message in _small_segments(audit_rows):
                notify(message)
        if SET in audit_rows.columns:
            audit_rows = audit_rows.filter(pl.col(SET).fill_null(0) == 0)
        for prefix, part in self._by_model(inputs, audit_rows).items():
            for message in self._of_model(inputs, part):
                notify(prefix + message)
        if "baseline_pos_scores" in audit_rows.columns and (baseline := inputs.get("baseline")):
            sums = audit_rows.head(1).with_columns(
                **{name: f"baseline_{name}" for name in SCORE_SUMS}
            )
            for message in _reversed(inputs, sums, _implied_auc(sums)):
                notify(f"{baseline.name}: {message}")

    def finished(self, inputs: Inputs, result: Result) -> None:
        for message in (
            *_groups_alike(inputs, result),
            *_few_clusters(result),
            *self.traits.result_notices(self.given, result),
        ):
            notify(message)

    def _by_model(self, inputs: Inputs, audit_rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """Splits the audit by model. Each part's key is the text that starts its notices."""
        models = self.given.get("score") or self.given.get("prediction")
        if models is None and "model" in audit_rows.columns:
            # Other columns take the place of the models, and each has the same audit.
            return {"": audit_rows.filter(model=0)}
        if isinstance(models, list | tuple) and "model" in audit_rows.columns:
            return {f"{m.name}: ": audit_rows.filter(model=i) for i, m in enumerate(inputs.models)}
        if isinstance(models, list | tuple) and len(inputs.models) == 1:
            return {f"{inputs.models[0].name}: ": audit_rows}
        return {"": audit_rows}

    def _of_model(self, inputs: Inputs, audit_rows: pl.DataFrame) -> Iterator[str]:
        yield from _missing(inputs, audit_rows)
        if "flagged_cases" in audit_rows.columns:
            yield from _spent_in_weight(self.given["top"], audit_rows)
        if self.given.get("metrics") is None and (empty := self.traits.empty_metrics(self.given)):
            yield from _not_probabilities(inputs, audit_rows, empty)
        if "pos_total" not in audit_rows.columns:
            return
        if "roc_auc_value" in audit_rows.columns:
            yield from _reversed(inputs, audit_rows, audit_rows["roc_auc_value"])
        elif "pos_scores" in audit_rows.columns:
            yield from _reversed(inputs, audit_rows, _implied_auc(audit_rows))
        yield from self.traits.audit_notices(self.given, audit_rows)


def _small_segments(audit_rows: pl.DataFrame) -> Iterator[str]:
    audit_rows = audit_rows.filter(model=0) if "model" in audit_rows.columns else audit_rows
    if small := int(audit_rows["is_small"].cast(pl.Boolean).sum()):
        total = small + int(audit_rows["is_kept"].cast(pl.Boolean).sum())
        yield f"{small:,} of {total:,} segments have fewer cases than min_n, and were left out."


def _missing(inputs: Inputs, audit_rows: pl.DataFrame) -> Iterator[str]:
    repeats = 1
    if inputs.has_class_key:  # A figure of all the classes at once counts each case only once.
        classes = audit_rows.get_column(inputs.keys[-1], default=None)
        repeats = 1 if classes is not None and classes.has_nulls() else len(inputs.classes)
    if missing := math.ceil(audit_rows["n_missing"].sum() / repeats):
        total = missing + int(audit_rows["n"].sum() / repeats)
        yield f"{missing:,} of {total:,} cases were left out for a missing value."


def _not_probabilities(inputs: Inputs, audit_rows: pl.DataFrame, empty: str) -> Iterator[str]:
    """Explains why some default metrics are empty. `empty` says which they are."""
    ends = audit.improbable(inputs, audit_rows)
    if not inputs.scores or not (ends or inputs.lower):
        return
    cause = "Lower scores mean positive"
    if ends and not inputs.lower:
        cause = f"Scores run from {ends[0]:g} to {ends[1]:g}"
    advice = " For logits, pass logits=True." if ends and ends[0] < 0 else ""
    yield f"{cause}, so they are not probabilities: {empty}{advice}"


def _spent_in_weight(top: float, audit_rows: pl.DataFrame) -> Iterator[str]:
    weight, cases = audit_rows.select(pl.max("flagged_weight", "flagged_cases").fill_null(0)).row(0)
    is_count, _ = count_or_share("top", top)
    if is_count and 0 < 2 * cases <= weight:
        yield (
            f"With weight, top is spent in weight: the flagged weight of {weight:,.6g} is only "
            f"{cases:,.6g} cases. If the weights are amounts, and top counts rows, drop weight."
        )


def _implied_auc(groups: pl.DataFrame) -> pl.Series:
    """Estimates the AUC where nothing is sorted, from the classes' mean scores and their spread.

    It takes the scores to be normal in each class, as the binormal model does.
    """
    total = POSITIVES + NEGATIVES
    everyone = pl.col("pos_scores") + pl.col("neg_scores")
    gap = pl.col("pos_scores") / POSITIVES - pl.col("neg_scores") / NEGATIVES
    spread = pl.col("squared_scores") / total - (everyone / total) ** 2
    is_spread = spread > 1e-13 * pl.col("squared_scores") / total
    distance = pl.when(is_spread).then(gap / (2 * spread).sqrt()).fill_nan(None)
    # This is the logistic curve that is nearest to the normal.
    return groups.select(1 / (1 + (-1.702 * distance).exp())).to_series()


def _reversed(inputs: Inputs, groups: pl.DataFrame, auc: pl.Series) -> Iterator[str]:
    """Warns if the groups' `auc` shows that the score ranks worse than chance.

    The groups' mean must be under 0.3, or three standard errors under 0.5. One group by itself
    must be four standard errors under.
    """
    if (lowest := auc.min()) is None or lowest >= 0.5:  # type: ignore[operator]
        return
    # This is one over the variance of a random score's AUC, with Kish's effective class sizes.
    precision = 12 / (
        pl.col("pos_total_square") / POSITIVES**2 + pl.col("neg_total_square") / NEGATIVES**2
    )
    groups = groups.select(gap=auc - 0.5, precision=precision).drop_nulls("gap")
    if not (total := groups["precision"].sum()):
        return
    gap = (groups["gap"] * groups["precision"]).sum() / total  # type: ignore[operator]
    worst = (groups["gap"] * groups["precision"].sqrt() < -4).sum()
    other = "higher" if inputs.lower else "lower"
    advice = f'If {other} scores mean positive, pass direction="{other}". Or check positive.'
    if gap < max(-0.2, -3 / math.sqrt(total)):
        yield f"The score ranks worse than chance. {advice}"
    elif worst:
        yield f"The score ranks worse than chance in {worst:,} of {groups.height:,} groups."


def _groups_alike(inputs: Inputs, result: Result) -> Iterator[str]:
    for group in inputs.by:
        if group.kind != "text" or group.grouping:
            continue
        if twins := _case_twins(result.frame.get_column(group.name)):
            yield f'by "{group.name}" holds {listed(twins)}, which differ only in letter case.'


def _few_clusters(result: Result) -> Iterator[str]:
    counts = [output.name for output in result.outputs if output.column == "clusters"]
    if not counts or not result.has_intervals:
        return
    clusters = result.frame[counts[0]]
    few = clusters.filter(clusters.is_between(1, FEW_CLUSTERS - 1))
    if few.is_empty():
        return
    where = "" if few.len() == clusters.len() else f" in {few.len():,} of {clusters.len():,} rows"
    none = " One cluster gives no interval." if (few == 1).any() else ""
    yield f"With fewer than {FEW_CLUSTERS} clusters{where}, intervals may be too narrow.{none}"


def _case_twins(keys: pl.Series) -> list[str]:
    distinct = keys.alias("key").cast(pl.String).unique().drop_nulls()
    # There can be millions of groups, so Polars narrows them down first.
    return case_twins(distinct.filter(distinct.str.to_lowercase().is_duplicated()))
