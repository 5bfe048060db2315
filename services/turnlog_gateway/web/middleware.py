"""What every request passes through: its token, the rate limit, safe headers and counting."""

import time
from typing import Any

import msgspec

from turnlog.protocol import Refusal, TurnlogError
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.errors import error_of
from turnlog_gateway.gateway import Gateway
from turnlog_gateway.web.failures import Failure, headers_of, status_of

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"content-security-policy": POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    # The same URL gives a hand to one caller and none to the next.
    b"cache-control": b"no-store",
}
_PROBES = frozenset({"/healthz", "/readyz"})


class Middleware:
    def __init__(self, app: Any, gateway: Gateway) -> None:
        self._app = app
        self._gateway = gateway

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        began = time.perf_counter()
        if scope["method"] == "HEAD" and not scope["path"].startswith("/v1/"):
            # For monitors and link previews. The server leaves the body out.
            scope = scope | {"method": "GET"}

        async def send_safely(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list((_HEADERS | dict(message["headers"])).items())
                route, seconds = scope.get("path_template", "none"), time.perf_counter() - began
                self._gateway.metrics.count(route, message["status"], seconds)
            await send(message)

        try:
            caller = await self._admit(scope)
        except TurnlogError as failure:
            await refuse(send_safely, failure)
            return
        scope["state"] = {"gateway": self._gateway, "caller": caller}
        await self._app(scope, receive, send_safely)

    async def _admit(self, scope: Any) -> Caller:
        gateway = self._gateway
        caller = Caller(scope["client"][0] if scope.get("client") else "")
        if scope["path"] in _PROBES:
            return caller
        offered = [value for name, value in scope["headers"] if name == b"authorization"]
        scheme, _, token = b",".join(offered).decode("latin-1").partition(" ")
        if scheme.lower() == "bearer":
            grant = await gateway.read(gateway.tokens.grant_of(token.strip()))
            caller = Caller(caller.address, grant)
        if not caller.is_operator:
            gateway.rate.charge(caller.account)
        # Another scheme may be meant for a proxy in front; its sender is the public.
        if scheme.lower() == "bearer" and caller.grant is None:
            raise Refusal("unauthorized", "This token is not known, or has been revoked.")
        if scheme.startswith("tl_"):
            raise Refusal("unauthorized", "Send the token as `Authorization: Bearer TOKEN`.")
        return caller


async def refuse(send: Any, failure: Exception) -> None:
    error = error_of(failure)
    status, body = status_of(error.code), msgspec.json.encode(Failure(False, error))
    headers = {"content-type": "application/json", "content-length": str(len(body))}
    encoded = [(k.encode(), v.encode()) for k, v in (headers | headers_of(status)).items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})
