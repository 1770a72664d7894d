"""Delta and Iceberg tables at their current snapshot, through their makers' libraries."""

import os
import re
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from sqleval.errors import Error, listed
from sqleval.files.table import Role, resolve

LOGS = ("_delta_log", "metadata", ".hoodie")
METADATA = r"v?(\d+)\b.*\.metadata\.json(\.gz)?"
LIBRARIES = {"delta": "deltalake", "iceberg": "pyiceberg"}


class Snapshot(NamedTuple):
    kind: str
    place: Any  # a table's root, Iceberg's file of metadata, or the library's own table


def is_marker(path: str) -> bool:
    return bool(re.search(rf"/(_delta_log/[^/]+|\.hoodie/[^/]+|metadata/{METADATA})$", path))


def local(entry: str) -> Snapshot | None:
    def names(folder: str) -> list[str]:
        return os.listdir(path) if os.path.isdir(path := os.path.join(root, folder)) else []

    root = os.path.abspath(os.path.expanduser(entry))
    return snapshot(root, names) if entry and os.path.exists(root) else None


def snapshot(root: str, names: Callable[[str], list[str]]) -> Snapshot | None:
    """`names` lists a folder below the root."""
    if re.fullmatch(METADATA, os.path.basename(root)):
        return Snapshot("iceberg", root)
    if names("_delta_log"):
        return Snapshot("delta", root)
    versions = {
        name: int(found[1]) for name in names("metadata") if (found := re.fullmatch(METADATA, name))
    }
    latest = sorted(name for name in versions if versions[name] == max(versions.values()))
    if len(latest) > 1:
        raise Error(
            f"Only its catalog knows which of {listed(latest)} is the current state of {root}. "
            "Pass the table that pyiceberg loads, or that file."
        )
    return Snapshot("iceberg", f"{root}/metadata/{latest[0]}") if latest else None


def of_object(source: Any) -> Snapshot | None:
    origin = type(source).__module__.partition(".")[0]
    return next(
        (Snapshot(kind, source) for kind, name in LIBRARIES.items() if name == origin), None
    )


def export(
    table: Snapshot,
    name: str,
    wanted: Mapping[str, Role],
    options: dict[str, str] | None,
    copy: Path,
) -> None:
    """The wanted columns of its current rows, as a Parquet file."""
    what = f"{name} is {'a Delta' if table.kind == 'delta' else 'an Iceberg'} table"
    if not find_spec(LIBRARIES[table.kind]):
        raise Error(
            f'{what}. To read it, in a checkout of sqleval run: pip install ".[{table.kind}]"'
        )
    try:
        scan: Any = pl.scan_delta if table.kind == "delta" else pl.scan_iceberg
        rows = scan(table.place, storage_options=options or None)
        used = resolve(wanted, rows.collect_schema().names(), name)
        rows.select(pl.selectors.by_name(list(used))).sink_parquet(copy, compression="lz4")
    except Error:
        raise
    except Exception as error:  # the libraries share no base class
        reason = str(error).strip().partition("\n")[0]
        raise Error(f"{what} that cannot be read: {reason}") from error
