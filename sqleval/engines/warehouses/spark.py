"""A SparkSession, and its DataFrames."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from uuid import uuid4

import polars as pl

from sqleval.engines import process
from sqleval.engines.warehouses import types
from sqleval.engines.warehouses.base import Warehouse, reported

PASSES = "spark.sql.analyzer.maxIterations"


class Spark(Warehouse):
    methods = ("sql",)

    def schema(self, sql: str) -> dict[str, Any]:
        return {name: types.named(kind) for name, kind in self.con.sql(sql).dtypes}

    def frame(self, sql: str) -> pl.DataFrame:
        with self._patient():
            analyzed = self.con.sql(sql)
        frame = pl.DataFrame(analyzed.toArrow())
        times = pl.selectors.datetime(time_zone="*")
        if frame.select(times).width:
            zone = self.con.conf.get("spark.sql.session.timeZone")
            with suppress(pl.exceptions.ComputeError):  # Java has names that Polars lacks
                frame = frame.with_columns(times.dt.convert_time_zone(zone))
        return frame

    @contextmanager
    def _patient(self) -> Iterator[None]:
        """The analyzer takes a pass or more for each CTE, and by default gives up after 100."""
        conf = self.con.conf
        with process.turn(id(self.con)), ExitStack() as undo:
            with suppress(Exception):  # a managed session may not allow it
                before = conf.get(PASSES, None)
                conf.set(PASSES, max(int(before or 0), 1000))
                undo.callback(lambda: conf.set(PASSES, before) if before else conf.unset(PASSES))
            yield


@contextmanager
def registered(frame: Any) -> Iterator[str]:
    """The name of a temporary view of the frame."""
    name = f"sqleval_{uuid4().hex}"
    # Dropping a view uncaches its plan, so the view must not have the frame's own.
    reported("Cannot read the frame", lambda: frame.where("true").createTempView(name))
    try:
        yield name
    finally:
        with suppress(Exception):  # a session that is lost has no views
            frame.sparkSession.catalog.dropTempView(name)
