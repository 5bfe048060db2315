"""Moves, and the ways in which a player or a match comes to an end."""

from collections.abc import Iterator
from typing import Any

from turnlog.match.state import MatchState
from turnlog.protocol import Action, Event, IllegalMove, MatchEnded, PlayerRetired, Refusal
from turnlog.rules import Rules


def require_started(match: MatchState) -> None:
    if match.status == "lobby":
        raise Refusal("not_started", "The match has not started yet.")
    if match.status != "playing":
        raise Refusal("match_over", "The match is over.")


def seat_of(match: MatchState, player: str | None) -> int:
    """The seat of someone who is still playing."""
    require_started(match)
    if player is None:
        raise Refusal("not_a_player", "This command needs a `player`.")
    if player not in match.players:
        raise Refusal("not_a_player", f"{player} is not playing in this match.")
    seat = match.players.index(player)
    if seat in match.retired:
        raise Refusal("not_a_player", f"{player} is out of this match.")
    return seat


def require_turn(match: MatchState, player: str | None) -> None:
    if player is None or player != match.to_move:
        seat_of(match, player)
        raise Refusal("not_your_turn", f"It is {match.to_move}'s turn.")


def require_time(match: MatchState, at: int) -> None:
    deadline = match.deadline
    if deadline is not None and at >= deadline:
        raise Refusal("out_of_time", "The time has run out.")


def move(match: MatchState, player: str | None, action: Action, at: int) -> Iterator[Event]:
    require_turn(match, player)
    table, clock = match.table, match.clock
    seat = table.to_move
    if clock:
        if clock.paused:
            raise Refusal("paused", "The match is paused.")
        require_time(match, at)
    try:
        yield from match.rules.decide(table, match.hidden, seat, action)
    except IllegalMove as refusal:
        if refusal.seat is None:
            raise
        name = match.players[refusal.seat]
        raise IllegalMove(refusal.message.replace("{player}", name)) from None
    if clock:
        yield clock.press(seat, at)
    if table.to_move is None:
        yield ending(match, "completed", ranks_of(match.rules, match.table, match.retired))


def retire(match: MatchState, seat: int, reason: str) -> Iterator[Event]:
    yield PlayerRetired(seat, match.players[seat], reason)
    if len(match.players) - len(match.retired) < 2 or match.rules.retire is None:
        yield ending(match, reason, ranks_of(match.rules, match.table, match.retired))
        return
    yield from match.rules.retire(match.table, match.hidden, seat)
    if match.table.to_move is None:
        yield ending(match, "completed", ranks_of(match.rules, match.table, match.retired))


def ending(match: MatchState, reason: str, ranks: list[int]) -> MatchEnded:
    """With no ranks, the match is aborted."""
    assert match.secret is not None
    return MatchEnded(
        players=list(match.players),
        scores=list(match.table.scores) if match.table else [0] * len(match.players),
        ranks=ranks,
        winners=[match.players[seat] for seat, rank in enumerate(ranks) if rank == 1],
        reason=reason,
        labels=match.created.labels,
        secret=match.secret.secret,
        deal=match.secret.deal,
        absent=match.awaiting if reason == "no_show" else [],
    )


def ranks_of(rules: Rules[Any, Any], table: Any, retired: list[int]) -> list[int]:
    """Those who played on come first, then the retired: the earlier out, the lower."""
    places = rules.ranks(table) if rules.ranks else [-score for score in table.scores]
    keys = [
        (1, -retired.index(seat)) if seat in retired else (0, place)
        for seat, place in enumerate(places)
    ]
    return [1 + sum(other < key for other in keys) for key in keys]
