"""The Abbot: a figure for monasteries and gardens, which its player may take back early.

A garden is completed and scored like a monastery, but no scoring tile is for gardens.
"""

from turnlog import IllegalMove
from turnlog_carcassonne.features import Feature
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.tiles import MONASTIC, Figure, Spot
from turnlog_carcassonne.view import OpenSquare


def may_stand(figure: Figure | None, spot: Spot) -> bool:
    return spot[0] in MONASTIC if figure == "abbot" else spot[0] != "garden"


def check_stand(figure: Figure | None, spot: Spot) -> None:
    if not may_stand(figure, spot):
        raise IllegalMove(
            "The abbot stands only in a monastery or a garden."
            if figure == "abbot"
            else "Only the abbot may stand in a garden."
        )


def post(landscape: Landscape, seat: int) -> Feature | None:
    """The monastery or garden in which a seat's abbot stands."""
    for feature in landscape.monasteries:
        if any(meeple.seat == seat and meeple.figure == "abbot" for meeple in feature.meeples):
            return feature
    return None


def recalls(landscape: Landscape, seat: int, open_squares: list[OpenSquare]) -> list[Turn]:
    """The abbot may come back with any placement but one that completes its post."""
    feature = post(landscape, seat)
    return [
        Turn(at.x, at.y, rotation, recall=True)
        for at in open_squares
        if feature and feature.gaps != {(at.x, at.y)}
        for rotation in at.rotations
    ]


def check_recall(landscape: Landscape, seat: int, turn: Turn) -> Feature:
    """Gives the feature that the abbot leaves."""
    if turn.meeple is not None:
        raise IllegalMove("Place a figure or take your abbot back, but not both.")
    feature = post(landscape, seat)
    if feature is None:
        raise IllegalMove("You have no abbot on the map.")
    if feature.gaps == {(turn.x, turn.y)}:
        raise IllegalMove(
            f"That tile completes your abbot's {feature.type}, so the abbot comes home anyway."
        )
    return feature
