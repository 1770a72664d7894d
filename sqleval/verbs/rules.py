"""rules: which value of a column, or which few together, best predicts the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Annotated, Any, Unpack

from sqleval import catalog, limits
from sqleval.arguments import Across, Beta, Depth, Outcomes, whole
from sqleval.catalog import Chosen, Metric, Metrics, requirements
from sqleval.errors import Error
from sqleval.ir.expressions import column, pick, sql
from sqleval.ir.graph import Relation, passed
from sqleval.planning.call import Call
from sqleval.planning.formulas import with_metrics
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.places import place
from sqleval.planning.plan import Plan, Planner, Probe, as_outputs, metric_outputs
from sqleval.planning.result import Result
from sqleval.planning.segments import segments
from sqleval.planning.segments.grouping_sets import SET
from sqleval.planning.settings import Settings
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import Arguments, Traits

DEFAULT = ("consistency", "coverage", "lift", "balanced_accuracy", "mcc")
SUMS = ("pos", "neg", "pos_square", "neg_square", "pos_cases", "neg_cases")
TESTED = ("tp_cases", "fp_cases", "fn_cases", "tn_cases", "statistic", "n_tried")


def _notices(arguments: Arguments, result: Result) -> Iterator[str]:
    if result.frame.is_empty():
        yield "No rule flags as many cases as min_n."
    elif not (result.frame["p_adjusted"] < 0.05).any():
        yield "Among so many rules, these could all be chance: no p_adjusted is under 0.05."


@Traits(example="cases.csv --label outcome --across funded,urban,trained", result_notices=_notices)
def rules(
    source: Any = None,
    *,
    across: Across = None,
    depth: Depth = 2,
    maximize: Annotated[str | Metric, "The metric or formula that ranks the rules."] = (
        "balanced_accuracy"
    ),
    min_n: Annotated[int, "Leave out rules that flag fewer cases than this."] = 1,
    n: Annotated[int, "How many rules to give in each group."] = 20,
    metrics: Metrics = None,
    beta: Beta = 1.0,
    **shared: Unpack[Outcomes],
) -> Call:
    """The simple rules that best predict the outcome. Each flags one segment, and needs no score.

    Columns, after the groups:
        across, segment: The rule's columns, and the values at which it flags a case.
        tp, fp, fn, tn: Its confusion matrix.
        <metric>: One for each metric.
        sufficient, necessary: Whether it has no false alarm, and whether it has no miss.
        p_adjusted: The one-sided p-value of its lift, corrected for all the rules tried.

    >>> table = sqleval.rules(
    ...     "fixtures/loans.parquet", label="defaulted", across=["country", "channel", "age"]
    ... )
    >>> table.height
    20
    """
    if shared.get("label") is None:
        raise Error('Name the column with the true outcome, as in label="outcome".')
    splits = segments.columns(across, depth)
    if shared["label"] in splits:
        raise Error("across holds the label, which would be the perfect rule. Leave it out.")
    chosen = dict(catalog.choose(catalog.COUNTS, ()) + catalog.choose(metrics, DEFAULT))
    name, goal = requirements.named(maximize, catalog.formulas_of(chosen.items()))
    if goal not in chosen.values():
        chosen[name] = goal
    for name, metric in chosen.items():
        if metric.family != "threshold" or metric.needs_odds:
            raise Error(
                f"{name} needs scores, and a rule only flags cases. "
                "Use a metric of the confusion matrix, such as f1."
            )
    planner = Rules(
        tuple(chosen.items()),
        goal,
        Settings.checked(beta=beta),
        min(int(depth), len(splits)),
        whole("min_n", min_n, least=0),
        whole("n", n, least=1),
    )
    return Call(source, shared, planner, "nothing", splits=splits)


@dataclass(frozen=True)
class Rules(Planner):
    chosen: Chosen
    goal: Metric
    settings: Settings
    depth: int
    min_n: int
    n: int

    def _column_sets(self, inputs: Inputs) -> list[tuple[int, ...]]:
        """Returns the sets of `contrast`, without the one that holds all the cases."""
        return segments.places(len(inputs.splits), self.depth)[1:]

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        inputs, values = segments.settled(inputs, probe, len(inputs.splits))
        sizes = (prod(len(values[i]) for i in chosen) for chosen in self._column_sets(inputs))
        limits.check("possible rules", sum(sizes))
        return self, inputs

    def in_plain_sql(self) -> Planner:
        """Without a probe, each value is a segment."""
        return self

    def observe(self, inputs: Inputs) -> Relation:
        return observations.without_a_model(inputs)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        column_sets = self._column_sets(inputs)
        candidates = self._distinct(inputs, self._counts(inputs, rows), column_sets)
        large = candidates.add("large", where=sql("tp_cases + fp_cases >= $n", n=self.min_n))
        tried = large.add("tried", {"n_tried": "sum(1.0) over ()"}, keys=())
        tests = tried.stage("rules/rule_tests", weighted=inputs.weighted).keyed(rows.keys)
        formulas = {m: self.settings.filled(m.tree, False) for m in metrics_of(self.chosen)}
        named = segments.with_names(
            with_metrics(tests, formulas), segments.names(inputs, column_sets)
        )
        # Of two rules that are as good but for rounding, the shorter comes first.
        merit = sql("coalesce(round_bits($x, 8193.0), '-inf'::double)", x=column(self.goal.column))
        ordered = named.add("merits", {"merit": merit, "spelled": "coalesce(segment, '')"})
        placed = ordered.add("places", {"place": place("merit desc", SET, "spelled")})
        outputs = as_outputs("text", "across", "segment", role="row") + metric_outputs(self.chosen)
        outputs += as_outputs("bool", "sufficient", "necessary") + as_outputs("p", "p_adjusted")
        return Plan(
            placed.add("best", where=sql("place <= $n", n=self.n)),
            outputs,
            rows,
            order=("place",),
            audit_columns=TESTED,
            ranks=False,
            test="fisher",
        )

    def _counts(self, inputs: Inputs, rows: Relation) -> Relation:
        """Returns each rule's confusion matrix, with the values that all of its cases share.

        `shared_<i>` is the i-th column's value if the cases have only one, and otherwise NULL.
        """
        sums = {name: f"sum({name})" for name in SUMS}
        cells = rows.select(
            "cells",
            passed(inputs.split_keys) | sums,
            where="score is not null",
            group=inputs.split_keys,
        )
        # The mark keeps a missing value apart from any text.
        texts = {
            f"shared_{i}": sql("coalesce('=' || $x, '')", x=source.as_text(column(key)))
            for i, (key, source) in enumerate(zip(inputs.split_keys, inputs.splits, strict=True))
        }
        sums |= {
            name: f"case when min({name}) = max({name}) then min({name}) end" for name in texts
        }
        cells = cells.add("texts", texts)
        sets = segments.sets(inputs, cells, self._column_sets(inputs))
        each = sets.at_once(cells, lambda split: split.select("segments", sums, group=()))
        return each.keyed([*rows.keys, SET]).stage("rules/rule_counts").keyed(rows.keys)

    def _distinct(
        self, inputs: Inputs, counts: Relation, column_sets: Sequence[tuple[int, ...]]
    ) -> Relation:
        """Leaves out each rule that flags the same cases as a shorter one.

        Two rules flag the same cases just if the cases of each share the same values.
        """
        if self.depth == 1:
            return counts
        shared = [f"shared_{i}" for i in range(len(inputs.splits))]
        sized = counts.add("sizes", {"size": pick(column(SET), list(map(len, column_sets)))})
        least = {"shortest": "min(size) over ()"}
        alike = sized.add("alike", least, keys=[*counts.keys, *shared])
        return alike.add("shortest_rules", where="size = shortest", keys=counts.keys)
