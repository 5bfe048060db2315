"""Turns the entries of a command stream into commands."""

from collections.abc import Sequence

from faststream.redis.parser import BinaryMessageFormatV1
from msgspec import Struct

from turnlog import log
from turnlog.bus import DATA, Entry, Partition, partition_of
from turnlog.protocol import Command, Malformed, Refusal, internal

_BINARY = BinaryMessageFormatV1.IDENTITY_HEADER
_BATCH_BYTES = 512 * 1024


class Unread(Struct):
    """An entry that reaches no match."""

    sender: Command | log.ReturnAddress
    refusal: Refusal
    dead_letter: bytes | None = None


def read_entries(
    entries: Sequence[Entry], handler: log.Handler, partition: Partition, partitions: int
) -> list[Command | Unread]:
    """As many of the first as fit a batch. Decoded, JSON can take twenty times its size."""
    read, size = [], 0
    for _, fields in entries:
        read.append(_read(fields, handler, partition, partitions))
        size += len(fields.get(DATA, b""))
        if size > _BATCH_BYTES:
            break
    return read


def _read(
    fields: dict[bytes, bytes], handler: log.Handler, partition: Partition, partitions: int
) -> Command | Unread:
    raw = fields.get(DATA)
    try:
        if raw is None:
            raw = next(iter(fields.values()), b"")
            raise Malformed("The stream entry needs a field named `__data__`.")
        if raw.startswith(_BINARY):
            raw, _ = BinaryMessageFormatV1.parse(raw)
        command = log.read_command(handler, raw)
    except Exception as error:
        # Reading a move runs a game's own code, such as `__post_init__`.
        refusal = error if isinstance(error, Refusal) else internal(str(partition), error)
        return Unread(log.salvage(raw or b""), refusal, raw or b"")
    if partitions > 1 and (n := partition_of(command.match_id, partitions)) != partition.number:
        advice = f"This match's commands go to {Partition(handler.name, n).commands}."
        return Unread(command, Refusal("wrong_partition", advice))
    return command
