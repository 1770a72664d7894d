"""Loads the built-in metrics from sql/metrics/."""

import math
import re
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any

from sqlglot import exp

from sqleval.ir import stages
from sqleval.ir.expressions import called, fill, names, parse
from sqleval.ir.folding import Expr
from sqleval.ir.stages import Stage, UnreadableSQL

BINARY = ("threshold", "ranking", "probability")
MULTICLASS = ("multiclass", "multiclass_probability")
MULTILABEL = "multilabel"
# How the list of metrics describes each value of `interval`.
METHODS = {
    "wilson": "Wilson",
    "count": "Wilson",
    "delta": "delta",
    "f_score": "Wilson, from the delta method",
    "log": "delta, log scale",
    "logit": "influences",
    "delong": "DeLong",
    "ks": "Wilson, less its bias",
    "ece": "normal, less its bias",
    "observed": "Wilson, over the mean score",
    "scores": "Wilson, from the scores' variance",
}
COUNTS = ("tp", "fp", "fn", "tn")
UNLABELED = ("uf", "uu")  # the cases with no label that are flagged, and unflagged
DEFAULT = (
    *COUNTS,
    *("prevalence", "accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc", "lift"),
    *("roc_auc", "average_precision", "log_loss", "brier"),
)


@dataclass(frozen=True)
class Metric:
    """A metric is a named formula, with its range and its interval's method. `metric` makes one."""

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
    label: str = "needed"  # or "optional"

    def __str__(self) -> str:
        return self.name

    @property
    def stem(self) -> str:
        """The prefix of the metric's columns inside a query. A user's text is never used as one."""
        if self.custom:
            return f"formula_{sha256(self.formula.encode()).hexdigest()[:10]}"
        return self.name

    @property
    def column(self) -> str:
        return f"{self.stem}_value"

    @property
    def tree(self) -> Expr:
        """The parsed formula, with the metrics and terms that it names written out."""
        if self.custom:
            return fill(parse(self.formula), {leaf.name: leaf.tree for leaf in self.leaves})
        return _written_out(f"metrics/{self.family}")[self.name]

    @property
    def tree_with_unlabeled(self) -> Expr:
        """The parsed formula, counting the cases with no label if the metric needs none.

        Such a metric has the same value whichever class they are in, so they join the negatives.
        """
        if self.custom:
            leaves = {leaf.name: leaf.tree_with_unlabeled for leaf in self.leaves}
            return fill(parse(self.formula), leaves)
        if self.needs_label:
            return self.tree
        return fill(self.tree, {"fp": parse("fp + uf"), "tn": parse("tn + uu")})

    @property
    def needs_label(self) -> bool:
        return any(leaf.label != "optional" for leaf in self.leaves)

    @property
    def counts_unlabeled(self) -> bool:
        return any(not leaf.needs_label for leaf in self.leaves)

    @property
    def loss(self) -> Expr | None:
        """The loss on each row if the metric is a mean of one, and otherwise None."""
        is_mean = not self.custom and called(self.tree) == "weighted_avg"
        return self.tree.expressions[0] if is_mean else None

    @property
    def needs_odds(self) -> bool:
        """Whether the metric reads the threshold itself as a probability."""
        return any(slot.name == "threshold" for slot in self.tree.find_all(exp.Placeholder))

    @property
    def leaves(self) -> list["Metric"]:
        """The built-in metrics that a user's formula names. A built-in metric is its own leaf."""
        if not self.custom:
            return [self]
        return [builtin()[name] for name in sorted(names(parse(self.formula)))]

    @property
    def needs_threshold(self) -> bool:
        at_a_cut = ("threshold", "cost")
        return any(leaf.family in at_a_cut and leaf.name != "prevalence" for leaf in self.leaves)

    @property
    def is_count(self) -> bool:
        return self.interval == "count"

    @property
    def entry(self) -> dict[str, Any]:
        """The metric's row in the public list of metrics."""
        method = "score, for a mean" if self.loss else METHODS.get(self.interval)
        has_interval = self.family == "threshold" or self.interval != "delta"
        if self.family not in (*BINARY, "cost"):
            method, has_interval = "Wilson, from the influences", self.interval != "none"
        return {
            "name": self.name,
            "family": self.family.split("_")[0],
            "description": self.description,
            "low": self.low,
            "high": self.high,
            "better": self.better,
            "default": self.name in DEFAULT,
            "aliases": ", ".join(self.aliases),
            "interval": method if has_interval else None,
            "formula": self.formula,
        }

    def uses(self, family: str) -> bool:
        return any(leaf.family == family for leaf in self.leaves)


@cache
def read(family: str) -> dict[str, Metric]:
    """Returns the metrics of one family's file, by name."""
    return metrics_in(stages.load(f"metrics/{family}"))


