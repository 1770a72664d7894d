"""Lists the dbt package's sections that pair two models, or summarize a metric across groups.

sql/dbt/macros/pairs.sql puts them together, as `Pairs` does for Python.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from codegen.dbt_sections import (
    CLUSTERED,
    EACH_SET,
    EVERY,
    INPUTS,
    METRICS,
    JoinsCuts,
    P,
    Query,
    ending,
    renamed,
    widened,
)
from codegen.symbolic import BOUNDED, WITH_CLUSTERS, stand_in
from codegen.symbolic_pairs import AnyBudgetPairs, in_titles_order, titled, with_baseline
from sqleval.ir.expressions import literal, sql
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning import binary_pairs
from sqleval.planning.combine import TOTALS, merge
from sqleval.planning.inputs.columns import Column
from sqleval.planning.intervals import influences, units
from sqleval.planning.intervals.pairs import BASELINE, Pairs, turned
from sqleval.planning.measure import Measure
from sqleval.planning.segments.grouping_sets import SET
from sqleval.planning.segments.segments import PARTS
from sqleval.planning.settings import Settings
from sqleval.verbs.compare import Compare, with_segments
from sqleval.verbs.summarize import Summarize

# A pair's rows have each of these columns for both models.
_OWN = ("score", "unlabeled_score", "is_unscored", "float32", *binary_pairs.FLAGS)
OF_BOTH = (*_OWN, *(BASELINE + name for name in _OWN))
OVER = ("over_1",)
UNITS = {"rows": BOUNDED, "clusters": WITH_CLUSTERS}


def _pairs(settings: Settings) -> Pairs:
    measure = Measure(CLUSTERED, METRICS, settings)
    flags = {"has_top": P("has_top"), "in_segments": P("in_segments")}
    is_budgeted = sql(f"$has_top and (not $in_segments or {SET} = 0)", **flags)
    return AnyBudgetPairs(CLUSTERED, METRICS, settings, measure, measure, is_budgeted)


def sections(provided: Mapping[str, Source]) -> Iterator[Query]:
    """Yields the sections. `provided` has the stand-ins of those that measure one model."""
    found, flagged = provided["influences"], provided["flagged"]
    swapped = turned(found)
    yield Query("turned", swapped, stand_in("turned", swapped))
    yield Query("segments_reach", _with_reach(flagged), flagged)
    bases = units.bases(filter(influences.kind, METRICS))
    yield Query("of_the_difference", _pairs(BOUNDED).of_the_difference(found, bases), found)

    figures = provided["figures"]
    both = merge(*_pairs(BOUNDED).named(figures, renamed(figures, "baseline_figures"), TOTALS))
    values = stand_in("paired_values", both)
    yield Query("paired_values", both, values)
    by_group = widened(values, keys=OVER)
    rows = widened(provided["cases"], OVER)
    tests: dict[str, Relation] = {}
    for name, settings in UNITS.items():
        with_sums = merge(values, units.added_up(provided["units"], settings))
        sums = stand_in(f"paired_{name}", with_sums)
        yield Query(f"sums_of_{name}", with_sums, sums)
        tests[f"tests_of_{name}"] = _pairs(settings).tested(widened(sums, [SET]), bases)
        tests[f"tests_over_{name}"] = _pairs(settings).summary(rows, by_group, OVER)
    tests["gaps"] = _pairs(BOUNDED).gaps(values)
    columns = [name for each in tests.values() for name in each.columns if name != SET]
    tested = widened(stand_in("tests", tests["gaps"]), columns)
    for name, result in tests.items():
        yield Query(name, result, tested)

    estimates = provided["estimates"]
    differences = _pairs(BOUNDED).side_by_side(tested, estimates.keys)
    beside = JoinsCuts.joins.broadcast(estimates, differences, ())
    yield Query("with_differences", beside, estimates)
    yield from _compare(widened(provided["cases"], [*OF_BOTH, "baseline"]), tested)
    yield from _summarize(rows, widened(figures, keys=OVER))


def _with_reach(flagged: Source) -> Relation:
    """Gives each segment its `reach`. The first set of segments is all the cases."""
    kept = [name for name in flagged.columns if name != "reach"]
    rows = widened(replace(flagged, columns=passed(kept)), ["baseline_flag"], [SET, *PARTS])
    inputs = replace(INPUTS, strategy=JoinsCuts())
    found = binary_pairs.with_reach(inputs, rows, [*flagged.keys, SET])
    return found.add("whole_reach", {"reach": f"case when {SET} = 0 then 1.0 else reach end"})


def _compare(cases: Source, tests: Source) -> Iterator[Query]:
    inputs = replace(with_baseline(INPUTS), splits=(Column("across"), Column("over")))
    whole = Compare(EVERY, WITH_CLUSTERS, P("doubts_unscored"))
    yield ending("compare_result", in_titles_order(whole.shown(inputs, cases, titled(tests))))
    split = titled(widened(tests, keys=[SET, *PARTS])).add("unplaced", {"place": literal(None)})
    named = with_segments(split, EACH_SET, cases.keys)
    plan = replace(whole, n_across=1).shown(inputs, cases, named)
    yield ending("compare_segments", in_titles_order(plan))


def _summarize(cases: Source, groups: Source) -> Iterator[Query]:
    summaries = {}
    for name, settings in UNITS.items():
        planner = Summarize(EVERY, settings, P("weighting"))
        summaries[name] = planner.of_groups(CLUSTERED, cases, groups, OVER, EVERY)
    summary = stand_in("summary", summaries["clusters"])
    for name, result in summaries.items():
        yield Query(f"summary_of_{name}", result, summary)
    yield ending("summarize_result", in_titles_order(planner.shown(cases, titled(summary))))
