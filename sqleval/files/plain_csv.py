"""Reads plain CSV files straight into memory, with Arrow's reader, which checks every row's width.

A plain file is UTF-8, with one row on each line and numbers as programs write them. For any other,
or at the first doubt, these functions return None, and text.py reads the files or says what is
wrong. So this file changes only how long a read takes.
"""

import csv
import mmap
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from sqleval.compile.lazy.expressions import named
from sqleval.errors import Error
from sqleval.files.cells import MISSING_NUMBER
from sqleval.files.encoding import detect_encoding
from sqleval.files.layouts import is_json, plain_header
from sqleval.files.stacking import EXACT_INTEGERS, stack
from sqleval.files.table import Part, ReadOptions, Role, resolve

SUFFIXES = (".csv", ".tsv")
SAMPLE = 1 << 20
# Whether such a cell is a number depends on how the columns of numbers are written.
COMMA_AMONG_DIGITS = r"^\W*\d[\d.'\s]*,\d|^\W*,\d"


def read_plain(
    files: Sequence[Path], wanted: Mapping[str, Role], call: ReadOptions, scratch: Path
) -> tuple[pl.DataFrame, list[str]] | None:
    """Returns the wanted columns with their types, and the names of all the columns."""
    if call.decimal == "," or any(file.suffix.lower() not in SUFFIXES for file in files):
        return None
    import pyarrow as pa

    # The message of an error comes from the other reader, which knows the file and the row.
    with suppress(
        Error, pa.ArrowException, pl.exceptions.PolarsError, OSError, ValueError, csv.Error
    ):
        layouts = {_layout(file, wanted) for file in files}
        if len(layouts) == 1 and (layout := layouts.pop()):
            delimiter, *columns = layout
            roles = resolve(wanted, columns, call.source)
            cells = pa.concat_tables(_cells(file, delimiter, columns, roles) for file in files)
            if (typed := _typed(cells, roles, call, scratch)) is not None:
                return typed, columns
    return None


def _layout(file: Path, wanted: Mapping[str, Role]) -> tuple[str, ...] | None:
    """Returns the delimiter and then the columns' names, if the text and its quotes are plain."""
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
        sample = data[:SAMPLE]
        has_quotes = data.find(b'"') >= 0
    if b"\0" in sample or detect_encoding(sample) != "utf-8":
        return None
    start = re.sub("\r\n?", "\n", sample.decode("utf-8-sig", errors="ignore"))
    layout = None if is_json(start) else plain_header(start, wanted)
    if layout and has_quotes:
        # Arrow forgives a quote that is left open, and would then swallow the rows after it.
        delimiter = pl.escape_regex(layout[0])
        cell = rf'([^"{delimiter}]*|"([^"\\]|""|\\[^"])*")'
        line = pl.first().str.strip_prefix("\ufeff")
        is_whole = line.str.contains(rf"^{cell}({delimiter}{cell})*\r?$").all()
        if not pl.scan_lines(file, glob=False).select(is_whole).collect(engine="streaming").item():
            return None
    return layout


def _cells(file: Path, delimiter: str, columns: list[str], roles: Mapping[str, Role]) -> Any:
    """Reads numbers as doubles, labels and keys as dictionaries of text, and the rest as text."""
    import pyarrow as pa
    import pyarrow.csv

    coded = pa.dictionary(pa.int32(), pa.string())
    kinds = {"number": pa.float64(), "label": coded, "key": coded}
    # The columns get private names, as those that are not wanted may be empty or repeated.
    types = {str(columns.index(name)): kinds.get(role, pa.string()) for name, role in roles.items()}
    names = list(map(str, range(len(columns))))
    with pa.OSFile(str(file)) as opened:
        table = pyarrow.csv.read_csv(
            opened,
            pyarrow.csv.ReadOptions(skip_rows=1, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=delimiter),
            pyarrow.csv.ConvertOptions(
                column_types=types, null_values=MISSING_NUMBER, include_columns=list(types)
            ),
        )
    return table.rename_columns(list(roles))


def _typed(
    cells: Any, roles: Mapping[str, Role], call: ReadOptions, scratch: Path
) -> pl.DataFrame | None:
    """Types the text as `stack` does. Labels and keys repeat, so it sees each value only once."""
    if not cells.num_rows:
        return None
    numbers, texts, distinct, codes = (dict[str, pl.Series]() for _ in range(4))
    for name, role in roles.items():
        if role in ("label", "key"):
            chunks = cells[name].unify_dictionaries().chunks
            distinct[name] = pl.Series(chunks[0].dictionary)
            codes[name] = pl.concat([pl.Series(chunk.indices) for chunk in chunks])
        else:
            (numbers if role == "number" else texts)[name] = pl.Series(cells[name])
    if any(values.str.contains(COMMA_AMONG_DIGITS).any() for values in (texts | distinct).values()):
        return None

    # The other reader drops a row whose cells are all blank, and only it sees them all.
    blanks = [values.is_null() for values in numbers.values()]
    if all(blank.any() for blank in blanks):
        blanks += [values.str.strip_chars() == "" for values in texts.values()]
        blanks += [(distinct[name].str.strip_chars() == "")[codes[name]] for name in codes]
        if pl.select(pl.all_horizontal(blanks).any()).item():
            return None

    def stacked(columns: Mapping[str, pl.Series]) -> pl.DataFrame:
        part = Part(call.source, pl.LazyFrame(columns), list(columns), untyped=list(columns))
        own = {name: roles[name] for name in columns}
        frame = stack([part], own, call, pl.DataFrame(), scratch)
        return frame.select(map(named, columns)).collect(engine="streaming")

    typed = numbers | (stacked(texts).to_dict() if texts else {})
    if distinct:  # A label and its predictions are typed together, so they need one frame.
        longest = max(map(len, distinct.values()))
        values = stacked(
            {n: x.extend_constant(x[0], longest - len(x)) for n, x in distinct.items()}
        )
        typed |= {name: values[name].gather(codes[name]) for name in codes}
    frame = pl.DataFrame({name: typed[name] for name in roles})
    return None if any(x.dtype == pl.Float64 and _has_odd_number(x) for x in frame) else frame


def _has_odd_number(values: pl.Series) -> bool:
    """Returns whether a double may have been a long integer, or a spelling of NaN."""
    low, high = values.nan_min(), values.nan_max()
    return not (low is None or -EXACT_INTEGERS < low <= high < EXACT_INTEGERS)  # type: ignore[operator]
