"""A tournament's events. Like a match's, its log begins with `match_created` and ends with
`match_ended`, whose `players`, `scores` and `ranks` are the final standings."""

from msgspec import UNSET, UnsetType

from turnlog.protocol import Event, MatchCreated, MatchEnded
from turnlog.tournament_messages.settings import Settings
from turnlog.tournament_messages.view import Outcome, Result, Ruling, Side, Stage, Standing


class TournamentCreated(Event, tag="tournament_created", frozen=True):
    settings: Settings


class Entered(Event, tag="entered", frozen=True):
    """A new entrant, or one who comes back."""

    player: str
    name: str
    entropy: str | None = None
    key: str | UnsetType = UNSET


class KeyReplaced(Event, tag="key_replaced", frozen=True):
    """By a ruling. It holds for matches ordered from now on."""

    player: str
    key: str


class Withdrew(Event, tag="withdrew", frozen=True):
    """Before the start, this takes them off the list."""

    player: str


class LotsDrawn(Event, tag="lots_drawn", frozen=True):
    """The start. `order` gives the seeds, and `rounds` how many come before any knockout."""

    order: list[str]
    rounds: int
    entropy: str | UnsetType = UNSET


class GroupsDrawn(Event, tag="groups_drawn", frozen=True):
    groups: dict[str, list[str]]


class RoundCalled(Event, tag="round_called", frozen=True):
    round: int


class CutMade(Event, tag="cut_made", frozen=True):
    """Who is in the knockout, the best first. A later one stands in its place."""

    seeds: list[str]


class CutQuestioned(Event, tag="cut_questioned", frozen=True):
    """A correction has changed who qualifies. `cut_made` or `cut_kept` will follow."""


class CutKept(Event, tag="cut_kept", frozen=True):
    """The cut stands despite a correction, since the knockout has begun."""


class RoundPaired(Event, tag="round_paired", frozen=True):
    """A new round, or one paired again after a new cut. Its tables follow in the same record."""

    round: int
    stage: Stage
    title: str


class TableSeated(Event, tag="table_seated", frozen=True):
    """`players` are in seat order. It clears any result that the table had."""

    round: int
    table: int
    match_id: str
    players: list[str]
    third_place: bool = False
    side: Side | UnsetType = UNSET
    best_of: int | UnsetType = UNSET


class MatchOrdered(Event, tag="match_ordered", frozen=True):
    """The service will now create this match, so it may not exist for a moment."""

    round: int
    table: int
    match_id: str
    players: list[str]
    keys: list[str | None] | UnsetType = UNSET


class MatchCalledOff(Event, tag="match_called_off", frozen=True):
    """It no longer counts. The service aborts it, if it has not ended."""

    match_id: str


class MatchReported(Event, tag="match_reported", frozen=True):
    outcome: Outcome


class PlayerForfeited(Event, tag="player_forfeited", frozen=True):
    round: int
    table: int
    player: str


class GameDecided(Event, tag="game_decided", frozen=True):
    """One game of a series. `players` are in the table's seat order."""

    round: int
    table: int
    game: int
    players: list[str]
    result: Result


class SeriesReopened(Event, tag="series_reopened", frozen=True):
    """The table has no result any more, and only its first `games` stand."""

    round: int
    table: int
    games: int


class TimeCalled(Event, tag="time_called", frozen=True):
    """A league has reached its end. The service ends the matches that are still open."""


class TableDecided(Event, tag="table_decided", frozen=True):
    """A later one for the same table stands in its place. `players` are in seat order."""

    round: int
    table: int
    players: list[str]
    result: Result


class RoundFinished(Event, tag="round_finished", frozen=True):
    """Every table has a result. A ruling can reopen the round, so it may come again."""

    round: int


class RulingMade(Event, tag="ruling_made", frozen=True):
    """What it brings about follows in the same record."""

    ruling: Ruling


class EndCalled(Event, tag="end_called", frozen=True):
    """No ruling can follow. The log ends as soon as every match ordered has been reported."""

    aborted: bool


class StandingsSettled(Event, tag="standings_settled", frozen=True):
    standings: list[Standing]


EVENTS: tuple[type[Event], ...] = (
    *(MatchCreated, TournamentCreated, Entered, Withdrew, LotsDrawn, RoundCalled, CutMade),
    *(RoundPaired, TableSeated, MatchOrdered, MatchCalledOff, MatchReported, PlayerForfeited),
    *(TableDecided, RoundFinished, RulingMade, EndCalled, StandingsSettled, MatchEnded),
    *(GroupsDrawn, CutQuestioned, CutKept, GameDecided, SeriesReopened, TimeCalled, KeyReplaced),
)
