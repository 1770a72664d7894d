"""Which period is the latest, in each form that a column of periods arrives in."""

import datetime as dt
import json
import subprocess
import sys
from xml.etree import ElementTree

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import sqleval
from sqleval.planning.segments import period_order

YP = {"label": "y", "score": "p"}


def backwards_in_the_last(periods):
    scores = [0.1, 0.9] * (len(periods) - 1) + [0.9, 0.1]
    return pd.DataFrame({"y": [0, 1] * len(periods), "p": scores, "at": np.repeat(periods, 2)})


@pytest.mark.parametrize(
    "names",
    [
        ["11/2025", "12/2025", "1/2026"],
        ["Nov 2025", "December 2025", "Apr 2026"],
        ["2025 Sept", "2025-Oct", "2026-Feb"],
        ["Q3 2025", "Q4 2025", "Q1 2026"],
        ["H2 2024", "H1 2025", "H2 2025"],
        ["W52 2025", "Week 9 2026", "W10 2026"],
        ["2026-9", "2026-13", "2026-37"],
        ["28 Feb 2026", "Mar 1, 2026", "2026/3/10"],
        ["20251231", "20260101", "20260110"],
    ],
    ids=str,
)
def test_text_that_spells_a_year_and_a_part_has_an_order(names, engine):
    rows = backwards_in_the_last(names)
    checked = sqleval.check(rows, **YP, over="at", require="roc_auc > 0.5", engine=engine)
    assert checked.select("at", "status").rows() == [(names[-1], "fail")]
    assert sqleval.drift(rows, columns="p", over="at", engine=engine)["at"].to_list() == names


@pytest.mark.parametrize(
    "names",
    [
        ["v9", "v10"],
        ["9", "10"],
        ["Jan-26", "Feb-26"],
        ["01/02/2026", "02/01/2026"],
        ["2026-01", "2026-Q1"],
        ["v9 2026", "v10 2026"],
        ["2026-01", "unknown"],
        ["2026-01-01 10:00", "2026-01-01 11:00+09:00"],
    ],
    ids=str,
)
def test_other_text_has_none(names):
    assert period_order.in_order(names) is None


@pytest.mark.parametrize("form", ["frame", "parquet", "feather"])
def test_ordered_categories_keep_their_order(form, engine, tmp_path):
    names = ["spring", "summer", "autumn"]
    source = rows = backwards_in_the_last(names)[::-1].reset_index(drop=True)
    rows["at"] = pd.Categorical(rows["at"], ["winter", *names], ordered=True)
    if form != "frame":
        getattr(rows, f"to_{form}")(source := tmp_path / f"rows.{form}")
    checked = sqleval.check(source, **YP, over="at", require="roc_auc > 0.5", engine=engine)
    assert checked.select("at", "status").rows() == [("autumn", "fail")]


def test_ordered_numbers_keep_their_own_order(engine):
    rows = backwards_in_the_last([11, 12, 1])
    rows["at"] = pd.Categorical(rows["at"], [11, 12, 1], ordered=True)
    checked = sqleval.check(rows, **YP, over="at", require="roc_auc > 0.5", engine=engine)
    assert checked["status"].to_list() == ["fail"]


def test_the_hour_that_comes_twice_needs_its_offset(engine):
    first = dt.datetime(2025, 11, 2, 5, tzinfo=dt.UTC)
    rows = pl.from_pandas(backwards_in_the_last([0, 1])).with_columns(
        at=(first + pl.duration(hours="at")).dt.convert_time_zone("America/New_York")
    )
    given = {**YP, "over": sqleval.every("at", "hour"), "require": "roc_auc > 0", "engine": engine}
    assert sqleval.check(rows, **given)["value"].item() == 0
    assert sqleval.check(rows, **given, current="2025-11-02 01:00-04:00")["value"].item() == 1
    with pytest.raises(sqleval.Error, match="Give its offset"):
        sqleval.check(rows, **given, current="2025-11-02 01:00")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"current": 1, "lag": 1}, "current and lag"),
        ({"reference": 1, "lookback": 1}, "reference and lookback"),
        ({"current": [1, 2]}, "one period"),
        ({"as_of": "2026-01-01"}, "max_age"),
        ({"max_age": "14d"}, "when a period began"),
        ({"max_age": "a while"}, "max_age must be"),
        ({"over": None, "lag": 1}, "Pass over"),
    ],
    ids=str,
)
def test_a_choice_with_no_one_meaning_is_refused(given, words):
    with pytest.raises(sqleval.Error, match=words):
        sqleval.check(
            backwards_in_the_last([1, 2]), **YP, require="n > 0", **{"over": "at"} | given
        )


