"""confusion: how many cases of each class got each prediction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from sqleval import catalog, limits
from sqleval.arguments import Per, Shared, Threshold, Top
from sqleval.errors import BadLabels, Error
from sqleval.ir.expressions import Parameter, column, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, union
from sqleval.planning.call import Call
from sqleval.planning.confusion import totals as group_totals
from sqleval.planning.inputs import classes, observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.models import Indicators
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.plan import Plan, Planner, as_outputs
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps import budgets
from sqleval.verbs import suitability
from sqleval.verbs.multiclass import by_highest_score, named_classes
from sqleval.verbs.traits import ONE_MODEL, Arguments, Traits

OUTPUTS = as_outputs("label", "actual", "predicted") + as_outputs("count", "n")
ORDER = ("actual", "predicted")


@Traits(example=f"{ONE_MODEL} --threshold 0.2", class_scores="either")
def confusion(
    source: Any = None,
    *,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    **shared: Unpack[Shared],
) -> Call:
    """The confusion matrix of any number of classes, in a row per cell.

    Columns, after the groups:
        actual, predicted: The cell's classes.
        n: Its cases, weighted.

    >>> table = sqleval.confusion(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", threshold=0.2
    ... )
    >>> table.rows()
    [(0, 0, 10874), (0, 1, 526), (1, 0, 360), (1, 1, 240)]
    """
    settings = Settings.checked(threshold, top=top, per=per)
    return by_number_of_classes(source, shared, settings, TwoClasses(settings), AnyClasses)


def by_number_of_classes(
    source: Any,
    shared: Arguments,
    settings: Settings,
    of_two: Planner,
    of_many: Callable[[classes.Classes], Planner],
    splits: Sequence[Any] = (),
) -> Call:
    """Returns a call of the planner `of_two`, or of `of_many` if there prove to be more classes."""
    singles_one_out = settings.threshold_given or shared.get("positive") is not None
    if isinstance(shared.get("score"), Mapping) and not singles_one_out:
        planner = of_many(named_classes(shared))
        return Call(source, by_highest_score(shared), planner, "classes", splits=splits)

    def any_classes(error: Error | None) -> Call | None:
        open_ended = shared.get("prediction") is not None and shared.get("positive") is None
        has_tags = isinstance(label := shared.get("label"), Indicators) and label.classes
        if open_ended and not has_tags and isinstance(error, BadLabels | None):
            return Call(source, shared, of_many(()), "classes", splits=splits)
        return None

    reason = suitability.demand([catalog.find("tp")], shared, settings.threshold, settings.top)
    return Call(
        source,
        shared,
        of_two,
        splits=splits,
        settings=settings,
        probabilities=reason,
        fallback=any_classes,
    )


@dataclass(frozen=True)
class TwoClasses(Planner):
    """Plans the four cells of a binary problem."""

    settings: Settings

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        if not (budget := self.settings.budget):
            flags = flagged(inputs, rows, self.settings.cut)
        else:
            flags = budgets.spend(inputs, rows, budget)
        totals: Relation = group_totals(flags, pro_rata=budget is not None)
        yes, no = literal(1), literal(0)
        if inputs.label.kind or inputs.positive is not None:
            totals = totals.join(rows.select("spellings", _spellings(inputs), keys=(), group=()))
            yes, no = column("yes_spelled"), column("no_spelled")
        cells = {
            "actual": [no, no, yes, yes],
            "predicted": [no, yes, no, yes],
            "n": [column(count) for count in ("tn", "fp", "fn", "tp")],
        }
        has_cut = bool(inputs.predictions) or self.settings.threshold_given
        needs = sql("not $has_cut", has_cut=has_cut)
        outputs = [*OUTPUTS[:-1], *as_outputs("float", "n")] if budget else OUTPUTS
        return Plan(totals.unpivot("cell", cells), outputs, rows, ORDER, needs_probabilities=needs)


def _spellings(inputs: Inputs) -> dict[str, Expr]:
    """Returns SQL for each class as the label spells it, or as it would if that class occurred."""
    coding, positive = observations.binary_coding(inputs), inputs.positive
    if coding.numeric:
        yes = coding.constant(positive)
        no = literal(1 if yes == literal(0) else 0)
    elif positive is None or positive == 1:
        yes, no = literal("yes"), literal("no")
    else:
        yes = literal(positive if isinstance(positive, Parameter) else str(positive))
        no = sql("'not ' || $yes", yes=yes)
    spelling = "coalesce(min(label_spelled) filter (where {}), $otherwise)"
    return {
        "yes_spelled": sql(spelling.format("y"), otherwise=yes),
        "no_spelled": sql(spelling.format("not y"), otherwise=no),
    }


@dataclass(frozen=True)
class AnyClasses(Planner):
    """Plans a cell for each pair of classes, whether they are `named` or found in the data."""

    named: classes.Classes = ()

    def observe(self, inputs: Inputs) -> Relation:
        return classes.observe(inputs, self.named)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        cells = rows.stage("classes/cells")
        names = classes.class_names(inputs, cells, self.named)
        # Past the limit the grid stays empty, and the call is refused.
        few = names.add("sized", {"n_classes": "sum(1.0) over ()"}).add(
            "few", where=sql("n_classes <= $most", most=limits.LIMITS["classes"])
        )
        actual = few.select("actual_classes", {"label": "code", "actual": "spelled"})
        guessed = few.select("guessed_classes", {"guess": "code", "predicted": "spelled"})
        grid = rows.select("groups", {"n_rows": "sum(1.0)"}, group=()).join(actual).join(guessed)
        values = {
            "actual": "max(actual)",
            "predicted": "max(predicted)",
            "n": "coalesce(sum(amount), 0.0)",
        }
        result = union(grid, cells).select("matrix", values, group=["label", "guess"])
        objections = classes.objections(inputs, cells, names)
        return Plan(
            result,
            OUTPUTS,
            rows,
            ORDER,
            objections=objections,
            ranks=False,
            audits=classes.extreme_spellings(inputs),
            grid=(actual, actual),
        )
