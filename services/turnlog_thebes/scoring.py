"""Points for artifacts, exhibitions, congresses and the most books of each site."""

from collections.abc import Sequence

from turnlog_thebes.archaeologist import Archaeologist
from turnlog_thebes.cards import EXHIBITIONS
from turnlog_thebes.messages import Score
from turnlog_thebes.places import SITES

CONGRESS_POINTS = (0, 1, 3, 6, 10, 15, 21, 28)
MAJORITY = 5
SHARED_MAJORITY = 3


def congress_points(cards: int) -> int:
    return CONGRESS_POINTS[min(cards, len(CONGRESS_POINTS) - 1)]


def majority_points(books: Sequence[int]) -> list[int]:
    """Each seat's points for one site, given each seat's books of it."""
    most = max(books)
    points = 0 if not most else MAJORITY if books.count(most) == 1 else SHARED_MAJORITY
    return [points if held == most else 0 for held in books]


def count_points(players: Sequence[Archaeologist]) -> tuple[Score, ...]:
    """The scores if the game ended now."""
    by_site = [majority_points([player.books[site] for player in players]) for site in SITES]
    return tuple(map(_score, players, map(sum, zip(*by_site, strict=True))))


def _score(player: Archaeologist, majorities: int) -> Score:
    artifacts = sum(map(sum, player.artifacts.values()))
    exhibitions = sum([EXHIBITIONS[card].points for card in player.exhibitions])
    congresses = congress_points(player.held["congress"])
    total = artifacts + exhibitions + congresses + majorities
    return Score(artifacts, exhibitions, congresses, majorities, total)
