"""Results, leaderboards and players' records, from history's database."""

import re
from functools import partial
from typing import Annotated
from urllib.parse import unquote_to_bytes

from litestar import get
from litestar.params import PathParameter, QueryParameter
from litestar.types import ASGIApp

from turnlog import Malformed, load_game
from turnlog.bus import Page
from turnlog.history import Leaderboard, PlayerRecord, RatingPage, ResultPage
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.streams.results import BEFORE_ALL
from turnlog_gateway.streams.sse import bookmark
from turnlog_gateway.web.event_stream import EventStream
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import parameters as p
from turnlog_gateway.web.routes.streams import EVENTS

_TIME = "`2026-03-01`, `2026-03-01T19:30Z`, or milliseconds since 1970."

OneGame = Annotated[str | None, QueryParameter(description="Default: every game.")]
Opponent = Annotated[str | None, QueryParameter(description="Only where `player` met them.")]
Tournament = Annotated[str | None, QueryParameter(description="Only this tournament's.")]
Labels = Annotated[list[str] | None, QueryParameter(description="`NAME:VALUE`. All must hold.")]
Since = Annotated[str | None, QueryParameter(description=_TIME)]
Until = Annotated[str | None, QueryParameter(description=f"{_TIME} A date takes in its day.")]
Versus = Annotated[str | None, QueryParameter(description="Count only the meetings with them.")]
Start = Annotated[
    str | None, QueryParameter(description="An event's id, or `now`. `Last-Event-ID` wins.")
]


@get("/v1/results", summary="List ended matches' results, the newest first", cost=Cost.HISTORY)
async def list_results(
    request: Request,
    game: OneGame = None,
    player: p.Seated = None,
    opponent: Opponent = None,
    tournament: Tournament = None,
    label: Labels = None,
    since: Since = None,
    until: Until = None,
    limit: p.PageSize = 50,
    after: p.Cursor = None,
) -> ResultPage:
    gateway = request.gateway
    question = gateway.history.results(
        game=None if game is None else load_game(game).name,
        player=player,
        opponent=opponent,
        tournament=tournament,
        label=label or (),
        since=since,
        until=until,
        limit=limit,
        after=after,
    )
    return await gateway.recall(question)


@get("/v1/results/events", summary="Follow results, from the first or from an id", opt=EVENTS)
async def follow_results(
    request: Request, last_id: p.LastEventId = None, after: Start = None
) -> ASGIApp:
    gateway, start = request.gateway, last_id or after or BEFORE_ALL
    if start == "now":
        latest = await gateway.recall(gateway.history.last_arrival())
        start = latest or BEFORE_ALL
    else:
        # So that a bad id, or a database that is down, gets a status.
        await gateway.recall(gateway.history.arrivals(start, limit=1))
    turn = partial(gateway.results_backlog.turn, request.caller.account)
    return EventStream(request, gateway.results.follow(start, turn), first=bookmark(start))


@get("/v1/results/tournaments", summary="List ended tournaments, archived too", cost=Cost.HISTORY)
async def past_tournaments(
    request: Request, limit: p.PageSize = 50, after: p.Cursor = None
) -> Page:
    gateway = request.gateway
    return await gateway.recall(gateway.history.tournaments(limit=limit, after=after))


@get("/v1/{game:str}/leaderboard", summary="List rated players, the best first", cost=Cost.HISTORY)
async def leaderboard(
    request: Request, game: p.GameName, limit: p.PageSize = 50, after: p.Cursor = None
) -> Leaderboard:
    gateway, name = request.gateway, load_game(game).name
    return await gateway.recall(gateway.history.leaderboard(name, limit=limit, after=after))


@get(
    "/v1/{game:str}/ratings",
    summary="List a player's rating after each rated match, the newest first",
    cost=Cost.HISTORY,
)
async def list_ratings(
    request: Request,
    game: p.GameName,
    player: Annotated[str, QueryParameter(description="The player's id.")],
    limit: p.PageSize = 200,
    after: p.Cursor = None,
) -> RatingPage:
    gateway, name = request.gateway, load_game(game).name
    return await gateway.recall(gateway.history.ratings(name, player, limit=limit, after=after))


@get("/v1/players/{player:path}", summary="View a player's record by game", cost=Cost.HISTORY)
async def view_player(
    request: Request,
    player: Annotated[str, PathParameter(description="The player's id, percent-encoded.")],
    versus: Versus = None,
) -> PlayerRecord:
    gateway = request.gateway
    return await gateway.recall(gateway.history.player(_id_in_path(request), versus=versus))


@get("/v1/players", summary="The same, also for the ids `.` and `..`", cost=Cost.HISTORY)
async def find_player(
    request: Request,
    player: Annotated[str | None, QueryParameter(description="The player's id.")] = None,
    versus: Versus = None,
) -> PlayerRecord:
    # The router also sends an id that is all slashes here.
    gateway, player = request.gateway, player or _id_in_path(request)
    return await gateway.recall(gateway.history.player(player, versus=versus))


def _id_in_path(request: Request) -> str:
    """As it was sent: the router drops slashes that are doubled, or at either end."""
    sent = re.sub(rb"^/+v1/+players/?", b"", unquote_to_bytes(request.scope["raw_path"]))
    try:
        return sent.decode()
    except UnicodeDecodeError:
        raise Malformed("`player` is not valid UTF-8.") from None


ROUTES = [
    *(list_results, follow_results, past_tournaments),
    *(leaderboard, list_ratings, view_player, find_player),
]
