"""Seats people who want the same game, options and clock.

A seek is an ordinary lobby, so it is listed, joined, called off and expired like any other. The
pool of those who want the same names one lobby, and names another only once that one is closed.
So all seekers try the same match, and its worker settles who creates it and who gets a seat.
"""

import asyncio
import secrets
import time
from importlib.resources import files
from typing import Annotated, Any
from weakref import WeakValueDictionary

from msgspec import Meta, Struct
from msgspec.structs import replace

from turnlog.bus import Bus, Script
from turnlog.log import canonical, digest
from turnlog.members.seating import Sender, find_or_create, in_full, take_seat
from turnlog.protocol import AnyView, Create, Record, TimeControl
from turnlog.rules import Game

SEEK_LABEL = "seek"
LONGEST_SEEK_SECONDS = 7 * 24 * 3600

_NEXT = Script(files(__package__).joinpath("seek.lua").read_text())
_HOUR = 3600
_ARRIVAL_SECONDS = 60
"""For a seeker to create the lobby, and again to check in."""


class Seek(Struct, kw_only=True, forbid_unknown_fields=True):
    """Seeks meet if `options`, `clock` and `seats` agree."""

    options: dict[str, Any] = {}
    clock: TimeControl | None = None
    seats: int | None = None
    """By default two, or the game's fewest if that is more."""
    expires_in: Annotated[int, Meta(ge=1, le=LONGEST_SEEK_SECONDS)] | None = None
    """In seconds. By default 15 minutes if the clock starts with an hour or less, else a day."""


class Seeks:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def seek(self, sender: Sender, game: Game, seek: Seek) -> AnyView:
        """The public view of the player's match: a lobby, if they have to wait."""
        create = _lobby_for(sender.player, game, seek)
        terms = canonical([game.name, create.seats, create.options, create.clock])
        pool = f"turnlog:members:{{seeks}}:{digest(terms)[:32]}"
        # Only to save work: of a crowd that tried one seat together, all but one would try again.
        async with self._queues.setdefault(pool, asyncio.Lock()):
            match_id = ""
            while True:
                match_id = await self._next(pool, sender, closed=match_id)
                view = await find_or_create(sender, game.name, match_id, create)
                if view is None or await _is_unfit(sender, view, create):
                    continue
                with self._bus.errors():
                    await self._bus.redis.pexpireat(pool, _after(2 * LONGEST_SEEK_SECONDS))
                if await take_seat(sender, view):
                    break
        return await sender.client.public_view(game.name, match_id)

    async def _next(self, pool: str, sender: Sender, closed: str) -> str:
        # Random, so that only a seeker learns the id before the lobby is made.
        arguments = (closed, secrets.token_hex(6), _after(_ARRIVAL_SECONDS))
        with self._bus.errors():
            found: bytes = await self._bus.run(_NEXT, [pool], sender.player, sender.id, *arguments)
        return found.decode()


def _lobby_for(player: str, game: Game, seek: Seek) -> Create:
    clock = seek.clock
    # Whoever wants a quick game is waiting at the screen, and would lose on time once gone.
    quick = clock is not None and (clock.seconds or clock.move_seconds or 0) <= _HOUR
    return Create(
        [player],
        seats=max(2, game.seats[0]) if seek.seats is None else seek.seats,
        check_in=seek.expires_in or (_HOUR // 4 if quick else 24 * _HOUR),
        options=in_full(game, seek.options),
        clock=clock,
        labels={SEEK_LABEL: "yes"},
    )


async def _is_unfit(sender: Sender, view: AnyView, wanted: Create) -> bool:
    if view.status != "lobby":
        return False
    log = await sender.client.records(view.game, view.match_id, limit=min(view.version, 10))
    if log[0].player != sender.player and not _is_as_asked(log[0], wanted):
        return True
    return view.awaiting not in ([], [sender.player]) and _is_deserted(log)


def _is_as_asked(first: Record, wanted: Create) -> bool:
    """A seeker who opens the lobby with a command of their own could choose other terms."""
    theirs = replace(wanted, players=[first.player], check_in=first.command.get("check_in", 0))
    return canonical(first.command) == canonical(theirs)


def _is_deserted(log: list[Record]) -> bool:
    """Whether the one who opened the lobby has left it, or never came."""
    return log[0].at < _after(-_ARRIVAL_SECONDS) or any(r.event("player_left") for r in log)


def _after(seconds: int) -> int:
    return int(1000 * (time.time() + seconds))
