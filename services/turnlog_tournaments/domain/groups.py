"""A group stage: who is in which, and the order in which players leave it."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from string import ascii_uppercase

from turnlog.tournament_messages import Settings, Standing
from turnlog_tournaments.domain import knockout


def drawn(seeds: Sequence[str], count: int) -> dict[str, list[str]]:
    names = ascii_uppercase if count <= len(ascii_uppercase) else map(str, range(1, count + 1))
    return dict(zip(names, knockout.snake(seeds, count), strict=False))


def merit(
    settings: Settings, place: int, figures: Sequence[int], size: int
) -> list[int | Fraction]:
    """Compares players of different groups, which may differ in size, by their points and
    tie-breaks. They have not met, so `head_to_head` says nothing of them."""
    points, *values = figures
    named = zip(settings.tie_breaks or (), values, strict=True)
    return [-place, Fraction(points, size - 1), *(v for name, v in named if name != "head_to_head")]


def qualifiers(settings: Settings, standings: Sequence[Standing]) -> list[str]:
    """The winners, then the runners-up, and so on. Who has withdrawn gives up their place."""
    sizes, taken = Counter(row.group for row in standings), Counter[object]()
    places, rows = {}, [row for row in standings if not row.withdrawn]
    for row in rows:
        taken[row.group] += 1
        places[row.player] = taken[row.group]
    rows.sort(
        key=lambda row: merit(
            settings, places[row.player], [row.points, *row.tie_breaks], sizes[row.group]
        ),
        reverse=True,
    )
    seeds = [row.player for row in rows[: settings.cut]]
    group = {row.player: row.group for row in rows}
    tables = [each.players for each in knockout.opening(settings, seeds) if len(each.players) == 2]
    # Two who ended in the same place change seeds, if that parts two of one group.
    for table in tables:
        for other in tables:
            (top, low), (rival, spare) = table, other
            parted = group[top] == group[low] and group[top] not in (group[spare], group[rival])
            if parted and places[low] == places[spare]:
                one, two = seeds.index(low), seeds.index(spare)
                seeds[one], seeds[two], table[1], other[1] = spare, low, spare, low
    return seeds
