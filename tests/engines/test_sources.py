"""Each kind of source gives the same answer, in the engine that the rule picks."""

import tempfile

import duckdb
import numpy as np
import polars as pl
import pytest
from oracles import close, complete, metric

import sqleval
from sqleval import verbs
from sqleval.engines import memory, opening

FRAME = complete()
AUC = {"label": "y", "score": "p", "metrics": ["roc_auc"]}
WANT = metric("roc_auc", FRAME["y"], FRAME["p"])


def auc(source, **arguments):
    return sqleval.evaluate(source, **AUC | arguments)["roc_auc"].item()


def test_frames_of_every_library(engine):
    pandas = FRAME.to_pandas().assign(other=[object()] * FRAME.height)
    arrow = FRAME.to_arrow()
    for source in (FRAME, FRAME.lazy(), pandas, arrow, arrow.to_reader(), duckdb.from_arrow(arrow)):
        assert close(auc(source, engine=engine), WANT)


def test_files_globs_and_hive_folders(tmp_path, engine):
    FRAME.write_parquet(tmp_path / "hive", partition_by="g")
    FRAME.write_csv(tmp_path / "it's.csv")
    for source in (tmp_path / "hive", str(tmp_path / "hive/*/*.parquet"), tmp_path / "it's.csv"):
        assert close(auc(source, engine=engine), WANT)
    rows = FRAME.filter(g="g1")
    assert close(
        auc(tmp_path / "hive", where="g = 'g1'", engine=engine),
        metric("roc_auc", rows["y"], rows["p"]),
    )


def test_a_database_file_is_only_read(tmp_path):
    path = tmp_path / "my data.duckdb"
    with duckdb.connect(path) as con:
        con.register("frame", FRAME)
        con.sql('create schema ml; create table ml."My Scores" as from frame')
        con.sql("create table tally as from frame")
    before = path.read_bytes()
    assert close(auc("ml.My Scores", con=path), WANT)
    assert close(auc("tally", con=str(path), weight=sqleval.raw("2")), WANT)
    assert close(auc(sqleval.raw("select y, p from tally;"), con=path), WANT)
    assert path.read_bytes() == before
    with pytest.raises(sqleval.Error, match="No database file"):
        auc("tally", con=tmp_path / "absent.duckdb")
    assert list(tmp_path.iterdir()) == [path]


def test_the_callers_connection_is_left_as_it_was():
    con = duckdb.connect()
    con.from_arrow(FRAME.to_arrow()).create("scores")
    con.begin()
    con.sql("delete from scores where g = 'g0'")
    rest = FRAME.filter(pl.col("g") != "g0")
    for source in ("scores", con.table("scores"), rest):
        assert close(
            auc(source, con=None if hasattr(source, "sql_query") else con),
            metric("roc_auc", rest["y"], rest["p"]),
        )
    with pytest.raises(sqleval.EngineError, match="absent") as error:
        auc("scores", con=con, where="absent > 1")
    assert "absent > 1" in error.value.sql
    assert con.sql("select view_name from duckdb_views where not internal").fetchall() == []
    con.rollback()
    assert close(auc("scores", con=con), WANT)


def test_columns_that_differ_only_in_case(engine):
    assert close(auc(FRAME.select("y", P="q", p="p"), engine=engine), WANT)
    both = sqleval.evaluate(
        FRAME.select("y", P="q", p="p"), **AUC | {"score": ["P", "p"]}, engine=engine
    )
    assert close(both["roc_auc"], [metric("roc_auc", FRAME["y"], FRAME["q"]), WANT])
    assert close(auc(FRAME.rename({"p": " P "}), engine=engine), WANT)


@pytest.mark.parametrize("name", ["*", "^p.*$", "part 0", "key", "rows"])
def test_names_that_polars_would_take_for_patterns(engine, name):
    assert close(auc(FRAME.rename({"p": name}), score=name, engine=engine), WANT)
    result = sqleval.evaluate(FRAME.rename({"g": name}), **AUC, by=name, engine=engine)
    assert (result.columns[0], result.height) == (name, 3)


@pytest.mark.parametrize("dtype", [pl.Enum(["g2", "g1", "g0"]), pl.Categorical], ids=str)
def test_categories(tmp_path, engine, dtype):
    frame = FRAME.with_columns(
        pl.col("g").cast(dtype), pl.col("y").cast(pl.String).cast(pl.Categorical)
    )
    frame.write_parquet(path := tmp_path / "rows.parquet")
    for source in (frame, path):
        result = sqleval.evaluate(source, **AUC, by="g", engine=engine)
        assert result["g"].equals(frame["g"].unique().sort(), check_dtypes=True)
        assert close(auc(source, engine=engine), WANT)


