"""One worker, many three-round matches of Lost Cities at once, `appendfsync always`, and the
mover's view in each reply. Also what those matches then take of Redis's memory, and the CPU for a
lone move, which shares its batch and its syncs with no other."""

import tempfile
from pathlib import Path
from typing import Any

from benchmarks.load import GAME, KEYS, Cost, megabytes, scripts
from benchmarks.report import report
from tests.support.stack import Stack


def measure(matches: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        worker, cost = stack.worker(GAME), Cost()
        cost.play(stack, worker, scripts("m", matches, rounds=3))
        redis, records = stack.redis(), cost.moves + matches

        def each_record(*patterns: str) -> int:
            keys = [key for p in patterns for key in redis.scan_iter(KEYS.prefix + p, count=5000)]
            return round(sum(redis.memory_usage(key, samples=0) for key in keys) / records)

        figures = cost.figures() | {
            "worker memory, MB": megabytes(worker.pid),
            "Redis bytes for a record, in its log": each_record("log:*"),
            "the same with its view, result and lists": each_record(
                "log:*", "view:*", "results", "matches:*"
            ),
        }
        lone = Cost()
        for number in range(20):
            lone.play(stack, worker, scripts(f"lone{number}-", 1, rounds=3))
        return figures | {"one match at a time": lone.figures()}


if __name__ == "__main__":
    report(measure, __doc__, matches=1000)
