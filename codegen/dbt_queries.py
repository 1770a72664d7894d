"""Generates the dbt package's SQL from the planners' own plans, with their parameters left in.

A statement is a chain of sections: observations, perhaps totals, estimates and intervals, and a
verb. A call picks one macro for each, in sql/dbt/macros/verbs.sql.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from sqlglot import exp

from codegen import symbolic
from codegen.dbt_layout import Layout, reads_of, starts
from codegen.jinja import JinjaWriter, macro
from codegen.symbolic import BOUNDED, SETTINGS, WITH_CLUSTERS, every, stand_in
from sqleval.arguments import Method
from sqleval.catalog import COUNTS, UNLABELED
from sqleval.compile.sql.statements import without_unpivots
from sqleval.compile.sql.wrapping import INDENT, wrapped
from sqleval.ir.expressions import Parameter, Repeated, fill, names
from sqleval.ir.folding import is_constant
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning.inputs import classes, observations
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.intervals import bounds
from sqleval.planning.intervals.differences import DEPENDENCE, Figure
from sqleval.planning.intervals.units import Pass
from sqleval.planning.measure import Measure
from sqleval.planning.plan import Output, Plan, Planner
from sqleval.planning.segments.banding import FEW_VALUES, Bands
from sqleval.planning.segments.grouping_sets import SET
from sqleval.planning.segments.periods_in_sql import NamedPeriod, PeriodsInSql, objecting
from sqleval.planning.segments.references import Periods
from sqleval.planning.segments.segments import PARTS, Named
from sqleval.planning.statement import self_contained
from sqleval.planning.sweeps.strategies import DistributedStrategy
from sqleval.verbs.bands import Scorecard
from sqleval.verbs.best_threshold import COSTS, BestThreshold, Constraint, Goal
from sqleval.verbs.calibration import Calibration
from sqleval.verbs.confusion import AnyClasses, TwoClasses
from sqleval.verbs.contrast import Contrast
from sqleval.verbs.curves import Sweep
from sqleval.verbs.drift import Drift, as_read
from sqleval.verbs.evaluate import Evaluate
from sqleval.verbs.gains import Gains
from sqleval.verbs.gate import SIZES, Check
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.tally import Tally
from sqleval.verbs.verdicts import Rule, Safeguards, Verdicts, with_shared_clusters

P = Parameter
INPUTS, CLUSTERED, PREDICTED = (
    replace(each, logits=P("logits"), ranks_unscored=P("ranks_unscored"), has_label=P("has_label"))
    for each in (symbolic.INPUTS, symbolic.CLUSTERED, symbolic.PREDICTED)
)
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
PRICED = replace(INPUTS, named=(*INPUTS.named, *((role, Column(role)) for role in PRICES)))

METRIC_COLUMNS = {name + end for name, _ in every() for end in ("_value", "_low", "_high")}
# A parameter whose name ends in "column" may name any of these.
CHOICES = {*METRIC_COLUMNS, *(f"{name}_{end}" for name, _ in every() for end in DEPENDENCE)}
CHOICES |= {*SIZES.values(), *COUNTS, *UNLABELED, "n_unlabeled"}
# The hand-written macros read these columns of the stand-ins.
# A segment's own columns must also pass the sections that take all the segments together.
SEGMENT = (*PARTS, "is_named_segment")
READ_BY_HAND = {
    "quantiles": {"score", "quantile"},
    "starts": {"place", "edge", "own_value"},
    "influences": set(SEGMENT),
    "segments": set(SEGMENT),
}
# The other outputs that only some calls have.
OPTIONAL = {
    **dict.fromkeys(["value_low", "value_high", "rate_low", "rate_high"], "ci"),
    **dict.fromkeys(COSTS, "costs"),
    "clusters": "cluster",
    "over": "over",
}
CASTS = {
    "int": "{{ q.bigint }}",
    "count": "{{ q.count_type }}",
    "stored_score": "{{ q.score_type }}",
}


class Query(NamedTuple):
    """This is the plan of one section, whose macro has this name."""

    name: str
    result: Relation
    provides: Source | None = None  # the stand-in that later sections start from
    plan: Plan | None = None  # the plan of a verb, whose section ends the statement


def _read(inputs: Inputs) -> Relation:
    prices = dict.fromkeys(role for role in PRICES if inputs.get(role))
    return observations.read(inputs, observations.binary_coding(inputs), prices)


def _with(start: Source, columns: Sequence[str] = (), keys: Sequence[str] = ()) -> Source:
    """Adds a verb's own columns to a stand-in. Earlier sections pass them on as group keys."""
    widened = passed([*start.columns, *columns, *keys])
    return replace(start, columns=widened, keys=(*start.keys, *keys))


