"""A turn of Carcassonne: lay the tile, perhaps a meeple, score, and draw for the next player."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from turnlog import Event, Rules
from turnlog_carcassonne import abbot, messages
from turnlog_carcassonne.borders import free_spots
from turnlog_carcassonne.checks import check_meeple, check_placement
from turnlog_carcassonne.options import Options, check_options
from turnlog_carcassonne.piles import Piles, hide, sample, twin
from turnlog_carcassonne.scoring import final_scoring, score_completed, score_recall
from turnlog_carcassonne.table import Table
from turnlog_carcassonne.tiles import Face, Figure, Spot


def set_up(options: Options, seats: int) -> Table:
    check_options(options, seats)
    return Table(options, seats)


def start(table: Table, piles: Piles) -> Iterator[Event]:
    yield messages.StartTileLaid(*table.options.start_tile, x=0, y=0, rotation=0)
    if piles.rings:
        yield _turn_scoring_tiles(table, piles, advances=0)
    yield from _draw(table, piles, seat=0)


def decide(table: Table, piles: Piles, seat: int, turn: messages.Turn) -> Iterator[Event]:
    tile, square = table.in_hand, (turn.x, turn.y)
    assert tile is not None
    face = check_placement(table.landscape, tile, square, turn.rotation)
    recalled = abbot.check_recall(table.landscape, seat, turn) if turn.recall else None
    if turn.meeple or turn.figure:
        check_meeple(table, seat, face, turn)

    rotation, spot = face.as_listed(turn.meeple)
    yield messages.TilePlaced(seat, tile.tile, tile.copy, turn.x, turn.y, rotation)
    if spot is not None:
        yield messages.MeeplePlaced(seat, turn.x, turn.y, *spot, turn.figure)
    if recalled:
        yield score_recall(table, recalled)
    completed = table.landscape.completed_by(square)
    for feature in completed:
        yield score_completed(table, feature)
    if completed and piles.rings:
        yield _turn_scoring_tiles(table, piles, table.advances + 1)
    yield from _draw(table, piles, table.seat_after(seat))


def retire(table: Table, piles: Piles, seat: int) -> Iterator[Event]:
    yield messages.SeatWithdrew(seat)
    if table.to_move == seat and table.in_hand is not None:
        yield messages.TilePassed(table.seat_after(seat), table.in_hand.tile, table.in_hand.copy)


def legal(table: Table, piles: Piles, seat: int) -> list[messages.Turn]:
    """Every square and different rotation, each with no meeple and with each free spot."""
    figures = tuple([figure for figure, supply in table.supplies.items() if supply[seat]])
    turns = _turns(table, figures)
    if "abbot" in table.supplies:
        turns += abbot.recalls(table.landscape, seat, table.open_squares)
    return turns


def _turns(table: Table, figures: tuple[Figure | None, ...]) -> list[messages.Turn]:
    assert table.in_hand is not None
    if not figures:
        return [
            messages.Turn(at.x, at.y, turned, None)
            for at in table.open_squares
            for turned in at.rotations
        ]
    faces, gaps = table.landscape.faces(table.in_hand), table.landscape.gaps
    turns = []
    for at in table.open_squares:
        x, y = at.x, at.y
        held, bridges = gaps[x, y].claims()
        for rotation in at.rotations:
            for spot, figure in _choices(faces[rotation], held, bridges, figures):
                turns.append(messages.Turn(x, y, rotation, spot, figure))
    return turns


@lru_cache(maxsize=16384)
def _choices(
    face: Face, held: int, bridges: tuple[int, ...], figures: tuple[Figure | None, ...]
) -> tuple[tuple[Spot | None, Figure | None], ...]:
    """Nobody, and then each figure on each free spot where it may stand."""
    pairs = product(free_spots(face, held, bridges), figures)
    return (None, None), *(
        (spot, figure) for spot, figure in pairs if abbot.may_stand(figure, spot)
    )


def _draw(table: Table, piles: Piles, seat: int) -> Iterator[Event]:
    """Draws until a tile fits. With none left to draw, the game is over."""
    while table.tiles_left:
        letter, copy = piles.tiles[-table.tiles_left]
        yield messages.TileDrawn(seat, letter, copy, table.tiles_left - 1)
        if table.open_squares:
            return
        yield messages.TileDiscarded(seat, letter, copy)
    yield messages.TilesRanOut(list(table.scores), list(table.supply))
    yield from final_scoring(table)


def _turn_scoring_tiles(table: Table, piles: Piles, advances: int) -> messages.ScoringTilesTurned:
    """Used tiles go under their pile, so each type is a ring."""
    shown = []
    for feature, ring in piles.rings.items():
        active = advances % len(ring)
        order = ring[active:] + ring[:active]
        face_up = order if table.options.open_piles else order[:2]
        shown.append(messages.ScoringPileShown(feature, len(ring), face_up))
    return messages.ScoringTilesTurned(advances, shown, table.options.has("inns_and_cathedrals"))


RULES = Rules(
    set_up=set_up,
    hide=hide,
    start=start,
    decide=decide,
    evolve=Table.evolve,
    follow=lambda piles, table, event: None,
    legal=legal,
    view=Table.view,
    retire=retire,
    twin=twin,
    sample=sample,
)
