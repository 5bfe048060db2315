"""What a piece of upkeep did, and what it had to leave."""

from collections.abc import Callable

from msgspec import Struct

Progress = Callable[[int, int | None], None]
"""Hears how many matches are done, and of how many if that is known."""


def silent(*_: object) -> None:
    pass


class Report(Struct, kw_only=True):
    problems: list[str] = []
    """Each names a match or key that was skipped, and why."""
    notes: list[str] = []

    def skip(self, problem: object) -> None:
        # A scan may give a key twice.
        if str(problem) not in self.problems:
            self.problems.append(str(problem))
