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
    is_wrong_type,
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
from turnlog.bus.lists import MAX_PAGE, Page, Summary
from turnlog.bus.portion import Turn
from turnlog.bus.reader import Reader, damaged, log_of, missing, read_record
from turnlog.bus.waiting import open_matches, reserved_in