def metrics_in(file: Stage) -> dict[str, Metric]:
    """Returns the metrics of a parsed file, by name.

    Every column must be a metric or a term that one uses, so that none is silently ignored.
    """
    if file.name == "ranking":
        _require_rows_with_a_positive(file)
    metrics = {}
    used = names(*file.columns.values())
    terms = {name: text for name, text in file.texts.items() if name not in file.notes}
    for name in file.columns:
        if name in terms and name in used:
            continue
        pattern = (
            r"(.+) range: (\S+?)\.\.(\S+), (better: \w+(?:, (?:interval|label|aliases): [\w ]+)*)"
        )
        entry = re.fullmatch(pattern, file.notes.get(name, ""))
        if not entry:
            raise UnreadableSQL(
                f"{name} in sql/metrics/{file.name}.sql needs lines of its own, a description, "
                'and then a comment like "range: 0..1, better: higher".'
            )
        fields: dict[str, Any] = dict(pair.split(": ") for pair in entry[4].split(", "))
        fields["aliases"] = tuple(fields.get("aliases", "").split())
        formula = re.sub(r"\w+", lambda word: terms.get(word[0], word[0]), file.texts[name])
        low, high = float(entry[2]), float(entry[3])
        metrics[name] = Metric(name, formula, file.name, entry[1], low, high, **fields)
    return metrics


def _require_rows_with_a_positive(file: Stage) -> None:
    """Raises if an aggregate would change were the sweep's rows with no positive left out.

    The tuned plans do leave them out, so such a metric would differ from one engine to the next.
    """
    for name, formula in file.columns.items():
        # Only in a copy do the nodes know their parents.
        for aggregate in formula.copy().find_all(exp.AggFunc):
            if not _reads_only_positives(aggregate):
                raise UnreadableSQL(
                    f"{name} in sql/metrics/ranking.sql holds {aggregate.sql('duckdb')}, which "
                    "reads rows with no positive. Sum a multiple of pos, or add "
                    "filter (where pos > 0)."
                )


def _reads_only_positives(aggregate: Expr) -> bool:
    if isinstance(aggregate.parent, exp.Filter):
        condition = aggregate.parent.expression.this
        required = condition.flatten() if isinstance(condition, exp.And) else [condition]
        if parse("pos > 0") in required:
            return True
    if isinstance(aggregate, exp.Sum):
        return _is_multiple_of_pos(aggregate.this)
    # A class's whole weight is the same on every row.
    return aggregate.this in (parse("tp + fn"), parse("fp + tn"))


def _is_multiple_of_pos(term: Expr) -> bool:
    if isinstance(term, exp.Mul):
        return _is_multiple_of_pos(term.this) or _is_multiple_of_pos(term.expression)
    if isinstance(term, exp.Div):
        return _is_multiple_of_pos(term.this)
    return term == parse("pos")


@cache
def _written_out(path: str) -> dict[str, Expr]:
    """Returns a file's columns, each with the earlier columns that it names substituted in."""
    earlier = dict(_written_out("metrics/threshold")) if path == "metrics/ranking" else {}
    for name, node in stages.load(path).columns.items():
        earlier[name] = fill(node, earlier)
    return earlier


@cache
def term_names() -> dict[Expr, str]:
    """Maps each aggregate that has a name in sql/ to that name, which printed SQL then uses."""
    paths = [*(f"metrics/{family}" for family in (*BINARY, *MULTICLASS)), "intervals/ranking"]
    return {
        _written_out(path)[name]: name
        for path in paths
        for name in stages.load(path).columns
        if name not in stages.load(path).notes
    } | {node: name for f in ("ranking", "probability") for name, node in for_intervals(f).items()}


def for_intervals(family: str) -> dict[str, Expr]:
    """Returns the variances and other values that the intervals of a family's metrics read."""
    path = f"intervals/{family}"
    return {name: _written_out(path)[name] for name in stages.load(path).notes}


@cache
def builtin() -> dict[str, Metric]:
    """Returns the binary metrics, by name and by alias."""
    metrics = [metric for family in BINARY for metric in read(family).values()]
    return {name: metric for metric in metrics for name in (metric.name, *metric.aliases)}


@cache
def of_all_classes() -> dict[str, Metric]:
    """Returns the metrics that cover all the classes at once, by name."""
    return {name: metric for family in MULTICLASS for name, metric in read(family).items()}


def everything() -> list[Metric]:
    """Lists each built-in metric once: the binary ones, and then those for more classes or tags."""
    several = (of_all_classes() | read(MULTILABEL)).values()
    return [*dict.fromkeys(builtin().values()), *(m for m in several if m.name not in builtin())]
