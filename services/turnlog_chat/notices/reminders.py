"""Warns a player, once, that their clock or their time to check in is running out."""

from contextlib import suppress

from msgspec.structs import replace

from turnlog.match import duration
from turnlog.protocol import AnyView
from turnlog.reminders import Reminder
from turnlog.runtime import now_ms
from turnlog_chat.app import App
from turnlog_chat.domain.messages import Outgoing
from turnlog_chat.domain.platform import Unreachable
from turnlog_chat.presenters.match import MatchPresenter
from turnlog_chat.store import Match


async def remind(app: App, view: AnyView, reminder: Reminder, player: str) -> None:
    match, user = Match(view.game, view.match_id), app.user(player)
    assert user is not None
    notes, mark = await app.store.notes(match), f"reminded:{user}"
    left = reminder.deadline - now_ms()
    if notes.get(mark) == str(reminder.version) or left <= 0 or await app.club.banned.has(player):
        return
    presenter = await MatchPresenter.of(app, view)
    deed = "check in" if view.status == "lobby" else "move"
    text = f"Reminder: {presenter.names(player)} has {duration(left)} left to {deed}"
    how = presenter.how_to_join() or [f"To move: {app.prefixed('play')} #{match.id}"]
    lines = [f"{text} in {presenter.title}.", *how]
    message = Outgoing(text="\n".join(lines), buttons=presenter.buttons())
    try:
        await app.delivery.to_user(user, message)
    except Unreachable:
        if channel := notes.get("channel") or await app.store.last_channel(user):
            with suppress(Unreachable):
                pings = app.people([player], presenter.names)
                await app.send(channel, replace(message, pings=pings))
    await app.store.note(match, mark, reminder.version)
