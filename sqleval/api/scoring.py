"""A metric as a scorer for scikit-learn, which this module does not need in order to load."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypedDict, Unpack

from sqleval.api import floats
from sqleval.arguments import one_of
from sqleval.catalog import MULTICLASS, MULTILABEL, Metric
from sqleval.engines.arrays import as_series, shape_of
from sqleval.errors import Error, collected_notices, listed, refuse_unknown
from sqleval.planning.class_measure import needs_probabilities
from sqleval.verbs.class_scores import positive_position
from sqleval.verbs.multilabel import TagAverage

Better = Literal["higher", "lower"]


class Options(TypedDict, total=False):
    """The arguments of `sqleval.arrays` that an estimator and its data do not supply."""

    positive: Any
    threshold: Any
    beta: float
    max_fpr: float
    average: TagAverage
    k: int


def scorer(
    metric: str | Metric, *, better: Better | None = None, **options: Unpack[Options]
) -> "Scorer":
    """A metric or a formula as `scoring` for scikit-learn. Higher is better, so a loss is negated.

    A formula is a loss if errors raise it and none lowers it. `better` overrides that. With no
    `threshold`, a metric of the confusion matrix is taken of what the estimator predicts.

    >>> scoring = sqleval.scorer("cost = 20 * fn + fp", threshold=0.05)
    >>> scoring.better
    'lower'
    """
    refuse_unknown("scorer", options, [*Options.__annotations__, "better"])
    if isinstance(metric, list | tuple):
        raise Error("A scorer has one metric. For several, pass a dict of scorers as scoring.")
    if options.get("average", "") is None:
        raise Error("A scorer gives one figure, so it takes no average=None.")
    if options.get("average") == "binary":
        raise Error('With two classes, the figure is of the positive one. Drop average="binary".')
    one_of("average", options.get("average"), TagAverage)
    found = floats.chosen(metric)
    better = one_of("better", better, [None, "higher", "lower"]) or _better(found)
    given = {name: value for name, value in options.items() if value is not None}
    return Scorer(metric, better, given)


def _better(metric: Metric) -> Better:
    """Returns the metric's good end. A formula's is found by adding a miss, and a false alarm."""
    if metric.better != "neither":
        return "lower" if metric.better == "lower" else "higher"
    if metric.custom:
        labels, scores = [1, 1, 1, 1, 0, 0, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.6, 0.3, 0.2, 0.1]
        models = scores, [0.05, *scores[1:]], [*scores[:-1], 0.95]
        with collected_notices():
            good, missed, alarmed = (floats.metric(metric, labels, each) for each in models)
        rises = {bad > good for bad in (missed, alarmed) if abs(bad - good) > 1e-9 * abs(good)}
        if len(rises) == 1:
            return "lower" if rises.pop() else "higher"
    raise Error(
        f"{metric} does not move one way with a model's errors, so either end may be the good one. "
        'Pass better="higher" or better="lower".'
    )


@cache
def _loses_its_costs(metric: Metric) -> bool:
    """Whether a formula tells a miss from a false alarm, but its mean over the classes does not."""
    labels, guesses = [0, 0, 0, 1, 1, 1, 1, 2, 2], [0, 0, 0, 1, 1, 0, 0, 2, 1]

    def is_symmetric(**options: Any) -> bool:
        pairs = (labels, guesses), (guesses, labels)
        return math.isclose(*(floats.metric(metric, a, prediction=b, **options) for a, b in pairs))

    with collected_notices():
        return is_symmetric(average="macro") and not is_symmetric(positive=0)


@dataclass(eq=False)
class Scorer:
    """scikit-learn calls this with a fitted estimator and the held-out cases."""

    metric: str | Metric
    better: Better
    options: dict[str, Any]
    weights: bool | str | None = True  # This is the request for sample weights.

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        if getattr(estimator, "classes_", None) is None:
            raise Error(f"{type(estimator).__name__} has no classes_. Score a fitted classifier.")
        arguments = {"label": y, "weight": sample_weight, **self.options}
        has_tags = math.prod(shape_of(y)[1:] or shape_of(y[0] if isinstance(y, list) else 0)) > 1
        value = (self._of_tags if has_tags else self._value)(estimator, X, arguments)
        return -value if self.better == "lower" else value

    def _of_tags(self, estimator: Any, inputs: Any, arguments: dict[str, Any]) -> float:
        metric = floats.chosen(self.metric)
        if metric.family in ("threshold", MULTILABEL) and "threshold" not in arguments:
            return floats.metric(self.metric, prediction=estimator.predict(inputs), **arguments)
        if hasattr(estimator, "predict_proba"):
            scores = estimator.predict_proba(inputs)
        elif metric.family == "ranking" and hasattr(estimator, "decision_function"):
            scores = estimator.decision_function(inputs)
        else:
            raise Error(f"{metric} needs predict_proba, which {type(estimator).__name__} lacks.")
        if isinstance(scores, list):  # A model of several outputs has a matrix for each tag.
            tags = getattr(arguments["label"], "columns", range(len(scores)))
            each = zip(tags, scores, estimator.classes_, strict=True)
            scores = {tag: shares @ (classes == 1) for tag, shares, classes in each}
        return floats.metric(self.metric, score=scores, **{"threshold": 0.5, **arguments})

    def _value(self, estimator: Any, inputs: Any, arguments: dict[str, Any]) -> float:
        classes, metric = as_series(estimator.classes_).to_list(), floats.chosen(self.metric)
        has_positive = "positive" in arguments
        is_averaged = "average" in arguments or metric.family in MULTICLASS
        is_averaged |= len(classes) > 2 and not has_positive
        if is_averaged:
            arguments = {"average": "macro", **arguments}
        reads_classes = metric.family == "threshold" and not metric.needs_odds
        if is_averaged and reads_classes and metric.custom and _loses_its_costs(metric):
            raise Error(
                f"Over all the classes, every error is both a miss and a false alarm, so {metric} "
                "would only count errors. Pass positive, the class whose errors it prices."
            )
        if reads_classes and "threshold" not in arguments:
            arguments |= {"prediction": estimator.predict(inputs)}
        else:
            if "threshold" in arguments and not hasattr(estimator, "predict_proba"):
                raise Error(
                    f"threshold is a probability, and {type(estimator).__name__} has no "
                    "predict_proba. Drop it, or wrap the estimator in CalibratedClassifierCV."
                )
            _refuse_unseen(arguments["label"], classes)
            arguments = _scores(estimator, inputs, metric, classes) | arguments
        if has_positive or is_averaged:
            return floats.metric(self.metric, **arguments)
        try:
            positive = classes[positive_position(classes, None, True)]
        except Error as unnamed:
            return self._with_either_positive(classes, arguments, unnamed)
        return floats.metric(self.metric, **arguments, positive=positive)

    def _with_either_positive(
        self, classes: list[Any], arguments: dict[str, Any], unnamed: Error
    ) -> float:
        """The order of the labels never chooses the positive class, but many metrics need none."""
        first, second = (floats.metric(self.metric, **arguments, positive=c) for c in classes)
        if math.isclose(first, second, abs_tol=1e-9) or (math.isnan(first) and math.isnan(second)):
            return second
        raise unnamed

    # These methods tell scikit-learn to pass sample weights, with metadata routing or without.

    def _accept_sample_weight(self) -> bool:
        return True

    def set_score_request(self, *, sample_weight: bool | str | None = True) -> "Scorer":
        self.weights = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=repr(self))
        request.score.add_request(param="sample_weight", alias=self.weights)
        return request


def _refuse_unseen(labels: Any, classes: list[Any]) -> None:
    held = as_series(labels).unique(maintain_order=True).drop_nulls().to_list()
    if unseen := [label for label in held if label not in classes and label == label]:
        raise Error(
            f"The model has no score for {listed(unseen)}, as it was fitted on {listed(classes)}. "
            "Split the cases so that each class is in the training set, as StratifiedKFold does."
        )


def _scores(estimator: Any, inputs: Any, metric: Metric, classes: list[Any]) -> dict[str, Any]:
    """Returns the arguments that hold the estimator's score for each class."""
    has_probabilities = hasattr(estimator, "predict_proba")
    # Probabilities that round to 0 or 1 would tie, where the margins behind them do not.
    prefers_margins = len(classes) == 2 and metric.family == "ranking"
    if has_probabilities and not (prefers_margins and hasattr(estimator, "decision_function")):
        return {"score": estimator.predict_proba(inputs), "classes": classes}
    reads_probabilities = (
        metric.uses("probability") or metric.needs_odds or needs_probabilities(metric)
    )
    if reads_probabilities or not hasattr(estimator, "decision_function"):
        raise Error(f"{metric} needs predict_proba, which {type(estimator).__name__} lacks.")
    margins = estimator.decision_function(inputs)
    if len(classes) > 2:
        settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
        if any(k.endswith("decision_function_shape") and v == "ovo" for k, v in settings.items()):
            raise Error('These margins are of pairs of classes. Set decision_function_shape="ovr".')
        return {"score": margins, "classes": classes, "logits": False}
    at_zero = {"threshold": 0.0} if metric.needs_threshold else {}
    return {
        "score": dict(zip(classes, (-margins, margins), strict=True)),
        "logits": False,
        **at_zero,
    }
