"""The move so far, read from the keys picked. A key that fits no legal move is ignored."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog_carcassonne.abbot import recalls
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.spots import spot_key
from turnlog_carcassonne.steps import figure_key, figures_for
from turnlog_carcassonne.tiles import Figure, Spot
from turnlog_carcassonne.view import CarcassonneView, OpenSquare, TableView


class Preview(NamedTuple):
    seat: int = 0
    square: OpenSquare | None = None
    rotation: int | None = None
    spots: tuple[Spot, ...] = ()
    """Where a meeple may go, once the rotation is picked."""
    meeple: Spot | None = None
    figures: tuple[Figure | None, ...] = ()
    """Those that may stand on the spot picked."""
    figure: Figure | None = None
    may_recall: bool = False

    @property
    def shown(self) -> int:
        """The rotation to draw the tile in: until one is picked, the first that fits."""
        if self.rotation is None:
            return self.square.rotations[0] if self.square else 0
        return self.rotation


def preview(view: CarcassonneView, picked: Sequence[str]) -> Preview:
    table: TableView = view.table
    if view.to_move is None or table.in_hand is None:
        return Preview()
    seat = view.players.index(view.to_move)
    where, how, meeple, who = [*picked, "", "", "", ""][:4]
    square = next((at for at in table.open_squares if f"{at.x},{at.y}" == where), None)
    if square is None:
        return Preview(seat)
    rotation = next((turns for turns in square.rotations if f"r{turns}" == how), None)
    if rotation is None:
        return Preview(seat, square)
    landscape = Landscape.seen_in(table)
    free = landscape.free_spots((square.x, square.y), landscape.faces(table.in_hand)[rotation])
    spots = tuple(spot for spot in free if figures_for(table, seat, spot))
    chosen = next((spot for spot in spots if spot_key(spot) == meeple), None)
    figures = figures_for(table, seat, chosen) if chosen else []
    figure = next((each for each in figures if figure_key(each) == who), next(iter(figures), None))
    may_recall = bool(recalls(landscape, seat, [square]))
    return Preview(seat, square, rotation, spots, chosen, tuple(figures), figure, may_recall)
