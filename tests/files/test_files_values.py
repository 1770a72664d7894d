"""No value of a file is changed or lost on its way to a result."""

import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

import sqleval

NAN = float("nan")
YP = {"label": "y", "score": "p"}
FOUR = pl.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.6, 0.4, 0.2]})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(content, name="preds"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        Path(name).write_text(content, encoding="utf-8")
    else:
        content.write_parquet(name)
    return name


def result(source, *columns, **more):
    return sqleval.evaluate(source, **YP | more).select(columns).rows()


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r'"a \"b\", c"', 'a "b", c'),
        (r'"5\""', '5"'),
        (r'"C:\"', "C:\\"),
        ("C:\\", "C:\\"),
        (r'"a\""b"', 'a\\"b'),
    ],
)
@pytest.mark.parametrize("before", [0, 30_000])
def test_backslashes_and_quotes(written, text, before, engine):
    rows = "y,g,p\n" + "1,~,0.9\n" * before + f'1,{written},0.9\n0,"~,",0.1\n'
    assert result(save(rows), "g", "n", by="g", engine=engine)[0] == (text, 1)


@pytest.mark.parametrize("header", ["y,g,p,note", "y,g,p,", "y,g,p"])
@pytest.mark.parametrize("last", ["0,flat 4,1,0.2,", "0,flat 4,1,,", "0,a,0.2,,"])
def test_a_cell_too_many(header, last):
    rows = f"{header}\n1,a,0.9,\n0,b,0.6,\n,,,,,,\n1,c,0.4,\n"
    assert result(save(rows), "n") == [(3,)]
    with pytest.raises(sqleval.Error, match="Line 6 of preds has more than"):
        result(save(rows + last), "n")


def test_a_bad_row_below_escaped_quotes():
    with pytest.raises(sqleval.Error, match="Line 4 of preds has more than"):
        result(save('y,p,g\n1,0.9,a\n0,0.1,"x \\"y\\""\n1,0.3,a,b\n'), "n")


def test_a_cell_after_the_last_separator():
    with pytest.raises(sqleval.Error, match="Line 4 of preds has more than"):
        result(save("y,g,p\n1,a,0.9,\n0,b,0.6,\n0,flat 4,1,0.2\n"), "n")


@pytest.mark.parametrize("where", ["week > 1", '" Week " > 1', "WEEK > 1 and week < 9"])
@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx"])
def test_sql_finds_a_header_with_outer_spaces(where, kind, engine):
    frame = FOUR.with_columns(pl.Series(" Week ", [1, 2, 3, 4]))
    if kind == "xlsx":
        with xlsxwriter.Workbook("preds") as book:
            frame.write_excel(book)
    else:
        save(frame.write_csv() if kind == "csv" else frame)
    assert result("preds", "n", where=where, engine=engine) == [(3,)]


def test_a_file_url(engine):
    path = Path(save("y,p\n" + "0,0\n" * 30_000 + "0,0.3\n1,0.4\n", "a b/größe #1.csv")).absolute()
    for url in [path.as_uri(), f"file://localhost{path.parent}/*.csv", [path.parent.as_uri()]]:
        assert result(url, "roc_auc", engine=engine) == [(1.0,)]


@pytest.mark.parametrize(
    ("marker", "kind"),
    [
        ("_delta_log/0.json", "Delta"),
        ("metadata/v1.metadata.json", "Iceberg"),
        (".hoodie/a", "Hudi"),
    ],
)
@pytest.mark.parametrize(
    "source",
    ["lake", "lake/t", "lake/t/data/d=1", "lake/**/*.parquet", "lake/t/data/d=1/0.parquet", "link"],
)
def test_a_table_with_a_log_is_refused(marker, kind, source):
    save("{}", f"lake/t/{marker}")
    save(FOUR, "lake/t/data/d=1/0.parquet")
    Path("link").symlink_to("lake/t/data")
    with pytest.raises(sqleval.Error, match=f"{kind} table|table in the {kind} format"):
        result(source, "n")


@pytest.mark.filterwarnings("error", "ignore:Accuracy is no better")
@pytest.mark.parametrize("content", [FOUR, FOUR.write_csv(), FOUR.write_ndjson()])
def test_the_same_data_under_another_suffix_is_read(content, engine):
    suffix = "parquet" if content is FOUR else "json" if "{" in content else "csv"
    for name in [f"a.{suffix}", "b.txt", "c.c000", "part-0"]:
        save(content, f"out/{name}")
    for name in ["README.txt", f"a.{suffix}.md5", "SHA256SUMS"]:
        save("no data", f"out/{name}")
    assert result("out", "n", engine=engine) == [(16,)]


@pytest.mark.parametrize(
    ("name", "content"),
    [("b.orc", "ORC"), ("a.csv.bak", FOUR.write_csv()), ("a.txt", FOUR.write_csv())],
)
def test_a_file_that_is_skipped_is_named(name, content):
    save(FOUR.write_csv(), "out/a.csv")
    save(content, f"out/{name}")
    with pytest.warns(sqleval.Notice, match=name):
        assert result("out", "n") == [(4,)]


@pytest.mark.parametrize("where", ["y >= 0", "p > 0.95 or y >= 0"])
def test_nan_in_parquet_is_missing(where, engine):
    source = save(pl.DataFrame({"y": [0, 0, 1, 1, 0, 0], "p": [0.1, 0.2, 0.8, 0.9, NAN, NAN]}))
    assert result(source, "n_missing", "roc_auc", where=where, engine=engine) == [(2, 1.0)]


