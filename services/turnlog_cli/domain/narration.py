"""Records in words, for commands that follow a match."""

from collections.abc import Mapping, Sequence

import msgspec

from turnlog import Record, Refusal, listed, load_game
from turnlog.match import sentences as match_sentences
from turnlog.protocol import TOURNAMENTS, AnyView


class _OwnNames(dict[str, str]):
    def __missing__(self, player: str) -> str:
        return player


def narrate(
    record: Record, players: Sequence[str], names: Mapping[str, str] | None = None
) -> list[str]:
    """A record's sentences. Whoever is not in `names` goes by their player id."""
    known = _OwnNames(names or {})
    if record.game == TOURNAMENTS:
        from turnlog_tournaments import HANDLER
        from turnlog_tournaments.text.sentences import sentences

        raw = (msgspec.Raw(msgspec.json.encode(event)) for event in record.events)
        return sentences(HANDLER.read_events(raw), known)
    return match_sentences(load_game(record.game), record.events, players, known.__getitem__)


def numbered(version: int, sentences: Sequence[str]) -> list[str]:
    return [f"{'' if n else version:>4}  {sentence}" for n, sentence in enumerate(sentences)]


def require_player(view: AnyView, player: str | None) -> None:
    """A misspelt name would otherwise get the public view, with no word of why."""
    if player is not None and player not in view.players:
        seated = f"Its players: {listed(view.players[:10])}." if view.players else ""
        where = f"{view.game}/{view.match_id}"
        raise Refusal("not_a_player", f"{player} does not play in {where}. {seated}".strip())
