"""Spots by the compass, so that nobody needs to know a segment's index."""

from turnlog_carcassonne.tiles import SIDES, Face, FeatureType, Segment, Spot

CORNERS = ("northeast", "southeast", "southwest", "northwest")


def _is_inland(segment: Segment) -> bool:
    """A monastery, a garden, or a field that cities enclose."""
    return not segment.edges and not segment.halves


def _lies(segment: Segment, direction: str) -> bool:
    if direction in SIDES:
        edge = SIDES.index(direction)
        return edge in segment.edges or any(half // 2 == edge for half in segment.halves)
    edge = CORNERS.index(direction)
    following = (edge + 1) % 4
    if segment.halves:
        return 2 * edge + 1 in segment.halves or 2 * following in segment.halves
    return edge in segment.edges or following in segment.edges


def spots_toward(face: Face, feature: FeatureType, direction: str | None) -> list[Spot]:
    """The face's spots of one type that reach a side or a corner; with no direction, all."""
    return [
        segment.spot
        for segment in face.segments
        if segment.spot[0] == feature
        and (direction is None or _is_inland(segment) or _lies(segment, direction))
    ]


def spot_key(spot: Spot) -> str:
    """For a step."""
    return f"{spot[0]}{spot[1]}"


def spot_name(face: Face, spot: Spot) -> str:
    """Such as "city north": words that fit this spot and no other."""
    feature = spot[0]
    if _is_inland(face.segment(spot)):
        return feature
    return next(
        f"{feature} {direction}"
        for direction in SIDES + CORNERS
        if spots_toward(face, feature, direction) == [spot]
    )
