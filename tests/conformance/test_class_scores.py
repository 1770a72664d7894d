"""A score for each class, as lists or as columns, on every engine."""

import numpy as np
import polars as pl
import pytest
from backends import on, refused
from oracles import close, metric

import sqleval

PETS = ["eel", "cat", "dog"]
random = np.random.default_rng(0)
PLACE = random.integers(3, size=90)
P, Q = (random.dirichlet([2, 2, 2], 90) + 0.3 * np.eye(3)[PLACE] for _ in range(2))
P, Q = (P / 1.3).round(2), (Q / 1.3).round(2)
FRAME = pl.DataFrame(
    {
        "y": np.array(PETS)[PLACE],
        "w": random.integers(1, 4, 90) / 2,
        "g": random.integers(2, size=90),
        "c": random.integers(30, size=90),
        **{
            f"{name}_{pet}": each[:, i]
            for name, each in (("p", P), ("q", Q))
            for i, pet in enumerate(PETS)
        },
    }
)
EACH = {pet: f"p_{pet}" for pet in PETS}
LISTS = FRAME.select("y", "w", "g", p=pl.Series(P.tolist()), q=pl.Series(Q.tolist()))
ENGINES = ("polars", "polars-lazy", "duckdb", "parquet", "where", "pandas", "relation", "to_sql")
with_lists = on(*ENGINES, "postgres", "clickhouse", "spark", "trino")


@with_lists
def test_lists_set_each_class_against_the_rest(run):
    given = {"label": "y", "classes": PETS, "metrics": ["roc_auc", "f1"], "weight": "w", "by": "g"}
    result = run("evaluate", LISTS, score=["p", "q"], **given)
    assert sorted(result.select("g", "class", "model").rows()) == [
        (g, pet, name) for g in (0, 1) for pet in sorted(PETS) for name in "pq"
    ]
    for row in result.to_dicts():
        rows, pet = FRAME.filter(g=row["g"]), row["class"]
        for name in given["metrics"]:
            assert close(
                row[name], metric(name, rows["y"] == pet, rows[f"{row['model']}_{pet}"], rows["w"])
            )


@with_lists
def test_of_two_scores_the_positives_is_taken(run):
    frame = pl.DataFrame(
        {"y": ["b", "a", "b", "a"], "p": [[0.7, 0.3], [0.2, 0.8], None, [0.9, 0.1]]}
    )
    frame = frame.cast({"p": pl.List(pl.Float32)})
    given = {
        "label": "y",
        "score": "p",
        "classes": ["b", "a"],
        "threshold": 0.7,
        "metrics": ["tp", "fp"],
    }
    assert run("evaluate", frame, **given, positive="b").row(0) == (3, 1, 1, 1, 1)


@on("polars", "polars-lazy", "duckdb", "postgres", "clickhouse")
def test_lists_of_another_length_are_refused(run):
    frame = pl.DataFrame({"y": [0, 1], "p": [[0.5, 0.5], [0.2, 0.3, 0.5]]})
    with pytest.raises(sqleval.Error, match="each class"):
        run("evaluate", frame, label="y", score="p", classes=[0, 1])


@on("polars", "duckdb", "csv", "sqlite", "postgres", "clickhouse", "to_sql")
def test_each_class_is_compared_and_a_class_with_no_score_is_refused(run):
    models = [{pet: f"{name}_{pet}" for pet in PETS} for name in "pq"]
    result = run("compare", FRAME, label="y", score=models, metrics="roc_auc").sort("class")
    for pet, row in zip(sorted(PETS), result.to_dicts(), strict=True):
        own = {"label": FRAME["y"] == pet, "score": [FRAME[f"p_{pet}"], FRAME[f"q_{pet}"]]}
        want = sqleval.compare(**own, metrics="roc_auc").row(0, named=True)
        assert close(
            [row["difference"], row["difference_low"]], [want["difference"], want["difference_low"]]
        )
    with refused("'fox'"):
        run("gains", FRAME.with_columns(pl.col("y").replace("cat", "fox")), label="y", score=EACH)


@on("duckdb", "duckdb-ranged", "sqlite", "postgres", "clickhouse", "trino")
@pytest.mark.parametrize(("average", "cluster"), [("weighted", "c"), (None, None)])
def test_intervals_of_many_classes_are_the_same_everywhere(run, average, cluster):
    given = {
        "label": "y",
        "score": EACH,
        "ci": 0.9,
        "average": average,
        "cluster": cluster,
        "weight": "w",
    }
    given["metrics"] = ["mcc", "precision", "roc_auc", "brier"]
    assert close(
        run("evaluate_multiclass", FRAME, **given).rows(),
        sqleval.evaluate_multiclass(FRAME, **given).rows(),
        1e-6,
    )


@on("spark")
def test_sparks_vectors_are_class_scores(run):
    from pyspark.ml.functions import array_to_vector

    frame = run.load(LISTS).withColumn("p", array_to_vector("p"))
    got = sqleval.evaluate_multiclass(frame, label="y", score="p", classes=PETS, metrics="log_loss")
    assert close(
        got.rows(),
        sqleval.evaluate_multiclass(FRAME, label="y", score=EACH, metrics="log_loss").rows(),
    )
