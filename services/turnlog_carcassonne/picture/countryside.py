"""The map: tiles, meeples, the squares open to the tile in hand, and coordinates all round."""

from typing import NamedTuple

from turnlog.drawing import FAINT, LAST, LINE, PICKED, box, group, pickable, ring, tag, text, use
from turnlog_carcassonne.picture.figures import meeple
from turnlog_carcassonne.picture.land import anchor, tile
from turnlog_carcassonne.picture.preview import Preview
from turnlog_carcassonne.tiles import STEPS, Figure, Spot, Square
from turnlog_carcassonne.view import TableView

_WIDTH, _EDGE = 384, 18
_USUAL_HEIGHT, _MOST_HEIGHT = 384, 560
_LARGEST_TILE, _COMFORTABLE_TILE = 72, 26

_DASHED = {"stroke": "#8b7d5c", "stroke_width": "4", "stroke_dasharray": "12 8"}
SHAPES = {"cc-open": box(-45, -45, 90, 90, rx=10, fill="#fffdf8", **_DASHED)}


class _Frame(NamedTuple):
    columns: range
    rows: range
    size: float
    """Of a tile, in the picture's units."""
    height: float

    def at(self, x: float, y: float) -> tuple[float, float]:
        """The middle of a square."""
        east = x - (self.columns[0] + self.columns[-1]) / 2
        south = y - (self.rows[0] + self.rows[-1]) / 2
        across, down = (_WIDTH + _EDGE) / 2, (self.height + _EDGE) / 2
        return across + east * self.size, down + south * self.size


def _frame(squares: list[Square]) -> _Frame:
    """The height is kept where it can be, so that a page does not jump from move to move."""
    xs, ys = [x for x, _ in squares], [y for _, y in squares]
    columns, rows = range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)
    border = _EDGE + 6
    size = min(_LARGEST_TILE, (_WIDTH - border) / len(columns))
    wanted = min(size, _COMFORTABLE_TILE) * len(rows) + border
    height = round(min(_MOST_HEIGHT, max(_USUAL_HEIGHT, wanted)))
    return _Frame(columns, rows, min(size, (height - border) / len(rows)), height)


def _coordinates(frame: _Frame) -> str:
    """x along the top and y down the side, with a line from each number across the map."""
    every = 1 + int(17 // frame.size)
    lines, numbers = "", []
    for x in (x for x in frame.columns if x % every == 0):
        across = frame.at(x, 0)[0]
        lines += f"M{across:.1f} {_EDGE}V{frame.height}"
        numbers.append(text(x, across, 14))
    for y in (y for y in frame.rows if y % every == 0):
        down = frame.at(0, y)[1]
        lines += f"M{_EDGE + 2} {down:.1f}H{_WIDTH}"
        numbers.append(text(y, 11, down + 4))
    return tag("path", d=lines, stroke="#dcd2ba", shape_rendering="crispEdges") + tag(
        "g", *numbers, font_size=11, text_anchor="middle", fill=FAINT
    )


def _outline(squares: set[Square]) -> str:
    """The outer edges of some squares, as a path."""
    path = ""
    for x, y in sorted(squares):
        for east, south in STEPS:
            if (x + east, y + south) not in squares:
                corner = f"M{100 * x + (50 if east > 0 else -50)} "
                corner += f"{100 * y + (50 if south > 0 else -50)}"
                path += corner + ("v100" if east else "h100")
    return path


def _ring(x: int, y: int, ink: str, scale: float) -> str:
    return ring(100 * x - 50, 100 * y - 50, 100, 100, ink, 3 / scale)


def _open_squares(table: TableView, move: Preview, scale: float) -> str:
    """Each has its coordinates on it, while they can be read."""
    named = {f"{at.x},{at.y}": at for at in table.open_squares if at is not move.square}
    size = min(11 / scale, 180 / max(map(len, named), default=1))
    squares = []
    for key, at in named.items():
        x, y = 100 * at.x, 100 * at.y
        name = text(key, x, y + round(size * 0.36)) if size * scale >= 9 else ""
        squares.append(pickable(key, use("cc-open", x, y), name))
    return tag("g", *squares, font_size=size, text_anchor="middle", fill=FAINT)


def countryside(table: TableView, move: Preview, playing: bool) -> tuple[str, float]:
    """The markup and its height."""
    laid = {(each.x, each.y): (each.tile, each.rotation) for each in table.tiles}
    # Every square beside the map is in view, open or not, so the scale only ever shrinks.
    beside = [(x + east, y + south) for x, y in laid for east, south in STEPS] if playing else []
    frame = _frame([*laid, *beside] or [(0, 0)])
    scale = frame.size / 100
    parts = [_open_squares(table, move, scale)] if playing else []
    parts += [
        tile(t.tile, t.rotation, t.illustration, 100 * t.x, 100 * t.y, table.gardens)
        for t in table.tiles
    ]

    if last := table.last_move:
        if last.scored:
            scored = _outline(set(last.scored))
            dashes = f"{4 / scale:.0f} {3 / scale:.0f}"
            parts.append(
                tag("path", d=scored, stroke=LAST, stroke_width=2 / scale, stroke_dasharray=dashes)
            )
        parts.append(_ring(last.x, last.y, LAST, scale))

    standing = [(m.seat, m.x, m.y, (m.feature, m.segment), m.figure) for m in table.meeples]
    if (at := move.square) and (held := table.in_hand):
        rotation = move.shown
        laid[at.x, at.y] = held.tile, rotation
        drawn = tile(held.tile, rotation, held.illustration, 100 * at.x, 100 * at.y, table.gardens)
        if move.rotation is None:
            drawn = pickable(f"r{rotation}", tag("g", drawn, opacity=0.7))
        parts += [drawn, _ring(at.x, at.y, PICKED, scale)]
        if move.meeple:
            standing.append((move.seat, at.x, at.y, move.meeple, move.figure))

    def stand(seat: int, x: int, y: int, spot: Spot, figure: Figure | None) -> str:
        east, south = anchor(*laid[x, y], spot)
        # On a large map they grow against their tiles, so that their numbers can still be read.
        size = min(1.6, max(0.9, 0.42 / scale))
        return meeple(
            seat, 100 * x + east, 100 * y + south, spot[0] == "field", round(size, 2), figure
        )

    parts += [stand(*each) for each in standing]
    table_top = box(0, 0, _WIDTH, frame.height, fill="#ebe3cf", stroke=LINE)
    drawn = group(*frame.at(0, 0), *parts, scale=scale)
    return table_top + _coordinates(frame) + drawn, frame.height
