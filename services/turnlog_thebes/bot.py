"""A sensible bot: it picks the move that promises the most points for each week spent."""

from collections.abc import Sequence

from turnlog import Dice, best_of
from turnlog_thebes.cards import Card
from turnlog_thebes.messages import Dig, Exchange, Exhibit, Move, Stop, Take
from turnlog_thebes.places import SITES, Site
from turnlog_thebes.reading import (
    card_of,
    errand,
    exhibition_of,
    journey_weeks,
    mover,
    odds_of,
    spent_on,
)
from turnlog_thebes.scoring import congress_points, majority_points
from turnlog_thebes.track import LAST_YEAR, WEEKS_A_YEAR
from turnlog_thebes.view_types import TableView, ThebesView

# Rough worths, in points.
WEEK = 0.45
EXCHANGE = 0.3
SPENT_CARD = 0.7
ARTIFACT_FOR_SHOW = 0.3
# The tokens that one more knowledge adds to a dig, times the odds that the dig is ever made.
TOKENS_A_KNOWLEDGE = 0.4
ENOUGH_KNOWLEDGE = 9


def sensible_bot(view: ThebesView, legal: Sequence[Move], dice: Dice) -> Move:
    return best_of(((_rate(move, view.table), move) for move in legal), dice)


def _rate(move: Move, table: TableView) -> float:
    if isinstance(move, Stop):
        return -1.0
    _, weeks = errand(move, table)
    journey = journey_weeks(move, table)
    match move:
        case Take():
            worth = _card_worth(card_of(move, table), table)
        case Exchange():
            worth = EXCHANGE
        case Exhibit():
            worth = exhibition_of(move, table).points
        case Dig():
            # A permission comes once a year, so a dig lasts as long as its weeks pay their way.
            gain = _dig_worth(move, table) - WEEK * weeks
            return WEEK + (gain - WEEK * journey - _thrift(move, table)) / 8
    return (worth - _thrift(move, table)) / (weeks + journey)


def _thrift(move: Take | Exchange | Dig | Exhibit, table: TableView) -> float:
    """What the cards that a move spends might have earned later."""
    cards = 2 * move.zeppelin + (len(spent_on(move)) if isinstance(move, Dig) else 0)
    return SPENT_CARD * cards * min(1.0, mover(table).weeks_left / WEEKS_A_YEAR)


def _dig_worth(move: Dig, table: TableView) -> float:
    odds, bag = odds_of(move, table), table.bags[move.site]
    artifacts = odds.tokens[move.weeks - 1] * len(bag.artifacts) / bag.count
    return odds.expected_points[move.weeks - 1] + ARTIFACT_FOR_SHOW * artifacts


def _card_worth(card: Card, table: TableView) -> float:
    player = mover(table)
    years = player.weeks_left / WEEKS_A_YEAR
    studied = [site for site in SITES if player.books[site]]
    match card.kind:
        case "book" if card.site:
            return _majority_gain(card, card.site, table) + card.value * _study(card.site, table)
        case "rumor" if card.site in studied:
            return min(2.0, card.value * _study(card.site, table))
        case "general":
            usable = [site for site in studied if player.books[site] > player.general]
            return card.value * sum(_study(site, table) for site in usable)
        case "assistant" | "shovel":
            held = player.assistants if card.kind == "assistant" else player.shovels
            return sum(_study(site, table) for site in studied) * (0.8 if held else 0.4)
        case "congress":
            gain = congress_points(player.congresses + 1) - congress_points(player.congresses)
            return gain + min(1.0, years) if gain else 0.0
        case "special_permission":
            return min(3.0, 6 * years) if max(player.knowledge.values()) >= 6 else 0.0
        case "zeppelin":
            return min(1.0, 3 * years)
        case "car" if not player.cars:
            return years
    return 0.0


def _study(site: Site, table: TableView) -> float:
    """What one more knowledge of the site should bring in the digs still to come."""
    player, bag = mover(table), table.bags[site]
    if player.knowledge[site] >= ENOUGH_KNOWLEDGE:
        return 0.0
    digs = LAST_YEAR - player.year + (site in player.permissions and player.weeks_left > 12)
    return digs * TOKENS_A_KNOWLEDGE * sum(bag.artifacts) / bag.count


def _majority_gain(card: Card, site: Site, table: TableView) -> float:
    """The points won for the most books, less sure the more time rivals have to answer."""
    seat = table.order[0]
    books = [player.books[site] for player in table.players]
    before = majority_points(books)[seat]
    books[seat] += card.value
    return (majority_points(books)[seat] - before) / (1 + mover(table).weeks_left / 26)
