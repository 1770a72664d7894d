"""What several calls on one source need to know about it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from sqleval import files, verbs
from sqleval.arguments import FILE_OPTIONS, Raw, Shared
from sqleval.engines import frames, process
from sqleval.errors import Error, suggest
from sqleval.files.locate import entries
from sqleval.request import Request
from sqleval.sources import DATABASES, is_local


@contextmanager
def rereadable(source: Any, shared: Mapping[str, Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """A source and shared arguments that are cheap to read again and again.

    A pipe or an Arrow stream gives its rows only once, a LazyFrame may give other rows each time,
    and text is parsed on every call.
    """
    for name in shared.keys() - Shared.__annotations__.keys():
        raise Error(f'There is no argument "{name}". {suggest(name, Shared.__annotations__)}')
    shared = dict(shared)
    request = Request(verbs.job("evaluate", source, **shared))
    with process.guarded(request):
        if hasattr(type(source), "read_all"):
            source = source.read_all()
        if isinstance(source, pl.LazyFrame):
            source = frames.narrowed(source, request).collect()
    if not is_local(source, shared.get("con")) or str(source).endswith(DATABASES):
        yield source, shared
        return
    with process.guarded(request), TemporaryDirectory(prefix="sqleval-") as folder:
        scratch = Path(folder)
        options = {name: shared[name] for name in FILE_OPTIONS if name in shared}
        table = files.read(
            source, request.roles, scratch, classes=request.classes, sql=request.sql, **options
        )
        if any(scratch.iterdir()):  # or else it is Parquet, which is scanned where it lies
            # A file, unlike a frame, moves to DuckDB when it would not fit in memory.
            table.frame.sink_parquet(source := scratch / "source.parquet", compression="lz4")
            shared = {name: value for name, value in shared.items() if name not in options}
        yield source, shared


def describe(source: Any, con: Any) -> str | None:
    """A name that is safe to mail. Folders, addresses and SQL can all hold secrets."""
    if is_local(source, con):
        first, *more = entries(source)
        name = "standard input" if first == "-" else Path(first).absolute().name
        return name + f" and {len(more):,} more" * bool(more)
    if isinstance(source, str):
        return "a remote file" if "://" in source else source
    return "a query" if isinstance(source, Raw) else None
