"""The envelopes on the bus: a command, its reply, the view in it, and a log's record."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

from turnlog.protocol.errors import Refusal

MAX_COMMAND_BYTES = 64 * 1024
MAX_NAME = 128
SLUG = "[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
PRINTABLE = r"[^\u0000-\u001f\u007f-\u009f\u2028\u2029]"

# These limits are only published here. `limits.py` holds them, in plainer words than a
# failed pattern would give.
Slug = Annotated[str, Meta(extra_json_schema={"pattern": f"^{SLUG}$"})]
Name = Annotated[str, Meta(extra_json_schema={"pattern": f"^{PRINTABLE}{{1,{MAX_NAME}}}$"})]
PublicKey = Annotated[str, Meta(extra_json_schema={"pattern": "^[0-9a-f]{64}$"})]

TOURNAMENTS = "tournaments"
"""Stands for the game in a tournament's keys and messages."""

MAX_SECONDS = 366 * 24 * 3600
Seconds = Annotated[int, Meta(ge=1, le=MAX_SECONDS)]
Version = Annotated[int, Meta(ge=0, le=2**53 - 1)]
Status = Literal["lobby", "playing", "finished", "aborted"]
Include = Literal["view", "legal", "text", "receipt"]
Via = Literal["operator"]

STATUSES: tuple[Status, ...] = ("lobby", "playing", "finished", "aborted")
ENDED = frozenset({"finished", "aborted"})

TableT = TypeVar("TableT")
HandT = TypeVar("HandT")


class Action(Struct, tag_field="type", frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of all that can stand in a command's `command`, a game's moves included."""


class Event(Struct, tag_field="type", frozen=True):
    """The base of all events. An event holds only what the whole table saw.

    Records are hashed in RFC 8785 form, so: no floats, and only ASCII keys in mappings.
    """


class Signed(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A player's Ed25519 signature over a command and the record before it. Both are hex."""

    key: PublicKey
    signature: str


class Command(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A request to a match. Without `player` it is the operator's."""

    id: Name
    match_id: Slug
    command: Any
    player: Name | None = None
    reply_to: Slug | None = None
    expect_version: Version | None = None
    include: tuple[Include, ...] = ()
    ref: Version | None = None
    """Echoed in the reply, so that a sender can tell apart two sends with one id."""
    signed: Signed | None = None
    """Needs an `expect_version` that is exactly the latest."""
    via: Via | None = None
    """Says that the operator relays this command in its player's name."""


class TimeControl(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A budget for each player (`seconds`, `increment`), or a limit for each move."""

    seconds: Seconds | None = None
    increment: Annotated[int, Meta(ge=0, le=MAX_SECONDS)] = 0
    move_seconds: Seconds | None = None
    max_seconds: Seconds | UnsetType = UNSET
    """The increment takes no budget past this."""


class ClockView(Struct):
    """Each seat's time as it stood at `as_of`. The seat to move runs out at `deadline`."""

    remaining_ms: list[int]
    as_of: int
    paused: bool
    deadline: int | None


class View(Struct, Generic[TableT, HandT], omit_defaults=True):
    """A match as one seat sees it, or as the public does (no `seat`, no `hand`).

    `table` is the game's own, and null until the match starts.
    """

    game: str
    match_id: str
    status: Status
    version: int
    players: list[str]
    to_move: str | None
    scores: list[int]
    winners: list[str]
    table: TableT
    seats: int = 0
    commitment: str | None = None
    options: dict[str, Any] = {}
    labels: dict[str, str] = {}
    awaiting: list[str] = []
    retired: list[str] = []
    ranks: list[int] = []
    reason: str | None = None
    clock: ClockView | None = None
    imported_from: str | None = None
    seat: int | None = None
    hand: HandT | None = None
    time_control: TimeControl | UnsetType = UNSET
    """The `clock` that the match was created with."""
    deadline: int | UnsetType = UNSET
    """When a lobby lapses, unless it is paused. The deadline of a move is in `clock`."""
    keys: list[PublicKey | None] | UnsetType = UNSET
    """For each of `players`, the key that must sign their commands."""


AnyView = View[Any, Any]


class Text(Struct, omit_defaults=True):
    """A version's events in words, a text board, and the legal moves in notation."""

    sentences: list[str]
    board: str
    moves: list[str]


class Error(Struct):
    code: str
    message: str


class Receipt(Struct, frozen=True):
    """The server's signed word that a match had this head at this version."""

    game: str
    match_id: str
    version: int
    head: str
    key: str
    signature: str


class Reply(Struct, omit_defaults=True):
    """The answer to a command. Match it on game, match, player and id together."""

    id: str | None
    game: str
    match_id: str | None
    player: str | None
    ok: bool
    version: int | None = None
    head: str | None = None
    events: list[dict[str, Any]] | None = None
    duplicate: bool = False
    view: AnyView | None = None
    legal: list[dict[str, Any]] | None = None
    text: Text | None = None
    help: str | None = None
    receipt: Receipt | None = None
    error: Error | None = None
    ref: int | None = None

    def unwrap(self) -> "Reply":
        """This reply if it is `ok`; otherwise raises its `Refusal`."""
        if self.error is not None:
            raise Refusal(self.error.code, self.error.message)
        return self


class Record(Struct, omit_defaults=True):
    """One accepted command and its events. `prev` is null in the first record."""

    game: str
    match_id: str
    version: int
    at: int
    command_id: str
    player: str | None
    command: dict[str, Any]
    events: list[dict[str, Any]]
    status: Status
    to_move: str | None
    prev: str | None
    said: str | None = None
    signed: Signed | None = None
    via: str | None = None

    @property
    def ended(self) -> bool:
        return self.status in ENDED

    def event(self, kind: str) -> dict[str, Any] | None:
        """This record's first event of the given type."""
        return next((event for event in self.events if event.get("type") == kind), None)


class Seal(Struct, frozen=True):
    """An Ed25519 signature over the hash of a log's last record. All three are hex."""

    head: str
    key: str
    signature: str
