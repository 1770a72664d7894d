"""mistakes and overlap, against the rows themselves."""

import numpy as np
import polars as pl
import pytest
from backends import ENGINES, not_on_spark, on
from oracles import close, sample, usable

import sqleval

YP = {"label": "y", "score": "p"}
PQ = {"label": "y", "score": ["p", "q"]}
FRAME = sample().with_row_index("id").with_columns(pl.col("id").cast(pl.Int64))


@on(*ENGINES, "polars-lazy", "to_sql")
def test_mistakes_are_the_most_confident_errors_of_each_group(run):
    result = run("mistakes", FRAME, **YP, by="g", n=4, keep=["id", "g"], threshold=0.4, weight="w")
    rows, want = usable(FRAME).filter(pl.col("w") > 0).to_dicts(), []
    for group in sorted(FRAME["g"].unique()):
        for kind, y, sign in (("false_alarm", 0, -1), ("miss", 1, 1)):
            wrong = [r for r in rows if (r["g"], r["y"], r["p"] >= 0.4) == (group, y, not y)]
            wrong.sort(key=lambda r, sign=sign: (sign * r["p"], r["id"]))
            want += [(group, kind, y, r["p"], r["id"]) for r in wrong[:4]]
    assert result.columns == ["g", "kind", "label", "score", "id"]
    assert result.rows() == want


@on(*ENGINES)
@not_on_spark
def test_a_mistake_among_many_classes_has_the_predicted_class_and_its_score(run):
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    frame = pl.DataFrame(scores, list("abc")).with_columns(pet=pl.Series(list("abc") * 20))
    result = run("mistakes", frame, label="pet", score={c: c for c in "abc"}, n=2)
    wrong = [("abc"[row.argmax()], pet, row.max()) for row, pet in zip(scores, frame["pet"])]
    wrong = sorted((row for row in wrong if row[0] != row[1]), key=lambda row: -row[2])
    want = [row for row in wrong if row in [x for x in wrong if x[0] == row[0]][:2]]
    assert result.columns == ["predicted", "label", "score"]
    assert close(result.rows(), want)


def test_mistakes_of_arrays_have_their_rows_and_labels_as_given():
    labels, scores = ["no", "yes", "no", "yes"], np.array([0.9, 0.2, 0.7, 0.6], np.float32)
    result = sqleval.mistakes(label=labels, score=scores, keep={"note": list("wxyz")})
    assert result.drop("score").rows() == [
        ("false_alarm", "no", 0, "w"),
        ("false_alarm", "no", 2, "y"),
        ("miss", "yes", 1, "x"),
    ]
    assert result["score"].to_list() == scores[[0, 2, 1]].tolist()


def test_mistakes_follow_the_direction_the_budget_and_the_unscored(local):
    frame = pl.DataFrame({"y": [0, 0, 1, 1, 1, 0], "p": [300, 500, 400, 800, None, 900]})
    result = local("mistakes", frame, **YP, direction="lower", top=3, unscored="last")
    alarms = [("false_alarm", 0, 300.0), ("false_alarm", 0, 500.0)]
    assert result.rows() == [*alarms, ("miss", 1, None), ("miss", 1, 800.0)]
    with pytest.raises(sqleval.Error, match="default threshold"):
        local("mistakes", frame, **YP)


def test_mistakes_of_predicted_classes_have_no_score(local):
    frame = pl.DataFrame({"y": list("abca"), "guess": list("bbaa")})
    result = local("mistakes", frame, label="y", prediction="guess")
    assert result.rows() == [("a", "c", None), ("b", "a", None)]


@on(*ENGINES, "polars-lazy", "to_sql")
def test_overlap_counts_the_four_kinds_of_case(run):
    result = run("overlap", FRAME, **PQ, by="g", threshold=[0.4, 0.6], weight="w")
    want = []
    for group in sorted(FRAME["g"].unique()):
        rows = usable(FRAME).filter(g=group)
        for name, first, second in (("both", 1, 1), ("p", 1, 0), ("q", 0, 1), ("neither", 0, 0)):
            cell = rows.filter((pl.col("p") >= 0.4) == first, (pl.col("q") >= 0.6) == second)
            n, positives = cell["w"].sum(), cell["w"].dot(cell["y"]) or 0.0
            want.append((group, name, n, positives, positives / n if n else None))
    assert result.columns == ["g", "flagged_by", "n", "positives", "rate"]
    assert close(result.rows(), want)


def test_under_a_budget_each_model_flags_what_evaluate_says(local):
    budget = {"top": 11, "per": "g"}
    cells = local("overlap", FRAME, **PQ, **budget)
    each = local("evaluate", FRAME, **PQ, **budget, metrics=["tp", "fp"])
    for model, tp, fp in each.select("model", "tp", "fp").rows():
        own = cells.filter(pl.col("flagged_by").is_in(["both", model]))
        assert close(own.select(pl.sum("n", "positives")).row(0), (tp + fp, tp))
    twins = local("overlap", FRAME.with_columns(q="p"), score=["p", "q"], top=11)
    assert close(twins["n"][:3], [11, 0, 0])
    assert twins["rate"].null_count() == 4


@pytest.mark.parametrize("score", ["p", ["p"], ["p", "q", "w"]])
def test_overlap_takes_two_models(score):
    with pytest.raises(sqleval.Error, match="overlap needs two models"):
        sqleval.overlap(FRAME, label="y", score=score)
