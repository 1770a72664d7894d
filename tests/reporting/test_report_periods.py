"""A report judges a change only between periods whose order it knows."""

import numpy as np
import polars as pl
import pytest

import sqleval


def page(periods, folder):
    """The report on a model that is reversed, with shifted scores, in the last of the periods."""
    y = np.arange(400) % 2
    good = 0.1 + 0.3 * y + np.arange(400) % 7 / 100
    frame = pl.DataFrame(
        {
            "y": np.tile(y, 3),
            "p": np.concatenate([good, good, 1 - good]),
            "at": periods.gather(np.repeat(range(3), 400)),
        }
    )
    sqleval.report(frame, label="y", score="p", over="at", output=(path := folder / "a.html"))
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "periods",
    [
        pl.Series(["Nov 2025", "Dec 2025", "Jan 2026"]),
        pl.Series(["11/2025", "12/2025", "01/2026"], dtype=pl.Categorical),
        pl.Series(["old", "middle", "new"], dtype=pl.Enum(["old", "middle", "new"])),
    ],
    ids=lambda periods: periods[0],
)
def test_the_last_change_is_the_latest_in_time(periods, tmp_path):
    text = page(periods, tmp_path)
    assert f"fell in {periods[2]} by 1.000" in text
    assert f"it was 1.000 from {periods[0]} to {periods[1]}, and 0.000 in {periods[2]}" in text
    assert "the cases have shifted in the scores of p" in text


def test_periods_with_no_order_are_shown_but_not_judged(tmp_path):
    text = page(pl.Series(["train", "valid", "test"]), tmp_path)
    assert "This was not tested, as the values of at have no order" in text
    assert "valid" in text and "of p fell" not in text and "of p rose" not in text
