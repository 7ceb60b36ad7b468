import bz2
import csv
import gzip
import io
import lzma
import pickle
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io import files
from hopscope.io.tables import delimited
from hopscope.io.tables.readers import open_table, read_table

CLEAN = "user,item,plays\nu1,Björk,1.5\nu1,007,2\nu2,NA,30\n"
ROWS = [["u1", "Björk", 1.5], ["u1", "007", 2.0], ["u2", "NA", 30.0]]


def read(*paths, **options):
    columns = {"user": "user", "item": "item"}
    return (
        read_table(paths, TableOptions(**options), text=columns, numbers={"n": "plays"}).to_numpy().tolist()
    )


def pairs(path, first=0, second=1, **options):
    return read_table([path], TableOptions(**options), text={"a": first, "b": second}).to_numpy().tolist()


def zipped(*members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for index, content in enumerate(members):
            archive.writestr(f"{index}.csv", content)
    return buffer.getvalue()


SAME_TABLE = {
    **{f"separator {s!r}": CLEAN.replace(",", s) for s in (",", "\t", ";", "|", "::", " ", "   ", ", ")},
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "blank lines": "\n" + CLEAN.replace("\n", "\n  \n,,\n"),
    "comments": "# made by a, b, c\n" + CLEAN.replace("u2", '# later, "more\n#note\nu2') + "# end\n",
    "commented header": "# " + CLEAN,
    "title": "Plays in 2024\n\n" + CLEAN,
    "padded title": "Plays,,\nExported,today,\n,,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "case and spaces": CLEAN.replace("user,item,plays", " USER ,Item\u00a0,Plays").replace("007", " 007 "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "all quoted": "".join(",".join(f'"{c}"' for c in line.split(",")) + "\n" for line in CLEAN.split()),
    "decomposed accents": CLEAN.replace("ö", "o\u0308"),
    "joined files": CLEAN.replace("u2", "\ufeffuser,item,plays\nu2"),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_other_spellings_give_the_clean_result(write, content):
    assert read(write(content)) == ROWS


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("GZ", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zip", zipped),
        ("zst", lambda data: pa.compress(data, "zstd", asbytes=True)),
    ],
)
def test_compressed_files(write, suffix, compress):
    assert read(write(compress(CLEAN.replace(",", "::").encode()), f"data.dat.{suffix}")) == ROWS


SAVERS = {
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "categories.parquet": lambda frame, path: frame.astype({"item": "category"}).to_parquet(path),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "records.json": lambda frame, path: frame.to_json(path, orient="records"),
    "columns.json": lambda frame, path: frame.to_json(path),
    "a.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("name", SAVERS)
def test_other_formats(tmp_path, name):
    SAVERS[name](pd.DataFrame(ROWS, columns=["User", "item", "plays"]), tmp_path / name)
    assert read(tmp_path / name) == ROWS


@pytest.mark.parametrize("name", SAVERS)
def test_whole_numbers_become_plain_ids(tmp_path, name):
    SAVERS[name](pd.DataFrame({"user": [7, 8], "item": [70.0, np.nan], "plays": [1, None]}), tmp_path / name)
    np.testing.assert_equal(read(tmp_path / name), [["7", "70", 1.0], ["8", np.nan, np.nan]])


def test_files_are_joined_by_column_name(write):
    first = write("user,item,plays\nu1,Björk,1.5\n", "1.csv")
    header_only = write("user,item,plays\n", "2.csv")
    assert read(first, header_only, write("plays;item;user\n2;007;u1\n30;NA;u2\n", "3.csv")) == ROWS


def test_only_a_blank_is_missing(write):
    frame = read_table([write("a,b\n1,null\n2, \n3,NaN\n4,None\n")], TableOptions(), text={"b": "b"})
    assert frame["b"].cat.categories.tolist() == ["NaN", "None", "null"]
    assert frame["b"].isna().tolist() == [False, True, False, False]


def test_encoding_is_an_option_and_is_not_guessed(write):
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        path = write(CLEAN.encode(encoding))
        assert read(path, encoding=encoding) == ROWS
        with pytest.raises(InputError, match="`encoding`"):
            read(path)


def test_a_missing_column_lists_those_found(write):
    with pytest.raises(InputError, match=r"no column 'item'.*'user', 'artist', 'plays'"):
        read(write(CLEAN.replace("item", "artist")))
    with pytest.raises(InputError, match=r"no column 'user'.*'x', 'y'"):
        read(write("x,y\n1,2\n"))
    with pytest.raises(InputError, match="no column 5"):
        pairs(write("1,2\n3,4\n"), second=5)
    with pytest.raises(InputError, match="2 columns named 'item'"):
        read(write("user,item,item,plays\na,b,c,1\n"))


@pytest.mark.parametrize("row", ["u3,Crosby, Stills,4", "u3,4"])
def test_a_ragged_row_is_refused_by_line(write, row):
    with pytest.raises(InputError, match=r"data\.csv, line 6: expected 3"):
        read(write(f"{CLEAN}\n{row}\n"))


def test_a_ragged_first_row_is_not_taken_for_a_title(write):
    with pytest.raises(InputError, match="line 1: expected 3"):
        pairs(write("1,2\n3,4,5\n6,7,8\n"))


def test_ids_that_start_like_comments_are_kept(write):
    content = "item,user\n#1 Dads,a\nAbba,b\n%20,c\n#,d\n"
    assert pairs(write(content), "item", "user") == [
        ["#1 Dads", "a"],
        ["Abba", "b"],
        ["%20", "c"],
        ["#", "d"],
    ]
    assert pairs(write("#1 Dads,1\nAbba,2\nAce,3\n")) == [["#1 Dads", "1"], ["Abba", "2"], ["Ace", "3"]]
    assert len(pairs(write("item,user\n" + "#tag,a\n" * 1500), "item", "user")) == 1500


@pytest.mark.parametrize("content", ["a,b\nx,y\n# of hits,z\n", "a,b\n1,2\n2,3\n#3,4\n"])
def test_a_line_that_could_be_comment_or_row_is_refused(write, content):
    with pytest.raises(InputError, match="comment or a row"):
        pairs(write(content), "a", "b")


def test_quotes_in_and_around_values(write):
    content = 'a,b\n"x, ""y""",1\n12" Mix,2\n"Weird Al" Yankovic,3\n"two\nlines",4\n'
    assert [a for a, _ in pairs(write(content), "a", "b")] == [
        'x, "y"',
        '12" Mix',
        '"Weird Al" Yankovic',
        "two\nlines",
    ]


@pytest.mark.parametrize("last", ["z", 'z 12"'])
def test_a_stray_quote_never_swallows_rows(write, last):
    content = f'a,b\n1,"x\n2,y\n3,{last}\n'
    expected = [["1", '"x'], ["2", "y"], ["3", last]]
    with pytest.raises(InputError, match=r"(?s)line 2.*quoting: false"):
        pairs(write(content), "a", "b")
    assert pairs(write(content), "a", "b", quoting=False) == expected
    assert pairs(write(content.replace(",", "\t")), "a", "b") == expected


@given(st.lists(st.tuples(*[st.text('ab,"\n 7é', max_size=6).map(lambda s: f"x{s}y")] * 2), min_size=1))
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("csv") / "data.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("first", "second"), *rows])
    assert pairs(path, "first", "second", quoting=True) == [list(row) for row in rows]


def test_rows_and_line_numbers_survive_block_boundaries(write, monkeypatch):
    monkeypatch.setattr(delimited, "text_blocks", lambda path, code, *_: files.text_blocks(path, code, 700))
    rows = [[f"u{i}", f"a\nb{i}", float(i)] for i in range(500)]
    content = "user,item,plays\n" + "".join(f'{user},"{item}",{plays}\n' for user, item, plays in rows)
    assert read(write(content)) == rows
    with pytest.raises(InputError, match="line 1002, column 'plays'"):
        read(write(content + "u,i,many\n"))


def test_positions_need_a_header_that_can_be_told(write):
    assert pairs(write("who,what\n1,2\n3,4\n")) == pairs(write("1,2\n3,4\n")) == [["1", "2"], ["3", "4"]]
    path = write("red,hot\nblue,cold\n")
    with pytest.raises(InputError, match="`header`"):
        pairs(path)
    assert pairs(path, header=True) == [["blue", "cold"]]
    assert pairs(path, header=False) == [["red", "hot"], ["blue", "cold"]]


def test_two_possible_separators_are_refused(write):
    path = write("1,rock;pop\n2,jazz;soul\n")
    with pytest.raises(InputError, match="`separator`"):
        pairs(path)
    assert pairs(path, separator=",") == [["1", "rock;pop"], ["2", "jazz;soul"]]


def test_sheets(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Notes about the data"])
    for title, rows in (("Old", ROWS[:1]), ("New", ROWS)):
        sheet = book.create_sheet(title)
        for row in (["user", "item", "plays"], *rows):
            sheet.append(row)
    book.save(path)
    assert read(path, sheet="new") == read(path, sheet=2) == ROWS
    with pytest.raises(InputError, match=r"`sheet`.*'Old', 'New'"):
        read(path)
    del book["Old"]
    book.save(path)
    assert read(path) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n# nothing\n", "no rows"),
        ("a.csv", b"user,item,plays\n", "no rows"),
        ("a.csv", pickle.dumps(ROWS), "pickle"),
        ("a.csv", bytes(range(256)), "not utf-8 text"),
        ("a.csv.gz", CLEAN.encode(), "cannot be read"),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cannot be read"),
        ("a.zip", zipped(CLEAN, CLEAN), "holds 2 files"),
        ("a.parquet", CLEAN.encode(), "as parquet"),
        ("a.xlsx", CLEAN.encode(), "as xlsx"),
        ("a.xls", b"old", "save it as"),
        ("a.json", b'[{"user": ', "line 1: not JSON"),
        ("a.json", b"{}\n{}\n", "--table-format. to jsonl"),
        ("a.json", b"[1, 2]", "not a table"),
        ("a.json", b"[]", "no rows"),
        ("a.jsonl", b"{}\n\n{oops\n", "line 3: not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_explained(write, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(write(content, name))
    assert name in str(caught.value)


def test_a_folder_or_a_missing_file_is_explained(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        read(tmp_path / "absent.csv")


def test_real_tables(shared):
    data, options = shared / "data", TableOptions()
    ratings = read_table([data / "movietweetings/ratings.dat"], options, text={"film": 1}, times={"at": 3})
    assert len(ratings) == 100_000
    assert ratings.iloc[2].tolist() == ["0104257", 1364690142]
    path = data / "radio/playlists.csv.gz"
    radio = read_table([path], options, text={"artist": "artist"})
    expected = pd.read_csv(path, dtype=str, keep_default_na=False)["artist"].str.strip()
    assert radio["artist"].astype(object).fillna("").tolist() == expected.tolist()


def test_two_usual_names_make_a_header(write):
    table = open_table(write("user,artist,Remarks\nann,ABBA,\nbob,Blur,live\n"), TableOptions())
    assert table.names == ["user", "artist", "Remarks"]
    assert open_table(write("item,Remarks\nB1x,new\nB2y,old\n"), TableOptions()).names == ["item", "Remarks"]


def test_blocks_under_headings_are_named_with_a_command_that_makes_a_table(write, tmp_path):
    path = write(
        "1:\r\n70,5,2005-03-13\r\n71,4,2005-03-14\r\n72,4,2005-03-14\r\n2:\r\n70,1,2005-03-15\r\n", "FILE"
    )
    with pytest.raises(InputError, match=r"line 1: '1:'.*heading") as refusal:
        read_table([path], TableOptions(), text={"user": 0})
    subprocess.run(str(refusal.value).splitlines()[-1], shell=True, cwd=tmp_path, check=True)
    rows = read_table([tmp_path / "rows.csv"], TableOptions(), text={"user": 0, "item": 3})
    assert rows.to_dict("list") == {"user": ["70", "71", "72", "70"], "item": ["1", "1", "1", "2"]}


@pytest.mark.parametrize(
    "text", ["1 50 17\n1 54 2 164\n2 50 9\n", "user artist plays\n1 54 2 164\n1 50 3 000\n"]
)
def test_a_count_that_its_thousands_separator_split_is_named(write, text):
    with pytest.raises(InputError, match="'2 164'"):
        read_table([write(text)], TableOptions(), text={"user": 0}, numbers={"plays": 2})
