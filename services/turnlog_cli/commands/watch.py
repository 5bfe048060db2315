from argparse import Namespace
from collections.abc import Mapping, Sequence
from contextlib import aclosing, suppress

from turnlog import Client, Record, TurnlogError, Unreadable, game_names
from turnlog.members import Directory, MatchNames
from turnlog.protocol import TOURNAMENTS
from turnlog.runtime import race
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say_json, say_lines, warn
from turnlog_cli.domain.narration import narrate, numbered
from turnlog_cli.naming import MatchName, game_name, match_name

_MATCHES_REMEMBERED = 10_000


def run(args: Namespace) -> None:
    if args.what and "/" in args.what:
        name = match_name(args.what)
        with_client(args, lambda client: _watch_match(client, name, args.after or 0, args.json))
    elif args.after is not None:
        raise Unreadable("--after is for one match, named as GAME/ID.")
    else:
        games = [game_name(args.what)] if args.what else game_names()
        with_client(args, lambda client: _watch_games(client, games, args.from_start, args.json))


class _Narrator:
    """Events name seats, so each match's players are looked up once."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._names = MatchNames(client)
        self._players: dict[str, list[str]] = {}
        self._rosters: dict[str, dict[str, str]] = {}

    async def sentences(self, record: Record) -> list[str]:
        match_id = record.match_id
        if record.game == TOURNAMENTS:
            return narrate(record, [], await self._entrants(record))
        if started := record.event("match_started"):
            self._players[match_id] = started.get("players", [])
        elif match_id not in self._players and record.status != "lobby":
            with suppress(TurnlogError):
                view = await self._client.public_view(record.game, match_id)
                self._players[match_id] = view.players
        seated = self._players.get(match_id, [])
        players = seated or [f"seat {seat}" for seat in range(64)]
        if record.ended:
            self._players.pop(match_id, None)
        if len(self._players) > _MATCHES_REMEMBERED:
            del self._players[next(iter(self._players))]
        names, shown = {}, [*seated, *filter(None, [record.player])]
        with suppress(TurnlogError):
            names = await self._names.of(record.game, match_id, shown)
        return narrate(record, players, names)

    async def _entrants(self, record: Record) -> dict[str, str]:
        """The roster as it was when first needed, and whoever has entered since."""
        id = record.match_id
        names = self._rosters.pop(id, None)
        with suppress(TurnlogError):
            if names is None:
                view = await self._client.public_view(TOURNAMENTS, id, encoded=True)
                names = await self._names.of(TOURNAMENTS, id, view.players)
            entered = {e["player"]: e["name"] for e in record.events if e["type"] == "entered"}
            names |= entered
            unnamed = (player for player, name in entered.items() if name == player)
            names |= await Directory(self._client.bus).names(unnamed)
            if not record.ended:
                self._rosters[id] = names
        return names or {}


async def _watch_match(client: Client, name: MatchName, after: int, as_json: bool) -> None:
    narrator = _Narrator(client)
    async with aclosing(client.follow(*name, after)) as records:
        async for record in records:
            if as_json:
                say_json(record)
            else:
                say_lines(numbered(record.version, await narrator.sentences(record)))


async def _watch_games(
    client: Client, games: Sequence[str], from_start: bool, as_json: bool
) -> None:
    starts = {game: {} if from_start else await client.feed_position(game) for game in games}
    what = "tournaments" if games == [TOURNAMENTS] else f"matches of {', '.join(games)}"
    warn(f"Watching all {what}. Ctrl-C stops.")
    await race(*(_watch_feed(client, game, start, as_json) for game, start in starts.items()))


async def _watch_feed(client: Client, game: str, start: Mapping[int, int], as_json: bool) -> None:
    narrator = _Narrator(client)
    async with aclosing(client.feed(game, start)) as feed:
        async for entry in feed:
            record = entry.record
            if entry.missed:
                warn(f"Earlier records of {game} have left the feed; the logs still hold them.")
            if as_json:
                say_json(record)
            else:
                where = f"{game}/{record.match_id} {record.version}"
                say_lines(f"{where}: {sentence}" for sentence in await narrator.sentences(record))
