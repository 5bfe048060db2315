import io
import zipfile

import openpyxl
import pytest

from turnlog import Unreadable
from turnlog.tournament_messages import Entry
from turnlog_tournaments.files import workbook
from turnlog_tournaments.files.roster import read_roster

SHEET = "xl/worksheets/sheet1.xml"


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, change=lambda xml: xml):
    plain, changed = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
    return changed.getvalue()


def test_cells_are_read_as_the_sheet_shows_them():
    rows = [["Cup"], [], ["Name", "Player"], ["Zoë", 12.0], ["Bond", 7], ["Cy", None, "late"]]
    book = book_of(Entries=[*rows, ["Total", "=COUNTA(A4:A6)"]])
    book.active["B5"].number_format = "000"
    entrants, notes = read_roster(saved(book, lambda xml: xml.replace(b"A1:C7", b"A1:A1")))
    assert entrants == [Entry("Zoë", "12"), Entry("Bond", "007"), Entry("Cy")]
    assert '"Entries"' in notes[0] and "row 7, a total" in notes[-1]


@pytest.mark.parametrize(("active", "name"), [(0, "Bo"), (3, "Cy")])
def test_the_sheet_is_the_open_one_or_the_first_visible_roster(active, name):
    rosters = {title: [["Name"], [title]] for title in ("Ann", "Bo", "Cy")}
    book = book_of(About=[["Welcome"]], **rosters)
    book["Ann"].sheet_state, book.active = "hidden", active
    assert read_roster(saved(book)).entrants == [Entry(name)]


def test_an_id_too_long_for_a_number_is_refused():
    book = book_of(Entries=[["Name", "Player"], ["Ann", 80351110224678912]])
    with pytest.raises(Unreadable, match='Sheet "Entries": Row 2: the spreadsheet rounded'):
        read_roster(saved(book))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda xml: xml + b" " * workbook.MAX_UNPACKED, "unpacks to at most 16 MiB"),
        (lambda xml: xml.replace(b'<row r="2"', b'<row r="99999999999"'), "at most 20,000 rows"),
        (lambda xml: xml[:-30], "damaged"),
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "damaged"),
    ],
)
def test_a_workbook_past_a_limit_or_damaged_is_refused(change, cause):
    with pytest.raises(Unreadable, match=cause):
        read_roster(saved(book_of(Entries=[["Name"], ["Ann"]]), change))
