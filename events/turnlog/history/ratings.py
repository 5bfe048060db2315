"""Ratings: openskill's Plackett-Luce, one for each player and game."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

from turnlog.history.answers import RatedPlayer, Result
from turnlog.history.endings import as_ruled
from turnlog.history.rulings import Rulings

PROVISIONAL_BELOW = 10
"""Rated matches."""

_MODEL = PlackettLuce(mu=25, sigma=25 / 3, beta=25 / 6, tau=25 / 300, kappa=0.0001)


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    played: int = 0

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma

    @property
    def provisional(self) -> bool:
        return self.played < PROVISIONAL_BELOW

    def ranked(self, rank: int, player: str) -> RatedPlayer:
        return RatedPlayer(rank, player, player, self.rating, *self, self.provisional)


def rate(skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
    """Each seat's skill after a match."""
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=list(map(float, ranks)))
    return [
        Skill(after.mu, after.sigma, before.played + 1)
        for (after,), before in zip(rated, skills, strict=True)
    ]


def recompute(
    results: Iterable[Result], rulings: Iterable[Rulings]
) -> dict[str, list[RatedPlayer]]:
    """Each game's leaderboard, with no database."""
    aside = {(each.game, match_id) for each in rulings for match_id in each.set_aside}
    games: dict[str, dict[str, Skill]] = defaultdict(lambda: defaultdict(Skill))
    for result in sorted(results, key=lambda each: (each.ended_at, each.match_id)):
        if as_ruled(result, (result.game, result.match_id) in aside).rated:
            skills = games[result.game]
            after = rate([skills[player] for player in result.players], result.ranks)
            skills.update(zip(result.players, after, strict=True))
    return {game: _leaderboard(games[game]) for game in sorted(games)}


def _leaderboard(skills: dict[str, Skill]) -> list[RatedPlayer]:
    players = sorted(skills, key=lambda player: (-skills[player].rating, player))
    return [skills[player].ranked(rank, player) for rank, player in enumerate(players, 1)]
