"""A time with a zone or an offset is an instant: in hours, in keys, and against as_of.

Python's datetime and zoneinfo are the oracle.
"""

from collections import Counter
from datetime import UTC, date, datetime, timedelta, timezone
from unittest import mock
from zoneinfo import ZoneInfo

import duckdb
import macro_calls
import polars as pl
import pytest
from backends import WAREHOUSES, on

import sqleval
from sqleval.compile.sql import periods
from sqleval.engines import warehouses

pytestmark = pytest.mark.filterwarnings("ignore::sqleval.Notice")
YP = {"label": "y", "score": "p", "metrics": "tp"}
# A few hours before the clocks go back, in the zones that change them.
NIGHTS = {
    "America/New_York": datetime(2025, 11, 2, 3, tzinfo=UTC),
    "America/St_Johns": datetime(2025, 11, 2, 2, tzinfo=UTC),
    "Australia/Adelaide": datetime(2025, 4, 5, 13, tzinfo=UTC),
    "Asia/Kathmandu": datetime(2025, 4, 5, 16, tzinfo=UTC),
    "Asia/Tokyo": datetime(2025, 4, 5, 13, tzinfo=UTC),
}
FORMS = ["frame", "text", "csv", "parquet of text"]
OUTCOMES = pl.DataFrame({"id": [0], "y": [1]})


def night(zone):
    """Times every 20 minutes for six hours, each with its fixed offset in the zone."""
    local = [
        (NIGHTS[zone] + timedelta(minutes=20 * i)).astimezone(ZoneInfo(zone)) for i in range(18)
    ]
    return [time.astimezone(timezone(time.utcoffset())) for time in local]


def held_as(form, times, zone, path, **columns):
    """A source whose column t holds the times."""
    if form == "frame":
        column = pl.Series([time.astimezone(UTC) for time in times]).dt.convert_time_zone(zone)
    else:
        column = pl.Series([time.isoformat() for time in times])
    frame = pl.DataFrame({"t": column, "id": range(len(times)), "p": 0.5, **columns})
    if form in ("frame", "text"):
        return frame
    (frame.write_csv if form == "csv" else frame.write_parquet)(path)
    return path


def hours_of(times):
    """Each hour's start with its offset, and its number of times, in order."""
    starts = Counter(time.replace(minute=0) for time in times)
    return [(start.isoformat(), n) for start, n in sorted(starts.items())]


def shown(result):
    return [(start.isoformat(), n) for start, n in result.select("hour", "n").rows()]


def immature(predictions, **arguments):
    labeled = sqleval.join_labels(predictions, OUTCOMES, on="id", label="y", time="t", **arguments)
    return labeled.audit()["immature"].item()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("zone", NIGHTS)
def test_each_hour_is_one_of_the_local_clock(zone, form, engine, tmp_path):
    source = held_as(form, night(zone), zone, tmp_path / "rows", y=1)
    result = sqleval.evaluate(source, **YP, by=sqleval.every("t", "hour"), engine=engine)
    assert shown(result) == hours_of(night(zone))


@on(*WAREHOUSES)
@pytest.mark.parametrize("zone", ["America/St_Johns", "Asia/Kathmandu"])
def test_hours_of_text_in_a_database(run, zone):
    rows = held_as("text", night(zone), zone, None, y=1)
    assert shown(run("evaluate", rows, **YP, by=sqleval.every("t", "hour"))) == hours_of(
        night(zone)
    )


@on("polars", "polars-lazy", "duckdb", *WAREHOUSES)
def test_hours_of_text_with_no_offset_are_as_written(run):
    texts = ["2026-03-08", "2026-03-08 00:59:59.5", "2026-03-08T02:30", None]
    rows = pl.DataFrame({"t": texts, "y": 1, "p": 0.5})
    result = run("evaluate", rows, **YP, by=sqleval.every("t", "hour"))
    want = [(datetime(2026, 3, 8, 0), 2), (datetime(2026, 3, 8, 2), 1), (None, 1)]
    assert result.select("hour", "n").rows() == want


@pytest.mark.parametrize("form", FORMS[1:])
def test_one_hour_written_in_several_zones_is_one_group(form, engine, tmp_path):
    start = datetime(2026, 1, 1, 23, 10, tzinfo=UTC)
    times = [start.astimezone(timezone(timedelta(hours=hours))) for hours in (0, 9, -5)]
    source = held_as(form, times, None, tmp_path / "rows", y=1)
    result = sqleval.evaluate(source, **YP, by=sqleval.every("t", "hour"), engine=engine)
    assert shown(result) == [("2026-01-01T23:00:00+00:00", 3)]


