"""The DuckDB macros against scikit-learn. Nothing here imports sqleval."""

import math
import re
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn import metrics as sk

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
MACROS = ROOT / "sql/duckdb/macros.sql"
RANKING = ["roc_auc", "gini", "average_precision", "ks", "partial_auc", "roc_auc_error"]
PROBABILITY = ["log_loss", "brier", "brier_skill", "ece", "oe_ratio", "mean_score"]


def sample(n=900):
    random = np.random.default_rng(0)
    y = (random.random(n) < 0.35).astype(int)
    return pl.DataFrame(
        {
            "g": [[None, "a", "b"][i] for i in random.integers(3, size=n)],
            "y": y,
            "p": (1 / (1 + np.exp(0.9 - 1.4 * y - random.normal(size=n)))).round(1),
            "k": random.integers(4, size=n),
            "w": (random.random(n) * 3 * (random.random(n) > 0.1)).round(3),
        }
    )


FRAME = sample()


@pytest.fixture(scope="module")
def query():
    con = duckdb.connect()
    con.execute(MACROS.read_text(encoding="utf-8"))
    con.register("frame", FRAME.to_arrow())
    con.execute("CREATE TABLE t AS FROM frame")
    yield lambda text: con.sql(text).pl()
    con.close()


def expected(rows, w=None, threshold=0.5, beta=1.0, max_fpr=0.1):
    y, p = rows["y"].to_numpy(), rows["p"].to_numpy()
    w = np.ones(len(y)) if w is None else w.to_numpy().astype(float)
    flags, by = p >= threshold, {"sample_weight": w}
    tn, fp, fn, tp = sk.confusion_matrix(y, flags, **by).ravel()
    fpr, tpr, _ = sk.roc_curve(y, p, drop_intermediate=False, **by)
    precision, recall = sk.precision_score(y, flags, **by), sk.recall_score(y, flags, **by)
    specificity = sk.recall_score(y, flags, pos_label=0, **by)
    npv = sk.precision_score(y, flags, pos_label=0, **by)
    ratios = sk.class_likelihood_ratios(y, flags, **by)
    pairs = np.outer(w[y == 1], w[y == 0])
    bins = np.searchsorted(np.arange(1, 10) / 10, p, side="right")
    return {
        **{"tp": tp, "fp": fp, "fn": fn, "tn": tn, "flagged": tp + fp},
        **dict.fromkeys(["precision", "ppv", "consistency"], precision),
        **dict.fromkeys(["recall", "sensitivity", "tpr", "coverage"], recall),
        "flagged_rate": np.average(flags, weights=w),
        "prevalence": np.average(y, weights=w),
        "accuracy": sk.accuracy_score(y, flags, **by),
        "specificity": specificity,
        "npv": npv,
        "fpr": 1 - specificity,
        "fnr": 1 - recall,
        "fdr": 1 - precision,
        "balanced_accuracy": sk.balanced_accuracy_score(y, flags, **by),
        "f1": sk.f1_score(y, flags, **by),
        "fbeta": sk.fbeta_score(y, flags, beta=beta, **by),
        "mcc": sk.matthews_corrcoef(y, flags, **by),
        "kappa": sk.cohen_kappa_score(y, flags, **by),
        "jaccard": sk.jaccard_score(y, flags, **by),
        "youden": sk.balanced_accuracy_score(y, flags, adjusted=True, **by),
        "markedness": precision + npv - 1,
        "lr_positive": ratios[0],
        "lr_negative": ratios[1],
        "odds_ratio": ratios[0] / ratios[1],
        "lift": precision / np.average(y, weights=w),
        "net_benefit": (tp - fp * threshold / (1 - threshold)) / w.sum(),
        "roc_auc": sk.roc_auc_score(y, p, **by),
        "gini": 2 * sk.roc_auc_score(y, p, **by) - 1,
        "average_precision": sk.average_precision_score(y, p, **by),
        "ks": np.abs(tpr - fpr).max(),
        "partial_auc": sk.roc_auc_score(y, p, max_fpr=max_fpr, **by),
        "roc_auc_error": (pairs * np.equal.outer(p[y == 1], p[y == 0])).sum() / pairs.sum() / 2,
        "log_loss": sk.log_loss(y, p, **by),
        "brier": sk.brier_score_loss(y, p, **by),
        "mean_score": np.average(p, weights=by["sample_weight"]),
        "oe_ratio": np.average(y, weights=by["sample_weight"])
        / np.average(p, weights=by["sample_weight"]),
        "brier_skill": sk.d2_brier_score(y, p, **by),
        "ece": sum(abs((w * (y - p))[bins == b].sum()) for b in range(10)) / w.sum(),
    }


