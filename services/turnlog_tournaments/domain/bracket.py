"""The shape of a bracket for tables of two: which table's winner or loser goes where."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from turnlog.tournament_messages import Side


class Feed(NamedTuple):
    """The winner or the loser of a table. Rounds and tables count from 0."""

    round: int
    table: int
    winner: bool = True


class Slot(NamedTuple):
    feeds: tuple[Feed, ...]
    side: Side | UnsetType = UNSET
    third_place: bool = False


Plan = list[list[Slot]]


def size_for(players: int) -> int:
    """How many tables the first round has."""
    return 1 << (players - 1).bit_length() - 1


def opening(players: int, tables: int, halves: bool) -> list[tuple[int, int]]:
    """Pairs of seeds from 0. Seeds past the last player are byes, and fall to the best."""
    leaders = [0]
    while len(leaders) < tables:
        leaders = [seed for top in leaders for seed in (top, 2 * len(leaders) - 1 - top)]
    if halves and players == 2 * tables:
        return [(top, top + tables) for top in leaders]
    return [(top, 2 * tables - 1 - top) for top in leaders]


@cache
def plan(tables: int, double: bool, third_place: bool) -> Plan:
    """Each round's tables, every one as early as it can be played. A double elimination's last
    round is the second final, which is not always needed."""
    side: Side | UnsetType = "winners" if double else UNSET
    rounds: Plan = [[Slot((), side)] * tables]

    def play(
        pairs: Iterable[tuple[Feed, Feed]], side: Side | UnsetType, third: bool = False
    ) -> list[Feed]:
        winners = []
        for pair in pairs:
            depth = 1 + max(feed.round for feed in pair)
            if depth == len(rounds):
                rounds.append([])
            winners.append(Feed(depth, len(rounds[depth])))
            rounds[depth].append(Slot(pair, side, third))
        return winners

    upper = [[Feed(0, table) for table in range(tables)]]
    while len(upper[-1]) > 1:
        upper.append(play(_neighbours(upper[-1]), side))
    if third_place and tables > 1:
        play(_neighbours(_losers(upper[-2])), side, third=True)
    if double:
        lower = _losers(upper[0])
        for depth, winners in enumerate(upper[1:]):
            lower = play(_neighbours(lower), "losers")
            lower = play(zip(lower, _crossed(_losers(winners), depth), strict=True), "losers")
        final = play(_neighbours(upper[-1] + lower), "final")
        play(_neighbours(final + _losers(final)), "final")
    return rounds


def _neighbours(feeds: list[Feed]) -> list[tuple[Feed, Feed]]:
    return list(zip(feeds[::2], feeds[1::2], strict=True))


def _losers(winners: list[Feed]) -> list[Feed]:
    return [feed._replace(winner=False) for feed in winners]


def _crossed(feeds: list[Feed], depth: int) -> list[Feed]:
    """Who drops goes far from those they have beaten, which puts off a second meeting."""
    half = len(feeds) // 2
    return (feeds[half:] + feeds[:half])[::-1] if depth % 2 else feeds[::-1]
