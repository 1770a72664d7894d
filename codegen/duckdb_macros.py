"""Generates sql/duckdb/macros.sql, by filling in each <name> of duckdb_macros.sql.in."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from sqlglot import exp

from codegen import duckdb_aggregates, symbolic
from codegen.duckdb_layout import MacroBody, MacroWriter, by_metric
from codegen.symbolic import BOUNDED, SETTINGS, WITH_CLUSTERS, stand_in
from sqleval import catalog
from sqleval.catalog import Chosen
from sqleval.compile.sql.wrapping import INDENT, packed
from sqleval.ir.expressions import (
    Parameter,
    Repeated,
    any_of,
    call,
    case,
    column,
    literal,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed, union
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.intervals import bounds
from sqleval.planning.plan import Plan, Planner
from sqleval.planning.settings import DEFAULT_THRESHOLD
from sqleval.planning.statement import self_contained
from sqleval.planning.sweeps.strategies import DuckDBStrategy
from sqleval.verbs import suitability
from sqleval.verbs.best_threshold import BestThreshold, Constraint, Goal
from sqleval.verbs.calibration import Calibration
from sqleval.verbs.calibration import Strategy as Binning
from sqleval.verbs.curves import Curve, Sweep
from sqleval.verbs.evaluate import Evaluate
from sqleval.verbs.gains import Gains

# A call with no weight reads a weight of 1, so one statement serves both.
INPUTS = replace(symbolic.INPUTS, weighted=True)
CLUSTERED = replace(symbolic.CLUSTERED, weighted=True)
PRICES = ("cost_fp", "cost_fn")
GROUPS = "COLUMNS(list_append(groups, 'sqleval__unit'))"


@dataclass(frozen=True)
class AnyWeights(DuckDBStrategy):
    """Plans one statement for rows with or without weights. DuckDB drops the idle part."""

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        unweighted, weighted = _either(rows, call("is_whole_type", column("amounts")))
        return union(self.by_ranks(unweighted, totals), super().ranking_sweep(weighted, totals))

    def ranks(self, rows: Relation) -> Relation:
        """A window with no partition is faster even than one whose partition is a constant."""
        whole, grouped = _either(rows, literal(Parameter("ungrouped")))
        ranked = whole.keyed(()).stage("sweep/ranks", passed(rows.keys)).keyed(rows.keys)
        return union(super().ranks(grouped), ranked)


def _either(rows: Relation, holds: Expr) -> tuple[Relation, Relation]:
    """Returns the rows twice: first where a constant is true, and then where it is false."""
    return rows.add("chosen", where=holds), rows.add("chosen", where=sql("not $x", x=holds))


@dataclass(frozen=True)
class AnyIntervals(Evaluate):
    """Plans one statement for both methods, with or without clusters. DuckDB drops idle parts."""

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        measure, clustered = self.measure(inputs), literal(Parameter("clustered"))
        rows = observations.flagged(inputs, rows, self.settings.cut)
        spreads = measure.spreads(measure.estimates(measure.totals(rows)))
        effects = measure.with_units(spreads, measure.by_unit(rows.add("any", where=clustered)))
        plain = {"z": self.settings.z} | {n: 1 for n in effects.columns if n.endswith("_effect")}
        either = effects.add(
            "either", {n: case([(clustered, column(n))], x) for n, x in plain.items()}
        )
        is_classic = literal(self.settings.classic)
        methods = [
            bounds.bounded(either.add("chosen", where=where), measure.metrics, classic)
            for classic, where in [(False, sql("not $x", x=is_classic)), (True, is_classic)]
        ]
        return self.shown(inputs, union(*methods))


def files() -> dict[str, str]:
    """Returns the text of sql/duckdb/macros.sql, under its path."""
    writer = MacroWriter()
    inputs = replace(CLUSTERED, table="sqleval__given_columns", by=(Column("groups", "other"),))
    inputs = replace(inputs, named=(*inputs.named, *((role, Column(role)) for role in PRICES)))
    observed = observations.observe(inputs, dict.fromkeys(PRICES))
    everything = catalog.choose([*catalog.DEFAULT, *catalog.builtin()], ())
    at_a_threshold = [name for name, metric in everything if metric.family == "threshold"]
    sweep = Sweep(suitability.with_counts([*suitability.AT_A_THRESHOLD, *at_a_threshold]), SETTINGS)
    planners: dict[str, Planner] = {
        "evaluate": Evaluate(everything, SETTINGS),
        "evaluate_with_intervals": AnyIntervals(everything, WITH_CLUSTERS),
        "sweep_steps": replace(sweep, size=Parameter("steps")),
        "sweep_list": replace(sweep, size=Parameter("n_listed"), listed=Parameter("listed")),
        "sweep_all": sweep,
        "roc_curve": Curve(("fpr", "tpr"), has_origin=True),
        "pr_curve": Curve(("recall", "precision"), has_origin=False),
        "gains_bands": Gains(Parameter("bands")),
        "gains_top": Gains(Parameter("n_cuts"), (Parameter("counts"), Parameter("shares"))),
        "best_threshold": _best_threshold(sweep.chosen),
        **{
            f"calibration_{strategy}{suffix}": Calibration(Parameter("bins"), strategy, settings)
            for strategy in get_args(Binning)
            for suffix, settings in {
                "": BOUNDED,
                "_clustered": WITH_CLUSTERS,
            }.items()
        },
    }
    tables = {name: _table(writer, planner, observed) for name, planner in planners.items()}
    read = {name for body, _ in tables.values() for name in body.relations[0].columns}
    rows = observed.select("rows", passed(name for name in observed.columns if name in read))
    parts = {
        "stored": writer.wrapped(sql("as_stored(x, float32)")),
        "key": writer.wrapped(call("untyped_key", exp.Var(this=GROUPS))),
        "rows": MacroBody(writer, rows).text(),
        "default_threshold": repr(DEFAULT_THRESHOLD),
        "metrics": _list(dict(everything)),
        "threshold_metrics_known": _list(at_a_threshold),
        "default_metrics": _list(catalog.DEFAULT),
        "default_sweep_metrics": _list(suitability.AT_A_THRESHOLD),
        **{name: text for name, (_, text) in tables.items()},
        **duckdb_aggregates.parts(writer),
    }
    parts["functions"] = "\n\n".join(writer.definitions.values())
    return {"sql/duckdb/macros.sql": _filled(parts)}


def _filled(parts: Mapping[str, str]) -> str:
    """Returns the template with each part in its place, indented as its line is."""
    template = Path(__file__).with_suffix(".sql.in").read_text(encoding="utf-8")
    text = ""
    for line in template.splitlines(keepends=True):
        indent = "\n" + " " * (len(line) - len(line.lstrip(" ")))
        for i, piece in enumerate(re.split(r"<(\w+)>", line)):
            text += parts[piece].replace("\n", indent) if i % 2 else piece
    return text


def _best_threshold(chosen: Chosen) -> BestThreshold:
    """Returns a planner that picks its metrics by name in SQL, and reads each cost as a column."""

    def named(name: Parameter) -> Expr:
        return case((sql("$a = $b", a=name, b=each), column(m.column)) for each, m in chosen)

    name = Parameter("goal")
    centered: Any = any_of(sql("$a = $b", a=name, b=n) for n, m in chosen if m.low == -1)
    goal = Goal(Parameter("by_cost"), named(name), Parameter("maximize"), centered)
    rule = Constraint(
        named(Parameter("rule.name")), Parameter("rule.comparison"), Parameter("rule.bound")
    )
    return BestThreshold(
        chosen, SETTINGS, goal, Repeated("rules", rule), tuple((name, None) for name in PRICES)
    )


def _list(names: Iterable[str]) -> str:
    runs = by_metric(names, str)
    lines = (line for run in runs for line in packed((f"'{name}'" for name in run), 2 * INDENT))
    return "[" + f",\n{INDENT}".join(lines) + "]"


def _table(writer: MacroWriter, planner: Planner, observed: Relation) -> tuple[MacroBody, str]:
    """Returns a verb's statement and its text. The groups are one struct with sqleval__unit."""
    # In process, a second scan is cheap.
    inputs = replace(INPUTS, strategy=AnyWeights(buckets=True))

    def planned(table: str) -> Plan:
        rows = replace(
            stand_in("observations", observed.add("typed", {"amounts": "0"})), table=table
        )
        return self_contained(inputs, planner.plan(inputs, rows))

    names = [output.name for output in planned("").outputs]
    taken = _list(names).replace("\n", "\n" + INDENT)
    row = "label, score, weight, count, positive, direction, match_case, groups"
    row += ", cluster" if "clusters" in names else ", NULL"
    row += ", cost_fp, cost_fn" if "cost" in names else ", NULL, NULL"
    plan = planned(f"sqleval__rows(source, {row},\n{2 * INDENT}{taken})")
    columns: dict[str, Expr] = {"groups": exp.Var(this="unnest(group_1)")}
    for output in plan.outputs:
        columns[f"out_{output.name}"] = {
            "int": sql("$x::bigint", x=column(output.column)),
            "count": exp.Var(this=f"cast_to_type({output.column}, group_1.sqleval__unit)"),
        }.get(output.type, column(output.column))
    # The pruner cannot see which columns raw text reads, so they come last and are then dropped.
    order = ("group_1", *plan.order)
    kept = [name.lstrip("-") for name in order] + [output.column for output in plan.outputs]
    body = MacroBody(writer, plan.result.select("output", columns | passed(kept), keys=()))
    return body, body.text(("groups", *names), order)