def _in_ranges(query: Query) -> Query:
    """Names a query as the form for distributed engines, which its usual macro hands over to."""
    return query._replace(name=f"{query.name}_in_ranges")


def _inputs(inputs: Inputs) -> Source:
    """Returns the stand-in for the rows that sql/dbt/macros/source.sql reads."""
    return stand_in("inputs", _read(inputs), ["model"])


def _ending(name: str, plan: Plan, inputs: Inputs = INPUTS) -> Query:
    """Returns the section that ends a statement with a verb's plan, and its audit."""
    whole = self_contained(inputs, plan)
    return Query(name, whole.result, plan=whole)


def _queries() -> list[Query]:
    """Returns every section. Each comes after those that it starts from."""
    observing = {query.name: query for query in _observations()}
    rows, priced_rows = (observing[name].provides for name in ("observe_scores", "observe_costs"))
    assert rows and priced_rows
    measuring = list(_estimates(rows))
    provided = {query.provides.name: query.provides for query in measuring if query.provides}
    return [
        *observing.values(),
        *measuring,
        *_verbs_of_estimates(provided["estimates"], provided["units"]),
        *_verbs_of_bands(rows),
        *_verbs_of_observations(rows, priced_rows),
    ]


def _observations() -> Iterator[Query]:
    """Yields the sections that turn the inputs into observations."""
    scored = observations.observations(CLUSTERED, _inputs(CLUSTERED))
    priced = observations.observations(PRICED, _inputs(PRICED))
    rows, priced_rows = stand_in("cases", scored), stand_in("cases", priced)
    predicted = observations.observations(PREDICTED, _inputs(PREDICTED))
    yield Query("observe_scores", scored, rows)
    # With no weight, count or cluster, each row is one case, and the checks on those fold away.
    bare = replace(INPUTS, named=INPUTS.named[:1])
    ones = {name: node for name, node in _read(bare).known.items() if is_constant(node)}
    unweighted = observations.observations(bare, _inputs(bare).add("ones", ones))
    yield Query("observe_unweighted", unweighted, rows)
    yield Query("observe_predictions", predicted, rows)
    yield Query("observe_costs", priced, priced_rows)


def _estimates(rows: Source) -> Iterator[Query]:
    """Yields the sections that turn observations into metrics and their intervals."""
    measure = Measure(INPUTS, metrics_of(every()), BOUNDED)
    flagged = observations.flagged(INPUTS, rows, SETTINGS.cut)
    totals = stand_in("totals", measure.totals(flagged))
    unsorted = replace(measure, metrics=metrics_of(every("threshold", "probability")))
    on_grids = {name: replace(measure, settings=settings) for name, settings in GRIDS.items()}
    measures = {"unsorted": unsorted, "ranked": measure, **on_grids}
    for name, each in measures.items():
        yield Query(f"totals_{name}", each.totals(flagged), totals)
    distributed = replace(measure, inputs=replace(INPUTS, strategy=DistributedStrategy()))
    yield _in_ranges(Query("totals_ranked", distributed.totals(flagged), totals))
    measured = measure.estimates(totals)
    figures = stand_in("figures", measured)
    yield Query("figures", measured, figures)
    spread = measure.spreads(figures)
    spreads = stand_in("spreads", spread)
    yield Query("spreads", spread, spreads)

    *adding, by_cluster = _units(flagged, measures, distributed)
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


