"""Results as tables that fit the terminal."""

import math
import shutil
from collections.abc import Sequence
from typing import Any

import polars as pl
from rich.cells import cell_len

from sqleval.cli.terminal import printable

Cells = list[list[str]]
MOST_ROWS = 1000
SIDEWAYS = ("evaluate", "evaluate_multiclass", "best_threshold")  # few rows of many metrics
ROW_NAMES = ("class", "metric", "requirement", "threshold", "band", "bin")


def draw(verb: str, frame: pl.DataFrame, groups: int) -> str:
    """`groups` is how many of the first columns say which group a row is of."""
    if verb in ("confusion", "compare") and frame.height:
        keys = frame.columns[:groups]
        one = _matrix if verb == "confusion" else _comparison
        parts = (
            frame.partition_by(pl.selectors.by_name(keys), maintain_order=True) if keys else [frame]
        )
        titles = [", ".join(f"{_key(k)} = {_key(part[k][0])}" for k in keys) for part in parts]
        return "\n".join(
            f"{title}\n{one(part)}" if keys else one(part)
            for title, part in zip(titles, parts, strict=True)
        )

    shown = frame.head(MOST_ROWS)
    # A chosen threshold is shown in full, to be passed back.
    chosen = verb == "best_threshold"
    table = _columns(shown, frame.columns[:groups] + (["threshold"] if chosen else []))
    fixed = groups + (table[groups][0] in ROW_NAMES and not chosen)
    if verb in SIDEWAYS and 0 < frame.height <= (12 if _width(table) > _room() else 1):
        turned = [list(row) for row in zip(*table, strict=True)]
        if not fixed:
            turned = [["metric", *turned[0]], ["value", *turned[1]]]
        return _blocks(turned, fixed=1, header=max(fixed, 1))
    text = [i for i, (name, *_) in enumerate(table) if i < groups or frame[name].dtype == pl.String]
    hidden = frame.height - shown.height
    more = f"{hidden:,} more rows. Use -o or --format csv for all.\n" if hidden else ""
    return _blocks(table, fixed, left=text) + more


def _matrix(cells: pl.DataFrame) -> str:
    """Actual classes down, and predicted classes across."""
    classes = [_key(value) for value in cells["actual"].unique(maintain_order=True)]
    counts = _numbers(cells["n"].to_list())
    columns = [[f"predicted {c}", *counts[i :: len(classes)]] for i, c in enumerate(classes)]
    return _blocks([["", *(f"actual {name}" for name in classes)], *columns], fixed=1)


def _comparison(rows: pl.DataFrame) -> str:
    shown = "^(metric|(model|baseline)_value|difference(_low|_high)?|p_value|p_adjusted)$"
    is_over = "groups_undefined" in rows.columns
    has_undefined = is_over and rows["groups_undefined"].sum()
    table = _columns(rows.select(shown, *(["groups_undefined"] if has_undefined else [])))
    table[1][0], table[2][0] = rows["model"][0], rows["baseline"][0]
    sizes = [f"on {rows['n'][0]:,} cases"]
    if is_over:
        sizes.append(f"as the mean of {rows['groups'][0]:,} groups")
    if "clusters" in rows.columns:
        sizes.append(f"in {max(rows['clusters']):,} clusters")
    return _blocks(table, fixed=1) + ", ".join(sizes) + "\n"


def _columns(frame: pl.DataFrame, exact: Sequence[str] = ()) -> Cells:
    """Each column as its name and its cells, with an interval beside its estimate."""
    columns = {}
    for series in frame:
        is_figure = series.dtype.is_numeric() and series.name not in exact
        columns[series.name] = _numbers(series.to_list()) if is_figure else [*map(_key, series)]
    for name in frame.columns:
        if name not in exact and {f"{name}_low", f"{name}_high"} <= columns.keys():
            ends = [frame[f"{name}_{end}"] for end in ("low", "high")]
            lows, highs = (
                _numbers(
                    (
                        end.round().cast(pl.Int64) if frame[name].dtype.is_integer() else end
                    ).to_list()
                )
                for end in ends
            )
            columns[name] = [
                value if low == "-" else f"{value} [{low}, {high}]"
                for value, low, high in zip(columns[name], lows, highs, strict=True)
            ]
            del columns[ends[0].name], columns[ends[1].name]
    return [[name, *cells] for name, cells in columns.items()]


def _key(value: Any) -> str:
    return "null" if value is None else printable(str(value)).replace("\n", "\\n")


def _numbers(values: Sequence[Any]) -> list[str]:
    sizes = [abs(value) for value in values if value is not None and math.isfinite(value)]
    whole = all(isinstance(size, int) or (size.is_integer() and max(sizes) > 1) for size in sizes)
    decimals = 0 if whole else 1 if max(sizes) >= 100 else 4

    def text(value: Any) -> str:
        tiny = value and (abs(value) < 1e-4 or abs(value) >= 1e15)
        return "-" if value is None else f"{value:.1e}" if tiny else f"{value:,.{decimals}f}"

    return [text(value) for value in values]


def _room() -> int:
    return shutil.get_terminal_size((80, 24)).columns


def _width(columns: Cells) -> int:
    return sum(max(map(cell_len, column)) + 2 for column in columns) - 2


def _blocks(columns: Cells, fixed: int, header: int = 1, left: Sequence[int] = (0,)) -> str:
    """Columns that do not fit go on to another block, each led by the first `fixed` ones."""
    columns = [[_key(cell) for cell in column] for column in columns]
    blocks: list[list[int]] = [list(range(fixed))]
    for i in range(fixed, len(columns)):
        if len(blocks[-1]) > fixed and _width([columns[j] for j in [*blocks[-1], i]]) > _room():
            blocks.append(list(range(fixed)))
        blocks[-1].append(i)
    drawn = []
    for block in blocks:
        padded = []
        for i in block:
            width = _width([columns[i]])
            cells = [
                cell + gap if i in left else gap + cell
                for cell in columns[i]
                for gap in [" " * (width - cell_len(cell))]
            ]
            padded.append([*cells[:header], "-" * width, *cells[header:]])
        drawn.append("".join("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True)))
    return "\n".join(drawn)
