"""Commands that only show something."""

from msgspec.structs import replace

from turnlog_chat import choosing
from turnlog_chat.commands.setup import leading_game, option_values, options_of
from turnlog_chat.messages import Outgoing
from turnlog_chat.request import Hint, Request
from turnlog_chat.scenes import Scene

_HISTORY = 10
_LONGEST_HISTORY = 100


async def _public(request: Request) -> Scene:
    scene = await Scene.public(request.desk, await choosing.meant(request, onlooker=True))
    await request.desk.store.note(scene.match)
    return scene


async def board(request: Request) -> None:
    scene = await _public(request)
    shown = await scene.shown(scene.status(), drawn="text" not in request.text.casefold().split())
    await request.answer(replace(shown, buttons=scene.buttons()))


async def hand(request: Request) -> None:
    scene = await Scene.private(request.desk, await choosing.meant(request), request.player)
    if scene.view.seat is None:
        raise Hint("You are not playing in that match.")
    if scene.view.table is None:
        raise Hint(f"Nothing has been dealt. {scene.status()}")
    note = "" if scene.game.hand_view else "\nNobody has a hidden hand in this game."
    drawn = "text" not in request.text.casefold().split()
    await request.answer(await scene.shown(scene.status() + note, drawn=drawn))


async def turn(request: Request) -> None:
    scene = await _public(request)
    await request.answer(Outgoing(text=scene.status(), buttons=scene.buttons()))


async def history(request: Request) -> None:
    scene = await _public(request)
    count = int(request.text) if request.text.isdecimal() else _HISTORY
    count = min(max(count, 1), _LONGEST_HISTORY, scene.view.version)
    records = await request.desk.client.records(*scene.match, scene.view.version - count, count)
    lines = await scene.sentences(records)
    await request.answer(Outgoing(text="\n".join([f"{scene.title}:", *lines])))


async def matches(request: Request) -> None:
    found = await choosing.own(request)
    if not found:
        raise Hint(f"You are in no match. Start one with {request.desk.typed('new')}.")
    await request.say("\n".join(await choosing.described(request.desk, found[:50])))


async def rules(request: Request) -> None:
    desk = request.desk
    playing = {each.game for each in await choosing.candidates(request, onlooker=True)}
    game, _ = leading_game(desk, request.text.split() or list(playing)[: len(playing) == 1])
    options = [f"{name}: {option_values(kind)}" for name, kind in options_of(game).items()]
    lines = [
        game.help,
        "",
        f"To start: {desk.typed('new')} {game.name} [bot] [option=value]",
        *([f"Options: {'; '.join(options)}."] if options else []),
        *([f"Bots: {', '.join(game.bots)}."] if game.bots else []),
    ]
    await request.answer(Outgoing(text="\n".join(lines)))
