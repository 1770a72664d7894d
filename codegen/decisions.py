"""Moves what Jinja knows out of the SQL, so that an option which is not in use leaves no trace.

`CASE WHEN $lower THEN -x ELSE x END` becomes a choice between `-x` and `x`, which the dbt package
makes with {% if %}. Each side is folded as Python folds it for a call with that value.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from sqleval.ir.expressions import call, called, literal, rewrite, with_children
from sqleval.ir.folding import Expr, folded

CHOICE = "choice"  # choice(condition in Jinja, value if it holds, value otherwise)
# These parameters are NULL in SQL unless the call gives the argument of the same name.
OPTIONAL = ("positive", "max_age")


class Test(NamedTuple):
    """This is a condition in Jinja, with the values that it gives to one part of the SQL."""

    condition: str
    part: Expr
    if_true: Expr
    if_false: Expr


def variable(parameter: str) -> str:
    """Returns a parameter's name in Jinja. A name with a point is a field of a loop's item."""
    return parameter if "." in parameter else f"q.{parameter}"


def decided(node: Expr, settled: frozenset[str] = frozenset()) -> Expr:
    """Returns a copy in which a choice replaces each outermost part that a test would simplify."""
    tests = {test.condition: test for test in _tests(node.copy()) if test.condition not in settled}
    if not tests:
        return node.copy()
    for condition, test in tests.items():
        if any(_simplifies(node, test.part, value) for value in (test.if_true, test.if_false)):
            yes, no = (
                decided(_replaced(node, test.part, value), settled | {condition})
                for value in (test.if_true, test.if_false)
            )
            return yes if yes == no else call(CHOICE, condition, yes, no)
    return with_children(node, lambda child: decided(child, settled))


def outcomes(node: Expr) -> list[Expr]:
    """Returns the expressions that a choice is between, or the node alone if it is no choice."""
    if called(node) != CHOICE:
        return [node]
    return [outcome for side in node.expressions[1:] for outcome in outcomes(side)]


def _tests(node: Expr) -> Iterator[Test]:
    for parameter in node.find_all(exp.Parameter):
        name, parent = variable(parameter.name), parameter.parent
        if parameter.name in OPTIONAL:
            yield Test(f"q.given.{parameter.name} is not none", parameter, parameter, exp.Null())
        elif parameter is node:
            continue
        elif _is_condition(parameter):
            yield Test(name, parameter, literal(True), literal(False))
        elif isinstance(parent, exp.Is) and parameter.name == "match_case":
            yield Test("q.given.match_case is none", parent, literal(True), literal(False))
        elif isinstance(parent, exp.EQ) and parent.expression.is_string:
            text = f"'{parent.expression.name}'"
            yield Test(f"{name} == {text!r}", parent, literal(True), literal(False))


def _is_condition(node: Expr) -> bool:
    parent = node.parent
    if isinstance(parent, exp.Coalesce):
        return isinstance(parent.expressions[-1], exp.Boolean)
    if isinstance(parent, exp.If):
        return node is parent.this
    return isinstance(parent, exp.And | exp.Or | exp.Not | exp.Where)


def _replaced(node: Expr, part: Expr, value: Expr) -> Expr:
    def change(each: Expr) -> Expr:
        return value.copy() if type(each) is type(part) and each == part else _folded(each)

    return rewrite(node, change)


def _folded(node: Expr) -> Expr:
    """Folds one node. As the condition of a WHEN, `NULL OR x` is also the same as `x`."""
    if isinstance(node, exp.Case):
        for branch in node.args["ifs"]:
            if isinstance(branch.this, exp.Or) and isinstance(branch.this.this, exp.Null):
                branch.set("this", branch.this.expression)
    return folded(node)


def _simplifies(node: Expr, part: Expr, value: Expr) -> bool:
    """Says whether the node itself folds, and not only its operands, once `part` has the value."""
    if node == part:
        return True
    unfolded = with_children(node, lambda child: _replaced(child, part, value))
    return _folded(unfolded.copy()) != unfolded
