"""A strategy is an engine's plan for the steps that sort. Every strategy gives the same numbers.

The tuned ones rest on one fact: the negatives between two positives' scores can be merged into one
row of the tally, which is called a bucket.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, get_args

from sqlglot import exp

from sqleval.ir import stages
from sqleval.ir.expressions import Flag, call, column, guard, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Part, Reach, Relation, Running, Select, Tuned, TunedMethod, passed
from sqleval.ir.passes import rebuilt
from sqleval.planning.joins import DistributedJoins, HashJoins, Joins, as_windows
from sqleval.planning.sweeps import distributed_windows
from sqleval.planning.sweeps.distributed_windows import IS_FIRST, RANGE, range_of
from sqleval.planning.tables import SWEEP, TALLY

SIDES = (("pos", "tp", "fn"), ("neg", "fp", "tn"))
# A row takes these columns from its level's row of the sweep.
OF_A_LEVEL = {
    "level_precision": "tp / (tp + fp)",
    **{f"level_{name}": name for name in (*SIDES[0], *SIDES[1], "pos_influence", "neg_influence")},
}
DISTRIBUTED_DIALECTS = ("spark", "databricks", "trino", "athena", "bigquery")


@dataclass(frozen=True)
class Strategy:
    """The portable strategy tallies the rows and then takes running sums. It runs on any engine."""

    buckets: bool = False  # whether to merge negatives, which pays unless scores mostly repeat
    rereads: bool = False  # whether a second scan is cheaper than sorting the totals too
    # This says whether rows find their level's counts in the sweep of a second scan. If they do
    # not, they all pass through the sweep's windows, which sorts them more often.
    looks_up_levels: bool = True

    is_local: ClassVar[bool] = False  # In process, one more scan is cheap.
    scans_a_grid_once: ClassVar[bool] = True  # With two scans, DuckDB could store every row.
    audits_each_group: ClassVar[bool] = True
    joins: ClassVar[Joins] = Joins()

    def lean(self) -> "Strategy":
        """Returns this strategy without the scans that only save time."""
        return self if self.is_local else replace(self, rereads=False, looks_up_levels=False)

    def windows(self, stage: Select, tallied: bool = False) -> Relation:
        """Adapts a stage whose windows run over rows with a `score`. Here it needs no change."""
        return stage

    def beside_rows(self, totals: Select) -> Relation:
        """Returns the scored rows that `totals` adds up, each beside its group's totals."""
        return self.windows(as_windows(totals))

    def tally(self, rows: Relation) -> Relation:
        return rows.stage("sweep/tally")

    def running(self, tally: Relation, upward: Flag, is_bucketed: bool = False) -> Relation:
        """Turns a tally into a sweep.

        `upward` sums fn and tn from below. Weights need that, because a total minus a running sum
        can leave rounding error in place of zero.
        """
        running = SWEEP.checked(TALLY.checked(tally).stage("sweep/sweep", upward=upward))
        sweep = self.windows(running, tallied=not is_bucketed)
        if not is_bucketed:
            return sweep
        comment = "Of a bucket's negatives, only those at its own score tie with its positives."
        return sweep.add("ties", {"neg": "tied", "neg_square": "tied_square"}, comment=comment)

    def sweep(self, rows: Relation, weighted: Flag, is_needed: Expr | None = None) -> Relation:
        """Turns observations into a sweep, with a row for each distinct score.

        `is_needed` is a condition on a row of the sweep. If it is given, only the rows that meet it
        need be exact, and each run of other rows may be merged into its last.
        """
        return self.running(self.tally(_scored(rows)), weighted)

    def highest(self, rows: Relation, weighted: Flag, is_needed: Expr, reach: Reach) -> Relation:
        """Does what `sweep` does, given that no row which meets `is_needed` lies beyond `reach`."""
        return self.sweep(rows, weighted, is_needed)

    def compact(self, rows: Relation, extra: Mapping[str, Expr | str] = {}) -> Relation:
        """Returns the rows to bucket: these, or their tally if the engine should tally first."""
        return rows

    def with_highest(self, rows: Relation) -> Relation:
        """Adds `highest_score`, the highest score of each row's group."""
        return rows.add("highest", {"highest_score": "max(score) over ()"})

    def bucketed(
        self, rows: Relation, highest_of: Sequence[str] | None = None, every: Expr | bool = False
    ) -> Relation:
        """Sets each row's level to the score of the nearest positive at or below it.

        `highest_of` names columns that split a group into parts, whose highest scores are then
        levels too. If `every` also holds, each distinct score is a level.
        """
        marked = rows.add("highest_scores", {"is_highest": literal(False)})
        if highest_of is not None:
            marked = self.with_highest(rows.keyed([*rows.keys, *highest_of])).add(
                "highest_scores",
                {"is_highest": sql("$every or score = highest_score", every=every)},
            )
        buckets = marked.keyed(rows.keys).stage("sweep/buckets", in_ranges=RANGE in rows.keys)
        return _by_bucket(buckets)

    def ranking_tally(self, rows: Relation, extra: Mapping[str, Expr | str] = {}) -> Relation:
        """Returns a tally for ranking metrics, which need only the levels that hold a positive."""
        if not self.buckets:
            return rows.stage("sweep/tally", extra)
        if (parts := self.compact(rows, extra)) is not rows:
            extra = {name: _again(name, parts.columns[name]) for name in extra}
        return self.bucketed(parts).stage("sweep/tally", extra)

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        """Returns a sweep for ranking metrics. `totals` has each group's weight of each class."""
        return self.running(self.ranking_tally(rows), upward=False, is_bucketed=self.buckets)

    def threshold_sweep(self, rows: Relation, weighted: Flag, best_is_a_positive: Flag) -> Relation:
        """Returns a sweep for choosing a threshold.

        `best_is_a_positive` says that the best one must be a positive's score or the highest
        score, so that other rows may be merged.
        """
        if not self.buckets or best_is_a_positive is False:
            return self.sweep(rows, weighted)
        buckets = self.bucketed(
            _scored(self.compact(rows)), (), every=sql("not $x", x=best_is_a_positive)
        )
        return self.running(buckets.stage("sweep/tally"), weighted, is_bucketed=True)

    def placements(self, rows: Relation) -> Relation:
        """Adds DeLong's `placement` to scored rows: the share of the other class below each."""
        return self.windows(rows.stage("intervals/placements"))

    def leveled(self, rows: Relation) -> tuple[Relation, Relation]:
        """Returns scored rows with their `level`, and a ranking sweep with a row for each level."""
        leveled = self.bucketed(rows) if self.buckets else rows.add("levels", {"level": "score"})
        return leveled, self.running(leveled.stage("sweep/tally"), False, self.buckets)

    def with_level_counts(self, rows: Relation, on_a_grid: bool = False) -> Relation:
        """Adds to scored rows their level's counts and influences, as level_<name>, and
        `placement`.
        """
        if on_a_grid:
            leveled: Relation = rows.add("on_the_grid", {"score": "level"})
            sweep = self.running(leveled.stage("sweep/tally"), upward=False)
        else:
            leveled, sweep = self.leveled(rows)
        if self.looks_up_levels:
            levels = self._with_influences(sweep).select("levels", {"level": "score", **OF_A_LEVEL})
            found = self.joins.lookup(leveled, levels, ["level"])
        else:
            found = self._swept_in_place(leveled, self.buckets and not on_a_grid)
        return found.stage("intervals/looked_up")

    def _with_influences(self, sweep: Relation) -> Relation:
        return self.windows(sweep.stage("intervals/level_influences"))

    def _swept_in_place(self, rows: Relation, is_bucketed: bool) -> Relation:
        """Adds the columns OF_A_LEVEL to rows that have a `level`, with no second scan.

        One row of each level stands for it. That row takes the level's weight and the others take
        none, so the rows can be swept as a tally is. It then shares what it found with its level.
        """
        # A level lies within one range, so rows that lie together by range need not move.
        by_level = [*rows.keys, *([RANGE] if RANGE in rows.columns else []), "level"]
        tally = rows.stage("sweep/tally").columns.keys() - set(rows.keys)
        own = {name: f"own_{name}" for name in rows.columns if name in tally}
        saved = rows.add("saved", {copy: name for name, copy in own.items()}, keys=by_level)
        totals = as_windows(saved.stage("sweep/tally"))
        marked = totals.add("marked", {"stands_for_level": IS_FIRST})
        weights = {
            name: f"case when stands_for_level then {name} else 0 end"
            for name in own
            if name != "score"
        }
        sweep = self.running(marked.add("as_tally", weights, keys=rows.keys), False, is_bucketed)
        shared = {
            name: sql("max($x) over ()", x=guard("stands_for_level", sql(formula)))
            for name, formula in OF_A_LEVEL.items()
        }
        found = self._with_influences(sweep).add("levels", shared, keys=by_level)
        return found.select("restored", passed([*rows.columns, *shared]) | own, keys=rows.keys)


