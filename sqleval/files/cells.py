"""Gives a type to columns of text cells.

Every row is checked, and no value is rounded or merged.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import polars as pl

from sqleval.compile.lazy.expressions import named
from sqleval.errors import Error
from sqleval.files import tag_lists
from sqleval.files.date_choice import Cells, named_dates, type_dates
from sqleval.files.table import FILE, ReadOptions, Role, caseless, first

# These texts mark a missing value. A column of numbers allows the most of them, because among keys
# or classes they can be real values: NA is also a region, and None a class.
MISSING_KEY = ["", "NULL", r"\N"]
MISSING_CLASS = [*MISSING_KEY, "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null"]
MISSING_NUMBER = [*MISSING_CLASS, "na", "Null", "None", "none", "missing", ".", "-", "NA_real_"]

THOUSANDS = {".": ",", ",": "."}


@dataclass(frozen=True)
class Notation:
    """A Notation holds what is known of how a file writes numbers."""

    decimal: str | None = None  # The user named this decimal mark, and every cell must fit it.
    european: bool = False  # There is a hint that 1.234 could be over a thousand.
    proven: str | None = None  # Some column can be read only with this decimal mark.


def type_numbers(
    frame: pl.LazyFrame, names: Sequence[str], files: Sequence[str], notation: Notation
) -> tuple[pl.LazyFrame, set[str | None]]:
    """Casts the named columns to Float64, or raises on a cell that is not a number.

    It returns the frame, and the decimal marks that the files prove, with None for a file that
    proves none. Each file may have its own mark, but each query covers all the files.
    """
    cells = {name: _cell(name, MISSING_NUMBER) for name in names}
    plain = {name: cell.cast(pl.Float64, strict=False) for name, cell in cells.items()}
    all_files = set(range(len(files)))

    files_with = partial(_files_with, frame, len(files))
    # A file is unusual if a plain cast may misread it. A cell such as 0.5 proves a decimal point.
    unusual = all_files.copy() if notation.european or notation.decimal == "," else set()
    pointed: set[int] = set()
    for name, cell in cells.items():
        if unusual != all_files:
            unusual |= files_with(cell, plain[name].is_null())
        if unusual | pointed != all_files:
            pointed |= files_with(cell, cell.str.starts_with("0."))
    proven_marks = {"." if file in pointed else None for file in all_files - unusual}
    if not unusual:
        return frame.with_columns(plain.values()), proven_marks

    commas, others = _settle_marks(frame, cells, files, unusual, notation)
    numbers = []
    for name, cell in cells.items():
        number = _number(cell, "," if commas[name] else ".")
        if 0 < len(commas[name]) < len(files):
            has_comma = pl.col(FILE).is_in(commas[name])
            number = pl.when(has_comma).then(number).otherwise(_number(cell, "."))
        numbers.append(number)
    return frame.with_columns(numbers), proven_marks | others


def type_lists(frame: pl.LazyFrame, name: str, source: str) -> pl.Expr | None:
    """Returns cells such as [0.2, 0.8] as lists, or None if the column holds something else.

    It reads lists as JSON and NumPy write them.
    """
    cell = _cell(name, MISSING_NUMBER)
    start = first(frame, cell, pl.lit(True))
    if not start or not start[1].startswith("["):
        return None
    items = cell.str.extract_all(r"[^\[\],\s]+")
    item = pl.element().replace(["null", "None"], None)
    number = item.cast(pl.Float64, strict=False)
    is_bad = items.list.eval(number.is_null() & item.is_not_null()).list.any()
    if bad := first(frame, cell, is_bad | ~cell.str.contains(r"^\[[^\[\]]*\]$")):
        raise Error(
            f'Column "{name}" of {source} holds {bad[1][:60]!r} in row {bad[0]}, which is no list '
            "of numbers."
        )
    return items.list.eval(number)


def _settle_marks(
    frame: pl.LazyFrame,
    cells: Mapping[str, pl.Expr],
    files: Sequence[str],
    unusual: set[int],
    notation: Notation,
) -> tuple[dict[str, list[int]], set[str | None]]:
    """Finds the decimal mark of each column in each `unusual` file, or raises if it is unclear.

    It returns the files in which each column has decimal commas, and the marks that the files
    prove.
    """
    files_with = partial(_files_with, frame, len(files))
    misfits = {
        name: {m: files_with(cell, _number(cell, m).is_null()) for m in notation.decimal or ".,"}
        for name, cell in cells.items()
    }
    doubts = cache(lambda name: files_with(cells[name], _in_doubt(cells[name], notation)))
    commas: dict[str, list[int]] = {name: [] for name in cells}
    proven_marks = set()
    for file in sorted(unusual):
        rows = frame.filter(pl.col(FILE) == file)
        marks = {name: [m for m, bad in misfits[name].items() if file not in bad] for name in cells}
        only_marks = {fits[0] for fits in marks.values() if len(fits) == 1}
        file_notation = replace(notation, proven=only_marks.pop() if len(only_marks) == 1 else None)
        proven_marks.add(file_notation.proven)
        for name in cells:
            if not marks[name]:
                raise _not_a_number(rows, name, files[file], notation.decimal)
            if not _is_settled(marks[name], file_notation) and file in doubts(name):
                raise _unclear_mark(rows, name, files[file], notation)
            if _mark(marks[name], file_notation) == ",":
                commas[name].append(file)
    return commas, proven_marks


def _files_with(frame: pl.LazyFrame, files: int, cell: pl.Expr, condition: pl.Expr) -> set[int]:
    """Returns the indices of the files that have a cell that is present and meets the condition."""
    hits = frame.filter(cell.is_not_null() & condition).select(FILE)
    hits = hits.head(1) if files == 1 else hits.unique()
    return set(hits.collect(engine="streaming").to_series())


def tidy(name: str, role: Role, call: ReadOptions, marks_missing: bool) -> pl.Expr:
    """Returns one file's cells with NULL for those that are surely missing.

    Except in a label, it also trims the text and normalizes its accents.
    """
    text = named(name)
    if role != "label":
        text = text.str.strip_chars()
        # Normalizing is slow, and leaves ASCII as it is.
        accented = pl.when(text.str.contains(r"[^\x00-\x7f]")).then(text)
        text = accented.str.normalize("NFC").fill_null(text)
    markers = MISSING_KEY if role != "label" else _markers_less_classes(MISSING_CLASS, call)
    missing = markers if marks_missing else [""]
    return pl.when(_cell(name, missing).is_not_null()).then(text)


def type_others(
    frame: pl.LazyFrame,
    roles: Mapping[str, Role],
    notation: Notation,
    call: ReadOptions,
    marked: bool,
) -> pl.LazyFrame:
    """Gives labels, keys and filter columns the first type that suits all their cells.

    `marked` says that a cell such as NA may stand for a missing value.
    """
    labels, others, texts = {}, {}, []
    for name, role in roles.items():
        values = frame.select(named(name))
        if role in ("label", "key"):  # These repeat, so each value is judged once.
            values = values.unique().collect(engine="streaming").lazy()
        if role == "label" and (lists := tag_lists.parsed(values, name, call.source)) is not None:
            others[name] = lists
            continue
        if role == "label":
            missing = _markers_less_classes(MISSING_NUMBER, call) if marked else []
            labels[name] = _as_plain_type(values, _cell(name, missing), role, notation)
            continue
        uses = [use for use in call.mentions if caseless(use.name) == caseless(name)]
        cells = Cells(name, values, _cell(name, MISSING_NUMBER), role == "key", uses)
        if any(use.needs_date for use in uses) and not first(values, cells.cell, pl.lit(True)):
            others[name] = pl.lit(None, pl.Date)
        elif not named_dates(cells, call) and (value := _typed_key(cells, notation)) is not None:
            others[name] = value
        else:
            texts.append(cells)
    # A label and its predictions are text together, or 250.0 in one would not equal the other's.
    if all(value is not None for value in labels.values()):
        others |= labels  # type: ignore[arg-type]
    others |= type_dates(texts, call)
    return frame.with_columns(value.alias(name) for name, value in others.items())


def _typed_key(cells: Cells, notation: Notation) -> pl.Expr | None:
    """Returns a key or filter column as numbers or booleans, or None if it is neither."""
    cell = _cell(cells.name, ["NaN", "nan", "NAN"]) if cells.is_key else cells.cell
    markers_only = not first(cells.values, cell, pl.lit(True))
    if markers_only and (not cells.is_key or first(cells.values, named(cells.name), pl.lit(True))):
        return None  # Nothing shows that NA stands among numbers.
    return _as_plain_type(cells.values, cell, "key" if cells.is_key else "any", notation)


def _as_plain_type(
    values: pl.LazyFrame, cell: pl.Expr, role: Role, notation: Notation
) -> pl.Expr | None:
    """Returns the cells as integers, booleans or floats, or None if they must stay text."""
    # pandas writes whole numbers as 1.0 once one of them is missing.
    digits = cell.str.replace(r"\.0+$|,00?$", "") if role == "label" else cell
    integer = digits.cast(pl.Int64, strict=False)
    integer = pl.when(integer.cast(pl.String) == digits.str.strip_prefix("+")).then(integer)
    truth = cell.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    for value in (integer, truth):
        if not _reads_all(values, cell, value):
            continue
        if role != "key" or _stay_distinct(values, cell, value):
            return value
    return _as_float(values, cell, role, notation)


def _markers_less_classes(markers: Sequence[str], call: ReadOptions) -> list[str]:
    """Returns the markers of a missing value, less those that the call names as a class."""
    classes = {caseless(str(value)) for value in call.classes}
    return [marker for marker in markers if not marker or marker.lower() not in classes]


def _as_float(
    values: pl.LazyFrame, cell: pl.Expr, role: Role, notation: Notation
) -> pl.Expr | None:
    """Returns the cells as floats, or None if that is ambiguous or would lose something."""
    marks = _decimal_marks(values, cell, notation)
    if not marks:
        return None
    if not _is_settled(marks, notation) and first(values, cell, _in_doubt(cell, notation)):
        return None
    number = _number(cell, _mark(marks, notation))
    if role == "any":
        # Leading zeros or 16 digits make an identifier. One writer may spell zero 0.00 and -0.00.
        coded = first(values, cell, cell.str.contains(r"^[+-]?(0\d|\d{16,}$)"))
        if coded or not _stay_distinct(values.filter(number != 0), cell, number):
            return None
        return number
    # Labels and keys are shown, and version 1.10 must not come back as 1.1.
    spelled = cell.str.replace(",", ".").str.strip_suffix(".0")
    changed = first(values, cell, number.cast(pl.String).str.strip_suffix(".0") != spelled)
    if changed or (role != "label" and not _stay_distinct(values, cell, number)):
        return None
    return number


def _cell(name: str, missing: Sequence[str]) -> pl.Expr:
    """Returns a column's trimmed text, with NULL for the `missing` markers."""
    cell = named(name).str.strip_chars()
    return pl.when(~cell.is_in(missing)).then(cell)


