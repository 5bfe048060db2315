import json
import os
import subprocess
import time
from contextlib import contextmanager
from typing import NamedTuple

from tests.support.shared import ROOT
from tests.support.stack import TURNLOG, until

SEEDS = ROOT / "seeds"
SEED = SEEDS / "lost_cities-classic.jsonl"
SEED_KEY = SEEDS / "matches.pub"


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def environment(**variables):
    """This process's, without any setting of turnlog's but those given."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("TURNLOG_")}
    return kept | {name: str(value) for name, value in variables.items()}


class Up:
    """A running `turnlog up`."""

    def __init__(self, data, process, log):
        self.data, self.process, self.log = data, process, log
        self.env = environment(TURNLOG_DATA=data)

    @property
    def addresses(self):
        return json.loads((self.data / "up.json").read_text())

    def pid(self, name):
        """0 for the moment in which that child is being started."""
        try:
            return int((self.data / "run" / f"{name}.pid").read_text())
        except (OSError, ValueError):
            return 0

    def pids(self):
        return [self.pid(path.stem) for path in (self.data / "run").glob("*.pid")]


@contextmanager
def turnlog_up(data, *words, program=TURNLOG, **variables):
    log = data.parent / f"up-{time.monotonic_ns()}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*program, "up", "--data", data, *map(str, words)],
            env=environment(**variables),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        until(lambda: "turnlog is up" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield Up(data, process, log)
    finally:
        process.terminate()
        process.wait(60)
