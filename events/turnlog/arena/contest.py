"""Which games are played, and what comes of each."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

from msgspec import Struct

from turnlog.protocol import plain
from turnlog.rules import free_name

_LONGEST_NAME = 100


class Fixture(NamedTuple):
    """One game: a deal, and by seat the number of the bot that plays it."""

    deal: int
    seating: tuple[int, ...]
    round: int
    """Games with one seating. A deal comes once in each."""


class Contest(Struct, frozen=True, kw_only=True):
    game: str
    bots: tuple[str, ...]
    """Each is one of the game's by name, or `FILE.py:function`."""
    seats: int
    options: dict[str, Any]
    pairs: int
    seed: str
    move_seconds: float
    keeps_logs: bool = False

    @property
    def names(self) -> list[str]:
        return distinct([plain(bot)[-_LONGEST_NAME:] for bot in self.bots])

    @property
    def games(self) -> int:
        return max(1, math.comb(len(self.bots), self.seats)) * self.seats * self.pairs

    def fixtures(self) -> Iterator[Fixture]:
        """Every choice of bots plays every deal, moving round the table a seat at a time. Too few
        bots take more seats each."""
        count, seats = len(self.bots), self.seats
        filled = [tuple(seat % count for seat in range(seats))]
        tables = filled if count < seats else combinations(range(count), seats)
        seatings = (table[turn:] + table[:turn] for table in tables for turn in range(seats))
        for round, seating in enumerate(seatings, 1):
            for deal in range(1, self.pairs + 1):
                yield Fixture(deal, seating, round)


class Outcome(Struct, kw_only=True):
    """Lists are by seat."""

    fixture: Fixture
    scores: list[int]
    ranks: list[int]
    finished: bool
    """If not, it was stopped as endless, and all who were still in it share the first rank."""
    faults: dict[int, str]
    """Why a seat forfeited."""
    thinking: list[list[float]]
    """The CPU-seconds of each move."""
    log: bytes | None = None


def distinct(names: list[str]) -> list[str]:
    taken: list[str] = []
    for name in names:
        taken.append(free_name(name, taken))
    return taken
