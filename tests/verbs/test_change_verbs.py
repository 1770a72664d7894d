"""contrast, explain, bands and drift: their oracles, their level, and what they refuse."""

import datetime as dt
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from fairlearn import metrics as fair
from oracles import close, sample, usable
from polars.testing import assert_frame_equal
from simulation import false_leads
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

import sqleval
from sqleval.errors import collected_notices

LOANS = pl.read_parquet(Path(__file__).parents[2] / "fixtures/loans.parquet")
RISK = {"label": "defaulted", "score": "risk"}
YP = {"label": "y", "score": "p"}
MONTH = sqleval.every("applied_on", "month")


def test_gaps_and_ratios_are_fairlearns():
    rates = {"flagged_rate": fair.selection_rate, "recall": fair.true_positive_rate}
    rows = LOANS.head(6000)
    given = {"y_true": rows["defaulted"].to_numpy(), "y_pred": (rows["risk"] >= 0.2).to_numpy()}
    oracle = fair.MetricFrame(metrics=rates, **given, sensitive_features=rows["channel"].to_list())
    result = sqleval.contrast(rows, **RISK, across="channel", threshold=0.2, metrics=list(rates))
    for name in rates:
        own = result.filter(metric=name)
        assert close(own["difference"].abs().max(), oracle.difference(method="to_overall")[name])
        ratios = np.minimum(own["ratio"], 1 / own["ratio"])
        assert close(ratios.min(), oracle.ratio(method="to_overall")[name])
    assert close(result["p_adjusted"], multipletests(result["p_value"], method="holm")[1])


def test_a_ratio_and_its_test_are_close_to_statsmodels():
    result = sqleval.contrast(
        LOANS, **RISK, across="country", reference="DE", threshold=0.2, metrics="flagged_rate"
    )
    flags = {
        c: ((rows["risk"] >= 0.2).sum(), rows.height) for (c,), rows in LOANS.group_by("country")
    }
    for row in result.to_dicts():
        ours, theirs = flags[row["segment"]], flags["DE"]
        ends = confint_proportions_2indep(*ours, *theirs, compare="ratio", method="score")
        assert close([row["ratio_low"], row["ratio_high"]], ends, 2e-4)
        assert close(row["p_value"], proportions_ztest(*zip(ours, theirs))[1], 0.02)


@pytest.mark.parametrize(("size", "prevalence"), [(60, 0.1), (400, 0.05)])
def test_fifty_equal_segments_seldom_give_a_lead(size, prevalence):
    assert false_leads(size, prevalence, 0.86, trials=100) <= 0.1


def test_a_planted_weak_pair_comes_first():
    random = np.random.default_rng(1)
    a, b, c = (random.choice(list("wxyz"), 20_000) for _ in range(3))
    y = random.random(20_000) < 0.2
    p = random.normal(size=20_000) + y * np.where((a == "x") & (c == "z"), 0.5, 1.5)
    frame = pl.DataFrame({"a": a, "b": b, "c": c, "y": y, "p": 1 / (1 + np.exp(1 - p))})
    first = sqleval.contrast(frame, **YP, across=["a", "b", "c"], depth=2).row(0, named=True)
    assert (first["across"], first["segment"]) == ("a & c", "x & z") and first["p_adjusted"] < 1e-6


@pytest.mark.slow
def test_a_top_cut_is_made_before_the_split(engine):
    rows = usable(sample()).with_columns(p=pl.col("p") + pl.int_range(pl.len()) * 1e-6)
    given = {**YP, "across": "g", "metrics": ["flagged_rate", "recall"], "engine": engine}
    cut = rows["p"].sort(descending=True)[49]
    assert_frame_equal(
        sqleval.contrast(rows, **given, top=50), sqleval.contrast(rows, **given, threshold=cut)
    )


