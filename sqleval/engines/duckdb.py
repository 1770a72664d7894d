"""Runs relations in DuckDB."""

import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self
from uuid import uuid4

import duckdb
import polars as pl

from sqleval.arguments import Name
from sqleval.compile.sql.names import bracketed
from sqleval.compile.sql.statements import render
from sqleval.engines.base import Engine, copied, kind_of, kind_of_lists
from sqleval.engines.user_sql import UserSQL, may_vary
from sqleval.errors import EngineError, Error
from sqleval.files.table import identifier, literal
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Column, Inputs, Kind
from sqleval.planning.plan import planned
from sqleval.planning.sweeps.strategies import Strategy, choose

KINDS: dict[str, Kind] = {
    "boolean": "bool",
    "decimal": "decimal",
    "double": "float",
    "float": "float32",
    "varchar": "text",
    "enum": "text",
    "null": "float",
}
# These operators of a plan give the same rows again, unless they sample or call random().
STEADY = "(PARQUET|PANDAS)_SCAN|READ_(PARQUET|CSV).*|RANGE|FILTER|HASH_JOIN|UNION"


class DuckDBEngine(Engine):
    dialect = "duckdb"
    local = True

    def __init__(self, con: Any, table: str, name: str, dtypes: Mapping[str, Any] = {}) -> None:
        """Opens a FROM clause. For a frame or a file, `dtypes` are its types in Polars."""
        self.con, self.table, self.name, self.dtypes = con, table, name, dtypes
        self.moved: dict[str, str] = {}  # These columns were renamed, as DuckDB ignores case.
        self.zone: str | None = None  # The user's SQL needs the session in this time zone.
        self.copy: str | None = None  # This temporary table holds a source that may vary.

    def prepared_for(self, call: Call) -> Self:
        self.call = call
        if self.dtypes:
            user_sql = UserSQL(call, self.dtypes, self.name)
            user_sql.refuse_order_of_categories()
            self.table, self.moved = user_sql.renamed(self.table)
            self.zone = user_sql.zone()
        return self

    @contextmanager
    def snapshot(self) -> Iterator[Self]:
        with ExitStack() as undo:
            before = self._ask("SELECT current_setting('TimeZone')") if self.zone else None
            if self.zone != before:
                # An error would abort the transaction before we could restore the zone.
                if self._in_transaction():
                    raise Error(f"In a transaction, first run SET TimeZone = {literal(self.zone)}.")
                self._ask(f"SET TimeZone = {literal(self.zone)}")
                undo.callback(_clean_up, self.con, f"SET TimeZone = {literal(before)}")
            if self._needs_transaction():
                self._ask("BEGIN")
                undo.callback(_clean_up, self.con, "COMMIT", "ROLLBACK")
            try:
                yield self
            finally:
                if self.copy:
                    _clean_up(self.con, f"DROP TABLE {self.copy}")

    def _needs_transaction(self) -> bool:
        return not (self.dtypes or self._in_transaction())

    def _in_transaction(self) -> bool:
        """Returns whether a transaction is open, without trying BEGIN, which would abort one.

        Outside a transaction, each statement gets a new transaction ID.
        """
        return self._ask("SELECT txid_current()") == self._ask("SELECT txid_current()")

    def repeatable(self, inputs: Inputs) -> Inputs:
        """Copies the rows to a temporary table, unless they are sure to be the same each time.

        A join's rows are copied too, as each reading would otherwise join them again.
        """
        if not self.copy and (self.call.sql or self.joins or not self.dtypes):
            rows = render(inputs.source(), "duckdb")
            with reported(rows):
                # This only binds the query. A mistake in one that is run would abort a transaction.
                self.con.sql(rows)
            needs_copy = self.joins or any(map(may_vary, self.call.sql))
            if needs_copy or not (self.dtypes or self.is_steady(inputs)):
                self.copy = f"sqleval_{uuid4().hex}"
                self._run(f"CREATE TEMPORARY TABLE {self.copy} AS {rows}", self.con.sql)
        return copied(inputs, self.copy) if self.copy else inputs

    def is_steady(self, inputs: Inputs) -> bool:
        """Returns whether a table, view or query is sure to give the same rows twice.

        A plan hides what a projection computes. But a filter on every column sinks below each
        projection that is not volatile.
        """
        plan = self.plan(inputs)
        steps = dropwhile(lambda step: step == "PROJECTION", re.findall(r'"name": "(.*?)"', plan))
        repeatable = self.repeatable_steps(inputs)
        known = all(re.fullmatch(repeatable, step) for step in steps)
        return known and not ("Sample Method" in plan or may_vary(plan))

    @contextmanager
    def stored(self) -> Iterator[Self]:
        """Replaces the source with a temporary table of its rows, until the block ends."""
        source, self.table = self.table, f"sqleval_{uuid4().hex}"
        self._ask(f"CREATE TEMPORARY TABLE {self.table} AS FROM {source}")
        try:
            yield self
        finally:
            _clean_up(self.con, f"DROP TABLE {self.table}")

    def plan(self, inputs: Inputs) -> str:
        """Returns the plan, as JSON, of a filter on every column of the inputs."""
        rows = render(inputs.source(), "duckdb")
        query = f"SELECT 1 FROM ({rows}) WHERE hash({', '.join(inputs.columns)}) = 0"
        return str(self._ask(f"EXPLAIN (FORMAT JSON) {query}"))

    def strategy(self, inputs: Inputs) -> Strategy:
        """Chooses to tally first only if the scores repeat, as that is otherwise slow.

        The first rows can mislead, so repeats among them are confirmed on all the rows.
        """
        if repeats := bool(inputs.scores) and self.starts_with_repeats(inputs):
            key_columns = ", ".join([*inputs.keys, *inputs.split_keys, inputs.model_aliases[0]])
            rows = render(inputs.source(), "duckdb")
            repeats = self._ask(
                f"SELECT approx_count_distinct(hash({key_columns})) < count(*) / 20 FROM ({rows})"
            )
        return choose("duckdb", True, repeats)

    def repeatable_steps(self, inputs: Inputs) -> str:
        """Returns a pattern for the operators of a plan that give the same rows each time."""
        return f"{STEADY}|SEQ_SCAN"

    def _ask(self, sql: str) -> Any:
        """Runs a statement, and returns the last value of its last row, if there is one."""

        def fetched(sql: str) -> list[Any]:
            answer = self.con.sql(sql)
            return [] if answer is None else answer.fetchall()

        rows = self._run(sql, fetched)
        return rows[-1][-1] if rows else None

    def describe(self, expression: str | None = None) -> dict[str, Kind]:
        if self.dtypes and not expression:
            return {name: kind_of(dtype) for name, dtype in self.dtypes.items()}
        with reported():
            columns = bracketed(expression) if expression else "*"
            bound = self.con.sql(f"SELECT {columns} FROM {self.table}")
        return dict(zip(bound.columns, map(_kind, bound.types), strict=True))

    def polars_schema(self) -> pl.Schema:
        with reported():
            return _as_polars(self.con.sql(f"FROM {self.table} LIMIT 0")).schema

    def column(self, name: Name) -> Column:
        column = super().column(name)
        return column if column.sql else replace(column, stored=self.moved.get(column.name))

    def fetch(self, *relations: Relation) -> Iterator[pl.DataFrame]:
        for relation in relations:
            # Reading a frame, a file or a copy again costs less than storing its rows.
            sql = render(relation, "duckdb", rescan=bool(self.dtypes or self.copy))
            yield self._run(sql, lambda sql: _as_polars(self.con.sql(sql)))

    def _run(self, sql: str, act: Callable[[str], Any]) -> Any:
        # The query runs in another thread, because DuckDB can miss Ctrl-C while it holds this one.
        with reported(sql), ThreadPoolExecutor(1) as thread:
            query = thread.submit(act, sql)
            try:
                while not wait([query], timeout=0.1).done:
                    pass
            except KeyboardInterrupt:
                self.con.interrupt()
                raise
            return query.result()


