"""What a layout gives: sentences and tables in order, which become either text or HTML."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Cells = list[list[str]]  # each column's name, and then its cells


@dataclass(frozen=True)
class Grid:
    """One table, whose cells are already formatted."""

    cells: Cells
    fixed: int  # how many columns name the row
    header: int  # how many rows name the column
    left: Sequence[int]  # the columns that hold words, and so are aligned on the left
    gap: int  # the spaces between columns of text


@dataclass(frozen=True)
class Hidden:
    """The rows that a long table leaves out. Each medium says how to get them."""

    rows: int

    def sentence(self, for_all: str) -> str:
        return f"{self.rows:,} more rows. {for_all}\n"


@dataclass(frozen=True)
class Display:
    """Lines of text and tables. Add text or another display to it with +."""

    parts: tuple[str | Grid | Hidden, ...] = ()

    def __add__(self, other: "Display | str") -> "Display":
        return Display(self.parts + (other.parts if isinstance(other, Display) else (other,)))

    def __radd__(self, other: str) -> "Display":
        return Display((other, *self.parts))


def stacked(displays: Iterable[Display | str]) -> Display:
    """Returns the displays one below the other, with a blank line between them."""
    parts = (part for each in displays for part in (Display(("\n",)) + each).parts)
    return Display(tuple(parts)[1:])
