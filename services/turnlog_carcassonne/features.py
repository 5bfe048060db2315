"""Cities, roads, monasteries, gardens and fields, each kept whole as tiles join it."""

from turnlog_carcassonne import inns_and_cathedrals
from turnlog_carcassonne.tiles import Building, FeatureType, Square
from turnlog_carcassonne.view import Meeple


def points_a_tile(feature: FeatureType, building: Building | None) -> int:
    """What a completed feature pays for each tile, and a city for each pennant."""
    if building:
        return inns_and_cathedrals.POINTS_A_TILE[building]
    return 2 if feature == "city" else 1


class Feature:
    """`squares` hold its tiles and `gaps` are the empty squares that it runs into.

    For a monastery or a garden, the two together are its block of nine.
    """

    __slots__ = (
        "building",
        "cities",
        "gaps",
        "meeples",
        "merged_into",
        "pennants",
        "squares",
        "type",
    )

    def __init__(self, feature_type: FeatureType) -> None:
        self.type = feature_type
        self.squares: set[Square] = set()
        self.gaps: set[Square] = set()
        self.pennants = 0
        self.building: Building | None = None
        self.meeples: list[Meeple] = []
        self.cities: list[Feature] = []
        self.merged_into: Feature | None = None

    def whole(self) -> "Feature":
        """The feature that this one is part of by now."""
        feature = self
        while feature.merged_into is not None:
            feature = feature.merged_into
        return feature

    def copy(self) -> "Feature":
        """Its `cities` are still those of this map."""
        new = Feature.__new__(Feature)
        new.type, new.pennants, new.building = self.type, self.pennants, self.building
        new.squares, new.gaps = self.squares.copy(), self.gaps.copy()
        new.meeples, new.cities, new.merged_into = self.meeples.copy(), self.cities, None
        return new

    def absorb(self, other: "Feature") -> None:
        self.squares |= other.squares
        self.gaps |= other.gaps
        self.pennants += other.pennants
        self.building = self.building or other.building
        self.meeples += other.meeples
        self.cities += other.cities
        other.merged_into = self

    @property
    def complete(self) -> bool:
        return not self.gaps and self.type != "field"

    def touched_cities(self) -> set["Feature"]:
        """The cities beside a field, each once."""
        return {city.whole() for city in self.cities}
