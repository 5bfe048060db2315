"""A match: the lobby, turns, clocks and endings that wrap every game's rules. No I/O."""

from turnlog.match.clock import check_time_control
from turnlog.match.decider import Match, MatchHandler, match_handler
from turnlog.match.durations import (
    duration,
    format_clock,
    format_seconds,
    parse_clock,
    parse_duration,
    parse_seconds,
)
from turnlog.match.history import history_in
from turnlog.match.lobby import TOURNAMENT_PREFIX, tournament_of
from turnlog.match.play import ranks_of
from turnlog.match.recorded import meaning, recorded_form
from turnlog.match.registry import game_names, load_game, registered_names
from turnlog.match.text import (
    board,
    counted,
    listed,
    named,
    outcome,
    renamed,
    sentences,
    status_line,
)
from turnlog.match.validation import flaw_in