def test_each_period_of_a_check_has_its_own_budget():
    given = {**RISK, "over": MONTH, "top": 100, "require": "change(flagged) = 0"}
    assert sqleval.check(LOANS, **given, reference="2026-01")["value"].item() == 0
    assert sqleval.check(LOANS, **given)["value"].item() == 0


def test_many_numbers_are_cut_into_quartiles(engine):
    frame = usable(sample(400)).with_columns(
        x=pl.int_range(pl.len()).shuffle(0) / 7, code=pl.int_range(pl.len()) % 25
    )
    given = {**YP, "metrics": "prevalence", "engine": engine, "min_n": 1}
    result = sqleval.contrast(frame, **given, across="x").sort("segment")
    assert result.select("segment", "n").rows() == [
        ("< 14.2", 100),
        (">= 42.8", 100),
        ("[14.2, 28.5)", 100),
        ("[28.5, 42.8)", 100),
    ]
    assert sqleval.contrast(frame, **given, across="code").height == 4
    assert sqleval.contrast(frame, **given, across="code", reference=7).height == 24


def test_small_segments_are_counted_in_a_notice():
    with collected_notices() as notices:
        result = sqleval.contrast(LOANS.head(400), **RISK, across="country", min_n=100)
    left = 4 - result["segment"].n_unique()
    assert left and notices == [
        f"{left} of 4 segments have fewer cases than min_n, and were left out."
    ]


def test_totals_count_each_lost_case_once():
    with collected_notices() as notices:
        sqleval.evaluate(sample(), **YP, by=["g", "f"], totals=True, metrics="roc_auc")
    assert notices == ["12 of 252 cases were left out for a missing value."]


@pytest.mark.parametrize(
    "reference",
    [
        "2026-01",
        "2026-01-01",
        dt.date(2026, 1, 1),
        dt.datetime(2026, 1, 1),
        np.datetime64("2026-01-01"),
    ],
    ids=repr,
)
def test_a_reference_in_any_spelling(reference, engine):
    got = sqleval.drift(LOANS, columns="age", over=MONTH, reference=reference, engine=engine)
    assert_frame_equal(got, sqleval.drift(LOANS, columns="age", over=MONTH))


def test_the_latest_of_ordered_categories_and_of_text(engine):
    names = {0: "Mar", 1: "Apr", 2: "May"}
    rows = usable(sample()).with_columns(
        month=pl.col("f").replace_strict(names, return_dtype=pl.Enum(names.values()))
    )
    given = {**YP, "across": "g", "min_n": 1, "engine": engine}
    assert_frame_equal(
        sqleval.explain(rows, **given, over="month"),
        sqleval.explain(rows, **given, over="f", reference=1, current=2),
    )
    split = rows.with_columns(
        part=pl.when(pl.col("f") == 0).then(pl.lit("train")).otherwise(pl.lit("test"))
    )
    result = sqleval.check(
        split, **YP, over="part", reference="train", require="n > 0", engine=engine
    )
    assert result["n"].item() == rows.filter(pl.col("f") > 0).height


@pytest.mark.parametrize("options", [{}, {"engine": "duckdb"}, {"where": "y >= 0"}], ids=str)
def test_a_period_is_in_the_columns_own_zone(options):
    instants = [dt.datetime(2026, 1, 4, hour, 45, tzinfo=dt.UTC) for hour in (17, 18, 19)]
    frame = pl.DataFrame({"at": instants, "y": [0, 1, 1], "p": 0.4})
    frame = frame.with_columns(pl.col("at").dt.convert_time_zone("Asia/Kolkata"))
    weeks = sqleval.evaluate(frame, **YP, by=sqleval.every("at", "week"), **options)
    assert weeks.select("week", "n").rows() == [
        (dt.date(2025, 12, 29), 1),
        (dt.date(2026, 1, 5), 2),
    ]
    hours = sqleval.evaluate(frame, **YP, by=sqleval.every("at", "hour"), **options)["hour"]
    assert hours.dtype == frame["at"].dtype and hours.dt.to_string("%R").to_list() == [
        "23:00",
        "00:00",
        "01:00",
    ]


