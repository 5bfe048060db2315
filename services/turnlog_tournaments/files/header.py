"""Finds a roster's header, among its titles and its entrants."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from turnlog.protocol import Unreadable
from turnlog_tournaments.files.headings import is_usual, key, names_someone

WITHIN_ROWS = 50


class Choice(NamedTuple):
    """The columns that the user asked for, each by its heading or its number."""

    names: Sequence[str] = ()
    player: str | None = None
    """`none` reads no ids."""
    keys: bool = False
    """Whether each entrant needs a public key. If not, none is read."""

    @property
    def columns(self) -> list[str]:
        return [*self.names, *([] if self.player in (None, "none") else [str(self.player)])]


class Header(NamedTuple):
    row: int
    """From 1, or 0 for a roster that has none."""
    cells: list[str]
    known: list[int]
    """The columns whose headings say that they hold a name or an id."""

    @property
    def recognised(self) -> int:
        return len({*self.known, *(at for at, cell in enumerate(self.cells) if is_usual(cell))})

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_sure(self) -> bool:
        return len(self.known) > 1 or self.recognised == self.width > 1

    def is_repeated_in(self, cells: list[str]) -> bool:
        return list(filter(None, cells)) == list(filter(None, self.cells))


def find_header(rows: Iterable[list[str]], choice: Choice) -> Header | None:
    wanted = {key(column) for column in choice.columns if not column.isdecimal()}
    best, after_gap = None, False
    for number, cells in enumerate(islice(rows, WITHIN_ROWS), 1):
        known = [at for at, cell in enumerate(cells) if names_someone(cell) or key(cell) in wanted]
        if known and wanted <= set(map(key, cells)):
            header = Header(number, cells, known)
            if best is None or _shows_title(header, best, after_gap):
                best = header
                if best.is_sure:
                    break
        after_gap = not any(cells)
    return best


def _shows_title(later: Header, earlier: Header, after_gap: bool) -> bool:
    """Whether the earlier row was only a title, such as `Name;Club Cup`. If not, the later one is
    a repeat of it, or an entrant with a cell that happens to be a heading too."""
    if earlier.is_repeated_in(later.cells):
        return False
    if later.recognised > earlier.recognised:
        return True
    same = key(later.cells[later.known[0]]) == key(earlier.cells[earlier.known[0]])
    if earlier.width == 1:
        plainest = same or key(later.cells[later.known[0]]) == "name"
        return later.width > 1 or (plainest and (after_gap or later.row == earlier.row + 1))
    return earlier.recognised == 1 and (same or (after_gap and later.known == earlier.known))


def best_header(readings: Mapping[str, list[list[str]]], choice: Choice) -> tuple[str, Header]:
    """Among the ways to read a file, such as its delimiters, the one with the clearest header."""
    found = {way: header for way, rows in readings.items() if (header := find_header(rows, choice))}
    if not found and choice.names and all(map(str.isdecimal, choice.columns)):
        widths = {
            way: max(map(len, rows[:WITHIN_ROWS]), default=0) for way, rows in readings.items()
        }
        found = {way: Header(0, [""] * width, []) for way, width in widths.items()}
    if not found:
        wanted = " and ".join(repr(column[:40]) for column in choice.columns) or "`name`"
        raise Unreadable(
            f"Row 1: a roster needs a header row with {wanted} in it. "
            "--name-column takes another heading, or a column's number."
        )

    def clarity(way: str) -> tuple[int, ...]:
        header = found[way]
        # Of two delimiters that both divide it, a comma is the likelier to be part of a heading.
        divided = len(header.cells) > 1
        return (
            len(header.known),
            header.recognised,
            divided,
            divided and header.row,
            divided and way != ",",
        )

    way = max(found, key=clarity)
    return way, found[way]
