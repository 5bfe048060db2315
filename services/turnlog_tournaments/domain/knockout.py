"""The bracket: who meets whom, and who goes through."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from turnlog.tournament_messages import Result, Round, Settings
from turnlog_tournaments.domain.pairing import table_sizes


class Seating(NamedTuple):
    players: list[str]
    third_place: bool = False


def tables(settings: Settings, seeds: Sequence[str], previous: Round | None) -> list[Seating]:
    """The next round's tables. At each, the better seed starts."""
    place = {player: number for number, player in enumerate(seeds)}

    def seated(players: Iterable[str]) -> list[str]:
        return sorted(players, key=place.__getitem__)

    if settings.table_size > 2:
        left = seated(survivors(previous)) if previous else seeds
        return list(map(Seating, _snake(left, settings.table_size)))
    if previous is None:
        return [
            Seating([seeds[seed] for seed in pair if seed < len(seeds)])
            for pair in _opening(len(seeds), settings.bracket == "halves")
        ]
    feeding = previous.tables
    seatings = [
        Seating(seated(upper.advancing + lower.advancing))
        for upper, lower in zip(feeding[::2], feeding[1::2], strict=True)
    ]
    if settings.third_place and len(seatings) == 1:
        beaten = [
            player
            for table in feeding
            for player in table.players
            if player not in table.advancing + table.forfeited
        ]
        seatings.append(Seating(seated(beaten), third_place=True))
    return seatings


def _opening(players: int, halves: bool) -> list[tuple[int, int]]:
    """Pairs of seeds from 0. Seeds past the last player are byes, and fall to the best."""
    count = 1 << (players - 1).bit_length() - 1
    leaders = [0]
    while len(leaders) < count:
        leaders = [seed for top in leaders for seed in (top, 2 * len(leaders) - 1 - top)]
    if halves and players == 2 * count:
        return [(top, top + count) for top in leaders]
    return [(top, 2 * count - 1 - top) for top in leaders]


def _snake(players: Sequence[str], table_size: int) -> list[list[str]]:
    count = len(table_sizes(len(players), table_size)) if players else 0
    groups: list[list[str]] = [[] for _ in range(count)]
    for number, player in enumerate(players):
        row, column = divmod(number, count)
        groups[count - 1 - column if row % 2 else column].append(player)
    return groups


def survivors(played: Round) -> list[str]:
    return [p for table in played.tables if not table.third_place for p in table.advancing]


def is_final(played: Round) -> bool:
    return len(played.tables) <= 2 and sum(not table.third_place for table in played.tables) == 1


def is_over(settings: Settings, played: Round) -> bool:
    """Whether this finished round was the last."""
    return is_final(played) or (settings.table_size > 2 and len(survivors(played)) < 2)


def advancing(
    settings: Settings, seeds: Sequence[str], played: Round, players: Sequence[str], result: Result
) -> list[str]:
    """The better half of a full table, or the winner of a final. Who forfeits is out."""

    def merit(seat: int) -> tuple[int, int]:
        by_seed = settings.knockout_tie == "better_seed"
        return result.ranks[seat], seeds.index(players[seat]) if by_seed else -seat

    present = [seat for seat, player in enumerate(players) if player not in result.forfeited]
    places = 1 if is_final(played) else max(1, min(settings.table_size // 2, len(players) - 1))
    return [players[seat] for seat in sorted(present, key=merit)[:places]]


def title(settings: Settings, seatings: Sequence[Seating]) -> str:
    count = sum(not seating.third_place for seating in seatings)
    if count == 1:
        return "Final"
    if settings.table_size > 2:
        return f"Round of {sum(len(seating.players) for seating in seatings)}"
    return {2: "Semi-finals", 4: "Quarter-finals"}.get(count, f"Round of {2 * count}")
