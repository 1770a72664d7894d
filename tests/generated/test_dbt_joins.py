"""The dbt package's joins give the rows that Python's do, with the oracles of those."""

import duckdb
import macro_calls
import pytest
from joined_events import LONG, MODELS, NAMES, OUTCOMES, WIDE, WINDOW
from polars.testing import assert_frame_equal

import sqleval

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("dbt-joins")]


@pytest.fixture(scope="module")
def render():
    with macro_calls.dbt_as_written() as sql:
        yield sql


@pytest.mark.parametrize("labels_first", [False, True])
def test_each_join_can_be_the_others_input(render, labels_first):
    def labeled(source):
        return render("join_labels", predictions=source, outcomes="outcomes", **WINDOW)

    def paired(source):
        return render("join_models", scores=source, models=NAMES, **MODELS)

    text = paired(labeled("scores")) if labels_first else labeled(paired("scores"))
    with duckdb.connect() as con:
        con.register("scores", LONG).register("outcomes", OUTCOMES)
        got = con.sql(text).pl().select(WIDE.columns).sort("place")
        assert_frame_equal(got, WIDE, check_dtypes=False)
        auc = con.sql(render("evaluate", text, label="churned", score="old")).pl()["roc_auc"]
    assert auc.item() == pytest.approx(
        sqleval.evaluate(WIDE, label="churned", score="old")["roc_auc"][0]
    )


def test_the_new_label_is_read_where_dbt_cannot_see_an_old_one(render):
    def positives(predictions):
        text = render("join_labels", predictions="scores", outcomes="outcomes", **WINDOW)
        with duckdb.connect() as con:
            con.register("scores", predictions).register("outcomes", OUTCOMES)
            return con.sql(f"SELECT sum(churned) FROM {text}").fetchall()

    assert positives(LONG.with_columns(churned=1)) == positives(LONG)