class RelationEngine(DuckDBEngine):
    """Runs on a DuckDB relation, with no transaction, as it cannot roll back after an error."""

    def _needs_transaction(self) -> bool:
        return False

    def repeatable_steps(self, inputs: Inputs) -> str:
        """Counts a table scan only for a call of one query, as no transaction holds it still."""
        one_query = len(self.call.models) == 1 and planned(self.call.planner, inputs).rows is None
        return super().repeatable_steps(inputs) if one_query else STEADY


def _kind(type: Any) -> Kind:
    if type.id in ("list", "array"):
        return kind_of_lists(_kind(type.children[0][1]))
    return "int" if type.id.endswith(("int", "integer")) else KINDS.get(type.id, "other")


def _as_polars(result: Any) -> pl.DataFrame:
    """Fetches a result as a Polars frame. An enum keeps its order.

    Polars has no intervals, so they come over as durations in microseconds.
    """
    kinds = dict(zip(result.columns, result.types, strict=True))
    casts: dict[Any, Any] = {}
    for name, kind in kinds.items():
        if kind.id == "interval":
            result = result.project(f"* REPLACE (epoch_us({name}) AS {name})")
            casts[name] = pl.Duration
        elif kind.id == "enum":
            casts[name] = pl.Enum(dict(kind.children)["values"])
    return result.pl().cast(casts) if casts else result.pl()


