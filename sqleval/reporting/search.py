"""Searches a metric's periods for the changes that are worth a test. It gives no verdict.

The search is binary segmentation. It reads only the figure and the interval
of each period, so it needs no query.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import NormalDist

LONGEST = 60  # A span that does not start with the first period has at most this many.
DEPTH = 5  # The periods are cut this many times over at most, which bounds the work.
LATER_CUTS = 0.2  # A second cut must be this much less likely by chance than the first.
# A shape's fit is its z squared. These margins keep noise from making a step look like a line, and
# from making a line look like two steps, whose places were picked to fit.
LINE_MARGIN = 2
STEP_MARGIN = 8


@dataclass(frozen=True)
class Candidate:
    """A Candidate is a possible change, between spans of periods that are given by their places."""

    sign: int  # This is -1 for a fall, and 1 for a rise.
    before: range
    during: range
    onset: int  # A change that came in several steps began before `during`.
    after: range | None = None  # If this is set, the metric seems to have come back here.
    previous: range | None = None  # This span lies just before `during`.


def looks(periods: int, is_step: bool) -> float:
    """Returns the factor of Bonferroni's correction for a test of two spans of the periods.

    Steps, which cut all the periods in two, are few and matter most. So they get half of the error
    rate, and all the other pairs of spans share the rest.
    """
    steps, others = periods - 1, math.comb(periods - 1, 2)
    return 2 * (steps if is_step else others) if others else steps


class Series:
    """A Series holds a metric in consecutive periods. A span's figure is their mean by cases."""

    def __init__(self, periods: Iterable[tuple[float, float | None, float | None]]) -> None:
        """Takes each period's cases, value and standard error. One with no error has no weight."""
        self.points = [
            (0.0, 0.0, 0.0) if value is None or error is None else (n, n * value, (n * error) ** 2)
            for n, value, error in periods
        ]
        self.all = range(len(self.points))
        self._sums = [[0.0, *accumulate(each[i] for each in self.points)] for i in range(3)]

    def mean(self, span: range) -> float:
        cases, totals, _ = self._sums
        return (totals[span.stop] - totals[span.start]) / (cases[span.stop] - cases[span.start])

    def gap(self, before: range, after: range) -> tuple[float, float]:
        """Returns the later span's figure less the earlier one's, and its standard error."""
        cases, totals, variances = self._sums
        difference = variance = 0.0
        for sign, span in ((-1, before), (1, after)):
            if not (n := cases[span.stop] - cases[span.start]):
                return 0.0, math.inf
            difference += sign * (totals[span.stop] - totals[span.start]) / n
            variance += (variances[span.stop] - variances[span.start]) / n**2
        return difference, math.sqrt(max(variance, 1e-24))

    def z(self, before: range, after: range) -> float:
        difference, error = self.gap(before, after)
        return difference / error

    def steps(self, span: range | None = None) -> Iterator[tuple[range, range]]:
        """Yields each way to cut a span, or all the periods, in two."""
        span = self.all if span is None else span
        return ((span[:i], span[i:]) for i in range(1, len(span)))

    def is_gradual(self, span: range) -> bool:
        """Returns whether a straight line fits the span better than one step or two do."""
        points = self.points[span.start : span.stop]
        middle = sum(i * n for i, (n, _, _) in enumerate(points)) / sum(n for n, _, _ in points)
        slope = sum((i - middle) * total for i, (_, total, _) in enumerate(points))
        variance = sum((i - middle) ** 2 * each for i, (_, _, each) in enumerate(points))
        first = max(self.steps(span), key=lambda step: self.z(*step) ** 2)
        seconds = (self.z(*step) ** 2 for part in first for step in self.steps(part))
        by_steps = self.z(*first) ** 2 + max(LINE_MARGIN, max(seconds, default=0) - STEP_MARGIN)
        return slope**2 > variance * by_steps

    def candidates(self, alpha: float) -> Iterator[Candidate]:
        """Yields the changes to test, those that matter most to a reader first.

        If nothing stands out, that is the clearest single step, so that a verb always has its say.
        """
        cuts = self._cuts(self.all, alpha, DEPTH)
        cuts = cuts or [max(self.steps(), key=lambda step: abs(self.z(*step)))[1].start]
        spans = [range(*ends) for ends in pairwise([0, *cuts, len(self.all)])]
        for sign in (-1, 1):
            yield from self._lasting(spans, sign, alpha)
            yield from self._passing(spans, sign)

    def _cuts(self, span: range, alpha: float, depth: int) -> list[int]:
        """Returns the places at which the figure seems to move, within a span."""
        if len(span) < 2 or not depth:
            return []
        factors = {is_step: looks(len(span), is_step) for is_step in (True, False)}
        tried = (
            (self.z(before[start:], after), factors[start == 0], after.start)
            for before, after in self.steps(span)
            for start in (0, *range(max(len(before) - LONGEST, 1), len(before)))
        )
        # This orders them much as their corrected p-values would, which can all round to 0.
        z, factor, cut = max(tried, key=lambda each: each[0] ** 2 - 2 * math.log(each[1]))
        if abs(z) < normal_quantile(alpha / factor):
            return []
        alpha *= LATER_CUTS if span == self.all else 1
        earlier = self._cuts(range(span.start, cut), alpha, depth - 1)
        return [*earlier, cut, *self._cuts(range(cut, span.stop), alpha, depth - 1)]

    def _lasting(self, spans: list[range], sign: int, alpha: float) -> Iterator[Candidate]:
        """Yields the change from an earlier span to the last, if one goes in this direction."""
        *earlier, last = spans
        # The end of a brief peak is no fall, and the end of a brief dip is no rise.
        usual = [earlier[0]] + [
            span
            for previous, span in pairwise(earlier)
            if len(span) > last.stop - span.stop or sign * self.z(previous, span) > 0
        ]
        before = max(usual, key=lambda span: sign * self.z(span, last))
        if sign * self.z(before, last) > 0:
            onset = max(
                span.stop
                for span in earlier
                if sign * self.z(before, span) < normal_quantile(alpha * LATER_CUTS)
            )
            yield Candidate(sign, before, last, onset, previous=earlier[-1])

    def _passing(self, spans: list[range], sign: int) -> Iterator[Candidate]:
        """Yields the clearest dip or, for a sign of 1, the clearest peak."""
        found = [
            Candidate(sign, before, during, during.start, range(during.stop, spans[-1].stop))
            for before, during, after in zip(spans, spans[1:], spans[2:], strict=False)
            if sign * self.z(before, during) > 0 > sign * self.z(during, after)
        ]
        if found:
            yield max(found, key=lambda each: sign * self.z(each.before, each.during))


def normal_quantile(alpha: float) -> float:
    """Returns the z beyond which a two-sided test at this level rejects."""
    return -NormalDist().inv_cdf(alpha / 2)
