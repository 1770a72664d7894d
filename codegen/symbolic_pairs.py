"""Plans the tests of two models for every metric at once, of which a macro's call picks some."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from codegen.symbolic import BOUNDED, METRIC_NUMBER, with_top
from sqleval.catalog import Metric
from sqleval.ir.expressions import Parameter, Repeated, column, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, steps
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.intervals.pairs import SUMS, Pairs
from sqleval.planning.plan import Plan

P = Parameter


def with_baseline(inputs: Inputs) -> Inputs:
    name: Any = P("baseline_name")
    return replace(inputs, named=(*inputs.named, ("baseline", Column(name, stored="baseline"))))


@dataclass(frozen=True)
class AnyBudgetPairs(Pairs):
    """These tests are planned with no budget, and also serve the rows that have one."""

    is_budgeted: Expr | Parameter

    def _each_metric(self, totals: Relation, **columns: Callable[[Metric], Any]) -> Relation:
        if "kind" not in columns:
            return super()._each_metric(totals, **columns)
        rows = super()._each_metric(totals, is_fixed=with_top(BOUNDED).fixes, **columns)
        changed = {name: f"case when $x and is_fixed then null else {name} end" for name in SUMS}
        changed["kind"] = "case when $x and is_fixed then 'none' else kind end"
        changed["is_accuracy"] = "is_accuracy and not $x"
        return rows.add("budgeted", {n: sql(x, x=self.is_budgeted) for n, x in changed.items()})


def titled(rows: Relation) -> Relation:
    """Gives each metric's row the name that the call has for it, and its place among those."""
    step = column("step")
    number, text = (pick(step, Repeated("titles", P(f"title.{x}"))) for x in ("number", "text"))
    is_named = sql(f"{METRIC_NUMBER} = $number", number=number)
    keys = [key for key in rows.keys if key != METRIC_NUMBER]
    both = rows.join(steps(P("n_titles")))
    return both.add("titled", {"metric": text, "title_number": step}, where=is_named, keys=keys)


def in_titles_order(plan: Plan) -> Plan:
    order = tuple("title_number" if name == METRIC_NUMBER else name for name in plan.order)
    return replace(plan, order=order)
