"""Fits scores to outcomes, by logistic or isotonic regression.

Each fit first fetches a tally of narrow ranges of scores, on which it finds nearly its answer. One
more scan then usually makes that exact.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from sqleval.errors import Error
from sqleval.ir.expressions import call, column, doubles, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Probe
from sqleval.planning.sweeps import hull
from sqleval.planning.sweeps.distributed_windows import RANGE, range_of

if TYPE_CHECKING:
    import polars as pl

FOLDER = "recalibration"
BITS = 9  # A range is about 0.2% wide, in a probability's odds or in any other score.
MOST_STEPS = 200
# Newton's method squares its error, so a step this small leaves about 1e-10.
SMALL_STEP = 1e-5
LARGEST_SCORE = 1e50
NEAREST_ENDS = (1e-300, 1 - 2**-53)  # These probabilities stand for 0 and 1, which have no logit.


class NoFit(Error):
    """The data allow no fit."""


class Tally(NamedTuple):
    """The rows of score_ranges.sql, with the means to query them."""

    frame: "pl.DataFrame"
    table: Relation
    probe: Probe


def tally(rows: Relation, probe: Probe) -> Tally:
    """Fetches the tally of the observations, or raises if they lack a class."""
    marks = {RANGE: range_of("score", BITS), "is_end": sql("score = 0 or abs(score) = 1")}
    found = Tally(*probe.held(rows.add("ranged", marks).stage(f"{FOLDER}/score_ranges")))
    for name, cases in (("pos", "positive"), ("neg", "negative")):
        if not found.frame[name].sum():
            raise NoFit(f"recalibrate needs both classes, and no case with a score is {cases}.")
    return found


@dataclass(frozen=True)
class Line:
    """A logistic fit. The log odds are `intercept` + `slope` * x.

    x is the logit of the score once that is clipped to `ends` or, with no `ends`, the score.
    """

    intercept: float
    slope: float
    intercept_variance: float
    slope_variance: float
    ends: tuple[float, float] | None


def amount(score: Expr, ends: tuple[float, float] | None) -> Expr:
    """Builds the x of a `Line`, from a score on the user's scale that is not NULL."""
    if not ends:
        return score
    clipped = sql("least(greatest($x, $low), $high)", x=score, low=ends[0], high=ends[1])
    return sql("ln($p / (1 - $p))", p=clipped)


def logistic(inputs: Inputs, rows: Relation, probe: Probe, are_logits: bool) -> Line:
    """Fits a line by maximum likelihood, or raises if none fits best."""
    import polars as pl

    frame, table, quick = tally(rows, probe)
    _require_overlap(frame)
    both = pl.concat([frame["low"], frame["high"]]) * (-1 if inputs.lower else 1)
    ends = None if are_logits else _ends(both)

    def of(name: str) -> Expr:
        return amount(inputs.signed(column(name)), ends)

    # Scores are centred and scaled first, so that their sums of squares lose no precision.
    middle = sql("sum((pos + neg) * $x) / sum(pos + neg)", x=of("mean"))
    reach = sql("greatest(max($a), max($b)) - least(min($a), min($b))", a=of("low"), b=of("high"))
    sums = {"middle": middle, "reach": reach, "log_odds": sql("ln(sum(pos) / sum(neg))")}
    ((centre, scale, intercept),) = quick.rows(table.select("spread", sums, group=()))

    def scaled(source: Relation, name: str) -> Relation:
        x = sql("($x - $centre) / $scale", x=of(name), centre=centre, scale=scale)
        return source.add("amounts", {"x": x}, fenced=True)

    fit = _Newton(inputs, -centre / scale)
    step = _Step(intercept, 0.0, 0.0, 0.0)
    is_exact = (frame["low"] == frame["high"]).all()
    if _overlap(frame, "mean", "mean"):
        exact = "low" if is_exact else "mean"
        step = fit.converged(scaled(table, exact), quick, step, SMALL_STEP**2)
    if not is_exact:
        scored = rows.add("scored", where="score is not null")
        step = fit.converged(scaled(scored, "score"), probe, step, SMALL_STEP)
    return Line(
        step.intercept - step.slope * centre / scale,
        step.slope / scale,
        step.intercept_variance,
        step.slope_variance / scale**2,
        ends,
    )


def _overlap(frame: "pl.DataFrame", low: str, high: str) -> bool:
    """Tells whether each class has a case above one of the other's."""
    pos, neg = (frame.filter(frame[name] > 0) for name in ("pos", "neg"))
    return min(pos[low]) < max(neg[high]) and min(neg[low]) < max(pos[high])


