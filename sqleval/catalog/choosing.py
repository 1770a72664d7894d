"""Turns the names and formulas that a call gives into metrics."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from sqleval import limits
from sqleval.catalog import formulas
from sqleval.catalog.metrics import MULTILABEL, Metric, builtin, of_all_classes, read
from sqleval.errors import Error, suggest_term
from sqleval.ir.expressions import names, parse
from sqleval.ir.folding import Expr

Metrics = Annotated[
    str | Metric | Iterable[str | Metric] | None,
    'Metric names, or formulas such as "cost = 5 * fn + fp".',
]
Chosen = tuple[tuple[str, Metric], ...]  # Each metric is paired with the name of its column.


def metric(name: str, formula: str) -> Metric:
    """Defines a metric of your own. Pass the result wherever a metric's name is accepted.

    The formula is arithmetic over metric names, with abs, sqrt, ln, exp, power, least and greatest.

    >>> cost = metric("cost", "5 * fn + fp")
    """
    return _named_formula(name, formula, {})


def _named_formula(name: str, formula: str, defined: dict[str, Metric]) -> Metric:
    if not isinstance(name, str) or not name.strip():
        raise Error(f'A metric needs a name, as in metric("cost", "5 * fn + fp"), not {name!r}.')
    if name.lower() in builtin() or name.lower() in formulas.TOTALS:
        raise Error(f'"{name}" is a built-in name. Give your formula another.')
    return from_formula(name, formula, defined)


def from_formula(name: str, formula: str, defined: Mapping[str, Metric] = {}) -> Metric:
    """Makes a metric of a formula, which may name the formulas that are `defined` before it."""

    def known(used: str) -> Expr:
        meant = find(used, {**builtin(), **defined})
        return parse(meant.formula if meant.custom else meant.name)

    text = formulas.read(formula, known)
    families = {builtin()[used].family for used in names(parse(text))} - {"threshold"}
    return Metric(name, text, "mixed" if families else "threshold", formula, custom=True)


def formulas_of(chosen: Iterable[tuple[str, Metric]]) -> dict[str, Metric]:
    return {name: metric for name, metric in chosen if metric.custom}


def find(name: str, known: dict[str, Metric] | None = None) -> Metric:
    known = known or builtin()
    if meant := known.get(name) or known.get(name.strip().lower()):
        return meant
    if name.strip().lower() == "cost":
        raise Error(
            "cost needs cost_fp and cost_fn, and cannot then be part of a formula. Or define it "
            'yourself, as in "cost = 5 * fn + fp".'
        )
    if name.strip().lower() in read(MULTILABEL):
        raise Error(f"{name} describes many tags at once. Get it from evaluate_multilabel.")
    if name.strip().lower() in of_all_classes():
        raise Error(f"{name} describes many classes at once. Get it from evaluate_multiclass.")
    if set(name) & set("+*/("):
        raise Error(f'A formula needs a name, as in "mine = {name.strip()}".')
    raise Error(f'No metric "{name}". {suggest_term(name, known)}')


def choose(
    metrics: Metrics, default: Iterable[str], known: dict[str, Metric] | None = None
) -> Chosen:
    """Returns each metric with the name of its column. "a = 2 * tp" is a formula."""
    if metrics is None:
        metrics = default
    chosen: dict[str, Metric] = {}
    if isinstance(metrics, str) or not isinstance(metrics, Iterable):
        metrics = [metrics]
    for item in metrics:
        if isinstance(item, Metric):
            name, meant = item.name, item
        elif not isinstance(item, str):
            raise Error(f'metrics takes names, such as ["roc_auc", "recall"], not {item!r}.')
        elif "=" in item:
            name, formula = (part.strip() for part in item.split("=", 1))
            meant = _named_formula(name, formula, formulas_of(chosen.items()))
        else:
            name = item.strip()
            meant = find(item, (known or builtin()) | formulas_of(chosen.items()))
        if chosen.setdefault(name, meant) != meant:
            raise Error(f'Two different metrics are called "{name}". Rename one.')
    limits.check("metrics", len(chosen))
    return tuple(chosen.items())
