"""Tables of match ids that spill into a temporary file, so that no job grows with the store."""

import sqlite3
import weakref
from collections.abc import Iterator
from itertools import count
from typing import Any

from turnlog.protocol import Unreadable


class Scratch:
    """SQLite keeps 2 MB in memory, and the rest in a file that has no name."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._numbers = count()
        weakref.finalize(self, self._database.close)
        self.run("PRAGMA temp_store = FILE")
        self.run("PRAGMA journal_mode = OFF")
        self.run("CREATE TABLE ids (part, id, value, PRIMARY KEY (part, id)) WITHOUT ROWID")

    def ids(self) -> "Ids":
        return Ids(self, next(self._numbers))

    def run(self, statement: str, *values: object) -> Iterator[Any]:
        try:
            return self._database.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise Unreadable(
                f"Cannot keep ids in a temporary file: {error}. Set TMPDIR to a folder with room."
            ) from None


class Ids:
    """An id -> a number."""

    def __init__(self, scratch: Scratch, part: int) -> None:
        self._run = scratch.run
        self._part = part

    def __setitem__(self, id: str, value: int) -> None:
        self._run("REPLACE INTO ids VALUES (?, ?, ?)", self._part, id, value)

    def get(self, id: str) -> int | None:
        rows = self._run("SELECT value FROM ids WHERE part = ? AND id = ?", self._part, id)
        return next((int(value) for (value,) in rows), None)

    def __contains__(self, id: str) -> bool:
        return self.get(id) is not None

    def __bool__(self) -> bool:
        return any(self._run("SELECT 1 FROM ids WHERE part = ? LIMIT 1", self._part))

    def by_value(self) -> Iterator[tuple[int, str]]:
        return self._run("SELECT value, id FROM ids WHERE part = ? ORDER BY 1, 2", self._part)
