"""The table: the tile in hand, the map and the scoring tiles."""

from collections.abc import Sequence

from turnlog import counted
from turnlog.drawing import MARGIN, group, header, sheet
from turnlog_carcassonne.picture import countryside, land, panels
from turnlog_carcassonne.picture.preview import preview
from turnlog_carcassonne.view import CarcassonneView, TableView

__all__ = ["picture"]

_SHAPES = land.SHAPES | countryside.SHAPES
_GAP = 5


def _supply(table: TableView, seat: int) -> str:
    left, others = table.supply[seat], [figure for figure in table.figures(seat) if figure]
    return "+".join([str(left), *others]) if others else counted(left, "meeple")


def picture(view: CarcassonneView, picked: Sequence[str]) -> str:
    table: TableView = view.table
    playing, move = view.status == "playing", preview(view, picked)
    supplies = [_supply(table, seat) for seat in range(len(table.supply))] if playing else []
    stage = f"{counted(table.tiles_left, 'tile')} left"
    if table.discarded:
        stage += f", {len(table.discarded)} discarded"
    top, y = header("Carcassonne", view, stage, supplies)

    blocks: list[tuple[str, float]] = []
    if playing and table.in_hand:
        blocks.append((panels.tray(table, table.in_hand, move), panels.TRAY_HEIGHT))
    else:
        blocks.append(panels.points(table))
    blocks.append(countryside.countryside(table, move, playing))
    if table.scoring_tiles:
        blocks.append(panels.scoring_tiles(table.scoring_tiles))

    parts = [top]
    for drawn, height in blocks:
        parts.append(group(MARGIN, y, drawn))
        y += height + _GAP
    return sheet("Carcassonne: the table", y - _GAP + MARGIN, *parts, shapes=_SHAPES)
