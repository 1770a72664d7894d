"""One expression as text that means the same in every dialect."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import sqlglot
from sqlglot import exp

from sqleval import dialects
from sqleval.grids import search_tree
from sqleval.tree import Node, fill, literal, names, number, parenthesize, rewrite, sql

_FUNCTIONS = {"isnan": "ISNAN({})", "greatest": "GREATEST({})", "least": "LEAST({})"}
# Where it is summed or squared, a score that could underflow or overflow counts as 0.
_TAME = "case when abs($x) > 1e-50 and abs($x) < 1e50 then $x else 0.0 end"


class Speller:
    def __init__(self, dialect: str) -> None:
        self.rules = dialects.find(dialect)
        self.forms = _FUNCTIONS | dict(self.rules.forms)
        self.write = _writer(self.rules.writer).generator().sql
        self.backslashes = "\\" in _writer(self.rules.writer).tokenizer_class.STRING_ESCAPES

    def name(self, name: str, quoted: bool = False) -> str:
        return self.write(exp.Identifier(this=name, quoted=quoted or name in dialects.RESERVED))

    def text(self, node: Node, tables: Mapping[str, str] = {}) -> str:
        """`tables` qualifies the columns that it names."""
        node = fill(rewrite(node, self._settled))

        def spell(part: Node) -> Node:
            if not isinstance(part, exp.Column):
                return self._spelled(part)
            table = part.table or tables.get(part.name)
            text = ".".join(map(self.name, filter(None, [table, part.name])))
            return exp.Column(this=exp.Var(this=text))

        return self.write(rewrite(rewrite(node, lambda x: parenthesize(_portable(x))), spell))

    def _settled(self, node: Node) -> Node:
        """Drops the tests and guards that this dialect has no need of."""
        if isinstance(node, exp.IsNan) and self.forms["isnan"] == "FALSE":
            return exp.false()
        if not isinstance(node, exp.Anonymous) or node.name in self.forms:
            return node
        argument = node.expressions[0]
        if node.name == "tame":
            return sql(_TAME, x=argument) if self.rules.strict_floats else argument
        plain = {"is_float32": exp.false(), "same_rows": exp.true(), "untyped_key": argument}
        return plain.get(node.name, node)

    def _spelled(self, node: Node) -> Node:
        text = self._own_form(node)
        return node if text is None else exp.Var(this=text)

    def _own_form(self, node: Node) -> str | None:
        rules, write = self.rules, self.write
        if isinstance(value := number(node), float):
            if math.isinf(value):
                return rules.infinity.format("-" * (value < 0))
            return rules.double(value)
        if isinstance(node, exp.Literal) and rules.substitutes and "${" in node.this:
            return write(node).replace("${", "$\\{")
        if isinstance(node, exp.Window):
            return self._window(node)
        if isinstance(node, exp.Not) and isinstance(inner := node.this.unnest(), exp.Is | exp.In):
            if isinstance(inner, exp.In):
                return f"{write(inner.this)} NOT IN ({', '.join(map(write, inner.expressions))})"
            if not inner.args.get("negate"):
                return f"{write(inner.this)} IS NOT NULL"
        if isinstance(node, exp.Anonymous):
            return self.forms[node.name].format(*map(write, node.expressions))
        key = "parse" if _reads_input(node) else node.key
        if key not in self.forms:
            return None
        return self.forms[key].format(", ".join(map(write, [node.this, *node.expressions])))

    def _window(self, node: Node) -> str:
        """With no NULLS FIRST or LAST, which engines differ on and no stage depends on. ASC is
        spelled out, as a session can change the default."""
        parts = []
        if keys := node.args.get("partition_by"):
            parts.append("PARTITION BY " + ", ".join(map(self.write, keys)))
        if order := node.args.get("order"):
            keys = [
                f"{self.write(key.this)} {'DESC' if key.args.get('desc') else 'ASC'}"
                for key in order.expressions
            ]
            parts.append("ORDER BY " + ", ".join(keys))
        if spec := node.args.get("spec"):
            parts.append(self.write(spec).upper())
        return f"{self.write(node.this)} OVER ({' '.join(parts)})"


@cache
def _writer(name: str) -> Any:
    return sqlglot.Dialect.get_or_raise(name)


def _reads_input(node: Node) -> bool:
    return (
        isinstance(node, exp.Cast)
        and node.to.is_type("double")
        and any(name.startswith("in_") for name in names(node))
    )


def _portable(node: Node) -> Node:
    """One node, whose operands are done, in the form that behaves alike on every engine."""
    if isinstance(node, exp.Div):
        divisor = node.expression
        if not number(divisor):
            divisor = exp.Nullif(this=divisor, expression=literal(0))
        return exp.Div(this=node.this, expression=divisor, typed=True)
    if isinstance(node, exp.Filter):
        total = isinstance(node.this, exp.Sum)
        branch = exp.If(this=node.expression.this, true=node.this.this)
        kept = type(node.this)(this=exp.Case(ifs=[branch]))
        return exp.Coalesce(this=kept, expressions=[literal(0.0)]) if total else kept
    if isinstance(node, exp.Anonymous) and node.name in ("nth", "last_met"):
        return search_tree(node)
    if isinstance(node, exp.Placeholder):
        raise AssertionError(f"${node.name} was not filled in")
    return node
