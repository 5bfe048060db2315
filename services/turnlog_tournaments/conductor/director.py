"""Conducts one tournament: pairs its rounds, creates its matches and reports their results."""

import asyncio
import time
from concurrent.futures import BrokenExecutor
from contextlib import aclosing, closing
from functools import partial

from turnlog.bus import Client
from turnlog.protocol import ENDED, AnyView, Refusal, Unavailable
from turnlog.runtime import ProcessPool, cancel
from turnlog.tournament_messages import TOURNAMENTS, CheckCut, Outcome, Pair, Report, tournament_in
from turnlog_tournaments.conductor.matches import Matches, expect
from turnlog_tournaments.conductor.repeat import repeat
from turnlog_tournaments.domain import clocks, pairing
from turnlog_tournaments.domain.orders import orders

SWEEP_SECONDS = 2.0
_SWEPT_A_SECOND = 100
"""A league has thousands of open matches, for months."""
_AT_ONCE = 16
"""Matches tended together. Their outcomes fit in one command, however long the names."""


class Director:
    """Works until the tournament ends. The feeds only wake it early."""

    def __init__(self, client: Client, id: str) -> None:
        self.woken = asyncio.Event()
        self._client = client
        self._id = id
        self._matches = Matches(client)
        self._under_way: set[str] = set()
        """Matches that were going on when last seen, and can wait for the next sweep."""
        self._swept = 0.0
        self._listener: asyncio.Task[None] | None = None
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        try:
            await repeat(f"Tournament {self._id}", self._step, SWEEP_SECONDS, self.woken)
        finally:
            await cancel(self._listener)

    async def _listen(self, game: str) -> None:
        async with aclosing(self._client.feed(game)) as feed:
            async for entry in feed:
                if entry.record.ended and entry.record.match_id in self._under_way:
                    self._under_way.remove(entry.record.match_id)
                    self.woken.set()

    async def _step(self) -> bool:
        """True once there is nothing more to do, ever."""
        try:
            view = await self._client.public_view(TOURNAMENTS, self._id)
        except Refusal as refusal:
            if refusal.code in ("unknown_match", "archived"):
                return True
            raise
        view.table = tournament = tournament_in(view)
        if view.status in ENDED:
            return True
        if self._listener is None:
            listen = partial(self._listen, tournament.settings.game)
            self._listener = asyncio.create_task(repeat(self._id, listen, SWEEP_SECONDS))
        if tournament.recut_due:
            await self._check_cut(view)
        elif tournament.waiting_for == "pairing":
            await self._pair(view)
        rest = max(SWEEP_SECONDS, len(self._under_way) / _SWEPT_A_SECOND)
        if time.monotonic() - self._swept >= rest:
            self._swept = time.monotonic()
            self._under_way.clear()
        await self._tend_all(view)
        return False

    async def _pair(self, view: AnyView) -> None:
        tournament, tables = tournament_in(view), []
        number = len(tournament.rounds) + 1
        if pairing.swiss_is_next(tournament):
            field = pairing.field_of(tournament)
            tables = field.by_seed(await _best_pairing(field))
        await self._answer(view, Pair(number, tables))

    async def _check_cut(self, view: AnyView) -> None:
        tournament, moved = tournament_in(view), False
        for played, _, attempt in orders(tournament):
            if played.stage == "knockout" and not attempt.called_off and not moved:
                moved = await self._matches.has_a_move(tournament.settings.game, attempt.match_id)
        await self._answer(view, CheckCut(moved))

    async def _answer(self, view: AnyView, action: Pair | CheckCut) -> None:
        """Sends what follows from this very view."""
        reply = await self._client.send(TOURNAMENTS, self._id, action, expect_version=view.version)
        expect(reply.unwrap, "version_conflict")
        self.woken.set()

    async def _tend_all(self, view: AnyView) -> None:
        due, ruled = [], clocks.commands(view.table.rulings)
        for order in orders(view.table):
            match_id = order.attempt.match_id
            clock = ruled.get(match_id, {})
            if order.attempt.outcome is None and (
                match_id not in self._under_way
                or self._matches.is_overruled(view.table, order, clock)
            ):
                due.append((order, clock))
        trouble = None
        for start in range(0, len(due), _AT_ONCE):
            batch = due[start : start + _AT_ONCE]
            self._under_way.update(order.attempt.match_id for order, _ in batch)
            found = await asyncio.gather(
                *(self._matches.tend(view, *each) for each in batch), return_exceptions=True
            )
            self._under_way.difference_update(
                each.match_id for each in found if isinstance(each, Outcome)
            )
            if outcomes := [each for each in found if isinstance(each, Outcome)]:
                reply = await self._client.send(TOURNAMENTS, self._id, Report(outcomes))
                expect(reply.unwrap, "already_reported", "match_over")
                self.woken.set()
            # One damaged match must not hold up the others.
            trouble = next((each for each in found if isinstance(each, Exception)), trouble)
            if isinstance(trouble, Unavailable):
                break
        if trouble:
            raise trouble


async def _best_pairing(field: pairing.Field) -> pairing.Pairing:
    """A large field gets a process of its own, where it cannot cost the worker its lease."""
    if len(field.seeds) <= pairing.QUICK:
        return pairing.best(field)
    with closing(ProcessPool()) as pool:
        try:
            return await pool.run(pairing.best, field)
        except BrokenExecutor:
            raise Unavailable("The pairing process died.") from None
