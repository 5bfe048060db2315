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
from turnlog_chat.presenters.match import MatchPresenter

_MOST_RECORDS = 30


async def notify_match(app: App, view: AnyView) -> None:
    presenter = MatchPresenter(app, view, await app.names(view.players))
    notes = await app.store.notes(presenter.match)
    channel = notes.get("channel") or None
    told = int(notes.get("told", 0))
    if channel and told != view.version:
        try:
            await app.send(channel, await _announcement(presenter, told))
        except Unreachable:
            await app.store.note(presenter.match, "unheard", view.version)
            notes["unheard"] = str(view.version)
        await app.store.note(presenter.match, "told", view.version)
    # When the bot may not write in the channel, the players hear all in private instead.
    if notes.get("unheard") == str(view.version):
        channel = None
    failure = None
    for player in view.players:
        if user := app.user(player):
            present = channel is not None and notes.get(f"away:{user}") != "1"
            try:
                await _notify_player(presenter, player, user, notes, channel if present else None)
            except Exception as error:
                failure = error  # The others need not wait for this one.
    if failure:
        raise failure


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


async def _announcement(presenter: MatchPresenter, told: int) -> Outgoing:
    app, view = presenter.app, presenter.view
    text = "\n".join([*await _news(presenter, told), presenter.status(), *presenter.how_to_join()])
    if view.status in ENDED:
        message = await presenter.shown(text)
    else:
        message = Outgoing(text=text, picture=await presenter.picture())
    due = view.awaiting if view.status == "lobby" else [view.to_move]
    return replace(message, pings=app.people(due, presenter.names), buttons=presenter.buttons())


async def _notify_player(
    public: MatchPresenter, player: str, user: str, notes: dict[str, str], channel: str | None
) -> None:
    """`channel` is where the player has heard the news already, if anywhere."""
    app, view, match = public.app, public.view, public.match
    mark = f"told:{user}"
    told = int(notes.get(mark, 0))
    if told == view.version or not _is_due(public, player, told, channel is not None):
        return
    presenter = public
    if player == view.to_move:
        presenter = await MatchPresenter.private(app, match, player)
        if presenter.view.version != view.version:
            return  # The record that overtook this one brings its own notice.
    lines = [*await _news(presenter, told), presenter.status()]
    if presenter.legal:
        message = await presenter.menu(lines)
    else:
        message = await presenter.shown("\n".join([*lines, *presenter.how_to_join()]))
        message = replace(message, buttons=presenter.buttons())
    try:
        await app.send_private(user, message)
    except Unreachable:
        await _ping_in_public(public, player, user, notes, channel)
    await app.store.note(match, mark, view.version)


def _is_due(presenter: MatchPresenter, player: str, told: int, heard: bool) -> bool:
    view = presenter.view
    if heard:
        return player == view.to_move and not presenter.app.platform.ephemeral
    return player == view.to_move or view.status in ENDED or not told


async def _ping_in_public(
    presenter: MatchPresenter, player: str, user: str, notes: dict[str, str], channel: str | None
) -> None:
    """Says in public that a private notice did not arrive. `presenter` is the public one."""
    app = presenter.app
    text = app.out_of_reach(presenter.names(player))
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
