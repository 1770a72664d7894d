"""Each verb's result as the command line lays it out, for a notebook or for print().

>>> shown = sqleval.show.evaluate(
...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", ci=0.95
... )
>>> shown.frame["roc_auc"].round(2).item()
0.85
"""

from collections.abc import Callable, Iterator
from typing import Any, ParamSpec

import polars as pl

from sqleval import verbs
from sqleval.api import functions
from sqleval.api.signatures import presented
from sqleval.arguments import declared
from sqleval.planning.call import Call
from sqleval.planning.result import Result
from sqleval.tables import html, layouts, text

P = ParamSpec("P")
FOR_ALL = "They are all in .frame."


class Shown:
    """A result that prints as the command's tables do, and that a notebook displays as HTML."""

    def __init__(self, verb: str, result: Result, arguments: dict[str, Any]) -> None:
        self._verb, self._result, self._arguments = verb, result, arguments

    @property
    def frame(self) -> pl.DataFrame:
        """The verb's own result, with every row and no rounding."""
        return self._result.without("detail").frame

    def __repr__(self) -> str:
        display = layouts.draw(self._verb, self._result, self._arguments)
        return text.as_text(display, FOR_ALL).removesuffix("\n")

    def _repr_html_(self) -> str:
        with text.room_for(html.ROOM):
            return html.as_html(layouts.draw(self._verb, self._result, self._arguments), FOR_ALL)


def _shown(verb: Callable[P, Call]) -> Callable[P, Shown]:
    name = verb.__name__

    def function(*args: P.args, **given: P.kwargs) -> Shown:
        # A layout reads the arguments again, which would find an iterator used up.
        arguments = {
            key: list(value) if isinstance(value, Iterator) and key != "source" else value
            for key, value in given.items()
        }
        result = functions.with_outputs(name, layouts.needs_details(name), *args, **arguments)
        return Shown(name, result, arguments)

    doc = f"Runs `sqleval.{name}`, and lays its result out as the command does."
    return presented(function, f"{__name__}.{name}", doc, declared(verb).values())


evaluate = _shown(verbs.evaluate.evaluate)
confusion = _shown(verbs.confusion.confusion)
sweep = _shown(verbs.curves.sweep)
roc_curve = _shown(verbs.curves.roc_curve)
pr_curve = _shown(verbs.curves.pr_curve)
best_threshold = _shown(verbs.best_threshold.best_threshold)
gains = _shown(verbs.gains.gains)
calibration = _shown(verbs.calibration.calibration)
compare = _shown(verbs.compare.compare)
summarize = _shown(verbs.summarize.summarize)
contrast = _shown(verbs.contrast.contrast)
explain = _shown(verbs.explain.explain)
bands = _shown(verbs.bands.bands)
drift = _shown(verbs.drift.drift)
evaluate_multiclass = _shown(verbs.multiclass.evaluate_multiclass)
evaluate_multilabel = _shown(verbs.multilabel.evaluate_multilabel)
mistakes = _shown(verbs.mistakes.mistakes)
overlap = _shown(verbs.overlap.overlap)
estimate = _shown(verbs.estimate.estimate)
rules = _shown(verbs.rules.rules)
recalibrate = _shown(verbs.recalibrate.recalibrate)
check = _shown(verbs.check.check)
tally = _shown(verbs.tally.tally)
