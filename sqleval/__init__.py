"""Evaluate classifiers inside the query engine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqleval.arguments import raw
from sqleval.catalog import Metric, metric, metrics
from sqleval.errors import CheckFailed, EngineError, Error, Notice
from sqleval.on_import import on_import
from sqleval.plain_sql import to_sql
from sqleval.reporting import Report, report
from sqleval.verbs.best_threshold import best_threshold
from sqleval.verbs.calibration import calibration
from sqleval.verbs.check import assert_check, check
from sqleval.verbs.compare import compare
from sqleval.verbs.confusion import confusion
from sqleval.verbs.curves import pr_curve, roc_curve, sweep
from sqleval.verbs.evaluate import evaluate, summarize
from sqleval.verbs.gains import gains
from sqleval.verbs.multiclass import evaluate_multiclass
from sqleval.verbs.tally import tally

if TYPE_CHECKING:
    from sqleval import plot, polars

__all__ = [
    "CheckFailed",
    "EngineError",
    "Error",
    "Metric",
    "Notice",
    "Report",
    "assert_check",
    "best_threshold",
    "calibration",
    "check",
    "compare",
    "confusion",
    "evaluate",
    "evaluate_multiclass",
    "gains",
    "metric",
    "metrics",
    "plot",
    "polars",
    "pr_curve",
    "raw",
    "report",
    "roc_curve",
    "summarize",
    "sweep",
    "tally",
    "to_sql",
]

# No engine is imported until it is needed, which keeps `sqleval --help` quick.
on_import("polars", lambda: import_module("sqleval.namespaces"))


def __getattr__(name: str) -> Any:
    if name in ("polars", "plot"):
        return import_module(f"sqleval.{name}")
    raise AttributeError(f"module 'sqleval' has no attribute {name!r}")
