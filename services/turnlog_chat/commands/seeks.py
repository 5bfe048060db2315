"""Finding an opponent."""

import re

from turnlog import Malformed, members
from turnlog.bus import open_matches
from turnlog.match import format_seconds, parse_seconds
from turnlog_chat.commands import lookup
from turnlog_chat.commands.lookup import MOST_LISTED, match_of
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.commands.seating import ChatSender, confirm_seat, seated
from turnlog_chat.commands.setup import read_setup
from turnlog_chat.domain.buttons import Press, owner_tag
from turnlog_chat.domain.names import inert
from turnlog_chat.presenters.terms import terms

_FOR = re.compile(r"\sfor\s*=\s*(\S*)", re.IGNORECASE)


async def seek(request: Request) -> None:
    app = request.app
    if not request.text:
        return await _list_seeks(request)
    lasting = _FOR.search(request.text)
    request.text = _FOR.sub("", request.text)
    setup = await read_setup(request)
    if setup.players != [request.player]:
        raise Hint(f"A seek is open to anyone. To choose whom you play: {app.prefixed('new')}")
    wanted = members.Seek(
        options=setup.options,
        clock=setup.clock,
        seats=setup.seats or None,
        expires_in=_seconds(lasting[1]) if lasting else None,
    )
    view = await seated(app.seeks.seek(ChatSender(request), setup.game, wanted))
    match = match_of(view)
    if view.status != "lobby":
        return await confirm_seat(request, match)
    lines = [
        f"Looking for an opponent: {setup.game.title} #{match.id} · {terms(setup.game, view)}",
        f"To stop: {app.prefixed('cancel')}",
    ]
    stop = Press("cancel", match.digest, owner=owner_tag(request.player)).button("Cancel")
    return await request.say("\n".join(lines), (stop,))


async def _list_seeks(request: Request) -> None:
    app, found = request.app, []
    async for each in open_matches(app.client, app.games, status=["lobby"]):
        if members.SEEK_LABEL in each.labels and len(each.players) < each.seats:
            found.append(each)
            await app.store.register(match_of(each))
        if len(found) == MOST_LISTED:
            break
    lines = await lookup.described(app, found, in_full=True)
    how = [f"To take one up: {app.prefixed('join')} #ID"] if found else ["Nobody is seeking."]
    choices = (
        Press("join", match_of(each).digest).button(f"Join #{each.match_id}") for each in found
    )
    own = f"For your own: {app.prefixed('seek')} GAME [clock=15m]"
    await request.say("\n".join([*lines, *how, own]), tuple(choices))


def _seconds(typed: str) -> int:
    try:
        seconds = parse_seconds(typed, bare="m")
    except Malformed as error:
        raise Hint(inert(str(error))) from None
    if seconds > members.LONGEST_SEEK_SECONDS:
        raise Hint(f"A seek lasts for up to {format_seconds(members.LONGEST_SEEK_SECONDS)}.")
    return seconds
