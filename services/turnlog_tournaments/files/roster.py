"""Reads a roster, as people keep one. Rows are numbered as a spreadsheet would."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from turnlog.match import counted
from turnlog.protocol import Malformed, Unreadable, check_name, plain
from turnlog.rules import is_bot
from turnlog.tournament_messages import MAX_ENTRANTS, Entry
from turnlog_tournaments.domain.keys import usable
from turnlog_tournaments.domain.state import name_key
from turnlog_tournaments.files import asides, csv_file, workbook
from turnlog_tournaments.files.columns import Columns, columns_of
from turnlog_tournaments.files.header import WITHIN_ROWS, Choice, Header, best_header, find_header

MAX_BYTES = 4 * 1024 * 1024

_MOST_COLUMNS = 2048
"""More than a crosstable has. Those further right are not looked at."""
_MOST_SHOWN = 20
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE).fullmatch
_SPOILED = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|\d{4}-\d\d-\d\d 00:00:00").fullmatch
_GUARDED = re.compile(r"(^|;)'(?=\s*[=+@-])")

Rows = Iterable[list[str]]


class Roster(NamedTuple):
    entrants: list[Entry]
    notes: list[str]
    """For the organiser to check: the columns read, the rows left out, and what was guessed."""


def read_roster(
    data: bytes,
    encoding: str | None = None,
    name_columns: Sequence[str] = (),
    player_column: str | None = None,
    keys: bool = False,
) -> Roster:
    """From CSV or .xlsx, with `keys` if it is signed. Raises `Unreadable`, naming the row."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"A roster has at most {MAX_BYTES >> 20} MiB.")
    choice = Choice(name_columns, player_column, keys)
    if workbook.is_workbook(data):
        return _from_workbook(data, choice)
    text, guessed = csv_file.decode(data, encoding)
    readings = {
        delimiter: list(islice(_tidy(csv_file.rows(text, delimiter, strict=False)), WITHIN_ROWS))
        for delimiter in csv_file.DELIMITERS
    }
    delimiter, header = best_header(readings, choice)
    rows = _tidy(csv_file.rows(text, delimiter, strict=True))
    return _Reader(header, choice, guessed).read(rows)


def _from_workbook(data: bytes, choice: Choice) -> Roster:
    readings = {}
    for title, rows in workbook.sheets(data):
        readings[title] = tidy = list(_tidy(rows))
        if find_header(tidy, choice):
            break
    title, header = best_header(readings, choice)
    try:
        entrants, notes = _Reader(header, choice).read(readings[title])
    except Unreadable as error:
        raise Unreadable(f"Sheet {_shown(title)}: {error}") from None
    return Roster(entrants, [f"Read the sheet {_shown(title)}, and no other.", *notes])


def _tidy(rows: Rows) -> Iterator[list[str]]:
    for cells in rows:
        yield [cell.strip().strip("\u200b") for cell in cells[:_MOST_COLUMNS]]


def _shown(*cells: str) -> str:
    text = plain(", ".join(filter(None, cells))[:200])
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'


