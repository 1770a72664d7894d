"""What a source given as text names: a file, a table, or a query."""

import os
import re
from pathlib import Path
from typing import Any

from sqleval.arguments import Raw
from sqleval.errors import Error
from sqleval.render import bracketed
from sqleval.spelling import Speller

DATABASES = (".duckdb", ".ddb", ".db")
_PART = r'"(?:[^"]|"")+"|`[^`]+`|[^.]+'


def is_file(source: Any) -> bool:
    """For to_sql, which has no connection to ask. Only the form of the name decides."""
    suffix = r"\.(parquet|pq|csv|tsv|json|jsonl|ndjson)(\.gz)?$|[/\\]"
    return isinstance(source, os.PathLike) or (
        isinstance(source, str) and bool(re.search(suffix, source, re.I))
    )


def is_local(source: Any, con: Any) -> bool:
    """Whether the source is read from files on this machine."""
    if isinstance(source, str) and source.lower().startswith(("file:///", "file://localhost/")):
        return True
    if isinstance(source, str) and ("://" in source or (con is not None and not is_file(source))):
        return False
    return isinstance(source, str | os.PathLike | list | tuple)


def inputs(source: Any, con: Any) -> list[Path]:
    """The files that a call reads, which no output may replace."""
    from sqleval.files import paths

    found = paths(source) if is_local(source, con) else []
    if isinstance(con, str | os.PathLike):
        database = os.path.expanduser(str(con).split(":///", 1)[-1])
        found += [Path(database)] if os.path.isfile(database) else []
    return [path.absolute() for path in found]


def table_sql(source: Any, dialect: str) -> str:
    """A FROM clause for raw() SQL, or for catalog.schema.table with each part quoted."""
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
    return ".".join(Speller(dialect).name(part, quoted=True) for part in bare)
