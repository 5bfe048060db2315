"""What an arbiter may do to a result. Each ruling is a new event; nothing is edited."""

from collections.abc import Iterator

from msgspec.structs import replace

from turnlog.protocol import Event, Malformed, Refusal, check_name, check_slug
from turnlog.tournament_messages import (
    Forfeit,
    GameDecided,
    PlayerForfeited,
    Rematch,
    Result,
    Round,
    Ruling,
    RulingMade,
    SeriesReopened,
    SetResult,
    Table,
)
from turnlog_tournaments.domain import cut, knockout, series, tables
from turnlog_tournaments.domain.knockout import Seating
from turnlog_tournaments.domain.state import TournamentState


def set_result(state: TournamentState, action: SetResult) -> Iterator[Event]:
    played, table = find(state, action.match)
    game = action.game or _earlier_game(table, action.match)
    seats = len(table.players)
    if {len(action.scores), len(action.ranks)} - {0} != {seats}:
        order = state.named(table.players, ", ")
        raise Malformed(f"Give {seats} `scores`, {seats} `ranks` or both, for: {order}.")
    if not all(1 <= rank <= seats for rank in action.ranks):
        raise Malformed(f"A rank at this table is from 1 to {seats}.")
    places = action.ranks or [-score for score in action.scores]
    # A first result is that of the players who played on. Overruling one also lifts its forfeits.
    gone = () if table.result else table.forfeited
    result = tables.result_of("ruling", table.players, places, action.scores, gone)
    scores = [f" with {score}" for score in action.scores] or [""] * seats
    what = f"game {game}" if game else "the series" if table.best_of else "the result"
    detail = f"{what} is set: " + ", ".join(
        f"{state.entrants[player].name} ranks {rank}{score}"
        for player, rank, score in zip(table.players, result.ranks, scores, strict=True)
    )
    ruling = Ruling("result", [table.match_id], detail, action.reason)
    if game:
        yield from _set_game(state, played, table, game, result, ruling)
        return
    if series.are_games_won(state.settings, table, action.scores):
        result = replace(result, scores=[], games=action.scores)
    yield from _overrule(state, played, table, result, ruling)


def _set_game(
    state: TournamentState, played: Round, table: Table, number: int, game: Result, ruling: Ruling
) -> Iterator[Event]:
    if not table.best_of:
        raise Malformed("`game` is for a series, and this table plays a single game.")
    games = list(table.games or ())
    if number > (last := series.deciding(state.settings, table.best_of, games) or len(games) + 1):
        raise Refusal("not_due", f"That series has only come to game {last}.")
    games[number - 1 : number] = [game]
    own = [each.match_id for each in table.matches if each.game == number and not each.called_off]
    ruling = replace(ruling, match_ids=own[-1:] or ruling.match_ids)
    decided = GameDecided(played.number, table.number, number, table.players, game)
    if result := series.result(state.settings, table.best_of, games):
        if table.live and table.match_id not in ruling.match_ids:
            ruling = replace(ruling, match_ids=[*ruling.match_ids, table.match_id])
        yield from _overrule(state, played, table, result, ruling, decided)
        return
    if table.result:
        require_open(state, played, "That would reopen the series. Set the whole table's result")
    yield RulingMade(ruling)
    if number > len(table.games or ()):
        yield from tables.call_off(table)
    yield decided
    if table.result:
        yield SeriesReopened(played.number, table.number, len(games))
    if not table.live:
        yield from tables.play_on(state, played, table)


