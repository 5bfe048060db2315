"""Means with 95% intervals. Each value is one deal's, since the games of a deal share its luck."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, variance

from msgspec import Struct

_STUDENT = {1: 12.706, 2: 4.303, 3: 3.182}


class Estimate(Struct):
    """`low` and `high` are null if one deal is all there is to go on."""

    mean: float
    low: float | None
    high: float | None


def student(values: int) -> float:
    """The 97.5th percentile of Student's t, by its expansion around the normal's."""
    free = values - 1
    return _STUDENT.get(free) or 1.96 + 2.372 / free + 2.823 / free**2 + 2.556 / free**3


def mean_of(values: Sequence[float]) -> Estimate:
    mean, count = fmean(values), len(values)
    if count < 2:
        return Estimate(mean, None, None)
    half = student(count) * sqrt(variance(values) / count)
    return Estimate(mean, mean - half, mean + half)


def rate_of(values: Sequence[float]) -> Estimate:
    """For values from 0 to 1: Wilson's interval, for as many tosses of a coin as would be this
    steady. Unlike Student's, it does not shrink to nothing when a bot wins every game."""
    rate, count = fmean(values), len(values)
    if count < 2:
        return Estimate(rate, None, None)
    spread = variance(values)
    tosses = count * rate * (1 - rate) / spread if spread > 1e-12 else count
    weight = student(count) ** 2 / tosses
    middle, half = rate + weight / 2, sqrt(weight * rate * (1 - rate) + weight**2 / 4)
    low, high = ((middle + side * half) / (1 + weight) for side in (-1, 1))
    return Estimate(rate, max(0.0, min(low, rate)), min(1.0, max(high, rate)))
