"""Computes p-values, which SQL has no functions for."""

import math
from collections.abc import Callable

import polars as pl

from sqleval.planning.result import Test


def by_student(frame: pl.LazyFrame) -> pl.LazyFrame:
    """Adds `p_value` and `p_adjusted`, from a t `statistic` and its degrees of `freedom`."""
    p_value = _of_columns(two_sided, "statistic", "freedom")
    return frame.with_columns(p_value=p_value).with_columns(p_adjusted=holm(pl.col("p_value")))


def by_fisher(frame: pl.LazyFrame) -> pl.LazyFrame:
    """Adds `p_adjusted` for confusion matrices of cases, which are the best of `n_tried`.

    A normal `statistic`, if there is one, must be as clear. The correction is Bonferroni's, since
    Holm's would need the p-values of the others too.
    """
    exact = _of_columns(fisher, "tp_cases", "fp_cases", "fn_cases", "tn_cases")
    normal = _of_columns(lambda z: z if z is None else math.erfc(z / math.sqrt(2)) / 2, "statistic")
    p_value = pl.max_horizontal(exact, normal)
    return frame.with_columns(p_adjusted=(p_value * pl.col("n_tried")).clip(upper_bound=1))


TESTS: dict[Test, Callable[[pl.LazyFrame], pl.LazyFrame]] = {
    "student": by_student,
    "fisher": by_fisher,
}


def _of_columns(function: Callable[..., float | None], *names: str) -> pl.Expr:
    numbers = pl.struct(pl.col(names).cast(pl.Float64))
    return numbers.map_elements(lambda row: function(*row.values()), pl.Float64)


def fisher(tp: float, fp: float, fn: float, tn: float) -> float:
    """Returns the one-sided p-value of Fisher's exact test: the chance of at least this `tp`."""
    if not fp * fn and not tp * tn:
        return 1.0
    if tp * tn < fp * fn:  # The other tail is the short one.
        return 1 - fisher(fp + 1, tp - 1, tn - 1, fn + 1) if tp and tn else 1.0
    margins, cells = (tp + fp, fn + tn, tp + fn, fp + tn), (tp, fp, fn, tn, tp + fp + fn + tn)
    logs = sum(math.lgamma(x + 1) for x in margins) - sum(math.lgamma(x + 1) for x in cells)
    term, total = math.exp(logs), 0.0
    while term > total * 1e-17:
        total += term
        term *= fp * fn / ((tp + 1) * (tn + 1))
        tp, fp, fn, tn = tp + 1, fp - 1, fn - 1, tn + 1
    return min(total, 1.0)


def holm(p: pl.Expr) -> pl.Expr:
    """Adjusts p-values for multiple tests by the step-down method of Holm (1979).

    A row with no p-value does not count as a test.
    """
    return ((p.count() - p.rank("min") + 1) * p).cum_max().over(order_by=p).clip(upper_bound=1)


def two_sided(statistic: float | None, freedom: float | None) -> float | None:
    """Returns the two-sided p-value of Student's t with so many degrees of freedom."""
    if statistic is None or freedom is None:
        return None
    if freedom > 1e7:
        return math.erfc(abs(statistic) / math.sqrt(2))
    square = statistic * statistic
    near, far = square / (freedom + square), freedom / (freedom + square)
    if square < 3:
        return 1 - _incomplete_beta(near, 0.5, freedom / 2)
    return _incomplete_beta(far, freedom / 2, 0.5)


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """Returns the regularized incomplete beta function I_x(a, b).

    It evaluates the continued fraction (Abramowitz and Stegun 1964, 26.5.8) from its far end.
    """
    if not x:
        return 0.0
    fraction = 1.0
    for m in range(60, 0, -1):
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        fraction = 1 + even / (1 + odd / fraction)
    fraction = 1 - (a + b) * x / (a + 1) / fraction
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return math.exp(scale + a * math.log(x) + b * math.log1p(-x)) / a / fraction
