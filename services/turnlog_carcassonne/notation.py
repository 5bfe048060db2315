"""Moves as people type them: a square, a rotation and a spot, such as `3,-2 r1 city north`."""

import re
import unicodedata

from turnlog import Ambiguous, IllegalMove, Malformed
from turnlog_carcassonne.checks import check_placement, check_square
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.spots import CORNERS, spot_name, spots_toward
from turnlog_carcassonne.tiles import KINDS, SIDES, Face, FeatureType, Figure, Spot, Square, face_of
from turnlog_carcassonne.view import CarcassonneView, TableView, Tile

EXAMPLE = "Type a square, a rotation and, for a meeple, a spot: 1,0 r1 or 0,-1 r2 city south."

_FEATURES: dict[str, FeatureType] = {
    **dict.fromkeys(("city", "c", "town", "knight"), "city"),
    **dict.fromkeys(("road", "r", "thief", "highwayman"), "road"),
    **dict.fromkeys(("monastery", "m", "cloister", "abbey", "monk"), "monastery"),
    **dict.fromkeys(("field", "f", "farm", "farmer", "meadow"), "field"),
    **dict.fromkeys(("garden", "g"), "garden"),
}
_FIGURES: dict[str, Figure] = {"large": "large", "big": "large", "abbot": "abbot"}
_RECALL = {"recall", "return", "back", "remove"}
_DIRECTIONS = {
    **{name: name for name in SIDES + CORNERS},
    **dict(zip(("n", "e", "s", "w", "ne", "se", "sw", "nw"), SIDES + CORNERS, strict=True)),
    **dict(zip(("top", "right", "bottom", "left"), SIDES, strict=True)),
    **dict(zip(("topright", "bottomright", "bottomleft", "topleft"), CORNERS, strict=True)),
}
_ROTATIONS = {0: 0, 1: 1, 2: 2, 3: 3, 90: 1, 180: 2, 270: 3}
_NO_MEEPLE: tuple[list[str], ...] = ([], ["none"], ["no"], ["without"], ["pass"])
_FILLER = {"meeple", "with", "on", "in", "the", "a", "and", "my"}
_MOVE = re.compile(
    r"(?:(?:place|play|lay|turn|tile|at) )*(?:(?P<tile>[ri]?[a-x]) at )?"
    r"(?:x ?)?(?P<x>[-+]?\d{1,6}) (?:y ?)?(?P<y>[-+]?\d{1,6})(?!\d)"
    r"(?:(?: ?(?:r|rot|rotated?|rotation) ?| )(?P<rotation>-?\d{1,6})(?!\d))?"
    r"(?P<spot>(?:[- a-z].*?)?)"
    r"(?: r(?P<late_rotation>\d{1,6}))?"
)
_WORD = re.compile(r"[a-z]+|\d+|[^\s-]")
# Phones and word processors swap a minus for a dash.
_PLAIN = str.maketrans({**dict.fromkeys("−–—‐", "-"), **dict.fromkeys(",;:=()[]°`'\"", " ")})


def parse(text: str, view: CarcassonneView) -> Turn:
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().translate(_PLAIN).split())
    found = _MOVE.fullmatch(plain.rstrip(".!"))
    if found is None:
        raise Malformed(f"That is not a move. {EXAMPLE}")
    table: TableView = view.table
    tile = _in_hand(table)
    if found["tile"] not in (None, tile.tile.lower()):
        raise IllegalMove(f"The tile in hand is {tile.tile}, not {found['tile'].upper()}.")
    if found["rotation"] and found["late_rotation"]:
        raise Malformed(f"That gives two rotations. {EXAMPLE}")
    square, turned = (int(found["x"]), int(found["y"])), found["rotation"] or found["late_rotation"]
    words = [word for word in _WORD.findall(found["spot"]) if word not in _FILLER]
    if not words and "meeple" in found["spot"]:
        raise Ambiguous(f"Where does the meeple go? {EXAMPLE}")
    recall = _is_recall(words)
    wanted = None if recall or words in _NO_MEEPLE else _read_claim(words, tile)
    if turned is None:
        rotation = _only_rotation(table, square)
    elif int(turned) in _ROTATIONS:
        rotation = _ROTATIONS[int(turned)]
    else:
        raise Malformed(f"A rotation is r0, r1, r2 or r3 (clockwise), not {turned}.")
    if wanted is None:
        return Turn(*square, rotation, recall=recall)
    # A tile that does not fit is the first thing to mend, whatever is wrong with the spot.
    face = check_placement(Landscape.seen_in(table), tile, square, rotation)
    figure, feature, where = wanted
    return Turn(*square, rotation, _find_spot(face, feature, where), figure)


