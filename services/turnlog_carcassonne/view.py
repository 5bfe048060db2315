"""What everyone at the table sees. No seat sees more."""

from msgspec import UNSET, Struct, UnsetType

from turnlog import View
from turnlog_carcassonne.tiles import FeatureType, Figure, Spot, Square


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


class Meeple(Struct, frozen=True, omit_defaults=True):
    """A meeple on the tile at x, y: on that tile's `segment`-th segment of type `feature`."""

    seat: int
    x: int
    y: int
    feature: FeatureType
    segment: int
    figure: Figure | None = None


class OpenSquare(Struct, frozen=True):
    """A square where the tile in hand fits, and each different rotation in which it does."""

    x: int
    y: int
    rotations: tuple[int, ...]


class LastMove(Struct, omit_defaults=True):
    """The latest turn. `scored` holds the squares of the features that it scored."""

    seat: int
    x: int
    y: int
    rotation: int
    meeple: Spot | None
    scored: list[Square]
    figure: Figure | None = None
    recall: bool = False


class Points(Struct):
    """One seat's points by where they came from. `garden` is there with the Abbot."""

    city: int = 0
    road: int = 0
    monastery: int = 0
    field: int = 0
    garden: int | UnsetType = UNSET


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


class TableView(Struct, omit_defaults=True):
    """`tiles` are in the order laid. Lists of numbers and of `Points` are in seat order.

    Meeples stay on the map through final scoring, whose points are in `final_points` (null until
    then) and not in `points`. `unseen` counts the face-down tiles by letter. `supply` counts
    ordinary meeples; the other two supplies are there when their expansions are in play.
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
    supply_large: list[int] | None = None
    supply_abbot: list[int] | None = None

    @property
    def gardens(self) -> bool:
        """Without the Abbot, a garden is only a picture."""
        return self.supply_abbot is not None

    def figures(self, seat: int) -> list[Figure | None]:
        """The kinds of figure that a seat has in supply. None is an ordinary meeple."""
        supplies: dict[Figure | None, list[int] | None]
        supplies = {None: self.supply, "large": self.supply_large, "abbot": self.supply_abbot}
        return [figure for figure, supply in supplies.items() if supply and supply[seat]]


CarcassonneView = View[TableView, None]
