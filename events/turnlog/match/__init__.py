"""A match: the lobby, turns, clocks and endings that wrap every game's rules. No I/O."""

from turnlog.match.handler import MatchHandler, match_handler

__all__ = ["MatchHandler", "match_handler"]
