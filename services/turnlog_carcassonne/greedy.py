"""A bot that looks one move ahead, and takes the one that adds most to its expected lead."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from turnlog import Dice, best_of
from turnlog_carcassonne import abbot
from turnlog_carcassonne.borders import BORDERS
from turnlog_carcassonne.features import Feature
from turnlog_carcassonne.inns_and_cathedrals import strength
from turnlog_carcassonne.landscape import AROUND, Landscape
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.scoring import (
    POINTS_FOR_A_CITY_BESIDE_A_FIELD,
    active_tile,
    completed_value,
    unfinished_value,
)
from turnlog_carcassonne.surveyors import SURVEYED
from turnlog_carcassonne.tiles import MONASTIC, Building, Face, FeatureType, Figure, Spot, Square
from turnlog_carcassonne.view import CarcassonneView, TableView

MEEPLE_WORTH = (9.0, 6.0, 4.0, 3.0, 2.2, 1.6, 1.2, 1.0)
"""What one more meeple in supply is worth early in the game, by how many are there already."""
ABBOT_WORTH = 2.5
LARGE_MEEPLE_SHIELDS = 0.1
"""The share of a feature's points that a large meeple saves from rivals who would join it."""


class Prospect(NamedTuple):
    """A feature as it stands, or as it would stand after a placement."""

    type: FeatureType
    tiles: int
    pennants: int
    gaps: int
    cities: set[Feature]
    holders: list[tuple[int, Figure | None]]
    """The seat and kind of each figure on it."""
    building: Building | None = None


def greedy_bot(view: CarcassonneView, legal: Sequence[Turn], dice: Dice) -> Turn:
    table: TableView = view.table
    assert table.in_hand is not None
    assert view.to_move is not None
    rater = Rater(table, view.players.index(view.to_move))
    faces = rater.landscape.faces(table.in_hand)
    rated: list[tuple[float, Turn]] = []
    for (x, y, rotation), turns in groupby(legal, lambda turn: (turn.x, turn.y, turn.rotation)):
        gain, prospects = rater.placement((x, y), faces[rotation])
        for turn in turns:
            claim = rater.claim(prospects[turn.meeple], turn.figure) if turn.meeple else 0.0
            if turn.recall:
                claim = rater.recall((x, y))
            rated.append((round(gain + claim, 3), turn))
    return best_of(rated, dice)


