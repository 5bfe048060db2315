"""Starting, joining and leaving matches."""

import msgspec

from turnlog import Game, Refusal
from turnlog.protocol import ENDED, Abort, Leave, TimeControl
from turnlog.rules import bot_levels, invitation
from turnlog_chat.commands import lookup
from turnlog_chat.commands.lookup import Listed, match_of, one_or_ask, prefer
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.commands.setup import Setup, read_setup
from turnlog_chat.domain.buttons import Press, digest
from turnlog_chat.store import Match

MOST_OPEN = 20
_ID_LENGTH = 8
_ANY_BOT, _FIRST_BOT = 1, 2
"""The `page` of a button for a new match. 0 leaves the other seats to people."""


async def new(request: Request) -> None:
    app, press = request.app, request.press
    if press:
        game = next(
            (each for each in app.games.values() if digest(each.name) == press.subject), None
        )
        if game is None:
            raise Hint("That button is out of date.")
        setup = Setup(game, [request.player])
        bots = bot_levels(game)
        if press.page == _ANY_BOT and len(bots) > 1:
            return await _offer_bots(request, press, game)
        if press.page >= _FIRST_BOT + len(bots):
            raise Hint("That button is out of date.")
        for _ in range(game.seats[0] - 1 if press.page else 0):
            setup.add_bot(bots[max(0, press.page - _FIRST_BOT)])
        # A button pressed twice by one person starts one match.
        origin = digest(press, request.player, length=26)
    elif request.text or request.incoming.mentioned:
        setup, origin = await read_setup(request), request.key
    else:
        return await offer_games(request, f"Which game? Or type: {app.prefixed('new')} GAME")
    match = Match(setup.game.name, origin[:_ID_LENGTH])
    if not await _create(request, match, setup, f"new-{origin}") and press:
        raise Hint(f"That button has started its match. For another: {app.prefixed('new')}")
    return await _sit(request, match)


async def offer_games(request: Request, text: str) -> None:
    choices = []
    for game in request.app.games.values():
        press = Press("new", digest(game.name), detail=request.key[:12])
        if request.channel is not None or not game.bots:
            choices.append(press.button(game.title))
        if game.bots:
            choices.append(press._replace(page=_ANY_BOT).button(f"{game.title} against a bot"))
    await request.say(f"{text}\nGames: {', '.join(request.app.games)}", tuple(choices))


async def _offer_bots(request: Request, press: Press, game: Game) -> None:
    pages = enumerate(bot_levels(game), _FIRST_BOT)
    choices = (press._replace(page=page).button(bot.capitalize()) for page, bot in pages)
    await request.say(f"{game.title} against which bot?", tuple(choices))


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
        old = match_of(prefer(ended, lambda each: match_of(each) in here)[0])
    view = await app.client.public_view(*old)
    if request.player not in view.players:
        raise Hint("Only those who played that match can ask for a rematch.")
    if view.status not in ENDED:
        raise Hint("That match is not over yet.")
    await app.store.pin(request.key, old, view.version)
    created = (await app.client.records(*old, limit=1))[0].events[0]
    clock = msgspec.convert(created.get("clock"), TimeControl | None)
    players = [*view.players[1:], view.players[0]]
    setup = Setup(app.games[old.game], players, view.seats, view.options, clock)
    # Named after the old match, so that players who all ask for it end up at one table.
    match = Match(old.game, digest("rematch", *old, length=_ID_LENGTH))
    if not await lookup.views(app, [match]):
        await _create(request, match, setup, "rematch", shared=True)
    await _sit(request, match)


async def _create(
    request: Request, match: Match, setup: Setup, id: str, *, shared: bool = False
) -> bool:
    """False if it had been created before."""
    app = request.app
    seated = [
        each for each in await lookup.my_matches(request) if request.player not in each.awaiting
    ]
    if len(seated) >= MOST_OPEN and match not in map(match_of, seated):
        raise Hint(f"You are in {len(seated)} matches, and the limit is {MOST_OPEN}.")
    if any([await app.club.banned.has(player) for player in setup.players]):
        raise Hint("Someone whom you invite cannot play here.")
    known = bool(await app.store.notes(match))
    # Before the match exists, so that its first record is announced in the right place.
    await app.store.assign_channel(match, request.channel)
    create = invitation(setup.game, setup.players, setup.seats, setup.options, setup.clock)
    reply = await request.send(match, create, id=id)
    if reply.error and shared and reply.error.code == "match_exists":
        return False
    if reply.error and not known:
        await app.store.forget(match, request.channel)
    await request.check(match, reply)
    return not reply.duplicate


async def join(request: Request) -> None:
    if pinned := await request.app.store.pinned(request.key):
        return await _sit(request, pinned[0])
    player = request.player
    game = lookup.game_called(request.app, request.text)
    if request.text and not game and request.named is None:
        request.named = request.text
    if request.press or request.named:
        found = await lookup.candidates(request, onlooker=True)
    else:
        here = await lookup.views(request.app, await lookup.played_here(request))
        lobbies = {match_of(each): each for each in [*here, *await lookup.my_matches(request)]}
        found = [each for each in lobbies.values() if _has_seat_for(each, player)]
        found = [each for each in found if game is None or each.game == game.name]
        if not found:
            raise Hint(
                f"No match is waiting for you. Start one with {request.app.prefixed('new')}."
            )
        found = prefer(found, lambda each: player in each.awaiting)
    match = await one_or_ask(request, found)
    await request.app.store.pin(request.key, match, 0)
    return await _sit(request, match)


def _has_seat_for(match: Listed, player: str) -> bool:
    free = player not in match.players and len(match.players) < match.seats
    return match.status == "lobby" and (free or player in match.awaiting)


async def _sit(request: Request, match: Match) -> None:
    app, user = request.app, request.incoming.sender.id
    # Whoever joins from elsewhere may not see the match's channel, so is told all in private.
    away = (await app.store.notes(match)).get("channel") != request.channel
    if _has_seat_for(await app.client.public_view(*match), request.player):
        await app.store.note(match, f"away:{user}", int(away))
    reply = await app.client.join(*match, request.player, id=request.command_id)
    await request.check(match, reply)
    request.changed(match)
    await request.confirm(match, f"You have a seat in {app.games[match.game].title} #{match.id}.")


async def leave(request: Request) -> None:
    """The one who opened a lobby closes it by leaving."""
    app, match = request.app, await lookup.with_status(request, "lobby")
    await app.store.pin(request.key, match, 0)
    view = await app.client.public_view(*match)
    if view.status == "playing":
        raise Hint(f"The match has started. To give it up: {app.prefixed('resign')}")
    if request.player in view.awaiting:
        raise Refusal("chat", "You have not checked in. The match lapses unless you do.")
    opened = (await app.client.records(*match, limit=1))[0].player == request.player
    await request.check(match, await request.send(match, Abort() if opened else Leave()))
    await request.confirm(match, "The match is called off." if opened else "You have left.")
