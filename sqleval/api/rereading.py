"""One source for the several calls that make a chart or a report."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from sqleval import files, verbs
from sqleval.arguments import FILE_OPTIONS, Key, Name
from sqleval.engines import frames, memory, process, times
from sqleval.engines.sources import DATABASES, check_storage_options, is_local
from sqleval.engines.user_sql import refuse_unreadable


@contextmanager
def rereadable(
    source: Any,
    shared: Mapping[str, Any],
    keys: Sequence[Key] = (),
    numbers: Mapping[str, Name] = {},
    **own: Any,
) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yields a source and shared arguments that are cheap to read again and again.

    A pipe or an Arrow stream gives its rows only once, a LazyFrame may give other rows each time,
    and a file is decoded on every call. The other arguments name more columns: `own` as
    evaluate takes them.
    """
    shared = dict(shared)
    call = replace(verbs.prepare("evaluate", source, **own, **shared), splits=keys, numbers=numbers)
    with process.guarded(call):
        if hasattr(type(source), "read_all"):
            source = source.read_all()
        if isinstance(source, pl.LazyFrame):
            source = frames.narrowed(source, call.roles).collect()
    if not is_local(source, shared.get("con")) or str(source).endswith(DATABASES):
        yield source, shared
        return
    with process.guarded(call), TemporaryDirectory(prefix="sqleval-") as folder:
        check_storage_options(source, shared)
        refuse_unreadable(call.sql)
        scratch = Path(folder)
        options = {name: shared[name] for name in FILE_OPTIONS if name in shared}
        limit, sql = shared.get("memory_limit"), times.file_sql(call)
        fits = partial(memory.fits, limit=limit)
        table = files.read(
            source, call.roles, scratch, classes=call.classes, sql=sql, fits=fits, **options
        )
        is_free = limit is shared.get("engine") is shared.get("con") is None
        if is_free and memory.can_sort(table.rows, len(call.columns)):
            with table.unchanged():
                source = table.frame.cast(table.widened).collect(engine="streaming")  # type: ignore[arg-type]
        elif not table.versions or any(
            scratch.iterdir()
        ):  # Local Parquet is scanned where it lies.
            # A file, unlike a frame, moves to DuckDB when it would not fit in memory.
            table.frame.sink_parquet(source := scratch / "source.parquet", compression="lz4")
        else:
            options = {}
        yield source, {name: value for name, value in shared.items() if name not in options}
