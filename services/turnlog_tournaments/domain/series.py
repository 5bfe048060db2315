"""Best of N: when a table's games decide it, and for whom."""

from collections.abc import Sequence

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from turnlog.tournament_messages import Result, Settings, Stage, Table
from turnlog_tournaments.domain.margins import margin_scores

EXTRA_GAMES = 3
"""The most that `extra_game` adds: two bots might draw for ever."""


def length(settings: Settings, stage: Stage, final: bool) -> int | UnsetType:
    """Unset for a single game."""
    games = settings.best_of or 1
    if stage == "knockout":
        games = (final and settings.best_of_final) or settings.best_of_knockout or games
    return games if games > 1 else UNSET


def deciding(settings: Settings, best_of: int, games: Sequence[Result]) -> int | None:
    """How many of these games it took to decide the series, or None if it goes on."""
    longest = best_of + EXTRA_GAMES * (settings.drawn_series == "extra_game")
    for count in range(1, len(games) + 1):
        one, other = _won(games[:count])
        if abs(one - other) > max(0, best_of - count) or count == longest:
            return count
    return None


def result(settings: Settings, best_of: int, games: Sequence[Result]) -> Result | None:
    count = deciding(settings, best_of, games)
    return as_it_stands(settings, games[:count]) if count else None


def as_it_stands(settings: Settings, games: Sequence[Result]) -> Result:
    won, scored = _won(games), [margin_scores(game) for game in games if game.scores]
    scores = [sum(each) for each in zip(*scored, strict=True)]
    level = won[0] == won[1] and settings.drawn_series == "score"
    one, other = scores if level and scores else won
    played = all(game.source == "played" for game in games)
    ranks = [1 + (other > one), 1 + (one > other)]
    return Result("played" if played else "ruling", ranks, scores, games=won)


def with_games(table: Table, result: Result) -> Result:
    """Who is given a series by a bye, a forfeit or a ruling gets the games that it takes."""
    if not table.best_of or result.games:
        return result
    needed, won = table.best_of // 2 + 1, _won(table.games or [])
    if result.ranks == [1, 1] and not result.forfeited:
        return replace(result, games=[min(won)] * 2)
    games = [
        needed if rank == 1 and player not in result.forfeited else min(own, needed - 1)
        for player, rank, own in zip(table.players, result.ranks, won, strict=False)
    ]
    return replace(result, games=games)


def are_games_won(settings: Settings, table: Table, scores: Sequence[int]) -> bool:
    """Whether a ruling's scores, such as 2 and 1, count games and not points."""
    if not (table.best_of and scores):
        return False
    extra = settings.drawn_series == "extra_game" and table.best_of % 2 == 0
    return min(scores) >= 0 and sum(scores) <= table.best_of + extra


def _won(games: Sequence[Result]) -> list[int]:
    return [sum(game.ranks == ranks for game in games) for ranks in ([1, 2], [2, 1])]
