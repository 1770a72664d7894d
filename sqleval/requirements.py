"""The grammar of `subject_to` and `require`: a metric or formula, a comparison, and a number."""

import math
import re
from dataclasses import dataclass
from typing import Any

from sqleval import catalog, limits
from sqleval.arguments import as_list
from sqleval.catalog import Metric
from sqleval.errors import Error
from sqleval.tree import Node, sql

# A figure that is off the bound by rounding alone counts as on it.
SLACK, SLACK_AT_ZERO = 1e-12, 1e-15
TESTS = {
    ">=": "$high >= $bound - $slack",
    ">": "$high > $bound + $slack",
    "<=": "$low <= $bound + $slack",
    "<": "$low < $bound - $slack",
    "=": "$high >= $bound - $slack and $low <= $bound + $slack",
}


@dataclass(frozen=True)
class Requirement:
    text: str
    name: str
    metric: Metric
    comparison: str
    bound: float
    quiet: bool = False  # it has a row only where it is not met

    def met(self, low: Node, high: Node) -> Node:
        """Whether some value from `low` to `high` meets it."""
        slack = SLACK * abs(self.bound) or SLACK_AT_ZERO
        return sql(TESTS[self.comparison], low=low, high=high, bound=self.bound, slack=slack)


def read(argument: str, texts: Any, own: dict[str, Metric]) -> tuple[Requirement, ...]:
    texts = as_list(texts)
    limits.check("requirements", len(texts))
    return tuple(_read(argument, text, own) for text in texts)


def _read(argument: str, text: Any, own: dict[str, Metric]) -> Requirement:
    found = isinstance(text, str) and re.fullmatch(
        r"([^<>=!]+)(>=|<=|==|>|<|=)([^<>=%]+)(%?)\s*", text
    )
    try:
        bound = float(found[3]) / (100 if found[4] else 1) if found else math.nan
    except ValueError:
        bound = math.nan
    if not found or not math.isfinite(bound):
        raise Error(
            f"{argument} cannot read {text!r}. Write a metric, one of >=, >, <=, < and =, and a "
            'number, as in "recall >= 0.6".'
        )
    name, metric = named(found[1], own)
    return Requirement(text, name, metric, found[2].replace("==", "="), bound)


def named(metric: str | Metric, own: dict[str, Metric]) -> tuple[str, Metric]:
    """A metric, its name, or a formula that is its own name. `own` are the call's formulas."""
    if isinstance(metric, Metric):
        return metric.name, metric
    if not isinstance(metric, str):
        raise Error(f'Name one metric, such as "f1", not {metric!r}.')
    name = metric.strip()
    if name == "n_missing":  # only check has it, beside its own n and positives
        return name, catalog.from_formula(name, "n")
    try:
        return catalog.choose(name, (), catalog.builtin() | own)[0]
    except Error:
        return name, catalog.from_formula(name, name, own)
