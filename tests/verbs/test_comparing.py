"""What compare and check say of differences between models, and what they refuse."""

import numpy as np
import polars as pl
import pytest
from oracles import close, complete
from scipy import special

import sqleval

PAIR = {"label": "y", "score": ["p", "q"]}
RANKED = ["roc_auc", "average_precision"]
COMPARE = ["compare", "rows.parquet", "--label", "y", "--score", "p", "--score", "q"]
ENDS = pl.selectors.ends_with("_low", "_high")


def classes(n=200):
    random = np.random.default_rng(0)
    y = random.integers(3, size=n)
    p, q = (special.softmax(random.normal(size=(n, 3)) + np.eye(3)[y], axis=1) for _ in range(2))
    return pl.DataFrame({"y": y, "p": p, "q": q, "f": np.arange(n) % 2})


@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("evaluate", {"score": "p", "weight": "w"}),
        ("evaluate", {"score": "p", "cluster": "k"}),
        ("compare", {"score": ["p", "q"], "weight": "w"}),
        ("contrast", {"score": "p", "across": "g", "weight": "w"}),
    ],
)
def test_a_ranking_interval_ignores_the_scale_of_the_scores(verb, arguments):
    frame = complete(seed=1)
    squeezed = frame.with_columns(pl.col("p", "q").pow(3) * 1e-9 - 7)
    given = {"label": "y", "metrics": RANKED, "ci": 0.9, **arguments}
    got, want = (getattr(sqleval, verb)(rows, **given).select(ENDS) for rows in (squeezed, frame))
    assert close(got.rows(), want.rows())


def test_so_does_an_average_over_classes():
    frame = classes()
    squeezed = frame.with_columns(
        pl.Series(m, 0.5 + 1e-11 * frame[m].to_numpy().round(2)) for m in "pq"
    )
    rounded = frame.with_columns(pl.Series(m, frame[m].to_numpy().round(2)) for m in "pq")
    given = {**PAIR, "metrics": RANKED, "average": "macro"}
    got, want = (sqleval.compare(rows, **given).select(ENDS) for rows in (squeezed, rounded))
    assert close(got.rows(), want.rows())


def test_a_model_that_mends_errors_and_adds_none_is_clearly_better():
    y = np.arange(3000) % 5
    old = np.where(np.arange(3000) < 900, (y + 1) % 5, y)
    new = np.where(np.arange(3000) < 60, y, old)
    frame = pl.DataFrame({"y": y, "old": old, "new": new})
    result = sqleval.compare(frame, label="y", prediction=["old", "new"], average="macro")
    assert result["p_adjusted"].max() < 1e-9


def test_a_figure_with_no_test_says_so(sh):
    frame, metrics = complete(), ["roc_auc", "ks"]
    with pytest.warns(sqleval.Notice, match="There is no test of ks here"):
        sqleval.compare(frame, **PAIR, metrics=metrics)
    with pytest.warns(sqleval.Notice, match="There is no test of partial_auc here"):
        sqleval.contrast(frame, label="y", score="p", across="g", metrics="partial_auc")
    with pytest.warns(sqleval.Notice, match=r'"difference\(ks\) > 0" has no interval'):
        sqleval.check(frame, **PAIR, require=["difference(ks) > 0", "n > 1"], ci=0.9)
    frame.write_parquet("rows.parquet")
    printed = sh(*COMPARE, "-m", "roc_auc,ks")[0]
    assert ["no test" in line for line in printed.splitlines()[2:4]] == [False, True]


def test_the_table_names_where_a_challenger_is_worse(sh):
    frame = complete(900).with_columns(q=pl.when(g="g1").then(1 - pl.col("p")).otherwise("p"))
    frame.write_parquet("rows.parquet")
    printed = sh(*COMPARE, "-m", "roc_auc", "--across", "g")[0]
    assert printed.endswith(
        "q is worse, beyond chance, on roc_auc in all cases; roc_auc in g: g1.\n"
    )


def test_segments_of_numbers_come_in_their_order():
    frame = complete().with_columns(age=pl.col("f").replace_strict({0: 5, 1: 30, 2: 100}))
    across = ["age", sqleval.bins("w", [1, 2])]
    result = sqleval.compare(frame, **PAIR, metrics="roc_auc", across=across)
    assert result["segment"].to_list() == [None, "5", "30", "100", "< 1", "[1, 2)", ">= 2"]


