"""compare: each model against the first on the same rows, with paired tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    CostFn,
    CostFp,
    Depth,
    Keys,
    MaxFpr,
    Per,
    Shared,
    Thresholds,
    Top,
    as_list,
    prices,
    real,
)
from sqleval.catalog import Chosen, Metrics
from sqleval.errors import Error
from sqleval.ir.expressions import Flag, Items, column, fill, guard, literal, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning import binary_pairs
from sqleval.planning.call import Call
from sqleval.planning.class_measure import ClassMeasure
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import summaries, units
from sqleval.planning.intervals.pairs import Pairs
from sqleval.planning.plan import SCORE_SUMS, SIZES, Objection, Plan, Planner, Probe, as_outputs
from sqleval.planning.result import Result
from sqleval.planning.segments import segments
from sqleval.planning.segments.grouping_sets import SET
from sqleval.planning.segments.segments import PARTS
from sqleval.planning.settings import Settings
from sqleval.verbs import all_classes, suitability
from sqleval.verbs.all_classes import AllClasses, Averaged
from sqleval.verbs.traits import Arguments, Traits

DEFAULT = ("roc_auc", "accuracy", "log_loss", "brier")
MOST_UNSCORED = 0.1
# These sums give the share of the cases that lack a score from either model.
UNSCORED = {
    "unscored_cases": "total(cases, given_score is null or baseline is null)",
    "all_cases": "sum(cases)",
}
# These are the columns of a test that a result may show.
RESULT = (
    *("n", "n_missing", "clusters", "n_groups", "n_undefined", "model_value", "baseline_value"),
    *("difference", "difference_low", "difference_high", "statistic", "freedom"),
    *("n_invalid", *UNSCORED),
)
FAR_APART = 1.25  # A model that flags this many times as many cases as the other gets a notice.


def _unlike_rates(arguments: Arguments, result: Result) -> Iterator[str]:
    """Warns if one model flags far more cases than the other, which moves its metrics."""
    import polars as pl

    both = ("model_value", "baseline_value")
    rates = result.frame.filter(metric="flagged_rate")
    if arguments.get("across") is not None:
        rates = rates.filter(pl.col("across").is_null())
    apart = rates.filter(pl.max_horizontal(both) > FAR_APART * pl.min_horizontal(both))
    if apart.height:
        row = apart.row(0, named=True)
        others = f" They are as far apart in {apart.height:,} rows." if apart.height > 1 else ""
        yield (
            f"{row['model']} flags {row['model_value']:.2%} of the cases, and {row['baseline']} "
            f"{row['baseline_value']:.2%}.{others} Such a gap in flagged_rate moves the metrics at "
            "a threshold by itself. To compare at the same rate, pass top."
        )


def _notices(arguments: Arguments, result: Result) -> Iterator[str]:
    yield from _unlike_rates(arguments, result)
    yield from suitability.untested(arguments, result)


@Traits(
    example="preds.parquet --label outcome --score old --score new",
    empty_metrics=suitability.empty_defaults,
    result_notices=_notices,
)
def compare(
    source: Any = None,
    *,
    metrics: Metrics = None,
    threshold: Thresholds = None,
    top: Top = None,
    per: Per = None,
    ci: Confidence = 0.95,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    over: Annotated[Keys | None, "Columns, such as the user, in each of which to compare."] = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    cost_fp: CostFp = None,
    cost_fn: CostFn = None,
    across: Annotated[Keys | None, "Columns in each of whose segments to compare as well."] = None,
    depth: Depth = 1,
    average: Averaged = None,
    **shared: Unpack[Shared],
) -> Call:
    """Each model against the first, on the rows where both have a score, with paired tests.

    Columns, after the groups:
        model, baseline: The two models.
        across, segment: With across, the segment. Both are NULL for all the cases.
        metric: Its name. Costs add cost, and a metric at a threshold adds flagged_rate.
        n: Cases that both models score.
        n_missing: Cases left out for a missing value.
        clusters: With cluster, how many there are.
        groups, groups_undefined: With over, how many there are, and in how many it is undefined.
        model_value, baseline_value: The metric of each or, with over, its mean.
        difference, difference_low, difference_high: Model less baseline, and its interval.
        statistic, p_value: The z or t statistic, and its two-sided p-value.
        p_adjusted: The p-value with Holm's correction for all the rows.

    >>> table = sqleval.compare(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score=["risk_old", "risk"],
    ...     metrics="roc_auc",
    ... )
    >>> table["difference"].round(3).item()
    0.064
    >>> table = sqleval.compare(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score=["risk_old", "risk"],
    ...     metrics="recall", top=20, over="week", cluster="field", across="region",
    ... )
    >>> table.select("segment", "metric").head(3).rows()
    [(None, 'recall'), (None, 'flagged_rate'), ('east', 'recall')]
    """
    (first, thresholds), confidence = thresholds_of(threshold, shared), 0.95 if ci is None else ci
    settings = Settings.checked(
        first, beta, max_fpr, confidence, False, ci_method, cluster, top, per
    )
    priced = prices(cost_fp, cost_fn)
    all_classes.refuse_with_average(average, threshold=threshold, top=top, cost_fp=cost_fp)
    default = DEFAULT if shared.get("prediction") is None else (*DEFAULT, "mcc")
    chosen, at_once, reason = all_classes.select(
        metrics,
        shared,
        average,
        lambda: suitability.select(metrics, shared, first, default, top, bool(priced)),
    )
    # A model can win at a threshold just by flagging more.
    if any(metric.needs_threshold for _, metric in chosen):
        chosen = tuple((dict(chosen) | dict(catalog.choose("flagged_rate", ()))).items())
    if across is None and depth != 1:
        raise Error("depth combines the columns of across. Pass those too, or drop it.")
    segmented = [] if across is None else segments.columns(across, depth)
    planner = Compare(
        chosen,
        settings,
        top is not None and shared.get("unscored") is None,
        observations.fixed(priced),
        at_once,
        len(segmented),
        depth,
    )
    return Call(
        source,
        at_once.shared(shared, chosen),
        planner,
        "baseline",
        observations.price_columns(priced),
        splits=[*segmented, *as_list(over)],
        settings=settings,
        thresholds=thresholds,
        probabilities=reason,
        needs_label=suitability.needs_label(chosen) or bool(at_once.chosen),
    )


def thresholds_of(threshold: Any, shared: Arguments) -> tuple[float | None, list[float]]:
    """Returns the first model's threshold and, unless the models share it, each one's."""
    thresholds = [real("threshold", each) for each in as_list(threshold)]
    n_models = len(as_list(shared.get("score")))
    if threshold is not None and shared.get("score") and len(thresholds) not in (1, n_models):
        raise Error(
            f"threshold has {len(thresholds)} values for {n_models} models. "
            "Give one for them all, or one for each."
        )
    return next(iter(thresholds), None), thresholds if len(thresholds) > 1 else []


@dataclass(frozen=True)
class Compare(Planner):
    chosen: Chosen
    settings: Settings
    doubts_unscored: Flag = False  # With a budget, the call must say what an unscored case is.
    prices: observations.Prices = ()
    at_once: AllClasses = all_classes.NO_CLASSES
    # The first of the inputs' splits are those of `across`, and the rest are those of `over`.
    n_across: int = 0
    depth: int = 1
    audits_itself: bool = False  # The tests' own totals stand in for a scan that audits the rows.

    @property
    def needs_probe(self) -> bool:
        return self.n_across > 0

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        return self, segments.settled(inputs, probe, self.n_across)[0]

    def in_plain_sql(self) -> Planner:
        """Without a probe, each value is a segment. With no audit beforehand, a scan is saved."""
        return replace(self, audits_itself=not self.at_once.chosen)

    def observe(self, inputs: Inputs) -> Relation:
        return binary_pairs.paired(inputs, observations.observe(inputs, dict(self.prices)))

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        each_class = overall = None
        if self.chosen:
            each_class = self._of_each_class(inputs, rows)
        if self.at_once.chosen:
            overall = self.at_once.of_each_model(inputs, self.settings, self._of_all_classes)
        return self.shown(inputs, rows, all_classes.stacked(each_class, overall))

    def shown(self, inputs: Inputs, rows: Relation, tests: Relation) -> Plan:
        """Returns the plan that shows the tests, and audits the pair's rows."""
        result = tests.add("baselines", {"baseline": literal(inputs.columns["in_baseline"].name)})

        outputs = as_outputs("text", "baseline", *(["across", "segment"] if self.n_across else []))
        outputs += as_outputs("text", "metric") + as_outputs("int", "n", "n_missing")
        outputs += units.outputs(self.settings) + (summaries.GROUPS if self._over(inputs) else [])
        outputs += as_outputs("float", "model_value", "baseline_value", "difference")
        outputs += as_outputs("float", "difference_low", "difference_high", "statistic")
        outputs += as_outputs("p", "p_value", "p_adjusted")
        order = (*((SET, "place", *PARTS) if self.n_across else ()), "metric_number")
        plan = Plan(result, outputs, order=order, audit_columns=("freedom",), ranks=False)
        if self.at_once.average:
            return self.at_once.audited(inputs, plan)
        if self.audits_itself and not inputs.splits:
            return _self_audited(plan, rows.keys, self.doubts_unscored)
        return with_pair_audited(inputs, plan, rows, self.doubts_unscored)

    def _over(self, inputs: Inputs) -> tuple[str, ...]:
        return inputs.split_keys[self.n_across :]

    def _of_each_class(self, inputs: Inputs, rows: Relation) -> Relation:
        split = rows.keyed([*rows.keys, *self._over(inputs)])
        # With splits, the budget must be spent under other keys than those of the tests.
        flag = binary_pairs.with_flags if inputs.splits else binary_pairs.unspent
        both = flag(inputs, split, self.settings).keyed(rows.keys)
        metrics = tuple(metric for _, metric in self.chosen)
        # The cut is made before the rows are split, so a segment has no budget of its own.
        whole, part = (
            binary_pairs.of(inputs, metrics, s, UNSCORED)
            for s in (self.settings, self.settings.without_budget())
        )
        return self._tested(both, self.chosen, whole, part)

    def _of_all_classes(self, measure: ClassMeasure, rows: Relation) -> Relation:
        metrics = tuple(metric for _, metric in self.at_once.chosen)
        pairs = Pairs(measure.inputs, metrics, measure.settings, measure, measure)
        return self._tested(rows, self.at_once.chosen, pairs, pairs)

    def _tested(self, rows: Relation, chosen: Chosen, whole: Pairs, part: Pairs) -> Relation:
        """Returns a row for each group, segment and metric. `part` tests the segments."""
        inputs, over = whole.inputs, self._over(whole.inputs)

        def tested(split: Relation) -> Relation:
            own = split.keys[len(rows.keys) :]
            pairs = part if own else whole
            if own and whole.settings.budget and not over:
                split = binary_pairs.with_reach(inputs, split, rows.keys)
            found = pairs.across_groups(split, over) if over else pairs.across_rows(split)
            names = {"metric": pick(column("metric_number"), list(dict(chosen)))}
            kept = [name for name in RESULT if name in found.columns]
            return found.select(
                "named", passed(kept) | names | {"place": segments.place(inputs, own)}
            )

        if not self.n_across:
            return tested(rows)
        places = segments.places(self.n_across, self.depth)
        stacked = segments.sets(inputs, rows, places).of(rows, tested)
        return with_segments(stacked, segments.names(inputs, places), rows.keys)


