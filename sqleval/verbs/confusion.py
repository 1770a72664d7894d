"""confusion: how many cases of each class got each prediction."""

from dataclasses import replace
from typing import Any, Unpack

from sqleval import catalog, limits
from sqleval.arguments import Settings, Shared, Threshold
from sqleval.audit import BadLabels
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.labels import Coding
from sqleval.measure import needs_probabilities, refuse_unfit
from sqleval.observations import observe
from sqleval.plan import Job, Output, Plan, count_type, keep
from sqleval.relation import union
from sqleval.tree import column, literal, sql
from sqleval.verbs import verb
from sqleval.verbs.evaluate import default_threshold
from sqleval.verbs.multiclass import class_cells, class_job, class_objections, class_rows


@verb
def confusion(source: Any, *, threshold: Threshold = None, **shared: Unpack[Shared]) -> Job:
    """The confusion matrix of any number of classes, in a row per cell."""
    settings = Settings(threshold)
    if isinstance(shared.get("score"), dict):
        if threshold is not None:
            raise Error(
                "With a score per class the highest wins, so there is no threshold. Drop it."
            )
        return class_job(source, shared, _plan_classes)

    def any_classes(error: Error | None) -> Job | None:
        open_ended = shared.get("prediction") is not None and shared.get("positive") is None
        if open_ended and threshold is None and isinstance(error, BadLabels | None):
            return class_job(source, shared, _plan_classes)
        return None

    return Job(source, shared, plan_binary, (settings,), fallback=any_classes)


def _outputs(data: Data) -> list[Output]:
    return [
        ("actual", "actual", "label"),
        ("predicted", "predicted", "label"),
        ("n", "n", count_type(data)),
    ]


def plan_binary(data: Data, settings: Settings) -> Plan:
    count = replace(catalog.find("tp"), name="confusion")
    refuse_unfit(data, [count], settings)
    rows = observe(data)
    totals = rows.stage("confusion", flagged=sql("score >= $cut", cut=data.cut(settings.cut)))

    # The classes are shown as the label spells them, or as it would if one never occurs.
    coding = Coding([data.label, *data.predictions], match_case=data.match_case)
    named = 1 if data.positive is None else data.positive
    yes = (
        coding.constant(named)
        if coding.numeric
        else literal(str(named).replace("1", "yes", named == 1))
    )
    no = literal(int(yes.this == "0") if coding.numeric else "no" if named == 1 else f"not {named}")
    if data.label.kind is None and data.positive is None:
        yes, no = literal(1), literal(0)
    else:
        spelling = "coalesce(min(label_spelled) filter (where $class), $otherwise)"
        spelled = {
            "yes_spelled": sql(spelling, otherwise=yes, **{"class": column("y")}),
            "no_spelled": sql(spelling, otherwise=no, **{"class": sql("not y")}),
        }
        totals = totals.add(
            "spelled",
            join=rows.select("spellings", spelled, keys=(), group=()),
            columns={name: name for name in spelled},
        )
        yes, no = map(column, spelled)
    cells = {
        "actual": [no, no, yes, yes],
        "predicted": [no, yes, no, yes],
        "n": [column(c) for c in ("tn", "fp", "fn", "tp")],
    }
    result = keep(totals.spread("cell", cells, 4), _outputs(data))
    reason = default_threshold("confusion") if needs_probabilities(data, count, settings) else None
    return Plan(result, _outputs(data), rows, ("actual", "predicted"), reason, unguarded=True)


def _plan_classes(data: Data, classes: tuple[Any, ...] | None) -> Plan:
    rows = class_rows(data, classes)
    cells, names = class_cells(rows, classes)
    # Past the limit the grid stays empty, and the audit refuses the call.
    few = names.add("sized", {"n_classes": "sum(1.0) over ()"}).add(
        "few", where=sql("n_classes <= $most", most=limits.LIMITS["classes"])
    )
    actual = few.select("actual_classes", {"label": "code", "actual": "spelled"})
    guess = few.select("guessed_classes", {"guess": "code", "predicted": "spelled"})
    groups = rows.select("groups", {"n_rows": "sum(1.0)"}, group=())
    grid = groups.select("rows_of_grid", {"label": "label", "actual": "actual"}, join=actual)
    grid = grid.add("grid", {"guess": "guess", "predicted": "predicted"}, join=guess)
    values = {
        "actual": "max(actual)",
        "predicted": "max(predicted)",
        "n": "coalesce(sum(amount), 0.0)",
    }
    result = union(grid, cells).select("cells", values, group=["label", "guess"])
    outputs = _outputs(data)
    return Plan(
        keep(result, outputs),
        outputs,
        rows,
        ("actual", "predicted"),
        objections=class_objections(data, cells, names),
        ranks=False,
    )
