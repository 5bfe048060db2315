"""Progress bars, on standard error and only if that is a terminal."""

import re
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self


class Progress:
    """The bar appears with the first count, and is wiped at the end."""

    def __init__(self, title: str, unit: str = "matches") -> None:
        self.done = 0
        self._title, self._unit = title, unit
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def count(self, done: int, total: int | None = None) -> None:
        self.done = done
        if total == 1 or not sys.stderr.isatty():
            return
        if self._bar is None or self._bar.total != total:
            from tqdm import tqdm

            self.__exit__()
            self._bar = tqdm(desc=self._title, total=total, unit=f" {self._unit}", leave=False)
        self._bar.update(done - self._bar.n)

    def follow(self, news: str) -> None:
        """For upkeep, which reports in words, such as `Restoring: 3 of 90 matches`."""
        if found := re.match(r"(?:(\w+): )?(\d+)(?: of (\d+))?", news):
            self._title = found[1] or self._title
            self.count(int(found[2]), int(found[3]) if found[3] else None)

    def hidden(self) -> AbstractContextManager[None]:
        """For printing while the job runs."""
        return nullcontext() if self._bar is None else self._bar.external_write_mode()
