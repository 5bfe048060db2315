"""Opening a lobby and taking a seat, with a note of where each player is to be told."""

import asyncio
from collections.abc import Awaitable

from turnlog import NoReply, Refusal, Reply
from turnlog.members import Sender, has_seat_for
from turnlog.protocol import AnyView, Create
from turnlog_chat.commands import lookup
from turnlog_chat.commands.request import CANNOT_SIGN, Hint, Request
from turnlog_chat.domain.names import inert
from turnlog_chat.store import Match

MOST_OPEN = 20
_PATIENCE_SECONDS = 60


async def open_lobby(request: Request, match: Match, create: Create, id: str) -> Reply:
    app = request.app
    joined = [
        each for each in await lookup.my_matches(request) if request.player not in each.awaiting
    ]
    if len(joined) >= MOST_OPEN and match not in map(lookup.match_of, joined):
        raise Hint(f"You are in {len(joined)} matches, and the limit is {MOST_OPEN}.")
    if any([await app.club.banned.has(player) for player in create.players]):
        raise Hint("Someone whom you invite cannot play here.")
    known = bool(await app.store.notes(match))
    # Before the match exists, so that its first record is announced in the right place.
    await app.store.assign_channel(match, request.channel)
    reply = await request.send(match, create, id=id)
    if reply.error and reply.error.code != "match_exists" and not known:
        await app.store.forget(match, request.channel)
    return reply


class ChatSender(Sender):
    def __init__(self, request: Request) -> None:
        super().__init__(request.app.client, request.player, request.command_id)
        self._request = request

    async def create(self, game: str, match_id: str, create: Create) -> Reply:
        return await open_lobby(self._request, Match(game, match_id), create, f"open-{match_id}")

    async def join(self, game: str, match_id: str) -> Reply:
        request, match, store = self._request, Match(game, match_id), self._request.app.store
        # Whoever joins from elsewhere may not see the match's channel, so is told all in private.
        away = (await store.notes(match)).get("channel") != request.channel
        if has_seat_for(await self.client.public_view(*match), self.player):
            await store.note(match, f"away:{request.incoming.sender.id}", int(away))
        reply = await self.client.join(*match, self.player, id=self.id)
        if reply.ok:
            request.changed(match)
        return reply


async def confirm_seat(request: Request, match: Match) -> None:
    title = request.app.games[match.game].title
    await request.confirm(match, f"You have a seat in {title} #{match.id}.")


async def seated(seating: Awaitable[AnyView]) -> AnyView:
    """Waits for a seek or a rematch to find its table."""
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
