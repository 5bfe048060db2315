"""How the land tiles look. A tile is 100 across, with its centre at (0, 0) and north up.

The ground turns with the tile. Whatever stands on it (a monastery, a pennant, a farmhouse) is
drawn upright at a point that turns.
"""

from collections.abc import Iterator
from typing import NamedTuple

from turnlog.drawing import box, tag, use
from turnlog_carcassonne.picture.figures import FIGURES, ILLUSTRATIONS
from turnlog_carcassonne.tiles import KINDS, Kind, Spot

Point = tuple[int, int]

GRASS, STREETS, ROAD = "#93bd58", "#e2bd85", "#f8f2df"


class _Quarter(NamedTuple):
    """One shape of city, by the edges that it fills when not turned."""

    edges: tuple[int, ...]
    wall: str
    rest: str
    """What closes the wall into the city's outline."""
    towers: tuple[Point, ...]
    roofs: tuple[Point, ...]
    knight: Point
    pennant: Point = (0, 0)


_QUARTERS = {
    "cap": _Quarter(
        (0,),
        "M-50-50C-34-35-24-19 0-19S34-35 50-50",
        "z",
        ((-23, -26), (23, -26)),
        ((-19, -41), (0, -31), (18, -41)),
        (0, -35),
    ),
    "corner": _Quarter(
        (0, 1),
        "M-50-50C-8-30 30 8 50 50",
        "V-50z",
        ((-19, -32), (8, -8), (32, 19)),
        ((-2, -39), (19, -41), (39, -38), (17, -22), (38, -17), (38, 3)),
        (28, -19),
        (7, -33),
    ),
    "band": _Quarter(
        (1, 3),
        "M-50-50C-34-35-24-23 0-23S34-35 50-50M50 50C34 35 24 23 0 23S-34 35-50 50",
        "",
        ((-23, -28), (23, -28), (-23, 28), (23, 28)),
        ((-39, -18), (-36, 15), (-17, -9), (-12, 10), (8, -9), (16, 11), (37, -14), (39, 12)),
        (6, 0),
        (-30, 0),
    ),
    "three": _Quarter(
        (0, 1, 3),
        "M-50 50C-34 35-26 12 0 12S34 35 50 50",
        "V-50H-50z",
        ((-24, 21), (24, 21)),
        (
            (-35, -36),
            (-9, -38),
            (15, -34),
            (38, -37),
            (-38, -10),
            (-14, -13),
            (9, -6),
            (34, -13),
            (-39, 13),
            (39, 12),
        ),
        (8, -20),
        (-27, -24),
    ),
    "whole": _Quarter(
        (0, 1, 2, 3),
        "",
        "M-50-50H50V50H-50z",
        (),
        (
            (-35, -36),
            (-9, -38),
            (15, -34),
            (38, -37),
            (-38, -10),
            (-14, -13),
            (13, -11),
            (36, -9),
            (-35, 14),
            (-9, 12),
            (16, 14),
            (38, 15),
            (-37, 38),
            (-12, 36),
            (13, 39),
            (37, 37),
        ),
        (6, 6),
        (-27, -26),
    ),
}
_BAND_OUTLINE = "M-50-50C-34-35-24-23 0-23S34-35 50-50V50C34 35 24 23 0 23S-34 35-50 50z"

_BY_THE_TOWER = (11, 10)  # so that a monk does not hide the monastery

# Each shape of road: its edges when not turned, its line, and where a meeple stands on it.
_ROADS: dict[str, tuple[tuple[int, ...], str, Point]] = {
    "end": ((0,), "M0-50V0", (0, -34)),
    "straight": ((0, 2), "M0-50C0-30 5-20 0 0S0 30 0 50", (0, 0)),
    "bend": ((0, 1), "M0-50C0-18 18 0 50 0", (13, -13)),
}

# For each kind: where a farmer lies in each field, then where its illustration stands.
_OPEN_GROUND: dict[str, tuple[tuple[Point, ...], Point]] = {
    "A": (((31, -33),), (-32, 32)),
    "B": (((31, -33),), (-33, 33)),
    "C": ((), (0, 0)),
    "D": (((-33, -19), (-22, 29)), (25, 28)),
    "E": (((-18, 12),), (25, 25)),
    "FG": (((0, -38), (0, 38)), (0, 0)),
    "H": (((-22, 0),), (27, 0)),
    "I": (((6, 0),), (28, 29)),
    "J": (((-28, -6), (33, 33)), (-27, 28)),
    "K": (((28, -6), (-33, 33)), (27, 28)),
    "L": (((-34, -20), (29, 29), (-29, 29)), (0, 0)),
    "MN": (((2, 29),), (-29, 2)),
    "OP": (((31, -19), (33, 33)), (-22, 33)),
    "QR": (((12, 35),), (-17, 37)),
    "ST": (((23, 40), (-23, 40)), (0, 0)),
    "U": (((29, -22), (-29, 0)), (28, 24)),
    "V": (((4, -27), (-33, 33)), (27, 20)),
    "W": (((0, -32), (29, 29), (-29, 29)), (0, 0)),
    "X": (((30, -30), (30, 30), (-30, 30), (-30, -30)), (0, 0)),
}
_GROUND = {letter: ground for letters, ground in _OPEN_GROUND.items() for letter in letters}


