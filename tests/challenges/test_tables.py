"""Tables as people save them."""

import io
import zipfile

import pytest

from knobnet_service.tasks.tables import read_table, rows
from tests.challenges.support import refusal, workbook

CLEAN = "a,b,y\n1.5,-2,1200\n0.25,3,1234.5\n"
VALUES = [[1.5, -2, 1200], [0.25, 3, 1234.5]]
SAME = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "  "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": 'a,b,y\n"1,5",-2,1200\n"0,25",3,"1234,5"\n',
    "english thousands": 'a,b,y\n1.5,-2,"1,200"\n0.25,3,"1,234.5"\n',
    "german thousands": "a;b;y\n1,5;-2;1.200\n0,25;3;1.234,5\n",
    "french thousands": "a;b;y\n1,5;−2;1\u202f200\n0,25;3;1\u00a0234,5\n",
    "percent and exponents": "a,b,y\n150%,-2,1.2E+03\n25 %,+3,1234.5\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Class 9b; results\n2024\n\n" + CLEAN,
    "padded title": "Results,,\nExported:,2024-05-01,\n,,\n" + CLEAN,
    "title as wide as the table": "Monday, room 4, Ms Lee\n\n" + CLEAN,
    "title wider than the table": "One, two, three, four\n" + CLEAN,
    "full width": CLEAN.replace("1.5", "\uff11\uff0e\uff15"),
    "units": CLEAN.replace("y\n", "y\ncm,%,\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "spaces and tabs": CLEAN.replace(",", "  ").replace("  12", "\t12"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": ",a,,b,y,,\n,1.5,,-2,1200,,\n,0.25,,3,1234.5,,\n",
}


def read(text):
    return read_table(text.encode() if isinstance(text, str) else text, "t.csv")


@pytest.mark.parametrize("form", SAME)
def test_it_reads_like_a_clean_file(form):
    table = read(SAME[form])
    assert (table.names, table.numbers().tolist()) == (["a", "b", "y"], VALUES)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0,1\n1,0\n", [[0, 1], [1, 0]]),
        ("1,2,3", [[1, 2, 3]]),
        ("1,5;2,5\n", [[1.5, 2.5]]),
        ("1,234;2\n", [[1.234, 2]]),
        ("1.234,2\n", [[1.234, 2]]),
        ("My inputs\n\n0,1\n1,0\n", [[0, 1], [1, 0]]),
        ("x\n1\n2\n", [[1], [2]]),
        ("my inputs\n\nx\n1\n2\n", [[1], [2]]),
        ("7\n8\n", [[7], [8]]),
        ("0,1,2,target\n5,6,7,8\n", [[5, 6, 7, 8]]),
        ("a,b\nTRUE,false\n", [[1, 0]]),
    ],
)
def test_the_header_is_optional(text, values):
    assert read(text).numbers().tolist() == values