ALL = expected(FRAME)


def groups(result):
    assert set(result["g"]) == {None, "a", "b"}
    for g in ("a", "b", None):
        yield FRAME.filter(pl.col("g").eq_missing(g)), result.filter(pl.col("g").eq_missing(g))


def agrees(result, want):
    (row,) = result.to_dicts()
    shared = [name for name in row if name in want]
    assert shared
    assert {name: row[name] for name in shared} == approx({name: want[name] for name in shared})


def test_every_aggregate_has_an_oracle():
    text = MACROS.read_text(encoding="utf-8")
    public = set(re.findall(r"MACRO sqleval_([a-z]\w*)", text))
    tables = [
        "evaluate",
        "sweep",
        "roc_curve",
        "pr_curve",
        "gains",
        "calibration",
        "best_threshold",
        "check",
        "compare",
    ]
    assert public == {*ALL, *tables}


def test_default_columns(query):
    result = query("FROM sqleval_evaluate(t, y, p)")
    assert " ".join(result.columns) == (
        "n positives n_missing tp fp fn tn prevalence accuracy balanced_accuracy precision recall "
        "f1 mcc lift roc_auc average_precision log_loss brier n_invalid"
    )
    assert result["n"].dtype == result["tp"].dtype == pl.Int64
    agrees(result, ALL | {"n": 900, "positives": FRAME["y"].sum(), "n_missing": 0, "n_invalid": 0})


@pytest.mark.parametrize(
    ("amounts", "w"),
    [
        ("", pl.lit(1)),
        (", count := k", "k"),
        (", weight := w, count := k", pl.col("w") * pl.col("k")),
    ],
)
def test_every_metric_by_group(query, amounts, w):
    result = query(
        f"FROM sqleval_evaluate(t, y, p, groups := ['g'], metrics := {list(ALL)}, threshold := 0.3,"
        f" beta := 2, max_fpr := 0.3 {amounts})"
    )
    assert result["g"].to_list() == ["a", "b", None]
    assert result["tp"].dtype == (pl.Float64 if "weight" in amounts else pl.Int64)
    assert set(ALL) < set(result.columns)
    for rows, found in groups(result):
        want = expected(rows, rows.with_columns(x=w)["x"], 0.3, 2.0, 0.3)
        agrees(found, want | {"n": rows["k"].sum() if amounts else len(rows)})


def test_every_aggregate_by_group(query):
    def arguments(name):
        if name in RANKING:
            return ", max_fpr := 0.3" * (name == "partial_auc")
        own = ", threshold := 0.3" * (name not in PROBABILITY) + ", beta := 2" * (name == "fbeta")
        return ", weight := w, count := k" + own

    calls = ", ".join(f'sqleval_{name}(y, p{arguments(name)}) AS "{name}"' for name in ALL)
    for rows, found in groups(query(f"SELECT g, {calls} FROM t GROUP BY g")):
        plain = expected(rows, max_fpr=0.3)
        want = expected(rows, rows["w"] * rows["k"], 0.3, 2.0)
        agrees(found, want | {name: plain[name] for name in RANKING})


def test_aggregates_in_having_and_order_by(query):
    aucs = {
        g: expected(FRAME.filter(pl.col("g").eq_missing(g)))["roc_auc"] for g in ("a", "b", None)
    }
    worst, *rest = sorted(aucs, key=aucs.get)
    found = query(
        f"SELECT g FROM t GROUP BY g HAVING sqleval_roc_auc(y, p) > {aucs[worst] + 1e-9}"
        " AND sqleval_brier(y, p) > 0 ORDER BY sqleval_gini(y, p)"
    )
    assert found["g"].to_list() == rest


def both(query, rows, label="y", score="p", options="", threshold=""):
    """Two metrics from the table macro, and the same from the aggregates."""
    arguments, cte = f"{label}, {score}{options}", f"WITH s AS ({rows})"
    table = f"FROM sqleval_evaluate(s, {arguments}{threshold}, metrics := ['tp', 'roc_auc'])"
    calls = f"sqleval_tp({arguments}{threshold}) AS tp, sqleval_roc_auc({arguments}) AS roc_auc"
    return query(f"{cte} {table}"), query(f"{cte} SELECT {calls} FROM s")


