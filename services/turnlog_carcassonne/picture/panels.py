"""Beside the map: the tile in hand, the scoring tiles, and where the points came from."""

import textwrap

from turnlog import counted
from turnlog.drawing import (
    FAINT,
    INK,
    LINE,
    PANEL,
    PICKED,
    badge,
    box,
    group,
    label,
    pickable,
    tag,
    text,
    use,
)
from turnlog_carcassonne.picture.figures import meeple
from turnlog_carcassonne.picture.land import anchor, tile
from turnlog_carcassonne.picture.preview import Preview
from turnlog_carcassonne.spots import spot_key
from turnlog_carcassonne.steps import figure_key
from turnlog_carcassonne.tiles import FIGURE_IN_WORDS, KINDS
from turnlog_carcassonne.view import Points, ScoringPile, TableView, Tile

_WIDTH = 384
TRAY_HEIGHT = 120
_LARGE, _SMALL = 1.08, 0.54
_BESIDE = 126
_COLUMNS = {"city": "Cities", "road": "Roads", "monastery": "Monasteries", "field": "Fields"}


def _large_tile(held: Tile, move: Preview, gardens: bool) -> str:
    """With the spots on it, which are too small to press on the map."""
    rotation = move.shown
    parts = [tile(held.tile, rotation, held.illustration, 0, 0, gardens)]
    for spot in move.spots:
        x, y = anchor(held.tile, rotation, spot)
        farmer = spot[0] == "field"
        if spot == move.meeple:
            drawn = meeple(move.seat, x, y, farmer, 0.85, move.figure)
        else:
            drawn = tag("circle", cx=x, cy=y, r=12.5, fill="#fff", stroke=PICKED, stroke_width=2)
            shape = "farmer" if farmer else "abbot" if spot[0] == "garden" else "meeple"
            drawn += use(f"cc-{shape}", x, y, 0.45, fill=PICKED)
        parts.append(pickable(spot_key(spot), drawn))
    return group(TRAY_HEIGHT / 2, TRAY_HEIGHT / 2, *parts, scale=_LARGE)


def _rotations(held: Tile, move: Preview, gardens: bool) -> str:
    parts = []
    for rotation in range(KINDS[held.tile].orientations):
        x, key = _BESIDE + 27 + 65 * rotation, f"r{rotation}"
        small = group(
            x, 70, tile(held.tile, rotation, held.illustration, 0, 0, gardens), scale=_SMALL
        )
        small += text(key, x, 112, anchor="middle", bold=True)
        if move.square is None:
            parts.append(small)
        elif rotation in move.square.rotations:
            ring = box(x - 28, 42, 56, 56, rx=2, fill="none", stroke=PICKED, stroke_width=2.5)
            parts.append(pickable(key, small, ring))
        else:
            parts.append(tag("g", small, opacity=0.25))
    return "".join(parts)


def tray(table: TableView, held: Tile, move: Preview) -> str:
    """The tile in hand: first in each rotation, then with the spots open to a meeple."""
    room = _WIDTH - _BESIDE - 4
    parts = [
        box(0, 0, _WIDTH, TRAY_HEIGHT, fill=PANEL, stroke=LINE),
        _large_tile(held, move, table.gardens),
    ]
    if move.square is None:
        words = f"Fits on {counted(len(table.open_squares), 'square')}"
    elif move.rotation is None:
        words = f"At {move.square.x},{move.square.y}: which way round?"
    else:
        words = f"At {move.square.x},{move.square.y}, r{move.rotation}"
    parts += [
        label(f"{held.tile}: {KINDS[held.tile].name}", _BESIDE, 18, room, bold=True),
        text(words, _BESIDE, 34, fill=PICKED if move.square else FAINT),
    ]
    if move.rotation is None:
        return "".join(parts) + _rotations(held, move, table.gardens)
    return "".join(parts) + _buttons(table, move)


def _buttons(table: TableView, move: Preview) -> str:
    """What can be picked that is no spot on the tile."""
    if len(move.figures) > 1:
        advice = "Which figure?"
        choices = {figure_key(each): FIGURE_IN_WORDS[each].capitalize() for each in move.figures}
    else:
        if move.spots:
            advice = "Pick a spot on the tile for a meeple, or:"
        elif set(table.figures(move.seat)) - {"abbot"}:
            advice = "No spot is free."
        else:
            advice = "No meeple is left to place."
        choices = {"none": "No meeple"} | ({"recall": "Recall abbot"} if move.may_recall else {})
    step = min(134, (_WIDTH - _BESIDE - 2) // len(choices))
    parts = [text(advice, _BESIDE, 62)]
    for index, (key, words) in enumerate(choices.items()):
        x, size = _BESIDE + step * index, 13 if len(choices) < 3 else 11
        button = box(x, 74, step - 4, 36, fill="#fff", stroke=PICKED, stroke_width=2)
        name = text(words, x + (step - 4) / 2, 97, size, bold=True, anchor="middle")
        parts.append(pickable(key, button, name))
    return "".join(parts)


def points(table: TableView) -> tuple[str, float]:
    """Each seat's points by feature, with those of the final scoring after a plus."""
    height = max(TRAY_HEIGHT, 44 + 20 * len(table.points))
    step = (height - 44) / len(table.points)
    parts = [box(0, 0, _WIDTH, height, fill=PANEL, stroke=LINE)]
    final = table.final_points or [Points()] * len(table.points)
    columns = _COLUMNS | {"garden": "Gardens"} if table.gardens else _COLUMNS
    for column, (feature, name) in enumerate(columns.items()):
        x = 62 + 72 * column if table.gardens else 80 + 86 * column
        parts.append(text(name, x, 17, bold=True, anchor="middle"))
        for seat, (played, last) in enumerate(zip(table.points, final, strict=True)):
            before, after = getattr(played, feature), getattr(last, feature) or 0
            words = f"{before} + {after}" if after and feature != "field" else before + after
            parts.append(text(words, x, 28 + step * (seat + 0.5), 13, anchor="middle"))
    parts += [badge(seat, 18, 23.5 + step * (seat + 0.5), 0.9) for seat in range(len(final))]
    if table.final_points:
        words = "points in play + points at the end"
        parts.append(text(words, _WIDTH / 2, height - 7, 11, anchor="middle", fill=FAINT))
    return "".join(parts), height


def scoring_tiles(piles: list[ScoringPile]) -> tuple[str, float]:
    """The Land Surveyors' active tiles, and below each those known to follow it."""
    width = (_WIDTH - 4 * (len(piles) - 1)) / len(piles)
    queues = [[pile.next, *pile.rest] if pile.next else [] for pile in piles]
    effects = [textwrap.wrap(pile.active.effect, int(width / 5.7)) for pile in piles]
    card = 38 + 13 * max(2, *map(len, effects))
    height = card + 6 + 13 * max(map(len, queues))
    parts = []
    for index, (pile, queue, effect) in enumerate(zip(piles, queues, effects, strict=True)):
        drawn = [
            box(0, 0, width, card, fill="#f7e7bd", stroke=INK),
            text(pile.feature.upper(), 5, 14, 11, fill=FAINT),
            label(pile.active.name, 5, 29, width - 4, 11, bold=True),
            *(text(line, 5, 44 + 13 * row, 11) for row, line in enumerate(effect)),
        ]
        for row, coming in enumerate(queue):
            drawn.append(label(f"› {coming.name}", 3, card + 13 + 13 * row, width, 11, fill=FAINT))
        parts.append(group(index * (width + 4), 0, *drawn))
    return "".join(parts), height
