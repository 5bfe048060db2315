"""Reading and running tournaments."""

import msgspec
from litestar import Response, get, post
from litestar.types import ASGIApp

from turnlog.bus import Page
from turnlog.protocol import TOURNAMENTS, AnyView, Refusal, Reply
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.views.live_matches import LiveMatch, live_in
from turnlog_gateway.visibility import fingerprint
from turnlog_gateway.web.download import LINES, Part, download
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import parameters as p
from turnlog_gateway.web.routes.commands import Envelope, relay_envelope
from turnlog_gateway.web.routes.streams import EVENTS, follow

TOURNAMENT = "/v1/tournaments/{match_id:str}"


class TournamentEnvelope(Envelope):
    """The bus's command, for a tournament."""


@get("/v1/tournaments", summary="List tournaments, the newest first", cost=Cost.LIST)
async def list_tournaments(
    request: Request,
    status: p.Statuses = None,
    player: p.Seated = None,
    limit: p.PageSize = 50,
    after: p.Cursor = None,
) -> Page:
    gateway = request.gateway
    return await gateway.listed(TOURNAMENTS, status=status, player=player, limit=limit, after=after)


@get(
    TOURNAMENT, summary="View a tournament: entrants, rounds, standings and rulings", cost=Cost.READ
)
async def view_tournament(request: Request, match_id: p.MatchId) -> AnyView:
    return await _view(request, match_id)


@get(
    TOURNAMENT + "/live",
    summary="Say how the matches that the tournament waits for stand",
    cost=Cost.LIST,
)
async def live_matches(request: Request, match_id: p.MatchId) -> list[LiveMatch]:
    gateway = request.gateway
    return await gateway.read(live_in(gateway.client, await _view(request, match_id)))


@post(
    TOURNAMENT + "/commands",
    summary="Send a tournament a command",
    takes=TournamentEnvelope,
    needs="any",
    status_code=200,
    cost=Cost.COMMAND,
)
async def send_tournament_command(
    request: Request, match_id: p.MatchId, key: p.IdempotencyKey = None
) -> Response[Reply]:
    return await relay_envelope(request, TOURNAMENTS, match_id, key)


@get(TOURNAMENT + "/events", summary="Follow a tournament's records", opt=EVENTS)
async def tournament_events(
    request: Request, match_id: p.MatchId, last_id: p.LastEventId = None, after: p.AfterId = None
) -> ASGIApp:
    return await follow(request, TOURNAMENTS, match_id, last_id or after)


@get(
    TOURNAMENT + "/log",
    summary="Download the tournament's own log",
    media=LINES,
    cost=Cost.DOWNLOAD,
)
async def tournament_log(request: Request, match_id: p.MatchId) -> ASGIApp:
    name = f"{TOURNAMENTS}-{match_id}.jsonl"
    return await download(request, name, [(TOURNAMENTS, match_id, None)])


@get(
    TOURNAMENT + "/bundle",
    summary="Download the tournament with all its matches",
    media=LINES,
    cost=Cost.DOWNLOAD,
)
async def tournament_bundle(request: Request, match_id: p.MatchId) -> ASGIApp:
    gateway = request.gateway
    if (bundler := gateway.bundler) is None:
        raise Refusal("not_found", "This gateway offers no bundles.")
    async with request.turn():
        key = fingerprint(await _view(request, match_id)), bundler
    job = gateway.slow_jobs, bundler, gateway.client.bus.settings, match_id
    parts = msgspec.json.decode(await gateway.made(request.caller, key, *job), type=list[Part])
    return await download(request, f"{match_id}.bundle.jsonl", parts)


async def _view(request: Request, match_id: str) -> AnyView:
    """Its table grows with the field, so it stays JSON."""
    gateway = request.gateway
    return await gateway.read(gateway.client.public_view(TOURNAMENTS, match_id, encoded=True))


ROUTES = [
    *(list_tournaments, view_tournament, live_matches, send_tournament_command),
    *(tournament_events, tournament_log, tournament_bundle),
]
