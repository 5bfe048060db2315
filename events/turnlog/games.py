"""Finds the installed games."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from turnlog.errors import Refusal
from turnlog.game import Game


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="turnlog.games")}


def game_names() -> list[str]:
    return sorted(_entry_points())


def load_game(name: str) -> Game:
    """The installed game of that name. Raises a `Refusal` with the code `unknown_game`."""
    if name not in _entry_points():
        raise Refusal(
            "unknown_game",
            f"No game is called {name[:64]!r}. Installed: {', '.join(game_names())}.",
        )
    game: Game = _entry_points()[name].load()
    return game
