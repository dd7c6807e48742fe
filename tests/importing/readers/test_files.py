import contextlib
import csv
import datetime
import io
import json
import random
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from archive.curation.accounts.setup import operator
from archive.importing import limits, runner
from archive.importing.readers import read_grids
from archive.values.errors import Refused
from tests.importing.lists import old_workbook, people, planned, problems, reading, workbook

ROWS = [["name", "age", "died"], ["Inés Valderrey", "34", "1977-03-14"], ["Quillón, Tobías", "", "1977-03"]]
READ = [("Inés Valderrey", 34, "1977-03-14"), ("Tobías Quillón", None, "1977-03")]


def text_of(rows, separator=",", ending="\n"):
    csv.writer(output := io.StringIO(), delimiter=separator, lineterminator=ending).writerows(rows)
    return output.getvalue()


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(output := io.BytesIO(), "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="List">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return output.getvalue()


def zipped(**parts):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in parts.items():
            package.writestr(name, data)
    return output.getvalue()


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
SAVED = {
    **{f"separator {each!r}": text_of(ROWS, each).encode() for each in ",;\t|"},
    **{f"ending {each!r}": text_of(ROWS, ending=each).encode() for each in ("\r\n", "\r", "\r\r\n")},
    **{each: text_of(ROWS).encode(each) for each in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "stated separator": ("sep=;\n" + text_of(ROWS, ";")).encode(),
    "title rows": text_of([["The harbour list"], ["Compiled", "1980"], [], *ROWS]).encode(),
    "blank rows": text_of([ROWS[0], [], ROWS[1], ["", "", ""], ROWS[2]]).encode(),
    "repeated header": text_of([*ROWS[:2], ROWS[0], ROWS[2]]).encode(),
    "xlsx": workbook(List=[ROWS[0], ["Inés Valderrey", 34, datetime.date(1977, 3, 14)], ROWS[2]]),
    "error cell": workbook(List=[*ROWS[:2], ["Quillón, Tobías", "#N/A", "1977-03"]]),
    "a sheet of notes first": workbook(Notes=[["About this list"]], List=ROWS),
    "ods": ods(ROWS),
    "xls": old_workbook(ROWS),
    "markdown": "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in [ROWS[0], ["---"] * 3, *ROWS[1:]]
    ).encode(),
    "json columns": json.dumps({key: [each[key] for each in RECORDS] for key in RECORDS[0]}).encode(),
    "json numbered columns": json.dumps(
        {key: dict(enumerate(each[key] for each in RECORDS)) for key in RECORDS[0]}
    ).encode(),
    "json headers and rows": json.dumps({"columns": ROWS[0], "data": ROWS[1:]}).encode(),
    "json beside another list": json.dumps({"sources": [{"id": 1}], "people": RECORDS}).encode(),
    "geojson": json.dumps({"features": [{"properties": each} for each in RECORDS]}).encode(),
    "json": json.dumps(RECORDS).encode(),
    "json in an object": json.dumps({"count": 2, "data": {"people": RECORDS}}).encode(),
    "json rows": json.dumps(ROWS).encode(),
    "json lines": "\n".join(map(json.dumps, RECORDS)).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_list_gives_the_same_people_however_it_was_saved(way):
    assert people(SAVED[way], "name", "age", "died") == READ
    assert problems(SAVED[way]) == []


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Заречин Иван Ильич", "Лесовая Мария Олеговна"]),
        ("koi8-r", ["Заречин Иван Ильич", "Лесовая Мария Олеговна"]),
        ("cp1256", ["سليم نور الوادي", "ليلى منير البحري"]),
        ("cp1250", ["Łucja Żółkiewna", "Michał Łąkowiec"]),
        ("cp1252", ["Jörg Weißdorn", "François Lefèbvrin"]),
        ("cp1254", ["Ayşe Dağlıgöl", "Işık Yağızer"]),
        ("cp1255", ["תמר גלעדון", "אורי שקדיאל"]),
        ("cp932", ["高波 さくら", "霧島 はると"]),
        ("cp949", ["남궁하늘", "선우바다"]),
    ],
)
def test_an_older_encoding_is_recognised_and_said_to_be_a_guess(encoding, names):
    data = "\n".join(["name", *names]).encode(encoding)
    assert people(data, "name") == names
    assert f"“{names[0].split()[0]}”" in reading(data).notices[0]


