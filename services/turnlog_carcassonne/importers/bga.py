"""Reads a Board Game Arena log of Carcassonne: the `g_gamelogs` of a replay page."""

from typing import Any

from msgspec.structs import replace

from turnlog import ForeignMatch, Unreadable
from turnlog_carcassonne.importers import bga_log as log
from turnlog_carcassonne.importers.bga_tiles import (
    LETTER_OF_ID,
    LETTER_OF_TYPE,
    SPOT_OF_POS,
    rotation_of,
)
from turnlog_carcassonne.importers.deal import Discard, Played, infer_deal
from turnlog_carcassonne.importers.reading import lacking, quoted, seated, typed
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.tiles import STACK

LAYING_TILE, PLACING_MEEPLE, GAME_OVER = 2, 3, 99

_INNS, _TRADERS = "Inns & Cathedrals", "Traders & Builders"
_DRAGON = "The Princess & the Dragon"
_EXPANSION_BY_WORD = {
    **dict.fromkeys(("big", "cathedral"), _INNS),
    **dict.fromkeys(("pig", "builder"), _TRADERS),
    **dict.fromkeys(("dragon", "fairy", "princess"), _DRAGON),
    "abbot": "The Abbot",
    "river": "The River",
}
_EXPANSION_BY_EXTRA_TILES = {
    **dict.fromkeys((10, 11, 12), "The River"),
    18: _INNS,
    24: _TRADERS,
    42: f"{_INNS} with {_TRADERS}",
}
_CANNOT_READ = "cannot read from Board Game Arena"
_TARGETS = {"city": "city", "road": "road", "field": "field", "abbey": "monastery"}


def recognises(document: Any) -> bool:
    kinds = ("playTile", "pickTile", "playPartisan")
    return any(kind in kinds for kind, _ in log.notifications(document))


def read(document: Any) -> ForeignMatch:
    notifications = list(log.notifications(document))
    _refuse_expansions(notifications)
    game = _Game()
    for kind, args in notifications:
        game.follow(kind, args)
    return game.match()


def _refuse_expansions(notifications: list[tuple[str, Any]]) -> None:
    """A log does not list its options, so go by the pieces played and the number of tiles."""
    named, strange_tiles = [], []
    for kind, args in notifications:
        words = kind.lower()
        if kind == "playPartisan":
            piece = typed(args, log.PlayPartisan, "A playPartisan").ptype or "normal"
            words = piece.lower()
            if words != "normal" and words not in _EXPANSION_BY_WORD:
                named.append(f"the one with the piece {quoted(piece)}")
        elif kind == "playTile":
            tile_type = typed(args, log.PlayTile, "A playTile").type
            if tile_type not in LETTER_OF_TYPE:
                strange_tiles.append(f"the one with tile type {tile_type}")
        elif kind == "deck_size":
            # The size is first told after one tile is drawn.
            extra = typed(args, log.DeckSize, "A deck_size").deck_size + 1 - len(STACK)
            if extra > 1 and not strange_tiles:
                strange_tiles.append(f"the one that adds {extra} tiles")
                if extra in _EXPANSION_BY_EXTRA_TILES:
                    named.append(_EXPANSION_BY_EXTRA_TILES[extra])
        named += [name for word, name in _EXPANSION_BY_WORD.items() if word in words]
    if named or strange_tiles:
        raise lacking(named or strange_tiles[:1], _CANNOT_READ)


