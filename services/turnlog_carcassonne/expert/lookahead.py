"""What a move would lead to, as terms: the points it scores, the map and the figures in hand."""

from collections.abc import Sequence

from turnlog_carcassonne.expert.sketch import Area, Holders, Outline, Sketch
from turnlog_carcassonne.expert.terms import Gauge, Term, Terms
from turnlog_carcassonne.features import Feature
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.scoring import active_tile, completed_value, count_for
from turnlog_carcassonne.tiles import Face, Square
from turnlog_carcassonne.view import CarcassonneView


class Lookahead:
    """For the seat to move, with its tile in hand."""

    def __init__(self, view: CarcassonneView) -> None:
        assert view.table.in_hand is not None
        self._table, self._tile = view.table, view.table.in_hand
        self._two_tile_city = view.options.get("two_tile_city", 4)
        landscape = Landscape.seen_in(view.table)
        self.faces = landscape.faces(self._tile)
        self.outline = Outline(landscape)
        self.gauge = Gauge(view)

    def prospects(self, areas: Sequence[Area], others: Sequence[Area], sketch: Sketch) -> Terms:
        """Of these areas alone, and of joining each to any other."""
        partners = list(others)
        for area in areas:
            if _scores(area):
                yield self._scored(area, sketch)
                continue
            yield from self.gauge.area(area, sketch)
            if area.type in ("city", "road", "field"):
                for other in partners:
                    if (
                        other.type == area.type
                        and (area.holders or other.holders)
                        and not area.ends.keys().isdisjoint(other.ends)
                    ):
                        yield from self.gauge.pair(area, other, sketch)
                partners.append(area)

    def figure_moved(self, turn: Turn, sketch: Sketch) -> tuple[Area, Area] | None:
        """The area that a figure goes to or leaves, before and after."""
        seat = self.gauge.seat
        if turn.meeple:
            area = sketch.spots[turn.meeple]
            return area, area.held_by(((seat, turn.figure),))
        if turn.recall:
            post = next(area for area in self.outline.areas if (seat, "abbot") in area.holders)
            return sketch.whole(post), sketch.whole(post).held_by(())
        return None

    def supplies(self, home: Holders, turn: Turn) -> Terms:
        """The figures in hand, once these have come home and the turn's has moved."""
        table, mover = self._table, self.gauge.seat
        for seat, meeples in enumerate(table.supply):
            figures = [None] * meeples + [figure for figure in table.figures(seat) if figure]
            figures += [figure for owner, figure in home if owner == seat]
            if seat == mover and turn.meeple:
                figures.remove(turn.figure)
            elif seat == mover and turn.recall:
                figures.append("abbot")
            yield self.gauge.supply(seat, figures)

    def _scored(self, area: Area, sketch: Sketch) -> Term:
        share = self.gauge.claim(area.holders).share
        points = completed_value(
            area.type, len(area.squares), area.pennants, area.building, self._two_tile_city
        )
        if tile := active_tile(self._table.scoring_tiles, area.type):
            count = 0
            if tile.per:
                assert sketch.tried is not None
                landscape = self._with_tile(*sketch.tried)
                feature = next(
                    feature
                    for square in area.squares
                    for feature in map(Feature.whole, landscape.tiles[square].features)
                    if (feature.type, feature.squares) == (area.type, area.squares)
                )
                count = count_for(tile.per, feature, landscape)
            points = tile.applied_to(points, count, area.building)
            if tile.per == "cap_only_tile":
                points = max(points, 0)
            if tile.op == "no_majority":
                share = sum(self.gauge.stakes[seat] for seat in dict(area.holders))
        return "score", share, {"points": points}

    def _with_tile(self, square: Square, face: Face) -> Landscape:
        landscape = Landscape.seen_in(self._table)
        landscape.lay(square, face, self._tile.illustration)
        return landscape


def coming_home(areas: Sequence[Area]) -> Holders:
    return tuple(holder for area in areas if _scores(area) for holder in area.holders)


def _scores(area: Area) -> bool:
    return bool(area.holders) and not area.ends and area.type != "field"