@pytest.mark.parametrize(
    ("label", "positive"),
    [
        ("y = 1", ""),
        ("2 * y - 1", ""),
        ("y::DOUBLE", ""),
        ("if(y = 1, ' YES', 'No ')", ""),
        ("if(y = 1, 'It''s Churn ', 'stay')", "'it''s churn'"),
        ("1 - y", "0"),
        ("y = 0", "false"),
        ("(y + 1)::DOUBLE", "2"),
        ("y * 10", "10.0"),
    ],
)
def test_labels(query, label, positive):
    for found in both(query, "FROM t", label, options=positive and f", positive := {positive}"):
        agrees(found, ALL)


def test_lower_direction(query):
    lower = ", direction := 'lower'"
    for found in both(query, "FROM t", "y", "-p", lower, ", threshold := -0.3"):
        agrees(found, expected(FRAME, threshold=0.3))
    unfit = "SELECT tp, brier, net_benefit FROM sqleval_evaluate(t, y, p, direction := 'lower'"
    names = "metrics := ['tp', 'brier', 'net_benefit']"
    assert query(f"{unfit}, {names})").row(0) == (None, None, None)
    assert query(f"{unfit}, {names}, threshold := 0.3)").row(0)[1:] == (None, None)


def test_scores_that_are_not_probabilities_have_no_default_threshold(query):
    for found in both(query, "FROM t", "y", "p * 10 - 5"):
        assert found["tp"].item() is None
        assert found["roc_auc"].item() == approx(ALL["roc_auc"])


def test_a_stored_float32_meets_its_own_threshold(query):
    want = expected(FRAME, threshold=0.7)
    assert want["tp"] > expected(FRAME, threshold=0.71)["tp"]
    for found in both(query, "FROM t", "y", "p::FLOAT", threshold=", threshold := 0.7"):
        agrees(found, want)
    for grid in ("11", "[0.7, 1e300]"):
        found = query(
            f"FROM sqleval_sweep(t, y, p::FLOAT, thresholds := {grid}) WHERE threshold = 0.7"
        )
        agrees(found, want)


def test_a_threshold_of_many_digits_meets_the_score_that_it_spells(query):
    scores = [repr(x) for x in np.random.default_rng(1).uniform(0.1, 1, 40).tolist()]
    rows = f"WITH s AS (SELECT 1 AS y, unnest({scores})::DOUBLE AS p)"
    found = query(f"{rows} FROM sqleval_sweep(s, y, p, thresholds := [{', '.join(scores)}])")
    assert found["tp"].to_list() == list(range(40, 0, -1))
    assert found["threshold"].to_list() == sorted(map(float, scores))
    cuts = ", ".join(f"sqleval__cut({score})" for score in scores)
    assert query(f"SELECT [{cuts}]").item().to_list() == list(map(float, scores))


def test_missing_rows_and_special_scores(query):
    rows = (
        "FROM (VALUES (1, 'inf'::DOUBLE), (0, '-inf'), (1, '0.0'), (0, '-0.0'), (1, 'nan'),"
        " (NULL, 0.3), (0, NULL)) v(y, p)"
    )
    table, aggregate = both(query, rows, threshold=", threshold := 0")
    assert table.row(0) == (4, 2, 3, 2, 0.875, 0)
    assert aggregate.row(0) == (2, 0.875)


def test_undefined_is_null(query):
    table, aggregate = both(query, "FROM t WHERE false")
    assert table.row(0) == (0, 0, 0, 0, None, 0)
    assert aggregate.row(0) == (0, None)
    assert [found["roc_auc"].item() for found in both(query, "FROM t WHERE y = 1")] == [None, None]
    assert query("WITH s AS (FROM t LIMIT 0) FROM sqleval_evaluate(s, y, p, ['g'])").is_empty()


