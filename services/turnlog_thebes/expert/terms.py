"""What the expert measures in a forecast. Each measure has a weight, by its group and name."""

from collections.abc import Iterator
from functools import lru_cache
from math import sqrt, tanh

from turnlog_thebes.cards import CARDS, EXHIBITIONS, RUMOR_KNOWLEDGE
from turnlog_thebes.expert.digs import WEEK, best_dig, best_tour, weeks_to_cities
from turnlog_thebes.expert.forecast import Bag, Forecast, Player
from turnlog_thebes.places import DISTANCES, SITES
from turnlog_thebes.scoring import majority_points
from turnlog_thebes.track import WEEKS_A_YEAR
from turnlog_thebes.view_types import TableView
from turnlog_thebes.wheel import MAX_WEEKS, TEAM_BONUS

Terms = Iterator[tuple[str, float, dict[str, float]]]
"""A group, how much it counts for the mover's lead, and its measures by name."""

_NEEDS = {
    name: [(SITES.index(site), count) for site, count in exhibition.requires.items()]
    for name, exhibition in EXHIBITIONS.items()
}


def stakes(table: TableView) -> dict[int, float]:
    """By seat, the mover first: what a point of theirs adds to the mover's lead."""
    mover = table.order[0]
    rivals = [seat for seat, each in enumerate(table.players) if seat != mover and not each.retired]
    return {mover: 1.0} | {seat: -1 / len(rivals) for seat in rivals}


def holdings(player: Player, bags: tuple[Bag, ...], exhibitions: tuple[str, ...]) -> Terms:
    """What one player has, and can make of it."""
    yield "score", 1.0, {"points": player.sure_points}
    if player.weeks_left:
        yield "time", 1.0, _time(player)
        yield "cards", 1.0, _cards(player)
        yield from _digs(player, bags)
        yield "exhibitions", 1.0, _exhibitions(player, exhibitions)


def rivalry(forecast: Forecast, shares: dict[int, float]) -> Terms:
    """What the players compete for: the most books of each site, and the cards on offer."""
    players = forecast.players
    mover, *rivals = (players[seat] for seat in shares)
    time = _ramp(max(rival.weeks_left for rival in rivals), 100)
    books = tuple(player.books for player in players)
    yield "majorities", 1.0, _majorities(books, time, tuple(shares.items()))

    again = all(mover.weeks_left >= rival.weeks_left for rival in rivals)
    ways = [DISTANCES[mover.place][card.city] for card in forecast.display]
    yield (
        "display",
        _ramp(mover.weeks_left, 12),
        {
            "any": 1.0,
            "moves again": again,
            "nearest card": min([*ways, 3]),
            "nearest card, moving again": min([*ways, 3]) * again,
            "fresh": not ways,
            "fresh, moving again": again and not ways,
        },
    )


def _ramp(weeks: float, full: int) -> float:
    return max(0.0, min(1.0, weeks / full))


def _time(player: Player) -> dict[str, float]:
    left, away = player.weeks_left, weeks_to_cities(player.place)
    return {
        "weeks": left,
        "last 3 weeks": min(left, 3),
        "last 8 weeks": min(left, 8),
        "last 20 weeks": min(left, 20),
        "last year's weeks": min(left, WEEKS_A_YEAR),
        "last two years' weeks": min(left, 2 * WEEKS_A_YEAR),
        "years to come": player.years_to_come,
        "weeks from the cities": away * _ramp(left, 12),
        "weeks from the centre": _OFF_CENTRE[player.place] * _ramp(left, 12),
    }


_OFF_CENTRE = {
    place: sum(DISTANCES[place][card.city] for card in CARDS.values()) / len(CARDS)
    for place in DISTANCES
}


def _cards(player: Player) -> dict[str, float]:
    years, usable = player.weeks_left / WEEKS_A_YEAR, _ramp(player.weeks_left, 20)
    return {
        "car": years * (player.cars > 0),
        "zeppelins": usable * player.zeppelins,
        "special permissions": usable * player.special_permissions,
        "rumors": years * len(player.rumors),
        "lone assistant": usable * (player.assistants == 1),
        "lone assistant, by years": years * (player.assistants == 1),
        "lone shovel": usable * (player.shovels == 1),
        "lone shovel, by years": years * (player.shovels == 1),
        "team of assistants": years * TEAM_BONUS[player.assistants],
        "team of shovels": years * TEAM_BONUS[player.shovels],
        "general": years * player.general,
        "general, squared": years * player.general**2 / 5,
        "clues": years * player.clues,
        "congresses": usable * min(player.congresses, 6),
        "congresses, by years": years * min(player.congresses, 6),
    }


