"""The odds of drawing a tile that is needed, from the tiles still face down.

A set of tiles is a bit mask with a bit for each copy, so counting those left is one `&`.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from math import comb
from typing import NamedTuple

from turnlog_carcassonne.borders import FITS, NO_NEIGHBOURS, PORTS
from turnlog_carcassonne.expert.sketch import Area, Sketch
from turnlog_carcassonne.tiles import FACES, KINDS, Face

SOON, LATER = 3, 9
"""In a player's own draws."""

_FIRST_BIT = dict(
    zip(KINDS, accumulate((len(kind.copies) for kind in KINDS.values()), initial=0), strict=False)
)
_CLOSES_A_NEW_END = 0.12
"""Roughly the chance, at each draw, of closing an end that a tile has only extended."""
_CROWDING = 0.8
"""Ends compete for the same tiles and turns, so each but the first delays completion."""


class Chances(NamedTuple):
    """That an area is completed within `SOON` draws, within `LATER`, or at all."""

    soon: float
    later: float
    ever: float
    growth: float
    """How many of its ends will get a tile."""


class Odds:
    def __init__(self, unseen: Mapping[str, int]) -> None:
        self._unseen = sum(_copies(letter, count) for letter, count in unseen.items())
        self._left = sum(unseen.values())
        self._ends: dict[tuple[str, int, int], Chances] = {}

    def of_completing(self, area: Area, sketch: Sketch, draws: int) -> Chances:
        soon = later = ever = 1.0
        growth = 0.0
        # Each other end uses up a draw.
        spare = max(0, draws - len(area.ends) + 1)
        for square, ports in area.ends.items():
            end = sketch.needs.get(square, NO_NEIGHBOURS), ports, spare or min(draws, 1)
            chances = self._ends.get(end) or self._ends.setdefault(end, self._of_closing(*end))
            soon *= chances.soon
            later *= chances.later
            ever *= chances.ever
            growth += chances.growth
        if area.ends and not spare:
            return Chances(0.0, 0.0, 0.0, min(growth, draws))
        crowding = _CROWDING ** max(0, len(area.ends) - 1)
        return Chances(soon * crowding, later * crowding, ever, growth)

    def of_joining(self, one: Area, other: Area, sketch: Sketch, draws: int) -> tuple[float, float]:
        """Soon, and at all."""
        tiles = 0
        for square in one.ends.keys() & other.ends.keys():
            tiles |= _joining(sketch.needs[square], one.ends[square], other.ends[square])
        return self._of_drawing(tiles, min(draws, SOON)), self._of_drawing(tiles, draws)

    def _of_closing(self, needs: str, ports: int, draws: int) -> Chances:
        fitting, closing = _fitting(needs), _closing(needs, ports)

        def within(draws: int) -> float:
            at_once = self._of_drawing(closing, draws)
            extended = self._of_drawing(fitting, draws) - at_once
            return at_once + extended * (1 - (1 - _CLOSES_A_NEW_END) ** max(0, draws - 1))

        growth = self._of_drawing(fitting, min(draws, LATER))
        return Chances(within(min(draws, SOON)), within(min(draws, LATER)), within(draws), growth)

    def _of_drawing(self, tiles: int, draws: int) -> float:
        return _at_least_one((tiles & self._unseen).bit_count(), self._left, draws)


@lru_cache(maxsize=16384)
def _at_least_one(wanted: int, left: int, draws: int) -> float:
    return 1 - comb(left - wanted, draws) / comb(left, draws)


def _copies(letter: str, count: int) -> int:
    return ((1 << count) - 1) << _FIRST_BIT[letter]


def _tiles(needs: str, serves: Callable[[Face], bool]) -> int:
    """The tiles that fit a square in some rotation that serves."""
    return sum(
        _copies(letter, len(kind.copies))
        for letter, kind in KINDS.items()
        if any(serves(FACES[letter][rotation]) for rotation in FITS[letter][needs])
    )


@cache
def _fitting(needs: str) -> int:
    return _tiles(needs, lambda face: True)


@cache
def _closing(needs: str, ports: int) -> int:
    """The tiles that carry what lies at these ports into no empty square."""
    return _tiles(
        needs,
        lambda face: all(
            needs[edge] != "."
            for segment, own in zip(face.segments, PORTS[face], strict=True)
            if own & ports
            for edge in segment.edges
        ),
    )


@cache
def _joining(needs: str, ports: int, others: int) -> int:
    return _tiles(needs, lambda face: any(own & ports and own & others for own in PORTS[face]))
