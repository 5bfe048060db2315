"""People who mind their own matches, in a process apart from the abuser's.

Each acts once a second, and is timed from when that was due. So a stall counts against everyone
whom it held up, and not as one slow request.
"""

import asyncio
import math
import time
from collections import Counter
from typing import NamedTuple

import httpx

from tests.services.gateway.support import Events

PATIENCE_SECONDS = 15


class Seat(NamedTuple):
    path: str
    headers: list[dict[str, str]]
    """Of each player who is a person, in seat order."""


def connection(url):
    """One for each caller: the work of httpx's pool grows with the square of its size."""
    return httpx.AsyncClient(base_url=url, timeout=None, trust_env=False, verify=False)


async def move(http, seat, turn):
    """Asks what is legal, and plays it."""
    headers = seat.headers[turn % len(seat.headers)]
    look = (await http.get(f"{seat.path}/legal", headers=headers)).raise_for_status().json()
    # From a discard pile if it can, so that the round does not end.
    choice = next((each for each in look["legal"] if each["draw"] != "deck"), look["legal"][-1])
    body = {"move": choice, "expect_version": look["version"], "include": ["view"]}
    reply = await http.post(f"{seat.path}/moves", json=body, headers=headers)
    return reply.raise_for_status().json()["version"]


async def move_and_answer(http, seat, turn):
    """A move, and then the bot's."""
    path = f"{seat.path}/events?after={await move(http, seat, turn)}"
    async with http.stream("GET", path, headers=seat.headers[0]) as response:
        await Events(response.raise_for_status()).next()


async def entry(http, seat, turn):
    """Signs up for another tournament, or withdraws again."""
    body = {"command": {"type": "withdraw" if turn % 2 else "sign_up"}}
    reply = await http.post(f"{seat.path}/commands", json=body, headers=seat.headers[0])
    reply.raise_for_status()


def watch(url, seats, turns):
    """`seats` has the seats for each way to act. Gives each way's figures."""

    async def everyone():
        figures = await asyncio.gather(*(_group(url, *each, turns) for each in seats.items()))
        return dict(zip(seats, figures, strict=True))

    return asyncio.run(everyone())


async def _group(url, act, seats, turns):
    began, waits, failures = time.monotonic(), [], Counter()

    async def person(http, seat, offset):
        for second, turn in enumerate(turns):
            due = began + offset + second
            await asyncio.sleep(due - time.monotonic())
            try:
                async with asyncio.timeout(due + PATIENCE_SECONDS - time.monotonic()):
                    await act(http, seat, turn)
            except (httpx.HTTPError, TimeoutError) as error:
                refused = isinstance(error, httpx.HTTPStatusError)
                failures[str(error.response.status_code) if refused else "no answer"] += 1
                return  # It no longer knows whose turn it is.
            finally:
                waits.append(1000 * (time.monotonic() - due))

    async def connected(seat, offset):
        async with connection(url) as http:
            await person(http, seat, offset)

    await asyncio.gather(*(connected(seat, n / len(seats)) for n, seat in enumerate(seats)))
    waits.sort()
    return waits[len(waits) // 2], waits[math.ceil(0.99 * len(waits)) - 1], failures
