"""A metric of arrays as one float. It runs `evaluate` or, for many classes, its counterpart."""

import math
from dataclasses import replace
from functools import cache
from inspect import Parameter
from typing import Any, Protocol, Unpack

from sqleval import catalog, verbs
from sqleval.api import functions
from sqleval.api.arrays import with_source
from sqleval.api.signatures import presented
from sqleval.arguments import Argument, Meaning, as_list, declared
from sqleval.errors import Error, suggest_term
from sqleval.planning.class_measure import Average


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


def refuse_unknown(function: str, options: Any, known: Any) -> None:
    for name in (name for name in options if name not in known):
        raise Error(f'{function} has no argument "{name}". {suggest_term(name, known)}')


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
    frame, arguments = with_source(_KNOWN, None, label=label, score=score, **given)
    models = as_list(arguments["score"]) or as_list(arguments.get("prediction"))
    # A matrix is one column of lists, and a frame or a mapping has a column for each class.
    has_classes = isinstance(arguments["score"], dict) or "classes" in given
    if len(models) > 1 and not has_classes:
        raise Error(
            "A float is of one model. Pass one array, or classes if there is a column for each "
            "class. For several models, use sqleval.evaluate."
        )
    width = len(models)
    if width == 1 and isinstance(models[0], str) and models[0] in frame.columns:
        width = getattr(frame.schema[models[0]], "size", 1)
    has_many = width > 2 and "positive" not in given
    verb = functions.evaluate
    if has_many or "average" in given or chosen(name).family in catalog.MULTICLASS:
        if given.keys() & {"threshold", "positive"}:
            raise Error(
                "With many classes the highest score wins, so there is no threshold. To set one "
                "class against the rest, pass positive and no average."
            )
        verb = functions.evaluate_multiclass  # type: ignore[assignment]
    title = str(name).partition("=")[0].strip()
    value = verb(frame, metrics=[name], **arguments)[title].item()
    return math.nan if value is None else float(value)


_NAME = Argument("name", str, "The metric.", Parameter.empty, Parameter.POSITIONAL_OR_KEYWORD)
presented(metric, "sqleval.arrays.metric", metric.__doc__, [_NAME, *ARGUMENTS])


@cache
def function_of(name: str) -> FloatFunction:
    def function(label: Any = None, score: Any = None, **options: Unpack[Options]) -> float:
        return metric(name, label, score, **options)

    doc = f"{chosen(name).description}\n\nIt takes arrays, and gives a float. Undefined is NaN."
    return presented(function, f"sqleval.arrays.{name}", doc, ARGUMENTS)
