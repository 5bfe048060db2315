"""How the tiles look. A tile is 100 across, with its centre at (0, 0) and north up.

The ground turns with the tile. Whatever stands on it (a monastery, a pennant, a farmhouse) is
drawn upright at a point that turns.
"""

from collections.abc import Iterator

from turnlog.drawing import box, tag, use
from turnlog_carcassonne.picture.cities import QUARTERS, city
from turnlog_carcassonne.picture.figures import FIGURES, ILLUSTRATIONS
from turnlog_carcassonne.picture.ground import GROUND, Point, turned
from turnlog_carcassonne.tiles import KINDS, Kind, Spot

GRASS, ROAD, WATER = "#93bd58", "#f8f2df", "#62b2e4"
_BANK = "#3b7aa6"

_BY_THE_TOWER = (11, 10)  # so that a monk does not hide the monastery
_BY_THE_CATHEDRAL = (27, 27)

# Each shape of road: its edges when not turned, its line, and where a meeple stands on it.
_ROADS: dict[str, tuple[tuple[int, ...], str, Point]] = {
    "end": ((0,), "M0-50V0", (0, -34)),
    "straight": ((0, 2), "M0-50C0-30 5-20 0 0S0 30 0 50", (0, 0)),
    "bend": ((0, 1), "M0-50C0-18 18 0 50 0", (13, -13)),
    "gate": ((0,), "M0-50V24", (0, -34)),
}
_ROAD_EDGES = {name: edges for name, (edges, _, _) in _ROADS.items()}
_DIP = "M-50 0C-28 0-28 21 0 21S28 0 50 0"
"""A river that makes room for what stands on its north bank."""


def _fit(edges: tuple[int, ...], shapes: dict[str, tuple[int, ...]]) -> tuple[str, int]:
    """The shape, and the quarter turns, that cover just these edges."""
    return next(
        (name, turns)
        for name, printed in shapes.items()
        for turns in range(4)
        if {(edge + turns) % 4 for edge in printed} == set(edges)
    )


def _cities(kind: Kind) -> list[tuple[str, int]]:
    shapes = {name: quarter.edges for name, quarter in QUARTERS.items()}
    large = {name: edges for name, edges in shapes.items() if name != "cap"}
    return [_fit(each.edges, shapes if each.cap else large) for each in kind.cities]


def _roads(kind: Kind) -> list[tuple[str, int]]:
    roads = [_fit(road.edges, _ROAD_EDGES) for road in kind.roads]
    # A lone road that ends here runs on to a city that does not reach the centre.
    if len(roads) == 1 and roads[0][0] == "end" and kind.edges.count("C") in (1, 2):
        return [("gate", roads[0][1])]
    return roads


def _has_village(kind: Kind) -> bool:
    ends = sum(len(road.edges) == 1 for road in kind.roads)
    return ends > 1 and not kind.monastery and all(each.cap for each in kind.cities)


def anchor(letter: str, rotation: int, spot: Spot) -> Point:
    """Where a meeple goes."""
    (feature, index), kind, ground = spot, KINDS[letter], GROUND[letter]
    if feature == "city" and kind.cities[index].cathedral:
        return _BY_THE_CATHEDRAL
    if feature == "city":
        name, turns = _cities(kind)[index]
        return turned(QUARTERS[name].knight, turns + rotation)
    if feature == "road":
        name, turns = _roads(kind)[index]
        return turned(_ROADS[name][2], turns + rotation)
    if feature == "monastery":
        x, y = turned(ground.monastery, rotation)
        return x + _BY_THE_TOWER[0], y + _BY_THE_TOWER[1]
    return turned(ground.farmers[index] if feature == "field" else ground.illustration, rotation)


def tile(
    letter: str, rotation: int, illustration: str | None, x: float, y: float, gardens: bool = False
) -> str:
    """A tile centred on (x, y). Its garden is drawn boldly where `gardens` are in play."""
    kind, ground = KINDS[letter], GROUND[letter]
    standing: list[tuple[str, Point]] = []
    if kind.monastery:
        standing.append(("chapel" if "W" in kind.edges else "monastery", ground.monastery))
    if _has_village(kind):
        standing.append(("village", (0, 0)))
    if ground.inn:
        standing.append(("inn", ground.inn))
    for each, (name, turns) in zip(kind.cities, _cities(kind), strict=True):
        if each.pennants:
            standing.append(("pennant", turned(QUARTERS[name].pennant, turns)))
        if each.cathedral:
            standing.append(("cathedral", (0, 0)))
    if gardens and illustration == "garden":
        standing.append(("garden", ground.illustration))
    elif illustration in ILLUSTRATIONS:
        standing.append((ILLUSTRATIONS[illustration], ground.illustration))
    upright = ((name, turned(point, rotation)) for name, point in standing)
    return use(f"cc-{letter}", x, y, turn=90 * rotation) + "".join(
        use(f"cc-{name}", x + east, y + south) for name, (east, south) in upright
    )


def _river(kind: Kind) -> str:
    edges = tuple(edge for edge in range(4) if kind.edges[edge] == "W")
    name, turns = _fit(edges, _ROAD_EDGES)
    line = _ROADS[name][1]
    if kind.edges[1:] == "WRW":
        line, turns = _DIP, 0
    pool = 0 if len(edges) > 1 else 13 if kind.name == "spring" else 26
    layers = (
        tag("path", d=line, fill="none", stroke=paint, stroke_width=15 + 2 * bank)
        + (tag("circle", r=pool + bank, fill=paint) if pool else "")
        for paint, bank in ((_BANK, 1.5), (WATER, 0))
    )
    return tag("g", *layers, transform=f"rotate({90 * turns})")


def _ground(kind: Kind) -> Iterator[str]:
    yield use("cc-grass", 0, 0)
    if "W" in kind.edges:
        yield _river(kind)
    for name, turns in _roads(kind):
        yield use(f"cc-{name}", 0, 0, turn=90 * turns)
    if _has_village(kind) and len(kind.cities) == 2:  # It reaches both walls, and parts the fields.
        yield box(-9, -22, 18, 44, rx=0, fill="#e8dcb8", stroke="#4a3a2a", stroke_width=1.4)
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
    **{name: city(name, quarter) for name, quarter in QUARTERS.items()},
    **{name: _road(line) for name, (_, line, _) in _ROADS.items()},
    **{letter: "".join(_ground(kind)) for letter, kind in KINDS.items()},
    **FIGURES,
}
SHAPES = {f"cc-{name}": drawn for name, drawn in _DRAWN.items()}