def _require_overlap(frame: "pl.DataFrame") -> None:
    lowest, highest = min(frame["low"]), max(frame["high"])
    advice = 'Use method="isotonic".'
    if lowest == highest:
        raise NoFit(f"Every case has the same score, so there is no slope to fit. {advice}")
    if max(-lowest, highest) > LARGEST_SCORE:
        raise NoFit(f"A score is infinite or beyond {LARGEST_SCORE:g}, so no line fits. {advice}")
    if not _overlap(frame, "low", "high"):
        raise NoFit(
            "The scores separate the two classes perfectly, so the best slope is infinite. "
            'Fit on more cases, or use method="isotonic".'
        )


def _ends(scores: "pl.Series") -> tuple[float, float] | None:
    """Returns the range to clip probabilities to, or None if the scores are not probabilities.

    A score of 0 or 1 counts as halfway to the nearest other one. Much further out, one such case
    that was wrong would decide the slope alone.
    """
    lowest, highest = min(scores), max(scores)
    inner = scores.filter(scores.is_between(0, 1, closed="none"))
    if inner.is_empty() or sql("are_probabilities($a, $b)", a=lowest, b=highest) != literal(True):
        return None
    low = min(inner) / 2 if lowest <= 0 else 0.0
    high = (1 + max(inner)) / 2 if highest >= 1 else 1.0
    return max(low, NEAREST_ENDS[0]), min(high, NEAREST_ENDS[1])


class _Step(NamedTuple):
    intercept: float
    slope: float
    intercept_variance: float
    slope_variance: float


@dataclass(frozen=True)
class _Newton:
    inputs: Inputs
    origin: float  # the scaled x of an unscaled 0, at which the user's intercept lies

    def converged(self, rows: Relation, probe: Probe, start: _Step, small: float) -> _Step:
        """Takes steps, a query for each, until one is `small`."""
        intercept, slope, *_ = start
        names = ["step_size", "intercept_step", "slope_step", *_Step._fields[2:]]
        for _ in range(MOST_STEPS):
            line = {"intercept": intercept, "slope": slope, "weighted": self.inputs.weighted}
            sums = rows.stage(f"{FOLDER}/fitted", **line).stage(f"{FOLDER}/likelihood")
            step = sums.stage(f"{FOLDER}/newton", origin=self.origin)
            ((size, up, steeper, *variances),) = probe.rows(step.select("step", passed(names)))
            if size is None or not math.isfinite(size):
                break
            share = 1 / max(size, 1)  # A whole step can overshoot, and then the next ones diverge.
            intercept, slope = intercept + share * up, slope + share * steeper
            if size < small:
                return _Step(intercept, slope, *variances)
        raise NoFit('The logistic fit does not converge on these scores. Use method="isotonic".')


def isotonic(inputs: Inputs, rows: Relation, probe: Probe) -> tuple[float, ...]:
    """Returns the lowest score of each step that holds a positive, in ascending order.

    The hull of the tally lies under that of all the scores, so only the few points of the ROC curve
    that reach it are fetched.
    """
    import polars as pl

    def on_hull(points: pl.DataFrame) -> pl.DataFrame:
        start = pl.DataFrame({"score": [None], "tp": [0.0], "fp": [0.0]}, points.schema)
        curve = pl.concat([start, points.sort("score", descending=True)])
        return hull.corners(curve, pl.col("fp"), -pl.col("tp"))

    ranges = tally(rows, probe).frame.group_by(RANGE).agg(pl.sum("pos", "neg"))
    running = {"tp": pl.col("pos").cum_sum(), "fp": pl.col("neg").cum_sum()}
    coarse = on_hull(ranges.sort(RANGE, descending=True).select(score=RANGE, **running))
    # An edge is found by the weight that is flagged, which grows along all of them.
    sizes, found = coarse["tp"] + coarse["fp"], coarse["tp"]
    edge = call("last_met", sql("tp + fp"), doubles(sizes[:-1]))
    starts = {"size": sizes, "found": found, "rate": (found.diff() / sizes.diff())[1:].fill_nan(0)}
    at = {name: call("nth", column("edge"), doubles(values)) for name, values in starts.items()}
    reaches = sql("tp >= $found + $rate * (tp + fp - $size) - 1e-9 * (tp + fp)", **at)
    sweep = inputs.strategy.threshold_sweep(rows, inputs.weighted, True)
    near = sweep.add("edges", {"edge": edge}, where="pos > 0").select(
        "near_the_hull", passed(["score", "tp", "fp"]), where=reaches
    )
    return tuple(sorted(on_hull(probe.held(near)[0])["score"].drop_nulls()))