def _number(cell: pl.Expr, mark: str) -> pl.Expr:
    """Returns the cell as a number with this decimal mark, or NULL if it is none."""
    group = rf"[{THOUSANDS[mark]}'\u2019\s]"
    grouped = cell.str.contains(rf"^[+-]?[1-9]\d{{0,2}}({group}\d{{3}})+([{mark}]\d*)?\s*%?$")
    text = pl.when(grouped).then(cell.str.replace_all(group, "")).otherwise(cell)
    # Swapping the marks makes a stray point a comma, which the cast refuses.
    swaps = {",": ".", ".": ","} if mark == "," else {}
    text = text.str.replace_many({"\u2212": "-", **swaps})
    # 0.7% must equal 0.007, and dividing by 100 is one bit off.
    return text.str.replace(r"\s*%$", "e-2").cast(pl.Float64, strict=False)


def _decimal_marks(frame: pl.LazyFrame, cell: pl.Expr, notation: Notation) -> list[str]:
    """Returns the decimal marks under which every cell is a number."""
    marks = notation.decimal or ".,"
    return [mark for mark in marks if _reads_all(frame, cell, _number(cell, mark))]


def _mark(marks: Sequence[str], notation: Notation) -> str:
    if len(marks) == 1:
        return marks[0]
    return notation.proven or "."


