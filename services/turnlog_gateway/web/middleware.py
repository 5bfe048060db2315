"""What every request passes through before it is routed: its token and the rate limit."""

import asyncio
from typing import Any

import msgspec

from turnlog.protocol import Refusal, TurnlogError
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.errors import error_of
from turnlog_gateway.gateway import Gateway
from turnlog_gateway.web.failures import Failure, headers_of, status_of
from turnlog_gateway.web.outgoing import Outgoing, send_json

_PROBES = frozenset({"/healthz", "/readyz"})


class Middleware:
    def __init__(self, app: Any, gateway: Gateway) -> None:
        self._app = app
        self._gateway = gateway

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] == "HEAD" and not scope["path"].startswith("/v1/"):
            # For monitors and link previews. The server leaves the body out.
            scope = scope | {"method": "GET"}
        outgoing = Outgoing(scope, send, self._gateway.metrics)
        try:
            caller = await self._identify(scope)
            scope["state"] = {"gateway": self._gateway, "caller": caller, "outgoing": outgoing}
            await self._app(scope, receive, outgoing.send)
        except TurnlogError as failure:
            await refuse(outgoing.send, failure)
        except asyncio.CancelledError:
            # Only a gateway that is stopping cancels a request. A command answers for itself.
            if not outgoing.started:
                stopping = Refusal("unavailable", "The gateway is stopping. Try again soon.")
                await refuse(outgoing.send, stopping)
        finally:
            # It refers back to the scope, and collecting such cycles took a tenth of the CPU.
            scope["state"].clear()

    async def _identify(self, scope: Any) -> Caller:
        gateway = self._gateway
        address = scope["client"][0] if scope.get("client") else ""
        if scope["path"] in _PROBES:
            return Caller(address)
        offered = [value for name, value in scope["headers"] if name == b"authorization"]
        scheme, _, token = b",".join(offered).decode("latin-1").partition(" ")
        # Another scheme may be meant for a proxy in front; its sender is the public.
        bearer = scheme.lower() == "bearer"
        caller = Caller(address, await gateway.grants.get(token.strip()) if bearer else None)
        if not caller.is_operator:
            gateway.rate.charge(caller.account)
        if bearer and caller.grant is None:
            raise Refusal("unauthorized", "This token is not known, or has been revoked.")
        if scheme.startswith("tl_"):
            raise Refusal("unauthorized", "Send the token as `Authorization: Bearer TOKEN`.")
        return caller


async def refuse(send: Any, failure: Exception) -> None:
    error = error_of(failure)
    status, body = status_of(error.code), msgspec.json.encode(Failure(False, error))
    await send_json(send, status, headers_of(status), body)
