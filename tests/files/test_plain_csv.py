"""The fast reader of plain CSV gives what the careful reader gives, or leaves the file to it."""

import random

import pytest

import sqleval
from sqleval.errors import Error
from sqleval.files import read, reader

WANTED = {"y": "label", "p": "number", "g": "key", "x": "any"}
USUAL = {
    "y": [["0", "1"], ["yes", "no"], ["1.0", "0.0"], ["True", "false"], ['"a"', '"b, c"']],
    "p": [["0.25", "1e-3", "7", "-0.0", "0.30000000000000004"]],
    "g": [["north", "é"], ["1", "22"], ["007", "7"], ["2026-01-31", "2026-02-01"], ["1.5", "1.50"]],
    "x": [["1", "2.5"], ["a", "b"], ["2026-01-31 10:00:00", "2026-01-31 11:00:00"]],
    "unwanted": [["note"], ['"say ""hi"""']],
}
ODD = [
    *("", " ", "NA", "nan", "NaN", "-nan(ind)", "null", "None", ".", "inf", " 1 ", "+1", "1."),
    *("5%", '"1,5"', '"1,234"', "0x10", "1_0", "9007199254740993", '"0.5"', '""', "\u2212" + "1"),
    *('"open', 'in"side', '"a"b', '"a\\"b"', '"two\nlines"', "a,b", "1\n", "1\n\n", "\r", "[1]"),
]


def drawn(draw):
    pools = [draw.choice(kinds) for kinds in USUAL.values()]
    rows = [[draw.choice(pool) for pool in pools] for _ in range(4)]
    if draw.random() < 0.8:
        rows[draw.randrange(4)][draw.randrange(5)] = draw.choice(ODD)
    if draw.random() < 0.15:
        rows.insert(draw.randrange(5), draw.choice([[""] * 5, [""], ["1"], list(USUAL), [" "]]))
    end = draw.choice(["\n", "\r\n"])
    text = end.join(map(",".join, [list(USUAL), *rows])) + draw.choice(["", end])
    return draw.choice(["", "\ufeff"]) + text


def outcome(path, scratch):
    try:
        rows = read(path, WANTED, scratch).frame.collect().select(*WANTED)
    except Error as error:
        return str(error)
    return rows.schema, repr(rows.rows())


@pytest.mark.parametrize("seed", [0, *(pytest.param(i, marks=pytest.mark.slow) for i in (1, 2, 3))])
def test_both_readers_agree(tmp_path, monkeypatch, seed):
    draw, path, read_plain, were_plain = (
        random.Random(seed),
        tmp_path / "a.csv",
        reader.read_plain,
        [],
    )

    def noted(*arguments):
        were_plain.append(found := read_plain(*arguments))
        return found

    for _ in range(40 if seed == 0 else 100):
        path.write_bytes((text := drawn(draw)).encode())
        monkeypatch.setattr(reader, "read_plain", lambda *_: None)
        want = outcome(path, tmp_path)
        monkeypatch.setattr(reader, "read_plain", noted)
        assert outcome(path, tmp_path) == want, text
    assert 0.3 < sum(map(bool, were_plain)) / len(were_plain) < 0.9


def test_a_file_that_would_not_fit_is_left_to_the_reader_that_streams(tmp_path):
    (path := tmp_path / "a.csv").write_text("y,p,g\n1,0.5,a\n")
    (scratch := tmp_path / "scratch").mkdir()
    held = read(path, WANTED, scratch).frame.collect()
    assert not any(scratch.iterdir())
    assert (
        read(path, WANTED, scratch, fits=lambda _: False)
        .frame.collect()
        .equals(held.select("p", "y", "g"))
    )
    assert any(scratch.iterdir())


def test_a_named_encoding_is_used_even_if_the_bytes_could_be_utf_8(tmp_path):
    (path := tmp_path / "rows.csv").write_text("y,p,g\n1,0.9,Ã©\n0,0.1,Ã©\n", encoding="cp1252")
    found = sqleval.evaluate(path, label="y", score="p", by="g", metrics="tp", encoding="cp1252")
    assert found["g"].to_list() == ["Ã©"]
