"""Checks that a game keeps the promises that the library and its services rely on.

    check_game(GAME, seats=3, options={"rounds": 1})

It plays seeded matches in process, and needs neither Redis nor pytest.
"""

from turnlog.conformance.suite import check_game

__all__ = ["check_game"]
