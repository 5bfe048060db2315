"""A place in the feeds of several games, as an event id: `carcassonne:12.40,thebes:3.0`."""

import asyncio
import re
from collections.abc import Sequence

from turnlog import Client, Malformed

Position = dict[str, dict[int, int]]
"""Game -> partition -> the last sequence seen."""

_PART = re.compile(r"([A-Za-z0-9_.-]{1,64}):([0-9]{1,15}(?:\.[0-9]{1,15})*)")


def write_position(position: Position) -> str:
    return ",".join(
        f"{game}:{'.'.join(map(str, seen.values()))}" for game, seen in position.items()
    )


def read_position(text: str, now: Position) -> Position:
    """`0` is the oldest entry kept. A game that the text does not name starts from `now`."""
    given: Position = {game: {} for game in now} if text == "0" else {}
    for part in () if text == "0" else text.split(","):
        if not (found := _PART.fullmatch(part)):
            raise Malformed("`Last-Event-ID` or `after` must be an id from this stream.")
        given[found[1]] = dict(enumerate(map(int, found[2].split("."))))
    return {
        game: {number: given.get(game, ends).get(number, 0) for number in ends}
        for game, ends in now.items()
    }


async def position_now(client: Client, games: Sequence[str]) -> Position:
    return dict(zip(games, await asyncio.gather(*map(client.feed_position, games)), strict=True))
