"""What a worker has done since it started."""

from dataclasses import dataclass


@dataclass
class Stats:
    commands: int = 0
    records: int = 0
    batches: int = 0
    batch_seconds: float = 0.0
    dead_letters: int = 0
    conflicts: int = 0
    """Commits that a guard refused."""
    errors: int = 0
    """Calls to Redis that failed."""
