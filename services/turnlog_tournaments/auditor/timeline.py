"""Holds a match's times against the tournament's."""

from collections.abc import Iterable, Iterator

from turnlog import Action, Event, Log
from turnlog.match import duration
from turnlog.tournament_messages import (
    CheckCut,
    CutQuestioned,
    MatchCalledOff,
    MatchOrdered,
    MatchReported,
)
from turnlog_tournaments.auditor.incidents import Incident
from turnlog_tournaments.domain.orders import Order, first_move_at

SLACK_MS = 5000
"""Both logs have Redis's time, but that may step back, as when a replica takes over."""


class Timeline:
    def __init__(self, created: int) -> None:
        self._created = created
        self._ordered: dict[str, int] = {}
        self._reported: dict[str, int] = {}
        self._unmoved: dict[str, int] = {}
        """For each match that a new cut called off unasked: when it was said to have no move."""
        self._questioned = 0

    def note(self, action: Action, events: Iterable[Event], at: int) -> None:
        """Takes each record of the tournament's log in turn."""
        for event in events:
            match event:
                case MatchOrdered(match_id=match_id):
                    self._ordered[match_id] = at
                case MatchReported(outcome):
                    self._reported[outcome.match_id] = at
                case CutQuestioned():
                    self._questioned = at
                case MatchCalledOff(match_id) if isinstance(action, CheckCut):
                    self._unmoved[match_id] = self._questioned

    def faults(self, log: Log) -> Iterator[str]:
        id = log.match_id
        if (early := self._created - log.record(1).at) > SLACK_MS:
            yield f"its times do not fit: it was created {duration(early)} before the tournament"
        if (late := log.record(-1).at - self._reported[id]) > SLACK_MS:
            yield f"its times do not fit: it ended {duration(late)} after it was reported"
        moved = first_move_at(log) if id in self._unmoved else None
        if moved is not None and moved < self._unmoved[id] - SLACK_MS:
            yield "the cut was made again with no ruling asked for, though a move had been played"

    def incidents(self, log: Log) -> Iterator[Incident]:
        """No fault: a backup copies a tournament before its matches, so a restored tournament
        may order one again that it has already."""
        if (early := self._ordered[log.match_id] - log.record(1).at) > SLACK_MS:
            detail = f"it was created {duration(early)} before it was ordered"
            yield Incident(log.match_id, "early", f"{detail}, which only a restore explains")


def overtime(log: Log, order: Order, ends: int) -> Iterator[Incident]:
    """A league's game that counts, though the service was too late to stop it."""
    counts = order.attempt.outcome and order.attempt.outcome.ranks and not order.attempt.called_off
    if counts and order.round.stage != "knockout" and (late := log.record(-1).at - ends) > SLACK_MS:
        yield Incident(log.match_id, "overtime", f"it ended {duration(late)} after the league")
