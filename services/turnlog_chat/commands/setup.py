"""Reads what follows `new`: a game, then bots, people and options in any order."""

import re
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import Struct

from turnlog import Game
from turnlog.protocol import JSON_ERRORS, TimeControl
from turnlog.rules import BOT, free_name, is_bot, usual_bot
from turnlog_chat.app import App
from turnlog_chat.commands.lookup import game_called, normalised
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.domain.names import inert, one_line

_FILLER = {"vs", "vs.", "against", "with", "and", "a"}
_SPAN = r"(\d{1,6})([smhd]?)"
_UNIT = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_WORDS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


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
    for word in words:
        word = word.rstrip(",")
        name, equals, value = word.partition("=")
        name = name.lower().replace("-", "_")
        if word.startswith("@"):
            if (user := await app.store.user_called(word[1:])) is None:
                raise Hint(f"I have not met {_quoted(word)}. Leave a seat open for them to join.")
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
            option, setting = _option(game, name, value if equals else "yes")
            setup.options[option] = setting
    return setup


def leading_game(app: App, words: list[str]) -> tuple[Game, list[str]]:
    """The game that the first words name, and the other words."""
    for count in range(min(len(words), 5), 0, -1):
        named = words[:count]
        if all(map(normalised, named)) and (game := game_called(app, " ".join(named))):
            return game, words[count:]
    near = get_close_matches("".join(words[:1]).lower(), app.games, 1)
    guess = f" Did you mean {near[0]}?" if near else ""
    raise Hint(f"Name a game: {', '.join(app.games)}.{guess}")


def options_of(game: Game) -> dict[str, Any]:
    """Each option's type."""
    return {field.encode_name: field.type for field in msgspec.structs.fields(game.options)}


def _option(game: Game, name: str, value: str) -> tuple[str, Any]:
    """People type no quotes or brackets, so the option's type settles what a value means."""
    kinds = options_of(game)
    if name not in kinds:
        known = [*kinds, "bot", "seats", "clock", "move"]
        near = get_close_matches(name, known, 1)
        guess = f" Did you mean {near[0]}?" if near else ""
        raise Hint(f"{_quoted(name)} is not one of: {', '.join(known)}.{guess}")
    for reading in (value, value.lower(), _WORDS.get(value.lower(), value), value.split(",")):
        try:
            return name, msgspec.to_builtins(msgspec.convert(reading, kinds[name], strict=False))
        except JSON_ERRORS:
            continue
    raise Hint(f"{name} cannot be {_quoted(value)}. It takes {option_values(kinds[name])}.")


def option_values(kind: Any) -> str:
    """What an option takes, in words."""

    def spoken(info: Any) -> str:
        types = msgspec.inspect
        match info:
            case types.Metadata():
                return spoken(info.type)
            case types.UnionType():
                return " or ".join(filter(None, map(spoken, info.types)))
            case types.LiteralType():
                return " or ".join(map(str, info.values))
            case types.BoolType():
                return "yes or no"
            case types.IntType(ge=int(), le=int()):
                return f"{info.ge} to {info.le}"
            case types.IntType() | types.FloatType():
                return "a number"
            case types.CollectionType():
                return "a list with commas"
            case types.NoneType():
                return ""
        return "a word"

    return spoken(msgspec.inspect.type_info(kind))


def _seats(game: Game, value: str) -> int:
    allowed = game.seats
    if value not in map(str, allowed):
        span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
        raise Hint(f"{game.title} is for {span} players.")
    return int(value)


def _clock(name: str, value: str) -> TimeControl:
    found = re.fullmatch(rf"{_SPAN}(?:\+{_SPAN})?", value, re.A)
    if found is None or not int(found[1]) or (name == "move" and found[3]):
        raise Hint("A clock is such as clock=15m, clock=10m+5s, move=90s or move=2d.")
    if name == "move":
        return TimeControl(move_seconds=int(found[1]) * _UNIT[found[2] or "s"])
    increment = int(found[3] or 0) * _UNIT[found[4] or "s"]
    return TimeControl(int(found[1]) * _UNIT[found[2] or "m"], increment)


def _quoted(word: str) -> str:
    return f'"{inert(one_line(word))}"'
