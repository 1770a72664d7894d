"""Plans observations of cases that may each have any number of tags."""

from collections.abc import Sequence

from sqlglot import exp

from sqleval.ir.expressions import all_of, any_of, column, guard, joined, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, fenced
from sqleval.planning.inputs import logits, observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.indicators import counted, with_indicators


def stems(inputs: Inputs) -> list[str]:
    """Returns the start of the names of each tag's columns."""
    return [f"tag_{i}" for i in range(len(inputs.tags))]


def each(inputs: Inputs, name: str) -> list[Expr]:
    """Returns each tag's column `held`, `flagged` or `own_score`."""
    return [column(f"{stem}_{name}") for stem in stems(inputs)]


def observe(inputs: Inputs, thresholds: Sequence[float]) -> Relation:
    """Returns an observation for each case, whose y says whether all its tags are called correctly.

    The rows also have the columns of `each`, and the `lowest` and `highest` of a case's scores.
    `label` and `guess` count the tags that it holds, and those that are flagged. A case that lacks
    any tag's label or score is missing, so that all the figures are of the same cases.
    """

    def named(name: str, values: Sequence[Expr]) -> dict[str, Expr]:
        return {x.name: value for x, value in zip(each(inputs, name), values, strict=True)}

    (alias,), (model,) = inputs.model_aliases, inputs.models
    parts = model.by_class(alias)
    read = observations.shared_columns(inputs, observations.binary_coding(inputs))
    read |= named("held", list(map(column, inputs.label.by_class("in_label"))))
    if inputs.predictions:
        read |= named("flagged", list(map(column, parts)))
        read |= named("own_score", [literal(1.0)] * len(parts))
        read |= {"too_long": literal(False), "float32": literal(False)}
    else:
        scores = [
            observations.score_of(inputs, x, x.as_double(column(n))) for n, x in parts.items()
        ]
        read |= named("own_score", scores)
        read["too_long"] = any_of(source.too_long(column(name)) for name, source in parts.items())
        read["float32"] = logits.unless_logits(inputs, model.is_float32(column(alias)))
    rows: Relation = fenced(with_indicators(inputs, inputs.source()).select("inputs", read))
    held, flagged, scores = (each(inputs, name) for name in ("held", "flagged", "own_score"))
    if inputs.scores:
        cuts = zip(scores, map(inputs.cut, thresholds), strict=True)
        rows = rows.add("flags", named("flagged", [sql("$x >= $at", x=x, at=at) for x, at in cuts]))
    ends = {"lowest": joined(exp.Least, scores), "highest": joined(exp.Greatest, scores)}
    counts = {"label": counted(held), "guess": counted(flagged)}
    rows = fenced(rows.add("cases", observations.amounts(inputs) | ends | counts))
    outcome = all_of(tuple(sql("$a = $b", a=a, b=b) for a, b in zip(held, flagged, strict=True)))
    columns = {"outcome": outcome, "given_score": column("highest")}
    columns |= dict.fromkeys(("other_label", "letters"), literal(None))
    lacks = observations.any_null([*flagged, *observations.also_needed(inputs)])
    return observations.validated(rows, columns, lacks, column("too_long"))


def against_rest(inputs: Inputs, rows: Relation) -> Relation:
    """Repeats each case for each tag, as a binary observation of that tag."""
    lists = {name: each(inputs, name) for name in ("held", "flagged", "own_score")}
    binary = {
        "y": guard("y is not null", column("held")),
        "score": guard("score is not null", column("own_score")),
        "unlabeled_score": sql("null::double"),
        "unlabeled_flag": sql("null::double"),
    }
    return rows.unpivot("code", lists).add("against_rest", binary).stage("rows/classes")
