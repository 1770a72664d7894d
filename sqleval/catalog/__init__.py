"""This package holds the metrics of sql/metrics/, users' formulas, and requirements on them."""

from sqleval.catalog.choosing import (
    Chosen,
    Metrics,
    choose,
    find,
    formulas_of,
    from_formula,
    metric,
)
from sqleval.catalog.metrics import (
    COUNTS,
    DEFAULT,
    MULTICLASS,
    MULTILABEL,
    UNLABELED,
    Metric,
    builtin,
    everything,
    for_intervals,
    of_all_classes,
    read,
    term_names,
)

__all__ = [
    "COUNTS",
    "DEFAULT",
    "MULTICLASS",
    "MULTILABEL",
    "UNLABELED",
    "Chosen",
    "Metric",
    "Metrics",
    "builtin",
    "choose",
    "everything",
    "find",
    "for_intervals",
    "formulas_of",
    "from_formula",
    "metric",
    "of_all_classes",
    "read",
    "term_names",
]
