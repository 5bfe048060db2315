"""Puts a tournament behind the interface that the log and the worker know."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from turnlog import Action, Event, Malformed, Refusal, Unreadable
from turnlog import tournament_messages as messages
from turnlog.log import Aggregate, Handler, Secret, type_of
from turnlog.protocol import ENDED, AnyView, BadSignature, MatchCreated, Text, Timeout, check_text
from turnlog_tournaments.domain import (
    clocks,
    cut,
    entries,
    keys,
    league,
    reseating,
    rounds,
    rulings,
    tables,
)
from turnlog_tournaments.domain.state import TournamentState
from turnlog_tournaments.domain.versions import RULES
from turnlog_tournaments.text import sheets
from turnlog_tournaments.text.sentences import sentences

HELP = """\
A tournament is a series of ordinary matches.
A player sends `sign_up` to enter and `withdraw` to leave. When a round is paired, find your \
table's match in the view, `join` it before the check-in runs out, and play. Who does not join \
loses by forfeit.
The organiser sends `create`, `enter`, `start`, `next_round`, `close` and `abort`, and the rulings \
`set_result`, `forfeit`, `replay`, `reseat`, `recut`, `rekey`, `pause`, `resume` and `add_time`.
In a `signed` tournament, sign each command, here and in your matches, with the key that you were \
entered with or signed up with."""


class RunningTournament(TournamentState, Aggregate):
    def key_of(self, player: str) -> str | None:
        return self.keys.get(player)

    def decide(self, player: str | None, action: Any, at: int) -> Iterator[Event]:
        return self.decide_signed(player, action, at, None)

    def decide_signed(
        self, player: str | None, action: Any, at: int, key: str | None
    ) -> Iterator[Event]:
        if player is not None and not isinstance(action, messages.PLAYER_ACTIONS):
            raise Refusal("forbidden", f"Only the operator may send `{type_of(action)}`.")
        if self.status in ENDED or (self.ending and not isinstance(action, messages.Report)):
            raise Refusal("match_over", "The tournament is over.")
        reason = getattr(action, "reason", None)
        if reason is not None:
            check_text("reason", reason)
            if not reason.strip():
                raise Malformed("`reason` is empty.")
        yield from self._decide(player, action, at, key)
        yield from rounds.end_if_due(self)

    def _decide(
        self, player: str | None, action: Action, at: int, key: str | None
    ) -> Iterable[Event]:
        match action:
            case messages.Create():
                return entries.create(self, action)
            case messages.SignUp():
                return entries.sign_up(self, player, action, key)
            case messages.Enter(entrants):
                return entries.enter(self, entrants)
            case messages.Withdraw():
                return entries.withdraw(self, player, action)
            case messages.Start():
                return entries.start(self, action, at)
            case messages.NextRound():
                return rounds.call(self)
            case messages.Pair():
                return rounds.pair(self, action)
            case messages.Report(outcomes):
                return tables.report(self, outcomes)
            case messages.SetResult():
                return rulings.set_result(self, action)
            case messages.Forfeit():
                return rulings.forfeit(self, action)
            case messages.Rematch():
                return rulings.replay(self, action)
            case messages.Reseat():
                return reseating.reseat(self, action)
            case messages.Recut(reason):
                return cut.recut(self, reason)
            case messages.Rekey():
                return keys.rekey(self, action)
            case messages.CheckCut(moved):
                return cut.check(self, moved)
            case messages.Pause() | messages.Resume():
                return clocks.pause_or_resume(self, action)
            case messages.AddTime():
                return clocks.add_time(self, action)
            case messages.Close(reason):
                return rounds.close(self, reason)
            case messages.Abort(reason):
                return rounds.cut_short(self, reason, aborted=True)
        assert isinstance(action, Timeout)
        return league.call_time(self, at)

    @property
    def deadline(self) -> int | None:
        return league.deadline(self)

    def legal(self, player: str | None) -> Sequence[Action]:
        if player is None:
            return ()
        return [kind() for kind in messages.PLAYER_ACTIONS if self._allows(player, kind())]

    def _allows(self, player: str, action: Action) -> bool:
        try:
            next(self.decide(player, action, 0))
        except Refusal as refusal:
            return isinstance(refusal, BadSignature)
        return True

    def text(self, view: AnyView, events: Sequence[Event], legal: Sequence[Action]) -> Text:
        return Text(
            sentences=sentences(events, view.table.names),
            board=sheets.board(view),
            moves=[type_of(action) for action in legal],
        )


class TournamentHandler(Handler):
    large_views = True

    def __init__(self) -> None:
        super().__init__(messages.TOURNAMENTS, messages.ACTIONS, messages.EVENTS, HELP)

    def begin(
        self, match_id: str, secret: Secret | None, created: MatchCreated | None
    ) -> RunningTournament:
        if created and created.rules_version not in RULES:
            raise Unreadable(
                f"it uses version {created.rules_version} of the tournament rules, which this "
                "installation lacks; upgrade it"
            )
        return RunningTournament(match_id, secret, created)


HANDLER = TournamentHandler()
