"""The table in plain text. A tile is five characters wide and three high."""

from collections.abc import Sequence
from functools import cache
from textwrap import fill

from turnlog import counted
from turnlog_carcassonne.sentences import tile_in_words
from turnlog_carcassonne.tiles import FACES, KINDS, SHEDS, Face, Segment, Square
from turnlog_carcassonne.view import CarcassonneView, TableView, Tile

WIDTH, HEIGHT = 5, 3
LEGEND = "# city  * pennant  - | + road  o road's end  M monastery  . field  digit: a meeple"

Cell = tuple[int, int]
"""(row, column) within a tile."""

_CENTRE = (1, 2)
_MIDDLES = ((0, 2), (1, 4), (2, 2), (1, 0))
_HALVES = ((0, 1), (0, 3), (0, 4), (2, 4), (2, 3), (2, 1), (2, 0), (0, 0))
_CORNERS = ((0, 4), (2, 4), (2, 0), (0, 0))
_CITY_CELLS = (
    ((0, 1), (0, 2), (0, 3)),
    ((1, 3), (1, 4)),
    ((2, 1), (2, 2), (2, 3)),
    ((1, 0), (1, 1)),
)
_ROAD_CELLS = (((0, 2),), ((1, 3), (1, 4)), ((2, 2),), ((1, 0), (1, 1)))


def board(view: CarcassonneView) -> str:
    table: TableView = view.table
    playing = view.status == "playing"
    parts = [_map(table, playing), [LEGEND], _players(view, table), _scoring_tiles(table)]
    if playing and table.in_hand is not None:
        parts.append(_tile_in_hand(view.to_move, table.in_hand, table))
    return "\n\n".join("\n".join(line.rstrip() for line in part) for part in parts if part)


@cache
def drawing(face: Face) -> tuple[str, ...]:
    cells: dict[Cell, str] = {}
    for segment in face.segments:
        if segment.spot[0] == "city":
            cells |= _city(segment, face)
        elif segment.spot[0] == "road":
            cells |= _road(segment, face)
        elif segment.spot[0] == "monastery":
            cells[_CENTRE] = "M"
    return tuple("".join(cells.get((r, c), ".") for c in range(WIDTH)) for r in range(HEIGHT))


def _city(city: Segment, face: Face) -> dict[Cell, str]:
    cells = [cell for edge in city.edges for cell in _CITY_CELLS[edge]]
    cells += [_CORNERS[edge] for edge in city.edges if (edge + 1) % 4 in city.edges]
    # A corner city leaves the centre to the road that bends past it.
    if not city.cap and not any(len(road.edges) == 2 for road in face.kind.roads):
        cells.append(_CENTRE)
    drawn = dict.fromkeys(cells, "#")
    if city.pennants:
        drawn[_MIDDLES[city.edges[-1]]] = "*"
    return drawn


def _road(road: Segment, face: Face) -> dict[Cell, str]:
    drawn = {cell: "|-"[edge % 2] for edge in road.edges for cell in _ROAD_CELLS[edge]}
    if len(road.edges) == 2:
        first, second = road.edges
        drawn[_CENTRE] = "|-"[first % 2] if second == first + 2 else "+"
    elif len(face.kind.roads) > 1:
        drawn[_CENTRE] = "o"
    return drawn


def _meeple_cell(face: Face, segment: Segment) -> Cell:
    if segment.edges:
        return _MIDDLES[segment.edges[0]]
    if not segment.halves:
        return (1, 3) if face.edges[3] == "R" else (1, 1)  # beside the M, and off the road
    open_sides = [half // 2 for half in segment.halves if face.edges[half // 2] == "F"]
    return _MIDDLES[open_sides[0]] if open_sides else _HALVES[segment.halves[0]]


def _map(table: TableView, playing: bool) -> list[str]:
    faces = {(laid.x, laid.y): FACES[laid.tile][laid.rotation] for laid in table.tiles}
    blocks: dict[Square, list[str]] = {at: list(drawing(face)) for at, face in faces.items()}
    for meeple in table.meeples:
        face, block = faces[meeple.x, meeple.y], blocks[meeple.x, meeple.y]
        row, column = _meeple_cell(face, face.segment((meeple.feature, meeple.segment)))
        block[row] = f"{block[row][:column]}{meeple.seat + 1}{block[row][column + 1 :]}"
    for at in table.open_squares if playing else ():
        name = f"{at.x},{at.y}"
        blocks[at.x, at.y] = ["", name if len(name) <= WIDTH else "?", ""]
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*blocks, strict=True))
    lines = ["y\\x " + _side_by_side([str(x) for x in xs])]
    for y in ys:
        for row in range(HEIGHT):
            cells = [blocks[x, y][row] if (x, y) in blocks else "" for x in xs]
            lines.append(f"{y if row == 1 else '':>3} {_side_by_side(cells)}")
    return lines


def _side_by_side(cells: Sequence[str], gap: int = 1) -> str:
    return (" " * gap).join(cell.center(WIDTH) for cell in cells)


def _players(view: CarcassonneView, table: TableView) -> list[str]:
    lines = [
        f"{seat + 1} {name}: {counted(view.scores[seat], 'point')}, "
        f"{counted(table.supply[seat], 'meeple')} in supply"
        + (", out of the game" if name in view.retired else "")
        for seat, name in enumerate(view.players)
    ]
    if (last := table.last_move) is not None:
        lines.append(f"Last tile: {last.x},{last.y}, by {view.players[last.seat]}")
    unseen = " ".join(f"{letter}×{count}" for letter, count in sorted(table.unseen.items()))
    left = f"{counted(table.tiles_left, 'tile')} left"
    lines.append(fill(f"{left}: {unseen}" if unseen else left, 80, subsequent_indent="  "))
    return lines


def _scoring_tiles(table: TableView) -> list[str]:
    lines = []
    for pile in table.scoring_tiles:
        coming = ", ".join(tile.name for tile in (pile.next, *pile.rest) if tile)
        line = f"{pile.feature.capitalize()}: {pile.active.name} ({pile.active.effect})"
        lines.append(f"{line}, then {coming}" if coming else line)
    return lines + _farm_buildings(table) if lines else []


def _farm_buildings(table: TableView) -> list[str]:
    """Two scoring tiles count these along a road, and the map has no room to draw them."""
    lines = []
    for name, shown in (("farmhouse", {"farmhouse"}), ("shed", SHEDS)):
        squares = " ".join(
            f"{laid.x},{laid.y}"
            for laid in table.tiles
            if laid.illustration in shown and KINDS[laid.tile].roads
        )
        if squares:
            lines.append(f"Road tiles with a {name}: {squares}")
    return lines


def _tile_in_hand(player: str | None, tile: Tile, table: TableView) -> list[str]:
    faces = FACES[tile.tile][: KINDS[tile.tile].orientations]
    fits = " ".join(
        f"{at.x},{at.y}({'/'.join(f'r{rotation}' for rotation in at.rotations)})"
        for at in sorted(table.open_squares, key=lambda at: (at.y, at.x))
    )
    return [
        f"{player} to lay {tile_in_words(tile.tile, tile.copy)}:",
        _side_by_side([f"r{face.rotation}" for face in faces], gap=3),
        *(_side_by_side([drawing(face)[row] for face in faces], gap=3) for row in range(HEIGHT)),
        fill(f"It fits at: {fits}", 80, subsequent_indent="  ", break_on_hyphens=False),
    ]
