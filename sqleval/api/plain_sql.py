"""to_sql: a verb as one SQL statement, written with no connection."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sqlglot import exp

from sqleval import verbs
from sqleval.arguments import Name, Raw
from sqleval.compile.sql import dialects, joins
from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.names import table_sql
from sqleval.compile.sql.statements import render
from sqleval.engines.sources import is_file
from sqleval.errors import Error
from sqleval.files.locate import as_path
from sqleval.files.table import literal as string
from sqleval.ir.expressions import column, literal, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import STORED_WEIGHT, TALLY_WEIGHT, Column, Inputs
from sqleval.planning.inputs.joined import Joined, fails_if
from sqleval.planning.inputs.joined_labels import LabelJoin, LateLabels
from sqleval.planning.inputs.joined_models import LongModels, ModelJoin
from sqleval.planning.plan import Output, planned
from sqleval.planning.scans import with_few_scans
from sqleval.planning.statement import self_contained
from sqleval.planning.sweeps import strategies
from sqleval.verbs import class_scores
from sqleval.verbs.by_class import Lists
from sqleval.verbs.traits import traits_of


def to_sql(
    verb: Any, source: str | Path | Raw | Joined, *, dialect: str = "duckdb", **arguments: Any
) -> str:
    """The SQL of a verb, given that verb's arguments. `source` is a table name, or raw() SQL.

    The verb is a name or a function, and its own help lists the arguments.

    A group with a third label or a bad weight has NULL for its figures, and a count in the extra
    column `n_invalid`. Outcomes of `join_labels` that conflict make the query fail, and so do two
    scores for one key in `join_models`.

    >>> text = sqleval.to_sql("evaluate", "scored", label="y", score="p", dialect="postgres")
    """
    dialect = dialects.canonical(dialect)
    result, names, order = statement(getattr(verb, "__name__", verb), source, dialect, arguments)
    text, rules = render(result, dialect, names, order), dialects.find(dialect)
    if not rules.longest_setting:  # Only a connection can read a setting.
        dialects.require_fit(text, dialect, rules.longest)
    return text


class Statement(NamedTuple):
    result: Relation
    names: tuple[str, ...]  # those of the result's first columns
    order: tuple[str, ...]


def statement(verb: str, source: Any, dialect: str, arguments: Mapping[str, Any]) -> Statement:
    """Plans a verb as one statement."""
    call = verbs.prepare(verb, source, **arguments)
    _require_plain_sql(call)
    call = class_scores.resolved(call, Lists())
    call = call.instead(None) or call
    _require_plain_sql(call)  # It may have another planner by now.
    inputs = call.resolve(_table(source, dialect, call.shared.get("match_case")), _untyped)
    if inputs.get("count") and not inputs.weighted:
        inputs = _with_stored_weight(inputs, dialect)
    inputs = replace(inputs, strategy=strategies.choose(dialect, local=False))
    planner = call.planner.in_plain_sql()
    inputs = with_few_scans(planner, inputs)
    plan = self_contained(inputs, planned(planner, inputs))
    outputs = [out for out in call.outputs(inputs, plan, str.lower) if out.role != "noticed"]

    has_models = "model" in plan.result.keys
    number = column("model") if has_models else literal(0)
    model = pick(number, [each.title for each in inputs.models])
    values = {
        f"out_{i}": model if output.type == "model" else _typed(inputs, output)
        for i, output in enumerate(outputs)
    }
    order = tuple(plan.sorted_by(inputs, has_models))
    sorted_by = [name.lstrip("-") for name in order]
    # The columns to sort by come last, where they keep their stages alive and are then dropped.
    result = plan.result.select("output", values, keys=())
    result = replace(result, columns={**result.columns, **passed(sorted_by)})
    return Statement(result, tuple(output.name for output in outputs), order)


def _require_plain_sql(call: Call) -> None:
    """Refuses a call whose plan depends on a probe, as its SQL would be wrong without one."""
    verb = call.given["verb"]
    if not (traits_of(verbs.VERBS[verb]).has_plain_sql and call.planner.has_plain_sql):
        raise Error(f"{verb} looks at the data before it writes its query, so it has no plain SQL.")


def _typed(inputs: Inputs, output: Output) -> Expr:
    """Returns the SQL of an output as the user sees it."""
    if output.role == "class":
        return pick(column(output.column), list(map(str, inputs.classes)))
    if output.type == "key":
        return inputs.columns[output.column].shown(column(output.column))
    is_whole = output.type == "int" or (output.type == "count" and not inputs.weighted)
    return sql("$x::bigint" if is_whole else "$x", x=column(output.column))


def _untyped(name: Name) -> Column:
    return Column(name.parts[1], sql=name.parts[0]) if isinstance(name, Raw) else Column(name)


def _with_stored_weight(inputs: Inputs, dialect: str) -> Inputs:
    """Looks for a tally's column of weights, which only the engine can see.

    Weights make every count a double. So they apply only if the call reads the source as a tally.
    Any other call keeps its whole counts, and its query fails if the source does have weights.
    """
    writer, is_tally = Writer(dialect), _reads_a_tally(inputs)
    if not writer.rules.tally:
        if not is_tally:
            return inputs
        raise Error(
            f"{dialect}'s SQL cannot see whether a tally has weights. Say which: "
            f'weight="{TALLY_WEIGHT}", or weight=raw("1") if it has none.'
        )
    stored = writer.name(STORED_WEIGHT, quoted=True)
    table = writer.rules.tally.format(
        table=inputs.table,
        weight=writer.name(TALLY_WEIGHT, quoted=True),
        stored_weight=stored,
        null=writer.text(sql("null::double")),
    )
    if is_tally:
        weight = ("weight", Column(STORED_WEIGHT, "float"))
        return replace(inputs, table=table, named=(*inputs.named, weight), weighted=True)
    value = exp.Var(this=stored)
    message = f"This tally has weights. Pass weight={TALLY_WEIGHT}. One of them is "
    has_none = writer.text(fails_if(sql("$x <> 1", x=value), message, value))
    return replace(inputs, table=f"(SELECT * FROM {table} AS tally WHERE {has_none})")


def _reads_a_tally(inputs: Inputs) -> bool:
    """Whether the call's count, or else its label and score, have the names that a tally gives."""
    names = {role: each.name.lower() for role, each in inputs.named}
    scores = [model.name.lower() for model in inputs.models]
    return names["count"] == "count" or (names.get("label", "label"), *scores) == ("label", "score")


