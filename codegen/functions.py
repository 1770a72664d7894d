"""Finds the functions of sql/ in a plan's expressions, so that generated SQL can call them.

The loader pastes each function in where it is used. Here a part of an expression that is exactly a
function's body becomes a call again. The call expands to the same SQL, so no result can change.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from sqlglot import exp

from sqleval.ir import files
from sqleval.ir.expressions import REPLACEABLE, call, called, parse, with_children
from sqleval.ir.folding import Expr

# It marks the name of a call, to tell it from the functions that each dialect writes its own way.
PREFIX = "function:"
# A shorter expression, counted in nodes, is easier to read than a call.
FEWEST_NODES = 12
# These repeat their arguments for each item of a call's list, so they cannot be an argument.
LOOPS = ("pick", "all_of")


class Function(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    body: Expr


def size(node: Expr) -> int:
    """Returns the number of nodes in an expression."""
    return sum(not isinstance(part, exp.Identifier) for part in node.walk())


@cache
def functions() -> dict[str, Function]:
    """Returns the functions that are worth a call, longest first."""
    found = []
    for name, (parameters, text) in files.macros().items():
        body = parse(text)
        used = {part.name for part in body.find_all(exp.Column)}
        if name not in REPLACEABLE and not body.find(exp.AggFunc, exp.Placeholder):
            found.append(Function(name, tuple(p for p in parameters if p in used), body))
    return {each.name: each for each in sorted(found, key=lambda each: -size(each.body))}


def function_called(node: Expr) -> str | None:
    """Returns the name of the function of sql/ that the node calls, if it is such a call."""
    name = called(node) or ""
    return name.removeprefix(PREFIX) if name.startswith(PREFIX) else None


def with_calls(node: Expr, inside: str = "") -> Expr:
    """Returns a copy with calls in place of bodies. The function `inside` does not call itself."""
    if isinstance(node, exp.Column | exp.Literal):
        return node.copy()
    for function, arguments in _matches(node):
        is_shorter = size(node) >= max(FEWEST_NODES, sum(map(size, arguments)) + 6)
        has_loop = any(called(part) in LOOPS for part in node.find_all(exp.Anonymous))
        if function.name != inside and is_shorter and not has_loop:
            return call(PREFIX + function.name, *map(with_calls, arguments))
    return with_children(node, with_calls)


def body_of(name: str) -> Expr:
    """Returns a function's body, which may call other functions."""
    function = functions()[name]
    # A function that is another's body under a new name must not be called by that other one.
    twins = [each for each, _ in _matches(function.body) if size(each.body) >= size(function.body)]
    if len(twins) > 1:
        return with_children(function.body, with_calls)
    return with_calls(function.body, inside=name)


def _matches(node: Expr) -> Iterator[tuple[Function, list[Expr]]]:
    for function in functions().values():
        arguments: dict[str, Expr] = {}
        if type(function.body) is type(node) and _fits(function.body, node, arguments):
            yield function, [arguments[name] for name in function.parameters]


def _fits(pattern: Any, node: Any, arguments: dict[str, Expr]) -> bool:
    """Says whether the node is the pattern with an expression for each column, and records them."""
    if isinstance(pattern, exp.Column):
        return isinstance(node, Expr) and arguments.setdefault(pattern.name, node) == node
    if isinstance(pattern, list) and isinstance(node, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_fits(a, b, arguments) for a, b in pairs)
    if not isinstance(pattern, Expr):
        return not isinstance(node, Expr) and (pattern or None) == (node or None)
    if type(pattern) is not type(node):
        return False
    keys = {*pattern.args, *node.args}
    return all(_fits(pattern.args.get(key), node.args.get(key), arguments) for key in keys)
