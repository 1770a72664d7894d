"""Formats figures as tables that fit the room there is, and writes a display as text."""

import math
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import polars as pl
from rich.cells import cell_len

from sqleval.escaping import printable
from sqleval.tables.display import Cells, Display, Grid, Hidden

MOST_ROWS = 1000
LARGE = 100  # A column that holds a figure of this size has one decimal.
_room: ContextVar[int | None] = ContextVar("room", default=None)


def table(
    frame: pl.DataFrame,
    fixed: int,
    exact: Sequence[str] = (),
    spare: Sequence[str] = (),
    titles: Mapping[str, str] = {},
    kinds: str | None = None,
) -> Display:
    """Returns a table. Its first `fixed` columns name the row, and `exact` ones are not rounded.

    To stay in one piece it gives up a decimal, and then the `spare` columns, in their order.
    `kinds` names a column whose values tell which rows hold figures of one kind.
    """
    shown = frame.head(MOST_ROWS)
    spare = [name for name in spare if name in frame.columns and name not in exact]
    tries = [(4, 0, 2), *((3, i, 2) for i in range(len(spare) + 1)), (3, len(spare), 1), (4, 0, 2)]
    for decimals, dropped, gap in tries:
        kept = shown[[c for c in shown.columns if c not in spare[:dropped]]]
        cells = _by_size(kept, kinds, exact, decimals) if kinds else columns(kept, exact, decimals)
        if width([[titles.get(name, name), *rest] for name, *rest in cells], gap) <= room():
            break
    left = [
        i for i, (name, *_) in enumerate(cells) if name in exact or frame[name].dtype == pl.String
    ]
    cells = [[titles.get(name, name), *rest] for name, *rest in cells]
    return grid(cells, fixed, left=left, gap=gap) + more(frame)


def _by_size(frame: pl.DataFrame, kinds: str, exact: Sequence[str], decimals: int) -> Cells:
    """Formats the kinds with large figures apart, so that a cost does not round a recall to 0.5."""
    figures = pl.selectors.float() - pl.selectors.by_name(exact)
    largest = pl.max_horizontal(figures.abs(), 0).max().over(kinds)
    is_large = frame.select(largest >= LARGE).to_series()
    parts = {
        size: columns(frame.filter(is_large == size), exact, decimals) for size in (False, True)
    }
    merged = []
    for (name, *small), (_, *large) in zip(parts[False], parts[True], strict=True):
        cells = {False: iter(small), True: iter(large)}
        merged.append([name, *(next(cells[size]) for size in is_large)])
    return merged


def more(frame: pl.DataFrame) -> Display:
    """Returns a line that counts the rows that are not shown, if there are any."""
    hidden = frame.height - MOST_ROWS
    return Display((Hidden(hidden),) if hidden > 0 else ())


def columns(frame: pl.DataFrame, exact: Sequence[str] = (), decimals: int = 4) -> Cells:
    """Formats each column as text, with an interval in the same cell as its estimate."""
    cells = {}
    for series in frame:
        if series.name in exact or not series.dtype.is_numeric():
            cells[series.name] = [*map(key, series)]
        elif series.name in ("p_value", "p_adjusted"):
            cells[series.name] = [_p_value(value, decimals) for value in series]
        else:
            cells[series.name] = numbers(series.to_list(), decimals)
    for name in frame.columns:
        if {name, f"{name}_low", f"{name}_high"} <= cells.keys() - set(exact):
            ends = [frame[f"{name}_{end}"] for end in ("low", "high")]
            if frame[name].dtype.is_integer():
                ends = [end.round().cast(pl.Int64) for end in ends]
            both = numbers([*ends[0], *ends[1]], decimals)
            lows, highs = both[: frame.height], both[frame.height :]
            cells[name] = [
                value if low == "-" else f"{value} [{low}, {high}]"
                for value, low, high in zip(cells[name], lows, highs, strict=True)
            ]
            del cells[ends[0].name], cells[ends[1].name]
    return [[name, *rest] for name, rest in cells.items()]


def key(value: Any) -> str:
    """Formats a value in full, on one line."""
    return "null" if value is None else printable(str(value)).replace("\n", "\\n")


def shortened(cell: str, most: int) -> str:
    return cell if len(cell) <= most else cell[: most - 1] + "…"


def _p_value(value: float | None, decimals: int) -> str:
    least = 10**-decimals
    if value is None:
        return "no test"
    return f"<{least:.{decimals}f}" if value < least else f"{value:.{decimals}f}"


def numbers(values: Sequence[Any], decimals: int = 4) -> list[str]:
    """Formats a column of numbers, all to the same number of decimals."""
    sizes = [abs(value) for value in values if value is not None and math.isfinite(value)]
    largest = max(sizes, default=0)
    whole = all(isinstance(size, int) or (size.is_integer() and largest > 1) for size in sizes)
    places = decimals
    if whole:
        places = 0
    elif largest >= LARGE:
        places = 1

    def text(value: Any) -> str:
        # Beside larger figures, a tiny one is as good as 0.
        is_tiny = value and abs(value) < 10**-decimals and (decimals == 4 or largest < 0.01)
        if is_tiny or (value and abs(value) >= 1e15):
            return f"{value:.1e}"
        return "-" if value is None else f"{value:,.{places}f}"

    return [text(value) for value in values]


def room() -> int:
    """Returns how many characters fit on a line. That is the terminal's width, unless it is set."""
    return _room.get() or shutil.get_terminal_size((80, 24)).columns


@contextmanager
def room_for(characters: int) -> Iterator[None]:
    token = _room.set(characters)
    try:
        yield
    finally:
        _room.reset(token)


def width(cells: Cells, gap: int = 2) -> int:
    return sum(max(map(cell_len, column)) + gap for column in cells) - gap


def grid(
    cells: Cells, fixed: int, header: int = 1, left: Sequence[int] = (0,), gap: int = 2
) -> Display:
    """Returns a display of one table. The arguments are the fields of `Grid`."""
    cells = [[key(cell) for cell in column] for column in cells]
    return Display((Grid(cells, fixed, header, left, gap),))


def as_text(display: Display, for_all: str) -> str:
    """`for_all` is the sentence that says how to get the rows that are not shown."""
    parts = (each.sentence(for_all) if isinstance(each, Hidden) else each for each in display.parts)
    return "".join(_blocks(each) if isinstance(each, Grid) else each for each in parts)


def _blocks(grid: Grid) -> str:
    """Aligns the cells. Columns that do not fit go to a new block, after the fixed ones again."""
    cells, fixed, header, left, gap = grid.cells, grid.fixed, grid.header, grid.left, grid.gap
    parts: list[list[int]] = [list(range(fixed))]
    for i in range(fixed, len(cells)):
        if len(parts[-1]) > fixed and width([cells[j] for j in [*parts[-1], i]], gap) > room():
            parts.append(list(range(fixed)))
        parts[-1].append(i)
    drawn = []
    for part in parts:
        padded = []
        for i in part:
            size = width([cells[i]])
            spaces = [" " * (size - cell_len(cell)) for cell in cells[i]]
            pairs = zip(cells[i], spaces, strict=True)
            column = [cell + space if i in left else space + cell for cell, space in pairs]
            padded.append([*column[:header], "-" * size, *column[header:]])
        rows = zip(*padded, strict=True)
        drawn.append("".join((" " * gap).join(row).rstrip() + "\n" for row in rows))
    return "\n".join(drawn)
