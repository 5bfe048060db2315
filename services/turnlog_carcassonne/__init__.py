"""Carcassonne, with the River, the Abbot, Inns & Cathedrals and both Land Surveyors."""

from turnlog import Game, random_bot
from turnlog_carcassonne import notation
from turnlog_carcassonne.expert import expert_bot
from turnlog_carcassonne.greedy import greedy_bot
from turnlog_carcassonne.help import HELP
from turnlog_carcassonne.importers import IMPORTERS
from turnlog_carcassonne.messages import EVENTS, Deal, Turn
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.picture import picture
from turnlog_carcassonne.reader import Feature, Segment, Tile, read_features, read_tile
from turnlog_carcassonne.rules import RULES
from turnlog_carcassonne.sentences import sentence
from turnlog_carcassonne.steps import steps
from turnlog_carcassonne.text_board import board
from turnlog_carcassonne.view import TableView

__all__ = ["GAME", "Feature", "Segment", "Tile", "Turn", "read_features", "read_tile"]

GAME = Game(
    name="carcassonne",
    title="Carcassonne",
    seats=range(2, 7),
    rules={1: RULES},
    options=Options,
    deal=Deal,
    moves=(Turn,),
    events=EVENTS,
    table_view=TableView,
    parse=notation.parse,
    notate=notation.notate,
    sentence=sentence,
    board=board,
    help=HELP,
    bots={"random": random_bot, "sensible": greedy_bot, "greedy": greedy_bot, "expert": expert_bot},
    steps=steps,
    picture=picture,
    importers=IMPORTERS,
)
