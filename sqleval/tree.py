"""SQL expressions as sqlglot trees: parse, fill in and simplify.

Trees hold no parentheses (rendering adds them), and a number with a point is a double.
Nothing here changes a tree that it is given.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import sqlglot
from sqlglot import exp

Node: TypeAlias = Any  # a sqlglot expression; its own typing is too loose to help here

_PACKAGE = Path(__file__).parent
SQL_DIR = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    exp.Add: operator.add,
    exp.Sub: operator.sub,
    exp.Mul: operator.mul,
    exp.EQ: operator.eq,
    exp.NEQ: operator.ne,
    exp.GT: operator.gt,
    exp.GTE: operator.ge,
    exp.LT: operator.lt,
    exp.LTE: operator.le,
}


_PRECEDENCE: dict[type, int] = {
    exp.Or: 0,
    exp.And: 1,
    exp.Not: 2,
    **dict.fromkeys([exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Is, exp.In], 3),
    **dict.fromkeys([exp.Add, exp.Sub], 4),
    **dict.fromkeys([exp.Mul, exp.Div], 5),
    exp.Neg: 6,
}


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """A copy of `node` with `change` applied to every part, leaves first."""

    def part(value: Any) -> Any:
        if isinstance(value, list):
            return [part(item) for item in value]
        return rewrite(value, change) if isinstance(value, exp.Expr) else value

    return change(type(node)(**{key: part(value) for key, value in node.args.items()}))


def column(name: str) -> Node:
    return exp.Column(this=exp.Identifier(this=name, quoted=False))


def literal(value: Any) -> Node:
    """A Python value as a constant. Text is always a value here, never SQL."""
    if isinstance(value, exp.Expr):
        return value
    if value is None:
        return exp.Null()
    if isinstance(value, bool):
        return exp.Boolean(this=value)
    is_text = isinstance(value, str)
    return exp.Literal(this=value if is_text else repr(value), is_string=is_text)


def number(node: Node) -> float | None:
    """The value of a numeric constant, and None for anything else."""
    if not isinstance(node, exp.Literal) or node.is_string:
        return None
    return int(node.this) if node.this.lstrip("-").isdigit() else float(node.this)


def call(name: str, *arguments: Node) -> Node:
    """A function that each back end writes in its own way."""
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def is_constant(node: Node) -> bool:
    return isinstance(node, exp.Literal | exp.Boolean)


def names(*nodes: Node) -> set[str]:
    """The columns that the nodes read."""
    return {found.name for node in nodes if node for found in node.find_all(exp.Column)}


def fill(node: Node, columns: Mapping[str, Any] = {}, /, **parameters: Any) -> Node:
    """`node` with the given columns and $parameters replaced, and simplified."""

    def change(part: Node) -> Node:
        given = {exp.Column: columns, exp.Placeholder: parameters}.get(type(part))
        if given and part.name in given:
            return rewrite(literal(given[part.name]), lambda same: same)
        return _simplify(part)

    return rewrite(node, change)


def sql(text: str, /, **parameters: Any) -> Node:
    """One of the project's own DuckDB expressions. Users' values go in as $parameters."""
    return fill(parse(text), **parameters)


def fold(kind: type, nodes: Iterable[Node], empty: Any = None) -> Node:
    """The nodes joined by one operator, as a balanced tree so that long lists do not nest deep."""
    nodes = list(nodes)
    if len(nodes) < 2:
        return nodes[0] if nodes else literal(empty)
    half = (len(nodes) + 1) // 2
    left, right = fold(kind, nodes[:half]), fold(kind, nodes[half:])
    if kind in (exp.Greatest, exp.Least):
        return kind(this=left, expressions=[right])
    return _simplify(kind(this=left, expression=right))


def case(branches: Iterable[tuple[Node, Any]], otherwise: Any = None) -> Node:
    ifs = [exp.If(this=when, true=literal(then)) for when, then in branches]
    return fill(exp.Case(ifs=ifs, default=None if otherwise is None else literal(otherwise)))


def pick(index: Node, values: Iterable[Any]) -> Node:
    """values[index]"""
    return case((sql("$index = $i", index=index, i=i), value) for i, value in enumerate(values))


def parenthesize(node: Node) -> Node:
    """For `rewrite`: brackets the operands that need it. a + (b + c) does, as doubles round."""
    if (rank := _PRECEDENCE.get(type(node))) is not None:
        for side in ("this", "expression"):
            operand = node.args.get(side)
            inner = _PRECEDENCE.get(type(operand), 6 if (number(operand) or 0) < 0 else 9)
            chains = side == "this" and rank in (0, 1, 4, 5)
            if inner < rank + (not chains) or (rank, inner) in ((0, 1), (2, 3)):
                node.set(side, exp.Paren(this=operand))
    return node


@cache
def parse(text: str) -> Node:
    return tidy(sqlglot.parse_one(text, read="duckdb"))


def tidy(node: Node) -> Node:
    """Drops parentheses and comments, and expands the macros of functions.sql."""

    def change(part: Node) -> Node:
        if isinstance(part, exp.Paren):
            return part.this
        if isinstance(part, exp.Cast) and part.this.is_string and part.to.is_type("double"):
            return literal(float(part.this.name))
        if isinstance(part, exp.Anonymous) and part.name in _macros():
            arguments, body = _macros()[part.name]
            return fill(parse(body), dict(zip(arguments, part.expressions, strict=True)))
        return part

    return rewrite(node, change)


@cache
def _macros() -> dict[str, tuple[list[str], str]]:
    text = (SQL_DIR / "functions.sql").read_text(encoding="utf-8")
    found = re.findall(r"^create macro (\w+)\((.*?)\) as\s(.*?);", text, re.M | re.S)
    return {name: (arguments.split(", "), body) for name, arguments, body in found}


def _simplify(node: Node) -> Node:
    """Folds constants, so that an option which is not in use leaves no trace in the SQL."""
    kind, this, other = type(node), node.args.get("this"), node.args.get("expression")
    left, right = number(this), number(other)
    if kind in OPERATORS and left is not None and right is not None:
        value = OPERATORS[kind](left, right)
        return node if math.isnan(value) else literal(value)
    if kind is exp.Mul and 1 in (left, right):
        return other if left == 1 else this
    if kind is exp.Add and right == 0 and isinstance(right, int):
        return this
    if kind in (exp.And, exp.Or):
        for side, rest in ((this, other), (other, this)):
            if isinstance(side, exp.Boolean):
                return rest if side.this == (kind is exp.And) else side
    if kind is exp.Not and isinstance(this, exp.Boolean):
        return literal(not this.this)
    if kind is exp.Neg and left is not None:
        return literal(-left)
    if kind is exp.Floor and left is not None and math.isfinite(left):
        return literal(float(math.floor(left)))
    if kind is exp.Is and is_constant(this):
        return literal(bool(node.args.get("negate")))
    if kind is exp.Coalesce and is_constant(this):
        return this
    if kind is exp.Case and this is None:
        ifs = [branch for branch in node.args["ifs"] if branch.this != exp.false()]
        default = node.args.get("default")
        for i, branch in enumerate(ifs):
            if branch.this == exp.true():
                ifs, default = ifs[:i], branch.args["true"]
                break
        return exp.Case(ifs=ifs, default=default) if ifs else default or exp.Null()
    return node
