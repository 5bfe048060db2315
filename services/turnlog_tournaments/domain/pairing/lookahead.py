"""Keeps a small field from a pairing that would force a repeat in a later round.

A round is a number with a bit for each meeting and each bye in it. So rounds that fit together
without a repeat are numbers that share no bit.

The search counts its steps, and what it has not found in time is taken not to exist. That makes
its order and its allowance part of the rules: to change either takes a new version of them.
"""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from turnlog_tournaments.domain.pairing.field import Field, Pairing, first_tables, table_sizes

MAX_PLAYERS = 12
STEPS = 4_000_000
"""For all the searches behind one pairing. A step is a look at one possible round."""
_STEPS_PER_BRANCH = 60


class Plan(NamedTuple):
    pairing: Pairing
    later: int
    """How many more rounds can follow it without a repeat."""


def plan(field: Field) -> Plan | None:
    """The cheapest pairing of those after which the most planned rounds fit without a repeat.
    None if there is nothing to look ahead to."""
    if len(field.seeds) > MAX_PLAYERS or field.rounds_after == 0:
        return None
    pairings, search = _fresh_pairings(field), _Search(field)
    rounds = list(pairings)
    for later in range(min(field.rounds_after, len(field.seeds)), 0, -1):
        if known := search.run(rounds, later + 1):
            for index, first in enumerate(rounds):
                if first in known or search.run(rounds, later, first, index):
                    return Plan(list(map(list, pairings[first])), later)
    return None


def leaves_room(field: Field, pairing: Sequence[Sequence[int]], later: int) -> bool:
    first = reduce(or_, map(_meetings, pairing))
    return bool(_Search(field).run(list(_fresh_pairings(field)), later, first))


def _meetings(table: Sequence[int]) -> int:
    """A bye is a meeting with oneself."""
    pairs = list(combinations(sorted(table), 2)) or [(table[0], table[0])]
    return sum(1 << one * MAX_PLAYERS + other for one, other in pairs)


_Tables = tuple[tuple[int, ...], ...]


def _fresh_pairings(field: Field) -> dict[int, _Tables]:
    """Every pairing with no repeat, by its round, the cheapest first."""

    @cache
    def seat(places: tuple[int, ...], sizes: tuple[int, ...]) -> list[tuple[int, int, _Tables]]:
        if not places:
            return [(0, 0, ())]
        found = []
        for table, places_left, sizes_left in first_tables(places, sizes):
            if (cost := field.table_cost(table)) < field.units.repeat:
                bits = _meetings(table)
                found += [
                    (cost + more, bits | others, (table, *tables))
                    for more, others, tables in seat(places_left, sizes_left)
                ]
        return found

    count = len(field.seeds)
    every = seat(tuple(range(count)), tuple(table_sizes(count, field.table_size)))
    return {bits: tables for _, bits, tables in sorted(every)}


class _Search:
    def __init__(self, field: Field) -> None:
        count = len(field.seeds)
        self._own = [
            sum(_meetings(list({place, other})) for other in range(count)) for place in range(count)
        ]
        sizes = table_sizes(count, field.table_size)
        if sizes[-1] == 1:  # The bye is like one more player.
            self._own.append(sum(_meetings([place]) for place in range(count)))
        self._fewest, self._most = max(1, sizes[-1] - 1), sizes[0] - 1
        """The meetings that a round takes of each player."""
        self._steps = self._stop = STEPS

    def run(self, rounds: list[int], count: int, after: int = 0, start: int = 0) -> list[int]:
        """So many of the rounds from `start` on that fit together and with `after`, or none.
        It may take half of the steps that are left, so that a hopeless one starves no other."""
        self._stop = self._steps // 2
        if self._steps - len(rounds) <= self._stop:
            return []
        return self._fit(self._without(rounds[start:], after), count)

    def _fit(self, rounds: list[int], count: int) -> list[int]:
        if count == 1:
            return rounds[:1]
        while rounds and self._steps > self._stop:
            possible = reduce(or_, rounds)
            if possible.bit_count() < count * rounds[0].bit_count():
                break
            left = [possible & own for own in self._own]
            if useless := self._useless(left, count):
                rounds = self._without(rounds, useless)
                continue
            # Either one of the rounds holds this meeting, or none does.
            scarcest = min(left, key=int.bit_count)
            meeting = scarcest & -scarcest
            others = self._without(rounds, meeting)
            for first in (each for each in rounds if each & meeting):
                if self._steps <= self._stop:
                    break
                if rest := self._fit(self._without(others, first), count - 1):
                    return [first, *rest]
            rounds = others
        return []

    def _useless(self, left: list[int], count: int) -> int:
        """The meetings that so many rounds cannot hold, given those that each player has left."""
        least, most = count * self._fewest, count * self._most
        needed = reduce(or_, (own for own in left if own.bit_count() == least), 0)
        if any(own.bit_count() < least or (own & needed).bit_count() > most for own in left):
            return reduce(or_, left)
        return reduce(or_, (own & ~needed for own in left if (own & needed).bit_count() == most), 0)

    def _without(self, rounds: Sequence[int], meetings: int) -> list[int]:
        self._steps -= len(rounds) + _STEPS_PER_BRANCH
        return [each for each in rounds if not each & meetings]