@pytest.mark.parametrize(
    "arguments",
    [
        "if(g = 'a' AND k = 0, 2, y), p",
        "if(g = 'a' AND k = 0, -1, y), p",
        "if(g = 'a', if(y = 1, 'churn', 'stay'), y::TEXT), p",
        "y, p, weight := if(g = 'a', -1, 1)",
        "y, p, weight := if(g = 'a', 'inf'::DOUBLE, 1)",
        "y, p, count := if(g = 'a', 0.5, 1)",
    ],
)
def test_invalid_rows_never_become_a_number(query, arguments):
    for verb in ("evaluate", "sweep", "roc_curve", "pr_curve"):
        result = query(f"FROM sqleval_{verb}(t, {arguments}, groups := ['g'])")
        (bad,) = result.filter(g="a").to_dicts()
        figures = set(bad) - {"g", "n", "positives", "n_missing", "n_invalid"}
        assert bad["n_invalid"] > 0 and {bad[name] for name in figures} == {None}
        assert set(result.filter(g="b")["n_invalid"]) == {0}
    for name in ("tp", "brier", "roc_auc")[: 2 if ":=" in arguments else 3]:
        with pytest.raises(duckdb.Error, match="third label value"):
            query(f"SELECT sqleval_{name}({arguments}) FROM t GROUP BY g")


def test_columns_may_have_the_names_of_parameters_and_stages(query):
    rows = (
        'WITH tally AS (SELECT g AS "my ""group"".%", y AS score, p AS label, w AS count,'
        " k AS weight, 7 AS n, 7 AS tp, 7 AS threshold, 7 AS direction, 7 AS positive, 7 AS groups,"
        " 7 AS source, 7 AS beta, 7 AS metrics, 7 AS thresholds, 7 AS in_label FROM t)"
    )
    arguments = "score, label, weight := count, count := weight"
    by = """groups := ['my "group".%']"""
    results = [
        query(f"{rows} FROM sqleval_evaluate(tally, {arguments}, {by})"),
        query(f"{rows} FROM sqleval_sweep(tally, {arguments}, {by}, thresholds := [0.5])"),
        query(f"{rows} SELECT #1, sqleval_mcc({arguments}) AS mcc FROM tally GROUP BY 1"),
    ]
    for result in results:
        for part, found in groups(result.rename({result.columns[0]: "g"})):
            agrees(found, expected(part, part["w"] * part["k"]))
    agrees(query(f"{rows} SELECT sqleval_roc_auc(score, label) AS roc_auc FROM tally"), ALL)
    for name in ("label", "weight", "source", "direction"):
        result = query(f"{rows} FROM sqleval_evaluate(tally, score, label, groups := ['{name}'])")
        assert result.columns[0] == name and result["n"].sum() == 900


def test_a_weighted_tally_applies_its_weights(query):
    tally = (
        "SELECT y AS label, p AS score, w AS sqleval_weight, count(*) AS count FROM t GROUP BY ALL"
    )
    found = query(f"WITH s AS ({tally}) FROM sqleval_evaluate(s, label, score, count := count)")
    agrees(found, expected(FRAME, FRAME["w"]) | {"n": 900})


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("thresholds", ["11", "[0.7, 0.25, 0.7, 2, 0.3]", "'all'"])
def test_sweep(query, thresholds, sign):
    direction = "higher" if sign > 0 else "lower"
    result = query(
        f"FROM sqleval_sweep(t, y, p, thresholds := {thresholds}, groups := ['g'], weight := w,"
        f" direction := '{direction}')"
    )
    assert " ".join(result.columns) == (
        "g threshold tp fp fn tn accuracy balanced_accuracy precision recall f1 mcc lift n_invalid"
    )
    for rows, found in groups(result):
        cuts = {
            "11": [i / 10 for i in range(11)],
            "'all'": sorted(set(rows.filter(pl.col("w") > 0)["p"])),
        }
        assert found["threshold"].to_list() == cuts.get(thresholds, [0.25, 0.3, 0.7, 2])
        for row in found.to_dicts():
            flags = sign * rows["p"].to_numpy() >= sign * row["threshold"]
            counts = sk.confusion_matrix(rows["y"], flags, sample_weight=rows["w"]).ravel()
            assert [row[name] for name in ("tn", "fp", "fn", "tp")] == approx(counts)
            assert row["f1"] == approx(sk.f1_score(rows["y"], flags, sample_weight=rows["w"]))


def test_a_sweep_has_every_threshold_metric(query):
    names = [name for name in ALL if name not in RANKING + PROBABILITY]
    found = query(f"FROM sqleval_sweep(t, y, p, [0.3], metrics := {names}, beta := 2)")
    assert set(names) < set(found.columns)
    agrees(found, expected(FRAME, threshold=0.3, beta=2.0))


