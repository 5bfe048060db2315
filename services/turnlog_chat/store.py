"""What the bot keeps in Redis, under `turnlog:chat:<platform>:`. All of it expires.

Users' text reaches a key only as a digest, and no command touches two keys.
"""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from turnlog.bus import Bus
from turnlog.protocol import JSON_ERRORS
from turnlog_chat.domain.buttons import digest
from turnlog_chat.domain.messages import Incoming, Person

DAY = 24 * 3600
KEPT_SECONDS = 400 * DAY
"""Since last use. Longer than the longest clock."""
MESSAGE_SECONDS = 7 * DAY
RESUME_SECONDS = 600
"""After that, whoever sent an unanswered message no longer expects it to take effect."""
MATCHES_PER_CHANNEL = 50

_DONE = b"done"


class Match(NamedTuple):
    """A match, or with `tournaments` for the game, a tournament."""

    game: str
    id: str

    @property
    def digest(self) -> str:
        return digest(*self)


class Store:
    def __init__(self, bus: Bus, platform: str) -> None:
        self._redis = bus.redis
        self._prefix = f"turnlog:chat:{platform}:"
        self._inbox = self._prefix + "inbox"
        self._open = self._prefix + "open"
        self._state = self._prefix + "state"

    def _key(self, kind: str, name: str) -> str:
        return f"{self._prefix}{kind}:{digest(name, length=26)}"

    async def _write(self, key: str, *commands: Sequence[Any], life: int = KEPT_SECONDS) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for name, *arguments in commands:
            pipeline.execute_command(name, key, *arguments)
        await pipeline.expire(key, life).execute()

    async def _fields(self, key: str) -> dict[str, str]:
        found = await self._redis.hgetall(key)
        return {name.decode(): value.decode() for name, value in found.items()}

    # People

    async def remember(self, person: Person, channel: str | None) -> None:
        seen_in = () if channel is None else ("channel", channel)
        handle = self._key("handle", person.handle.casefold()) if person.handle else ""
        await self._write(
            self._key("user", person.id),
            ("HSET", "handle", handle, *seen_in),
            ("HDEL", "forgotten", "name"),
        )
        if handle:
            await self._redis.set(handle, person.id, ex=KEPT_SECONDS)

    async def forget_user(self, user: str) -> None:
        key = self._key("user", user)
        if fields := await self._fields(key):
            await self._write(key, ("HSET", "forgotten", 1), ("HDEL", "name", "channel", "handle"))
        if (handle := fields.get("handle")) and await self._redis.get(handle) == user.encode():
            await self._redis.delete(handle)

    async def is_forgotten(self, user: str) -> bool:
        return bool(await self._redis.hexists(self._key("user", user), "forgotten"))

    async def old_names(self, users: Sequence[str]) -> dict[str, str]:
        pipeline = self._redis.pipeline(transaction=False)
        for user in users:
            pipeline.hget(self._key("user", user), "name")
        found = zip(users, await pipeline.execute(), strict=True)
        return {user: name.decode() for user, name in found if name}

    async def drop_old_name(self, user: str) -> None:
        await self._redis.hdel(self._key("user", user), "name")

    async def last_channel(self, user: str) -> str | None:
        return (await self._fields(self._key("user", user))).get("channel")

    async def user_called(self, handle: str) -> str | None:
        user = await self._redis.get(self._key("handle", handle.casefold()))
        return user.decode() if user and not await self.is_forgotten(user.decode()) else None

    # Channels: one that gets a new id is still kept under its first.

    async def move_channel(self, old: str, new: str) -> None:
        await self._redis.set(self._key("moved", new), old, ex=KEPT_SECONDS)
        # Matches that began there before the bot heard of the move.
        for match, at in await self._redis.zrange(
            self._key("channel", new), 0, -1, withscores=True
        ):
            await self._write(self._key("channel", old), ("ZADD", "NX", at, match))

    async def first_id(self, channel: str) -> str | None:
        old = await self._redis.getex(self._key("moved", channel), ex=KEPT_SECONDS)
        return old.decode() if old else None

    # Messages: each is in the inbox until it has been dealt with, and then known as done.

    async def accept(self, key: str, incoming: Incoming) -> bool:
        """False if that message has been dealt with."""
        if await self._redis.get(self._key("message", key)) == _DONE:
            return False
        stored = msgspec.json.encode((time.time(), msgspec.structs.replace(incoming, context=None)))
        await self._write(self._inbox, ("HSETNX", key, stored), life=DAY)
        return True

    async def pin(self, key: str, match: Match, version: int) -> None:
        """Ties a message to the position that it was first taken to mean."""
        pinned = msgspec.json.encode((match, version))
        await self._redis.set(self._key("message", key), pinned, nx=True, ex=MESSAGE_SECONDS)

    async def pinned(self, key: str) -> tuple[Match, int] | None:
        pinned = await self._redis.get(self._key("message", key))
        if pinned in (None, _DONE):
            return None
        return msgspec.json.decode(pinned, type=tuple[Match, int])

    async def finish(self, key: str) -> None:
        await self._redis.set(self._key("message", key), _DONE, ex=MESSAGE_SECONDS)
        await self._redis.hdel(self._inbox, key)

    async def unfinished(self) -> list[Incoming]:
        """What the last run accepted lately and did not finish, oldest first."""
        found = []
        for key, stored in (await self._redis.hgetall(self._inbox)).items():
            try:
                at, incoming = msgspec.json.decode(stored, type=tuple[float, Incoming])
                done = await self._redis.get(self._key("message", key.decode())) == _DONE
                if at > time.time() - RESUME_SECONDS and not done:
                    sent_at = incoming.sent_at or at
                    found.append((at, msgspec.structs.replace(incoming, sent_at=sent_at)))
                    continue
            except JSON_ERRORS:
                pass
            await self._redis.hdel(self._inbox, key)
        return [incoming for _, incoming in sorted(found, key=lambda pair: pair[0])]

    # Matches

    async def notes(self, match: Match) -> dict[str, str]:
        """`channel` is where it is played. The other fields say who has been told how much."""
        return await self._fields(self._key("match", match.digest))

    async def note(self, match: Match, name: str, value: str | int) -> None:
        await self._write(self._key("match", match.digest), (*_naming(match), name, value))

    async def register(self, match: Match) -> None:
        """Lets a button name the match by its digest."""
        await self._write(self._key("match", match.digest), _naming(match))

    async def find(self, subject: str) -> Match | None:
        notes = await self._fields(self._key("match", subject))
        return Match(notes["game"], notes["id"]) if "id" in notes else None

    async def assign_channel(self, match: Match, channel: str | None) -> None:
        """Gives a match its channel ("" for none), unless it has one."""
        await self._write(
            self._key("match", match.digest),
            _naming(match),
            ("HSETNX", "channel", channel or ""),
        )
        if channel and (await self.notes(match)).get("channel") == channel:
            await self._write(
                self._key("channel", channel),
                ("ZADD", "NX", time.time(), "/".join(match)),
                ("ZREMRANGEBYRANK", 0, -MATCHES_PER_CHANNEL - 1),
            )

    async def forget(self, match: Match, channel: str | None) -> None:
        await self._redis.delete(self._key("match", match.digest))
        if channel:
            await self._redis.zrem(self._key("channel", channel), "/".join(match))

    async def played_in(self, channel: str) -> list[Match]:
        """The newest first."""
        return _matches(await self._redis.zrevrange(self._key("channel", channel), 0, -1))

    async def watch(self, match: Match) -> None:
        await self._write(self._open, ("SADD", "/".join(match)))

    async def unwatch(self, match: Match) -> None:
        await self._redis.srem(self._open, "/".join(match))

    async def watched(self) -> list[Match]:
        """The matches whose end has not been announced."""
        return _matches(await self._redis.smembers(self._open))

    # The bot itself

    async def state(self) -> dict[str, str]:
        return await self._fields(self._state)

    async def set_state(self, name: str, value: str | int) -> None:
        await self._write(self._state, ("HSET", name, value))


def _naming(match: Match) -> tuple[str, ...]:
    return "HSET", "game", match.game, "id", match.id


def _matches(members: Sequence[bytes]) -> list[Match]:
    return [Match(*member.decode().split("/", 1)) for member in members]
