"""Decides what a caller may see of a match, and fetches it. Every hand passes through here."""

from collections.abc import Callable
from typing import Any

import msgspec

from turnlog import Game, NoReply, Refusal, Unavailable
from turnlog.log import digest
from turnlog.protocol import ENDED, AnyView, Look
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.gateway import Gateway
from turnlog_gateway.views import jobs
from turnlog_gateway.views.job_queue import JobQueue

Moves = list[dict[str, Any]]

_LOBBY_RECORDS = 32


class VisibleMatch:
    """A match as it stands now, as far as one caller may see it."""

    def __init__(self, gateway: Gateway, caller: Caller, game: Game, public: AnyView) -> None:
        self.game = game
        self.public = public
        self._gateway, self._caller = gateway, caller

    async def look(
        self, player: str | None, version: int | None = None, *, legal: bool = False
    ) -> tuple[AnyView, Moves]:
        """A view, and with `legal` the viewer's moves. With no `player`, the caller's own."""
        public = self.public
        if version is not None and version > public.version:
            raise Refusal("unknown_version", f"The match is only at version {public.version}.")
        if player is not None and public.status not in ENDED:
            self._caller.speaks_for(player)
        if player is not None and player not in public.players:
            raise Refusal("no_hand", "That player has no seat in this match.")
        if player is None and self._caller.player in public.players:
            player = self._caller.player
        if player is not None and public.status not in ENDED:
            return await self._ask_worker(player, version, legal)
        if player is None and version in (None, public.version):
            return public, []
        encoded = await self.from_log(self._gateway.quick_jobs, jobs.view, version, player)
        return msgspec.json.decode(encoded, type=AnyView), []

    async def head(self, view: AnyView) -> str:
        gateway = self._gateway
        return await gateway.read(gateway.client.head(view.game, view.match_id, view.version))

    async def names(self, view: AnyView) -> dict[str, str]:
        gateway = self._gateway
        return await gateway.read(gateway.names.of(view.game, view.match_id, view.players))

    async def names_in_story(self) -> dict[str, str]:
        """Also of those who came to the lobby and left again."""
        gateway, where = self._gateway, (self.public.game, self.public.match_id)
        opening = await gateway.read(gateway.client.records(*where, limit=_LOBBY_RECORDS))
        left = (event["player"] for each in opening if (event := each.event("player_left")))
        return await gateway.read(gateway.names.of(*where, [*self.public.players, *left]))

    async def from_log(self, queue: JobQueue, job: Callable[..., bytes], *args: Any) -> bytes:
        """Runs a job on the public log, which holds a secret only once the match has ended."""
        gateway, key = self._gateway, (fingerprint(self.public), job, *args)
        log = gateway.client.bus.settings, self.game.name, self.public.match_id
        return await gateway.made(self._caller, key, queue, jobs.on_log, job, *log, *args)

    async def _ask_worker(
        self, player: str, version: int | None, legal: bool
    ) -> tuple[AnyView, Moves]:
        try:
            reply = await self._gateway.client.send(
                self.game.name,
                self.public.match_id,
                Look(version),
                player=player,
                include=("legal",) if legal else (),
            )
        except NoReply:
            raise Refusal("unavailable", f"No worker for {self.game.name} answers.") from None
        except Unavailable as error:
            self._gateway.warnings.warn(error)
            raise
        view = reply.unwrap().view
        assert view is not None
        return view, reply.legal or []


def fingerprint(view: AnyView) -> str:
    """Covers the hand too, so that what was made for one seat is never given to another."""
    return digest(msgspec.json.encode(view))
