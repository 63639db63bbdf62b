import datetime
import io
import re
import zipfile

import openpyxl

from dots_server.admin.roster.commands import read_list
from dots_server.admin.roster.workbook import MAX_WORKBOOK_BYTES
from tests.support.play import refused

PUPILS = [
    ["Class 7B"],
    [],
    [None, "No.", "Surname", "First\nname", "Born"],
    [None, 1, "Wałęsa", "Zoë", datetime.date(2014, 3, 1)],
    [None, 2.0, "Osei ", "Kofi", None],
    [None, "=COUNT(B4:B5)"],
]
NAMES = ["Zoë Wałęsa", "Kofi Osei"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def altered(change):
    """A workbook of the pupils, with its sheet's XML changed."""
    with zipfile.ZipFile(io.BytesIO(saved(workbook(Pupils=PUPILS)))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet2.xml"
    assert change(parts[name]) != parts[name]
    return zipped(parts | {name: change(parts[name])})


def read(data, **options):
    return read_list(io.BytesIO(data), [], **options)


def refusal(data, **options):
    with refused("bad-roster") as caught:
        read(data, **options)
    return caught.value.message


async def test_a_workbook_becomes_a_roster(host, tmp_path):
    workbook(Pupils=PUPILS, Other=[["Ada"]]).save(path := tmp_path / "class.xlsx")
    out, err = await host("roster", path, "--sheet", "pupils", "--columns", "4,Surname")
    assert [row.split(",")[0] for row in out.splitlines()[1:]] == NAMES
    assert "Skipped line 1: 'Class 7B'" in err


def test_of_several_sheets_the_host_chooses_unless_the_others_are_hidden_or_empty():
    book = workbook(Pupils=PUPILS, Other=[["Ada"]], Blank=[[" "]])
    assert "'Pupils', 'Other'. Choose one with --sheet" in refusal(saved(book))
    assert "'Pupils', 'Other'" in refusal(saved(book), sheet="7C")
    assert read(saved(book), sheet="Other") == ["Ada"]
    book["Other"].sheet_state = "hidden"
    assert read(saved(book)) == NAMES


def test_neither_a_wrong_size_nor_a_far_off_style_hides_or_adds_a_row():
    assert read(altered(lambda xml: xml.replace(b'ref="A1:E6"', b'ref="A1"'))) == NAMES
    book = workbook(Pupils=PUPILS)
    book["Pupils"]["XFD20000"].number_format = "0.0"
    assert read(saved(book)) == NAMES


def test_a_formula_is_its_saved_value_and_without_one_no_name():
    def with_surname(cell):
        return altered(lambda xml: re.sub(rb'<c r="C5".*?</c>', b'<c r="C5"' + cell + b"</c>", xml))

    assert read(with_surname(b' t="str"><f>A9</f><v>Osei</v>')) == NAMES
    assert read(with_surname(b' t="str"><f>A9</f><v></v>'), columns="4,3") == ["Zoë Wałęsa", "Kofi"]
    assert "Line 5 has a formula" in refusal(with_surname(b"><f>A9</f><v/>"))
    assert "Line 2 has a formula" in refusal(saved(workbook(Pupils=[["Ada"], ["=PROPER(B2)"]])))


def test_a_remark_needs_no_heading():
    rows = [["Name", "Class"], ["Zoë Wałęsa", "7B", "absent"], ["Kofi Osei", "7B"]]
    assert read(saved(workbook(Pupils=rows))) == NAMES


def test_a_filtered_list_is_refused():
    book = workbook(Pupils=PUPILS)
    book["Pupils"].row_dimensions[2].hidden = True
    assert read(saved(book)) == NAMES
    book["Pupils"].row_dimensions[4].hidden = True
    assert "hidden or filtered rows" in refusal(saved(book))


def test_what_is_damaged_foreign_or_too_large_is_refused_as_such():
    assert "damaged" in refusal(saved(workbook(Pupils=PUPILS))[:-40])
    assert "damaged" in refusal(altered(lambda xml: xml[: xml.index(b'<row r="5"') + 9]))
    assert ".ods" in refusal(zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}))
    assert "at most 10,000,000" in refusal(altered(lambda xml: xml + b" " * MAX_WORKBOOK_BYTES))
    assert "no pupils" in refusal(saved(workbook()))
