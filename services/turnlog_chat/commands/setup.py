"""Reads what follows `new`: a game, then bots, people and options in any order."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from turnlog import Game, Malformed
from turnlog.match import parse_clock
from turnlog.protocol import TimeControl
from turnlog.rules import (
    BOT,
    free_name,
    is_bot,
    list_with,
    option_types,
    option_values,
    read_options,
    seats_in_words,
    usual_bot,
)
from turnlog_chat.app import App
from turnlog_chat.commands.lookup import game_called, normalised
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.domain.names import inert, quoted

_FILLER = {"vs", "vs.", "against", "with", "and", "a"}


class Setup(Struct):
    game: Game
    players: list[str]
    seats: int = 0
    options: dict[str, Any] = {}
    clock: TimeControl | None = None

    def add_bot(self, name: str = "") -> None:
        bots = self.game.bots
        name = name or usual_bot(self.game)
        if name not in bots:
            raise Hint(f"The bots for {self.game.title} are: {', '.join(bots) or 'none'}.")
        self.players.append(free_name(BOT + name, self.players))

    def add_person(self, player: str) -> None:
        if player not in self.players:
            self.players.append(player)


async def read_setup(request: Request) -> Setup:
    app = request.app
    game, words = leading_game(app, re.sub(r"\s*=\s*", "=", request.text).split())
    setup = Setup(game, [request.player])
    for person in request.incoming.mentioned:
        setup.add_person(app.player(person.id))
    options = []
    for word in words:
        word = word.rstrip(",")
        name, equals, value = word.partition("=")
        name = name.lower().replace("-", "_")
        if word.startswith("@"):
            if (user := await app.store.user_called(word[1:])) is None:
                raise Hint(f"I have not met {quoted(word)}. Leave a seat open for them to join.")
            setup.add_person(app.player(user))
        elif name == "bot" or is_bot(name):
            setup.add_bot(value or word[len(BOT) :])
        elif not equals and word.lower() in game.bots:
            setup.add_bot(word.lower())
        elif name in ("seats", "players") or name.isdecimal():
            setup.seats = _seats(game, value if equals else name)
        elif name in ("clock", "move"):
            setup.clock = _clock(name, value.lower())
        elif word and name not in _FILLER:
            options.append(_option(game, name, value if equals else None))
    setup.options = read_options(game, options)
    return setup


def leading_game(app: App, words: list[str]) -> tuple[Game, list[str]]:
    """The game that the first words name, and the other words."""
    for count in range(min(len(words), 5), 0, -1):
        named = words[:count]
        if all(map(normalised, named)) and (game := game_called(app, " ".join(named))):
            return game, words[count:]
    guess = _did_you_mean("".join(words[:1]).lower(), app.games)
    raise Hint(f"Name a game: {', '.join(app.games)}.{guess}")


def _option(game: Game, name: str, value: str | None) -> tuple[str, str]:
    """A bare word switches an option on, or is one item of a list: `river`."""
    kinds = option_types(game)
    if value is None and name not in kinds and (option := list_with(game, name)):
        return option, name
    if name not in kinds:
        known = [*kinds, "bot", "seats", "clock", "move"]
        guess = _did_you_mean(name, known)
        raise Hint(f"{quoted(name)} is not one of: {', '.join(known)}.{guess}")
    value = "yes" if value is None else value
    try:
        read_options(game, [(name, value)])
    except Malformed:
        takes = option_values(kinds[name])
        raise Hint(f"{name} cannot be {quoted(value)}. It takes {takes}.") from None
    return name, value


def _seats(game: Game, value: str) -> int:
    if value not in map(str, game.seats):
        raise Hint(f"{game.title} is for {seats_in_words(game)} players.")
    return int(value)


def _clock(name: str, value: str) -> TimeControl | None:
    each_move = name == "move" and not value.endswith("/move")
    try:
        return parse_clock(f"{value}/move" if each_move else value, bare="m")
    except Malformed as error:
        raise Hint(inert(str(error))) from None


def _did_you_mean(word: str, known: Iterable[str]) -> str:
    near = get_close_matches(word, known, 1)
    return f" Did you mean {near[0]}?" if near else ""
