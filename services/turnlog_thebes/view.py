"""The table as players see it, with the sums done that they would otherwise do by hand."""

from collections.abc import Iterator
from functools import lru_cache
from math import comb

from turnlog_thebes.archaeologist import Archaeologist
from turnlog_thebes.bags import Tokens
from turnlog_thebes.cards import CARDS, EXHIBITIONS
from turnlog_thebes.messages import Score
from turnlog_thebes.places import SITES
from turnlog_thebes.table import Table
from turnlog_thebes.track import Track, week
from turnlog_thebes.view_types import DigView, PlayerView, TableView
from turnlog_thebes.wheel import MAX_WEEKS, shortest_dig, tokens_drawn


def table_view(table: Table) -> TableView:
    track, seat = table.track, table.to_move
    return TableView(
        year=track.year(track.end if seat is None else table.players[seat].time),
        end_time=track.end,
        order=table.order,
        players=[
            _player_view(player, score, track)
            for player, score in zip(table.players, table.points(), strict=True)
        ],
        display=[CARDS[card] if card else None for card in table.display],
        exhibitions=[EXHIBITIONS[card] if card else None for card in table.exhibitions],
        draw_pile=table.draw_pile,
        reserve=table.reserve,
        discards=table.discards,
        bags=table.bags,
        exchange_weeks=1 if seat is None else table.exchange_weeks(seat),
        digs=[] if seat is None else list(_digs(table, seat)),
        last_turn=table.last_turn,
    )


def _player_view(player: Archaeologist, score: Score, track: Track) -> PlayerView:
    held = player.held
    return PlayerView(
        place=player.place,
        time=player.time,
        year=track.year(player.time),
        week=week(player.time),
        weeks_left=track.end - player.time,
        retired=player.retired,
        travel=player.travel,
        permissions=player.permissions,
        books=player.books,
        general=player.general,
        knowledge={site: books and player.knowledge(site) for site, books in player.books.items()},
        rumors=player.rumors,
        assistants=held["assistant"],
        shovels=held["shovel"],
        special_permissions=held["special_permission"],
        zeppelins=held["zeppelin"],
        cars=held["car"],
        congresses=held["congress"],
        cards=player.cards,
        artifacts=player.artifacts,
        exhibitions=player.exhibitions,
        score=score,
    )


def _digs(table: Table, seat: int) -> Iterator[DigView]:
    player, left = table.players[seat], table.weeks_left(seat)
    for site in SITES:
        if not player.may_dig(site):
            continue
        longest = min(MAX_WEEKS, left - (0 if player.held["zeppelin"] else player.travel[site]))
        special = site not in player.permissions
        for rumor, assistant, shovel in player.ways_to_dig(site):
            knowledge = player.knowledge(site, rumor, assistant)
            if shortest_dig(knowledge) <= longest:
                odds = _odds(table.bags[site], knowledge, player.extra_tokens(shovel), longest)
                yield DigView(site, knowledge, *odds, rumor, assistant, shovel, special)


@lru_cache(maxsize=4096)
def _odds(
    bag: Tokens, knowledge: int, extra: int, longest: int
) -> tuple[tuple[int, ...], tuple[float, ...], tuple[int, ...]]:
    """By weeks: the tokens drawn, the expected points and the chance of no artifact."""
    tokens = tuple(tokens_drawn(knowledge, weeks, extra) for weeks in range(1, longest + 1))
    size, worth = bag.count, sum(bag.artifacts)
    blanks = size - len(bag.artifacts)
    return (
        tokens,
        tuple(round(bag.bonus + count * worth / size, 2) if count else 0.0 for count in tokens),
        tuple(round(100 * comb(blanks, count) / comb(size, count)) for count in tokens),
    )
