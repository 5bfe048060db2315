"""Finding an opponent, playing again, and saying no."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from litestar import Response, post
from litestar.openapi import ResponseSpec
from msgspec import Struct

from turnlog import NoReply, Refusal, Reply, Unavailable, load_game
from turnlog.members import Seek, Sender, rematch
from turnlog.protocol import Abort, AnyView, BadSignature, Create, Leave, Name
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import parameters as p
from turnlog_gateway.web.routes.commands import Sending, command_id, relay
from turnlog_gateway.web.routes.parameters import MATCH
from turnlog_gateway.web.routes.responses import Json


class Asking(Struct, forbid_unknown_fields=True):
    """With `join: false` you get the lobby, and join it yourself with entropy for the deal. With
    `create: false` you open it yourself too, if there is none yet, and so can sign that."""

    id: Name | None = None
    player: Name | None = None
    join: bool = True
    create: bool = True


class Seeking(Seek):
    """Seeks meet if `options`, `clock` and `seats` agree. `expires_in` is in seconds. With
    `join: false` you get the lobby, and join it yourself with entropy for the deal. With
    `create: false` you open it yourself too, if there is none yet, and so can sign that."""

    id: Name | None = None
    player: Name | None = None
    join: bool = True
    create: bool = True


class Unopened(Struct):
    """Send `command` to that match, and then ask again, even if another player was quicker."""

    game: str
    match_id: str
    command: Any


_UNOPENED = {
    202: ResponseSpec(Unopened, False, "With `create: false`: the lobby is yours to open.")
}


@post(
    "/v1/{game:str}/seeks",
    summary="Play whoever wants the same game and clock",
    takes=Seeking,
    responses=_UNOPENED,
    needs="player",
    status_code=200,
    cost=Cost.COMMAND,
)
async def seek_match(
    request: Request, game: p.GameName, key: p.IdempotencyKey = None
) -> Response[AnyView]:
    request.caller.require_token()
    rules, body, seeks = load_game(game), await request.read(Seeking), request.gateway.seeks
    return await _seat(request, body, key, lambda sender: seeks.seek(sender, rules, body))


@post(
    MATCH + "/rematch",
    summary="Ask for a rematch, or accept one",
    takes=Asking,
    responses=_UNOPENED,
    needs="player",
    status_code=200,
    cost=Cost.COMMAND,
)
async def ask_for_rematch(
    request: Request, game: p.GameName, match_id: p.MatchId, key: p.IdempotencyKey = None
) -> Response[AnyView]:
    request.caller.require_token()
    rules, body = load_game(game), await request.read(Asking)
    return await _seat(request, body, key, lambda sender: rematch(sender, rules, match_id))


@post(
    MATCH + "/decline",
    summary="Decline a reserved seat, which calls the match off",
    takes=Sending,
    needs="player",
    status_code=200,
    cost=Cost.COMMAND,
)
async def decline_match(
    request: Request, game: p.GameName, match_id: p.MatchId, key: p.IdempotencyKey = None
) -> Response[Reply]:
    request.caller.require_token()
    name, body = load_game(game).name, await request.read(Sending)
    return await relay(request, name, match_id, Leave(decline=True), body, key)


@post(
    MATCH + "/abort",
    summary="Call off your own lobby or seek",
    takes=Sending,
    needs="any",
    status_code=200,
    cost=Cost.COMMAND,
)
async def abort_match(
    request: Request, game: p.GameName, match_id: p.MatchId, key: p.IdempotencyKey = None
) -> Response[Reply]:
    request.caller.require_token()
    name, body = load_game(game).name, await request.read(Sending)
    return await relay(request, name, match_id, Abort(), body, key)


class _LeftToPlayer(Exception):
    def __init__(self, lobby: Unopened) -> None:
        self.lobby = lobby


@dataclass
class _Sender(Sender):
    creates: bool
    joins: bool
    sent: bool = False

    async def create(self, game: str, match_id: str, create: Create) -> Reply:
        if not self.creates:
            raise _LeftToPlayer(Unopened(game, match_id, create))
        self.sent = True
        return await super().create(game, match_id, create)

    async def join(self, game: str, match_id: str) -> Reply | None:
        if not self.joins:
            return None
        self.sent = True
        return await super().join(game, match_id)


async def _seat(
    request: Request,
    body: Asking | Seeking,
    key: str | None,
    seat: Callable[[Sender], Awaitable[AnyView]],
) -> Response[Any]:
    gateway, player = request.gateway, request.caller.speaks_for(body.player)
    if player is None:
        raise Refusal("not_a_player", "An operator has no seat. Name a `player`.")
    sender = _Sender(gateway.client, player, command_id(body.id, key), body.create, body.join)
    sender.via = request.caller.via(player)
    try:
        async with asyncio.timeout(gateway.limits.reply_seconds):
            return Json(await seat(sender))
    except _LeftToPlayer as left:
        return Json(left.lobby, status_code=202)
    except Refusal as refusal:
        if refusal.code != "bad_signature":
            raise
        raise BadSignature(
            "Your seat has a key, and the gateway cannot sign for you. Ask with `create: false` "
            "and `join: false`, and sign both commands yourself."
        ) from None
    except (TimeoutError, Unavailable, asyncio.CancelledError) as error:
        if isinstance(error, Unavailable) and not isinstance(error, NoReply):
            gateway.warnings.warn(error)
        if not sender.sent:
            raise Unavailable("No seat could be looked for.") from None
        raise Refusal(
            "unknown_outcome",
            "No reply came, so you may have a seat or not. "
            f"To find out, send this again with the id {sender.id}.",
        ) from None


ROUTES = [seek_match, ask_for_rematch, decline_match, abort_match]
