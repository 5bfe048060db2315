"""What the expert measures on the map. Each measure has a weight, by its group and name."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from turnlog_carcassonne.expert.odds import Odds
from turnlog_carcassonne.expert.sketch import Area, Holders, Sketch
from turnlog_carcassonne.inns_and_cathedrals import strength
from turnlog_carcassonne.scoring import (
    POINTS_FOR_A_CITY_BESIDE_A_FIELD,
    completed_value,
    unfinished_value,
)
from turnlog_carcassonne.tiles import MONASTIC, Figure
from turnlog_carcassonne.view import CarcassonneView

Term = tuple[str, float, dict[str, float]]
"""A group, how much it counts for the mover's lead, and its measures by name."""
Terms = Iterator[Term]

WHOLE_GAME = 35
"""A player's draws, in a game for two."""
_RANKS = ("1st", "2nd", "3rd", "4th")


class Claim(NamedTuple):
    share: float
    """What a point for the area adds to the mover's lead."""
    exposed: bool
    """Whether one more meeple could win a share of it."""
    draws: int
    """How many tiles an owner will yet draw."""


class Gauge:
    """Measures areas for the seat to move, as things will stand once it has moved."""

    def __init__(self, view: CarcassonneView) -> None:
        assert view.to_move is not None
        table, seats = view.table, len(view.players)
        self.seat = view.players.index(view.to_move)
        in_turn = [(self.seat + step) % seats for step in range(1, seats + 1)]
        playing = [seat for seat in in_turn if view.players[seat] not in view.retired]
        self.next_seat = playing[0]
        self.stakes = [0.0] * seats
        """By seat: what a point of theirs adds to the mover's lead."""
        self.draws = [0] * seats
        for place, seat in enumerate(playing):
            self.stakes[seat] = 1.0 if seat == self.seat else -1 / (len(playing) - 1)
            self.draws[seat] = len(range(place, table.tiles_left, len(playing)))
        self.turns = table.tiles_left / len(playing)
        self.time = self.turns / WHOLE_GAME
        large = table.supply_large or [0] * seats
        self.meeples = [sum(each) for each in zip(table.supply, large, strict=True)]
        self.odds = Odds(table.unseen)
        self.claim = cache(self._claim)

    def area(self, area: Area, sketch: Sketch) -> Terms:
        """An area that is not yet scored."""
        if area.type == "field":
            return self._field(area, sketch) if area.holders else iter(())
        return self._claimed(area, sketch) if area.holders else self._unclaimed(area, sketch)

    def pair(self, one: Area, other: Area, sketch: Sketch) -> Terms:
        """Two areas of a type that run into the same square, where a tile could join them."""
        together = self.claim(one.holders + other.holders).share * self._size(sketch, one, other)
        swing = together - sum(
            self.claim(each.holders).share * self._size(sketch, each)
            for each in (one, other)
            if each.holders
        )
        if swing:
            draws = self.draws[self.seat if swing > 0 else self.next_seat]
            soon, ever = self.odds.of_joining(one, other, sketch, draws)
            verb = "joining" if one.holders and other.holders else "annexing"
            yield f"{verb} {one.type}", swing, {"soon": soon, "ever": ever}

    def supply(self, seat: int, figures: list[Figure | None]) -> Term:
        """The first meeple in hand is worth most, and each is worth less as the turns run out."""
        amounts = {"more": 0.0, "more, early": 0.0}
        for count in range(len(figures) - figures.count("abbot")):
            rank = _RANKS[count] if count < len(_RANKS) else "more"
            amounts[rank] = amounts.get(rank, 0) + _ramp(self.draws[seat] - count, 4 + 2 * count)
            amounts[f"{rank}, early"] = amounts.get(f"{rank}, early", 0) + self.time
        amounts |= {figure: _ramp(self.draws[seat], 20) for figure in figures if figure}
        return "supply", self.stakes[seat], amounts

    def tempo(self) -> dict[str, float]:
        """The same for every move, but without it the tuner would blame the other measures."""
        ahead = sum(stake * draws for stake, draws in zip(self.stakes, self.draws, strict=True))
        return {"any": self.turns > 0, "early": self.time, "draws ahead": ahead}

    def _claim(self, holders: Holders) -> Claim:
        counts = [0] * len(self.stakes)
        for seat, figure in holders:
            counts[seat] += strength(figure)
        most, second = sorted(counts, reverse=True)[:2]
        owners = [seat for seat, count in enumerate(counts) if count == most]
        share = sum(self.stakes[seat] for seat in owners)
        return Claim(share, most - second < 2, max(self.draws[seat] for seat in owners))

    def _claimed(self, area: Area, sketch: Sketch) -> Terms:
        share, exposed, draws = self.claim(area.holders)
        soon, later, ever, growth = self.odds.of_completing(area, sketch, draws)
        tiles, pennants, building = len(area.squares), area.pennants, area.building
        sure = unfinished_value(tiles, pennants, building)
        bonus = completed_value(area.type, tiles + len(area.ends), pennants, building) - sure
        yield "score", share, {"points": sure}
        yield (
            "monastery" if area.type in MONASTIC else area.type,
            share,
            {
                "bonus, soon": bonus * soon,
                "bonus, later": bonus * later,
                "bonus, ever": bonus * ever,
                "soon": soon,
                "ever": ever,
                "growth": growth,
                "growth, early": growth * self.time,
                "at risk": (sure + bonus * ever) * exposed * growth * _ramp(self.turns, 15) / 4,
            },
        )
        for seat, figure in area.holders:
            useful = self.stakes[seat] * _ramp(self.draws[seat] - 1, 14)
            if figure == "abbot":
                yield "abbot", useful, {"posted": 1.0, "soon": soon}
                continue
            scarce = 2 / (2 + self.meeples[seat])
            yield (
                "homecoming",
                useful,
                {
                    "soon, scarce": soon * scarce,
                    "later, scarce": later * scarce,
                    "ever, scarce": ever * scarce,
                    "later, early": later * self.time,
                    "ever, early": ever * self.time,
                },
            )

    def _unclaimed(self, area: Area, sketch: Sketch) -> Terms:
        """Whoever draws the right tile first may take it."""
        if area.ends and area.type not in MONASTIC:
            soon = self.odds.of_completing(area, sketch, self.draws[self.next_seat]).soon
            points = soon * (len(area.squares) + area.pennants + 1)
            yield (
                f"unclaimed {area.type}",
                points,
                {
                    "the next seat has a meeple": self.meeples[self.next_seat] > 0,
                    "the mover has a meeple": self.meeples[self.seat] > 0,
                },
            )

    def _field(self, area: Area, sketch: Sketch) -> Terms:
        share, exposed, _ = self.claim(area.holders)
        complete = claimed = other = 0.0
        for city in sketch.all_of(area.cities):
            if not city.ends:
                complete += 1
                continue
            chances = self.odds.of_completing(city, sketch, self.draws[self.next_seat])
            if city.holders:
                claimed += (chances.later + chances.ever) / 2
            else:
                other += (chances.later + chances.ever) / 2
        room = len(area.ends) / (len(area.ends) + 4)
        cities = complete + claimed + other
        yield "score", share, {"points": POINTS_FOR_A_CITY_BESIDE_A_FIELD * complete}
        yield (
            "field",
            share,
            {
                "claimed cities": claimed,
                "other cities": other,
                "room": room * _ramp(self.turns, 10),
                "room, early": room * self.time,
                "at risk": cities * exposed * room * _ramp(self.turns, 10),
                "at risk, early": cities * exposed * room * self.time,
            },
        )
        farmers = sum(self.stakes[seat] for seat, _ in area.holders)
        yield "farmers", farmers, {"room": room * self.time, "cities": cities * room * self.time}

    def _size(self, sketch: Sketch, *areas: Area) -> float:
        """Roughly the points that these areas would pay as one."""
        if areas[0].type == "field":
            cities = sketch.all_of([city for area in areas for city in area.cities])
            return sum([1.5 if city.ends else 3.0 for city in cities])
        tiles = 1 + sum([len(area.squares) + area.pennants for area in areas])
        return tiles * (1.5 if areas[0].type == "city" else 1.0)


def _ramp(turns: float, full: int) -> float:
    return max(0.0, min(1.0, turns / full))
