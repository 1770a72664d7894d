"""Builds SQL expressions as sqlglot trees, fills in their values, and folds their constants.

A tree holds no parentheses, as writing adds them. A number with a point is a double.

Trees share their parts, and what is made from a tree is remembered. So no tree may be changed, and
a node's `parent` means nothing. Only the copy that `rewrite` makes is free of both rules.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, wraps
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

import sqlglot
from sqlglot import exp

from sqleval.ir import files
from sqleval.ir.folding import COMPARISONS, Expr, constant, folded, is_constant, number

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

REMEMBERED = 2**15  # The largest plans have about half this many distinct nodes.

# A dialect may write these functions in its own way. The values here are their defaults.
REPLACEABLE = {
    "summable": "$x",
    "in_seconds": "null::double",  # a date, time or duration as a number, and otherwise NULL
    # This is a date, a time or ISO text as microseconds since 1970. With no zone, it is in UTC.
    "in_micros": "null::double",
    "any_known": "min($x)",  # an aggregate: any value that is not NULL, whatever its type
    "is_number": "not isnan($x)",
    "strict_double": "$x::double",  # casts a user's column, and must fail on a non-number
    "to_text": "$x::text",
    # These are for a column whose type only the engine knows.
    "untyped_double": "strict_double($x)",
    "untyped_key": "$x",
    "is_float32": "false",
    "is_numeric": "true",
    "trimmed_text": "nullif(trim(to_text($x)), '')",
    "is_enum": "false",
    # An engine that runs a stage again each time it is read must raise here unless $x holds.
    "same_rows": "true",
}
_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _NEGATION, _ATOM = range(8)
_PRECEDENCE: dict[type, int] = {
    exp.Or: _OR,
    exp.And: _AND,
    exp.Not: _NOT,
    **dict.fromkeys([*COMPARISONS, exp.Is, exp.In], _COMPARISON),
    **dict.fromkeys([exp.Add, exp.Sub], _SUM),
    **dict.fromkeys([exp.Mul, exp.Div], _PRODUCT),
    exp.Neg: _NEGATION,
}


@dataclass(frozen=True)
class Parameter:
    """A parameter stands for an argument of a generated macro, whose value is not known yet.

    It can be put into SQL, but Python cannot branch on it.
    """

    name: str

    def __bool__(self) -> NoReturn:
        raise TypeError(f"${self.name} is not known yet. Decide in SQL, with CASE.")


@dataclass(frozen=True)
class Repeated(Generic[T]):
    """This stands for a generated macro's list argument, whose length is not known yet.

    `item` is made of parameters, and stands for each element.
    """

    name: str
    item: T


Flag: TypeAlias = bool | Parameter
Number: TypeAlias = float | Parameter
Items: TypeAlias = tuple[T, ...] | Repeated[T]


def with_children(node: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Returns a new node of the same kind, with `change` applied to each of its operands."""
    args = dict(node.args)
    for key, value in args.items():
        if isinstance(value, Expr):
            args[key] = change(value)
        elif isinstance(value, list):
            args[key] = [change(item) if isinstance(item, Expr) else item for item in value]
    return type(node)(**args)


