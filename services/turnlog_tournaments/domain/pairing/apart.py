"""Pairs a field without holding up the event loop."""

import asyncio
import sys
from contextlib import suppress

import msgspec

from turnlog.protocol import Unavailable
from turnlog_tournaments.domain import pairing


async def best_apart(field: pairing.Field) -> pairing.Pairing:
    if len(field.seeds) <= pairing.QUICK:
        return pairing.best(field)
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", pairing.__name__, stdin=pipe, stdout=pipe
    )
    try:
        output, _ = await process.communicate(msgspec.json.encode(field))
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    if process.returncode:
        raise Unavailable(f"The pairing process ended with code {process.returncode}.")
    return msgspec.json.decode(output, type=pairing.Pairing)
