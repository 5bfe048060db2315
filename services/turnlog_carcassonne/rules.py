"""A turn of Carcassonne: lay the tile, perhaps a meeple, score, and draw for the next player."""

from collections.abc import Iterator
from reprlib import repr as brief

from turnlog import Event, IllegalMove, Rules
from turnlog_carcassonne import messages
from turnlog_carcassonne.borders import free_spots, mismatch
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.piles import Piles, check_options, hide, twin
from turnlog_carcassonne.scoring import final_scoring, score_completed
from turnlog_carcassonne.table import Table
from turnlog_carcassonne.tiles import FACES, SIDES, START_TILE, STEPS, TERRAIN, Face, Spot, Square


def set_up(options: messages.Options, seats: int) -> Table:
    check_options(options)
    return Table(options, seats)


def start(table: Table, piles: Piles) -> Iterator[Event]:
    yield messages.StartTileLaid(*START_TILE, x=0, y=0, rotation=0)
    if piles.rings:
        yield _turn_scoring_tiles(table, piles, advances=0)
    yield from _draw(table, piles, seat=0)


def decide(table: Table, piles: Piles, seat: int, turn: messages.Turn) -> Iterator[Event]:
    tile, square = table.in_hand, (turn.x, turn.y)
    assert tile is not None
    face = check_placement(table.landscape, tile.tile, square, turn.rotation)
    if turn.meeple is not None:
        _check_meeple(table, seat, square, face, turn.meeple)

    rotation, spot = face.as_listed(turn.meeple)
    yield messages.TilePlaced(seat, tile.tile, tile.copy, turn.x, turn.y, rotation)
    if spot is not None:
        yield messages.MeeplePlaced(seat, turn.x, turn.y, *spot)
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
    assert table.in_hand is not None
    if not table.supply[seat]:
        return [
            messages.Turn(at.x, at.y, turned)
            for at in table.open_squares
            for turned in at.rotations
        ]
    faces, gaps = FACES[table.in_hand.tile], table.landscape.gaps
    turns = []
    for at in table.open_squares:
        x, y = at.x, at.y
        held, bridges = gaps[x, y].claims()
        for rotation in at.rotations:
            turns.append(messages.Turn(x, y, rotation))
            for spot in free_spots(faces[rotation], held, bridges):
                turns.append(messages.Turn(x, y, rotation, spot))
    return turns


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
    return messages.ScoringTilesTurned(advances, shown)


def check_square(landscape: Landscape, square: Square) -> None:
    x, y = square
    if square in landscape.tiles:
        raise IllegalMove(f"There is already a tile at {x},{y}.")
    if square not in landscape.gaps:
        raise IllegalMove(
            f"A tile must share an edge with the map, and {brief(x)},{brief(y)} touches no tile."
        )


def check_placement(landscape: Landscape, letter: str, square: Square, rotation: int) -> Face:
    if not 0 <= rotation <= 3:
        raise IllegalMove(f"A rotation is 0, 1, 2 or 3 quarter turns, not {rotation}.")
    check_square(landscape, square)
    face, needs = FACES[letter][rotation], landscape.gaps[square].needs
    if (edge := mismatch(face, needs)) is not None:
        (x, y), (dx, dy) = square, STEPS[edge]
        raise IllegalMove(
            f"Tile {letter} does not fit at {x},{y} with rotation {rotation}: its {SIDES[edge]} "
            f"edge is {TERRAIN[face.edges[edge]]}, but the tile at {x + dx},{y + dy} has "
            f"{TERRAIN[needs[edge]]} there."
        )
    return face


def check_spot(face: Face, spot: Spot) -> None:
    if spot in face.spots:
        return
    feature, letter = spot[0], face.kind.letter
    indexes = [str(index) for other, index in face.spots if other == feature]
    if not indexes:
        raise IllegalMove(f"Tile {letter} has no {feature}.")
    raise IllegalMove(
        f"Tile {letter} has no {feature} {brief(spot[1])}, only {feature} {' and '.join(indexes)}."
    )


def _check_meeple(table: Table, seat: int, square: Square, face: Face, spot: Spot) -> None:
    check_spot(face, spot)
    if not table.supply[seat]:
        raise IllegalMove("You have no meeple left: all of yours are on the map.")
    for feature in table.landscape.joined(square, face, spot):
        for meeple in feature.meeples:
            whose = "your own" if meeple.seat == seat else "{player}'s"
            raise IllegalMove(
                f"That {spot[0]} is already held by {whose} meeple at {meeple.x},{meeple.y}.",
                seat=meeple.seat,
            )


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
)