def test_periods_of_a_text_file_need_its_dates_to_be_clear(tmp_path):
    (path := tmp_path / "a.csv").write_text("at,y,p\n01/02/2026,0,0.1\n03/02/2026,1,0.7\n")
    given = {**YP, "by": sqleval.every("at", "month")}
    with pytest.raises(sqleval.Error, match="date_format"):
        sqleval.evaluate(path, **given)
    assert sqleval.evaluate(path, **given, date_format="%d/%m/%Y")["month"].to_list() == [
        dt.date(2026, 2, 1)
    ]


def test_helpers_stand_wherever_a_group_does():
    week, young = sqleval.every("applied_on", "week"), sqleval.bins("age", 30)
    plain = LOANS.with_columns(week=pl.col("applied_on").dt.truncate("1w"), old=pl.col("age") >= 30)
    for verb, cut, own in [
        (
            "evaluate",
            {"top": 9, "per": week, "ci": 0.9, "cluster": week},
            {"per": "week", "cluster": "week"},
        ),
        ("summarize", {"over": young}, {"over": "old"}),
        ("best_threshold", {"fold": week, "maximize": "f1"}, {"fold": "week"}),
    ]:
        call = getattr(sqleval, verb)
        assert_frame_equal(call(LOANS, **RISK, **cut), call(plain, **RISK, **cut | own))


IDS = LOANS.with_columns(id=pl.int_range(pl.len()).cast(pl.String))


@pytest.mark.parametrize(
    ("verb", "arguments", "words"),
    [
        ("contrast", {"across": "country", "reference": "UK"}, "'UK'.*'DE', 'ES', 'FR', 'PT'"),
        ("contrast", {"across": ["country", "age"], "reference": "DE"}, "say which holds"),
        ("contrast", {"across": "country", "reference": {"county": "DE"}}, 'mean "country"'),
        ("contrast", {"across": "id"}, '"id" has too many values.*1,000'),
        ("contrast", {"across": "country", "metrics": "tp"}, "grows with"),
        ("contrast", {"across": "country", "depth": 4}, "depth"),
        ("contrast", {}, "across="),
        ("explain", {"across": "country", "over": MONTH, "current": "2026-01"}, "no earlier value"),
        (
            "explain",
            {"across": "age", "over": "applied_on", "reference": 3},
            "'2026-01-01'.*'2026-06-30'",
        ),
        ("explain", {"across": "age", "over": "id"}, "values of over"),
        ("bands", {"reference": "2026-01"}, "value of over"),
        ("bands", {"edges": []}, "edges is empty"),
        ("bands", {"edges": 0.5}, "unless it is a list"),
        ("drift", {"columns": ["age", "id"], "over": MONTH}, '"id" has too many values'),
        ("drift", {"columns": "age", "over": MONTH, "label": "y"}, 'no argument "label"'),
        ("check", {"require": "change(roc_auc) > 0"}, "Pass over"),
        ("check", {"require": "abs(change(f1)) < 1", "over": MONTH}, "two requirements"),
        ("evaluate", {"by": sqleval.every("age", "week")}, "holds numbers"),
        ("evaluate", {"weight": sqleval.bins("age", 3)}, "column name"),
    ],
)
def test_bad_calls(verb, arguments, words):
    with pytest.raises(sqleval.Error, match=words):
        getattr(sqleval, verb)(IDS, **({} if verb == "drift" else RISK), **arguments)


def test_no_rows(engine):
    none, given = LOANS.clear(), {"engine": engine}
    assert sqleval.contrast(none, **RISK, across=["age", "country"], **given).is_empty()
    assert sqleval.drift(none, columns=["age", "country"], over=MONTH, **given).is_empty()
    assert sqleval.bands(none, **RISK, over=MONTH, **given).is_empty()
    assert (
        sqleval.check(none, **RISK, over=MONTH, require="n >= 0", **given)["status"].item()
        == "fail"
    )
