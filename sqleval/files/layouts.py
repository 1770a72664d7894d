"""Finds how a CSV or JSON file lays out its cells, and writes the SQL that reads them."""

import csv
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING

from sqleval.errors import Error
from sqleval.files.header import SEARCHED_ROWS, find_header, share_named
from sqleval.files.table import Role, literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

DELIMITERS = ",;\t| "  # The first wins a tie.
DECIMAL_COMMA = re.compile(r"-?\d+,\d+%?")


@dataclass
class Layout:
    """A Layout says how DuckDB reads the cells of a file as text.

    It names no file, so one statement can read all the files whose layouts are equal.
    """

    columns: list[str]
    values: list[str]  # This holds each column's SQL.
    reader: str
    options: str
    condition: str = "true"
    marks_missing: bool = False  # These two are as in `Part`.
    european: bool = False

    def rows(self, paths: str) -> str:
        """Returns the SQL that follows FROM. `paths` is SQL too."""
        return f"{self.reader}({paths}, {self.options}) where {self.condition}"


def is_json(start: str) -> bool:
    return bool(re.match(r"\s*(\{|\[\s*[{\]])", start))


def json_layout(con: "DuckDBPyConnection", path: str, name: str) -> Layout:
    """Returns a layout with a column for each key that any of the file's objects has."""
    layout = Layout([], [], "read_json_objects", "format = 'auto'")
    objects = layout.rows(path)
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
    return replace(layout, columns=keys, values=values)


def csv_layout(
    con: "DuckDBPyConnection", path: str, start: str, wanted: Mapping[str, Role], backslashes: bool
) -> Layout:
    """Returns the layout of a CSV file, from the text at its `start`.

    `backslashes` says that a backslash stands before a quote somewhere in the file.
    """
    lines = _lines(start)
    delimiter, rows, at, end = _split(start, lines, wanted)
    header, body = rows[at], rows[at + 1 :]
    padded = lines[end].count(delimiter + " ") >= len(header) - 1 > 0
    body = [row for row in body if "".join(row).strip()]
    if delimiter != "," and _has_row_names(header, body):
        header = ["", *header]
    cells = [f"c{i}" for i in range(len(header))]
    # Where rows end with a separator that the header lacks, what follows it must be empty.
    ending = {f"end{i}": "enum('')" for i in range(_trailing(header, body))}
    types = [f"{c}: {literal(t)}" for c, t in (dict.fromkeys(cells, "varchar") | ending).items()]
    options = f"""header = false, skip = {at + 1}, delim = {literal(delimiter)},
        quote = '"', new_line = '\\n'"""
    escape_mark = _escape_mark(con, f"{path}, {options}") if backslashes else '"'
    filled = [f"trim({cell}) != ''" for cell in cells] + [f"{cell} != ''" for cell in ending]
    # DuckDB forgives extra cells that are null, so no cell may be.
    options += f""", escape = {literal(escape_mark)}, auto_detect = false, strict_mode = true,
        nullstr = chr(1), columns = {{{", ".join(types)}}}"""
    values = [f"ltrim({cell})" for cell in cells] if padded else cells
    european = _is_european(delimiter, body)
    return Layout(header, values, "read_csv", options, " or ".join(filled), True, european)


def plain_header(start: str, wanted: Mapping[str, Role]) -> tuple[str, ...] | None:
    """Returns the delimiter and then the names, if they are on the first line and need no care."""
    delimiter, rows, at, end = _split(start, _lines(start), wanted)
    first_line = start.partition("\n")[0]
    is_odd = delimiter == " " or delimiter + " " in first_line or _is_european(delimiter, rows[1:])
    return None if at or end or is_odd or len(rows[0]) < 2 else (delimiter, *rows[0])


def _lines(start: str) -> list[str]:
    return [line + "\n" for line in start.split("\n")]


def _is_european(delimiter: str, body: list[list[str]]) -> bool:
    return delimiter == ";" or any(map(DECIMAL_COMMA.fullmatch, chain.from_iterable(body)))


def _split(
    start: str, lines: list[str], wanted: Mapping[str, Role]
) -> tuple[str, list[list[str]], int, int]:
    """Returns the best delimiter, the first rows, the header's index, and its last line's."""

    def rank(delimiter: str, share: float, width: int) -> tuple[float, ...]:
        # Names often hold spaces, so a space separates only if nothing else finds them all.
        return share == 1, delimiter != " ", share, width, -DELIMITERS.index(delimiter)

    best: tuple[float, ...] = ()
    ceilings = {d: rank(d, 1, start.count(d) + 1) for d in DELIMITERS}
    for delimiter in sorted(DELIMITERS, key=ceilings.__getitem__, reverse=True):
        if ceilings[delimiter] < best:
            break
        rows, ends = _sample(lines, delimiter)
        at = find_header(rows, wanted)
        if (ranked := rank(delimiter, share_named(rows[at], wanted), len(rows[at]))) > best:
            best, split = ranked, (delimiter, rows, at, ends[at])
    return split


def _escape_mark(con: "DuckDBPyConnection", layout: str) -> str:
    """Returns a backslash if quotes are escaped as Spark writes them, and otherwise a quote."""
    import duckdb

    try:
        sniffed = f"sniff_csv({layout}, all_varchar = true, ignore_errors = true, sample_size = -1)"
        return "\\" if con.sql(f"select Escape from {sniffed}").fetchall() == [("\\",)] else '"'
    except duckdb.InvalidInputException:  # Reading it will show the line at fault.
        return '"'


def _trailing(header: list[str], body: list[list[str]]) -> int:
    """Returns how many empty cells most rows have beyond the header's."""
    beyond = (row[len(header) :] for row in body)
    extras = Counter(0 if any(cells) else len(cells) for cells in beyond)
    return max(sorted(extras), key=extras.__getitem__, default=0)


def _sample(lines: list[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """Returns the first rows, and the line on which each ends."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    ends = []
    try:
        for row in islice(reader, SEARCHED_ROWS):
            rows.append(row)
            ends.append(reader.line_num - 1)
    except csv.Error:
        pass  # A cell is huge, or the delimiter is wrong. DuckDB judges the rows below.
    return rows or [[]], ends or [0]


def _has_row_names(header: list[str], body: list[list[str]]) -> bool:
    """Returns whether each row starts with a unique name that has no header, as R writes it."""
    return (
        {len(row) for row in body} == {len(header) + 1}
        and len({row[0] for row in body}) == len(body)
        and any(row[-1].strip() for row in body)
    )
