"""The versions of the tournament rules. A tournament keeps the one that it was created under.

To change what a command leads to, add a field here, and keep the old way in `version_1.py`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from turnlog.tournament_messages import Result, Tournament
from turnlog_tournaments.domain import margins, version_1


@dataclass(frozen=True)
class Rules:
    margin_scores: Callable[[Result], Sequence[int]]


RULES = {
    1: Rules(
        margin_scores=version_1.margin_scores,
    ),
    2: Rules(
        margin_scores=margins.margin_scores,
    ),
}
NEWEST = max(RULES)


def rules_of(tournament: Tournament) -> Rules:
    return RULES[tournament.rules_version or 1]
