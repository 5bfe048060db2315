"""Bots against each other on the same deals, each in a process of its own, and the statistics."""

from turnlog.arena.contest import Contest, Outcome
from turnlog.arena.intervals import Estimate
from turnlog.arena.running import play_all
from turnlog.arena.standings import Standing, Standings