def _units(flagged: Relation, measures: Mapping[str, Measure], distributed: Measure) -> list[Query]:
    """Returns the sections that add up the rows' influences. The last gives the clusters' sums."""
    of_cells, of_scores = measures["ranked"].passes(flagged)
    cells, scored = (
        _with(stand_in("passing", each.rows), SEGMENT) for each in (of_cells, of_scores)
    )
    both = Pass({**of_cells.bases, **of_scores.bases}, scored, lambda rows: rows)
    columns = [*of_cells.with_influences(cells).columns, *of_scores.with_influences(scored).columns]
    references = both.as_reference(_with(scored, columns))
    influences = replace(
        _with(scored, [*columns, *references.columns]), name="influences", table="influences"
    )
    # A second reading carries the first one's influences.
    passing = _with(scored, [name for name in references.columns if name not in columns])
    queries = [
        Query("alike_cases", of_cells.rows, passing),
        Query("scored_cases", of_scores.rows, passing),
        Query("influences_cells", of_cells.with_influences(passing), influences),
    ]
    for name, measure in {**measures, "ranked_in_ranges": distributed}.items():
        found = measure.passes(flagged)[-1].with_influences(passing)
        queries.append(Query(f"influences_{name}", found, influences))
    by_cluster = both.units(influences, WITH_CLUSTERS)
    units = stand_in("units", by_cluster)
    return [
        *queries,
        Query("as_reference", both.as_reference(influences), passing),
        Query("units_of_rows", both.units(influences, BOUNDED), units),
        Query("units_of_clusters", by_cluster, units),
    ]


def _verbs_of_estimates(estimates: Source, units: Source) -> Iterator[Query]:
    """Yields the last sections of evaluate, check and contrast."""
    yield _ending("evaluate_result", Evaluate(every(), WITH_CLUSTERS).shown(INPUTS, estimates))
    paired = tuple(f"{name}_column" for name in DEPENDENCE)
    fields: tuple[str, ...] = ("text", "comparison", "bound", "column", "cases")
    fields += ("low_column", "high_column", "has_interval", "is_change", *paired)
    rules = Repeated("rules", Rule(*(P(f"rule.{field}") for field in fields)))
    safeguards = Safeguards(*map(P, Safeguards.__annotations__))
    verdicts = Verdicts(
        rules, replace(safeguards, max_age=None, max_age_text=""), P("min_positives")
    )
    yield _ending("check_result", Check((), WITH_CLUSTERS, verdicts).shown(INPUTS, estimates))

    by_period, period_units = (_with(x, keys=PERIODIC.split_keys) for x in (estimates, units))
    with_roles = PERIODS.with_roles(PERIODIC, by_period)
    metrics = metrics_of(every())
    shared = with_shared_clusters(
        PERIODIC, stand_in("roles", with_roles), period_units, metrics, WITH_CLUSTERS
    )
    roles = stand_in("roles", shared)
    yield Query("period_roles", with_roles, roles)
    yield Query("period_clusters", shared, roles)
    changes = Check((), WITH_CLUSTERS, replace(verdicts, safeguards=safeguards, periods=PERIODS))
    yield _ending("check_changes", changes.shown(PERIODIC, roles))

    fields = ("metric", "column", "low_column", "high_column", "base", "lowest", "highest")
    fields += ("better", "cases", *paired)
    each_metric = Repeated("figures", Figure(*(P(f"figure.{field}") for field in fields)))
    each_set = Repeated("kinds", Named(*(P(f"kind.{field}") for field in Named.__annotations__)))
    contrast = Contrast(every(), WITH_CLUSTERS, P("min_n"))
    split, split_units = (_with(x, SEGMENT, [*PARTS, SET]) for x in (estimates, units))
    shared = contrast.through_clusters(INPUTS, split, split_units, each_set)
    segments = stand_in("segments", shared)
    yield Query("segment_clusters", shared, segments)
    yield Query(
        "segments_within", contrast.within_whole(segments, each_set, P("clustered")), segments
    )
    shown = contrast.shown(INPUTS, segments, each_metric, each_set, P("by_rest"))
    yield _ending("contrast_result", shown)