@dataclass(frozen=True)
class DistributedStrategy(Strategy):
    """On a distributed engine, every window runs within ranges of scores."""

    buckets: bool = True
    # If scores may repeat, they are tallied first. Otherwise a large tie would all go to one task.
    repeats: bool = True
    retallies: bool = False  # whether a second scan gives the ranges' totals
    joins = DistributedJoins()

    def lean(self) -> Strategy:
        return replace(self, rereads=False, looks_up_levels=False, retallies=False)

    def windows(self, stage: Select, tallied: bool = False) -> Relation:
        return distributed_windows.within_ranges(stage, tallied and self.retallies)

    def compact(self, rows: Relation, extra: Mapping[str, Expr | str] = {}) -> Relation:
        return rows.stage("sweep/tally", extra) if self.repeats else rows

    def bucketed(
        self, rows: Relation, highest_of: Sequence[str] | None = None, every: Expr | bool = False
    ) -> Relation:
        ranged = rows.add("ranged", {RANGE: range_of("score")}).keyed([*rows.keys, RANGE])
        return super().bucketed(ranged, highest_of, every).keyed(rows.keys)


@dataclass(frozen=True)
class PostgresStrategy(Strategy):
    """PostgreSQL sorts slowly, so a first scan sorts the positives alone, into an array to search.

    Both scans must give the same rows. Groups would each need an array, so they are sorted.
    """

    buckets: bool = True

    def lean(self) -> Strategy:
        """PostgreSQL stores a stage that is read twice, so it has no scans to save."""
        return self

    def bucketed(
        self, rows: Relation, highest_of: Sequence[str] | None = None, every: Expr | bool = False
    ) -> Relation:
        if rows.keys or highest_of is not None:
            return super().bucketed(rows, highest_of, every)
        # A stage that is read twice would be stored, and one with a fence is not run in parallel.
        again = rebuilt(rows, lambda _, x: replace(x, fenced=False) if isinstance(x, Select) else x)
        arrays = dict.fromkeys(("edges", "same_edges"), call("sorted_array", column("score")))
        edges = again.select("edges", arrays, where="y and score is not null", group=())
        found = call("at_or_below", *map(column, ("score", *arrays)))
        bucket = {"bucket": sql("coalesce($x, '-inf'::double)", x=found)}
        searched = replace(rows.join(edges), is_scalar=True).add("buckets", bucket, fenced=True)
        return _by_bucket(searched)


