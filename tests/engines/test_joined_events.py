"""Labels from a window of outcomes, and models in long form, in each kind of source."""

import warnings
from datetime import UTC, date, timedelta
from sqlite3 import sqlite_version_info

import duckdb
import joined_sources
import polars as pl
import pytest
from joined_events import (
    LONG,
    MODELS,
    NAMES,
    OUTCOMES,
    PREDICTIONS,
    START,
    WIDE,
    WINDOW,
    by_hand,
    in_window,
)
from oracles import close
from sklearn.metrics import roc_auc_score

import sqleval


@pytest.fixture(scope="module", params=joined_sources.KINDS)
def sources(request, tmp_path_factory):
    with joined_sources.opened(request.param, tmp_path_factory.mktemp("events")) as opened:
        yield opened


def windowed(sources, predictions=PREDICTIONS, outcomes=OUTCOMES, **arguments):
    tables = sources.of(predictions, outcomes)
    return sqleval.join_labels(*tables, **WINDOW | sources.options | arguments)


def notices(act):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        act()
    return " ".join(str(each.message) for each in caught if each.category is sqleval.Notice)


EACH_ROW = {"label": "churned", "score": "risk", "by": "place", "metrics": "tp"}


def test_each_prediction_gets_the_earliest_outcome_in_its_window(sources):
    want = sqleval.evaluate(by_hand(), **EACH_ROW)
    assert 10 < want["positives"].sum() < 60
    assert sqleval.evaluate(windowed(sources), **EACH_ROW).rows() == want.rows()
    if sources.name not in joined_sources.LOCAL:
        got = sources.in_sql("evaluate", windowed(sources), **EACH_ROW)
        assert got.drop("n_invalid").rows() == want.rows()


def test_plain_sql_reads_the_new_label_where_the_table_has_an_old_one():
    source = sqleval.join_labels("stale", "outcomes", **WINDOW)
    with duckdb.connect() as con:
        con.register("stale", PREDICTIONS.with_columns(churned=1)).register("outcomes", OUTCOMES)
        got = con.sql(sqleval.to_sql("evaluate", source, **EACH_ROW)).pl()
    assert got.drop("n_invalid").rows() == sqleval.evaluate(by_hand(), **EACH_ROW).rows()


def test_open_windows_and_an_empty_table_of_outcomes_get_notices():
    def said(outcomes=OUTCOMES, **arguments):
        source = sqleval.join_labels(PREDICTIONS, outcomes, **WINDOW | arguments)
        return notices(lambda: sqleval.evaluate(source, **EACH_ROW))

    assert "still open" in said(wait="1h")
    assert "has no rows" in said(OUTCOMES.clear())
    assert "still open" not in said() and "has no rows" not in said()


def test_a_polars_expression_is_told_to_come_before_the_join():
    source = sqleval.join_labels(PREDICTIONS, OUTCOMES, **WINDOW)
    with pytest.raises(sqleval.Error, match="before the join"):
        sqleval.evaluate(source, **EACH_ROW, where=pl.col("risk") > 0)


def test_an_orphan_is_an_outcome_in_no_window(sources):
    distinct, rows = set(OUTCOMES.rows()), PREDICTIONS.rows()
    orphans = sum(not any(in_window(row, each) for row in rows) for each in distinct)
    mature = by_hand()
    labeled = sum(any(in_window(row[:4], each) for each in distinct) for row in mature.rows())
    assert windowed(sources).audit().row(0, named=True) == {
        "n": 110,
        "labeled": labeled,
        "assumed": mature.height - labeled - 1,
        "immature": 110 - mature.height,
        "duplicates": 3,
        "orphans": orphans,
    }


def test_a_window_of_dates_includes_both_ends(sources):
    day = date(2026, 1, 10)
    predictions = pl.DataFrame({"place": range(4), "customer": range(4), "scored_at": day})
    ends = [day + timedelta(days=days) for days in (-1, 0, 5, 6)]
    outcomes = pl.DataFrame({"customer_id": range(4), "ended_at": ends})
    label = sqleval.raw("1 as churned")
    labeled = windowed(sources, predictions.with_columns(risk=0.5), outcomes, label=label)
    assert sqleval.evaluate(labeled, **EACH_ROW)["positives"].to_list() == [0, 1, 1, 0]


