"""The scores from which `score_difference` is taken."""

from collections.abc import Sequence

from turnlog.tournament_messages import Result


def margin_scores(result: Result) -> Sequence[int]:
    """Nobody's is above that of one who beat them, as it may be after a resignation or a ruling."""
    seats = list(zip(result.ranks, result.scores, strict=True))
    return [min([own, *(score for ahead, score in seats if ahead < rank)]) for rank, own in seats]
