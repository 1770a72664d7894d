"""Each metric is a function here that takes arrays and gives a float.

>>> sqleval.arrays.roc_auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
0.75

Type checkers read the generated arrays.pyi.
"""

from sqleval.api.floats import function_of, metric, names

__all__ = ["metric"]
__all__ += names()

globals().update({name: function_of(name) for name in names()})
