"""Dates in text files are dates, or the error says what is unclear."""

import json
import os
import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import sqleval

YP = {"label": "y", "score": "p"}
TIMES = [
    datetime(2025, 1, 5, 9, 5),
    datetime(2023, 12, 15, 21, 30),
    datetime(2024, 3, 1, 0, 10),
    datetime(2024, 2, 1, 12, 0),
]
DAYS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "{y}-{m}-{d}", "%m/%d/%Y", "{m}/{d}/%y", "%d/%m/%y"),
    *("%d.%m.%Y", "%d.%m.%y", "{d}.{m}.{y}", "%d-%m-%Y", "%d %b %Y", "%d-%b-%y", "%B {d}, %Y"),
    *("%d%b%Y", "%a, %d %b %Y", "%b. {d}th %Y"),
]
CLOCKS = [
    *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%dT%H:%M-07:00", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S.%f+0530"),
    *("%Y-%m-%d %H:%M:%S UTC", "%Y-%m-%d %H:%M:%S+00", "{m}/{d}/%y %I:%M %p", "%d%b%Y:%H:%M:%S"),
    *("%m/%d/%Y, %I:%M:%S%p", "%d.%m.%Y {h}:%M", "%a, %d %b %Y %H:%M:%S GMT"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def spelled(spelling):
    return [t.strftime(spelling.format(y=t.year, m=t.month, d=t.day, h=t.hour)) for t in TIMES]


def save(cells, name="d.csv", **more):
    pl.DataFrame({"d": cells, **more}).with_columns(y=1, p=0.5).write_csv(name)
    return name


def count(source, where, **more):
    return sqleval.evaluate(source, **YP, where=where, metrics=["recall"], **more)["n"].item()


def keys(source, by="d", **more):
    return sqleval.evaluate(source, **YP, by=by, metrics=["recall"], **more)[:, 0].to_list()


@pytest.mark.slow
@pytest.mark.parametrize("spelling", DAYS)
def test_days(spelling, engine):
    source = save(spelled(spelling))
    assert keys(source, engine=engine) == sorted(time.date() for time in TIMES)
    assert count(source, "d < '2024-03-01'") == 2


@pytest.mark.parametrize("spelling", CLOCKS)
def test_times(spelling, engine):
    source = save(spelled(spelling))
    assert [key.replace(tzinfo=None) for key in keys(source, engine=engine)] == sorted(TIMES)
    assert count(source, "d <= '2024-02-01 12:00:00'") == 2


@pytest.mark.parametrize("kind", ["json", "xlsx", "hive"])
def test_other_formats(kind):
    cells = spelled("%d-%m-%Y")
    if kind == "json":
        Path("d").write_text(json.dumps([{"y": 1, "p": 0.5, "d": cell} for cell in cells]))
    elif kind == "xlsx":
        with xlsxwriter.Workbook("d") as book:
            sheet = book.add_worksheet()
            for i, row in enumerate([["y", "p", "d"], *([1, 0.5, cell] for cell in cells)]):
                sheet.write_row(i, 0, row)
    else:
        for cell in cells:
            Path(f"d/d={cell}").mkdir(parents=True)
            pl.DataFrame({"y": [1], "p": [0.5]}).write_parquet(f"d/d={cell}/0.parquet")
    assert count("d", "d < '2024-03-01'") == 2
    assert keys("d") == sorted(time.date() for time in TIMES)


EITHER = ["01/02/2024", "03/04/2024", "05/01/2025"]


@pytest.mark.parametrize(
    "where", ["d >= '2024-02-01'", "month(d) = 1", "y = 1 and d = '2024-01-02'"]
)
def test_an_order_that_matters_needs_the_format(where):
    with pytest.raises(sqleval.Error, match=r"'01/02/2024'.*date_format"):
        count(save(EITHER), where)


def test_the_format_settles_it():
    source = save(EITHER)
    assert count(source, "d >= '2024-02-01'", date_format="%d/%m/%Y") == 3
    assert count(source, "d >= '2024-02-01'", date_format="%m/%d/%Y") == 2
    timed = save([f"{cell} 10:00" for cell in EITHER], "timed.csv")
    for spelling in ["%m/%d/%Y", "%m/%d/%Y %H:%M"]:
        assert count(timed, "d >= '2024-03-04 09:00'", date_format=spelling) == 2
    assert keys(save(["20240301"]), date_format="%Y%m%d") == [date(2024, 3, 1)]
    with pytest.raises(sqleval.Error, match="'15/02/2024', which does not fit date_format"):
        count(save([*EITHER, "15/02/2024"]), "d >= '2024-02-01'", date_format="%m/%d/%Y")
    with pytest.raises(sqleval.Error, match="not a strptime format"):
        count(source, "d >= '2024-02-01'", date_format="dd/mm/yyyy")


def test_an_order_that_does_not_matter():
    source = save(EITHER)
    assert count(source, "y = 1") == count(source, "d is not null") == 3
    assert count(source, "year(d) = 2024") == 2
    assert count(source, "strptime(d, '%m/%d/%Y') >= '2024-02-01'") == 2
    with pytest.warns(sqleval.Notice, match="date_format"):
        assert keys(source) == EITHER
    assert keys(save(["02/02/2024", "01/01/2025"])) == [date(2024, 2, 2), date(2025, 1, 1)]


def test_one_cell_anywhere_settles_the_order():
    save(["01/02/2024"] * 50_000, "a.csv")
    save(["01/02/2024", "01/13/2024"], "b.csv")
    assert count("*.csv", "d < '2024-02-01'") == 50_002
    assert count(save(EITHER, e=["01/13/2024"] * 3), "d >= '2024-02-01' and e < '2025-01-01'") == 2


def test_a_short_year_that_may_come_first():
    with pytest.raises(sqleval.Error, match=r"year first.*date_format"):
        count(save(["24-03-15", "24-03-01", "24-04-20"]), "d >= '2024-01-01'")


def test_fractions_of_a_second_in_later_rows():
    source = save(["2024-03-01 10:00:00", "2024-03-01 10:00:00.25", "2024-03-01 10:00:00,5"])
    assert [key.microsecond for key in keys(source)] == [0, 250_000, 500_000]


def test_keys_that_differ_by_a_nanosecond_stay_apart():
    cells = [f"2024-03-01T10:00:00.12345678{last}Z" for last in "12"]
    assert keys(save(cells)) == cells


def test_mixed_spellings_and_missing_cells():
    source = save(["2024-03-01", "3/15/2024 10:00", "1 Feb 2024", "NA", None])
    assert count(source, "d >= '2024-03-01'") == 2


@pytest.mark.parametrize("stray", ["pending", "2024-02-31", "2024-03-01 25:00"])
@pytest.mark.parametrize("where", ["d >= '2024-02-01'", "d = '2024-03-01'", "d < '2025'"])
def test_a_stray_cell_is_not_compared_as_text(stray, where):
    for cells in [[stray, "2024-03-01"], ["03/15/2024", stray]]:
        with pytest.raises(sqleval.Error, match=stray):
            count(save(cells), where)


def test_a_stray_cell_that_the_call_allows_for():
    source = save(["pending", "03/15/2024", "01/15/2024"])
    assert count(source, "d != 'pending'") == 2
    assert count(source, "try_cast(d as date) >= '2024-02-01'") == 1


@pytest.mark.parametrize("cells", [["15/03/2024", "03/15/2024"], ["15 März 2024"]])
def test_dates_that_cannot_be_read(cells):
    with pytest.raises(sqleval.Error, match="date_format"):
        count(save(cells), "d >= '2024-02-01'")


def test_numbers_that_are_used_as_dates():
    assert count(save([20240301, 20231215]), "d >= '2024-01-01'") == 1
    assert count("d.csv", "d >= 20240101") == 1
    with pytest.raises(sqleval.Error, match="'45352', which is not a known kind of date"):
        count(save([45352]), "d >= '2024-01-01'")


def test_a_time_of_day_is_no_date():
    assert count(save(["09:30", "14:05"]), "d::time > '12:00'") == 1


def test_a_literal_in_the_files_spelling():
    with pytest.raises(sqleval.Error, match="Rewrite '01/02/24'"):
        count(save(["01/15/24"]), "d >= '01/02/24'")


@pytest.mark.parametrize(
    "cells",
    [
        ["1.10.2", "1.9.1"],
        ["13.10.12", "2.1.10"],
        ["2024.1.2"],
        ["2025-01"],
        ["1234-5-6"],
        ["May"],
        ["10 20 30"],
    ],
)
def test_what_only_looks_like_a_date(cells):
    assert keys(save(cells)) == cells
    assert count("d.csv", f"d >= '{cells[0]}'") == len(cells)


SUMMER = ["2025-03-31T23:30-07:00", "2025-04-01T00:30-07:00", "2025-01-31T23:30-08:00"]
MONTH = sqleval.raw("extract(month from d) as m")


def test_a_time_stays_in_its_zone():
    assert keys(save(SUMMER), MONTH) == [1, 3, 4]
    assert count("d.csv", "d < '2025-04-01'") == 2


@pytest.mark.parametrize(
    "where",
    [
        "d < '2025-04-01T07:00:00Z'",
        "d < '2025-04-01 09:00:00+02:00'",
        "d < timestamptz '2025-04-01 07:00:00+00'",
        "d < e",
        "(d at time zone 'UTC') < '2025-04-01 07:00:00'",
    ],
)
def test_a_time_meets_one_of_another_zone(where):
    assert count(save(SUMMER, e=["2025-04-01T07:00Z"] * 3), where) == 2


def test_zones_that_leave_the_meaning_open():
    source = save(["2025-03-31T23:30-07:00", "2025-04-01T00:30+09:00"])
    with pytest.raises(sqleval.Error, match="several zones"):
        keys(source, MONTH)
    assert count(source, "d > '2025-01-01'") == 2
    with pytest.raises(sqleval.Error, match="both in its own zone"):
        count(save(SUMMER), "month(d) = 3 and d < '2025-04-01T07:00:00Z'")
    in_utc = save(["2025-03-31T23:30Z", "2025-03-31T20:30Z"])
    assert count(in_utc, "month(d) = 3 and d < '2025-03-31T22:00:00Z'") == 1


def test_the_hour_that_repeats_is_two_groups(engine):
    source = save(["2025-11-02T01:30-07:00", "2025-11-02T01:30-08:00"])
    assert keys(source, engine=engine) == [datetime(2025, 11, 2, h, 30, tzinfo=UTC) for h in (8, 9)]


@pytest.mark.parametrize("writer", ["to_parquet", "to_feather"])
def test_a_stored_zone_that_polars_lacks(writer, engine, capfd):
    times = pd.to_datetime(["2025-03-31 23:30+05:30", "2025-04-01 00:30+05:30"])
    getattr(pd.DataFrame({"y": 1, "p": 0.5, "d": times}), writer)("d")
    assert keys("d", "y", engine=engine) == [1]
    assert keys("d", engine=engine) == list(times.tz_localize(None))
    assert keys("d", MONTH) == [3, 4]
    assert not capfd.readouterr().err


def test_the_command_line_on_a_machine_in_another_zone():
    source = save(["01/04/2025 00:30 +02:00", "03/04/2025 23:30 +02:00"])
    words = ["evaluate", source, "--label", "y", "--score", "p", "--format", "json"]
    words += ["--where", "month(d) = 4", "--date-format", "%d/%m/%Y %H:%M %z"]
    printed = subprocess.check_output(
        [sys.executable, "-m", "sqleval", *words], env=os.environ | {"TZ": "America/Denver"}
    )
    assert json.loads(printed)[0]["n"] == 2


@pytest.mark.parametrize(("rows", "groups"), [("", []), ("1,0.9,\n0,0.1,\n", [(None, 2)])])
def test_a_column_with_no_date_yet_is_still_one_of_dates(rows, groups, engine):
    Path("d.csv").write_text("y,p,d\n" + rows)
    result = sqleval.evaluate("d.csv", **YP, by=sqleval.every("d", "month"), engine=engine)
    assert result.select("month", "n").rows() == groups
    assert sqleval.evaluate("d.csv", **YP, where="d > '2024-01-01'", engine=engine)["n"][0] == 0
