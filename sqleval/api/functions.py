"""The public functions, each of which runs a verb and returns a DataFrame."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ParamSpec

import polars as pl

from sqleval import catalog, verbs
from sqleval.api.arrays import as_lists, with_source
from sqleval.api.notices import Notices
from sqleval.api.recalibration import Recalibration
from sqleval.api.signatures import presented
from sqleval.arguments import as_list, declared
from sqleval.engines.running import run, run_with_outputs
from sqleval.errors import CheckFailed
from sqleval.planning.call import Call
from sqleval.planning.result import Result
from sqleval.verbs.check import failing, outcomes
from sqleval.verbs.traits import traits_of

P = ParamSpec("P")


def perform(call: Call) -> pl.DataFrame:
    return run(call, Notices(call.given))


def _prepared(verb: Callable[..., Call], /, *args: Any, **arguments: Any) -> Call:
    are_arrays = all(each is None for each in (*args, arguments.get("source")))
    if are_arrays and traits_of(verb).class_scores == "tags":
        arguments["label"] = as_lists(arguments.get("label"))
    source, arguments = with_source(verb.__name__, declared(verb), *args, **arguments)
    if are_arrays and (name := traits_of(verb).numbers_arrays_in) and "row" not in source.columns:
        source = source.with_columns(row=pl.int_range(pl.len()))
        arguments[name] = ["row", *as_list(arguments.get(name))]
    return verbs.prepare(verb.__name__, source, **arguments)


def _function(verb: Callable[P, Call]) -> Callable[P, pl.DataFrame]:
    """Makes the public function of a verb, with the verb's signature and help."""

    def function(*args: P.args, **arguments: P.kwargs) -> pl.DataFrame:
        return perform(_prepared(verb, *args, **arguments))

    return presented(function, f"sqleval.{verb.__name__}", verb.__doc__, declared(verb).values())


evaluate = _function(verbs.evaluate.evaluate)
confusion = _function(verbs.confusion.confusion)
sweep = _function(verbs.curves.sweep)
roc_curve = _function(verbs.curves.roc_curve)
pr_curve = _function(verbs.curves.pr_curve)
best_threshold = _function(verbs.best_threshold.best_threshold)
gains = _function(verbs.gains.gains)
calibration = _function(verbs.calibration.calibration)
compare = _function(verbs.compare.compare)
summarize = _function(verbs.summarize.summarize)
contrast = _function(verbs.contrast.contrast)
explain = _function(verbs.explain.explain)
bands = _function(verbs.bands.bands)
drift = _function(verbs.drift.drift)
evaluate_multiclass = _function(verbs.multiclass.evaluate_multiclass)
evaluate_multilabel = _function(verbs.multilabel.evaluate_multilabel)
mistakes = _function(verbs.mistakes.mistakes)
overlap = _function(verbs.overlap.overlap)
estimate = _function(verbs.estimate.estimate)
rules = _function(verbs.rules.rules)
check = _function(verbs.check.check)
tally = _function(verbs.tally.tally)


def in_full(verb: str, source: Any = None, **arguments: Any) -> pl.DataFrame:
    """Runs a verb, and returns its result with the columns whose role is "detail" too."""
    return with_outputs(verb, True, source=source, **arguments).frame


def with_outputs(verb: str, has_details: bool = False, /, *args: Any, **arguments: Any) -> Result:
    """Runs a verb, and returns its result with each column's role, for a table or a chart."""
    call = _prepared(verbs.VERBS[verb], *args, **arguments)
    if has_details:
        call = call.changed(with_details)
    return run_with_outputs(call, Notices(call.given))


def with_details(call: Call) -> Call:
    return replace(call, planner=call.planner.in_full())


def _fitting(verb: Callable[P, Call]) -> Callable[P, Recalibration]:
    def function(*args: P.args, **arguments: P.kwargs) -> Recalibration:
        call = _prepared(verb, *args, **arguments)
        return Recalibration(run_with_outputs(call, Notices(call.given)), arguments.get("score"))

    return presented(function, f"sqleval.{verb.__name__}", verb.__doc__, declared(verb).values())


recalibrate = _fitting(verbs.recalibrate.recalibrate)


def _asserting(verb: Callable[P, Call]) -> Callable[P, None]:
    def function(*args: P.args, **arguments: P.kwargs) -> None:
        """Runs `check` and raises an AssertionError that lists what failed. For use in tests.

        >>> sqleval.assert_check(
        ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", require="mcc > 0"
        ... )
        """
        __tracebackhide__ = True
        call = _prepared(verb, *args, **arguments)
        rows = outcomes(run_with_outputs(call, Notices(call.given)))
        statuses = failing(bool(arguments.get("strict")))
        if failed := [row for row in rows if row.status in statuses]:
            lines = [f"  {row.description}" for row in failed[:20]]
            raise CheckFailed("\n".join([f"{len(failed)} of {len(rows)} checks failed:", *lines]))

    return presented(function, "sqleval.assert_check", function.__doc__, declared(verb).values())


assert_check = _asserting(verbs.check.check)


def metrics() -> pl.DataFrame:
    """Returns the catalog, with a row for each built-in metric."""
    return pl.DataFrame([metric.entry for metric in catalog.everything()], infer_schema_length=None)