def _verbs_of_bands(rows: Source) -> Iterator[Query]:
    """Yields the sections of bands and drift."""
    # sql/dbt/macros/changes.sql goes from the quantiles or starts to the rows that are `placed`.
    amounts = _with(rows, ["split_1", "is_reference", "amount", "category", "is_time"])
    quantiles, listed = Bands(P("size"), is_placed=True), Bands(P("size"), P("edges"))
    isolating = replace(quantiles, isolates_values=True)
    for name, cut in (("quantiles", quantiles.quantiles), ("starts", isolating.starts)):
        found = cut(INPUTS, amounts)
        cuts = Query(name, found, stand_in(name, found))
        yield cuts
        yield _in_ranges(
            cuts._replace(result=cut(replace(INPUTS, strategy=DistributedStrategy()), amounts))
        )
    placed = stand_in("placed", _with(amounts, ["reached"]))
    by_text = PeriodsInSql(Repeated("references", NamedPeriod(P("reference.text"))))
    found = by_text.reference_faults(PERIODIC, amounts, P("takes_first"))
    faults = stand_in("period_faults", found)
    yield Query("period_faults", found, faults)
    periods = Periods(is_marked=True)
    for name, bands, start in (("quantiles", quantiles, placed), ("listed", listed, amounts)):
        scorecard = Scorecard(bands, periods, P("reference"), P("label"))
        for title, planner in (("bands", scorecard), ("drift", Drift(bands, periods))):
            plan = objecting(planner.plan(PERIODIC, start), faults)
            yield _ending(f"{title}_{name}", plan, PERIODIC)


def _verbs_of_observations(rows: Source, priced_rows: Source) -> Iterator[Query]:
    """Yields the sections of the verbs that start from the observations."""

    def verb(name: str, planner: Planner, inputs: Inputs = INPUTS, start: Relation = rows) -> Query:
        return _ending(name, planner.plan(inputs, start), inputs)

    def sorting(
        name: str, planner: Planner, inputs: Inputs = INPUTS, start: Relation = rows
    ) -> Iterator[Query]:
        yield verb(name, planner, inputs, start)
        yield _in_ranges(
            verb(name, planner, replace(inputs, strategy=DistributedStrategy()), start)
        )

    yield verb("confusion_numbered", TwoClasses(SETTINGS), replace(INPUTS, positive=None))
    yield verb("confusion_named", TwoClasses(SETTINGS))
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

    goal = Goal(P("by_cost"), P("goal_column"), P("maximize"), P("centered"))
    rule = Constraint(P("rule.column"), P("rule.comparison"), P("rule.bound"))
    best = BestThreshold(every("threshold"), SETTINGS, goal, Repeated("rules", rule))
    best = replace(best, turns_at_positives=P("turns_at_positives"))
    fixed = replace(best, prices=tuple((name, P(name)) for name in PRICES))
    per_row = replace(best, prices=tuple((name, None) for name in PRICES))
    yield from sorting("best_threshold_fixed", fixed)
    yield from sorting("best_threshold_priced", per_row, PRICED, priced_rows)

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


def files() -> dict[str, list[str]]:
    """Returns the macros of each generated file that holds SQL."""
    queries = [query._replace(result=without_unpivots(query.result)) for query in _queries()]
    # A section keeps the columns that any later one reads of its stand-in.
    asked = {name: set(columns) for name, columns in READ_BY_HAND.items()}
    reads = {}
    # The influences may be taken twice, so their sections are asked twice too.
    for query in [*reversed(queries)] * 2:
        wanted = (
            asked.setdefault(query.provides.name, set())
            if query.provides
            else _result_columns(query)
        )
        reads[query.name] = reads_of(query.result, wanted, CHOICES)
        for start in starts(query.result):
            asked.setdefault(start.name, set()).update(reads[query.name][start])

    layout = Layout()
    sections = []
    endings: dict[str, str] = {}  # The name of the macro that holds each distinct last SELECT.
    for query in queries:
        arguments = ", ".join(["q", *sorted({start.name for start in starts(query.result)})])
        lines, result = layout.chain(query.result, reads[query.name])
        if (other := f"{query.name}_in_ranges") in reads:
            lines.insert(
                0,
                f"  {{% do return(sqleval.{other}({arguments})) if q.is_distributed else none %}}",
            )
        if query.plan:
            ending = endings.setdefault(_final_select(query.plan), f"select_{query.name}")
            result = f"sqleval.{ending}(q, {result})"
        lines.append(f"  {{% do return({result}) %}}")
        sections.append(macro(f"{query.name}({arguments})", "\n".join(lines)))
    return {
        "sections": sections,
        "stages": layout.stage_macros(),
        "results": [macro(f"{name}(q, rows)", text) for text, name in endings.items()],
        "readers": _readers(layout.writer),
        "functions": layout.writer.function_macros(),
    }


