"""Turns a match played in another program into a log of ours, by playing it through the rules."""

import unicodedata
from typing import Any

import msgspec

from turnlog.log import Ledger, Log, Secret, as_utf8, canonical, digest, too_many_parts
from turnlog.match import MatchHandler, game_names, load_game
from turnlog.protocol import JSON_ERRORS, Create, Refusal, Resign, Unreadable
from turnlog.rules import Game, Importer


class Imported(msgspec.Struct):
    """The log is marked with its source and has no seal, since no server of ours saw the play."""

    log: Log
    source: str
    scores: list[int]
    recorded_scores: list[int] | None

    @property
    def difference(self) -> str | None:
        """How our scoring differs from the file's, if it does."""
        if self.recorded_scores in (None, self.scores):
            return None
        ours, theirs = (" to ".join(map(str, s or ())) for s in (self.scores, self.recorded_scores))
        return f"The file records {theirs}, but the rules give {ours}."


def read_foreign(data: bytes, match_id: str | None = None) -> Imported | None:
    """None if no installed game knows this kind of file. Raises `Unreadable` if one does and
    cannot use it. The same file always gives the same log, so importing twice adds nothing."""
    if too_many_parts(data := as_utf8(data)):
        return None
    try:
        document = msgspec.json.decode(data)
    except JSON_ERRORS:
        return None
    for game in map(load_game, game_names()):
        for importer in game.importers:
            if _recognises(importer, document):
                return _play(game, importer, document, match_id)
    return None


def _recognises(importer: Importer, document: Any) -> bool:
    """One that trips over another program's file must not keep it from the right importer."""
    try:
        return importer.recognises(document)
    except Exception:
        return False


def _play(game: Game, importer: Importer, document: Any, match_id: str | None) -> Imported:
    foreign = importer.read(document)
    # One name has one spelling, however the file's program or file system encodes its accents.
    foreign.players = [unicodedata.normalize("NFC", player) for player in foreign.players]
    fingerprint = digest(canonical(foreign))
    ledger = Ledger(
        MatchHandler(game),
        match_id or f"{importer.source}-{fingerprint[:12]}",
        Secret(fingerprint, msgspec.json.decode(canonical(foreign.deal))),
    )
    create = Create(foreign.players, options=foreign.options, imported_from=importer.source)
    records: list[bytes] = []
    try:
        records.append(ledger.append("import-0", None, create, 0))
        for number, move in enumerate(foreign.moves, 1):
            records.append(ledger.append(f"import-{number}", ledger.state.to_move, move, 0))
        for seat in foreign.resigned:
            player = foreign.players[seat]
            records.append(ledger.append(f"import-{len(records)}", player, Resign(), 0))
    except Refusal as refusal:
        what = f"Move {len(records)}" if records else "The set-up"
        raise Unreadable(f"{what} of this {importer.source} file is refused: {refusal}") from None
    scores = ledger.state.view(ledger.version).scores
    return Imported(Log(records), importer.source, scores, foreign.recorded_scores)
