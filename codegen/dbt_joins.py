"""Lists the dbt package's sections for join_labels and join_models, from Python's own plans.

In sql/dbt/macros/joins.sql, a call gives them its tables and keys.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sqlglot import exp

from codegen.dbt_sections import P, Query
from codegen.jinja import JinjaWriter, as_argument
from sqleval.ir.expressions import call, column, fill, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Extended, Relation
from sqleval.planning.inputs.columns import Column
from sqleval.planning.inputs.joined_labels import LabelJoin, LateLabels
from sqleval.planning.inputs.joined_models import ModelJoin

VALUES = "sqleval_o.sqleval_{}"  # The values' columns get names that the user's SQL cannot hold.


def _given(name: str) -> Column:
    """Returns the column whose SQL the macro has in q."""
    return Column(name, sql=f"{{{{ q.{name} }}}}")


@dataclass(frozen=True)
class _AnyLabels(LabelJoin):
    """A dbt model is stored, so here the label keeps its own type, where `to_sql` makes it text."""

    def _outcome(self) -> dict[str, Expr]:
        folded = sql("lower($x)", x=super()._outcome()["outcome"])
        return {
            "outcome": sql("case when $x is not null then given end", x=folded),
            "folded": folded,
        }

    def _reduced(self, rows: Relation) -> Relation:
        return rows.stage("labels/outcomes", {"outcome": call("any_known", column("outcome"))})

    @property
    def _absent(self) -> object:
        return P("absent")

    @property
    def _within(self) -> object:
        return P("within")

    @property
    def _conflict_message(self) -> object:
        return P("message")

    @property
    def _mature(self) -> Expr:
        return exp.Var(this="{{ q.mature }}") if self.time else literal(True)


@dataclass(frozen=True)
class _AnyModels(ModelJoin):
    @property
    def _message(self) -> object:
        return P("message")


def sections() -> Iterator[Query]:
    spec, key = LateLabels(None, None, (("key", "key"),), "label"), Column("key")
    by_key = _AnyLabels(spec, ("", "outcome_source"), ((key, key),), Column("label"))
    waiting = replace(by_key, time=_given("time"))
    windowed = replace(waiting, outcome_time=Column("outcome_time"))
    for name, join in {"by_key": by_key, "after_wait": waiting, "in_window": windowed}.items():
        yield _section(f"labels_{name}", join.labeled(is_plain=True))
    first: Any = P("first")
    other: Any = P("other")
    pair = _AnyModels("model_source", _given("model"), (key,), _given("score"), first, other)
    yield _section("model_beside_first", pair.extended(pair.table, pair.scores(), is_plain=True))


def _section(name: str, rows: Extended) -> Query:
    """Returns a section that makes the values, and hands the formulas to the macro `extended`."""
    values, writer = rows.values(rows.is_next), JinjaWriter()
    places = dict(rows.inputs[0].columns)
    places |= {name: exp.Var(this=VALUES.format(name)) for name in values.columns}

    def text(node: Expr | None) -> str:
        return "none" if node is None else as_argument(writer.expression(fill(node, places)))

    offers = [name for name in values.columns if name not in values.keys]
    added = ", ".join(map(text, rows.columns.values()))
    arguments = f"{offers}, [{added}], {text(rows.where)}"
    if rows.at:
        arguments += f", {text(rows.at)}, {text(rows.is_next)}"
    return Query(name, values, ending=f"sqleval.extended(q, {{}}, {arguments})")
