"""Progress bars, on standard error and only if that is a terminal."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self


class Progress:
    """The bar appears with the first count, and is wiped at the end."""

    def __init__(self, title: str, unit: str = "matches", *, before_total: str = "") -> None:
        self._title, self._unit, self._before_total = title, unit, before_total or title
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def count(self, done: int, total: int | None = None) -> None:
        if total == 1 or not sys.stderr.isatty():
            return
        if self._bar is None or self._bar.total != total:
            from tqdm import tqdm

            self.__exit__()
            title = self._title if total else self._before_total
            self._bar = tqdm(desc=title, total=total, unit=f" {self._unit}", leave=False)
        self._bar.update(done - self._bar.n)

    def hidden(self) -> AbstractContextManager[None]:
        """For printing while the job runs."""
        return nullcontext() if self._bar is None else self._bar.external_write_mode()
