"""Parquet and Arrow files. Polars cannot open one that has a zone such as +05:30 in any column."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from sqleval.files.table import Part, Role, reading, resolve, room

ODD_ZONE = r"[+-]\d\d:(?!00)\d\d"


def read_parquet(path: Path, name: str, wanted: Mapping[str, Role], scratch: Path) -> Part:
    location = str(path.absolute())
    # Asked first, because Polars prints a panic that cannot be silenced.
    with path.open("rb") as file:
        schema = base64.b64decode(pl.read_parquet_metadata(file).get("ARROW:schema", ""))
    if not re.search(rf"\x06\0\0\0{ODD_ZONE}\0".encode(), schema):
        frame = pl.scan_parquet(location, glob=False, hive_partitioning=False)
        return Part(name, frame, frame.collect_schema().names(), parquet=location)

    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with reading(name, pa.ArrowException), ParquetFile(location) as table:
        used = list(resolve(wanted, table.schema_arrow.names, name))
        return _copy(table.schema_arrow, table.iter_batches(columns=used), name, wanted, scratch)


def read_ipc(path: Path, name: str, wanted: Mapping[str, Role], scratch: Path, file: bool) -> Part:
    import pyarrow as pa

    with reading(name, pa.ArrowException), pa.OSFile(str(path)) as source:
        reader = pa.ipc.open_file(source) if file else pa.ipc.open_stream(source)
        if re.search(f"tz={ODD_ZONE}", str(reader.schema.types)):
            batches = map(reader.get_batch, range(reader.num_record_batches)) if file else reader
            return _copy(reader.schema, batches, name, wanted, scratch)
    if file:
        frame = pl.scan_ipc(path.absolute(), glob=False, hive_partitioning=False)
    else:
        frame = pl.read_ipc_stream(path.read_bytes()).lazy()
    return Part(name, frame, frame.collect_schema().names())


def _copy(schema: Any, batches: Any, name: str, wanted: Mapping[str, Role], scratch: Path) -> Part:
    """The wanted columns, with times of such a zone as text, which keeps their offset."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    fields = [schema.field(column) for column in resolve(wanted, schema.names, name)]
    odd = [f.name for f in fields if re.fullmatch(ODD_ZONE, getattr(f.type, "tz", None) or "")]
    kept = pa.schema(pa.field(f.name, pa.string()) if f.name in odd else f for f in fields)
    copy = room(scratch) / "columns.parquet"
    with ParquetWriter(copy, kept) as writer:
        for batch in batches:
            writer.write(batch.select(kept.names).cast(kept))
    frame = pl.scan_parquet(copy, glob=False, hive_partitioning=False)
    return Part(name, frame, schema.names, untyped=odd)
