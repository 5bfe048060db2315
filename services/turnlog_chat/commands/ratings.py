"""Commands that ask history."""

import logging
from collections.abc import Awaitable
from typing import TypeVar

from turnlog import Unavailable
from turnlog.bus import NoHistory
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.commands.setup import leading_game
from turnlog_chat.domain.names import quoted
from turnlog_chat.presenters import ratings

T = TypeVar("T")

_LEADERS = 10
_LEADERS_OF_EACH = 3

logger = logging.getLogger("turnlog.chat")


async def stats(request: Request) -> None:
    app, player = request.app, await _who(request)
    found = await _answer(app.history.player(player))
    name = (await app.names([player]))(player)
    if not found.games:
        raise Hint(f"{name} has finished no match.")
    titles = {game.name: game.title for game in app.games.values()}
    games = {titles.get(game, game): record for game, record in found.games.items()}
    await request.say(ratings.record(f"{name}:", games))


async def leaderboard(request: Request) -> None:
    app, words = request.app, request.text.split()
    games = [leading_game(app, words)[0]] if words else list(app.games.values())
    limit = _LEADERS if len(games) == 1 else _LEADERS_OF_EACH
    boards = {}
    for game in games:
        if (board := await _answer(app.history.leaderboard(game.name, limit=limit))).players:
            boards[game.title] = board
    if not boards:
        of = f" of {games[0].title}" * bool(words)
        raise Hint(f"No match{of} has been rated. Matches against bots do not count.")
    names = await app.names(each.player for board in boards.values() for each in board.players)
    more = f"\nFor more: {app.prefixed('leaderboard')} GAME" * any(
        board.next for board in boards.values() if limit < _LEADERS
    )
    await request.say(ratings.leaders(boards, names) + more)


async def _who(request: Request) -> str:
    """By a mention, a handle on this platform, or a display name anywhere in the club."""
    app, typed = request.app, request.text.removeprefix("@")
    if mentioned := request.incoming.mentioned:
        return app.player(mentioned[0].id)
    if not typed:
        return request.player
    user, member = await app.store.user_called(typed), await app.club.directory.find(typed)
    if user and (request.text.startswith("@") or not member):
        return app.player(user)
    if member is None:
        raise Hint(f"I know nobody called {quoted(typed)}.")
    return member


async def _answer(question: Awaitable[T]) -> T:
    try:
        return await question
    except Unavailable as error:
        logger.warning("%s", error)
        if isinstance(error, NoHistory):
            raise Hint("No results or ratings are kept here.") from None
        raise Hint("I cannot reach results and ratings just now. Play goes on.") from None
