"""The way of every request: its token, the rate limit, its route, its caller's turn, its answer."""

import asyncio
import re
from typing import Any

from turnlog.protocol import Malformed, Refusal, log_bug
from turnlog_gateway.access.costs import Cost
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.gateway import Gateway
from turnlog_gateway.web.app import Route, Router, make_app
from turnlog_gateway.web.failures import refuse
from turnlog_gateway.web.origins import cors_headers
from turnlog_gateway.web.outgoing import Outgoing
from turnlog_gateway.web.query import IGNORED_HEADER
from turnlog_gateway.web.request import Request

_PROBES = frozenset({"/healthz", "/readyz"})
_is_host = re.compile(rb"[\w.~%@!$&'()*+,;=:\[\]-]*").fullmatch


class Dispatcher:
    """The ASGI application."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._router = Router(make_app())

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] == "HEAD" and not scope["path"].startswith("/v1/"):
            # For monitors and link previews. The server leaves the body out.
            scope = scope | {"method": "GET"}
        outgoing, headers = Outgoing(scope, send, self._gateway.metrics), dict(scope["headers"])
        if origins := self._gateway.origins:
            outgoing.headers |= cors_headers(origins, scope["method"], headers)
        try:
            caller = await self._identify(scope)
            if not _is_host(headers.get(b"host", b"")):
                raise Malformed("The `Host` header names no host.")
            route = self._router.find(scope)
            if scope["query_string"] and (ignored := route.query.ignored(scope["query_string"])):
                outgoing.headers[IGNORED_HEADER] = ignored
            outgoing.may_gzip = route.compressible and b"gzip" in headers.get(
                b"accept-encoding", b""
            )
            request = Request(scope, receive)
            request.gateway, request.caller = self._gateway, caller
            await self._answer(route, request, outgoing)
        except asyncio.CancelledError:
            # Only a gateway that is stopping cancels a request. A command answers for itself.
            if not outgoing.started:
                stopping = Refusal("unavailable", "The gateway is stopping. Try again soon.")
                await refuse(outgoing.send, stopping)
        except Exception as failure:
            if outgoing.started:
                log_bug("gateway", failure)
            else:
                await refuse(outgoing.send, failure)

    async def _answer(self, route: Route, request: Request, outgoing: Outgoing) -> None:
        turns, account = self._gateway.queues.of(request.caller, route.cost), request.caller.account
        await turns.enter(account)
        try:
            if route.cost is not Cost.COMMAND:
                # Or a burst for a route that never waits would all be served in one go.
                await asyncio.sleep(0)
            response = await route.respond(request)
            if route.cost is not Cost.STREAM:
                await response(request.scope, request.receive, outgoing.send)
                return
        finally:
            turns.leave(account)
        await response(request.scope, request.receive, outgoing.send)

    async def _identify(self, scope: Any) -> Caller:
        gateway = self._gateway
        address = scope["client"][0] if scope.get("client") else ""
        if scope["path"] in _PROBES:
            return Caller(address)
        offered = [value for name, value in scope["headers"] if name == b"authorization"]
        scheme, _, token = b",".join(offered).decode("latin-1").partition(" ")
        # Another scheme may be meant for a proxy in front; its sender is the public.
        bearer = scheme.lower() == "bearer"
        caller = Caller(address, await gateway.grants.of(token.strip()) if bearer else None)
        if not caller.is_operator:
            gateway.rate.charge(caller.account)
        if bearer and caller.grant is None:
            raise Refusal("unauthorized", "This token is not known, or is revoked or expired.")
        if scheme.startswith("tl_"):
            raise Refusal("unauthorized", "Send the token as `Authorization: Bearer TOKEN`.")
        return caller
