"""Tells a match's channel and its players what they have not yet been told.

Each audience has its own mark, moved only once the platform has the message. So a notice is never
lost, and comes twice only if the bot dies between the two.
"""

from contextlib import suppress

from msgspec.structs import replace

from turnlog.match import duration
from turnlog.protocol import ENDED, AnyView
from turnlog_chat.app import App
from turnlog_chat.domain.messages import Outgoing
from turnlog_chat.domain.platform import Unreachable
from turnlog_chat.notices.ratings import rating_lines
from turnlog_chat.presenters.match import MatchPresenter
from turnlog_chat.store import Match

_MOST_RECORDS = 30


async def notify_channel(app: App, view: AnyView) -> None:
    match = Match(view.game, view.match_id)
    notes = await app.store.notes(match)
    told = int(notes.get("told", 0))
    if notes.get("channel") and told != view.version:
        presenter = await MatchPresenter.of(app, view)
        try:
            await app.send(notes["channel"], await _announcement(presenter, told))
        except Unreachable:
            await app.store.note(match, "unheard", view.version)
        await app.store.note(match, "told", view.version)


async def _news(presenter: MatchPresenter, told: int) -> list[str]:
    app, version = presenter.app, presenter.view.version
    after = max(min(told, version - 1), version - _MOST_RECORDS)
    records = await app.client.records(*presenter.match, after, version - after)
    for record in records:
        # The status line says how it ended.
        record.events = [e for e in record.events if e.get("type") != "match_ended"]
    skipped = [f"(For earlier turns: {app.prefixed('history')} 100)"] if after > told else []
    lines = [*skipped, *await presenter.sentences(records)]
    created = records[0].event("match_created") if records else None
    if created and presenter.view.status == "lobby" and presenter.view.awaiting:
        lines.append(f"The time to check in is {duration(1000 * created['check_in'])}.")
    return lines


async def _report(presenter: MatchPresenter, told: int) -> list[str]:
    return [*await _news(presenter, told), presenter.status(), *await rating_lines(presenter)]


async def _announcement(presenter: MatchPresenter, told: int) -> Outgoing:
    app, view = presenter.app, presenter.view
    text = "\n".join([*await _report(presenter, told), *presenter.how_to_join()])
    if view.status in ENDED:
        message = presenter.with_replay(await presenter.shown(text))
    else:
        message = Outgoing(text=text, picture=await presenter.picture())
    due = view.awaiting if view.status == "lobby" else [view.to_move]
    return replace(message, pings=app.people(due, presenter.names), buttons=presenter.buttons())


async def notify_player(app: App, view: AnyView, player: str, channel_stuck: bool) -> None:
    match, user = Match(view.game, view.match_id), app.user(player)
    assert user is not None
    notes, mark = await app.store.notes(match), f"told:{user}"
    told = int(notes.get(mark, 0))
    # When the bot may not write in the channel, the players hear all in private instead.
    absent = notes.get("unheard") == str(view.version) or notes.get(f"away:{user}") == "1"
    channel = None if absent else notes.get("channel") or None
    if channel is None:
        due = player == view.to_move or view.status in ENDED or not told
    elif channel_stuck:
        due = player == view.to_move or player in view.awaiting
    else:
        due = player == view.to_move and not app.platform.ephemeral
    if told == view.version or not due or await app.club.banned.has(player):
        return
    presenter = public = await MatchPresenter.of(app, view)
    if player == view.to_move:
        presenter = await MatchPresenter.private(app, match, player)
        if presenter.view.version != view.version:
            return  # The record that overtook this one brings its own notice.
    lines = await _report(presenter, told)
    if presenter.legal:
        message = await presenter.menu(lines)
    else:
        message = await presenter.shown("\n".join([*lines, *presenter.how_to_join()]))
        message = replace(presenter.with_replay(message), buttons=presenter.buttons())
    try:
        await app.delivery.to_user(user, message)
    except Unreachable as error:
        text = app.out_of_reach(public.names(player), error)
        await _ping_in_public(public, player, user, notes, channel, text)
    await app.store.note(match, mark, view.version)


async def _ping_in_public(
    presenter: MatchPresenter,
    player: str,
    user: str,
    notes: dict[str, str],
    channel: str | None,
    text: str,
) -> None:
    """Says in public that a private notice did not arrive. `presenter` is the public one."""
    app = presenter.app
    with suppress(Unreachable):
        if channel is None:
            if seen_in := await app.store.last_channel(user):
                lines = [presenter.status(), *presenter.how_to_join(), text]
                pings = app.people([player], presenter.names)
                notice = Outgoing(pings=pings, text="\n".join(lines), buttons=presenter.buttons())
                await app.send(seen_in, notice)
        elif f"warned:{user}" not in notes:
            await app.send(channel, Outgoing(text=text))
            await app.store.note(presenter.match, f"warned:{user}", 1)
