"""Inns & Cathedrals: 18 more tiles, a sixth seat, a large meeple, and all-or-nothing features."""

from turnlog_carcassonne.tiles import INN_AND_CATHEDRAL_KINDS, Building, Figure, copies_of

STACK = copies_of(INN_AND_CATHEDRAL_KINDS)
"""These are shuffled in with the land tiles."""

SEATS = 6

POINTS_A_TILE: dict[Building, int] = {"inn": 2, "cathedral": 3}
"""Once the road or city is completed, and for a pennant too. A second building adds nothing."""

POINTS_IF_UNFINISHED = 0


def strength(figure: Figure | None) -> int:
    """The large meeple counts as two, for majorities only."""
    return 2 if figure == "large" else 1
