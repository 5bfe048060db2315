"""The `table` in a tournament's view. People are named by player id; `entrants` has their names."""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from turnlog.protocol import AnyView
from turnlog.tournament_messages.settings import Settings

Stage = Literal["swiss", "round_robin", "knockout"]
Side = Literal["winners", "losers", "final"]


class Entrant(Struct):
    player: str
    name: str
    seed: int | None = None
    """From 1, by lot or in order of entry. Null until the start."""
    withdrawn: bool = False
    group: str | UnsetType = UNSET
    """Such as "A", from the start of a tournament with `groups`."""
    key: str | UnsetType = UNSET
    """The public key that they sign with, in a `signed` tournament. A built-in bot has none."""


class Outcome(Struct, frozen=True, forbid_unknown_fields=True):
    """How a match ended, as its last record says. `head` is that record's hash."""

    match_id: str
    head: str
    reason: str
    ranks: list[int]
    scores: list[int]
    absent: list[str] = []


class Attempt(Struct):
    """A match ordered for a table. `outcome` is null until it has ended and been reported."""

    match_id: str
    players: list[str]
    called_off: bool = False
    """It does not count, whatever its outcome."""
    outcome: Outcome | None = None
    game: int | UnsetType = UNSET
    """Which game of a series it is, from 1."""
    check_in: int | UnsetType = UNSET
    """In a league, the seconds from its order to the end, in place of `Settings.check_in`."""
    keys: list[str | None] | UnsetType = UNSET
    """In a `signed` tournament, its players' keys when it was ordered. Null for a built-in bot."""


class Result(Struct, frozen=True):
    """What counts for a table. `ranks` and `scores` follow `Table.players`; rank 1 is best."""

    source: Literal["played", "ruling", "bye", "forfeit", "unfinished"]
    ranks: list[int]
    scores: list[int] = []
    """Empty if nobody played."""
    forfeited: list[str] = []
    """Who was absent, had withdrawn or was forfeited by the arbiter."""
    games: list[int] | UnsetType = UNSET
    """Of a series, how many games each won. Its `scores` are the sums over the games."""


class Table(Struct):
    """`players` are in seat order: the first starts. One alone has a bye. A knockout table to
    which nobody came through has none."""

    number: int
    match_id: str
    """Names the table in rulings. The match exists only if it is in `matches`."""
    players: list[str]
    matches: list[Attempt] = []
    """More than one in a series, or after a replay. Only the last can be live."""
    forfeited: list[str] = []
    result: Result | None = None
    advancing: list[str] = []
    """In a knockout, who goes through, or who won the final or third place."""
    third_place: bool = False
    side: Side | UnsetType = UNSET
    """Its part of a double elimination."""
    best_of: int | UnsetType = UNSET
    """Only for a series. `players` is the seat order of its odd games."""
    games: list[Result] | UnsetType = UNSET
    """A series' games so far. Each follows `players`, whoever started it."""

    @property
    def stake(self) -> str:
        """What sets it apart from the other tables of its round, in words."""
        sides = {"winners": "winners' bracket", "losers": "losers' bracket"}
        return "for third place" if self.third_place else sides.get(self.side or "", "")

    @property
    def games_won(self) -> list[int]:
        """How a series stands, or ended."""
        if self.result and self.result.games:
            return self.result.games
        return [sum(game.ranks == won for game in self.games or ()) for won in ([1, 2], [2, 1])]

    @property
    def live(self) -> Attempt | None:
        """The match that the players should be in now."""
        last = self.matches[-1] if self.matches else None
        return last if last and not last.called_off and last.outcome is None else None

    def sets_aside(self, attempt: Attempt) -> bool:
        """Whether a ruling called off one of its matches, or took the place of its result."""
        if attempt.called_off or attempt.outcome is None:
            return attempt.called_off
        if not (self.best_of and attempt.game):
            return self.result is not None and self.result.source != "played"
        games, won = list[Result](), [0, 0]
        # A correction can decide a series before the last game that was played.
        for game in self.games or ():
            if abs(won[0] - won[1]) <= max(0, self.best_of - len(games)):
                games.append(game)
                won = [won[0] + (game.ranks == [1, 2]), won[1] + (game.ranks == [2, 1])]
        if [game.source for game in games[attempt.game - 1 : attempt.game]] != ["played"]:
            return True
        if self.result is None or self.result.source != "ruling":
            return False
        # A ruling on another game of the series leaves this one standing.
        return all(game.source == "played" for game in games) or self.result.games != won


class Round(Struct):
    """Knockout rounds are the bracket. In single elimination at tables of two, the winners of
    tables 1 and 2 meet at the next round's table 1, those of 3 and 4 at its table 2, and so on."""

    number: int
    stage: Stage
    title: str
    """Such as "Round 2" or "Semi-finals"."""
    tables: list[Table] = []

    @property
    def finished(self) -> bool:
        return all(table.result is not None for table in self.tables)


class Standing(Struct):
    """Points, counts and tie-breaks are those before the cut, if there is one. Equals share a
    `rank`. Wins and losses include forfeits, but not byes."""

    rank: int
    player: str
    name: str
    points: int
    tie_breaks: list[int]
    """In the order of `Settings.tie_breaks`."""
    wins: int
    draws: int
    losses: int
    byes: int
    withdrawn: bool
    group: str | UnsetType = UNSET
    group_rank: int | UnsetType = UNSET


class Ruling(Struct, frozen=True):
    kind: Literal[
        "result",
        "forfeit",
        "replay",
        "reseat",
        "withdraw",
        "close",
        "abort",
        "recut",
        "pause",
        "resume",
        "add_time",
        "rekey",
    ]
    match_ids: list[str]
    detail: str
    """What was ruled, in words."""
    reason: str
    who: str | UnsetType = UNSET
    """For `rekey`, and with `seconds` for `add_time`."""
    seconds: int | UnsetType = UNSET


class Tournament(Struct):
    settings: Settings
    entrants: list[Entrant]
    rounds: list[Round]
    standings: list[Standing]
    rulings: list[Ruling]
    planned_rounds: int | None
    """How many rounds come before any knockout. Null until the start."""
    bracket_seeds: list[str]
    """Who is in the knockout, the best first. Empty until it begins."""
    waiting_for: Literal["start", "pairing", "results", "next_round", "close", "matches"] | None
    """`pairing` and `matches` (called off, but not yet ended) are the service's own business.
    Null once it has ended."""
    rules_version: int | UnsetType = UNSET
    """Of the tournament rules. Absent means 1."""
    game_rules_version: int | UnsetType = UNSET
    """What each of its matches is played under. Absent means 1."""
    entropy: str | UnsetType = UNSET
    """The public text that `start` put into the lots."""
    recut_due: bool | UnsetType = UNSET
    """A correction has changed who qualifies. The service will now look for a knockout move."""
    time_called: bool | UnsetType = UNSET
    """A league has reached its end."""

    @property
    def open_rounds(self) -> list[Round]:
        """The latest round, or all of a league's."""
        at_once = self.settings.format == "league" and not self.bracket_seeds
        return self.rounds if at_once else self.rounds[-1:]

    @property
    def bracket(self) -> list[Round]:
        return [each for each in self.rounds if each.stage == "knockout"]

    @property
    def names(self) -> dict[str, str]:
        return {entrant.player: entrant.name for entrant in self.entrants}


def tournament_in(view: AnyView) -> Tournament:
    """The table of a view from the bus, as its own type."""
    table = view.table
    return table if isinstance(table, Tournament) else msgspec.convert(table, Tournament)