def test_the_last_nanosecond_is_in_its_hour(engine):
    for zone in (None, "Asia/Tokyo"):
        times = pl.Series([3_600 * 10**9 - 1, 0]).cast(pl.Datetime("ns", zone))
        rows = pl.DataFrame({"t": times, "y": 1, "p": 0.5})
        result = sqleval.evaluate(rows, **YP, by=sqleval.every("t", "hour"), engine=engine)
        assert result["n"].to_list() == [2]


def test_hours_of_a_stream_lose_no_rows():
    rows = held_as("text", night("Asia/Tokyo"), None, None, y=1)
    con = duckdb.connect().register("stream", rows.to_arrow().to_reader())
    result = sqleval.evaluate("stream", con=con, **YP, by=sqleval.every("t", "hour"))
    assert shown(result) == hours_of(night("Asia/Tokyo"))
    relation = duckdb.from_arrow(rows.to_arrow().to_reader())
    assert sqleval.evaluate(relation, **YP, by=sqleval.every("t", "hour")).equals(result)


def test_hours_of_sql_over_a_text_file(tmp_path):
    times = night("America/New_York")
    source = held_as("csv", times, None, tmp_path / "rows", y=1)
    result = sqleval.evaluate(source, **YP, by=sqleval.every(sqleval.raw("t as seen"), "hour"))
    assert shown(result) == hours_of(times)


def test_a_filtered_key_keeps_the_hour_that_comes_twice(tmp_path):
    source = held_as("csv", night("America/New_York"), None, tmp_path / "rows", y=1)
    result = sqleval.evaluate(source, **YP, by="t", where="t >= '2025-11-02'")
    assert result["n"].to_list() == [1] * 15


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("zone", NIGHTS)
def test_a_wait_in_hours_is_elapsed_time(zone, form, engine, tmp_path):
    times = night(zone)
    source = held_as(form, times, zone, tmp_path / "rows")
    last = times[-1]
    want = sum(last - time < timedelta(hours=5) for time in times)
    elsewhere = last.astimezone(ZoneInfo("Asia/Kolkata"))
    for as_of in (last.replace(tzinfo=None), elsewhere, elsewhere.isoformat()):
        assert immature(source, wait="5h", as_of=as_of, engine=engine) == want == 15


@pytest.mark.parametrize("form", ["frame", "csv"])
def test_days_follow_the_calendar_and_hours_do_not(form, engine, tmp_path):
    times = night("America/New_York")  # from 23:00 on the 1st, a day of 25 hours before the 2nd's
    source = held_as(form, times, "America/New_York", tmp_path / "rows")
    options = {"as_of": "2025-11-02 23:00", "engine": engine}
    assert immature(source, wait="1d", **options) == 17
    assert immature(source, wait="24h", **options) == 14


def test_a_text_file_keeps_its_local_days_beside_a_wait(engine, tmp_path):
    times = night("Asia/Kathmandu")
    source = held_as("csv", times, None, tmp_path / "rows")
    late = {"time": "t", "wait": "1h", "as_of": times[-1].astimezone(UTC), "engine": engine}
    labeled = sqleval.join_labels(source, OUTCOMES, on="id", label="y", absent=0, **late)
    result = sqleval.evaluate(labeled, **YP, by=sqleval.every("t", "day"))
    assert dict(result.select("day", "n").rows()) == Counter(time.date() for time in times[:-3])


@pytest.mark.parametrize("form", ["text", "csv"])
def test_short_forms_of_an_offset(form, engine, tmp_path):
    texts = ["2026-01-01T10:00Z", "2026-01-01 19:01+0900", "2026-01-01T05:00:00.5-05", ""]
    frame = pl.DataFrame({"id": range(4), "t": texts})
    frame.write_csv(path := tmp_path / "rows.csv")
    source = path if form == "csv" else frame
    assert immature(source, wait="1h", as_of="2026-01-01T11:00Z", engine=engine) == 2
    with pytest.raises(sqleval.Error, match=r"several zones.*as_of an offset"):
        immature(source, wait="1h", as_of="2026-01-01T11:00", engine=engine)


