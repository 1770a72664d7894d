# Generated from the verbs' arguments by `make generate`.
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Literal, ParamSpec, Unpack, overload

from polars import DataFrame

from sqleval.api.labels import Labeled
from sqleval.arguments import Array, Grouping, Raw, Scored, Shared, Unlabeled
from sqleval.catalog import Metric

_P = ParamSpec("_P")

@overload
def to_sql(
    verb: Literal["evaluate"],
    source: str | Path | Raw | Labeled,
    *,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | None = ...,
    top: int | float | None = ...,
    per: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    cost_fp: float | str | Raw | Array | None = ...,
    cost_fn: float | str | Raw | Array | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    approximate: bool | int = ...,
    totals: bool = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["confusion"],
    source: str | Path | Raw | Labeled,
    *,
    threshold: float | None = ...,
    top: int | float | None = ...,
    per: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["sweep"],
    source: str | Path | Raw | Labeled,
    *,
    thresholds: int | str | Iterable[float] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    beta: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["roc_curve"],
    source: str | Path | Raw | Labeled,
    *,
    max_points: int | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["pr_curve"],
    source: str | Path | Raw | Labeled,
    *,
    max_points: int | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["best_threshold"],
    source: str | Path | Raw | Labeled,
    *,
    maximize: str | Metric | None = ...,
    minimize: str | Metric | None = ...,
    subject_to: Sequence[str] | str | None = ...,
    cost_fp: float | str | Raw | Array | None = ...,
    cost_fn: float | str | Raw | Array | None = ...,
    fold: str | Raw | Grouping | None = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    beta: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["gains"],
    source: str | Path | Raw | Labeled,
    *,
    bands: int | None = ...,
    top: float | Iterable[float] | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["calibration"],
    source: str | Path | Raw | Labeled,
    *,
    bins: int = ...,
    strategy: Literal["uniform", "quantile"] = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["compare"],
    source: str | Path | Raw | Labeled,
    *,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Sequence[float] | None = ...,
    top: int | float | None = ...,
    per: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    over: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    cost_fp: float | str | Raw | Array | None = ...,
    cost_fn: float | str | Raw | Array | None = ...,
    across: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    depth: int = ...,
    average: Literal["macro", "weighted", "micro", None] = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["summarize"],
    source: str | Path | Raw | Labeled,
    *,
    over: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    weighting: Literal["equal", "rows", "positives", "pairs"] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | None = ...,
    top: int | float | None = ...,
    per: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    average: Literal["macro", "weighted", "micro", None] = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["contrast"],
    source: str | Path | Raw | Labeled,
    *,
    across: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    reference: Any = ...,
    depth: int = ...,
    min_n: int = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | None = ...,
    top: int | float | None = ...,
    per: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["explain"],
    source: str | Path | Raw | Labeled,
    *,
    over: str | Raw | Grouping | Array | None = ...,
    reference: Any = ...,
    current: Any = ...,
    across: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    depth: int = ...,
    min_n: int = ...,
    metric: str | Metric = ...,
    threshold: float | None = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    max_missing: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["bands"],
    source: str | Path | Raw | Labeled,
    *,
    edges: int | Iterable[float] = ...,
    over: str | Raw | Grouping | Array | None = ...,
    reference: Any = ...,
    **shared: Unpack[Scored],
) -> str: ...
@overload
def to_sql(
    verb: Literal["drift"],
    source: str | Path | Raw | Labeled,
    *,
    columns: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    over: str | Raw | Grouping | Array | None = ...,
    reference: Any = ...,
    edges: int | Iterable[float] = ...,
    **shared: Unpack[Unlabeled],
) -> str: ...
@overload
def to_sql(
    verb: Literal["evaluate_multiclass"],
    source: str | Path | Raw | Labeled,
    *,
    average: Literal["macro", "weighted", "micro", None] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    k: int = ...,
    beta: float = ...,
    max_fpr: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["check"],
    source: str | Path | Raw | Labeled,
    *,
    require: Sequence[str] | str | None = ...,
    min_n: int = ...,
    min_positives: int = ...,
    max_missing: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | None = ...,
    strict: bool = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | None = ...,
    top: int | float | None = ...,
    per: str | Raw | Grouping | Array | Sequence[str | Raw | Grouping | Array] | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    totals: bool = ...,
    over: str | Raw | Grouping | None = ...,
    current: Any = ...,
    lag: int = ...,
    reference: Any = ...,
    lookback: int | None = ...,
    max_age: str | timedelta | None = ...,
    as_of: str | date | None = ...,
    average: Literal["macro", "weighted", "micro", None] = ...,
    cost_fp: float | str | Raw | Array | None = ...,
    cost_fn: float | str | Raw | Array | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["tally"],
    source: str | Path | Raw | Labeled,
    *,
    approximate: bool | int = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: str,
    source: str | Path | Raw | Labeled,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(verb: Callable[_P, DataFrame], *args: _P.args, **arguments: _P.kwargs) -> str: ...
