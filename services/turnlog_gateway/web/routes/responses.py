"""Responses whose body is bytes already: pictures, files and kept JSON."""

from typing import Any

from litestar import Response

from turnlog.log import Log

JSON, LINES, SVG, PNG = "application/json", "application/x-ndjson", "image/svg+xml", "image/png"


def encoded(content: bytes, media: str = JSON) -> Response[Any]:
    return Response(content, media_type=media)


def download(content: bytes, name: str, media: str = LINES) -> Response[bytes]:
    """`name` is made of slugs, so it needs no quoting."""
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media, headers=headers)


def log_file(log: Log) -> Response[bytes]:
    return download(log.dump(), f"{log.game}-{log.match_id}.jsonl")