class _Game:
    """What the notifications have told so far. Players go by their ids, as text."""

    def __init__(self) -> None:
        self.played: list[Played] = []
        self.movers: list[str] = []
        self.last_tile_id: int | None = None
        self.turn_is_open = False
        self.discards: list[Discard] = []
        self.in_hand: str | None = None
        self.active: str | None = None
        self.names: dict[str, str | None] = {}
        self.scores: dict[str, int] = {}
        self.result: list[log.Standing] | None = None

    def follow(self, kind: str, args: Any) -> None:
        what = f"The {kind} after move {len(self.played)}"
        match kind:
            case "playTile":
                self._play_tile(typed(args, log.PlayTile, what))
                if isinstance(name := args.get("player_name"), str):
                    self.names[self.movers[-1]] = name
            case "playPartisan":
                self._play_meeple(typed(args, log.PlayPartisan, what))
            case "cantPlay":
                tile_id = typed(args, log.CantPlay, what).tile_id
                if tile_id not in LETTER_OF_ID:
                    raise lacking([f"the one with tile number {tile_id}"], _CANNOT_READ)
                self.discards.append(Discard(LETTER_OF_ID[tile_id], len(self.played)))
                self.in_hand = None
            case "winPoints":
                points = typed(args, log.WinPoints, what)
                self.scores[str(points.player_id)] = points.score
            case "gameStateChange":
                self._change_state(typed(args, log.StateChange, what))

    def _play_tile(self, tile: log.PlayTile) -> None:
        player, letter = str(tile.player_id), LETTER_OF_TYPE[tile.type]
        if tile.id is not None and tile.id == self.last_tile_id and self.movers[-1] == player:
            self._take_back()
        self.played.append(Played(letter, Turn(tile.x, tile.y, rotation_of(letter, tile.ori))))
        self.movers.append(player)
        self.names.setdefault(player, None)
        self.last_tile_id, self.in_hand, self.active, self.turn_is_open = tile.id, None, None, False

    def _take_back(self) -> None:
        self.in_hand, self.active = self.played.pop().letter, self.movers.pop()

    def _play_meeple(self, meeple: log.PlayPartisan) -> None:
        if not self.played:
            raise Unreadable("The log has a meeple before any tile: its start is missing.")
        (letter, turn, _), move = self.played[-1], f"The meeple of move {len(self.played)}"
        if meeple.x not in (None, turn.x) or meeple.y not in (None, turn.y):
            raise Unreadable(f"{move} is not on the tile just laid: a move may be missing.")
        spot = SPOT_OF_POS.get((letter, meeple.pos))
        if spot is None:
            raise Unreadable(f"{move} is at pos {meeple.pos}, which tile {letter} does not have.")
        if _TARGETS.get(meeple.target or "", spot[0]) != spot[0]:
            raise Unreadable(
                f"{move} is said to be on a {meeple.target}, but pos {meeple.pos} of tile "
                f"{letter} is a {spot[0]}."
            )
        self.played[-1] = Played(letter, replace(turn, meeple=spot))
        self.turn_is_open = False

    def _change_state(self, state: log.StateChange) -> None:
        clocks = state.reflexion.get("total") if isinstance(state.reflexion, dict) else None
        for player in clocks if isinstance(clocks, dict) else ():
            self.names.setdefault(player, None)
        if state.id == GAME_OVER:
            self.result = typed(state.args or {}, log.GameOver, "The result").result
            for standing in self.result:
                player = str(standing.player)
                self.names[player] = self.names.get(player) or standing.name
            return
        self.turn_is_open = state.id == PLACING_MEEPLE and bool(self.played)
        if state.id == LAYING_TILE and isinstance(state.args, dict):
            tile_type = typed(state.args.get("tile_type") or 0, int, "The tile in hand")
            self.in_hand = LETTER_OF_TYPE.get(tile_type)
            self.active = str(state.active_player)

    def _seating(self) -> list[str]:
        active = [self.active] if self.active in self.names and self.active else []
        seating = list(dict.fromkeys([*self.movers, *active, *self.names]))
        for number, mover in enumerate(self.movers):
            if mover != seating[number % len(seating)]:
                raise Unreadable(
                    f"Move {number + 1} is made out of turn: a move is missing from the log, "
                    "or a player was skipped."
                )
        return seating

    def match(self) -> ForeignMatch:
        if self.turn_is_open:
            self._take_back()
        seating = self._seating()
        deal, finished = infer_deal(
            self.played,
            Options(),
            discards=self.discards,
            in_hand=self.in_hand,
            may_be_over=self.result is not None and self.in_hand is None,
        )
        scores, resigned = dict(self.scores), []
        if finished:
            scores |= {str(s.player): s.score for s in self.result or () if s.score is not None}
        else:
            # The result of a game that was given up holds token scores, not points.
            resigned = [seating.index(player) for player in _gave_up(self.result or [])]
        return ForeignMatch(
            players=seated((self.names[player] for player in seating), "This Board Game Arena log"),
            options={},
            deal=deal,
            moves=[move.turn for move in self.played],
            finished=finished or len(resigned) == len(seating) - 1,
            recorded_scores=[scores.get(player, 0) for player in seating],
            resigned=resigned,
        )


def _gave_up(result: list[log.Standing]) -> list[str]:
    """Who lost a game that stopped early, last place first. Nobody, if all agreed to stop."""
    losers = [each for each in result if (each.rank or 1) > 1]
    losers = losers or [each for each in result if each.concede or each.zombie]
    if len(losers) == len(result):
        return []
    return [str(each.player) for each in sorted(losers, key=lambda each: -(each.rank or 0))]