def test_a_workbook_gives_the_sheet_that_was_open():
    sheet = [["Results"], [], [None, "a", "b", "y"], [None, 1.234, "2,5", True], [], [None, 4, 5, False]]
    for book in (workbook([["notes"]], sheet, active=1), workbook([], sheet), workbook([["notes"]], sheet)):
        table = read(book)
        assert (table.names, table.lines) == (["a", "b", "y"], [4, 6])
        assert table.numbers().tolist() == [[1.234, 2.5, 1], [4, 5, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\na,b\n1,2\n\n3,x\n", "t.csv, line 6, column 2 (b): 'x' is not a number."),
        ("a,b\n1,2\n,4\n", "t.csv, line 3, column 1 (a) is empty."),
        ("a,b\n1,2\n3\n5,6\n", "t.csv, line 3, column 2 (b) is empty."),
        ('"a\nb",c\n1,2\n3,nan\n', "line 4, column 2 (c): 'nan' is not a number."),
        ("a,b\n1,1_0\n", "'1_0' is not a number"),
        ("a,b\n1,1e99\n", "line 2, column 2 (b): '1e99' is too large"),
        ("1,oops\n3,4\n5,6\n", "line 1, column 2: 'oops' is not a number."),
        ("nan,nan\n3,4\n5,6\n", "line 1, column 1: 'nan' is not a number."),
        ("1,2\n3,4,5\n6,7,8\n", "line 1, column 3 is empty."),
        ("oops,2\n3,4,5\n6,7,8\n", "line 1, column 1: 'oops' is not a number."),
        ("a,b\ncm,2\n1,2\n3,4\n", "line 2, column 1 (a): 'cm' is not a number."),
        ("a,b\n\nn/a,oops\n1,2\n3,4\n", "line 3, column 1 (a): 'n/a' is not a number."),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 2 has 4 cells, but the header in line 1 has 2."),
        ("1,2\n3,4\n5,6,7\n8,9\n", "line 3 has 3 cells, but most lines have 2."),
        ('a,b\n1,"1,234"\n', "line 2, column 2 (b): '1,234' could be 1.234 or 1234."),
        ("a;b\n1;944\n2;1.412\n", "line 3, column 2 (b): '1.412' could be 1.412 or 1412."),
        ('a,b\n1,2\n3,"4\n5,6\n', "line 3: a quotation mark"),
        ("a,b\n", "no rows of data below line 1"),
        ("\n,,\n", "t.csv is empty."),
        ("a;b\n1;Zoë\n".encode("cp1252"), 'line 2: a letter here is not in the UTF-8 encoding. Save it as "CSV UTF-8"'),
        (CLEAN.encode("utf-16"), 'it may be UTF-16 or an old .xls file. Save it as "CSV UTF-8"'),
        (b"PK\x03\x04 and no more", "damaged, or is not an .xlsx file"),
    ],
)
def test_a_mistake_is_named_and_never_skipped(content, message):
    assert message in refusal(lambda: read(content).numbers())


def test_columns_go_by_name_or_position():
    table = read("Sepal  Length,x,X,left,left\n1,2,3,4,5\n")
    assert [table.find(name) for name in (" sepal length", "x", "X", "5")] == [0, 1, 2, 4]
    assert "in columns 4 and 5" in refusal(table.find, "left")
    for missing in ("0", "6", "-1", "petal"):
        assert "It has: 1 Sepal Length, 2 x, 3 X" in refusal(table.find, missing)


def test_labels_ignore_letter_case_and_spaces():
    classes, numbers = read("x,pet\n1,Guinea pig\n2,cat\n3, guinea  PIG\n4,CAT \n5,cat\n").labels(1)
    assert (classes, numbers.tolist()) == (["cat", "Guinea pig"], [1, 0, 1, 0, 0])
    assert read("x,size\n1,10\n2,9\n3,10.0\n").labels(1)[0] == ["9", "10"]


def test_a_table_past_the_limits_is_refused():
    assert "too big" in refusal(read, "1," * (rows.MAX_COLUMNS + 1))
    assert "too big" in refusal(read, ("1," * 1000 + "\n") * (rows.MAX_CELLS // 1000 + 1))
    assert "far shorter" in refusal(read, "a," * 100_000 + "\n" + "1,2\n" * 1000)
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.filelist[0].file_size = rows.MAX_UNZIPPED_BYTES + 1
    assert "unpacks to more than" in refusal(read, bomb.getvalue())


def counting(width, start=0):
    return ",".join(map(str, range(start, start + width)))


@pytest.mark.parametrize(
    ("lines", "cases"),
    [
        (["0,1,2,3", "5.1,3.5,1.4,0.2", "4.9,3.0,-1.0,1e-05"], 2),
        ([",0,1", "0,5.1,3.5", "1,4.9,3.0"], 2),
        ([counting(64), ",".join(["0", "16"] * 32)], 1),
        (["0,1", "0.5,0.25"], 2),
        (["0,1,2,3"], 1),
        (["0,1,2,3", "3,2,1,0"], 2),
        (["0,1,2,3", "1,0.5,2,3"], 2),
        ([counting(64), counting(64, 64)], 2),
    ],
)
def test_the_numbers_by_which_pandas_names_columns_are_no_case(lines, cases):
    assert len(read_table("\n".join(lines).encode(), "inputs.csv").numbers()) == cases
