"""The `sqleval` namespace on DataFrame, LazyFrame and Expr. It only forwards."""

import re
from collections.abc import Callable, Iterable
from functools import wraps
from inspect import signature
from typing import Any

import polars as pl

from sqleval import catalog, verbs
from sqleval.api.evaluating import evaluate
from sqleval.api.expressions import function_of
from sqleval.api.notices import Notices
from sqleval.api.polars_columns import with_expressions
from sqleval.arguments import declared
from sqleval.engines.running import run_lazily
from sqleval.verbs.traits import traits_of


class _Namespace:
    def __init__(self, subject: pl.DataFrame | pl.LazyFrame | pl.Expr) -> None:
        self._subject = subject


class FrameMethods(_Namespace):
    """Every verb, with the frame as its source. A LazyFrame gives a LazyFrame."""


class ExprMethods(_Namespace):
    """Every metric, with the expression as its label: pl.col("y").sqleval.roc_auc("p")."""


def register(functions: Iterable[Callable[..., Any]]) -> None:
    """Adds the namespaces. Each of `functions` takes a source, and becomes a method of frames."""
    for function in functions:
        setattr(FrameMethods, function.__name__, _method(function))
    for name in catalog.builtin():
        setattr(ExprMethods, name, _method(function_of(name)))
    setattr(ExprMethods, evaluate.__name__, _method(evaluate))
    pl.api.register_dataframe_namespace("sqleval")(FrameMethods)
    pl.api.register_lazyframe_namespace("sqleval")(FrameMethods)
    pl.api.register_expr_namespace("sqleval")(ExprMethods)


def _method(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a method that passes the frame or expression as the function's first argument."""

    @wraps(function)
    def method(self: _Namespace, *args: Any, **arguments: Any) -> Any:
        __tracebackhide__ = True
        verb = verbs.VERBS.get(function.__name__)
        if verb and traits_of(verb).gives_a_frame and isinstance(self._subject, pl.LazyFrame):
            known = declared(verb)
            source, arguments = with_expressions(known, self._subject, arguments)
            call = verbs.prepare(function.__name__, source, *args, **arguments)
            return run_lazily(call, Notices(call.given))
        return function(self._subject, *args, **arguments)

    first = next(iter(signature(function).parameters))
    method.__doc__ = re.sub(rf"\n    {first} .*", "", function.__doc__ or "", count=1)
    return method
