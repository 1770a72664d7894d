"""Decides which metrics a call's arguments allow, whatever the data."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqleval import catalog
from sqleval.catalog import COUNTS, Chosen, Metric, Metrics
from sqleval.errors import Error
from sqleval.planning.result import Result
from sqleval.verbs.traits import Arguments

AT_A_THRESHOLD = ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc", "lift")


def select(
    metrics: Metrics,
    shared: Arguments,
    threshold: object,
    default: Iterable[str],
    top: Any = None,
    is_priced: bool = False,
) -> tuple[Chosen, str | None]:
    """Returns the metrics to compute, and the reason why they need probabilities, if they do.

    What does not suit the scores is NULL in the default set, and an error only when it is named.
    A call that `is_priced` also gets the metric cost.
    """
    if shared.get("prediction") is not None:
        default = [name for name in default if catalog.find(name).family == "threshold"]
    known = catalog.builtin() | (cost({}) if is_priced else {})
    if not (chosen := catalog.choose(metrics, default, known)):
        raise Error("metrics is empty. Name some, or leave it out for the default set.")
    priced = cost(dict(chosen)) if is_priced else {}
    named = [] if metrics is None else [metric for _, metric in chosen]
    reason = demand([*named, *priced.values()], shared, threshold, top)
    return tuple((dict(chosen) | priced).items()), reason


def cost(others: Mapping[str, Metric]) -> dict[str, Metric]:
    """Returns the metric that cost_fp and cost_fn add, unless a formula has taken its name."""
    if "cost" in others and others["cost"].custom:
        raise Error(
            'cost_fp and cost_fn add a metric called "cost". Give your formula another name.'
        )
    return catalog.read("cost")


def demand(
    metrics: Iterable[Metric], shared: Arguments, threshold: object, top: Any = None
) -> str | None:
    """Refuses metrics that these arguments can never give, and says why any need probabilities."""
    has_predictions, lower = (
        shared.get("prediction") is not None,
        shared.get("direction") == "lower",
    )
    if has_predictions and threshold is not None:
        raise Error("threshold applies to a score, and prediction is already a class. Drop one.")
    if has_predictions and top is not None:
        raise Error("top ranks cases by their scores, and prediction holds classes. Pass score.")
    reasons: list[str] = []
    for metric in metrics:
        at_default = (
            metric.needs_threshold and threshold is None and top is None and not has_predictions
        )
        if top is not None and metric.needs_odds:
            raise Error(f"{metric} prices errors by the threshold. Pass threshold instead of top.")
        if has_predictions and (metric.needs_odds or metric.family not in ("threshold", "cost")):
            raise Error(f"{metric} needs scores, and prediction holds classes. Pass score instead.")
        if lower and (metric.needs_odds or metric.uses("probability")):
            raise Error(
                f'{metric} needs probabilities of the positive class, but direction="lower". '
                "Pass a column of such probabilities as score."
            )
        if metric.uses("probability"):
            refuse_unscored_last(shared, str(metric))
        if lower and at_default:
            raise Error(
                f'With direction="lower" {metric} has no default threshold. Pass threshold.'
            )
        if metric.uses("probability"):
            advice = "Use ranking metrics, such as roc_auc. For logits, pass logits=True."
            reasons.insert(0, f"{metric} needs probabilities, from 0 to 1. {advice}")
        elif at_default:
            reasons.append(
                f"The default threshold, 0.5, is for probabilities. Pass threshold for {metric}."
            )
    return reasons[0] if reasons else None


def empty_defaults(arguments: Arguments) -> str:
    """Says which of the usual default metrics are empty when scores are not probabilities."""
    empty = "log_loss and brier are empty."
    if not chooses_cut(arguments):
        empty += " So are the metrics at a threshold, until you pass threshold."
    return empty


def chooses_cut(arguments: Arguments) -> bool:
    """Whether a call says where to flag, by a threshold or by a budget."""
    return arguments.get("threshold") is not None or arguments.get("top") is not None


def refuse_unscored_last(shared: Arguments, what: str) -> None:
    if shared.get("unscored") == "last":
        raise Error(
            f'{what} needs a probability for each case, and unscored="last" gives only a rank. '
            "Drop it, or fill in a probability with raw()."
        )


def untested(arguments: Arguments, result: Result) -> Iterator[str]:
    """Names the metrics that have a difference but never a p-value, as a blank says nothing."""
    import polars as pl

    rows = result.frame.drop_nulls("difference")
    if "metric" not in rows.columns:
        rows = rows.with_columns(metric=pl.lit(str(arguments.get("metric", "roc_auc"))))
    # Under a budget, the shares flagged are equal, and need no test.
    rows = rows.filter(pl.col("difference").ne(0).any().over("metric"))
    tests = rows.group_by("metric", maintain_order=True).agg(pl.col("p_adjusted").count())
    if never := tests.filter(p_adjusted=0)["metric"].to_list():
        yield f"There is no test of {', '.join(never)} here, so a difference in it may be chance."


def needs_label(chosen: Chosen) -> bool:
    return any(metric.needs_label for _, metric in chosen)


def with_counts(metrics: Metrics) -> Chosen:
    """Returns the four counts, and then the metrics asked for or the usual ones at a threshold."""
    return tuple(dict(catalog.choose(COUNTS, ()) + catalog.choose(metrics, AT_A_THRESHOLD)).items())


def demand_at_any_threshold(chosen: Chosen, shared: Arguments) -> None:
    """Refuses metrics that are not functions of the confusion matrix."""
    if shared.get("prediction") is None:  # With a prediction, the Call itself refuses.
        demand((metric for _, metric in chosen), shared, threshold=0.0)
    for name, metric in chosen:
        if metric.family != "threshold":
            raise Error(
                f"{name} does not depend on the threshold, so it cannot be used here. "
                "Use a metric of the confusion matrix, such as f1, or get it from evaluate."
            )


def metrics_of(chosen: Chosen) -> tuple[Metric, ...]:
    return tuple(dict.fromkeys(metric for _, metric in chosen))
