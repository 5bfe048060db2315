"""Checks that a file's records and seal hang together, whatever the game."""

from collections.abc import Collection

from turnlog.log import Line, Log, digest, read_line, seal_is_genuine
from turnlog.offline.verdict import Fault
from turnlog.protocol import Seal, Unreadable, plain


def check_chain(log: Log) -> tuple[list[Line], Fault | None]:
    """The records up to the first break in the chain, and that break."""
    lines: list[Line] = []
    head = None
    for number, record in enumerate(log.records, 1):
        try:
            line = read_line(record)
        except Unreadable as error:
            return lines, _unreadable(log, number, str(error))
        if line.version != number:
            return lines, Fault(number, _misplaced(log, number, line))
        if line.prev != head:
            # If what follows vouches for this record, the one before it is what changed.
            if number > 1 and _vouched_for(log, number) is not False:
                return lines[:-1], Fault(
                    number - 1, f"it was changed: its hash is not the `prev` of record {number}"
                )
            return lines, Fault(number, "it was changed: its `prev` is not the hash before it")
        lines.append(line)
        head = digest(record)
    return lines, None


def check_seal(log: Log, seal: Seal, keys: Collection[str]) -> Fault | None:
    if not seal_is_genuine(seal):
        return Fault(None, "its signature is not valid")
    if seal.head != digest(log.records[-1]):
        return Fault(len(log.records), "it was changed, or the seal is another log's")
    if keys and seal.key not in keys:
        return Fault(None, f"it was made by the key {seal.key}, which is not one that you trust")
    return None


def _unreadable(log: Log, number: int, why: str) -> Fault:
    record = log.records[number - 1]
    if record.startswith((b"the key ", b"it has more than ")):
        return Fault(number, plain(record[:200].decode(errors="replace")))
    last = number == len(log.records) and log.seal is None
    if last and not record.endswith(b"}}" if record.startswith(b'{"seal"') else b"}"):
        return Fault(number, "the log is unfinished or cut off in the middle of a line")
    if record.startswith(b'{"seal"'):
        return Fault(None, "it is malformed" if last else "more lines follow it")
    return Fault(number, why)


def _misplaced(log: Log, number: int, line: Line) -> str:
    if log.records[number - 1] in log.records[: number - 1]:
        return f"it is version {line.version} again: a record was doubled"
    if line.prev == (digest(log.records[number - 2]) if number > 1 else None):
        return f"it was changed: it says that it is version {line.version}"
    later = (_line(log, other) for other in range(number + 1, len(log.records) + 1))
    if any(other and other.version == number for other in later):
        return f"version {line.version} stands in its place: records were moved"
    return f"version {line.version} stands in its place: version {number} was dropped"


def _vouched_for(log: Log, number: int) -> bool | None:
    """Whether the next record or the seal holds this record's hash. None if nothing follows."""
    if following := _line(log, number + 1):
        return following.prev == digest(log.records[number - 1])
    if number == len(log.records) and log.seal:
        return log.seal.head == digest(log.records[-1])
    return None


def _line(log: Log, number: int) -> Line | None:
    try:
        return read_line(log.records[number - 1])
    except (Unreadable, IndexError):
        return None
