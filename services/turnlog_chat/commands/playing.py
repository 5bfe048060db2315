"""Moves, typed or picked, and resigning. A refusal of a move is private: it may name a card."""

from msgspec.structs import replace

from turnlog import Malformed, Refusal
from turnlog.protocol import Resign, Say
from turnlog_chat.commands import lookup, queries
from turnlog_chat.commands.lookup import Listed, match_of, one_or_ask, prefer
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.domain.buttons import Press, owner_tag
from turnlog_chat.domain.messages import Outgoing
from turnlog_chat.presenters.match import MatchPresenter
from turnlog_chat.store import Match

_MOVED_ON = "The match has moved on since then, so nothing was played."
_MOST_MOVES = 150
_ROUNDING_SECONDS = 1


async def move(request: Request) -> None:
    app = request.app
    if not request.text:
        return await play(request)
    if pinned := await app.store.pinned(request.key):
        match, version = pinned
    else:
        found = prefer(
            await lookup.candidates(request),
            lambda each: each.status == "playing",
            lambda each: each.to_move == request.player,
        )
        if len(found) > 1:
            found = await parsed_by(request, found) or found
        match, version = await one_or_ask(request, found, by_button=False), found[0].version
        if await _overtaken(request, match, version):
            raise Hint(_MOVED_ON)
        await request.pin(match, version)
    reply = await request.send(match, Say(request.text), expect_version=version)
    if reply.error and reply.error.code == "version_conflict":
        raise Hint(_MOVED_ON)
    if reply.error and reply.error.code in ("not_your_turn", "not_started", "match_over", "paused"):
        await request.check(match, reply)
    await request.check(match, reply, secret=True)
    return await request.confirm(match, "Played.")


async def _overtaken(request: Request, match: Match, version: int) -> bool:
    """Whether the text was typed before this position arose, while the bot was down. People repeat
    themselves to a silent bot. Later messages are not judged, as two clocks may disagree."""
    sent_at = request.incoming.sent_at
    if sent_at is None or sent_at >= request.app.started_at:
        return False
    records = await request.app.client.records(*match, max(0, version - 2), 2)
    # Not a record of the operator's: time given back after an outage changes no position.
    return any(each.player and each.at / 1000 > sent_at + _ROUNDING_SECONDS for each in records)


async def parsed_by(request: Request, found: list[Listed]) -> list[Listed]:
    """The matches that wait for the sender, and whose game takes the text for a move."""
    parsed = []
    for each in found:
        if each.to_move == request.player:
            presenter = await MatchPresenter.private(request.app, match_of(each), request.player)
            try:
                if presenter.legal:
                    presenter.game.parse(request.text, presenter.view)
            except Malformed:
                continue
            except Refusal:
                pass
            parsed.append(each)
    return parsed


async def _on_turn(request: Request) -> MatchPresenter:
    presenter = await queries.own_seat(request)
    if not presenter.legal:
        waiting = presenter.view.to_move not in (None, request.player)
        raise Hint("It is not your turn. " * waiting + presenter.status())
    await request.app.store.register(presenter.match)
    return presenter


async def play(request: Request) -> None:
    presenter = await _on_turn(request)
    await request.answer(await presenter.menu([presenter.status()]))


async def moves(request: Request) -> None:
    presenter = await _on_turn(request)
    wanted = request.text.casefold().split()
    if lookup.game_called(request.app, request.text) is presenter.game:
        wanted = []
    listed = [presenter.game.notate(each, presenter.view) for each in presenter.legal]
    listed = [each for each in listed if all(word in each.casefold() for word in wanted)]
    text = f"{presenter.title}: {'; '.join(listed[:_MOST_MOVES]) or 'no move has those words.'}"
    if len(listed) > _MOST_MOVES:
        text += f"\n… and {len(listed) - _MOST_MOVES} more. Add a word to list fewer."
    await request.answer(Outgoing(text=text, private=True))


async def pick(request: Request) -> None:
    app, press, match = request.app, request.press, await lookup.pressed(request)
    assert press is not None and match is not None
    presenter = await MatchPresenter.private(app, match, request.player)
    turn = presenter.turn()
    picks = turn.marked(press.detail) if presenter.view.version == press.version else None
    if picks is None or not presenter.legal:
        stale = "That button is out of date, so nothing was played."
        if presenter.legal:
            return await request.answer(replace(await presenter.menu([stale]), replaces=True))
        raise Hint(f"{stale} {presenter.status()}")
    chosen = turn.move(picks)
    if chosen is None:
        menu = await presenter.menu([presenter.status()], picks, press.page)
        return await request.answer(replace(menu, replaces=True))
    id = f"pick-{press.version}-{press.detail}"
    reply = await request.send(match, chosen, id=id, expect_version=press.version)
    if reply.error and reply.error.code == "version_conflict":
        raise Hint(_MOVED_ON)
    await request.check(match, reply, secret=True)
    played = f"Played: {presenter.game.notate(chosen, presenter.view)}"
    return await request.answer(Outgoing(text=played, private=True, replaces=True))


async def resign(request: Request) -> None:
    app, match = request.app, await lookup.with_status(request, "playing")
    sure = request.press.detail if request.press else request.text.casefold()
    if sure != "yes":
        presenter = await MatchPresenter.public(app, match)
        if presenter.view.status != "playing" or request.player not in presenter.view.players:
            raise Hint(f"You have nothing to give up. {presenter.status()}")
        await app.store.register(match)
        yes = Press("resign", match.digest, owner=owner_tag(request.player), detail="yes")
        text = f"Give up {presenter.title}? If so: {app.prefixed('resign')} #{match.id} yes"
        question = Outgoing(text=text, buttons=(yes.button("Yes, resign"),))
        return await request.answer(replace(question, private=bool(request.press)))
    await request.pin(match)
    await request.check(match, await request.send(match, Resign()))
    return await request.confirm(match, "You have resigned.", replaces=True)
