"""Playing the same people again."""

from turnlog import members
from turnlog_chat.commands import lookup
from turnlog_chat.commands.lookup import match_of, prefer
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.commands.seating import ChatSender, confirm_seat, seated
from turnlog_chat.store import Match


async def rematch(request: Request) -> None:
    old = await lookup.stated(request) or await _last_played(request)
    await request.pin(old)
    game = request.app.games[old.game]
    view = await seated(members.rematch(ChatSender(request), game, old.id))
    await confirm_seat(request, match_of(view))


async def _last_played(request: Request) -> Match:
    here = await lookup.played_here(request)
    ended = await lookup.my_matches(request, ended=True)
    if not ended:
        raise Hint(f"You have finished no match. Start one with {request.app.prefixed('new')}.")
    # A lapsed seek or a declined invitation is not the match that was played.
    ended = prefer(ended, lambda m: m.status == "finished", lambda m: match_of(m) in here)
    return match_of(ended[0])
