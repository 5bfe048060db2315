"""Thebes, by Peter Prinz, for two to four players."""

from turnlog import Game, random_bot
from turnlog_thebes.board import board
from turnlog_thebes.bot import sensible_bot
from turnlog_thebes.expert import expert_bot
from turnlog_thebes.help import HELP
from turnlog_thebes.messages import EVENTS, MOVES, Deal, Dig, Exchange, Exhibit, Options, Stop, Take
from turnlog_thebes.notation import notate, parse
from turnlog_thebes.picture import picture
from turnlog_thebes.rules import RULES
from turnlog_thebes.sentences import sentence
from turnlog_thebes.steps import steps
from turnlog_thebes.view_types import TableView

__all__ = ["GAME", "Dig", "Exchange", "Exhibit", "Stop", "Take"]

GAME = Game(
    name="thebes",
    title="Thebes",
    seats=range(2, 5),
    rules={1: RULES},
    options=Options,
    deal=Deal,
    moves=MOVES,
    events=EVENTS,
    table_view=TableView,
    parse=parse,
    notate=notate,
    sentence=sentence,
    board=board,
    help=HELP,
    bots={"random": random_bot, "sensible": sensible_bot, "expert": expert_bot},
    steps=steps,
    picture=picture,
)
