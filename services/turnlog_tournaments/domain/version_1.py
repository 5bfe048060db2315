"""What version 1 of the tournament rules did otherwise. Its tournaments need it for ever."""

from collections.abc import Sequence

from turnlog.tournament_messages import Result


def margin_scores(result: Result) -> Sequence[int]:
    return result.scores
