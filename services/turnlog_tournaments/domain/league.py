"""What a league needs because all of its matches are open at once."""

from collections.abc import Iterator

from turnlog.protocol import Event, Refusal
from turnlog.tournament_messages import TimeCalled
from turnlog_tournaments.domain import tables
from turnlog_tournaments.domain.state import TournamentState


def deadline(state: TournamentState) -> int | None:
    running = state.rounds and state.in_league and not (state.time_called or state.ending)
    return state.settings.ends or None if running else None


def call_time(state: TournamentState, at: int) -> Iterator[Event]:
    """A table with an open match is settled when that is reported."""
    if (due := deadline(state)) is None or at < due:
        raise Refusal("not_due", "No deadline has passed.")
    yield TimeCalled()
    for played in state.rounds:
        for table in played.tables:
            if table.result is None and not table.live:
                yield from tables.settle(state, played, table)


def forfeit_the_rest(state: TournamentState, player: str) -> Iterator[Event]:
    for played in state.rounds:
        for table in played.tables:
            if table.result is None and player in table.players:
                yield from tables.call_off(table)
                result = tables.walkover(table.players, [player])
                yield from tables.decide(state, played, table, result)
