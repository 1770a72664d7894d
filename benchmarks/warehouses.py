"""The exact AUC and the default set in each warehouse, beside what its users would do otherwise.

python -m benchmarks.warehouses [--rows N] [--repeats N] [duckdb] [spark] [postgres] [clickhouse]
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import sqleval
from sqleval.ir.files import SQL_DIR

sys.path.append(str(Path(__file__).parent.parent / "tests/support"))
import loading
import servers

Jobs = Iterator[tuple[str, Callable[[], float]]]


def predictions(rows: int) -> pl.DataFrame:
    """All scores are distinct, and 5% of rows are positive."""
    random = np.random.default_rng(0)
    y = (random.random(rows) < 0.05).astype(int)
    return pl.DataFrame({"y": y, "p": 1 / (1 + np.exp(3 - 1.5 * y - random.normal(size=rows)))})


def ours(source: Any, con: Any = None) -> Jobs:
    def auc(metrics: str | None = "roc_auc", **options: Any) -> float:
        found = sqleval.evaluate(source, label="y", score="p", con=con, metrics=metrics, **options)
        return found["roc_auc"].item()

    yield "sqleval", auc
    yield "sqleval, the default set", lambda: auc(metrics=None)
    yield "sqleval, approximate", lambda: auc(approximate=True)


def duckdb(frame: pl.DataFrame) -> Jobs:
    """The same table through each of DuckDB's interfaces."""
    from duckdb import connect

    with connect() as con:
        con.register("frame", frame.to_arrow())
        con.execute("SET enable_progress_bar = false; CREATE TABLE preds AS FROM frame")
        con.execute((SQL_DIR / "duckdb/macros.sql").read_text(encoding="utf-8"))
        plain = partial(sqleval.to_sql, "evaluate", "preds", label="y", score="p")
        queries = {
            "table macro": "FROM sqleval_evaluate('preds', y, p, metrics := ['roc_auc'])",
            "table macro, the default set": "FROM sqleval_evaluate('preds', y, p)",
            "to_sql": plain(metrics="roc_auc"),
            "to_sql, the default set": plain(),
            "aggregate": "SELECT sqleval_roc_auc(y, p) AS roc_auc FROM preds",
        }
        yield from ours("preds", con)
        for name, query in queries.items():
            yield name, partial(lambda query: con.sql(query).pl()["roc_auc"].item(), query)


def spark(frame: pl.DataFrame) -> Jobs:
    from pyspark.ml.evaluation import BinaryClassificationEvaluator

    settings = {"spark.driver.memory": "6g"}
    with TemporaryDirectory() as folder, servers.spark_session("local[*]", settings) as session:
        for i, part in enumerate(frame.iter_slices(-(-frame.height // 8))):
            part.write_parquet(f"{folder}/{i}.parquet")
        table = session.read.parquet(folder)

        mllib = BinaryClassificationEvaluator(rawPredictionCol="p", labelCol="y", numBins=0)
        yield from ours(table)
        yield "MLlib, numBins=0", lambda: mllib.evaluate(table)


def postgres(frame: pl.DataFrame) -> Jobs:
    import psycopg

    with servers.postgres_server() as url, psycopg.connect(url, autocommit=True) as con:
        loading.into_postgres(con, frame)
        con.execute("VACUUM preds")

        def fetched() -> float:
            rows = con.execute("SELECT y, p FROM preds", binary=True).fetchall()
            return roc_auc_score(*np.array(rows).T)

        yield from ours("preds", con)
        yield "fetch, then scikit-learn", fetched


def clickhouse(frame: pl.DataFrame) -> Jobs:
    from chdb.session import Session

    with TemporaryDirectory() as folder, closing(Session()) as con:
        table = loading.into_clickhouse(con, frame, folder)
        # One array of pairs, as two arrays may come in different orders.
        pairs = f"SELECT groupArray((p, y)) AS pairs FROM {table}"
        native = f"SELECT arrayROCAUC(pairs.1, pairs.2) FROM ({pairs})"
        yield from ours(table, con)
        yield "arrayROCAUC", lambda: float(str(con.query(native, "CSV")))


def main() -> None:
    engines = {"duckdb": duckdb, "spark": spark, "postgres": postgres, "clickhouse": clickhouse}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", default=list(engines), metavar="ENGINE")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=2, help="the best run is reported")
    given = parser.parse_args()
    frame = predictions(given.rows)
    truth = roc_auc_score(frame["y"], frame["p"])
    print(f"{given.rows:,} rows\n\n| Engine | AUC by | Seconds | Error |\n|---|---|---|---|")
    for engine in given.engines:
        for name, job in engines[engine](frame):
            times = []
            for _ in range(given.repeats):
                start = time.perf_counter()
                error = abs(job() - truth)
                times.append(time.perf_counter() - start)
            print(f"| {engine} | {name} | {min(times):.3g} | {error:.0e} |", flush=True)


if __name__ == "__main__":
    main()
