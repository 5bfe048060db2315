"""The map in outline, on which a tile can be tried without being laid."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from turnlog_carcassonne.borders import BORDERS, NO_NEIGHBOURS, PORTS
from turnlog_carcassonne.features import Feature
from turnlog_carcassonne.landscape import AROUND, Landscape
from turnlog_carcassonne.tiles import (
    MONASTIC,
    STEPS,
    Building,
    Face,
    FeatureType,
    Figure,
    Spot,
    Square,
)

Holders = tuple[tuple[int, Figure | None], ...]
"""The seat and kind of each figure on an area."""


@dataclass(slots=True, eq=False)
class Area:
    """A feature, which a tile does not change but replaces."""

    type: FeatureType
    squares: set[Square]
    ends: dict[Square, int]
    """Each empty square that it runs into, with the ports that it touches there."""
    pennants: int = 0
    building: Building | None = None
    holders: Holders = ()
    cities: list["Area"] = field(default_factory=list)

    def __or__(self, other: "Area") -> "Area":
        ends = self.ends | other.ends
        for square in self.ends.keys() & other.ends.keys():
            ends[square] |= self.ends[square]
        return Area(
            self.type,
            self.squares | other.squares,
            ends,
            self.pennants + other.pennants,
            self.building or other.building,
            self.holders + other.holders,
            self.cities + other.cities,
        )

    def held_by(self, holders: Holders) -> "Area":
        return Area(
            self.type, self.squares, self.ends, self.pennants, self.building, holders, self.cities
        )


@dataclass(slots=True)
class Sketch:
    needs: dict[Square, str]
    """The edges that each empty square beside the map needs."""
    tried: tuple[Square, Face] | None = None
    spots: dict[Spot, Area] = field(default_factory=dict)
    """Of the tile that is tried."""
    successors: dict[Area, Area] = field(default_factory=dict)

    def whole(self, area: Area) -> Area:
        """What has become of an area."""
        while area in self.successors:
            area = self.successors[area]
        return area

    def all_of(self, areas: Iterable[Area]) -> list[Area]:
        return list(dict.fromkeys(map(self.whole, areas)))


class Outline:
    """The map as it is: its areas, and the sketch that a tile would make of it."""

    def __init__(self, landscape: Landscape) -> None:
        self._laid = landscape.tiles
        parts = (part.whole() for tile in landscape.tiles.values() for part in tile.features)
        areas = {feature: _area(feature, landscape) for feature in dict.fromkeys(parts)}
        self._fields: dict[Area, list[Area]] = {area: [] for area in areas.values()}
        self._ending: dict[Square, list[Area]] = {}
        for feature, area in areas.items():
            area.cities = list(dict.fromkeys(areas[city.whole()] for city in feature.cities))
            for city in area.cities:
                self._fields[city].append(area)
            for square in area.ends:
                self._ending.setdefault(square, []).append(area)
        self.areas = [area for area in areas.values() if area.ends or area.holders]
        self.sketch = Sketch({square: gap.needs for square, gap in landscape.gaps.items()})

    def near(self, square: Square) -> list[Area]:
        """The areas whose prospects a tile on the square can change."""
        x, y = square
        near = list(self._ending[square])
        for dx, dy in STEPS:
            near += self._ending.get((x + dx, y + dy), ())
        near += [each for city in near for each in self._fields[city]]
        return list(dict.fromkeys(near))

    def with_tile(self, square: Square, face: Face) -> Sketch:
        sketch = Sketch(self.sketch.needs.copy(), (square, face))
        pieces = self._pieces(square, face, sketch.needs)
        for area in self._ending[square]:
            joined = [
                piece
                for piece, ports in zip(pieces, PORTS[face], strict=True)
                if ports & area.ends[square]
            ]
            whole = area
            parts = sketch.all_of(joined) or [Area(area.type, {square}, {})]
            for part in parts:
                whole = whole | part
            del whole.ends[square]
            sketch.successors |= dict.fromkeys((area, *parts), whole)
        sketch.spots = dict(zip(face.spots, map(sketch.whole, pieces), strict=True))
        return sketch

    def _pieces(self, square: Square, face: Face, needs: dict[Square, str]) -> list[Area]:
        """An area for each segment of the tile alone. Notes what its edges ask of neighbours."""
        x, y = square
        pieces: list[Area] = []
        for segment in face.segments:
            piece = Area(segment.spot[0], {square}, {}, segment.pennants, segment.building)
            if segment.cities:
                piece.cities = [pieces[index] for index in segment.cities]
            elif piece.type in MONASTIC:
                block = [(x + dx, y + dy) for dx, dy in AROUND]
                piece.squares.update(at for at in block if at in self._laid)
                piece.ends = {at: 0 for at in block if at not in self._laid}
            pieces.append(piece)
        for dx, dy, edge, terrain, contacts in BORDERS[face]:
            if (beyond := (x + dx, y + dy)) not in self._laid:
                before = needs.get(beyond, NO_NEIGHBOURS)
                needs[beyond] = before[:edge] + terrain + before[edge + 1 :]
                for index, ports in contacts:
                    pieces[index].ends[beyond] = ports
        return pieces


def _area(feature: Feature, landscape: Landscape) -> Area:
    monastic = feature.type in MONASTIC
    ends = {at: 0 if monastic else landscape.gaps[at].contacts[feature] for at in feature.gaps}
    holders = tuple((meeple.seat, meeple.figure) for meeple in feature.meeples)
    return Area(feature.type, feature.squares, ends, feature.pennants, feature.building, holders)
