"""Many files are read together, and each by its own rules."""

from pathlib import Path

import duckdb
import polars as pl
import pytest
from saving import folder, load, save  # noqa: F401

from sqleval.errors import Error
from sqleval.files import read, stacking, text

P = {"p": "number"}


def saved(*contents):
    return [save(content, f"{i}.csv") for i, content in enumerate(contents)]


@pytest.fixture
def runs(monkeypatch):
    """How many files each statement parsed."""
    sizes, parse = [], text.TextReader._parse
    monkeypatch.setattr(
        text.TextReader, "_parse", lambda self, run: sizes.append(len(run)) or parse(self, run)
    )
    return sizes


@pytest.mark.parametrize("content", ["y,p\n1,5%\n", "y;p\n1;0,5\n", "y;p\n1;5\n", '{"y":1,"p":0}'])
def test_more_files_need_no_more_connections_or_queries(content, runs, monkeypatch):
    calls = []
    for owner, name in [(duckdb, "connect"), (pl.LazyFrame, "collect")]:
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, f=real, **k: calls.append(f) or f(*a, **k))
    counts = []
    for files in (4, 40):
        calls.clear()
        read(saved(*[content] * files), {"y": "label", **P}, Path(".scratch"))
        counts.append(len(calls))
    assert counts[0] == counts[1]
    assert runs == [4, 40]


def test_plain_files_are_parsed_by_no_statement(runs):
    assert load(saved(*["y,p\n1,0.5\n"] * 40), {"y": "label", **P})["p"] == [0.5] * 40
    assert not runs


def test_partitions_of_parquet_are_one_scan():
    for i in range(40):
        save(pl.DataFrame({"p": [float(i)] * (i % 3)}, {"p": pl.Float64}), f"out/g={i}/0.parquet")
    wanted = {"g": "key", **P}
    assert read("out", wanted, Path(".scratch")).frame.explain().count("SCAN") == 1
    for source in ("out", "./out//", "out/../out"):
        rows = load(source, wanted)
        assert rows["g"] == rows["p"] and len(rows["g"]) == 39


def test_unlike_files_make_no_wide_union():
    files = range(2 * stacking.WIDEST_UNION + 1)
    parts = [
        stacking.Part(str(i), pl.LazyFrame({"x": [i]}).cast(pl.Int8 if i else pl.Int32), ["x"])
        for i in files
    ]
    keys = pl.DataFrame({"g": files})
    joined = stacking.stack(parts, {"x": "key"}, stacking.ReadOptions(""), keys, Path(".scratch"))
    assert "UNION" not in joined.explain()
    assert joined.collect().rows() == [(i, i) for i in files]


def test_keys_follow_their_files_across_runs(runs):
    contents = [
        "p\n0\n",
        "p\n",
        "p\n2\n2\n",
        "x;p\na;3\n",
        pl.DataFrame({"p": [4]}),
        "p\n5\n",
        "p\n6",
    ]
    files = [save(content, f"g={i}/part") for i, content in enumerate(contents)]
    places = [0, 2, 2, 3, 4, 5, 6]
    assert load(files, {"g": "key", **P}) == {"p": places, "g": places}
    assert runs == [3, 1, 2]


def test_copies_of_text_are_parsed_before_they_pile_up(runs, monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 10)
    assert load(saved(*["p\n0.5\n"] * 5), P) == {"p": [0.5] * 5}
    assert runs == [2, 2, 1]


def test_each_file_has_its_own_encoding_and_decimal_mark(runs):
    files = saved(
        "p;n;g\n0,5;1.234;Zürich\n".encode("cp1252"),
        "p;n;g\r\n0.5;1.234;Zürich\r\n".encode("utf-16"),
        "p;n;g\n0.5;1,234;Zürich",
    )
    rows = load(files, {"p": "number", "n": "number", "g": "key"})
    assert rows == {"p": [0.5] * 3, "n": [1234, 1.234, 1234], "g": ["Zürich"] * 3}
    assert runs == [3]


def test_json_lines_beside_an_array():
    files = saved('{"p":1}\n{"p":2}', '[{"p":3},\n{"p":4}]', '{"p":5}')
    assert load(files, P) == {"p": [1, 2, 3, 4, 5]}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1", "Line 3 of 1.csv has 1 of the header's 2 cells"),
        ("1;2;3", "Line 3 of 1.csv has more than"),
        ('1;"2', "Line 3 of 1.csv has a quote left open"),
        ("1;high", "of 1.csv holds 'high' in data row 2"),
        ("1;1,234", "of 1.csv holds '1,234' in data row 2, where the mark could be"),
    ],
)
def test_an_error_names_the_first_bad_file_and_its_own_line(row, message):
    good, bad = "y;p\n1;0,5\n0;0,25\n", f"y;p\n1;5\n{row}\n"
    with pytest.raises(Error, match=message):
        load(saved(good, bad, good, bad), P)
