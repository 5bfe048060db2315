"""Adds up outcomes, in whichever order they come, to the same figures."""

from collections import defaultdict
from collections.abc import Container
from statistics import fmean

from msgspec import Struct

from turnlog.arena.contest import Contest, Outcome
from turnlog.arena.intervals import Estimate, mean_of, rate_of


class Standing(Struct, kw_only=True):
    """A bot with two seats at a table counts both as `games`."""

    bot: str
    games: int
    win_rate: Estimate
    """A first place that is shared counts as that share of a win."""
    margin: Estimate | None
    """Its score less the best other, over the deals in which all games were played to the end."""
    against: dict[str, Estimate]
    """How often it ranked above each other bot, ties counting half."""
    forfeits: int
    cpu_ms: float
    longest_cpu_ms: float


class _ByDeal(defaultdict[int, list[float]]):
    def __init__(self) -> None:
        super().__init__(list)

    def means(self, but: Container[int] = ()) -> list[float]:
        return [fmean(self[deal]) for deal in sorted(self) if deal not in but]


class _Tally:
    def __init__(self) -> None:
        self.wins, self.margins = _ByDeal(), _ByDeal()
        self.against: defaultdict[int, _ByDeal] = defaultdict(_ByDeal)
        self.cut_short: set[int] = set()
        self.games = self.forfeits = self.moves = 0
        self.cpu = self.longest = 0.0

    def add(self, outcome: Outcome, seat: int) -> None:
        (deal, seating, _), ranks, scores = outcome.fixture, outcome.ranks, outcome.scores
        self.wins[deal].append((ranks[seat] == 1) / ranks.count(1))
        self.margins[deal].append(scores[seat] - max(scores[:seat] + scores[seat + 1 :]))
        for other, rank in zip(seating, ranks, strict=True):
            if other != seating[seat]:
                self.against[other][deal].append((ranks[seat] < rank) + (ranks[seat] == rank) / 2)
        if outcome.faults or not outcome.finished:
            self.cut_short.add(deal)
        self.games += 1
        self.forfeits += seat in outcome.faults
        self.moves += len(outcome.thinking[seat])
        self.cpu += sum(outcome.thinking[seat])
        self.longest = max([self.longest, *outcome.thinking[seat]])


class Standings:
    def __init__(self, contest: Contest) -> None:
        self._names = contest.names
        self._tallies = [_Tally() for _ in contest.bots]
        self.games = self.unfinished = 0

    def add(self, outcome: Outcome) -> None:
        self.games += 1
        self.unfinished += not outcome.finished
        for seat, bot in enumerate(outcome.fixture.seating):
            self._tallies[bot].add(outcome, seat)

    def table(self) -> list[Standing]:
        """The best first."""
        rows = map(self._standing, self._names, self._tallies)
        return sorted(rows, key=lambda row: -row.win_rate.mean)

    def _standing(self, name: str, tally: _Tally) -> Standing:
        margins = tally.margins.means(but=tally.cut_short)
        return Standing(
            bot=name,
            games=tally.games,
            win_rate=rate_of(tally.wins.means()),
            margin=mean_of(margins) if margins else None,
            against={
                self._names[other]: rate_of(tally.against[other].means())
                for other in sorted(tally.against)
            },
            forfeits=tally.forfeits,
            cpu_ms=round(1000 * tally.cpu / max(1, tally.moves), 3),
            longest_cpu_ms=round(1000 * tally.longest, 3),
        )
