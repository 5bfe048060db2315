"""Gathers a tournament's bundle from the bus, and from an archive for what has left it."""

import asyncio
from pathlib import Path

from turnlog.bus.reader import Reader
from turnlog.errors import Refusal
from turnlog.logfile import Log, read_file
from turnlog.replay import Replay
from turnlog.tournament_messages import TOURNAMENTS, tournament_in
from turnlog_tournaments.bundle import Bundle
from turnlog_tournaments.handler import HANDLER
from turnlog_tournaments.orders import orders

_AT_ONCE = 16


async def export(reader: Reader, id: str, archive: Path | None = None) -> Bundle:
    """Of a tournament that is still going on, only the matches that it has counted so far."""
    log = await _log(reader, TOURNAMENTS, id, archive)
    tournament = tournament_in(Replay(log, HANDLER).view())
    game = tournament.settings.game
    ended = [order.attempt.match_id for order in orders(tournament) if order.attempt.outcome]
    matches: list[Log] = []
    for start in range(0, len(ended), _AT_ONCE):
        matches += await asyncio.gather(
            *(_log(reader, game, match_id, archive) for match_id in ended[start : start + _AT_ONCE])
        )
    return Bundle(log, matches)


async def _log(reader: Reader, game: str, match_id: str, archive: Path | None) -> Log:
    try:
        return await reader.export(game, match_id)
    except Refusal as refusal:
        if refusal.code not in ("archived", "unknown_match"):
            raise
        path = archive / game / f"{match_id}.jsonl" if archive else None
        if path and (refusal.code == "archived" or path.exists()):
            return Log.parse(read_file(path))
        if refusal.code == "archived":
            raise Refusal("archived", f"{refusal} Name its folder with --archive.") from None
        raise
