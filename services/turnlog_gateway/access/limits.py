"""How much one caller may ask of the gateway."""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from turnlog.protocol import Refusal

_MOST_BUCKETS = 50_000


@dataclass(frozen=True)
class Limits:
    """A caller is a player (whichever of their tokens they use), or else an address."""

    rate: float = 100
    burst: int = 500
    streams: int = 10_000
    caller_streams: int = 256
    read_seconds: float = 3
    reply_seconds: float = 10


class RateLimit:
    """A token bucket for each of the most recent callers."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def charge(self, caller: str) -> None:
        rate, burst, now = self._limits.rate, self._limits.burst, time.monotonic()
        left, then = self._buckets.pop(caller, (burst, now))
        left = min(burst, left + (now - then) * rate)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_BUCKETS:
            self._buckets.popitem(last=False)
        if left < 1:
            raise Refusal(
                "rate_limited", f"The limit is {rate:g} requests a second, in bursts of {burst}."
            )


class StreamLimit:
    def __init__(self, limits: Limits) -> None:
        self.open = 0
        self._limits = limits
        self._held: Counter[str] = Counter()

    @contextmanager
    def holding(self, caller: str, *, exempt: bool = False) -> Iterator[None]:
        limits = self._limits
        if self.open >= limits.streams:
            raise Refusal("busy", f"The gateway's limit of {limits.streams} streams is reached.")
        if self._held[caller] >= limits.caller_streams and not exempt:
            raise Refusal(
                "too_many_streams", f"One caller may keep {limits.caller_streams} streams open."
            )
        self.open += 1
        self._held[caller] += 1
        try:
            yield
        finally:
            self.open -= 1
            self._held[caller] -= 1
            if not self._held[caller]:
                del self._held[caller]
