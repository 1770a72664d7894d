"""Evaluate classifiers inside the query engine.

>>> table = sqleval.evaluate("fixtures/outbreaks.parquet", label="outbreak", score="risk")
"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

__version__ = "0.3.0"
__all__ = [
    "CheckFailed",
    "EngineError",
    "Error",
    "JoinedModels",
    "Labeled",
    "Metric",
    "Notice",
    "Recalibration",
    "Report",
    "arrays",
    "assert_check",
    "bands",
    "best_threshold",
    "bins",
    "calibration",
    "check",
    "compare",
    "confusion",
    "contrast",
    "drift",
    "estimate",
    "evaluate",
    "evaluate_multiclass",
    "evaluate_multilabel",
    "every",
    "explain",
    "gains",
    "join_labels",
    "join_models",
    "metric",
    "metrics",
    "mistakes",
    "overlap",
    "plot",
    "polars",
    "pr_curve",
    "raw",
    "recalibrate",
    "report",
    "roc_curve",
    "rules",
    "scorer",
    "show",
    "summarize",
    "sweep",
    "tally",
    "to_sql",
]


def _is_the_command() -> bool:
    """Whether the process started as the script `sqleval`, or as `python -m sqleval`."""
    program = "".join(sys.argv[:1])
    if program == "-m":  # until the module is found, only the original arguments name it
        program = sys.orig_argv[-len(sys.argv)]
    return Path(program).name in ("sqleval", "sqleval.exe")


# These need Polars, which `sqleval --help` should not wait for. They cannot load on first use, as
# frames must have their namespace after `import sqleval`.
if TYPE_CHECKING or not _is_the_command():
    from sqleval import arrays, plot, polars, show
    from sqleval.api.functions import (
        assert_check,
        bands,
        best_threshold,
        calibration,
        check,
        compare,
        confusion,
        contrast,
        drift,
        estimate,
        evaluate,
        evaluate_multiclass,
        evaluate_multilabel,
        explain,
        gains,
        metrics,
        mistakes,
        overlap,
        pr_curve,
        recalibrate,
        roc_curve,
        rules,
        summarize,
        sweep,
        tally,
    )
    from sqleval.api.joins import JoinedModels, Labeled, join_labels, join_models
    from sqleval.api.recalibration import Recalibration
    from sqleval.api.scoring import scorer
    from sqleval.arguments import raw
    from sqleval.catalog import Metric, metric
    from sqleval.errors import CheckFailed, EngineError, Error, Notice
    from sqleval.groupings import bins, every
    from sqleval.reporting import Report, report

    if TYPE_CHECKING:
        from sqleval.api.overloads import to_sql
    else:
        from sqleval.api import functions, namespaces
        from sqleval.api.plain_sql import to_sql
        from sqleval.verbs import VERBS

        namespaces.register([*(getattr(functions, verb) for verb in VERBS), assert_check, report])
