# Generated from the verbs' arguments by `make generate`.
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Literal, ParamSpec, Unpack, overload

from polars import DataFrame

from sqleval.api.joins import JoinedModels, Labeled
from sqleval.arguments import Array, Expression, Grouping, Outcomes, Raw, Scored, Shared, Unlabeled
from sqleval.catalog import Metric

_P = ParamSpec("_P")

@overload
def to_sql(
    verb: Literal["evaluate"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    cost_fp: float | str | Raw | Array | Expression | None = ...,
    cost_fn: float | str | Raw | Array | Expression | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    approximate: bool | int = ...,
    totals: bool = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["confusion"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["sweep"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    thresholds: int | str | Iterable[float] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    beta: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["roc_curve"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    max_points: int | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["pr_curve"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    max_points: int | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["best_threshold"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    maximize: str | Metric | None = ...,
    minimize: str | Metric | None = ...,
    subject_to: Sequence[str] | str | None = ...,
    cost_fp: float | str | Raw | Array | Expression | None = ...,
    cost_fn: float | str | Raw | Array | Expression | None = ...,
    fold: str | Raw | Grouping | int | None = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    beta: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["gains"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    bands: int | None = ...,
    top: float | Iterable[float] | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["calibration"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    bins: int = ...,
    strategy: Literal["uniform", "quantile"] = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["compare"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Sequence[float] | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    over: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    cost_fp: float | str | Raw | Array | Expression | None = ...,
    cost_fn: float | str | Raw | Array | Expression | None = ...,
    across: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    depth: int = ...,
    average: Literal["macro", "weighted", "micro", None] = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["summarize"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    over: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    weighting: Literal["equal", "rows", "positives", "pairs"] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    average: Literal["macro", "weighted", "micro", None] = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["contrast"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    across: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    reference: Any = ...,
    depth: int = ...,
    min_n: int = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["explain"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    over: str | Raw | Grouping | Array | Expression | None = ...,
    reference: Any = ...,
    current: Any = ...,
    across: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    depth: int = ...,
    min_n: int = ...,
    metric: str | Metric = ...,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    max_missing: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["bands"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    edges: int | Iterable[float] = ...,
    over: str | Raw | Grouping | Array | Expression | None = ...,
    reference: Any = ...,
    **shared: Unpack[Scored],
) -> str: ...
@overload
def to_sql(
    verb: Literal["drift"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    columns: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    over: str | Raw | Grouping | Array | Expression | None = ...,
    reference: Any = ...,
    edges: int | Iterable[float] = ...,
    **shared: Unpack[Unlabeled],
) -> str: ...
@overload
def to_sql(
    verb: Literal["evaluate_multiclass"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    average: Literal["macro", "weighted", "micro", None] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    k: int = ...,
    beta: float = ...,
    max_fpr: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["evaluate_multilabel"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    average: Literal["macro", "weighted", "micro", "samples", None] = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Sequence[float] | Mapping[Any, float] | Array | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["mistakes"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    n: int = ...,
    keep: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["overlap"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    threshold: float | Sequence[float] | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["estimate"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    strata: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    ci: float | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["rules"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    across: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    depth: int = ...,
    maximize: str | Metric = ...,
    min_n: int = ...,
    n: int = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    beta: float = ...,
    **shared: Unpack[Outcomes],
) -> str: ...
@overload
def to_sql(
    verb: Literal["recalibrate"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    method: Literal["logistic", "isotonic"] = ...,
    ci: float | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["check"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    require: Sequence[str] | str | None = ...,
    min_n: int = ...,
    min_positives: int = ...,
    max_missing: float = ...,
    ci: float | None = ...,
    ci_method: Literal["adjusted", "classic"] = ...,
    cluster: str | Raw | Grouping | Array | Expression | None = ...,
    strict: bool = ...,
    metrics: str | Metric | Iterable[str | Metric] | None = ...,
    threshold: float | Mapping[Any, float] | Array | None = ...,
    top: int | float | None = ...,
    per: str
    | Raw
    | Grouping
    | Array
    | Expression
    | Sequence[str | Raw | Grouping | Array | Expression]
    | None = ...,
    beta: float = ...,
    max_fpr: float = ...,
    totals: bool = ...,
    over: str | Raw | Grouping | Expression | None = ...,
    current: Any = ...,
    lag: int = ...,
    reference: Any = ...,
    lookback: int | None = ...,
    max_age: str | timedelta | None = ...,
    as_of: str | date | None = ...,
    average: Literal["macro", "weighted", "micro", None] = ...,
    cost_fp: float | str | Raw | Array | Expression | None = ...,
    cost_fn: float | str | Raw | Array | Expression | None = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: Literal["tally"],
    source: str | Path | Raw | Labeled | JoinedModels,
    *,
    approximate: bool | int = ...,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(
    verb: str,
    source: str | Path | Raw | Labeled | JoinedModels,
    **shared: Unpack[Shared],
) -> str: ...
@overload
def to_sql(verb: Callable[_P, DataFrame], *args: _P.args, **arguments: _P.kwargs) -> str: ...