class _Reader:
    def __init__(self, header: Header, choice: Choice, guessed: bool = False) -> None:
        self.header, self.guessed, self.keys = header, guessed, choice.keys
        self.columns = columns_of(header, choice)
        self.entrants: list[Entry] = []
        self.notes: list[str] = []
        self.left_out = 0
        self.claims: dict[tuple[str, str], int] = {}
        self.prose = 0
        """How many of the names so far do not look like names."""

    def read(self, rows: Rows) -> Roster:
        apart = spaced = False
        for number, (cells, following) in enumerate(pairwise(chain(rows, [[]])), 1):
            if not any(cells):
                apart = bool(self.entrants)
            elif number == self.header.row:
                continue
            elif why := self._aside(number, cells, apart, last=not any(following)):
                apart = bool(self.entrants)
                self.left_out += 1
                if self.left_out <= _MOST_SHOWN:
                    self.notes.append(f"Left out row {number}, {why}: {_shown(*cells)}.")
            else:
                self._enter(number, cells)
                if apart and not spaced and sum(map(bool, cells)) == 1:
                    self.notes.append(
                        f"Row {number} stands apart, but was entered: {_shown(*cells)}."
                    )
                apart, spaced = False, apart
        if not self.entrants:
            raise Unreadable(f"There is nobody below the header in row {self.header.row}.")
        if self.left_out > _MOST_SHOWN:
            self.notes.append(f"Left out {self.left_out:,} rows in all.")
        return Roster(self.entrants, [self._summary(), *self.notes])

    def _aside(self, number: int, cells: list[str], apart: bool, last: bool) -> str | None:
        """What a row is, if it is no entrant. `apart`: it does not follow one directly."""
        if number < self.header.row:
            return "above the header"
        if self.header.is_repeated_in(cells):
            return "the header again"
        if asides.is_rule(cells):
            return "a rule"
        name, player = self.columns.name_in(cells), self.columns.player_in(cells)
        if asides.is_total(cells, self.columns.cells_in(cells), last):
            return "a total"
        if asides.is_marked_note(cells) or (apart and self._is_note(cells, name, player)):
            return "a note"
        return None

    def _is_note(self, cells: list[str], name: str, player: str) -> bool:
        filled = [cell for cell in cells if cell]
        if not (name or player):
            return True
        # Commas may have cut a sentence into cells.
        cut = len(cells) != len(self.header.cells) or filled[-1][-1] in ".!?" or " " in player
        if 2 * self.prose > len(self.entrants):
            return len(filled) == 1 and len(name.split()) > asides.MOST_WORDS
        if len(filled) == 1:
            return asides.is_prose(filled[0])
        return (cut or ": " in filled[0]) and asides.is_prose(filled[0])

    def _enter(self, number: int, cells: list[str]) -> None:
        if any(cells[len(self.header.cells) :]):
            raise Unreadable(
                f"Row {number} has more cells than the header. "
                "Put quotes around a name with a comma."
            )
        entry = _entry(self.columns, number, cells)
        player = entry.player or entry.name
        claims = [("name", name_key(entry.name)), ("player id", player)]
        if self.keys and (key := self._key(number, cells, entry.name, is_bot(player))):
            entry = Entry(entry.name, entry.player, key)
            claims.append(("key", key))
        for claim in claims:
            if self.claims.setdefault(claim, number) != number:
                shown = entry.name if claim[0] == "name" else claim[1]
                raise Unreadable(
                    f"Row {number}: the {claim[0]} {shown} is in row {self.claims[claim]} already. "
                    "Remove one row, or tell the two apart."
                )
        if self.guessed and not (words := f"{entry.name} {entry.player or ''}".strip()).isascii():
            csv_file.check_guess(number, words)
            self.notes.append(f"Row {number} is not UTF-8, and was read as Windows-1252: {words}")
        self.entrants.append(entry)
        self.prose += asides.is_prose(entry.name)
        if len(self.entrants) > MAX_ENTRANTS:
            raise Unreadable(f"Row {number}: a tournament takes at most {MAX_ENTRANTS} entrants.")

    def _key(self, number: int, cells: list[str], name: str, bot: bool) -> str | UnsetType:
        text = self.columns.key_in(cells)
        if bot and text:
            raise Unreadable(f"Row {number}: {name} is a built-in bot, which takes no key.")
        if bot:
            return UNSET
        if self.columns.key is None:
            raise Unreadable("A signed tournament needs a `key` column, with each public key.")
        if not text:
            raise Unreadable(f"Row {number}: {name} has no key, which a signed tournament needs.")
        try:
            return usable(text)
        except Unreadable as error:
            raise Unreadable(f"Row {number}: the key of {name} is not valid. {error}") from None

    def _summary(self) -> str:
        headings, (whole, parts, _, player, key) = self.header.cells, self.columns

        def called(index: int) -> str:
            return _shown(headings[index]) if headings[index] else f"column {index + 1}"

        sources = [called(whole)] if whole is not None else []
        sources += [" + ".join(map(called, parts))] if parts else []
        read = [f"names from {' or else '.join(sources)}"] if sources else []
        read += [f"player ids from {called(player)}"] if player is not None else []
        read += [f"keys from {called(key)}"] if key is not None else []
        used = (*self.columns.read, key)
        unread = [at for at, cell in enumerate(headings) if cell and at not in used]
        rest = f" Not read: {', '.join(map(called, unread[:_MOST_SHOWN]))}." if unread else ""
        return f"Read {counted(len(self.entrants), 'entrant')}: {'; '.join(read)}.{rest}"


def _entry(columns: Columns, number: int, cells: list[str]) -> Entry:
    cells = [_GUARDED.sub(r"\1", cell) for cell in cells]
    name, player = columns.name_in(cells), columns.player_in(cells)
    if not (name or player):
        raise Unreadable(f"Row {number} has no name.")
    if _ROUNDED(player):
        raise Unreadable(
            f"Row {number}: the spreadsheet rounded the player id to {player}. "
            "Format that column as text, and enter it again."
        )
    if spoiled := next(filter(_SPOILED, columns.cells_in(cells)), None):
        raise Unreadable(f"Row {number}: the spreadsheet has {spoiled} in place of a name or id.")
    name = unicodedata.normalize("NFC", re.sub(r"[ \xa0]+", " ", name or player))
    try:
        check_name("name", name)
        check_name("player", player or name)
    except Malformed as error:
        raise Unreadable(f"Row {number}: {error}") from None
    return Entry(name, player or None)
