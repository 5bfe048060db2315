"""Starting, joining and leaving matches."""

from turnlog import Game, Refusal
from turnlog.match import TOURNAMENT_PREFIX
from turnlog.members import SEEK_LABEL, has_seat_for
from turnlog.protocol import Abort, Leave
from turnlog.rules import bot_levels, invitation
from turnlog_chat.commands import lookup
from turnlog_chat.commands.lookup import Listed, match_of, one_or_ask, prefer
from turnlog_chat.commands.request import OUT_OF_DATE, Hint, Request
from turnlog_chat.commands.seating import ChatSender, confirm_seat, open_lobby
from turnlog_chat.commands.setup import Setup, read_setup
from turnlog_chat.domain.buttons import Press, digest
from turnlog_chat.store import Match

_ID_LENGTH = 8
_ANY_BOT, _FIRST_BOT = 1, 2
"""The `page` of a button for a new match. 0 leaves the other seats to people."""


async def new(request: Request) -> None:
    app, press = request.app, request.press
    if press:
        game = _game_of(request, press)
        if press.page == _ANY_BOT and len(bot_levels(game)) > 1:
            return await _offer_bots(request, press, game)
        # A button pressed twice by one person starts one match.
        setup, origin = _setup_of(request, press, game), digest(press, request.player, length=26)
    elif request.text or request.incoming.mentioned:
        setup, origin = await read_setup(request), request.key
    else:
        return await offer_games(request, f"Which game? Or type: {app.prefixed('new')} GAME")
    match = Match(setup.game.name, origin[:_ID_LENGTH])
    create = invitation(setup.game, setup.players, setup.seats, setup.options, setup.clock)
    reply = await open_lobby(request, match, create, f"new-{origin}")
    await request.check(match, reply)
    if reply.duplicate and press:
        raise Hint(f"That button has started its match. For another: {app.prefixed('new')}")
    return await _sit(request, match)


def _game_of(request: Request, press: Press) -> Game:
    for game in request.app.games.values():
        if digest(game.name) == press.subject:
            return game
    raise Hint(OUT_OF_DATE)


def _setup_of(request: Request, press: Press, game: Game) -> Setup:
    setup, bots = Setup(game, [request.player]), bot_levels(game)
    if press.page >= _FIRST_BOT + len(bots):
        raise Hint(OUT_OF_DATE)
    for _ in range(game.seats[0] - 1 if press.page else 0):
        setup.add_bot(bots[max(0, press.page - _FIRST_BOT)])
    return setup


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


async def join(request: Request) -> None:
    if pinned := await request.pinned():
        return await _sit(request, pinned)
    player = request.player
    game = lookup.game_called(request.app, request.text)
    if request.text and not game and request.named is None:
        request.named = request.text
    if request.press or request.named:
        found = await lookup.candidates(request, onlooker=True)
    else:
        here = await lookup.views(request.app, await lookup.played_here(request))
        lobbies = {match_of(each): each for each in [*here, *await lookup.my_matches(request)]}
        found = [each for each in lobbies.values() if has_seat_for(each, player)]
        found = [each for each in found if game is None or each.game == game.name]
        if not found:
            raise Hint(
                f"No match is waiting for you. Start one with {request.app.prefixed('new')}."
            )
        found = prefer(found, lambda each: player in each.awaiting)
    match = await one_or_ask(request, found)
    await request.pin(match)
    return await _sit(request, match)


async def _sit(request: Request, match: Match) -> None:
    await request.check(match, await ChatSender(request).join(*match))
    await confirm_seat(request, match)


async def leave(request: Request) -> None:
    """The one who opened a lobby closes it by leaving."""
    await _leave(request, await lookup.with_status(request, "lobby"))


async def cancel(request: Request) -> None:
    """Like `leave`, but of several lobbies it means the sender's own, and first a seek."""
    if pinned := await request.pinned():
        return await _leave(request, pinned)
    found = await lookup.my_matches(request)
    if request.press or request.named or not any(map(_is_seek, found)):
        found = await lookup.candidates(request)
    found = prefer(found, lambda each: each.status == "lobby")
    own = [each for each in found[: lookup.MOST_LISTED] if await _opened(request, match_of(each))]
    return await _leave(request, await one_or_ask(request, prefer(own or found, _is_seek)))


async def decline(request: Request) -> None:
    match = await lookup.stated(request) or await _invited_to(request)
    await request.pin(match)
    await request.check(match, await request.send(match, Leave(decline=True)))
    await request.confirm(match, "You have declined, and the match is called off.")


async def _invited_to(request: Request) -> Match:
    found = [each for each in await lookup.my_matches(request) if request.player in each.awaiting]
    if not found:
        raise Hint("No invitation is waiting for you.")
    return await one_or_ask(request, found)


async def _leave(request: Request, match: Match) -> None:
    app = request.app
    await request.pin(match)
    view, opened = await app.client.public_view(*match), await _opened(request, match)
    if view.status == "playing":
        raise Hint(f"The match has started. To give it up: {app.prefixed('resign')}")
    if view.status == "lobby" and request.player in view.awaiting and not opened:
        way_out = "withdraw" if match.id.startswith(TOURNAMENT_PREFIX) else f"decline #{match.id}"
        raise Refusal("chat", f"You have not checked in. To say no: {app.prefixed(way_out)}")
    await request.check(match, await request.send(match, Abort() if opened else Leave()))
    await request.confirm(match, "The match is called off." if opened else "You have left.")


async def _opened(request: Request, match: Match) -> bool:
    return (await request.app.client.records(*match, limit=1))[0].player == request.player


def _is_seek(match: Listed) -> bool:
    return match.status == "lobby" and SEEK_LABEL in match.labels
