"""Lost Cities, the card game by Reiner Knizia."""

from typing import get_args

from turnlog import Game, random_bot
from turnlog_lost_cities import notation, text
from turnlog_lost_cities.bot import sensible_bot
from turnlog_lost_cities.expert import expert_bot
from turnlog_lost_cities.messages import Deal, LostCitiesEvent, Options, Turn
from turnlog_lost_cities.picture import picture
from turnlog_lost_cities.rules import RULES
from turnlog_lost_cities.view import HandView, TableView

__all__ = ["GAME", "Turn"]

GAME = Game(
    name="lost_cities",
    title="Lost Cities",
    seats=range(2, 3),
    rules={1: RULES},
    options=Options,
    deal=Deal,
    moves=(Turn,),
    events=get_args(LostCitiesEvent),
    table_view=TableView,
    hand_view=HandView,
    parse=notation.parse,
    notate=notation.notate,
    sentence=text.sentence,
    board=text.board,
    help=text.HELP,
    bots={"random": random_bot, "sensible": sensible_bot, "expert": expert_bot},
    steps=notation.steps,
    picture=picture,
)
