"""A match's history, as a bot is given it."""

from collections.abc import Iterable

from turnlog.log import events_in, read_line
from turnlog.match.decider import MatchHandler
from turnlog.protocol import Event


def history_in(handler: MatchHandler, records: Iterable[bytes]) -> list[Event]:
    """The game's own events in these records. Those of the lobby and the clock are left out."""
    events = (event for record in records for event in events_in(handler, read_line(record)))
    return [event for event in events if type(event) in handler.game.events]
