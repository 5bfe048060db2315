"""Moves as people type them: a square, a rotation and a spot, such as `3,-2 r1 city north`."""

import re
import unicodedata

from turnlog import Ambiguous, IllegalMove, Malformed, Step
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.rules import check_placement, check_square
from turnlog_carcassonne.spots import CORNERS, spot_name, spots_toward
from turnlog_carcassonne.tiles import FACES, SIDES, Face, FeatureType, Spot, Square
from turnlog_carcassonne.view import CarcassonneView, TableView

EXAMPLE = "Type a square, a rotation and, for a meeple, a spot: 1,0 r1 or 0,-1 r2 city south."

_FEATURES: dict[str, FeatureType] = {
    **dict.fromkeys(("city", "c", "town", "knight"), "city"),
    **dict.fromkeys(("road", "r", "thief", "highwayman"), "road"),
    **dict.fromkeys(("monastery", "m", "cloister", "abbey", "monk"), "monastery"),
    **dict.fromkeys(("field", "f", "farm", "farmer", "meadow"), "field"),
}
_DIRECTIONS = {
    **{name: name for name in SIDES + CORNERS},
    **dict(zip(("n", "e", "s", "w", "ne", "se", "sw", "nw"), SIDES + CORNERS, strict=True)),
    **dict(zip(("top", "right", "bottom", "left"), SIDES, strict=True)),
    **dict(zip(("topright", "bottomright", "bottomleft", "topleft"), CORNERS, strict=True)),
}
_ROTATIONS = {0: 0, 1: 1, 2: 2, 3: 3, 90: 1, 180: 2, 270: 3}
_NO_MEEPLE: tuple[list[str], ...] = ([], ["none"], ["no"], ["without"], ["pass"])
_FILLER = {"meeple", "with", "on", "in", "the", "a", "and"}
_MOVE = re.compile(
    r"(?:(?:place|play|lay|turn|tile|at) )*(?:(?P<tile>[a-x]) at )?"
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
    letter = _letter_in_hand(table)
    if found["tile"] not in (None, letter.lower()):
        raise IllegalMove(f"The tile in hand is {letter}, not {found['tile'].upper()}.")
    if found["rotation"] and found["late_rotation"]:
        raise Malformed(f"That gives two rotations. {EXAMPLE}")
    square, turned = (int(found["x"]), int(found["y"])), found["rotation"] or found["late_rotation"]
    words = [word for word in _WORD.findall(found["spot"]) if word not in _FILLER]
    if not words and "meeple" in found["spot"]:
        raise Ambiguous(f"Where does the meeple go? {EXAMPLE}")
    wanted = None if words in _NO_MEEPLE else _read_spot(words)
    if turned is None:
        rotation = _only_rotation(table, square)
    elif int(turned) in _ROTATIONS:
        rotation = _ROTATIONS[int(turned)]
    else:
        raise Malformed(f"A rotation is r0, r1, r2 or r3 (clockwise), not {turned}.")
    if wanted is None:
        return Turn(*square, rotation)
    # A tile that does not fit is the first thing to mend, whatever is wrong with the spot.
    face = check_placement(Landscape.seen_in(table), letter, square, rotation)
    return Turn(*square, rotation, _find_spot(face, *wanted))


def notate(turn: Turn, view: CarcassonneView) -> str:
    placement = f"{turn.x},{turn.y} r{turn.rotation}"
    if turn.meeple is None:
        return placement
    return f"{placement} {spot_name(_face(turn, view), turn.meeple)}"


def steps(turn: Turn, view: CarcassonneView) -> tuple[Step, Step, Step]:
    square = f"{turn.x},{turn.y}"
    turned = ("not turned", "a quarter turn right", "a half turn", "a quarter turn left")
    key, label = "none", "no meeple"
    if turn.meeple is not None:
        key, label = "{}{}".format(*turn.meeple), spot_name(_face(turn, view), turn.meeple)
    return (
        Step("Which square?", square, square),
        Step("Which way round?", f"r{turn.rotation}", f"r{turn.rotation}: {turned[turn.rotation]}"),
        Step("Place a meeple?", key, label),
    )


def _letter_in_hand(table: TableView) -> str:
    if table.in_hand is None:
        raise IllegalMove("There is no tile to lay.")
    return table.in_hand.tile


def _face(turn: Turn, view: CarcassonneView) -> Face:
    return FACES[_letter_in_hand(view.table)][turn.rotation]


def _only_rotation(table: TableView, square: Square) -> int:
    x, y = square
    fits = next((at.rotations for at in table.open_squares if (at.x, at.y) == square), ())
    if len(fits) > 1:
        choices = " or ".join(f"r{rotation}" for rotation in fits)
        raise Ambiguous(f"The tile fits at {x},{y} in more than one way: add {choices}.")
    if not fits:
        check_square(Landscape.seen_in(table), square)
        raise IllegalMove(f"Tile {_letter_in_hand(table)} fits at {x},{y} in no rotation.")
    return fits[0]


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
