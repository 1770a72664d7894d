"""Stories with a planted truth: what is steady stays quiet, and what moved is seen and named."""

import numpy as np
import polars as pl
import pytest
from backends import not_on_spark, refused

from sqleval.errors import collected_notices

pytestmark = pytest.mark.one_arrival

N = 1500
QUIET, LOUD = 0.1, 0.25  # The customary marks of the PSI.


def spiked(random, share):
    return np.where(random.random(N) < share, 0.0, random.lognormal(3, 1, N))


def with_holes(values, random, share):
    return pl.Series(values).set(pl.Series(random.random(N) < share), None)


# Each column as it usually is, and as it is in the month when it moves.
COLUMNS = {
    "mean": (lambda r: r.normal(size=N), lambda r: r.normal(1, size=N)),
    "spread": (lambda r: r.normal(size=N), lambda r: r.normal(0, 2.5, N)),
    "unit": (lambda r: r.lognormal(size=N), lambda r: 100 * r.lognormal(size=N)),
    "flag_wakes": (lambda r: np.zeros(N, int), lambda r: r.binomial(1, 0.4, N)),
    "flag_sleeps": (lambda r: np.ones(N, int), lambda r: r.binomial(1, 0.6, N)),
    "rare_flag": (lambda r: r.binomial(1, 0.01, N), lambda r: r.binomial(1, 0.2, N)),
    "spike_shrinks": (lambda r: spiked(r, 0.97), lambda r: spiked(r, 0.6)),
    "spike_leaves": (lambda r: spiked(r, 0.5), lambda r: spiked(r, 0.5).clip(0.01)),
    "new_default": (lambda r: spiked(r, 0.3), lambda r: spiked(r, 0.3) - 1),
    "stuck": (lambda r: r.normal(size=N), lambda r: np.zeros(N)),
    "code_beyond": (lambda r: r.choice([1, 2, 3], N), lambda r: r.choice([1, 2, 99], N)),
    "code_between": (lambda r: r.choice([10, 20, 30], N), lambda r: r.choice([10, 25, 30], N)),
    "lost_feed": (lambda r: r.normal(size=N), lambda r: with_holes(r.normal(size=N), r, 0.3)),
    "renamed": (lambda r: r.choice(["web", "app"], N), lambda r: r.choice(["web", "mobile"], N)),
}


@not_on_spark
def test_drift_sees_each_move_in_its_own_month_and_group(run):
    random = np.random.default_rng(0)
    frame = pl.concat(
        pl.DataFrame(
            {name: ways[(site, month) == ("b", 3)](random) for name, ways in COLUMNS.items()}
        ).with_columns(site=pl.lit(site), month=pl.lit(month, pl.Int64))
        for site in "ab"
        for month in (1, 2, 3)
    )
    result = run("drift", frame, columns=list(COLUMNS), over="month", by="site")
    is_moved = (pl.col("site") == "b") & (pl.col("month") == 3)
    assert result.filter(is_moved, pl.col("psi") > LOUD)["column"].to_list() == list(COLUMNS)
    steady = result.filter(~is_moved, pl.col("month") > 1)
    assert steady.height == 3 * len(COLUMNS) and steady["psi"].max() < QUIET / 2
    assert 0.7 < steady["psi"].sum() / steady["psi_noise"].sum() < 1.4


def month(number, **segments):
    """Each segment is its number of cases, and how far the model lifts its positives' scores."""
    random, parts = np.random.default_rng(number), []
    for name, (n, skill) in segments.items():
        y = random.binomial(1, 0.4, n)
        p = 1 / (1 + np.exp(-(random.normal(size=n) + skill * (y - 0.5))))
        parts.append(pl.DataFrame({"y": y, "p": p.round(2), "c": name, "m": np.full(n, number)}))
    return pl.concat(parts)


GOOD, POOR = 2.0, 0.0
USUAL = {"a": (2000, GOOD), "b": (1000, GOOD), "hard": (400, POOR)}
GIVEN = {"label": "y", "score": "p", "over": "m", "across": "c"}
# The second month, the part that holds the change, its sign, and the segments that changed.
STORIES = {
    "healthy": (USUAL, None, 0, []),
    "more traffic": ({k: (2 * n, skill) for k, (n, skill) in USUAL.items()}, None, 0, []),
    "harmless shift": (USUAL | {"a": (1000, GOOD), "b": (2000, GOOD)}, None, 0, []),
    "one segment breaks": (USUAL | {"b": (1000, POOR)}, "within", -1, ["b"]),
    "hard segment grows": (USUAL | {"hard": (2000, POOR)}, "mix", -1, []),
    "hard segment vanishes": ({"a": USUAL["a"], "b": USUAL["b"]}, "mix", 1, []),
    "easy segment vanishes": ({"b": USUAL["b"], "hard": USUAL["hard"]}, "mix", -1, []),
    "hard segment appears": (USUAL | {"new": (1500, POOR)}, "mix", -1, []),
}


@pytest.mark.slow
@not_on_spark
@pytest.mark.parametrize("story", STORIES)
def test_explain_puts_each_change_in_its_own_part(run, story):
    second, part, sign, changed = STORIES[story]
    result = run("explain", pl.concat([month(1, **USUAL), month(2, **second)]), **GIVEN)
    for name in ("mix", "within"):
        size = result[name][0]
        assert sign * size > 0.025 if name == part else abs(size) < 0.02, (name, size)
    assert result.filter(pl.col("p_adjusted") < 0.01)["segment"].to_list() == changed


def test_explain_waits_for_labels(run):
    first, second, third = (month(number, **USUAL) for number in (1, 2, 3))
    unlabeled = third.with_columns(y=pl.lit(None, pl.Int64))
    with collected_notices() as notices:
        result = run("explain", pl.concat([first, second, unlabeled]), **GIVEN)
    want = run("explain", pl.concat([first, second]), **GIVEN)
    assert result["difference"].to_list() == pytest.approx(want["difference"].to_list())
    assert "There are no labels in m 3, which was passed over" in notices[0]

    early = third.with_columns(y=pl.when((pl.col("y") == 1) | (pl.row_index() % 5 == 0)).then("y"))
    with refused("join_labels"):
        run("explain", pl.concat([first, second, early]), **GIVEN)
