"""Stacks the rows of several files under one set of names and types, changing no value."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from sqleval.compile.lazy.expressions import named
from sqleval.errors import Error, find_column
from sqleval.files import quantities
from sqleval.files.cells import Notation, tidy, type_lists, type_numbers, type_others
from sqleval.files.parquet import READ_AS
from sqleval.files.table import FILE, Part, ReadOptions, Role, is_text, new_folder, with_keys

EXACT_INTEGERS = 2**53  # A double holds every integer below this.
WIDEST_UNION = 32  # Polars' time grows with the square of a union's width.


def stack(
    parts: Sequence[Part],
    roles: Mapping[str, Role],
    call: ReadOptions,
    keys: pl.DataFrame,
    scratch: Path,
) -> pl.LazyFrame:
    """Returns the rows of all the parts, with a type for each column in `roles`.

    `keys` has a row of partition values for each file, and its columns are added.
    """
    frames, schemas = [], []
    marks: set[str | None] = set()
    text_columns: set[str] = set()
    n_files = 0
    for part in parts:
        typed = _with_numbers(part, roles, call)
        frames.append(typed.frame.with_columns(pl.col(FILE) + n_files))
        schemas.append(typed.schema)
        marks |= typed.marks
        text_columns.update(typed.untyped)
        n_files += len(part.files) or 1

    for name in roles:
        types = [schema[name] for schema in schemas]
        if (values := _common_casts(name, types, parts)) is not None:
            frames = [f.with_columns(value) for f, value in zip(frames, values, strict=True)]
        if any(map(is_text, types)) and not all(is_text(t) or t == pl.Null for t in types):
            text_columns.add(name)

    # Labels and keys are typed after stacking: 7 in one file must not become 007 of another.
    frame = with_keys(_concatenated(frames, scratch), range(n_files), keys)
    european = any(part.european for part in parts)
    notation = Notation(call.decimal, european, marks.pop() if len(marks) == 1 else None)
    untyped = {name: role for name, role in roles.items() if name in text_columns}
    marked = any(part.marks_missing for part in parts)
    frame = type_others(frame, untyped, notation, call, marked)
    watched = [name for name, role in untyped.items() if role == "value"]
    return quantities.typed(frame, watched, call.source, notation)


class _TypedPart(NamedTuple):
    """A _TypedPart is one part under the call's column names, with its columns of numbers typed."""

    frame: pl.LazyFrame
    schema: dict[str, pl.DataType]
    marks: set[str | None]  # Its files prove these decimal marks.
    untyped: list[str]  # These columns still hold text cells.


def _with_numbers(part: Part, roles: Mapping[str, Role], call: ReadOptions) -> _TypedPart:
    """Selects a part's wanted columns, parses those that must be numbers, and tidies other text."""
    stored = {name: find_column(name, part.columns, part.name) for name in roles}
    frame = part.frame
    if not part.files:
        frame = frame.with_columns(pl.lit(0, pl.UInt32).alias(FILE))
    frame = frame.select(FILE, *(named(stored[name]).alias(name) for name in roles))
    schema = dict(frame.collect_schema())

    numbers = [name for name in roles if roles[name] == "number" and is_text(schema[name])]
    others = [name for name in roles if stored[name] in part.untyped and name not in numbers]
    frame = frame.with_columns(
        *(named(name).cast(pl.String) for name in numbers),
        *(tidy(name, roles[name], call, part.marks_missing) for name in others),
    )

    parsed = {name: type_lists(frame, name, part.name) for name in numbers}
    lists = {name: value for name, value in parsed.items() if value is not None}
    frame = frame.with_columns(**lists)
    schema |= dict.fromkeys(lists, pl.List(pl.Float64))

    scalars = [name for name in numbers if name not in lists]
    notation = Notation(call.decimal, part.european)
    frame, marks = type_numbers(frame, scalars, part.files or [part.name], notation)
    schema |= dict.fromkeys(scalars, pl.Float64())
    return _TypedPart(frame, schema, marks, others)


