"""Decides whether a source that is given as text names a file or a table."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqleval.errors import Error
from sqleval.planning.inputs.joined import Joined, tables_in

# The functions import sqleval.files as they need it, since it loads Polars, which --help must not.

DATABASES = (".duckdb", ".ddb", ".db")


def is_file(source: Any) -> bool:
    """Returns whether a source is a file by its name alone, as to_sql has no connection to ask."""
    suffix = r"\.(parquet|pq|csv|tsv|json|jsonl|ndjson)(\.gz)?$|[/\\]"
    return isinstance(source, os.PathLike) or (
        isinstance(source, str) and bool(re.search(suffix, source, re.I))
    )


def is_local(source: Any, con: Any) -> bool:
    """Returns whether the source is read as files on this machine, if need be from copies."""
    from sqleval.files.remote import is_remote

    if type(source).__module__.partition(".")[0] in ("deltalake", "pyiceberg"):
        return True
    if con is None and is_remote(source):
        return True
    if isinstance(source, str) and source.lower().startswith(("file:///", "file://localhost/")):
        return True
    if isinstance(source, str) and ("://" in source or (con is not None and not is_file(source))):
        return False
    return isinstance(source, str | os.PathLike | list | tuple)


def check_storage_options(source: Any, shared: Mapping[str, Any]) -> None:
    """Refuses `storage_options` unless sqleval itself reads some of the source from a store."""
    if not shared.get("storage_options"):
        return
    from sqleval.files.remote import is_in_store

    tables = tables_in(source)
    if not any(is_local(table, shared.get("con")) and is_in_store(table) for table in tables):
        raise Error("storage_options is for s3://, gs:// and az:// with no con. Drop it.")


def input_files(source: Any, con: Any) -> list[Path]:
    """Returns the files that a call reads, which no output may replace."""
    from sqleval.files import paths

    if isinstance(source, Joined):
        con = con or source.options.get("con")
        return [path for table in tables_in(source) for path in input_files(table, con)]
    is_named = isinstance(source, str | os.PathLike | list | tuple)
    read = paths(source) if is_named and is_local(source, con) else []
    if isinstance(con, str | os.PathLike):
        database = os.path.expanduser(str(con).split(":///", 1)[-1])
        if os.path.isfile(database):
            read.append(Path(database))
    return [path.absolute() for path in read]
