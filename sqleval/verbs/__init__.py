"""The verbs. Each checks its arguments and returns a Call, which holds the planner of its query."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from sqleval.arguments import declared, is_by_class
from sqleval.errors import Error, refuse_unknown, suggest_term
from sqleval.planning.call import Call
from sqleval.planning.inputs.joined import Joined
from sqleval.planning.inputs.models import Indicators
from sqleval.planning.settings import DEFAULT_THRESHOLD
from sqleval.verbs import (
    bands,
    best_threshold,
    calibration,
    check,
    compare,
    confusion,
    contrast,
    curves,
    drift,
    estimate,
    evaluate,
    explain,
    gains,
    mistakes,
    multiclass,
    multilabel,
    overlap,
    recalibrate,
    rules,
    summarize,
    tally,
)

_ALL: list[Callable[..., Call]] = [
    evaluate.evaluate,
    confusion.confusion,
    curves.sweep,
    curves.roc_curve,
    curves.pr_curve,
    best_threshold.best_threshold,
    gains.gains,
    calibration.calibration,
    compare.compare,
    summarize.summarize,
    contrast.contrast,
    explain.explain,
    bands.bands,
    drift.drift,
    multiclass.evaluate_multiclass,
    multilabel.evaluate_multilabel,
    mistakes.mistakes,
    overlap.overlap,
    estimate.estimate,
    rules.rules,
    recalibrate.recalibrate,
    check.check,
    tally.tally,
]
VERBS: dict[str, Callable[..., Call]] = {verb.__name__: verb for verb in _ALL}
DEFAULT_VERB = evaluate.evaluate.__name__  # --help lists it first, and `sqleval sql` assumes it.


def prepare(verb: str, /, *args: Any, **arguments: Any) -> Call:
    """Calls the verb of that name, and returns its Call with the arguments recorded in `given`."""
    if verb not in VERBS:
        raise Error(f'No verb "{verb}". {suggest_term(str(verb), VERBS)}')
    refuse_unknown(verb, arguments, declared(VERBS[verb]))
    source = args[0] if args else arguments.get("source")
    if isinstance(source, Joined):
        arguments |= {k: v for k, v in source.options.items() if arguments.get(k) is None}
    if isinstance(label := arguments.get("label"), list | tuple) and len(label) == 1:
        (arguments["label"],) = label
    given = {"verb": verb, **arguments}
    # What is given for each class gets its final form once the source has been looked at.
    if isinstance(label := arguments.get("label"), Mapping | list | tuple):
        arguments["label"] = Indicators("label", tuple(_columns_of(label)))
    if is_by_class(arguments.get("threshold")):
        arguments["threshold"] = DEFAULT_THRESHOLD
    return replace(VERBS[verb](*args, **arguments), given=given)


def _columns_of(label: Any) -> Iterable[Any]:
    if not label:
        raise Error("label is empty. Name a column, or one for each tag.")
    if not isinstance(label, Mapping) and any(isinstance(each, Mapping) for each in label):
        raise Error("label names a tag twice. It takes one column for each.")
    return label.values() if isinstance(label, Mapping) else label
