"""The web page: a screen for each address, and the files that screens are made of."""

import re
from functools import cache
from string import Template

from litestar import Response, get
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath

from turnlog.log import digest
from turnlog.protocol import Refusal
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.views.assets import assets, edition, modules_of
from turnlog_gateway.web.openapi import encoded_document
from turnlog_gateway.web.origins import framing_headers
from turnlog_gateway.web.request import Request

SCREENS = {
    "/": "screens/home/screen.js",
    "/new": "screens/start/screen.js",
    "/docs": "screens/docs/screen.js",
    "/matches/{game:str}/{match_id:str}": "match/screen.js",
    "/me": "screens/members/account.js",
    "/tournaments/{match_id:str}": "screens/tournament/screen.js",
    "/verify": "screens/verify/screen.js",
    "/leaderboards": "screens/history/leaderboards.js",
    "/leaderboards/{game:str}": "screens/history/leaderboards.js",
    "/player": "screens/history/player.js",
    "/embed/matches/{game:str}/{match_id:str}": "match/screen.js",
    "/embed/tournaments/{match_id:str}": "screens/tournament/embedded.js",
    "/embed/leaderboards/{game:str}": "screens/history/leaderboards.js",
}
"""Each address's module under `static/`. It exports `open`, which `main.js` describes."""

_EMBED = "/embed/"
"""Other sites may frame these, so they start from `embed.js`, which signs nobody in."""
_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_FOR_GOOD = "public, max-age=31536000, immutable"


def _screen(route: str) -> HTTPRouteHandler:
    @get(route, include_in_schema=False, cost=Cost.READ)
    async def page(request: Request) -> Response[bytes]:
        response = _file(request, _html(route, request.gateway.admission.sign_up), "html")
        if route.startswith(_EMBED):
            response.headers |= framing_headers(request.gateway.origins)
        return response

    return page


@get("/static/{name:path}", include_in_schema=False, cost=Cost.READ)
async def static_file(request: Request, name: FromPath[str]) -> Response[bytes]:
    """Under the edition's name a file never changes, so a reload asks for the page alone."""
    caching = _FOR_GOOD if name.startswith(f"/{edition()}/") else "no-cache"
    # During an upgrade, the page may have come from a gateway with another edition.
    name = re.sub(r"^/([0-9a-f]{12}/)?", "", name)
    if (content := assets().get(name)) is None:
        raise Refusal("not_found", "There is no such file.")
    return _file(request, content, name.rpartition(".")[2], caching)


@get("/openapi.json", include_in_schema=False, cost=Cost.JOB)
async def openapi(request: Request) -> Response[bytes]:
    gateway = request.gateway
    job = gateway.slow_jobs, encoded_document, tuple(gateway.games)
    document = await gateway.made(request.caller, "openapi", *job)
    return Response(document, media_type="application/json")


@cache
def _html(route: str, sign_up: str) -> bytes:
    static, screen = f"/static/{edition()}", SCREENS[route]
    entry = "embed.js" if route.startswith(_EMBED) else "main.js"
    # Or each level of imports would cost a round trip.
    preloads = "\n".join(
        f'<link rel="modulepreload" href="{static}/{name}">' for name in modules_of(entry, screen)
    )
    page = Template(assets()["index.html"].decode())
    return page.substitute(
        static=static, entry=entry, preloads=preloads, route=route, screen=screen, sign_up=sign_up
    ).encode()


def _file(
    request: Request, content: bytes, kind: str, caching: str = "no-cache"
) -> Response[bytes]:
    headers = {"etag": f'W/"{digest(content)[:16]}"', "cache-control": caching}
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(b"", status_code=304, headers=headers)
    media = _MEDIA.get(kind, "application/octet-stream")
    return Response(content, media_type=media, headers=headers)


ROUTES = [*map(_screen, SCREENS), static_file, openapi]