class Rater:
    """Rates moves in points of lead for one seat, without changing the map."""

    def __init__(self, table: TableView, seat: int) -> None:
        self.landscape = Landscape.seen_in(table)
        self.seat = seat
        self.has_meeples = bool(table.figures(seat))
        self.scoring_tiles = {each: active_tile(table.scoring_tiles, each) for each in SURVEYED}
        seats = len(table.supply)
        self.weights = [1.0 if other == seat else -1 / (seats - 1) for other in range(seats)]
        self.time_left = min(1.0, table.tiles_left / seats / 16)
        spare = zip(table.supply, table.supply_large or [0] * seats, strict=True)
        self.meeple_worth = [MEEPLE_WORTH[min(sum(each), 7)] * self.time_left for each in spare]

    def placement(self, square: Square, face: Face) -> tuple[float, dict[Spot, Prospect]]:
        """What laying the tile gains by itself, and what each of its spots would belong to."""
        gain = 0.0
        prospects: dict[Spot, Prospect] = {}
        for spots, joined in self._groups(square, face):
            claimed = [feature for feature in joined if feature.meeples]
            if claimed or self.has_meeples:
                after = self._after(square, face, spots, joined)
                gain += self._lead(after) - sum(self._lead(_standing(f)) for f in claimed)
                prospects |= dict.fromkeys(spots, after)
        for monastery in self.landscape.monasteries:
            if monastery.meeples and square in monastery.gaps:
                before, after = _standing(monastery), _surrounded(monastery, square)
                gain += self._lead(after) - self._lead(before)
        return gain, prospects

    def claim(self, prospect: Prospect, figure: Figure | None) -> float:
        held = prospect._replace(holders=[(self.seat, figure)])
        gain = self._lead(held) - self._worth(self.seat, figure)
        if figure == "large":  # It is kept for a feature that is worth shielding.
            exposed = prospect.gaps > 0 and prospect.type not in MONASTIC
            gain += (LARGE_MEEPLE_SHIELDS * exposed * self._outlook(held)[0] - 0.5) * self.time_left
        return gain

    def recall(self, square: Square) -> float:
        post = abbot.post(self.landscape, self.seat)
        assert post is not None
        staying = _surrounded(post, square)
        return staying.tiles + self._worth(self.seat, "abbot") - self._lead(staying)

    def _worth(self, seat: int, figure: Figure | None) -> float:
        return ABBOT_WORTH * self.time_left if figure == "abbot" else self.meeple_worth[seat]

    def _groups(self, square: Square, face: Face) -> Iterable[tuple[list[Spot], list[Feature]]]:
        """The tile's spots, with those that would be one feature put together."""
        groups: dict[object, tuple[list[Spot], list[Feature]]] = {}
        for spot in face.spots:
            joined = self.landscape.joined(square, face, spot)
            groups.setdefault(joined[0] if joined else spot, ([], joined))[0].append(spot)
        return groups.values()

    def _after(
        self, square: Square, face: Face, spots: list[Spot], joined: list[Feature]
    ) -> Prospect:
        (x, y), feature, laid = square, spots[0][0], self.landscape.tiles
        holders = [(meeple.seat, meeple.figure) for each in joined for meeple in each.meeples]
        if feature in MONASTIC:
            neighbours = sum((x + dx, y + dy) in laid for dx, dy in AROUND)
            return Prospect(feature, 1 + neighbours, 0, len(AROUND) - neighbours, set(), holders)
        segments = [face.segment(spot) for spot in spots]
        if feature == "field":
            cities = {city for each in joined for city in each.touched_cities()}
            for index in {index for segment in segments for index in segment.cities}:
                cities.update(self.landscape.joined(square, face, ("city", index))[:1])
            return Prospect(feature, 0, 0, 1, cities, holders)
        borders = (BORDERS[face][edge] for segment in segments for edge in segment.edges)
        beyond = {(x + border.dx, y + border.dy) for border in borders}
        gaps = {at for at in beyond if at not in laid}.union(*(each.gaps for each in joined))
        tiles = {square}.union(*(each.squares for each in joined))
        pennants = sum(s.pennants for s in segments) + sum(each.pennants for each in joined)
        buildings = [s.building for s in segments] + [each.building for each in joined]
        building = next(filter(None, buildings), None)
        return Prospect(
            feature, len(tiles), pennants, len(gaps - {square}), set(), holders, building
        )

    def _lead(self, prospect: Prospect) -> float:
        """What a feature is expected to add to our lead, in points and in meeples come home."""
        if not prospect.holders:
            return 0.0
        points, completes = self._outlook(prospect)
        figures: dict[int, list[Figure | None]] = {}
        for seat, figure in prospect.holders:
            figures.setdefault(seat, []).append(figure)
        counts = {seat: sum(map(strength, own)) for seat, own in figures.items()}
        most = max(counts.values())
        return sum(
            self.weights[seat]
            * (points * (counts[seat] == most) + completes * len(own) * self._worth(seat, own[0]))
            for seat, own in figures.items()
        )

    def _outlook(self, prospect: Prospect) -> tuple[float, float]:
        """A feature's expected points, and a guess at the chance that it is completed."""
        feature, tiles, pennants, gaps, cities, _, building = prospect
        if feature == "field":
            fed = sum(1.0 if city.complete else 0.5 * self.time_left for city in cities)
            return POINTS_FOR_A_CITY_BESIDE_A_FIELD * fed, 0.0
        if not gaps:
            value = completed_value(feature, tiles, pennants, building)
            tile = self.scoring_tiles.get(feature)
            return tile.applied_to(value, 0, building) if tile else value, 1.0
        completes = self.time_left * 0.7 * (0.88 if feature in MONASTIC else 0.7) ** gaps
        if_completed = completed_value(feature, tiles + gaps, pennants, building)
        if_not = unfinished_value(tiles, pennants, building)
        return completes * if_completed + (1 - completes) * if_not, completes


def _standing(feature: Feature) -> Prospect:
    return Prospect(
        feature.type,
        len(feature.squares),
        feature.pennants,
        len(feature.gaps),
        feature.touched_cities(),
        [(meeple.seat, meeple.figure) for meeple in feature.meeples],
        feature.building,
    )


def _surrounded(monastery: Feature, square: Square) -> Prospect:
    """A monastery or a garden, once a tile lies on the square."""
    now, beside = _standing(monastery), square in monastery.gaps
    return now._replace(tiles=now.tiles + beside, gaps=now.gaps - beside)