def _clean_up(con: Any, *attempts: str) -> None:
    """Runs the first statement that works, and raises nothing if none does.

    After an error they may all fail, and that earlier error is the one to show.
    """
    for sql in attempts:
        with suppress(duckdb.Error):
            con.sql(sql)
            return


@contextmanager
def reported(sql: str | None = None) -> Iterator[None]:
    """Turns DuckDB's failure inside the block into an EngineError that carries `sql`."""
    try:
        yield
    except (duckdb.Error, pl.exceptions.PolarsError, UnicodeDecodeError) as error:
        summary = str(error).split("\n\n")[0]
        if any(
            sign in summary
            for sign in ("No space left", "max_temp_directory_size", "File too large")
        ):
            summary = "the disk is full. Free some space, or set TMPDIR to a larger disk."
        elif isinstance(error, duckdb.OutOfMemoryException):
            summary = "it ran out of memory. Raise memory_limit, or use approximate=True."
        raise EngineError(f"DuckDB could not run this: {summary}", sql) from error


@contextmanager
def private(scratch: Path, memory: str | None, database: Path | None = None) -> Iterator[Any]:
    """Opens a connection of our own, which spills into `scratch` and only reads `database`."""
    if database and not database.is_file():
        raise Error(f"No database file {database}.")
    with reported():
        con = duckdb.connect(config={"temp_directory": str(scratch / "spill")})
    with con:
        with reported():
            con.execute("SET enable_progress_bar = false; SET preserve_insertion_order = false")
            if memory:
                con.execute("SET memory_limit = ?", [memory])
            if database:
                _attach(con, database)
        yield con


def _attach(con: Any, database: Path) -> None:
    """Attaches a database under its file's name, unless that is reserved or would hide a schema."""
    attach = f"ATTACH {literal(database)} AS "
    name = f"sqleval_{uuid4().hex}"
    con.execute(f"{attach}{name} (READ_ONLY)")
    schemas = con.sql("SELECT catalog_name, schema_name FROM information_schema.schemata")
    if database.stem.lower() not in {part.lower() for row in schemas.fetchall() for part in row}:
        con.execute(f"DETACH {name}; {attach}{identifier(database.stem)} (READ_ONLY)")
        name = identifier(database.stem)
    con.execute(f"USE {name}")


@contextmanager
def registered(con: Any, frame: pl.LazyFrame, name: str) -> Iterator[None]:
    """Registers the frame as a temporary view, until the block ends."""
    narrow = {pl.Float16: pl.Float32, pl.Null: pl.Float64, pl.Categorical: pl.String}
    with reported():
        halves = [
            key for key, dtype in frame.collect_schema().items() if kind_of(dtype) == "list16"
        ]
        frame = frame.cast(dict.fromkeys(halves, pl.List(pl.Float32)))
        rows = frame.cast(narrow).collect()  # type: ignore[arg-type]
        for span in rows.select(pl.selectors.duration("ns")):
            if (span.alias("").to_physical() % 1000 != 0).any():
                raise Error(f'DuckDB would drop the nanoseconds of "{span.name}". Round it first.')
        con.register(name, rows.to_arrow())
    try:
        yield
    finally:
        with suppress(duckdb.TransactionException):  # The transaction's rollback drops the view.
            con.unregister(name)


@contextmanager
def over_relation(relation: Any) -> Iterator[Engine]:
    name = f"sqleval_{uuid4().hex}"
    # A relation does not give its connection away, so its queries cannot be interrupted.
    con = SimpleNamespace(sql=lambda sql: relation.query(name, sql), interrupt=lambda: None)
    try:
        yield RelationEngine(con, name, "the relation")
    finally:
        _clean_up(con, f"DROP VIEW IF EXISTS {name}")
