"""Clocks. They read only the times in records, so a replay repeats them exactly."""

from collections.abc import Sequence

from turnlog.log import Span
from turnlog.protocol import (
    ClockPaused,
    ClockPressed,
    ClockResumed,
    ClockView,
    Event,
    Malformed,
    TimeAdded,
    TimeControl,
    TimeCredited,
)

CLOCK_EVENTS = (ClockPressed, ClockPaused, ClockResumed, TimeAdded, TimeCredited)


def check_time_control(control: TimeControl) -> None:
    if (control.seconds is None) == (control.move_seconds is None):
        raise Malformed("`clock` takes either `seconds` (with `increment`) or `move_seconds`.")
    if control.increment and control.move_seconds:
        raise Malformed("`clock.increment` goes with `seconds`, not with `move_seconds`.")
    if control.max_seconds and not control.increment:
        raise Malformed("A clock's cap (`max_seconds`) needs an increment.")
    if control.max_seconds and control.max_seconds < (control.seconds or 0):
        raise Malformed("A clock's cap (`max_seconds`) is below the time that it starts with.")


class Clock:
    """Each seat's time as it stood at `since`. The caller says whose is running."""

    __slots__ = ("control", "paused", "remaining", "since")

    def __init__(self, control: TimeControl, seats: int, at: int) -> None:
        self.control = control
        self.remaining = [1000 * (control.seconds or control.move_seconds or 0)] * seats
        self.since = at
        self.paused = False

    def deadline(self, running: int) -> int | None:
        return None if self.paused else self.since + self.remaining[running]

    def press(self, seat: int, at: int) -> ClockPressed:
        if self.control.move_seconds:
            return ClockPressed(seat, 1000 * self.control.move_seconds)
        left = self.remaining[seat] - (at - self.since)
        gain = 1000 * self.control.increment
        if self.control.max_seconds:
            # What the arbiter added may lie above the cap, and is not taken away.
            gain = min(gain, max(0, 1000 * self.control.max_seconds - left))
        return ClockPressed(seat, left + gain)

    def unpaid(self, outages: Sequence[Span], at: int) -> list[Span]:
        """The parts of the outages in which this clock ran, in order and without overlap."""
        spans: list[Span] = []
        paid = at if self.paused else self.since
        for start, end in sorted(outages):
            start, end = max(start, paid), min(end, at)
            if start < end:
                spans.append((start, end))
                paid = end
        return spans

    def charge(self, running: int | None, at: int) -> None:
        if running is not None and not self.paused:
            self.remaining[running] -= at - self.since
        self.since = at

    def apply(self, event: Event, running: int | None, at: int) -> None:
        if isinstance(event, ClockPressed):
            # It follows the move's own events, when `running` is already the next seat.
            self.remaining[event.seat], self.since = event.remaining_ms, at
            return
        self.charge(running, at)
        if isinstance(event, TimeAdded | TimeCredited):
            self.remaining[event.seat or 0] += event.ms
        else:
            self.paused = isinstance(event, ClockPaused)

    def view(self, running: int | None) -> ClockView:
        deadline = None if running is None else self.deadline(running)
        return ClockView([max(0, ms) for ms in self.remaining], self.since, self.paused, deadline)
