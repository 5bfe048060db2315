"""Reading games and matches."""

from typing import Annotated, Any

import msgspec
from litestar import Response, get
from litestar.params import QueryParameter
from litestar.types import ASGIApp
from msgspec import Struct

from turnlog import Malformed, Refusal, load_game
from turnlog.bus import Page
from turnlog.drawing import svg_of
from turnlog.match import named
from turnlog.protocol import ENDED, MAX_TEXT, AnyView, TimeControl
from turnlog.rules import bot_levels
from turnlog.runtime import now_ms
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.views import jobs
from turnlog_gateway.views.story import Scene, Story, notation_of, scene_of
from turnlog_gateway.visibility import fingerprint
from turnlog_gateway.web.download import LINES, download
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import parameters as p
from turnlog_gateway.web.routes.parameters import MATCH
from turnlog_gateway.web.routes.responses import PNG, SVG, encoded

Picked = Annotated[
    list[str] | None,
    QueryParameter(max_items=16, description="The keys of the steps picked so far, to preview."),
]
Width = Annotated[int | None, QueryParameter(ge=16, le=2000, description="In pixels; default 640.")]
Typed = Annotated[
    str, QueryParameter(max_length=MAX_TEXT, description="A move in the game's notation.")
]


class GameInfo(Struct):
    """`options` is a JSON Schema. `bots` can be seated as `bot:<name>`, and `levels` are those
    without second names for the same bot."""

    name: str
    title: str
    seats: list[int]
    options: dict[str, Any]
    bots: list[str]
    help: str
    levels: list[str]


class Legal(Struct):
    """Each of `legal` is ready to send as a command. `notation` has the same moves as text.
    `head` is the hash of that version's record, which a signed move covers."""

    version: int
    legal: list[dict[str, Any]]
    notation: list[str]
    head: str


class Meaning(Struct):
    """`command` is as its record would hold it, and so can be signed. It need not be legal."""

    version: int
    command: Any


class Keys(Struct):
    """The public keys of the server's seals and receipts, the current one first."""

    keys: list[str]


class MatchSettings(Struct):
    """What a match was created with. `options` has the defaults too. `check_in` is in seconds
    from `created_at`."""

    options: dict[str, Any]
    clock: TimeControl | None = None
    check_in: int | None = None
    creator: str | None = None
    fixed_deal: bool = False
    created_at: int = 0


@get("/v1/games", summary="List the games", cost=Cost.LIST)
async def list_games(request: Request) -> list[GameInfo]:
    games = map(load_game, request.gateway.games)
    return [
        GameInfo(
            game.name,
            game.title,
            list(game.seats),
            msgspec.json.schema(game.options),
            list(game.bots),
            game.help,
            bot_levels(game),
        )
        for game in games
    ]


@get("/v1/keys", summary="List the server's public keys", cost=Cost.READ)
async def list_keys(request: Request) -> Keys:
    return Keys(await request.gateway.read(request.gateway.client.server_keys()))


@get("/v1/matches", summary="List matches, the newest first", cost=Cost.LIST)
async def list_matches(
    request: Request,
    game: p.Games = None,
    status: p.Statuses = None,
    player: p.Seated = None,
    limit: p.PageSize = 50,
    after: p.Cursor = None,
) -> Page:
    gateway = request.gateway
    games = {load_game(name).name for name in game or gateway.games}
    return await gateway.listed(games, status=status, player=player, limit=limit, after=after)


@get("/v1/{game:str}/matches", summary="List one game's matches, the newest first", cost=Cost.LIST)
async def list_matches_of_game(
    request: Request,
    game: p.GameName,
    status: p.Statuses = None,
    player: p.Seated = None,
    limit: p.PageSize = 50,
    after: p.Cursor = None,
) -> Page:
    gateway, name = request.gateway, load_game(game).name
    return await gateway.listed(name, status=status, player=player, limit=limit, after=after)


@get(
    MATCH, summary="View a match: the public view, or with a token the player's own", cost=Cost.READ
)
async def view_match(
    request: Request,
    game: p.GameName,
    match_id: p.MatchId,
    player: p.Viewer = None,
    version: p.AtVersion = None,
) -> AnyView:
    view, _ = await (await request.match(game, match_id)).look(player, version)
    return view


@get(MATCH + "/settings", summary="Get what a match was created with", cost=Cost.READ)
async def match_settings(request: Request, game: p.GameName, match_id: p.MatchId) -> MatchSettings:
    gateway = request.gateway
    [first] = await gateway.read(gateway.client.records(load_game(game).name, match_id, limit=1))
    return msgspec.convert(first.events[0] | {"created_at": first.at}, MatchSettings)


