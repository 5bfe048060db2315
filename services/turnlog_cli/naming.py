"""Reads GAME and GAME/ID as they are typed. A mistake in either is wrong use."""

from collections.abc import Iterable
from typing import NamedTuple

from turnlog.log import Handler
from turnlog.match import game_names, match_handler, registered_names
from turnlog.protocol import TOURNAMENTS, Unreadable, is_slug


class MatchName(NamedTuple):
    game: str
    match_id: str

    def __str__(self) -> str:
        return f"{self.game}/{self.match_id}"


def known_game(text: str) -> str | None:
    """The game's name on the bus, forgiving `Lost-Cities`."""
    names = [*registered_names(), TOURNAMENTS]
    tidied = text.lower().replace("-", "_").replace(" ", "_")
    return next((name for name in (text, tidied) if name in names), None)


def game_name(text: str) -> str:
    if (name := known_game(text)) is None:
        installed = ", ".join(registered_names())
        raise Unreadable(f"No game is called {text[:64]!r}. Installed: {installed}.")
    return name


def distinct_games(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(game_name, texts)))


def match_name(text: str) -> MatchName:
    game, slash, match_id = text.partition("/")
    if not slash:
        raise Unreadable(f"Name a match as GAME/ID, such as lost_cities/m1, not {text[:80]!r}.")
    game = game_name(game)
    if not is_slug(match_id):
        raise Unreadable(
            f"{match_id[:80]!r} is no match id. An id is 1 to 64 letters, digits, dots, dashes or "
            "underscores, and starts with a letter or digit."
        )
    return MatchName(game, match_id)


def handler_for(game: str) -> Handler:
    """What referees a game's matches, or tournaments."""
    if game == TOURNAMENTS:
        from turnlog_tournaments import HANDLER

        return HANDLER
    return match_handler(game)


def handlers(games: Iterable[str] = ()) -> list[Handler]:
    """Those of the games as typed, or of all that are installed."""
    return [handler_for(name) for name in distinct_games(games) or [*game_names(), TOURNAMENTS]]
