"""A turn: the journey, one action, the refill, and the marker's move.

Each event is applied before the next is asked for, so `table` is always up to date here.
"""

from collections.abc import Iterable, Iterator

from turnlog import Event
from turnlog_thebes import checks
from turnlog_thebes import messages as m
from turnlog_thebes.cards import CARDS, Kind
from turnlog_thebes.legal import can_act
from turnlog_thebes.piles import Piles, draw_tokens
from turnlog_thebes.places import DISTANCES, WARSAW, Place
from turnlog_thebes.table import Table
from turnlog_thebes.track import week
from turnlog_thebes.wheel import tokens_drawn


def decide(table: Table, piles: Piles, seat: int, move: m.Move) -> Iterator[Event]:
    if isinstance(move, m.Stop):
        checks.check_stop(table, seat)
        yield m.Stopped(seat, table.weeks_left(seat), forced=False)
    else:
        place, weeks, action = _plan(table, piles, seat, move)
        journey = checks.journey_in_time(table, seat, place, move.zeppelin, weeks)
        yield from _travel(table, seat, place, journey, move.zeppelin)
        yield from action
        yield from refill(table, piles)
        yield from _pass_time(table, seat, journey + weeks)
    yield from _find_next_mover(table)


def retire(table: Table, piles: Piles, seat: int) -> Iterator[Event]:
    yield m.MarkerWithdrawn(seat)
    yield from _find_next_mover(table)


def _plan(
    table: Table, piles: Piles, seat: int, move: m.Take | m.Exchange | m.Dig | m.Exhibit
) -> tuple[Place, int, Iterable[Event]]:
    """Checks the action, and gives its place, its weeks and its events."""
    match move:
        case m.Take():
            card = checks.card_on_display(table, move.slot)
            return card.city, card.weeks, [m.CardTaken(seat, card.id, move.slot, card.weeks)]
        case m.Exchange():
            weeks = table.exchange_weeks(seat)
            cards = tuple(filter(None, table.display))
            return WARSAW, weeks, [m.DisplayExchanged(seat, cards, weeks)]
        case m.Dig():
            checks.check_dig(table.players[seat], move)
            return move.site, move.weeks, _dig(table, piles, seat, move)
        case m.Exhibit():
            show = checks.exhibition_within_reach(table, seat, move.slot)
            held = m.ExhibitionHeld(seat, show.id, move.slot, show.weeks, show.points)
            return show.city, show.weeks, [held]


def _travel(table: Table, seat: int, to: Place, weeks: int, zeppelin: bool) -> Iterator[Event]:
    player = table.players[seat]
    if zeppelin:
        yield m.CardSpent(seat, player.card_to_spend("zeppelin"))
        yield m.Travelled(seat, player.place, to, weeks, "zeppelin")
    elif to != player.place:
        by_car = weeks < DISTANCES[player.place][to]
        yield m.Travelled(seat, player.place, to, weeks, "car" if by_car else "land")


def _dig(table: Table, piles: Piles, seat: int, dig: m.Dig) -> Iterator[Event]:
    player = table.players[seat]
    knowledge = player.knowledge(dig.site, dig.rumor, dig.assistant)
    tokens = tokens_drawn(knowledge, dig.weeks, player.extra_tokens(dig.shovel))
    spending: dict[Kind, bool] = {
        "special_permission": dig.site not in player.permissions,
        "rumor": dig.rumor,
        "assistant": dig.assistant,
        "shovel": dig.shovel,
    }
    for kind, spent in spending.items():
        if spent:
            site = dig.site if kind == "rumor" else None
            yield m.CardSpent(seat, player.card_to_spend(kind, site))
    found = draw_tokens(piles, table, dig.site, tokens)
    yield m.SiteExcavated(seat, dig.site, dig.weeks, knowledge, found)


def refill(table: Table, piles: Piles) -> Iterator[Event]:
    while None in table.display and table.researchers_in_piles:
        if not table.draw_pile:
            cards = table.reserve + len(table.discards)
            yield m.PileReshuffled(cards, with_reserve=table.reserve > 0)
        card = piles.draw_pile[-1]
        if card in CARDS:
            yield m.CardRevealed(card, table.display.index(None) + 1)
        else:
            full = None not in table.exhibitions
            yield m.ExhibitionAnnounced(card, table.exhibitions[-1] if full else None)


def _pass_time(table: Table, seat: int, weeks: int) -> Iterator[Event]:
    track, before = table.track, table.players[seat].time
    time = before + weeks
    year = track.year(time)
    yield m.TimePassed(seat, weeks, time, year, week(time))
    if year > track.year(before) and time < track.end:
        yield m.PermissionsRenewed(seat, year)


def _find_next_mover(table: Table) -> Iterator[Event]:
    """Sends each player who cannot act to the end, until one can or the game is over."""
    while (seat := table.to_move) is not None:
        if can_act(table, seat):
            return
        yield m.Stopped(seat, table.weeks_left(seat), forced=True)
    yield m.PointsCounted(table.points())
