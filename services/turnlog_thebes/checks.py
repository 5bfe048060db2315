"""Whether a move is allowed, and if not, why."""

from typing import NoReturn

from turnlog import IllegalMove, counted
from turnlog_thebes.archaeologist import Archaeologist
from turnlog_thebes.cards import CARDS, EXHIBITIONS, Card, Exhibition, Kind
from turnlog_thebes.messages import DISPLAY_SLOTS, EXHIBITION_SLOTS, Dig, ExhibitionSlot
from turnlog_thebes.places import Place
from turnlog_thebes.table import Table
from turnlog_thebes.track import LAST_YEAR
from turnlog_thebes.wheel import MAX_WEEKS, shortest_dig
from turnlog_thebes.wording import by_site


def refuse(reason: str) -> NoReturn:
    raise IllegalMove(reason)


def card_on_display(table: Table, slot: int) -> Card:
    if slot not in DISPLAY_SLOTS:
        refuse("The display has slots 1 to 4.")
    return CARDS[table.display[slot - 1] or refuse(f"Display slot {slot} is empty.")]


def exhibition_within_reach(table: Table, seat: int, slot: ExhibitionSlot) -> Exhibition:
    if slot not in EXHIBITION_SLOTS:
        refuse("The exhibition slots are a, b and c.")
    card = table.exhibitions[EXHIBITION_SLOTS.index(slot)]
    exhibition = EXHIBITIONS[card or refuse(f"Exhibition slot {slot} is empty.")]
    if missing := table.players[seat].missing_for(exhibition):
        refuse(f"You lack artifacts for the {exhibition.title}: {by_site(missing)}.")
    return exhibition


def check_dig(player: Archaeologist, dig: Dig) -> None:
    if dig.site not in player.books:
        refuse("The sites are Greece, Crete, Egypt, Palestine and Mesopotamia.")
    site = dig.site.title()
    if not 1 <= dig.weeks <= MAX_WEEKS:
        refuse(f"A dig lasts from 1 to {MAX_WEEKS} weeks.")
    if not player.books[dig.site]:
        refuse(
            f"You have no book about {site}. A dig needs one: "
            "rumors, assistants and general knowledge are not enough."
        )
    if not player.may_dig(dig.site):
        refuse(
            f"You have no permission for {site}: this year's is used, "
            "and you hold no special permission."
        )
    if dig.rumor and dig.site not in player.rumors:
        refuse(f"You hold no rumor about {site}.")
    if dig.assistant:
        _check_lone(player, "assistant")
    if dig.shovel:
        _check_lone(player, "shovel")
    knowledge = player.knowledge(dig.site, dig.rumor, dig.assistant)
    if dig.weeks < shortest_dig(knowledge):
        refuse(
            f"With knowledge {knowledge}, the wheel gives no token for "
            f"{counted(dig.weeks, 'week')}: a dig in {site} must last at least "
            f"{shortest_dig(knowledge)}."
        )


def _check_lone(player: Archaeologist, kind: Kind) -> None:
    held = player.held[kind]
    if held == 0:
        refuse(f"You hold no {kind}.")
    if held > 1:
        refuse(f"Only a lone {kind} is spent. Your {held} count by themselves, and you keep them.")


def journey_in_time(table: Table, seat: int, to: Place, zeppelin: bool, action_weeks: int) -> int:
    """The weeks of the journey, if there is time for it and for the action at its end."""
    player, left = table.players[seat], table.weeks_left(seat)
    if zeppelin and not player.held["zeppelin"]:
        refuse("You hold no zeppelin.")
    if zeppelin and to == player.place:
        refuse(f"You are in {to.title()} already, so a zeppelin cannot be spent.")
    journey = 0 if zeppelin else player.travel[to]
    if journey + action_weeks > left:
        of_which = f" ({journey} to reach {to.title()})" if journey else ""
        by_air = player.held["zeppelin"] and action_weeks <= left
        refuse(
            f"Too few weeks are left: that takes {journey + action_weeks}{of_which}, "
            f"and you have {left}.{' It would fit by zeppelin.' if by_air else ''}"
        )
    return journey


def check_stop(table: Table, seat: int) -> None:
    if not table.options.may_stop:
        refuse("You must act while you can: this match is played without the option may_stop.")
    if not table.may_stop(seat):
        refuse(f"You may stop only in the last year, {LAST_YEAR}.")
