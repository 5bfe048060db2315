"""What one step of the projection has found, and its commit."""

from dataclasses import dataclass, field

from turnlog.bus import Summary
from turnlog.history import Copy, Cursor, Database, Result, Rulings, Writer

Key = tuple[str, str]
"""A game and a match's id."""


@dataclass
class Change:
    cursors: dict[str, Cursor] = field(default_factory=dict)
    removed: set[Key] = field(default_factory=set)
    results: dict[Key, Result] = field(default_factory=dict)
    copies: dict[Key, Copy] = field(default_factory=dict)
    positions: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Of tournaments: the version and head that were read."""
    rulings: list[Rulings] = field(default_factory=list)
    past: dict[Key, Summary] = field(default_factory=dict)

    def commit(self, database: Database, revision: str, *, hurried: bool) -> bool:
        """False, with nothing written, if another process has committed since that revision."""
        with database.writing() as connection:
            writer = Writer(connection)
            if not writer.claim(revision):
                return False
            for game, match_id in self.removed:
                writer.remove(game, match_id)
            for tournament, position in self.positions.items():
                writer.follow(tournament, *position)
            for rulings in self.rulings:
                writer.rule(rulings)
            writer.keep(self.copies.values())
            writer.add(list(self.results.values()))
            writer.add_past(self.past.values())
            writer.move(self.cursors)
            writer.rate(hurried=hurried)
        return True
