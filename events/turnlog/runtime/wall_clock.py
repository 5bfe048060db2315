"""This machine's time, in the unit that records and deadlines use."""

import time


def now_ms() -> int:
    return time.time_ns() // 1_000_000