@pytest.mark.slow
def test_a_report_does_not_guess_the_last_change():
    page = str(sqleval.report(backwards_in_the_last(["W8", "W9", "W10"]), **YP, over="at").html)
    assert "have no order in time" in page and "could be chance" not in page


def test_the_command_names_the_period_and_fails_on_stale_data(tmp_path):
    backwards_in_the_last(["2026-01-05", "2026-01-12"]).to_csv(path := tmp_path / "rows.csv")
    words = (
        "--label y --score p --over at --lag 1 --require roc_auc>0.5 --max-age 14d --format json"
    )
    for as_of, statuses in {"2026-01-19": ["pass"], "2026-01-20": ["pass", "fail"]}.items():
        command = [sys.executable, "-m", "sqleval", "check", path, *words.split(), "--as-of", as_of]
        done = subprocess.run(command, capture_output=True, text=True)
        rows = [(row["at"], row["status"]) for row in json.loads(done.stdout)]
        assert rows == [("2026-01-05", status) for status in statuses]
        assert done.returncode == len(statuses) - 1


@pytest.mark.parametrize(("n", "prevalence"), [(60, 0.2), (400, 0.03), (1000, 0.3)])
def test_a_healthy_gate_is_seldom_red(n, prevalence):
    """Each run is a group. The requirement leaves no room, and the level moves each week."""
    runs, weeks = 400, 5
    random = np.random.default_rng(n)
    place = np.arange(runs * weeks * n)
    y = random.random(len(place)) < prevalence
    level = random.normal(size=runs * weeks)[place // n]
    p = stats.norm.cdf(random.normal(size=len(place)) + 1.2 * y + level)
    p[random.random(len(place)) < 0.02] = np.nan
    rows = pl.DataFrame({"y": y, "p": p, "run": place // (weeks * n), "week": place // n % weeks})
    checked = sqleval.check(
        rows, **YP, by="run", over="week", require="change(roc_auc) >= 0", ci=0.95
    )
    assert checked.filter(status="fail")["run"].n_unique() <= 0.05 * runs


def test_an_enum_that_spells_dates_goes_by_them_and_not_by_the_alphabet():
    con, given = duckdb.connect(), {**YP, "over": "at", "require": "roc_auc > 0.5"}
    for names, in_sql in {("28 Sep 2026", "23 Nov 2026"): None, ("2026-W9", "2026-W10"): 0}.items():
        con.register("t", backwards_in_the_last(names).astype({"at": "category"}))
        assert sqleval.check("t", con=con, **given)["at"].to_list() == [names[1]]
        first = con.sql(sqleval.to_sql("check", "t", **given)).pl().row(0, named=True)
        assert (first["value"], first["status"]) == (in_sql, "fail")


def test_an_error_names_the_period_that_spoils_the_order():
    rows = backwards_in_the_last(["2026-01-05", "2026-01-12", "Total"])
    with pytest.raises(sqleval.Error, match="Beside the others, 'Total' has no order"):
        sqleval.check(rows, **YP, over="at", require="n > 0")


def test_a_check_that_cannot_run_leaves_no_green_junit_file(tmp_path):
    backwards_in_the_last(["W9", "W10"]).to_csv(path := tmp_path / "rows.csv")
    (report := tmp_path / "junit.xml").write_text("<testsuites/>")
    words = f"check {path} --label y --score p --over at --require n>0 --junit {report}".split()
    done = subprocess.run([sys.executable, "-m", "sqleval", *words], capture_output=True)
    assert done.returncode == 2
    assert "no order" in ElementTree.parse(report).find(".//error").get("message")
