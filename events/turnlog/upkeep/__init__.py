"""Looks after what Redis holds, for any game and during play."""

from turnlog.upkeep.rebuilding import rebuild

__all__ = ["rebuild"]