def notate(turn: Turn, view: CarcassonneView) -> str:
    placement = f"{turn.x},{turn.y} r{turn.rotation}"
    if turn.meeple is None:
        return f"{placement} recall" if turn.recall else placement
    face = face_of(_in_hand(view.table).tile, turn.rotation, garden=turn.meeple[0] == "garden")
    claim = f"{placement} {spot_name(face, turn.meeple)}"
    return f"{claim} {turn.figure}" if turn.figure else claim


def _in_hand(table: TableView) -> Tile:
    if table.in_hand is None:
        raise IllegalMove("There is no tile to lay.")
    return table.in_hand


def _only_rotation(table: TableView, square: Square) -> int:
    x, y = square
    fits = next((at.rotations for at in table.open_squares if (at.x, at.y) == square), ())
    if len(fits) > 1:
        choices = " or ".join(f"r{rotation}" for rotation in fits)
        raise Ambiguous(f"The tile fits at {x},{y} in more than one way: add {choices}.")
    if not fits:
        check_square(Landscape.seen_in(table), square)
        raise IllegalMove(f"Tile {_in_hand(table).tile} fits at {x},{y} in no rotation.")
    return fits[0]


def _is_recall(words: list[str]) -> bool:
    """Such as "recall" or "take my abbot back"."""
    if _RECALL.isdisjoint(words):
        return False
    if not _RECALL.issuperset(set(words) - {"take", "abbot"}):
        raise Malformed("To take your abbot back, name no spot: 1,0 r1 recall.")
    return True


def _read_claim(
    words: list[str], tile: Tile
) -> tuple[Figure | None, FeatureType, str | int | None]:
    """A garden needs no word for the abbot, and the abbot none for its spot."""
    figures = {_FIGURES[word] for word in words if word in _FIGURES}
    if len(figures) > 1:
        raise Malformed("Place the large meeple or the abbot, not both.")
    figure, words = next(iter(figures), None), [word for word in words if word not in _FIGURES]
    if not words and figure == "abbot":
        garden = tile.illustration == "garden"
        if not garden and not KINDS[tile.tile].monastery:
            raise IllegalMove(
                f"This {tile.tile} has no monastery or garden for the abbot. "
                "To take the abbot back, say recall."
            )
        return figure, "garden" if garden else "monastery", 0
    if not words:
        raise Ambiguous("Where does the large meeple go? Name a spot, as in 1,0 r1 road large.")
    feature, where = _read_spot(words)
    return (figure or "abbot", feature, 0) if feature == "garden" else (figure, feature, where)


def _read_spot(words: list[str]) -> tuple[FeatureType, str | int | None]:
    """A type, and a direction or a segment's index if one was given, in either order."""
    feature = next((word for word in words if word in _FEATURES), None)
    if feature is not None:
        rest = list(words)
        rest.remove(feature)
        where = "".join(rest)
        if not where or where in _DIRECTIONS:
            return _FEATURES[feature], _DIRECTIONS.get(where)
        if re.fullmatch("[0-9]", where):
            return _FEATURES[feature], int(where)
    raise Malformed(
        "A spot is city, road, field or monastery, and a side or corner if the tile has "
        f"several, such as road east or field northwest. {EXAMPLE}"
    )


def _find_spot(face: Face, feature: FeatureType, where: str | int | None) -> Spot:
    if isinstance(where, int):
        return feature, where
    spots = spots_toward(face, feature, where)
    if len(spots) > 1:
        choices = " or ".join(spot_name(face, spot) for spot in spots)
        raise Ambiguous(f"That could be more than one {feature}: say {choices}.")
    if not spots:
        named = f"{feature} {where}" if where else feature
        raise IllegalMove(
            f"Tile {face.kind.letter} with rotation {face.rotation} has no {named}. "
            f"It has: {', '.join(spot_name(face, spot) for spot in face.spots)}."
        )
    return spots[0]
