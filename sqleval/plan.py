"""What a verb hands over to be run or rendered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from sqleval import limits
from sqleval.arguments import Name, Shared
from sqleval.catalog import Chosen
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.measure import FINDINGS, invalid, private
from sqleval.relation import TOTALS, Relation, passed
from sqleval.tree import sql

Type = Literal["float", "float32", "int", "text", "label", "key"]
Output = tuple[str, str, Type]  # the public name, the private column, and its type

AUDIT = ("n", "n_missing", *FINDINGS)
MOMENTS = (*TOTALS, "pos_scores", "all_scores", "squared_scores")


@dataclass(frozen=True, eq=False)
class Objection:
    """A reason to refuse the data that no single row shows. `faults` has a row, with an `example`,
    for each thing that is wrong, and `error` words the least of those."""

    faults: Relation
    error: Callable[[Any], Error]


def limited(what: str, things: Relation) -> Objection:
    size = things.select("counted", {"example": "sum(1.0)"}, keys=(), group=())
    over = size.add("too_many", where=sql("example > $most", most=limits.LIMITS[what]))
    return Objection(over, lambda count: limits.exceeded(what, int(count)))


@dataclass(frozen=True, eq=False)
class Plan:
    """`rows` are the observations to audit. A result that has the audit's columns needs no more."""

    result: Relation
    outputs: list[Output]
    rows: Relation
    order: tuple[str, ...] = ()  # private columns; "-" in front sorts downwards
    probabilities: str | None = None  # the error if a score is outside [0, 1]
    unguarded: bool = False  # such a score would give wrong figures, and not just NULLs
    objections: tuple[Objection, ...] = ()
    ranks: bool = True  # the score of `rows` is one model's, and should be higher for positives
    if_invalid: Mapping[str, int] = field(default_factory=dict)  # in plain SQL, in place of NULL
    finish: Callable[[Any], Any] | None = None  # scalar arithmetic that SQL lacks

    @property
    def audits_itself(self) -> bool:
        return set(AUDIT) <= set(self.result.columns)


def audit(data: Data, rows: Relation, *more: str) -> Relation:
    totals = rows.stage("confusion", flagged=True)
    return totals.select("audit", {**passed([*AUDIT, *more]), "n_invalid": invalid(data, rows)})


@lru_cache(maxsize=128)
def overall_audit(data: Data, plan: Plan) -> Relation:
    """One row, where `example_<i>` is not NULL if the i-th objection holds."""
    if plan.audits_itself:
        return plan.result
    facts = audit(data, plan.rows.keyed(()), *(MOMENTS if plan.ranks and data.scores else ()))
    for i, objection in enumerate(plan.objections):
        name = f"example_{i}"
        least = objection.faults.select("objection", {name: "min(example)"}, keys=(), group=())
        facts = facts.add("objections", passed([name]), join=least)
    return facts


@dataclass(frozen=True, eq=False)
class Job:
    """A checked call. `build(data, *options)` is pure, so that its plan can be cached."""

    source: Any
    shared: Shared
    build: Callable[..., Plan]
    options: tuple[Any, ...] = ()
    numbers: Mapping[str, Name] = field(default_factory=dict)  # the verb's own columns
    keys: Mapping[str, Name] = field(default_factory=dict)
    needs: Literal["score", "either", "baseline", "classes"] = "either"
    # Another job, for when the audit refuses this one or (given None) cannot run first.
    fallback: Callable[[Error | None], "Job | None"] = lambda error: None
    call: Mapping[str, Any] = field(default_factory=dict)  # the verb, and the arguments given


def count_type(data: Data) -> Type:
    return "float" if data.weighted else "int"


def metric_outputs(data: Data, chosen: Chosen, bounds: bool = False) -> list[Output]:
    outputs: list[Output] = []
    for name, metric in chosen:
        alias = private(name, metric, chosen)
        outputs.append((name, alias, count_type(data) if metric.is_count else "float"))
        if bounds:
            outputs += [(f"{name}_{end}", f"{alias}_{end}", "float") for end in ("low", "high")]
    return outputs


def own(kind: Type, *names: str) -> list[Output]:
    """Outputs whose private names are their public ones."""
    return [(name, name, kind) for name in names]


def keep(result: Relation, outputs: list[Output], *more: str) -> Relation:
    return result.select("result", passed([*(alias for _, alias, _ in outputs), *more]))
