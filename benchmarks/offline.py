"""`verify` on one core, from a file's bytes to the verdict, and the time of `turnlog --help`."""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.report import report
from turnlog import LocalReferee, Log, game_names, verify


def records_a_second(game: str, matches: int) -> int:
    referee, files = LocalReferee(game, seed=1), []
    for match_id in map(str, range(matches)):
        referee.send(match_id, {"type": "create", "players": ["ann", "bob"]}).unwrap()
        referee.play_out(match_id, {"ann": "sensible", "bob": "random"})
        files.append(referee.export(match_id).dump())
    began = time.process_time()
    verdicts = [verify(Log.parse(data), [referee.public_key]) for data in files]
    seconds = time.process_time() - began
    assert all(verdict.ok for verdict in verdicts)
    return round(sum(verdict.records for verdict in verdicts) / seconds)


def milliseconds(*command: Any) -> int:
    times = []
    for _ in range(15):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return round(1000 * statistics.median(times))


def measure(matches: int) -> dict[str, Any]:
    return {
        "records verified for each CPU-second": {
            game: records_a_second(game, matches) for game in game_names()
        },
        "turnlog --help, ms": milliseconds(Path(sys.executable).with_name("turnlog"), "--help"),
        "an empty Python program, ms": milliseconds(sys.executable, "-c", ""),
    }


if __name__ == "__main__":
    report(measure, __doc__, matches=50)
