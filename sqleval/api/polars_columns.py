"""Polars expressions in place of columns or `where`. They become columns of the frame."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import polars as pl

from sqleval.arguments import Argument, Grouping, Raw
from sqleval.engines.process import reported
from sqleval.errors import Error
from sqleval.files.table import caseless
from sqleval.planning.inputs.joined import Joined


def with_expressions(
    known: Mapping[str, Argument], source: Any, arguments: Mapping[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """Returns the source with each expression as a column, and arguments that name those.

    `where` is applied first, so that an expression such as a rank sees only the rows that are kept.
    """
    given = {
        name: arguments.get(name) for name in known if known[name].is_column or name == "where"
    }
    leaves: list[tuple[str, Any]] = []
    for name, value in given.items():
        _with_leaves(value, lambda leaf, name=name: leaves.append((name, leaf)))  # type: ignore[misc]
    holders = list(dict.fromkeys(name for name, leaf in leaves if isinstance(leaf, pl.Expr)))
    if not holders:
        return source, dict(arguments)
    if isinstance(source, Joined):
        raise Error(
            f"{holders[0]} is a Polars expression, which cannot read a join. Apply it to the frame "
            "before the join, or write it as SQL."
        )
    if not isinstance(source, pl.DataFrame | pl.LazyFrame):
        raise Error(
            f"{holders[0]} is a Polars expression, so the source must be a Polars frame, such as "
            "pl.scan_parquet(path). For any other source, write it as SQL."
        )
    columns = _Columns(source.lazy(), [leaf for _, leaf in leaves])
    changed = {name: columns.named(known[name], given[name]) for name in holders if name != "where"}
    with reported():
        if "where" in holders:
            source, changed["where"] = source.filter(arguments["where"]), None
        return source.with_columns(columns.added), {**arguments, **changed}


def _with_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    """Applies `change` to each column of an argument. In a list, it may give several for one."""
    if isinstance(value, Grouping):
        return replace(value, column=change(value.column))
    if isinstance(value, Mapping):
        return {key: _with_leaves(each, change) for key, each in value.items()}
    if not isinstance(value, list | tuple):
        return change(value)
    changed = [(each, _with_leaves(each, change)) for each in value]
    spliced = (isinstance(old, pl.Expr) and isinstance(new, list) for old, new in changed)
    parts = (new if many else [new] for (_, new), many in zip(changed, spliced, strict=True))
    return [each for part in parts for each in part]


def _words(sql: str) -> list[str]:
    return re.findall(r"\w+", sql) + re.findall(r'"([^"]+)"', sql)


class _Columns:
    """Collects a call's expressions, each under its own name unless another argument reads that."""

    def __init__(self, frame: pl.LazyFrame, leaves: list[Any]) -> None:
        self.frame, self.added = frame, list[pl.Expr]()
        texts = [x.sql if isinstance(x, Raw) else x for x in leaves if isinstance(x, str | Raw)]
        bare = [x for x in leaves if isinstance(x, pl.Expr) and x.meta.is_column_selection()]
        names = [*texts, *_words(" ".join(texts)), *self._outputs(*bare)]
        self.taken = set(map(caseless, names))

    def _outputs(self, *expressions: pl.Expr) -> list[str]:
        with reported():
            return [name for x in expressions for name in self.frame.select(x).collect_schema()]

    def named(self, argument: Argument, value: Any) -> Any:
        """Adds an argument's expressions, and returns the argument with their names instead."""

        def name_of(leaf: Any) -> Any:
            if not isinstance(leaf, pl.Expr):
                return leaf
            names = self._outputs(leaf)
            if len(names) != 1 and not (names and argument.is_list):
                raise Error(f"{argument.name} is an expression of {len(names)} columns. Give one.")
            if not leaf.meta.is_column_selection():
                # Polars names 1 - pl.col("p") after its literal.
                root = next(iter(leaf.meta.root_names()), argument.name)
                new = {name: self._unused(root if name == "literal" else name) for name in names}
                names = list(new.values())
                self.added.append(
                    leaf.name.map(new.__getitem__) if names[1:] else leaf.alias(*names)
                )
            return names[0] if len(names) == 1 else names

        return _with_leaves(value, name_of)

    def _unused(self, name: str) -> str:
        held = set(map(caseless, self.frame.collect_schema())) - {caseless(name)}
        options = (f"{name}_{i}" if i > 1 else name for i in count(1))
        found = next(x for x in options if caseless(x) not in self.taken | held)
        self.taken.add(caseless(found))
        return found
