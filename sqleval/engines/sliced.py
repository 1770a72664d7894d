"""Runs a call on files that do not fit in memory.

If the positives do fit, Polars sorts those and reads the other rows in slices. That takes a plan
which otherwise only adds rows up by group. DuckDB runs any other plan, and spills to disk.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import polars as pl
from sqlglot import exp

from sqleval.compile.lazy.frames import AS_COMPILED, compiled
from sqleval.compile.sql.statements import render
from sqleval.engines.duckdb import DuckDBEngine
from sqleval.engines.process import reported
from sqleval.files.table import Table
from sqleval.ir.expressions import holds
from sqleval.ir.graph import Relation, Select, Source, Tuned
from sqleval.ir.passes import prune
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import planned, queries
from sqleval.planning.sweeps.strategies import PolarsStrategy, Strategy
from sqleval.progress import progress

# A positive takes this many bytes, with its share of a slice, and more for each of its columns.
BYTES_PER_POSITIVE, BYTES_PER_COLUMN = 120, 12
BYTES_PER_GROUP = 1000


class SlicedEngine(DuckDBEngine):
    def __init__(self, con: Any, files: Table, memory: int) -> None:
        super().__init__(con, files.sql, files.name, files.dtypes)
        self.files, self.memory = files, memory

    def strategy(self, inputs: Inputs) -> Strategy:
        sliced = replace(inputs, strategy=PolarsStrategy(sliced_rows=self.files.rows))
        if not (self.call.planner.needs_probe or self.moved):
            plans = filter(None, queries(sliced, planned(self.call.planner, sliced)))
            relations = [each for plan in dict.fromkeys(plans) for each in prune(plan)]
            if _streams(relations, inputs.keys) and self._fits(inputs, relations):
                return sliced.strategy
        return super().strategy(inputs)

    def _fits(self, inputs: Inputs, relations: Sequence[Relation]) -> bool:
        """Returns whether the sweeps and the groups fit in memory. It counts them if it must."""
        sweeps = [each for each in relations if isinstance(each, Tuned)]
        # A window over the sweep, as for an interval, sorts and copies all of its columns.
        windows = list(filter(_has_window, relations))
        columns = sum(len(each.columns) for each in (*sweeps, *windows, *windows))
        size = BYTES_PER_POSITIVE * len(sweeps) + BYTES_PER_COLUMN * columns
        if self.files.rows * (size + BYTES_PER_GROUP * bool(inputs.keys)) <= self.memory:
            return True
        rows = self.call.planner.observe(inputs).select("outcomes", {"outcome": "outcome"})
        groups = f"approx_count_distinct(hash({', '.join(rows.keys)}))" if rows.keys else "1"
        needed = f"count(*) FILTER (outcome) * {size} + {groups} * {BYTES_PER_GROUP}"
        return self._ask(f"SELECT {needed} FROM ({render(rows, 'duckdb')})") <= self.memory

    def fetch(self, *relations: Relation) -> Iterator[pl.DataFrame]:
        for relation in relations:
            if not any(isinstance(each, Tuned) for each in prune(relation)):
                yield from super().fetch(relation)
                continue
            (query,) = compiled(relation, rows="rescanned")({self.table: self.files.frame})
            with reported(), progress("Reading the files in slices"):
                result = query.collect(engine="streaming", optimizations=AS_COMPILED)
            yield result


def _has_window(relation: Relation) -> bool:
    return any(holds(node, exp.Window) for node in relation.columns.values())


def _streams(relations: Sequence[Relation], keys: Sequence[str]) -> bool:
    """Returns whether a plan ranks the rows, and otherwise only adds them up by some of `keys`."""
    rows: set[Relation] = set()
    is_ranked = False
    for each in relations:
        if isinstance(each, Source):
            rows.add(each)
        elif rows.isdisjoint(each.inputs):
            continue
        elif isinstance(each, Tuned) and each.sliced_rows is not None:
            is_ranked = True
        elif not isinstance(each, Select) or _has_window(each):
            return False
        elif each.group is None:
            rows.add(each)
        elif not set(each.group) <= set(keys):
            return False
    return is_ranked