@pytest.mark.parametrize("dtype", [pl.Float16, pl.Float32], ids=str)
def test_narrow_floats_meet_their_own_threshold(tmp_path, engine, dtype):
    frame = pl.DataFrame({"y": 1, "p": [0.1, 0.7, 0.9]}).cast({"p": dtype})
    frame.write_parquet(path := tmp_path / "rows.parquet")
    for source in (frame, path):
        swept = sqleval.sweep(source, label="y", score="p", thresholds=11, engine=engine)
        assert swept["tp"].to_list() == [3, 3, 2, 2, 2, 2, 2, 2, 1, 1, 0]


def test_a_number_of_steps_spans_scores_that_are_not_probabilities(engine):
    frame = pl.DataFrame({"y": [0, 1, 1], "p": [300, 600, 800]})
    swept = sqleval.sweep(frame, label="y", score="p", thresholds=3, engine=engine)
    assert swept.select("threshold", "tp", "fp").rows() == [(300, 2, 1), (550, 2, 0), (800, 1, 0)]


def test_the_rule_for_choosing_an_engine(tmp_path, monkeypatch):
    FRAME.write_parquet(path := tmp_path / "rows.parquet")

    def chosen(source, **arguments):
        with opening.connect(verbs.prepare("evaluate", source, **AUC | arguments)) as engine:
            return engine.dialect

    assert chosen(path) == chosen(FRAME) == chosen(path, where="f > 0") == "polars"
    assert chosen(path, where="f + 1 > 0") == chosen(FRAME, memory_limit="1GB") == "duckdb"
    complete(20_000).write_parquet(path)
    monkeypatch.setattr(memory, "available", lambda: 2_000_000)
    monkeypatch.setattr("sqleval.engines.duckdb.private", lambda *_: duckdb.connect())
    assert chosen(path) == "duckdb"


@pytest.mark.parametrize(
    ("membership", "file"),
    [("0::/jobs/one\n", "jobs/memory.max"), ("4:memory:/\n", "memory/memory.limit_in_bytes")],
)
def test_available_memory_respects_a_container(tmp_path, membership, file):
    contents = {
        "proc/self/cgroup": membership,
        f"sys/fs/cgroup/{file}": "5000000\n",
        "sys/fs/cgroup/memory.max": "max\n",
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory.available(tmp_path) == 5_000_000


def test_a_memory_limit_spills_and_cleans_up(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    rows = pl.DataFrame({"y": random.random(4_000_000) < 0.05, "p": random.random(4_000_000)})
    rows.write_parquet(path := tmp_path / "rows.parquet")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert close(auc(path, memory_limit="100MB"), auc(path))
    with pytest.raises(sqleval.Error, match="memory_limit"):
        auc(path, memory_limit="1MB")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.slow
def test_two_models_are_compared_within_a_memory_limit(tmp_path):
    random, n = np.random.default_rng(0), 3_000_000
    y = random.random(n) < 0.05
    rows = pl.DataFrame({"y": y, "p": random.random(n) + y / 4, "q": random.random(n) + y / 4})
    rows.write_parquet(path := tmp_path / "rows.parquet")
    limited, free = (
        sqleval.compare(path, label="y", score=["p", "q"], metrics="roc_auc", memory_limit=limit)
        for limit in ("200MB", None)
    )
    assert close(limited["statistic"], free["statistic"])


def test_a_full_disk_is_a_clear_error(tmp_path):
    con = duckdb.connect(
        config={
            "memory_limit": "120MB",
            "threads": 2,
            "temp_directory": str(tmp_path),
        }
    )
    con.execute("SET max_temp_directory_size = '1MB'")
    rows = sqleval.raw("select range % 2 as y, hash(range) / 2e19 as p from range(8000000)")
    with pytest.raises(sqleval.Error, match="disk is full"):
        auc(rows, con=con)


def test_a_random_condition_picks_its_rows_once():
    perfect = pl.DataFrame({"y": np.arange(4000) >= 3000, "p": np.arange(4000.0)})
    assert auc(perfect, where="random() < 0.5") == 1


@pytest.mark.parametrize("name", ["main", "system", "temp", "memory", "ML", "plain"])
def test_a_database_file_may_have_any_name(tmp_path, name):
    with duckdb.connect(tmp_path / "new.duckdb") as con:
        con.register("frame", FRAME)
        con.sql("create schema ml; create table ml.a as from frame; create table b as from frame")
    path = (tmp_path / "new.duckdb").rename(tmp_path / f"{name}.duckdb")
    for table in ("ml.a", "b", "main.b", "plain.ml.a" if name == "plain" else "b"):
        assert close(auc(table, con=path), WANT)


@pytest.mark.parametrize("where", ["p >", "g = 'a"])
@pytest.mark.parametrize("function", [sqleval.evaluate, sqleval.plot.roc_curve])
def test_broken_sql_is_named_for_frames_and_files(function, where, tmp_path):
    frame = pl.DataFrame({"y": [0, 1], "p": [0.2, 0.7], "g": "a"})
    frame.write_csv(path := tmp_path / "rows.csv")
    for source in (frame, frame.lazy(), path):
        with pytest.raises(sqleval.Error, match="Cannot read the SQL"):
            function(source, label="y", score="p", where=where)
