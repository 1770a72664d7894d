"""A metric of arrays as one float. It runs `evaluate` or its counterpart for classes or tags."""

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
from sqleval.planning.averaging import OF_COUNTS
from sqleval.verbs.class_scores import positive_position
from sqleval.verbs.multilabel import TagAverage

# In scikit-learn, these options change the first metric. Here the second has a name of its own.
MISTAKEN = {"max_fpr": ("roc_auc", "partial_auc"), "beta": ("f1", "fbeta")}


class Options(Meaning, total=False):
    """The arguments that a float takes. Those that name a column in a verb are arrays here."""

    prediction: Any
    count: Any
    weight: Any
    classes: Any
    threshold: Any
    beta: float
    max_fpr: float
    average: TagAverage
    k: int


class FloatFunction(Protocol):
    def __call__(
        self, label: Any = None, score: Any = None, **options: Unpack[Options]
    ) -> float: ...


_KNOWN = declared(verbs.multiclass.evaluate_multiclass) | declared(verbs.evaluate.evaluate)
_KNOWN["average"] = replace(
    declared(verbs.multilabel.evaluate_multilabel)["average"],
    default=None,
    note="For many classes or tags: how they are combined.",
)
ARGUMENTS = [
    *(replace(_KNOWN[name], kind=Parameter.POSITIONAL_OR_KEYWORD) for name in ("label", "score")),
    *(_KNOWN[name] for name in Options.__annotations__),
]


def names() -> list[str]:
    """Returns the name of every metric that arrays can have, those of classes and tags too."""
    return list(_every_metric())


@cache
def _every_metric() -> dict[str, catalog.Metric]:
    """Returns the metrics by name, each as one of two classes if it can be that."""
    return catalog.builtin() | {metric.name: metric for metric in catalog.everything()}


def chosen(name: str | catalog.Metric) -> catalog.Metric:
    ((_, found),) = catalog.choose([name], (), _every_metric())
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
    _refuse_swapped(frame, arguments)
    if _holds_predictions(frame, arguments, found):
        arguments["prediction"], arguments["score"] = arguments["score"], None
    for option, (usual, meant) in MISTAKEN.items():
        if option in given and found.name == usual:
            notify(f"{usual} does not read {option}. The metric that does is {meant}.")
    title = str(name).partition("=")[0].strip()
    evaluated = _of_tags if _has_tags(frame, arguments, found) else _evaluated
    result = evaluated(frame, arguments | {"metrics": [name]}, found)
    if "classes" in result.columns and options.get("average", "") is None:
        raise Error(
            "A float is one figure, so it takes no average=None. For a row for each class or tag, "
            "use evaluate_multiclass or evaluate_multilabel."
        )
    value = result[title].item()
    return math.nan if value is None else float(value)


def _refuse_swapped(frame: pl.DataFrame, arguments: dict[str, Any]) -> None:
    label, score = arguments["label"], arguments["score"]
    if not (isinstance(label, str) and isinstance(score, str)):
        return
    labels, is_discrete = frame[label], kind_of(frame[score].dtype) in ("int", "bool", "text")
    if is_discrete and labels.dtype.is_float() and labels.n_unique() > 3 and not _are_whole(labels):
        raise Error("The first array holds fractions. Pass the labels first, and then the scores.")


def _holds_predictions(
    frame: pl.DataFrame, arguments: dict[str, Any], found: catalog.Metric
) -> bool:
    """Whether the second array holds classes, as in scikit-learn's f1_score(y_true, y_pred)."""
    arrays = arguments["label"], arguments["score"]
    of_scores = {"threshold", "prediction", "direction", "logits", "unscored", "classes"}
    if found.family not in ("threshold", catalog.MULTILABEL) or of_scores & arguments.keys():
        return False
    if _is_by_class(frame, arrays[0]):
        seconds = {frame.schema[name] for name in _names(arrays[1])}
        return {kind_of(getattr(x, "inner", x)) for x in seconds} <= {"int", "bool", "text"}
    if not all(isinstance(x, str) for x in arrays):
        return False
    return _are_classes(frame[arrays[1]], frame[arrays[0]], arguments.get("positive"))


def _are_classes(values: pl.Series, labels: pl.Series, positive: Any) -> bool:
    """Whether some values are classes like the labels. It raises if a wrong guess could matter.

    As a score, a 1 stands for the positive class. As a class, it stands for itself.
    """
    own, theirs = kind_of(values.dtype), kind_of(labels.dtype)
    are_classes = own == "text" if theirs == "text" else own in ("int", "bool")
    is_unsure = (theirs, own) == ("text", "int")
    if own == "float" and theirs != "text" and _are_whole(values):
        are_classes = set(values.drop_nans().unique()) <= {None, *labels.unique()}
        if are_classes and positive not in (None, 1):
            # A model's classes have the type of its labels, so beside integers these are scores.
            are_classes, is_unsure = False, theirs == "float"
    if is_unsure:
        raise Error(
            "The second array holds whole numbers, which may be classes or scores. For classes, "
            "pass prediction, written as the labels are. For scores, pass threshold."
        )
    return are_classes


