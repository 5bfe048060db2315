"""The map: the tiles laid, the features that they form and the empty squares around them."""

from typing import NamedTuple

from turnlog_carcassonne import borders, river
from turnlog_carcassonne.features import Feature
from turnlog_carcassonne.tiles import FACES, GARDEN_FACES, MONASTIC, Face, Spot, Square
from turnlog_carcassonne.view import LaidTile, Meeple, OpenSquare, TableView, Tile

AROUND = tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)


class Gap:
    """An empty square beside the map: the edges it needs, and the ports each feature touches."""

    __slots__ = ("contacts", "needs")

    def __init__(self) -> None:
        self.needs = borders.NO_NEIGHBOURS
        self.contacts: dict[Feature, int] = {}

    def claims(self) -> tuple[int, tuple[int, ...]]:
        """The ports that lead to a meeple, and each free feature that touches several ports."""
        held = 0
        bridges = []
        for feature, ports in self.contacts.items():
            if feature.meeples:
                held |= ports
            elif ports.bit_count() > 1:
                bridges.append(ports)
        return held, tuple(bridges) if held else ()


class Placed(NamedTuple):
    """A tile on the map. `features` go with the face's segments, and may have merged since."""

    face: Face
    illustration: str | None
    features: list[Feature]


class _Copies(dict[Feature, Feature]):
    """Copies each whole feature once. Those that were merged into it lead to its copy."""

    def __missing__(self, feature: Feature) -> Feature:
        if feature.merged_into:
            new = self[feature.merged_into]
        else:
            new = feature.copy()
            new.cities = [self[city] for city in new.cities] if new.cities else []
        self[feature] = new
        return new