@pytest.mark.parametrize(
    ("times", "arguments", "words"),
    [
        ([datetime(2026, 1, 1)], {"as_of": "2026-01-02T00:00+09:00"}, "as_of has an offset"),
        (["2026-01-01T10:00Z", "2026-01-01T12:00"], {}, "with and without an offset"),
        (["01/02/2026", "02/02/2026"], {}, "ISO"),
        (["2026-01-01 02:00 PM"], {}, "ISO"),
        ([date(2026, 1, 1)], {"wait": timedelta(10**6)}, "before the year 1"),
        (
            pl.Series([datetime(2025, 11, 1)]).dt.replace_time_zone("America/Chicago"),
            {"as_of": "2025-11-02 01:30"},
            "comes twice",
        ),
    ],
)
def test_a_time_with_two_readings_is_refused(times, arguments, words, engine):
    rows = pl.DataFrame({"t": times, "id": 0})
    with pytest.raises(sqleval.Error, match=words):
        immature(rows, **{"wait": "1h"} | arguments, engine=engine)


def test_a_cutoff_beyond_the_range_of_nanoseconds(engine):
    rows = pl.DataFrame({"id": 0, "t": pl.Series([datetime(2026, 1, 1)]).dt.cast_time_unit("ns")})
    assert immature(rows, wait="1d", as_of="9999-01-01", engine=engine) == 0
    assert immature(rows, wait="99999w", engine=engine) == 1


def matched(predictions, outcomes, engine):
    labeled = sqleval.join_labels(predictions, outcomes, on="t", label="y", engine=engine)
    return labeled.audit().select("labeled", "orphans").row(0)


@pytest.mark.parametrize("theirs", ["frame", "csv"])
@pytest.mark.parametrize("ours", ["frame", "csv"])
@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kathmandu"])
def test_keys_match_as_instants(zone, ours, theirs, engine, tmp_path):
    times = night(zone)
    known = [time.astimezone(ZoneInfo("Asia/Kolkata")) for time in times[::2]]
    predictions = held_as(ours, times, zone, tmp_path / "ours")
    outcomes = held_as(theirs, known, "Asia/Kolkata", tmp_path / "theirs", y=1)
    assert matched(predictions, outcomes, engine) == (9, 0)


@pytest.mark.parametrize(
    ("fine", "coarse"),
    [
        (pl.Datetime("us"), pl.Datetime("ms")),
        (pl.Datetime("ns"), pl.Datetime("us")),
        (pl.Datetime("ns", "UTC"), pl.Datetime("ms", "Asia/Tokyo")),
        (pl.Datetime("us"), pl.Date),
        (pl.Duration("us"), pl.Duration("ms")),
    ],
    ids=str,
)
def test_keys_in_two_units_are_not_rounded(fine, coarse, engine):
    near, exact = (pl.DataFrame({"t": [0, 1, 2], "y": 1}).cast({"t": t}) for t in (fine, coarse))
    assert matched(near.drop("y"), exact, engine) == (1, 2)
    assert matched(exact.drop("y"), near, engine) == (1, 2)


def test_a_key_with_no_zone_is_no_instant(engine):
    rows = pl.DataFrame({"t": [datetime(2026, 1, 1)], "y": 1})
    zoned = rows.with_columns(pl.col("t").dt.replace_time_zone("UTC"))
    with pytest.raises(sqleval.Error, match="a time zone in one table and none"):
        matched(rows, zoned, engine)


# How each database's session takes a zone, and its type for an instant.
SESSIONS = {
    "duckdb": ("SET TimeZone = '{}'", "TIMESTAMPTZ"),
    "postgres": ("SET TIME ZONE '{}'", "TIMESTAMPTZ"),
    "spark": ("SET TIME ZONE '{}'", "TIMESTAMP"),
    "clickhouse": ("SET session_timezone = '{}'", None),
}
LATE = [
    ({"wait": "5h", "as_of": "2025-11-02 03:40"}, 3),
    ({"wait": "300min", "as_of": "2025-11-02T14:10+05:30"}, 3),
    ({"wait": "5h", "as_of": "2025-11-02T08:40Z"}, 3),
    ({"wait": "1d", "as_of": "2025-11-02 23:00"}, 1),
    ({"wait": "24h", "as_of": "2025-11-02 23:00"}, 4),
    ({"wait": "1d", "as_of": "2025-11-03T04:00:00Z"}, 4),
    ({"wait": "1h"}, 18),
]


