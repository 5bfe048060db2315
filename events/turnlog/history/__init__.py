"""Results, ratings and ended logs in SQL. `History` asks; the history service writes."""

from turnlog.history.answers import (
    Arrival,
    GameRecord,
    Leaderboard,
    PlayerRecord,
    RatedPlayer,
    RatingPage,
    RatingPoint,
    Result,
    ResultPage,
)
from turnlog.history.database import Database
from turnlog.history.endings import Copy, as_ruled, is_intact, result_of
from turnlog.history.history import History
from turnlog.history.ratings import recompute
from turnlog.history.rulings import Rulings, may_set_aside, rulings_in
from turnlog.history.tournaments import summary_of
from turnlog.history.writer import Cursor, Writer

__all__ = [
    "Arrival",
    "GameRecord",
    "History",
    "Leaderboard",
    "PlayerRecord",
    "RatedPlayer",
    "RatingPage",
    "RatingPoint",
    "Result",
    "ResultPage",
]
