"""A JCloisterZone game's set-up as our options, or the reason why we cannot play it."""

import re
from typing import Any

from msgspec import Struct

from turnlog import Unreadable
from turnlog_carcassonne.importers.reading import lacking, quoted, typed
from turnlog_carcassonne.table import MEEPLES_EACH

_START = ("BA/RCr", 0, 0)
# Without the abbot, a garden is only a picture.
_BASE_ELEMENTS = ("small-follower", "farmers", "garden")

# Each expansion's tile set, and then the elements that can be switched on without its tiles.
_EXPANSIONS = {
    "Inns & Cathedrals": "inns-and-cathedrals big-follower inn cathedral",
    "Traders & Builders": "traders-and-builders builder pig traders",
    "The Princess & the Dragon": "princess-and-dragon dragon fairy princess portal",
    "Abbey & Mayor": "abbey-and-mayor abbey mayor wagon barn",
    "Bridges, Castles & Bazaars": "bridges-castles-and-bazaars bridge castle bazaar",
    "Hills & Sheep": "hills-and-sheep shepherd hill vineyard",
    "King & Robber": "king-and-robber king robber",
    "The Count": "count",
    "The Tower": "tower",
    "The River": "river",
    "The Abbot": "abbot",
    "The Phantom": "phantom",
}
_NAMES = {key: name for name, keys in _EXPANSIONS.items() for key in keys.split()}


class StartTile(Struct):
    tile: str
    x: int = 0
    y: int = 0
    rotation: int | str = 0


class SetUp(Struct):
    sets: dict[str, int] = {}
    elements: dict[str, Any] = {}
    rules: dict[str, Any] | None = None
    start: list[StartTile] | None = None
    tiles: dict[str, Any] | None = None


def options_of(setup: SetUp) -> dict[str, Any]:
    used = [key for key, count in setup.sets.items() if count]
    foreign = [key for key in used if _stem(key) != "basic"]
    foreign += [key for key, on in setup.elements.items() if on and key not in _BASE_ELEMENTS]
    if foreign:
        raise lacking(_named(foreign))
    if sum(setup.sets.values()) > 1 or setup.tiles:
        raise Unreadable("This game does not use exactly the 72 base tiles, as turnlog does.")
    meeples = setup.elements.get("small-follower", MEEPLES_EACH)
    if typed(meeples, int, "The number of meeples") != MEEPLES_EACH:
        raise Unreadable(f"This game does not give each player {MEEPLES_EACH} meeples.")
    for start in setup.start or ():
        if (start.tile, start.x, start.y) != _START or str(start.rotation) not in ("0", "R0"):
            raise Unreadable(
                f"This game starts with {quoted(start.tile)} at {start.x},{start.y}; turnlog "
                "starts with BA/RCr at 0,0, not turned."
            )
    tiny_city = (setup.rules or {}).get("tiny-city-scoring", 4)
    return {"two_tile_city": typed(tiny_city, int, "The rule tiny-city-scoring")}


def _stem(key: str) -> str:
    """A set's id without its number and edition: "river/1:2" is "river"."""
    return re.split("[:/]", key)[0]


def _named(keys: list[str]) -> list[str]:
    """Each expansion once, with the first key that calls for it."""
    found: dict[str, str] = {}
    for key in keys:
        name = _NAMES.get(_stem(key))
        found.setdefault(name or key, f"{name} ({quoted(key)})" if name else quoted(key))
    return list(found.values())
