"""What a match may choose, and what its choice puts on the table."""

from typing import Annotated, Any, Literal, get_args

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import force_setattr

from turnlog import Malformed
from turnlog_carcassonne import inns_and_cathedrals, river
from turnlog_carcassonne.surveyors import SCORING_TILES, SURVEYED, candidates
from turnlog_carcassonne.tiles import STACK, START_TILE, Figure

Expansion = Literal["river", "abbot", "inns_and_cathedrals"]

MEEPLES_EACH = 7
SEATS = 5


def _choice(title: str, description: str, titles: dict[Any, str]) -> Meta:
    choices = [{"const": value, "title": words} for value, words in titles.items()]
    return Meta(title=title, description=description, extra_json_schema={"x-choices": choices})


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """How a match is set up."""

    surveyors: Annotated[
        Literal["off", "original", "2", "2-543"],
        _choice(
            "Land Surveyors",
            "Scoring tiles that change what completed cities, roads and monasteries pay. "
            "The Land Surveyors 2 is a fan work, for personal, non-commercial use only.",
            {
                "off": "None",
                "original": "The original 12",
                "2": "With Land Surveyors 2: four of each type",
                "2-543": "With Land Surveyors 2: five, four and three",
            },
        ),
    ] = "off"
    open_piles: Annotated[
        bool,
        Meta(
            title="Open piles",
            description="Show the whole order of the scoring tiles. Needs the Land Surveyors.",
        ),
    ] = False
    leave_out: Annotated[
        tuple[str, ...],
        _choice(
            "Leave out",
            "Scoring tiles not to use. One of each type must stay. Needs the Land Surveyors.",
            {tile.id: f"{tile.name} ({tile.feature})" for tile in SCORING_TILES.values()},
        ),
    ] = ()
    two_tile_city: Annotated[
        Literal[2, 4],
        _choice(
            "City of two tiles",
            "What the smallest city pays.",
            {4: "4 points", 2: "2 points, as in early editions"},
        ),
    ] = 4
    expansions: Annotated[
        tuple[Expansion, ...] | UnsetType,
        _choice(
            "Expansions",
            "In any mix. A sixth player needs Inns & Cathedrals.",
            {
                "river": "The River",
                "abbot": "The Abbot",
                "inns_and_cathedrals": "Inns & Cathedrals",
            },
        ),
    ] = UNSET

    def __post_init__(self) -> None:
        # One spelling for each mix, and none at all in the log of a base game.
        chosen = tuple(name for name in get_args(Expansion) if self.has(name))
        force_setattr(self, "expansions", chosen or UNSET)

    def has(self, expansion: Expansion) -> bool:
        return self.expansions is not UNSET and expansion in self.expansions

    @property
    def start_tile(self) -> tuple[str, int]:
        return river.SPRING if self.has("river") else START_TILE

    @property
    def river_tiles(self) -> tuple[tuple[str, int], ...]:
        return river.STACK if self.has("river") else ()

    @property
    def land_tiles(self) -> tuple[tuple[str, int], ...]:
        return STACK + (inns_and_cathedrals.STACK if self.has("inns_and_cathedrals") else ())

    @property
    def most_seats(self) -> int:
        return inns_and_cathedrals.SEATS if self.has("inns_and_cathedrals") else SEATS

    @property
    def figures(self) -> dict[Figure | None, int]:
        """What each player starts with. None is an ordinary meeple."""
        figures: dict[Figure | None, int] = {None: MEEPLES_EACH}
        if self.has("inns_and_cathedrals"):
            figures["large"] = 1
        if self.has("abbot"):
            figures["abbot"] = 1
        return figures


def check_options(options: Options, seats: int) -> None:
    if seats > options.most_seats:
        raise Malformed(
            f"Carcassonne is for 2 to {SEATS} players, not {seats}. "
            "A sixth needs inns_and_cathedrals among the expansions."
        )
    if options.surveyors == "off":
        if options.open_piles or options.leave_out:
            raise Malformed("open_piles and leave_out need surveyors, which is off.")
        return
    for name in options.leave_out:
        if name not in SCORING_TILES:
            raise Malformed(
                f"leave_out names {name[:40]!r}, which is no scoring tile. "
                f"They are: {', '.join(SCORING_TILES)}."
            )
        if options.leave_out.count(name) > 1:
            raise Malformed(f"leave_out names {name} more than once.")
    for feature in SURVEYED:
        if not candidates(options.surveyors, feature, options.leave_out):
            raise Malformed(f"leave_out must keep at least one {feature} scoring tile.")
