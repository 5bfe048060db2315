"""Issuing and revoking tokens."""

from litestar import delete, get, post
from litestar.params import FromPath
from msgspec import Struct

from turnlog.protocol import Name
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.access.tokens import Grant, Issued
from turnlog_gateway.web.request import Request


class NewToken(Struct, forbid_unknown_fields=True):
    """Give either `player`, or `operator: true`. `label` is a note for the list."""

    player: Name | None = None
    operator: bool = False
    label: str = ""


@get("/v1/me", summary="Say whom the token speaks for", needs="any", cost=Cost.READ)
async def who_am_i(request: Request) -> Grant:
    return request.caller.require_token()


@post("/v1/tokens", summary="Issue a token", takes=NewToken, needs="operator", cost=Cost.READ)
async def issue_token(request: Request) -> Issued:
    request.caller.require_operator()
    gateway, body = request.gateway, await request.read(NewToken)
    return await gateway.read(
        gateway.tokens.issue(body.player, operator=body.operator, label=body.label)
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


ROUTES = [who_am_i, issue_token, list_tokens, revoke_token]
