"""The scoring tiles of The Land Surveyors and The Land Surveyors 2. Their effects are data."""

from collections.abc import Collection
from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct

from turnlog_carcassonne.features import points_a_tile
from turnlog_carcassonne.tiles import BUILDING_IN_WORDS, Building, FeatureType, component_data
from turnlog_carcassonne.view import ScoringTileView

SURVEYED: tuple[FeatureType, ...] = ("city", "road", "monastery")
_BUILDINGS: dict[FeatureType, Building] = {"road": "inn", "city": "cathedral"}

Counted = Literal[
    "pennant",
    "cap_only_tile",
    "tile_with_farmhouse",
    "tile_with_shed",
    "tile_with_city",
    "tile_with_road",
]
_COUNTED_IN_WORDS: dict[Counted | None, str] = {
    "pennant": "pennant",
    "cap_only_tile": "tile that adds only a cap",
    "tile_with_farmhouse": "tile with a farmhouse",
    "tile_with_shed": "tile with a shed",
    "tile_with_city": "tile that shows a city",
    "tile_with_road": "tile that shows a road",
}


class ScoringTile(Struct, frozen=True):
    id: str
    name: str
    set: int
    feature: FeatureType
    op: Literal["add", "add_per", "set", "multiply", "divide_round_up", "no_majority"]
    basis: Literal["sourced", "inferred", "unverified"]
    amount: int = 0
    per: Counted | None = None
    in_tiles: bool = False
    """The `amount` is of tiles and not of points, so an inn or a cathedral raises it."""

    def _amount(self, building: Building | None) -> int:
        return self.amount * points_a_tile(self.feature, building) if self.in_tiles else self.amount

    def applied_to(self, value: int, count: int, building: Building | None = None) -> int:
        """The points for a feature of this ordinary value, which has `count` of `per`."""
        amount = self._amount(building)
        match self.op:
            case "add":
                return value + amount
            case "add_per":
                return value + amount * count
            case "set":
                return amount
            case "multiply":
                return value * amount
            case "divide_round_up":
                return -(-value // amount)
            case "no_majority":
                return value

    def effect(self, buildings: bool) -> str:
        """In words, for a match with or without inns and cathedrals."""
        if buildings and self.in_tiles:
            building = _BUILDINGS[self.feature]
            raised = f"{self._amount(building)} with {BUILDING_IN_WORDS[building]}"
            return f"{self.effect(False)}; {raised}"
        amount = self._amount(None)
        match self.op:
            case "add":
                return f"{amount:+} points"
            case "add_per":
                return f"{amount:+} for each {_COUNTED_IN_WORDS[self.per]}"
            case "set":
                return f"{amount} points, whatever its size"
            case "multiply":
                return f"points times {amount}"
            case "divide_round_up":
                return f"points divided by {amount}, rounded up"
            case "no_majority":
                return "everyone with a meeple on it scores"


class SetUp(Struct, frozen=True):
    """Which sets are mixed, and how many tiles of each type are kept."""

    sets: tuple[int, ...]
    sizes: dict[FeatureType, int]


class _Data(Struct):
    set_ups: dict[str, SetUp]
    scoring_tiles: list[ScoringTile]


_DATA = msgspec.json.decode(component_data("surveyors.json"), type=_Data)

SET_UPS = _DATA.set_ups
SCORING_TILES = {tile.id: tile for tile in _DATA.scoring_tiles}


@cache
def shown(name: str, buildings: bool) -> ScoringTileView:
    tile = SCORING_TILES[name]
    return ScoringTileView(tile.id, tile.name, tile.effect(buildings))


def candidates(set_up: str, feature: FeatureType, leave_out: Collection[str]) -> list[str]:
    """The ids from which one type's ring is drawn."""
    return [
        tile.id
        for tile in SCORING_TILES.values()
        if tile.feature == feature and tile.set in SET_UPS[set_up].sets and tile.id not in leave_out
    ]


def ring_size(set_up: str, feature: FeatureType, leave_out: Collection[str]) -> int:
    return min(SET_UPS[set_up].sizes[feature], len(candidates(set_up, feature, leave_out)))