def _digs(player: Player, bags: tuple[Bag, ...]) -> Terms:
    years, shovels = player.years_to_come, TEAM_BONUS[player.shovels]
    this_year = player.weeks_left - years * WEEKS_A_YEAR
    longest = min(MAX_WEEKS, player.weeks_left)
    permitted = []
    ripening = best_again = later = later_wiser = later_points = books_held = 0.0
    for site, bag, books in zip(SITES, bags, player.books, strict=True):
        knowledge, wiser = player.knowledge(books), player.knowledge(books + 2)
        rumored = (
            player.knowledge(books + RUMOR_KNOWLEDGE) if books and site in player.rumors else 0
        )
        dig = best_dig(bag, rumored or knowledge, shovels, longest)
        if site in player.permissions:
            ripening += max(0.0, best_dig(bag, wiser, shovels, longest).gain - dig.gain)
            if dig.gain:
                permitted.append((site, dig))
                bag = bag.drawn(min(7, knowledge))[1]
        best_again = max(best_again, best_dig(bag, knowledge, shovels, longest).gain)
        if years:
            later += best_dig(bag, knowledge, shovels).gain
            later_wiser += best_dig(bag, wiser, shovels).gain
            later_points += bag.points * min(knowledge, 9) / 100
            books_held += books > 0

    # A dig that is begun in the old year may run into the new one.
    weeks = this_year + 7 * bool(years)
    tour = best_tour(player.place, tuple(permitted), weeks, player.weeks_left > 30)
    slack = _ramp(weeks - tour.weeks, 25)
    gains = sum(dig.gain for _, dig in permitted)
    yield (
        "this year" if years else "last year",
        1.0,
        {
            "tour": tour.gain,
            "tour, with time to spare": tour.gain * slack,
            "all digs, with time to spare": gains * slack,
            "more books, with time to spare": ripening * slack,
            "time to spare": slack,
            "special permission": best_again
            * player.special_permissions
            * _ramp(player.weeks_left - (0 if years else tour.weeks), 8),
        },
    )
    if years:
        yield (
            ("one year to come", "two years to come")[years - 1],
            1.0,
            {
                "digs": later,
                "digs with more books": later_wiser,
                "points known of": later_points,
                "sites studied": books_held,
            },
        )


def _exhibitions(player: Player, announced: tuple[str, ...]) -> dict[str, float]:
    ready, close = [0.0], 0.0
    for name in announced:
        exhibition, chance = EXHIBITIONS[name], _readiness(player.artifacts)[name]
        weeks = exhibition.weeks + DISTANCES[player.place][exhibition.city]
        if weeks <= player.weeks_left:
            ready.append(chance**3 * max(0.0, exhibition.points - WEEK * weeks / 2))
            close += chance
    usable = _ramp(player.weeks_left, 20)
    return {
        "best announced": max(ready),
        "all announced": sum(ready) * usable,
        "nearly ready": close * usable,
        "collection": sum(_readiness(player.artifacts).values()) * _ramp(player.weeks_left, 60),
    }


@lru_cache(maxsize=256)
def _readiness(artifacts: tuple[float, ...]) -> dict[str, float]:
    """For each exhibition: 1 if its artifacts are there, and half as much for each that is not."""
    return {
        name: 0.5
        ** sum([count - artifacts[site] for site, count in needs if count > artifacts[site]])
        for name, needs in _NEEDS.items()
    }


@lru_cache(maxsize=64)
def _majorities(
    libraries: tuple[tuple[int, ...], ...], time: float, shares: tuple[tuple[int, float], ...]
) -> dict[str, float]:
    """A lead in books is safer the larger it is, and the less time the rivals have."""
    points = narrow = wide = 0.0
    for books in zip(*libraries, strict=True):
        for seat, share in shares:
            lead = books[seat] - max(books[:seat] + books[seat + 1 :])
            points += share * majority_points(books)[seat]
            narrow += share * tanh(lead / 2)
            wide += share * tanh(lead / 5)
    return {
        "points, late": points * (1 - sqrt(time)),
        "points, early": points * sqrt(time),
        "narrow lead": narrow * sqrt(time),
        "narrow lead, early": narrow * time,
        "wide lead, early": wide * time,
    }
