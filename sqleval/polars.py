"""Every metric as a Polars expression, for select, agg and over.

    df.group_by("model").agg(sqleval.polars.roc_auc("y", "p"), sqleval.polars.mcc("y", "p"))

Type checkers read the generated polars.pyi.
"""

from functools import partial

from sqleval import catalog
from sqleval.api.expressions import metric

__all__ = ["metric"]

for _name, _metric in catalog.builtin().items():
    globals()[_name] = partial(metric, _name)
    globals()[_name].__doc__ = _metric.description
    __all__.append(_name)
