"""A turn as picks, for buttons and clicks: a square, a rotation, a spot and perhaps a figure."""

from turnlog import Step
from turnlog_carcassonne.abbot import may_stand
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.spots import spot_key, spot_name
from turnlog_carcassonne.tiles import FIGURE_IN_WORDS, Figure, Spot, face_of
from turnlog_carcassonne.view import CarcassonneView, TableView

_TURNED = ("not turned", "a quarter turn right", "a half turn", "a quarter turn left")
_MEEPLE = "Place a meeple?"


def steps(turn: Turn, view: CarcassonneView) -> tuple[Step, ...]:
    square, rotation = f"{turn.x},{turn.y}", f"r{turn.rotation}"
    return (
        Step("Which square?", square, square),
        Step("Which way round?", rotation, f"{rotation}: {_TURNED[turn.rotation]}"),
        *_figure_steps(turn, view),
    )


def figures_for(table: TableView, seat: int, spot: Spot) -> list[Figure | None]:
    return [figure for figure in table.figures(seat) if may_stand(figure, spot)]


def figure_key(figure: Figure | None) -> str:
    return figure or "meeple"


def _figure_steps(turn: Turn, view: CarcassonneView) -> list[Step]:
    """The figure is asked for only where the player has a choice."""
    if turn.recall:
        return [Step(_MEEPLE, "recall", "take the abbot back")]
    if turn.meeple is None:
        return [Step(_MEEPLE, "none", "no meeple")]
    table: TableView = view.table
    assert table.in_hand is not None
    assert view.to_move is not None
    face = face_of(table.in_hand.tile, turn.rotation, garden=turn.meeple[0] == "garden")
    key, name = spot_key(turn.meeple), spot_name(face, turn.meeple)
    figure = FIGURE_IN_WORDS[turn.figure]
    if len(figures_for(table, view.players.index(view.to_move), turn.meeple)) > 1:
        return [Step(_MEEPLE, key, name), Step("Which figure?", figure_key(turn.figure), figure)]
    return [Step(_MEEPLE, key, f"{name} ({figure})" if turn.figure else name)]
