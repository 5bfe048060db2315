"""Gathers a tournament's bundle from the bus, and from an archive for what has left it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from turnlog import Log, Refusal, Replay, Unreadable, listed
from turnlog.bus import Reader
from turnlog.log import digest, read_file
from turnlog.tournament_messages import TOURNAMENTS, tournament_in
from turnlog_tournaments.aggregate import HANDLER
from turnlog_tournaments.auditor.bundle import Bundle
from turnlog_tournaments.domain.orders import orders

_AT_ONCE = 16
_ELSEWHERE = ("archived", "unknown_match", "unavailable")


async def export(
    reader: Reader,
    id: str,
    archive: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Bundle:
    """Of a tournament that is still going on, only the matches that it has counted so far."""
    log = await _Source(reader, TOURNAMENTS, archive).log(id)
    tournament = tournament_in(Replay(log, HANDLER).view())
    source = _Source(reader, tournament.settings.game, archive)
    ended = [outcome for order in orders(tournament) if (outcome := order.attempt.outcome)]
    matches: list[Log] = []
    for start in range(0, len(ended), _AT_ONCE):
        matches += await asyncio.gather(
            *(source.log(each.match_id, each.head) for each in ended[start : start + _AT_ONCE])
        )
        progress(len(matches), len(ended))
    return Bundle(log, matches)


async def contents(reader: Reader, id: str) -> list[tuple[str, str, int | None]]:
    """The logs that `export` would gather from the bus, each of which is there: its game, its id
    and, if it may still grow, its last version."""
    log = await reader.export(TOURNAMENTS, id)
    tournament = tournament_in(Replay(log, HANDLER).view())
    game = tournament.settings.game
    ended = [outcome.match_id for order in orders(tournament) if (outcome := order.attempt.outcome)]
    for match_id in ended:
        await reader.records(game, match_id, limit=1)
    return [(TOURNAMENTS, id, len(log.records)), *((game, match_id, None) for match_id in ended)]


class _Source:
    """One game's logs. An archive may hold several under one id, as `ID.jsonl`, `ID~2.jsonl` and
    so on, so the hash of the last record tells which is meant."""

    def __init__(self, reader: Reader, game: str, archive: Path | None) -> None:
        self._reader = reader
        self._game = game
        self._folder = archive / game if archive else None
        self._files: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(self._folder.glob("*.jsonl")) if self._folder else ():
            self._files[path.stem.partition("~")[0]].append(path)

    async def log(self, match_id: str, head: str | None = None) -> Log:
        try:
            return await self._reader.export(self._game, match_id)
        except Refusal as refusal:
            if refusal.code == "archived" and self._folder is None:
                raise Refusal("archived", f"{refusal} Or name its folder with --archive.") from None
            if refusal.code not in _ELSEWHERE or self._folder is None:
                raise
        return self._from_file(match_id, head or await self._archived_head(match_id))

    async def _archived_head(self, match_id: str) -> str | None:
        bus = self._reader.bus
        with bus.errors():
            for partition in await bus.known_partitions(self._game):
                if head := await bus.redis.hget(partition.archived, match_id):
                    return str(head.decode())
        return None

    def _from_file(self, match_id: str, head: str | None) -> Log:
        name, paths, fitting = f"{self._game}/{match_id}", self._files[match_id], []
        for path in paths:
            with suppress(Unreadable):
                log = Log.parse(read_file(path))
                if head in (None, digest(log.records[-1])):
                    fitting.append(log)
        if fitting and (head or len(fitting) == 1):
            return fitting[0]
        files = listed([path.name for path in paths])
        if fitting:
            raise Unreadable(
                f"{self._folder} has several logs of {name}: {files}. "
                "Load the one that you mean with `turnlog import`."
            )
        others = f" Damaged, or another log of that name: {files}." if paths else ""
        raise Unreadable(f"{name} is neither in Redis nor in {self._folder}.{others}")
