"""What a tournament's events add up to."""

from typing import Any

from turnlog import tournament_messages as messages
from turnlog.log import Secret
from turnlog.protocol import AnyView, Event, MatchCreated, MatchEnded, Status, View
from turnlog.tournament_messages import (
    TOURNAMENTS,
    Attempt,
    Entrant,
    Round,
    Ruling,
    Settings,
    Stage,
    Standing,
    Table,
    Tournament,
)
from turnlog_tournaments.domain import knockout
from turnlog_tournaments.domain.standings import standings


class TournamentState:
    created: MatchCreated
    settings: Settings

    def __init__(self, id: str, secret: Secret | None) -> None:
        self.id = id
        self.secret = secret
        self.status: Status = "lobby"
        self.players: list[str] = []
        self.entrants: dict[str, Entrant] = {}
        self.entropy: list[str] = []
        self.planned_rounds: int | None = None
        self.called = 0
        self.rounds: list[Round] = []
        self.bracket_seeds: list[str] = []
        self.rulings: list[Ruling] = []
        self.unreported: dict[str, tuple[Round, Table, Attempt]] = {}
        self.ending: messages.EndCalled | None = None
        self.ended: MatchEnded | None = None
        self._standings: list[Standing] | None = None

    @property
    def standings(self) -> list[Standing]:
        if self._standings is None:
            self._standings = standings(
                self.settings, self.entrants.values(), self.rounds, self.bracket_seeds
            )
        return self._standings

    @property
    def next_stage(self) -> Stage | None:
        """What follows the current round, once that is finished."""
        settings = self.settings
        if self.bracket_seeds:
            return None if knockout.is_over(settings, self.rounds[-1]) else "knockout"
        if sum(not entrant.withdrawn for entrant in self.entrants.values()) < 2:
            return None
        if len(self.rounds) < (self.planned_rounds or 0):
            return "swiss" if settings.format == "swiss" else "round_robin"
        return "knockout" if settings.cut or settings.format == "knockout" else None

    @property
    def waiting_for(self) -> Any:
        if self.status != "playing":
            return "start" if self.status == "lobby" else None
        if self.ending:
            return "matches"
        if self.rounds and not self.rounds[-1].finished:
            return "results"
        if self.next_stage is None:
            return "close"
        due = self.settings.auto_rounds or self.called > len(self.rounds)
        return "pairing" if due else "next_round"

    def apply(self, event: Event, at: int) -> None:
        self._standings = None
        match event:
            case MatchCreated():
                self.created = event
            case messages.TournamentCreated(settings):
                self.settings = settings
            case messages.Entered():
                self._enter(event)
            case messages.Withdrew(player) if self.status == "lobby":
                del self.entrants[player]
                self.players.remove(player)
            case messages.Withdrew(player):
                self.entrants[player].withdrawn = True
            case messages.LotsDrawn(order, rounds):
                self.status, self.planned_rounds = "playing", rounds
                for seed, player in enumerate(order, 1):
                    self.entrants[player].seed = seed
            case messages.RoundCalled(number):
                self.called = number
            case messages.CutMade(seeds):
                self.bracket_seeds = seeds
            case messages.RoundPaired(number, stage, title):
                self.rounds.append(Round(number, stage, title))
            case messages.RulingMade(ruling):
                self.rulings.append(ruling)
            case messages.EndCalled():
                self.ending = event
            case MatchEnded():
                self.ended = event
                self.status = "aborted" if event.reason == "aborted" else "finished"
            case _:
                self._apply_to_table(event)

    def _enter(self, event: messages.Entered) -> None:
        if event.entropy:
            self.entropy.append(event.entropy)
        if event.player in self.entrants:
            self.entrants[event.player].withdrawn = False
            return
        seed = None if self.status == "lobby" else len(self.entrants) + 1
        self.entrants[event.player] = Entrant(event.player, event.name, seed)
        self.players.append(event.player)

    def _apply_to_table(self, event: Event) -> None:
        match event:
            case messages.TableSeated(number, table_number, match_id, players, third_place):
                tables = self.rounds[number - 1].tables
                if table_number > len(tables):
                    tables.append(Table(table_number, match_id, players, third_place=third_place))
                table = tables[table_number - 1]
                table.match_id, table.players = match_id, players
                table.forfeited, table.result, table.advancing = [], None, []
            case messages.MatchOrdered(number, table_number, match_id, players):
                played, table = self._at(number, table_number)
                table.match_id = match_id
                table.matches.append(Attempt(match_id, players))
                self.unreported[match_id] = played, table, table.matches[-1]
            case messages.MatchCalledOff(match_id):
                table = self._at(*map(int, match_id.split(".")[-3:-1]))[1]
                table.matches[-1].called_off = True
            case messages.MatchReported(outcome):
                self.unreported.pop(outcome.match_id)[2].outcome = outcome
            case messages.PlayerForfeited(number, table_number, player):
                self._at(number, table_number)[1].forfeited.append(player)
            case messages.TableDecided(number, table_number, players, result):
                played, table = self._at(number, table_number)
                table.result, table.forfeited = result, list(result.forfeited)
                if played.stage == "knockout":
                    table.advancing = knockout.advancing(
                        self.settings, self.bracket_seeds, played, players, result
                    )

    def _at(self, number: int, table_number: int) -> tuple[Round, Table]:
        played = self.rounds[number - 1]
        return played, played.tables[table_number - 1]

    def tournament(self) -> Tournament:
        return Tournament(
            self.settings,
            list(self.entrants.values()),
            self.rounds,
            self.standings,
            self.rulings,
            self.planned_rounds,
            self.bracket_seeds,
            self.waiting_for,
        )

    def view(self, version: int) -> AnyView:
        rows = {standing.player: standing for standing in self.standings}
        view: AnyView = View(
            TOURNAMENTS,
            self.id,
            self.status,
            version,
            list(self.players),
            None,
            [rows[player].points for player in self.players],
            [],
            self.tournament(),
            commitment=self.created.commitment,
            labels=self.created.labels,
        )
        if ended := self.ended:
            view.winners, view.reason = ended.winners, ended.reason
            view.ranks = [rows[player].rank for player in self.players] if ended.ranks else []
        return view
