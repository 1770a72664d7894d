"""Puts the user's own names and SQL into a statement. Their SQL is neither parsed nor indented."""

import re

from sqlglot import exp

from sqleval.arguments import Raw
from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.user_lists import looked_into
from sqleval.errors import Error
from sqleval.ir.folding import Expr

SOURCE = "src"
_PART = r'"(?:[^"]|"")+"|`[^`]+`|[^.]+'


def bracketed(text: str) -> str:
    """Returns the SQL in brackets. A line break ends any comment that would hide the last one."""
    return f"({text}\n)" if "--" in text else f"({text})"


def user_sql(node: Expr, dialect: str) -> str:
    """Returns the SQL for a column of the source, a part of its lists, or the user's own SQL.

    A name is qualified, or SQLite would take one that the table lacks for a string.
    """
    if isinstance(node, exp.Var):
        return bracketed(node.this)
    if isinstance(node, exp.Anonymous):
        return looked_into(node, user_sql(node.expressions[0], dialect), dialect)
    return f"{SOURCE}.{Writer(dialect).name(node.name, quoted=True)}"


def table_sql(source: object, dialect: str) -> str:
    """Returns what FROM says for raw() SQL, or for catalog.schema.table with each part quoted."""
    if isinstance(source, Raw):
        is_query = re.match(
            r"(\s|--[^\n]*\n|/\*.*?\*/|\()*(select|with|from|values)\b", source.sql, re.I | re.S
        )
        return bracketed(source.sql) if is_query else source.sql
    if not isinstance(source, str) or not re.fullmatch(rf"({_PART})(\.({_PART}))*", source):
        raise Error(
            f"With a database, the source is a table's name or raw() SQL, not {source!r:.60}."
        )
    if re.match(r"\s*(select|with)\s.*\bfrom\b", source, re.I | re.S):
        raise Error("A string names a table. To pass a query as the source, wrap it in raw().")
    parts = re.findall(_PART, source)
    bare = [
        part[1:-1].replace('""', '"') if part[0] + part[-1] in ('""', "``") else part
        for part in parts
    ]
    return ".".join(Writer(dialect).name(part, quoted=True) for part in bare)