@dataclass(frozen=True)
class DuckDBStrategy(Strategy):
    """In DuckDB a second scan and a join are cheap, and each scan gives the same rows."""

    rereads: bool = True
    is_local = True
    joins = HashJoins()

    def sweep(self, rows: Relation, weighted: Flag, is_needed: Expr | None = None) -> Relation:
        """Sweeps coarse ranges first, and then sorts only the few ranges that meet `is_needed`."""
        if is_needed is None or not self.buckets:
            return super().sweep(rows, weighted)
        # Each group has its own ranges, so wider ones keep their number down.
        ranged = _scored(rows).add("ranged", {RANGE: range_of("score", 6 if rows.keys else 10)})
        coarse = ranged.add("coarse", {"level": RANGE}).stage("sweep/tally", {"low": "min(score)"})
        ranges = self.running(coarse, weighted).select(
            "ranges", {RANGE: "score", "range_low": "low", "is_touched": is_needed}
        )
        opened = ranged.join(ranges, on=(*rows.keys, RANGE)).stage("sweep/opened")
        return self.running(self.tally(opened), weighted)

    def beside_rows(self, totals: Select) -> Relation:
        rows = totals.inputs[0].without(totals.columns.keys() - set(totals.keys))
        return self.joins.lookup(rows, totals, ())

    def with_highest(self, rows: Relation) -> Relation:
        return rows.join(
            rows.select("highest", {"highest_score": "max(score)"}, group=()), on=rows.keys
        )

    def _can_rank(self, rows: Relation) -> bool:
        """Tells whether ranks can replace running sums, which needs every row to weigh the same."""
        return self.buckets and rows.is_constant("weight")

    def placements(self, rows: Relation) -> Relation:
        if self._can_rank(rows):
            of_class = {f"class_{name}": name for name in ("midrank", "n_ranked")}
            in_class = rows.keyed([*rows.keys, "y"]).stage("intervals/midranks")
            both = in_class.select("in_class", passed(rows.columns) | of_class, keys=rows.keys)
            placed: Relation = both.stage("intervals/midranks").stage("intervals/ranked_placements")
        else:
            placed = self.with_level_counts(rows)
        return placed

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        if not self._can_rank(rows):
            return super().ranking_sweep(rows, totals)
        return self.by_ranks(rows, totals)

    def ranks(self, rows: Relation) -> Relation:
        return rows.stage("sweep/ranks")

    def by_ranks(self, rows: Relation, totals: Relation) -> Relation:
        """Returns the ranking sweep of rows that each weigh 1."""
        ranked = self.ranks(rows).stage("sweep/ranks_tally")
        sweep = ranked.join(totals, on=rows.keys).stage("sweep/ranks_sweep")
        squares = {f"{name}_square": name for side in SIDES for name in side}
        return SWEEP.checked(sweep.add("squares", squares))


