"""The change in ratings, for the notice of a result. The notice does not depend on it."""

import asyncio
import time
from contextlib import suppress

from turnlog import Unavailable
from turnlog.rules import is_bot
from turnlog_chat.presenters import ratings
from turnlog_chat.presenters.match import MatchPresenter

WAIT_SECONDS = 0.75
"""For history to catch up, counted from a match's end: so once, however many are told."""

_SHORTEST_WAIT_SECONDS = 0.25
_POLL_SECONDS = 0.05


async def rating_lines(presenter: MatchPresenter) -> list[str]:
    """No line if the match is open or unrated, or if history is behind or down."""
    view, app, match = presenter.view, presenter.app, presenter.match
    if not view.ranks or any(map(is_bot, view.players)):
        return []
    (last,) = await app.client.records(*match, view.version - 1, 1)
    left = min(last.at / 1000 - time.time(), 0) + WAIT_SECONDS
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(max(left, _SHORTEST_WAIT_SECONDS)):
            while not (points := await app.history.rating_changes(*match)):
                if (result := await app.history.result(*match)) and not result.rated:
                    return []
                await asyncio.sleep(_POLL_SECONDS)
        return [ratings.changes(points, presenter.names)]
    return []
