"""The verbs. Each checks its arguments and returns a Call, which holds the planner of its query."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqleval.arguments import declared
from sqleval.errors import Error, suggest_term
from sqleval.planning.call import Call
from sqleval.planning.inputs.joined import Joined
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
    known = declared(VERBS[verb]).keys()
    for argument in arguments.keys() - known:
        raise Error(f'{verb} has no argument "{argument}". {suggest_term(argument, known)}')
    source = args[0] if args else arguments.get("source")
    if isinstance(source, Joined):
        arguments |= {k: v for k, v in source.options.items() if arguments.get(k) is None}
    return replace(VERBS[verb](*args, **arguments), given={"verb": verb, **arguments})
