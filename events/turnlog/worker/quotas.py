"""What one player may make a partition store, and the room that new matches must leave for play.

A quota's refusal comes before the rules are asked, is never remembered, and so is in no log.
"""

from collections import Counter
from collections.abc import Iterable
from importlib.resources import files

from msgspec import Struct

from turnlog.bus import Bus, Partition, Script
from turnlog.log import Referee
from turnlog.match import TOURNAMENT_PREFIX
from turnlog.protocol import ENDED, Abort, Command, Help, Look, Refusal, Resign
from turnlog.rules import is_bot
from turnlog.worker.cache import LONG_LOG

OPERATORS_PERCENT = 95
"""Of `maxmemory`. Past it, only a running tournament gets new matches."""

_HELD = Script(files(__package__).joinpath("held.lua").read_text())
_ALWAYS_OPEN = (Look, Help, Resign, Abort)
_DAY_MS = 24 * 3600 * 1000
_COPIES = 4
"""A first record takes about so many times its size: log, feed, view, reply and slack."""
_REFUSAL_BYTES = 200
"""A remembered refusal, besides its key and message."""


class _Open(Struct):
    matches: int
    size: int


class Quotas:
    """Open matches are counted in Redis. A day's bytes are counted here: a new owner of the
    partition starts them afresh, which no player can bring about."""

    def __init__(self, bus: Bus, partition: Partition) -> None:
        self._bus, self._settings = bus, bus.settings
        self._partition = partition
        self._day = 0
        self._stored: Counter[str] = Counter()
        self.spent: set[str] = set()
        """The players who have had their bytes for today."""
        self._open: dict[str, _Open] = {}
        self._memory = self._maxmemory = 0
        self._unsettled: Counter[str] = Counter()

    async def prepare(self, creates: Iterable[Command], now: int) -> None:
        """Call before each batch. One that creates nothing costs no call to Redis."""
        for player, size in self._unsettled.items():  # Of a batch that was not committed.
            self._stored[player] -= size
            if self._stored[player] < self._settings.max_daily_bytes:
                self.spent.discard(player)
        self._unsettled.clear()
        if self._day != now // _DAY_MS:
            self._day, self._stored, self.spent = now // _DAY_MS, Counter(), set()
        self._open = {}
        if senders := {command.player for command in creates}:
            players = [player for player in senders if player is not None]
            keys = [self._partition.state, *map(self._partition.opened, players)]
            self._memory, self._maxmemory, *held = await self._bus.run(_HELD, keys)
            self._open = {player: _Open(*each) for player, each in zip(players, held, strict=True)}

    def settle(self) -> None:
        """Call once the batch is committed."""
        self._unsettled.clear()

    def refusal(self, referee: Referee, command: Command) -> Refusal | None:
        player, action, listing = command.player, type(command.command), referee.listing
        if listing is None:
            return self._no_new_match(command) if action is referee.handler.create else None
        if player is None or player not in self.spent or referee.knows(command):
            return None
        plays_on = player in listing.players and referee.version < LONG_LOG
        return None if plays_on or action in _ALWAYS_OPEN else self.daily_refusal()

    def daily_refusal(self) -> Refusal:
        return _limited(
            f"You have stored the {self._settings.max_daily_bytes} bytes that a player may in a "
            "day. The count starts again at midnight UTC."
        )

    def charge_record(self, referee: Referee, player: str | None) -> None:
        """For the record that has just been appended."""
        creator, listing, version = referee.creator, referee.listing, referee.version
        assert listing is not None
        size = len(referee.unsaved.records[-1])
        if version == 1:
            self._memory += _COPIES * size
        if creator and (held := self._open.get(creator)):
            held.matches += (version == 1) - (listing.status in ENDED)
            held.size += size * (version == 1)
        if creator is None and listing.status != "lobby" and version <= LONG_LOG:
            return  # The operator chose to store this match.
        self._charge(creator if player and is_bot(player) else player, size)

    def charge_refusal(self, referee: Referee, player: str | None) -> None:
        """For the refusal that has just been remembered."""
        refused = referee.unsaved.refusals[-1]
        self._charge(player, _REFUSAL_BYTES + len((refused.key + refused.error.message).encode()))

    def _charge(self, player: str | None, size: int) -> None:
        if player is not None and not is_bot(player):
            self._unsettled[player] += size
            self._stored[player] += size
            if self._stored[player] >= self._settings.max_daily_bytes:
                self.spent.add(player)

    def _no_new_match(self, command: Command) -> Refusal | None:
        settings, player = self._settings, command.player
        percent = settings.memory_percent
        if player is None:
            if command.match_id.startswith(TOURNAMENT_PREFIX):
                return None
            percent = max(percent, OPERATORS_PERCENT)
        # Ending a match stores its labels again, and there must be room to abort all of these.
        needed = self._memory + (0 if player is None else 2 * self._open[player].size)
        if self._maxmemory and 100 * needed >= percent * self._maxmemory:
            return _limited(
                "The server is nearly full, and keeps what is left for matches under way. Its "
                "operator can make room with `turnlog archive`, or raise Redis's maxmemory."
            )
        if player is None:
            return None
        held = self._open[player]
        if held.matches >= settings.max_open_matches:
            return _limited(
                f"{held.matches} matches that you created are still open, which is the limit. "
                "Finish or abort one first."
            )
        if held.size >= settings.max_open_bytes:
            return _limited(
                f"The open matches that you created take {held.size} bytes, labels included; the "
                f"limit is {settings.max_open_bytes}. Finish or abort one first."
            )
        return self.daily_refusal() if player in self.spent else None


def _limited(message: str) -> Refusal:
    return Refusal("rate_limited", message)
