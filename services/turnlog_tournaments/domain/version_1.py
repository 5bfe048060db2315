"""What version 1 of the tournament rules did otherwise. Its tournaments need it for ever."""

from collections.abc import Sequence

from turnlog.tournament_messages import Result
from turnlog_tournaments.domain import round_robin


def margin_scores(result: Result) -> Sequence[int]:
    return result.scores


def round_robin_tables(seeds: Sequence[str], number: int) -> list[list[str]]:
    """The second time round is in the order of the first."""
    cycle, turn = divmod(number - 1, round_robin.rounds_for(len(seeds)))
    return [pair[::-1] if cycle else pair for pair in round_robin.tables(seeds, turn + 1)]
