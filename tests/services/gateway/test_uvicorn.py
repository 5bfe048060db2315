"""The gateway extends uvicorn's private protocol, and will not start on one that has changed."""

import asyncio

import pytest
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from turnlog import TurnlogError
from turnlog_gateway.web.connection import check_uvicorn
from turnlog_gateway.web.server import serve


def test_the_installed_uvicorn_fits():
    check_uvicorn()


async def test_a_hook_that_is_no_longer_called_stops_the_start(monkeypatch):
    monkeypatch.setattr(HttpToolsProtocol, "on_headers_complete", lambda self: self._start_task())
    with pytest.raises(TurnlogError, match=r"uvicorn .*on_headers_complete has changed"):
        await serve(None, "127.0.0.1", 0, asyncio.Event())


def test_a_method_that_is_gone_is_named(monkeypatch):
    monkeypatch.delattr(HttpToolsProtocol, "on_body")
    with pytest.raises(TurnlogError, match="on_body has changed"):
        check_uvicorn()
