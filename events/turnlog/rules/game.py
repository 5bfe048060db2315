"""What a game gives the library: one `Game`, registered under the entry point `turnlog.games`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, Union

import msgspec
from msgspec import Struct

from turnlog.protocol import Action, AnyView, Event
from turnlog.rules.chance import Chance, Dice


class Table(Protocol):
    """The public state of a match, built from events alone."""

    @property
    def to_move(self) -> int | None:
        """The seat to move. None once the game is over."""

    @property
    def scores(self) -> Sequence[int]: ...


TableT = TypeVar("TableT", bound=Table)
HiddenT = TypeVar("HiddenT")
MoveT = TypeVar("MoveT", bound=Action)


@dataclass(frozen=True, kw_only=True)
class Rules(Generic[TableT, HiddenT]):
    """One version of a game's rules: pure functions over a public table and a hidden part.

    `start`, `decide` and `retire` change nothing themselves. The library hands each event that
    they yield to `follow` and then to `evolve` before it asks for the next, so a generator sees
    the effect of its earlier events.
    """

    set_up: Callable[[Any, int], TableT]
    """(options, seats) -> the table before any event. Raises `Malformed` for bad options."""

    hide: Callable[[Any, int, Chance, Any], HiddenT]
    """(options, seats, chance, deal or None) -> hands and piles. `Malformed` for a bad deal."""

    start: Callable[[TableT, HiddenT], Iterable[Event]]

    decide: Callable[[TableT, HiddenT, int, Any], Iterable[Event]]
    """(table, hidden, seat to move, move). Raises `IllegalMove` only before its first event."""

    evolve: Callable[[TableT, Any], None]
    """Applies an event to the table, in place."""

    follow: Callable[[HiddenT, TableT, Any], None]
    """Applies an event to the hidden part, in place. The table has not yet seen the event."""

    legal: Callable[[TableT, HiddenT, int], Sequence[Action]]
    """Each distinct move of the seat to move, once. Never empty."""

    view: Callable[[TableT], Any]
    """The table as its `Game.table_view`. It is encoded at once, so it may share lists."""

    hand: Callable[[HiddenT, int], Any] | None = None
    """What one seat alone sees, as its `Game.hand_view`."""

    retire: Callable[[TableT, HiddenT, int], Iterable[Event]] | None = None
    """A seat drops out while two or more play on. Needed by games for three or more."""

    ranks: Callable[[TableT], Sequence[int]] | None = None
    """Each seat's place (1 is best, ties share), where the scores alone do not settle it."""

    twin: Callable[[TableT, HiddenT, int | None, Dice], tuple[Any, Any] | None] | None = None
    """For the conformance suite: this match's deal, and one with two unlike cards swapped that
    the seat (None: the public) has not seen. None when no such pair is left."""

    sample: Callable[[TableT, Sequence[Event], int | None, Any, Chance], HiddenT] | None = None
    """(table, history, seat or None for the public, its hand, chance) -> a hidden part that fits
    all of these, with the rest dealt by `chance`. For `Position.sample` and `Position.seen`."""


class Step(NamedTuple):
    """One pick on the way to a move, for buttons and clicks."""

    prompt: str
    """The question, such as "Which card?"."""
    key: str
    """The answer, in at most 16 of `A-Za-z0-9_,.-`. A picture marks it with `data-pick`."""
    label: str
    """The answer for people, in at most 60 characters."""


class ForeignMatch(Struct, kw_only=True):
    """A match read from another program's file, ready to be played through the rules."""

    players: list[str]
    options: dict[str, Any]
    deal: Any
    moves: list[Action]
    finished: bool
    recorded_scores: list[int] | None = None
    resigned: list[int] = []
    """The seats that gave up after the last move, in order."""


class Importer(NamedTuple):
    """Reads another program's JSON log."""

    source: str
    """A short name for the program, kept in the log, such as "bga"."""
    recognises: Callable[[Any], bool]
    read: Callable[[Any], ForeignMatch]
    """Raises `Unreadable`, naming the cause."""


Bot = Callable[[AnyView, Sequence[Any], Dice], Action]
"""(the seat's view, its legal moves, dice) -> one of those moves."""


def random_bot(view: AnyView, legal: Sequence[Action], dice: Dice) -> Action:
    return dice.choice(legal)


def best_of(rated: Iterable[tuple[float, MoveT]], dice: Dice) -> MoveT:
    """For a bot: of (rating, move) pairs, the move rated highest. The dice settle a tie."""
    pairs = list(rated)
    best = max(rating for rating, _ in pairs)
    return dice.choice([move for rating, move in pairs if rating == best])


@dataclass(frozen=True, kw_only=True)
class Game:
    """All that services know of a game.

    Whatever shows or plays a match gets a view and nothing else, so it cannot leak a card. Those
    views come from `typed`, and only once the match has started.
    """

    name: str
    title: str
    seats: range
    rules: Mapping[int, Rules[Any, Any]]
    """By rules version. New matches use the highest; a log replays under its own."""

    options: type[Struct]
    deal: type[Struct] | None
    moves: tuple[type[Action], ...]
    events: tuple[type[Event], ...]
    table_view: Any
    hand_view: Any = None

    parse: Callable[[str, AnyView], Action]
    """Reads notation typed by the seat to move. Raises `Malformed` or `Ambiguous`, or
    `IllegalMove` if the text names something that is not there."""
    notate: Callable[[Any, AnyView], str]
    """A legal move in notation, given the view that it is legal in."""
    sentence: Callable[[Any, Sequence[str]], str]
    """(event, names by seat) -> the event in words, or "" for mere bookkeeping."""
    board: Callable[[AnyView], str]
    help: str
    bots: Mapping[str, Bot] = field(default_factory=lambda: {"random": random_bot})

    steps: Callable[[Any, AnyView], Sequence[Step]] | None = None
    """A legal move as a run of picks. No move's keys are the start of another's."""
    picture: Callable[[AnyView, Sequence[str]], str] | None = None
    """(view, keys of the steps picked so far) -> SVG."""
    importers: tuple[Importer, ...] = ()

    def typed(self, view: AnyView) -> AnyView:
        """A view from the bus, with its table and hand as this game's own types."""
        if view.table is None or isinstance(view.table, Struct):
            return view
        hand = None if view.hand is None else msgspec.convert(view.hand, self.hand_view)
        table = msgspec.convert(view.table, self.table_view)
        return msgspec.structs.replace(view, table=table, hand=hand)

    def typed_moves(self, legal: Sequence[Mapping[str, Any]]) -> list[Action]:
        """A reply's `legal` as this game's own types, as a `Bot` takes them."""
        kind: Any = list[Union[self.moves]]  # type: ignore[name-defined]  # noqa: UP007
        moves: list[Action] = msgspec.convert(legal, kind)
        return moves