@pytest.mark.parametrize(
    ("verb", "arguments", "words"),
    [
        ("check", {"score": "p", "require": "difference(f1) > 0"}, "two or more models"),
        ("check", {"score": ["p", "p"], "require": "difference(f1) > 0"}, "named twice"),
        ("check", {"require": "difference(n) > 0"}, "takes a metric"),
        ("check", {"require": "change(difference(f1)) > 0"}, "holds the whole left side"),
        ("check", {"require": "abs(difference(f1)) < 1"}, "holds the whole left side"),
        ("compare", {"metrics": "cost"}, "needs cost_fp and cost_fn"),
        ("compare", {"metrics": "cost = fp", "cost_fp": 1, "cost_fn": 2}, "another name"),
        ("compare", {"average": "macro"}, "a score for each class"),
        ("compare", {"average": "macro", "top": 5}, "the highest score wins"),
        ("compare", {"average": "macro", "positive": 1}, "positive has no meaning"),
        ("compare", {"across": "g", "depth": 4}, "depth"),
        ("compare", {"depth": 2}, "combines the columns of across"),
    ],
)
def test_what_is_refused(verb, arguments, words):
    with pytest.raises(sqleval.Error, match=words):
        getattr(sqleval, verb)(complete(), **PAIR | arguments)


def test_a_check_with_an_average_refuses_what_evaluate_multiclass_does():
    frame = classes().with_columns(guess=pl.col("p").arr.get(0))
    with pytest.raises(sqleval.Error, match="not among the labels"):
        sqleval.check(frame, label="y", prediction="guess", average="macro", require="f1 > 0")
    doubled = frame.with_columns(pl.Series("q", frame["q"].to_numpy() / 2))
    with pytest.raises(sqleval.Error, match=r"sum to 0\.5"):
        sqleval.compare(doubled, **PAIR, average="macro", metrics="log_loss")


def statuses(result):
    return dict(result.select("requirement", "status").rows())


@pytest.mark.filterwarnings("ignore::sqleval.Notice")
def test_a_difference_with_no_test_cannot_pass():
    require = ["difference(ks) > -1", "difference(ks) > 1"]
    result = sqleval.check(complete(), **PAIR, require=require, ci=0.9)
    assert result["status"].to_list() == ["inconclusive", "fail"]
    assert sqleval.check(complete(), **PAIR, require=require)["status"][0] == "pass"


def test_a_gate_takes_costs():
    frame, costs = (
        complete().with_columns(price=pl.col("k") + 1),
        {"cost_fp": 2, "cost_fn": "price"},
    )
    require = ["cost >= 0", "difference(cost) < 1e9"]
    result = sqleval.check(frame, **PAIR, **costs, require=require, ci=0.9)
    want = sqleval.compare(frame, **PAIR, **costs, ci=0.9, metrics="f1").filter(metric="cost")
    assert close(result["value"], want.select("baseline_value", "model_value", "difference").row(0))
    assert close(result.select(ENDS).row(2), want.select(ENDS).row(0))


def test_an_average_does_not_pass_because_one_class_was_lost():
    y = np.where(np.arange(2000) < 100, 2, np.arange(2000) % 2)
    frame = pl.DataFrame({"y": y, "guess": np.where(np.arange(2000) < 95, np.nan, y)})
    frame = frame.with_columns(pl.col("guess").fill_nan(None).cast(pl.Int64))
    result = sqleval.check(
        frame, label="y", prediction="guess", average="macro", require="f1 > 0.9"
    )
    assert statuses(result) == {"f1 > 0.9": "pass", "missing in each class <= 10%": "fail"}
    assert result["value"][-1] == pytest.approx(0.95)


def test_a_difference_does_not_pass_on_the_few_cases_that_both_models_score():
    place = pl.row_index() % 100
    frame = complete(1000).with_columns(
        pl.when(place >= 8).then("p"), pl.when(place < 92).then("q")
    )
    result = sqleval.check(frame, **PAIR, require="difference(roc_auc) > -1")
    assert result.filter(status="fail").select("model", "requirement", "value").rows() == [
        ("q", "missing <= 10%", pytest.approx(0.16))
    ]


def test_one_guess_of_a_stray_class_does_not_decide_between_models():
    y = np.arange(600) % 3
    guess = np.where(np.arange(600) % 10 == 0, (y + 1) % 3, y)
    frame = pl.DataFrame({"y": y, "old": np.where(np.arange(600) == 0, 3, guess), "new": guess})
    given = {"label": "y", "prediction": ["old", "new"], "average": "macro", "metrics": "f1"}
    row = sqleval.compare(frame, **given).row(0, named=True)
    assert row["difference_low"] < 0 < row["difference_high"]


def test_a_large_cost_does_not_round_the_other_rows(sh):
    complete().write_parquet("rows.parquet")
    printed = sh(*COMPARE, "-m", "roc_auc", "--cost-fp", "1000", "--cost-fn", "90000")[0]
    auc = sqleval.evaluate(complete(), label="y", score="q", metrics="roc_auc")["roc_auc"].item()
    assert f"{auc:.3f}"[:4] in printed


def test_a_segment_that_holds_every_positive_still_has_a_test_of_its_auc():
    frame = complete(600).with_columns(g=pl.when((pl.col("y") == 1) | (pl.col("f") > 0)).then(1))
    given = {"label": "y", "score": "p", "across": "g", "metrics": "roc_auc"}
    row = sqleval.contrast(frame, **given).filter(segment="1").row(0, named=True)
    assert -0.1 < row["difference_low"] < row["difference"] < row["difference_high"] < 0.1