@dataclass(frozen=True)
class PolarsStrategy(DuckDBStrategy):
    """In Polars the rows are sorted as bare integers, and searched. See compile/lazy/tuned.py."""

    buckets: bool = True
    sliced_rows: int | None = None  # This is the size of a source that must be read in slices.

    scans_a_grid_once = False
    # Python refuses the whole call, so one audit of all the rows is enough, and is far cheaper.
    audits_each_group = False

    def tally(self, rows: Relation) -> Relation:
        if not rows.is_constant("weight") or not rows.is_constant("cost"):
            return super().tally(rows)
        counts = _tuned("counted", rows, ["level", "pos", "neg"], ["y", "level"])
        return super().tally(counts.add("squares", {"pos_square": "pos", "neg_square": "neg"}))

    def sweep(self, rows: Relation, weighted: Flag, is_needed: Expr | None = None) -> Relation:
        if is_needed is None or rows.keys:
            return _searched(rows, "every", weighted is True)
        return super().sweep(rows, weighted, is_needed)

    def highest(self, rows: Relation, weighted: Flag, is_needed: Expr, reach: Reach) -> Relation:
        return _searched(rows, "every", weighted is True, reach)

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        return _searched(rows, "positive", False, sliced_rows=self.sliced_rows)

    def threshold_sweep(self, rows: Relation, weighted: Flag, best_is_a_positive: Flag) -> Relation:
        return _searched(
            rows, "positive_or_highest" if best_is_a_positive else "every", weighted is True
        )

    def placements(self, rows: Relation) -> Relation:
        return _each_row("placements", rows, "placement")

    def leveled(self, rows: Relation) -> tuple[Relation, Relation]:
        leveled = _each_row("buckets", rows, "bucket").add("levels", {"level": "bucket"})
        return leveled, _searched(rows, "positive", False)


