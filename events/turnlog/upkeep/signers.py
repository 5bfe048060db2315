"""The public keys that a store has been served with, so that a lost key does not go unnoticed."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from redis.exceptions import ResponseError

from turnlog.bus import DATA, SEAL, Bus, Partition, is_wrong_type
from turnlog.log import Signer, read_line, retired_path, retired_text
from turnlog.protocol import JSON_ERRORS, Seal, Unreadable
from turnlog.upkeep.results import parse_id
from turnlog.upkeep.survey import is_a, stored_games

SIGNERS = "turnlog:{keys}:public"
"""Hash: public key -> 1 if it is the store's first or was rotated to, else 0. Its name has the
form that a worker's Redis user may write to."""

Signers = dict[str, bool]

_RESULTS_SAMPLED = 100
_COMMIT_MS = 5000


async def known_signers(bus: Bus) -> Signers:
    """A store that has noted none yet is judged by its seals."""
    return await _noted(bus) or await _from_seals(bus)


async def check_signer(bus: Bus, path: Path, *, since: int | None = None) -> str | None:
    """A warning, if the key in this file is a stranger to the store. Whoever is to sign with it
    says `since` when, and the key is then noted."""
    key, noted = Signer.load(path).public_key, await _noted(bus)
    known = noted or await _from_seals(bus, since)
    own = [each for each in sorted(known) if known[each]]
    fits = not own or key in own or _has_retired(path, own)
    if since is not None and noted.get(key) != fits:
        with suppress(ResponseError):  # A Redis that is full must not hide the warning.
            await _note(bus, ({} if noted else known) | {key: fits})
    return None if fits else _warning(path, key, own)


async def restore_signers(bus: Bus, copied: Mapping[str, bool]) -> None:
    """A key that was this Redis's first only because it was empty becomes a stranger."""
    if known := dict(copied) or await _from_seals(bus):
        await _note(bus, dict.fromkeys(await _noted(bus), False) | known)


async def _noted(bus: Bus) -> Signers:
    found = await bus.redis.hgetall(SIGNERS) if await is_a(bus, SIGNERS, "hash") else {}
    return {key.decode(errors="replace"): value == b"1" for key, value in found.items()}


async def _note(bus: Bus, signers: Signers) -> None:
    await bus.redis.hset(SIGNERS, mapping={key: int(own) for key, own in signers.items()})


async def _from_seals(bus: Bus, before: int | None = None) -> Signers:
    found: Signers = {}
    for partitions in (await stored_games(bus)).values():
        for partition in partitions:
            pipeline = bus.redis.pipeline(transaction=False)
            for match_id in await _played_here(bus, partition, before):
                pipeline.xrevrange(partition.log(match_id), count=1)
            for last in await pipeline.execute(raise_on_error=False):
                if last and not is_wrong_type(last):
                    with suppress(*JSON_ERRORS):
                        found[msgspec.json.decode(last[0][1].get(SEAL, b""), type=Seal).key] = True
    return found


async def _played_here(bus: Bus, partition: Partition, before: int | None) -> list[str]:
    """The latest to end. An imported match has another's seal, and a result that came later."""
    if not await is_a(bus, partition.results, "stream"):
        return []
    found = []
    results = await bus.redis.xrevrange(partition.results, before or "+", count=_RESULTS_SAMPLED)
    for id, fields in results:
        with suppress(Unreadable):
            line = read_line(fields.get(DATA, b""))
            if abs(parse_id(id)[0] - line.at) < _COMMIT_MS:
                found.append(line.match_id)
    return found


def _has_retired(path: Path, keys: list[str]) -> bool:
    try:
        # In a comment too: a stolen key is no longer trusted, but was rotated from all the same.
        text = retired_text(path).lower()
    except Unreadable:
        return False
    return any(key in text for key in keys)


def _warning(path: Path, key: str, own: list[str]) -> str:
    return (
        f"THE SIGNING KEY HAS CHANGED. {path} holds the key {key}, which was not rotated to. "
        f"This Redis's matches belong to {', '.join(own)}. Whoever trusts only that will refuse "
        "every seal and receipt from now on.\n"
        f"Copy the earlier key file over {path}; running workers change over by themselves.\n"
        f"If it is lost for good, add the earlier public key as a line to {retired_path(path)}, "
        "and publish what `turnlog key show --all` prints."
    )
