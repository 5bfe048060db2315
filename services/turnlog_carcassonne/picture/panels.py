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
from turnlog_carcassonne.picture.preview import Preview, spot_key
from turnlog_carcassonne.tiles import KINDS, FeatureType
from turnlog_carcassonne.view import Points, ScoringPile, TableView, Tile

_WIDTH = 384
TRAY_HEIGHT = 120
_LARGE, _SMALL = 1.08, 0.54
_BESIDE = 126
_FEATURES: tuple[FeatureType, ...] = ("city", "road", "monastery", "field")


def _large_tile(held: Tile, move: Preview) -> str:
    """With the spots on it, which are too small to press on the map."""
    rotation = move.shown
    parts = [tile(held.tile, rotation, held.illustration, 0, 0)]
    for spot in move.spots:
        x, y = anchor(held.tile, rotation, spot)
        farmer = spot[0] == "field"
        if spot == move.meeple:
            drawn = meeple(move.seat, x, y, farmer, 0.85)
        else:
            drawn = tag("circle", cx=x, cy=y, r=12.5, fill="#fff", stroke=PICKED, stroke_width=2)
            drawn += use("cc-farmer" if farmer else "cc-meeple", x, y, 0.45, fill=PICKED)
        parts.append(pickable(spot_key(spot), drawn))
    return group(TRAY_HEIGHT / 2, TRAY_HEIGHT / 2, *parts, scale=_LARGE)


def _rotations(held: Tile, move: Preview) -> str:
    parts = []
    for rotation in range(KINDS[held.tile].orientations):
        x, key = _BESIDE + 27 + 65 * rotation, f"r{rotation}"
        small = group(x, 70, tile(held.tile, rotation, held.illustration, 0, 0), scale=_SMALL)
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
    parts = [box(0, 0, _WIDTH, TRAY_HEIGHT, fill=PANEL, stroke=LINE), _large_tile(held, move)]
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
        return "".join(parts) + _rotations(held, move)
    if move.spots:
        advice = "Pick a spot on the tile for a meeple, or:"
    else:
        advice = "No spot is free." if table.supply[move.seat] else "No meeple is left to place."
    button = box(_BESIDE, 74, 130, 36, fill="#fff", stroke=PICKED, stroke_width=2)
    words = text("No meeple", _BESIDE + 65, 97, 13, bold=True, anchor="middle")
    return "".join(parts) + text(advice, _BESIDE, 62) + pickable("none", button, words)


def points(table: TableView) -> tuple[str, float]:
    """Each seat's points by feature, with those of the final scoring after a plus."""
    height = max(TRAY_HEIGHT, 44 + 20 * len(table.points))
    step = (height - 44) / len(table.points)
    parts = [box(0, 0, _WIDTH, height, fill=PANEL, stroke=LINE)]
    final = table.final_points or [Points()] * len(table.points)
    names = ("Cities", "Roads", "Monasteries", "Fields")
    for column, (feature, name) in enumerate(zip(_FEATURES, names, strict=True)):
        x = 80 + 86 * column
        parts.append(text(name, x, 17, bold=True, anchor="middle"))
        for seat, (played, last) in enumerate(zip(table.points, final, strict=True)):
            before, after = getattr(played, feature), getattr(last, feature)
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
    height = 70 + 13 * max(map(len, queues))
    parts = []
    for index, (pile, queue) in enumerate(zip(piles, queues, strict=True)):
        effect = textwrap.wrap(pile.active.effect, int(width / 5.7), max_lines=2, placeholder="…")
        drawn = [
            box(0, 0, width, 64, fill="#f7e7bd", stroke=INK),
            text(pile.feature.upper(), 5, 14, 11, fill=FAINT),
            label(pile.active.name, 5, 29, width - 4, 11, bold=True),
            *(text(line, 5, 44 + 13 * row, 11) for row, line in enumerate(effect)),
        ]
        for row, coming in enumerate(queue):
            drawn.append(label(f"› {coming.name}", 3, 77 + 13 * row, width, 11, fill=FAINT))
        parts.append(group(index * (width + 4), 0, *drawn))
    return "".join(parts), height
