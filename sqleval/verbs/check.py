"""check: requirements on metrics, as a gate for a build."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    Key,
    MaxFpr,
    Per,
    Settings,
    Shared,
    Threshold,
    Top,
    Totals,
    as_list,
    flag,
    real,
    whole,
)
from sqleval.catalog import Metrics, requirements
from sqleval.errors import Error
from sqleval.ir.expressions import (
    Flag,
    Items,
    Number,
    Parameter,
    column,
    for_each,
    length,
    literal,
    pick,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed, steps, union
from sqleval.planning import clusters, differences, intervals
from sqleval.planning.call import Call
from sqleval.planning.formulas import Options
from sqleval.planning.inputs import Inputs
from sqleval.planning.plan import AUDIT, Look, Plan, Planner, own
from sqleval.planning.references import Periods
from sqleval.verbs import suitability
from sqleval.verbs.evaluate import FACTS, Evaluate
from sqleval.verbs.suitability import metrics_of

# What a requirement may name that is no metric, and its column.
SIZES = {"n": "n", "positives": "n_positive", "n_missing": "n_missing"}
MISSING_SHARE = "missing_share"
LEEWAY = "Each bound is moved by a part in 10^12, so that rounding alone decides nothing."


def check(
    source: Any = None,
    *,
    require: Annotated[
        Sequence[str] | str | None, 'Requirements, such as "roc_auc >= 0.8".'
    ] = None,
    min_n: Annotated[int, "Skip groups with fewer cases than this."] = 0,
    min_positives: Annotated[int, "Skip groups with fewer cases in their smaller class."] = 0,
    max_missing: Annotated[float, "Fail a group that lost a larger share of its cases."] = 0.1,
    ci: Confidence = None,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    strict: Annotated[bool, "An inconclusive requirement fails the build too."] = False,
    metrics: Annotated[
        Metrics, 'Formulas that requirements name, such as "cost = 5 * fn + fp".'
    ] = None,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    totals: Totals = False,
    over: Annotated[Key | None, "Column of periods, of which the latest is tested."] = None,
    reference: Annotated[
        Any, "For change(): a value of over, or a list. The default is all the earlier ones."
    ] = None,
    **shared: Unpack[Shared],
) -> Call:
    """Tests requirements on metrics: a row per group and requirement, with its status.

    Columns, after the groups:
        grouped_by: With totals, the columns that the row is grouped by. The others are NULL.
        requirement: As it was written.
        value: The figure that it tests.
        value_low, value_high: With ci, the ends of its interval.
        n: Cases.
        n_missing: Cases left out for a missing value.
        clusters: With cluster, how many there are.
        status: pass, fail, skipped or, with ci, inconclusive.

    >>> table = sqleval.check(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk",
    ...     require=["roc_auc >= 0.7", "recall >= 0.9"], ci=0.95, cluster="field", totals=True,
    ... )
    >>> table["status"].to_list()
    ['pass', 'fail']
    """
    options = Options.of(
        Settings(
            threshold, beta, max_fpr, ci, ci_method=ci_method, cluster=cluster, top=top, per=per
        )
    )
    flag("strict", strict)
    formulas = catalog.formulas_of(catalog.choose(metrics, ()))
    if not (required := requirements.read("require", require, formulas, changes=True)):
        raise Error('check needs something to check, such as require="roc_auc >= 0.8".')
    chosen = tuple({each.name: each.metric for each in required if each.name not in SIZES}.items())
    reason = suitability.demand(metrics_of(chosen), shared, threshold, top)
    most = real("max_missing", max_missing, "a share from 0 to 1", lambda x: 0 <= x <= 1)
    rules = [_rule(each, options) for each in required]
    rules.append(Rule(f"missing <= {most * 100:g}%", "<=", most, column(MISSING_SHARE), quiet=True))
    least = {"min_n": min_n, "min_positives": min_positives}
    cases, of_a_class = (whole(name, size or 0, least=0) for name, size in least.items())
    periods = Periods.of(over, reference, "earlier")
    if over is None and any(each.is_change for each in required):
        raise Error('change() needs the column of periods. Pass over, as in over="week".')
    planner = Check(
        chosen,
        options,
        tuple(rules),
        cases,
        of_a_class,
        None if over is None else periods,
        totals=flag("totals", totals),
    )
    # Each period has its own budget, or a reference of many would share one.
    each = as_list(per) + (as_list(over) if top is not None else [])
    return Call(
        source,
        shared,
        planner,
        splits=as_list(over),
        cluster=cluster,
        per=each,
        probabilities=reason,
    )


@dataclass(frozen=True)
class Rule:
    text: str | Parameter
    comparison: str | Parameter
    bound: Number
    value: Expr | Parameter
    low: Expr | Parameter | None = None
    high: Expr | Parameter | None = None
    has_interval: Flag = False  # or else its value decides
    quiet: Flag = False  # it has a row only where it is not met
    is_change: Flag = False


def _rule(requirement: requirements.Requirement, options: Options) -> Rule:
    size, metric = SIZES.get(requirement.name), requirement.metric
    rule = Rule(
        requirement.text,
        requirement.comparison,
        requirement.bound,
        column(size or metric.column),
        is_change=requirement.is_change,
    )
    has_method = intervals.method(metric, bool(options.classic)) and not options.fixes(metric)
    if size or options.z is None or not has_method:
        return rule
    low, high = column(f"{metric.stem}_low"), column(f"{metric.stem}_high")
    return replace(rule, low=low, high=high, has_interval=True)


@dataclass(frozen=True)
class Check(Evaluate):
    rules: Items[Rule]
    min_n: int | Parameter
    min_positives: int | Parameter
    periods: Periods | None = None

    @property
    def looks(self) -> bool:
        return self.periods is not None

    def settled(self, inputs: Inputs, look: Look) -> tuple[Planner, Inputs]:
        return replace(self, periods=self.periods and self.periods.settled(inputs, look)), inputs

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        return super().plan(inputs, self.periods.both(inputs, rows) if self.periods else rows)

    def shown(self, estimates: Relation) -> Plan:
        def of_rule(part: Callable[[Rule], object]) -> Expr:
            return pick(column("step"), for_each(self.rules, part))

        each = steps(length(self.rules))
        shares = estimates.add("missing_shares", {MISSING_SHARE: "n_missing / (n + n_missing)"})
        values = {
            "value": of_rule(lambda rule: rule.value),
            "low": of_rule(lambda rule: rule.low),
            "high": of_rule(lambda rule: rule.high),
        }
        wanted = (*FACTS, "known_positives", "known_negatives", "clusters")
        carried = [name for name in wanted if name in estimates.columns]
        rows: Relation = shares.join(each).select("each_rule", passed(["step", *carried]) | values)
        figures = {
            "value": column("value"),
            "value_low": column("low"),
            "value_high": column("high"),
        }
        if self.periods:
            unbounded = dict.fromkeys(["lowest", "highest"], "null::double")
            steps_apart = rows.add("unbounded", unbounded, keys=[*rows.keys, "step"])
            rows = differences.tested(
                differences.between_periods(steps_apart, carried), self.options
            )
            either = "case when $is_change then $change else $own end"
            is_change = of_rule(lambda rule: rule.is_change)
            for name, node in figures.items():
                change = column(name.replace("value", "difference"))
                figures[name] = sql(either, is_change=is_change, change=change, own=node)
        keys = [key for key in estimates.keys if key != "is_current"]
        tested = passed(["step", *carried]) | figures | {"is_group": literal(1.0)}
        # A table with no groups at all still gives rows, which fail.
        both = union(rows.select("each_group", tested, keys=keys), each)
        present = both.add("groups_present", {"any_group": "max(is_group) over ()"}, keys=())

        def meets(first: str, second: str) -> Expr:
            test = (
                f"case when $has_interval then meets({first}, {second}, $comparison, $bound)"
                " else meets(value, value, $comparison, $bound) end"
            )
            return of_rule(
                lambda r: sql(
                    test, has_interval=r.has_interval, comparison=r.comparison, bound=r.bound
                )
            )

        tests = {
            "requirement": of_rule(lambda rule: rule.text),
            "maybe_met": meets("value_low", "value_high"),
            "surely_met": meets("value_high", "value_low"),
            "quiet": of_rule(lambda rule: rule.quiet),
        }
        models = [key for key in estimates.keys if key == "model"]
        is_listed = "is_group is not null or any_group is null"
        is_shown = "not quiet or (status = 'fail' and not coalesce(maybe_met, true))"
        notes = {"maybe_met": LEEWAY}
        result = (
            present.add("requirements", tests, where=is_listed, keys=models, notes=notes)
            .stage("check/verdicts", min_n=self.min_n, min_positives=self.min_positives)
            .add("shown", where=is_shown, keys=keys)
        )
        bounds = [] if self.options.z is None else ["value_low", "value_high"]
        outputs = own("text", "requirement") + own("float", "value", *bounds)
        outputs += own("int", "n", "n_missing") + clusters.outputs(self.options)
        outputs += own("text", "status")
        return Plan(result, outputs, order=("step",), facts=AUDIT)


def failing(strict: bool | None) -> tuple[str, ...]:
    """The statuses that fail a build."""
    return ("fail", "inconclusive") if strict else ("fail",)


def group_name(row: dict[str, Any]) -> str:
    groups = list(row)[: list(row).index("requirement")]
    if "grouped_by" in groups:
        shown = [name for name in groups if f", {name}, " in f", {row['grouped_by']}, model, "]
        return ", ".join(f"{name}={row[name]}" for name in shown) or "all cases"
    return ", ".join(f"{name}={row[name]}" for name in groups)


def case_name(row: dict[str, Any]) -> str:
    return row["requirement"] + (f" [{where}]" if (where := group_name(row)) else "")


def describe(row: dict[str, Any]) -> str:
    """One row of a check's result, in words."""
    value = "undefined" if row["value"] is None else f"{row['value']:.6g}"
    if row.get("value_low") is not None:
        value += f" ({row['value_low']:.4g} to {row['value_high']:.4g})"
    doubt = " is inconclusive" if row["status"] == "inconclusive" else ""
    return f"{case_name(row)}: {value} on {row['n']:,} cases{doubt}"