def forfeit(state: TournamentState, action: Forfeit) -> Iterator[Event]:
    played, table = find(state, action.match)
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
    state: TournamentState,
    played: Round,
    table: Table,
    result: Result,
    ruling: Ruling,
    *game: GameDecided,
) -> Iterator[Event]:
    after_the_cut = state.rules.recuts and state.bracket_seeds and played.stage != "knockout"
    qualified = cut.qualifiers(state) if after_the_cut else None
    changed = _knock_on(state, played, table, result)
    current = state.rounds[-1]
    also = [current.tables[number - 1].match_id for number in changed]
    yield RulingMade(replace(ruling, match_ids=ruling.match_ids + also))
    if table.live:
        yield from tables.call_off(table)
    yield from game
    yield from tables.decide(state, played, table, result)
    yield from tables.seat(state, current, changed)
    if after_the_cut and cut.qualifiers(state) != qualified:
        yield from cut.question(state)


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
    bracket = state.bracket
    redone = [after if each is played else each for each in bracket]
    for depth in range(played.number - bracket[0].number + 1, len(bracket)):
        old, new = (knockout.following(settings, seeds, each[:depth]) for each in (bracket, redone))
        if bracket[depth - 1].tables[0].side == "final":
            old = old or knockout.second_final(bracket[depth - 1])
            new = new or knockout.second_final(redone[depth - 1])
        if old == new:
            continue
        if bracket[depth] is current and len(old) == len(new):
            changed = {n: new[n - 1] for n in range(1, len(new) + 1) if new[n - 1] != old[n - 1]}
            if _can_follow(current, old, changed):
                tables.check_attempts(current.tables[number - 1] for number in changed)
                return changed
        raise Refusal(
            "too_late", "That would change who went through, and the bracket has moved on."
        )
    return {}


def _can_follow(current: Round, old: list[Seating], changed: dict[int, Seating]) -> bool:
    """Not if a ruling has reseated those tables, or called up one of their new players."""
    moving = {player for seating in changed.values() for player in seating.players}
    return all(
        set(table.players) == set(old[table.number - 1].players)
        if table.number in changed
        else moving.isdisjoint(table.players)
        for table in current.tables
    )


def replay(state: TournamentState, action: Rematch) -> Iterator[Event]:
    played, table = find(state, action.match, latest=True)
    require_open(state, played)
    tables.check_attempts([table])
    detail = f"{state.named(table.players)} is played again"
    if not table.best_of:
        yield RulingMade(Ruling("replay", [table.match_id], detail, action.reason))
        seating = Seating.at(played, table, table.players)
        yield from tables.seat(state, played, {table.number: seating})
        return
    games = table.games or []
    game = series.deciding(state.settings, table.best_of, games) or len(games) + 1
    yield RulingMade(Ruling("replay", [table.match_id], f"game {game} of {detail}", action.reason))
    yield from tables.call_off(table, kept=game - 1)
    yield SeriesReopened(played.number, table.number, game - 1)
    yield from tables.play_on(state, played, table)


def require_open(state: TournamentState, played: Round, instead: str = "") -> None:
    """Refuses unless that round's tables can still play."""
    if state.in_league and state.time_called:
        raise Refusal("too_late", f"The league has ended. {instead or 'Set the result'}.")
    if not state.in_league and played is not state.rounds[-1]:
        hint = f" {instead}." if instead else ""
        raise Refusal("too_late", f"Only a table of the current round can play again.{hint}")


def find(state: TournamentState, match_id: str, latest: bool = False) -> tuple[Round, Table]:
    """Unless only the `latest` will do, any game that counts names its series."""
    check_slug("match", match_id)
    if match_id not in state.tables:
        raise Refusal("not_a_match", f"{match_id} is not a match of this tournament.")
    played, table = state.tables[match_id]
    if table.match_id != match_id and (latest or not _earlier_game(table, match_id)):
        raise Refusal("replaced", f"{table.match_id} has taken the place of {match_id}.")
    if len(table.players) < 2:
        raise Refusal("not_a_match", f"{match_id} is a bye: nobody plays there.")
    return played, table


def _earlier_game(table: Table, match_id: str) -> int | None:
    counted = (each for each in table.matches[:-1] if not each.called_off)
    return next((each.game or None for each in counted if each.match_id == match_id), None)
