"""Who signed a log's commands. It needs no rules, so it serves any log, ended or not."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

import msgspec

from turnlog.log import Line, command_is_genuine, public_key
from turnlog.offline.verdict import Fault, Tally
from turnlog.protocol import JSON_ERRORS, plain

PlayerKeys = Mapping[str, str | Iterable[str]]
"""For each player, the public key or keys that are known to be theirs."""


def keys_by_player(given: PlayerKeys | None) -> dict[str, set[str]]:
    return {
        player: set(map(public_key, [keys] if isinstance(keys, str) else keys))
        for player, keys in (given or {}).items()
    }


def check_signatures(lines: Iterable[Line], known: Mapping[str, Collection[str]]) -> Fault | None:
    """The first record with a bad signature, or without one by its player's `known` keys."""
    for line in lines:
        keys = known.get(line.player) if line.player else None
        if why := _flaw(line) or (keys is not None and stranger(line, keys)):
            return Fault(line.version, why)
    return None


def stranger(line: Line, keys: Collection[str], whose: str = "given for them") -> str | None:
    """Why a record is not signed by one of these keys."""
    player = plain(str(line.player))
    if line.signed is None:
        return f"{player} did not sign it, though a key was {whose}"
    if line.signed.key not in keys:
        key = plain(line.signed.key[:64])
        return f"it is signed for {player} by the key {key}, which was not {whose}"
    return None


def tally(lines: Iterable[Line]) -> dict[str, Tally]:
    """By player. It counts signatures, and leaves checking them to `check_signatures`."""
    tallies: dict[str, Tally] = {}
    for line in lines:
        if line.player is None:
            continue
        own = tallies.get(line.player) or tallies.setdefault(line.player, Tally())
        own.commands += 1
        if line.signed:
            own.signed += 1
            own.keys[line.signed.key] = own.keys.get(line.signed.key, 0) + 1
        if line.via is not None:
            own.relayed.append(line.version)
    return tallies


def relayed_exits(lines: Iterable[Line]) -> list[str]:
    """Each time that the operator gave up a match, or a tournament, in a player's name."""
    return [
        f"The operator sent {line.player}'s {deed} (record {line.version}), "
        + (f"signed by the key {line.signed.key}." if line.signed else "and they did not sign it.")
        for line in lines
        if line.via is not None and line.player is not None and (deed := _exit_in(line))
    ]


def _exit_in(line: Line) -> str | None:
    with suppress(*JSON_ERRORS):  # A forged record's command can be anything.
        match msgspec.json.decode(line.command):
            case {"type": "resign"}:
                return "resignation"
            case {"type": "withdraw"}:
                return "withdrawal"
    return None


def _flaw(line: Line) -> str | None:
    if line.signed is None:
        return None
    if line.player is None or line.said is not None:
        return "it is signed, which neither the operator's command nor a typed move can be"
    where = line.game, line.match_id, line.player, line.prev
    if command_is_genuine(line.signed, *where, line.command):
        return None
    return (
        f"{plain(line.player)}'s signature does not fit: it was not made for this command "
        "after these records"
    )
