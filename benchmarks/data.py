"""The benchmark's files, written once and kept in benchmarks/data/."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet

FOLDER = Path(__file__).parent / "data"
CHUNK = 5_000_000
WEEK = np.timedelta64(7, "D")
COUNTRIES = np.array([f"country {i}" for i in range(20)])


def _scores(random: np.random.Generator, y: np.ndarray, shift: float) -> np.ndarray:
    return 1 / (1 + np.exp(shift - 1.5 * y - random.normal(size=len(y))))


def _columns(
    shape: str, random: np.random.Generator, n: int, start: int, rows: int
) -> dict[str, np.ndarray]:
    prevalence = {"balanced": 0.5, "rare": 0.0001, "common": 0.99, "one_percent": 0.01}.get(
        shape, 0.05
    )
    y = (random.random(n) < prevalence).astype(np.int8)
    p = _scores(random, y, 0.75 if shape == "balanced" else 3)
    more: dict[str, Callable[[], dict[str, np.ndarray]]] = {
        "ties": lambda: {"p": p.round(4)},
        "equal": lambda: {"p": np.full(n, 0.25)},
        "sorted": lambda: {"p": (start + np.arange(n)) / rows},
        "weighted": lambda: {"w": random.random(n) + 0.5},
        "groups": lambda: {"g": random.integers(1000, size=n)},
        "countries": lambda: {"g": COUNTRIES[random.integers(20, size=n)]},
        "late": lambda: {
            "g": random.integers(rows // 50, size=n) * (start + np.arange(n) > 200_000)
        },
        "report": lambda: {"q": _scores(random, y * 0.9, 3), **more["countries"]()},
        "users": lambda: {"g": random.integers(rows // 20, size=n)},
        "skewed": lambda: {"g": random.integers(rows // 40, size=n) * (random.random(n) < 0.1)},
        "days": lambda: {
            "g": (start + np.arange(n)) * 100 // rows,
            "id": start + random.permutation(n),
        },
        "customers": lambda: {  # Each is scored weekly, for 20 weeks.
            "customer": (start + np.arange(n)) % (rows // 20),
            "at": np.datetime64("2025-01-06", "us") + (start + np.arange(n)) // (rows // 20) * WEEK,
        },
        "segments": lambda: {
            **more["countries"](),
            "channel": COUNTRIES[random.integers(3, size=n)],
            "store": random.integers(12, size=n),
        },
        "features": lambda: {
            "month": (start + np.arange(n)) * 2 // rows,
            **{f"x{i}": random.normal(size=n) for i in range(7)},
            **{f"x{i}": COUNTRIES[random.integers(20, size=n)] for i in (7, 8)},
        },
        "two": lambda: {"q": _scores(random, y * 0.9, 3)},
        "two_of_users": lambda: {**more["two"](), **more["users"]()},
        "wide": lambda: {
            f"unused_{i}": np.resize(np.arange(i + 2, dtype=np.int8), n) for i in range(200)
        },
    }
    return {"y": y, "p": p, **more.get(shape, dict)()}


def file(shape: str, rows: int) -> str:
    """Labels `y` and distinct scores `p`, 5% positive, but for what `shape` changes."""
    path = FOLDER / f"{shape}_{rows}.parquet"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        random, writer, partial = np.random.default_rng(0), None, path.with_suffix(".part")
        for start in range(0, rows, CHUNK):
            table = pl.DataFrame(
                _columns(shape, random, min(CHUNK, rows - start), start, rows)
            ).to_arrow()
            writer = writer or pyarrow.parquet.ParquetWriter(
                partial, table.schema, compression="zstd", use_dictionary=True
            )
            writer.write_table(table, row_group_size=122_880)
        assert writer
        writer.close()
        partial.rename(path)
    return str(path)


@cache
def class_scores(rows: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels, and a matrix of probabilities that favours them."""
    random = np.random.default_rng(0)
    y, scores = random.integers(classes, size=rows), random.normal(size=(rows, classes))
    scores[np.arange(rows), y] += 2
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return y, scores


@cache
def tag_scores(rows: int, tags: int) -> tuple[np.ndarray, np.ndarray]:
    """A 0/1 matrix of tags, from common to rare, and a probability for each."""
    random = np.random.default_rng(0)
    y = random.normal(size=(rows, 1)) + random.normal(size=(rows, tags)) > np.linspace(1, 3, tags)
    return y.astype(np.int64), 1 / (1 + np.exp(2 - 3 * y + 1.5 * random.normal(size=y.shape)))


@cache
def features(rows: int, columns: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The same numbers in two months, as many columns and as one column in as many groups."""
    values = np.random.default_rng(0).normal(size=(rows, columns))
    wide = pl.DataFrame(values).with_columns(month=pl.int_range(rows) % 2)
    return wide, wide.unpivot(index="month")


def as_csv(path: str) -> str:
    target = Path(path).with_suffix(".csv")
    if not target.exists():
        pl.scan_parquet(path).sink_csv(target)
    return str(target)


def outcomes(path: str) -> str:
    """The positives of a file, as a table of their own."""
    target = Path(path).with_name(f"outcomes_{Path(path).name}")
    if not target.exists():
        pl.scan_parquet(path).filter(y=1).select("id", fraud="y").sink_parquet(target)
    return str(target)


def events(path: str) -> str:
    """An event two days after each positive of a file of customers."""
    target = Path(path).with_name(f"events_{Path(path).name}")
    if not target.exists():
        later = pl.col("at") + pl.duration(days=2)
        pl.scan_parquet(path).filter(y=1).select("customer", ended=later).sink_parquet(target)
    return str(target)
