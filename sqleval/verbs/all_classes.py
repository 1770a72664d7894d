"""The metrics of all the classes at once, for a verb that otherwise takes one class at a time.

With `average`, a call's metrics are those of `evaluate_multiclass`. Without it, class scores go
class by class. But each of ten classes has an accuracy near 90% against the rest, whatever the
model does. So `accuracy` and its like are still taken of all the classes, with a NULL class.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from sqleval import catalog
from sqleval.arguments import as_list, one_of
from sqleval.catalog import Chosen, Metric, Metrics
from sqleval.errors import Error
from sqleval.groupings import EachClass
from sqleval.ir.expressions import literal, sql
from sqleval.ir.graph import Relation, union
from sqleval.planning.averaging import Average
from sqleval.planning.class_measure import ClassMeasure
from sqleval.planning.each_model import each_model
from sqleval.planning.inputs import classes
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.models import Indicators
from sqleval.planning.intervals.pairs import turned
from sqleval.planning.plan import Objection, Plan
from sqleval.planning.settings import DEFAULT_THRESHOLD, Settings
from sqleval.verbs import multiclass
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import Arguments

Averaged = Annotated[
    Average, "For many classes: how they are combined, with the metrics of evaluate_multiclass."
]
Build = Callable[[ClassMeasure, Relation], Relation]


def refuse_with_average(average: Any, **arguments: Any) -> None:
    """Refuses the arguments that single out one class, if the call has an average."""
    if one_of("average", average, Average) is None:
        return
    for name in (name for name, value in arguments.items() if value is not None):
        raise Error(f"{name} is for one class, and with average the highest score wins. Drop one.")


@dataclass(frozen=True)
class AllClasses:
    """This holds a call's metrics of all the classes. With none, it plans nothing."""

    chosen: Chosen = ()
    average: Average = None  # None if the call's other metrics go class by class
    named: classes.Classes = ()  # with an average, the classes of the scores
    demands_probabilities: bool = False

    @classmethod
    def averaged(
        cls, chosen: Chosen, average: Average, shared: Arguments, reason: str | None
    ) -> Self:
        """Takes all of a call's metrics. `reason` says why its scores must be probabilities."""
        named = multiclass.named_classes(
            {**shared, "score": None}, as_list(shared.get("classes")) or None
        )
        return cls(chosen, average, named, bool(reason))

    @classmethod
    def parted(cls, chosen: Chosen, shared: Arguments) -> tuple[Chosen, Self]:
        """Returns the metrics that are taken class by class, and then the others."""
        has_classes = any(isinstance(key, EachClass) for key in as_list(shared.get("by")))
        if not has_classes or isinstance(shared.get("label"), Indicators):
            return chosen, cls()
        at_once = catalog.of_all_classes()
        multiclass.refuse_mixed_formulas(chosen, at_once)
        return (
            tuple((name, metric) for name, metric in chosen if metric.name not in at_once),
            cls(tuple((name, at_once[m.name]) for name, m in chosen if m.name in at_once)),
        )

    def find(self, metric: Metric) -> Metric | None:
        """Returns the metric as it is taken of all the classes, or None if it is not."""
        return next((own for _, own in self.chosen if own.stem == metric.stem), None)

    def shared(self, shared: Arguments, others: Chosen) -> Any:
        """Returns the call's arguments, which need no `logits` if only the order is read."""
        only_order = all(map(multiclass.reads_only_order, metrics_of(self.chosen)))
        return (
            multiclass.by_highest_score(shared)
            if self.chosen and only_order and not others
            else shared
        )

    def _each_model(self, inputs: Inputs) -> Iterator[tuple[Inputs, Relation]]:
        """Yields each model's inputs as `evaluate_multiclass` has them, and its observations."""
        by = inputs.by[:-1] if inputs.has_class_key else inputs.by
        for own in each_model(replace(inputs, by=by, classes=())):
            yield own, classes.observe(own, self.named or inputs.classes)

    def of_each_model(self, inputs: Inputs, settings: Settings, build: Build) -> Relation:
        """Stacks what `build` makes of each model's observations, under the call's own keys."""
        settings = replace(settings.without_budget(), threshold=DEFAULT_THRESHOLD)
        no_class = {inputs.keys[-1]: sql("null::bigint")} if inputs.has_class_key else {}
        parts = []
        for number, (own, rows) in enumerate(self._each_model(inputs)):
            measure = ClassMeasure(own, metrics_of(self.chosen), settings, self.average or "macro")
            found = build(measure, rows)
            keys = no_class | ({"model": literal(number)} if len(inputs.models) > 1 else {})
            parts.append(found.add("all_classes", keys, keys=()))
        stacked = union(*parts) if len(parts) > 1 else parts[0]
        return stacked.keyed([*found.keys, *keys])

    def audited(self, inputs: Inputs, plan: Plan) -> Plan:
        """Returns a plan that audits observations of many classes, for a call with `average`."""
        objections: tuple[Objection, ...] = ()
        for own, rows in self._each_model(inputs):
            for side in [rows, turned(rows)] if inputs.get("baseline") else [rows]:
                objections += multiclass.objections_to(
                    own, side, self.named, self.demands_probabilities
                )
        rows = self.of_each_model(inputs, Settings(), lambda _, rows: rows)
        audits = classes.extreme_spellings(inputs) | multiclass.extreme_scores(inputs)
        return replace(plan, rows=rows, objections=objections, ranks=False, audits=audits)


NO_CLASSES = AllClasses()


def select(
    metrics: Metrics,
    shared: Arguments,
    average: Average,
    of_each_class: Callable[[], tuple[Chosen, str | None]],
) -> tuple[Chosen, AllClasses, str | None]:
    """Returns the metrics of each class, those of all the classes, and why they need probabilities.

    `of_each_class` selects the metrics of a call that has no average, as `suitability.select` does.
    """
    if average is None:
        chosen, reason = of_each_class()
        return *AllClasses.parted(chosen, shared), reason
    chosen = multiclass.choose(metrics, shared, average)
    reason = multiclass.demand(() if metrics is None else chosen, shared)
    return (), AllClasses.averaged(chosen, average, shared, reason), reason


def stacked(*parts: Relation | None) -> Relation:
    """Stacks the rows of the classes and those of all the classes. A call may lack either."""
    first, *rest = filter(None, parts)
    return union(first, *rest) if rest else first
