"""Argument types for durations and clocks."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

CLOCKS = "such as 15m, 10m+5s, 3d+1d/max7d, 2d/move or none"


def _read_by(parser: str, **options: str) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        from turnlog import Malformed, match  # Only now, so that `--help` stays quick.

        try:
            return getattr(match, parser)(text, **options)
        except Malformed as error:
            raise ArgumentTypeError(str(error).removesuffix(".")) from None

    return read


clock = _read_by("parse_clock")
seconds = _read_by("parse_seconds")
"""Up to a year. A bare number is in seconds."""
milliseconds = _read_by("parse_duration")
"""Of any length, as in `--older-than 30d`. It needs a unit."""
lifetime = _read_by("parse_seconds", bare="")
"""In seconds, up to a year. It needs a unit: `--expires 7` is seldom meant as seconds."""
