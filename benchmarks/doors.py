"""python -m benchmarks.doors [--rows N] [VERB ...]: each verb through each interface.

A cell has the seconds of a warm call, and then those with 10 times its models, columns, classes or
groups. A blank means that the interface lacks the verb.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import duckdb
import numpy as np
import polars as pl

import sqleval
from sqleval.ir.files import SQL_DIR

YP = {"label": "y", "score": "p0"}
Arguments = dict[str, Any]


def groups(**arguments: Any) -> Callable[[int], Arguments]:
    return lambda times: {**YP, "by": f"g{times}", **arguments}


def scores(count: int) -> list[str]:
    return [f"p{i}" for i in range(count)]


# Each call has its verb, what it has more of, and its arguments at 1 or 10 times as many.
CALLS: dict[str, tuple[str, str, Callable[[int], Arguments]]] = {
    "evaluate": ("evaluate", "groups", groups()),
    "evaluate, models": ("evaluate", "models", lambda times: {**YP, "score": scores(times)}),
    "evaluate with ci": ("evaluate", "groups", groups(ci=0.95)),
    "evaluate with top": ("evaluate", "groups", groups(top=0.05)),
    "evaluate with cluster": ("evaluate", "groups", groups(ci=0.95, cluster="user")),
    "evaluate_multiclass": (
        "evaluate_multiclass",
        "classes",
        lambda times: {"label": f"k{times}", "score": dict(enumerate(scores(2 * times)))},
    ),
    "confusion": ("confusion", "groups", groups()),
    "sweep": ("sweep", "groups", groups()),
    "roc_curve": ("roc_curve", "groups", groups(max_points=100)),
    "gains": ("gains", "groups", groups()),
    "calibration": ("calibration", "groups", groups()),
    "best_threshold": ("best_threshold", "groups", groups(maximize="f1")),
    "compare": ("compare", "groups", groups(score=scores(2))),
    "contrast": ("contrast", "groups", lambda times: {**YP, "across": f"s{times}"}),
    "summarize": ("summarize", "groups", groups(over="user", top=5)),
    "check": ("check", "groups", groups(over="month", require="change(roc_auc) > -1")),
    "explain": ("explain", "groups", lambda times: {**YP, "over": "month", "across": f"s{times}"}),
    "bands": ("bands", "groups", groups(over="month")),
    "drift": ("drift", "columns", lambda times: {"columns": scores(times), "over": "month"}),
    "mistakes": ("mistakes", "groups", groups()),
    "overlap": ("overlap", "groups", groups(score=scores(2), top=0.05)),
    "estimate": ("estimate", "groups", groups(ci=0.95)),
    "rules": ("rules", "groups", lambda times: {"label": "y", "across": ["month", f"s{times}"]}),
    "tally": ("tally", "groups", groups()),
}
MACROS = ("evaluate", "sweep", "roc_curve", "gains", "calibration", "best_threshold", "compare")


@cache
def rows(size: int) -> pl.DataFrame:
    random = np.random.default_rng(1)
    y = random.random(size) < 0.1
    sizes = {"g1": 5, "g10": 50, "k1": 2, "k10": 20, "month": 3, "user": size // 20}
    columns = {
        name: random.integers(most, size=size, dtype=np.int32) for name, most in sizes.items()
    }
    for name in scores(20):
        columns[name] = 1 / (1 + np.exp(2.5 - y - random.normal(size=size)))
    texts = {f"s{times}": pl.format("s{}", f"g{times}") for times in (1, 10)}
    return pl.DataFrame(columns).with_columns(y=y, **texts)


def doors(size: int) -> dict[str, Callable[[str, Arguments], object]]:
    frame, con = rows(size), duckdb.connect()
    con.execute("SET enable_progress_bar = false")
    con.register("frame", frame.to_arrow())
    con.execute("CREATE TABLE t AS FROM frame")
    con.execute((SQL_DIR / "duckdb/macros.sql").read_text(encoding="utf-8"))

    def macro(verb: str, given: Arguments) -> object:
        if verb not in MACROS or "by" not in given:
            raise NotImplementedError
        more = (f", {n} := {x!r}" for n, x in given.items() if n not in ("label", "score", "by"))
        models = "p0, p1" if verb == "compare" else "p0"
        call = f"sqleval_{verb}('t', y, {models}, groups := [{given['by']!r}]{''.join(more)})"
        return con.sql(f"FROM {call}").pl()

    def plain_sql(verb: str, given: Arguments) -> object:
        if verb == "explain":
            raise NotImplementedError
        return con.sql(sqleval.to_sql(verb, "t", **given)).pl()

    return {
        "Polars": lambda verb, given: getattr(sqleval, verb)(frame, **given),
        "DuckDB": lambda verb, given: getattr(sqleval, verb)("t", con=con, **given),
        "to_sql": plain_sql,
        "Macro": macro,
    }


def seconds(door: Callable[[str, Arguments], object], verb: str, given: Arguments) -> float:
    """The better of two runs, or the first if that is long."""
    times: list[float] = []
    while len(times) < 2 and sum(times) < 1.5:
        start = time.perf_counter()
        door(verb, given)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verbs", nargs="*", metavar="VERB")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--door", action="append", help="Polars, DuckDB, to_sql or Macro")
    options = parser.parse_args()
    warnings.simplefilter("ignore", sqleval.Notice)
    chosen = {n: door for n, door in doors(options.rows).items() if n in (options.door or [n])}
    print(f"| Call | More | {' | '.join(chosen)} |\n|---|---|{'---|' * len(chosen)}")
    for title, (verb, more, arguments) in CALLS.items():
        if verb in (options.verbs or [verb]):
            cells = dict.fromkeys(chosen, "")
            for name, door in chosen.items():
                with suppress(NotImplementedError):
                    few, many = (seconds(door, verb, arguments(times)) for times in (1, 10))
                    cells[name] = f"{few:.2g}, {many:.2g}"
            print(f"| {title} | {more} | {' | '.join(cells.values())} |", flush=True)


if __name__ == "__main__":
    main()
