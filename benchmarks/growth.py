"""python -m benchmarks.growth [JOB ...]: each job at one size, and at ten times that."""

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import sqleval
from benchmarks import many_files, many_things
from sqleval.planning.plan import planned

JOBS = many_files.JOBS | many_things.JOBS


def seconds(run: Callable[[], object]) -> float:
    """The best of up to three runs, each of which plans anew."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 3:
        planned.cache_clear()
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    warnings.simplefilter("ignore", sqleval.Notice)
    print("| How many | Size | Seconds | At 10 times the size |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or JOBS:
            title, make, size = JOBS[name]
            small, large = (seconds(make(size * times, Path(scratch))) for times in (1, 10))
            print(f"| {title} | {size:,} | {small:.2g} | {large:.2g} |", flush=True)
