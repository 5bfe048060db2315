"""Board Game Arena's numbers for tiles and for spots, as Koki Yamaguchi's carcassonne-ai found."""

from turnlog_carcassonne.tiles import KINDS, FeatureType, Spot

# In the order of the site's tile types, from 1: our letter, then our spots in the order of `pos`.
_TYPES = (
    "T r0 c0 f1 f0",
    "S r0 c0 f1 f0",
    "N c0 f0",
    "M c0 f0",
    "P r0 c0 f0 f1",
    "O r0 c0 f0 f1",
    "G c0 f0 f1",
    "F c0 f0 f1",
    "I c0 c1 f0",
    "H c0 c1 f0",
    "E c0 f0",
    "K r0 c0 f0 f1",
    "J r0 c0 f0 f1",
    "L r2 r0 r1 c0 f0 f2 f1",
    "D r0 c0 f0 f1",
    "U r0 - f1 f0",
    "V r0 f0 f1",
    "W r2 r0 r1 f0 f2 f1",
    "X r3 r1 r2 r0 f3 f0 f1 f2",
    "B m0 f0",
    "A m0 r0 f0",
    "C c0",
    "R c0 f0",
    "Q c0 f0",
)
_FEATURES: dict[str, FeatureType] = {"c": "city", "r": "road", "m": "monastery", "f": "field"}

LETTER_OF_TYPE = {number: row[0] for number, row in enumerate(_TYPES, 1)}
LETTER_OF_ID = dict(enumerate((row[0] for row in _TYPES for _ in KINDS[row[0]].copies), 1))
SPOT_OF_POS: dict[tuple[str, int], Spot] = {
    (row[0], pos): (_FEATURES[spot[0]], int(spot[1]))
    for row in _TYPES
    for pos, spot in enumerate(row.split()[1:], 1)
    if spot != "-"
}


def rotation_of(letter: str, ori: int) -> int:
    """The site counts from 1, and draws M and N a quarter turn to the left of ours."""
    return (ori - 1 - (letter in "MN")) % 4
