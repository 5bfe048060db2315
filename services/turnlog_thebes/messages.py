"""The options, moves and events of Thebes. A move is a whole turn, with its journey."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from turnlog import Action, Event
from turnlog_thebes.bags import Tokens
from turnlog_thebes.places import Place, Site

ExhibitionSlot = Literal["a", "b", "c"]
Transport = Literal["land", "car", "zeppelin"]
ActionName = Literal["take", "exchange", "dig", "exhibit", "stop"]

DISPLAY_SLOTS = (1, 2, 3, 4)
EXHIBITION_SLOTS: tuple[ExhibitionSlot, ...] = ("a", "b", "c")

# These limits are only published here: the rules refuse in plainer words.
DisplaySlot = Annotated[int, Meta(extra_json_schema={"minimum": 1, "maximum": 4})]
DigWeeks = Annotated[int, Meta(extra_json_schema={"minimum": 1, "maximum": 12})]


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """Two steps towards the published rulebook."""

    early_exhibitions_for_two: Annotated[
        bool,
        Meta(
            title="Early exhibitions for two",
            description="With two players, all ten exhibitions go into the second pile. "
            "Without this, two players will hardly ever see a large exhibition.",
        ),
    ] = False
    may_stop: Annotated[
        bool,
        Meta(
            title="May stop",
            description="In the last year, a player may stop although an action is open to them.",
        ),
    ] = False


class Deal(Struct, frozen=True, forbid_unknown_fields=True):
    """The order of all 95 cards, top first. The first four of `draw_pile` make the display."""

    draw_pile: list[str]
    reserve: list[str]


class Take(Action, tag="take", frozen=True):
    """Travel to the city of the card in a display slot, and take it."""

    slot: DisplaySlot
    zeppelin: bool = False


class Exchange(Action, tag="exchange", frozen=True):
    """Travel to Warsaw, and replace the whole display."""

    zeppelin: bool = False


class Dig(Action, tag="dig", frozen=True):
    """Travel to a site and dig. The flags spend single-use cards.

    A special permission is spent when, and only when, the site's own permission is used up.
    """

    site: Site
    weeks: DigWeeks
    rumor: bool = False
    assistant: bool = False
    shovel: bool = False
    zeppelin: bool = False


class Exhibit(Action, tag="exhibit", frozen=True):
    """Travel to the city of the exhibition in a slot, and hold it."""

    slot: ExhibitionSlot
    zeppelin: bool = False


class Stop(Action, tag="stop", frozen=True):
    """Give up the weeks that are left. Needs the option `may_stop`."""


Move = Take | Exchange | Dig | Exhibit | Stop


class Score(Struct, frozen=True):
    """A player's points by source. Majorities count as the books stand now."""

    artifacts: int
    exhibitions: int
    congresses: int
    majorities: int
    total: int


class CardRevealed(Event, tag="card_revealed", frozen=True):
    """A researcher card goes from the draw pile to a display slot."""

    card: str
    slot: int


class ExhibitionAnnounced(Event, tag="exhibition_announced", frozen=True):
    """An exhibition goes from the draw pile to slot a, and may push one out of slot c."""

    card: str
    pushed_out: str | None


class PileReshuffled(Event, tag="pile_reshuffled", frozen=True):
    """The discards, and the first time the reserve too, become a draw pile of so many cards."""

    cards: int
    with_reserve: bool


class CardSpent(Event, tag="card_spent", frozen=True):
    """A single-use card goes to the discard pile."""

    seat: int
    card: str


class Travelled(Event, tag="travelled", frozen=True):
    """A pawn moves. `by` is "car" only when the car saved a week."""

    seat: int
    origin: Place
    to: Place
    weeks: int
    by: Transport


class CardTaken(Event, tag="card_taken", frozen=True):
    seat: int
    card: str
    slot: int
    weeks: int


class DisplayExchanged(Event, tag="display_exchanged", frozen=True):
    """The display's `cards` go to the discard pile."""

    seat: int
    cards: tuple[str, ...]
    weeks: int


class SiteExcavated(Event, tag="site_excavated", frozen=True):
    """A dig, which uses up the site's permission. The debris in `found` goes back in the bag."""

    seat: int
    site: Site
    weeks: int
    knowledge: int
    found: Tokens


class ExhibitionHeld(Event, tag="exhibition_held", frozen=True):
    seat: int
    card: str
    slot: ExhibitionSlot
    weeks: int
    points: int


class TimePassed(Event, tag="time_passed", frozen=True):
    """A turn ends: the marker moves on by `weeks`, and lands on top of any others at `time`."""

    seat: int
    weeks: int
    time: int
    year: int
    week: int


class PermissionsRenewed(Event, tag="permissions_renewed", frozen=True):
    """A marker has entered a new year, so all five of that player's permissions are valid."""

    seat: int
    year: int


class Stopped(Event, tag="stopped", frozen=True):
    """A marker goes straight to the end, leaving `weeks` unused. `forced`: no action fitted."""

    seat: int
    weeks: int
    forced: bool


class MarkerWithdrawn(Event, tag="marker_withdrawn", frozen=True):
    """A player has dropped out. They take no more turns, and keep what they hold."""

    seat: int


class PointsCounted(Event, tag="points_counted", frozen=True):
    """The game is over. The scores are in seat order."""

    scores: tuple[Score, ...]


MOVES = (Take, Exchange, Dig, Exhibit, Stop)
EVENTS = (
    CardRevealed,
    ExhibitionAnnounced,
    PileReshuffled,
    CardSpent,
    Travelled,
    CardTaken,
    DisplayExchanged,
    SiteExcavated,
    ExhibitionHeld,
    TimePassed,
    PermissionsRenewed,
    Stopped,
    MarkerWithdrawn,
    PointsCounted,
)
