"""The shapes that a city takes on a tile."""

from typing import NamedTuple

from turnlog.drawing import tag
from turnlog_carcassonne.picture.ground import Point

STREETS = "#e2bd85"


class Quarter(NamedTuple):
    """One shape of city, by the edges that it fills when not turned."""

    edges: tuple[int, ...]
    wall: str
    rest: str
    """What closes the wall into the city's outline."""
    towers: tuple[Point, ...]
    roofs: tuple[Point, ...]
    knight: Point
    pennant: Point = (0, 0)


QUARTERS = {
    "cap": Quarter(
        (0,),
        "M-50-50C-34-35-24-19 0-19S34-35 50-50",
        "z",
        ((-23, -26), (23, -26)),
        ((-19, -41), (0, -31), (18, -41)),
        (0, -35),
    ),
    "wedge": Quarter(
        (0,),
        "M-50-50C-32-12 8 28 50 50C18 12 18-25 50-50",
        "z",
        ((-24, -10), (10, 23), (26, -12)),
        ((-27, -39), (-4, -41), (20, -39), (-10, -17), (11, -19), (10, 3)),
        (2, -22),
    ),
    "corner": Quarter(
        (0, 1),
        "M-50-50C-8-30 30 8 50 50",
        "V-50z",
        ((-19, -32), (8, -8), (32, 19)),
        ((-2, -39), (19, -41), (39, -38), (17, -22), (38, -17), (38, 3)),
        (28, -19),
        (7, -33),
    ),
    "band": Quarter(
        (1, 3),
        "M-50-50C-34-35-24-23 0-23S34-35 50-50M50 50C34 35 24 23 0 23S-34 35-50 50",
        "",
        ((-23, -28), (23, -28), (-23, 28), (23, 28)),
        ((-39, -18), (-36, 15), (-17, -9), (-12, 10), (8, -9), (16, 11), (37, -14), (39, 12)),
        (6, 0),
        (-30, 0),
    ),
    "three": Quarter(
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
    "whole": Quarter(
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


def city(name: str, quarter: Quarter) -> str:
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