def _result_columns(query: Query) -> set[str]:
    """Returns the columns that a verb's last SELECT shows or sorts by."""
    assert query.plan
    shown = {output.column for output in (*query.plan.leading, *query.plan.outputs)}
    return shown | {name.lstrip("-") for name in (*query.plan.leading_order, *query.plan.order)}


def _is_chosen(plan: Plan, output: Output) -> bool:
    """Says whether an output is a metric that a call picks, and not one of a verb's fixed few."""
    metrics = [each for each in plan.outputs if each.column in METRIC_COLUMNS]
    return output in metrics and len(metrics) > 9


def _option(output: Output) -> str | None:
    """Returns what q.wanted must hold for the result to have this output, if anything."""
    return output.when.name if isinstance(output.when, Parameter) else OPTIONAL.get(output.name)


def _final_select(plan: Plan) -> str:
    """Returns the Jinja that writes a statement, around the SELECT that names a verb's outputs."""
    fixed = [output for output in plan.outputs if not _is_chosen(plan, output)]
    lines = [f"SELECT{{{{ sqleval.group_columns(q, {[output.name for output in fixed]}) }}}}"]
    for output in plan.outputs:
        cast = CASTS.get(output.type)
        value = f"CAST({output.column} AS {cast})" if cast else output.column
        line = f"  {value}," if value == output.name else f"  {value} AS {output.name},"
        if output.type == "key":
            line = f"  {value} AS {{{{ q.over.alias }}}},"
        if output not in fixed:
            line = "  {{- sqleval.metric_columns(q) }}"
        elif option := _option(output):
            line = f"  {{%- if {option!r} in q.wanted %}}\n{line}\n  {{%- endif %}}"
        if line not in lines:
            lines.append(line)
    order = [f"{name.lstrip('-')} {'DESC' if name[0] == '-' else 'ASC'}" for name in plan.order]
    keys = "q.group_keys"
    if plan.leading_order:
        keys = f"q.groups + {list(plan.leading_order)} + q.models"
    return "\n".join(
        [
            "{% call(table) sqleval.statement(q, rows) %}",
            "\n".join(lines).removesuffix(","),
            "FROM {{ table }}",
            f"{{{{ sqleval.order_by(table, {keys}, {order}) }}}}",
            "{% endcall %}",
        ]
    )


def _readers(writer: JinjaWriter) -> list[str]:
    """Returns the macros with which the hand-written Jinja reads a user's column or a threshold."""
    x = exp.Var(this="{{ x }}")
    read = {**_read(PREDICTED).columns, **_read(INPUTS).columns}
    formulas = {
        name: fill(read[column], dict.fromkeys(names(read[column]), x))
        for name, column in {
            "as_key": "group_1",
            "as_spelled": "label_spelled",
            "as_double": "read_score",
            "has_float32": "float32",
            "too_long": "too_long",
        }.items()
    }
    formulas["as_cut"] = INPUTS.cut(x)
    formulas |= {f"as_{name}": node for name, node in as_read(Column(""), x).items()}
    formulas["as_number"] = INPUTS.signed(
        observations.score_of(INPUTS, Column("", "float"), formulas["as_double"])
    )
    readers = [
        macro(f"{name}(q, x)", INDENT + wrapped(writer.expression(formula), 2 * INDENT, False))
        for name, formula in formulas.items()
    ]
    return [*readers, macro("few_values()", f"{{% do return({FEW_VALUES}) %}}")]
