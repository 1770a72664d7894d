"""A metric of arrays as one float. It runs `evaluate` or, for many classes, its counterpart."""

import math
from dataclasses import replace
from functools import cache
from inspect import Parameter
from typing import Any, Protocol, Unpack

import polars as pl

from sqleval import catalog, verbs
from sqleval.api import functions
from sqleval.api.arrays import with_source
from sqleval.api.signatures import presented
from sqleval.arguments import Argument, Meaning, as_list, declared
from sqleval.engines.base import kind_of
from sqleval.errors import BadLabels, Error, notify, refuse_unknown
from sqleval.planning.averaging import OF_COUNTS, Average

# In scikit-learn, these options change the first metric. Here the second has a name of its own.
MISTAKEN = {"max_fpr": ("roc_auc", "partial_auc"), "beta": ("f1", "fbeta")}


class Options(Meaning, total=False):
    """The arguments that a float takes. Those that name a column in a verb are arrays here."""

    prediction: Any
    count: Any
    weight: Any
    classes: Any
    threshold: float
    beta: float
    max_fpr: float
    average: Average
    k: int


class FloatFunction(Protocol):
    def __call__(
        self, label: Any = None, score: Any = None, **options: Unpack[Options]
    ) -> float: ...


_KNOWN = declared(verbs.multiclass.evaluate_multiclass) | declared(verbs.evaluate.evaluate)
_KNOWN["average"] = replace(
    _KNOWN["average"], default=None, note="For many classes: macro, weighted or micro."
)
ARGUMENTS = [
    *(replace(_KNOWN[name], kind=Parameter.POSITIONAL_OR_KEYWORD) for name in ("label", "score")),
    *(_KNOWN[name] for name in Options.__annotations__),
]


def names() -> list[str]:
    """Returns the name of every metric that arrays can have, those of many classes included."""
    return list(catalog.builtin() | verbs.multiclass.known("macro"))


def chosen(name: str | catalog.Metric) -> catalog.Metric:
    """Returns the metric, as one of two classes if it can be that."""
    ((_, found),) = catalog.choose([name], (), verbs.multiclass.known(None))
    return found


def metric(
    name: str | catalog.Metric, label: Any = None, score: Any = None, **options: Unpack[Options]
) -> float:
    """Any metric by name, or a formula, as a float. It is NaN if the metric is undefined.

    >>> sqleval.arrays.metric("cost = 5 * fn + fp", [1, 1, 0], [0.9, 0.2, 0.6])
    6.0
    """
    refuse_unknown(f"arrays.{name}", options, [each.name for each in ARGUMENTS])
    given = {key: value for key, value in options.items() if value is not None}
    if label is score is given.get("prediction") is None:
        raise Error(f"{name} takes arrays: the labels, and then the scores or prediction.")
    frame, arguments = with_source(str(name), _KNOWN, None, label=label, score=score, **given)
    found = chosen(name)
    if _holds_predictions(frame, arguments, found):
        arguments["prediction"], arguments["score"] = arguments["score"], None
    for option, (usual, meant) in MISTAKEN.items():
        if option in given and found.name == usual:
            notify(f"{usual} does not read {option}. The metric that does is {meant}.")
    title = str(name).partition("=")[0].strip()
    value = _evaluated(frame, arguments | {"metrics": [name]}, found)[title].item()
    return math.nan if value is None else float(value)


def _holds_predictions(
    frame: pl.DataFrame, arguments: dict[str, Any], found: catalog.Metric
) -> bool:
    """Whether the second array holds classes, as in scikit-learn's f1_score(y_true, y_pred)."""
    arrays = arguments["label"], arguments["score"]
    of_scores = {"threshold", "prediction", "direction", "logits", "unscored", "classes"}
    if found.family != "threshold" or of_scores & arguments.keys():
        return False
    kinds = {kind_of(frame.schema[name]) if isinstance(name, str) else None for name in arrays}
    return kinds == {"text"} or kinds <= {"int", "bool"}


def _evaluated(
    frame: pl.DataFrame, arguments: dict[str, Any], found: catalog.Metric
) -> pl.DataFrame:
    """Runs the verb that suits the number of classes."""
    has_positive = "positive" in arguments
    has_many = _width(frame, arguments) > 2 and not has_positive
    if not (has_many or "average" in arguments or found.family in catalog.MULTICLASS):
        try:
            return functions.evaluate(frame, **{k: v for k, v in arguments.items() if k != "k"})
        except BadLabels as error:
            if has_positive or arguments["score"] is not None:
                raise
            # A metric such as accuracy needs neither a positive class nor an average.
            if found.name not in catalog.read(OF_COUNTS):
                raise BadLabels(
                    f'{error} For the mean over the classes, pass average="macro".'
                ) from None
    for name in (name for name in ("positive", "threshold") if name in arguments):
        raise Error(
            f"{name} is for one class against the rest. An average is over all the classes, of "
            "which the highest score wins. Pass positive, and no average."
        )
    return functions.evaluate_multiclass(frame, **arguments)


def _width(frame: pl.DataFrame, arguments: dict[str, Any]) -> int:
    """Returns how many scores a case has. A matrix is one column of lists."""
    score = arguments["score"]
    columns = as_list(score) or as_list(arguments.get("prediction"))
    if len(columns) > 1 and not (isinstance(score, dict) or "classes" in arguments):
        raise Error(
            "A float is of one model. Pass one array, or classes if there is a column for each "
            "class. For several models, use sqleval.evaluate."
        )
    is_one = len(columns) == 1 and not isinstance(score, dict)
    return getattr(frame.schema[columns[0]], "size", 1) if is_one else len(columns)


_NAME = Argument("name", str, "The metric.", Parameter.empty, Parameter.POSITIONAL_OR_KEYWORD)
presented(metric, "sqleval.arrays.metric", metric.__doc__, [_NAME, *ARGUMENTS])


@cache
def function_of(name: str) -> FloatFunction:
    def function(label: Any = None, score: Any = None, **options: Unpack[Options]) -> float:
        return metric(name, label, score, **options)

    doc = f"{chosen(name).description}\n\nIt takes arrays, and gives a float. Undefined is NaN."
    return presented(function, f"sqleval.arrays.{name}", doc, ARGUMENTS)
