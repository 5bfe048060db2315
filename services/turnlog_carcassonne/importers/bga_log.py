"""The layout of a Board Game Arena log: packets of notifications, each with a type and args."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

PlayerId = int | str
Score = Annotated[int, Meta(ge=-(10**6), le=10**6)]

_WRAPPERS = ("data", "logs", "gamelogs", "g_gamelogs")
_DEEPEST = 8


class PlayTile(Struct):
    player_id: PlayerId
    type: int
    x: int
    y: int
    ori: Annotated[int, Meta(ge=1, le=4)]
    id: int | None = None


class PlayPartisan(Struct):
    pos: int
    x: int | None = None
    y: int | None = None
    target: str | None = None
    ptype: str | None = None


class CantPlay(Struct):
    tile_id: int


class WinPoints(Struct):
    player_id: PlayerId
    score: Score


class DeckSize(Struct):
    deck_size: int


class StateChange(Struct):
    id: int | None = None
    active_player: PlayerId | None = None
    args: Any = None
    reflexion: Any = None


class Standing(Struct):
    player: PlayerId
    score: Score | None = None
    name: str | None = None
    rank: int | None = None
    concede: int | bool | None = None
    zombie: int | bool | None = None


class GameOver(Struct):
    result: list[Standing] = []


def notifications(document: Any) -> Iterator[tuple[str, Any]]:
    """Each (type, args) in order and once, from a replay page, the archive or bare packets."""
    seen = set()
    for notification in _unwrapped(document, _DEEPEST):
        args = notification["args"]
        if isinstance(uid := notification.get("uid"), str) and uid:
            # A packet can be sent again, or to each player's own channel.
            if (key := (uid, notification["type"], repr(args))) in seen:
                continue
            seen.add(key)
        yield notification["type"], args[0] if isinstance(args, list) and args else args


def _unwrapped(node: Any, depth: int) -> Iterator[dict[str, Any]]:
    if not depth:
        return
    if isinstance(node, list):
        for item in node:
            yield from _unwrapped(item, depth - 1)
    elif isinstance(node, dict):
        if isinstance(node.get("type"), str) and "args" in node:
            yield node
        else:
            inner = next((node[key] for key in _WRAPPERS if key in node), None)
            yield from _unwrapped(inner, depth - 1)
