"""A move as a run of picks, for buttons and clicks."""

from turnlog import Step, counted, listed
from turnlog_thebes.messages import Dig, Exchange, Exhibit, Move, Stop, Take
from turnlog_thebes.reading import card_of, errand, exhibition_of, mover, odds_of, spent_on
from turnlog_thebes.view_types import TableView, ThebesView

_WHAT = "What will you do?"
_HOW = "How will you travel?"


def steps(move: Move, view: ThebesView) -> list[Step]:
    table = view.table
    player = mover(table)
    if isinstance(move, Stop):
        return [Step(_WHAT, "stop", f"Stop, giving up {counted(player.weeks_left, 'week')}")]
    place, weeks = errand(move, table)
    journey = player.travel[place]
    cost = counted(weeks, "week") + (f" + {journey} travel" if journey else "")
    match move:
        case Take():
            label = f"{card_of(move, table).title} in {place.title()}: {cost}"
            picks = [
                Step(_WHAT, "take", "Take a card"),
                Step("Which card?", f"slot{move.slot}", label[0].upper() + label[1:]),
            ]
        case Exchange():
            picks = [Step(_WHAT, "exchange", f"Exchange the display in Warsaw: {cost}")]
        case Exhibit():
            label = f"{place.title()}, {exhibition_of(move, table).points} points: {cost}"
            picks = [
                Step(_WHAT, "exhibit", "Hold an exhibition"),
                Step("Which exhibition?", f"slot{move.slot}", label),
            ]
        case Dig():
            picks = _dig_steps(move, table, cost)
    if move.zeppelin:
        picks.append(Step(_HOW, "zeppelin", f"Spend a zeppelin: {counted(weeks, 'week')} in all"))
    elif journey and player.zeppelins:
        picks.append(Step(_HOW, "land", f"Over land: {counted(weeks + journey, 'week')} in all"))
    return picks


def spending_key(spent: list[str]) -> str:
    return "spend-" + ("".join(card[0] for card in spent) or "none")


def _dig_steps(move: Dig, table: TableView, cost: str) -> list[Step]:
    player, odds = mover(table), odds_of(move, table)
    site = f"{move.site.title()}: knowledge {player.knowledge[move.site]}"
    if player.travel[move.site]:
        site += f", {player.travel[move.site]} travel"
    if odds.special_permission:
        site += ", special permission"
    picks = [Step(_WHAT, "dig", "Dig"), Step("Where?", move.site, site)]
    if any(dig.site == move.site and spent_on(dig) for dig in table.digs):
        spent = spent_on(move)
        key = spending_key(spent)
        label = f"Spend {listed(spent) or 'nothing'}: knowledge {odds.knowledge}"
        picks.append(Step("Which cards will you spend?", key, label + ", +1 token" * move.shovel))
    tokens, points = odds.tokens[move.weeks - 1], odds.expected_points[move.weeks - 1]
    label = f"{cost}: {counted(tokens, 'token')}, about {points:.1f} points"
    return [*picks, Step("How long?", f"w{move.weeks}", label)]
