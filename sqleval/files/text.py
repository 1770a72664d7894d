"""Parses CSV and JSON into cells of text, with DuckDB.

Polars pads short CSV rows, overlooks long ones when it reads only some columns, and refuses the NaN
that Python writes in JSON. DuckDB checks every row and streams.
"""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from glob import escape
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING

import polars as pl

from sqleval.errors import Error
from sqleval.files.encoding import detect_encoding
from sqleval.files.layouts import Layout, csv_layout, is_json, json_layout
from sqleval.files.table import FILE, Part, Role, literal, new_folder, reading, resolve

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

UNPACK: dict[bytes, Callable[..., IO]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
CHUNK = 1 << 24
BLANK_LINE = r"\n(?:[ \t]+|,,+|;;+)(?=\n|\Z)"


@dataclass
class Text:
    """A Text is a file whose layout is known, and whose rows are yet to be parsed."""

    name: str
    plain: Path  # This is its copy in UTF-8.
    layout: Layout
    names: list[str]  # These are the wanted columns.


class TextReader(ExitStack):
    """Opens and parses the text files of one source.

    A connection and a statement each cost more than a small file's rows, so files share them.
    """

    def __init__(self, wanted: Mapping[str, Role], scratch: Path, encoding: str | None) -> None:
        super().__init__()
        self.wanted, self.scratch, self.encoding = wanted, scratch, encoding
        self.numbers = count()

    @cached_property
    def work(self) -> Path:
        return new_folder(self.scratch)

    @cached_property
    def con(self) -> "DuckDBPyConnection":
        import duckdb

        con = self.enter_context(duckdb.connect())
        con.execute(f"set temp_directory = {literal(self.work / 'spill')}")
        con.execute("set autoinstall_known_extensions = false; set enable_progress_bar = false")
        return con

    def open(self, path: Path, name: str, head: bytes) -> Text:
        """Copies a file as UTF-8 and finds its layout. `head` is its first few bytes."""
        plain = self.work / f"{next(self.numbers)}.txt"
        opener = next((unpack for magic, unpack in UNPACK.items() if head.startswith(magic)), open)
        with reading(name, zlib.error, lzma.LZMAError):
            start, end, backslashes = _transcode(opener, path, name, plain, self.encoding)
        if not start.strip():
            raise Error(f"{name} is empty.")
        # DuckDB accepts an array that stops after a comma.
        if is_json(start) and end.endswith(","):
            raise Error(f"Cannot read {name}. Is it cut short or damaged? (It ends with a comma)")
        with _explained(name):
            if is_json(start):
                layout = json_layout(self.con, _quoted(plain), name)
            else:
                layout = csv_layout(self.con, _quoted(plain), start, self.wanted, backslashes)
        return Text(name, plain, layout, list(resolve(self.wanted, layout.columns, name)))

    def parts(self, files: Iterable[Part | Text]) -> Iterator[Part]:
        """Yields the files in order, parsing each run of texts of one layout as one part."""
        run: list[Text] = []
        size = 0
        for file in files:
            if run and (isinstance(file, Part) or file.layout != run[0].layout):
                yield self._parse(run)
                run, size = [], 0
            if isinstance(file, Part):
                yield file
                continue
            run.append(file)
            size += file.plain.stat().st_size
            if size > CHUNK:  # Otherwise the disk would need room for a copy of them all.
                yield self._parse(run)
                run, size = [], 0
        if run:
            yield self._parse(run)

    def _parse(self, run: Sequence[Text]) -> Part:
        name, layout, names = run[0].name, run[0].layout, run[0].names
        cells = run[0].plain.with_suffix(".parquet")
        # The columns get private names, because DuckDB would rename `a` beside `A`.
        picks = [f"{layout.values[layout.columns.index(n)]} as v{i}" for i, n in enumerate(names)]
        renames = {f"v{i}": n for i, n in enumerate(names)}
        if len(run) > 1:
            picks.append("cast(file_index as uinteger) as file")
            renames["file"] = FILE
        rows = layout.rows(f"[{', '.join(_quoted(text.plain) for text in run)}]")
        select = f"select {', '.join(picks)} from {rows}"
        try:
            with _explained(name):
                self.con.execute(f"copy ({select}) to {literal(cells)} (codec uncompressed)")
        except Error:
            if len(run) > 1:  # The first that fails alone is the one to name.
                for text in run:
                    self._parse([text])
            raise
        with reading(name):
            for text in run:
                text.plain.unlink()
        return Part(
            name,
            pl.scan_parquet(cells, glob=False).rename(renames),
            layout.columns,
            untyped=names,
            marks_missing=layout.marks_missing,
            european=layout.european,
            files=[text.name for text in run] if len(run) > 1 else (),
        )


def _quoted(path: Path) -> str:
    return literal(escape(str(path)))


def _transcode(
    opener: Callable[..., IO], path: Path, name: str, plain: Path, encoding: str | None
) -> tuple[str, str, bool]:
    """Copies a file to `plain` as UTF-8, with one kind of line end, and empties blank lines.

    It returns the first characters, the last one, and whether a backslash stands before any quote.
    """
    with opener(path, "rb") as file:
        sample = file.read(CHUNK)
    encoding = encoding or detect_encoding(sample)
    start, end, backslashes = "", "", False
    try:
        with opener(path, "rt", encoding=encoding) as file, plain.open("wb") as out:
            while text := file.read(CHUNK) + file.readline():
                text = re.sub(BLANK_LINE, "\n", "\n" + text.removeprefix("\ufeff"))
                out.write(text[1:].encode())
                start = start or text[1 : 1 + (1 << 20)]
                end = text.rstrip()[-1:] or end
                backslashes = backslashes or ("\\" in text and '\\"' in text)
    except LookupError:
        raise Error(f'encoding="{encoding}" is unknown. Try "utf-8" or "cp1252".') from None
    except UnicodeError:
        raise Error(
            f"{name} is not {encoding} text, nor Parquet, Arrow or a workbook. "
            'If it is text, name its encoding, such as encoding="cp1252". '
            "If it is packed, unpack it."
        ) from None
    return start, end, backslashes


@contextmanager
def _explained(name: str) -> Iterator[None]:
    import duckdb

    try:
        yield
    except duckdb.Error as error:
        raise Error(_explain(str(error), name)) from error
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB reports Ctrl-C in this way.
            raise KeyboardInterrupt from None
        raise


def _explain(message: str, name: str) -> str:
    """Rewords DuckDB's message, without its advice on options that our users do not have."""
    line = re.search(r"CSV Error on Line: (\d+)\n(?:Original Line: (.{0,80}))?", message)
    if not line:
        reason = re.sub(r' in file ".*?"| Try auto-detecting.*', "", message.partition("\n")[0])
        return f"Cannot read {name}. Is it cut short or damaged? ({reason.strip('. ')})"
    where = f"Line {line[1]} of {name}"
    widths = re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", message)
    if widths and int(widths[2]) < int(widths[1]):
        advice = "Is the file cut short? If that line is a note, remove it."
        return f"{where} has {widths[2]} of the header's {widths[1]} cells: {line[2]!r}. {advice}"
    if widths or "Error when converting" in message:
        advice = "A cell that holds the separator needs double quotes around it."
        return f"{where} has more than the header's cells: {line[2]!r}. {advice}"
    return (
        f"{where} has a quote left open, or is over 2 MB long: {line[2]!r}. "
        'Is the file cut short? A quote inside a cell is written "".'
    )
