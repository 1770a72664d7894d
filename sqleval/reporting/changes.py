"""Finds how each model changed over the periods. A search proposes, and `check` decides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from sqleval.api.functions import with_details
from sqleval.arguments import Key, as_list, title
from sqleval.reporting import checks, segments
from sqleval.reporting.findings import Change, Findings, Model
from sqleval.reporting.search import Candidate, Series, looks, normal_quantile
from sqleval.reporting.wording import WIDE

SECOND_SHARE = 0.2  # A second metric gets this share of the error rate of a search.


def examine(findings: Findings, model: Model, periods: pl.DataFrame) -> None:
    """Adds a model's change in these `periods`, its causes, and the falls that it would hide."""
    request = findings.request
    if findings.has_tags:
        return _examine_tags(findings, model, periods)
    keys = [key for key in findings.segment_keys if title(key) != title(request.over)]
    # All the searches of a report share one error rate.
    alpha = (1 - request.confidence) / len(findings.having(findings.main)) / (2 if keys else 1)
    second = _second_metric(findings, model)
    of_second = SECOND_SHARE * alpha if second else 0
    whole = _Search(findings, model, periods)
    change = model.change = whole.change(alpha - of_second)
    model.is_searched = whole.could_tell
    if second:
        model.second_fall = _second_fall(
            replace(findings, main=second), model, periods, change, of_second
        )
    if change and keys and not findings.is_multiclass:
        model.results["explain"] = request.ask(
            "explain",
            model.argument,
            with_details,
            over=request.over,
            reference=list(change.before),
            current=list(change.during),
            across=request.across,
            metric=findings.main,
            max_missing=1,  # The periods that lack too many labels are not among these.
        )
    tables = {
        key: segments.evaluated(findings, model, [request.over, key], [findings.main])
        for key in keys
    }
    if parts := list(_each_segment(findings, model, tables, _since(change, periods))):
        clearest = min(parts, key=lambda part: part.steepest_fall)
        model.segment_fall = _further_fall(clearest, change, alpha / len(parts))
    fall = next((x for x in (change, model.second_fall) if x and x.is_lasting_fall), None)
    if fall and findings.is_multiclass:  # `explain` takes only two classes.
        kinds = [_each_class(findings, model, periods)]
        kinds += [_each_segment(findings, model, tables, periods)] * (fall is change)
        model.hardest_hit = [hit for parts in kinds if (hit := _hardest_hit(list(parts), fall))]


def _second_metric(findings: Findings, model: Model) -> str | None:
    """Returns a metric that can collapse while the main one hardly moves."""
    if findings.main == "balanced_accuracy" and findings.is_multiclass and not findings.has_tags:
        return "accuracy"  # A large class is only one of many in balanced accuracy.
    # Scores that all sink keep their AUC, while the threshold stops flagging anyone. But recall at
    # the default threshold, which nobody chose, swings with every season's prevalence.
    is_chosen = findings.request.settings.threshold is not None
    return "recall" if findings.main == "roc_auc" and is_chosen and model.has("recall") else None


def _since(change: Change | None, periods: pl.DataFrame) -> pl.DataFrame:
    """Returns the periods in which to look further, as a lasting fall shows in every figure."""
    return periods.tail(len(change.during)) if change and change.is_lasting_fall else periods


def _second_fall(
    findings: Findings, model: Model, periods: pl.DataFrame, first: Change | None, alpha: float
) -> Change | None:
    """Returns a fall in the metric of these `findings`, if the `first` change does not tell it."""
    periods = _since(first, periods)
    if periods[findings.main].count() < 2:
        return None
    search = _Search(findings, model, periods)
    return _further_fall(search, first, alpha) if search.has_candidate(alpha) else None


def _further_fall(search: "_Search", first: Change | None, alpha: float) -> Change | None:
    """Returns the search's fall, unless it is a dip and the `first` change is a fall or a dip."""
    found = search.change(alpha, only_falls=True)
    return found if found and (found.is_lasting_fall or not (first and first.is_fall)) else None


def _examine_tags(findings: Findings, model: Model, periods: pl.DataFrame) -> None:
    """Adds the falls in single tags. Each is searched as a binary problem of its own."""
    request, main, second = findings.request, findings.main, _second_metric(findings, model)
    metrics = [main, *as_list(second)]
    table = request.by_keys("evaluate", model.argument, [request.over], metrics=metrics)
    table = periods.select("_key0").join(table, on="_key0", maintain_order="left")
    tables = {tag: rows for (tag,), rows in table.group_by("class", maintain_order=True)}
    searches = {
        tag: _Search(findings.of_tag(tag), model, rows)
        for tag, rows in tables.items()
        if rows[main].count() > 1
    }
    model.searched_tags = [tag for tag, search in searches.items() if search.could_tell]
    model.is_searched = bool(model.searched_tags)
    falls: list[Change] = []
    for i, tag in enumerate(sorted(searches, key=lambda tag: searches[tag].steepest_fall)):
        alpha = (1 - request.confidence) / len(findings.having(main)) / len(searches)
        of_second, first, later = SECOND_SHARE * alpha if second else 0, None, None
        if i == 0 or searches[tag].has_candidate(alpha - of_second):
            first = searches[tag].change(alpha - of_second, only_falls=True)
        if second:
            asked = replace(findings.of_tag(tag), main=second)
            later = _second_fall(asked, model, tables[tag], first, of_second)
        falls += [replace(each, segment=("tag", tag)) for each in (later, first) if each]
    model.tag_falls = falls


def _each_class(findings: Findings, model: Model, periods: pl.DataFrame) -> Iterator["_Search"]:
    request, own = findings.request, {"average": None, "metrics": "recall"}
    table = request.by_keys("evaluate_multiclass", model.argument, [request.over], **own)
    table = table.with_columns(n="support", _key1="class")
    return _each_segment(replace(findings, main="recall"), model, {"class": table}, periods)


def _hardest_hit(parts: Sequence["_Search"], fall: Change) -> Change | None:
    """Returns the part that fell further than the whole by the most standard errors, if by many."""
    found = []
    for part in parts:
        before, during = part.span_of(fall.before), part.span_of(fall.during)
        gap, error = part.series.gap(before, during)
        z = (gap - (fall.now - fall.then)) / error
        if z < -normal_quantile(part.alpha / len(parts)):
            then, now = part.series.mean(before), part.series.mean(during)
            own = replace(fall, metric=part.findings.main, segment=part.segment, then=then, now=now)
            found.append((z, own))
    return min(found, key=lambda each: each[0])[1] if found else None


def _each_segment(
    findings: Findings, model: Model, tables: Mapping[Key, pl.DataFrame], periods: pl.DataFrame
) -> Iterator["_Search"]:
    """Yields a search of each value of each column, from that column's table by period."""
    for key, table in tables.items():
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
        later, previous = during[len(during) // 2 :], found.previous
        if (
            previous
            and found.onset != during.start
            and self._moved(previous, during, sign, self.alpha)
        ):
            change = replace(change, before_step=self.series.mean(previous))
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

    def span_of(self, periods: Sequence[Any]) -> range:
        """Returns the places of some consecutive periods, of which a segment may lack any."""
        places = [i for i, period in enumerate(self.periods) if period in periods]
        return range(places[0], places[-1] + 1) if places else range(0)

    def _named(self, span: range) -> list[Any]:
        return self.periods[span.start : span.stop]
