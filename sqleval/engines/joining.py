"""Makes an engine's source the result of a join, and leaves it the checks on that join."""

from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from sqleval.compile.lazy import joins as lazy_joins
from sqleval.compile.lazy.frames import AS_COMPILED
from sqleval.compile.sql import joins
from sqleval.engines import frames, join_times
from sqleval.engines.base import Engine, JoinAudit
from sqleval.engines.duckdb import DuckDBEngine
from sqleval.engines.frames import Roles
from sqleval.engines.polars import PolarsEngine
from sqleval.engines.process import reported
from sqleval.errors import Error, listed, suggest
from sqleval.files.table import caseless
from sqleval.ir.graph import Extended, Relation, Source, passed
from sqleval.planning.inputs import joined_models
from sqleval.planning.inputs.joined_labels import AUDITED, MICROSECOND, LabelJoin, LateLabels
from sqleval.planning.inputs.joined_models import LongModels, ModelJoin

FEW_OUTCOMES = 50
MOST_SUGGESTED = 100  # An error looks for a misspelt model among this many.


def with_labels(
    engine: Engine, other: Engine, spec: LateLabels, wanted: Roles, match_case: Any, is_audit: bool
) -> None:
    """Replaces the source of `engine` with its join to the outcomes, the source of `other`.

    Both are open in the same database or library. `wanted` has the columns that are read of the
    result. If `is_audit`, immature rows are kept.
    """
    tables = _table(engine, engine), _table(engine, other)
    join = LabelJoin.of(spec, tables, engine.column, other.column, match_case)
    join_times.require_alike_zones(join, engine, other)
    cutoff, outcomes = join_times.cutoff(engine, join), _computed_once(engine, join.outcomes())
    join = replace(join, cutoff=cutoff, held=outcomes)
    # The outcomes' label takes the place of any that the predictions have.
    replaced = [name for name in engine.kinds if caseless(name) == caseless(spec.name)]
    kept = tuple(name for name in _columns(engine, tables[0]) if name not in replaced)
    options = {"kept": kept if replaced else None, "is_sparse": _is_sparse(engine, join)}
    audited = _extended(engine, replace(join.audited(), **options))  # type: ignore[arg-type]
    counts = join.counts(audited)
    if isinstance(engine, PolarsEngine):  # One pass over the join gives its rows and its audit.
        rows = engine.frames[audited] = engine.frames[audited].cache()
        if not is_audit:
            rows = rows.filter(AUDITED["is_kept"]).drop(*AUDITED.values(), *spec.identity.values())
        own, found = _collected(frames.narrowed(rows, wanted), engine.lazy(counts))
        engine.read_from(own)
        counts = _as_source(engine, counts, found)
    elif is_audit:
        engine.table = audited
    else:
        engine.table = _extended(engine, replace(join.labeled(), **options))  # type: ignore[arg-type]
    _retype(engine, {name: x for name, x in engine.dtypes.items() if name not in replaced})
    engine.joins = (*engine.joins, *other.joins, partial(_label_audit, engine, join, counts))


def with_models(engine: Engine, spec: LongModels, wanted: Roles) -> None:
    """Replaces the source of `engine` with its first model's rows, and each model's scores."""
    taken = {caseless(name) for name in engine.kinds}
    for name in (name for name in spec.models if caseless(name) in taken):
        raise Error(
            f'The scores of the model "{name}" need a column of that name, and {engine.name} has '
            "one already. Rename the column, or the model."
        )
    table = _table(engine, engine)
    pairs = ModelJoin.each(spec, table, engine.column)
    for join in pairs:
        scores = _computed_once(engine, join.scores())
        table = _extended(engine, join.extended(table, scores))
        engine.joins = (*engine.joins, partial(_model_audit, engine, join, scores))
    if isinstance(engine, PolarsEngine):
        engine.read_from(*_collected(frames.narrowed(engine.frames[table], wanted)))
    else:
        engine.table = table
    score_type = engine.dtypes.get(pairs[0].score.name)
    _retype(
        engine, {**engine.dtypes, **dict.fromkeys(spec.models if score_type else (), score_type)}
    )


def _is_sparse(engine: Engine, join: LabelJoin) -> bool:
    """DuckDB's ASOF JOIN sorts, so it is slower than a hash join unless some key is busy."""
    if engine.dialect != "duckdb" or not join.outcome_time:
        return False
    return _counted(engine, join.busiest())[0]["size"] <= FEW_OUTCOMES


def _table(engine: Engine, owner: Engine) -> str:
    """Returns the name by which `engine` reads the source of `owner`."""
    if isinstance(engine, PolarsEngine) and isinstance(owner, PolarsEngine):
        return engine.with_table(owner.frame)
    return owner.table


def _columns(engine: Engine, table: str) -> list[str]:
    if isinstance(engine, PolarsEngine):
        return engine.frames[table].collect_schema().names()
    return list(engine.kinds)


def _extended(engine: Engine, rows: Extended) -> str:
    """Returns the name by which the engine reads a join: a lazy frame's, or a subquery."""
    if not isinstance(engine, PolarsEngine):
        return joins.table_sql(rows, engine.dialect)
    with reported():
        return engine.with_table(lazy_joins.extended(rows, engine.frames))


def _collected(*queries: pl.LazyFrame) -> list[pl.DataFrame]:
    with reported():
        return pl.collect_all(queries, engine="streaming", optimizations=AS_COMPILED)


