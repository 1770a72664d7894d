"""to_sql: a verb as one SQL statement, written with no connection."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlglot import exp

from sqleval import dialects, sweeps, verbs
from sqleval.arguments import Name, Raw
from sqleval.data import STORED_WEIGHT, TALLY_WEIGHT, Column, Data
from sqleval.errors import Error
from sqleval.plan import Output, Plan, audit
from sqleval.relation import Relation, merge, passed, union
from sqleval.render import render
from sqleval.request import Request
from sqleval.sources import is_file, table_sql
from sqleval.spelling import Speller
from sqleval.tree import column, literal, pick, sql


def to_sql(
    verb: Any, source: str | Path | Raw, *, dialect: str = "duckdb", **arguments: Any
) -> str:
    """The SQL of a verb, given that verb's arguments. `source` is a table name, or raw() SQL.

    SQL cannot raise, so a group with a third label or a bad weight has NULL for its figures and a
    count in the extra column `n_invalid`.
    """
    dialect = dialects.canonical(dialect)
    job = verbs.job(getattr(verb, "__name__", verb), source, **arguments)
    request = Request(job.fallback(None) or job)
    data = request.resolve(_table(source, dialect), untyped)
    count = data.other("count")
    if count and count.name.lower() == "count" and not data.weighted:
        data = _with_stored_weight(data, dialect)
    data = replace(data, style=sweeps.choose(dialect, local=False, repeats=True))
    result, names, order = statement(request, data)
    return render(result, dialect, names, order)


def _with_stored_weight(data: Data, dialect: str) -> Data:
    """A tally may or may not have a column of weights, and only the engine can see which."""
    speller = Speller(dialect)
    if not speller.rules.tally:
        raise Error(
            f"{dialect}'s SQL cannot see whether a tally has weights. Say which: "
            f'weight="{TALLY_WEIGHT}", or weight=raw("1") if it has none.'
        )
    table = speller.rules.tally.format(
        table=data.table,
        weight=speller.name(TALLY_WEIGHT, quoted=True),
        stored_weight=speller.name(STORED_WEIGHT, quoted=True),
        null=speller.text(sql("null::double")),
    )
    return replace(data, table=table, others=(*data.others, ("weight", Column(STORED_WEIGHT))))


def untyped(name: Name) -> Column:
    return Column(name.parts[1], sql=name.parts[0]) if isinstance(name, Raw) else Column(name)


def _table(source: Any, dialect: str) -> str:
    if not isinstance(source, str | Path | Raw):
        raise Error("SQL cannot refer to a frame. Give the name of a table, or raw() SQL.")
    if not is_file(source):
        return table_sql(source, dialect)
    if dialect != "duckdb":
        raise Error(f"{dialect} cannot read the file {source}. Give the name of a table.")
    path = exp.Literal.string(str(source)).sql(dialect)
    # Typed from its first rows alone, a column of 0s and then 0.37 would be rounded.
    is_text = {".csv", ".tsv"} & set(Path(str(source)).suffixes)
    return f"read_csv({path}, sample_size = -1, union_by_name = true)" if is_text else path


def statement(request: Request, data: Data) -> tuple[Relation, tuple[str, ...], tuple[str, ...]]:
    """The final relation, the names of its columns, and its order."""
    plan = request.plan(data)
    outputs = request.outputs(
        data, replace(plan, outputs=[*plan.outputs, ("n_invalid", "n_invalid", "int")]), str.lower
    )
    rows = plan.result if plan.audits_itself else _blank_invalid(data, plan)
    models = data.predictions or data.scores
    number = column("model") if "model" in rows.columns else literal(0)
    model = pick(number, [found.name for found in models])
    values = {
        f"out_{i}": model if output[1] == "model_name" else _typed(output)
        for i, output in enumerate(outputs)
    }
    order = (*data.keys, *["model"] * ("model" in rows.columns), *plan.order)
    # The columns to sort by come last, where they keep their stages alive and are then dropped.
    result = rows.select("output", values | passed([name.lstrip("-") for name in order]), keys=())
    return result, tuple(name for name, _, _ in outputs), order


def _typed(output: Output) -> Any:
    template = {"int": "$x::bigint", "float32": "$x::float"}.get(output[2], "$x")
    return sql(template, x=column(output[1]))


def _blank_invalid(data: Data, plan: Plan) -> Relation:
    """Puts one row of NULLs, with its n_invalid, in the place of each invalid group."""
    keys = plan.rows.keys
    if plan.unguarded:
        invalid = "invalid or ($needed and not are_probabilities(score, score))"
        outside = {"invalid": sql(invalid, needed=bool(plan.probabilities))}
        plan = replace(plan, rows=plan.rows.add("in_range", outside))
    marks = {
        "n_invalid": column("n_invalid"),
        **{name: literal(v) for name, v in plan.if_invalid.items()},
    }
    groups = audit(data, plan.rows)
    for objection in plan.objections:
        # One that is not about each group holds for them all.
        own = keys if objection.faults.keys == keys else ()
        faults = objection.faults.select("faults", {"n_faults": "sum(1.0)"}, keys=own, group=())
        more = {"n_invalid": "n_invalid + coalesce(n_faults, 0.0)"}
        if own:
            groups = merge(groups.select("own", passed(["n_invalid"])), faults).add(
                "objected", more
            )
        else:
            groups = groups.add("objected", more, join=faults)
    groups = groups.select("invalid_groups", marks, where="n_invalid > 0")
    both = union(plan.result.add("valid", {"n_invalid": "0.0"}, keys=keys), groups)
    return both.add("worst", {"most_invalid": "max(n_invalid) over ()"}).add(
        "kept", where="n_invalid = most_invalid"
    )
