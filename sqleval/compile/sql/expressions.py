"""Writes one expression as text that means the same in every dialect."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

import sqlglot
from sqlglot import exp

from sqleval.compile.sql import dialects, lists, periods, times
from sqleval.ir.expressions import (
    REPLACEABLE,
    call,
    called,
    literal,
    parenthesize,
    remembered,
    rewrite,
    sql,
)
from sqleval.ir.folding import COMPARISONS, Expr, folded, number

_FUNCTIONS = {"isnan": "ISNAN({})", "greatest": "GREATEST({})", "least": "LEAST({})"}


class Writer:
    """Writes names and expressions in one dialect. The generator's writers extend this."""

    def __init__(self, dialect: str | dialects.Dialect) -> None:
        self.rules = dialects.find(dialect) if isinstance(dialect, str) else dialect
        self.forms = _FUNCTIONS | times.forms(self.rules.writer) | dict(self.rules.forms)
        self.write = _sqlglot(self.rules.writer).generator().sql
        self.backslashes = "\\" in _sqlglot(self.rules.writer).tokenizer_class.STRING_ESCAPES

    def name(self, name: str, quoted: bool = False) -> str:
        return _identifier(self.rules.writer, name, quoted or name in dialects.RESERVED)

    def in_stage(self, node: Expr, qualified: frozenset[str], table: str) -> str:
        """Returns the text of a stage's expression, with `table` before the columns `qualified`."""
        return _remembered_text(self, node, qualified, table)

    def text(self, node: Expr, tables: Mapping[str, str] = {}) -> str:
        """Returns the expression as SQL. `tables` gives the table to put before some columns."""
        if isinstance(node, exp.Column):  # This is a shortcut for most of a wide stage.
            return self._column(node, tables)

        def spelled(part: Expr) -> Expr:
            if isinstance(part, exp.Column):
                return exp.Column(this=exp.Var(this=self._column(part, tables)))
            text = self.own_form(part)
            return part if text is None else exp.Var(this=text)

        def settle(part: Expr) -> Expr:
            if called(part) in ("nth", "last_met") and part.expressions[1].is_string:
                return lists.looked_up(part, self.rules.writer, lambda x: self.text(x, tables))
            return self._settled(part)

        settled = rewrite(node, settle)
        return self.write(rewrite(rewrite(settled, lambda x: parenthesize(_portable(x))), spelled))

    def _column(self, node: exp.Column, tables: Mapping[str, str]) -> str:
        path = filter(None, [node.table or tables.get(node.name), node.name])
        return ".".join(map(self.name, path))

    def _settled(self, node: Expr) -> Expr:
        """Returns the node without the tests and guards that this dialect has no need of."""
        name = called(node) or ""
        if self.forms.get(name) == "TRUE":
            return exp.true()
        if name in REPLACEABLE and name not in self.forms:
            return rewrite(sql(REPLACEABLE[name], x=node.expressions[0]), self._settled)
        if isinstance(node, exp.NullSafeEQ) and "key" in self.forms:
            return exp.EQ(this=call("key", node.this), expression=call("key", node.expression))
        return folded(node)

    def own_form(self, node: Expr) -> str | None:
        """Returns the text of a node whose operands are text, or None if sqlglot's is right."""
        rules, write = self.rules, self.write
        if isinstance(value := number(node), float):
            sign = "-" if value < 0 else ""
            return rules.infinity.format(sign) if math.isinf(value) else rules.double(value)
        if isinstance(node, exp.Literal) and rules.substitutes and "${" in node.this:
            return write(node).replace("${", "$\\{")
        if isinstance(node, exp.Window):
            return self._window(node)
        if isinstance(node, exp.Not) and isinstance(inner := node.this.unnest(), exp.Is | exp.In):
            if isinstance(inner, exp.In):
                return f"{write(inner.this)} NOT IN ({', '.join(map(write, inner.expressions))})"
            if not inner.args.get("negate"):
                return f"{write(inner.this)} IS NOT NULL"
        if isinstance(node, exp.Placeholder | exp.Parameter):
            raise LookupError(f"${node.name} was not filled in")
        if called(node) == "start_of":
            subject, unit, is_text = node.expressions
            return periods.start_of(rules.writer, write(subject), unit.name, is_text.this)
        if called(node) == "is_among":
            subject, *texts = map(write, node.expressions)
            text = write(exp.cast(exp.Var(this=subject), "text", copy=False))
            return f"({text} IN ({', '.join(texts)}))"
        if name := called(node):
            return self.forms[name].format(*map(write, node.expressions))
        if node.key in self.forms:
            return self.forms[node.key].format(
                ", ".join(map(write, [node.this, *node.expressions]))
            )
        return None

    def partition(self, keys: Sequence[str]) -> str:
        return f"PARTITION BY {', '.join(map(self.forms.get('key', '{}').format, keys))}"

    def _window(self, node: Expr) -> str:
        """Returns a window function's text.

        ASC is spelled out, as a session can change the default. No stage depends on where NULLs
        sort, which engines differ on.
        """
        parts = []
        if keys := node.args.get("partition_by"):
            parts.append(self.partition([self.write(key) for key in keys]))
        if order := node.args.get("order"):
            keys = [
                f"{self.write(key.this)} {'DESC' if key.args.get('desc') else 'ASC'}"
                for key in order.expressions
            ]
            parts.append("ORDER BY " + ", ".join(keys))
        if spec := node.args.get("spec"):
            parts.append(self.write(spec).upper())
        return f"{self.write(node.this)} OVER ({' '.join(parts)})"


@remembered
def _remembered_text(writer: Writer, node: Expr, qualified: frozenset[str], table: str) -> str:
    return writer.text(node, dict.fromkeys(qualified, table))


@remembered
def _identifier(dialect: str, name: str, quoted: bool) -> str:
    return _sqlglot(dialect).generator().sql(exp.Identifier(this=name, quoted=quoted))


@cache
def _sqlglot(name: str) -> sqlglot.Dialect:
    return sqlglot.Dialect.get_or_raise(name)


def _portable(node: Expr) -> Expr:
    """Returns one node, whose operands are done, in a form that behaves alike on every engine."""
    if isinstance(node, exp.Div):
        divisor = node.expression
        if not number(divisor):
            divisor = exp.Nullif(this=divisor, expression=literal(0))
        return exp.Div(this=node.this, expression=divisor, typed=True)
    if isinstance(node, exp.Filter):
        branch = exp.If(this=node.expression.this, true=node.this.this)
        return type(node.this)(this=exp.Case(ifs=[branch]))
    bound = number(node.expression) if type(node) in COMPARISONS else None
    if bound is not None and bound in (-1, 0, 1):  # An integer compares the same, and is shorter.
        node.set("expression", literal(int(bound)))
    return node
