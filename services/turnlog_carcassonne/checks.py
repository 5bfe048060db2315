"""Why a tile may not lie on a square, or a figure not stand on a spot."""

from reprlib import repr as brief

from turnlog import IllegalMove, listed
from turnlog_carcassonne import abbot, river
from turnlog_carcassonne.borders import mismatch
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.table import Table
from turnlog_carcassonne.tiles import (
    FIGURE_IN_WORDS,
    SIDES,
    STEPS,
    TERRAIN,
    Face,
    Figure,
    Spot,
    Square,
)
from turnlog_carcassonne.view import Tile


def check_square(landscape: Landscape, square: Square) -> None:
    x, y = square
    if square in landscape.tiles:
        raise IllegalMove(f"There is already a tile at {x},{y}.")
    if square not in landscape.gaps:
        raise IllegalMove(
            f"A tile must share an edge with the map, and {brief(x)},{brief(y)} touches no tile."
        )


def check_placement(landscape: Landscape, tile: Tile, square: Square, rotation: int) -> Face:
    if not 0 <= rotation <= 3:
        raise IllegalMove(f"A rotation is 0, 1, 2 or 3 quarter turns, not {rotation}.")
    check_square(landscape, square)
    face, needs = landscape.faces(tile)[rotation], landscape.gaps[square].needs
    if (edge := mismatch(face, needs)) is not None:
        (x, y), (dx, dy) = square, STEPS[edge]
        raise IllegalMove(
            f"Tile {tile.tile} does not fit at {x},{y} with rotation {rotation}: its {SIDES[edge]} "
            f"edge is {TERRAIN[face.edges[edge]]}, but the tile at {x + dx},{y + dy} has "
            f"{TERRAIN[needs[edge]]} there."
        )
    end = landscape.river_end
    if end and "W" in face.edges and (objection := river.objection(end, square, face)):
        raise IllegalMove(objection)
    return face


def _check_spot(face: Face, spot: Spot) -> None:
    if spot in face.spots:
        return
    feature, letter = spot[0], face.kind.letter
    indexes = [str(index) for other, index in face.spots if other == feature]
    if not indexes:
        raise IllegalMove(f"Tile {letter} has no {feature}.")
    raise IllegalMove(
        f"Tile {letter} has no {feature} {brief(spot[1])}, only {feature} {' and '.join(indexes)}."
    )


def check_meeple(table: Table, seat: int, face: Face, turn: Turn) -> None:
    spot = turn.meeple
    if spot is None:
        raise IllegalMove(f"Say where the {FIGURE_IN_WORDS[turn.figure]} goes: `meeple` is null.")
    if spot[0] == "garden" and not table.landscape.gardens:
        raise IllegalMove("Gardens count only with the Abbot, which is not in this match.")
    _check_spot(face, spot)
    _check_supply(table, seat, turn.figure)
    abbot.check_stand(turn.figure, spot)
    for feature in table.landscape.joined((turn.x, turn.y), face, spot):
        for meeple in feature.meeples:
            whose = "your own" if meeple.seat == seat else "{player}'s"
            raise IllegalMove(
                f"That {spot[0]} is already held by {whose} meeple at {meeple.x},{meeple.y}.",
                seat=meeple.seat,
            )


def _check_supply(table: Table, seat: int, figure: Figure | None) -> None:
    if figure not in table.supplies:
        raise IllegalMove(f"This match is played without the {FIGURE_IN_WORDS[figure]}.")
    if table.supplies[figure][seat]:
        return
    if figure:
        raise IllegalMove(f"Your {FIGURE_IN_WORDS[figure]} is already on the map.")
    others = [FIGURE_IN_WORDS[other] for other, left in table.supplies.items() if left[seat]]
    but = f" but your {listed(others)}" if others else ""
    raise IllegalMove(f"You have no meeple left: all of yours are on the map{but}.")
