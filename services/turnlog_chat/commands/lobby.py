"""Starting, joining and leaving matches."""

import msgspec

from turnlog import Refusal
from turnlog.protocol import ENDED, Abort, Leave, TimeControl
from turnlog.rules import invitation
from turnlog_chat import choosing
from turnlog_chat.buttons import Press, digest
from turnlog_chat.choosing import Listed, match_of, narrowed, only
from turnlog_chat.commands.setup import Setup, read_setup
from turnlog_chat.request import Hint, Request
from turnlog_chat.store import Match

MOST_OPEN = 20
_ID_LENGTH = 8


async def new(request: Request) -> None:
    desk, press = request.desk, request.press
    if press:
        game = next(
            (each for each in desk.games.values() if digest(each.name) == press.subject), None
        )
        if game is None:
            raise Hint("That button is out of date.")
        setup = Setup(game, [request.player])
        for _ in range(game.seats[0] - 1 if press.page else 0):
            setup.add_bot()
        # A button pressed twice by one person starts one match.
        origin = digest(press, request.player, length=26)
    elif request.text or request.incoming.mentioned:
        setup, origin = await read_setup(request), request.key
    else:
        return await offer_games(request, f"Which game? Or type: {desk.typed('new')} GAME")
    match = Match(setup.game.name, origin[:_ID_LENGTH])
    if not await _create(request, match, setup, f"new-{origin}") and press:
        raise Hint(f"That button has started its match. For another: {desk.typed('new')}")
    return await _sit(request, match)


async def offer_games(request: Request, text: str) -> None:
    choices = []
    for game in request.desk.games.values():
        press = Press("new", digest(game.name), detail=request.key[:12])
        if request.channel is not None or not game.bots:
            choices.append(press.button(game.title))
        if game.bots:
            choices.append(press._replace(page=1).button(f"{game.title} against a bot"))
    await request.say(f"{text}\nGames: {', '.join(request.desk.games)}", tuple(choices))


async def rematch(request: Request) -> None:
    desk = request.desk
    if pinned := await desk.store.pinned(request.key):
        old = pinned[0]
    elif request.press or request.named:
        old = await only(request, await choosing.candidates(request))
    else:
        here = await choosing.played_here(request)
        ended = await choosing.own(request, ended=True)
        if not ended:
            raise Hint(f"You have finished no match. Start one with {desk.typed('new')}.")
        old = match_of(narrowed(ended, lambda each: match_of(each) in here)[0])
    view = await desk.client.public_view(*old)
    if request.player not in view.players:
        raise Hint("Only those who played that match can ask for a rematch.")
    if view.status not in ENDED:
        raise Hint("That match is not over yet.")
    await desk.store.pin(request.key, old, view.version)
    created = (await desk.client.records(*old, limit=1))[0].events[0]
    clock = msgspec.convert(created.get("clock"), TimeControl | None)
    players = [*view.players[1:], view.players[0]]
    setup = Setup(desk.games[old.game], players, view.seats, view.options, clock)
    # Named after the old match, so that players who all ask for it end up at one table.
    match = Match(old.game, digest("rematch", *old, length=_ID_LENGTH))
    if not await choosing.views(desk, [match]):
        await _create(request, match, setup, "rematch", shared=True)
    await _sit(request, match)


async def _create(
    request: Request, match: Match, setup: Setup, id: str, *, shared: bool = False
) -> bool:
    """False if it had been created before."""
    desk = request.desk
    seated = [each for each in await choosing.own(request) if request.player not in each.awaiting]
    if len(seated) >= MOST_OPEN and match not in map(match_of, seated):
        raise Hint(f"You are in {len(seated)} matches, and the limit is {MOST_OPEN}.")
    known = bool(await desk.store.notes(match))
    # Before the match exists, so that its first record is announced in the right place.
    await desk.store.settle(match, request.channel)
    create = invitation(setup.game, setup.players, setup.seats, setup.options, setup.clock)
    reply = await request.send(match, create, id=id)
    if reply.error and shared and reply.error.code == "match_exists":
        return False
    if reply.error and not known:
        await desk.store.forget(match, request.channel)
    await request.insist(match, reply)
    return not reply.duplicate


async def join(request: Request) -> None:
    if pinned := await request.desk.store.pinned(request.key):
        return await _sit(request, pinned[0])
    player = request.player
    game = choosing.game_called(request.desk, request.text)
    if request.text and not game and request.named is None:
        request.named = request.text
    if request.press or request.named:
        found = await choosing.candidates(request, onlooker=True)
    else:
        here = await choosing.views(request.desk, await choosing.played_here(request))
        lobbies = {match_of(each): each for each in [*here, *await choosing.own(request)]}
        found = [each for each in lobbies.values() if _has_seat_for(each, player)]
        found = [each for each in found if game is None or each.game == game.name]
        if not found:
            raise Hint(f"No match is waiting for you. Start one with {request.desk.typed('new')}.")
        found = narrowed(found, lambda each: player in each.awaiting)
    match = await only(request, found)
    await request.desk.store.pin(request.key, match, 0)
    return await _sit(request, match)


def _has_seat_for(match: Listed, player: str) -> bool:
    free = player not in match.players and len(match.players) < match.seats
    return match.status == "lobby" and (free or player in match.awaiting)


async def _sit(request: Request, match: Match) -> None:
    desk, user = request.desk, request.incoming.sender.id
    # Whoever joins from elsewhere may not see the match's channel, so is told all in private.
    away = (await desk.store.notes(match)).get("channel") != request.channel
    if _has_seat_for(await desk.client.public_view(*match), request.player):
        await desk.store.note(match, f"away:{user}", int(away))
    reply = await desk.client.join(*match, request.player, id=request.command_id)
    await request.insist(match, reply)
    request.changed(match)
    await request.confirm(match, f"You have a seat in {desk.games[match.game].title} #{match.id}.")


async def leave(request: Request) -> None:
    """The one who opened a lobby closes it by leaving."""
    desk = request.desk
    if pinned := await desk.store.pinned(request.key):
        match = pinned[0]
    else:
        found = await choosing.candidates(request)
        match = await only(request, narrowed(found, lambda each: each.status == "lobby"))
        await desk.store.pin(request.key, match, 0)
    view = await desk.client.public_view(*match)
    if view.status == "playing":
        raise Hint(f"The match has started. To give it up: {desk.typed('resign')}")
    if request.player in view.awaiting:
        raise Refusal("chat", "You have not checked in. The match lapses unless you do.")
    opened = (await desk.client.records(*match, limit=1))[0].player == request.player
    await request.insist(match, await request.send(match, Abort() if opened else Leave()))
    await request.confirm(match, "The match is called off." if opened else "You have left.")
