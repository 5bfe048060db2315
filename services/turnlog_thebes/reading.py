"""What a legal move means, read from the view alone."""

from turnlog_thebes.cards import Card, Exhibition
from turnlog_thebes.messages import EXHIBITION_SLOTS, Dig, Exchange, Exhibit, Take
from turnlog_thebes.places import WARSAW, Place
from turnlog_thebes.view_types import DigView, PlayerView, TableView


def mover(table: TableView) -> PlayerView:
    return table.players[table.order[0]]


def seats_in_order(table: TableView) -> list[int]:
    """As they would move, and then those who have no weeks left."""
    return [*table.order, *(seat for seat in range(len(table.players)) if seat not in table.order)]


def card_of(move: Take, table: TableView) -> Card:
    card = table.display[move.slot - 1]
    assert card is not None, "a legal move names a card"
    return card


def exhibition_of(move: Exhibit, table: TableView) -> Exhibition:
    exhibition = table.exhibitions[EXHIBITION_SLOTS.index(move.slot)]
    assert exhibition is not None, "a legal move names an exhibition"
    return exhibition


def odds_of(move: Dig, table: TableView) -> DigView:
    wanted = move.site, move.rumor, move.assistant, move.shovel
    return next(
        dig for dig in table.digs if (dig.site, dig.rumor, dig.assistant, dig.shovel) == wanted
    )


def errand(move: Take | Exchange | Dig | Exhibit, table: TableView) -> tuple[Place, int]:
    """Where the action happens, and its weeks without the journey."""
    if isinstance(move, Exchange):
        return WARSAW, table.exchange_weeks
    if isinstance(move, Dig):
        return move.site, move.weeks
    card = card_of(move, table) if isinstance(move, Take) else exhibition_of(move, table)
    return card.city, card.weeks


def journey_weeks(move: Take | Exchange | Dig | Exhibit, table: TableView) -> int:
    place, _ = errand(move, table)
    return 0 if move.zeppelin else mover(table).travel[place]


def spent_on(dig: Dig | DigView) -> list[str]:
    """The cards that the player chooses to spend in the dig itself."""
    return [name for name in ("rumor", "assistant", "shovel") if getattr(dig, name)]
