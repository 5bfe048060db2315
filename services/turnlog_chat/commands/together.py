"""Finding an opponent, and playing again."""

import asyncio
import re
from collections.abc import Awaitable

from turnlog import Malformed, NoReply, Refusal, members
from turnlog.bus import open_matches
from turnlog.match import format_seconds, parse_seconds
from turnlog.protocol import AnyView
from turnlog_chat.commands import lookup
from turnlog_chat.commands.lookup import MOST_LISTED, match_of, one_or_ask, prefer
from turnlog_chat.commands.request import CANNOT_SIGN, Hint, Request
from turnlog_chat.commands.seating import Sitter, confirm_seat
from turnlog_chat.commands.setup import read_setup
from turnlog_chat.domain.buttons import Press, owner_tag
from turnlog_chat.domain.names import inert
from turnlog_chat.presenters.terms import terms

_FOR = re.compile(r"\sfor\s*=\s*(\S*)", re.IGNORECASE)
_PATIENCE_SECONDS = 60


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
    view = await _seated(app.seeks.seek(Sitter(request), setup.game, wanted))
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
            await app.store.note(match_of(each))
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


async def rematch(request: Request) -> None:
    app = request.app
    if pinned := await app.store.pinned(request.key):
        old = pinned[0]
    elif request.press or request.named:
        old = await one_or_ask(request, await lookup.candidates(request))
    else:
        here = await lookup.played_here(request)
        ended = await lookup.my_matches(request, ended=True)
        if not ended:
            raise Hint(f"You have finished no match. Start one with {app.prefixed('new')}.")
        # A lapsed seek or a declined invitation is not the match that was played.
        ended = prefer(ended, lambda m: m.status == "finished", lambda m: match_of(m) in here)
        old = match_of(ended[0])
    await app.store.pin(request.key, old, 0)
    view = await _seated(members.rematch(Sitter(request), app.games[old.game], old.id))
    await confirm_seat(request, match_of(view))


async def _seated(seating: Awaitable[AnyView]) -> AnyView:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await seating
    except TimeoutError:
        raise NoReply("No seat was found in time.") from None
    except Refusal as refusal:
        if refusal.code == "bad_signature":
            raise Hint(f"That match is signed, and so is its rematch. {CANNOT_SIGN}") from None
        # No card has been dealt, so it gives nothing away.
        raise Hint(inert(refusal.message)) from None
