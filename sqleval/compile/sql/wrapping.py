"""Breaks a long SQL expression into lines, at its outermost and loosest joints first."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

WIDTH = 100
INDENT = "  "

# A line may break before these words. They are in order, from the loosest to the tightest.
_JOINTS = (
    "WHEN ELSE",
    "THEN",
    "ORDER ROWS OVER",
    "OR",
    "AND",
    "= <> < <= > >=",
    "+ -",
    "* /",
    "END",
)
_LOOSENESS = {word: rank for rank, words in enumerate(_JOINTS, 1) for word in words.split()}
_JINJA = r"\{\{.*?\}\}|\{%.*?%\}"
_STRING = {False: r"'(?:[^']|'')*'", True: r"'(?:[^'\\]|\\.|'')*'"}


class _Gap(NamedTuple):
    """This is a space that a line may end at."""

    depth: int  # the brackets and CASEs that are open there
    rank: int  # how tightly the next word binds
    at: int  # its position in the text


@lru_cache(maxsize=2**13)
def wrapped(text: str, indent: str, backslashes: bool, tail: int = 0) -> str:
    """Returns the expression with line breaks in it.

    It starts after `indent`, and `tail` more characters follow it. `backslashes` says whether a
    backslash escapes a quote within a string.
    """
    if len(indent) + len(text) + tail <= WIDTH:
        return text
    gaps = list(_gaps(text, backslashes))
    lines, start, margin, first = [], 0, indent, 0

    def margin_after(gap: _Gap) -> str:
        return indent + INDENT * min(max(gap.depth, 1), 6)

    def rest_fits(gap: _Gap) -> bool:
        return len(margin_after(gap)) + len(text) - gap.at - 1 + tail <= WIDTH

    while len(margin) + len(text) - start + tail > WIDTH and first < len(gaps):
        last = first
        while last + 1 < len(gaps) and len(margin) + gaps[last + 1].at - start <= WIDTH:
            last += 1
        # A line that is hardly begun is not worth ending, however good the joint.
        choices = [i for i in range(first, last + 1) if gaps[i].at - start > 30] or [last]
        # Nor is a joint worth one more line, which would hold only the expression's last words.
        choices = [i for i in choices if rest_fits(gaps[i])] or choices
        best = min(choices, key=lambda i: (gaps[i].depth, gaps[i].rank, -i))
        lines.append(text[start : gaps[best].at])
        start, first, margin = gaps[best].at + 1, best + 1, margin_after(gaps[best])
        lines.append(f"\n{margin}")
    return "".join(lines) + text[start:]


def _gaps(text: str, backslashes: bool) -> Iterable[_Gap]:
    pattern = rf"""{_JINJA}|{_STRING[backslashes]}|"[^"]*"|`[^`]*`|\w+|[<>=]+|."""
    depth, before = 0, ["", ""]
    for token in re.finditer(pattern, text, re.S):
        word = token[0]
        if before[1] == " " and before[0] != "CASE" and (before[0] == "," or word in _LOOSENESS):
            yield _Gap(depth, 0 if before[0] == "," else _LOOSENESS[word], token.start() - 1)
        depth += (word in ("(", "CASE")) - (word in (")", "END"))
        before = [before[1], word]


def packed(items: Iterable[str], indent: str) -> list[str]:
    """Returns the items, separated by commas, in as few lines as hold them."""
    lines: list[str] = []
    for item in items:
        if lines and len(f"{indent}{lines[-1]}, {item},") <= WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return lines
