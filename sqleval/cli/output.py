"""Sends a result to the terminal or to a file."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqleval.arguments import one_of
from sqleval.cli.terminal import show
from sqleval.errors import Error
from sqleval.files.write import render, write
from sqleval.planning.result import Result
from sqleval.tables import layouts, text

FORMATS = ["table", "csv", "json", "markdown", "parquet"]
SUFFIXES = {
    ".csv": "csv",
    ".json": "json",
    ".md": "markdown",
    ".parquet": "parquet",
    ".txt": "table",
}


def choose_format(format: str | None, path: Path | None) -> str:
    if format is None and path is not None and path.suffix.lower() not in SUFFIXES:
        raise Error(f"No format fits {path}. End it in {', '.join(SUFFIXES)}, or pass --format.")
    format = one_of(
        "--format", format or (SUFFIXES[path.suffix.lower()] if path else "table"), FORMATS
    )
    if format == "parquet" and path is None:
        raise Error("Parquet needs a file. Pass -o FILE.")
    return format


def emit(
    verb: str,
    result: Result,
    format: str,
    path: Path | None,
    reads: list[Path],
    arguments: Mapping[str, Any] = {},
) -> None:
    """Writes a verb's result to `path`, which must not be among `reads`, or else prints it."""
    content: Any
    frame = result.without("detail").frame
    if format == "parquet":
        buffer = io.BytesIO()
        frame.write_parquet(buffer)
        content = buffer.getvalue()
    elif format == "table":
        display = layouts.draw(verb, result, arguments)
        content = text.as_text(display, "Use -o or --format csv for all.")
    else:
        # Data is UTF-8 whatever the locale, as it is in a file.
        content = render(frame, format).encode()  # type: ignore[arg-type]
    if path:
        write(path, content, inputs=reads)
    else:
        show(content)
