"""A knockout under way: who meets whom, who goes through, and how far each has come."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from turnlog.tournament_messages import Result, Round, Settings, Side, Table
from turnlog_tournaments.domain import bracket
from turnlog_tournaments.domain.pairing import table_sizes

FORMATS = ("knockout", "double_elimination")
"""Those that are a bracket from their first round."""


class Seating(NamedTuple):
    players: list[str]
    third_place: bool = False
    side: Side | UnsetType = UNSET
    final: bool = False

    @classmethod
    def at(cls, played: Round, table: Table, players: list[str]) -> "Seating":
        """For a table that keeps its part in the round."""
        final = played.stage == "knockout" and is_final(played) and not table.third_place
        return cls(players, table.third_place, table.side, final)


def opening(settings: Settings, seeds: Sequence[str], at_least: int = 1) -> list[Seating]:
    """The first round's tables. At each, the better seed starts."""
    if settings.table_size > 2:
        seatings = _large_tables(seeds, settings.table_size)
        return seatings + [Seating([])] * (at_least - len(seatings))
    count = max(bracket.size_for(len(seeds)), at_least)
    side = _plan(settings, count)[0][0].side
    return [
        Seating(
            [seeds[s] for s in pair if s < len(seeds)], side=side, final=count == 1 and not side
        )
        for pair in bracket.opening(len(seeds), count, settings.bracket == "halves")
    ]


def following(settings: Settings, seeds: Sequence[str], rounds: Sequence[Round]) -> list[Seating]:
    """The tables that follow these finished knockout rounds, if any do."""
    place = {player: number for number, player in enumerate(seeds)}

    def seated(players: Iterable[str]) -> list[str]:
        return sorted(players, key=place.__getitem__)

    if settings.table_size > 2:
        return _large_tables(seated(survivors(rounds[-1])), settings.table_size)
    plan, depth = _plan(settings, len(rounds[0].tables)), len(rounds)
    if depth == len(plan):
        return []
    if rounds[-1].tables[0].side == "final":
        (final,), challenger = rounds[-1].tables, _fed(plan[depth - 1][0].feeds[1], rounds)
        if len(final.players) < 2 or final.advancing != challenger:
            return []
    return [
        Seating(
            seated(player for feed in feeds for player in _fed(feed, rounds)),
            third_place,
            side,
            final=side == "final" or (depth + 1 == len(plan) and not third_place),
        )
        for feeds, side, third_place in plan[depth]
    ]


def second_final(grand_final: Round) -> list[Seating]:
    """For one that was paired, if a correction makes it needless: the champion has a bye there."""
    (table,) = grand_final.tables
    return [Seating(table.advancing, side="final", final=True)]


def _plan(settings: Settings, tables: int) -> bracket.Plan:
    return bracket.plan(tables, settings.format == "double_elimination", settings.third_place)


def _fed(feed: bracket.Feed, rounds: Sequence[Round]) -> list[str]:
    table = rounds[feed.round].tables[feed.table]
    if feed.winner or not table.advancing:
        return table.advancing
    # A forfeit is one loss of the two in a double elimination. Otherwise it ends the tournament.
    passed_over = table.advancing + ([] if table.side else table.forfeited)
    return [player for player in table.players if player not in passed_over]


def _large_tables(players: Sequence[str], table_size: int) -> list[Seating]:
    count = len(table_sizes(len(players), table_size)) if players else 0
    return list(map(Seating, snake(players, count)))


def snake(players: Sequence[str], count: int) -> list[list[str]]:
    """Deals them out there and back, so that each lot is about as strong."""
    lots: list[list[str]] = [[] for _ in range(count)]
    for number, player in enumerate(players):
        row, column = divmod(number, count)
        lots[count - 1 - column if row % 2 else column].append(player)
    return lots


def survivors(played: Round) -> list[str]:
    return [p for table in played.tables if not table.third_place for p in table.advancing]


def is_final(played: Round) -> bool:
    if side := played.tables[0].side:
        return side == "final"
    return len(played.tables) <= 2 and sum(not table.third_place for table in played.tables) == 1


def is_over(settings: Settings, seeds: Sequence[str], rounds: Sequence[Round]) -> bool:
    """Whether these finished knockout rounds are all."""
    last = rounds[-1]
    if settings.table_size > 2:
        return is_final(last) or len(survivors(last)) < 2
    return is_final(last) and not following(settings, seeds, rounds)


def advancing(
    settings: Settings, seeds: Sequence[str], played: Round, players: Sequence[str], result: Result
) -> list[str]:
    """The better half of a full table, or the winner of a final. Never one who forfeits."""

    def merit(seat: int) -> tuple[int, int]:
        by_seed = settings.knockout_tie == "better_seed"
        return result.ranks[seat], seeds.index(players[seat]) if by_seed else -seat

    present = [seat for seat, player in enumerate(players) if player not in result.forfeited]
    places = 1 if is_final(played) else max(1, min(settings.table_size // 2, len(players) - 1))
    return [players[seat] for seat in sorted(present, key=merit)[:places]]


def title(settings: Settings, seatings: Sequence[Seating], earlier: Sequence[Round]) -> str:
    if seatings[0].side == "final":
        return "Second final" if is_final(earlier[-1]) else "Grand final"
    if seatings[0].side:
        return f"Round {len(earlier) + 1}"
    count = sum(not seating.third_place for seating in seatings)
    if count == 1:
        return "Final"
    if settings.table_size > 2:
        return f"Round of {sum(len(seating.players) for seating in seatings)}"
    return {2: "Semi-finals", 4: "Quarter-finals"}.get(count, f"Round of {2 * count}")


class Progress(NamedTuple):
    reached: dict[str, tuple[int, int]]
    """How far each came, and how they did at a last table there. More is better."""
    unwon: bool
    """Whether all are out."""


def progress(settings: Settings, seeds: Sequence[str], rounds: Sequence[Round]) -> Progress:
    if settings.format == "double_elimination":
        return _two_lives(seeds, rounds)
    reached = dict.fromkeys(seeds, (1, 0))
    for depth, played in enumerate(rounds, 1):
        final = is_final(played)
        if depth > 1:
            # This stands only for one who came through, and whose place a ruling gave away.
            reached |= dict.fromkeys(survivors(rounds[depth - 2]), (depth - 1, 3))
        for table in played.tables:
            for seat, player in enumerate(table.players):
                through = player in table.advancing
                if table.third_place:
                    reached[player] = depth - 1, 1 + through
                elif final and table.result:
                    reached[player] = depth + through, -table.result.ranks[seat]
                else:
                    reached[player] = depth + through, 0
    return Progress(reached, bool(rounds) and rounds[-1].finished and not survivors(rounds[-1]))


def _two_lives(seeds: Sequence[str], rounds: Sequence[Round]) -> Progress:
    losses: Counter[str] = Counter()
    out: dict[str, tuple[int, int]] = {}
    for depth, played in enumerate(rounds, 1):
        for table in played.tables:
            for player in table.players:
                if table.result and player not in table.advancing:
                    losses[player] += 1
                    if losses[player] == 2 or not table.advancing:
                        out[player] = depth, 0
    reached = {player: (len(rounds) + 1, -losses[player]) for player in seeds}
    return Progress(reached | out, bool(seeds) and len(out) == len(seeds))
