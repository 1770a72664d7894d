"""best_threshold: the observed score that is best for an objective, within constraints."""

import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

from sqleval import arguments, catalog, limits
from sqleval.arguments import Beta, CiMethod, CostFn, CostFp, Key, Shared
from sqleval.catalog import COUNTS, Chosen, Metric, Metrics, requirements
from sqleval.errors import Error
from sqleval.ir.expressions import (
    Flag,
    Items,
    Number,
    Parameter,
    all_of,
    column,
    fill,
    for_each,
    names,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed, steps, union
from sqleval.planning.call import Call
from sqleval.planning.combine import attach, merge
from sqleval.planning.formulas import at_threshold
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import bounds, matrices
from sqleval.planning.plan import (
    Objection,
    Output,
    Plan,
    Planner,
    as_outputs,
    limited,
    metric_outputs,
    split_outputs,
)
from sqleval.planning.result import Result
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps import folds
from sqleval.verbs import suitability
from sqleval.verbs.curves import at_own_scores, thresholds_only
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Arguments, Traits

# These list which way each metric moves with one more false alarm, where that is always so.
FALLS = (
    *("tn", "specificity", "precision", "npv", "accuracy", "balanced_accuracy", "f1", "fbeta"),
    *("mcc", "youden", "markedness", "jaccard", "lift"),
)
RISES = ("fp", "flagged", "flagged_rate", "fpr", "fdr", "lr_negative")
STAYS = ("tp", "fn", "recall", "fnr", "prevalence")
# For each comparison, these are the metrics that one more false alarm never helps to meet it.
NO_GAIN = {">": FALLS + STAYS, "<": RISES + STAYS, "=": STAYS}
NOBODY = ("pos_total_square", "neg_total_square", "n", "n_positive")  # See cell_sizes.sql.
COSTS = ("cost", "cost_at_half", "cost_flag_all", "cost_flag_none")


def _notices(arguments: Arguments, result: Result) -> Iterator[str]:
    """Says if no threshold was found, and if the figures are not from held-out rows."""
    rows, unmet = result.frame.height, result.frame["threshold"].null_count()
    if unmet:
        where = f" in {unmet:,} of {rows:,} rows" if rows > 1 else ""
        reason = "gives a defined objective"
        if arguments.get("subject_to"):
            reason = "satisfies the constraints"
        yield f"No threshold {reason}{where}, so the threshold is empty."
    if arguments.get("fold") is None and unmet < rows:
        yield (
            "These figures are from the rows that chose the threshold, which flatters them. "
            "Pass fold=5 for held-out ones."
        )


@Traits(
    example=f"{ONE_MODEL} --cost-fp 1 --cost-fn 20 --fold fold",
    refuses=("prediction",),
    result_notices=_notices,
)
def best_threshold(
    source: Any = None,
    *,
    maximize: Annotated[str | Metric | None, "The metric or formula to make largest."] = None,
    minimize: Annotated[str | Metric | None, "The metric or formula to make smallest."] = None,
    subject_to: Annotated[
        Sequence[str] | str | None, 'Constraints, such as "precision >= 0.9".'
    ] = None,
    cost_fp: CostFp = None,
    cost_fn: CostFn = None,
    fold: Annotated[
        Key | int | None,
        "Number or column of folds: choose on the others, report on each.",
    ] = None,
    ci: Annotated[
        float | None,
        "Confidence level. A constraint must then hold for its whole interval.",
    ] = None,
    ci_method: CiMethod = "adjusted",
    metrics: Metrics = None,
    beta: Beta = 1.0,
    **shared: Unpack[Shared],
) -> Call:
    """The threshold that minimizes cost or optimizes a metric, exact over all distinct scores.

    Columns, after the groups:
        threshold: An observed score. With fold, that column comes before it.
        tp, fp, fn, tn: The confusion matrix.
        <metric>: One for each metric.
        <metric>_low, <metric>_high: With ci, the ends of its interval.
        cost: With costs, the total at this threshold.
        cost_at_half, cost_flag_all, cost_flag_none: With costs, the totals to beat.
        n_missing: Cases left out for a missing value.

    >>> table = sqleval.best_threshold(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", cost_fp=1, cost_fn=20
    ... )
    >>> table.select("threshold", "cost").row(0)
    (0.038, 5242.0)
    >>> sure = sqleval.best_threshold(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", maximize="recall",
    ...     subject_to="precision >= 0.3", ci=0.95,
    ... )
    >>> sure["precision_low"].item() >= 0.3
    True
    """
    prices = arguments.prices(cost_fp, cost_fn)
    if list(prices.values()) == [0, 0]:
        raise Error("cost_fp and cost_fn are both 0, so every threshold is as good. Raise one.")
    if maximize is not None and minimize is not None:
        raise Error("Give maximize or minimize, not both. Put the other in subject_to.")
    target = minimize if maximize is None else maximize
    if target is None and not prices:
        raise Error('Say what is best: cost_fp and cost_fn, or a metric, as in maximize="f1".')
    chosen, goal, aims = dict(suitability.with_counts(metrics)), Goal(), []
    if target is not None and not (prices and minimize == "cost"):
        name, metric = requirements.named(target, catalog.formulas_of(chosen.items()))
        chosen[name] = metric
        goal = Goal(False, column(metric.column), maximize is not None, metric.low == -1)
        aims.append((metric, "<" if maximize is None else ">"))
    required = requirements.read("subject_to", subject_to, catalog.formulas_of(chosen.items()))
    aims += [(each.metric, each.comparison[0]) for each in required]
    chosen |= {each.name: each.metric for each in required}
    suitability.demand_at_any_threshold(tuple(chosen.items()), shared)
    settings = Settings.checked(beta=beta, ci=ci, ci_method=ci_method)
    turns_at_positives = all(not m.custom and m.name in NO_GAIN[aim] for m, aim in aims)
    if ci is not None:  # Only an unweighted share's bounds are sure to move as the share does.
        turns_at_positives &= all(bounds.is_share(each.metric) for each in required)
        turns_at_positives &= shared.get("weight") is None and shared.get("count") is None
    n_folds = 0
    if isinstance(fold, numbers.Number):
        limits.check("folds", n_folds := arguments.whole("fold, as a number,", fold, least=2))
    planner = BestThreshold(
        tuple(chosen.items()),
        settings,
        goal,
        tuple(Constraint.of(each, ci is not None) for each in required),
        observations.fixed(prices),
        any(_grows(each.metric) for each in required),
        turns_at_positives,
        n_folds,
    )
    columns = observations.price_columns(prices)
    return Call(
        source, shared, planner, "score", columns, [] if n_folds or fold is None else [fold]
    )


def _grows(metric: Metric) -> bool:
    """Whether a metric may depend on the number of cases, and not only on their shares."""
    return metric.custom or metric.is_count


@dataclass(frozen=True)
class Goal:
    """What the threshold optimizes: the total cost, or a metric."""

    by_cost: Flag = True
    value: Expr | Parameter | None = None  # the column of the metric to optimize, if not the cost
    maximize: Flag = False
    centered: Flag = False  # The metric is centered on zero, so rounding is not relative to it.


@dataclass(frozen=True)
class Constraint:
    value: Expr | Parameter
    comparison: str | Parameter
    bound: Number
    ends: tuple[Expr, Expr] | None = None  # the columns of an interval, all of which must meet it

    @classmethod
    def of(cls, required: requirements.Requirement, with_interval: bool) -> "Constraint":
        metric = required.metric
        ends = column(f"{metric.stem}_low"), column(f"{metric.stem}_high")
        value = column(metric.column)
        return cls(value, required.comparison, required.bound, ends if with_interval else None)

    def is_met(self) -> Expr:
        low, high = self.ends or (self.value, self.value)
        met = "meets($high, $low, $comparison, $bound)"
        return sql(met, low=low, high=high, comparison=self.comparison, bound=self.bound)


@dataclass(frozen=True)
class BestThreshold(Planner):
    chosen: Chosen
    settings: Settings
    goal: Goal
    constraints: Items[Constraint]
    prices: observations.Prices = ()
    constrains_a_count: bool = False
    turns_at_positives: Flag = False  # Only a positive's score, or the highest, can be best.
    n_folds: int = 0  # If this is not 0, the plan makes so many folds itself.

    @property
    def prices_each_row(self) -> bool:
        """Fixed prices multiply the counts. Columns of prices are summed along the sweep."""
        return any(price is None for _, price in self.prices)

    def observe(self, inputs: Inputs) -> Relation:
        return observations.observe(inputs, dict(self.prices) if self.prices_each_row else {})

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        audited, outputs, keys = rows, split_outputs(inputs), inputs.split_keys
        if self.n_folds:
            rows, keys = folds.dealt(inputs, rows, self.n_folds), (folds.DEALT,)
            outputs = [Output("fold", folds.DEALT, "int", role="split")]
        tested = rows.keyed([*rows.keys, *keys])
        totals = flagged(inputs, tested, 0.5).stage("totals/confusion")
        objections: tuple[Objection, ...] = ()
        if keys:
            each_fold = folds.each(rows, *keys)
            if self.n_folds:
                each_fold = steps(self.n_folds).select("folds", {"held": "step + 1.0"})
            else:
                objections = (limited("folds", each_fold),)
            best = self._held_out(inputs, tested, rows, each_fold)
        else:
            sweep = inputs.strategy.threshold_sweep(rows, inputs.weighted, self.turns_at_positives)
            best = self._best(inputs, sweep, totals)
        baselines = self._priced(totals).stage("thresholds/baselines", lower=inputs.lower)
        result = self._with_metrics(inputs, merge(baselines, best))
        if self.has_intervals:
            result = matrices.bounded(inputs, result, metrics_of(self.chosen), self.settings)
        outputs += as_outputs("float", "threshold")
        outputs += metric_outputs(self.chosen, self.has_intervals)
        outputs += as_outputs("float", *(COSTS if self.prices else ()))
        outputs += as_outputs("int", "n_missing")
        return Plan(result, outputs, audited, keys, objections=objections)

    @property
    def has_intervals(self) -> bool:
        return self.settings.z is not None

    def _sizes(self, inputs: Inputs) -> tuple[str, ...]:
        """Returns the columns that a confusion matrix must carry for its intervals."""
        return matrices.SIZES if self.has_intervals and inputs.weighted else ()

    def _priced(self, counts: Relation) -> Relation:
        """Adds the costs of the errors to confusion matrices, if the prices are fixed."""
        if not self.prices or self.prices_each_row:
            return counts
        unpriced = counts.without(["fp_cost", "fn_cost", "neg_total_cost", "pos_total_cost"])
        return unpriced.stage("thresholds/fixed_costs", **dict(self.prices))

    def _with_metrics(self, inputs: Inputs, counts: Relation) -> Relation:
        metrics = metrics_of(self.chosen)
        return at_threshold(at_own_scores(inputs, counts), metrics, self.settings, inputs.lower)

    def _best(
        self, inputs: Inputs, sweep: Relation, totals: Relation, whole: Relation | None = None
    ) -> Relation:
        """Returns each group's row of the sweep that is best within the constraints.

        `whole` holds the totals of all the folds. If it is given, a constraint on a count applies
        at that size.
        """
        sizes = self._sizes(inputs)
        lightest = passed([*matrices.LIGHTEST, *NOBODY] if sizes else [])
        counts: Relation = union(
            thresholds_only(inputs, sweep), totals.stage("sweep/nobody", lightest)
        )
        if sizes:
            counts = inputs.strategy.windows(counts.stage("thresholds/cell_sizes"))
        counts = self._priced(counts)
        allowed = all_of(for_each(self.constraints, Constraint.is_met))
        if whole:
            total = whole.select("whole", {"whole_total": "pos_total + neg_total"})
            counts = attach(counts, total, ["whole_total"]).stage("thresholds/whole_counts")
            scaled = {count: column(f"whole_{count}") for count in COUNTS}
            threshold = column("threshold")
            formulas = {
                metric.column: fill(
                    self.settings.filled(metric.tree, inputs.lower, threshold), scaled
                )
                for metric in metrics_of(self.chosen)
            }
            allowed = fill(allowed, formulas)
        measured = self._with_metrics(inputs, counts)
        for metric in metrics_of(self.chosen):
            if {f"{metric.stem}_low", f"{metric.stem}_high"} & names(allowed):
                scale = "scale" if whole and _grows(metric) else "1"
                measured = matrices.bounded(inputs, measured, [metric], self.settings, scale)
        objective = sql(
            "case when $by_cost then -$cost when $maximize then $value else -$value end",
            cost=sql("fp_cost + fn_cost" if self.prices else "null"),
            by_cost=self.goal.by_cost,
            maximize=self.goal.maximize,
            value=self.goal.value,
        )
        candidates = measured.add("objectives", {"objective": objective}, where=allowed).add(
            "candidates", {"peak": "max(objective) over ()"}
        )
        # The flagged cells are least on the row that flags fewest, and the others are greatest.
        carried = {
            name: f"{'min' if name[:2] in ('tp', 'fp') else 'max'}({name})" for name in sizes
        }
        return inputs.strategy.windows(candidates).stage(
            "thresholds/best", carried, centered=self.goal.centered
        )

    def _held_out(
        self, inputs: Inputs, tested: Relation, rows: Relation, each_fold: Relation
    ) -> Relation:
        """Chooses each fold's threshold on the other folds, and returns the fold's counts at it."""
        key, strategy = tested.keys[-1], inputs.strategy
        if self.turns_at_positives:
            tally = folds.other_buckets(rows, each_fold, key, strategy)
            sweep = strategy.windows(tally.stage("sweep/sweep", upward=inputs.weighted))
            sizes = tally.stage("thresholds/tally_totals")
        else:
            training = folds.other_rows(rows, each_fold, key)
            sweep = strategy.sweep(training, inputs.weighted)
            sizes = training.stage("totals/confusion")
        whole = rows.stage("totals/confusion") if self.constrains_a_count else None
        best = self._best(inputs, sweep, sizes, whole)
        cuts = attach(tested, best.select("chosen", {"cut": "score"}), ["cut"])
        totals = cuts.add("flags", {"flagged": "score >= cut"}).stage(
            "totals/confusion", {"cut": "max(cut)"}
        )
        return self._priced(totals).stage("thresholds/held_out", passed(self._sizes(inputs)))
