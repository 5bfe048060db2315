"""The drawing of each tile, read back from its pixels, says what the tile's data says."""

import pytest
from PIL import ImageColor, ImageDraw

from tests.events.drawing.scenes import pixels
from turnlog.drawing import sheet
from turnlog_carcassonne.picture.cities import STREETS
from turnlog_carcassonne.picture.land import GRASS, ROAD, SHAPES, WATER, anchor, tile
from turnlog_carcassonne.tiles import FACES, KINDS

EDGES = [(50, 2), (97, 50), (50, 97), (2, 50)]
HALVES = [(30, 2), (70, 2), (97, 30), (97, 70), (70, 97), (30, 97), (2, 70), (2, 30)]
PAINT = {"C": STREETS, "R": ROAD, "F": GRASS, "W": WATER}
FLOOD = (255, 0, 255)


def painted(letter, illustration=None):
    """The four rotations."""
    tiles = (tile(letter, turns, illustration, 50 + 100 * turns, 50) for turns in range(4))
    row = pixels(sheet("", 100, *tiles, shapes=SHAPES))
    return [row.crop((100 * turns, 0, 100 * turns + 100, 100)) for turns in range(4)]


def place(face, spot):
    x, y = anchor(face.kind.letter, face.rotation, spot)
    return 50 + x, 50 + y


@pytest.mark.parametrize("letter", KINDS)
def test_edges_and_meeples_are_where_the_rules_have_them(letter):
    for face, image in zip(FACES[letter], painted(letter), strict=True):
        assert [image.getpixel(at) for at in EDGES] == [
            ImageColor.getrgb(PAINT[terrain]) for terrain in face.edges
        ]
        # The flood is slow, and the rotations differ only in how they are turned.
        if face.rotation != 1 + ord(letter[-1]) % 3:
            continue
        for segment in (each for each in face.segments if each.spot[0] != "monastery"):
            flooded, start = image.copy(), place(face, segment.spot)
            if segment.spot[0] == "city":  # between the roofs
                start = nearest_street(image, start)
            ImageDraw.floodfill(flooded, start, FLOOD)
            probes = HALVES if segment.halves else EDGES
            reached = tuple(n for n, at in enumerate(probes) if flooded.getpixel(at) == FLOOD)
            assert reached == (segment.halves or segment.edges), segment.spot


def nearest_street(image, start):
    around = ((start[0] + x, start[1] + y) for x in range(-8, 9) for y in range(-8, 9))
    return next(at for at in around if image.getpixel(at) == ImageColor.getrgb(STREETS))


def test_farmhouses_and_sheds_can_be_told_apart():
    looks = {name: painted("V", name)[0].tobytes() for name in KINDS["V"].copies}
    assert len({looks[None], looks["farmhouse"], looks["pigsty"]}) == 3
    assert looks["pigsty"] == looks["cowshed"]
