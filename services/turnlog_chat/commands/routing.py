"""The commands, and how a message finds its way to one."""

import re
from collections.abc import Awaitable, Callable
from difflib import get_close_matches
from typing import NamedTuple

from turnlog_chat.commands import (
    lobby,
    login,
    lookup,
    playing,
    queries,
    ratings,
    rematch,
    seeks,
    tournaments,
)
from turnlog_chat.commands.request import OUT_OF_DATE, Hint, Request
from turnlog_chat.domain.buttons import Press, owner_tag
from turnlog_chat.domain.names import BREAK

MAX_TEXT = 500


class Command(NamedTuple):
    run: Callable[[Request], Awaitable[None]]
    summary: str
    takes: str = ""
    about_one: bool = True
    """Whether it concerns one match or tournament, which an `#id` can name."""


async def _help(request: Request) -> None:
    prefixed = request.app.prefixed
    if lookup.game_called(request.app, request.text):
        return await queries.rules(request)
    lines = [
        f"{prefixed(name)} {c.takes}".rstrip() + f": {c.summary}" for name, c in COMMANDS.items()
    ]
    lines.append("In several matches? Add the start of one's #id to any command.")
    return await lobby.offer_games(request, "\n".join(lines))


async def _start(request: Request) -> None:
    """The first word in a private chat, often from someone whose turn could not reach them."""
    if request.text:
        return await lobby.new(request)
    if any(each.to_move == request.player for each in await lookup.my_matches(request)):
        request.command = "play"
        return await playing.play(request)
    return await _help(request)


COMMANDS = {
    "help": Command(_help, "list the commands", about_one=False),
    "rules": Command(
        queries.rules, "a game's rules, notation and options", "GAME", about_one=False
    ),
    "new": Command(
        lobby.new,
        "start a match",
        "GAME [bot] [seats=3] [clock=15m] [option=value]",
        about_one=False,
    ),
    "seek": Command(
        seeks.seek,
        "play whoever wants the same game and clock",
        "GAME [clock=15m] [option=value] [for=1h]",
        about_one=False,
    ),
    "join": Command(lobby.join, "take a seat, or check in"),
    "leave": Command(lobby.leave, "leave a match that has not started"),
    "decline": Command(lobby.decline, "say no to an invitation"),
    "cancel": Command(lobby.cancel, "call off your own seek or lobby"),
    "play": Command(playing.play, "pick your move step by step"),
    "move": Command(playing.move, "make a move in the game's notation", "MOVE"),
    "moves": Command(playing.moves, "your legal moves, in private", "[WORD]"),
    "hand": Command(queries.hand, "your hand, in private", "[text]"),
    "board": Command(queries.board, "show the board", "[text]"),
    "turn": Command(queries.turn, "whose turn it is"),
    "history": Command(queries.history, "the last turns", "[COUNT]"),
    "matches": Command(queries.matches, "list your matches", about_one=False),
    "resign": Command(playing.resign, "give up", "[yes]"),
    "rematch": Command(rematch.rematch, "play the same people again"),
    "stats": Command(ratings.stats, "a player's record and ratings", "[@name]", about_one=False),
    "leaderboard": Command(ratings.leaderboard, "the best players", "[GAME]", about_one=False),
    "login": Command(login.login, "a private link to play on the web as you", about_one=False),
    "tournaments": Command(tournaments.tournaments, "list the open tournaments", about_one=False),
    "signup": Command(tournaments.signup, "enter a tournament"),
    "withdraw": Command(tournaments.withdraw, "leave a tournament", "[yes]"),
    "pairings": Command(tournaments.pairings, "a tournament's tables", "[ROUND]"),
    "standings": Command(tournaments.standings, "a tournament's standings"),
}

_ALIASES = {
    "m": "move",
    "legal": "moves",
    "cards": "hand",
    "status": "turn",
    "games": "matches",
    "checkin": "join",
    "seeks": "seek",
    "accept": "join",
    "create": "new",
    "?": "help",
    "rating": "stats",
    "ratings": "leaderboard",
    "signin": "login",
    "tournament": "tournaments",
}
_NAMED = re.compile(r"(?:^|\s)#([\w.-]+)(?=\s|$)")


async def dispatch(request: Request) -> None:
    if request.incoming.button is not None:
        return await _press(request, request.incoming.button)
    text = request.incoming.text.replace(BREAK, "").strip()
    if len(text) > MAX_TEXT:
        raise Hint(f"That is too long: the limit is {MAX_TEXT} characters.")
    text = text.removeprefix(request.app.platform.prefix)
    if named := _NAMED.search(text):
        request.named, text = named[1], _NAMED.sub(" ", text, 1)
    first, *rest = text.split() or ["help"]
    name = _ALIASES.get(first.casefold(), first.casefold())
    request.command, request.text = name, " ".join(rest)
    if name == "start":
        return await _start(request)
    if name == "play" and rest and lookup.game_called(request.app, rest[0]):
        # "play thebes" is a wish to start, unless it is a move in a match under way.
        request.text = " ".join([first, *rest])
        if not await _is_move(request):
            request.command, request.text = "new", " ".join(rest)
            return await lobby.new(request)
    if name in COMMANDS and not (name == "play" and rest):
        return await COMMANDS[name].run(request)
    # A move needs no "move" before it.
    request.command, request.text = "move", " ".join([first, *rest])
    if name != "play" and not await _is_move(request):
        prefixed = request.app.prefixed
        if near := get_close_matches(name, COMMANDS, 1, 0.7):
            raise Hint(f"I know no such command. Did you mean {prefixed(near[0])}?")
        if not await lookup.my_matches(request):
            raise Hint(f"I know no such command. For a list: {prefixed('help')}")
    return await playing.move(request)


async def _is_move(request: Request) -> bool:
    if await request.pinned():
        return True
    return bool(await playing.parsed_by(request, await lookup.candidates(request)))


async def _press(request: Request, data: str) -> None:
    press = Press.read(data)
    if press is None or not (press.command == "pick" or press.command in COMMANDS):
        raise Hint(OUT_OF_DATE)
    if press.owner not in ("", owner_tag(request.player)):
        raise Hint("Sorry, that button is another player's.")
    request.command, request.press = press.command, press
    await (playing.pick if press.command == "pick" else COMMANDS[press.command].run)(request)
