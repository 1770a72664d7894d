"""Each metric is a function here that gives a Polars expression, for select, agg and over.

    df.group_by("model").agg(sqleval.polars.roc_auc("y", "p"), sqleval.polars.mcc("y", "p"))

`evaluate` gives many metrics and their intervals as one struct.

Type checkers read the generated polars.pyi.
"""

from sqleval import catalog
from sqleval.api.evaluating import evaluate
from sqleval.api.expressions import function_of, metric

__all__ = ["evaluate", "metric"]
__all__ += catalog.builtin()

globals().update({name: function_of(name) for name in catalog.builtin()})
