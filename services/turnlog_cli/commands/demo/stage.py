"""What the demo's parts share, and how they print."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from textwrap import wrap

from turnlog import Client, TurnlogError
from turnlog_cli.adapters.terminal import say_lines
from turnlog_cli.commands.demo.players import Players

SECONDS = 600
"""For the whole demo, on however slow a machine."""
_WIDTH = 100
_KEY = re.compile(r"([0-9a-f]{16})[0-9a-f]{48}")


@dataclass(frozen=True)
class Stage:
    operator: Client
    players: Players
    server_key: str
    logs: Path
    archive: Path

    async def ending(self, game: str, match_id: str) -> None:
        async for _ in self.operator.follow(game, match_id):
            pass


def tell(text: str) -> None:
    """The demo's own words, wrapped."""
    say_lines(line for part in text.split("\n") for line in wrap(part, _WIDTH) or [""])


def quote(lines: Iterable[str]) -> None:
    """What turnlog answered, with each key cut to its fingerprint."""
    say_lines("  " + _KEY.sub(r"\1", line) if line else "" for line in lines)


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise TurnlogError(f"The demo went wrong: {otherwise}.")
