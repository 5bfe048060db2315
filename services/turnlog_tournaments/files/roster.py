"""Reads a roster from CSV, as spreadsheets save it. Rows are numbered as a spreadsheet would."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from turnlog.protocol import Malformed, Unreadable, check_name
from turnlog.tournament_messages import MAX_ENTRANTS, Entry
from turnlog_tournaments.domain.state import name_key

MAX_BYTES = 4 * 1024 * 1024

_COLUMNS = {
    "name": ("name", "fullname", "playername", "entrant"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "player": ("player", "playerid"),
}
_COLUMN_OF = {heading: column for column, headings in _COLUMNS.items() for heading in headings}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE).fullmatch
_GUARDED = re.compile(r"(^|;)'(?=\s*[=+@-])")


class Roster(NamedTuple):
    entrants: list[Entry]
    notes: list[str]
    """What was guessed, for the organiser to check."""


class _Header(NamedTuple):
    row: int
    cells: list[str]
    columns: dict[str, int]


def read_roster(data: bytes, encoding: str | None = None) -> Roster:
    """Raises `Unreadable`, naming the row."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"A roster has at most {MAX_BYTES >> 20} MiB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Unreadable("This is a workbook. Save its sheet as CSV.")
    text, guessed = _decode(data, encoding)
    header, delimiter = _find_header(text)
    entrants, notes = [], []
    rows: dict[tuple[str, str], int] = {}
    for number, cells in _rows(text, delimiter, strict=True):
        if number <= header.row or not any(cells) or cells == header.cells:
            continue
        if "".join(cells) == "```":  # Left over from pasting out of a chat.
            continue
        entry = _entry(header, number, cells)
        for claim in (("name", name_key(entry.name)), ("player id", entry.player or entry.name)):
            if rows.setdefault(claim, number) != number:
                shown = entry.name if claim[0] == "name" else claim[1]
                raise Unreadable(
                    f"Row {number}: the {claim[0]} {shown} is in row {rows[claim]} already. "
                    "Remove one row, or tell the two apart."
                )
        if guessed and not (words := f"{entry.name} {entry.player or ''}".strip()).isascii():
            _check_guess(number, words)
            notes.append(f"Row {number} is not UTF-8, and was read as Windows-1252: {words}")
        entrants.append(entry)
        if len(entrants) > MAX_ENTRANTS:
            raise Unreadable(f"Row {number}: a tournament takes at most {MAX_ENTRANTS} entrants.")
    if not entrants:
        raise Unreadable(f"There is nobody below the header in row {header.row}.")
    return Roster(entrants, notes)


def _decode(data: bytes, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether its encoding is only a guess."""
    likely = encoding or json.detect_encoding(data)
    try:
        text, guessed = data.decode(likely), False
    except LookupError:
        raise Unreadable(f"There is no text encoding called {likely[:40]!r}.") from None
    except UnicodeError as error:
        if encoding or likely != "utf-8":
            row = data[: getattr(error, "start", 0)].count(b"\n") + 1
            raise Unreadable(f"Row {row} is not valid {likely}.") from None
        text, guessed = data.decode("cp1252", "replace"), True
    return text.replace("\ufeff", "").rstrip("\x1a\0"), guessed


def _check_guess(number: int, words: str) -> None:
    # Other code pages, read as this one, give signs and capitals in the middle of words.
    for before, letter in zip(" " + words, words, strict=False):
        odd = not (letter.isalpha() or letter in "’‘“”–—") or (
            letter.isupper() and before.islower()
        )
        if odd and not letter.isascii():
            raise Unreadable(
                f"Row {number} is in an encoding that cannot be told ({words}). "
                "Save the file as CSV UTF-8, or give --encoding, such as cp1250 or mac_roman."
            )


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    # Strictly, or a quote that is never closed would swallow the rows after it. Blanks that
    # follow a closing quote are no reason to refuse, though.
    lines = io.StringIO(re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', text), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, [cell.strip().strip("\u200b") for cell in cells]
    except csv.Error as error:
        if strict:
            raise Unreadable(f"Row {number + 1} cannot be read as CSV: {error}.") from None


def _find_header(text: str) -> tuple[_Header, str]:
    """The first row with the most known headings, under the delimiter that shows the most."""
    found = [
        (_Header(number, cells, columns), delimiter)
        for delimiter in ",;\t|"
        for (number, cells), _ in zip(_rows(text, delimiter, False), range(50), strict=False)
        if (columns := _columns(number, cells))
    ]
    if not found:
        raise Unreadable(
            "Row 1: a roster needs a header row with a `name` column, and optionally `player`."
        )
    return max(found, key=lambda each: (len(each[0].columns), -each[0].row, len(each[0].cells)))


def _columns(number: int, cells: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(cells):
        column = _COLUMN_OF.get(re.sub(r"[\W_]", "", cell).casefold())
        if column and columns.setdefault(column, index) != index:
            raise Unreadable(f"Row {number}: two columns hold the {column}. Keep one.")
    return columns


def _entry(header: _Header, number: int, cells: list[str]) -> Entry:
    if any(cells[len(header.cells) :]):
        raise Unreadable(
            f"Row {number} has more cells than the header. Put quotes around a name with a comma."
        )
    fields = {
        column: _GUARDED.sub(r"\1", cells[index])
        for column, index in header.columns.items()
        if index < len(cells)
    }
    player = fields.get("player") or None
    name = " ".join(filter(None, map(fields.get, ("first", "name", "last"))))
    if "name" in fields and "last" in fields:
        name = fields["name"] if fields["last"] in fields["name"] else name
    if not (name or player):
        raise Unreadable(f"Row {number} has no name.")
    if player and _ROUNDED(player):
        raise Unreadable(
            f"Row {number}: the spreadsheet rounded the player id to {player}. "
            "Format that column as text, and enter it again."
        )
    name = unicodedata.normalize("NFC", re.sub(r"[ \xa0]+", " ", name or player or ""))
    try:
        check_name("name", name)
        check_name("player", player or name)
    except Malformed as error:
        raise Unreadable(f"Row {number}: {error}") from None
    return Entry(name, player)
