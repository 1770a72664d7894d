"""The metrics of sql/metrics/, and users' own formulas."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from sqleval import formulas, limits
from sqleval.errors import Error, suggest
from sqleval.tree import SQL_DIR, Node, fill, names, parse

if TYPE_CHECKING:
    import polars as pl

MULTICLASS = ("multiclass", "multiclass_probability")
METHODS = {
    "wilson": "Wilson",
    "count": "Wilson",
    "delta": "delta",
    "log": "delta, log scale",
    "logit": "delta, logit scale",
    "delong": "DeLong",
}
COUNTS = ("tp", "fp", "fn", "tn")
DEFAULT = (
    *COUNTS,
    *("prevalence", "accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc", "lift"),
    *("roc_auc", "average_precision", "log_loss", "brier"),
)


@dataclass(frozen=True)
class Metric:
    """A named formula. `metric` makes one."""

    name: str
    formula: str
    family: str
    description: str = ""
    low: float = -math.inf
    high: float = math.inf
    better: str = "neither"
    interval: str = "delta"
    aliases: tuple[str, ...] = ()
    custom: bool = False

    def __str__(self) -> str:
        return self.name

    @property
    def tree(self) -> Node:
        """The formula, with the metrics that it names written out."""
        return _expand(self)

    @property
    def leaves(self) -> list["Metric"]:
        """The built-in metrics that a user's formula names, or else this one."""
        return (
            [builtin()[name] for name in sorted(names(parse(self.formula)))]
            if self.custom
            else [self]
        )

    @property
    def needs_threshold(self) -> bool:
        return any(leaf.family == "threshold" and leaf.name != "prevalence" for leaf in self.leaves)

    @property
    def is_count(self) -> bool:
        return self.interval == "count"

    @property
    def entry(self) -> dict[str, Any]:
        """Its row in the catalog."""
        has_interval = self.family == "threshold" or self.interval != "delta"
        return {
            "name": self.name,
            "family": self.family.split("_")[0],
            "description": self.description,
            "low": self.low,
            "high": self.high,
            "better": self.better,
            "default": self.name in DEFAULT,
            "aliases": ", ".join(self.aliases),
            "interval": METHODS[self.interval] if has_interval else None,
            "formula": self.formula,
        }

    def uses(self, family: str) -> bool:
        return any(leaf.family == family for leaf in self.leaves)


Metrics = str | Metric | Iterable[str | Metric] | None


@cache
def read(family: str) -> dict[str, Metric]:
    """The metrics of one file. Read as text, because sqlglot can lose a comment."""
    text = (SQL_DIR / "metrics" / f"{family}.sql").read_text(encoding="utf-8")
    found = {}
    for comment, formula, name in re.findall(
        r"\n\n((?:--[^\n]*\n)+)(.*?) as (\w+),(?=\n)", text, re.S
    ):
        description, _, notes = " ".join(re.findall("-- (.*)", comment)).partition(" range: ")
        facts: dict[str, Any] = dict(
            fact.split(": ") for fact in f"range: {notes or '-inf..inf'}".split(", ")
        )
        low, high = map(float, facts.pop("range").split(".."))
        aliases = tuple(facts.pop("aliases", "").split())
        found[name] = Metric(
            name, formula, family, description, low, high, aliases=aliases, **facts
        )
    return found


@cache
def builtin() -> dict[str, Metric]:
    """The binary metrics, by name and by alias."""
    found = [m for family in ("threshold", "ranking", "probability") for m in read(family).values()]
    return {name: metric for metric in found for name in (metric.name, *metric.aliases)}


@cache
def _expand(metric: Metric) -> Node:
    tree = parse(metric.formula)
    known = read("variances") if metric.family == "variances" else builtin()
    return fill(tree, {n: known[n].tree for n in names(tree) if n in known and n not in COUNTS})


_defined: dict[str, Metric] = {}


def metric(name: str, formula: str) -> Metric:
    """Defines a metric of your own. Pass the result, or from now on its name, as any other metric.

    The formula is arithmetic over metric names, with abs, sqrt, ln, exp, power, least and greatest.

    >>> cost = metric("cost", "5 * fn + fp")
    """
    _defined[name] = _named_formula(name, formula, {})
    return _defined[name]


def _named_formula(name: str, formula: str, own: dict[str, Metric]) -> Metric:
    if not isinstance(name, str) or not name.strip():
        raise Error(f'A metric needs a name, as in metric("cost", "5 * fn + fp"), not {name!r}.')
    if name.lower() in builtin() or name.lower() in formulas.TOTALS:
        raise Error(f'"{name}" is a built-in name. Give your formula another.')
    return from_formula(name, formula, own)


def from_formula(name: str, formula: str, own: Mapping[str, Metric] = {}) -> Metric:
    """`own` holds the formulas that the same call has defined."""

    def known(used: str) -> Node:
        found = find(used, {**builtin(), **own})
        return parse(found.formula if found.custom else found.name)

    text = formulas.read(formula, known)
    families = {builtin()[used].family for used in names(parse(text))} - {"threshold"}
    return Metric(name, text, "mixed" if families else "threshold", formula, custom=True)


def formulas_of(chosen: Iterable[tuple[str, Metric]]) -> dict[str, Metric]:
    return {name: metric for name, metric in chosen if metric.custom}


def find(name: str, known: dict[str, Metric] | None = None) -> Metric:
    known = _defined | (known or builtin())
    if found := known.get(name) or known.get(name.strip().lower()):
        return found
    raise Error(f'No metric "{name}". {suggest(name, known)}')


Chosen = tuple[tuple[str, Metric], ...]


def choose(
    metrics: Metrics, default: Iterable[str], known: dict[str, Metric] | None = None
) -> Chosen:
    """Each metric asked for, under the name that its column takes. "a = 2 * tp" is a formula."""
    if metrics is None:
        metrics = default
    chosen: dict[str, Metric] = {}
    for item in (
        metrics if isinstance(metrics, Iterable) and not isinstance(metrics, str) else [metrics]
    ):
        if isinstance(item, Metric):
            name, found = item.name, item
        elif not isinstance(item, str):
            raise Error(f'metrics takes names, such as ["roc_auc", "recall"], not {item!r}.')
        elif "=" in item:
            name, formula = (part.strip() for part in item.split("=", 1))
            found = _named_formula(name, formula, formulas_of(chosen.items()))
        else:
            name, found = (
                item.strip(),
                find(item, (known or builtin()) | formulas_of(chosen.items())),
            )
        if chosen.setdefault(name, found) != found:
            raise Error(f'Two different metrics are called "{name}". Rename one.')
    limits.check("metrics", len(chosen))
    return tuple(chosen.items())


def everything() -> list[Metric]:
    """Each built-in metric once: the binary ones, then those that need more classes."""
    several = [metric for family in MULTICLASS for metric in read(family).values()]
    return [*dict.fromkeys(builtin().values()), *(m for m in several if m.name not in builtin())]


def metrics() -> "pl.DataFrame":
    """The catalog: a row for each built-in metric."""
    import polars as pl

    return pl.DataFrame([metric.entry for metric in everything()], infer_schema_length=None)
