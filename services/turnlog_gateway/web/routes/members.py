"""Signing up and in, links for friends, and names."""

from typing import Annotated

from litestar import delete, get, post
from litestar.params import QueryParameter
from msgspec import UNSET, Struct, UnsetType

from turnlog import Refusal, load_game
from turnlog.members import Code, Invitation, invitation_link, login_link
from turnlog.protocol import check_name
from turnlog_gateway.access.admission import Admitted
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import parameters as p
from turnlog_gateway.web.routes.parameters import MATCH

Players = Annotated[list[str] | None, QueryParameter(max_items=100, description="Player ids.")]
Called = Annotated[str | None, QueryParameter(description="Also whoever has this name.")]


class Newcomer(Struct, forbid_unknown_fields=True):
    """`invite` is an invitation's code."""

    name: str
    invite: str | None = None


class Invited(Struct, forbid_unknown_fields=True):
    invite: str | None = None


class LoginCode(Struct, forbid_unknown_fields=True):
    code: str


class Welcome(Struct):
    """For a member's invitation: their name, and the lobby in which they keep a seat."""

    host: str | UnsetType = UNSET
    game: str | UnsetType = UNSET
    match_id: str | UnsetType = UNSET


class Member(Struct):
    player: str
    name: str


class Link(Struct):
    """Good for one use. It is shown this once."""

    code: str
    url: str
    expires_at: int


class Withdrawn(Struct):
    withdrawn: int


@post("/v1/members", summary="Sign up", takes=Newcomer, cost=Cost.READ)
async def sign_up(request: Request) -> Admitted:
    gateway, caller, body = request.gateway, request.caller, await request.read(Newcomer)
    invitation = await gateway.read(gateway.admission.invitation(caller, body.invite))
    await gateway.admission.prepare(caller, body.name)
    return await gateway.read(gateway.admission.admit(caller, body.name, invitation))


@post(
    "/v1/members/preview",
    summary="Check an invitation without spending it",
    takes=Invited,
    status_code=200,
    cost=Cost.READ,
)
async def preview_invitation(request: Request) -> Welcome:
    gateway, body = request.gateway, await request.read(Invited)
    found = await gateway.read(gateway.admission.invitation(request.caller, body.invite))
    if found is None or (terms := found.terms).host is None:
        return Welcome()
    host = await gateway.read(gateway.club.directory.name(terms.host))
    return Welcome(host, terms.game or UNSET, terms.match_id or UNSET)


@post("/v1/me/links", summary="Make a link for another device", needs="own", cost=Cost.READ)
async def make_login_link(request: Request) -> Link:
    gateway, (player, token_id) = request.gateway, request.caller.require_player()
    new = await gateway.read(gateway.club.logins.new(player, token_id))
    return Link(new.code, login_link(_public_url(request), new.code), new.expires_at)


@post("/v1/logins", summary="Sign in with a link's code", takes=LoginCode, cost=Cost.LIST)
async def sign_in(request: Request) -> Admitted:
    gateway, body = request.gateway, await request.read(LoginCode)
    return await gateway.read(gateway.admission.sign_in(request.caller, body.code))


@post(
    "/v1/logins/preview",
    summary="Say whom a code would sign in, without spending it",
    takes=LoginCode,
    status_code=200,
    cost=Cost.READ,
)
async def preview_login(request: Request) -> Member:
    gateway, body = request.gateway, await request.read(LoginCode)
    player = (await gateway.read(gateway.admission.login(request.caller, body.code))).terms.player
    return Member(player, await gateway.read(gateway.club.directory.name(player)))


@post(
    MATCH + "/invitations",
    summary="Make a link with which a friend signs up, for an open seat of your lobby",
    needs="own",
    cost=Cost.READ,
)
async def invite_friend(request: Request, game: p.GameName, match_id: p.MatchId) -> Link:
    gateway, (player, token_id) = request.gateway, request.caller.require_player()
    if gateway.admission.sign_up == "off" or not await gateway.read(gateway.club.hosts.has(player)):
        raise Refusal("forbidden", "You cannot invite newcomers. Ask the organiser to.")
    view = (await request.match(game, match_id)).public
    if player not in view.players:
        raise Refusal("not_a_player", "Take a seat in this lobby first.")
    if view.status != "lobby" or len(view.players) >= view.seats:
        raise Refusal("no_open_seat", "This match has no open seat.")
    terms = Invitation(host=player, token_id=token_id, game=view.game, match_id=match_id)
    with gateway.admission.friends.on_success(player):
        making = gateway.club.invitations.for_seat(terms, view.seats - len(view.players))
        new = await gateway.read(making)
    return Link(new.code, invitation_link(_public_url(request), new.code), new.expires_at)


@delete(
    MATCH + "/invitations",
    summary="Withdraw your unused links to a lobby",
    needs="own",
    status_code=200,
    cost=Cost.LIST,
)
async def withdraw_invitations(
    request: Request, game: p.GameName, match_id: p.MatchId
) -> Withdrawn:
    gateway, (player, _) = request.gateway, request.caller.require_player()
    lobby = load_game(game).name, match_id

    def to_this_lobby(code: Code[Invitation]) -> bool:
        return (code.terms.game, code.terms.match_id) == lobby

    return Withdrawn(await gateway.read(gateway.club.invitations.void(player, to_this_lobby)))


@get("/v1/names", summary="Get the display names of those who have one", cost=Cost.READ)
async def display_names(
    request: Request, player: Players = None, name: Called = None
) -> dict[str, str]:
    gateway, players = request.gateway, player or []
    if name is not None:
        check_name("name", name)
        if found := await gateway.read(gateway.club.directory.find(name)):
            players.append(found)
    return await gateway.read(gateway.club.directory.names(players))


def _public_url(request: Request) -> str:
    host = request.headers.get("host") or "{}:{}".format(*request.scope["server"] or ("", ""))
    return request.gateway.public_url or f"{request.scope['scheme']}://{host}"


ROUTES = [
    *(sign_up, preview_invitation, make_login_link, sign_in, preview_login),
    *(invite_friend, withdraw_invitations, display_names),
]
