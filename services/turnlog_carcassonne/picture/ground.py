"""Where things stand on each kind of tile, at rotation 0. A tile is 100 across, centred on 0, 0."""

from typing import NamedTuple

Point = tuple[int, int]


class Ground(NamedTuple):
    farmers: tuple[Point, ...]
    """One for each field."""
    illustration: Point = (0, 0)
    inn: Point | None = None
    monastery: Point = (0, 0)


_BY_LETTERS = {
    "A": Ground(((31, -33),), (-32, 32)),
    "B": Ground(((31, -33),), (-33, 33)),
    "C IK": Ground(()),
    "D": Ground(((-33, -19), (-22, 29)), (25, 28)),
    "E": Ground(((-18, 12),), (25, 25)),
    "F G": Ground(((0, -38), (0, 38))),
    "H": Ground(((-22, 0),), (27, 0)),
    "I": Ground(((6, 0),), (28, 29)),
    "J": Ground(((-28, -6), (33, 33)), (-27, 28)),
    "K": Ground(((28, -6), (-33, 33)), (27, 28)),
    "L": Ground(((-34, -20), (29, 29), (-29, 29))),
    "M N": Ground(((2, 29),), (-29, 2)),
    "O P": Ground(((31, -19), (33, 33)), (-22, 33)),
    "Q R": Ground(((12, 35),), (-17, 37)),
    "S T": Ground(((23, 40), (-23, 40))),
    "U": Ground(((29, -22), (-29, 0)), (28, 24)),
    "V": Ground(((4, -27), (-33, 33)), (27, 20)),
    "W": Ground(((0, -32), (29, 29), (-29, 29))),
    "X RK": Ground(((30, -30), (30, 30), (-30, 30), (-30, -30))),
    "RA RL": Ground(((33, -34),)),
    "RB": Ground(((27, -12), (33, 35), (-33, 35), (-27, -12))),
    "RC": Ground(((-38, -19), (38, 19))),
    "RD RF": Ground(((30, -22), (-30, 0)), (29, 24)),
    "RE": Ground(((22, 36), (-34, 34))),
    "RG": Ground(((-2, 30), (-34, -34)), (28, -14)),
    "RH": Ground(((35, -33), (33, 35), (-33, 35)), monastery=(0, -14)),
    "RI": Ground(((-34, -34), (29, -29), (34, 34))),
    "RJ": Ground(((8, -29), (34, 34)), (-26, 6)),
    "IA": Ground(((-20, -29), (-33, 33)), inn=(20, -4)),
    "IB": Ground(((30, -30), (-25, 29)), (24, 29), inn=(-18, -25)),
    "IC": Ground(((-34, -32), (29, 29), (-29, 29)), (34, -30), inn=(0, -30)),
    "ID": Ground(((32, -33), (-30, 34))),
    "IE": Ground(((-33, -33), (29, -29), (33, 33)), (-28, 29)),
    "IF": Ground(((30, -20), (0, 27)), (31, 29)),
    "IG": Ground(((39, -6), (-26, 26))),
    "IH": Ground(((10, 10),), (-8, -8)),
    "II": Ground(((36, -19), (36, 19), (-36, 19), (-36, -19))),
    "IJ": Ground(((29, 12), (-29, 12))),
    "IL": Ground(((31, -21), (34, 34)), inn=(-22, 32)),
    "IM": Ground(((-33, -19), (-33, 33)), inn=(23, 8)),
    "IN": Ground(((31, -14), (-22, 32)), inn=(26, 25)),
    "IO": Ground(((0, -2),), (0, 31)),
    "IP": Ground(((24, -4),)),
    "IQ": Ground(((-22, -41), (22, -41), (22, 41), (-22, 41))),
}
GROUND = {letter: ground for letters, ground in _BY_LETTERS.items() for letter in letters.split()}


def turned(point: Point, rotation: int) -> Point:
    x, y = point
    for _ in range(rotation % 4):
        x, y = -y, x
    return x, y
