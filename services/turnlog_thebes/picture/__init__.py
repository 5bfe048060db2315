"""The table: the time track, the map, what is on offer, and what each player holds."""

from collections.abc import Sequence

from turnlog import counted
from turnlog.drawing import LAST, MARGIN, WIDTH, badge, group, header, label, sheet
from turnlog_thebes.cards import title
from turnlog_thebes.messages import DISPLAY_SLOTS, EXHIBITION_SLOTS
from turnlog_thebes.picture import offers
from turnlog_thebes.picture.atlas import LANE, MAP_HEIGHT, atlas, time_track
from turnlog_thebes.picture.holdings import holdings
from turnlog_thebes.picture.icons import SHAPES
from turnlog_thebes.places import WARSAW, Place
from turnlog_thebes.view_types import TableView, ThebesView, TurnView

__all__ = ["picture"]


def picture(view: ThebesView, picked: Sequence[str]) -> str:
    table = view.table
    left = "wk" if view.clock else "wk left"  # A clock shares the line.
    notes = [f"{player.weeks_left} {left}" if view.to_move else "" for player in table.players]
    top, y = header("Thebes", view, f"{table.year} · {table.draw_pile} cards in the pile", notes)
    parts = [top, group(MARGIN, y, time_track(table))]
    y += LANE * (len(table.players) + 1) + 8

    digging = "dig" in picked
    keys: dict[Place, str] = {dig.site: dig.site if digging else "dig" for dig in table.digs}
    parts.append(group(MARGIN, y, atlas(table, keys | {WARSAW: "exchange"}, _goal(table, picked))))
    y += MAP_HEIGHT
    if last := table.last_turn:
        parts.append(badge(last.seat, MARGIN + 8, y + 12, 0.8))
        parts.append(label(_told(last), MARGIN + 21, y + 16, WIDTH - 30, fill=LAST))
    y += 24

    site = next((dig.site for dig in table.digs if dig.site in picked), None)
    offered = offers.dig(table, site, picked) if site else offers.offers(table, picked)
    parts.append(group(MARGIN, y, offered))
    y += offers.HEIGHT + 7

    held, height = holdings(table)
    parts.append(group(MARGIN, y, held))
    return sheet("Thebes: the table", y + height + MARGIN, *parts, shapes=SHAPES)


def _goal(table: TableView, picked: Sequence[str]) -> Place | None:
    """Where the picks so far would take the player to move."""
    goals: dict[str, Place] = {"exchange": WARSAW} | {dig.site: dig.site for dig in table.digs}
    slots = (*DISPLAY_SLOTS, *EXHIBITION_SLOTS)
    for slot, card in zip(slots, (*table.display, *table.exhibitions), strict=True):
        if card:
            goals[f"slot{slot}"] = card.city
    return next((goals[key] for key in picked if key in goals), None)


def _told(turn: TurnView) -> str:
    """The last turn, in one line."""
    weeks = counted(turn.weeks, "week")
    if turn.found:
        found = [counted(turn.found.points, "point")] if turn.found.points else []
        found += ["a book"] * bool(turn.found.book) + ["knowledge"] * turn.found.general
        return f"dug in {turn.place.title()}: {', '.join(found) or 'only debris'} ({weeks})"
    if turn.card:
        verb = "took" if turn.action == "take" else "held the"
        return f"{verb} {title(turn.card)} ({weeks})"
    return f"exchanged the display ({weeks})" if turn.action == "exchange" else "stopped"
