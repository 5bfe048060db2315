"""Chooses the columns of a roster to read, and puts a name together from them."""

import re
from typing import NamedTuple

from turnlog.protocol import Unreadable
from turnlog_tournaments.domain.state import name_key
from turnlog_tournaments.files.header import Choice, Header
from turnlog_tournaments.files.headings import key, meaning

_PARTS = ("first", "middle", "last", "second_last")


class Columns(NamedTuple):
    """Each by its index."""

    whole: int | None
    """The whole name, wherever it is filled in."""
    parts: list[int]
    either: int | None
    """The one among the parts that is just called "name", and may hold the others too."""
    player: int | None
    key: int | None

    @property
    def read(self) -> list[int]:
        """Those that say who a row is."""
        return [index for index in (self.whole, *self.parts, self.player) if index is not None]

    def cells_in(self, cells: list[str]) -> list[str]:
        return [_cell(cells, index) for index in self.read]

    def player_in(self, cells: list[str]) -> str:
        return _cell(cells, self.player)

    def key_in(self, cells: list[str]) -> str:
        return _cell(cells, self.key)

    def name_in(self, cells: list[str]) -> str:
        either = _cell(cells, self.either)
        others = (_cell(cells, index) for index in self.parts if index != self.either)
        if all(_holds(either, other) for other in others if other) and either:
            return either
        parts = (_cell(cells, index) for index in self.parts)
        return _cell(cells, self.whole) or " ".join(filter(None, parts))


def _cell(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""


def _holds(name: str, part: str) -> bool:
    """By whole words, and with some to spare: neither Martina nor Martin holds Martin."""
    whole, words = (" ".join(re.split(r"[ ,]+", name_key(text))) for text in (name, part))
    return whole != words and f" {words} " in f" {whole} "


def columns_of(header: Header, choice: Choice) -> Columns:
    names = [_chosen(header, column) for column in choice.names]
    player = None if choice.player in (None, "none") else _chosen(header, str(choice.player))
    roles: dict[str, list[tuple[int, int]]] = {}
    for index, cell in enumerate(header.cells):
        if index not in (*names, player) and (known := meaning(cell)):
            roles.setdefault(known[0], []).append((known[1], index))

    def take(*wanted: str) -> int | None:
        """The surest column of the first of those roles that there is."""
        role = next((each for each in wanted if each in roles), None)
        if role is None:
            return None
        (rank, index), *others = sorted(roles.pop(role))
        if others and others[0][0] == rank:
            flag = "--player-column" if role in ("id", "player") else "--name-column"
            remedy = "Rename one" if role == "key" else f"Choose one by its number, with {flag}"
            raise Unreadable(
                f"Row {header.row}: columns {index + 1} and {others[0][1] + 1} are both called "
                f"{header.cells[index]}. {remedy}."
            )
        return index

    if choice.player is None:
        player = take("id", "player")
    public = take("key") if choice.keys else None
    if names:
        return Columns(None, names, None, player, public)
    whole, (first, middle, last, second_last) = take("full"), map(take, _PARTS)
    either = None
    if whole is None and (first is None) == (last is None):
        whole = take("name") if first is not None else take("name", "player", "alias")
    elif whole is None:
        either = take("name")
        first, last = (either, last) if first is None else (first, either)
    parts = [index for index in (first, middle, last, second_last) if index is not None]
    return Columns(whole, parts, either, player, public)


def _chosen(header: Header, column: str) -> int:
    if column.isdecimal():
        found = [at for at in range(len(header.cells)) if str(at + 1) == column]
    else:
        found = [at for at, cell in enumerate(header.cells) if key(cell) == key(column)]
    if len(found) != 1:
        raise Unreadable(
            f"There is {'more than one' if found else 'no'} column {column[:40]!r}. "
            f"Give a number from 1 to {len(header.cells)}."
        )
    return found[0]
