"""How a tournament's unreported matches stand. Its own log learns only how each one ended."""

import asyncio

import msgspec
from msgspec import Struct

from turnlog import Client, Refusal
from turnlog.bus import MAX_PAGE
from turnlog.protocol import AnyView, Status

_AT_ONCE = 50


class LiveMatch(Struct):
    """`awaiting` have yet to check in. `scores` follow the match's own players."""

    match_id: str
    status: Status
    awaiting: list[str]
    to_move: str | None
    scores: list[int]
    paused: bool


# Only these parts of a view are decoded: the whole of a large field's would hold up the loop.
class _Attempt(Struct):
    match_id: str
    called_off: bool = False
    outcome: msgspec.Raw = msgspec.Raw(b"null")


class _Table(Struct):
    matches: list[_Attempt] = []


class _Round(Struct):
    tables: list[_Table] = []


class _Settings(Struct):
    game: str


class _Tournament(Struct):
    settings: _Settings
    rounds: list[_Round]


async def live_in(client: Client, view: AnyView) -> list[LiveMatch]:
    """`view` is a tournament's, with its table still encoded."""
    tournament = msgspec.json.decode(view.table, type=_Tournament)
    ids = [
        match.match_id
        for played in tournament.rounds
        for table in played.tables
        for match in table.matches
        if not match.called_off and bytes(match.outcome) == b"null"
    ][:MAX_PAGE]
    game, found = tournament.settings.game, list[LiveMatch | None]()
    for at in range(0, len(ids), _AT_ONCE):
        found += await asyncio.gather(*(_look(client, game, id) for id in ids[at : at + _AT_ONCE]))
    return [match for match in found if match]


async def _look(client: Client, game: str, match_id: str) -> LiveMatch | None:
    try:
        view = await client.public_view(game, match_id, encoded=True)
    except Refusal:
        return None  # It is ordered, but not yet created.
    paused = view.clock is not None and view.clock.paused
    return LiveMatch(match_id, view.status, view.awaiting, view.to_move, view.scores, paused)
