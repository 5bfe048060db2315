"""What a match's events add up to."""

from typing import Any

import msgspec

from turnlog import protocol
from turnlog.log import Secret
from turnlog.match.clock import CLOCK_EVENTS, Clock
from turnlog.rules import Game

LOBBY_SECONDS = 7 * 24 * 3600
"""How long a lobby with no `check_in` waits before it expires."""

_LIFECYCLE = frozenset(protocol.MATCH_EVENTS)


class MatchState:
    created: protocol.MatchCreated
    lobby_clock: Clock

    def __init__(self, game: Game, rules_version: int, match_id: str, secret: Secret | None):
        self.game = game
        self.rules_version = rules_version
        self.rules = game.rules[rules_version]
        self.match_id = match_id
        self.secret = secret
        self.status: protocol.Status = "lobby"
        self.to_move: str | None = None
        self.players: list[str] = []
        self.keys: dict[str, str] = {}
        """By name, since seats shift while people leave a lobby."""
        self.joined: list[str] = []
        self.entropy: list[str] = []
        self.retired: list[int] = []
        self.table: Any = None
        self.hidden: Any = None
        """None before the start, and in a replay of a log that has not revealed its secret."""
        self.clock: Clock | None = None
        self.ended: protocol.MatchEnded | None = None

    @property
    def awaiting(self) -> list[str]:
        """Who has a reserved seat and has not checked in."""
        if self.created.check_in is None:
            return []
        seated = (player for seat, player in enumerate(self.players) if seat not in self.retired)
        return [player for player in seated if player not in self.joined]

    @property
    def running(self) -> int | None:
        """The seat to move."""
        return self.table.to_move if self.status == "playing" else None

    @property
    def deadline(self) -> int | None:
        if self.status == "lobby":
            return self.lobby_clock.deadline(0)
        if self.clock is None or (seat := self.running) is None:
            return None
        return self.clock.deadline(seat)

    @property
    def active_clock(self) -> Clock | None:
        """The clock that an outage must not run down."""
        if self.status == "lobby":
            return self.lobby_clock if self.created.check_in else None
        return self.clock if self.status == "playing" else None

    def apply(self, event: protocol.Event, at: int) -> None:
        if type(event) in _LIFECYCLE:
            self._apply_lifecycle(event, at)
            return
        if self.hidden is not None:
            self.rules.follow(self.hidden, self.table, event)
        self.rules.evolve(self.table, event)
        seat = self.table.to_move
        self.to_move = None if seat is None else self.players[seat]

    def _apply_lifecycle(self, event: protocol.Event, at: int) -> None:
        match event:
            case protocol.MatchCreated():
                self.created, self.players = event, list(event.players)
                keys = zip(event.players, event.keys or (), strict=False)
                self.keys = {player: key for player, key in keys if key}
                self.rules_version = event.rules_version
                self.rules = self.game.rules[event.rules_version]
                self.lobby_clock = Clock(
                    protocol.TimeControl(event.check_in or LOBBY_SECONDS), 1, at
                )
            case protocol.PlayerJoined(player, entropy):
                if player not in self.players:
                    self.players.append(player)
                self.joined.append(player)
                if entropy:
                    self.entropy.append(entropy)
            case protocol.PlayerLeft(player):
                if player in self.joined:
                    self.joined.remove(player)
                if not (self.created.check_in and player in self.created.players):
                    self.players.remove(player)
            case protocol.MatchStarted():
                self._start(at)
            case protocol.PlayerRetired(seat):
                self.retired.append(seat)
                if self.clock:
                    self.clock.charge(self.running, at)
            case protocol.MatchEnded():
                if self.clock:
                    self.clock.charge(self.running, at)
                self.ended, self.to_move = event, None
                self.status = "finished" if event.ranks else "aborted"
            case _ if isinstance(event, CLOCK_EVENTS) and (clock := self.active_clock):
                clock.apply(event, 0 if self.status == "lobby" else self.running, at)

    def _start(self, at: int) -> None:
        seats = self.created.seats
        options = msgspec.convert(self.created.options, self.game.options)
        self.status = "playing"
        self.table = self.rules.set_up(options, seats)
        if self.secret is not None:
            deal = None
            if self.secret.deal is not None and self.game.deal is not None:
                deal = msgspec.convert(self.secret.deal, self.game.deal)
            self.hidden = self.rules.hide(options, seats, self.secret.chance(self.entropy), deal)
        if self.created.clock:
            self.clock = Clock(self.created.clock, seats, at)
            self.clock.paused = self.lobby_clock.paused
        seat = self.table.to_move
        self.to_move = None if seat is None else self.players[seat]

    def view(self, version: int) -> protocol.AnyView:
        created, table = self.created, self.table
        view: protocol.AnyView = protocol.View(
            self.game.name,
            self.match_id,
            self.status,
            version,
            self.players,
            self.to_move,
            [0] * len(self.players) if table is None else list(table.scores),
            [],
            None if table is None else self.rules.view(table),
            seats=created.seats,
            options=created.options,
            labels=created.labels,
            imported_from=created.imported_from,
        )
        if table is None:
            view.commitment, view.awaiting = created.commitment, self.awaiting
        if created.clock:
            view.time_control = created.clock
        if self.status == "lobby" and (deadline := self.deadline):
            view.deadline = deadline
        if self.keys:
            view.keys = [self.keys.get(player) for player in self.players]
        if self.retired:
            view.retired = [self.players[seat] for seat in self.retired]
        if self.clock:
            view.clock = self.clock.view(self.running)
        if ended := self.ended:
            view.winners, view.ranks, view.reason = ended.winners, ended.ranks, ended.reason
            if ended.reason == "declined":
                view.awaiting = ended.absent
        return view

    def key_of(self, player: str) -> str | None:
        return self.keys.get(player)

    def private(self, player: str | None) -> tuple[int | None, Any]:
        if player is None or player not in self.players:
            return None, None
        seat = self.players.index(player)
        if self.hidden is None or self.rules.hand is None:
            return seat, None
        return seat, self.rules.hand(self.hidden, seat)
