"""Finds the columns that a source declares to be categories.

Neither Polars nor DuckDB has categories of numbers or dates, so such a column reaches the engine as
plain values. Only the source itself still shows that they are codes and not quantities.
"""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from sqleval import files
from sqleval.engines.base import library
from sqleval.engines.sources import is_local
from sqleval.planning.inputs.joined import Joined


def declared(source: Any, con: Any) -> frozenset[str]:
    """Returns the names of a source's pandas Categoricals and Arrow dictionaries, in files too."""
    if isinstance(source, Joined):
        return declared(source.predictions, con)
    if isinstance(source, str | Path | list | tuple) and is_local(source, con):
        # The files of one source share their types, so the first speaks for them all.
        return frozenset(name for path in files.paths(source)[:1] for name in _in_file(path))
    if library(source) == "pyarrow" and hasattr(source, "schema"):
        return frozenset(field.name for field in source.schema if _is_category(field.type))
    if library(source) == "pandas" and hasattr(source, "columns"):
        types = [*source.dtypes.items(), *source.index[:0].to_frame().dtypes.items()]
        return frozenset(str(name) for name, dtype in types if _is_category(dtype))
    if isinstance(source, dict):
        return frozenset(name for name, values in source.items() if _holds_categories(values))
    return frozenset()


def _holds_categories(values: Any) -> bool:
    return _is_category(getattr(values, "dtype", None)) or _is_category(
        getattr(values, "type", None)
    )


def _is_category(dtype: Any) -> bool:
    """Returns whether a type is pandas' categorical or Arrow's dictionary, which have `ordered`."""
    return hasattr(getattr(dtype, "pyarrow_dtype", dtype), "ordered")


def _in_file(path: Path) -> Iterator[str]:
    """Yields the names of the dictionary columns in a Parquet or Arrow file's Arrow schema."""
    if not path.is_file():  # A pipe has given its bytes already.
        return
    with path.open("rb") as file:
        head = file.read(6)
        file.seek(0)
        stored = head.startswith(b"PAR1") and pl.read_parquet_metadata(file).get("ARROW:schema")
        if not (stored or head.startswith((b"ARROW1", b"\xff\xff\xff\xff"))):
            return
        import pyarrow as pa

        if stored:
            schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(stored)))
        else:
            schema = (pa.ipc.open_file if head == b"ARROW1" else pa.ipc.open_stream)(file).schema
    yield from (field.name for field in schema if _is_category(field.type))
