"""Reads any source of files: it opens each, then scans them in place or writes a typed copy."""

import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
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
from sqleval.files.plain_csv import read_plain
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

BYTES_PER_BYTE = 4  # A cell of one digit and its comma become 8 bytes in memory.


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
    fits: Callable[[int], bool] = lambda size: True,
) -> Table:
    """Returns the wanted columns of some files as one table.

    Copies go in `scratch`, which must outlive the table. `classes` are the label values that the
    call names, and `sql` is the SQL in its arguments. `fits` says whether so many bytes may be
    held in memory.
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
        files = locate(local)
        name = _name(local, files)
        call = replace(read_options, source=name)
        table = None
        if sheet is encoding is None:
            table = _in_memory(files, wanted, scratch, call, fits)
        table = table or _read(files, wanted, scratch, call, sheet, encoding)
    return replace(table, name=mirror.named(table.name))


def _name(source: Source, files: Sequence[Path]) -> str:
    first, *more = entries(source)
    if len(files) == 1:
        return _name_of(files[0])
    return f"{first} and {len(more)} more" if more else first


def _name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def _in_memory(
    files: Sequence[Path],
    wanted: Mapping[str, Role],
    scratch: Path,
    call: ReadOptions,
    fits: Callable[[int], bool],
) -> Table | None:
    """Reads the files at once, if they are plain CSV, and small enough."""
    if not all(file.is_file() and not partition_keys(file) for file in files):
        return None
    size = BYTES_PER_BYTE * sum(file.stat().st_size for file in files)
    plain = read_plain(files, wanted, call, scratch) if fits(size) else None
    if not plain or len({name.lower() for name in plain[0].columns}) < plain[0].width:
        return None
    rows, columns = plain
    frame = _with_stored_types(rows.lazy())
    return Table(call.source, frame, lambda: _scan_of_copy(frame, scratch)[1], columns)


def _read(
    files: Sequence[Path],
    wanted: Mapping[str, Role],
    scratch: Path,
    call: ReadOptions,
    sheet: str | None,
    encoding: str | None,
) -> Table:
    """Reads files that are all on this machine."""
    versions = {file: version(file) for file in files if file.is_file()}
    keys = dict.fromkeys(key for file in files for key in partition_keys(file))
    # A file need not hold a column that its folder names.
    inner: dict[str, Role] = {
        name: "any" if caseless(name) in map(caseless, keys) else role
        for name, role in wanted.items()
    }
    with TextReader(inner, scratch, encoding) as texts:
        parts = list(texts.parts(_open(file, inner, scratch, sheet, texts) for file in files))

    name = parts[0].name if len(files) == 1 else call.source
    stored = {caseless(column) for part in parts for column in part.columns}
    columns = _all_columns(parts, keys)
    roles = resolve(wanted, columns, name)
    if len(set(map(str.lower, roles))) < len(roles):
        raise Error(
            f"SQL ignores letter case, so it cannot tell {listed(roles)} apart. Rename one."
        )

    in_folders = {key: role for key, role in roles.items() if caseless(key) not in stored}
    roles = resolve({c: r for c, r in roles.items() if c not in in_folders}, columns, name)
    call = replace(call, source=name)
    with reading(name):
        values = _partition_values(files, in_folders, call, scratch)
        if schema := _shared_schema(parts, roles):
            scan = parquet.scan([str(part.parquet) for part in parts], schema, values)
        else:
            scan = _scan_of_copy(stack(parts, roles, call, values, scratch), scratch)
            require_distinct_integers(scan[0], parts, roles)
            versions = {}  # The copy is all that is read from here on.
    return Table(name, scan[0], lambda: scan[1], columns, _widened(parts, roles), versions)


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
    name = _name_of(path)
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


def _with_stored_types(frame: pl.LazyFrame) -> pl.LazyFrame:
    return frame.with_columns(
        named(name).cast(parquet.COPIED_AS.get(dtype.base_type(), dtype))
        for name, dtype in frame.collect_schema().items()
    )


def _scan_of_copy(frame: pl.LazyFrame, scratch: Path) -> tuple[pl.LazyFrame, str]:
    """Writes the frame to a Parquet file, and returns the scans of it for both engines."""
    frame = _with_stored_types(frame)
    copy_path = new_folder(scratch) / "staged.parquet"
    frame.sink_parquet(copy_path, compression="lz4")
    return parquet.scan([str(copy_path)], frame.collect_schema(), pl.DataFrame())
