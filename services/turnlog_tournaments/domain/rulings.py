"""What an arbiter may do. Each ruling is a new event with a reason; nothing is edited."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from turnlog.protocol import Event, Malformed, Refusal, check_name, check_slug
from turnlog.tournament_messages import (
    Forfeit,
    PlayerForfeited,
    Rematch,
    Reseat,
    Result,
    Round,
    Ruling,
    RulingMade,
    SetResult,
    Table,
)
from turnlog_tournaments.domain import knockout, tables
from turnlog_tournaments.domain.knockout import Seating
from turnlog_tournaments.domain.state import TournamentState

MAX_ATTEMPTS = 50


def set_result(state: TournamentState, action: SetResult) -> Iterator[Event]:
    played, table = _find(state, action.match)
    seats = len(table.players)
    if {len(action.scores), len(action.ranks)} - {0} != {seats}:
        order = _names(state, table.players, ", ")
        raise Malformed(f"Give {seats} `scores`, {seats} `ranks` or both, for: {order}.")
    if not all(1 <= rank <= seats for rank in action.ranks):
        raise Malformed(f"A rank at this table is from 1 to {seats}.")
    places = action.ranks or [-score for score in action.scores]
    # A first result is that of the players who played on. Overruling one also lifts its forfeits.
    gone = () if table.result else table.forfeited
    result = tables.result_of("ruling", table.players, places, action.scores, gone)
    scores = [f" with {score}" for score in action.scores] or [""] * seats
    detail = "the result is set: " + ", ".join(
        f"{state.entrants[player].name} ranks {rank}{score}"
        for player, rank, score in zip(table.players, result.ranks, scores, strict=True)
    )
    ruling = Ruling("result", [table.match_id], detail, action.reason)
    yield from _overrule(state, played, table, result, ruling)


def forfeit(state: TournamentState, action: Forfeit) -> Iterator[Event]:
    played, table = _find(state, action.match)
    check_name("who", action.who)
    if action.who not in table.players or action.who in table.forfeited:
        raise Refusal("not_a_player", f"{action.who} is not playing in {table.match_id}.")
    detail = f"{state.entrants[action.who].name} forfeits"
    ruling = Ruling("forfeit", [table.match_id], detail, action.reason)
    gone, before = [*table.forfeited, action.who], table.result
    if len(table.players) - len(gone) < 2:
        yield from _overrule(state, played, table, tables.walkover(table.players, gone), ruling)
    elif before:
        result = tables.result_of("ruling", table.players, before.ranks, before.scores, gone)
        yield from _overrule(state, played, table, result, ruling)
    else:
        yield RulingMade(ruling)
        yield PlayerForfeited(played.number, table.number, action.who)


def _overrule(
    state: TournamentState, played: Round, table: Table, result: Result, ruling: Ruling
) -> Iterator[Event]:
    changed = _knock_on(state, played, table, result)
    current = state.rounds[-1]
    also = [current.tables[number - 1].match_id for number in changed]
    yield RulingMade(replace(ruling, match_ids=ruling.match_ids + also))
    if table.live:
        yield from tables.call_off(table)
    yield from tables.decide(state, played, table, result)
    yield from tables.seat(state, current, changed)


def _knock_on(
    state: TournamentState, played: Round, table: Table, result: Result
) -> dict[int, Seating]:
    """The current tables that change when an earlier knockout result does."""
    settings, seeds, current = state.settings, state.bracket_seeds, state.rounds[-1]
    if played.stage != "knockout" or played is current:
        return {}
    through = knockout.advancing(settings, seeds, played, table.players, result)
    overruled = replace(table, advancing=through, forfeited=result.forfeited)
    after = replace(played, tables=[overruled if t is table else t for t in played.tables])
    old, new = (knockout.tables(settings, seeds, each) for each in (played, after))
    if old == new:
        return {}
    if played.number + 1 == current.number and len(old) == len(new):
        changed = {n: new[n - 1] for n in range(1, len(new) + 1) if new[n - 1] != old[n - 1]}
        if all(set(current.tables[n - 1].players) == set(old[n - 1].players) for n in changed):
            _check_attempts(current.tables[number - 1] for number in changed)
            return changed
    raise Refusal("too_late", "That would change who went through, and the bracket has moved on.")


def replay(state: TournamentState, action: Rematch) -> Iterator[Event]:
    played, table = _find(state, action.match)
    if played is not state.rounds[-1]:
        raise Refusal("too_late", "Only a table of the current round can play again.")
    _check_attempts([table])
    detail = f"{_names(state, table.players)} is played again"
    yield RulingMade(Ruling("replay", [table.match_id], detail, action.reason))
    yield from tables.seat(state, played, {table.number: Seating(table.players, table.third_place)})


def reseat(state: TournamentState, action: Reseat) -> Iterator[Event]:
    if not state.rounds:
        raise Refusal("not_due", "No round has been paired yet.")
    played, size = state.rounds[-1], state.settings.table_size
    moved = [player for players in action.tables for player in players]
    if not moved or not all(1 <= len(players) <= size for players in action.tables):
        raise Malformed(f"Give tables of 1 to {size} players.")
    if len(movers := set(moved)) < len(moved):
        raise Malformed("A player can sit at only one table.")
    for player in moved:
        check_name("tables", player)
        if player not in state.entrants:
            raise Refusal("not_a_player", f"{player} is not in this tournament.")
    old = [table for table in played.tables if not movers.isdisjoint(table.players)]
    _check_reseating(state, played, old, action.tables)
    _check_attempts(old)
    added = range(len(played.tables) + 1, len(played.tables) + 1 + len(action.tables) - len(old))
    groups = action.tables + [[] for _ in old[len(action.tables) :]]
    slots = [(table.number, table.third_place) for table in old] + [(n, False) for n in added]
    detail = "the pairing is changed to " + "; ".join(_names(state, t) for t in action.tables)
    yield RulingMade(Ruling("reseat", [table.match_id for table in old], detail, action.reason))
    seatings = {n: Seating(group, third) for (n, third), group in zip(slots, groups, strict=True)}
    yield from tables.seat(state, played, seatings)


def _check_reseating(
    state: TournamentState, played: Round, old: list[Table], new: list[list[str]]
) -> None:
    before = [player for table in old for player in table.players]
    after = {player for players in new for player in players}
    swiss = played.stage == "swiss"
    left_out = [p for p in before if p not in after and not (swiss and state.entrants[p].withdrawn)]
    if left_out:
        raise Refusal("bad_pairing", f"That leaves {_names(state, left_out, ', ')} with no seat.")
    if played.stage == "knockout" and (len(after) != len(before) or len(new) != len(old)):
        raise Refusal("bad_pairing", "A knockout round keeps its players and number of tables.")
    if played.stage == "round_robin" and set(map(frozenset, new)) != {
        frozenset(table.players) for table in old
    }:
        raise Refusal("bad_pairing", "In a round robin only who starts can be changed.")


def _find(state: TournamentState, match_id: str) -> tuple[Round, Table]:
    check_slug("match", match_id)
    if match_id not in state.tables:
        raise Refusal("not_a_match", f"{match_id} is not a match of this tournament.")
    played, table = state.tables[match_id]
    if table.match_id != match_id:
        raise Refusal("replaced", f"{table.match_id} has taken the place of {match_id}.")
    if len(table.players) < 2:
        raise Refusal("not_a_match", f"{match_id} is a bye: nobody plays there.")
    return played, table


def _check_attempts(affected: Iterable[Table]) -> None:
    if any(len(table.matches) >= MAX_ATTEMPTS for table in affected):
        raise Refusal("too_many", f"A table plays at most {MAX_ATTEMPTS} times. Set its result.")


def _names(state: TournamentState, players: Iterable[str], between: str = " v ") -> str:
    return between.join(state.entrants[player].name for player in players)
