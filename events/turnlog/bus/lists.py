"""Pages of the lists of matches, merged from each game's partitions."""

import asyncio
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from turnlog.bus.connection import Bus, is_wrong_type
from turnlog.bus.keys import Partition
from turnlog.protocol import (
    ENDED,
    JSON_ERRORS,
    STATUSES,
    TOURNAMENTS,
    ClockView,
    Malformed,
    Status,
    TimeControl,
    is_slug,
)

MAX_PAGE = 1000
_VIEWS_AT_ONCE = 50

_Place = tuple[int, str, str]
"""In a list: when a match was created, its game and its id."""


class Summary(Struct):
    """A match in a list."""

    game: str
    match_id: str
    status: Status
    version: int
    players: list[str]
    to_move: str | None
    scores: list[int]
    winners: list[str]
    seats: int = 0
    labels: dict[str, str] = {}
    awaiting: list[str] = []
    imported_from: str | None = None
    created_at: int = 0
    title: str | UnsetType = UNSET
    """A tournament's, if it has one."""
    paused: bool | UnsetType = UNSET
    options: dict[str, Any] | UnsetType = UNSET
    time_control: TimeControl | UnsetType = UNSET
    deadline: int | UnsetType = UNSET
    """When the lobby lapses, or the player to move runs out of time."""

    names: dict[str, str] | UnsetType = UNSET
    """Display names by player id, in the lists of the gateway and the command line."""


class _Stored(Summary):
    """A stored view, as far as a summary needs it."""

    clock: ClockView | None = None
    table: msgspec.Raw = msgspec.Raw(b"null")


class _Title(Struct):
    title: str = ""


class _Tournament(Struct):
    settings: _Title


class Page(Struct):
    """Pass `next` as `after` for the following page. It is None on the last."""

    matches: list[Summary]
    next: str | None
    archived: bool | UnsetType = UNSET
    """True on the last page, if it may lack ended matches since some of these games' have been
    archived. History's results have them."""


async def read_page(
    bus: Bus,
    games: str | Iterable[str],
    status: Status | Iterable[Status] | None,
    player: str | None,
    limit: int,
    after: str | None,
) -> Page:
    if not 1 <= limit <= MAX_PAGE:
        raise Malformed(f"`limit` must be from 1 to {MAX_PAGE}.")
    statuses = [status] if isinstance(status, str) else list(dict.fromkeys(status or STATUSES))
    if not set(statuses) <= set(STATUSES):
        raise Malformed(f"`status` must be one of {', '.join(STATUSES)}.")
    start = _read_cursor(after)
    partitions = [
        partition
        for game in ([games] if isinstance(games, str) else games)
        for partition in await bus.known_partitions(game)
    ]
    with bus.errors():
        found = await asyncio.gather(
            *(_listed(bus, each, statuses, player, start, limit + 1) for each in partitions)
        )
        homes = {
            place: home for home, places in zip(partitions, found, strict=True) for place in places
        }
        places = sorted(homes, reverse=True)[: limit + 1]
        shown, summaries = places[:limit], []
        for at in range(0, len(shown), _VIEWS_AT_ONCE):
            summaries += await _summaries(bus, homes, shown[at : at + _VIEWS_AT_ONCE])
    if len(places) > limit:
        return Page(summaries, ":".join(map(str, places[limit - 1])))
    lacking = not ENDED.isdisjoint(statuses) and await _any_archived(bus, partitions)
    return Page(summaries, None, lacking or UNSET)


async def _any_archived(bus: Bus, partitions: list[Partition]) -> bool:
    pipeline = bus.redis.pipeline(transaction=False)
    for partition in partitions:
        pipeline.exists(partition.archived)
    with bus.errors():
        return any(await pipeline.execute())


async def _summaries(
    bus: Bus, homes: dict[_Place, Partition], places: list[_Place]
) -> list[Summary]:
    pipeline = bus.redis.pipeline()
    for place in places:
        pipeline.get(homes[place].view(place[2]))
    views = await pipeline.execute(raise_on_error=False)
    found = (_summary(view, place[0]) for place, view in zip(places, views, strict=True))
    return [summary for summary in found if summary]


async def _listed(
    bus: Bus,
    partition: Partition,
    statuses: list[Any],
    player: str | None,
    start: _Place | None,
    count: int,
) -> list[_Place]:
    pipeline = bus.redis.pipeline()
    for status in statuses:
        key = partition.matches(status, player)
        if start:
            pipeline.zrangebyscore(key, start[0], start[0], withscores=True)
        newest = f"({start[0]}" if start else "+inf"
        pipeline.zrevrangebyscore(key, newest, "-inf", 0, count, withscores=True)
    places = []
    for members in await pipeline.execute(raise_on_error=False):
        if not is_wrong_type(members):
            places += [(int(at), partition.game, name.decode()) for name, at in members]
    return [place for place in places if start is None or place < start]


def _read_cursor(after: str | None) -> _Place | None:
    if after is None:
        return None
    at, _, rest = after.partition(":")
    game, _, match_id = rest.partition(":")
    if not (at.isascii() and at.isdigit() and len(at) < 17 and is_slug(match_id)):
        raise Malformed("`after` must be the `next` of an earlier page.")
    return int(at), game, match_id


def _summary(view: Any, created_at: int) -> Summary | None:
    try:
        if view is None or is_wrong_type(view):
            return None
        stored = msgspec.json.decode(view, type=_Stored)
        if stored.game == TOURNAMENTS:
            tournament = msgspec.json.decode(stored.table, type=_Tournament)
            stored.title = tournament.settings.title or UNSET
    except JSON_ERRORS:
        return None
    if stored.status == "playing" and stored.clock and stored.clock.paused:
        stored.paused = True
    if stored.clock and stored.clock.deadline:
        stored.deadline = stored.clock.deadline
    stored.created_at = created_at
    return Summary(*(getattr(stored, field) for field in Summary.__struct_fields__))
