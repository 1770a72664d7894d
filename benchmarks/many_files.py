"""Sources made of many small files, whose cost must grow no faster than their number."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import sqleval

ROWS = 100  # in each file
FOLDER = "{}.csv"
HIVE_CSV = "day={}/0.csv"
HIVE_PARQUET = "day={}/0.parquet"


def _saved(layout: str, files: int, scratch: Path) -> Path:
    folder = scratch / layout.format(files).replace("/", "-").replace("=", "-")
    if not folder.exists():
        random = np.random.default_rng(0)
        for i in range(files):
            rows = pl.DataFrame({"y": random.integers(2, size=ROWS), "p": random.random(ROWS)})
            path = folder / layout.format(i)
            path.parent.mkdir(parents=True, exist_ok=True)
            (rows.write_csv if path.suffix == ".csv" else rows.write_parquet)(path)
    return folder


def _ours(layout: str, files: int, scratch: Path, **options: Any) -> Callable[[], object]:
    folder = _saved(layout, files, scratch)
    by = "day" if "=" in layout else None
    return lambda: sqleval.evaluate(folder, label="y", score="p", by=by, **options)


def _polars(layout: str, files: int, scratch: Path) -> Callable[[], object]:
    folder = _saved(layout, files, scratch)
    if layout == HIVE_PARQUET:
        return lambda: pl.read_parquet(folder, hive_partitioning=True)
    return lambda: pl.read_csv(folder / layout.format("*"))


JOBS: dict[str, tuple[str, Callable[[int, Path], Callable[[], object]], int]] = {
    "csv_files": ("Small CSV files", partial(_ours, FOLDER), 300),
    "csv_files_polars": ("Small CSV files, only read by Polars", partial(_polars, FOLDER), 300),
    "hive": ("Parquet partitions, by their key", partial(_ours, HIVE_PARQUET), 100),
    "hive_duckdb": (
        "Parquet partitions, in DuckDB",
        partial(_ours, HIVE_PARQUET, engine="duckdb"),
        100,
    ),
    "hive_where": (
        "Parquet partitions, with `where`",
        partial(_ours, HIVE_PARQUET, where="day % 2 = 0"),
        100,
    ),
    "hive_polars": (
        "Parquet partitions, only read by Polars",
        partial(_polars, HIVE_PARQUET),
        100,
    ),
    "hive_csv": ("CSV partitions, by their key", partial(_ours, HIVE_CSV), 100),
}
