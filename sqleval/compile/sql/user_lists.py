"""Writes the SQL that looks into a user's column of lists, which each dialect does its own way."""

from typing import NamedTuple

from sqlglot import exp

from sqleval.compile.sql.expressions import Writer
from sqleval.errors import Error
from sqleval.ir.expressions import call, column, sql
from sqleval.ir.folding import Expr


class Forms(NamedTuple):
    length: str
    item: str  # the item of list {0} at a place that counts from 0 ({1}) or from 1 ({2})
    has_any: str | None  # whether an item of list {0}, which is called `tag`, meets the test {1}
    as_number: str = "{}"  # Some engines' items have no type until they are cast.


_UNNESTED = "EXISTS (SELECT 1 FROM UNNEST({0}) AS tag WHERE {1})"
_SPARK = Forms("ARRAY_SIZE({})", "{0}[{1}]", "EXISTS({0}, tag -> {1})")
LISTS = {
    "duckdb": Forms("LEN({})", "{0}[{2}]", "LEN(LIST_FILTER({0}, LAMBDA tag: {1})) > 0"),
    "postgres": Forms("CARDINALITY({})", "{0}[{2}]", _UNNESTED),
    "redshift": Forms("GET_ARRAY_LENGTH({})", "{0}[{1}]", None, "{}::float8"),
    "spark": _SPARK,
    "databricks": _SPARK,
    "trino": Forms("CARDINALITY({})", "{0}[{2}]", "ANY_MATCH({0}, tag -> {1})"),
    "clickhouse": Forms("length({})", "{0}[{2}]", "arrayExists(tag -> ifNull({1}, 0), {0})"),
    "bigquery": Forms("ARRAY_LENGTH({})", "{0}[OFFSET({1})]", _UNNESTED),
    "snowflake": Forms(
        "ARRAY_SIZE({})", "{0}[{1}]", "ARRAY_SIZE(FILTER({0}, tag -> {1})) > 0", "{}::DOUBLE"
    ),
    "sqlite": Forms(
        "JSON_ARRAY_LENGTH({})",
        "JSON_EXTRACT({0}, '$[{1}]')",
        "EXISTS (SELECT 1 FROM (SELECT value AS tag FROM JSON_EACH({0})) WHERE {1})",
    ),
}
NEVER_NULL = ("clickhouse", "bigquery")  # There, an empty list of numbers stands for a missing one.


def looked_into(node: Expr, lists: str, dialect: str) -> str:
    """Returns the SQL of a call of length, item, item_text or has_tag on the SQL `lists`."""
    forms, writer, (_, *arguments) = LISTS[dialect], Writer(dialect), node.expressions
    length = forms.length.format(lists)
    if node.name == "length":
        return f"NULLIF({length}, 0)" if dialect in NEVER_NULL else length
    if node.name == "has_tag":
        return _has_tag(lists, dialect, *arguments)
    place = int(arguments[0].this)
    item = forms.item.format(lists, place, place + 1)
    if node.name == "item_text":
        text = writer.text(sql("to_text($x)", x=exp.Var(this=item)))
        return f"CASE WHEN {length} > {place} THEN {text} END"
    return f"CASE WHEN {length} = {arguments[1].this} THEN {forms.as_number.format(item)} END"


def _has_tag(lists: str, dialect: str, spellings: Expr, allowed: Expr) -> str:
    """Writes what `Tag` describes."""
    forms, writer = LISTS[dialect], Writer(dialect)
    if not forms.has_any:
        raise Error(f"{dialect} cannot search a list of tags. Pass label as {{tag: column}}.")

    def is_among(texts: Expr) -> Expr:
        return call("is_among", column("tag"), *texts.expressions)

    tests = {2: sql("not $x", x=is_among(allowed))} if allowed.expressions else {}
    tests[1] = is_among(spellings)
    found = (f"WHEN {forms.has_any.format(lists, writer.text(tests[n]))} THEN {n}" for n in tests)
    return f"CASE {' '.join(found)} WHEN {forms.length.format(lists)} >= 0 THEN 0 END"