def test_a_list_that_is_nearly_all_ascii_keeps_its_few_accents():
    names = [*["Mara Oster"] * 40, "Seán O’Quillon", "Zoë Arbel"]
    assert people("\n".join(["name", *names]).encode("cp1252"), "name") == names


def test_an_encoding_that_cannot_be_detected_is_asked_for():
    data = text_of(ROWS).encode("utf-16-be")
    with pytest.raises(Refused, match=r"UTF-16.*--encoding"):
        people(data, "name")
    assert people(data, "name", "age", "died", encoding="utf-16-be") == READ


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_names_in_an_encoding_that_is_mistaken_for_another_are_problems_until_it_is_named(encoding):
    data = text_of(ROWS).encode(encoding)
    assert all("encoding" in each.message for each in problems(data))
    assert 2 in [each.row for each in problems(data)]
    assert people(data, "name", "age", "died", encoding=encoding) == READ


def test_a_failed_formula_is_a_problem_and_not_an_unnamed_person():
    data = workbook(Notes=[["About"]], List=[["name", "age"], ["#REF!", 34], ["Mara Oster", "#DIV/0!"]])
    assert [(each.row, each.value) for each in problems(data)] == [(2, "#REF!"), (3, "#DIV/0!")]


def test_a_file_in_two_encodings_is_not_read_as_if_in_one():
    data = "name\nInés Quillón\n".encode() + b"Jos\xe9 Arbel"
    assert [(each.row, "damaged" in each.message) for each in problems(data, encoding="cp1252")] == [(2, True)]
    assert [each.row for each in problems(data)] == [2]
    with pytest.raises(Refused, match="Line 3"):
        read_grids(data, "utf-8")


