import csv
import io
import shutil
import subprocess

import openpyxl
import orjson
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alternant.errors import InputError
from alternant.tables import csv_chunks, jsonl_chunks, read_table, write_table, writing, xlsx_chunks

ROWS = [
    {"verb": "give", "theme": 'the "café", at last', "length": "1.5"},
    {"verb": "send", "theme": "it", "length": "2"},
    {"verb": "sell", "theme": "", "length": "-3.25"},
]
CLEAN = 'verb,theme,length\ngive,"the ""café"", at last",1.5\nsend,it,2\nsell,,-3.25\n'


def table(content, name="table.csv"):
    return read_table((name, content.encode() if isinstance(content, str) else content))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.replace("é", "e\u0301"),
        'verb\ttheme\tlength\ngive\tthe "café", at last\t1.5\nsend\tit\t2\nsell\t\t-3.25'.encode("utf-16"),
        'sep=;\nverb;theme;length\ngive;"the ""café"", at last";1,5\nsend;it;2\nsell;;-3,25\n',
        'verb|theme|length\ngive|"the ""café"", at last"|1.5\nsend|it|2\nsell||−3.25\n',
        "Datives in ICE\nExported,2024\n\n" + CLEAN,
        "Datives,,\n,,\n" + CLEAN.replace("send", ",,\n\nsend") + ",,\nTotal,,0.25\n",
        ' VERB , Theme,Length \n give , "the ""café"", at last" , 1.5\nsend\u00a0,it,2\nsell,,-3.25\n',
        "".join(f",{line},,\n" for line in CLEAN.splitlines()),
        CLEAN.replace("send", "verb,theme,length\nsend"),
        # R's write.csv, write.table, and write.table with tabs
        '"","verb","theme","length"\n"1","give","the ""café"", at last",1.5\n"2","send","it",2\n"3","sell","",-3.25\n',
        '"verb" "theme" "length"\n"1" "give" "the \\"café\\", at last" 1.5\n"2" "send" "it" 2\n"3" "sell" "" -3.25\n',
        '"verb"\t"theme"\t"length"\n"a"\t"give"\t"the \\"café\\", at last"\t1.5\n"b"\t"send"\t"it"\t2\n'
        '"c"\t"sell"\t""\t-3.25\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    read = table(saved)
    assert [column.lower() for column in read.columns if column != "row"] == ["verb", "theme", "length"]
    assert read.values("verb") == [row["verb"] for row in ROWS]
    assert read.values("THEME") == [row["theme"] for row in ROWS]
    assert read.numbers("length") == [1.5, 2, -3.25]


def test_a_workbook_is_read_from_its_fullest_sheet_below_its_title():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the coding"])
    sheet = workbook.create_sheet()
    for row in (["Datives"], [], ["id", "kept", "p"], [1, True, 0.5], [2, False, None]):
        sheet.append(row)
    workbook.save(saved := io.BytesIO())
    read = table(saved.getvalue(), "table.xlsx")
    assert read.rows == [{"id": "1", "kept": "true", "p": "0.5"}, {"id": "2", "kept": "false", "p": ""}]
    assert read.lines == [4, 5]


def test_a_quotation_mark_in_a_tab_separated_file_is_text():
    assert (
        table('id\ttext\n1\t"Go, he said\n2\tand went"\n3\tso\n4\t"No" he said\n').values("text")[-1] == '"No" he said'
    )
    assert table('id\ttext\tn\n1\t"Go\t5\n2\twent\t6\n').values("text") == ['"Go', "went"]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "1,200", "NA"], [1234.5, 1200, None]),
        (["1.234,5", "1.200", "1,200"], [1234.5, 1200, 1.2]),
        (["1 200", "1e-3", "1.200"], [1200, 0.001, 1.2]),
    ],
)
def test_numbers_are_read_by_the_marks_that_the_column_proves(cells, numbers):
    assert table("id;n\n" + "".join(f"x;{cell}\n" for cell in cells)).numbers("n") == numbers


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "table.csv: The file is empty"),
        ("id;n\na;3\nb;1,200\n", "table.csv, line 3: “1,200” in the column n could be 1200 or 1.2"),
        ("p;n\n0,5;3\n0,25;1.200\n", "line 3: “1.200” in the column n could be"),
        ("id,n\na,3\nb,many\n", "line 3: “many” in the column n is not a number"),
        ("id,size\na,3\n", "no column “n”. The columns are: id, size"),
        ("n,n\n1,2\n", "Two columns are named “n”"),
        ("id,n\na,1\nb,2\nc,3,4\n", "line 4: there are 3 cells, but the header has 2"),
        ('id,n\na,1\nb,"2\nc,3\nd,4\n', "line 3: a quotation mark"),
        (b"PK\x03\x04 cut short", "not a workbook"),
    ],
)
def test_errors_name_the_place_and_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        table(content).numbers("n")


