"""JCloisterZone's names for tiles, and its pointers to their spots."""

import re

from msgspec import Struct

from turnlog_carcassonne.tiles import MONASTIC, Face, Spot

# An id that ends in G is the copy with a garden, in the second edition.
_IDS = {
    "BA": {
        "A": "LR",
        "B": "L",
        "C": "Cccc+",
        "D": "RCr",
        "E": "C CG",
        "F": "CFc+",
        "G": "CFc.1",
        "H": "CFC.2 CFCG",
        "I": "CC.2 CCG",
        "J": "CRr",
        "K": "RrC",
        "L": "CRRR",
        "M": "Cc+ Cc+G",
        "N": "Cc.1 CcG",
        "O": "CcRr+",
        "P": "CcRr",
        "Q": "Ccc+",
        "R": "Ccc CccG",
        "S": "CccR+",
        "T": "CccR",
        "U": "RFr RFrG",
        "V": "Rr RrG",
        "W": "RRR",
        "X": "RRRR",
    },
    "RI.1": {
        "RB": "CIRI",
        "RC": "CICI",
        "RD": "IFI",
        "RE": "CcII",
        "RG": "II",
        "RH": "LIRI",
        "RI": "RrII",
        "RJ": "IIG",
        "RK": "RIrI",
        "RL": "I.e",
    },
    "IC": {
        "IA": "Rr.i",
        "IB": "RFr.i RFr.iG",
        "IC": "RRR.i",
        "ID": "LRFR",
        "IE": "RrRr",
        "IF": "CcR",
        "IG": "C!",
        "IH": "CCCC CCCCG",
        "II": "CRCR",
        "IJ": "CFR",
        "IK": "Cccc.c",
        "IL": "CcRr+.i",
        "IM": "RrC.i",
        "IN": "RCc.i",
        "IO": "CCC",
        "IP": "CCc+",
        "IQ": "CRcR+",
    },
}
LETTER_OF_ID = {
    f"{box}/{name}": letter
    for box, ids in _IDS.items()
    for letter, names in ids.items()
    for name in names.split()
}
SECOND_OF_A_PAIR = {"RD": "RF", "RG": "RJ"}
"""Two river tiles that differ only in their illustrations can share an id."""
DRAWN_TURNED = {
    **dict.fromkeys(("U", "RD", "RF", "RI", "RJ"), 1),
    **dict.fromkeys(("M", "N", "RE", "RG", "RL"), 3),
}
"""The quarter turns from our drawing of a kind to theirs."""

_EDGES = "NESW"
_HALVES = ("NL", "NR", "EL", "ER", "SL", "SR", "WL", "WR")
_OLD_FEATURES = {"farm": "field", "cloister": "monastery"}


class Pointer(Struct):
    position: tuple[int, int] | None = None
    location: str | None = None
    feature: str | None = None


def spots_at(face: Face, pointer: Pointer) -> list[Spot]:
    """The spots that a pointer fits. Older saves give no feature, only the location."""
    location, feature = pointer.location or "", (pointer.feature or "").lower()
    feature = _OLD_FEATURES.get(feature, feature)
    if feature in MONASTIC:
        return [spot for spot in face.spots if spot[0] == feature]
    if location in ("CLOISTER", "MONASTERY"):
        return [spot for spot in face.spots if spot[0] in MONASTIC]
    segments = [segment for segment in face.segments if feature in ("", segment.spot[0])]
    if location in ("I", "INNER_FIELD", "INNER_FARM"):
        return [each.spot for each in segments if each.spot[0] == "field" and not each.halves]
    if all(part in _HALVES for part in location.split(".")):
        halves = {_HALVES.index(part) for part in location.split(".")}
        return [segment.spot for segment in segments if halves <= set(segment.halves)]
    if not re.fullmatch(r"_[NESW]|[NESW]+", location):
        return []
    all_but = location.startswith("_")
    edges = {edge for edge, name in enumerate(_EDGES) if (name in location) != all_but}
    return [segment.spot for segment in segments if edges <= set(segment.edges)]