@pytest.mark.parametrize("name", ["InÃ©s Valderrey", "In?s Valderrey", "???? ???????"])
def test_letters_that_an_earlier_saving_damaged_are_not_taken_for_a_name(name):
    (problem,) = problems(f"name\n{name}\nMara Oster")
    assert (problem.row, "damaged" in problem.message) == (2, True)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"<!DOCTYPE html><p>Not found", "web page"),
        (bytes(range(256)) * 4, "not a table"),
        (zipped(**{"word/document.xml": "<w/>"}), "not a table"),
        (SAVED["xlsx"][:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b'[{"name": "Mara"', "Line 1"),
        (b'{"name": "Mara"}\n{"name": ', "Line 2"),
        (b"[1, 2, 3]", "not a table"),
        (b"[" * 100_000, "not a table"),
        (b'name,age\n"Mara Oster,3\nInes Valderrey,4\nTobias Quillon,5\n', "row 2 is never closed"),
        (b"name,age\n", "no rows"),
        (b"name,age\n,34\n,51\n", "it is empty"),
        (b"Dear friends,\nwe met on Tuesday.\nIt rained all day, as it does.\n", "failed"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_not_a_list_gets_a_refusal_that_says_so(data, words):
    with pytest.raises(Refused, match=words):
        people(data, "name")


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    rows = [["Title"], [], ["name", "story"], ["Mara Oster", "Two\nlines"], [], ["Tobias Quillon", ""]]
    assert people(text_of(rows).encode(), "locator") == people(workbook(List=rows), "locator") == ["row 4", "row 6"]


def test_of_several_lists_in_a_workbook_the_user_chooses_and_the_sheet_is_cited():
    data = workbook(Crew=[["name"], ["Mara Oster"]], Passengers=[["name"], ["Tobias Quillon"]])
    with pytest.raises(Refused, match="“Crew”, “Passengers”"):
        people(data, "name")
    for sheet in ("passengers", "2"):
        assert people(data, "name", "locator", sheet=sheet) == [("Tobias Quillon", "row 2, sheet Passengers")]


def test_a_list_with_no_header_loses_no_one():
    text = "Mara Oster,34,f,died\nTobias Quillon,51,m,died\nInes Valderrey,12,f,missing"
    assert people(text, "name", "age", "sex", "outcome")[0] == ("Mara Oster", 34, "female", "died")
    assert len(people(text, "name", map={"1": "name"})) == 3


def test_one_column_of_surnames_first_is_not_split_at_its_commas():
    assert people("Name\nOster, Mara\nQuillon, Tobias", "name") == ["Mara Oster", "Tobias Quillon"]


def test_a_header_on_two_rows_and_cells_merged_down_are_read_as_they_look():
    rows = [["Surname", "First name", "Born"], [None, None, "Day", "Month", "Year"], ["Oster", "Mara", 4, 3, 1950]]
    data = workbook(merge=["A1:A2", "B1:B2", "C1:E1", "A3:A4"], List=[*rows, [None, "Tobias", None, None, 1952]])
    assert people(data, "name", "born") == [("Mara Oster", "1950-03-04"), ("Tobias Oster", "1952")]


def test_a_row_whose_cells_have_shifted_gives_no_facts():
    text = "name,age,home\nMara Oster,34,Quay\nQuillon,Tobias,51,Quay\nInes Valderrey,12"
    assert people(text, "name", "home") == [("Mara Oster", "Quay"), (None, None), ("Ines Valderrey", None)]
    assert [(each.row, each.value) for each in problems(text)] == [(3, "Quillon | Tobias | 51 | Quay")]


def test_totals_and_footers_are_listed_and_are_not_people():
    text = "name,age\nMara Oster,34\nTotal,1\n\nSource: the harbour office,"
    assert people(text, "name") == ["Mara Oster"]
    assert [each.row for each in problems(text)] == [3, 5]


@pytest.mark.parametrize(
    ("limit", "value", "way"),
    [
        ("FILE_SIZE", 10, "json"),
        ("UNPACKED_SIZE", 100, "xlsx"),
        *(
            (limit, 2, way)
            for limit in ("ROWS", "COLUMNS", "CELLS", "CELL_LENGTH")
            for way in ("cp1252", "xlsx", "ods", "json rows")
        ),
    ],
)
def test_a_file_beyond_a_limit_is_refused(monkeypatch, limit, value, way):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Refused, match="limit"):
        read_grids(SAVED[way])


def test_one_far_cell_is_refused_before_the_sheet_is_laid_out():
    with zipfile.ZipFile(io.BytesIO(workbook(List=[["name"], ["Mara Oster"]]))) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b'r="2"', b'r="400000"').replace(b'r="A2"', b'r="ZZ400000"')
    with pytest.raises(Refused, match="limit"):
        read_grids(zipped(**parts))


CELLS = st.text("ab é,;\t\"'\n1", max_size=8).map(str.strip)


@given(st.lists(st.tuples(CELLS, CELLS).map(lambda cells: ["x", *cells]), max_size=6), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_as_csv_reads_back(rows, separator):
    rows = [["name", "home", "note"], *rows]
    assert read_grids(text_of(rows, separator).encode())[0].rows[:] == rows


@pytest.mark.parametrize("way", ["cp1252", "utf-16", "title rows", "xlsx", "xls", "ods", "json", "json lines"])
def test_a_damaged_file_is_read_or_refused_and_never_crashes(way):
    chance, outcomes = random.Random(way), set()
    for _attempt in range(25):
        data = bytearray(SAVED[way])
        for _change in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 3)] = chance.choice([b"", b'"', b"\n", b",", b"\x00", chance.randbytes(2)])
        with contextlib.suppress(Refused):
            outcomes.update(type(name) for name in people(bytes(data), "name"))
    assert outcomes <= {str, type(None)}


