"""The web page. It is one file for every address; its script fetches the rest."""

import asyncio
from functools import cache

import msgspec
from litestar import Response, get
from litestar.params import FromPath

from turnlog.log import digest
from turnlog.protocol import Refusal
from turnlog_gateway.views.assets import assets
from turnlog_gateway.web.call import Call
from turnlog_gateway.web.openapi import document

_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_PAGES = ["/", "/docs", "/matches/{game:str}/{match_id:str}", "/tournaments/{match_id:str}"]


@get(_PAGES, include_in_schema=False)
async def page(request: Call) -> Response[bytes]:
    return _file(request, "index.html")


@get("/static/{name:str}", include_in_schema=False)
async def static_file(request: Call, name: FromPath[str]) -> Response[bytes]:
    return _file(request, name)


@get("/openapi.json", include_in_schema=False)
async def openapi() -> Response[bytes]:
    return Response(await asyncio.to_thread(_document), media_type="application/json")


@cache
def _document() -> bytes:
    # Litestar spells a generic's parameters out in its name.
    return msgspec.json.encode(document()).replace(b"View_typing.Any_typing.Any_", b"View")


def _file(call: Call, name: str) -> Response[bytes]:
    if (content := assets().get(name)) is None:
        raise Refusal("not_found", "There is no such file.")
    headers = {"etag": f'W/"{digest(content)[:16]}"', "cache-control": "no-cache"}
    if call.headers.get("if-none-match") == headers["etag"]:
        return Response(b"", status_code=304, headers=headers)
    media = _MEDIA.get(name.rpartition(".")[2], "application/octet-stream")
    return Response(content, media_type=media, headers=headers)


ROUTES = [page, static_file, openapi]
