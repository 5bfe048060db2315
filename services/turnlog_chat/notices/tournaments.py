"""Tells the channels that follow a tournament of its pairings, standings and rulings."""

from contextlib import suppress

import msgspec

from turnlog.protocol import ENDED, TOURNAMENTS, AnyView
from turnlog_chat.app import App
from turnlog_chat.domain.messages import Outgoing
from turnlog_chat.domain.platform import Unreachable
from turnlog_chat.presenters.tournament import TournamentPresenter
from turnlog_chat.store import Match

_FOLLOWED_IN = "in:"


class Told(msgspec.Struct, array_like=True):
    """How much of a tournament a channel has heard."""

    paired: int
    finished: int
    rulings: int
    over: bool


def _progress(presenter: TournamentPresenter) -> Told:
    rounds, rulings = presenter.tournament.rounds, presenter.tournament.rulings
    finished = sum(each.finished for each in rounds)
    return Told(len(rounds), finished, len(rulings), presenter.view.status in ENDED)


async def follow_in(app: App, presenter: TournamentPresenter, channel: str) -> None:
    """From now on the channel hears of each round."""
    if _FOLLOWED_IN + channel not in await app.store.notes(presenter.match):
        await _mark(app, presenter, channel)


async def _mark(app: App, presenter: TournamentPresenter, channel: str) -> None:
    told = msgspec.json.encode(_progress(presenter)).decode()
    await app.store.note(presenter.match, _FOLLOWED_IN + channel, told)


async def followers(app: App, view: AnyView) -> list[str]:
    """The channels. Its players hear of their own matches as of any other."""
    notes = await app.store.notes(Match(TOURNAMENTS, view.match_id))
    return [name.removeprefix(_FOLLOWED_IN) for name in notes if name.startswith(_FOLLOWED_IN)]


async def notify_follower(app: App, presenter: TournamentPresenter, channel: str) -> None:
    notes = await app.store.notes(presenter.match)
    told = msgspec.json.decode(notes[_FOLLOWED_IN + channel], type=Told)
    now, tournament = _progress(presenter), presenter.tournament
    news = tournament.rulings[told.rulings :]
    rulings = (f"{ruling.detail}. Reason: {ruling.reason}" for ruling in news)
    parts = [f"{presenter.title}, a ruling: {presenter.names.within(each)}" for each in rulings]
    if now.finished > told.finished or now.over > told.over:
        parts.append(presenter.standings())
    if now.over > told.over:
        parts.append(presenter.status())
    elif now.paired > told.paired or any(ruling.kind == "recut" for ruling in news):
        parts.append(presenter.current())
    if parts:
        with suppress(Unreachable):
            await app.send(channel, Outgoing(text="\n\n".join(parts), buttons=presenter.buttons()))
    if told != now:
        await _mark(app, presenter, channel)
