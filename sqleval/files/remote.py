"""Remote files, as local copies that every reading rule then applies to.

The copy of a Parquet file is sparse: the columns that are not in use are holes, and never fetched.
"""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fnmatch import translate
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from sqleval.errors import Error, collected_notices, notify
from sqleval.files import lakehouse, stores
from sqleval.files.locate import NOT_DATA, is_bookkeeping
from sqleval.files.table import Role, caseless, reading, room

PIECE = 1 << 24
THREADS = 8
Fetch = Callable[[int, int], bytes]  # from an offset, so many bytes


def is_remote(entry: object) -> bool:
    return isinstance(entry, str) and bool(
        stores.store_of(entry) or re.match("https?://", entry, re.I)
    )


class Mirror:
    def __init__(
        self, wanted: Mapping[str, Role], scratch: Path, options: Mapping[str, Any] | None
    ) -> None:
        self.wanted, self.scratch, self.options = wanted, scratch, options
        self.roots: dict[tuple[str, str], Path] = {}  # by the start of an address, and its query

    def of(self, entry: str) -> str:
        """What to read in place of a path, glob or folder."""
        if not is_remote(entry):
            return self._table(entry, lakehouse.local(entry)) or entry
        import pyarrow as pa

        with reading(entry.partition("?")[0], pa.ArrowException):
            return self._from_store(entry) if stores.store_of(entry) else self._from_web(entry)

    def of_table(self, source: object) -> str | None:
        """The same for a table that deltalake or pyiceberg has opened."""
        return self._table("the source", lakehouse.of_object(source))

    def named(self, text: str) -> str:
        """With the addresses of the files, and not of their copies."""
        for (start, _), root in self.roots.items():
            text = text.replace(f"{root}/", start).replace(str(root), start)
        return text

    @contextmanager
    def in_their_own_names(self) -> Iterator[None]:
        try:
            with collected_notices() as notices:
                yield
        except Error as error:
            error.args = (self.named(str(error)),)
            raise
        for notice in notices:
            notify(self.named(notice))

    def _place(self, start: str, key: str, query: str = "") -> Path:
        if ".." in PurePosixPath(key).parts:
            raise Error(f"Cannot read {start}{key}, whose name holds two dots as a folder.")
        if (start, query) not in self.roots:
            self.roots[start, query] = room(self.scratch)
        return self.roots[start, query] / key.lstrip("/")

    def _table(self, name: str, table: lakehouse.Snapshot | None) -> str | None:
        if not table:
            return None
        options = stores.settings(name, self.options) if stores.store_of(name) else None
        self.roots[name, "table"] = copy = room(self.scratch) / "rows.parquet"
        lakehouse.export(table, name, self.wanted, options, copy)
        return str(copy)

    def _from_web(self, url: str) -> str:
        from urllib.request import Request, urlopen

        parts = urlsplit(url)
        start = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/"
        if "*" in parts.path:
            raise Error("A web server cannot list its files for a glob. Pass a list of addresses.")
        copy = self._place(start, unquote(parts.path).strip("/") or "index", parts.query)
        copy.parent.mkdir(parents=True, exist_ok=True)

        def get(offset: int, size: int) -> Any:
            span = {"Range": f"bytes={offset}-{offset + size - 1}"}
            return urlopen(Request(url, headers=span), timeout=60)

        with get(0, 4) as first:
            if first.status != 206:  # it has no ranges, and sends the whole file
                with copy.open("wb") as out:
                    shutil.copyfileobj(first, out)
                if first.length:
                    raise OSError(None, "the connection ended early")
                return str(copy)

        def fetch(offset: int, size: int) -> bytes:
            with get(offset, size) as answer:
                if answer.headers["ETag"] != first.headers["ETag"] or answer.status != 206:
                    raise OSError(None, "it changed while it was read")
                return answer.read()

        self._copy(fetch, int(first.headers["Content-Range"].rpartition("/")[2]), copy)
        return str(copy)

    def _from_store(self, url: str) -> str:
        from pyarrow import fs

        system, path = stores.opened(url, self.options)
        start, path = url[: url.index("://") + 3], path.rstrip("/")
        fixed = re.sub(r"/[^/]*[*?[].*", "", path)

        def listing(folder: str, recursive: bool = False) -> list[Any]:
            found = system.get_file_info(fs.FileSelector(folder, True, recursive))
            return [each for each in found if each.is_file]

        def names(folder: str) -> list[str]:
            try:
                return [each.base_name for each in listing(folder)]
            except OSError:  # a reader may have no right to the folders above its own
                return []

        is_file = (itself := system.get_file_info(path)).is_file
        if fixed == path or is_file:
            found = lakehouse.snapshot(
                url.rstrip("/"), lambda sub: [] if is_file else names(f"{path}/{sub}")
            )
            if copy := self._table(url, found):
                return copy
        everything = [itself] if is_file else listing(fixed, recursive=True)
        files = [each for each in everything if is_file or _matches(each.path, path, fixed)]
        # The local reader refuses a part of a table, once it sees the table's log.
        markers = [each.path for each in everything if lakehouse.is_marker(each.path)]
        for above in PurePosixPath(fixed).parents[:-1] if any(map(_could_be_rows, files)) else ():
            logs = (
                f"{above}/{sub}/{name}"
                for sub in lakehouse.LOGS
                for name in names(f"{above}/{sub}")
            )
            markers += [log for log in logs if lakehouse.is_marker(log)][:1]
        for each in [*markers, *(each.path for each in files)]:
            self._place(start, each).parent.mkdir(parents=True, exist_ok=True)
            self._place(start, each).touch()

        def fetched(info: Any) -> None:
            with system.open_input_file(info.path) as file:
                self._copy(
                    lambda at, size: file.read_at(size, at),
                    info.size,
                    self._place(start, info.path),
                )

        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(fetched, files))
        return str(self._place(start, path))

    def _copy(self, fetch: Fetch, size: int, copy: Path) -> None:
        def get(span: tuple[int, int]) -> None:
            content = fetch(span[0], span[1] - span[0])
            with copy.open("r+b") as out:
                out.seek(span[0])
                out.write(content)

        with copy.open("wb") as out:
            out.truncate(size)
        holes = [(size, size)]
        if size > 12 and (tail := fetch(size - 8, 8)).endswith(b"PAR1"):
            footer = max(size - 8 - int.from_bytes(tail[:4], "little"), 0)
            get((footer, size))
            holes = [*self._unused(copy), (footer, size)]
        starts = [0, *(end for _, end in holes)]
        pieces = [
            (at, min(at + PIECE, end))
            for start, (end, _) in zip(starts, holes, strict=False)
            for at in range(start, end, PIECE)
        ]
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(get, pieces))

    def _unused(self, copy: Path) -> list[tuple[int, int]]:
        """Where the other columns lie, by the footer. With no name, the first is read."""
        from pyarrow.parquet import read_metadata

        footer, wanted = read_metadata(copy), {caseless(name) for name in self.wanted}
        paths = [caseless(footer.schema.column(i).path) for i in range(footer.num_columns)]
        used = {
            i
            for i, path in enumerate(paths)
            if any(f"{path}.".startswith(f"{name}.") for name in wanted)
        }
        spans = []
        for group in map(footer.row_group, range(footer.num_row_groups)):
            for chunk in map(group.column, set(range(len(paths))) - (used or {0})):
                start = min(
                    filter(None, [chunk.dictionary_page_offset, chunk.data_page_offset]), default=0
                )
                spans += [(start, start + chunk.total_compressed_size)] if start else []
        return sorted(spans)


def _could_be_rows(info: Any) -> bool:
    return not re.search(r"\.(csv|tsv|xls\w?)(\.\w+)?$", info.path, re.I)


def _matches(path: str, pattern: str, fixed: str) -> bool:
    """Whether a glob or folder holds the file, and the local reader would look at it."""
    parts = [
        "(?:/[^/]+)*" if part == "**" else "/" + translate(part)[4:-3].replace(".*", "[^/]*")
        for part in pattern.split("/")
    ]
    below = PurePosixPath(path[len(fixed) + 1 :])
    if not (found := re.fullmatch("".join(parts) + "(/.*)?", f"/{path}", re.S)):
        return False
    is_hidden = is_bookkeeping(below) or any(part[0] == "." for part in below.parts)
    return not is_hidden and not (found[found.re.groups] and re.search(NOT_DATA, below.name, re.I))
