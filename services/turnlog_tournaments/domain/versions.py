"""The versions of the tournament rules. A tournament keeps the one that it was created under.

To change what a command leads to, add a field here, and keep the old way in `version_1.py`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from turnlog.tournament_messages import Result, Tournament
from turnlog_tournaments.domain import margins, round_robin, version_1


@dataclass(frozen=True)
class Rules:
    margin_scores: Callable[[Result], Sequence[int]]
    round_robin_tables: Callable[[Sequence[str], int], list[list[str]]]
    fair_pairing: bool
    """Swiss rounds look ahead, give the bye to the lowest score, avoid a seat three times running,
    and count no seat for an unplayed game."""
    recuts: bool
    """Whether a correction makes the cut again by itself."""


RULES = {
    1: Rules(
        margin_scores=version_1.margin_scores,
        round_robin_tables=version_1.round_robin_tables,
        fair_pairing=False,
        recuts=False,
    ),
    2: Rules(
        margin_scores=margins.margin_scores,
        round_robin_tables=round_robin.tables,
        fair_pairing=True,
        recuts=True,
    ),
}
NEWEST = max(RULES)


def rules_of(tournament: Tournament) -> Rules:
    return RULES[tournament.rules_version or 1]
