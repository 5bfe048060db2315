"""A table from its seating to its result."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import UNSET
from msgspec.structs import replace

from turnlog import tournament_messages as messages
from turnlog.protocol import Event, Refusal
from turnlog_tournaments.domain import series
from turnlog_tournaments.domain.knockout import Seating
from turnlog_tournaments.domain.orders import match_id
from turnlog_tournaments.domain.state import TournamentState

MAX_ATTEMPTS = 50


def seat(
    state: TournamentState, played: messages.Round, seatings: Mapping[int, Seating]
) -> Iterator[Event]:
    """Seats new tables, or old ones afresh, by number."""
    for number, (players, third_place, side, final) in seatings.items():
        attempts = 0
        if number <= len(played.tables):
            attempts = len(played.tables[number - 1].matches)
            yield from call_off(played.tables[number - 1], kept=0)
        name = match_id(state.id, played.number, number, attempts + 1)
        best_of = series.length(state.settings, played.stage, final)
        yield messages.TableSeated(played.number, number, name, players, third_place, side, best_of)
    # Only now, or a bye at the first table would seem to finish the round.
    for number in seatings:
        yield from play_on(state, played, played.tables[number - 1])


def call_off(table: messages.Table, kept: int | None = None) -> Iterator[Event]:
    """The latest match. Of a series, all after the games that are kept: by default, those over."""
    attempts = table.matches[-1:]
    if table.best_of:
        kept = len(table.games or ()) if kept is None else kept
        attempts = [attempt for attempt in table.matches if (attempt.game or 0) > kept]
    for attempt in attempts:
        if not attempt.called_off:
            yield messages.MatchCalledOff(attempt.match_id)


def play_on(
    state: TournamentState, played: messages.Round, table: messages.Table
) -> Iterator[Event]:
    """Orders a table's next match, if there is to be one."""
    if state.in_league and state.time_called:
        yield from settle(state, played, table)
    else:
        left = (player for player in table.players if player not in table.forfeited)
        gone = [player for player in left if state.entrants[player].withdrawn]
        yield from _play_without(state, played, table, gone)


def settle(
    state: TournamentState, played: messages.Round, table: messages.Table
) -> Iterator[Event]:
    """Gives a result to a league's table that the end has overtaken."""
    if table.games:
        result = replace(series.as_it_stands(state.settings, table.games), source="unfinished")
    elif state.settings.unfinished == "forfeit":
        result = walkover(table.players, table.players)
    else:
        result = messages.Result("unfinished", [1] * len(table.players))
    yield from decide(state, played, table, result)


def _play_without(
    state: TournamentState, played: messages.Round, table: messages.Table, gone: Sequence[str]
) -> Iterator[Event]:
    for player in gone:
        yield messages.PlayerForfeited(played.number, table.number, player)
    present = [player for player in table.players if player not in table.forfeited]
    if len(present) < 2:
        yield from decide(state, played, table, walkover(table.players, table.forfeited))
    elif not state.settings.in_person:
        name = match_id(state.id, played.number, table.number, len(table.matches) + 1)
        seats = present[::-1] if len(table.games or ()) % 2 else present
        keys = [state.keys.get(player) for player in seats]
        yield messages.MatchOrdered(
            played.number, table.number, name, seats, keys if any(keys) else UNSET
        )


def decide(
    state: TournamentState, played: messages.Round, table: messages.Table, result: messages.Result
) -> Iterator[Event]:
    open_before = table.result is None
    yield messages.TableDecided(
        played.number, table.number, table.players, series.with_games(table, result)
    )
    if open_before and played.number not in state.undecided:
        yield messages.RoundFinished(played.number)


def walkover(players: Sequence[str], forfeited: Collection[str]) -> messages.Result:
    """The result where at most one is left to play."""
    return result_of("forfeit" if forfeited else "bye", players, [1] * len(players), [], forfeited)


def result_of(
    source: Literal["played", "ruling", "bye", "forfeit"],
    players: Sequence[str],
    places: Sequence[int],
    scores: Sequence[int],
    forfeited: Collection[str],
) -> messages.Result:
    """Ranks by `places`, the lowest first, with those who forfeited last."""
    keys = [
        (1, 0) if player in forfeited else (0, place)
        for player, place in zip(players, places, strict=True)
    ]
    ranks = [1 + sum(other < key for other in keys) for key in keys]
    return messages.Result(source, ranks, list(scores), [p for p in players if p in forfeited])


def report(state: TournamentState, outcomes: Sequence[messages.Outcome]) -> Iterator[Event]:
    # Two conductors may report the same match, so what is known already is passed over.
    news = {each.match_id: each for each in outcomes if each.match_id in state.unreported}
    if not news:
        raise Refusal("already_reported", "No table waits for any of those matches.")
    for outcome in news.values():
        played, table, attempt = state.unreported[outcome.match_id]
        yield messages.MatchReported(outcome)
        if attempt.called_off:
            continue
        absent = [player for player in attempt.players if player in outcome.absent]
        if state.in_league and table.games and len(absent) == 2:
            yield from settle(state, played, table)
        elif absent:
            gone = [player for player in absent if player not in table.forfeited]
            yield from _play_without(state, played, table, gone)
        elif len(outcome.ranks) == len(outcome.scores) == len(attempt.players):
            places, scores = (
                [dict(zip(attempt.players, each, strict=True)).get(p, 0) for p in table.players]
                for each in (outcome.ranks, outcome.scores)
            )
            result = result_of("played", table.players, places, scores, table.forfeited)
            yield from _count(state, played, table, result)
        elif state.in_league and state.time_called:
            yield from settle(state, played, table)
        # Any other match was aborted. Its table waits for a ruling: were it dealt again unasked,
        # an operator could abort bad deals without a word.


def _count(
    state: TournamentState, played: messages.Round, table: messages.Table, game: messages.Result
) -> Iterator[Event]:
    result: messages.Result | None = game
    if table.best_of:
        games = [*(table.games or ()), game]
        yield messages.GameDecided(played.number, table.number, len(games), table.players, game)
        result = series.result(state.settings, table.best_of, games)
    yield from decide(state, played, table, result) if result else play_on(state, played, table)


def is_spent(table: messages.Table) -> bool:
    return len(table.matches) >= MAX_ATTEMPTS


def check_attempts(affected: Iterable[messages.Table]) -> None:
    if any(map(is_spent, affected)):
        raise Refusal("too_many", f"A table plays at most {MAX_ATTEMPTS} times. Set its result.")