def _table(source: Any, dialect: str, match_case: bool | None = None) -> str:
    """Returns the SQL that stands for the source after FROM."""
    if isinstance(source, LateLabels):
        ours, theirs = (_table(each, dialect, match_case) for each in source.sources)
        join = LabelJoin.of(source, (ours, theirs), _untyped, _untyped, match_case)
        return joins.table_sql(join.labeled(is_plain=True), dialect)
    if isinstance(source, LongModels):
        table = _table(source.predictions, dialect, match_case)
        for pair in ModelJoin.each(source, table, _untyped):
            table = joins.table_sql(pair.extended(table, pair.scores(), is_plain=True), dialect)
        return table
    if not isinstance(source, str | Path | Raw):
        raise Error("SQL cannot refer to a frame. Give the name of a table, or raw() SQL.")
    if not is_file(source):
        return table_sql(source, dialect)
    if dialect != "duckdb":
        raise Error(f"{dialect} cannot read the file {source}. Give the name of a table.")
    source = as_path(str(source))
    suffixes = set(Path(source).suffixes)
    if suffixes & {".csv", ".tsv"}:
        # Typed from its first rows alone, a column of 0s and then 0.37 would be rounded.
        return f"read_csv({string(source)}, sample_size = -1, union_by_name = true)"
    if suffixes & {".parquet", ".pq"}:  # A Parquet file's statistics omit NaN.
        return f"read_parquet({string(source)}, can_have_nan = true)"
    return string(source)
