"""The names of all keys. A partition's keys share one hash tag, and so one Cluster slot."""

from urllib.parse import quote
from zlib import crc32

from turnlog.protocol import Status

DATA = b"__data__"
SEAL = b"seal"
"""A second field, in the last entry of an ended match's log."""

PARTITIONS = "turnlog:partitions"

Entry = tuple[bytes, dict[bytes, bytes]]
"""An entry of a stream: its id and its fields."""

CURRENT_KEYS = "turnlog:{keys}:current"
"""What the workers sign with, then the keys that it replaced: public keys, parted by spaces."""


def workers_key(game: str) -> str:
    """Sorted set: worker id -> when its claim to be alive runs out."""
    return f"turnlog:workers:{game}"


def partition_of(match_id: str, partitions: int) -> int:
    return crc32(match_id.encode()) % partitions


def _quoted(player: str) -> str:
    return quote(player, safe="", errors="replace")


class Partition:
    """The keys of one partition of one game. docs/architecture.md says what each holds."""

    def __init__(self, game: str, number: int) -> None:
        self.game = game
        self.number = number
        self.prefix = prefix = f"turnlog:{{{game}:{number}}}:"
        self.commands = prefix + "commands"
        self.feed = prefix + "feed"
        self.results = prefix + "results"
        self.dead = prefix + "dead"
        self.lease = prefix + "lease"
        self.state = prefix + "state"
        """Hash: `cursor` (last command committed), `sequence` (of the feed), `beat`."""
        self.deadlines = prefix + "deadlines"
        self.outages = prefix + "outages"
        self.archived = prefix + "archived"
        """Hash: match id -> the head of its archived log."""
        self.marker = prefix + "marker"
        """Written only so that `WAIT` has a write to wait for."""

    def __str__(self) -> str:
        return f"{self.game}:{self.number}"

    def replies(self, reply_to: str) -> str:
        return f"{self.prefix}replies:{reply_to}"

    def log(self, match_id: str) -> str:
        return f"{self.prefix}log:{match_id}"

    def view(self, match_id: str) -> str:
        return f"{self.prefix}view:{match_id}"

    def secret(self, match_id: str) -> str:
        return f"{self.prefix}secret:{match_id}"

    def refused(self, match_id: str) -> str:
        return f"{self.prefix}refused:{match_id}"

    def matches(self, status: Status, player: str | None = None) -> str:
        """Sorted set: match id -> time of creation."""
        key = f"{self.prefix}matches:{status}"
        return key if player is None else f"{key}:{_quoted(player)}"

    def opened(self, player: str) -> str:
        """Hash: the id of each open match that a player created -> its first record's bytes."""
        return f"{self.prefix}opened:{_quoted(player)}"

    def lists(self, status: Status, players: tuple[str, ...]) -> list[str]:
        """All the lists that such a match belongs in."""
        return [self.matches(status), *(self.matches(status, player) for player in players)]

    def damaged(self, key: str) -> str:
        """Where a key of the wrong type is set aside."""
        return f"{self.prefix}damaged:{key.removeprefix(self.prefix)}"
