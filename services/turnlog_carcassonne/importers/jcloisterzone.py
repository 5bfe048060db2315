"""Reads a game saved by JCloisterZone 5 (`.jcz`). A save holds moves, but no scores."""

import re
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from turnlog import ForeignMatch, Unreadable
from turnlog_carcassonne.importers.deal import Played, infer_deal
from turnlog_carcassonne.importers.jcloisterzone_setup import SetUp, options_of
from turnlog_carcassonne.importers.reading import lacking, quoted, seated, typed
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.tiles import FACES, Face, Spot

# A second id is the copy with a garden, in the second edition.
_IDS = {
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
}
LETTER_OF_ID = {f"BA/{name}": letter for letter, names in _IDS.items() for name in names.split()}
DRAWN_TURNED = {"M": 3, "N": 3, "U": 1}
"""The quarter turns from our drawing of a kind to theirs."""

_WHAT = "This JCloisterZone save"
_QUARTER_TURNS = {"0": 0, "90": 1, "180": 2, "270": 3}
_EDGES = "NESW"
_HALVES = ("NL", "NR", "EL", "ER", "SL", "SR", "WL", "WR")
_OLD_FEATURES = {"farm": "field", "cloister": "monastery"}


class _Player(Struct):
    name: str | None = None


class _Message(Struct):
    type: str
    payload: Any = None


class _Save(Struct):
    players: list[_Player]
    replay: list[_Message]
    setup: SetUp = field(default_factory=SetUp)


class _PlaceTile(Struct, rename="camel"):
    tile_id: str
    position: tuple[int, int]
    rotation: int | str


class _Pointer(Struct):
    position: tuple[int, int] | None = None
    location: str | None = None
    feature: str | None = None


class _DeployMeeple(Struct, rename="camel"):
    pointer: _Pointer
    meeple_id: str = ""


def recognises(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and ("replay" in document or "appVersion" in document)
        and ("setup" in document or "gameId" in document)
    )


def read(document: Any) -> ForeignMatch:
    _check_kind(document)
    save = typed(document, _Save, _WHAT)
    options = options_of(save.setup)
    players = seated((player.name for player in save.players), _WHAT)
    played, turn_is_open = _moves(save.replay)
    # A turn counts, and scores, only once its player has confirmed it.
    in_hand = played.pop().letter if turn_is_open else None
    deal, finished = infer_deal(played, in_hand=in_hand, may_be_over=not turn_is_open)
    return ForeignMatch(
        players=players,
        options=options,
        deal=deal,
        moves=[move.turn for move in played],
        finished=finished,
    )


def _check_kind(document: dict[str, Any]) -> None:
    """Version 4 kept its players in `slots`, and its development builds give no number."""
    version = str(document.get("appVersion"))
    if re.match(r"[1-4](\.|$)", version) or ("slots" in document and "players" not in document):
        which = version if re.fullmatch(r"[1-4][\w.-]{0,20}", version, re.A) else "4"
        raise Unreadable(
            f"This game was saved by JCloisterZone {which}. turnlog reads the saves of "
            "JCloisterZone 5, which have another format."
        )
    if not isinstance(document.get("replay"), list):
        raise Unreadable("This JCloisterZone file has no `replay`: it is a set-up, not a game.")
    if "players" not in document:
        raise Unreadable("This JCloisterZone file names no players: it is not a whole save.")


def _moves(replay: list[_Message]) -> tuple[list[Played], bool]:
    played: list[Played] = []
    turn_is_open = False
    for message in _without_undone(replay):
        if message.type == "PLACE_TILE":
            move = f"Move {len(played) + 1}"
            played.append(_placement(typed(message.payload, _PlaceTile, move), move))
            turn_is_open = True
        elif message.type == "DEPLOY_MEEPLE":
            move = f"The meeple of move {len(played)}"
            if not turn_is_open or played[-1].turn.meeple is not None:
                raise Unreadable(f"A meeple after move {len(played)} comes with no tile.")
            played[-1] = _with_meeple(played[-1], typed(message.payload, _DeployMeeple, move), move)
        elif message.type == "COMMIT":
            turn_is_open = False
        elif message.type not in ("PASS", "GAME_FINISHED"):
            raise lacking([f"the one with the action {quoted(message.type)}"])
    return played, turn_is_open


def _without_undone(replay: list[_Message]) -> list[_Message]:
    kept: list[_Message] = []
    for message in replay:
        if message.type != "UNDO":
            kept.append(message)
        elif kept:
            kept.pop()
    return kept


def _placement(tile: _PlaceTile, move: str) -> Played:
    letter = LETTER_OF_ID.get(tile.tile_id)
    if letter is None:
        raise lacking([f"the one with the tile {quoted(tile.tile_id)}"])
    turns = _QUARTER_TURNS.get(str(tile.rotation).removeprefix("R"))
    if turns is None:
        rotation = quoted(str(tile.rotation))
        raise Unreadable(f"{move} has the rotation {rotation}, not R0, R90, R180 or R270.")
    return Played(letter, Turn(*tile.position, (turns + DRAWN_TURNED.get(letter, 0)) % 4))


def _with_meeple(played: Played, meeple: _DeployMeeple, move: str) -> Played:
    (letter, turn), pointer = played, meeple.pointer
    if meeple.meeple_id and "small" not in meeple.meeple_id:
        raise lacking([f"the one with the piece {quoted(meeple.meeple_id)}"])
    if pointer.position not in (None, (turn.x, turn.y)):
        raise Unreadable(f"{move} is not on the tile just laid.")
    spots = _spots(FACES[letter][turn.rotation], pointer)
    if len(spots) != 1:
        where = quoted(f"{pointer.feature or ''} {pointer.location or ''}".strip())
        raise Unreadable(f"{move} is at {where}, which is not one spot of tile {letter}.")
    return Played(letter, replace(turn, meeple=spots[0]))


def _spots(face: Face, pointer: _Pointer) -> list[Spot]:
    """The spots that a pointer fits. Older saves give no feature, only the location."""
    location, feature = pointer.location or "", (pointer.feature or "").lower()
    feature = _OLD_FEATURES.get(feature, feature)
    if feature == "monastery" or location in ("CLOISTER", "MONASTERY"):
        return [spot for spot in face.spots if spot[0] == "monastery"]
    segments = [segment for segment in face.segments if feature in ("", segment.spot[0])]
    if all(part in _HALVES for part in location.split(".")):
        halves = {_HALVES.index(part) for part in location.split(".")}
        return [segment.spot for segment in segments if halves <= set(segment.halves)]
    if not re.fullmatch(r"_[NESW]|[NESW]+", location):
        return []
    all_but = location.startswith("_")
    edges = {edge for edge, name in enumerate(_EDGES) if (name in location) != all_but}
    return [segment.spot for segment in segments if edges <= set(segment.edges)]
