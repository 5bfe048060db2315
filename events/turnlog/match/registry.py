"""Finds the installed games. One that is broken is named, and keeps no other from running."""

import logging
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from turnlog.match.validation import flaw_in
from turnlog.protocol import Refusal, plain
from turnlog.rules import Game

logger = logging.getLogger("turnlog.games")


@cache
def _entry_points() -> dict[str, list[EntryPoint]]:
    found: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(group="turnlog.games"):
        found.setdefault(entry.name, []).append(entry)
    return found


def registered_names() -> list[str]:
    """Broken games too. Unlike `game_names`, it imports none of them."""
    return sorted(_entry_points())


def game_names() -> list[str]:
    """The games that can be played. Each broken one is left out, with one logged warning."""
    return list(_sound_names())


def load_game(name: str) -> Game:
    """The installed game of that name. Raises a `Refusal` with the code `unknown_game`, which
    says why if the game is there but broken."""
    if name not in _entry_points():
        raise Refusal(
            "unknown_game",
            f"No game is called {name[:64]!r}. Installed: {', '.join(registered_names())}.",
        )
    if isinstance(found := _load(name), str):
        raise Refusal("unknown_game", found)
    return found


@cache
def _sound_names() -> tuple[str, ...]:
    for name in registered_names():
        if isinstance(found := _load(name), str):
            logger.warning("%s", found)
    return tuple(name for name in registered_names() if isinstance(_load(name), Game))


@cache
def _load(name: str) -> Game | str:
    """The game, or why it cannot be used."""
    entries = _entry_points()[name]
    # No package can displace one of our own games, whose logs would then stop verifying.
    entry, *rivals = [each for each in entries if _package(each) == "turnlog"] or entries
    if rivals:
        flaw: str | None = f"the package {_package(rivals[0])} has that name too; uninstall one"
    else:
        try:
            game: Game = entry.load()
            if (flaw := flaw_in(game, name)) is None:
                return game
        except (Exception, SystemExit) as error:
            flaw = f"loading {entry.value} raised {type(error).__name__}: {error}"
    return plain(f"The game {name!r} of the package {_package(entry)} cannot be used: {flaw}.")


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else "unknown"
