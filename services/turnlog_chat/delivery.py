"""Gets a message to a platform: in parts if it is long, and plainer if it is rejected."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from turnlog.runtime import retry
from turnlog_chat.domain.messages import Incoming, Outgoing
from turnlog_chat.domain.platform import Busy, Platform, Rejected, Unreachable
from turnlog_chat.domain.splitting import split_message

PATIENCE_SECONDS = 1.0
"""How long a slow message holds up those that should follow it elsewhere."""

_INSIST_SECONDS = 60
_REMEMBERED_FAULTS = 1000

logger = logging.getLogger("turnlog.chat")

Send = Callable[[Outgoing], Awaitable[None]]


class Delivery:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._logged: set[tuple[str, str]] = set()

    async def to_channel(self, channel: str, message: Outgoing) -> None:
        if message.private:
            raise RuntimeError("a private message was addressed to a channel")
        await self._deliver(f"channel {channel}", partial(self._platform.send, channel), message)

    async def to_user(self, user: str, message: Outgoing) -> None:
        send = partial(self._platform.send_private, user)
        await self._deliver(f"user {user}", send, replace(message, private=True))

    async def answer(self, incoming: Incoming, message: Outgoing) -> None:
        send = partial(self._platform.answer, incoming)
        await self._deliver(f"user {incoming.sender.id}", send, message, insist=True)

    async def _deliver(
        self, place: str, send: Send, message: Outgoing, insist: bool = False
    ) -> None:
        """Without `insist`, `Busy` is left to the caller, who may have newer news by then."""
        for part in split_message(message, self._platform):
            try:
                await retry(
                    partial(send, part),
                    Busy,
                    wait=lambda busy: max(busy.seconds, 1),
                    within=_INSIST_SECONDS if insist else 0,
                    report=partial(self._log, place),
                )
            except Unreachable as error:
                self._log(place, error)
                if not (isinstance(error, Rejected) and (plainer := _plainer(part))):
                    raise
                await self._deliver(place, send, plainer, insist)
            insist = True  # To start over now would repeat a part.

    def _log(self, place: str, error: Exception) -> None:
        if len(self._logged) >= _REMEMBERED_FAULTS:
            self._logged.clear()
        if (place, str(error)) not in self._logged:
            self._logged.add((place, str(error)))
            logger.warning("A message for %s was not taken. %s", place, error)


def _plainer(part: Outgoing) -> Outgoing | None:
    if part.picture:
        board = part.board or part.picture_as_text
        text = part.text or ("" if board else "(The picture could not be sent.)")
        return replace(part, text=text, board=board, picture=None)
    if part.choices or part.buttons or part.pings:
        return replace(part, choices=(), buttons=(), pings=())
    return None
