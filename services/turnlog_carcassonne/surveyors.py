"""The scoring tiles of The Land Surveyors and The Land Surveyors 2. Their effects are data."""

from collections.abc import Collection
from typing import Literal

import msgspec
from msgspec import Struct

from turnlog_carcassonne.tiles import FeatureType, component_data
from turnlog_carcassonne.view import ScoringTileView

SURVEYED: tuple[FeatureType, ...] = ("city", "road", "monastery")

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

    def applied_to(self, value: int, count: int) -> int:
        """The points for a feature of this ordinary value, which has `count` of `per`."""
        match self.op:
            case "add":
                return value + self.amount
            case "add_per":
                return value + self.amount * count
            case "set":
                return self.amount
            case "multiply":
                return value * self.amount
            case "divide_round_up":
                return -(-value // self.amount)
            case "no_majority":
                return value

    @property
    def effect(self) -> str:
        match self.op:
            case "add":
                return f"{self.amount:+} points"
            case "add_per":
                return f"{self.amount:+} for each {_COUNTED_IN_WORDS[self.per]}"
            case "set":
                return f"{self.amount} points, whatever its size"
            case "multiply":
                return f"points times {self.amount}"
            case "divide_round_up":
                return f"points divided by {self.amount}, rounded up"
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
SHOWN = {tile.id: ScoringTileView(tile.id, tile.name, tile.effect) for tile in _DATA.scoring_tiles}


def candidates(set_up: str, feature: FeatureType, leave_out: Collection[str]) -> list[str]:
    """The ids from which one type's ring is drawn."""
    return [
        tile.id
        for tile in SCORING_TILES.values()
        if tile.feature == feature and tile.set in SET_UPS[set_up].sets and tile.id not in leave_out
    ]


def ring_size(set_up: str, feature: FeatureType, leave_out: Collection[str]) -> int:
    return min(SET_UPS[set_up].sizes[feature], len(candidates(set_up, feature, leave_out)))
