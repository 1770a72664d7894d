"""mistakes: the cases about which the model was most sure, and wrong."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import limits
from sqleval.arguments import Keys, Per, Shared, Threshold, Top, as_list, whole
from sqleval.ir.expressions import column, sql
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs import classes, observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals.influences import with_flag
from sqleval.planning.places import place, sortable
from sqleval.planning.plan import Output, Plan, Planner
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps import budgets
from sqleval.verbs.confusion import AnyClasses, by_number_of_classes
from sqleval.verbs.traits import ONE_MODEL, Traits


@Traits(
    example=f"{ONE_MODEL} --threshold 0.2 --keep id,region",
    class_scores="either",
    numbers_arrays_in="keep",
)
def mistakes(
    source: Any = None,
    *,
    n: Annotated[int, "How many errors of each kind to give in each group."] = 20,
    keep: Annotated[Keys | None, "Columns to show beside each case, such as its ID."] = None,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    **shared: Unpack[Shared],
) -> Call:
    """The most confident errors of each kind, in a row per case, with the worst first.

    Columns, after the groups:
        kind: false_alarm or miss. With many classes, predicted takes its place.
        label, score: The case's own. With many classes, the score is the predicted class's.
        <keep>: The columns that were asked for. Arrays add row, which counts from 0.

    >>> table = sqleval.mistakes(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", threshold=0.2,
    ...     n=2, keep="field",
    ... )
    >>> table["kind"].to_list()
    ['false_alarm', 'false_alarm', 'miss', 'miss']
    """
    limits.check("cases of each kind", n := whole("n", n, least=1))
    settings = Settings.checked(threshold, top=top, per=per)
    # The label is read a second time, as a key, so that it is shown as the source holds it.
    there = [*as_list(shared.get("by")), *(n for n in ("label", "score") if shared.get(n) == n)]
    shown = [*as_list(shared.get("label")), *(key for key in as_list(keep) if key not in there)]
    return by_number_of_classes(
        source,
        shared,
        settings,
        Errors(n, settings),
        lambda named: WrongGuesses(n, named),
        splits=shown,
    )


@dataclass(frozen=True)
class Errors(Planner):
    """Plans the false alarms and the misses of a binary problem."""

    n: int
    settings: Settings

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        flags = observations.flagged(inputs, rows, self.settings.cut)
        errors = with_flag(budgets.spend(inputs, flags, self.settings.budget)).stage(
            "mistakes/errors", has_scores=bool(inputs.scores), lower=inputs.lower
        )
        outputs = [Output("kind", "kind", "text", role="row"), *_case_outputs(inputs)]
        has_cut = bool(inputs.predictions) or self.settings.threshold_given
        return Plan(
            _worst(inputs, errors, self.n),
            outputs,
            rows,
            order=("kind", "place"),
            needs_probabilities=not has_cut,
        )


@dataclass(frozen=True)
class WrongGuesses(Planner):
    """Plans the errors among many classes, whose kind is the class that was predicted."""

    n: int
    named: classes.Classes = ()

    def observe(self, inputs: Inputs) -> Relation:
        return classes.observe(inputs, self.named)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        errors = rows.stage(
            "mistakes/wrong_guesses",
            score=column("highest" if self.named else "score"),
            has_scores=bool(self.named),
            lower=inputs.lower,
        )
        spelled = classes.spelling(inputs, self.named, column("guess"), column("guess_spelled"))
        worst = _worst(inputs, errors, self.n).add("predictions", {"predicted": spelled})
        outputs = [Output("predicted", "predicted", "label", role="row"), *_case_outputs(inputs)]
        # The classes are validated as they are for the confusion matrix.
        audited = AnyClasses(self.named).plan(inputs, rows)
        order = ("-score", "kind", "place")
        return replace(audited, result=worst, outputs=outputs, order=order, grid=())


def _worst(inputs: Inputs, errors: Relation, n: int) -> Relation:
    """Keeps the `n` errors of each `kind` that have the highest `score`.

    The columns that are shown settle a tie, so that each run gives the same cases.
    """
    label, *kept = inputs.split_keys
    order = place("score desc", *sortable(inputs, [*kept, label]))
    places = errors.keyed([*errors.keys, "kind"]).add("places", {"place": order})
    is_among_them = sql("place <= $n", n=n)
    return inputs.strategy.windows(places).add("worst", where=is_among_them, keys=errors.keys)


def _case_outputs(inputs: Inputs) -> list[Output]:
    label, *kept = inputs.split_keys
    is_narrow = not inputs.logits and {score.kind for score in inputs.scores} == {"float32"}
    return [
        Output("label", label, "key", role="row"),
        Output("score", "shown_score", "stored_score" if is_narrow else "float"),
        *(Output(inputs.columns[key].title, key, "key", role="row") for key in kept),
    ]