def _as_source(engine: PolarsEngine, rows: Relation, found: pl.DataFrame) -> Source:
    """Returns a relation that reads what was `found` of these rows."""
    return Source(rows.name, passed(rows.columns), (), rows.keys, engine.with_table(found.lazy()))


def _computed_once(engine: Engine, rows: Relation) -> Relation:
    """Polars holds the rows, so that the join and its audit share the work."""
    if not isinstance(engine, PolarsEngine):
        return rows
    return _as_source(engine, rows, *_collected(engine.lazy(rows)))


def _retype(engine: Engine, known: dict[str, Any]) -> None:
    """Has the engine learn the types of its new source. The `known` columns keep theirs."""
    if isinstance(engine, PolarsEngine):
        engine.dtypes = {**engine.frame.collect_schema(), **known}
    elif isinstance(engine, DuckDBEngine) and engine.dtypes:
        engine.dtypes = {**engine.polars_schema(), **known}
    else:
        engine.dtypes = {}
    vars(engine).pop("kinds", None)


def _counted(engine: Engine, *relations: Relation) -> list[dict[str, int]]:
    """Runs relations that each give one row of counts."""
    rows = (frame.row(0, named=True) for frame in engine.fetch(*relations))
    return [{name: int(count) for name, count in row.items()} for row in rows]


def _spelled(names: list[str], values: list[Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in zip(names, values, strict=True))


def _label_audit(engine: Engine, join: LabelJoin, counts: Relation) -> JoinAudit:
    """Counts what became of the predictions, or raises if outcomes conflict or no key matches."""
    ours, theirs = _counted(engine, counts, join.known())
    keys = [key.name for key, _ in join.keys]
    if theirs["conflicts"]:
        raise _conflict(engine, join, theirs["conflicts"])
    if ours["n"] and theirs["outcomes"] and not ours["matched"] and not _has_match(engine, join):
        raise Error(
            f"No prediction matches an outcome on {listed(keys)}. Check that both "
            "tables spell their keys alike: 007 is not 7."
        )
    doubts = []
    if ours["rescored"] and not join.outcome_time:
        doubts.append(
            f"{ours['rescored']:,} keys that have an outcome were scored at several times. All of "
            "a key's predictions get its one label, whenever the outcome came. To label each by "
            "what followed it, pass outcome_time and within."
        )
    if (within := join.spec.within) and join.spec.wait and join.spec.wait.length < within:
        doubts.append(
            "wait is shorter than within, so recent predictions are labelled while their windows "
            "are still open, and some of their outcomes are yet to come. Leave wait out."
        )
    if ours["n"] and not theirs["outcomes"]:
        doubts.append("The table of outcomes has no rows.")
    orphans = theirs["outcomes"] - ours["matched"]
    return JoinAudit(ours | {"duplicates": theirs["duplicates"], "orphans": orphans}, doubts)


def _has_match(engine: Engine, join: LabelJoin) -> bool:
    """Returns whether any key matches, given that no outcome lies in a window."""
    if not join.outcome_time:
        return False
    by_key = join.without_window()
    audited = _extended(engine, replace(by_key.audited(), kept=()))
    return bool(_counted(engine, by_key.counts(audited))[0]["matched"])


def _conflict(engine: Engine, join: LabelJoin, count: int) -> Error:
    *key, one, other = next(engine.fetch(join.conflict())).row(0)
    names, unit = [theirs.name for _, theirs in join.keys], "key"
    if join.outcome_time:
        names, unit = [*names, join.outcome_time.name], "key and time"
        key[-1] = str(join_times.EPOCH + int(key[-1]) * MICROSECOND)
    more = f" So do {count - 1:,} more keys." if count > 1 else ""
    advice = (
        "" if join.outcome_time else " If they are events, pass outcome_time and within instead."
    )
    return Error(
        f"The outcomes conflict: {_spelled(names, key)} has both {one!r} and {other!r} for "
        f'"{join.spec.name}".{more} Keep one outcome for each {unit}, such as the latest.{advice}'
    )


def _model_audit(engine: Engine, join: ModelJoin, scores: Relation) -> JoinAudit:
    """Raises if a model has no rows or scores a key twice, and tells of the rows left out."""
    (counts,) = _counted(engine, joined_models.counts(scores))
    for name, rows in ((join.first, counts["firsts"]), (join.other, counts["others"])):
        if not rows:
            known = next(engine.fetch(join.names(MOST_SUGGESTED)))["model"].drop_nulls().sort()
            raise Error(f'No row has "{name}" in "{join.model.name}". {suggest(name, known)}')
    keys = [key.name for key in join.keys]
    if counts["repeated"]:
        *key, firsts = next(engine.fetch(joined_models.repeat(scores))).row(0)
        more = f" So have {counts['repeated'] - 1:,} more keys." * (counts["repeated"] > 1)
        raise Error(
            f'The model "{join.first if firsts > 1 else join.other}" has two scores for '
            f"{_spelled(keys, key)}.{more} Keep one row for each. Or widen the key of join_models "
            "(on, or --model-on) by what tells the rows apart, such as the time of the score."
        )
    if not counts["unpaired"] or join.other == join.first:
        return JoinAudit({}, [])
    unpaired = (
        f'{counts["unpaired"]:,} of {counts["others"]:,} rows of "{join.other}" match no row of '
        f'"{join.first}" on {listed(keys)}, and were left out.'
    )
    return JoinAudit({}, [unpaired])