@pytest.fixture
def session(run, request):
    """The dialect, a query of times in New York, and a function that runs SQL in that zone."""
    dialect = request.node.callspec.params["run"]
    setting, kind = SESSIONS[dialect]
    form = f"CAST('{{}}' AS {kind})" if kind else "parseDateTimeBestEffort('{}')"
    rows = " UNION ALL ".join(
        f"SELECT {i} AS id, {form.format(time)} AS t, 1 AS y, 0.5 AS p"
        for i, time in enumerate(night("America/New_York"))
    )
    con = getattr(run, "con", None) or duckdb.connect()
    send = getattr(con, {"postgres": "execute", "clickhouse": "query"}.get(dialect, "sql"))

    def fetch(text):
        if dialect == "duckdb":
            return con.sql(text).pl()
        with warehouses.connect(sqleval.raw(rows), con, None) as engine:
            return engine.frame(text)

    send(setting.format("America/New_York"))
    yield dialect, rows, fetch
    send(setting.format("UTC"))


@on(*SESSIONS)
def test_plain_sql_follows_the_sessions_zone(session):
    dialect, rows, fetch = session
    hourly = {**YP, "by": sqleval.every("t", "hour"), "dialect": dialect}
    assert fetch(sqleval.to_sql("evaluate", sqleval.raw(rows), **hourly))["n"].to_list() == [3] * 6
    tables = sqleval.raw(f"select id, t, p from ({rows}) as given"), sqleval.raw(rows)
    for late, mature in LATE:
        labeled = sqleval.join_labels(*tables, on="id", label="y", time="t", **late)
        text = sqleval.to_sql("evaluate", labeled, dialect=dialect, **YP)
        assert (late, fetch(text)["n"].item()) == (late, mature)


@pytest.fixture(scope="module")
def macro():
    """macro(name, dialect, **arguments) renders one of the dbt package's macros."""
    with macro_calls.dbt():
        from dbt.adapters.factory import get_adapter_by_type
        from dbt.context.providers import BaseDatabaseWrapper

        adapter = get_adapter_by_type("duckdb")

        def render(name, dialect, **arguments):
            prefixes = "_get_adapter_macro_prefixes"
            with mock.patch.object(BaseDatabaseWrapper, prefixes, lambda _: [dialect]):
                return adapter.execute_macro(name, project="sqleval", kwargs=arguments)

        yield render


@pytest.mark.slow
@on("duckdb", "postgres", "spark")
def test_dbt_follows_the_sessions_zone(session, macro):
    dialect, rows, fetch = session
    hour = macro("every", dialect, column="t", unit="hour")
    assert fetch(f"select {hour} from ({rows}) as given").n_unique() == 6
    tables = {"predictions": f"(select id, t from ({rows}) as given)", "outcomes": f"({rows})"}
    for late, mature in LATE:
        text = macro("join_labels", dialect, **tables, on="id", label="y", time="t", **late)
        assert (late, fetch(f"select id from {text} as labeled").height) == (late, mature)


@on(*WAREHOUSES)
def test_a_wait_on_text_in_a_database(run):
    rows = held_as("text", night("America/St_Johns"), None, None)
    rows = rows.with_columns(pl.col("t").str.replace("T", " "))
    late = {"time": "t", "wait": "5h", "as_of": "2025-11-02T16:40+09:00", "con": run.con}
    table = run.load(rows)
    labeled = sqleval.join_labels(table, table, on="id", label=sqleval.raw("1 as y"), **late)
    assert labeled.audit()["immature"].item() == 15


@pytest.mark.slow
def test_redshift_gets_no_function_of_its_leader_node(macro):
    late = {"on": "id", "label": "y", "time": "t", "wait": "1d"}
    texts = [periods.start_of("redshift", "t", unit, is_text=True) for unit in ("hour", "week")]
    labeled = sqleval.join_labels("a", "b", **late)
    texts.append(sqleval.to_sql("evaluate", labeled, dialect="redshift", **YP))
    texts.append(macro("join_labels", "redshift", predictions="a", outcomes="b", **late))
    assert ["SUBSTRING(" in text or "GETDATE()" in text for text in texts] == [True] * 4
    assert not [text for text in texts if "SUBSTR(" in text or "CURRENT_TIMESTAMP" in text]
