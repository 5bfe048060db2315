"""A request as the routes see it."""

import asyncio
from contextlib import nullcontext
from functools import partial
from typing import Any, TypeVar

import litestar
import msgspec

from turnlog import Refusal, load_game
from turnlog.bus import Turn
from turnlog.protocol import JSON_ERRORS, MAX_COMMAND_BYTES, malformed
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.gateway import Gateway
from turnlog_gateway.visibility import VisibleMatch

T = TypeVar("T")

BODY_SECONDS = 10


class Request(litestar.Request[Any, Any, Any]):
    gateway: Gateway
    caller: Caller

    @property
    def turn(self) -> Turn:
        """The caller's turn to read a backlog."""
        return partial(self.gateway.backlog.turn, self.caller.account)

    async def match(self, game_name: str, match_id: str) -> VisibleMatch:
        game, gateway = load_game(game_name), self.gateway
        public = await gateway.read(gateway.client.public_view(game.name, match_id))
        return VisibleMatch(gateway, self.caller, game, public)

    async def read(self, kind: type[T]) -> T:
        """The body, read as strictly as the bus would, whatever its content type says."""
        try:
            # A timer costs more than reading a body that has come already.
            async with nullcontext() if "complete" in self.scope else asyncio.timeout(BODY_SECONDS):
                body = await self._limited_body()
        except TimeoutError:
            raise Refusal("too_slow", f"The body did not arrive in {BODY_SECONDS} s.") from None
        try:
            return msgspec.json.decode(body or b"{}", type=kind)
        except JSON_ERRORS as error:
            raise malformed(error) from None

    async def _limited_body(self) -> bytes:
        body: bytes = b""
        announced = int(self.headers.get("content-length", 0))
        while max(len(body), announced) <= MAX_COMMAND_BYTES:
            message: Any = await self.receive()
            if message["type"] != "http.request":
                raise Refusal("malformed", "The body was cut off.")
            body += bytes(message.get("body", b""))
            if not message.get("more_body") and len(body) <= MAX_COMMAND_BYTES:
                return body
        raise Refusal("too_large", f"A body may have at most {MAX_COMMAND_BYTES} bytes.")