HOSTILE = ["=1+1", "+cmd", "-ing", "@here", "'=quoted", "'tis", 'a,"b"\nc', "<r>é</r>", "http://example.org", "007"]


def test_csv_guards_formulas_and_leaves_numbers_alone():
    rows = [{"text": text, "n": -1.5, "kept": True, "none": None} for text in HOSTILE]
    written = b"".join(csv_chunks(rows[0], rows))
    cells = list(csv.reader(io.StringIO(written.decode(), newline="")))
    assert [row[0] for row in cells[1:7]] == ["'=1+1", "'+cmd", "'-ing", "'@here", "''=quoted", "'tis"]
    assert cells[1][1:] == ["-1.5", "true", ""]
    frame = pandas.read_csv(io.BytesIO(written))
    assert (list(frame.columns), frame["kept"].dtype, frame["n"].sum()) == (list(rows[0]), bool, -15)
    assert table(written).values("text") == HOSTILE


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_csv_opens_in_r(tmp_path):
    write_table(tmp_path / "out.csv", ["id", "text"], [{"id": n, "text": text} for n, text in enumerate(HOSTILE)])
    script = "d <- read.csv('out.csv'); cat(names(d), nrow(d), sum(d$id))"
    assert subprocess.check_output(["Rscript", "-e", script], cwd=tmp_path, text=True) == "id text 10 45"


def test_xlsx_cells_keep_their_types_and_text_is_never_a_formula():
    rows = [{"text": text, "n": 2, "kept": False} for text in HOSTILE]
    workbook = openpyxl.load_workbook(io.BytesIO(b"".join(xlsx_chunks(rows[0], rows, {"n": "A count."}))))
    cells = list(workbook["data"].iter_rows(min_row=2))
    assert [row[0].value.strip() for row in cells] == HOSTILE
    assert {tuple(cell.data_type for cell in row) for row in cells} == {("s", "n", "b")}
    assert list(workbook["codebook"].values) == [("column", "definition"), ("n", "A count.")]


def test_xlsx_refuses_what_excel_cannot_hold(monkeypatch):
    with pytest.raises(InputError, match="32,767"):
        next(xlsx_chunks(["text"], [{"text": "a" * 40_000}]))
    monkeypatch.setattr(writing, "EXCEL_ROWS", 2)
    with pytest.raises(InputError, match="at most 2 rows"):
        next(xlsx_chunks(["n"], [{"n": 1}] * 3))


def test_writers_yield_before_the_rows_end():
    endless = iter(lambda: {"n": 1, "other": 2}, None)
    assert orjson.loads(next(jsonl_chunks(["n", "m"], endless)).splitlines()[0]) == {"n": 1, "m": None}
    chunks = csv_chunks(["n"], endless)
    assert (next(chunks), next(chunks)[:3]) == (b"n\r\n", b"1\r\n")


@given(st.lists(st.lists(st.text("ab1=+-@',;|\"\t\n é\\").map(str.strip), min_size=2, max_size=2), min_size=1))
def test_what_is_written_is_read_back(pairs):
    rows = [{"id": str(number), "left": left, "right": right} for number, (left, right) in enumerate(pairs)]
    assert table(b"".join(csv_chunks(rows[0], rows))).rows == rows
