"""Finds the seats that wait for a bot: at once from the feed, and surely from the lists."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import aclosing

from turnlog import Client, Game, Record, load_game
from turnlog.bus import open_matches, reserved_in
from turnlog.rules import is_bot
from turnlog.runtime import cancel, pause, race
from turnlog_bots.player import Player
from turnlog_bots.runner import Runner

SWEEP_SECONDS = 60.0
"""How often the lists are read although the feed showed no gap: a restore announces nothing."""

_PAGE = 500

logger = logging.getLogger("turnlog.bots")


async def serve(client: Client, games: Sequence[str], stop: asyncio.Event) -> None:
    """Plays the bots of these games until `stop` is set. Any number of copies may run."""
    runner = Runner()
    watchers = [_Watcher(client, load_game(name), runner) for name in dict.fromkeys(games)]
    try:
        await race(stop.wait(), *(watcher.run() for watcher in watchers))
    finally:
        await cancel(*(task for watcher in watchers for task in watcher.attending.values()))
        await runner.close()


class _Watcher:
    """One game's bots. A seat that is due has one task, so a slow match delays no other."""

    def __init__(self, client: Client, game: Game, runner: Runner) -> None:
        self._client, self._game = client, game
        self._player = Player(client, game, runner)
        self.attending: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._due: set[tuple[str, str]] = set()
        self._behind = asyncio.Event()

    async def run(self) -> None:
        # The feed's end is noted before the lists are read, so that nothing falls between them.
        position = await self._player.retry(lambda: self._client.feed_position(self._game.name))
        logger.info("%s: playing %s", self._game.name, self._player.names)
        await race(self._follow(position), self._sweep_now_and_then())

    async def _follow(self, position: dict[int, int]) -> None:
        async with aclosing(self._client.feed(self._game.name, position)) as feed:
            async for entry in feed:
                if entry.missed:
                    self._player.accounts.forget()
                    self._behind.set()
                self._player.note(entry.record)
                self._wake(entry.record.match_id, _called_on(entry.record))

    async def _sweep_now_and_then(self) -> None:
        while True:
            self._behind.clear()
            await self._player.retry(self._sweep)
            self._player.warnings.clear()
            await pause(SWEEP_SECONDS, self._behind)

    async def _sweep(self) -> None:
        async for match in open_matches(self._client, [self._game.name], page_size=_PAGE):
            self._wake(match.match_id, [match.to_move, *match.awaiting])

    def _wake(self, match_id: str, players: Sequence[str | None]) -> None:
        for player in players:
            if player is not None and is_bot(player):
                seat = (match_id, player)
                self._due.add(seat)
                if seat not in self.attending:
                    self.attending[seat] = asyncio.create_task(self._attend(seat))

    async def _attend(self, seat: tuple[str, str]) -> None:
        try:
            while seat in self._due:
                self._due.remove(seat)
                await self._player.act(*seat)
        finally:
            del self.attending[seat]


def _called_on(record: Record) -> Sequence[str | None]:
    """Who may have to move or to check in after this record."""
    return reserved_in(record) if record.status == "lobby" else [record.to_move]