class Landscape:
    __slots__ = ("gaps", "gardens", "monasteries", "river_end", "tiles")

    def __init__(self, gardens: bool = False) -> None:
        self.gardens = gardens
        self.tiles: dict[Square, Placed] = {}
        self.gaps: dict[Square, Gap] = {}
        self.monasteries: list[Feature] = []
        """With the gardens, if they are in play."""
        self.river_end: river.End | None = None

    @classmethod
    def seen_in(cls, view: TableView) -> "Landscape":
        """The map built again from a view, for those who have nothing else."""
        landscape = cls(view.gardens)
        for laid in view.tiles:
            landscape.lay((laid.x, laid.y), landscape.faces(laid)[laid.rotation], laid.illustration)
        for meeple in view.meeples:
            landscape.stand(meeple)
        return landscape

    def copy(self) -> "Landscape":
        new, copy_of = Landscape(self.gardens), _Copies().__getitem__
        for square, (face, illustration, features) in self.tiles.items():
            new.tiles[square] = Placed(face, illustration, [*map(copy_of, features)])
        for square, gap in self.gaps.items():
            twin = new.gaps[square] = Gap()
            twin.needs = gap.needs
            for feature, ports in gap.contacts.items():
                twin.contacts[copy_of(feature)] = ports
        new.monasteries, new.river_end = [*map(copy_of, self.monasteries)], self.river_end
        return new

    def faces(self, tile: Tile | LaidTile) -> tuple[Face, ...]:
        """By rotation."""
        has_garden = self.gardens and tile.illustration == "garden"
        return (GARDEN_FACES if has_garden else FACES)[tile.tile]

    def open_squares(self, letter: str) -> list[OpenSquare]:
        """Where a kind of tile fits, oldest gap first."""
        fits = borders.FITS[letter]
        if (end := self.river_end) and "W" in FACES[letter][0].edges:
            fitting = fits[self.gaps[end.square].needs]
            allowed = [r for r in fitting if not river.objection(end, end.square, FACES[letter][r])]
            return [OpenSquare(*end.square, tuple(allowed))] if allowed else []
        return [
            OpenSquare(square[0], square[1], rotations)
            for square, gap in self.gaps.items()
            if (rotations := fits[gap.needs])
        ]

    def free_spots(self, square: Square, face: Face) -> tuple[Spot, ...]:
        return borders.free_spots(face, *self.gaps[square].claims())

    def joined(self, square: Square, face: Face, spot: Spot) -> list[Feature]:
        """The features on the map that a spot would be one with, were the face laid there."""
        contacts = self.gaps[square].contacts
        ports = borders.reach(face, borders.PORTS[face][face.spots.index(spot)], contacts.values())
        return [feature for feature, touching in contacts.items() if touching & ports]

    def feature_at(self, square: Square, spot: Spot) -> Feature:
        placed = self.tiles[square]
        return placed.features[placed.face.spots.index(spot)].whole()

    def stand(self, meeple: Meeple) -> None:
        feature = self.feature_at((meeple.x, meeple.y), (meeple.feature, meeple.segment))
        feature.meeples.append(meeple)

    def completed_by(self, square: Square) -> list[Feature]:
        """The claimed features that the tile just laid has completed, each once."""
        own = [feature.whole() for feature in self.tiles[square].features]
        nearby = [monastery for monastery in self.monasteries if square in monastery.squares]
        return [each for each in dict.fromkeys(own + nearby) if each.meeples and each.complete]

    def lay(self, square: Square, face: Face, illustration: str | None = None) -> None:
        """Adds a tile that is known to fit."""
        features = self._extend_features(square, face)
        self.gaps.pop(square, None)
        self.tiles[square] = Placed(face, illustration, features)
        self._open_gaps(square, face, features)
        for monastery in self.monasteries:
            if square in monastery.gaps:
                monastery.gaps.remove(square)
                monastery.squares.add(square)
        if face.kind.monastery or face.garden:
            self._surround(square, next(each for each in features if each.type in MONASTIC))
        if "W" in face.edges:
            self.river_end = river.extended(self.river_end, square, face)

    def _extend_features(self, square: Square, face: Face) -> list[Feature]:
        """The feature of each segment: all those that it touches made one, or a new one."""
        contacts = self.gaps[square].contacts if self.tiles else {}
        features: list[Feature] = []
        for segment, ports in zip(face.segments, borders.PORTS[face], strict=True):
            touched = [feature for feature, touching in contacts.items() if touching & ports]
            feature = touched.pop() if touched else Feature(segment.spot[0])
            for other in touched:
                feature = self._merge(feature, other)
            feature.squares.add(square)
            feature.pennants += segment.pennants
            if segment.building:
                feature.building = segment.building
            for city in segment.cities:
                feature.cities.append(features[city])
            features.append(feature)
        for feature in contacts:
            feature.gaps.remove(square)
        return [feature.whole() for feature in features]

    def _merge(self, one: Feature, other: Feature) -> Feature:
        if len(one.squares) < len(other.squares):
            one, other = other, one
        one.absorb(other)
        for square in other.gaps:
            contacts = self.gaps[square].contacts
            contacts[one] = contacts.get(one, 0) | contacts.pop(other)
        return one

    def _open_gaps(self, square: Square, face: Face, features: list[Feature]) -> None:
        x, y = square
        for dx, dy, edge, terrain, contacts in borders.BORDERS[face]:
            beyond = (x + dx, y + dy)
            if beyond in self.tiles:
                continue
            gap = self.gaps.get(beyond)
            if gap is None:
                gap = self.gaps[beyond] = Gap()
            gap.needs = gap.needs[:edge] + terrain + gap.needs[edge + 1 :]
            for index, ports in contacts:
                feature = features[index]
                feature.gaps.add(beyond)
                gap.contacts[feature] = gap.contacts.get(feature, 0) | ports

    def _surround(self, square: Square, monastery: Feature) -> None:
        for dx, dy in AROUND:
            near = (square[0] + dx, square[1] + dy)
            (monastery.squares if near in self.tiles else monastery.gaps).add(near)
        self.monasteries.append(monastery)
