"""What only the operator, or the worker in its name, may do to a match."""

from collections.abc import Iterator

from turnlog.match import lobby, play
from turnlog.match.state import MatchState
from turnlog.protocol import (
    AddTime,
    ClockPaused,
    ClockResumed,
    EndCheckIn,
    Event,
    Forfeit,
    Outage,
    Pause,
    Refusal,
    Resume,
    TimeAdded,
    TimeCredited,
    Timeout,
)

ArbiterAction = Forfeit | Pause | Resume | AddTime | EndCheckIn | Timeout | Outage


def decide(match: MatchState, action: ArbiterAction, at: int) -> Iterator[Event]:
    match action:
        case Forfeit(who) if lobby.can_start_without(match, who):
            yield from lobby.forfeit(match, who)
        case EndCheckIn():
            if match.status != "lobby" or not match.awaiting:
                raise Refusal("not_due", "Nobody is left to check in.")
            yield play.ending(match, "no_show", [])
        case Forfeit(who):
            yield from play.retire(match, play.seat_of(match, who), "forfeit")
        case Timeout():
            yield from _time_out(match, at)
        case Outage(spans):
            clock = match.active_clock
            owed = sum(end - start for start, end in clock.unpaid(spans, at)) if clock else 0
            if not owed:
                raise Refusal("not_due", "No clock ran during that outage.")
            yield TimeCredited(match.running, owed)
        case _:
            yield _set_clock(match, action)


def _time_out(match: MatchState, at: int) -> Iterator[Event]:
    deadline = match.deadline
    if deadline is None or at < deadline:
        raise Refusal("not_due", "No deadline has passed.")
    if match.running is not None:
        yield from play.retire(match, match.running, "timeout")
    else:
        yield play.ending(match, "no_show" if match.awaiting else "expired", [])


def _set_clock(match: MatchState, action: Pause | Resume | AddTime) -> Event:
    clock = match.active_clock
    if clock is None or isinstance(action, AddTime):
        play.require_started(match)
    if clock is None:
        raise Refusal("no_clock", "This match has no clock.")
    if isinstance(action, AddTime):
        return TimeAdded(play.seat_of(match, action.who), 1000 * action.seconds)
    if isinstance(action, Pause):
        if clock.paused:
            raise Refusal("paused", "The match is paused already.")
        return ClockPaused()
    if not clock.paused:
        raise Refusal("not_paused", "The match is not paused.")
    return ClockResumed()
