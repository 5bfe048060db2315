"""The commands that are the same in every game."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType

from turnlog.protocol.messages import Action, Name, PublicKey, Seconds, TimeControl, Version


class Create(Action, tag="create", frozen=True):
    """Makes a match. It starts once all seats are filled and, with `check_in`, all have joined."""

    players: list[Name] = []
    seats: int | None = None
    check_in: Seconds | None = None
    options: dict[str, Any] = {}
    deal: dict[str, Any] | None = None
    clock: TimeControl | None = None
    labels: dict[str, str] = {}
    imported_from: str | None = None
    rules_version: Annotated[int, Meta(ge=1)] | UnsetType = UNSET
    """For the operator: a version of the game's rules other than the newest."""
    keys: list[PublicKey | None] | UnsetType = UNSET
    """For each of `players`, the key that must sign their commands, or null."""


class Join(Action, tag="join", frozen=True):
    """Takes a seat or checks in. `entropy` goes into the shuffle."""

    entropy: str | None = None
    commitment: str | None = None


class Leave(Action, tag="leave", frozen=True):
    """Leaves a lobby. A seat reserved by `check_in` stays reserved."""

    decline: bool = False
    """Turns down a reserved seat, which calls the match off."""


class Resign(Action, tag="resign", frozen=True):
    """Gives up, in or out of turn."""


class Abort(Action, tag="abort", frozen=True):
    """Calls the match off with no result."""

    reason: str | None = None


class Look(Action, tag="view", frozen=True):
    """Asks for the view. Appends nothing."""

    version: Annotated[int, Meta(ge=1, le=2**53 - 1)] | None = None


class Help(Action, tag="help", frozen=True):
    """Asks for the rules and the notation. Appends nothing, and the match need not exist."""


class Say(Action, tag="say", frozen=True):
    """A move in the game's notation."""

    text: str


class Forfeit(Action, tag="forfeit", frozen=True):
    """The operator takes a player out of a started match, or of a check-in that leaves two."""

    who: Name
    reason: str | None = None


class Pause(Action, tag="pause", frozen=True):
    """The operator stops the clocks or the check-in. No move is accepted until `resume`."""

    reason: str | None = None


class Resume(Action, tag="resume", frozen=True):
    """The operator starts the clocks again."""

    reason: str | None = None


class AddTime(Action, tag="add_time", frozen=True):
    """The operator gives a player more time."""

    who: Name
    seconds: Seconds
    reason: str | None = None


class EndCheckIn(Action, tag="end_check_in", frozen=True):
    """The operator lets the check-in run out now."""

    reason: str | None = None


class Timeout(Action, tag="timeout", frozen=True):
    """Sent by the worker when a deadline has passed."""


class Outage(Action, tag="outage", frozen=True):
    """Sent by the worker: the service was down in these spans (from, to; in milliseconds)."""

    spans: list[tuple[Version, Version]]


MATCH_ACTIONS: tuple[type[Action], ...] = (
    *(Create, Join, Leave, Resign, Abort, Say),
    *(Forfeit, Pause, Resume, AddTime, EndCheckIn, Outage),
)
