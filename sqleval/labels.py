"""Labels and predicted classes in a form that can be compared, whatever their type and spelling."""

import math
import numbers
import re
from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from sqleval.data import FLOATS, NUMERIC, Column
from sqleval.errors import Error
from sqleval.tree import Node, case, column, literal, sql

WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}
LETTERS = ({"y": 1, "n": 0}, {"t": 1, "f": 0})


def plain(value: Any) -> str | int | float | None:
    """A label value that the user gave, as a hashable Python value."""
    value = value.item() if hasattr(value, "item") else value
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, numbers.Number) and math.isfinite(number := float(value)):  # type: ignore[arg-type]
        return int(value) if number.is_integer() else number  # type: ignore[call-overload]
    if isinstance(value, list | tuple | set | dict | float):
        raise Error(f"A label value, such as positive, is one number or text, not {value!r}.")
    return str(value)


class Coding:
    """How the label and the predictions, which must agree, become codes.

    Numbers stay numbers. Anything else is text with no outer spaces, and in lower case unless
    `match_case`. `spelled`, `folded` and `code` are three steps, each on the one before.
    """

    def __init__(
        self,
        columns: Sequence[Column],
        named: Sequence[Any] = (),
        match_case: bool | None = None,
        binary: bool = True,
    ) -> None:
        """`named` are the classes that the call names."""
        self.columns, self.match_case = columns, match_case
        kinds = {each.kind for each in columns}
        texts = {str(value).strip().lower() for value in named}
        self.numeric = kinds <= set(NUMERIC)
        self.names_nan = "nan" in texts
        # Among many classes, yes, 1 and 1.0 are one only where a type may have spelled them so.
        names_numbers = not all(isinstance(value, str) for value in named)
        self.trims_zeros = binary or names_numbers or kinds != {"text"}
        self.words: dict[str, int] = {}
        if binary or "bool" in kinds or (names_numbers and texts <= {"0", "1"}):
            self.words |= WORDS
        elif None in kinds:
            self.words |= {"true": 1, "false": 0}
        # Beside positive="M", F is a class like any other.
        self.reads_letters = binary and not self.numeric and texts <= {*WORDS, "0", "1"}
        if self.reads_letters:
            self.words |= {letter: code for pair in LETTERS for letter, code in pair.items()}

    def spelled(self, source: Column, alias: str) -> Node:
        """The value as it is shown."""
        kinds = {each.kind for each in self.columns}
        value = source.as_key(alias) if source.kind else column(alias)
        if source.kind == "bool":
            value = sql("$x::int", x=value)
        if self.numeric and kinds & set(FLOATS) and source.kind not in FLOATS:
            value = source.as_double(alias)  # ClickHouse has no type for both integers and doubles
        if self.numeric:
            narrowed = "float32" in kinds and source.kind in ("float", "decimal")
            return sql("$x::float::double", x=value) if narrowed else value
        if source.kind in FLOATS:
            short = sql("as_meant($x)", x=value) if source.kind == "float32" else value
            whole = "$x = floor($x) and abs($x) < 1e18"
            return sql(f"case when {whole} then ($x::bigint)::text else $x::text end", x=short)
        return sql("nullif(trim($x::text), '')", x=value)

    def folded(self, source: Column, name: str) -> Node:
        value = column(name)
        if self.numeric:
            return value
        folded = value if self.match_case else sql("lower($x)", x=value)
        if source.kind or self.names_nan:
            return folded
        return sql("case when lower($x) not in ('nan', '-nan') then $y end", x=value, y=folded)

    def code(self, name: str) -> Node:
        value = column(name)
        if self.numeric:
            return value
        # Trino writes the double 1 as 1.0E0.
        words = self.words | ({"1.0e0": 1, "0e0": 0, "-1.0e0": -1} if self.trims_zeros else {})
        branches = [
            (_among(self._lower(value), spellings), str(code))
            for code in (1, 0, -1)
            if (spellings := [word for word in words if words[word] == code])
        ]
        if self.trims_zeros:
            stem = sql("rtrim($x, '0')", x=value)
            whole = sql("rtrim($x, '.')", x=stem)
            is_whole = "$whole <> $stem and $whole <> '' and is_numeral($whole)"
            branches.append((sql(is_whole, whole=whole, stem=stem), whole))
        return case(branches, value)

    def letters(self, name: str) -> Node:
        """Which pair of letters a label is from. N and T, of two pairs, need `positive`."""
        if not self.reads_letters:
            return literal(0)
        value = self._lower(column(name))
        return case((_among(value, list(pair)), i) for i, pair in enumerate(LETTERS))

    def _lower(self, folded: Node) -> Node:
        return sql("lower($x)", x=folded) if self.match_case else folded

    def constant(self, value: Any, argument: str = "positive") -> Node:
        """The code of a value that the user named."""
        text = str(value).strip()
        text = str((WORDS if self.numeric else self.words).get(text.lower(), text))
        if self.trims_zeros and (whole := re.fullmatch(r"(-?\d+)\.0*", text)):
            text = whole[1]
        if not self.numeric:
            keeps_case = self.match_case or text.lower() == text.upper()
            return literal(text) if keeps_case else sql("lower($x)", x=text)
        label = self.columns[0]
        try:
            number = int(text) if text.lstrip("-").isdigit() else label.rounded(float(text))
            return literal(plain(number))
        except (ValueError, Error):
            holds = "true and false" if label.kind == "bool" else "numbers"
            raise Error(
                f'{argument} names {value!r}, but label "{label.name}" holds {holds}. '
                "Name one of its values."
            ) from None

    def is_unknown(self, name: str) -> Node:
        """True for a code that needs `positive` to have a meaning."""
        return exp.Not(
            this=_among(column(name), [c if self.numeric else str(c) for c in (1, 0, -1)])
        )


def _among(node: Node, values: Sequence[Any]) -> Node:
    return exp.In(this=node.copy(), expressions=[literal(value) for value in values])
