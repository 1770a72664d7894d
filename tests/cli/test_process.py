"""Exit codes, secrets, threads, forks and signals."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import loading
import polars as pl
import pytest
from backends import on
from oracles import sample
from polars.testing import assert_frame_equal

import sqleval
from sqleval import raw, secrets

pytestmark = pytest.mark.slow

FRAME = sample()
YP = {"label": "y", "score": "p"}
FLAGS = ["--label", "y", "--score", "p"]
PASSES = ["check", "rows.csv", *FLAGS, "--by", "g", "--require", "roc_auc > 0.5"]
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and /dev/full")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(sqleval.__file__).parent.parent))
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text("y,p,g\n1,0.9,東京\n0,0.1,東京\n", encoding="utf-8")


def command(*words, before="", redirect="", **environment):
    script = f"from sqleval import cli\n{before}\ncli.main()"
    line = ["sh", "-c", f'exec "$@" {redirect}', "sh", sys.executable, "-c", script, *words]
    return subprocess.run(line, capture_output=True, env=os.environ | environment, timeout=120)


@posix
@pytest.mark.parametrize("redirect", [">/dev/full", ">&-"])
def test_a_result_that_cannot_be_written(redirect):
    done = command(*PASSES, redirect=redirect)
    assert done.returncode == 2
    assert done.stderr.startswith(b"Error: Cannot write") and done.stderr.count(b"\n") == 1


@posix
@pytest.mark.parametrize("redirect", ["2>/dev/full", "2>&-"])
def test_notes_that_cannot_be_written_change_nothing(redirect):
    done = command(*PASSES, "--format", "csv", redirect=redirect)
    assert (done.returncode, done.stdout.count(b"\n")) == (0, 2)


@posix
def test_a_narrow_locale_changes_no_exit_code():
    table = command(*PASSES, PYTHONIOENCODING="ascii")
    assert table.returncode == 0 and rb"\u6771\u4eac" in table.stdout
    data = command(*PASSES, "--require", "n > 2", "--format", "csv", PYTHONIOENCODING="cp1252")
    assert data.returncode == 1 and "東京".encode() in data.stdout


@posix
@pytest.mark.parametrize(
    ("failure", "code"), [("MemoryError", 2), ("EOFError", 2), ("KeyError", 3)]
)
def test_only_a_failed_check_exits_with_one(failure, code):
    before = f"def fail(*_): raise {failure}\ncli.commands._run = fail"
    done = command(*PASSES, before=before)
    assert (done.returncode, b"Traceback" in done.stderr) == (code, code == 3)


def test_parquet_damaged_in_the_middle(engine):
    sample(5000).select("y", "p", "g").write_parquet("whole.parquet", compression="uncompressed")
    whole = Path("whole.parquet").read_bytes()
    third = len(whole) // 3
    for middle in (b"", b"\xff" * third, b"\0" * third):
        Path("cut.parquet").write_bytes(whole[:40] + middle + whole[40 + third :])
        for call in (sqleval.evaluate, sqleval.report):
            with pytest.raises(sqleval.Error):
                call("cut.parquet", **YP, by="g", engine=engine)


@pytest.mark.parametrize("name", ["*", "^g$", "^.*$"])
def test_tables_take_no_name_for_a_pattern(name):
    from sqleval.api.functions import with_outputs
    from sqleval.cli import output

    frame = FRAME.rename({"g": name})
    calls = {
        "evaluate_multiclass": {"label": "y", "prediction": "y"},
        "confusion": YP,
        "compare": {"label": "y", "score": ["p", "q"]},
        "gains": YP,
    }
    for verb, arguments in calls.items():
        result = with_outputs(verb, source=frame, **arguments, by=name)
        for format in ("table", "csv", "markdown"):
            output.emit(verb, result, format, Path("out"), [])
            text = Path("out").read_text().replace("\\", "")
            assert name in text and "g2" in text


def shown(source, **arguments):
    with pytest.raises(sqleval.Error) as caught:
        sqleval.evaluate(source, **YP, **arguments)
    return "".join([repr(vars(caught.value)), *traceback.format_exception(caught.value)])


HIDDEN = "dummy4711"


@pytest.mark.parametrize(
    "address",
    [
        f"md:db?motherduck_token={HIDDEN}",
        f"duckdb:///md:db?motherduck_token={HIDDEN}",
        f"duckdb:///x.duckdb?a=1&motherduck_token=a//{HIDDEN}",
        f"duckdb://me:{HIDDEN}@/x.duckdb",
        f"sqlite:///x.sqlite?password=a&{HIDDEN}",
    ],
)
def test_an_address_shows_no_secret(address):
    assert HIDDEN not in shown("preds", con=address)


@pytest.mark.parametrize("query", [f"sig={HIDDEN}", f"a=1&X-Amz-Signature={HIDDEN}%3D&b=2"])
def test_a_remote_file_shows_no_secret(query):
    offline = duckdb.connect(config={"enable_external_access": False})
    url = f"http://127.0.0.1/rows.parquet?{query}"
    for source in (url, raw(f"from read_parquet('{url}')")):
        assert HIDDEN not in shown(source, con=offline)


def test_only_secrets_are_hidden():
    address = "host=db password=a&b9 user=me"
    assert secrets.hidden("me at db: a&b9, b9", [address]) == "me at db: ***, ***"
    assert "token = 17" in shown(FRAME, where="token = 17")


def from_threads(call):
    def fail():
        with pytest.raises(sqleval.EngineError, match="absent"):
            call(sqleval.evaluate, where="absent > 0")

    calls = [lambda: call(sqleval.gains), lambda: call(sqleval.evaluate, by="g"), fail]
    alone = [each() for each in calls]
    with ThreadPoolExecutor(6) as threads:
        together = list(threads.map(lambda each: each(), calls * 4))
    for got, want in zip(together, alone * 4):
        if isinstance(want, pl.DataFrame):
            assert_frame_equal(got, want)


@on("postgres", "clickhouse")
def test_threads_share_a_connection(run):
    table = run.load(FRAME)
    from_threads(lambda verb, **more: verb(table, **YP, **more, con=run.con))


@on("postgres")
def test_threads_share_the_users_transaction(run):
    run.load(FRAME)
    with run.con.transaction():
        from_threads(lambda verb, **more: verb("preds", **YP, **more, con=run.con))
        assert run.con.execute("SELECT 1").fetchone() == (1,)


def test_threads_share_a_source_in_this_process():
    lite, duck = sqlite3.connect(":memory:", check_same_thread=False), duckdb.connect()
    loading.into_sqlite(lite, FRAME)
    duck.from_arrow(FRAME.to_arrow()).create("preds")
    sources = [("preds", lite), ("preds", duck), (duck.table("preds"), None), (FRAME.lazy(), None)]
    for source, con in sources:
        from_threads(lambda verb, s=source, con=con, **more: verb(s, **YP, **more, con=con))


FORKS = """
import multiprocessing, sqleval