def _is_settled(marks: Sequence[str], notation: Notation) -> bool:
    return len(marks) == 1 or bool(notation.proven)


def _in_doubt(cell: pl.Expr, notation: Notation) -> pl.Expr:
    """Tests whether the cell's value depends on which mark is the decimal one."""
    return cell.str.contains("[.,]" if notation.european else ",")


def _unclear_mark(frame: pl.LazyFrame, name: str, source: str, notation: Notation) -> Error:
    cell = _cell(name, MISSING_NUMBER)
    row, text = first(frame, cell, _in_doubt(cell, notation)) or (0, "")
    return Error(
        f'Column "{name}" of {source} holds {text!r} in data row {row}, where the mark could be '
        'for decimals or thousands. Say which is decimal: decimal="." or decimal=",".'
    )


def _not_a_number(frame: pl.LazyFrame, name: str, source: str, decimal: str | None) -> Error:
    cell = _cell(name, MISSING_NUMBER)
    unread = {mark: _number(cell, mark).is_null() for mark in ".,"}
    advice = "which is not a number. Correct it, or leave the cell empty if it is missing."
    bad = first(frame, cell, unread["."] & unread[","])
    if not bad:  # Each cell is a number, but not under the same mark.
        bad = max(filter(None, (first(frame, cell, unread[mark]) for mark in decimal or ".,")))
        if decimal:
            advice = f'which does not fit decimal="{decimal}".'
        else:
            advice = "but earlier rows have the other decimal mark. Use one mark throughout."
    return Error(
        f'Column "{name}" of {source} holds {bad[1][:60]!r} in data row {bad[0]}, {advice}'
    )


def _reads_all(frame: pl.LazyFrame, cell: pl.Expr, value: pl.Expr) -> bool:
    return not first(frame, cell, value.is_null())


def _stay_distinct(frame: pl.LazyFrame, cell: pl.Expr, value: pl.Expr) -> bool:
    """Returns whether cells that differ as text also differ as values."""
    return bool(
        frame.select(cell.n_unique() == value.n_unique()).collect(engine="streaming").item()
    )
