"""How much one caller may ask of the gateway."""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil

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
    sign_ups: int = 60
    guesses: int = 60


class RateLimited(Refusal):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__("rate_limited", message)
        self.seconds = seconds


class _Buckets:
    """A token bucket for each of the most recent callers."""

    def __init__(self, rate: float, burst: int) -> None:
        self._rate, self._burst = rate, burst
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def _take(self, caller: str, amount: int = 1) -> float:
        """What the bucket held. Nothing is taken if that is too little."""
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._rate)
        self._buckets[caller] = (left - amount if left >= amount else left, now)
        if len(self._buckets) > _MOST_BUCKETS:
            self._buckets.popitem(last=False)
        return left


class RateLimit(_Buckets):
    def __init__(self, limits: Limits) -> None:
        super().__init__(limits.rate, limits.burst)

    def charge(self, caller: str) -> None:
        if self._take(caller) < 1:
            limit = f"{self._rate:g} requests a second, in bursts of {self._burst}"
            raise Refusal("rate_limited", f"The limit is {limit}.")


class HourlyLimit(_Buckets):
    """An attempt is charged as it begins, so that many at once cannot pass the limit, and is
    refunded if it turns out not to count. A caller of None is exempt."""

    def __init__(self, most: int, what: str) -> None:
        super().__init__(most / 3600, most)
        self._what = what

    def check(self, caller: str | None, charge: int = 0) -> None:
        if caller is not None and (left := self._take(caller, charge)) < 1:
            wait = ceil((1 - left) / self._rate)
            message = f"The limit is {self._burst} {self._what}. Try again in {wait} s."
            raise RateLimited(message, wait)

    @contextmanager
    def on_success(self, caller: str | None) -> Iterator[None]:
        self.check(caller, 1)
        try:
            yield
        except BaseException:
            self._refund(caller)
            raise

    @contextmanager
    def on_refusal(self, caller: str | None) -> Iterator[None]:
        self.check(caller, 1)
        refused = False
        try:
            yield
        except Refusal:
            refused = True
            raise
        finally:
            if not refused:
                self._refund(caller)

    def _refund(self, caller: str | None) -> None:
        if caller is not None:
            self._take(caller, -1)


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
