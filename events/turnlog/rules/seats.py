"""How our clients fill a new match's seats, with people and with the games' own bots."""

from collections.abc import Container
from typing import Any

from turnlog.protocol import Create, Malformed, TimeControl
from turnlog.rules.game import Bot, Game

BOT = "bot:"
"""A seat called `bot:<name>` or `bot:<name>:<anything>` is played by the bots service."""

_CHECK_IN_SECONDS = 24 * 3600


def is_bot(player: str | None) -> bool:
    return player is not None and player.startswith(BOT)


def bot_name(player: str) -> str:
    """Which of `Game.bots` plays a bot's seat."""
    return player.split(":")[1]


def bot_called(game: Game, name: str) -> Bot:
    if name not in game.bots:
        raise Malformed(f"{game.title} has no bot {name[:64]!r}. It has {', '.join(game.bots)}.")
    return game.bots[name]


def usual_bot(game: Game) -> str:
    """The bot that someone gets who names none. Empty if the game has no bots."""
    return "sensible" if "sensible" in game.bots else next(iter(game.bots), "")


def bot_levels(game: Game) -> list[str]:
    """The bots to offer in a menu. One that has two names is offered by the first."""
    bots = list(game.bots.values())
    return [name for at, (name, bot) in enumerate(game.bots.items()) if bot not in bots[:at]]


def free_name(player: str, taken: Container[str]) -> str:
    """A bot's seat, with `:2`, `:3` and so on added if that name is taken."""
    free, copy = player, 1
    while free in taken:
        copy += 1
        free = f"{player}:{copy}"
    return free


def seats_in_words(game: Game) -> str:
    fewest, most = game.seats[0], game.seats[-1]
    return f"{fewest} to {most}" if fewest < most else str(fewest)


def invitation(
    game: Game,
    players: list[str],
    seats: int | None,
    options: dict[str, Any],
    clock: TimeControl | None,
) -> Create:
    """A match for its host and any guests, with the fewest seats that will do by default.

    Nobody is seated outright: each player joins after the commitment, and adds to the shuffle.
    """
    guests = len(players) > 1
    return Create(
        players if guests else [],
        seats=seats or max(len(players), game.seats[0]),
        check_in=_CHECK_IN_SECONDS if guests else None,
        options=options,
        clock=clock,
    )