def _concatenated(frames: Sequence[pl.LazyFrame], scratch: Path) -> pl.LazyFrame:
    """Concatenates the frames in types that hold them all. Many are first copied in batches."""
    whole = pl.concat(frames, how="vertical_relaxed")
    if len(frames) <= WIDEST_UNION:
        return whole
    types, work = pl.LazyFrame(schema=whole.collect_schema()), new_folder(scratch)
    copies = {at: work / f"{at}.arrow" for at in range(0, len(frames), WIDEST_UNION)}
    for at, copy in copies.items():
        few = pl.concat([types, *frames[at : at + WIDEST_UNION]], how="vertical_relaxed")
        few.sink_ipc(copy, compression="lz4")
    return pl.scan_ipc(list(copies.values()), glob=False, hive_partitioning=False)


def require_distinct_integers(
    stacked: pl.LazyFrame, parts: Sequence[Part], roles: Mapping[str, Role]
) -> None:
    """Refuses long integers that became one double."""
    doubles = [name for name in roles if stacked.collect_schema()[name] == pl.Float64]
    large = stacked.select((named(name).abs() >= EXACT_INTEGERS).any() for name in doubles)
    for name in [flag.name for flag in large.collect(engine="streaming") if flag.item()]:
        cells = pl.concat(
            part.frame.select(x=named(find_column(name, part.columns, part.name)).cast(pl.String))
            for part in parts
        )
        digits = pl.col("x").str.replace_all(r"[\s,'+]", "").str.extract(r"^(-?\d{16,})(\.0*)?$")
        integers = cells.select(digits).drop_nulls().unique()
        merged = integers.filter(pl.col("x").cast(pl.Float64).is_duplicated()).head(1).collect()
        if merged.height:
            raise Error(
                f'Column "{name}" holds integers such as {merged.item()}, which are too long for a '
                "double to tell apart. Subtract a constant from them or, if they are keys, store "
                "them as integers in every file."
            )


def _common_casts(
    name: str, types: Sequence[pl.DataType], parts: Sequence[Part]
) -> list[pl.Expr] | None:
    """Returns a cast of each part's column to a common type, or None if no cast is needed."""
    value = named(name)
    known = {dtype: part.name for dtype, part in zip(types, parts, strict=True) if dtype != pl.Null}
    if len(known) > 1 and any(map(is_text, known)):
        return [_as_text(value, dtype) for dtype in types]
    if len(known) > 1 and all(dtype.is_numeric() or dtype == pl.Boolean for dtype in known):
        if any(dtype.is_float() for dtype in known):
            return [_as_double(value, dtype) for dtype in types]
        scales = [dtype.scale for dtype in known if isinstance(dtype, pl.Decimal)]
        return [value.cast(pl.Decimal(38, max(scales)))] * len(types) if scales else None
    if len(known) > 1 and all(dtype in (pl.Date, pl.Datetime) for dtype in known):
        zones = {getattr(dtype, "time_zone", None) for dtype in known}
        if len(zones) == 1:
            unit = "ns" if all(getattr(t, "time_unit", "") == "ns" for t in known) else "us"
            return [value.cast(pl.Datetime(unit, zones.pop()))] * len(types)  # type: ignore[arg-type]
    if len({dtype.base_type() if dtype.is_nested() else dtype for dtype in known}) > 1:
        (one, here), (other, there), *_ = known.items()
        raise Error(f'Column "{name}" is {one} in {here} but {other} in {there}. Give it one type.')
    if any(dtype.base_type() in READ_AS for dtype in known):
        return [value.cast(READ_AS.get(dtype.base_type(), dtype)) for dtype in types]
    return None


def _as_double(value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Casts through the shortest decimal form, so that a stored 0.7 is 0.7 in every file."""
    if dtype == pl.Float16:  # Polars prints these with a float32's digits.
        wide = value.cast(pl.Float64)
        forms = [wide.round_sig_figs(digits) for digits in range(1, 6)]
        return pl.coalesce(*(pl.when(x.cast(dtype) == value).then(x) for x in forms), wide)
    if dtype == pl.Float32 or dtype.is_decimal():
        value = value.cast(pl.String)
    return value.cast(pl.Float64)


def _as_text(value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Casts to text as a text file would hold it, so that 7.0 in one file is 7 of another."""
    if dtype.is_float() or dtype.is_decimal():
        text = value.cast(pl.String) if dtype.is_decimal() else value.fill_nan(None).cast(pl.String)
        return text.str.replace(r"(\.\d*?)0+$", "${1}").str.strip_suffix(".")
    return value.cast(pl.String)
