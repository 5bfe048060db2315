"""The move so far, read from the keys picked. A key that fits no legal move is ignored."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.tiles import FACES, Spot
from turnlog_carcassonne.view import CarcassonneView, OpenSquare, TableView


class Preview(NamedTuple):
    seat: int = 0
    square: OpenSquare | None = None
    rotation: int | None = None
    spots: tuple[Spot, ...] = ()
    """Where a meeple may go, once the rotation is picked."""
    meeple: Spot | None = None

    @property
    def shown(self) -> int:
        """The rotation to draw the tile in: until one is picked, the first that fits."""
        if self.rotation is None:
            return self.square.rotations[0] if self.square else 0
        return self.rotation


def spot_key(spot: Spot) -> str:
    return f"{spot[0]}{spot[1]}"


def preview(view: CarcassonneView, picked: Sequence[str]) -> Preview:
    table: TableView = view.table
    if view.to_move is None or table.in_hand is None:
        return Preview()
    seat = view.players.index(view.to_move)
    where, how, meeple = [*picked, "", "", ""][:3]
    square = next((at for at in table.open_squares if f"{at.x},{at.y}" == where), None)
    if square is None:
        return Preview(seat)
    rotation = next((turns for turns in square.rotations if f"r{turns}" == how), None)
    if rotation is None or not table.supply[seat]:
        return Preview(seat, square, rotation)
    face = FACES[table.in_hand.tile][rotation]
    spots = Landscape.seen_in(table).free_spots((square.x, square.y), face)
    chosen = next((spot for spot in spots if spot_key(spot) == meeple), None)
    return Preview(seat, square, rotation, spots, chosen)
