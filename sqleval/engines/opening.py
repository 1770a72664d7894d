"""Picks the engine for a source, and opens the source in it.

Data in a database is evaluated there. Frames and files go to Polars, which is faster, once DuckDB
has run any SQL in the call that is more than a simple `where`. With memory_limit, or if they would
not fit in memory, they stay in DuckDB, unless they are files that can be read in slices.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import polars as pl

from sqleval import files
from sqleval.arguments import FILE_OPTIONS, Raw, as_list, one_of
from sqleval.compile.lazy import filters
from sqleval.compile.sql.names import table_sql
from sqleval.engines import frames, memory, process, times
from sqleval.engines.base import Engine, library
from sqleval.engines.polars import PolarsEngine
from sqleval.engines.sources import DATABASES, check_storage_options, is_local
from sqleval.engines.user_sql import refuse_unreadable
from sqleval.errors import Error
from sqleval.files.sql_mentions import as_instant
from sqleval.files.table import caseless, identifier
from sqleval.ir.expressions import literal
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.inputs.joined import Joined, tables_in
from sqleval.planning.inputs.joined_labels import AUDITED, Audit, LateLabels
from sqleval.planning.inputs.joined_models import LongModels

LEAST_MEMORY = 2**28  # DuckDB needs this many bytes to work.
# These libraries' tables live in a database. Each has advice on evaluating them there.
ELSEWHERE = {
    "ibis": "pass sqleval.raw(ibis.to_sql(table)), with the backend's connection as con",
    "snowflake": 'pass sqleval.raw(frame.queries["queries"][-1]), with its session as con',
    "bigframes": "pass sqleval.raw(frame.sql), with a BigQuery client as con",
}


@contextmanager
def connect(call: Call) -> Iterator[Engine]:
    """Opens the call's source in its engine, and closes what it opened when the block ends."""
    with process.guarded(call), ExitStack() as stack:
        check_storage_options(call.source, call.shared)
        engine = _Opening(call, stack).engine()
        engine = stack.enter_context(engine.prepared_for(call).snapshot())
        if texts := times.hours_of_text(engine, call):
            if engine.dialect == "duckdb":
                _store_stream(engine, texts, stack)
            times.find_hour_zones(engine, texts, call.where)
        yield engine


def _store_stream(engine: Engine, columns: list[Column], stack: ExitStack) -> None:
    """Stores a view over Arrow in a table, as a stream's rows would be used up by a first query."""
    from sqleval.engines.duckdb import DuckDBEngine

    if not isinstance(engine, DuckDBEngine) or engine.dtypes:
        return
    if "ARROW" in engine.plan(Inputs(engine.table, by=tuple(columns))):
        stack.enter_context(engine.stored())