def _turned(point: Point, rotation: int) -> Point:
    x, y = point
    for _ in range(rotation % 4):
        x, y = -y, x
    return x, y


def _fit(edges: tuple[int, ...], shapes: dict[str, tuple[int, ...]]) -> tuple[str, int]:
    """The shape, and the quarter turns, that cover just these edges."""
    return next(
        (name, turns)
        for name, printed in shapes.items()
        for turns in range(4)
        if {(edge + turns) % 4 for edge in printed} == set(edges)
    )


def _cities(kind: Kind) -> list[tuple[str, int]]:
    shapes = {name: quarter.edges for name, quarter in _QUARTERS.items()}
    return [_fit(city.edges, shapes) for city in kind.cities]


def _roads(kind: Kind) -> list[tuple[str, int]]:
    return [_fit(road.edges, {name: r[0] for name, r in _ROADS.items()}) for road in kind.roads]


def anchor(letter: str, rotation: int, spot: Spot) -> Point:
    """Where a meeple goes."""
    (feature, index), kind = spot, KINDS[letter]
    if feature == "city":
        name, turns = _cities(kind)[index]
        return _turned(_QUARTERS[name].knight, turns + rotation)
    if feature == "road":
        name, turns = _roads(kind)[index]
        return _turned(_ROADS[name][2], turns + rotation)
    return _turned(_GROUND[letter][0][index], rotation) if feature == "field" else _BY_THE_TOWER


def tile(letter: str, rotation: int, illustration: str | None, x: float, y: float) -> str:
    """A tile centred on (x, y)."""
    kind = KINDS[letter]
    standing: list[tuple[str, Point]] = []
    if kind.monastery:
        standing.append(("monastery", (0, 0)))
    if len(kind.roads) > 2:
        standing.append(("village", (0, 0)))
    for city, (name, turns) in zip(kind.cities, _cities(kind), strict=True):
        if city.pennants:
            standing.append(("pennant", _turned(_QUARTERS[name].pennant, turns + rotation)))
    if illustration in ILLUSTRATIONS:
        standing.append((ILLUSTRATIONS[illustration], _turned(_GROUND[letter][1], rotation)))
    return use(f"cc-{letter}", x, y, turn=90 * rotation) + "".join(
        use(f"cc-{name}", x + east, y + south) for name, (east, south) in standing
    )


def _city(name: str, quarter: _Quarter) -> str:
    outline = _BAND_OUTLINE if name == "band" else quarter.wall + quarter.rest
    # Roofs as seen from above, each with a sunny side, lying across and along by turns.
    shaded, sunny = "", ""
    for index, (x, y) in enumerate(quarter.roofs):
        across = index % 2 == 0
        shaded += f"M{x - 7} {y - 5}h14v10h-14z" if across else f"M{x - 5} {y - 6}h10v12h-10z"
        sunny += f"M{x - 7} {y - 5}h14v5h-14z" if across else f"M{x - 5} {y - 6}h5v12h-5z"
    drawn = tag("path", d=outline, fill=STREETS)
    drawn += tag("path", d=shaded, fill="#b9714a") + tag("path", d=sunny, fill="#d69064")
    if quarter.wall:
        towers = "".join(f"M{x - 5} {y}a5 5 0 1 0 10 0a5 5 0 1 0-10 0" for x, y in quarter.towers)
        drawn += tag(
            "g",
            tag("path", d=quarter.wall, stroke_width=6.5),
            tag("path", d=quarter.wall, stroke="#cfc8b8", stroke_width=3, stroke_dasharray="5 2"),
            tag("path", d=towers, fill="#cfc8b8", stroke_width=2),
            fill="none",
            stroke="#5e5040",
        )
    return drawn


def _ground(kind: Kind) -> Iterator[str]:
    yield use("cc-grass", 0, 0)
    for name, turns in _roads(kind):
        yield use(f"cc-{name}", 0, 0, turn=90 * turns)
    for name, turns in _cities(kind):
        yield use(f"cc-{name}", 0, 0, turn=90 * turns)
        if name == "three" and kind.roads:
            yield box(-9, 5, 18, 14, rx=2, fill="#cfc8b8", stroke="#5e5040", stroke_width=2)
            yield box(-4, 11, 8, 9, rx=2, fill="#5e5040")
    yield use("cc-edge", 0, 0)


def _road(line: str) -> str:
    verge = tag("path", d=line, stroke="#6f6a45", stroke_width=13)
    return tag("g", verge, tag("path", d=line, stroke=ROAD, stroke_width=9), fill="none")


_SQUARE = "M-50-50H50V50H-50z"
_DRAWN = {
    # Crisp, or the table would show through between tiles.
    "grass": tag("path", d=_SQUARE, fill=GRASS, shape_rendering="crispEdges"),
    "edge": tag("path", d=_SQUARE, fill="none", stroke="#3c4420", stroke_opacity=0.4),
    **{name: _city(name, quarter) for name, quarter in _QUARTERS.items()},
    **{name: _road(line) for name, (_, line, _) in _ROADS.items()},
    **{letter: "".join(_ground(kind)) for letter, kind in KINDS.items()},
    **FIGURES,
}
SHAPES = {f"cc-{name}": drawn for name, drawn in _DRAWN.items()}