def rewrite(node: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Returns a copy of `node` with `change` applied to every part, leaves first."""

    def rewritten(part: Expr) -> Expr:
        return change(with_children(part, rewritten))

    return rewritten(node)


@lru_cache(maxsize=REMEMBERED)
def _contents(node: Expr) -> frozenset[str | type]:
    """Returns the names of a tree's columns, its $names, and the types of its other nodes."""
    if type(node) in (exp.Column, exp.Placeholder):
        return frozenset([_slot(node)])
    return frozenset([type(node)]).union(*map(_contents, node.iter_expressions()))


def _slot(node: Expr) -> str:
    return node.name if type(node) is exp.Column else f"${node.name}"


def holds(node: Expr, *kinds: type) -> bool:
    """Returns whether a tree has a node of one of these exact types, other than a column."""
    return not _contents(node).isdisjoint(kinds)


def remembered(function: F) -> F:
    """Caches a function of trees and other hashable values.

    sqlglot takes two pieces of verbatim SQL as equal if they differ only in case, so a tree that
    holds one is never looked up.
    """
    cached = lru_cache(maxsize=REMEMBERED)(function)

    @wraps(function)
    def recalled(*arguments: Any) -> Any:
        for each in arguments:
            if isinstance(each, Expr) and exp.Var in _contents(each):
                return function(*arguments)
        return cached(*arguments)

    return recalled  # type: ignore[return-value]


@lru_cache(maxsize=REMEMBERED)
def column(name: str) -> Expr:
    return exp.Column(this=exp.Identifier(this=name, quoted=False))


def literal(value: object) -> Expr:
    """Turns a Python value into SQL. Text always becomes a string, and is never parsed."""
    if isinstance(value, Parameter):
        return exp.Parameter(this=value.name)
    return value if isinstance(value, Expr) else constant(value)


def call(name: str, *arguments: object) -> Expr:
    """Builds a call of a function that each compiler or dialect writes in its own way."""
    return exp.Anonymous(this=name, expressions=list(map(literal, arguments)))


def called(node: Expr) -> str | None:
    """Returns the name of the macro or `call` that a node is, or None for any other node."""
    return node.name if isinstance(node, exp.Anonymous) else None


def names(*nodes: Expr | None) -> set[str]:
    """Returns the names of the columns that the nodes read."""
    return set().union(*[_names(node) for node in nodes if node])


@lru_cache(maxsize=REMEMBERED)
def _names(node: Expr) -> frozenset[str]:
    return frozenset(x for x in _contents(node) if isinstance(x, str) and not x.startswith("$"))


def fill(node: Expr, columns: Mapping[str, object] = {}, /, **values: object) -> Expr:
    """Returns `node` with the given columns and $names replaced, and its constants folded."""
    contents = _contents(node)
    given = {name: literal(columns[name]) for name in columns.keys() & contents}
    given |= {f"${name}": literal(x) for name, x in values.items() if f"${name}" in contents}
    slots = tuple(sorted(given))
    return _filled(node, slots, *map(given.__getitem__, slots))


@remembered
def _filled(node: Expr, slots: tuple[str, ...], *values: Expr) -> Expr:
    """Does the work of `fill`. The tree holds each of the `slots`, for which `values` stand."""
    if type(node) in (exp.Column, exp.Placeholder):
        return values[0] if values else node

    def filled(part: Expr) -> Expr:
        contents = _contents(part)
        held = [i for i, slot in enumerate(slots) if slot in contents]
        return _filled(part, tuple([slots[i] for i in held]), *[values[i] for i in held])

    return node if is_constant(node) else folded(with_children(node, filled))


def sql(text: str, /, **values: object) -> Expr:
    """Parses one of the project's own DuckDB expressions, and fills in its $names.

    A user's value must go in as a $name, and never into the text.
    """
    return fill(parse(text), **values)


@cache
def parse(text: str) -> Expr:
    return tidy(sqlglot.parse_one(text, read="duckdb"))


def tidy(node: Expr) -> Expr:
    """Returns `node` without parentheses or comments, and with the macros of sql/ expanded."""

    def change(part: Expr) -> Expr:
        if isinstance(part, exp.Paren):
            return part.this
        if isinstance(part, exp.Cast) and part.this.is_string and part.to.is_type("double"):
            return literal(float(part.this.name))
        if (name := called(part)) in files.macros() and name not in REPLACEABLE:
            arguments, body = files.macros()[name]
            return fill(parse(body), dict(zip(arguments, part.expressions, strict=True)))
        return part

    return rewrite(node, change)


def joined(operator: type[Expr], nodes: Iterable[Expr], empty: object = None) -> Expr:
    """Joins the nodes with one operator, or returns `empty` if there are none.

    The tree is balanced, so that a long list does not nest deeply.
    """
    nodes = list(nodes)
    if len(nodes) < 2:
        return nodes[0] if nodes else literal(empty)
    half = (len(nodes) + 1) // 2
    left, right = joined(operator, nodes[:half]), joined(operator, nodes[half:])
    if operator in (exp.Greatest, exp.Least):
        return operator(this=left, expressions=[right])
    return folded(operator(this=left, expression=right))


def case(branches: Iterable[tuple[Expr, object]], otherwise: object = None) -> Expr:
    """Builds a CASE from pairs of a condition and its result."""
    ifs = [exp.If(this=when, true=literal(then)) for when, then in branches]
    return fill(exp.Case(ifs=ifs, default=None if otherwise is None else literal(otherwise)))


def guard(condition: Expr | str, value: Expr) -> Expr:
    """Builds an expression that is `value` where the condition holds, and NULL elsewhere."""
    return case([(parse(condition) if isinstance(condition, str) else condition, value)])


def pick(index: Expr, values: Sequence[object] | Repeated[Any]) -> Expr:
    """Builds `values[index]` in SQL, where the index counts from 0."""
    if isinstance(values, Repeated):
        return call("pick", Parameter(values.name), index, values.item)
    if len(set(map(literal, values))) == 1:
        return literal(values[0])
    if len(values) > 16:
        return guard(sql("$i is not null", i=index), searched(index, range(1, len(values)), values))
    return case((sql("$index = $i", index=index, i=i), value) for i, value in enumerate(values))


def searched(subject: Expr, edges: Sequence[object], results: Sequence[object]) -> Expr:
    """Builds a binary search that gives `results[i]` if `subject` reaches i of the sorted edges."""

    def below(edge: object, result: object) -> Expr:
        test = exp.LT(this=subject, expression=literal(edge))
        return exp.If(this=test, true=literal(result))

    if len(edges) < 8:
        ifs, last = list(map(below, edges, results)), literal(results[-1])
    else:
        half = len(edges) // 2
        ifs = [below(edges[half], searched(subject, edges[:half], results[: half + 1]))]
        last = searched(subject, edges[half + 1 :], results[half + 1 :])
    return exp.Case(ifs=ifs, default=last) if ifs else last


def doubles(values: Iterable[float]) -> Expr:
    """Packs a list of constants into one node, so that a long list does not slow a tree's walks."""
    return literal(",".join(map(repr, values)))


def listed(node: Expr) -> list[float]:
    """Unpacks the list that `doubles` packed."""
    return list(map(float, node.name.split(",")))


def for_each(items: Items[T], build: Callable[[T], object]) -> Items[Expr]:
    """Applies `build` to each item, or to the one item that stands for all of a `Repeated`."""
    if isinstance(items, Repeated):
        return Repeated(items.name, literal(build(items.item)))
    return tuple(literal(build(item)) for item in items)


def any_of(conditions: Iterable[Expr]) -> Expr:
    return joined(exp.Or, conditions, False)


def all_of(conditions: Items[Expr]) -> Expr:
    if isinstance(conditions, Repeated):
        return call("all_of", Parameter(conditions.name), conditions.item)
    return joined(exp.And, conditions, True)


def length(items: Items[Any]) -> int | Parameter:
    return Parameter(f"n_{items.name}") if isinstance(items, Repeated) else len(items)


def is_aggregate(node: Expr) -> bool:
    return isinstance(node, exp.Filter | exp.AggFunc) or called(node) == "any_known"


def extracted(
    node: Expr, is_part: Callable[[Expr], bool], stand_in: Callable[[Expr], Expr]
) -> Expr:
    """Returns `node` with each outermost part that `is_part` accepts replaced by its stand-in."""

    def change(part: Expr) -> Expr:
        if is_part(part):
            return stand_in(part)
        return part if type(part) is exp.Column else with_children(part, change)

    return change(node)


@remembered
def partitioned(node: Expr, keys: tuple[str, ...]) -> Expr:
    """Returns `node` with each of its windows partitioned by the columns `keys`."""

    def over_keys(window: Expr) -> Expr:
        return exp.Window(**window.args | {"partition_by": list(map(column, keys))})

    return extracted(node, lambda part: isinstance(part, exp.Window), over_keys)


def parenthesize(node: Expr) -> Expr:
    """Brackets the operands of one node that need it, in place. Pass this to `rewrite`.

    a + (b + c) keeps its brackets, because the addition of doubles is not associative.
    """
    outer = _PRECEDENCE.get(type(node))
    if outer is None:
        return node
    for side in ("this", "expression"):
        operand = node.args.get(side)
        inner = _precedence(operand)
        chains = side == "this" and outer in (_OR, _AND, _SUM, _PRODUCT)
        is_needed = inner < outer or (inner == outer and not chains)
        is_clearer = (outer, inner) in ((_OR, _AND), (_NOT, _COMPARISON))
        if is_needed or is_clearer:
            node.set(side, exp.Paren(this=operand))
    return node


def _precedence(operand: object) -> int:
    if (number(operand) or 0) < 0:
        return _NEGATION
    return _PRECEDENCE.get(type(operand), _ATOM)