def test_only_outcomes_at_one_time_conflict(sources):
    clash = pl.concat([OUTCOMES, OUTCOMES.head(1).with_columns(churned=1 - pl.col("churned"))])
    at = OUTCOMES["ended_at"][0]
    with pytest.raises(sqleval.Error, match=f"conflict: customer_id=2, ended_at='{at}'"):
        windowed(sources, outcomes=clash).audit()


def test_keys_must_match_though_no_outcome_need_be_in_a_window(sources):
    earlier = OUTCOMES.with_columns(pl.col("ended_at") - timedelta(days=99))
    assert windowed(sources, outcomes=earlier).audit()["labeled"].item() == 0
    with pytest.raises(sqleval.Error, match="No prediction matches"):
        windowed(sources, outcomes=OUTCOMES.with_columns(pl.col("customer_id") + 100)).audit()


def test_a_key_that_is_scored_again_needs_a_window(sources):
    ever = {"outcome_time": None, "within": None, "wait": "5d", "label": sqleval.raw("1 as y")}
    said = notices(windowed(sources, **ever).audit)
    assert "10 keys that have an outcome were scored at several times" in said
    once = PREDICTIONS.unique("customer", keep="first")
    assert not notices(windowed(sources, pl.concat([once, once]), **ever).audit)
    assert not notices(windowed(sources).audit)


@pytest.mark.parametrize("labels_first", [False, True])
def test_each_join_can_be_the_others_input(sources, labels_first):
    scores, outcomes = sources.of(LONG, OUTCOMES)
    # Before 3.46, SQLite's parser has a small stack. The manual states these limits.
    is_shallow = labels_first and sources.name == "sqlite" and sqlite_version_info < (3, 46)
    names = NAMES[:2] if is_shallow else NAMES
    if labels_first:
        labeled = sqleval.join_labels(scores, outcomes, **WINDOW, **sources.options)
        source = sqleval.join_models(labeled, models=names, **MODELS)
    else:
        wide = sqleval.join_models(scores, models=NAMES, **MODELS, **sources.options)
        source = sqleval.join_labels(wide, outcomes, **WINDOW)
    options = {"label": "churned", "score": names, "metrics": ["roc_auc", "brier"]}
    for more in ({}, {"where": "customer > 2"}):
        want = sqleval.evaluate(WIDE, **options, **more).rows()
        assert close(sqleval.evaluate(source, **options, **more).rows(), want)
    if is_shallow:
        with pytest.raises(sqleval.Error, match="parser stack overflow"):
            sources.in_sql("evaluate", source, **options, **more)
    elif sources.name not in joined_sources.LOCAL:
        assert close(sources.in_sql("evaluate", source, **options, **more)[:, :-1].rows(), want)


def paired(sources, rows=LONG, models=NAMES[:2]):
    return sqleval.join_models(*sources.of(rows), models=models, **MODELS, **sources.options)


RATES = {"score": "champion", "metrics": "flagged_rate"}


def test_rows_that_the_first_model_lacks_get_a_notice(sources):
    said = notices(lambda: sqleval.evaluate(paired(sources), **RATES))
    assert """3 of 100 rows of "it's new" match no row of "champion" on""" in said
    assert not notices(lambda: sqleval.evaluate(paired(sources, models=["champion"]), **RATES))


@pytest.mark.parametrize("name", NAMES[:2])
def test_two_scores_for_a_model_and_key_are_an_error(sources, name):
    twice = paired(sources, pl.concat([LONG, LONG.filter(version=name, place=20)]))
    with pytest.raises(sqleval.Error, match=f'"{name}" has two scores for customer=2, scored_at'):
        sqleval.evaluate(twice, **RATES)
    if sources.name not in joined_sources.LOCAL:
        with pytest.raises((sqleval.Error, duckdb.Error), match=r"two scores.*customer is 2"):
            sources.in_sql("evaluate", twice, **RATES)


def test_a_misspelt_model_is_an_error(sources):
    with pytest.raises(sqleval.Error, match=r'No row has "odl" in "version".*old'):
        sqleval.evaluate(paired(sources, models=["champion", "odl"]), **RATES)


