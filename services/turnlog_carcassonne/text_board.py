"""The table in plain text."""

from collections.abc import Sequence
from textwrap import fill

from turnlog import counted
from turnlog_carcassonne.sentences import tile_in_words
from turnlog_carcassonne.spots import spot_name
from turnlog_carcassonne.text_tiles import HEIGHT, WIDTH, drawing, meeple_cell
from turnlog_carcassonne.tiles import FACES, FIGURE_IN_WORDS, KINDS, SHEDS, Square, face_of
from turnlog_carcassonne.view import CarcassonneView, TableView, Tile

LEGEND = "# city  * pennant  - | + road  o road's end  M monastery  . field  digit: a meeple"


def board(view: CarcassonneView) -> str:
    table: TableView = view.table
    playing = view.status == "playing"
    parts = [_map(table, playing), _legend(table), _players(view, table), _scoring_tiles(table)]
    if playing and table.in_hand is not None:
        parts.append(_tile_in_hand(view.to_move, table.in_hand, table))
    return "\n\n".join("\n".join(line.rstrip() for line in part) for part in parts if part)


def _map(table: TableView, playing: bool) -> list[str]:
    faces = {(laid.x, laid.y): FACES[laid.tile][laid.rotation] for laid in table.tiles}
    blocks: dict[Square, list[str]] = {at: list(drawing(face)) for at, face in faces.items()}
    for meeple in table.meeples:
        face, block = faces[meeple.x, meeple.y], blocks[meeple.x, meeple.y]
        face = face_of(face.kind.letter, face.rotation, garden=meeple.feature == "garden")
        row, column = meeple_cell(face, face.segment((meeple.feature, meeple.segment)))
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


def _legend(table: TableView) -> list[str]:
    """With the inns and gardens, for which a tile has no room."""
    faces = {f"{laid.x},{laid.y}": FACES[laid.tile][laid.rotation] for laid in table.tiles}
    river, buildings = any("W" in face.edges for face in faces.values()), table.supply_large
    signs = ["~ river"] * river + ["C cathedral"] * bool(buildings)
    lines = [LEGEND, "  ".join([*signs, "/ \\ two bends that do not meet"])] if signs else [LEGEND]
    inns = [
        f"{at} {spot_name(face, segment.spot)}"
        for at, face in faces.items()
        for segment in face.segments
        if segment.building == "inn"
    ]
    gardens = [f"{t.x},{t.y}" for t in table.tiles if table.gardens and t.illustration == "garden"]
    for name, places in (("Inns", inns), ("Gardens", gardens)):
        if places:
            lines.append(_wrapped(f"{name}: {'; '.join(places)}"))
    return lines


def _wrapped(line: str) -> str:
    return fill(line, 80, subsequent_indent="  ", break_on_hyphens=False)


def _other_figures(table: TableView, seat: int) -> str:
    """The map shows them as digits like any other, so this says where they are."""
    places = {figure: "in supply" for figure in table.figures(seat) if figure}
    for meeple in table.meeples:
        if meeple.seat == seat and meeple.figure:
            places[meeple.figure] = f"at {meeple.x},{meeple.y} ({meeple.feature})"
    return "".join(f", {FIGURE_IN_WORDS[figure]} {at}" for figure, at in sorted(places.items()))


def _players(view: CarcassonneView, table: TableView) -> list[str]:
    lines = [
        f"{seat + 1} {name}: {counted(view.scores[seat], 'point')}, "
        f"{counted(table.supply[seat], 'meeple')} in supply"
        + _other_figures(table, seat)
        + (", out of the game" if name in view.retired else "")
        for seat, name in enumerate(view.players)
    ]
    if (last := table.last_move) is not None:
        lines.append(f"Last tile: {last.x},{last.y}, by {view.players[last.seat]}")
    unseen = " ".join(f"{letter}×{count}" for letter, count in sorted(table.unseen.items()))
    left = f"{counted(table.tiles_left, 'tile')} left"
    lines.append(_wrapped(f"{left}: {unseen}" if unseen else left))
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
        _wrapped(f"It fits at: {fits}"),
    ]
