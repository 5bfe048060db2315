"""Brings each match of a tournament in line with its order and the rulings."""

from collections.abc import Callable
from functools import partial

from turnlog.bus import DATA, Client
from turnlog.protocol import ENDED, Abort, Action, AddTime, AnyView, EndCheckIn, Forfeit, Refusal
from turnlog.tournament_messages import Outcome, Tournament, tournament_in
from turnlog_tournaments.domain.orders import Order, creation, first_move_at, outcome_of

_OVER = "the league has ended"
_NOTHING_TO_DO = ("match_over", "not_started", "not_a_player", "no_clock", "paused", "not_paused")


class Matches:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._sent: set[tuple[str, str]] = set()
        """The match and id of each ruling on a clock that has had its answer."""

    def is_overruled(self, tournament: Tournament, order: Order, clock: dict[str, Action]) -> bool:
        """Whether a match that is under way needs more than to be waited for."""
        attempt = order.attempt
        return (
            attempt.called_off
            or _is_overtaken(tournament, order)
            or not set(order.table.forfeited).isdisjoint(attempt.players)
            or any((attempt.match_id, id) not in self._sent for id in clock)
        )

    async def tend(self, view: AnyView, order: Order, clock: dict[str, Action]) -> Outcome | None:
        """Gives the match's outcome, if it has one. `clock` has the rulings on its clock."""
        tournament, attempt = tournament_in(view), order.attempt
        game, match_id = tournament.settings.game, attempt.match_id
        send = partial(self._client.send, game, match_id)
        try:
            match = await self._client.public_view(game, match_id)
        except Refusal as refusal:
            if refusal.code == "archived":
                return await self._announced(game, match_id)
            if refusal.code != "unknown_match":
                raise
            # Also if it is called off: then no slower conductor can create it after the close.
            (await send(creation(view, tournament.settings, order), id="create")).unwrap()
            match = await self._client.public_view(game, match_id)
        if match.status in ENDED:
            pass
        elif attempt.called_off:
            expect((await send(Abort("called off by a ruling"))).unwrap, "match_over")
        elif _is_overtaken(tournament, order):
            if match.awaiting:
                expect((await send(EndCheckIn(_OVER))).unwrap, "match_over", "not_due")
            expect((await send(Abort(_OVER))).unwrap, "match_over")
        else:
            await self._pass_on(match, order, clock)
            return None
        return outcome_of((await self._client.export(game, match_id)).records[-1])

    async def _pass_on(self, match: AnyView, order: Order, clock: dict[str, Action]) -> None:
        send = partial(self._client.send, match.game, match.match_id)
        for id, action in clock.items():
            too_soon = isinstance(action, AddTime) and match.status == "lobby"
            if (match.match_id, id) not in self._sent and not too_soon:
                expect((await send(action, id=id)).unwrap, *_NOTHING_TO_DO)
                self._sent.add((match.match_id, id))
        for player in order.table.forfeited:
            if player in match.players and player not in match.retired:
                expect((await send(Forfeit(player, "by a ruling"))).unwrap, *_NOTHING_TO_DO)

    async def has_a_move(self, game: str, match_id: str) -> bool:
        try:
            return first_move_at(await self._client.export(game, match_id)) is not None
        except Refusal as refusal:
            if refusal.code not in ("unknown_match", "archived"):
                raise
            return refusal.code == "archived"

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


def _is_overtaken(tournament: Tournament, order: Order) -> bool:
    return bool(tournament.time_called) and order.round.stage != "knockout"


def expect(unwrap: Callable[[], object], *harmless: str) -> None:
    """Passes over the refusals that only mean that someone else was quicker."""
    try:
        unwrap()
    except Refusal as refusal:
        if refusal.code not in harmless:
            raise
