"""Tells players when they are due: to move, or to check in."""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import aclosing, contextmanager, nullcontext, suppress
from typing import Literal

from msgspec import Struct

from turnlog.bus import Client, Turn, open_matches, reserved_in
from turnlog.protocol import TOURNAMENTS, Record, Refusal, Unavailable
from turnlog.runtime import cancel, race, retry
from turnlog_gateway.streams.position import Position, position_now

_MAILBOX = 64


class Notice(Struct, frozen=True):
    """`turn`: you are to move. `check_in`: a seat waits for you to join. `ended`: a match or a
    tournament of yours is over."""

    type: Literal["turn", "check_in", "ended"]
    game: str
    match_id: str
    version: int

    @property
    def match(self) -> str:
        return f"{self.game}/{self.match_id}"


class Mailbox:
    """It overflows rather than grow; its reader then catches up from the feed."""

    def __init__(self) -> None:
        self.notices: deque[tuple[int, int, Notice]] = deque()
        """Each with its partition and sequence."""
        self.stale = True
        self.woken = asyncio.Event()

    def put(self, partition: int, sequence: int, notice: Notice) -> None:
        if len(self.notices) < _MAILBOX:
            self.notices.append((partition, sequence, notice))
        else:
            self.stale = True
        self.woken.set()


class Notifier:
    """Reads each feed once for all players, so that a record wakes only those it concerns."""

    def __init__(self, client: Client, games: Sequence[str]) -> None:
        self.client = client
        self.games = games
        self.position: Position = {}
        """How far the feeds have been handed out."""
        self._mailboxes: dict[str, set[Mailbox]] = {}
        self._task: asyncio.Task[None] | None = None

    @contextmanager
    def listening(self, player: str, mailbox: Mailbox) -> Iterator[None]:
        self._mailboxes.setdefault(player, set()).add(mailbox)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(retry(self._relay_all, Unavailable))
        try:
            yield
        finally:
            self._mailboxes[player].discard(mailbox)
            if not self._mailboxes[player]:
                del self._mailboxes[player]

    async def close(self) -> None:
        await cancel(self._task)

    async def notices_in(
        self, record: Record, turn: Turn = nullcontext
    ) -> list[tuple[str, Notice]]:
        """Whom a record concerns, and how."""
        kind: Literal["turn", "check_in", "ended"] = "check_in"
        players: Sequence[str] = ()
        if record.ended:
            kind, players = "ended", (record.event("match_ended") or {}).get("players", ())
        elif record.game == TOURNAMENTS:
            pass
        elif record.to_move is not None:
            kind, players = "turn", [record.to_move]
        elif record.event("match_created"):
            players = reserved_in(record)
        elif left := record.event("player_left"):
            async with turn():
                players = [left["player"]] if await self._reserved(record, left["player"]) else []
        notice = Notice(kind, record.game, record.match_id, record.version)
        return [(player, notice) for player in players]

    async def due(self, player: str) -> list[Notice]:
        games = [game for game in self.games if game != TOURNAMENTS]
        due = []
        async for match in open_matches(self.client, games, player=player):
            if match.to_move == player:
                due.append(Notice("turn", match.game, match.match_id, match.version))
            elif match.status == "lobby" and player in match.awaiting:
                due.append(Notice("check_in", match.game, match.match_id, match.version))
        return sorted(due, key=lambda notice: notice.match)

    async def _reserved(self, record: Record, player: str) -> bool:
        with suppress(Refusal):
            for first in await self.client.records(record.game, record.match_id, limit=1):
                return player in reserved_in(first)
        return False

    async def _relay_all(self) -> None:
        self.position = await position_now(self.client, self.games)
        self._invalidate()
        await race(*map(self._relay, self.games))

    async def _relay(self, game: str) -> None:
        async with aclosing(self.client.feed(game, self.position[game])) as feed:
            async for entry in feed:
                if entry.missed:
                    self._invalidate()
                for player, notice in await self.notices_in(entry.record):
                    for mailbox in self._mailboxes.get(player, ()):
                        mailbox.put(entry.partition, entry.sequence, notice)
                self.position[game][entry.partition] = entry.sequence

    def _invalidate(self) -> None:
        for mailboxes in self._mailboxes.values():
            for mailbox in mailboxes:
                mailbox.stale = True
                mailbox.woken.set()
