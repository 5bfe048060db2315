"""Issuing and revoking tokens."""

from litestar import delete, get, post
from litestar.params import FromPath
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from turnlog.protocol import Name, Seconds
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.access.tokens import Grant, Issued, in_seconds
from turnlog_gateway.web.request import Request


class NewToken(Struct, forbid_unknown_fields=True):
    """Give either `player`, or `operator: true`. `label` is a note for the list. With
    `expires_in`, it is good for so many seconds."""

    player: Name | None = None
    operator: bool = False
    label: str = ""
    expires_in: Seconds | None = None


class Me(Grant, frozen=True):
    """`name` is the player's display name, if they have one. With `friends` they may invite
    newcomers to their lobbies."""

    name: str | UnsetType = UNSET
    friends: bool | UnsetType = UNSET


@get("/v1/me", summary="Say whom the token speaks for", needs="any", cost=Cost.READ)
async def who_am_i(request: Request) -> Me:
    gateway, grant = request.gateway, request.caller.require_token()
    if grant.player is None:
        return Me(**asdict(grant))
    names = await gateway.read(gateway.club.directory.names([grant.player]))
    friends = await gateway.read(gateway.club.hosts.has(grant.player))
    return Me(**asdict(grant), name=names.get(grant.player, UNSET), friends=friends or UNSET)


@get("/v1/me/tokens", summary="List your own tokens", needs="own", cost=Cost.LIST)
async def list_own_tokens(request: Request) -> list[Grant]:
    player, _ = request.caller.require_player()
    return await request.gateway.read(request.gateway.tokens.grants(player))


@delete(
    "/v1/me/tokens/{token_id:str}",
    summary="Revoke one of your own tokens",
    needs="own",
    status_code=200,
    cost=Cost.READ,
)
async def revoke_own_token(request: Request, token_id: FromPath[str]) -> Grant:
    player, _ = request.caller.require_player()
    return await request.gateway.read(request.gateway.tokens.revoke(token_id, player))


@post("/v1/tokens", summary="Issue a token", takes=NewToken, needs="operator", cost=Cost.READ)
async def issue_token(request: Request) -> Issued:
    request.caller.require_operator()
    gateway, body = request.gateway, await request.read(NewToken)
    expires_at = body.expires_in and in_seconds(body.expires_in)
    return await gateway.read(
        gateway.tokens.issue(
            body.player, operator=body.operator, label=body.label, expires_at=expires_at
        )
    )


@get("/v1/tokens", summary="List the tokens' ids and owners", needs="operator", cost=Cost.LIST)
async def list_tokens(request: Request) -> list[Grant]:
    request.caller.require_operator()
    return await request.gateway.read(request.gateway.tokens.grants())


@delete(
    "/v1/tokens/{token_id:str}",
    summary="Revoke a token, and end its streams",
    needs="operator",
    status_code=200,
    cost=Cost.READ,
)
async def revoke_token(request: Request, token_id: FromPath[str]) -> Grant:
    request.caller.require_operator()
    return await request.gateway.read(request.gateway.tokens.revoke(token_id))


ROUTES = [who_am_i, list_own_tokens, revoke_own_token, issue_token, list_tokens, revoke_token]
