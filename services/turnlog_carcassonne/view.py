"""What everyone at the table sees. No seat sees more."""

from msgspec import Struct

from turnlog import View
from turnlog_carcassonne.tiles import FeatureType, Spot, Square


class Tile(Struct, frozen=True, omit_defaults=True):
    """One physical tile: its kind's letter, and which copy of that kind it is."""

    tile: str
    copy: int
    illustration: str | None = None


class LaidTile(Struct, frozen=True, omit_defaults=True):
    tile: str
    copy: int
    x: int
    y: int
    rotation: int
    illustration: str | None = None


class Meeple(Struct, frozen=True):
    """A meeple on the tile at x, y: on that tile's `segment`-th segment of type `feature`."""

    seat: int
    x: int
    y: int
    feature: FeatureType
    segment: int


class OpenSquare(Struct, frozen=True):
    """A square where the tile in hand fits, and each different rotation in which it does."""

    x: int
    y: int
    rotations: tuple[int, ...]


class LastMove(Struct):
    """The latest turn. `scored` holds the squares of the features that it scored."""

    seat: int
    x: int
    y: int
    rotation: int
    meeple: Spot | None
    scored: list[Square]


class Points(Struct):
    """One seat's points by where they came from."""

    city: int = 0
    road: int = 0
    monastery: int = 0
    field: int = 0


class ScoringTileView(Struct, frozen=True):
    id: str
    name: str
    effect: str


class ScoringPile(Struct, frozen=True, omit_defaults=True):
    """The Land Surveyors' tiles for one type of feature. `size` counts the active one too.

    `next` is null when the active tile is the only one. `rest` is given only with open piles.
    """

    feature: FeatureType
    size: int
    active: ScoringTileView
    next: ScoringTileView | None
    rest: tuple[ScoringTileView, ...] = ()


class TableView(Struct):
    """`tiles` are in the order laid. Lists of numbers and of `Points` are in seat order.

    Meeples stay on the map through final scoring, whose points are in `final_points` (null until
    then) and not in `points`. `unseen` counts the face-down tiles by letter.
    """

    tiles: list[LaidTile]
    meeples: list[Meeple]
    in_hand: Tile | None
    open_squares: list[OpenSquare]
    last_move: LastMove | None
    supply: list[int]
    tiles_left: int
    unseen: dict[str, int]
    discarded: list[Tile]
    scoring_tiles: list[ScoringPile]
    points: list[Points]
    final_points: list[Points] | None


CarcassonneView = View[TableView, None]
