"""Moves, typed or picked, and resigning. A refusal of a move is private: it may name a card."""

from msgspec.structs import replace

from turnlog import Malformed, Refusal
from turnlog.protocol import Resign, Say
from turnlog_chat import choosing
from turnlog_chat.buttons import Press, owner_tag
from turnlog_chat.choosing import Listed, match_of, narrowed, only
from turnlog_chat.messages import Outgoing
from turnlog_chat.request import Hint, Request
from turnlog_chat.scenes import Scene
from turnlog_chat.store import Match

_MOVED_ON = "The match has moved on since then, so nothing was played."
_MOST_MOVES = 150
_ROUNDING_SECONDS = 1


async def move(request: Request) -> None:
    desk = request.desk
    if not request.text:
        return await play(request)
    if pinned := await desk.store.pinned(request.key):
        match, version = pinned
    else:
        found = narrowed(
            await choosing.candidates(request),
            lambda each: each.status == "playing",
            lambda each: each.to_move == request.player,
        )
        if len(found) > 1:
            found = await readers(request, found) or found
        match, version = await only(request, found, by_button=False), found[0].version
        if await _overtaken(request, match, version):
            raise Hint(_MOVED_ON)
        # If this message comes again, it must not be read against another match or position.
        await desk.store.pin(request.key, match, version)
    reply = await request.send(match, Say(request.text), expect_version=version)
    if reply.error and reply.error.code == "version_conflict":
        raise Hint(_MOVED_ON)
    if reply.error and reply.error.code in ("not_your_turn", "not_started", "match_over", "paused"):
        await request.insist(match, reply)
    await request.insist(match, reply, secret=True)
    return await request.confirm(match, "Played.")


async def _overtaken(request: Request, match: Match, version: int) -> bool:
    """Whether the text was typed before this position arose, while the bot was down. People repeat
    themselves to a silent bot. Later messages are not judged, as two clocks may disagree."""
    sent_at = request.incoming.sent_at
    if sent_at is None or sent_at >= request.desk.started_at:
        return False
    records = await request.desk.client.records(*match, max(0, version - 2), 2)
    # Not a record of the operator's: time given back after an outage changes no position.
    return any(each.player and each.at / 1000 > sent_at + _ROUNDING_SECONDS for each in records)


async def readers(request: Request, found: list[Listed]) -> list[Listed]:
    """The matches that wait for the sender, and whose game takes the text for a move."""
    fitting = []
    for each in found:
        if each.to_move == request.player:
            scene = await Scene.private(request.desk, match_of(each), request.player)
            try:
                if scene.legal:
                    scene.game.parse(request.text, scene.view)
            except Malformed:
                continue
            except Refusal:
                pass
            fitting.append(each)
    return fitting


async def _on_turn(request: Request) -> Scene:
    scene = await Scene.private(request.desk, await choosing.meant(request), request.player)
    if scene.view.seat is None:
        raise Hint("You are not playing in that match.")
    if not scene.legal:
        waiting = scene.view.to_move not in (None, request.player)
        raise Hint("It is not your turn. " * waiting + scene.status())
    await request.desk.store.note(scene.match)
    return scene


async def play(request: Request) -> None:
    scene = await _on_turn(request)
    await request.answer(await scene.menu([scene.status()]))


async def moves(request: Request) -> None:
    scene = await _on_turn(request)
    wanted = request.text.casefold().split()
    if choosing.game_called(request.desk, request.text) is scene.game:
        wanted = []
    listed = [scene.game.notate(each, scene.view) for each in scene.legal]
    listed = [each for each in listed if all(word in each.casefold() for word in wanted)]
    text = f"{scene.title}: {'; '.join(listed[:_MOST_MOVES]) or 'no move has those words.'}"
    if len(listed) > _MOST_MOVES:
        text += f"\n… and {len(listed) - _MOST_MOVES} more. Add a word to list fewer."
    await request.answer(Outgoing(text=text, private=True))


async def pick(request: Request) -> None:
    desk, press, match = request.desk, request.press, await choosing.pressed(request)
    assert press is not None and match is not None
    scene = await Scene.private(desk, match, request.player)
    turn = scene.turn()
    picks = turn.marked(press.detail) if scene.view.version == press.version else None
    if picks is None or not scene.legal:
        stale = "That button is out of date, so nothing was played."
        if scene.legal:
            return await request.answer(replace(await scene.menu([stale]), replaces=True))
        raise Hint(f"{stale} {scene.status()}")
    chosen = turn.move(picks)
    if chosen is None:
        menu = await scene.menu([scene.status()], picks, press.page)
        return await request.answer(replace(menu, replaces=True))
    id = f"pick-{press.version}-{press.detail}"
    reply = await request.send(match, chosen, id=id, expect_version=press.version)
    if reply.error and reply.error.code == "version_conflict":
        raise Hint(_MOVED_ON)
    await request.insist(match, reply, secret=True)
    played = f"Played: {scene.game.notate(chosen, scene.view)}"
    return await request.answer(Outgoing(text=played, private=True, replaces=True))


async def resign(request: Request) -> None:
    desk = request.desk
    if pinned := await desk.store.pinned(request.key):
        match = pinned[0]
    else:
        found = await choosing.candidates(request)
        match = await only(request, narrowed(found, lambda each: each.status == "playing"))
    sure = request.press.detail if request.press else request.text.casefold()
    if sure != "yes":
        scene = await Scene.public(desk, match)
        if scene.view.status != "playing" or request.player not in scene.view.players:
            raise Hint(f"You have nothing to give up. {scene.status()}")
        await desk.store.note(match)
        yes = Press("resign", match.digest, owner=owner_tag(request.player), detail="yes")
        text = f"Give up {scene.title}? If so: {desk.typed('resign')} #{match.id} yes"
        question = Outgoing(text=text, buttons=(yes.button("Yes, resign"),))
        return await request.answer(replace(question, private=bool(request.press)))
    await desk.store.pin(request.key, match, 0)
    await request.insist(match, await request.send(match, Resign()))
    return await request.confirm(match, "You have resigned.", replaces=True)
