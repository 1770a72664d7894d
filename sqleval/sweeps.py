"""The plans for the one step that sorts. Each gives the columns of sql/stages/sweep.sql.

portable  tally, then running sums: one scan, on any engine
ranged    the same, with the running sums taken within ranges of scores, for a cluster
split     the portable sweep, with totals from a second scan: best in process when scores repeat
counted   the same in Polars, with a faster first tally
ranks     DuckDB, unweighted: one sort, keeping only the positives' rows
searched  Polars: sort each class's bare scores, then search one in the other
listed    the same whatever the weights: the one plan that fits inside an expression
packed    Polars, for many groups: sort group, score and class as one integer
"""

from sqleval import ranges
from sqleval.data import Data, Style
from sqleval.relation import Relation
from sqleval.tree import is_constant, literal

NATIVE = ("searched", "listed", "packed")
POLARS = ("counted", *NATIVE)
SIDES = (("pos", "tp", "fn"), ("neg", "fp", "tn"))


def choose(dialect: str, local: bool, repeats: bool = False, many_groups: bool = False) -> Style:
    """The plan for an engine, given what a sample of the rows shows."""
    if not local:
        return "ranged" if dialect in ("spark", "databricks") else "portable"
    if repeats:
        return "split" if dialect == "duckdb" else "counted"
    return "ranks" if dialect == "duckdb" else "packed" if many_groups else "searched"


def sweep(data: Data, rows: Relation) -> Relation:
    """A row for each distinct score."""
    if data.style in NATIVE:
        return _native(data, rows, rows.stage("confusion"), every_score=True)
    scored = rows.add("scored", where="level is not null")
    return running(data, tally(data, scored), upward=data.weighted)


def ranking_sweep(data: Data, rows: Relation, totals: Relation) -> Relation:
    """At least the rows that hold a positive, which is all that ranking metrics read."""
    if data.style in NATIVE:
        return _native(data, rows, totals, every_score=False)
    if data.style == "ranks" and is_constant(rows.columns["weight"]):
        found = rows.stage("ranks").stage("ranks_tally").stage("ranks_sweep", join=totals)
        rest = found.add("sweep", {"fn": "pos_total - tp", "tn": "neg_total - fp"})
        return rest.add("squares", {f"{name}_square": name for side in SIDES for name in side})
    return running(data, tally(data, rows), upward=False)


def tally(data: Data, rows: Relation) -> Relation:
    if data.style in POLARS and is_constant(rows.columns["weight"]) and "cost" not in rows.columns:
        counts = rows.native("counted", ["level", "pos", "neg"], ["y"])
        rows = counts.add("squares", {"pos_square": "pos", "neg_square": "neg"})
    return rows.stage("tally")


def running(data: Data, tally: Relation, upward: bool) -> Relation:
    return ranges.shared(data, tally.stage("sweep", upward=upward), tallied=True)


def _native(data: Data, rows: Relation, totals: Relation, every_score: bool) -> Relation:
    """One of the plans in lazy/tuned.py, whose sums are put together as the sweep's columns."""
    amounts = {"": "weight", "_square": "square", "_cost": "cost"}
    varying = [a for a in amounts.values() if not is_constant(rows.columns.get(a, literal(1)))]
    offered = ["score"]
    columns = {"score": "score"}
    for suffix, amount in amounts.items():
        for side, flagged, rest in SIDES:
            sums = f"{side}_{amount if amount in varying else 'unit'}"
            offered += [f"{sums}_{part}" for part in ("from", "above", "below", "all")]
            upward = every_score and (data.weighted or amount == "cost")
            columns |= {
                side + suffix: f"{sums}_from::double - {sums}_above",
                flagged + suffix: f"{sums}_from::double",
                rest + suffix: f"{sums}_below" if upward else f"{sums}_all::double - {sums}_from",
            }
    reads = ["y", "score", *varying]
    suits = data.style == "searched" and (rows.keys or not varying)
    if not every_score and (suits or data.style == "listed"):
        found = rows.native("searched", offered, reads)
    elif varying:
        found = rows.native("running", offered, reads)
    else:
        found = rows.native(
            "packed", offered, [*reads, "pos_total", "neg_total"], totals, every_score
        )
    return found.select("sweep", columns)