def _are_whole(numbers: pl.Series) -> bool:
    return bool((numbers.drop_nans() % 1 == 0).all())


def _names(columns: Any) -> list[str]:
    """Returns the columns of a label, or of one model."""
    names = as_list(columns.values() if isinstance(columns, dict) else columns)
    return [name for name in names if isinstance(name, str)]


def _is_by_class(frame: pl.DataFrame, label: Any) -> bool:
    return isinstance(label, dict) or (label is not None and frame.schema[label].is_nested())


def _has_tags(frame: pl.DataFrame, arguments: dict[str, Any], found: catalog.Metric) -> bool:
    """Whether the call is about all of a case's tags, and not about one class or one tag."""
    if found.family in catalog.MULTICLASS or "positive" in arguments:
        return False
    return found.family == catalog.MULTILABEL or _is_by_class(frame, arguments["label"])


def _of_tags(frame: pl.DataFrame, arguments: dict[str, Any], found: catalog.Metric) -> pl.DataFrame:
    """Runs evaluate_multilabel, unless one-hot labels would give another figure as classes."""
    is_same = found.family in ("ranking", catalog.MULTILABEL) and not arguments.get("logits")
    is_settled = is_same or arguments["score"] is None or "threshold" in arguments
    if not is_settled and _is_one_hot(frame, _names(arguments["label"])):
        raise Error(
            "Each case has exactly one label, so these may be classes or tags, and "
            f"{found} differs. For classes, pass each case's class. For tags, pass threshold."
        )
    result = _run("evaluate_multilabel", frame, arguments)
    if result.height > 1:
        raise Error("A float is of one model. For several, use sqleval.evaluate_multilabel.")
    return result


def _is_one_hot(frame: pl.DataFrame, names: list[str]) -> bool:
    first = frame[names[0]]
    rows = first if first.dtype.is_nested() else frame[names].select(pl.concat_list(pl.all()))[:, 0]
    numbers = rows.cast(pl.List(pl.Float64), strict=False)
    return bool((numbers.list.sum() == 1).all())


def _evaluated(
    frame: pl.DataFrame, arguments: dict[str, Any], found: catalog.Metric
) -> pl.DataFrame:
    """Runs the verb that suits the number of classes."""
    has_positive = "positive" in arguments
    has_many = _width(frame, arguments) > 2 and not has_positive
    if not (has_many or "average" in arguments or found.family in catalog.MULTICLASS):
        try:
            return _run("evaluate", frame, {k: v for k, v in arguments.items() if k != "k"})
        except BadLabels as error:
            if arguments["score"] is not None:
                raise
            if has_positive:
                return _of_one_class(frame, arguments, error)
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
    return _run("evaluate_multiclass", frame, arguments)


def _of_one_class(frame: pl.DataFrame, arguments: dict[str, Any], absent: Error) -> pl.DataFrame:
    """Sets the class `positive` against the rest, among many predicted classes."""
    each = _run("evaluate_multiclass", frame, arguments | {"positive": None, "average": None})
    try:
        return each[positive_position(each["class"].to_list(), arguments["positive"], True)]
    except Error:
        raise absent from None


def _run(verb: str, frame: pl.DataFrame, arguments: dict[str, Any]) -> pl.DataFrame:
    return functions.perform(verbs.prepare(verb, frame, **arguments))


def _width(frame: pl.DataFrame, arguments: dict[str, Any]) -> int:
    """Returns how many scores a case has. A matrix is one column of lists."""
    score = arguments["score"]
    columns = as_list(score) or as_list(arguments.get("prediction"))
    is_by_class = isinstance(score, dict) or "classes" in arguments
    if len(columns) > 1 and not (is_by_class or _is_by_class(frame, arguments["label"])):
        raise Error(
            "A float is of one model. Pass one array, or classes if there is a column for each "
            "class. For several models, use sqleval.evaluate."
        )
    is_one = len(columns) == 1 and isinstance(columns[0], str) and not isinstance(score, dict)
    return getattr(frame.schema[columns[0]], "size", 1) if is_one else len(columns)


_NAME = Argument("name", str, "The metric.", Parameter.empty, Parameter.POSITIONAL_OR_KEYWORD)
presented(metric, "sqleval.arrays.metric", metric.__doc__, [_NAME, *ARGUMENTS])


@cache
def function_of(name: str) -> FloatFunction:
    def function(label: Any = None, score: Any = None, **options: Unpack[Options]) -> float:
        return metric(name, label, score, **options)

    doc = f"{chosen(name).description}\n\nIt takes arrays, and gives a float. Undefined is NaN."
    return presented(function, f"sqleval.arrays.{name}", doc, ARGUMENTS)
