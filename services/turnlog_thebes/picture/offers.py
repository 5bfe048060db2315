"""What is on offer: the display, the exhibitions and, once a site is picked, the dig."""

from collections.abc import Sequence

from turnlog import counted
from turnlog.drawing import FAINT, INK, LINE, PANEL, PICKED, box, group, pickable, text
from turnlog_thebes.cards import Card, Exhibition
from turnlog_thebes.messages import DISPLAY_SLOTS, EXHIBITION_SLOTS
from turnlog_thebes.picture.icons import PAINT, icon
from turnlog_thebes.places import Place, Site
from turnlog_thebes.reading import spent_on
from turnlog_thebes.steps import spending_key
from turnlog_thebes.view_types import TableView

_CARD, _CARD_HEIGHT = 93, 84
_SHOW, _SHOW_HEIGHT = 125.3, 58
HEIGHT = _CARD_HEIGHT + 5 + _SHOW_HEIGHT
_WEEKS = range(1, 13)
_NAMES = {"rumor": "Rumor", "special_permission": "Permission"}


def _cost(table: TableView, place: Place, weeks: int) -> str:
    """With the journey of the player to move."""
    journey = table.players[table.order[0]].travel[place] if table.order else 0
    return f"{weeks} wk + {journey} travel" if journey else counted(weeks, "week")


def _frame(width: float, height: float, fill: str, chosen: bool) -> str:
    stroke = PICKED if chosen else FAINT
    return box(0, 0, width, height, fill=fill, stroke=stroke, stroke_width=3 if chosen else None)


def _empty(width: float, height: float, words: str) -> str:
    frame = box(0, 0, width, height, fill="none", stroke=LINE, stroke_dasharray="4 3")
    return frame + text(words, width / 2, height / 2 + 4, 11, anchor="middle", fill=FAINT)


def _card(table: TableView, card: Card, slot: int, chosen: bool) -> str:
    fill, ink, tint = PAINT[card.site] if card.site else ("#e4dac2", INK, PANEL)
    name = _NAMES.get(card.kind) or (card.site or card.kind).title()
    marks = [card.kind, *([card.site] if card.site else [])]
    left = _CARD / 2 - 12 * (len(marks) - 1) - 8 * bool(card.value)
    parts = [
        _frame(_CARD, _CARD_HEIGHT, tint, chosen),
        text(slot, 6, 14, 11, fill=FAINT),
        text(card.city.title(), _CARD / 2, 14, bold=True, anchor="middle"),
        box(6, 20, _CARD - 12, 29, fill=fill),
        *(icon(mark, left + 24 * n, 34.5, 20, ink) for n, mark in enumerate(marks)),
        text(name, _CARD / 2, 63, 11, bold=True, anchor="middle"),
        text(_cost(table, card.city, card.weeks), _CARD / 2, 77, 11, anchor="middle"),
    ]
    if card.value:
        parts.append(text(card.value, left + 24 * len(marks) - 9, 41, 18, bold=True, fill=ink))
    return "".join(parts)


def _exhibition(table: TableView, show: Exhibition, slot: str, chosen: bool) -> str:
    parts = [
        _frame(_SHOW, _SHOW_HEIGHT, PANEL, chosen),
        text(slot, 6, 14, 11, fill=FAINT),
        text(show.city.title(), 18, 14, bold=True),
        text(f"{show.points} points", _SHOW - 5, 14, 11, bold=True, anchor="end"),
        text(_cost(table, show.city, show.weeks), _SHOW / 2, 52, 11, anchor="middle"),
    ]
    for index, (site, needed) in enumerate(show.requires.items()):
        fill, ink, _ = PAINT[site]
        x = _SHOW / 2 + 38 * (index - len(show.requires) / 2) + 1
        parts += [
            box(x, 20, 36, 19, fill=fill),
            text(needed, x + 6, 34, 13, bold=True, fill=ink),
            icon(site, x + 25, 29.5, 14, ink),
        ]
    return "".join(parts)


def offers(table: TableView, picked: Sequence[str]) -> str:
    """A first click on a card picks what to do with it, and a second picks the card."""
    parts = []
    for index, (slot, card) in enumerate(zip(DISPLAY_SLOTS, table.display, strict=True)):
        drawn, key = _empty(_CARD, _CARD_HEIGHT, "no card"), f"slot{slot}"
        if card:
            drawn = _card(table, card, slot, key in picked)
            drawn = pickable(key if "take" in picked else "take", drawn)
        parts.append(group(index * (_CARD + 4), 0, drawn))
    for index, (letter, show) in enumerate(zip(EXHIBITION_SLOTS, table.exhibitions, strict=True)):
        drawn, key = _empty(_SHOW, _SHOW_HEIGHT, "no exhibition"), f"slot{letter}"
        if show:
            drawn = _exhibition(table, show, letter, key in picked)
            drawn = pickable(key if "exhibit" in picked else "exhibit", drawn)
        parts.append(group(index * (_SHOW + 4), _CARD_HEIGHT + 5, drawn))
    return "".join(parts)


def dig(table: TableView, site: Site, picked: Sequence[str]) -> str:
    """The cards that may be spent at a site, then the tokens that each length of dig draws."""
    ways = {spending_key(spent_on(way)): way for way in table.digs if way.site == site}
    no_choice = not any(map(spent_on, ways.values()))
    chosen = next((way for key, way in ways.items() if no_choice or key in picked), None)
    parts = [
        box(0, 0, 384, HEIGHT, fill=PAINT[site][2], stroke=PICKED, stroke_width=2),
        icon(site, 16, 15, 16),
    ]
    if chosen is None:
        parts.append(text(f"{site.title()}: which cards will you spend?", 30, 20, bold=True))
        for index, (key, way) in enumerate(ways.items()):
            button = box(0, 0, 183, 26, fill=PANEL, stroke=FAINT) + text(
                ", ".join(spent_on(way)) or "none", 91, 17, anchor="middle"
            )
            parts.append(group(7 + index % 2 * 187, 28 + index // 2 * 29, pickable(key, button)))
        return "".join(parts)
    journey = table.players[table.order[0]].travel[site]
    travel = f", {journey} wk travel" if journey else ""
    heading = f"{site.title()}, knowledge {chosen.knowledge}{travel}: how long?"
    parts.append(text(heading, 30, 20, bold=True))
    for weeks, tokens, points in zip(_WEEKS, chosen.tokens, chosen.expected_points, strict=False):
        key = f"w{weeks}"
        cell = [
            _frame(59, 55, PANEL if tokens else "none", key in picked),
            text(f"{weeks}+{journey} wk" if journey else f"{weeks} wk", 29.5, 17, 11, bold=True),
            text(counted(tokens, "token"), 29.5, 33, 11),
            text(f"~{points:.1f} pts" if tokens else "–", 29.5, 48, 11, fill=FAINT),
        ]
        row, column = divmod(weeks - 1, 6)
        drawn = pickable(key if tokens else None, *cell)
        parts.append(group(7.5 + column * 62, 28 + row * 58, drawn, text_anchor="middle"))
    return "".join(parts)
