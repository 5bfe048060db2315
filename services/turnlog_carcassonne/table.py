"""The public state of a match, and what each event does to it."""

from collections import Counter

from turnlog import Event
from turnlog_carcassonne import messages, view
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.surveyors import SHOWN
from turnlog_carcassonne.tiles import FACES, KINDS, STACK

MEEPLES_EACH = 7
_FULL_STACK = dict(Counter(letter for letter, _ in STACK))


class Table:
    """The lists that a view shows are kept up to date here, since every move asks for one."""

    def __init__(self, options: messages.Options, seats: int) -> None:
        self.options = options
        self.to_move: int | None = 0
        self.withdrawn: set[int] = set()
        self.landscape = Landscape()
        self.laid: list[view.LaidTile] = []
        self.meeples: list[view.Meeple] = []
        self.supply = [MEEPLES_EACH] * seats
        self.in_hand: view.Tile | None = None
        self.open_squares: list[view.OpenSquare] = []
        self.last_move: view.LastMove | None = None
        self.tiles_left = len(STACK)
        self.unseen = dict(_FULL_STACK)
        self.discarded: list[view.Tile] = []
        self.scoring_tiles: list[view.ScoringPile] = []
        self.advances = 0
        self.scores = [0] * seats
        self.points = [view.Points() for _ in range(seats)]
        self.final_points: list[view.Points] | None = None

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
                self.scoring_tiles = [_pile(shown) for shown in event.piles]
            case messages.TileDiscarded():
                self.discarded.append(_tile(event.tile, event.copy))
                self.in_hand = None
            case messages.StartTileLaid():
                self._lay(event)
            case messages.TilesRanOut():
                self.to_move = None
                self.final_points = [view.Points() for _ in self.scores]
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
        face = FACES[event.tile][event.rotation]
        illustration = face.kind.copies[event.copy]
        self.landscape.lay((event.x, event.y), face, illustration)
        self.laid.append(
            view.LaidTile(event.tile, event.copy, event.x, event.y, event.rotation, illustration)
        )
        self.in_hand = None
        self.open_squares = []

    def _stand(self, event: messages.MeeplePlaced) -> None:
        meeple = view.Meeple(event.seat, event.x, event.y, event.feature, event.segment)
        self.landscape.stand(meeple)
        self.meeples.append(meeple)
        self.supply[event.seat] -= 1
        assert self.last_move is not None
        self.last_move.meeple = (event.feature, event.segment)

    def _score(self, event: messages.FeatureScored) -> None:
        self.scores = list(event.scores)
        for seat in event.seats:
            points = (self.final_points or self.points)[seat]
            setattr(points, event.feature, getattr(points, event.feature) + event.points)
        if event.final:
            return
        assert self.last_move is not None
        self.last_move.scored = sorted({*self.last_move.scored, *event.tiles})
        first = event.meeples[0]
        self.landscape.feature_at((first.x, first.y), (first.feature, first.segment)).meeples = []
        for meeple in event.meeples:
            self.meeples.remove(meeple)
            self.supply[meeple.seat] += 1


def _tile(letter: str, copy: int) -> view.Tile:
    return view.Tile(letter, copy, KINDS[letter].copies[copy])


def _pile(shown: messages.ScoringPileShown) -> view.ScoringPile:
    active, *under = (SHOWN[tile] for tile in shown.tiles)
    return view.ScoringPile(
        shown.feature, shown.size, active, under[0] if under else None, tuple(under[1:])
    )
