"""The `sqleval` namespace on DataFrame, LazyFrame and Expr. It only forwards."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import polars as pl

from sqleval import catalog, verbs
from sqleval.api.expressions import metric
from sqleval.api.notices import Notices
from sqleval.engines.running import run_lazily


def register(functions: Iterable[Callable[..., Any]]) -> None:
    """Each of the functions takes a source, and becomes a method of frames."""
    by_name = {function.__name__: function for function in functions}

    @pl.api.register_dataframe_namespace("sqleval")
    @pl.api.register_lazyframe_namespace("sqleval")
    class FrameMethods:
        """Every verb, with the frame as its source. A LazyFrame gives a LazyFrame."""

        def __init__(self, frame: pl.DataFrame | pl.LazyFrame) -> None:
            self._frame = frame

        def __dir__(self) -> list[str]:
            return list(by_name)

        def __getattr__(self, name: str) -> Callable[..., Any]:
            if name not in by_name:
                raise AttributeError(f"sqleval has no verb {name!r}")
            is_lazy = name in verbs.VERBS and isinstance(self._frame, pl.LazyFrame)
            return (
                partial(_lazily, name, self._frame)
                if is_lazy
                else partial(by_name[name], self._frame)
            )


def _lazily(verb: str, frame: object, **arguments: Any) -> pl.LazyFrame:
    call = verbs.prepare(verb, frame, **arguments)
    return run_lazily(call, Notices(call.given))


@pl.api.register_expr_namespace("sqleval")
class ExprMethods:
    """Every metric, with the expression as its label: pl.col("y").sqleval.roc_auc("p")."""

    def __init__(self, label: pl.Expr) -> None:
        self._label = label

    def __dir__(self) -> list[str]:
        return list(catalog.builtin())

    def __getattr__(self, name: str) -> Callable[..., pl.Expr]:
        if name not in dir(self):
            raise AttributeError(f"sqleval has no metric {name!r}")
        return partial(metric, name, self._label)
