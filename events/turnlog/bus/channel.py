"""A client's way to one partition: commands go out in batches, and one reader takes all replies."""

import asyncio
from contextlib import suppress
from functools import partial

import msgspec
from redis.exceptions import OutOfMemoryError, ResponseError

from turnlog.bus.address import RETRIED
from turnlog.bus.connection import BUS_ERRORS, REDIS_ERRORS, Bus, Script, is_permanent
from turnlog.bus.keys import DATA, Partition
from turnlog.protocol import JSON_ERRORS, Command, Reply, Unavailable
from turnlog.runtime import cancel, retry

_BATCH = 500
_UNTRIMMED_BYTES = 1024 * 1024

# Unread commands alone can fill Redis, and serving them takes more memory than it frees.
_ENQUEUE = Script("""#!lua
local room = tonumber(ARGV[1]) - redis.call('XLEN', KEYS[1])
local count = math.max(0, math.min(room, #ARGV - 2))
for i = 3, count + 2 do
  redis.call('XADD', KEYS[1], '*', '__data__', ARGV[i])
end
if ARGV[2] ~= '' then redis.pcall('XTRIM', KEYS[2], 'MINID', ARGV[2]) end
return count
""")


class _Encoded(Reply):
    """A reply whose bulk stays JSON, to be passed on."""

    events: msgspec.Raw = None  # type: ignore[assignment]
    view: msgspec.Raw = None  # type: ignore[assignment]
    legal: msgspec.Raw = None  # type: ignore[assignment]


_read_encoded = msgspec.json.Decoder(_Encoded).decode
_read_reply = msgspec.json.Decoder(Reply).decode


class Waiter:
    """One command in flight."""

    __slots__ = ("command", "encoded", "error", "maybe_queued", "raw", "reply", "woken")

    def __init__(self, command: Command, raw: bytes, encoded: bool = False) -> None:
        self.command = command
        self.encoded = encoded
        self.raw = raw
        self.reply: Reply | None = None
        self.error: Exception | None = None
        """Why the last attempt failed."""
        self.maybe_queued = False
        self.woken: asyncio.Future[None] | None = None

    def wake(self) -> None:
        if self.woken is not None and not self.woken.done():
            self.woken.set_result(None)


class Rejected(Unavailable):
    """Redis is up and certainly did not take the command."""


class Channel:
    def __init__(self, bus: Bus, partition: Partition, reply_to: str) -> None:
        self.replies = partition.replies(reply_to)
        self.waiters: dict[int | None, Waiter] = {}
        self._bus = bus
        self._partition = partition
        self._outbox: list[Waiter] = []
        self._position = b"0-0"
        self._untrimmed = self._untrimmed_bytes = 0
        self._writer: asyncio.Task[None] | None = None
        self._reader: asyncio.Task[None] | None = None

    def post(self, waiter: Waiter) -> None:
        self.waiters[waiter.command.ref] = waiter
        self._outbox.append(waiter)
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        if self._reader is None or self._reader.done():
            self._reader = asyncio.create_task(retry(self._read, BUS_ERRORS, report=self._lost))

    async def close(self) -> None:
        await cancel(self._writer, self._reader)
        if self._untrimmed:
            with suppress(*REDIS_ERRORS):  # It expires by itself.
                async with asyncio.timeout(0.5):
                    await self._bus.redis.unlink(self.replies)

    async def _write(self) -> None:
        bus = self._bus
        while self._outbox:
            batch, self._outbox = self._outbox[:_BATCH], self._outbox[_BATCH:]
            batch = [each for each in dict.fromkeys(batch) if each.command.ref in self.waiters]
            before = [waiter.maybe_queued for waiter in batch]
            for waiter in batch:
                waiter.maybe_queued = True
            trim = b""
            if self._untrimmed > 100:
                trim, self._untrimmed, self._untrimmed_bytes = self._position, 1, 0
            error: Exception = Rejected(
                f"{bus.settings.max_backlog} commands are waiting for {self._partition} already. "
                "Is its worker running?"
            )
            RETRIED.set(False)
            try:
                taken = await bus.run(
                    _ENQUEUE,
                    (self._partition.commands, self.replies),
                    *(bus.settings.max_backlog, trim, *(waiter.raw for waiter in batch)),
                )
            except REDIS_ERRORS as failure:
                taken, error = 0, _unavailable(bus, failure)
            for waiter, earlier in zip(batch[taken:], before[taken:], strict=True):
                waiter.maybe_queued = earlier or RETRIED.get() or not isinstance(error, Rejected)
                waiter.error = error
                waiter.wake()

    async def _read(self) -> None:
        if not self.waiters:
            return  # Or an idle client would go on trying a Redis that is down.
        read = partial(self._bus.entries, self._partition, self.replies, block=True)
        while (entries := await read(self._position, 2 * _BATCH)) or self.waiters:
            self._untrimmed += len(entries)
            for self._position, fields in entries:
                self._deliver(raw := fields.get(DATA, b""))
                self._untrimmed_bytes += len(raw)
            if self._untrimmed_bytes > _UNTRIMMED_BYTES:
                # Small replies go with a later command, for free. Large ones cannot wait for one.
                self._untrimmed, self._untrimmed_bytes = 1, 0
                with suppress(ResponseError):
                    await self._bus.redis.xtrim(
                        self.replies, minid=self._position, approximate=False
                    )

    def _lost(self, failure: BaseException) -> None:
        # From the start again: after a failover, new ids may be lower than the last seen.
        self._position = b"0-0"
        for waiter in self.waiters.values():
            waiter.error = Unavailable(self._bus.explain(failure))

    def _deliver(self, raw: bytes) -> None:
        try:
            reply: Reply = _read_encoded(raw)
            if (waiter := self.waiters.get(reply.ref)) is None:
                return
            if not waiter.encoded:
                reply = _read_reply(raw)
        except JSON_ERRORS:
            return
        sent = waiter.command
        if (reply.id, reply.match_id, reply.player) == (sent.id, sent.match_id, sent.player):
            reply.ref = None
            waiter.reply = waiter.reply or reply
            waiter.wake()


def _unavailable(bus: Bus, failure: BaseException) -> Unavailable:
    lasting = (
        is_permanent(failure)
        or isinstance(failure, OutOfMemoryError)
        or (bus.address.kind == "server" and isinstance(failure, ResponseError))
    )
    return (Rejected if lasting else Unavailable)(bus.explain(failure))
