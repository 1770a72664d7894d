"""The rules of meaning where they take another path: expressions, flags, sessions and rereading."""

import io
import math
import sqlite3
import sys

import duckdb
import pandas as pd
import polars as pl
import pytest
from backends import on
from calls import CALLS, YP
from oracles import close, complete, metric, sample

import sqleval
from sqleval import cli, raw
from sqleval.compile.sql.dialects import DIALECTS

FOUR = pl.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.6, 0.5, 0.1]})
auc = sqleval.polars.roc_auc


def test_expressions_leave_out_nan_in_every_role():
    good = complete(40).select("y", "p", "k", "w").cast(pl.Float64)
    lost = [good.head(1).with_columns(**{name: math.nan}) for name in good.columns]
    got = pl.concat([good, *lost]).select(auc("y", "p", count="k", weight="w")).item()
    assert close(got, metric("roc_auc", good["y"], good["p"], good["k"] * good["w"]))


@pytest.mark.parametrize("name", ["mcc", "roc_auc", "average_precision", "brier"])
def test_expressions_take_weights_of_any_scale(name):
    frame = complete(40)
    for scale in (1e100 / 3, 1e-101):
        got = frame.select(sqleval.polars.metric(name, "y", "p", weight=pl.col("w") * scale))
        assert close(got.item(), metric(name, frame["y"], frame["p"], frame["w"]))


@pytest.mark.parametrize(
    ("columns", "options", "words"),
    [
        ({"w": 1e101}, {"weight": "w"}, "1e100"),
        ({"w": 1e-102}, {"weight": "w"}, "1e-100"),
        ({"p": 2**60 + pl.int_range(4)}, {}, r"2\^53"),
        ({"y": pl.Series(list("TNTN"))}, {}, "'N' and 'T'"),
    ],
    ids=["heavy", "light", "long", "letters"],
)
def test_expressions_refuse_what_verbs_do(columns, options, words):
    with pytest.raises(sqleval.Error, match=words):
        FOUR.with_columns(**columns).select(auc("y", "p", **options))


def test_expressions_read_letters_and_clip_probabilities():
    frame = FOUR.with_columns(yn=pl.Series(list("YNyn")), aa=pl.Series(list("aAaA")))
    brier = sqleval.polars.brier("y", pl.col("p").replace(0.9, 1.00001))
    cased = auc("aa", "p", positive="a", match_case=True).alias("cased")
    assert close(frame.select(auc("yn", "p"), cased, brier).row(0), [0.75, 0.75, 0.62 / 4])


def test_a_name_is_never_a_pattern(engine):
    frame = pl.DataFrame({"y": FOUR["y"], "^a$": FOUR["p"], "a": 1 - FOUR["p"], "^y$": 7})
    assert frame.select(auc("y", "^a$")).item() == 0.75
    result = sqleval.evaluate(frame, label="y", score="^a$", by="^y$", engine=engine)
    assert (result["^y$"].item(), result["roc_auc"].item()) == (7, 0.75)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    def run(verb, frame, flags, code=0):
        frame.write_parquet(path := tmp_path / "rows.parquet")
        words = ["sqleval", verb, str(path), "--label", "y", "--format", "csv", *flags.split()]
        monkeypatch.setattr(sys, "argv", words)
        with pytest.raises(SystemExit, match=f"^{code}$"):
            cli.main()
        out, err = capsys.readouterr()
        return err if code == 2 else pl.read_csv(io.StringIO(out))

    return run


def test_the_flags_for_letter_case(command):
    frame = pl.DataFrame({"y": ["a", "A"], "c": ["A", "A"]})
    error = command("evaluate-multiclass", frame, "--prediction c", code=2)
    assert "--match-case" in error and "--no-match-case" in error
    for flag, want in [("--match-case", 0.5), ("--no-match-case", 1)]:
        assert (
            command("evaluate-multiclass", frame, f"--prediction c {flag}")["accuracy"][0] == want
        )


def test_the_flags_for_digits_and_missing_rows(command):
    frame = pl.DataFrame({"y": 1, "p": [0.34567, None]})
    assert command("tally", frame, "--score p --digits 2")["score"].to_list() == [0.34, None]
    failed = command("check", frame, "--score p --require fp=0", code=1)
    assert failed.filter(status="fail")["requirement"].to_list() == ["missing <= 10%"]
    assert command("check", frame, "--score p --require fp=0 --max-missing 0.5").height == 1


def test_a_cost_that_could_overflow_is_refused():
    with pytest.raises(sqleval.Error, match=r"cost_fn must be .* 1e100"):
        sqleval.best_threshold(FOUR, **YP, cost_fp=1, cost_fn=1e300)


def test_one_calls_formula_is_not_anothers():
    for formula, want in [("5 * fp", 5), ("tp", 2)]:
        assert sqleval.evaluate(FOUR, **YP, metrics=f"own = {formula}")["own"].item() == want
    with pytest.raises(sqleval.Error, match="own"):
        sqleval.check(FOUR, **YP, require="own > 0")