def with_segments(tests: Relation, named: Items[segments.Named], keys: Sequence[str]) -> Relation:
    """Adds `across` and `segment`, which are NULL for all the cases."""
    rows = segments.with_names(tests, named)
    return rows.add("all_cases", {"across": "nullif(across, '')"}, keys=keys)


def with_pair_audited(inputs: Inputs, plan: Plan, rows: Relation, doubts_unscored: Flag) -> Plan:
    """Returns the plan with an audit of both models of a pair."""
    # One audit covers both columns: whichever score is further from [0, 1] stands for the row.
    either = (
        "case when not baseline_is_unscored and (is_unscored"
        " or abs(baseline_score - 0.5) > abs(score - 0.5)) then baseline_score else score end"
    )
    neither = "is_unscored and baseline_is_unscored"
    audited = rows.add("either", {"score": either, "model_score": "score", "is_unscored": neither})
    objections = () if doubts_unscored is False else (_unscored(rows, doubts_unscored),)
    sums = _moments(rows) if inputs.scores else {}
    return replace(plan, rows=audited, objections=objections, audits=sums)


def _unscored(rows: Relation, doubts: Flag) -> Objection:
    """Objects if many cases lack a model's score.

    A ranker often scores only what it retrieves. The cases that both score then hide its misses.
    """
    share = "{unscored_cases} / {all_cases}".format(**UNSCORED)
    models = [key for key in rows.keys if key == "model"]
    shares = rows.select("unscored_share", {"example": share}, keys=models, group=())
    return Objection(shares.add("many_unscored", where=_too_many(doubts)), _needs_unscored)


