"""What a tournament's events add up to."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from msgspec import UNSET, UnsetType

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
from turnlog_tournaments.domain.versions import RULES, Rules

GAME_RULES = "game_rules_version"
"""Its name among the `options` of `match_created`. Absent means 1."""


def name_key(name: str) -> str:
    """Equal for names that a reader of the standings could not tell apart."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class TournamentState:
    created: MatchCreated
    settings: Settings

    def __init__(self, id: str, secret: Secret | None, created: MatchCreated | None) -> None:
        self.recorded = created
        """The first event, if a log is read or verified: it says which versions were the newest."""
        self.id = id
        self.secret = secret
        self.status: Status = "lobby"
        self.players: list[str] = []
        self.entrants: dict[str, Entrant] = {}
        self.name_keys: set[str] = set()
        self.keys: dict[str, str] = {}
        """By player. It outlasts a withdrawal, so that entering again cannot change a key."""
        self.entropy: list[str] = []
        self.public_entropy: str | UnsetType = UNSET
        self.planned_rounds: int | None = None
        self.called = 0
        self.rounds: list[Round] = []
        self.bracket_seeds: list[str] = []
        self.recut_due = False
        self.time_called = False
        self.rulings: list[Ruling] = []
        self.tables: dict[str, tuple[Round, Table]] = {}
        """By each match id that a table has had."""
        self.undecided: dict[int, set[int]] = {}
        """For each round that has any, the tables with no result."""
        self.unreported: dict[str, tuple[Round, Table, Attempt]] = {}
        self.ending: messages.EndCalled | None = None
        self.ended: MatchEnded | None = None
        self._withdrawn = 0
        self._standings: list[Standing] | None = None

    @property
    def rules(self) -> Rules:
        return RULES[self.created.rules_version]

    @property
    def standings(self) -> list[Standing]:
        if self._standings is None:
            self._standings = standings(
                self.settings, self.entrants.values(), self.rounds, self.bracket_seeds, self.rules
            )
        return self._standings

    @property
    def bracket(self) -> list[Round]:
        return [played for played in self.rounds if played.stage == "knockout"]

    @property
    def in_league(self) -> bool:
        """Whether all rounds so far are open at once."""
        return self.settings.format == "league" and not self.bracket_seeds

    @property
    def next_stage(self) -> Stage | None:
        """What follows the current round, once that is finished."""
        settings = self.settings
        if self.bracket_seeds:
            over = knockout.is_over(settings, self.bracket_seeds, self.bracket)
            return None if over else "knockout"
        if len(self.entrants) - self._withdrawn < 2:
            return None
        if len(self.rounds) < (self.planned_rounds or 0):
            return "swiss" if settings.format == "swiss" else "round_robin"
        return "knockout" if settings.cut or settings.format in knockout.FORMATS else None

    @property
    def waiting_for(self) -> Any:
        if self.status != "playing":
            return "start" if self.status == "lobby" else None
        if self.ending:
            return "matches"
        if self.undecided:
            return "results"
        if self.next_stage is None:
            return "close"
        due = self.settings.auto_rounds or self.called > len(self.rounds)
        return "pairing" if due else "next_round"

    def named(self, players: Iterable[str], between: str = " v ") -> str:
        return between.join(self.entrants[player].name for player in players)

    def apply(self, event: Event, at: int) -> None:
        before, self._standings = self._standings, None
        match event:
            case MatchCreated():
                self.created = event
            case messages.TournamentCreated(settings):
                self.settings = settings
            case messages.Entered():
                self._enter(event)
                if before and self.status == "lobby":
                    # All are level, so a newcomer changes no other row.
                    before += standings(self.settings, [self.entrants[event.player]], [], [])
                    self._standings = before
            case messages.Withdrew(player) if self.status == "lobby":
                self.name_keys.discard(name_key(self.entrants.pop(player).name))
                self.players.remove(player)
            case messages.Withdrew(player):
                self.entrants[player].withdrawn = True
                self._withdrawn += 1
            case messages.KeyReplaced(player, key):
                self.keys[player] = key
                if player in self.entrants:
                    self.entrants[player].key = key
            case messages.LotsDrawn(order, rounds, entropy):
                self.status, self.planned_rounds, self.public_entropy = "playing", rounds, entropy
                for seed, player in enumerate(order, 1):
                    self.entrants[player].seed = seed
            case messages.GroupsDrawn(groups):
                for group, players in groups.items():
                    for player in players:
                        self.entrants[player].group = group
            case messages.RoundCalled(number):
                self.called = number
            case messages.CutMade(seeds):
                self.bracket_seeds, self.recut_due = seeds, False
            case messages.CutQuestioned() | messages.CutKept():
                self.recut_due = isinstance(event, messages.CutQuestioned)
            case messages.TimeCalled():
                self.time_called = True
            case messages.RoundPaired(number, _, title) if number <= len(self.rounds):
                self.rounds[number - 1].title = title
            case messages.RoundPaired(number, stage, title):
                self.rounds.append(Round(number, stage, title))
            case messages.RulingMade(ruling):
                self.rulings.append(ruling)
            case messages.EndCalled():
                self.ending, self.recut_due = event, False
            case MatchEnded():
                self.ended = event
                self.status = "aborted" if event.reason == "aborted" else "finished"
            case _:
                self._apply_to_table(event, at)

    def _enter(self, event: messages.Entered) -> None:
        if event.entropy:
            self.entropy.append(event.entropy)
        if event.key:
            self.keys[event.player] = event.key
        if event.player in self.entrants:
            self.entrants[event.player].withdrawn = False
            self._withdrawn -= 1
            return
        seed = None if self.status == "lobby" else len(self.entrants) + 1
        self.entrants[event.player] = Entrant(event.player, event.name, seed, key=event.key)
        self.players.append(event.player)
        self.name_keys.add(name_key(event.name))

    def _apply_to_table(self, event: Event, at: int) -> None:
        match event:
            case messages.TableSeated(number, table_number, match_id, players, third_place):
                tables = self.rounds[number - 1].tables
                if table_number > len(tables):
                    tables.append(Table(table_number, match_id, players, third_place=third_place))
                table = tables[table_number - 1]
                table.match_id, table.players = match_id, players
                table.side, table.best_of = event.side, event.best_of
                table.games = [] if table.best_of else UNSET
                self.tables[match_id] = self._at(number, table_number)
                self._reopen(number, table)
            case messages.SeriesReopened(number, table_number, kept):
                table = self._at(number, table_number)[1]
                table.games = (table.games or [])[:kept]
                self._reopen(number, table)
            case messages.GameDecided(number, table_number, game, _, result):
                games = self._at(number, table_number)[1].games
                assert isinstance(games, list)
                games[game - 1 : game] = [result]
            case messages.MatchOrdered(number, table_number, match_id):
                played, table = self._at(number, table_number)
                table.match_id = match_id
                self.tables[match_id] = played, table
                table.matches.append(self._attempt(table, event, at))
                self.unreported[match_id] = played, table, table.matches[-1]
            case messages.MatchCalledOff(match_id):
                for attempt in self.tables[match_id][1].matches:
                    attempt.called_off |= attempt.match_id == match_id
            case messages.MatchReported(outcome):
                self.unreported.pop(outcome.match_id)[2].outcome = outcome
            case messages.PlayerForfeited(number, table_number, player):
                self._at(number, table_number)[1].forfeited.append(player)
            case messages.TableDecided(number, table_number, players, result):
                played, table = self._at(number, table_number)
                table.result, table.forfeited = result, list(result.forfeited)
                self.undecided.get(number, set()).discard(table_number)
                if not self.undecided.get(number):
                    self.undecided.pop(number, None)
                if played.stage == "knockout":
                    table.advancing = knockout.advancing(
                        self.settings, self.bracket_seeds, played, players, result
                    )

    def _reopen(self, number: int, table: Table) -> None:
        table.forfeited, table.result, table.advancing = [], None, []
        self.undecided.setdefault(number, set()).add(table.number)

    def _attempt(self, table: Table, order: messages.MatchOrdered, at: int) -> Attempt:
        attempt, settings = Attempt(order.match_id, order.players, keys=order.keys), self.settings
        if table.best_of:
            attempt.game = len(table.games or ()) + 1
        if self.in_league and settings.ends and settings.check_in:
            attempt.check_in = max(1, -((at - settings.ends) // 1000))
        return attempt

    def _at(self, number: int, table_number: int) -> tuple[Round, Table]:
        played = self.rounds[number - 1]
        return played, played.tables[table_number - 1]

    def tournament(self) -> Tournament:
        version = self.created.rules_version
        return Tournament(
            self.settings,
            list(self.entrants.values()),
            self.rounds,
            list(self.standings),
            self.rulings,
            self.planned_rounds,
            self.bracket_seeds,
            self.waiting_for,
            rules_version=UNSET if version == 1 else version,
            game_rules_version=self.created.options.get(GAME_RULES, UNSET),
            entropy=self.public_entropy,
            recut_due=self.recut_due or UNSET,
            time_called=self.time_called or UNSET,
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