@pytest.mark.slow
@pytest.mark.parametrize("call", ["evaluate", "sweep", "roc_curve", "gains", "compare", "tally"])
def test_a_sessions_sort_order_changes_nothing(call):
    verb, arguments = CALLS[call]
    con = duckdb.connect()
    con.sql("set default_order = 'desc'; set default_null_order = 'nulls_first'")
    con.register("preds", sample(60).to_arrow())
    want = getattr(sqleval, verb)(sample(60), **arguments, by="g")
    assert close(getattr(sqleval, verb)("preds", **arguments, by="g", con=con).rows(), want.rows())
    plain = con.sql(sqleval.to_sql(verb, "preds", **arguments, by="g")).pl().drop("n_invalid")
    assert close(plain.rows(), want.select(plain.columns).rows())


def test_a_check_has_no_outer_join():
    """ClickHouse 24.8 gives no rows for one whose right side is empty."""
    text = sqleval.to_sql("check", "t", **YP, by="g", require="tp > 0", dialect="clickhouse")
    assert not {"LEFT", "RIGHT", "FULL"} & set(text.split())


def test_periods_in_a_parquet_file(tmp_path, engine):
    months = pd.PeriodIndex(["2026-01", "2026-01", "2025-12", None], freq="M")
    FOUR.to_pandas().assign(month=months).to_parquet(path := tmp_path / "rows.parquet")
    result = sqleval.evaluate(path, **YP, by="month", engine=engine)
    assert result.select("month", "n").rows() == [("2025-12", 1), ("2026-01", 2), (None, 1)]
    assert sqleval.evaluate(path, **YP, engine=engine)["roc_auc"].item() == 0.75


def test_sqlite_lowers_letters_as_python_does():
    codes = [*range(32, 0x130), *range(0x131, 0x180), *range(0x386, 0x3CF), *range(0x400, 0x460)]
    codes += [*range(0x490, 0x4C0), *range(0x4D0, 0x588), *range(0x1EA0, 0x1F00)]
    text = "".join(map(chr, codes)) + "ƠƯȘȚḀ東"
    query = f"SELECT {DIALECTS['sqlite'].forms['lower'].format('?1')}"
    for value, want in [(text, "".join(map(str.lower, text))), (None, None)]:
        assert sqlite3.connect(":memory:").execute(query, [value]).fetchone() == (want,)


@on("spark")
def test_text_that_is_no_number_with_ansi_mode_off(run):
    run.con.conf.set("spark.sql.ansi.enabled", "false")
    try:
        with pytest.raises(sqleval.Error, match="not a number: high"):
            run("evaluate", pl.DataFrame({"y": [1, 0], "p": ["0.9", "high"]}), **YP, metrics="tp")
    finally:
        run.con.conf.unset("spark.sql.ansi.enabled")


# Every read draws other rows, and in each the positives outscore the negatives.
DRAWN = (
    "SELECT id % 2 AS y, (id % 2 + (id % 97 + 1) / 100) / 2 AS p,"
    " (id % 2 + (id % 89 + 1) / 100) / 2 AS q, id % 3 AS f FROM {} WHERE {} < 0.5"
)
REREAD = {
    "evaluate": ({**YP, "ci": 0.9}, lambda r: [r["roc_auc"][0], r["tp"][0] / r["positives"][0]]),
    "compare": (
        {"label": "y", "score": ["p", "q"], "metrics": "roc_auc"},
        lambda r: [r["model_value"][0], r["baseline_value"][0], 1 + r["statistic"][0]],
    ),
    "roc_curve": (YP, lambda r: [r["fpr"].max(), r["tpr"].max(), r.filter(fpr=0)["tpr"].max()]),
    "sweep": (YP, lambda r: [(r["tp"] + r["fn"]).n_unique(), r["f1"].max()]),
    "gains": (YP, lambda r: [r["recall"][-1], r["n"].sum() / r["flagged"][-1]]),
    "summarize": ({**YP, "over": "f", "metrics": "roc_auc"}, lambda r: [r["min"][0], r["max"][0]]),
    "best_threshold": (
        {**YP, "cost_fp": 1, "cost_fn": 1},
        lambda r: [r["tp"][0] / r["cost_flag_none"][0], r["tn"][0] / r["cost_flag_all"][0]],
    ),
    "evaluate_multiclass": (
        {"label": "y", "prediction": "y", "average": None, "metrics": "tp"},
        lambda r: [r["tp"].sum() / r["n"][0]],
    ),
}


@on("clickhouse", "spark")
@pytest.mark.parametrize("verb", REREAD)
def test_a_source_that_changes_gives_one_story_or_an_error(run, verb):
    parts = ("range(20000)", "CAST(reflect('java.lang.Math', 'random') AS DOUBLE)")
    if not hasattr(run.con, "range"):
        parts = ("(SELECT number AS id FROM numbers(20000))", "randCanonical(id)")
    arguments, ones = REREAD[verb]
    try:
        result = getattr(sqleval, verb)(raw(DRAWN.format(*parts)), **arguments, con=run.con)
    except sqleval.Error as error:
        assert "other rows when it was read again" in error.summary
    else:
        assert close(ones(result), [1] * len(ones(result)))


@on("postgres")
def test_a_weight_whose_square_underflows_raises_in_postgres(run):
    frame = FOUR.with_columns(w=pl.Series([1e-170, 1, 1, 1]))
    with pytest.raises(sqleval.EngineError, match="underflow"):
        run("evaluate", frame, **YP, weight="w", metrics="recall")
