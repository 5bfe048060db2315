"""Reads a game saved by JCloisterZone 5 (`.jcz`). A save holds moves, but no scores."""

import re
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from turnlog import ForeignMatch, Unreadable
from turnlog_carcassonne.importers.deal import Played, infer_deal
from turnlog_carcassonne.importers.jcloisterzone_scoring import check_scoring
from turnlog_carcassonne.importers.jcloisterzone_setup import (
    SetUp,
    map_turns,
    options_of,
    quarter_turns,
)
from turnlog_carcassonne.importers.jcloisterzone_tiles import (
    DRAWN_TURNED,
    LETTER_OF_ID,
    SECOND_OF_A_PAIR,
    Pointer,
    spots_at,
)
from turnlog_carcassonne.importers.reading import lacking, quoted, seated, typed
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.tiles import KINDS, START_TILE, Figure, face_of

_FIGURES: dict[str, Figure | None] = {"small": None, "big": "large", "abbot": "abbot"}
_WHAT = "This JCloisterZone save"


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


class _DeployMeeple(Struct, rename="camel"):
    pointer: Pointer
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
    chosen = options_of(save.setup)
    options = typed(chosen, Options, "The set-up")
    players = seated((player.name for player in save.players), _WHAT, options.most_seats)
    played, turn_is_open = _moves(save.replay, options)
    played = [_turned(move, map_turns(save.setup)) for move in played]
    _check_start_tile(played, options)
    # A turn counts, and scores, only once its player has confirmed it.
    in_hand = played.pop() if turn_is_open else None
    deal, finished = infer_deal(
        played,
        options,
        in_hand=in_hand.letter if in_hand else None,
        garden_in_hand=bool(in_hand and in_hand.garden),
        may_be_over=not turn_is_open,
    )
    moves = [move.turn for move in played]
    if options.has("inns_and_cathedrals"):
        switched_on = [name for name, on in save.setup.elements.items() if on]
        check_scoring(options, len(players), deal, moves, switched_on)
    return ForeignMatch(
        players=players, options=chosen, deal=deal, moves=[*moves], finished=finished
    )


def _check_start_tile(played: list[Played], options: Options) -> None:
    letter = START_TILE[0]
    drawn = [number for number, move in enumerate(played, 1) if move.letter == letter]
    if options.has("river") and len(drawn) == len(KINDS[letter].copies):
        raise Unreadable(
            "With the River, JCloisterZone shuffles the ordinary start tile in, and turnlog puts "
            f"it away. Move {drawn[-1]} lays a fourth {letter} ({KINDS[letter].name}), "
            "which turnlog's stack does not hold."
        )


def _turned(move: Played, turns: int) -> Played:
    """The move on a map that is turned clockwise about 0,0."""
    x, y = move.turn.x, move.turn.y
    for _ in range(turns):
        x, y = -y, x
    return move._replace(
        turn=replace(move.turn, x=x, y=y, rotation=(move.turn.rotation + turns) % 4)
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


def _moves(replay: list[_Message], options: Options) -> tuple[list[Played], bool]:
    played: list[Played] = []
    turn_is_open = False
    for message in _without_undone(replay):
        if message.type == "PLACE_TILE":
            move = f"Move {len(played) + 1}"
            played.append(
                _placement(typed(message.payload, _PlaceTile, move), move, played, options)
            )
            turn_is_open = True
        elif message.type == "DEPLOY_MEEPLE":
            move = f"The meeple of move {len(played)}"
            if not turn_is_open or played[-1].turn.meeple is not None:
                raise Unreadable(f"A meeple after move {len(played)} comes with no tile.")
            played[-1] = _with_meeple(played[-1], typed(message.payload, _DeployMeeple, move), move)
        elif message.type == "RETURN_MEEPLE" and options.has("abbot"):
            if not turn_is_open:
                raise Unreadable(f"The abbot comes back after move {len(played)} with no tile.")
            played[-1] = played[-1]._replace(turn=replace(played[-1].turn, recall=True))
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


def _placement(tile: _PlaceTile, move: str, earlier: list[Played], options: Options) -> Played:
    letter = LETTER_OF_ID.get(tile.tile_id)
    if letter is None:
        raise lacking([f"the one with the tile {quoted(tile.tile_id)}"])
    if letter in SECOND_OF_A_PAIR and any(other.letter == letter for other in earlier):
        letter = SECOND_OF_A_PAIR[letter]
    rotation = (quarter_turns(tile.rotation, move) + DRAWN_TURNED.get(letter, 0)) % 4
    garden = options.has("abbot") and tile.tile_id.endswith("G")
    return Played(letter, Turn(*tile.position, rotation), garden)


def _with_meeple(played: Played, meeple: _DeployMeeple, move: str) -> Played:
    (letter, turn, garden), pointer = played, meeple.pointer
    piece = next((name for name in _FIGURES if name in (meeple.meeple_id or "small")), None)
    if piece is None:
        raise lacking([f"the one with the piece {quoted(meeple.meeple_id)}"])
    if pointer.position not in (None, (turn.x, turn.y)):
        raise Unreadable(f"{move} is not on the tile just laid.")
    spots = spots_at(face_of(letter, turn.rotation, garden), pointer)
    if len(spots) != 1:
        where = quoted(f"{pointer.feature or ''} {pointer.location or ''}".strip())
        raise Unreadable(f"{move} is at {where}, which is not one spot of tile {letter}.")
    return played._replace(turn=replace(turn, meeple=spots[0], figure=_FIGURES[piece]))