@pytest.mark.parametrize("versions", [[1, 2], [1.1, 2.0], [date(2026, 1, 1), date(2026, 2, 1)]])
def test_models_need_not_be_text(versions, engine):
    rows = pl.DataFrame({"id": [1, 1], "version": versions, "risk": [0.7, 0.2]})
    wide = sqleval.join_models(
        rows.cast({"risk": pl.Float32}), model="version", models=versions, on="id", score="risk"
    )
    names = list(map(str, versions))
    got = sqleval.evaluate(wide, score=names, threshold=0.7, metrics="flagged", engine=engine)
    assert got.select("model", "flagged").rows() == list(zip(names, [1, 0]))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"models": []}, "models lists"),
        ({"models": ["old", "OLD"]}, "no two of them alike"),
        ({"models": ["champion", "place"]}, "has one already"),
        ({"on": ["customer", "version"]}, "cannot hold"),
        ({"score": ["risk"]}, "names of columns"),
        ({"modles": 1}, "models"),
    ],
)
def test_a_bad_argument_of_join_models_is_named(arguments, words):
    arguments = MODELS | {"models": NAMES} | arguments
    with pytest.raises(sqleval.Error, match=words):
        sqleval.evaluate(sqleval.join_models(LONG, **arguments), **RATES)


def around_a_clock_change(scored_at, ended_at):
    predictions = pl.DataFrame({"place": 1, "customer": 1, "scored_at": [scored_at], "risk": 0.5})
    return predictions, pl.DataFrame({"customer_id": 1, "ended_at": [ended_at], "churned": 1})


@pytest.mark.parametrize(("ended_at", "count"), [("12:00+01:00", 1), ("12:00:01+01:00", 0)])
def test_a_window_between_instants_is_elapsed_time(engine, ended_at, count):
    """The clocks go back in between, so five days end an hour earlier in the day."""
    tables = around_a_clock_change("2026-10-22T13:00+02:00", f"2026-10-27T{ended_at}")
    window = WINDOW | {"as_of": "2027-01-01T00:00Z", "engine": engine}
    assert sqleval.join_labels(*tables, **window).audit()["labeled"].item() == count


def test_the_sessions_zone_does_not_move_a_window_of_dates():
    tables = around_a_clock_change(date(2026, 10, 22), date(2026, 10, 27))
    with duckdb.connect() as con:
        con.execute("SET TimeZone = 'Europe/Berlin'")
        names = [joined_sources.into_duckdb(con, *each) for each in zip(tables, "ab")]
        labeled = sqleval.join_labels(*names, **WINDOW | {"as_of": "2027-01-01"}, con=con)
        assert labeled.audit()["labeled"].item() == 1


def test_a_zone_on_one_side_of_a_window_is_an_error(engine):
    tables = around_a_clock_change(START, START.replace(tzinfo=UTC))
    with pytest.raises(sqleval.Error, match="Only one of time"):
        sqleval.join_labels(*tables, **WINDOW, engine=engine).audit()


def test_a_busy_key_is_not_paired_with_each_of_its_outcomes(engine):
    """Those would be 10 billion pairs."""
    minutes = pl.int_range(100_000, eager=True) * 60_000_000
    predictions = pl.DataFrame({"customer": 1, "scored_at": minutes.cast(pl.Datetime("us"))})
    ends = (minutes + 1).cast(pl.Datetime("us"))
    outcomes = pl.DataFrame({"customer_id": 1, "ended_at": ends, "churned": 1})
    audit = sqleval.join_labels(predictions, outcomes, **WINDOW, engine=engine).audit()
    assert audit.select("labeled", "orphans").row(0) == (100_000, 0)


def test_a_window_finds_the_auc_that_one_label_for_a_customer_hides():
    scores = pl.read_parquet("fixtures/churn_scores.parquet").filter(version="champion")
    churns = pl.read_csv("fixtures/churns.csv", try_parse_dates=True)
    join = {"on": {"customer": "customer_id"}, "label": sqleval.raw("1 as y"), "absent": 0}
    join |= {"time": "scored_at", "as_of": "2026-07-01"}

    def auc(**more):
        labeled = sqleval.join_labels(scores, churns, **join, **more)
        return sqleval.evaluate(labeled, label="y", score="risk")["roc_auc"].item()

    rows = scores.join(churns, left_on="customer", right_on="customer_id", how="left")
    rows = rows.filter(pl.col("scored_at") <= date(2026, 6, 1))
    days = (rows["churned_at"] - rows["scored_at"]).dt.total_days()
    truth = roc_auc_score(days.is_between(0, 30).fill_null(False), rows["risk"])
    assert auc(outcome_time="churned_at", within="30d") == pytest.approx(truth, abs=1e-12)
    assert auc(wait="30d") < truth - 0.05
