"""Parses `subject_to` and `require`: a metric or formula, a comparison, and a number."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass

from sqleval import limits
from sqleval.arguments import as_list
from sqleval.catalog.choosing import choose, formulas_of, from_formula
from sqleval.catalog.metrics import Metric, builtin
from sqleval.errors import Error


@dataclass(frozen=True)
class Requirement:
    """A requirement is one parsed condition, such as "recall >= 0.6"."""

    text: str
    name: str
    metric: Metric
    comparison: str
    bound: float
    is_change: bool  # whether it bounds the change since a reference period
    is_difference: bool  # whether it bounds a model's figure less the first model's


def read(
    argument: str, texts: object, known: dict[str, Metric], compares: bool = False
) -> tuple[Requirement, ...]:
    """Parses the requirements that were passed as `argument`.

    `known` holds the call's own metrics, such as the formulas that it defines. `compares` allows
    change(...) and difference(...).
    """
    texts = as_list(texts)
    limits.check("requirements", len(texts))
    return tuple(_read(argument, text, known, compares) for text in texts)


def _read(argument: str, text: object, known: dict[str, Metric], compares: bool) -> Requirement:
    parts = isinstance(text, str) and re.fullmatch(
        r"([^<>=!]+)(>=|<=|==|>|<|=)([^<>=%]+)(%?)\s*", text
    )
    bound = math.nan
    if parts:
        with suppress(ValueError):
            bound = float(parts[3]) / (100 if parts[4] else 1)
    if not parts or not math.isfinite(bound):
        raise Error(
            f"{argument} cannot read {text!r}. Write a metric, one of >=, >, <=, < and =, and a "
            'number, as in "recall >= 0.6".'
        )
    whole = (
        re.fullmatch(r"\s*(change|difference)\s*\((.*)\)\s*", parts[1], re.I) if compares else None
    )
    function, subject = (whole[1].lower(), whole[2]) if whole else ("", parts[1])
    if compares and (inner := re.search(r"\b(change|difference)\s*\(", subject, re.I)):
        word = inner[1].lower()
        raise Error(
            f"{argument} cannot read {text!r}. {word}() holds the whole left side, as in "
            f'"{word}(roc_auc) >= -0.02". To bound it both ways, write two requirements.'
        )
    name, metric = named(subject, known)
    comparison = parts[2].replace("==", "=")
    return Requirement(
        parts[0], name, metric, comparison, bound, function == "change", function == "difference"
    )


def named(metric: str | Metric, formulas: dict[str, Metric]) -> tuple[str, Metric]:
    """Returns a name and a metric, given a metric, its name or a formula.

    A formula's text serves as its name.
    """
    if isinstance(metric, Metric):
        return metric.name, metric
    if not isinstance(metric, str):
        raise Error(f'Name one metric, such as "f1", not {metric!r}.')
    name = metric.strip()
    # Only check has these two counts, and it supplies their values itself.
    if name in ("n_missing", "n_unscored"):
        return name, from_formula(name, "n")
    try:
        return choose(name, (), builtin() | formulas)[0]
    except Error:
        return name, from_formula(name, name, formulas_of(formulas.items()))