def _each_row(method: TunedMethod, rows: Relation, added: str) -> Relation:
    """Adds the column `added` to scored rows, by a tuned step.

    The columns of rows/classes.sql are dropped for the sort, and computed again after it.
    """
    rows = rows.without(stages.load("stages/rows/classes").columns)
    needs = ["y", "score"]
    if not rows.is_constant("weight"):
        needs.append("weight")
    return _tuned(method, rows, [*rows.columns, added], needs).stage("rows/classes")


def _by_bucket(rows: Relation) -> Relation:
    """Takes each row's `bucket` as its level, and marks the negatives that tie with it."""
    return rows.stage("sweep/levels", {"level": "bucket"})


def _scored(rows: Relation) -> Relation:
    return rows.add("scored", where="score is not null")


def _again(name: str, aggregate: Expr) -> Expr:
    """Returns the aggregate that combines a column of partial sums, minima or maxima."""
    function = aggregate.this if isinstance(aggregate, exp.Filter) else aggregate
    return type(function)(this=column(name))


def _searched(
    rows: Relation,
    scores: Literal["positive", "positive_or_highest", "every"],
    upward: bool,
    reach: Reach | None = None,
    sliced_rows: int | None = None,
) -> Relation:
    """Builds a sweep from the running sums of the tuned step for Polars."""
    amounts = {"": "weight", "_square": "square", "_cases": "cases", "_cost": "cost"}
    sums, columns = {}, {"score": "score"}
    for end, name in amounts.items():
        amount = None if rows.is_constant(name) and name != "cost" else name
        for side, flagged, rest in SIDES:
            stem = f"{side}_{amount or 'rows'}"
            for part in get_args(Part):
                sums[f"{stem}_{part}"] = Running(side == "pos", amount, part)
            columns[side + end] = f"{stem}_at"
            columns[flagged + end] = f"{stem}_from"
            is_summed = upward or amount == "cost"
            columns[rest + end] = f"{stem}_below" if is_summed else f"{stem}_all - {stem}_from"
    plan = _tuned("searched", rows, ["score", *sums], ["y", "score"])
    searched = replace(plan, sums=sums, scores=scores, reach=reach, sliced_rows=sliced_rows)
    return SWEEP.checked(searched.select("sweep", columns))


def _tuned(
    method: TunedMethod,
    rows: Relation,
    columns: list[str],
    needs: list[str],
) -> Tuned:
    offered = passed([*rows.keys, *columns])
    return Tuned(method, offered, (rows,), rows.keys, method, frozenset(needs))


PORTABLE = Strategy()


def choose(dialect: str, local: bool, repeats: bool | None = None) -> Strategy:
    """Returns the strategy for an engine. `repeats` says whether most scores repeat, if known."""
    if dialect == "polars":
        return PolarsStrategy()
    if local:
        return DuckDBStrategy(buckets=not repeats)
    if dialect in DISTRIBUTED_DIALECTS:
        may_repeat, scans = repeats is not False, dialect in ("spark", "databricks")
        return DistributedStrategy(
            repeats=may_repeat, rereads=scans and may_repeat, retallies=scans
        )
    buckets = not repeats and dialect in ("duckdb", "postgres", "clickhouse")
    return Strategy(buckets, rereads=buckets and dialect == "clickhouse")
