"""Sending commands. The gateway names the player and the reply stream itself."""

import asyncio
import uuid
from typing import Any

import msgspec
from litestar import Response, post
from msgspec import Struct

from turnlog import Malformed, NoReply, Refusal, Reply, Unavailable, load_game
from turnlog.log import digest
from turnlog.members import SIGNED_UP
from turnlog.protocol import (
    TOURNAMENTS,
    Error,
    Include,
    Join,
    Name,
    PublicKey,
    Signed,
    Slug,
    TimeControl,
    Version,
    check_name,
)
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.errors import error_of
from turnlog_gateway.web.failures import headers_of, status_of
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import parameters as p
from turnlog_gateway.web.routes.parameters import MATCH
from turnlog_gateway.web.routes.responses import Json


class Sending(Struct, kw_only=True, forbid_unknown_fields=True):
    id: Name | None = None
    player: Name | None = None
    include: tuple[Include, ...] = ()
    expect_version: Version | None = None
    signed: Signed | None = None


class Envelope(Sending):
    """The bus's command. `id` defaults to the `Idempotency-Key`, or else to a new one. Only an
    operator's token may name another `player`. `reply_to` is ignored."""

    command: dict[str, Any]
    match_id: Slug | None = None
    reply_to: Slug | None = None
    ref: Version | None = None


class NewMatch(Sending):
    """The fields of `create`. Without a `match_id` the gateway makes one up."""

    match_id: Slug | None = None
    players: list[Name] = []
    seats: int | None = None
    check_in: int | None = None
    options: dict[str, Any] = {}
    deal: dict[str, Any] | None = None
    clock: TimeControl | None = None
    labels: dict[str, str] = {}
    keys: list[PublicKey | None] | msgspec.UnsetType = msgspec.UNSET


class Joining(Sending):
    """Read `commitment` in the view, and only then make `entropy`. The gateway adds none: it is
    the server, and so could not make a deal any fairer."""

    entropy: str | None = None
    commitment: str | None = None


class Moving(Sending):
    """`move` is one of the legal moves, or text in the game's notation."""

    move: dict[str, Any] | str


@post(
    MATCH + "/commands",
    summary="Send any command",
    takes=Envelope,
    needs="any",
    status_code=200,
    cost=Cost.COMMAND,
)
async def send_command(
    request: Request, game: p.GameName, match_id: p.MatchId, key: p.IdempotencyKey = None
) -> Response[Reply]:
    return await relay_envelope(request, load_game(game).name, match_id, key)


@post(
    "/v1/{game:str}/matches",
    summary="Create a match",
    takes=NewMatch,
    needs="any",
    cost=Cost.COMMAND,
)
async def create_match(
    request: Request, game: p.GameName, key: p.IdempotencyKey = None
) -> Response[Reply]:
    request.caller.require_token()
    name, body = load_game(game).name, await request.read(NewMatch)
    if body.signed and body.match_id is None:
        raise Malformed("A signed `create` needs the `match_id` that its signature covers.")
    body.id = command_id(body.id, key)
    # Derived, so that sending the same id again finds the same match.
    made_up = digest(msgspec.json.encode([request.caller.speaks_for(body.player), body.id]))[:12]
    match_id = made_up if body.match_id is None else body.match_id
    fields = msgspec.to_builtins(body)
    own = (*Sending.__struct_fields__, "match_id")
    create = {"type": "create"} | {field: fields[field] for field in fields if field not in own}
    response = await relay(request, name, match_id, create, body, None)
    if response.content.ok:
        response.status_code = 201
        response.headers["location"] = f"/v1/{name}/matches/{match_id}"
    return response


@post(
    MATCH + "/join",
    summary="Join or check in",
    takes=Joining,
    needs="player",
    status_code=200,
    cost=Cost.COMMAND,
)
async def join_match(
    request: Request, game: p.GameName, match_id: p.MatchId, key: p.IdempotencyKey = None
) -> Response[Reply]:
    request.caller.require_token()
    name, body = load_game(game).name, await request.read(Joining)
    return await relay(request, name, match_id, Join(body.entropy, body.commitment), body, key)


@post(
    MATCH + "/moves",
    summary="Make a move",
    takes=Moving,
    needs="player",
    status_code=200,
    cost=Cost.COMMAND,
)
async def make_move(
    request: Request, game: p.GameName, match_id: p.MatchId, key: p.IdempotencyKey = None
) -> Response[Reply]:
    request.caller.require_token()
    name, body = load_game(game).name, await request.read(Moving)
    move = {"type": "say", "text": body.move} if isinstance(body.move, str) else body.move
    return await relay(request, name, match_id, move, body, key)


async def relay_envelope(
    request: Request, game: str, match_id: str, key: str | None
) -> Response[Reply]:
    request.caller.require_token()
    body = await request.read(Envelope)
    if body.match_id not in (None, match_id):
        raise Malformed("`match_id` differs from the one in the path.")
    if game == TOURNAMENTS and body.command.get("type") == "sign_up":
        await _name_entrant(request, body)
    response = await relay(request, game, match_id, body.command, body, key)
    response.content.ref = body.ref
    return response


async def _name_entrant(request: Request, body: Envelope) -> None:
    """A member enters under their display name, or at least under nobody else's."""
    gateway, player = request.gateway, request.caller.speaks_for(body.player)
    directory, name = gateway.club.directory, body.command.get("name")
    if player is not None and name is None:
        # A signature covers the command as it came.
        if body.signed is None and (names := await gateway.read(directory.names([player]))):
            body.command["name"] = names[player]
    elif isinstance(name, str) and not request.caller.is_operator:
        check_name("name", name)
        if await gateway.read(directory.find(name)) not in (None, player):
            raise Refusal("name_taken", f"“{name}” could pass for another member.")
        # Whoever has an id from the operator has always been free to enter under any name.
        if player is not None and player.startswith(SIGNED_UP):
            await gateway.read(directory.check_alias(player, name))


async def relay(
    request: Request,
    game: str,
    match_id: str,
    command: Any,
    body: Sending,
    key: str | None,
) -> Response[Reply]:
    player, id = request.caller.speaks_for(body.player), command_id(body.id, key)
    try:
        reply = await request.gateway.client.send(
            game,
            match_id,
            command,
            player=player,
            id=id,
            expect_version=body.expect_version,
            include=body.include,
            signed=body.signed,
            via=request.caller.via(player),
            encoded=True,
        )
    except (NoReply, asyncio.CancelledError):  # The gateway cancels it when it stops.
        unknown = (
            "No reply came, so the outcome is unknown: the command may still be played. "
            f"To find out, send it again with the id {id}."
        )
        reply = Reply(id, game, match_id, player, False, error=Error("unknown_outcome", unknown))
    except Unavailable as error:
        request.gateway.warnings.warn(error)
        reply = Reply(id, game, match_id, player, False, error=error_of(error))
    status = status_of(reply.error.code) if reply.error else 200
    return Json(reply, status_code=status, headers=headers_of(status))


def command_id(id: str | None, key: str | None) -> str:
    if key is None:
        return str(uuid.uuid4()) if id is None else id
    check_name("Idempotency-Key", key)
    if id not in (None, key):
        raise Malformed("`id` and `Idempotency-Key` differ; give one of them.")
    return key


ROUTES = [send_command, create_match, join_match, make_move]
