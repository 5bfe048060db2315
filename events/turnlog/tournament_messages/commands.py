"""A tournament's commands. `who` holds a player id, and `match` a table's `match_id`."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from turnlog.protocol import Action, Name, Seconds
from turnlog.tournament_messages.settings import Settings
from turnlog.tournament_messages.view import Outcome

Score = Annotated[int, Meta(ge=-(10**9), le=10**9)]


class Entry(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`player` is the id that they play under; by default, the name."""

    name: Name
    player: Name | None = None
    key: str | UnsetType = UNSET
    """Their public key, in a `signed` tournament."""


class Create(Action, tag="create", frozen=True):
    """Opens a tournament for entries. `labels` (at most 12) pass on to each match."""

    settings: Settings
    entrants: list[Entry] = []
    labels: dict[str, str] = {}
    rules_version: Annotated[int, Meta(ge=1)] | UnsetType = UNSET
    """A version of the tournament rules other than the newest."""


class SignUp(Action, tag="sign_up", frozen=True):
    """A player enters an `open` tournament, by default under their id. `entropy` goes into the
    drawing of lots. Once it has started, only Swiss rounds take entries.

    In a `signed` tournament, the key that signs a player's first `sign_up` becomes theirs."""

    name: Name | None = None
    entropy: str | None = None


class Enter(Action, tag="enter", frozen=True):
    """The operator enters players, or brings back some who withdrew: all of them, or none."""

    entrants: list[Entry]


class Withdraw(Action, tag="withdraw", frozen=True):
    """A player leaves, or the operator takes out `who`. A match under way is not touched."""

    who: Name | None = None
    reason: str | None = None


class Start(Action, tag="start", frozen=True):
    """Draws lots and calls the first round. `entropy` is public text that goes into the lots."""

    entropy: str | UnsetType = UNSET


class NextRound(Action, tag="next_round", frozen=True):
    """Calls the next round, where `auto_rounds` is off."""


class Close(Action, tag="close", frozen=True):
    """Makes the standings final and seals the log. Before the last result it needs a `reason`."""

    reason: str | None = None


class Abort(Action, tag="abort", frozen=True):
    """Calls the tournament and its matches off, with no winner."""

    reason: str


class SetResult(Action, tag="set_result", frozen=True):
    """A ruling: overrides a result, or enters one from a real table. Both lists are in seat
    order. Without `ranks`, the higher score is the better.

    It decides a whole series, where `scores` such as 2 and 1 are games won. With `game`, or an
    earlier game's id for `match`, it sets that game alone, still in the table's seat order."""

    match: str
    reason: str
    scores: list[Score] = []
    ranks: list[int] = []
    game: Annotated[int, Meta(ge=1)] | UnsetType = UNSET


class Forfeit(Action, tag="forfeit", frozen=True):
    """A ruling: `who` loses at that table. If two or more are left, they play on."""

    match: str
    who: Name
    reason: str


class Rematch(Action, tag="replay", frozen=True):
    """A ruling: a table of the current round plays again, with a new deal. Of a series, only
    the latest game."""

    match: str
    reason: str


class Reseat(Action, tag="reseat", frozen=True):
    """A ruling: new tables, in seat order, for everyone at the current tables of these players.
    In a knockout, anyone who is not in it may take the place of one who is."""

    tables: list[list[Name]]
    reason: str


class Recut(Action, tag="recut", frozen=True):
    """A ruling: makes the cut again from the standings as they now are."""

    reason: str


class Rekey(Action, tag="rekey", frozen=True):
    """A ruling: `who` signs with `key` from now on. Each of their open matches is called off and
    ordered again with it, but for those in `keep`, which go on under the old key."""

    who: Name
    key: str
    reason: str
    keep: list[str] = []


class Pause(Action, tag="pause", frozen=True):
    """A ruling: stops the clocks or the check-in of one match, or of all that are open."""

    reason: str
    match: str | None = None


class Resume(Action, tag="resume", frozen=True):
    """A ruling: the opposite of `pause`."""

    reason: str
    match: str | None = None


class AddTime(Action, tag="add_time", frozen=True):
    """A ruling: `who` gets more time in that match, as soon as it has started."""

    match: str
    who: Name
    seconds: Seconds
    reason: str


class Pair(Action, tag="pair", frozen=True):
    """Sent by the service. For a Swiss round, `tables` groups the entrants by `seed`; the other
    formats' tables follow from the rules."""

    round: int
    tables: list[list[int]] = []


class Report(Action, tag="report", frozen=True):
    """Sent by the service: these matches have ended."""

    outcomes: list[Outcome]


class CheckCut(Action, tag="check_cut", frozen=True):
    """Sent by the service while `recut_due`: whether a knockout move has been played."""

    moved: bool


PLAYER_ACTIONS: tuple[type[Action], ...] = (SignUp, Withdraw)
ACTIONS: tuple[type[Action], ...] = (
    *(Create, SignUp, Enter, Withdraw, Start, NextRound, Close, Abort),
    *(SetResult, Forfeit, Rematch, Reseat, Recut, Rekey, Pause, Resume, AddTime),
    *(Pair, Report, CheckCut),
)
