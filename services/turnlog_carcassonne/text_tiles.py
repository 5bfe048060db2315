"""One tile in plain text, five characters wide and three high."""

from functools import cache

from turnlog_carcassonne.tiles import Face, Segment

WIDTH, HEIGHT = 5, 3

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
_INLAND = ((1, 1), (1, 3), _CENTRE, *_HALVES)


@cache
def drawing(face: Face) -> tuple[str, ...]:
    water = [edge for edge in range(4) if face.edges[edge] == "W"]
    cells = {cell: "~" for edge in water for cell in (*_ROAD_CELLS[edge], _CENTRE)}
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
    # A corner city leaves the centre to the road or river that bends past it.
    passed = "W" in face.edges or any(len(road.edges) == 2 for road in face.kind.roads)
    if not city.cap and not passed:
        cells.append(_CENTRE)
    drawn = dict.fromkeys(cells, "#")
    if city.building:
        drawn[_CENTRE] = "C"
    if city.pennants:
        drawn[_MIDDLES[city.edges[-1]]] = "*"
    return drawn


def _road(road: Segment, face: Face) -> dict[Cell, str]:
    drawn = {cell: "|-"[edge % 2] for edge in road.edges for cell in _ROAD_CELLS[edge]}
    first, last = road.edges[0], road.edges[-1]
    if last == first + 2:
        drawn[_CENTRE] = "|-"[first % 2]
    elif last != first and set(face.edges) <= {"R", "W"}:  # two bends that pass each other
        drawn[_CENTRE] = "/" if first + last == 3 else "\\"
    elif last != first:
        drawn[_CENTRE] = "+"
    elif all(city.cap for city in face.kind.cities):
        drawn[_CENTRE] = "o" if len(face.kind.roads) > 1 else "|-"[first % 2]
    return drawn


def meeple_cell(face: Face, segment: Segment) -> Cell:
    if segment.spot[0] == "garden":
        return next(cell for cell in _HALVES if drawing(face)[cell[0]][cell[1]] == ".")
    if segment.edges:
        return _MIDDLES[segment.edges[0]]
    if not segment.halves:
        return next(cell for cell in _INLAND if drawing(face)[cell[0]][cell[1]] == ".")
    open_sides = [half // 2 for half in segment.halves if face.edges[half // 2] == "F"]
    return _MIDDLES[open_sides[0]] if open_sides else _HALVES[segment.halves[0]]
