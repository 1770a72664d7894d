"""Reads any source of files: it opens each, then scans them in place or writes a typed copy."""

import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from sqleval.compile.lazy.expressions import named
from sqleval.errors import Error, find_column, listed
from sqleval.files import parquet
from sqleval.files.arrow import read_ipc, read_parquet
from sqleval.files.date_readings import check_format
from sqleval.files.excel import read_excel
from sqleval.files.locate import PARQUET_SUFFIXES, STDIN, Source, entries, locate, partition_keys
from sqleval.files.remote import Mirror
from sqleval.files.sql_mentions import mentions
from sqleval.files.stacking import require_distinct_integers, stack
from sqleval.files.table import (
    Part,
    ReadOptions,
    Role,
    Table,
    caseless,
    is_text,
    new_folder,
    reading,
    resolve,
    version,
)
from sqleval.files.text import Text, TextReader


def read(
    source: Source,
    wanted: Mapping[str, Role],
    scratch: Path,
    *,
    classes: Sequence[object] = (),
    sql: Sequence[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    date_format: str | None = None,
    storage_options: Mapping[str, Any] | None = None,
) -> Table:
    """Returns the wanted columns of some files as one table.

    Copies go in `scratch`, which must outlive the table. `classes` are the label values that the
    call names, and `sql` is the SQL in its arguments.
    """
    if decimal not in (None, ".", ","):
        raise Error(f'decimal="{decimal}" is not a decimal mark. Use decimal="." or decimal=",".')
    if date_format is not None:
        check_format(date_format)
    mirror = Mirror(wanted, scratch, storage_options)
    with mirror.naming_originals():
        local = mirror.of_table(source) or [mirror.of(entry) for entry in entries(source)]
        read_options = ReadOptions(
            "", decimal, date_format, classes, [m for text in sql for m in mentions(text)]
        )
        table = _read(local, wanted, scratch, read_options, sheet, encoding)
    return replace(table, name=mirror.named(table.name))


def _read(
    source: Source,
    wanted: Mapping[str, Role],
    scratch: Path,
    read_options: ReadOptions,
    sheet: str | None,
    encoding: str | None,
) -> Table:
    """Reads files that are all on this machine."""
    files = locate(source)
    versions = {file: version(file) for file in files if file.is_file()}
    keys = dict.fromkeys(key for file in files for key in partition_keys(file))
    # A file need not hold a column that its folder names.
    inner: dict[str, Role] = {
        name: "any" if caseless(name) in map(caseless, keys) else role
        for name, role in wanted.items()
    }
    with TextReader(inner, scratch, encoding) as texts:
        parts = list(texts.parts(_open(file, inner, scratch, sheet, texts) for file in files))

    first, *more = entries(source)
    if len(files) == 1:
        name = parts[0].name
    elif more:
        name = f"{first} and {len(more)} more"
    else:
        name = first
    stored = {caseless(column) for part in parts for column in part.columns}
    columns = _all_columns(parts, keys)
    roles = resolve(wanted, columns, name)
    if len(set(map(str.lower, roles))) < len(roles):
        raise Error(
            f"SQL ignores letter case, so it cannot tell {listed(roles)} apart. Rename one."
        )

    in_folders = {key: role for key, role in roles.items() if caseless(key) not in stored}
    roles = resolve({c: r for c, r in roles.items() if c not in in_folders}, columns, name)
    call = replace(read_options, source=name)
    with reading(name):
        values = _partition_values(files, in_folders, call, scratch)
        if schema := _shared_schema(parts, roles):
            scan = parquet.scan([str(part.parquet) for part in parts], schema, values)
        else:
            scan = _scan_of_copy(stack(parts, roles, call, values, scratch), scratch)
            require_distinct_integers(scan[0], parts, roles)
            versions = {}  # The copy is all that is read from here on.
    return Table(name, *scan, columns, _widened(parts, roles), versions)


def _all_columns(parts: Sequence[Part], keys: Iterable[str]) -> list[str]:
    """Returns the first file's columns, then the folders' keys, then those of later files only."""
    stored = {caseless(column): column for part in parts for column in part.columns}
    columns = [*parts[0].columns, *(key for key in keys if caseless(key) not in stored)]
    return columns + [stored[name] for name in sorted(set(stored) - set(map(caseless, columns)))]


def _widened(parts: Sequence[Part], roles: Mapping[str, Role]) -> dict[str, pl.DataType]:
    """Returns the stored type of each column that is read as a wider one, if all files agree."""
    first, *rest = [
        {**part.frame.collect_schema(), **{n: pl.Enum(x) for n, x in part.orders.items()}}
        for part in parts
    ]
    return {
        name: dtype
        for name, dtype in first.items()
        if name in roles
        and dtype.base_type() in parquet.READ_AS
        and not (roles[name] == "number" and is_text(dtype))
        and all(other.get(name) == dtype for other in rest)
    }


def _open(
    path: Path, wanted: Mapping[str, Role], scratch: Path, sheet: str | None, texts: TextReader
) -> Part | Text:
    """Opens a file by its first bytes, since pipes have no extension and downloads a wrong one."""
    name = "standard input" if path == STDIN else str(path)
    with reading(name):
        if path == STDIN or not path.is_file():
            path = _spool(path, scratch)
        with path.open("rb") as file:
            head = file.read(8)
        if not head:
            raise Error(f"{name} is empty.")
        if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return read_excel(path, name, wanted, sheet)
        if sheet is not None:
            raise Error(f'{name} is not a workbook, so sheet="{sheet}" does not apply.')
        if head.startswith(b"PAR1") or path.suffix.lower() in PARQUET_SUFFIXES:
            return read_parquet(path, name, wanted, scratch)
        if head.startswith((b"ARROW1", b"\xff\xff\xff\xff")):
            return read_ipc(path, name, wanted, scratch, file=head.startswith(b"ARROW1"))
        return texts.open(path, name, head)


def _spool(pipe: Path, scratch: Path) -> Path:
    """Copies a pipe or standard input, which can be read only once, and returns the copy's path."""
    copy = new_folder(scratch) / "piped"
    with copy.open("wb") as out:
        if pipe == STDIN:
            shutil.copyfileobj(sys.stdin.buffer, out)
        else:
            with pipe.open("rb") as file:
                shutil.copyfileobj(file, out)
    return copy


def _partition_values(
    files: Sequence[Path], roles: Mapping[str, Role], call: ReadOptions, scratch: Path
) -> pl.DataFrame:
    """Returns a row for each file with the wanted keys of its folders, typed as cells are."""
    if not roles:
        return pl.DataFrame()
    folders = {str(file): partition_keys(file) for file in files}
    text = pl.LazyFrame(
        {
            key: [keys[find_column(key, keys, file)] for file, keys in folders.items()]
            for key in roles
        }
    )
    part = Part(call.source, text, list(roles), untyped=roles)
    return stack([part], roles, call, pl.DataFrame(), scratch).collect()


def _shared_schema(parts: Sequence[Part], roles: Mapping[str, Role]) -> pl.Schema | None:
    """Returns the wanted columns' types, if every file is Parquet that both engines read alike."""
    shared = None
    for part in parts:
        # DuckDB renames `a` beside `A`, and a column called file_index hides its own.
        names = [*map(str.lower, part.columns), "file_index"]
        if not part.parquet or any(names.count(name.lower()) != 1 for name in roles):
            return None
        types = part.frame.collect_schema()
        schema = pl.Schema({name: types[name] for name in roles if name in types})
        if len(schema) < len(roles) or "file_index" in names[:-1] or shared not in (None, schema):
            return None
        shared = schema
    for name, dtype in (shared or {}).items():
        if dtype.base_type() in parquet.COPIED_AS or (roles[name] == "number" and is_text(dtype)):
            return None
    return shared


def _scan_of_copy(frame: pl.LazyFrame, scratch: Path) -> tuple[pl.LazyFrame, str]:
    """Writes the frame to a Parquet file, and returns the scans of it for both engines."""
    frame = frame.with_columns(
        named(name).cast(parquet.COPIED_AS.get(dtype.base_type(), dtype))
        for name, dtype in frame.collect_schema().items()
    )
    copy_path = new_folder(scratch) / "staged.parquet"
    frame.sink_parquet(copy_path, compression="lz4")
    return parquet.scan([str(copy_path)], frame.collect_schema(), pl.DataFrame())
