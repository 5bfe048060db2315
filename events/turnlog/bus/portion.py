"""Reads a long stream a little at a time, so that a reader that stalls holds little memory."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from turnlog.bus.keys import DATA, Entry

Turn = Callable[[], AbstractAsyncContextManager[object]]
"""Entered around each read, by a service whose callers take turns."""

_BYTES = 64 * 1024
_MOST = 128


class Portion:
    """Redis limits a read by count, not by size. So the count follows the sizes seen."""

    def __init__(self) -> None:
        self.count = 16
        """How many entries to ask for next."""
        self.more = True
        """Whether entries may follow the last that were kept."""

    def keep(self, found: list[Entry]) -> list[Entry]:
        """The first 64 KiB or so, and at least two: a follower reads its last record again."""
        size = 0
        for kept, (_, fields) in enumerate(found, 1):
            size += len(fields.get(DATA, b""))
            if size >= _BYTES and kept > 1:
                self.count, self.more = kept, True
                return found[:kept]
        self.more = len(found) == self.count
        if self.more:
            self.count = min(2 * self.count, _MOST)
        return found
