"""Defines what the readers share: a column's role, one opened file, and the finished table."""

import re
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

import polars as pl
from polars.exceptions import PanicException, PolarsError

from sqleval.errors import Error, find_column, listed
from sqleval.files.sql_mentions import Mention

# A role says what a column is for. The strictest comes first. The last two are typed alike, but
# only the last may be absent.
Role = Literal["number", "label", "key", "value", "any"]
# This column says which file each row is from, under a name that no user has.
FILE = "\0file"


@dataclass
class Table:
    """A Table holds a source's wanted columns, as a Polars scan and a DuckDB table expression."""

    name: str
    frame: pl.LazyFrame
    in_duckdb: Callable[[], str]  # It may have to write a copy first.
    # This lists the unwanted columns too, for suggestions.
    columns: list[str] = field(default_factory=list)
    # These columns are read as a wider type than the one given here, which the files have.
    widened: dict[str, pl.DataType] = field(default_factory=dict)
    # Each file that is scanned where it lies, with its `version` from before it was first read.
    versions: Mapping[Path, object] = field(default_factory=dict)

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Raises if a file changes before the block ends, as two scans may then have differed."""
        try:
            yield
        except Error:
            self._require_unchanged()
            raise
        self._require_unchanged()

    def _require_unchanged(self) -> None:
        for path, before in self.versions.items():
            if version(path) != before:
                raise Error(f"{path} changed while it was being read. Run the call again.")

    @property
    def dtypes(self) -> dict[str, pl.DataType]:
        return {**self.frame.collect_schema(), **self.widened}

    @cached_property
    def sql(self) -> str:
        with reading(self.name):
            return self.in_duckdb()

    @cached_property
    def rows(self) -> int:
        with reading(self.name):
            return int(self.frame.select(pl.len()).collect().item())


@dataclass(frozen=True)
class ReadOptions:
    """ReadOptions holds what the call says about how to read cells."""

    source: str
    decimal: str | None = None
    date_format: str | None = None
    classes: Sequence[object] = ()
    mentions: Sequence[Mention] = ()


@dataclass
class Part:
    """A Part is one opened file, or several of one layout.

    `columns` names all of its columns, and `frame` has at least the wanted ones.
    """

    name: str
    frame: pl.LazyFrame
    columns: list[str]
    parquet: str | None = None  # This is its path, if the engines can scan it where it is.
    untyped: Collection[str] = ()  # These columns hold text cells, which have yet to get a type.
    marks_missing: bool = True  # It has no null, so a cell such as NA may stand for one.
    european: bool = False  # Something in it hints that 1.234 could be over a thousand.
    files: Sequence[str] = ()  # If it is several files, its `FILE` column indexes these names.
    # This lists the categories of each ordered column, in their order.
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)


def version(path: Path) -> object:
    """Returns a value that changes when a file is written to, replaced or removed."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


def caseless(name: str) -> str:
    return name.strip().lower()


def resolve(wanted: Mapping[str, Role], columns: Sequence[str], source: str) -> dict[str, Role]:
    """Returns `wanted` under the source's names. A column named twice takes the stricter role."""
    known = set(map(caseless, columns))
    required = [name for name, role in wanted.items() if role != "any"]
    if required and known.isdisjoint(map(caseless, required)) and _are_values(columns):
        raise Error(
            f"{source} seems to have no header: its first row holds {listed(columns, most=4)}. "
            f'Add a line of column names, such as "{required[0]}".'
        )
    roles: dict[str, Role] = {}
    for name, role in sorted(wanted.items(), key=lambda item: get_args(Role).index(item[1])):
        if role == "any" and caseless(name) not in known:
            continue
        column = find_column(name, filter(None, columns), source)
        if columns.count(column) > 1:
            raise Error(f'{source} has more than one column named "{column}". Rename the others.')
        roles.setdefault(column, role)
    # Without any column the rows would be lost, and a condition such as `true` names none.
    return roles or {next(filter(None, columns), ""): "any"}


def _are_values(cells: Sequence[str]) -> bool:
    """Returns whether a first row holds numbers, other than 0, 1, 2... as pandas names columns."""
    numbers = [cell for cell in cells if re.fullmatch(r" *[-+]?[\d.,]*\d(e[-+]?\d+)? *", cell)]
    return numbers != list(map(str, range(len(numbers))))


def is_text(dtype: pl.DataType) -> bool:
    return dtype.base_type() in (pl.String, pl.Categorical, pl.Enum)


def first(frame: pl.LazyFrame, cell: pl.Expr, condition: pl.Expr) -> tuple[int, str] | None:
    """Finds the first cell that is present and meets the condition, if there is one.

    It returns the cell's row number, from 1, and its text.
    """
    hits = frame.select(cell=cell, hit=cell.is_not_null() & condition).with_row_index(offset=1)
    rows = hits.filter("hit").head(1).collect(engine="streaming").rows()
    return rows[0][:2] if rows else None


def with_keys(frame: pl.LazyFrame, files: Sequence[object], keys: pl.DataFrame) -> pl.LazyFrame:
    """Trades the `FILE` column for `keys`, which has a row for each of its values in `files`."""
    values = [
        pl.col(FILE).replace_strict(files, k, return_dtype=k.dtype).alias(k.name) for k in keys
    ]
    return frame.with_columns(values).drop(FILE, strict=False)


def new_folder(scratch: Path) -> Path:
    """Makes a new, empty folder in `scratch`, and returns its path."""
    return Path(tempfile.mkdtemp(dir=scratch)).absolute()


def literal(text: object) -> str:
    return "NULL" if text is None else "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def reading(name: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turns a library's failure inside the block into an error that names the file."""
    errors += (PolarsError, PanicException, OSError, EOFError)
    try:
        yield
    except errors as error:
        if reason := getattr(error, "strerror", None):
            raise Error(f"Cannot read {name}: {reason}.") from error
        reason = str(error).partition("\n")[0].rstrip(".")
        raise Error(f"Cannot read {name}. Is it cut short or damaged? ({reason})") from error