@get(MATCH + "/legal", summary="List the player's legal moves", needs="player", cost=Cost.READ)
async def legal_moves(
    request: Request, game: p.GameName, match_id: p.MatchId, player: p.Viewer = None
) -> Legal:
    if (player := request.caller.speaks_for(player)) is None:
        raise Malformed("Name the `player` whose moves you want.")
    match = await request.match(game, match_id)
    view, legal = await match.look(player, legal=True)
    return Legal(view.version, legal, notation_of(match.game, view, legal), await match.head(view))


@get(MATCH + "/meaning", summary="Read a typed move, unplayed", needs="player", cost=Cost.READ)
async def typed_move(
    request: Request, game: p.GameName, match_id: p.MatchId, text: Typed, player: p.Viewer = None
) -> Meaning:
    if (player := request.caller.speaks_for(player)) is None:
        raise Malformed("Name the `player` whose move it is.")
    match = await request.match(game, match_id)
    view, _ = await match.look(player)
    if view.to_move != player:
        raise Refusal("not_your_turn", "It is not your turn.")
    return Meaning(view.version, match.game.parse(text, match.game.typed(view)))


@get(
    MATCH + "/scene",
    summary="Get a view with its picture, and the legal moves as clicks",
    cost=Cost.READ,
)
async def scene(
    request: Request,
    game: p.GameName,
    match_id: p.MatchId,
    player: p.Viewer = None,
    version: p.AtVersion = None,
) -> Scene:
    match = await request.match(game, match_id)
    view, legal = await match.look(player, version, legal=version is None)
    names = await match.names(view)

    def draw() -> bytes:
        return msgspec.json.encode(scene_of(match.game, view, legal, names))

    key = fingerprint(view), Scene, bool(legal), *names.items()
    kept = await request.gateway.made(request.caller, key, None, draw)
    found = msgspec.json.decode(kept, type=Scene)
    if version is None and view.seat is not None and view.status not in ENDED:
        found.head = await match.head(view)
    found.now = now_ms()
    return found


@get(MATCH + "/story", summary="Get each version's sentences and scores", cost=Cost.JOB)
async def story(
    request: Request, game: p.GameName, match_id: p.MatchId, after: p.AfterVersion = 0
) -> Response[Story]:
    match = await request.match(game, match_id)
    names = tuple((await match.names_in_story()).items())
    return encoded(await match.from_log(request.gateway.quick_jobs, jobs.story, after, names))


@get(MATCH + "/verdict", summary="Verify the log", cost=Cost.JOB)
async def verdict(request: Request, game: p.GameName, match_id: p.MatchId) -> Response[jobs.Audit]:
    match = await request.match(game, match_id)
    return encoded(await match.from_log(request.gateway.slow_jobs, jobs.audit))


@get(
    MATCH + "/log",
    summary="Download the log, as `turnlog export` writes it",
    media=LINES,
    cost=Cost.DOWNLOAD,
)
async def match_log(request: Request, game: p.GameName, match_id: p.MatchId) -> ASGIApp:
    name = load_game(game).name
    return await download(request, f"{name}-{match_id}.jsonl", [(name, match_id, None)])


@get(MATCH + "/picture.svg", summary="Draw a view as SVG", media=SVG, cost=Cost.READ)
async def picture_svg(
    request: Request,
    game: p.GameName,
    match_id: p.MatchId,
    player: p.Viewer = None,
    version: p.AtVersion = None,
    picked: Picked = None,
) -> Response[bytes]:
    match, picks = await request.match(game, match_id), _checked(picked)
    view, _ = await match.look(player, version)
    view = named(view, await match.names(view))

    def draw() -> bytes:
        return svg_of(match.game, view, picks).encode()

    key = fingerprint(view), SVG, *picks
    return encoded(await request.gateway.made(request.caller, key, None, draw), SVG)


@get(
    MATCH + "/picture.png",
    summary="Draw a view as PNG",
    media=PNG,
    uncompressed=True,
    cost=Cost.JOB,
)
async def picture_png(
    request: Request,
    game: p.GameName,
    match_id: p.MatchId,
    player: p.Viewer = None,
    version: p.AtVersion = None,
    picked: Picked = None,
    width: Width = None,
) -> Response[bytes]:
    gateway, picks = request.gateway, _checked(picked)
    match = await request.match(game, match_id)
    view, _ = await match.look(player, version)
    view = named(view, await match.names(view))
    key = fingerprint(view), PNG, width, *picks
    job = gateway.slow_jobs, jobs.png, msgspec.json.encode(view), picks, width
    return encoded(await gateway.made(request.caller, key, *job), PNG)


def _checked(picked: list[str] | None) -> list[str]:
    if any(len(key) > 16 for key in picked or ()):
        raise Malformed("A key in `picked` has at most 16 characters.")
    return picked or []


ROUTES = [
    *(list_games, list_matches, list_matches_of_game, view_match, legal_moves, scene, story),
    *(list_keys, typed_move, match_settings, verdict, match_log, picture_svg, picture_png),
]
