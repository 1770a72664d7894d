"""Which band `drift` puts a number in: common values, few values, and those between them."""

import numpy as np
import polars as pl
import pytest
from backends import not_on_spark
from change_oracles import band_of, drift_figures
from oracles import close


def columns(random, n, moved):
    """Columns of each shape that quantiles alone would band badly."""
    amounts = random.lognormal(3, 1, n).round(1)
    is_spike = random.random(n) < (0.5 if moved else 0.93)
    return {
        "constant": (random.random(n) < 0.4 * moved) * 1.0,
        "zero_inflated": np.where(is_spike, 0.0, amounts),
        "capped": np.minimum(amounts, 60.0 if moved else 25.0),
        "spike_inside": np.where(random.random(n) < 0.3, 20.0 + moved / 100, amounts),
        "few": random.choice([-4, 1, 2, 2.5, 9] if moved else [1, 2, 3], n) * 1.0,
        # These lie so close together that a first, coarse sweep sees a single value.
        "twenty": 1e9 + random.permutation(n) % 20 + moved / 2,
        "twenty_one": 1e9 + random.permutation(n) % 21 + moved / 2,
        "sparse": np.where(random.random(n) < 0.2, np.nan, amounts + moved),
    }


@pytest.mark.slow
@not_on_spark
@pytest.mark.parametrize(("edges", "weight", "by"), [(10, None, None), (25, "w", "g")])
def test_common_values_have_bands_of_their_own(run, edges, weight, by):
    random, n = np.random.default_rng(4), 300
    frame = pl.concat(
        pl.DataFrame(columns(random, n, moved=period == 2)).with_columns(
            m=pl.lit(period, pl.Int64),
            g=random.integers(0, 2, n) * (by is not None),
            w=random.choice([0.0, 0.5, 1.0, 3.0], n) if weight else np.ones(n),
        )
        for period in range(3)
    )
    watched = frame.columns[:-3]
    result = run("drift", frame, columns=watched, over="m", edges=edges, weight=weight, by=by)
    assert result.height == 3 * len(watched) * (2 if by else 1)
    for row in result.to_dicts():
        rows = frame.filter(g=row.get("g", 0))
        then, now = (rows.filter(m=m).select(row["column"], "w") for m in (0, row["m"]))
        band = band_of(*then.get_columns(), edges)
        want = drift_figures(band, then.rows(), now.rows())
        assert close([row["psi"], row["psi_noise"]], want), row


def test_each_group_has_its_own_common_values(run):
    """One group's reference has a single value, and the other's has many."""
    spread = [i / 4 for i in range(200)]
    parts = {("a", 1): [5.0] * 200, ("a", 2): [5.5] * 200, ("b", 1): spread, ("b", 2): spread}
    rows = [(*key, x) for key, values in parts.items() for x in values]
    frame = pl.DataFrame(rows, ["g", "m", "x"], orient="row")
    result = run("drift", frame, columns="x", over="m", by="g").filter(m=2)
    assert close(result["psi"], [2 * 0.9999 * np.log(10_000), 0])
    assert close(result["psi_noise"], [1 / 100, 9 / 100])


@not_on_spark
def test_listed_edges_are_the_only_ones(run):
    frame = pl.DataFrame({"x": [0.0] * 50 + [0.0] * 30 + [1.0] * 20, "m": [1] * 50 + [2] * 50})
    assert run("drift", frame, columns="x", over="m", edges=[2])["psi"].to_list() == [0, 0]
