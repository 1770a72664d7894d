"""Finds how each model changed over the periods. A search proposes, and `check` decides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from sqleval.api.functions import with_details
from sqleval.arguments import Key, as_list, title
from sqleval.reporting import checks, segments
from sqleval.reporting.findings import Change, Findings, Model
from sqleval.reporting.search import Candidate, Series, looks, normal_quantile
from sqleval.reporting.wording import WIDE

RECALL_SHARE = 0.2  # Recall gets this share of the error rate of a search in all the cases.


def examine(findings: Findings, model: Model, periods: pl.DataFrame) -> None:
    """Adds a model's change in these `periods`, its causes, and the clearest fall in a segment."""
    request = findings.request
    if findings.has_tags:
        return _examine_tags(findings, model, periods)
    keys = [key for key in findings.segment_keys if title(key) != title(request.over)]
    # All the searches of a report share one error rate.
    alpha = (1 - request.confidence) / len(findings.having(findings.main)) / (2 if keys else 1)
    whole = _Search(findings, model, periods)
    # Recall at the default threshold, which nobody chose, swings with every season's prevalence.
    is_chosen = request.settings.threshold is not None
    has_recall = findings.main == "roc_auc" and model.has("recall") and is_chosen
    of_recall = RECALL_SHARE * alpha * has_recall
    model.change, model.is_searched = whole.change(alpha - of_recall), whole.could_tell
    # Scores that all sink keep their AUC, while the threshold stops flagging anyone.
    if has_recall and not model.falls and periods["recall"].count() > 1:
        search = _Search(replace(findings, main="recall"), model, periods)
        if search.has_candidate(of_recall):
            model.recall_fall = search.change(of_recall, only_falls=True)
    if model.change and keys and not findings.is_multiclass:
        model.results["explain"] = request.ask(
            "explain",
            model.argument,
            with_details,
            over=request.over,
            reference=list(model.change.before),
            current=list(model.change.during),
            across=request.across,
            metric=findings.main,
            max_missing=1,  # The periods that lack too many labels are not among these.
        )
        if model.change.is_lasting_fall:
            return
    if parts := list(_each_segment(findings, model, keys, periods)):
        clearest = min(parts, key=lambda part: part.steepest_fall)
        model.segment_fall = clearest.change(alpha / len(parts), only_falls=True)


def _examine_tags(findings: Findings, model: Model, periods: pl.DataFrame) -> None:
    """Adds the falls in single tags. Each is searched as a binary problem of its own."""
    request, main = findings.request, findings.main
    table = request.by_keys("evaluate", model.argument, [request.over], metrics=main)
    table = periods.select("_key0").join(table, on="_key0", maintain_order="left")
    searches = {}
    for (tag,), rows in table.group_by("class", maintain_order=True):
        if rows[main].count() > 1:
            searches[tag] = _Search(findings.of_tag(tag), model, rows)
    model.searched_tags = [tag for tag, search in searches.items() if search.could_tell]
    model.is_searched = bool(model.searched_tags)
    falls: list[Change | None] = []
    for tag in sorted(searches, key=lambda tag: searches[tag].steepest_fall):
        alpha = (1 - request.confidence) / len(findings.having(main)) / len(searches)
        if searches[tag].has_candidate(alpha) or not falls:
            found = searches[tag].change(alpha, only_falls=True)
            falls.append(found and replace(found, segment=("tag", tag)))
    model.tag_falls = list(filter(None, falls))


def _each_segment(
    findings: Findings, model: Model, keys: Sequence[Key], periods: pl.DataFrame
) -> Iterator["_Search"]:
    for key in keys:
        table = segments.evaluated(findings, model, [findings.request.over, key], [findings.main])
        table = periods.select("_key0").join(table, on="_key0", maintain_order="left")
        for (value,), rows in table.filter(pl.col("n") > 0).group_by("_key1", maintain_order=True):
            if rows[findings.main].count() > 1:
                yield _Search(findings, model, rows, (key, value))


class _Search:
    """A _Search looks through the periods of all the cases, or those of one segment."""

    def __init__(
        self,
        findings: Findings,
        model: Model,
        rows: pl.DataFrame,
        segment: tuple[Key, Any] | None = None,
    ) -> None:
        self.findings, self.model, self.segment = findings, model, segment
        self.periods = rows["_key0"].to_list()
        self.alpha, name = 1 - findings.request.confidence, findings.main
        error = (pl.col(f"{name}_high") - pl.col(f"{name}_low")) / 2 / normal_quantile(self.alpha)
        self.series = Series(rows.select("n", name, error).rows())

    @property
    def could_tell(self) -> bool:
        """Whether the periods hold enough cases for a search that finds nothing to mean much."""
        errors = (self.series.gap(*step)[1] for step in self.series.steps())
        return any(2 * normal_quantile(self.alpha) * error < WIDE for error in errors)

    @property
    def steepest_fall(self) -> float:
        return min(self.series.z(*step) for step in self.series.steps())

    def has_candidate(self, alpha: float) -> bool:
        """Whether any fall stands out enough to be worth the query that would test it."""
        gaps = (self.series.z(each.before, each.during) for each in self.series.candidates(alpha))
        return any(z < -normal_quantile(alpha) for z in gaps)

    def change(self, alpha: float, only_falls: bool = False) -> Change | None:
        """Returns the first of the search's candidates that is beyond chance."""
        for each in self.series.candidates(alpha):
            if only_falls and each.sign > 0:
                break
            is_step = len(each.before) + len(each.during) == len(self.periods)
            level = alpha / looks(len(self.periods), is_step)
            if self._moved(each.before, each.during, each.sign, level):
                return self._followed(each)
        return None

    def _followed(self, found: Candidate) -> Change:
        """Describes a change that is beyond chance, and tests what became of it."""
        before, during, sign = found.before, found.during, found.sign
        change = Change(
            self.findings.main,
            self._named(before),
            self._named(during),
            self.periods[found.onset],
            self.series.mean(before),
            self.series.mean(during),
            self.segment,
        )
        if found.after:
            if self._moved(during, found.after, -sign, self.alpha):
                return replace(change, since=self.series.mean(found.after))
            return change
        later = during[len(during) // 2 :]
        return replace(
            change,
            has_lasted=later != during and self._moved(before, later, sign, self.alpha),
            is_gradual=self.series.is_gradual(range(before.start, during.stop)),
            has_eased=sign * self.series.z(range(found.onset, during.start), during) < 0,
        )

    def _moved(self, before: range, after: range, sign: int, alpha: float) -> bool:
        """Whether `check` finds two spans to differ beyond chance, in this direction.

        It takes the earlier periods one by one, but must pool the later ones. If their scores
        differ in level, that moves a metric by itself. So its margin is set against the gap between
        the periods' own figures, and is never less than their own intervals imply.
        """
        keys, then, now = as_list(self.segment)[:1], self._named(before), self._named(after)
        table = checks.change(self.findings, self.model, keys, then, now, alpha)
        gap, error = self.series.gap(before, after)
        for row in table.drop_nulls(["value_low", "value_high"]).iter_rows(named=True):
            if not self.segment or row["_key0"] == self.segment[1]:
                margin = abs(row["value"] - row["value_low" if sign > 0 else "value_high"])
                least = normal_quantile(alpha) * error if len(after) > 1 else 0
                return sign * gap > max(margin, least)
        return False

    def _named(self, span: range) -> list[Any]:
        return self.periods[span.start : span.stop]