class _Opening:
    """An _Opening chooses the engine for one source. `stack` closes whatever it opens."""

    def __init__(self, call: Call, stack: ExitStack) -> None:
        self.call, self.stack = call, stack
        self.source, self.shared = call.source, call.shared
        self.roles, self.sql, self.classes = call.roles, times.file_sql(call), call.classes
        # When two sources are joined, this is the DuckDB connection of the first.
        self.open_connection: Any = None
        self.views = count()  # This numbers the frames that are registered in DuckDB.
        self.chosen_engine = one_of("engine", self.shared.get("engine"), [None, "duckdb", "polars"])
        self.con = self.shared.get("con")
        limit_argument = self.shared.get("memory_limit")
        self.memory_limit = None if limit_argument is None else memory.checked(limit_argument)
        if self.memory_limit and self.chosen_engine == "polars":
            raise Error('memory_limit needs DuckDB, which can spill to disk. Drop engine="polars".')

    def engine(self) -> Engine:
        """Opens the source, by what kind of thing it is."""
        source, con = self.source, self.con
        if isinstance(source, LateLabels):
            return self.labeled(source)
        if isinstance(source, LongModels):
            return self.models(source)
        if isinstance(source, str) and re.match(r"[\w+]+://[^/]*:.*@", source):
            raise Error("The source is a URL with a password. Pass it as con, and name a table.")
        if isinstance(con, str) and con.startswith(("md:", "motherduck:", "duckdb:///md:")):
            raise Error("Connect to MotherDuck with duckdb.connect(), and pass that as con.")
        if library(source) == "pyspark" or (
            library(source) not in ELSEWHERE and con is not None and not _is_duckdb(con)
        ):
            if self.chosen_engine or self.memory_limit:
                raise Error("engine and memory_limit do not apply to a database. Drop them.")
            from sqleval.engines import warehouses

            return self.stack.enter_context(
                warehouses.connect(source, con, self.shared.get("dialect"))
            )
        refuse_unreadable(self.sql)
        if library(source) in ELSEWHERE:
            raise Error(
                f"The source is a table of {library(source)}, all of which would be downloaded. "
                f"Evaluate it where it is: {ELSEWHERE[library(source)]}."
            )
        if library(source) == "duckdb" and hasattr(source, "sql_query"):
            return self.relation()
        if is_local(source, con):
            return self.files()
        if isinstance(source, Raw):
            return self.table(table_sql(source, "duckdb"), "the query")
        if isinstance(source, str) and "://" in source:
            return self.table(literal(source).sql("duckdb"), "the remote file")
        if isinstance(source, str):
            return self.table(table_sql(source, "duckdb"), source)
        return self.frame(frames.as_polars(source, self.roles), "the frame")

    def files(self) -> Engine:
        if isinstance(self.source, str | os.PathLike) and str(self.source).endswith(DATABASES):
            raise Error(
                f'{self.source} is a database. Name a table in it, with con="{self.source}".'
            )
        call = self.call
        options: dict[str, Any] = {k: v for k, v in self.shared.items() if k in FILE_OPTIONS}
        options |= {
            "classes": self.classes,
            "sql": self.sql,
            "fits": partial(memory.fits, limit=self.memory_limit),
        }
        table = files.read(self.source, self.roles, self.scratch(), **options)
        in_polars = self.in_polars() and (
            self.chosen_engine or memory.can_sort(table.rows, len(call.columns))
        )
        self.stack.enter_context(table.unchanged())
        needs_no_duckdb = self.is_simple(table.dtypes)
        if in_polars and (self.chosen_engine or needs_no_duckdb):
            return PolarsEngine(table.frame, table.name, table.dtypes, rows=table.rows)
        is_free = self.con is self.chosen_engine is None and not isinstance(call.source, Joined)
        if needs_no_duckdb and is_free:
            from sqleval.engines.sliced import SlicedEngine

            return SlicedEngine(self.connection(), table, memory.in_bytes(self.limit))
        return self.table(table.sql, table.name, table.dtypes, only_filters=bool(in_polars))

    def is_simple(self, types: Mapping[str, Any]) -> bool:
        """Returns whether the call has no SQL but a `where` that Polars runs as DuckDB would."""
        call = self.call
        if call.where and call.sql == [call.where] and not isinstance(call.source, Joined):
            return filters.simple(call.where, types) is not None
        return not call.sql

    @cached_property
    def limit(self) -> str:
        """The memory that a call may use, once it is too large for Polars to hold."""
        return self.memory_limit or f"{max(int(memory.available() * 0.6), LEAST_MEMORY)}B"

    def frame(self, frame: pl.DataFrame | pl.LazyFrame, name: str) -> Engine:
        if self.in_polars() and (self.chosen_engine or self.is_simple(frame.collect_schema())):
            rows = frame.height if isinstance(frame, pl.DataFrame) else None
            return PolarsEngine(frame.lazy(), name, rows=rows)
        from sqleval.engines import duckdb

        narrow = frames.narrowed(frame.lazy(), self.roles)
        con = self.connection()
        # The name is the same in each call, so that plans can be used again.
        view = f"sqleval__frame_{next(self.views)}"
        self.stack.enter_context(duckdb.registered(con, narrow, view))
        return _in_duckdb(self.in_polars())(con, view, name, narrow.collect_schema())

    def relation(self) -> Engine:
        from sqleval.engines import duckdb

        if not self.open_connection:
            self.borrow()
        # Beside another source in DuckDB, the relation may belong to another connection.
        if self.chosen_engine == "polars" or self.open_connection:
            with duckdb.reported():
                return self.frame(self.source.pl(), "the relation")
        return self.stack.enter_context(duckdb.over_relation(self.source))

    def table(
        self, sql: str, name: str, dtypes: Mapping[str, Any] = {}, only_filters: bool = False
    ) -> Engine:
        """Opens a FROM clause in DuckDB. If `only_filters`, Polars computes the metrics."""
        if self.chosen_engine == "polars":
            raise Error(f'Polars cannot read {name}, which is in DuckDB. Drop engine="polars".')
        return _in_duckdb(only_filters)(self.connection(), sql, name, dtypes)

    def in_polars(self) -> bool:
        """Returns whether the arguments leave the metrics to Polars."""
        if self.chosen_engine:
            return self.chosen_engine == "polars"
        return not (self.memory_limit or self.con is not None)

    def connection(self) -> Any:
        """Returns the user's DuckDB connection, or else opens one of our own."""
        from sqleval.engines import duckdb

        if self.open_connection:
            return self.open_connection
        if library(self.con) == "duckdb":
            self.borrow()
            return self.con
        database = None
        if self.con is not None:
            database = Path(str(self.con).removeprefix("duckdb:///")).expanduser()
        return self.stack.enter_context(duckdb.private(self.scratch(), self.limit, database))

    def borrow(self) -> None:
        """Waits until no other call is using a DuckDB connection of the user's."""
        if self.memory_limit:
            raise Error("memory_limit cannot change your connection. Run SET memory_limit on it.")
        # All connections share one lock, since a relation does not tell which is its own.
        self.stack.enter_context(process.turn("duckdb"))

    def scratch(self) -> Path:
        return Path(self.stack.enter_context(TemporaryDirectory(prefix="sqleval-")))

    def part(self, source: Any, roles: Mapping[str, Any], sql: list[str]) -> Self:
        """Returns the opening of one of a join's sources. `sql` settles a text file's dates."""
        part = copy(self)
        part.source, part.roles, part.sql = source, dict(roles), sql
        return part

    def roles_before(self, added: Iterable[str]) -> dict[str, Any]:
        """Returns the roles of the columns that a join passes on, and does not add."""
        names = set(map(caseless, added))
        return {name: role for name, role in self.roles.items() if caseless(name) not in names}

    def models(self, spec: LongModels) -> Engine:
        """Opens scores in long form, with a column for each model."""
        from sqleval.engines import joining

        roles = self.roles_before(spec.models)
        used = [role for name, role in self.roles.items() if name not in roles and role != "any"]
        roles |= {spec.score: next(iter(used), "value")}
        roles |= dict.fromkeys([spec.model, *spec.on], "key")
        as_keys = [as_instant(name, is_time=False) for name in spec.on]
        engine = self.part(spec.predictions, roles, [*self.sql, *as_keys]).engine()
        joining.with_models(engine, spec, self.roles)
        return engine

    def labeled(self, spec: LateLabels) -> Engine:
        """Opens predictions joined to their outcomes, in the engine that the predictions choose."""
        from sqleval.engines import joining

        our_keys, their_keys = zip(*spec.on, strict=True)
        roles = self.roles_before([spec.name, *AUDITED.values(), *spec.identity.values()])
        ours = self.part(spec.predictions, roles, list(self.sql))
        ours.needs(our_keys, spec.time)
        if spec.time and spec.wait and spec.as_of and not spec.as_of.tzinfo:
            # It is in the zone that the times are written in.
            ours.sql.append(f"{identifier(spec.time)} <= '{spec.as_of - spec.wait.length}'")
        label = Call(None, {"label": spec.label}, self.call.planner, "nothing")
        theirs = self.part(spec.outcomes, label.roles, label.sql)
        theirs.needs(their_keys, spec.outcome_time)
        theirs.classes = [*self.classes, *as_list(spec.absent)]
        if ours.in_polars() and any(map(_needs_duckdb, tables_in(spec.outcomes))):
            ours.chosen_engine = ours.chosen_engine or "duckdb"
        engine = ours.engine()
        is_audit = isinstance(self.call.planner, Audit) and spec is self.call.source
        match_case = self.call.shared.get("match_case")
        joining.with_labels(engine, theirs.beside(engine), spec, self.roles, match_case, is_audit)
        return engine

    def needs(self, keys: Sequence[str], time: str | None) -> None:
        """Adds a join's keys and its column of times to what is read."""
        self.roles |= dict.fromkeys(keys, "key")
        self.sql += [as_instant(name, is_time=False) for name in keys]
        if time:
            self.roles.setdefault(time, "key")
            self.sql.append(as_instant(time, is_time=True))

    def beside(self, engine: Engine) -> Engine:
        """Opens the source in the same database or library as `engine`."""
        from sqleval.engines import duckdb

        is_relation = library(tables_in(self.source)[0]) == "duckdb"
        if isinstance(engine, PolarsEngine):
            self.chosen_engine = "polars"
        elif isinstance(engine, duckdb.RelationEngine):
            if not is_relation:
                raise Error(
                    "The predictions are a relation. Pass the outcomes as one of its connection."
                )
        elif isinstance(engine, duckdb.DuckDBEngine):
            self.chosen_engine, self.open_connection = "duckdb", engine.con
        else:
            self.con, self.shared = engine.con, {"dialect": engine.dialect}  # type: ignore[attr-defined]
        if isinstance(other := self.engine(), duckdb.RelationEngine):
            # Only a relation's own queries can name it.
            self.stack.enter_context(other.stored())
        return other


def _needs_duckdb(source: Any) -> bool:
    return isinstance(source, Raw) or (isinstance(source, str) and not is_local(source, None))


def _in_duckdb(only_filters: bool) -> Any:
    from sqleval.engines.duckdb import DuckDBEngine
    from sqleval.engines.filtered import FilteredEngine

    return FilteredEngine if only_filters else DuckDBEngine


def _is_duckdb(con: Any) -> bool:
    """Returns whether `con` is a DuckDB connection, or the path or URL of a DuckDB database."""
    if isinstance(con, str | os.PathLike):
        text = str(con)
        is_path = not re.search(r"://|^\s*\w+\s*=|^\w\w+:.*@|\.sqlite3?$", text)
        return is_path or text.startswith("duckdb:")
    return library(con) == "duckdb"