def _too_many(doubts: Flag) -> Expr:
    """Builds the test that `example`, a share of unscored cases, is too large to pass over."""
    return sql("$doubts and example > $most + tolerance($most)", doubts=doubts, most=MOST_UNSCORED)


def _self_audited(plan: Plan, keys: Sequence[str], doubts: Flag) -> Plan:
    """Gives the rows that `self_contained` would, from the audit that each of the tests holds."""
    tests = plan.result if doubts is False else _with_unscored_faults(plan.result, keys, doubts)
    shown = [output.column for output in plan.outputs if output.type != "p"]
    kept = tests.add(
        "kept",
        {name: guard("n_invalid = 0", column(name)) for name in shown},
        where="n_invalid = 0 or metric_number = 0",
        comment="An invalid group keeps only the row that says so.",
    )
    return replace(plan, result=kept)


def _with_unscored_faults(tests: Relation, keys: Sequence[str], doubts: Flag) -> Relation:
    """Adds the objection of `_unscored` to `n_invalid`.

    Each group has a row for each metric, so a share over a model's rows is that over its groups.
    """
    models = [key for key in keys if key == "model"]
    share = "sum(unscored_cases) over () / sum(all_cases) over ()"
    shares = tests.add(
        "unscored_share", {"example": share, "n_tests": "sum(1.0) over ()"}, keys=models
    )
    # The objection is not made group by group, so with groups any model's fault spoils them all.
    spoiled = models if len(models) == len(keys) else []
    faults = "n_invalid + sum(case when $x then 1.0 else 0.0 end) over () / n_tests"
    objected = shares.add("objected", {"n_invalid": sql(faults, x=_too_many(doubts))}, keys=spoiled)
    return objected.keyed(tests.keys)


def _needs_unscored(share: float) -> Error:
    return Error(
        f"{share:.0%} of the cases lack a score from one of the models, and top can treat them in "
        'two ways. Pass unscored="last" if a model that gives no score has passed the case over, '
        'or unscored="drop" to compare only the cases that both score.'
    )


def _moments(rows: Relation) -> dict[str, Expr]:
    """Returns the sums that reveal a reversed score, for the model and for the baseline."""
    sums = rows.stage("totals/confusion").columns
    return {name: sums[name] for name in SIZES} | {
        prefix + name: fill(sums[name], {"score": column(score)})
        for prefix, score in (("", "model_score"), ("baseline_", "baseline_score"))
        for name in SCORE_SUMS
    }
