"""Puts a game behind the interface that the log and the worker know, and says who may do what."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import msgspec

from turnlog.log import Aggregate, Handler, Secret, Span, type_of
from turnlog.match import arbiter, lobby, play
from turnlog.match.registry import load_game
from turnlog.match.state import MatchState
from turnlog.match.text import board, sentences
from turnlog.protocol import (
    ENDED,
    MATCH_ACTIONS,
    MATCH_EVENTS,
    Abort,
    Action,
    AnyView,
    Create,
    Event,
    Join,
    Leave,
    MatchCreated,
    Refusal,
    Resign,
    Text,
    Unreadable,
    check_text,
)
from turnlog.rules import Game


class Match(MatchState, Aggregate):
    def decide(self, player: str | None, action: Any, at: int) -> Iterable[Event]:
        if type(action) in self.game.moves:
            return play.move(self, player, action, at)
        if isinstance(action, Create):
            return lobby.create(self, player, action)
        if self.status in ENDED:
            raise Refusal("match_over", "The match is over.")
        if reason := getattr(action, "reason", None):
            check_text("reason", reason)
        if isinstance(action, Join | Leave):
            return self._join_or_leave(player, action, at)
        if isinstance(action, Resign):
            return play.retire(self, play.seat_of(self, player), "resigned")
        if isinstance(action, Abort):
            return self._abort(player)
        if player is not None:
            raise Refusal("forbidden", f"Only the operator may send `{type_of(action)}`.")
        return arbiter.decide(self, action, at)

    def _join_or_leave(self, player: str | None, action: Join | Leave, at: int) -> Iterable[Event]:
        if player is None:
            raise Refusal("not_a_player", "This command needs a `player`.")
        if self.status != "lobby":
            hint = " Resign to give it up." if isinstance(action, Leave) else ""
            raise Refusal("match_started", f"The match has started already.{hint}")
        play.require_time(self, at)
        if isinstance(action, Join):
            return lobby.join(self, player, action)
        return lobby.decline(self, player) if action.decline else lobby.leave(self, player)

    def _abort(self, player: str | None) -> Iterable[Event]:
        if player is not None and self.status != "lobby":
            raise Refusal("forbidden", "Only the operator may abort a started match.")
        if player not in (None, self.created.creator):
            raise Refusal("forbidden", "Only its creator or the operator may abort a lobby.")
        return [play.ending(self, "aborted", [])]

    def legal(self, player: str | None) -> Sequence[Action]:
        if player is None or player != self.to_move or self.hidden is None:
            return ()
        if self.clock and self.clock.paused:
            return ()
        return self.rules.legal(self.table, self.hidden, self.table.to_move)

    def interpret(self, player: str | None, text: str) -> Action:
        play.require_turn(self, player)
        return self.game.parse(text, self.seat_view(0, player))

    def text(self, view: AnyView, events: Sequence[Event], legal: Sequence[Action]) -> Text:
        return Text(
            sentences=sentences(self.game, events, self.players),
            board=board(self.game, view),
            moves=[self.game.notate(move, view) for move in legal],
        )

    def unpaid(self, outages: Sequence[Span], at: int) -> list[Span]:
        clock = self.active_clock
        return clock.unpaid(outages, at) if clock else []


class MatchHandler(Handler):
    def __init__(self, game: Game) -> None:
        super().__init__(
            game.name, (*MATCH_ACTIONS, *game.moves), (*MATCH_EVENTS, *game.events), game.help
        )
        self.game = game

    def begin(self, match_id: str, secret: Secret | None, created: MatchCreated | None) -> Match:
        version = max(self.game.rules) if created is None else created.rules_version
        if version not in self.game.rules:
            raise Unreadable(
                f"it uses version {version} of the {self.game.title} rules, which this "
                "installation lacks; upgrade it"
            )
        if created is not None and created.seats not in self.game.seats:
            raise Unreadable(f"it has a number of seats that {self.game.title} does not")
        return Match(self.game, version, match_id, secret)

    def conceal(self, create: Create) -> tuple[Action, dict[str, Any] | None]:
        return msgspec.structs.replace(create, deal=None), create.deal


@cache
def match_handler(game: str) -> MatchHandler:
    """The handler for an installed game."""
    return MatchHandler(load_game(game))
