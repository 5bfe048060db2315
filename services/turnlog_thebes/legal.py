"""Every move that is open to a player."""

from functools import cache

from turnlog_thebes.cards import CARDS, EXHIBITIONS
from turnlog_thebes.messages import EXHIBITION_SLOTS, Dig, Exchange, Exhibit, Move, Stop, Take
from turnlog_thebes.places import SITES, WARSAW, Place, Site
from turnlog_thebes.table import Table
from turnlog_thebes.wheel import MAX_WEEKS, shortest_dig


def legal_moves(table: Table, seat: int) -> list[Move]:
    moves = actions(table, seat)
    if table.may_stop(seat):
        moves.append(Stop())
    return moves


def can_act(table: Table, seat: int) -> bool:
    # Until the last few weeks an exchange always fits, which saves listing the rest.
    exchange = table.players[seat].travel[WARSAW] + table.exchange_weeks(seat)
    return exchange <= table.weeks_left(seat) or bool(actions(table, seat))


def actions(table: Table, seat: int) -> list[Move]:
    player, left = table.players[seat], table.weeks_left(seat)
    moves = _actions(table, seat, {to: left - far for to, far in player.travel.items()}, False)
    if player.held["zeppelin"]:
        # No weeks are left for the place where the player stands: a zeppelin must go somewhere.
        by_air = {to: left if far else 0 for to, far in player.travel.items()}
        moves += _actions(table, seat, by_air, True)
    return moves


def _actions(table: Table, seat: int, weeks_at: dict[Place, int], zeppelin: bool) -> list[Move]:
    """The actions that fit in the weeks that would be left on arrival at each place."""
    player = table.players[seat]
    moves: list[Move] = [
        Take(slot, zeppelin)
        for slot, card in enumerate(table.display, 1)
        if card and CARDS[card].weeks <= weeks_at[CARDS[card].city]
    ]
    if table.exchange_weeks(seat) <= weeks_at[WARSAW]:
        moves.append(Exchange(zeppelin))
    for site in SITES:
        if player.may_dig(site):
            longest = max(0, min(MAX_WEEKS, weeks_at[site]))
            for rumor, assistant, shovel in player.ways_to_dig(site):
                shortest = shortest_dig(player.knowledge(site, rumor, assistant))
                moves += _digs(site, rumor, assistant, shovel, zeppelin)[shortest - 1 : longest]
    for slot, card in zip(EXHIBITION_SLOTS, table.exhibitions, strict=True):
        if card:
            exhibition = EXHIBITIONS[card]
            if exhibition.weeks <= weeks_at[exhibition.city] and not player.missing_for(exhibition):
                moves.append(Exhibit(slot, zeppelin))
    return moves


@cache
def _digs(site: Site, *spending: bool) -> tuple[Dig, ...]:
    return tuple(Dig(site, weeks, *spending) for weeks in range(1, MAX_WEEKS + 1))