def call():
    try:
        print(sqleval.evaluate("rows.csv", label="y", score="p")["n"].item(), flush=True)
    except sqleval.Error as error:
        print(error, flush=True)

for _ in range(2):
    child = multiprocessing.get_context("fork").Process(target=call, daemon=True)
    child.start()
    child.join(30)
    call()
"""


@posix
def test_a_forked_child_works_or_says_why_not():
    done = subprocess.run([sys.executable, "-c", FORKS], capture_output=True, text=True)
    early, parent, late, again = done.stdout.splitlines()
    assert early == parent == again == "2"
    assert "spawn" in late


# Polars is in a query that would take hours, with a copy of the CSV in the temporary folder.
ENDLESS = """
from sqleval import cli

def endless(*_):
    side = pl.LazyFrame({"a": range(100_000)})
    open("started", "w").close()
    rows = side.join(side, how="cross").join(side, how="cross", suffix="b")
    rows.select(pl.sum_horizontal(pl.all()).hash().max()).collect(engine="streaming")

def build(words, build=cli.build):
    global pl
    import polars as pl
    from sqleval.engines.polars import PolarsEngine
    PolarsEngine.fetch = endless
    return build(words)

cli.build = build
cli.main()
"""


@posix
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("program", ["sqleval", "-c"])  # which imports Polars late, and early
def test_a_signal_stops_polars_and_leaves_nothing(tmp_path, stop, program):
    (scratch := tmp_path / "scratch").mkdir()
    words = [*PASSES, "--encoding", "latin-1"]  # Such a file is copied, and the copy must go.
    with subprocess.Popen(
        [sys.executable, "-c", f"import sys; sys.argv[0] = {program!r}{ENDLESS}", *words],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        try:
            while not Path("started").exists() and process.poll() is None:
                time.sleep(0.05)
            time.sleep(0.5)
            assert list(scratch.glob("sqleval-*/**/*"))
            process.send_signal(getattr(signal, stop))
            assert process.wait(30) == 130
        finally:
            process.kill()
    assert not list(scratch.glob("sqleval-*"))
