"""Evaluate classifiers inside the query engine."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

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

# The names above need Polars, which `sqleval --help` should not wait for. The command has no use
# for them. It starts as a script called sqleval, or as `python -m sqleval`.
_started = sys.orig_argv[-len(sys.argv)] if sys.argv[:1] == ["-m"] else "".join(sys.argv[:1])
if TYPE_CHECKING or Path(_started).name not in ("sqleval", "sqleval.exe"):
    from sqleval import plot, polars
    from sqleval.api import functions, namespaces
    from sqleval.api.functions import (
        assert_check,
        best_threshold,
        calibration,
        check,
        compare,
        confusion,
        evaluate,
        evaluate_multiclass,
        gains,
        metrics,
        pr_curve,
        roc_curve,
        summarize,
        sweep,
        tally,
    )
    from sqleval.api.plain_sql import to_sql
    from sqleval.arguments import raw
    from sqleval.catalog import Metric, metric
    from sqleval.errors import CheckFailed, EngineError, Error, Notice
    from sqleval.reporting import Report, report
    from sqleval.verbs import VERBS

    namespaces.register([*(getattr(functions, verb) for verb in VERBS), assert_check, report])
