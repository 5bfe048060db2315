"""The events that are the same in every game."""

from typing import Any

from msgspec import UNSET, UnsetType

from turnlog.protocol.messages import Event, PublicKey, TimeControl

FORMAT_VERSION = 1


class MatchCreated(Event, tag="match_created", frozen=True):
    """The first event of every log. `options` has every option, defaults included."""

    format_version: int
    rules_version: int
    options: dict[str, Any]
    commitment: str
    labels: dict[str, str]
    players: list[str]
    seats: int
    creator: str | None = None
    check_in: int | None = None
    clock: TimeControl | None = None
    fixed_deal: bool = False
    imported_from: str | None = None
    keys: list[PublicKey | None] | UnsetType = UNSET


class PlayerJoined(Event, tag="player_joined", frozen=True):
    player: str
    entropy: str | None


class PlayerLeft(Event, tag="player_left", frozen=True):
    player: str


class MatchStarted(Event, tag="match_started", frozen=True):
    players: list[str]


class PlayerRetired(Event, tag="player_retired", frozen=True):
    """`reason` is `resigned`, `timeout` or `forfeit`."""

    seat: int
    player: str
    reason: str


class MatchEnded(Event, tag="match_ended", frozen=True):
    """The last event of every log, with the reveal. An aborted match has no ranks or winners.

    `reason` is `completed`, `resigned`, `timeout` or `forfeit` for a finished match, and
    `aborted`, `declined`, `no_show` or `expired` for an aborted one. `absent` has those who
    declined or did not check in.
    """

    players: list[str]
    scores: list[int]
    ranks: list[int]
    winners: list[str]
    reason: str
    labels: dict[str, str]
    secret: str
    deal: dict[str, Any] | None = None
    absent: list[str] = []


class ClockPressed(Event, tag="clock_pressed", frozen=True):
    """What the seat has left after its move, increment included."""

    seat: int
    remaining_ms: int


class ClockPaused(Event, tag="clock_paused", frozen=True):
    pass


class ClockResumed(Event, tag="clock_resumed", frozen=True):
    pass


class TimeAdded(Event, tag="time_added", frozen=True):
    seat: int
    ms: int


class TimeCredited(Event, tag="time_credited", frozen=True):
    """Time given back for an outage: to a seat, or (null) to the check-in."""

    seat: int | None
    ms: int


MATCH_EVENTS: tuple[type[Event], ...] = (
    *(MatchCreated, PlayerJoined, PlayerLeft, MatchStarted, PlayerRetired, MatchEnded),
    *(ClockPressed, ClockPaused, ClockResumed, TimeAdded, TimeCredited),
)
