"""When a deadline is near: the one rule for whatever reminds players."""

from typing import NamedTuple

from turnlog.bus import Reader
from turnlog.protocol import AnyView, Record

LONG_TURN_MS = 10 * 60_000
"""Whoever has less for a turn is taken to be at the board."""
EARLIEST_MS = 12 * 3600_000
"""The longest that a reminder comes before its deadline."""

_RECORDS_AT_ONCE = 8


class Reminder(NamedTuple):
    """Times are in Unix milliseconds. From `due_at` until `deadline`, the deadline is near."""

    players: list[str]
    version: int
    """Of the record that began the turn or the check-in. Pauses, outages and added time leave it
    as it is, so remind each player once for it."""
    due_at: int
    deadline: int


async def next_reminder(reader: Reader, view: AnyView) -> Reminder | None:
    """It is due when a quarter of the time for a long turn, or for any check-in, is left.

    None if no such time is running. Ask again after each new record.
    """
    if view.status == "lobby" and view.awaiting:
        return _for_check_in(view, await reader.records(view.game, view.match_id, 0, view.version))
    if view.to_move is None or view.clock is None or (deadline := view.clock.deadline) is None:
        return None
    turn = await _turn_so_far(reader, view)
    allowed = deadline - turn[0].at - _paused_ms(turn)
    if allowed < LONG_TURN_MS:
        return None
    return _reminder([view.to_move], turn[0], allowed, deadline)


def _reminder(players: list[str], start: Record, allowed: int, deadline: int) -> Reminder:
    return Reminder(players, start.version, deadline - min(allowed // 4, EARLIEST_MS), deadline)


def _for_check_in(view: AnyView, log: list[Record]) -> Reminder | None:
    seconds = (log[0].event("match_created") or {}).get("check_in")
    pauses = sum(bool(r.event("clock_paused")) - bool(r.event("clock_resumed")) for r in log)
    if not seconds or pauses:
        return None
    credited = sum(e["ms"] for r in log for e in r.events if e.get("type") == "time_credited")
    deadline = log[0].at + 1000 * seconds + credited + _paused_ms(log)
    return _reminder(view.awaiting, log[0], 1000 * seconds, deadline)


async def _turn_so_far(reader: Reader, view: AnyView) -> list[Record]:
    """From the record that passed the turn to the player, or from their own last move."""
    count = _RECORDS_AT_ONCE
    while True:
        after = max(view.version - count, 0)
        tail = await reader.records(view.game, view.match_id, after, view.version - after)
        for at in range(len(tail) - 1, 0, -1):
            if tail[at].player == view.to_move or tail[at - 1].to_move != view.to_move:
                return tail[at:]
        if not after:
            return tail
        count *= 4


def _paused_ms(records: list[Record]) -> int:
    # A match that starts from a paused lobby is paused from its first moment.
    total, since = 0, records[0].at
    for record in records:
        if record.event("clock_paused"):
            since = record.at
        if record.event("clock_resumed"):
            total += record.at - since
    return total
