"""Redis: its keys, the connection, and the client that every service uses."""

from turnlog.bus.address import Address
from turnlog.bus.archive import Archive, Handlers, NoHistory
from turnlog.bus.client import Client
from turnlog.bus.connection import (
    BLOCK_MS,
    BUS_ERRORS,
    REDIS_ERRORS,
    RELEASE,
    Bus,
    Script,
    close_client,
    counted_partitions,
    is_permanent,
    sequence,
)
from turnlog.bus.direct import DirectClient
from turnlog.bus.embedded import EmbeddedRedis
from turnlog.bus.keys import (
    CURRENT_KEYS,
    DATA,
    PARTITIONS,
    SEAL,
    Entry,
    Partition,
    partition_of,
    workers_key,
)
from turnlog.bus.portion import Turn
from turnlog.bus.reader import (
    MAX_PAGE,
    Page,
    Reader,
    Summary,
    damaged,
    is_wrong_type,
    log_of,
    missing,
    read_record,
)
from turnlog.bus.waiting import open_matches, reserved_in
