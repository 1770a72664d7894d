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
    value = partial(sqleval.polars.metric, metric, "text", "p")
    evaluate = partial(sqleval.evaluate, frame, label="text", score="p", metrics=metric)
    contexts: dict[str, Timed] = {
        "evaluate": evaluate,
        "select": lambda: frame.select(value()),
        "evaluate_by": lambda: evaluate(by="g"),
        "agg": lambda: frame.group_by("g").agg(value()),
        "over": lambda: frame.select(value().over("g")),
    }
    return contexts[context]


def _classes(engine: Any, size: int, _: Path) -> Timed:
    random, columns = np.random.default_rng(0), {i: f"p{i}" for i in range(size)}
    frame = pl.DataFrame(random.dirichlet(np.ones(size), 2_000), list(columns.values()))
    frame = frame.with_columns(y=np.arange(frame.height) % size)
    return lambda: sqleval.evaluate_multiclass(frame, label="y", score=columns, engine=engine)


def _thresholds(engine: Any, listed: bool, size: int, _: Path) -> Timed:
    frame = _rows(200_000)
    thresholds = np.random.default_rng(1).random(size).tolist() if listed else size
    return lambda: sqleval.sweep(frame, **YP, thresholds=thresholds, engine=engine)


def _refusal(engine: Any, size: int, _: Path) -> Timed:
    frame = _rows(200_000, groups=size)

    def refused() -> None:
        with suppress(sqleval.Error):
            sqleval.sweep(frame, **YP, by="g", thresholds=100_001, engine=engine)
            raise AssertionError("The sweep was not refused.")

    return refused


CONTEXTS = {
    "evaluate": "evaluate",
    "select": "expression in select",
    "evaluate_by": "evaluate by 20 groups",
    "agg": "expression in agg",
    "over": "expression in over",
}
JOBS: dict[str, tuple[str, Make, int]] = {
    f"{metric}_{context}": (
        f"Rows with a text label: {metric}, {title}",
        partial(_text_label, metric, context),
        200_000,
    )
    for metric in ("roc_auc", "mcc", "ece")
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
        f"refusal_{engine}": (
            f"Groups by 100,001 steps, refused, {name}",
            partial(_refusal, engine),
            1_000,
        ),
    }
