"""The move and the deal that come in, and the events that go out."""

from types import NoneType
from typing import Annotated

from msgspec import Meta, Struct, field

from turnlog import Action, Event
from turnlog_carcassonne.tiles import Building, FeatureType, Figure, Spot, Square
from turnlog_carcassonne.view import Meeple


class Turn(Action, tag="turn", frozen=True, gc=False):
    """Lay the tile in hand at x, y, and put a meeple on one of its segments or on none.

    With expansions, the meeple may be another `figure`, or the player may `recall` their abbot.
    """

    x: int
    y: int
    rotation: Annotated[int, Meta(ge=0, le=3, description="Clockwise quarter turns.")]
    # A default from a factory is written out, as logs have always had it. The other two are not.
    meeple: Annotated[Spot | None, Meta(extra_json_schema={"default": None})] = field(
        default_factory=NoneType
    )
    figure: Figure | None = None
    recall: bool = False


class Rings(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Ids of scoring tiles, the active one first. A ring that is not given is shuffled."""

    city: list[str] | None = None
    road: list[str] | None = None
    monastery: list[str] | None = None


class Deal(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """All tiles but the start tile, as drawn: each a letter, or a letter and its copy ("D2")."""

    tiles: list[str]
    rings: Rings | None = None


class StartTileLaid(Event, tag="start_tile_laid", frozen=True):
    tile: str
    copy: int
    x: int
    y: int
    rotation: int


class TileDrawn(Event, tag="tile_drawn", frozen=True):
    """It is this seat's turn, with this tile. `left` tiles stay face down."""

    seat: int
    tile: str
    copy: int
    left: int


class TileDiscarded(Event, tag="tile_discarded", frozen=True):
    """The tile just drawn fits nowhere, and leaves the game."""

    seat: int
    tile: str
    copy: int


class TilePlaced(Event, tag="tile_placed", frozen=True):
    seat: int
    tile: str
    copy: int
    x: int
    y: int
    rotation: int


class MeeplePlaced(Event, tag="meeple_placed", frozen=True, omit_defaults=True):
    seat: int
    x: int
    y: int
    feature: FeatureType
    segment: int
    figure: Figure | None = None


class FeatureScored(Event, tag="feature_scored", frozen=True, omit_defaults=True):
    """Each of `seats` gains `points`: the ordinary `value`, as changed by `scoring_tile`.

    `cities` counts the completed cities that a field touches, and `scores` are the new totals.
    The meeples go back to their owners, unless this is `final` scoring. `value` already
    reflects a `building`. `recall` means that an abbot was taken back from an unfinished feature.
    """

    feature: FeatureType
    final: bool
    tiles: list[Square]
    pennants: int
    cities: int
    meeples: list[Meeple]
    value: int
    scoring_tile: str | None
    scoring_tile_name: str | None
    points: int
    seats: list[int]
    scores: list[int]
    building: Building | None = None
    recall: bool = False


class ScoringPileShown(Struct, frozen=True):
    """`tiles` are the ids face up: the active one, the next, and with open piles the rest."""

    feature: FeatureType
    size: int
    tiles: list[str]


class ScoringTilesTurned(Event, tag="scoring_tiles_turned", frozen=True, omit_defaults=True):
    """The scoring tiles as they lie after this many advances. At set-up that is 0.

    `buildings` says that inns and cathedrals are in play, which two of the tiles take into account.
    """

    advances: int
    piles: list[ScoringPileShown]
    buildings: bool = False


class TilesRanOut(Event, tag="tiles_ran_out", frozen=True):
    """Play is over with these scores and supplies. Final scoring follows."""

    scores: list[int]
    supply: list[int]


class SeatWithdrew(Event, tag="seat_withdrew", frozen=True):
    """The seat takes no more turns. Its meeples stay on the map."""

    seat: int


class TilePassed(Event, tag="tile_passed", frozen=True):
    """The tile in hand, and the turn, go to this seat from one that withdrew."""

    seat: int
    tile: str
    copy: int


EVENTS = (
    StartTileLaid,
    TileDrawn,
    TileDiscarded,
    TilePlaced,
    MeeplePlaced,
    FeatureScored,
    ScoringTilesTurned,
    TilesRanOut,
    SeatWithdrew,
    TilePassed,
)
