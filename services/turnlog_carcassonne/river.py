"""The River: twelve tiles that start the map, laid end to end from the spring to the lake."""

from typing import NamedTuple

from turnlog import Chance
from turnlog_carcassonne.tiles import RIVER_KINDS, STEPS, Face, Square, copies_of, opposite

SPRING, LAKE = ("RA", 0), ("RL", 0)
MIDDLE = tuple(tile for tile in copies_of(RIVER_KINDS) if tile not in (SPRING, LAKE))
STACK = (*MIDDLE, LAKE)
"""These are drawn before any land tile."""

_BENDS = {1: "right", 3: "left"}


class End(NamedTuple):
    """The empty square that the river runs into."""

    square: Square
    heading: int
    """The edge by which the water left the last tile."""
    bend: str | None
    """Which way that tile turned it, if at all."""


def shuffled(chance: Chance) -> list[tuple[str, int]]:
    return [*chance.shuffle("river", MIDDLE), LAKE]


def extended(end: End | None, square: Square, face: Face) -> End | None:
    """The end once a river tile is laid. There is none before the spring or after the lake."""
    for edge, (dx, dy) in enumerate(STEPS):
        if face.edges[edge] == "W" and (end is None or edge != opposite(end.heading)):
            bend = _BENDS.get((edge - end.heading) % 4) if end else None
            return End((square[0] + dx, square[1] + dy), edge, bend)
    return None


def objection(end: End, square: Square, face: Face) -> str | None:
    """Why a river tile may not lie there, although its edges match."""
    if square != end.square:
        return "A river tile must extend the river, at {},{}.".format(*end.square)
    after = extended(end, square, face)
    if after and end.bend and after.bend == end.bend:
        return f"The river has just bent {end.bend}, and may not do so twice in a row."
    return None
