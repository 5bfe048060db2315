"""Writes games in other programs' formats. Moves are records' moves, or shaped like them."""

import json
from collections import Counter

from turnlog import Replay
from turnlog.offline import read_foreign
from turnlog_carcassonne.importers.bga_tiles import LETTER_OF_ID, LETTER_OF_TYPE, SPOT_OF_POS
from turnlog_carcassonne.importers.jcloisterzone_tiles import LETTER_OF_ID as JCLOISTERZONE_IDS
from turnlog_carcassonne.tiles import face_of


def move(seat, tile, x, y, rotation, meeple=None, discarded=()):
    return {
        "seat": seat,
        "tile": tile,
        "x": x,
        "y": y,
        "rotation": rotation,
        "meeple": meeple,
        "discarded": discarded,
    }


def imported(document):
    return read_foreign(json.dumps(document).encode())


def message(kind, **payload):
    return {"type": kind, "payload": payload}


DRAWN_TURNED = {
    "M": 3,
    "N": 3,
    "U": 1,
    "RD": 1,
    "RF": 1,
    "RE": 3,
    "RG": 3,
    "RI": 1,
    "RJ": 1,
    "RL": 3,
}
SET_UPS = {
    "river": ({"river/1:2": 1}, {}),
    "abbot": ({}, {"abbot": 1, "garden": True}),
    "inns_and_cathedrals": (
        {"inns-and-cathedrals:2": 1},
        {"big-follower": 1, "inn": True, "cathedral": True},
    ),
}


def jcloisterzone_save(moves, players=("Ann", "Bob"), expansions=(), **setup):
    sets, elements = {"basic:1": 1}, {"small-follower": 7}
    for name in expansions:
        sets, elements = sets | SET_UPS[name][0], elements | SET_UPS[name][1]
    if "river" in expansions:  # Their spring flows east.
        setup = {"start": [{"tile": "RI/s", "x": 0, "y": 0, "rotation": 0}], **setup}
        moves = [
            m | {"x": m["y"], "y": -m["x"], "rotation": (m["rotation"] - 1) % 4} for m in moves
        ]
    return {
        "appVersion": "5.7.0",
        "setup": {"sets": sets, "elements": elements, **setup},
        "players": [{"name": name} for name in players],
        "replay": [each for move in moves for each in _jcloisterzone_turn(move)],
    }


def _jcloisterzone_turn(each):
    tile, position = each["tile"], [each["x"], each["y"]]
    names = [
        name for name, letter in JCLOISTERZONE_IDS.items() if letter == tile.replace("RF", "RD")
    ]
    name = names[-1] if each.get("garden") else names[0]
    turns = (each["rotation"] - DRAWN_TURNED.get(tile, 0)) % 4
    yield message("PLACE_TILE", tileId=name, position=position, rotation=f"R{90 * turns}")
    if each["meeple"]:
        pointer = {"feature": each["meeple"][0].title(), "location": _location(each)}
        piece = {None: "small", "large": "big", "abbot": "abbot"}[each.get("figure")]
        yield message(
            "DEPLOY_MEEPLE",
            pointer={"position": position, **pointer},
            meepleId=f"{each['seat']}.{piece}.1",
        )
    if each.get("recall"):
        yield message("RETURN_MEEPLE", source="ABBOT_RETURN")
    yield message("COMMIT")


def _location(each):
    face = face_of(each["tile"], each["rotation"], each["meeple"][0] == "garden")
    segment = face.segment(tuple(each["meeple"]))
    if segment.halves:
        return ".".join("NESW"[half // 2] + "LR"[half % 2] for half in segment.halves)
    if len(segment.edges) == 3:
        return "_" + "NESW"[6 - sum(segment.edges)]
    return "".join("NESW"[edge] for edge in segment.edges) or "I"


def note(kind, **args):
    return {"type": kind, "args": args}


def bga_notes(moves, discarded_at_end=()):
    drawn = Counter("D")

    def draw(letter):
        drawn[letter] += 1
        return [key for key, other in LETTER_OF_ID.items() if other == letter][drawn[letter] - 1]

    notes = []
    for each in moves:
        tile, seat, at = each["tile"], each["seat"], {"x": str(each["x"]), "y": str(each["y"])}
        notes += [note("cantPlay", tile_id=draw(letter)) for letter in each.get("discarded", ())]
        kind = next(str(number) for number, letter in LETTER_OF_TYPE.items() if letter == tile)
        ori = (each["rotation"] + (tile in "MN")) % 4 + 1
        who = {"player_id": str(100 + seat), "player_name": f"P{seat}"}
        notes.append(note("playTile", **who, **at, type=kind, id=draw(tile), ori=ori))
        if each["meeple"]:
            spot = tuple(each["meeple"])
            pos = next(
                key[1] for key, other in SPOT_OF_POS.items() if (key[0], other) == (tile, spot)
            )
            notes.append(note("playPartisan", **who, **at, pos=str(pos)))
    return notes + [note("cantPlay", tile_id=draw(letter)) for letter in discarded_at_end]


def bga_result(*standings):
    result = [{"player": str(100 + seat), **each} for seat, each in enumerate(standings)]
    return note("gameStateChange", id=99, args={"result": result})


def bga_log(notes):
    return {"status": 1, "data": {"valid": 1, "data": [{"data": [each]} for each in notes]}}


def last_view(document):
    return Replay(imported(document).log).view()