@pytest.mark.parametrize("sign", [1, -1])
def test_curves(query, sign):
    direction = "higher" if sign > 0 else "lower"
    arguments = f"t, y, {sign} * p, groups := ['g'], count := k, direction := '{direction}'"
    for rows, found in groups(query(f"FROM sqleval_roc_curve({arguments})")):
        rows = rows.filter(pl.col("k") > 0)
        fpr, tpr, cuts = sk.roc_curve(
            rows["y"], rows["p"], sample_weight=rows["k"], drop_intermediate=False
        )
        assert found.columns == ["g", "threshold", "fpr", "tpr", "n_invalid"]
        assert found["threshold"][0] == sign * math.inf
        assert found[:, 1:4].to_numpy() == approx(np.c_[sign * cuts, fpr, tpr])
    for rows, found in groups(query(f"FROM sqleval_pr_curve({arguments})")):
        rows = rows.filter(pl.col("k") > 0)
        precision, recall, cuts = sk.precision_recall_curve(
            rows["y"], rows["p"], sample_weight=rows["k"]
        )
        assert found.columns == ["g", "threshold", "recall", "precision", "n_invalid"]
        assert found[:, 1:4].to_numpy() == approx(
            np.c_[sign * cuts, recall[:-1], precision[:-1]][::-1]
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("FROM sqleval_evaluate(t, y, p, direction := 'low')", "direction must be"),
        ("FROM sqleval_roc_curve(t, y, p, direction := NULL)", "direction must be"),
        ("FROM sqleval_evaluate(t, y, p, threshold := 'nan')", "threshold must be"),
        ("FROM sqleval_evaluate(t, y, p, max_fpr := 2)", "max_fpr must be"),
        ("FROM sqleval_evaluate(t, y, p, metrics := ['auk'])", "auk"),
        ("FROM sqleval_evaluate(t, y, p, groups := ['regoin'])", "regoin"),
        (
            "WITH s AS (SELECT *, g AS N FROM t) FROM sqleval_evaluate(s, y, p, ['N'])",
            "result column",
        ),
        ("FROM sqleval_sweep(t, y, p, thresholds := 1)", "at least 2"),
        ("FROM sqleval_sweep(t, y, p, thresholds := 'some')", "or 'all'"),
        ("FROM sqleval_sweep(t, y, p, thresholds := ['nan'::DOUBLE])", "must hold numbers"),
        ("FROM sqleval_sweep(t, y, p, thresholds := 2.5)", "DECIMAL"),
        ("SELECT sqleval_fbeta(y, p, beta := 0) FROM t", "beta must be"),
        ("SELECT sqleval_roc_auc(y, p, direction := 'low') FROM t", "direction must be"),
        ("SELECT sqleval_roc_auc(y, p, weight := w) FROM t", "sqleval_roc_auc"),
        ("FROM sqleval_evaluate(t, y, p, metrics := ['auk'])", 'No metric "auk". Choose from tp'),
        ("FROM sqleval_sweep(t, y, p, metrics := ['roc_auc'])", "No metric at a threshold"),
        ("FROM sqleval_evaluate(t, 'y', p)", "'y' is text, because of its single quotes"),
        ("FROM sqleval_gains(t, y, 'p')", "'p' is text, because of its single quotes"),
        ("SELECT sqleval_f1('y', p) FROM t", "single quotes"),
        ("FROM sqleval_gains(t, y, p, top := [1.5])", "whole numbers of cases"),
        ("FROM sqleval_calibration(t, y, p, strategy := 'even')", 'No strategy "even"'),
        ("FROM sqleval_best_threshold(t, y, p)", "Say what is best"),
        ("FROM sqleval_best_threshold(t, y, p, cost_fp := 1)", "both"),
        (
            "FROM sqleval_best_threshold(t, y, p, maximize := 'f1', subject_to := 'f1 => 1')",
            "subject_to",
        ),
    ],
)
def test_bad_arguments(query, text, message):
    with pytest.raises(duckdb.Error, match=message):
        query(text)


def test_the_examples_in_the_docs_run(query, monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs/duckdb.md").read_text(encoding="utf-8")
    examples = re.findall(r"```sql\n(.*?)```", page, re.S)
    assert len(examples) >= 3
    for example in examples:
        for statement in filter(str.strip, example.replace(".read macros.sql", "").split(";")):
            assert not query(statement).is_empty()
