"""The packed keys sort and search exactly, however few bits they have room for."""

import math

import numpy as np
import polars as pl
import pytest

from sqleval.compile.lazy import keys
from sqleval.compile.lazy.searching import Search
from sqleval.ir.graph import Running

PARTS = {"at": np.equal, "from": np.greater_equal, "below": np.less, "all": lambda x, _: x == x}
FIELDS = {
    f"{y} {amount} {part}": Running(y, amount, part)
    for y in (True, False)
    for amount in (None, "weight")
    for part in PARTS
}
EDGES = [-math.inf, math.inf, 0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.7e308]


def drawn(random):
    """Crowds of adjacent doubles, at distances that need the keys to be settled more than once."""
    size = int(random.choice([1, 2, 7, 60, 400]))
    centres = random.choice([0.3, -0.3, 0.0, 1e-200, 7e200], random.integers(1, 4))
    steps = random.integers(4, size=size) << random.choice([0, 0, 3, 9, 20, 45], size)
    scores = (random.choice(centres, size).view(np.int64) + steps).view(np.float64)
    scores = np.where(
        random.random(size) < random.choice([0, 0.1]), random.choice(EDGES, size), scores
    )
    groups = random.choice([0, 1, 900, 2**40, None], 3)[random.integers(3, size=size)]
    return pl.DataFrame(
        {
            "y": random.random(size) < random.choice([0, 0.1, 0.5, 0.9, 1]),
            "score": scores,
            "weight": 10.0 ** random.integers(-30, 30, size=size),
            "g": pl.Series(groups.tolist(), dtype=pl.Int64),
        }
    )


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(keys, "FEWEST_FOR_THREADS", 10)
    monkeypatch.setattr(keys, "BLOCK", 64)
    monkeypatch.setattr(keys, "thread_count", lambda: 5)


@pytest.mark.parametrize("by", [[], ["g"]])
@pytest.mark.parametrize("amounts", [{None}, {None, "weight"}])
def test_the_sums_at_each_cut_equal_brute_force(by, amounts):
    random = np.random.default_rng(len(by) + 2 * len(amounts))
    fields = {name: field for name, field in FIELDS.items() if field.amount in amounts}
    for trial in range(60):
        rows = drawn(random)
        own = rows.filter("y") if trial % 3 else rows
        search = Search(own, by, fields)
        for batch in rows.iter_slices(150) if trial % 3 else ():
            search.among(False, batch, batch["y"])
        got = search.with_keys(search.sums().filter(~pl.col("is_floor")))
        assert set(got.select(*by, "score").rows()) == set(own.select(*by, "score").rows())
        assert got.height == own.select(*by, "score").n_unique()
        ys, scores, weights = (rows[name].to_numpy() for name in ("y", "score", "weight"))
        for cut in got.iter_rows(named=True):
            in_group = rows["g"].eq_missing(cut["g"]).to_numpy() if by else True
            for name, (y, amount, part) in fields.items():
                held = in_group & (ys == y) & PARTS[part](scores, cut["score"])
                want = math.fsum(weights[held]) if amount else held.sum()
                assert cut[name] == pytest.approx(want, rel=1e-12, abs=0), (trial, name)


@pytest.mark.parametrize("by", [[], ["g"]])
def test_each_negative_finds_the_positive_at_or_below_it(by):
    random = np.random.default_rng(len(by))
    for _ in range(100):
        rows = drawn(random)
        search = Search(rows.filter("y"), by, {}, keeps_order=True)
        found = search.among(False, rows, rows["y"])
        cuts = search.sums()["score"]
        buckets = found.of_each_row(cuts, cuts)
        is_tied = found.of_each_row(cuts.is_not_null().cast(float), cuts.is_null().cast(float))
        positives = rows.filter("y").select("g", "score").rows()
        for (y, score, _, g), bucket, tied in zip(rows.rows(), buckets, is_tied, strict=True):
            below = [x for group, x in positives if x <= score and (group == g or not by)]
            assert y or (bucket, tied) == (max(below, default=-math.inf), score in below)
