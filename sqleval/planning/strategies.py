"""The plans for the steps that sort. Every strategy gives the same numbers."""

from dataclasses import dataclass, replace
from typing import ClassVar

from sqleval.ir.expressions import Flag
from sqleval.ir.graph import Relation, Running, Select, Tuned, passed
from sqleval.planning import shared_windows

SIDES = (("pos", "tp", "fn"), ("neg", "fp", "tn"))


@dataclass(frozen=True)
class Strategy:
    """The portable plan: a tally, then running sums. It reads the source once, on any engine."""

    scans_once: ClassVar[bool] = True
    scans_a_grid_once: ClassVar[bool] = True  # or DuckDB could store every row
    audits_each_group: ClassVar[bool] = True

    def windows(self, stage: Select, tallied: bool = False) -> Relation:
        """A stage that has windows over rows with a `score`, as it should run."""
        return stage

    def tally(self, rows: Relation) -> Relation:
        return rows.stage("sweep/tally")

    def running(self, tally: Relation, upward: Flag) -> Relation:
        """Where sums round, total minus running leaves dust for zero, so `upward` sums the rest."""
        return self.windows(tally.stage("sweep/sweep", upward=upward), tallied=True)

    def sweep(self, rows: Relation, weighted: Flag) -> Relation:
        """A row for each distinct score."""
        return self.running(self.tally(rows.add("scored", where="level is not null")), weighted)

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        """At least the rows that hold a positive, which is all that ranking metrics read."""
        return self.running(self.tally(rows), upward=False)

    def placements(self, rows: Relation) -> Relation:
        return self.windows(rows.stage("intervals/placements"))


class Ranged(Strategy):
    """For a cluster: the running sums are taken within ranges of scores."""

    def windows(self, stage: Select, tallied: bool = False) -> Relation:
        return shared_windows.within_ranges(stage, tallied)


class Split(Strategy):
    """In process, when scores repeat: the totals come from a second scan."""

    scans_once = False


class Ranks(Split):
    """DuckDB, unweighted: one sort, keeping only the positives' rows."""

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        if not rows.is_constant("weight"):
            return super().ranking_sweep(rows, totals)
        ranked = rows.stage("sweep/ranks").stage("sweep/ranks_tally")
        sweep = ranked.join(totals, on=rows.keys).stage("sweep/ranks_sweep")
        return sweep.add("squares", {f"{name}_square": name for side in SIDES for name in side})


class Counted(Split):
    """Polars, when scores repeat: a faster first tally."""

    scans_a_grid_once = False
    # Python refuses the whole call, so one audit will do. It costs far less than one a group.
    audits_each_group = False

    def tally(self, rows: Relation) -> Relation:
        if not rows.is_constant("weight") or "cost" in rows.columns:
            return super().tally(rows)
        counts = _tuned(rows, ["level", "pos", "neg"], ["y", "level"])
        return super().tally(counts.add("squares", {"pos_square": "pos", "neg_square": "neg"}))

    def placements(self, rows: Relation) -> Relation:
        placed = _tuned(rows, [*rows.columns, "placement"], ["y", "score", "pos", "neg"])
        return replace(placed, method="placements")


class Packed(Counted):
    """Polars, for many groups: group, score and class are sorted as one integer."""

    def searches(self, rows: Relation, varying: list[str]) -> bool:
        return False

    def sweep(self, rows: Relation, weighted: Flag) -> Relation:
        return self._sorted(rows, rows.stage("totals/confusion"), True, weighted is True)

    def ranking_sweep(self, rows: Relation, totals: Relation) -> Relation:
        return self._sorted(rows, totals, False, False)

    def _sorted(
        self, rows: Relation, totals: Relation, every_score: bool, upward: bool
    ) -> Relation:
        """A tuned plan's running sums, put together as the sweep's columns."""
        amounts = {"": "weight", "_square": "square", "_cost": "cost"}
        amounts = {end: name for end, name in amounts.items() if name in rows.columns}
        is_one = {name: rows.is_constant(name) and name != "cost" for name in amounts.values()}
        sums, columns = {}, {"score": "score"}
        for end, name in amounts.items():
            amount = None if is_one[name] else name
            for side, flagged, rest in SIDES:
                stem = f"{side}_{amount or 'rows'}"
                for part in ("from", "above", "below", "all"):
                    sums[f"{stem}_{part}"] = Running(side == "pos", amount, part)
                columns[side + end] = f"{stem}_from::double - {stem}_above"
                columns[flagged + end] = f"{stem}_from::double"
                columns[rest + end] = f"{stem}_all::double - {stem}_from"
                if upward or amount == "cost":
                    columns[rest + end] = f"{stem}_below"
        varying = [name for name in amounts.values() if not is_one[name]]
        plan = replace(_tuned(rows, ["score", *sums], ["y", "score", *varying]), sums=sums)
        if not every_score and self.searches(rows, varying):
            plan = replace(plan, method="searched")
        elif varying:
            plan = replace(plan, method="running")
        else:
            needs = plan.needs | {"pos_total", "neg_total"}
            plan = replace(plan, method="packed", inputs=(rows, totals), needs=needs)
        return replace(plan, every_score=every_score).select("sweep", columns)


class Searched(Packed):
    """Polars: each class's bare scores are sorted, and one is searched in the other."""

    def searches(self, rows: Relation, varying: list[str]) -> bool:
        return bool(rows.keys) or not varying


class Listed(Packed):
    """The same whatever the weights: the one plan that fits inside a Polars expression."""

    def searches(self, rows: Relation, varying: list[str]) -> bool:
        return True


def _tuned(rows: Relation, columns: list[str], needs: list[str]) -> Tuned:
    return Tuned(
        "tuned", passed([*rows.keys, *columns]), (rows,), rows.keys, needs=frozenset(needs)
    )


PORTABLE = Strategy()


def choose(dialect: str, local: bool, repeats: bool = False, many_groups: bool = False) -> Strategy:
    """The plan for an engine, given what a sample of the rows shows."""
    if not local:
        return Ranged() if dialect in ("spark", "databricks") else PORTABLE
    if dialect == "duckdb":
        return Split() if repeats else Ranks()
    if repeats:
        return Counted()
    return Packed() if many_groups else Searched()
