"""What a game is made of."""

from turnlog.rules.chance import Chance, Dice
from turnlog.rules.game import Bot, ForeignMatch, Game, Importer, Rules, Step, best_of, random_bot
from turnlog.rules.options import list_with, option_types, option_values, read_options
from turnlog.rules.seats import (
    BOT,
    bot_called,
    bot_levels,
    bot_name,
    free_name,
    invitation,
    is_bot,
    seats_in_words,
    usual_bot,
)
from turnlog.rules.thinking import USUAL_SECONDS, Budget, ask, asked_by, asks_for, seconds_for
