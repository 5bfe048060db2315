"""The table from a player's chair: the other side's expeditions, the piles, theirs, their hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from turnlog.drawing import (
    FAINT,
    LAST,
    MARGIN,
    PICKED,
    WIDTH,
    badge,
    box,
    group,
    header,
    label,
    pickable,
    ring,
    sheet,
    text,
)
from turnlog_lost_cities.cards import COLOUR, HAND_SIZE, VALUE, Card, Colour, may_follow, spoken
from turnlog_lost_cities.picture.cards import PAINT, SHAPES, back, emblem, face, strip
from turnlog_lost_cities.view import LostCitiesView, TableView

__all__ = ["picture"]

_GUTTER = 52  # on the left, for the deck and the seats' totals
_TOTAL, _EXPEDITION, _PILES = 22, 134, 92
_PILES_TOP = _TOTAL + _EXPEDITION
_HEIGHT = 2 * _PILES_TOP + _PILES
_CARD_WIDTH, _CARD_HEIGHT = 45, 66


@dataclass(frozen=True)
class _Scene:
    table: TableView
    near: int
    """The seat at the bottom."""
    card: Card | None
    """The card picked so far."""
    action: str | None

    @property
    def column(self) -> float:
        return (WIDTH - 2 * MARGIN - _GUTTER) / len(self.table.discards)

    def picks(self, colour: Colour) -> bool:
        return self.card is not None and COLOUR[self.card] == colour


def picture(view: LostCitiesView, picked: Sequence[str]) -> str:
    table = view.table
    card, action = [*picked, None, None][:2]
    if card not in (view.hand or ()):
        card = None
    action = action if card and action in ("play", "discard") else None
    scene = _Scene(table, view.seat or 0, card, action)

    stage = f"Round {table.round} of {table.rounds}" if table.rounds > 1 else ""
    top, y = header("Lost Cities", view, stage)
    columns = (
        group(_GUTTER + scene.column * place, 0, _column(scene, colour))
        for place, colour in enumerate(table.discards)
    )
    parts = [top, group(MARGIN, y, _gutter(scene), *columns)]
    y += _HEIGHT
    if view.hand is not None:
        parts.append(_hand(scene, view.hand, y + 14))
        y += _CARD_HEIGHT + 16
    parts.append(_footer(view, y + 18))
    height = y + 28 + 17 * (table.rounds > 1)
    return sheet("Lost Cities: the table", height, *parts, shapes=SHAPES)


def _signed(score: int) -> str:
    return f"{score:+}".replace("-", "−") if score else "0"


def _target(x: float, y: float, width: float, height: float) -> str:
    """Where the picked card may go. Its fill is unseen, but takes clicks."""
    place = (x - 2, y - 2, width + 4, height + 4)
    return box(*place, fill_opacity=0, stroke=PICKED, stroke_width=3, stroke_dasharray="6 3")


def _gutter(scene: _Scene) -> str:
    table, x, y = scene.table, _CARD_WIDTH / 2 + 1, _PILES_TOP + 6
    parts = [pickable("deck", back(table.draw_pile, 1, y, _CARD_WIDTH, _CARD_HEIGHT))]
    if table.last_turn and table.last_turn.draw == "deck":
        parts.append(text("drawn", x, y + _CARD_HEIGHT + 13, 11, anchor="middle", fill=LAST))
    for seat, middle in ((1 - scene.near, 78), (scene.near, _HEIGHT - 90)):
        total = _signed(table.round_scores[seat])
        parts += [
            badge(seat, x, middle - 22, 1.2),
            text(total, x, middle + 12, 17, bold=True, anchor="middle"),
            text("this", x, middle + 26, 11, anchor="middle", fill=FAINT),
            text("round", x, middle + 38, 11, anchor="middle", fill=FAINT),
        ]
    return "".join(parts)


def _column(scene: _Scene, colour: Colour) -> str:
    width = scene.column - 3
    return (
        box(0, 0, width, _HEIGHT, fill=PAINT[colour][2])
        + box(0, _PILES_TOP, width, _PILES, rx=None, fill="#5b4630", fill_opacity=0.14)
        + _expedition(scene, colour, 1 - scene.near)
        + _expedition(scene, colour, scene.near)
        + _discards(scene, colour)
    )


def _expedition(scene: _Scene, colour: Colour, seat: int) -> str:
    """Grows away from the piles. Investments share one strip, which shows their multiplier."""
    near, width, last = seat == scene.near, scene.column - 11, scene.table.last_turn
    played = scene.table.expeditions[seat][colour]
    open_to_card = near and scene.picks(colour) and may_follow(scene.card or "", played)
    previewed = open_to_card and scene.action == "play"
    cards = [*played, scene.card or ""] if previewed else played
    investments = sum(not VALUE[card] for card in cards)
    strips = [f"×{investments + 1}"] * bool(investments)
    strips += [str(VALUE[card]) for card in cards[investments:]]
    offered = open_to_card and scene.action is None
    step = min(22, (_EXPEDITION - 6) / max(1, len(strips) + offered))

    def top(place: int) -> float:
        away = 4 + place * step
        return _PILES_TOP + _PILES + away if near else _PILES_TOP - away - step

    parts = [strip(colour, words, 4, top(n), width, step) for n, words in enumerate(strips)]
    if previewed:
        parts.append(ring(4, top(len(strips) - 1), width, step, PICKED))
    elif last and (last.seat, last.action, COLOUR[last.card]) == (seat, "play", colour):
        parts.append(ring(4, top(len(strips) - 1), width, step, LAST))
    if played:
        score = _signed(scene.table.expedition_scores[seat][colour])
        baseline = _HEIGHT - 7 if near else 16
        parts.append(text(score, 4 + width / 2, baseline, 13, bold=True, anchor="middle"))
    if offered:
        y = top(len(strips)) + 3
        height = max(18, min(50, _HEIGHT - _TOTAL - y))
        words = text("play", 4 + width / 2, y + height / 2 + 4, bold=True, anchor="middle")
        parts.append(pickable("play", words, _target(6, y + 2, width - 4, height - 2)))
    return "".join(parts)


def _discards(scene: _Scene, colour: Colour) -> str:
    pile, last = scene.table.discards[colour], scene.table.last_turn
    middle = (scene.column - 3) / 2
    place = (middle - _CARD_WIDTH / 2, _PILES_TOP + 6, _CARD_WIDTH, _CARD_HEIGHT)
    previewed = scene.picks(colour) and scene.action == "discard"
    if previewed:
        pile = [*pile, scene.card or ""]
    if pile:
        parts = [face(pile[-1], *place)]
    else:
        parts = [
            box(*place, fill=PAINT[colour][2], stroke=FAINT, stroke_dasharray="3 3"),
            emblem(colour, middle, _PILES_TOP + 32, 1.1, FAINT),
            text(colour, middle, _PILES_TOP + 60, 11, anchor="middle", fill=FAINT),
        ]
    note, ink = f"{len(pile)} cards" if len(pile) > 1 else "", FAINT
    if last and last.taken and last.draw == colour:
        note, ink = f"took {last.taken}", LAST
    offered = scene.picks(colour) and scene.action is None
    if previewed:
        parts.append(ring(*place, PICKED))
    elif last and not offered and last.action == "discard" and COLOUR[last.card] == colour:
        parts.append(ring(*place, LAST))
    if offered:
        note, ink = "discard", PICKED
        parts.append(_target(*place))
    if note:
        y = _PILES_TOP + _CARD_HEIGHT + 19
        parts.append(text(note, middle, y, 11, bold=offered, anchor="middle", fill=ink))
    return pickable("discard" if offered else colour, *parts)


def _hand(scene: _Scene, hand: Sequence[Card], y: float) -> str:
    step = (WIDTH - 2 * MARGIN - _CARD_WIDTH) / (HAND_SIZE - 1)
    chosen = hand.index(scene.card) if scene.card else None
    parts = []
    for index, card in enumerate(hand):
        place = (MARGIN + index * step, y - 9 * (index == chosen), _CARD_WIDTH, _CARD_HEIGHT)
        if index != chosen:
            parts.append(pickable(card, face(card, *place)))
        elif scene.action is None:
            parts.append(pickable(card, face(card, *place), ring(*place, PICKED)))
    return "".join(parts)


def _footer(view: LostCitiesView, y: float) -> str:
    table, last, width = view.table, view.table.last_turn, WIDTH - 2 * MARGIN
    parts = []
    if last:
        put = f"{'played' if last.action == 'play' else 'discarded'} {spoken(last.card)}"
        drew = f"took {spoken(last.taken)}" if last.taken else "drew from the deck"
        parts.append(badge(last.seat, MARGIN + 8, y - 4, 0.8))
        parts.append(label(f"{put} and {drew}", MARGIN + 21, y, width - 21, fill=LAST))
    if table.rounds > 1 and table.past_rounds:
        rounds = (" : ".join(map(_signed, past.scores)) for past in table.past_rounds)
        parts.append(label("Rounds  " + "  |  ".join(rounds), MARGIN, y + 18, width, fill=FAINT))
    return "".join(parts)
