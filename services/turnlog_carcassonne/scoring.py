"""What a feature is worth, and to whom."""

from collections.abc import Iterable, Iterator

from turnlog_carcassonne.features import Feature, points_a_tile
from turnlog_carcassonne.inns_and_cathedrals import POINTS_IF_UNFINISHED, strength
from turnlog_carcassonne.landscape import Landscape, Placed
from turnlog_carcassonne.messages import FeatureScored
from turnlog_carcassonne.surveyors import SCORING_TILES, Counted, ScoringTile
from turnlog_carcassonne.table import Table
from turnlog_carcassonne.tiles import SHEDS, Building, FeatureType
from turnlog_carcassonne.view import Meeple, ScoringPile

POINTS_FOR_A_CITY_BESIDE_A_FIELD = 3
FINAL_ORDER = ("road", "city", "monastery", "garden", "field")


def completed_value(
    feature: FeatureType,
    tiles: int,
    pennants: int,
    building: Building | None,
    two_tile_city: int = 4,
) -> int:
    """The tiles of a monastery or a garden are its block of nine."""
    if feature == "city" and tiles == 2:
        return two_tile_city
    return points_a_tile(feature, building) * (tiles + pennants)


def unfinished_value(tiles: int, pennants: int, building: Building | None) -> int:
    return POINTS_IF_UNFINISHED if building else tiles + pennants


def majority(meeples: Iterable[Meeple]) -> list[int]:
    counts: dict[int, int] = {}
    for meeple in meeples:
        counts[meeple.seat] = counts.get(meeple.seat, 0) + strength(meeple.figure)
    most = max(counts.values())
    return sorted(seat for seat, count in counts.items() if count == most)


def active_tile(piles: Iterable[ScoringPile], feature: FeatureType) -> ScoringTile | None:
    return next((SCORING_TILES[pile.active.id] for pile in piles if pile.feature == feature), None)


def score_completed(table: Table, feature: Feature) -> FeatureScored:
    value = completed_value(
        feature.type,
        len(feature.squares),
        feature.pennants,
        feature.building,
        table.options.two_tile_city,
    )
    tile = active_tile(table.scoring_tiles, feature.type)
    return _scored(table, feature, value, tile)


def score_recall(table: Table, feature: Feature) -> FeatureScored:
    """An abbot that is taken back scores as at the end. Scoring tiles have no say."""
    return _scored(table, feature, len(feature.squares), None, recall=True)


def final_scoring(table: Table) -> Iterator[FeatureScored]:
    """Every feature that still holds a meeple. Scoring tiles have no say here."""
    claimed = dict.fromkeys(
        table.landscape.feature_at((meeple.x, meeple.y), (meeple.feature, meeple.segment))
        for meeple in table.meeples
    )
    for feature in sorted(claimed, key=lambda feature: FINAL_ORDER.index(feature.type)):
        yield _scored(table, feature, final_value(feature), None, final=True)


def final_value(feature: Feature) -> int:
    if feature.type == "field":
        return POINTS_FOR_A_CITY_BESIDE_A_FIELD * _completed_cities(feature)
    return unfinished_value(len(feature.squares), feature.pennants, feature.building)


def _scored(
    table: Table,
    feature: Feature,
    value: int,
    tile: ScoringTile | None,
    *,
    final: bool = False,
    recall: bool = False,
) -> FeatureScored:
    points, seats = value, majority(feature.meeples)
    if tile is not None:
        points = tile.applied_to(
            value, count_for(tile.per, feature, table.landscape), feature.building
        )
        if tile.per == "cap_only_tile":
            # Caps go uncounted, so they never cost more than they paid, even in a 2-point city.
            points = max(points, 0)
        if tile.op == "no_majority":
            seats = sorted({meeple.seat for meeple in feature.meeples})
    return FeatureScored(
        feature=feature.type,
        final=final,
        # Sorted, so that a log never depends on the order in which features were merged.
        tiles=sorted(feature.squares),
        meeples=sorted(feature.meeples, key=lambda meeple: (meeple.seat, meeple.x, meeple.y)),
        pennants=feature.pennants,
        cities=_completed_cities(feature),
        value=value,
        scoring_tile=tile.id if tile else None,
        scoring_tile_name=tile.name if tile else None,
        points=points,
        seats=seats,
        scores=[score + points * (seat in seats) for seat, score in enumerate(table.scores)],
        building=feature.building,
        recall=recall,
    )


def _completed_cities(field: Feature) -> int:
    return sum(city.complete for city in field.touched_cities())


def count_for(counted: Counted | None, feature: Feature, landscape: Landscape) -> int:
    tiles = (landscape.tiles[square] for square in feature.squares)
    match counted:
        case None:
            return 0
        case "pennant":
            return feature.pennants
        case "cap_only_tile":
            return sum(_adds_only_caps(tile, feature) for tile in tiles)
        case "tile_with_farmhouse":
            return sum(tile.illustration == "farmhouse" for tile in tiles)
        case "tile_with_shed":
            return sum(tile.illustration in SHEDS for tile in tiles)
        case "tile_with_city":
            return sum(bool(tile.face.kind.cities) for tile in tiles)
        case "tile_with_road":
            return sum(bool(tile.face.kind.roads) for tile in tiles)


def _adds_only_caps(tile: Placed, city: Feature) -> bool:
    parts = zip(tile.face.segments, tile.features, strict=True)
    return all(segment.cap for segment, feature in parts if feature.whole() is city)
