"""Generates sql/duckdb/macros.sql, by filling in each <name> of duckdb_macros.sql.in."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from sqlglot import exp

from codegen import duckdb_aggregates, templates
from codegen import duckdb_plans as plans
from codegen.duckdb_layout import MacroBody
from codegen.duckdb_plans import INPUTS
from codegen.duckdb_sharing import SharedStages
from codegen.duckdb_writer import MacroWriter
from codegen.symbolic import BOUNDED, SETTINGS, WITH_CLUSTERS, stand_in, with_top
from sqleval import catalog
from sqleval.arguments import Method, declared
from sqleval.catalog import Metric
from sqleval.compile.sql.wrapping import INDENT
from sqleval.ir.expressions import (
    Parameter,
    call,
    column,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning import binary_pairs
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.intervals import bounds
from sqleval.planning.plan import Plan, Planner
from sqleval.planning.settings import DEFAULT_THRESHOLD
from sqleval.planning.statement import self_contained
from sqleval.verbs import compare, suitability
from sqleval.verbs.calibration import Calibration
from sqleval.verbs.calibration import Strategy as Binning
from sqleval.verbs.check import check
from sqleval.verbs.curves import PRECISION_RECALL, ROC, Sweep
from sqleval.verbs.evaluate import Evaluate
from sqleval.verbs.gains import Gains
from sqleval.verbs.gate import SIZES

TEMPLATE = Path(__file__).with_suffix(".sql.in")
GROUPS = "COLUMNS(list_distinct(sqleval__list(groups) || sqleval__list(per) || ['sqleval__unit']))"
EVERYTHING = catalog.choose([*catalog.DEFAULT, *catalog.builtin()], ())


def files() -> dict[str, str]:
    """Returns the text of sql/duckdb/macros.sql, under its path."""
    macros = _Macros()
    at_a_threshold = [name for name, metric in EVERYTHING if metric.family == "threshold"]
    sweep = Sweep(suitability.with_counts([*suitability.AT_A_THRESHOLD, *at_a_threshold]), SETTINGS)
    planners: dict[str, Planner] = {
        "sweep_steps": replace(sweep, size=Parameter("steps")),
        "sweep_list": replace(sweep, size=Parameter("n_listed"), listed=Parameter("listed")),
        "sweep_all": sweep,
        "roc_curve": plans.AnyCurve(ROC.axes, ROC.has_origin),
        "pr_curve": plans.AnyCurve(PRECISION_RECALL.axes, PRECISION_RECALL.has_origin),
        "gains_bands": Gains(Parameter("bands")),
        "gains_top": Gains(Parameter("n_cuts"), (Parameter("counts"), Parameter("shares"))),
        "best_threshold": plans.best_threshold(sweep.chosen),
        **{
            f"calibration_{strategy}{suffix}": Calibration(Parameter("bins"), strategy, settings)
            for strategy in get_args(Binning)
            for suffix, settings in {"": BOUNDED, "_clustered": WITH_CLUSTERS}.items()
        },
    }
    parts = macros.of_estimates()
    parts["compare"] = macros.of_rows(plans.compare, is_paired=True)
    parts |= {name: macros.of_rows(partial(x.plan, INPUTS)) for name, x in planners.items()}
    parts |= macros.observations()
    parts = macros.shared.resolved(parts)
    writer = macros.writer
    parts |= {
        "stored": writer.wrapped(sql("as_stored(x, float32)")),
        "key": writer.wrapped(call("untyped_key", exp.Var(this=GROUPS))),
        "default_threshold": repr(DEFAULT_THRESHOLD),
        "default_max_missing": repr(declared(check)["max_missing"].default),
        "threshold_metrics_known": _list(at_a_threshold),
        **_lists_of_metrics(),
        **duckdb_aggregates.parts(writer),
    }
    parts["functions"] = "\n\n".join(writer.definitions.values())
    return {"sql/duckdb/macros.sql": _filled(parts)}


def _lists_of_metrics() -> dict[str, str]:
    def those(test: Callable[[Metric], object]) -> str:
        return _list(name for name, metric in EVERYTHING if test(metric))

    numbers = [plans.METRICS.index(metric) for _, metric in EVERYTHING]
    numbers += range(len(plans.METRICS), len(plans.METRICS) + len(SIZES))
    return {
        "metrics": _list(dict(EVERYTHING)),
        "stems": _alternatives(metric.stem for metric in plans.METRICS),
        "sizes": _list(SIZES),
        "numbers": str(numbers),
        "default_metrics": _list(catalog.DEFAULT),
        "default_sweep_metrics": _list(suitability.AT_A_THRESHOLD),
        "default_pair_metrics": _list(compare.DEFAULT),
        "need_threshold": those(lambda metric: metric.needs_threshold),
        "need_no_label": those(lambda metric: not metric.needs_label),
        "need_odds": those(lambda metric: metric.needs_odds),
        "fixed_by_budget": those(with_top(BOUNDED).fixes),
        **{
            f"no_{way}_interval": those(lambda x, way=way: not bounds.method(x, way == "classic"))  # type: ignore[misc]
            for way in get_args(Method)
        },
    }


def _filled(parts: Mapping[str, str]) -> str:
    """Returns the template with each part in its place, indented as its line is."""
    template = TEMPLATE.read_text(encoding="utf-8")
    text = ""
    for line in template.splitlines(keepends=True):
        indent = "\n" + " " * (len(line) - len(line.lstrip(" ")))
        for i, piece in enumerate(re.split(r"<(\w+)>", line)):
            text += parts[piece].replace("\n", indent) if i % 2 else piece
    return text


def _alternatives(words: Iterable[str]) -> str:
    """Returns a regular expression, as SQL, that captures the longest of these words."""
    return f"'({'|'.join(sorted(words, key=len, reverse=True))})'"


def _list(names: Iterable[str]) -> str:
    return str(list(names))


def _observed(inputs: Inputs, prices: Iterable[str]) -> Relation:
    """Returns the observations of the columns that sqleval__rows has named."""
    named = (*inputs.named, *((role, Column(role)) for role in prices))
    given = replace(inputs, table="sqleval__given_columns", by=(Column("groups", "other"),))
    return observations.observe(replace(given, named=named), dict.fromkeys(prices))


class _Macros:
    """Lays out the table macros. In each, the groups are one struct that has sqleval__unit too."""

    def __init__(self) -> None:
        self.writer, self.shared = MacroWriter(), SharedStages()
        paired = binary_pairs.paired(plans.PAIRED, _observed(plans.PAIRED, ()))
        self.observed = {False: _observed(INPUTS, plans.PRICES), True: paired}
        self.read: dict[bool, set[str]] = {False: set(), True: set()}  # by whether it is a pair's

    def body(self, result: Relation) -> MacroBody:
        return MacroBody(self.writer, self.shared, result)

    def rows(self, arguments: str, is_paired: bool = False) -> Relation:
        """Returns the stand-in for a call of sqleval__rows, with these optional arguments."""
        start = stand_in("observations", self.observed[is_paired].add("typed", {"amounts": "0"}))
        shared = "label, score, weight, count, positive, direction, match_case"
        table = f"sqleval__rows(source, {shared}, groups{arguments})"
        return replace(start, table=table, is_opaque=_is_of_a_metric)

    def observations(self) -> dict[str, str]:
        """Returns the statements of sqleval__rows, with the columns that the macros have read."""
        texts = {}
        for name, is_paired in {"rows": False, "paired_rows": True}.items():
            rows = self.observed[is_paired]
            read = passed(name for name in rows.columns if name in self.read[is_paired])
            texts[name] = self.body(rows.select("rows", read)).text()
        return texts

    def of_rows(self, plan_of: Callable[[Relation], Plan], is_paired: bool = False) -> str:
        """Returns the statement of a verb that starts from the observations."""
        names = [output.name for output in plan_of(self.rows("", is_paired)).outputs]
        optional = ["cluster"] if "clusters" in names else []
        optional += plans.PRICES if "cost" in names else []
        optional += ["baseline", "per", "unscored"] if is_paired else []
        taken = _list([*names, "n_invalid"])
        arguments = [taken, *(f"{name} := {name}" for name in optional)]
        arguments += ["is_paired := true"] if is_paired else []
        rows = self.rows(f",\n{2 * INDENT}{', '.join(arguments)}", is_paired)
        body, text = self.statement(plan_of(rows))
        self.read[is_paired] |= _read_by(body)
        return text

    def of_estimates(self) -> dict[str, str]:
        """Returns the statement of the estimates, and those of the verbs that read them."""
        optional = ", taken, cluster := cluster, per := per, top := top"
        estimates = plans.estimates(self.rows(optional))
        start = replace(stand_in("estimates", estimates), table="sqleval__found")
        evaluate = Evaluate(EVERYTHING, WITH_CLUSTERS).shown(INPUTS, start)
        endings = {
            "evaluate": self.statement(evaluate),
            "check": self.statement(plans.check(start)),
        }
        read = set[str]().union(*(_read_by(body) for body, _ in endings.values()))
        body = self.body(
            estimates.select("read", passed(n for n in estimates.columns if n in read))
        )
        self.read[False] |= _read_by(body)
        return {"estimates": body.all_columns(), **{name: x for name, (_, x) in endings.items()}}

    def statement(self, plan: Plan) -> tuple[MacroBody, str]:
        """Returns a verb's statement, and its text."""
        plan = self_contained(INPUTS, plan)
        columns: dict[str, Expr] = {"groups": exp.Var(this="unnest(group_1)")}
        for output in plan.outputs:
            columns[f"out_{output.name}"] = {
                "int": sql("$x::bigint", x=column(output.column)),
                "count": exp.Var(this=f"cast_to_type({output.column}, group_1.sqleval__unit)"),
            }.get(output.type, column(output.column))
        # The pruner cannot see which columns raw text reads, so they come last, to be dropped.
        order = ("group_1", *plan.order)
        kept = [name.lstrip("-") for name in order] + [output.column for output in plan.outputs]
        body = self.body(plan.result.select("output", columns | passed(kept), keys=()))
        return body, body.text(("groups", *(output.name for output in plan.outputs)), order)


def _is_of_a_metric(name: str) -> bool:
    return bool(templates.parts(name)) or name.endswith("_mid")


def _read_by(body: MacroBody) -> set[str]:
    return {name for each in body.relations if isinstance(each, Source) for name in each.columns}
