"""Lists the dbt package's sections, from the planners' own plans with their parameters left in.

A statement is a chain of sections: observations, perhaps flags, totals, estimates and intervals,
and a verb. A call picks one macro for each, in sql/dbt/macros/.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args

from codegen import dbt_joins, dbt_pairs
from codegen.dbt_sections import (
    CLUSTERED,
    EACH_SET,
    EVERY,
    INPUTS,
    METRICS,
    PREDICTED,
    JoinsCuts,
    P,
    Query,
    ending,
    in_ranges,
    widened,
)
from codegen.symbolic import BOUNDED, SETTINGS, WITH_CLUSTERS, every, stand_in, with_top
from codegen.symbolic_pairs import with_baseline
from sqleval.arguments import Method
from sqleval.ir import stages
from sqleval.ir.expressions import (
    Repeated,
    column,
    for_each,
    literal,
    pick,
    sql,
)
from sqleval.ir.folding import is_constant
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning import binary_pairs
from sqleval.planning.inputs import classes, observations
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.intervals import bounds, closed_forms, influences
from sqleval.planning.intervals.differences import DEPENDENCE, Figure
from sqleval.planning.intervals.pairs import DIFFERENCE, PAIRED_SIZES
from sqleval.planning.intervals.units import Pass
from sqleval.planning.measure import Measure
from sqleval.planning.plan import Planner, as_outputs
from sqleval.planning.segments.banding import Bands
from sqleval.planning.segments.grouping_sets import SET
from sqleval.planning.segments.periods_in_sql import NamedPeriod, PeriodsInSql, objecting
from sqleval.planning.segments.references import Periods
from sqleval.planning.segments.segments import PARTS
from sqleval.planning.sweeps import budgets
from sqleval.planning.sweeps.strategies import DistributedStrategy
from sqleval.verbs.bands import Scorecard
from sqleval.verbs.best_threshold import BestThreshold, Constraint, Goal
from sqleval.verbs.calibration import Calibration
from sqleval.verbs.confusion import AnyClasses, TwoClasses
from sqleval.verbs.contrast import Contrast
from sqleval.verbs.curves import PRECISION_RECALL, ROC, Sweep
from sqleval.verbs.drift import Drift
from sqleval.verbs.evaluate import Evaluate
from sqleval.verbs.gains import Gains
from sqleval.verbs.gate import Check, without_first_differences
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.tally import Tally
from sqleval.verbs.verdicts import Rule, Safeguards, Verdicts, with_shared_clusters

GRIDS = {
    "snapped": replace(BOUNDED, approximate=True),
    "coarse": replace(BOUNDED, approximate=True, is_coarse=True),
}
PERIODIC = replace(INPUTS, splits=(Column("over"),))
NAMED = {
    role: Repeated(
        f"{role}s", NamedPeriod(*(P(f"{role}.{x}") for x in NamedPeriod.__annotations__))
    )
    for role in ("reference", "current")
}
PERIODS = PeriodsInSql(
    NAMED["reference"],
    NAMED["current"],
    names_reference=P("names_reference"),
    names_current=P("names_current"),
    needs_reference=P("needs_reference"),
    lag=P("lag"),
    lookback=P("lookback"),
    clock=P("clock"),
)
PRICES = ("cost_fp", "cost_fn")
BUDGETED = with_top(BOUNDED)

# The hand-written macros read these columns of the stand-ins.
# A segment's own columns must also pass the sections that take all the segments together.
SEGMENT = (*PARTS, "is_named_segment")
READ_BY_HAND = {
    "quantiles": {"score", "quantile"},
    "starts": {"place", "edge", "own_value"},
    "influences": set(SEGMENT),
    "segments": set(SEGMENT),
    **{name: set(dbt_pairs.OF_BOTH) for name in ("cases", "flagged", "passing")},
    "turned": {*dbt_pairs.OF_BOTH, *stages.load("stages/rows/classes").columns},
}


def read_rows(inputs: Inputs) -> Relation:
    prices = dict.fromkeys(role for role in PRICES if inputs.get(role))
    return observations.read(inputs, observations.binary_coding(inputs), prices)


def _inputs(inputs: Inputs) -> Source:
    """Returns the stand-in for the rows that sql/dbt/macros/source.sql reads."""
    return stand_in("inputs", read_rows(inputs), ["model"])


def _priced(inputs: Inputs) -> Inputs:
    return replace(inputs, named=(*inputs.named, *((role, Column(role)) for role in PRICES)))


def sections() -> list[Query]:
    """Returns every section. Each comes after those that it starts from."""
    observing = {query.name: query for query in _observations()}
    rows, priced_rows = (
        observing[name].provides for name in ("observe_scores", "observe_scores_priced")
    )
    assert rows and priced_rows
    flagging = list(_flags(rows))
    spent = flagging[-1].provides
    assert spent
    measuring = list(_estimates(spent))
    provided = {query.provides.name: query.provides for query in measuring if query.provides}
    return [
        *dbt_joins.sections(),
        *observing.values(),
        *flagging,
        *measuring,
        *dbt_pairs.sections({**provided, "cases": rows, "flagged": spent}),
        *_verbs_of_estimates(provided["estimates"], provided["units"]),
        *_verbs_of_bands(rows),
        *_verbs_of_observations(rows, priced_rows, spent),
    ]


def _observations() -> Iterator[Query]:
    """Yields the sections that turn the inputs into observations, of one model or of a pair."""

    def observed(inputs: Inputs) -> Relation:
        rows = observations.observations(inputs, _inputs(inputs))
        return binary_pairs.paired(inputs, rows) if inputs.get("baseline") else rows

    rows = stand_in("cases", observed(CLUSTERED))
    for kind, inputs in {"scores": CLUSTERED, "predictions": PREDICTED}.items():
        for name, each in {kind: inputs, f"paired_{kind}": with_baseline(inputs)}.items():
            yield Query(f"observe_{name}", observed(each), rows)
            priced = observed(_priced(each))
            yield Query(f"observe_{name}_priced", priced, stand_in("cases", priced))
    # With no weight, count or cluster, each row is one case, and the checks on those fold away.
    bare = replace(INPUTS, named=INPUTS.named[:1])
    ones = {name: node for name, node in read_rows(bare).known.items() if is_constant(node)}
    unweighted = observations.observations(bare, _inputs(bare).add("ones", ones))
    yield Query("observe_unweighted", unweighted, rows)


def _flags(rows: Source) -> Iterator[Query]:
    """Yields the sections that flag the observations, at a threshold or within a budget.

    A budget's section takes the columns of `per` as more group keys.
    """
    at_threshold = influences.with_flag(observations.flagged(INPUTS, rows, SETTINGS.cut))
    in_budget = {
        name: budgets.spend(replace(INPUTS, strategy=strategy), rows, BUDGETED.budget).add(
            "whole_reach", {"reach": "1.0"}
        )
        for name, strategy in {"": JoinsCuts(), "_in_ranges": DistributedStrategy()}.items()
    }
    spent = widened(stand_in("flagged", in_budget[""]), ["flagged"])
    no_budget = dict.fromkeys(["edge_rate", "reach"], literal(None))
    yield Query("flags_at_threshold", at_threshold.add("no_budget", no_budget), spent)
    for suffix, flagged in in_budget.items():
        yield Query(f"flags_in_budget{suffix}", flagged, spent)


def _estimates(spent: Source) -> Iterator[Query]:
    """Yields the sections that turn flagged observations into metrics and their intervals."""
    flagged = replace(spent, columns=passed(n for n in spent.columns if n != "cut_score"))
    measure = Measure(INPUTS, METRICS, BOUNDED)
    totals = stand_in("totals", measure.totals(spent))
    unsorted = replace(measure, metrics=tuple(m for m in METRICS if m.family != "ranking"))
    on_grids = {name: replace(measure, settings=settings) for name, settings in GRIDS.items()}
    distributed = replace(measure, inputs=replace(INPUTS, strategy=DistributedStrategy()))
    measures = {
        "unsorted": unsorted,
        "ranked": measure,
        "ranked_in_ranges": distributed,
        **on_grids,
    }
    for prefix, rows in {"totals": flagged, "budget_totals": spent}.items():
        for name, each in measures.items():
            yield Query(f"{prefix}_{name}", each.totals(rows), totals)
    measured = measure.estimates(totals)
    figures = stand_in("figures", measured)
    yield Query("figures", measured, figures)
    yield Query("with_ties", figures.stage("intervals/ties", classic=BOUNDED.classic), figures)
    spread = measure.spreads(figures)
    spreads = stand_in("spreads", spread)
    yield Query("spreads", spread, spreads)
    of_cells = metrics_of(every("threshold"))
    yield Query("at_a_fixed_cut", closed_forms.under_a_budget(spreads, of_cells, BOUNDED), spreads)
    yield Query("under_a_budget", closed_forms.under_a_budget(spreads, of_cells, BUDGETED), spreads)

    *adding, by_cluster = _units(flagged, measures)
    yield from (*adding, by_cluster)
    assert by_cluster.provides
    with_effects = replace(measure, settings=WITH_CLUSTERS).with_units(spreads, by_cluster.provides)
    effects = stand_in("effects", with_effects)
    yield Query("with_sums", measure.with_units(spreads, by_cluster.provides), effects)
    yield Query("effects", with_effects, effects)
    shared = {f"{metric.stem}_effect": "effect" for metric in measure.metrics}
    independent = effects.add("no_effects", shared)
    yield Query("no_effects", independent, effects)
    for method in get_args(Method):
        bounded = bounds.bounded(effects, measure.metrics, method == "classic")
        estimates = stand_in("estimates", bounded)
        yield Query(f"bounds_{method}", bounded, estimates)
    fixed = bounds.blank(filter(BUDGETED.fixes, METRICS))
    yield Query("fixed_by_budget", estimates.add("fixed", fixed), estimates)


def _units(flagged: Source, measures: Mapping[str, Measure]) -> list[Query]:
    """Returns the sections that add up the rows' influences. The last gives the clusters' sums."""
    of_cells, of_all, of_scores = measures["ranked"].passes(flagged)
    carried = [*SEGMENT, *dbt_pairs.OF_BOTH]
    # Only a budget's section may see `reach`, as that column makes a plan allow for the cut.
    kept = [name for name in of_scores.rows.columns if name != "reach"]
    scored = widened(stand_in("passing", of_scores.rows.select("kept", passed(kept))), carried)
    both = Pass({**of_cells.bases, **of_all.bases, **of_scores.bases}, scored, lambda rows: rows)
    columns = [
        *of_cells.with_influences(scored).columns,
        *of_all.with_influences(scored).columns,
        *of_scores.with_influences(scored).columns,
    ]
    references = both.as_reference(widened(scored, columns))
    found = widened(scored, [*columns, *references.columns, "reach"])
    found = replace(found, name="influences", table="influences")
    # A second reading carries the first one's influences.
    passing = widened(scored, [name for name in references.columns if name not in columns])
    of_pairs, all_pairs, _ = (
        each.rows for each in measures["ranked"].passes(widened(flagged, dbt_pairs.OF_BOTH))
    )
    queries = [
        Query("alike_cases", of_cells.rows, passing),
        Query("alike_pairs", of_pairs.add("one_score", {"baseline_score": "score"}), passing),
        Query("scored_cases", of_scores.rows, passing),
        Query("all_scored_cases", of_all.rows, passing),
        Query("all_scored_pairs", all_pairs, passing),
        Query("influences_all_scores", of_all.with_influences(passing), found),
        Query("influences_cells", of_cells.with_influences(passing), found),
        Query("influences_displaced", of_cells.with_influences(widened(passing, ["reach"])), found),
    ]
    for name, measure in measures.items():
        of_rows = measure.passes(flagged)[-1].with_influences(passing)
        queries.append(Query(f"influences_{name}", of_rows, found))
    by_cluster = both.units(found, WITH_CLUSTERS)
    units = stand_in("units", by_cluster)
    return [
        *queries,
        Query("as_reference", both.as_reference(found), passing),
        Query("units_of_rows", both.units(found, BOUNDED), units),
        Query("units_of_clusters", by_cluster, units),
    ]


def _verbs_of_estimates(estimates: Source, units: Source) -> Iterator[Query]:
    """Yields the last sections of evaluate, check and contrast."""
    yield ending("evaluate_result", Evaluate(EVERY, WITH_CLUSTERS).shown(INPUTS, estimates))
    paired = tuple(f"{name}_column" for name in DEPENDENCE)
    fields: tuple[str, ...] = ("text", "comparison", "bound", "column", "cases")
    fields += ("low_column", "high_column", "has_interval", "is_change", *paired)
    fields += ("is_difference", "is_untested")
    rules = Repeated("rules", Rule(*(P(f"rule.{field}") for field in fields)))
    safeguards = Safeguards(*map(P, Safeguards.__annotations__))
    timeless = replace(safeguards, max_age=None, max_age_text="")
    verdicts = Verdicts(rules, timeless, P("min_positives"), has_pairs=P("has_pairs"))

    def check(name: str, verdicts: Verdicts, inputs: Inputs, rows: Source) -> Query:
        plan = Check((), WITH_CLUSTERS, verdicts).shown(inputs, rows)
        is_first = sql("$has_pairs and model = 0", has_pairs=P("has_pairs"))
        is_difference = pick(column("step"), for_each(rules, lambda rule: rule.is_difference))
        plan = without_first_differences(plan, is_first, is_difference)
        outputs = [*plan.outputs, *as_outputs("text", "reason")]
        return ending(
            name, replace(plan, result=plan.result.stage("check/reasons"), outputs=outputs)
        )

    of_pairs = [f"{metric.stem}_{end}" for metric in METRICS for end in DIFFERENCE]
    compared = widened(estimates, [*of_pairs, *(f"paired_{size}" for size in PAIRED_SIZES)])
    yield check("check_result", verdicts, INPUTS, compared)

    by_period, period_units = (widened(x, keys=PERIODIC.split_keys) for x in (compared, units))
    with_roles = PERIODS.with_roles(PERIODIC, by_period)
    shared = with_shared_clusters(
        PERIODIC, stand_in("roles", with_roles), period_units, METRICS, WITH_CLUSTERS
    )
    roles = stand_in("roles", shared)
    yield Query("period_roles", with_roles, roles)
    yield Query("period_clusters", shared, roles)
    yield check(
        "check_changes", replace(verdicts, safeguards=safeguards, periods=PERIODS), PERIODIC, roles
    )

    fields = ("metric", "column", "low_column", "high_column", "base", "lowest", "highest")
    fields += ("better", "cases", *paired)
    each_metric = Repeated("figures", Figure(*(P(f"figure.{field}") for field in fields)))
    contrast = Contrast(every(), WITH_CLUSTERS, P("min_n"))
    split, split_units = (widened(x, SEGMENT, [*PARTS, SET]) for x in (estimates, units))
    shared = contrast.through_clusters(INPUTS, split, split_units, EACH_SET)
    segments = stand_in("segments", shared)
    yield Query("segment_clusters", shared, segments)
    yield Query(
        "segments_within", contrast.within_whole(segments, EACH_SET, P("clustered")), segments
    )
    shown = contrast.shown(INPUTS, segments, each_metric, EACH_SET, P("by_rest"))
    yield ending("contrast_result", shown)


def _verbs_of_bands(rows: Source) -> Iterator[Query]:
    """Yields the sections of bands and drift."""
    # sql/dbt/macros/changes.sql goes from the quantiles or starts to the rows that are `placed`.
    amounts = widened(rows, ["split_1", "is_reference", "amount", "category", "is_time"])
    quantiles, listed = Bands(P("size"), is_placed=True), Bands(P("size"), P("edges"))
    isolating = replace(quantiles, isolates_values=True)
    for name, cut in (("quantiles", quantiles.quantiles), ("starts", isolating.starts)):
        found = cut(INPUTS, amounts)
        cuts = Query(name, found, stand_in(name, found))
        yield cuts
        yield in_ranges(
            cuts._replace(result=cut(replace(INPUTS, strategy=DistributedStrategy()), amounts))
        )
    placed = stand_in("placed", widened(amounts, ["reached"]))
    by_text = PeriodsInSql(Repeated("references", NamedPeriod(P("reference.text"))))
    found = by_text.reference_faults(PERIODIC, amounts, P("takes_first"))
    faults = stand_in("period_faults", found)
    yield Query("period_faults", found, faults)
    periods = Periods(is_marked=True)
    for name, bands, start in (("quantiles", quantiles, placed), ("listed", listed, amounts)):
        scorecard = Scorecard(bands, periods, P("reference"), P("label"))
        for title, planner in (("bands", scorecard), ("drift", Drift(bands, periods))):
            plan = objecting(planner.plan(PERIODIC, start), faults)
            yield ending(f"{title}_{name}", plan, PERIODIC)


def _verbs_of_observations(rows: Source, priced_rows: Source, spent: Source) -> Iterator[Query]:
    """Yields the sections of the verbs that start from the observations."""

    def verb(name: str, planner: Planner, inputs: Inputs = INPUTS, start: Relation = rows) -> Query:
        return ending(name, planner.plan(inputs, start), inputs)

    def sorting(
        name: str, planner: Planner, inputs: Inputs = INPUTS, start: Relation = rows
    ) -> Iterator[Query]:
        yield verb(name, planner, inputs, start)
        yield in_ranges(verb(name, planner, replace(inputs, strategy=DistributedStrategy()), start))

    for name, inputs in {"numbered": replace(INPUTS, positive=None), "named": INPUTS}.items():
        yield verb(f"confusion_{name}", TwoClasses(SETTINGS), inputs)
        yield verb(f"budget_confusion_{name}", TwoClasses(with_top(SETTINGS)), inputs, spent)
    yield verb(
        "confusion_classes",
        AnyClasses(),
        PREDICTED,
        classes.predicted(PREDICTED, _inputs(PREDICTED)),
    )

    sweep = Sweep(every("threshold"), SETTINGS)
    yield verb("sweep_steps", replace(sweep, size=P("size")))
    yield verb("sweep_list", replace(sweep, size=P("size"), listed=P("thresholds")))
    yield from sorting("sweep_all", sweep)
    for name, curve in {"roc": ROC, "pr": PRECISION_RECALL}.items():
        yield from sorting(f"{name}_whole", curve)
        yield from sorting(f"{name}_thinned", replace(curve, max_points=P("max_points")))

    goal = Goal(P("by_cost"), P("goal_column"), P("maximize"), P("centered"))
    rule = Constraint(P("rule.column"), P("rule.comparison"), P("rule.bound"))
    best = BestThreshold(every("threshold"), SETTINGS, goal, Repeated("rules", rule))
    best = replace(best, turns_at_positives=P("turns_at_positives"))
    fixed = replace(best, prices=tuple((name, P(name)) for name in PRICES))
    per_row = replace(best, prices=tuple((name, None) for name in PRICES))
    yield from sorting("best_threshold_fixed", fixed)
    yield from sorting("best_threshold_priced", per_row, _priced(INPUTS), priced_rows)

    yield from sorting("gains_bands", Gains(P("size")))
    yield from sorting("gains_top", Gains(P("size"), (P("counts"), P("shares"))))
    for suffix, settings in {"": BOUNDED, "_clustered": WITH_CLUSTERS}.items():
        uniform = Calibration(P("size"), "uniform", settings)
        yield verb(f"calibration_uniform{suffix}", uniform)
        quantile = replace(uniform, strategy="quantile")
        yield from sorting(f"calibration_quantile{suffix}", quantile)
    yield verb("tally_exact", Tally(SETTINGS, P("narrow")))
    for name, settings in GRIDS.items():
        yield verb(f"tally_{name}", Tally(settings))
