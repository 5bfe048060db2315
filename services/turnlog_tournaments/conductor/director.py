"""Conducts one tournament: pairs its rounds, creates its matches and reports their results."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import aclosing, closing
from functools import partial

from turnlog.bus import DATA, Client
from turnlog.protocol import ENDED, Abort, AnyView, Forfeit, Refusal, Unavailable
from turnlog.runtime import ProcessPool, cancel
from turnlog.tournament_messages import TOURNAMENTS, Outcome, Pair, Report, tournament_in
from turnlog_tournaments.conductor.repeat import repeat
from turnlog_tournaments.domain import pairing
from turnlog_tournaments.domain.orders import Order, creation, orders, outcome_of

SWEEP_SECONDS = 2.0
_AT_ONCE = 16
"""Matches tended together. Their outcomes fit in one command, however long the names."""


class Director:
    """Works until the tournament ends. The feeds only wake it early."""

    def __init__(self, client: Client, id: str) -> None:
        self.woken = asyncio.Event()
        self._client = client
        self._id = id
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
        if tournament.waiting_for == "pairing":
            await self._pair(view)
        if time.monotonic() - self._swept >= SWEEP_SECONDS:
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
        reply = await self._client.send(
            TOURNAMENTS, self._id, Pair(number, tables), expect_version=view.version
        )
        _expect(reply.unwrap, "version_conflict")
        self.woken.set()

    async def _tend_all(self, view: AnyView) -> None:
        due = [
            order
            for order in orders(view.table)
            if order.attempt.outcome is None
            and (order.attempt.match_id not in self._under_way or _is_overruled(order))
        ]
        trouble = None
        for start in range(0, len(due), _AT_ONCE):
            found = await asyncio.gather(
                *(self._tend(view, order) for order in due[start : start + _AT_ONCE]),
                return_exceptions=True,
            )
            if outcomes := [each for each in found if isinstance(each, Outcome)]:
                reply = await self._client.send(TOURNAMENTS, self._id, Report(outcomes))
                _expect(reply.unwrap, "already_reported", "match_over")
                self.woken.set()
            # One damaged match must not hold up the others.
            trouble = next((each for each in found if isinstance(each, Exception)), trouble)
            if isinstance(trouble, Unavailable):
                break
        if trouble:
            raise trouble

    async def _tend(self, view: AnyView, order: Order) -> Outcome | None:
        """Brings a match in line with its order, and gives its outcome if it has one."""
        settings, attempt = tournament_in(view).settings, order.attempt
        game, match_id = settings.game, attempt.match_id
        send = partial(self._client.send, game, match_id)
        self._under_way.add(match_id)
        try:
            match = await self._client.public_view(game, match_id)
        except Refusal as refusal:
            if refusal.code == "archived":
                return await self._announced(game, match_id)
            if refusal.code != "unknown_match":
                raise
            # Also if it is called off: then no slower conductor can create it after the close.
            (await send(creation(view, settings, order), id="create")).unwrap()
            match = await self._client.public_view(game, match_id)
        if match.status not in ENDED and attempt.called_off:
            _expect((await send(Abort("called off by a ruling"))).unwrap, "match_over")
        elif match.status not in ENDED:
            playing = match.players if match.status == "playing" else []
            for player in order.table.forfeited:
                if player in playing and player not in match.retired:
                    reply = await send(Forfeit(player, "by a ruling"))
                    _expect(reply.unwrap, "match_over", "not_a_player")
            return None
        return outcome_of((await self._client.export(game, match_id)).records[-1])

    async def _announced(self, game: str, match_id: str) -> Outcome | None:
        """The outcome of a match that was archived before it could be reported."""
        bus, after = self._client.bus, "0-0"
        partition = await bus.partition(game, match_id)
        mark = f'"match_id":"{match_id}"'.encode()
        while entries := await bus.entries(partition, partition.results, after, 1000):
            after = entries[-1][0].decode()
            for outcome in (outcome_of(each[DATA]) for _, each in entries if mark in each[DATA]):
                if outcome and outcome.match_id == match_id:
                    return outcome
        raise Refusal("archived", f"{game}/{match_id} was archived. Import it, to have it counted.")


async def _best_pairing(field: pairing.Field) -> pairing.Pairing:
    """A large field gets a process of its own, where it cannot cost the worker its lease."""
    if len(field.seeds) <= pairing.QUICK:
        return pairing.best(field)
    with closing(ProcessPool()) as pool:
        try:
            return await pool.run(pairing.best, field)
        except BrokenExecutor:
            raise Unavailable("The pairing process died.") from None


def _is_overruled(order: Order) -> bool:
    return order.attempt.called_off or not set(order.table.forfeited).isdisjoint(
        order.attempt.players
    )


def _expect(unwrap: Callable[[], object], *harmless: str) -> None:
    """Passes over the refusals that only mean that someone else was quicker."""
    try:
        unwrap()
    except Refusal as refusal:
        if refusal.code not in harmless:
            raise
