"""Tiles and features as plain values, for bots and for whoever studies a match.

Edges count clockwise from north (0 to 3), and their halves from the north-west corner (0 to 7).
"""

from typing import Any

import msgspec
from msgspec import Struct

from turnlog import Malformed, Refusal, View
from turnlog_carcassonne import features, scoring
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.tiles import FACES, GARDEN_FACES, Building, FeatureType, Spot, Square
from turnlog_carcassonne.view import Meeple, TableView


class Segment(Struct, frozen=True):
    """A tile's part of one feature. `spot` is what a move's `meeple` calls it.

    Cities and roads reach `edges`. Fields reach `halves`, and lie beside the tile's `cities`.
    """

    spot: Spot
    edges: tuple[int, ...]
    halves: tuple[int, ...]
    pennants: int
    building: Building | None
    cities: tuple[Spot, ...]


class Tile(Struct, frozen=True):
    """`edges` has `C`ity, `R`oad, `F`ield or `W`ater for north, east, south and west."""

    letter: str
    name: str
    rotation: int
    edges: str
    segments: tuple[Segment, ...]


class Feature(Struct, frozen=True):
    """A whole city, road, field, monastery or garden.

    `parts` are its segments. `gaps` are the empty squares that it runs into; with `squares`, they
    are a monastery's or a garden's block of nine. `holders` are the seats with the majority, and
    `cities` are the places in the list of the cities beside a field. `value` is what it pays as it
    stands, scoring tiles aside: in full if it is complete, and otherwise as at the game's end.
    """

    type: FeatureType
    parts: tuple[tuple[Square, Spot], ...]
    squares: frozenset[Square]
    gaps: frozenset[Square]
    complete: bool
    pennants: int
    building: Building | None
    meeples: tuple[Meeple, ...]
    holders: tuple[int, ...]
    cities: tuple[int, ...]
    value: int


def read_tile(letter: str, rotation: int = 0, *, garden: bool = False) -> Tile:
    """A kind of tile after so many clockwise quarter turns. `garden` is for the copy that shows
    one, in a match with the Abbot."""
    if letter not in FACES:
        raise Malformed(f"{letter!r:.20} is no tile. They are: {', '.join(FACES)}.")
    if rotation not in range(4):
        raise Malformed(f"A rotation is 0 to 3, not {rotation!r:.20}.")
    if garden and letter not in GARDEN_FACES:
        raise Malformed(f"No copy of {letter} shows a garden.")
    face = (GARDEN_FACES if garden else FACES)[letter][rotation]
    segments = tuple(
        Segment(
            s.spot, s.edges, s.halves, s.pennants, s.building, tuple(("city", n) for n in s.cities)
        )
        for s in face.segments
    )
    return Tile(letter, face.kind.name, rotation, face.edges, segments)


def read_features(view: View[Any, Any]) -> list[Feature]:
    """Every feature on the map, the oldest first. The view may be typed, or as the bus gives it."""
    if view.table is None:
        raise Refusal("not_started", "The match has not started yet.")
    landscape = Landscape.seen_in(msgspec.convert(view.table, TableView))
    parts: dict[features.Feature, list[tuple[Square, Spot]]] = {}
    for square, placed in landscape.tiles.items():
        for spot, feature in zip(placed.face.spots, placed.features, strict=True):
            parts.setdefault(feature.whole(), []).append((square, spot))
    places = {feature: place for place, feature in enumerate(parts)}
    return [
        Feature(
            type=feature.type,
            parts=tuple(parts[feature]),
            squares=frozenset(feature.squares),
            gaps=frozenset(feature.gaps),
            complete=feature.complete,
            pennants=feature.pennants,
            building=feature.building,
            meeples=tuple(feature.meeples),
            holders=tuple(scoring.majority(feature.meeples) if feature.meeples else ()),
            cities=tuple(sorted(places[city] for city in feature.touched_cities())),
            value=_value(feature, view.options.get("two_tile_city", 4)),
        )
        for feature in parts
    ]


def _value(feature: features.Feature, two_tile_city: int) -> int:
    if not feature.complete:
        return scoring.final_value(feature)
    size = len(feature.squares), feature.pennants
    return scoring.completed_value(feature.type, *size, feature.building, two_tile_city)
