"""Commands that only show something."""

from msgspec.structs import replace

from turnlog.rules import option_types, option_values
from turnlog_chat.commands import lookup
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.commands.setup import leading_game
from turnlog_chat.domain.messages import Outgoing
from turnlog_chat.presenters.match import MatchPresenter

_HISTORY = 10
_LONGEST_HISTORY = 100


async def _public(request: Request) -> MatchPresenter:
    match = await lookup.best_guess(request, onlooker=True)
    presenter = await MatchPresenter.public(request.app, match)
    await request.app.store.register(match)
    return presenter


async def own_seat(request: Request) -> MatchPresenter:
    match = await lookup.best_guess(request)
    presenter = await MatchPresenter.private(request.app, match, request.player)
    if presenter.view.seat is None:
        raise Hint("You are not playing in that match.")
    return presenter


def _wants_picture(request: Request) -> bool:
    return "text" not in request.text.casefold().split()


async def board(request: Request) -> None:
    presenter = await _public(request)
    shown = await presenter.shown(presenter.status(), drawn=_wants_picture(request))
    await request.answer(replace(shown, buttons=presenter.buttons()))


async def hand(request: Request) -> None:
    presenter = await own_seat(request)
    if presenter.view.table is None:
        raise Hint(f"Nothing has been dealt. {presenter.status()}")
    note = "" if presenter.game.hand_view else "\nNobody has a hidden hand in this game."
    await request.answer(
        await presenter.shown(presenter.status() + note, drawn=_wants_picture(request))
    )


async def turn(request: Request) -> None:
    presenter = await _public(request)
    await request.answer(Outgoing(text=presenter.status(), buttons=presenter.buttons()))


async def history(request: Request) -> None:
    presenter = await _public(request)
    count = int(request.text) if request.text.isdecimal() else _HISTORY
    version = presenter.view.version
    count = min(max(count, 1), _LONGEST_HISTORY, version)
    records = await request.app.client.records(*presenter.match, version - count, count)
    lines = await presenter.sentences(records)
    await request.answer(Outgoing(text="\n".join([f"{presenter.title}:", *lines])))


async def matches(request: Request) -> None:
    found = await lookup.my_matches(request)
    if not found:
        raise lookup.in_no_match(request.app)
    await request.say("\n".join(await lookup.described(request.app, found[:50], in_full=True)))


async def rules(request: Request) -> None:
    app = request.app
    playing = {each.game for each in await lookup.candidates(request, onlooker=True)}
    game, _ = leading_game(app, request.text.split() or list(playing)[: len(playing) == 1])
    options = [f"{name}: {option_values(kind)}" for name, kind in option_types(game).items()]
    lines = [
        game.help,
        "",
        f"To start: {app.prefixed('new')} {game.name} [bot] [option=value]",
        *([f"Options: {'; '.join(options)}."] if options else []),
        *([f"Bots: {', '.join(game.bots)}."] if game.bots else []),
    ]
    await request.answer(Outgoing(text="\n".join(lines)))
