"""join_labels, with its two tables in each kind of source."""

import warnings
from datetime import UTC, date, datetime, timedelta
from functools import partial

import duckdb
import joined_sources
import polars as pl
import pytest
from oracles import close

import sqleval

DAYS = [date(2026, 1, 1) + timedelta(days=i // 4) for i in range(16)]
PREDICTIONS = pl.DataFrame(
    {
        "id": [*range(1, 15), 1, None],
        "day": DAYS,
        "g": list("ab") * 8,
        "p": [(i * 7 % 10) / 10 for i in range(16)],
    }
)
# 2 repeats, 3 has no value, 5 gains one, 13 is known early, and two match nothing.
OUTCOMES = pl.DataFrame(
    {"id": [1, 2, 2, 3, 4, 5, 5, 13, 99, None], "fraud": [1, 1, 1, None, 0, None, 1, 1, 1, 1]}
)
LABELS = [1, 1, None, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0]
JOINED = PREDICTIONS.with_columns(fraud=pl.Series(LABELS))
WAIT = {"time": "day", "wait": "30d", "as_of": "2026-02-02"}  # so the 3rd is just mature
FP = {"label": "fraud", "score": "p"}


@pytest.fixture(scope="module", params=joined_sources.KINDS)
def sources(request, tmp_path_factory):
    with joined_sources.opened(request.param, tmp_path_factory.mktemp("labels")) as opened:
        yield opened


@pytest.fixture
def join(sources):
    def joined(predictions=PREDICTIONS, outcomes=OUTCOMES, **arguments):
        arguments = {"on": "id", "label": "fraud"} | sources.options | arguments
        return sqleval.join_labels(*sources.of(predictions, outcomes), **arguments)

    return joined


def same(got, want):
    assert got.columns == want.columns
    assert close(got.rows(), want.rows())


def test_a_verb_reads_each_prediction_once_with_its_label(join):
    same(sqleval.evaluate(join(absent=0), **FP, by="g"), sqleval.evaluate(JOINED, **FP, by="g"))
    known = JOINED.with_columns(pl.when(pl.col("id").is_in([1, 2, 4, 5, 13])).then("fraud"))
    same(sqleval.confusion(join(), **FP), sqleval.confusion(known, **FP))


def test_immature_rows_are_left_out_whatever_their_outcome(join):
    options = {**FP, "top": 2, "per": "day", "metrics": "recall", "where": "fraud = 1 or p > 0.1"}
    got = sqleval.evaluate(join(absent=0, **WAIT), **options)
    same(got, sqleval.evaluate(JOINED.head(12), **options))
    recent = PREDICTIONS.with_columns(day=pl.when(g="a").then("day").otherwise(date(2999, 1, 1)))
    audit = join(recent, time="day", wait=timedelta(hours=1)).audit()
    assert audit["immature"].item() == 8


def test_the_audit_accounts_for_every_row(join):
    labeled = join(absent=0, **WAIT)
    whole = labeled.audit()
    assert whole.to_dicts() == [
        {"n": 16, "labeled": 4, "assumed": 7, "immature": 4, "duplicates": 2, "orphans": 2}
    ]
    assert labeled.audit(by="g").rows() == [
        ("a", 8, 2, 3, 2, 1, 0),
        ("b", 8, 2, 4, 2, 1, 0),
        (None, 0, 0, 0, 0, 0, 2),
    ]


def test_notices_tell_of_duplicates_orphans_and_immature_rows(join):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sqleval.evaluate(join(absent=0, **WAIT), **FP, metrics="tp")
    said = " ".join(str(each.message) for each in caught)
    for words in (
        "4 of 16 predictions are immature",
        "2 extra rows",
        "no prediction: 2",
        "1 of 12",
    ):
        assert words in said


def test_conflicts_and_keys_that_never_match_are_errors(join):
    clash = pl.concat([OUTCOMES, pl.DataFrame({"id": [4], "fraud": [1]})])
    with pytest.raises(sqleval.Error, match="conflict: id=4 has both 0"):
        sqleval.evaluate(join(outcomes=clash), **FP)
    with pytest.raises(sqleval.Error, match="No prediction matches"):
        sqleval.evaluate(join(outcomes=OUTCOMES.with_columns(pl.col("id") + 100), absent=0), **FP)


def test_keys_keep_their_meaning_across_types(join):
    predictions = pl.DataFrame({"id": [7, 41, 8], "g": list("aab"), "p": [0.9, 0.8, 0.1]})
    outcomes = pl.DataFrame({"id": ["007", "41", "8"], "g": list("aaa"), "fraud": [True] * 3})
    audit = join(predictions, outcomes, on=["id", "g"], absent=0).audit()
    assert audit.select("labeled", "assumed", "orphans").row(0) == (1, 2, 2)


def test_text_labels_repeat_in_any_letter_case(join):
    outcomes = pl.DataFrame({"id": [1, 1, 2], "fraud": ["Stolen", "stolen ", "fine"]})
    stale = PREDICTIONS.with_columns(fraud=5)  # the outcomes' column takes its place
    got = sqleval.evaluate(join(stale, outcomes, absent="fine"), **FP, positive="stolen")
    assert got.row(0)[:3] == (16, 2, 0)


def test_plain_sql_gives_the_same_and_fails_on_a_conflict(sources, join):
    sources.need_sql()
    options = {**FP, "by": "g", "metrics": ["tp", "roc_auc"]}

    def in_sql(outcomes):
        return sources.in_sql("evaluate", join(outcomes=outcomes, absent=0, **WAIT), **options)

    # The conflict of an immature prediction touches no row of the result.
    got = in_sql(pl.concat([OUTCOMES, pl.DataFrame({"id": [13], "fraud": [0]})]))
    assert got["n_invalid"].to_list() == [0, 0]
    same(got.drop("n_invalid"), sqleval.evaluate(JOINED.head(12), **options))
    with pytest.raises((sqleval.Error, duckdb.Error), match=r"outcomes conflict.* id is 4"):
        in_sql(pl.concat([OUTCOMES, pl.DataFrame({"id": [4], "fraud": [1]})]))


def test_nothing_is_read_until_a_verb_reads_it(tmp_path):
    path = tmp_path / "outcomes.csv"
    labeled = sqleval.join_labels(
        PREDICTIONS, path, on="id", label=sqleval.raw("1 as fraud"), absent=0
    )
    path.write_text("id\n1\n2\n")
    assert sqleval.evaluate(labeled, **FP)["positives"].item() == 3


def test_a_time_stays_in_its_columns_zone(engine):
    times = pl.Series([datetime(2026, 1, 1, hour) for hour in (11, 12, 13)] + [None])
    predictions = PREDICTIONS.head(4).with_columns(at=times.dt.replace_time_zone("Asia/Tokyo"))
    for as_of in ("2026-01-02 12:00", datetime(2026, 1, 2, 3, tzinfo=UTC)):
        options = {"time": "at", "wait": "1 day", "as_of": as_of, "engine": engine}
        labeled = sqleval.join_labels(predictions, OUTCOMES, on="id", label="fraud", **options)
        assert labeled.audit().select("n", "labeled", "immature").row(0) == (4, 2, 1)


def test_dates_in_a_text_file_must_be_clear(tmp_path):
    (path := tmp_path / "p.csv").write_text("id,day,p\n1,02/01/2026,0.9\n2,01/02/2026,0.2\n")
    join = partial(sqleval.join_labels, path, OUTCOMES, on="id", label="fraud", **WAIT)
    with pytest.raises(sqleval.Error, match="date_format"):
        join().audit()
    assert join(date_format="%d/%m/%Y").audit()["immature"].item() == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"time": "day"}, "both time and wait"),
        ({"as_of": "2026-01-01"}, "both time and wait"),
        (WAIT | {"wait": "3m"}, "wait must be"),
        (WAIT | {"wait": 90}, "wait must be"),
        (WAIT | {"as_of": "June"}, "as_of must be"),
        (WAIT | {"time": "p"}, "holds numbers"),
        ({"absent": "no idea"}, "holds numbers"),
        ({"on": "g"}, 'No column "g"'),
        ({"on": "day"}, "no key can match"),
        ({"abset": 0}, "absent"),
        ({"time": "day", "within": "30d"}, "all of time, outcome_time and within"),
        ({"outcome_time": "day", "within": "30d"}, "all of time, outcome_time and within"),
        ({"time": "day", "outcome_time": "day", "within": 30}, "within must be"),
        ({"time": "day", "outcome_time": "day", "within": "3d"}, 'outcome_time "day" holds numb'),
        ({"on": {"id": 1}}, "names of columns"),
    ],
)
def test_a_bad_argument_is_named(arguments, words):
    outcomes = OUTCOMES.with_columns(day=1)
    with pytest.raises(sqleval.Error, match=words):
        sqleval.join_labels(
            PREDICTIONS, outcomes, **{"on": "id", "label": "fraud"} | arguments
        ).audit()


@pytest.mark.parametrize(
    ("verb", "arguments", "words"),
    [
        ("evaluate", {"top": 5, "threshold": 0.5}, "top or threshold"),
        ("evaluate", {"per": "day"}, "Pass top"),
        ("evaluate", {"top": 0}, "top must be"),
        ("evaluate", {"top": 2.5}, "top must be"),
        ("evaluate", {"top": 5, "metrics": "net_benefit"}, "instead of top"),
        ("evaluate", {"top": 5, "score": None, "prediction": "fraud"}, "Pass score"),
        ("evaluate", {"cost_fp": 1}, "Give both"),
        ("compare", {"score": ["p", "id"], "threshold": [0.1, 0.2, 0.3]}, "3 values for 2 models"),
    ],
)
def test_a_bad_operating_point_is_named(verb, arguments, words):
    with pytest.raises(sqleval.Error, match=words):
        getattr(sqleval, verb)(JOINED, **FP | arguments)


def test_unlike_alert_rates_get_a_notice():
    rows = JOINED.with_columns(bolder=pl.col("p") ** 0.25)
    with pytest.warns(sqleval.Notice, match=r"bolder flags .* pass top"):
        sqleval.compare(rows, label="fraud", score=["p", "bolder"])