@pytest.mark.parametrize("narrow", [pl.Float32, pl.Float16, pl.Decimal(3, 2)])
@pytest.mark.parametrize("other", [pl.DataFrame({"y": [1], "p": [0.7]}), "y,p\n1,0.7\n"])
def test_a_score_stored_in_two_types(narrow, other, engine):
    files = [save(pl.DataFrame({"y": [0], "p": [0.7]}).cast({"p": narrow}), "a"), save(other, "b")]
    assert result(files, "tp", "fp", "roc_auc", threshold=0.7, engine=engine) == [(1, 1, 0.5)]


def two_files(one, other):
    return [
        save(pl.DataFrame({"y": [1], "p": [0.5], "g": key}), name)
        for name, key in {"a": one, "b": other}.items()
    ]


@pytest.mark.parametrize(
    ("one", "other", "key"),
    [
        ([7], [7.0], 7),
        (["7"], [7.0], 7),
        (["7"], [Decimal("7.00")], 7),
        ([Decimal("7.5")], [Decimal("7.50")], 7.5),
        ([0.1], pl.Series([0.1], dtype=pl.Float32), 0.1),
        (["2024-01-31"], [date(2024, 1, 31)], date(2024, 1, 31)),
        ([datetime(2024, 1, 31)], [date(2024, 1, 31)], datetime(2024, 1, 31)),
    ],
)
def test_a_key_stored_in_two_types(one, other, key, engine):
    assert result(two_files(one, other), "g", "n", by="g", engine=engine) == [(key, 2)]


def test_types_that_cannot_be_joined():
    with pytest.raises(sqleval.Error, match='"g" is Int64 in a but Date in b'):
        result(two_files([19753], [date(2024, 1, 31)]), "n", by="g")
    with pytest.raises(sqleval.Error, match='"g" holds integers'):
        result([*two_files([2**60 + 1], [0.5]), save(FOUR.with_columns(g=2**60))], "n", by="g")


def test_long_integer_scores(engine):
    files = [save(f"y,p\n{i},{2**60 + i}\n", f"{i}.csv") for i in (0, 1)]
    with pytest.raises(sqleval.Error, match='"p" holds integers'):
        result(files, "roc_auc", engine=engine)
    assert result(save(f"y,p\n0,{2**60 + 1}\n1,{2**61 + 1}\n"), "roc_auc", engine=engine) == [(1,)]


@pytest.mark.parametrize(
    ("damage", "beside"),
    [("cut out", ["other"]), ("zeroed", ["other"]), ("zeroed", []), ("footer", [])],
)
def test_damaged_parquet(damage, beside, engine):
    save(FOUR.write_csv(), "other")
    frame = pl.select(y=pl.int_range(20_000) % 2, p=pl.int_range(20_000).sin())
    whole = Path(save(frame)).read_bytes()
    half = len(whole) // 2
    damaged = {
        "cut out": whole[:half] + whole[-2000:],
        "zeroed": whole[:4] + bytes(half) + whole[half + 4 :],
        "footer": whole[:-300] + b"\xff" * 292 + whole[-8:],
    }
    Path("preds").write_bytes(damaged[damage])
    with pytest.raises(sqleval.Error):
        result(["preds", *beside], "n", engine=engine)


def test_a_class_that_the_call_names_is_not_missing(engine):
    source = save("y,p,q\nNA,0.8,0.2\nEU,0.1,0.9\nEU,0.3,0.7\nNA,0.2,0.8\nnull,0.5,0.5\n")
    assert result(source, "n", "roc_auc", positive="NA", engine=engine) == [(4, 0.75)]
    scores = {"NA": "p", "EU": "q"}
    classes = sqleval.evaluate_multiclass(source, label="y", score=scores, engine=engine)
    assert classes.select("n", "accuracy").row(0) == (4, 0.75)
    assert result(save("y,p\nNone,0.9\n1,0.1\n"), "roc_auc", positive="None") == [(1.0,)]


def test_a_json_string_is_not_missing(engine):
    cells = ["NA", "null", "NaN", "NULL", None, NAN]
    source = save(json.dumps([{"y": 1, "p": 0.5, "g": cell} for cell in cells]))
    expected = [("NA", 1), ("NULL", 1), ("NaN", 1), ("null", 1), (None, 2)]
    assert result(source, "g", "n", by="g", engine=engine) == expected
    source = save(json.dumps([{"y": cell, "q": cell} for cell in cells if cell != "NULL"]))
    classes = sqleval.evaluate_multiclass(source, label="y", prediction="q", engine=engine)
    assert classes.select("n", "n_missing").row(0) == (3, 2)


@pytest.mark.parametrize("writer", ["write_csv", "write_ndjson"])
def test_nan_in_a_numeric_key_is_missing(writer, engine):
    getattr(FOUR.with_columns(g=pl.Series([10.5, 2.0, NAN, None])), writer)("preds")
    assert result("preds", "g", "n", by="g", engine=engine) == [(2, 1), (10.5, 1), (None, 2)]


def test_equal_cells_are_one_class(engine):
    source = save("y,q,r\n250.0,250.0,250.0\n401.9,401.9,V58\n428.0,428.0,428.0\n4.0,428.0,4.0\n")
    classes = sqleval.evaluate_multiclass(source, label="y", prediction=["q", "r"], engine=engine)
    assert classes["accuracy"].to_list() == [0.75, 0.75]


def test_keys_lose_outer_spaces_and_have_one_form(engine):
    cells = ["Zürich", " Zu\u0308rich\u00a0", "Zürich ", "zürich"]
    source = save(FOUR.with_columns(g=pl.Series(cells)).write_csv())
    assert result(source, "g", "n", by="g", engine=engine) == [("Zürich", 3), ("zürich", 1)]
    assert result(source, "n", where="g = 'Zürich'", engine=engine) == [(3,)]
