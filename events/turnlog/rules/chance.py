"""Chance as a pure function of a seed and a label, specified in docs/log-format.md.

`random` is of no use here: its output may change between Python versions, and a log must
replay for ever, in any language.
"""

import hmac
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

_WORDS = 1 << 32
_BLOCK = struct.Struct(">8I")


class Dice:
    """The endless run of fair numbers that one label yields."""

    __slots__ = ("_words",)

    def __init__(self, words: Iterator[int]) -> None:
        self._words = words

    def below(self, limit: int) -> int:
        """One of 0 to `limit - 1`, each as likely."""
        if not 0 < limit <= _WORDS:
            raise ValueError(f"limit must be from 1 to 2**32, not {limit}")
        # Words in the last, partial run of `limit` values would favour low results.
        fair = _WORDS - _WORDS % limit
        while (word := next(self._words)) >= fair:
            pass
        return word % limit

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffle(self, items: Iterable[T]) -> list[T]:
        shuffled = list(items)
        for last in range(len(shuffled) - 1, 0, -1):
            other = self.below(last + 1)
            shuffled[last], shuffled[other] = shuffled[other], shuffled[last]
        return shuffled


class Chance:
    """A match's source of luck. The same label always gives the same result."""

    __slots__ = ("_seed",)

    def __init__(self, seed: bytes) -> None:
        self._seed = seed

    def dice(self, label: str) -> Dice:
        return Dice(_Words(self._seed, label.encode() + b"\0"))

    def shuffle(self, label: str, items: Iterable[T]) -> list[T]:
        return self.dice(label).shuffle(items)


class _Words(Iterator[int]):
    """Not a generator, so that a position whose rules keep dice can be copied and pickled."""

    def __init__(self, seed: bytes, prefix: bytes) -> None:
        self._seed, self._prefix, self._blocks = seed, prefix, 0
        self._left: list[int] = []

    def __next__(self) -> int:
        if not self._left:
            message = self._prefix + self._blocks.to_bytes(8, "big")
            self._left += reversed(_BLOCK.unpack(hmac.digest(self._seed, message, "sha256")))
            self._blocks += 1
        return self._left.pop()
