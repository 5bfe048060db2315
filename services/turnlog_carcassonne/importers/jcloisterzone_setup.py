"""A JCloisterZone game's set-up as our options, or the reason why we cannot play it."""

import re
from typing import Any

from msgspec import Struct

from turnlog import Unreadable
from turnlog_carcassonne.importers.reading import lacking, quoted, typed
from turnlog_carcassonne.options import MEEPLES_EACH

_START, _SPRING = "BA/RCr", "RI/s"
_QUARTER_TURNS = {"0": 0, "90": 1, "180": 2, "270": 3}
_OUR_SETS = ("basic", "river/1", "inns-and-cathedrals")
# A game with fewer figures than ours has only moves that we allow, and scores the same.
_OUR_ELEMENTS = ("small-follower", "farmers", "garden", "abbot", "big-follower", "inn", "cathedral")

# Each expansion's tile set, and then the elements that can be switched on without its tiles.
_EXPANSIONS = {
    "Traders & Builders": "traders-and-builders builder pig traders",
    "The Princess & the Dragon": "princess-and-dragon dragon fairy princess portal",
    "Abbey & Mayor": "abbey-and-mayor abbey mayor wagon barn",
    "Bridges, Castles & Bazaars": "bridges-castles-and-bazaars bridge castle bazaar",
    "Hills & Sheep": "hills-and-sheep shepherd hill vineyard",
    "King & Robber": "king-and-robber king robber",
    "The Count": "count",
    "The Tower": "tower",
    "The River II": "river",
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
    sets = [key.partition(":")[0] for key, count in setup.sets.items() if count]
    foreign = [key for key in sets if key not in _OUR_SETS]
    foreign += [key for key, on in setup.elements.items() if on and key not in _OUR_ELEMENTS]
    if foreign:
        raise lacking(_named(foreign))
    if sum(setup.sets.values()) > len(set(sets)) or (sets and "basic" not in sets) or setup.tiles:
        raise Unreadable(
            "This game does not use exactly the 72 base tiles and one set of each expansion, "
            "as turnlog does."
        )
    meeples = setup.elements.get("small-follower", MEEPLES_EACH)
    if typed(meeples, int, "The number of meeples") != MEEPLES_EACH:
        raise Unreadable(f"This game does not give each player {MEEPLES_EACH} meeples.")
    chosen = {
        "river": "river/1" in sets,
        "abbot": _has_one(setup, "abbot", "abbot"),
        "inns_and_cathedrals": "inns-and-cathedrals" in sets,
    }
    if _has_one(setup, "big-follower", "large meeple") and not chosen["inns_and_cathedrals"]:
        raise Unreadable(
            "This game has the large meeple without the tiles of Inns & Cathedrals. "
            "turnlog plays them only together."
        )
    _check_start(setup, _SPRING if chosen["river"] else _START)
    tiny_city = (setup.rules or {}).get("tiny-city-scoring", 4)
    options: dict[str, Any] = {"two_tile_city": typed(tiny_city, int, "The rule tiny-city-scoring")}
    if any(chosen.values()):
        options["expansions"] = [name for name, on in chosen.items() if on]
    return options


def map_turns(setup: SetUp) -> int:
    """The quarter turns that bring their map to ours. Unturned, their spring flows east."""
    if not any(count and key.startswith("river/") for key, count in setup.sets.items()):
        return 0
    return (1 - quarter_turns(setup.start[0].rotation if setup.start else 0, "The spring")) % 4


def quarter_turns(rotation: int | str, what: str) -> int:
    turns = _QUARTER_TURNS.get(str(rotation).removeprefix("R"))
    if turns is None:
        raise Unreadable(
            f"{what} has the rotation {quoted(str(rotation))}, not R0, R90, R180 or R270."
        )
    return turns


def _has_one(setup: SetUp, element: str, figure: str) -> bool:
    given = setup.elements.get(element) or 0
    count = 1 if given is True else typed(given, int, f"The number of {figure}s")
    if count not in (0, 1):
        raise Unreadable(f"This game gives each player {count} {figure}s; turnlog gives one.")
    return count == 1


def _check_start(setup: SetUp, ours: str) -> None:
    for start in setup.start or ():
        turned = ours == _START and str(start.rotation) not in ("0", "R0")
        if (start.tile, start.x, start.y) != (ours, 0, 0) or turned:
            raise Unreadable(
                f"This game starts with {quoted(start.tile)} at {start.x},{start.y}; turnlog "
                f"starts with {ours} at 0,0, not turned."
            )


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
