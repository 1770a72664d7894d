"""Jobs with many of something. Each is timed at its size and at ten times that."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import sqleval

Timed = Callable[[], object]
Make = Callable[[int, Path], Timed]
YP: dict[str, Any] = {"label": "y", "score": "p"}


def _rows(size: int, groups: int = 20) -> pl.DataFrame:
    random = np.random.default_rng(0)
    y = random.random(size) < 0.05
    p = 1 / (1 + np.exp(3 - 1.5 * y - random.normal(size=size)))
    columns = {"y": y, "p": p, "w": random.random(size) + 0.5, "g": np.arange(size) % groups}
    return pl.DataFrame(columns).with_columns(
        text=pl.when("y").then(pl.lit("yes")).otherwise(pl.lit("no"))
    )


def _text_label(metric: str, context: str, size: int, _: Path) -> Timed:
    frame = _rows(size)
    if context == "agg":
        return lambda: frame.group_by("g").agg(sqleval.polars.metric(metric, "text", "p"))
    return lambda: sqleval.evaluate(frame, label="text", score="p", metrics=metric, by="g")


def _classes(engine: Any, size: int, _: Path) -> Timed:
    random, columns = np.random.default_rng(0), {i: f"p{i}" for i in range(size)}
    frame = pl.DataFrame(random.dirichlet(np.ones(size), 2_000), list(columns.values()))
    frame = frame.with_columns(y=np.arange(frame.height) % size)
    return lambda: sqleval.evaluate_multiclass(frame, label="y", score=columns, engine=engine)


def _thresholds(engine: Any, listed: bool, size: int, _: Path) -> Timed:
    frame = _rows(200_000)
    thresholds = np.random.default_rng(1).random(size).tolist() if listed else size
    return lambda: sqleval.sweep(frame, **YP, thresholds=thresholds, engine=engine)


def _folds(engine: Any, size: int, _: Path) -> Timed:
    frame = _rows(100_000, groups=size)
    return lambda: sqleval.best_threshold(frame, **YP, maximize="f1", fold="g", engine=engine)


def _cuts(engine: Any, size: int, _: Path) -> Timed:
    frame, top = _rows(200_000), [100 * (i + 1) for i in range(size)]
    return lambda: sqleval.gains(frame, **YP, top=top, engine=engine)


def _refusal(engine: Any, size: int, _: Path) -> Timed:
    frame = _rows(200_000, groups=size)

    def refused() -> None:
        with suppress(sqleval.Error):
            sqleval.sweep(frame, **YP, by="g", thresholds=100_001, engine=engine)
            raise AssertionError("The sweep was not refused.")

    return refused


CONTEXTS = {"evaluate_by": "evaluate", "agg": "expression"}
JOBS: dict[str, tuple[str, Make, int]] = {
    f"{metric}_{context}": (
        f"Rows in 20 groups with a text label: {metric}, {title}",
        partial(_text_label, metric, context),
        200_000,
    )
    for metric in ("roc_auc", "ece")
    for context, title in CONTEXTS.items()
}
for engine, name in {"duckdb": "DuckDB", "polars": "Polars"}.items():
    JOBS |= {
        f"classes_{engine}": (f"Class columns, {name}", partial(_classes, engine), 100),
        f"listed_{engine}": (
            f"Listed thresholds, {name}",
            partial(_thresholds, engine, True),
            1_000,
        ),
        f"steps_{engine}": (f"Even thresholds, {name}", partial(_thresholds, engine, False), 1_000),
        f"folds_{engine}": (f"Folds of best_threshold, {name}", partial(_folds, engine), 100),
        f"cuts_{engine}": (f"Cuts of gains, {name}", partial(_cuts, engine), 100),
        f"refusal_{engine}": (
            f"Groups by 100,001 steps, refused, {name}",
            partial(_refusal, engine),
            1_000,
        ),
    }
