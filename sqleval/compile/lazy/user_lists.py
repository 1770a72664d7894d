"""Looks into a user's column of lists, as compile/sql/user_lists.py does in SQL."""

from functools import partial

import polars as pl

from sqleval.errors import Error
from sqleval.ir.folding import Expr


def looked_into(node: Expr, lists: pl.Expr) -> pl.Expr:
    """Compiles a call of length, item, item_text or has_tag."""
    _, *arguments = node.expressions
    if node.name == "has_tag":  # Polars always has a probe, which has looked for other tags.
        spellings = [text.name for text in arguments[0].expressions]
        return lists.map_batches(partial(_has_tag, spellings), pl.Int8, is_elementwise=True)
    if node.name == "length":
        return lists.map_batches(_lengths, pl.Float64, is_elementwise=True)
    place = int(arguments[0].this)
    if node.name == "item_text":
        return lists.map_batches(partial(_item_text, place), pl.String, is_elementwise=True)
    size = int(arguments[1].this)
    return lists.map_batches(partial(_item, place, size), pl.Float64, is_elementwise=True)


def _lengths(lists: pl.Series) -> pl.Series:
    return (lists.arr if lists.dtype == pl.Array else lists.list).len().cast(pl.Float64)


def _at(place: int, lists: pl.Series) -> pl.Series:
    if isinstance(lists.dtype, pl.Array) and len(lists) and not lists.has_nulls():
        return lists.reshape((-1,)).gather_every(lists.dtype.size, place)  # This is a third faster.
    return (lists.arr if lists.dtype == pl.Array else lists.list).get(place, null_on_oob=True)


def _item(place: int, size: int, lists: pl.Series) -> pl.Series:
    if lists.dtype != pl.Array and (lists.list.len() != size).any():
        raise Error(f'"{lists.name}" needs {size} numbers in each row, one for each class.')
    return _at(place, lists).cast(pl.Float64)


def _item_text(place: int, lists: pl.Series) -> pl.Series:
    return _at(place, lists).cast(pl.String)


def _has_tag(spellings: list[str], lists: pl.Series) -> pl.Series:
    items = lists.dtype.inner  # type: ignore[attr-defined]
    items = items if items.is_numeric() else pl.String
    lists = lists.cast(pl.List(items))
    has_tag = lists.list.len() < 0
    for tag in pl.Series(spellings).cast(items, strict=False).drop_nulls():
        has_tag |= lists.list.contains(tag)
    return has_tag.cast(pl.Int8)
