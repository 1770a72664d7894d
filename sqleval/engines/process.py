"""Keeps a call safe from the rest of its process: forks, other threads, and failing libraries."""

import os
import re
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from polars.exceptions import PanicException, PolarsError

from sqleval import secrets
from sqleval.arguments import Raw
from sqleval.engines.base import library
from sqleval.errors import EngineError, Error
from sqleval.planning.call import Call
from sqleval.planning.inputs.joined import Joined, tables_in

_first_caller: int | None = None
_locks: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_choosing_a_lock = threading.Lock()


def refuse_fork() -> None:
    """Raises in a process that was forked from one that had used sqleval.

    A fork copies Polars' pool without its threads, so the child would wait for ever.
    """
    global _first_caller
    _first_caller = _first_caller or os.getpid()
    if _first_caller != os.getpid():
        raise Error(
            "This process was forked from one that had used sqleval, so its engines would hang. "
            'Start workers with multiprocessing.get_context("spawn").'
        )


@contextmanager
def turn(connection: Hashable) -> Iterator[None]:
    """Holds a connection's lock. It has one transaction, so calls that share it take turns."""
    with _choosing_a_lock:
        lock = _locks.setdefault(connection, threading.RLock())
    with lock:
        yield


@contextmanager
def guarded(call: Call) -> Iterator[None]:
    """Wraps all of a call's work, so that a failure leaves as an Error that shows no secret."""
    refuse_fork()
    try:
        with reported():
            yield
    except Error as error:
        source, con = call.source, call.shared.get("con")
        stored = secrets.in_options(call.shared.get("storage_options"))
        secrets.hide(error, _places(source, call.sql) + stored, _address(con))
        raise


@contextmanager
def reported() -> Iterator[None]:
    """Turns a failure of Polars, memory or the disk inside the block into an EngineError."""
    try:
        yield
    except MemoryError as error:
        raise EngineError("Out of memory. Pass memory_limit, or use approximate=True.") from error
    except (PolarsError, PanicException) as error:
        summary = str(error).split("\n\n")[0]
        raise EngineError(f"Polars could not run this: {summary}") from error
    except OSError as error:
        raise EngineError(f"Cannot read or write a file: {error}") from error


def _places(source: Any, sql: list[str]) -> list[str]:
    """Returns the texts that may hold an address: the source's names, and the strings in SQL."""
    if isinstance(source, Joined):
        return [place for table in tables_in(source) for place in _places(table, sql)]
    if isinstance(source, Raw):
        sql = [*sql, source.sql]
    names = source if isinstance(source, list | tuple) else [source]
    strings = [string for text in sql for string in re.findall(r"'((?:[^']|'')*)'", text)]
    return strings + [str(name) for name in names if isinstance(name, str | os.PathLike)]


def _address(con: Any) -> str:
    if isinstance(con, str | os.PathLike):
        return str(con)
    if library(con) == "sqlalchemy" and hasattr(con, "engine"):
        return con.engine.url.render_as_string(hide_password=False)
    return ""