def test_a_reader_that_dies_takes_nothing_with_it(monkeypatch, tmp_path):
    (tmp_path / "dying.py").write_text("import os; os._exit(134)")
    monkeypatch.setattr("archive.importing.readers.sheet_dump.__file__", str(tmp_path / "dying.py"))
    with pytest.raises(Refused, match="damaged"):
        read_grids(SAVED["xlsx"])


@pytest.mark.parametrize("save", [ods, old_workbook, lambda rows: workbook(List=rows)])
def test_an_error_cell_is_a_problem_in_every_kind_of_workbook(save):
    data = save([["name", "age"], ["Mara Oster", "#REF!"], ["Tobias Quillon", "51"]])
    assert [(each.row, each.value) for each in problems(data)] == [(2, "#REF!")]


def test_an_error_cell_that_an_ods_gives_no_value_is_a_problem():
    cell = '<table:table-cell office:value-type="string" office:string-value=""><text:p>#DIV/0!</text:p>'
    data = ods_with([["name", "age"], ["Mara Oster", "X"]], cell)
    assert [each.value for each in problems(data)] == ["#DIV/0!"]


def ods_with(rows, cell):
    """With this in place of the cell that says X."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(ods(rows))) as old, zipfile.ZipFile(output, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, text.replace('<table:table-cell office:value-type="string"><text:p>X</text:p>', cell))
    return output.getvalue()


@pytest.mark.parametrize(
    ("number_format", "shown", "read"),
    [("mmm-yy", "Jan-77", "1977-01"), ("yyyy", "1977", "1977"), ("dd/mm/yyyy", "01/01/1977", "1977-01-01")],
)
def test_a_day_that_a_spreadsheet_made_up_and_hides_is_not_read(number_format, shown, read):
    rows = [["name", "died"], ["Mara Oster", datetime.date(1977, 1, 1)]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(List=rows)))
    book.active["B2"].number_format = number_format
    book.save(xlsx := io.BytesIO())
    cell = f'<table:table-cell office:value-type="date" office:date-value="1977-01-01"><text:p>{shown}</text:p>'
    for data in (xlsx.getvalue(), old_workbook(rows, number_format), ods_with([rows[0], ["Mara Oster", "X"]], cell)):
        assert people(data, "died") == [read]


def test_an_xls_whose_sectors_run_in_a_circle_is_refused():
    data = bytearray(SAVED["xls"])
    table = (int.from_bytes(data[76:80], "little") + 1) * 512
    data[table + 4 : table + 8] = bytes(4)
    with pytest.raises(Refused, match="damaged"):
        read_grids(bytes(data))


def test_an_import_resumes_in_the_encoding_in_which_it_began(db):
    batch = runner.begin(planned(text_of(ROWS).encode("mac-roman")))
    batch.notices = ["The file is not in UTF-8 and was read as mac-roman. Check the letters in the names."]
    plan = runner.plan_again(batch, operator())
    assert plan.reading.rows[0].people[0].names[0].text == "Inés Valderrey"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("René Oster", "mac-roman"), ("Péter Oster", "mac-roman"), ("Zoë Arbel", "cp850"), ("René Oster", "cp850")],
)
def test_one_damaged_letter_at_either_end_of_a_word_is_a_problem(name, encoding):
    (problem,) = problems(f"name,age\nMara Oster,3\n{name},4".encode(encoding))
    assert "encoding" in problem.message


@pytest.mark.parametrize("name", ["Ma’ayan Oster", "Luc d’Arbel", "Hašim Žarkan", "Mara Vršková", "Jan Woźniel"])
def test_letters_that_are_other_letters_on_an_old_mac_are_no_problem(name):
    assert people(f"name\nSol Arbel\n{name}".encode(), "name")[1] == name
