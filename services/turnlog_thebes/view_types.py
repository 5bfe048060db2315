"""The table as everyone sees it. Thebes has no hands: all that a player holds is face up."""

from msgspec import Struct

from turnlog import View
from turnlog_thebes.bags import Tokens
from turnlog_thebes.cards import Card, Exhibition
from turnlog_thebes.messages import ActionName, Score
from turnlog_thebes.places import Place, Site


class PlayerView(Struct):
    """One archaeologist.

    `time` counts weeks along the track, and `week` is 0 on the start space. `travel` is the weeks
    to each place, with a car's saving and without a zeppelin. `permissions` are those still
    valid. `books` and `general` count cards and tokens. `knowledge` is what a dig would have
    with no card spent, and 0 where the player has no book. `cards` and `exhibitions` are ids.
    """

    place: Place
    time: int
    year: int
    week: int
    weeks_left: int
    retired: bool
    travel: dict[Place, int]
    permissions: tuple[Site, ...]
    books: dict[Site, int]
    general: int
    knowledge: dict[Site, int]
    rumors: list[Site]
    assistants: int
    shovels: int
    special_permissions: int
    zeppelins: int
    cars: int
    congresses: int
    cards: list[str]
    artifacts: dict[Site, list[int]]
    exhibitions: list[str]
    score: Score


class DigView(Struct, frozen=True, omit_defaults=True):
    """A way for the player to move to dig at a site, spending the cards that are flagged.

    Item `n` of each list is for a dig of `n + 1` weeks, up to the longest that the time allows
    (by zeppelin, if they have one). A dig of 0 tokens is not allowed. `expected_points` includes
    the bonus artifact. `blank_percent` is the chance of drawing no artifact from the bag.
    """

    site: Site
    knowledge: int
    tokens: tuple[int, ...]
    expected_points: tuple[float, ...]
    blank_percent: tuple[int, ...]
    rumor: bool = False
    assistant: bool = False
    shovel: bool = False
    special_permission: bool = False


class TurnView(Struct, omit_defaults=True):
    """A turn that was played. `weeks` includes the journey from `origin` to `place`.

    `card` is the id of the card taken or the exhibition held, and `spent` has those discarded.
    """

    seat: int
    action: ActionName
    origin: Place
    place: Place
    weeks: int
    card: str | None = None
    found: Tokens | None = None
    spent: tuple[str, ...] = ()


class TableView(Struct):
    """The whole table.

    `order` has the seats that still have time, the one to move first; on a shared week the
    earlier lies on top. `year` is that of the rearmost marker, and `end_time` is week 1 of 1904.
    `display` is slots 1 to 4 and `exhibitions` slots a to c, null where empty. `exchange_weeks`
    and `digs` are for the player to move.
    """

    year: int
    end_time: int
    order: list[int]
    players: list[PlayerView]
    display: list[Card | None]
    exhibitions: list[Exhibition | None]
    draw_pile: int
    reserve: int
    discards: list[str]
    bags: dict[Site, Tokens]
    exchange_weeks: int
    digs: list[DigView]
    last_turn: TurnView | None


ThebesView = View[TableView, None]
