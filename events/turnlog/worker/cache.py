"""The matches that a partition's owner has in memory."""

from collections import OrderedDict
from collections.abc import Iterable

from turnlog.log import Referee
from turnlog.protocol import ENDED, Refusal
from turnlog.worker.loading import Loader

OPEN_MATCHES_CACHED = 4000
ENDED_MATCHES_CACHED = 100
LONG_LOG = 1000
"""More records than a match that is played in earnest has."""

_LOADED_AT_ONCE = 50


class Cache:
    """Ended matches are kept apart, so that looking through old ones evicts no live one. So are
    long open ones, since a batch would wait while such a log is loaded again."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._open: OrderedDict[str, Referee] = OrderedDict()
        self._long: OrderedDict[str, Referee] = OrderedDict()
        self._ended: OrderedDict[str, Referee] = OrderedDict()
        self._homes = self._open, self._long, self._ended

    def __len__(self) -> int:
        return sum(map(len, self._homes))

    def __contains__(self, match_id: str) -> bool:
        return any(match_id in home for home in self._homes)

    def clear(self) -> None:
        for home in self._homes:
            home.clear()

    def pop(self, match_id: str) -> Referee | None:
        return (
            self._open.pop(match_id, None)
            or self._long.pop(match_id, None)
            or self._ended.pop(match_id, None)
        )

    async def take(self, match_ids: Iterable[str]) -> dict[str, Referee | Refusal | None]:
        """As `Loader.find`. They leave the cache until `keep`, so that no failure in between can
        leave behind a state that Redis does not hold."""
        taken: dict[str, Referee | Refusal | None] = {each: self.pop(each) for each in match_ids}
        absent = [match_id for match_id, referee in taken.items() if referee is None]
        for start in range(0, len(absent), _LOADED_AT_ONCE):
            taken |= await self._loader.find(absent[start : start + _LOADED_AT_ONCE])
        return taken

    def keep(self, referees: Iterable[Referee]) -> None:
        for referee in referees:
            referee.mark_saved()
            if referee.listing is None:
                continue
            if referee.listing.status in ENDED:
                self._ended[referee.match_id] = referee
            else:
                (self._long if referee.saved > LONG_LOG else self._open)[referee.match_id] = referee
        for home in self._homes:
            while len(home) > (
                ENDED_MATCHES_CACHED if home is self._ended else OPEN_MATCHES_CACHED
            ):
                home.popitem(last=False)
