"""Streams of server-sent events. They carry only what is public."""

from contextlib import aclosing
from functools import partial
from typing import Annotated

from litestar import get
from litestar.params import QueryParameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp

from turnlog import Malformed, Refusal, load_game
from turnlog.protocol import ENDED, TOURNAMENTS, is_slug
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.streams.position import Position, position_now, read_position, write_position
from turnlog_gateway.streams.sse import Source, bookmark, event
from turnlog_gateway.streams.turn_stream import TurnStream
from turnlog_gateway.streams.versions import pulse, versions_of
from turnlog_gateway.web.event_stream import EventStream
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import parameters as p
from turnlog_gateway.web.routes.parameters import MATCH

EVENTS = {"media": "text/event-stream", "uncompressed": True, "cost": Cost.STREAM}

Followed = Annotated[
    list[str],
    QueryParameter(max_items=100, description="`<game>/<match_id>` or `tournaments/<id>`."),
]


@get(
    MATCH + "/events", summary="Follow a match's records; an event's id is its version", opt=EVENTS
)
async def match_events(
    request: Request,
    game: p.GameName,
    match_id: p.MatchId,
    last_id: p.LastEventId = None,
    after: p.AfterId = None,
) -> ASGIApp:
    return await follow(request, load_game(game).name, match_id, last_id or after)


@get("/v1/feed", summary="Follow every record, from now or from an id", opt=EVENTS)
async def feed(
    request: Request, game: p.Games = None, last_id: p.LastEventId = None, after: p.AfterId = None
) -> ASGIApp:
    gateway = request.gateway
    games = [
        name if name == TOURNAMENTS else load_game(name).name for name in game or gateway.games
    ]
    position = await gateway.read(position_now(gateway.client, list(dict.fromkeys(games))))
    if resumed := last_id or after:
        position = read_position(resumed, position)
    sources = (_feed(request, name, position) for name in position)
    return EventStream(request, *sources, first=bookmark(write_position(position)))


@get("/v1/feed/versions", summary="Learn when any of some matches moves on", opt=EVENTS)
async def versions(request: Request, of: Followed) -> ASGIApp:
    if not all(len(parts := each.split("/")) == 2 and all(map(is_slug, parts)) for each in of):
        raise Malformed("Each `of` must be `<game>/<match_id>` or `tournaments/<id>`.")
    client, ping = request.gateway.client, partial(request.gateway.pings.get, None)
    await ping()
    sources = (versions_of(client, each, request.turn) for each in dict.fromkeys(of))
    return EventStream(request, pulse(ping), *sources)


@get("/v1/turns", summary="Learn when the player is due", opt=EVENTS | {"needs": "player"})
async def turns(
    request: Request,
    player: p.Viewer = None,
    last_id: p.LastEventId = None,
    after: p.AfterId = None,
) -> ASGIApp:
    if (player := request.caller.speaks_for(player)) is None:
        raise Malformed("Name the `player` whose turns you want.")
    gateway, resumed = request.gateway, last_id or after
    # The id is sent back, so it must not be able to hold a line of its own.
    if not all(is_slug(part) for part in (resumed or "").partition("@")[2].split("/") if part):
        raise Malformed("`Last-Event-ID` or `after` must be an id from this stream.")
    now = await gateway.read(position_now(gateway.client, gateway.notifier.games))
    stream = TurnStream(gateway.notifier, player, now, resumed, request.turn)
    return EventStream(request, stream.events(), heartbeat=stream.heartbeat)


async def follow(request: Request, game: str, match_id: str, last_id: str | None) -> ASGIApp:
    if last_id and not (last_id.isascii() and last_id.isdigit() and len(last_id) < 17):
        raise Malformed("`Last-Event-ID` or `after` must be a version.")
    gateway, after = request.gateway, int(last_id or 0)
    view = await gateway.read(gateway.client.public_view(game, match_id, encoded=True))
    if after > view.version:
        raise Refusal("unknown_version", f"The match is only at version {view.version}.")
    if after == view.version and view.status in ENDED:
        # This is how a browser is told not to connect again.
        return ASGIResponse(status_code=204)
    return EventStream(request, _records(request, game, match_id, after))


async def _records(request: Request, game: str, match_id: str, after: int) -> Source:
    records = request.gateway.client.follow(game, match_id, after, each_read=request.turn)
    async with aclosing(records):
        async for record in records:
            yield event(record, record.version)


async def _feed(request: Request, game: str, position: Position) -> Source:
    entries = request.gateway.client.feed(game, position[game], each_read=request.turn)
    async with aclosing(entries):
        async for entry in entries:
            gap = {"type": "gap", "game": game, "partition": entry.partition}
            position[game][entry.partition] = entry.sequence
            record = event(entry.record, write_position(position))
            yield event(gap, name="gap") + record if entry.missed else record


ROUTES = [match_events, feed, versions, turns]
