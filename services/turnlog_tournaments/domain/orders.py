"""The tie between a tournament and its matches: the conductor follows it, the audit checks it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from turnlog.log import Log, digest, type_of
from turnlog.match import TOURNAMENT_PREFIX, load_game
from turnlog.protocol import AnyView, Create
from turnlog.tournament_messages import (
    Attempt,
    Outcome,
    Round,
    Settings,
    Table,
    Tournament,
    tournament_in,
)

OWN_LABELS = ("tournament", "round", "table", "tournament_commitment")


class Order(NamedTuple):
    round: Round
    table: Table
    attempt: Attempt


def match_id(tournament_id: str, round_number: int, table: int, attempt: int) -> str:
    # Always three numbers, so that no two tournaments can derive the same id.
    return f"{TOURNAMENT_PREFIX}{tournament_id}.{round_number}.{table}.{attempt}"


def orders(tournament: Tournament) -> Iterator[Order]:
    for played in tournament.rounds:
        for table in played.tables:
            for attempt in table.matches:
                yield Order(played, table, attempt)


def creation(view: AnyView, settings: Settings, order: Order) -> Create:
    """The one `create` that an order stands for."""
    own = view.match_id, order.round.number, order.table.number, view.commitment
    return Create(
        players=order.attempt.players,
        check_in=order.attempt.check_in or settings.check_in,
        options=settings.options,
        clock=settings.clock,
        labels=view.labels | dict(zip(OWN_LABELS, map(str, own), strict=True)),
        rules_version=tournament_in(view).game_rules_version or 1,
        keys=order.attempt.keys,
    )


def outcome_of(last_record: bytes) -> Outcome | None:
    """None if this record does not end its match."""
    record = Log([last_record]).record(1)
    if (end := record.event("match_ended")) is None:
        return None
    facts: dict[str, Any] = {
        name: end[name] for name in ("reason", "ranks", "scores", "absent") if name in end
    }
    return msgspec.convert(
        {"match_id": record.match_id, "head": digest(last_record), **facts}, Outcome
    )


def first_move_at(log: Log) -> int | None:
    """When a match's first move was played, if one was."""
    moves = {type_of(move) for move in load_game(log.game).moves}
    records = map(log.record, range(2, len(log.records) + 1))
    return next((record.at for record in records if record.command["type"] in moves), None)
