"""The public state of a match, and what each event does to it."""

from collections import Counter
from copy import copy

from msgspec import UNSET

from turnlog import Event
from turnlog_carcassonne import messages, view
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.surveyors import shown
from turnlog_carcassonne.tiles import KINDS


class Table:
    """The lists that a view shows are kept up to date here, since every move asks for one."""

    def __init__(self, options: Options, seats: int) -> None:
        stack = options.river_tiles + options.land_tiles
        self.options = options
        self.to_move: int | None = 0
        self.withdrawn: set[int] = set()
        self.landscape = Landscape(gardens=options.has("abbot"))
        self.laid: list[view.LaidTile] = []
        self.meeples: list[view.Meeple] = []
        self.supplies = {figure: [each] * seats for figure, each in options.figures.items()}
        self.in_hand: view.Tile | None = None
        self.open_squares: list[view.OpenSquare] = []
        self.last_move: view.LastMove | None = None
        self.tiles_left = len(stack)
        self.unseen = dict(Counter(letter for letter, _ in stack))
        self.discarded: list[view.Tile] = []
        self.scoring_tiles: list[view.ScoringPile] = []
        self.advances = 0
        self.scores = [0] * seats
        self.points = self._no_points()
        self.final_points: list[view.Points] | None = None

    def __deepcopy__(self, memo: object) -> "Table":
        """By hand, since search copies often. What events only replace is shared."""
        new = copy(self)
        new.landscape, new.last_move = self.landscape.copy(), copy(self.last_move)
        new.laid, new.meeples = self.laid.copy(), self.meeples.copy()
        new.withdrawn, new.unseen = self.withdrawn.copy(), self.unseen.copy()
        new.supplies = {figure: supply.copy() for figure, supply in self.supplies.items()}
        new.discarded, new.points = self.discarded.copy(), list(map(copy, self.points))
        return new

    @property
    def supply(self) -> list[int]:
        """Of ordinary meeples."""
        return self.supplies[None]

    def _no_points(self) -> list[view.Points]:
        return [view.Points(garden=0 if self.landscape.gardens else UNSET) for _ in self.scores]

    def seat_after(self, seat: int) -> int:
        while (seat := (seat + 1) % len(self.scores)) in self.withdrawn:
            pass
        return seat

    def view(self) -> view.TableView:
        return view.TableView(
            self.laid,
            self.meeples,
            self.in_hand,
            self.open_squares,
            self.last_move,
            self.supply,
            self.tiles_left,
            self.unseen,
            self.discarded,
            self.scoring_tiles,
            self.points,
            self.final_points,
            self.supplies.get("large"),
            self.supplies.get("abbot"),
        )

    def evolve(self, event: Event) -> None:
        match event:
            case messages.TileDrawn():
                self._draw(event)
            case messages.TilePlaced():
                self._lay(event)
                self.last_move = view.LastMove(
                    event.seat, event.x, event.y, event.rotation, None, []
                )
            case messages.MeeplePlaced():
                self._stand(event)
            case messages.FeatureScored():
                self._score(event)
            case messages.ScoringTilesTurned():
                self.advances = event.advances
                self.scoring_tiles = [_pile(pile, event.buildings) for pile in event.piles]
            case messages.TileDiscarded():
                self.discarded.append(_tile(event.tile, event.copy))
                self.in_hand = None
            case messages.StartTileLaid():
                self._lay(event)
            case messages.TilesRanOut():
                self.to_move = None
                self.final_points = self._no_points()
            case messages.SeatWithdrew():
                self.withdrawn.add(event.seat)
            case messages.TilePassed():
                self.to_move = event.seat

    def _draw(self, event: messages.TileDrawn) -> None:
        self.to_move = event.seat
        self.in_hand = _tile(event.tile, event.copy)
        self.open_squares = self.landscape.open_squares(event.tile)
        self.tiles_left = event.left
        self.unseen[event.tile] -= 1
        if not self.unseen[event.tile]:
            del self.unseen[event.tile]

    def _lay(self, event: messages.TilePlaced | messages.StartTileLaid) -> None:
        illustration = KINDS[event.tile].copies[event.copy]
        laid = view.LaidTile(event.tile, event.copy, event.x, event.y, event.rotation, illustration)
        face = self.landscape.faces(laid)[event.rotation]
        self.landscape.lay((event.x, event.y), face, illustration)
        self.laid.append(laid)
        self.in_hand = None
        self.open_squares = []

    def _stand(self, event: messages.MeeplePlaced) -> None:
        meeple = view.Meeple(
            event.seat, event.x, event.y, event.feature, event.segment, event.figure
        )
        self.landscape.stand(meeple)
        self.meeples.append(meeple)
        self.supplies[event.figure][event.seat] -= 1
        assert self.last_move is not None
        self.last_move.meeple = (event.feature, event.segment)
        self.last_move.figure = event.figure

    def _score(self, event: messages.FeatureScored) -> None:
        self.scores = list(event.scores)
        for seat in event.seats:
            points = (self.final_points or self.points)[seat]
            setattr(points, event.feature, getattr(points, event.feature) + event.points)
        if event.final:
            return
        assert self.last_move is not None
        self.last_move.scored = sorted({*self.last_move.scored, *event.tiles})
        self.last_move.recall |= event.recall
        first = event.meeples[0]
        self.landscape.feature_at((first.x, first.y), (first.feature, first.segment)).meeples = []
        for meeple in event.meeples:
            self.meeples.remove(meeple)
            self.supplies[meeple.figure][meeple.seat] += 1


def _tile(letter: str, number: int) -> view.Tile:
    return view.Tile(letter, number, KINDS[letter].copies[number])


def _pile(pile: messages.ScoringPileShown, buildings: bool) -> view.ScoringPile:
    active, *under = (shown(tile, buildings) for tile in pile.tiles)
    return view.ScoringPile(
        pile.feature, pile.size, active, under[0] if under else None, tuple(under[1:])
    )
