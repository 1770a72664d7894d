"""Files that do not fit in memory are read in slices, exactly, or else are left to DuckDB."""

import io
import os
import sys

import numpy as np
import polars as pl
import pytest
from oracles import close
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score

import sqleval
from sqleval.compile.lazy import searching, tuned
from sqleval.engines import sliced

SIZE = 6000
YP = {"label": "y", "score": "p"}


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    y = random.random(SIZE) < 0.05
    p = 1 / (1 + np.exp(2 - y - random.normal(size=SIZE)))
    # The last group has no positive, and first appears in the last file.
    g = np.where((np.arange(SIZE) > SIZE - 50) & ~y, "late", random.choice(["a", "b"], SIZE))
    columns = {"y": y, "p": np.where(random.random(SIZE) < 0.5, p.round(2), p), "q": p[::-1]}
    return pl.DataFrame({**columns, "g": g, "w": random.random(SIZE), "u": np.arange(SIZE) % 70})


@pytest.fixture
def folder(rows, tmp_path):
    for i, part in enumerate(rows.iter_slices(SIZE // 3)):
        part.write_parquet(tmp_path / f"{i}.parquet", row_group_size=400)
    return tmp_path


@pytest.fixture(autouse=True)
def slices(monkeypatch):
    """The heights of the slices that were searched."""
    heights, among = [], searching.Search.among
    monkeypatch.setattr(tuned, "SHORTEST_SLICE", 500)
    monkeypatch.setattr(
        searching.Search,
        "among",
        lambda self, y, rows, *more: heights.append(rows.height) or among(self, y, rows, *more),
    )
    return heights


def test_the_slices_give_scikit_learns_numbers(rows, folder, slices):
    got = sqleval.evaluate(folder, **YP, memory_limit="1GB")
    want = [f(rows["y"], rows["p"]) for f in (roc_auc_score, average_precision_score, log_loss)]
    assert close(got.select("roc_auc", "average_precision", "log_loss").row(0), want)
    assert sum(slices) == SIZE
    assert max(slices) < SIZE / 5


@pytest.mark.parametrize(
    "arguments",
    [
        {"by": "g", "weight": "w", "where": "u > 9", "ci": 0.95},
        {"by": ["g", "u"], "metrics": ["ks", "gini"], "direction": "lower"},
        {"by": "g", "totals": True},
        {"score": ["p", "q"]},
        {"where": "u > 99"},
    ],
    ids=str,
)
def test_the_slices_give_what_duckdb_gives(folder, slices, arguments):
    want = sqleval.evaluate(folder, **YP | arguments, engine="duckdb")
    assert not slices
    got = sqleval.evaluate(folder, **YP | arguments, memory_limit="1GB")
    assert got.schema == want.schema
    assert close(got.rows(), want.rows())
    assert slices or not got["n"].sum()


@pytest.mark.parametrize(
    "arguments",
    [{"top": 10}, {"cluster": "u", "ci": 0.9}, {"where": "u % 2 = 0"}, {"engine": "duckdb"}],
    ids=str,
)
def test_a_plan_that_would_hold_the_rows_is_left_to_duckdb(folder, slices, arguments):
    assert sqleval.evaluate(folder, **YP, **arguments, memory_limit="1GB")["roc_auc"].item() > 0.7
    assert not slices


@pytest.mark.parametrize(("positive", "is_sliced"), [(True, True), (False, False)])
def test_too_many_positives_are_left_to_duckdb(
    rows, folder, slices, monkeypatch, positive, is_sliced
):
    monkeypatch.setattr(sliced, "BYTES_PER_POSITIVE", 10**6)
    got = sqleval.evaluate(folder, **YP, positive=positive, memory_limit="1GB")
    assert close(got["roc_auc"].item(), roc_auc_score(rows["y"] == positive, rows["p"]))
    assert bool(slices) == is_sliced


def test_a_third_label_in_the_last_slice_is_refused(rows, tmp_path):
    rows.with_columns(y=rows["y"].cast(int).scatter(SIZE - 1, 7)).write_parquet(tmp_path / "a.pq")
    with pytest.raises(sqleval.Error, match="7"):
        sqleval.evaluate(tmp_path / "a.pq", **YP, memory_limit="1GB")


def test_a_file_that_is_replaced_between_the_scans_is_an_error(rows, folder, monkeypatch):
    start = searching.Search.__init__

    def replacing(self, *arguments):
        rows.head(SIZE // 3).with_columns(p=0.5).write_parquet(folder / "new", row_group_size=400)
        os.replace(folder / "new", folder / "1.parquet")
        start(self, *arguments)

    monkeypatch.setattr(searching.Search, "__init__", replacing)
    with pytest.raises(sqleval.Error, match=r"1\.parquet changed while it was being read"):
        sqleval.evaluate(folder, **YP, memory_limit="1GB")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(folder, monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    sqleval.evaluate(folder, **YP, memory_limit="1GB")
    assert ("Ranking" in screen.getvalue() and "%" in screen.getvalue()) == is_terminal
    assert is_terminal or not screen.getvalue()
