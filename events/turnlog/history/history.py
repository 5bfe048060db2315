"""The questions that history answers."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from msgspec import UNSET

from turnlog.bus import Bus, Client, Page
from turnlog.history import copies, searching, standings, tournaments
from turnlog.history.answers import (
    Arrival,
    Leaderboard,
    PlayerRecord,
    RatingPage,
    RatingPoint,
    Result,
    ResultPage,
)
from turnlog.history.database import CONNECTIONS, Database
from turnlog.history.filters import Labels, Time, check_limit, check_players, read_filter
from turnlog.log import Log
from turnlog.members import Directory
from turnlog.protocol import Unavailable, check_slug
from turnlog.runtime import Settings

T = TypeVar("T")

_NAMES_SECONDS = 1.0
_POLL_SECONDS = 0.25


class History:
    """Reads the database that the history service writes. Share one among any number of tasks.

    It takes its settings from a client, or else from the `TURNLOG_*` variables. Display names
    come from that client's Redis at the time of asking; without it, players are named by id.
    Raises `Malformed` for a bad question, and `Unavailable` if the database does not answer.
    """

    def __init__(self, source: Client | Bus | Settings | None = None, *, timeout: float = 10.0):
        source = source.bus if isinstance(source, Client) else source or Settings.read()
        self._directory = Directory(source) if isinstance(source, Bus) else None
        self._database = Database(source.settings if isinstance(source, Bus) else source)
        # Its own threads, so that a database that hangs holds up nothing else.
        self._threads = ThreadPoolExecutor(CONNECTIONS, "history")
        self._timeout = timeout

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._database.close()

    async def results(
        self,
        *,
        game: str | None = None,
        player: str | None = None,
        opponent: str | None = None,
        tournament: str | None = None,
        label: Labels = (),
        since: Time | None = None,
        until: Time | None = None,
        limit: int = 50,
        after: str | None = None,
    ) -> ResultPage:
        """The newest first. `label` is `NAME:VALUE`, or several that must all hold. A time is
        milliseconds or ISO 8601, by default in UTC. `until` leaves out its own moment, but a
        date takes in that whole day."""
        check_limit(limit)
        wanted = read_filter(game, player, opponent, tournament, label, since, until)
        page = await self._ask(searching.find_results, wanted, limit, after)
        await self._name_players(page.results)
        return page

    async def result(self, game: str, match_id: str) -> Result | None:
        """None until history has it, which is a moment after the match ends."""
        _check_match(game, match_id)
        result = await self._ask(searching.find_result, game, match_id)
        await self._name_players([result] if result else [])
        return result

    async def arrivals(self, after: str | None = None, *, limit: int = 100) -> list[Arrival]:
        """Results in the order that history learnt of them, from the first or after an id. None
        is ever missed: if a rebuild has changed what came before that id, all come again."""
        check_limit(limit)
        found = await self._ask(searching.find_arrivals, after, limit)
        await self._name_players([each.result for each in found])
        return found

    async def last_arrival(self) -> str | None:
        """The id after which only new results arrive."""
        return await self._ask(searching.find_last_arrival)

    async def follow(self, after: str | None = None) -> AsyncGenerator[Arrival]:
        """All `arrivals`, and then each new one."""
        while True:
            if not (found := await self.arrivals(after)):
                await asyncio.sleep(_POLL_SECONDS)
            for arrival in found:
                after = arrival.id
                yield arrival

    async def leaderboard(
        self, game: str, *, limit: int = 50, after: str | None = None
    ) -> Leaderboard:
        """The best first; equals in the order of their ids."""
        check_slug("game", game)
        check_limit(limit)
        board = await self._ask(standings.find_leaders, game, limit, after)
        names = await self._names(each.player for each in board.players)
        for each in board.players:
            each.name = names.get(each.player, each.player)
        return board

    async def player(self, player: str, *, versus: str | None = None) -> PlayerRecord:
        """`versus` counts only their meetings, each as won if the player ranked above the other.
        Someone who has finished no match has no `games`."""
        check_players(player, versus=versus)
        games = await self._ask(standings.find_records, player, versus)
        return PlayerRecord(player, (await self._names([player])).get(player, player), games)

    async def ratings(
        self, game: str, player: str, *, limit: int = 200, after: str | None = None
    ) -> RatingPage:
        """A player's rating after each rated match, the newest first."""
        check_slug("game", game)
        check_players(player)
        check_limit(limit)
        return await self._ask(standings.find_points, game, player, limit, after)

    async def rating_changes(self, game: str, match_id: str) -> dict[str, RatingPoint]:
        """By player, in seat order. Empty for a match that is not rated, or not yet."""
        _check_match(game, match_id)
        return await self._ask(standings.find_changes, game, match_id)

    async def tournaments(self, *, limit: int = 50, after: str | None = None) -> Page:
        """Those that have ended, archived or not, as `Client.matches` lists them."""
        check_limit(limit)
        page = await self._ask(tournaments.find_past, limit, after)
        known = await self._names(player for each in page.matches for player in each.winners)
        for each in page.matches:
            names = {player: known[player] for player in each.winners if player in known}
            each.names = names | (each.names or {}) or UNSET
        return page

    async def log(self, game: str, match_id: str) -> Log | None:
        """The copy of an ended match's or tournament's log, with its seal."""
        _check_match(game, match_id)
        return await self._ask(copies.find_log, game, match_id)

    async def copied(self, game: str, match_ids: Collection[str]) -> dict[str, str]:
        """The head of each of these logs that history has a copy of."""
        _check_match(game, *match_ids)
        return await self._ask(copies.find_heads, game, match_ids)

    async def _ask(self, find: Callable[..., T], *given: Any) -> T:
        def read() -> T:
            with self._database.reading() as connection:
                return find(connection, *given)

        try:
            async with asyncio.timeout(self._timeout):
                return await asyncio.wrap_future(self._threads.submit(read))
        except TimeoutError:
            raise Unavailable(
                f"The history at {self._database.shown} gave no answer in {self._timeout:g} s."
            ) from None

    async def _name_players(self, results: list[Result]) -> None:
        names = await self._names(player for result in results for player in result.players)
        for result in results:
            result.names = [names.get(player, player) for player in result.players]

    async def _names(self, players: Iterable[str]) -> dict[str, str]:
        try:
            async with asyncio.timeout(_NAMES_SECONDS):
                return await self._directory.names(players) if self._directory else {}
        except (Unavailable, TimeoutError):
            return {}  # Results outlast Redis.


def _check_match(game: str, *match_ids: str) -> None:
    check_slug("game", game)
    for match_id in match_ids:
        check_slug("match_id", match_id)
