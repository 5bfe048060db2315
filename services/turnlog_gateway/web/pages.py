"""The web page. It is one file for every address; its script fetches the rest."""

from litestar import Response, get
from litestar.params import FromPath

from turnlog.log import digest
from turnlog.protocol import Refusal
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.views.assets import assets
from turnlog_gateway.web.openapi import encoded_document
from turnlog_gateway.web.request import Request

_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_PAGES = ["/", "/docs", "/matches/{game:str}/{match_id:str}", "/tournaments/{match_id:str}"]


@get(_PAGES, include_in_schema=False, cost=Cost.READ)
async def page(request: Request) -> Response[bytes]:
    return _file(request, "index.html")


@get("/static/{name:str}", include_in_schema=False, cost=Cost.READ)
async def static_file(request: Request, name: FromPath[str]) -> Response[bytes]:
    return _file(request, name)


@get("/openapi.json", include_in_schema=False, cost=Cost.JOB)
async def openapi(request: Request) -> Response[bytes]:
    gateway = request.gateway
    job = gateway.slow_jobs, encoded_document, tuple(gateway.games)
    document = await gateway.made(request.caller, "openapi", *job)
    return Response(document, media_type="application/json")


def _file(request: Request, name: str) -> Response[bytes]:
    if (content := assets().get(name)) is None:
        raise Refusal("not_found", "There is no such file.")
    headers = {"etag": f'W/"{digest(content)[:16]}"', "cache-control": "no-cache"}
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(b"", status_code=304, headers=headers)
    media = _MEDIA.get(name.rpartition(".")[2], "application/octet-stream")
    return Response(content, media_type=media, headers=headers)


ROUTES = [page, static_file, openapi]
