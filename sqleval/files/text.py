"""CSV and JSON, parsed by DuckDB into cells of text.

Polars pads short CSV rows, overlooks long ones when it reads only some columns, and refuses the NaN
that Python writes in JSON. DuckDB checks every row and streams.
"""

import bz2
import csv
import gzip
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from glob import escape
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

import polars as pl

from sqleval.errors import Error
from sqleval.files.header import SEARCHED_ROWS, find_header, share_named
from sqleval.files.table import Part, Role, literal, reading, resolve

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

UNPACK: dict[bytes, Callable[..., IO]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# Short files cannot tell one legacy code page from another, so the rest need `encoding`.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
CHUNK = 1 << 24
BLANK_LINE = r"\n(?:[ \t]+|,,+|;;+)(?=\n|\Z)"


def read_text(
    path: Path, name: str, head: bytes, wanted: Mapping[str, Role], work: Path, encoding: str | None
) -> Part:
    plain, cells = work / "plain.txt", work / "cells.parquet"
    opener = next((unpack for magic, unpack in UNPACK.items() if head.startswith(magic)), open)
    with reading(name, zlib.error, lzma.LZMAError):
        end, backslashes = _transcode(opener, path, name, plain, encoding)
    with plain.open(encoding="utf-8") as file:
        start = file.read(1 << 20)
    if not start.strip():
        raise Error(f"{name} is empty.")
    is_json = bool(re.match(r"\s*(\{|\[\s*[{\]])", start))
    # DuckDB accepts an array that stops after a comma.
    if is_json and end.endswith(","):
        raise Error(f"Cannot read {name}. Is it cut short or damaged? (It ends with a comma)")
    with _duckdb(name, work) as con:
        quoted = literal(escape(str(plain)))
        columns, values, rest, european = (
            _json(con, quoted, name) if is_json else _csv(con, quoted, start, wanted, backslashes)
        )
        names = list(resolve(wanted, columns, name))
        # Private names, because DuckDB would rename `a` beside `A`.
        picks = ", ".join(f"{values[columns.index(n)]} as v{i}" for i, n in enumerate(names))
        con.execute(f"copy (select {picks} from {rest}) to {literal(cells)} (codec uncompressed)")
    plain.unlink()
    frame = pl.scan_parquet(cells, glob=False).rename({f"v{i}": n for i, n in enumerate(names)})
    return Part(name, frame, columns, untyped=names, marks_missing=not is_json, european=european)


def _transcode(
    opener: Callable[..., IO], path: Path, name: str, plain: Path, encoding: str | None
) -> tuple[str, bool]:
    """Copy as UTF-8, with one kind of line end and nothing on lines that have no cells.

    Gives the last character, and whether a backslash stands before any quote.
    """
    from chardet import detect

    with opener(path, "rb") as file:
        start = file.read(CHUNK)
    guess = detect(start, max_bytes=CHUNK, include_encodings=ENCODINGS, no_match_encoding=None)
    encoding = encoding or guess["encoding"] or "utf-8"
    end, backslashes = "", False
    try:
        with opener(path, "rt", encoding=encoding) as file, plain.open("wb") as out:
            while text := file.read(CHUNK) + file.readline():
                text = re.sub(BLANK_LINE, "\n", "\n" + text.removeprefix("\ufeff"))
                out.write(text[1:].encode())
                end = text.rstrip()[-1:] or end
                backslashes = backslashes or ("\\" in text and '\\"' in text)
    except LookupError:
        raise Error(f'encoding="{encoding}" is unknown. Try "utf-8" or "cp1252".') from None
    except UnicodeError:
        raise Error(
            f"{name} is not {encoding} text, nor Parquet, Arrow or a workbook. "
            'If it is text, name its encoding, such as encoding="cp1252". '
            "If it is packed, unpack it."
        ) from None
    return end, backslashes


# A parser gives the column names, each one's SQL, what follows FROM, and `Part.european`.
Parsed = tuple[list[str], list[str], str, bool]


def _json(con: "DuckDBPyConnection", path: str, name: str) -> Parsed:
    objects = f"read_json_objects({path}, format = 'auto')"
    rows = con.sql(f"select distinct unnest(json_keys(json)) from {objects} order by 1").fetchall()
    keys = [key for (key,) in rows]
    if not keys:
        raise Error(f"{name} is empty.")
    pointers = [literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys]
    # A bare NaN is missing, and "NaN" is text.
    values = [
        f"case when (json ->> {at}) != 'NaN' or json_type(json, {at}) = 'VARCHAR' "
        f"then json ->> {at} end"
        for at in pointers
    ]
    return keys, values, objects, False


def _csv(
    con: "DuckDBPyConnection", path: str, start: str, wanted: Mapping[str, Role], backslashes: bool
) -> Parsed:
    lines = [line + "\n" for line in start.split("\n")]
    layouts = []
    for delimiter in ",;\t| ":
        rows, ends = _sample(lines, delimiter)
        at = find_header(rows, wanted)
        share = share_named(rows[at], wanted)
        # Names often hold spaces, so a space separates only if nothing else finds them all.
        rank = (share == 1, delimiter != " ", share, len(rows[at]))
        layouts.append((rank, delimiter, rows[at], rows[at + 1 :], at, ends[at]))
    _, delimiter, header, body, at, end = max(layouts, key=lambda layout: layout[0])
    padded = lines[end].count(delimiter + " ") >= len(header) - 1 > 0
    body = [row for row in body if any(map(str.strip, row))]
    if delimiter != "," and _has_row_names(header, body):
        header = ["", *header]
    cells = [f"c{i}" for i in range(len(header))]
    # Where rows end with a separator that the header lacks, what follows it must be empty.
    ending = {f"end{i}": "enum('')" for i in range(_trailing(header, body))}
    types = [f"{c}: {literal(t)}" for c, t in (dict.fromkeys(cells, "varchar") | ending).items()]
    layout = f"""{path}, header = false, skip = {at + 1}, delim = {literal(delimiter)},
        quote = '"', new_line = '\\n'"""
    escape_mark = _escape_mark(con, layout) if backslashes else '"'
    filled = [f"trim({cell}) != ''" for cell in cells] + [f"{cell} != ''" for cell in ending]
    # DuckDB forgives extra cells that are null, so no cell may be.
    rest = f"""read_csv(
        {layout}, escape = {literal(escape_mark)}, auto_detect = false, strict_mode = true,
        nullstr = chr(1), columns = {{{", ".join(types)}}}
    ) where {" or ".join(filled)}"""
    values = [f"ltrim({cell})" for cell in cells] if padded else cells
    commas = any(re.fullmatch(r"-?\d+,\d+%?", cell) for row in body for cell in row)
    return header, values, rest, delimiter == ";" or commas


def _escape_mark(con: "DuckDBPyConnection", layout: str) -> str:
    """A backslash if quotes are escaped as Spark writes them, and otherwise a quote."""
    import duckdb

    try:
        sniffed = f"sniff_csv({layout}, all_varchar = true, ignore_errors = true, sample_size = -1)"
        return "\\" if con.sql(f"select Escape from {sniffed}").fetchall() == [("\\",)] else '"'
    except duckdb.InvalidInputException:  # Reading it will show the line at fault.
        return '"'


def _trailing(header: list[str], body: list[list[str]]) -> int:
    """How many empty cells most rows have beyond the header's."""
    extras = Counter(0 if any(row[len(header) :]) else len(row[len(header) :]) for row in body)
    return max(sorted(extras), key=extras.__getitem__, default=0)


def _sample(lines: list[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each ends."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    ends = []
    try:
        for row in islice(reader, SEARCHED_ROWS):
            rows.append(row)
            ends.append(reader.line_num - 1)
    except csv.Error:  # A huge cell, or the wrong delimiter. DuckDB judges the rows below.
        pass
    return rows or [[]], ends or [0]


def _has_row_names(header: list[str], body: list[list[str]]) -> bool:
    """R's `write.table` starts each row with a unique name and gives that column no header."""
    return (
        {len(row) for row in body} == {len(header) + 1}
        and len({row[0] for row in body}) == len(body)
        and any(row[-1].strip() for row in body)
    )


@contextmanager
def _duckdb(name: str, work: Path) -> Iterator["DuckDBPyConnection"]:
    import duckdb

    try:
        with duckdb.connect() as con:
            con.execute(f"set temp_directory = {literal(work / 'spill')}")
            con.execute("set autoinstall_known_extensions = false; set enable_progress_bar = false")
            yield con
    except duckdb.Error as error:
        raise Error(_explain(str(error), name)) from error
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB's word for Ctrl-C.
            raise KeyboardInterrupt from None
        raise


def _explain(message: str, name: str) -> str:
    """DuckDB's message, without its advice on options that our users do not have."""
    line = re.search(r"CSV Error on Line: (\d+)\n(?:Original Line: (.{0,80}))?", message)
    if not line:
        reason = re.sub(r' in file ".*?"| Try auto-detecting.*', "", message.partition("\n")[0])
        return f"Cannot read {name}. Is it cut short or damaged? ({reason.strip('. ')})"
    where = f"Line {line[1]} of {name}"
    widths = re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", message)
    if widths and int(widths[2]) < int(widths[1]):
        advice = "Is the file cut short? If that line is a note, remove it."
        return f"{where} has {widths[2]} of the header's {widths[1]} cells: {line[2]!r}. {advice}"
    if widths or "Error when converting" in message:
        advice = "A cell that holds the separator needs double quotes around it."
        return f"{where} has more than the header's cells: {line[2]!r}. {advice}"
    return (
        f"{where} has a quote left open, or is over 2 MB long: {line[2]!r}. "
        'Is the file cut short? A quote inside a cell is written "".'
    )
