"""Scores or lists in place of classes, and a tally without its count, are refused everywhere."""

import numpy as np
import polars as pl
import pytest
from backends import on, refused
from oracles import close
from sklearn import metrics as sk

import sqleval

random = np.random.default_rng(1)
Y = random.integers(2, size=60)
P = (random.integers(0, 8, 60) + 3 * Y) / 10  # from 0 to 1, both of which are classes too
ROWS = pl.DataFrame({"y": Y, "p": P, "g": np.arange(60) % 2})
TYPED = ("polars", "polars-lazy", "duckdb", "parquet", "where", "pandas", "relation")
SOURCES = (*TYPED, "csv", "sqlite", "postgres", "clickhouse", "spark", "trino")


@on(*SOURCES, "to_sql", "dbt", "macros")
def test_scores_are_not_predicted_classes(run):
    with refused("as score"):
        run("confusion", ROWS, label="y", prediction="p")


@on("polars", "duckdb", "to_sql")
def test_classes_may_be_fractions(run):
    stars = pl.DataFrame({"y": [0.5, 1.0, 1.5, 1.5], "guess": [0.5, 2.5, 1.5, 0.5]})
    got = run("evaluate_multiclass", stars, label="y", prediction="guess", metrics="accuracy")
    assert got["accuracy"].item() == 0.5
    with refused("as score"):
        run("evaluate_multiclass", stars.with_columns(guess=0.25), label="y", prediction="guess")


@on(*TYPED, "postgres")
@pytest.mark.parametrize("verb", ["evaluate", "confusion", "evaluate_multiclass"])
def test_lists_of_numbers_are_not_classes(run, verb):
    frame = pl.DataFrame({"y": [0, 1], "lists": [[0.75, 0.25], [0.5, 0.5]]})
    with pytest.raises(sqleval.Error, match=r'prediction "lists" holds lists.*as score'):
        run(verb, frame, label="y", prediction="lists")
    with pytest.raises(sqleval.Error, match=r'label "lists" holds (lists|0\.75|0\.5)'):
        run(verb, frame, label="lists", prediction="y")


@on(*TYPED)
def test_lists_of_text_are_not_classes(run):
    frame = pl.DataFrame({"y": [["a", "b"], ["c"], []], "guess": [["b", "a"], ["c"], ["a"]]})
    with pytest.raises(sqleval.Error, match="holds lists"):
        run("evaluate_multiclass", frame, label="y", prediction="guess")


@on("polars", "sqlite", "postgres")  # In a text file they are read as tags.
@pytest.mark.parametrize("cells", [["['a', 'b']", "[]"], ["[0 1]", "[1 1]"], ["{a,b}", "{a}"]])
def test_lists_that_were_written_as_text_are_not_classes(run, cells):
    for verb in ("evaluate", "confusion"):
        with pytest.raises(sqleval.Error, match="holds lists"):
            run(verb, pl.DataFrame({"y": cells, "guess": cells}), label="y", prediction="guess")


@on("polars", "csv", "sqlite")
def test_a_class_may_be_written_in_brackets(run):
    frame = pl.DataFrame({"y": ["[CLS]", "[UNK]", "[SEP]"], "bands": ["[0, 9]", "[10, 19]", None]})
    given = {"metrics": "accuracy", "label": "y", "prediction": "y"}
    assert run("evaluate_multiclass", frame, **given)["accuracy"].item() == 1
    given |= dict.fromkeys(["label", "prediction"], sqleval.raw("bands"))
    assert run("evaluate_multiclass", frame, **given)["accuracy"].item() == 1


@on(*SOURCES)
def test_a_tally_needs_its_count(run):
    tally = sqleval.tally(ROWS, label="y", score="p", by="g")
    given = {"label": "label", "score": "score", "metrics": "roc_auc"}
    with pytest.raises(sqleval.Error, match='count="count"'):
        run("evaluate", tally, **given)
    with pytest.raises(sqleval.Error, match='count="count"'):
        run("drift", tally, columns="score", over="g")
    got = run("evaluate", tally, **given, count="count")
    assert close(got["roc_auc"].item(), sk.roc_auc_score(Y, P))
    assert run("evaluate", tally, **given, count=sqleval.raw("1"))["n"].item() == tally.height


@on("polars", "polars-lazy", "duckdb", "csv", "sqlite", "postgres", "clickhouse")
@pytest.mark.parametrize(
    "frame",
    [
        ROWS.select(label="y", score="p"),
        ROWS.select(label="y", score="p", count="g"),
        ROWS.select(label="y", score="p", count=pl.lit("many")),
        ROWS.select(label=pl.col("y").replace_strict({0: "no", 1: "yes"}), score="p", count=2),
        ROWS.select("y", "p", count=2),
    ],
)
def test_an_ordinary_table_may_have_a_column_called_count(run, frame):
    label, score = frame.columns[:2]
    got = run("evaluate", frame, label=label, score=score, metrics="roc_auc")
    assert close(got["roc_auc"].item(), sk.roc_auc_score(Y, P))
