"""CPU for a move of one round of Lost Cities: turnlog (worker and Redis together) beside
boardgame.io, eventsourcing and its own worker with no rules. The sides take turns, so that a
noisy moment falls on all, and medians are reported. The peers are installed on first use."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import platformdirs

from benchmarks.load import GAME, Cost, scripts
from benchmarks.report import report
from tests.support.stack import Stack

HERE = Path(__file__).parent
CACHE = platformdirs.user_cache_path("turnlog") / "peers"


def turnlog(matches: int, waves: int, *, rules: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        bare = ("-m", "benchmarks.peers.no_rules")
        worker = stack.worker(GAME) if rules else stack.spawn(*bare, program=[sys.executable])
        Cost().play(stack, worker, scripts("warm-", matches, rounds=1))
        cost, written = Cost(), stack.redis().info("stats")["total_net_input_bytes"]
        # Twice as long, so that Redis's rewriting of its append-only file is counted too.
        for wave in range(2 * waves):
            cost.play(stack, worker, scripts(f"w{wave}-", matches, rounds=1))
        written = stack.redis().info("stats")["total_net_input_bytes"] - written
    return {
        "CPU for a move, µs": cost.cpu_us,
        "of which Redis": 1e6 * cost.redis_seconds / cost.moves,
        "bytes sent to Redis for a move": written / cost.moves,
    }


def boardgameio(matches: int, waves: int) -> dict[str, float]:
    if not (CACHE / "node_modules" / "boardgame.io").exists():
        _run("npm", "install", "--silent", "--prefix", CACHE, "boardgame.io@0.50.2")
    lines = _run("node", HERE / "boardgameio.js", matches, waves, NODE_PATH=CACHE / "node_modules")
    return {"CPU for a move, µs": json.loads(lines[0])["server_cpu_us_per_move"]}


def eventsourcing(matches: int, waves: int) -> dict[str, float]:
    home = CACHE / "python"
    if not (home / "eventsourcing").exists():
        _run(sys.executable, "-m", "pip", "install", "--target", home, "eventsourcing==9.5.6")
    sizes = ("--matches", matches, "--waves", min(waves, 2), "--dir", tempfile.gettempdir())
    (line,) = _run(sys.executable, HERE / "sqlite_events.py", *sizes, PYTHONPATH=home)
    return {"CPU for a move, µs": json.loads(line)["cpu_us_per_command"]}


def _run(*words: Any, **env: Path) -> list[str]:
    environment = os.environ | {name: str(value) for name, value in env.items()}
    command = list(map(str, words))
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def measure(matches: int, waves: int, runs: int) -> dict[str, Any]:
    sides = {
        "turnlog": lambda: turnlog(matches, waves, rules=True),
        "turnlog with no rules": lambda: turnlog(matches, waves, rules=False),
        "eventsourcing 9.5.6, SQLite, tuned": lambda: eventsourcing(matches, waves),
    }
    if shutil.which("npm"):
        sides["boardgame.io 0.50.2, in memory"] = lambda: boardgameio(matches, waves)
    else:
        print("Node.js is not installed, so boardgame.io is left out.", file=sys.stderr)
    rounds = [{name: side() for name, side in sides.items()} for _ in range(runs)]
    figures = {}
    for name in sides:
        figures[name] = {
            figure: round(statistics.median(each[name][figure] for each in rounds), 1)
            for figure in rounds[0][name]
        }
        if name != "turnlog":
            cpu = "CPU for a move, µs"
            ratios = sorted(each[name][cpu] / each["turnlog"][cpu] for each in rounds)
            figures[name]["times turnlog's CPU"] = round(statistics.median(ratios), 2)
            figures[name]["lowest and highest"] = f"{ratios[0]:.2f}-{ratios[-1]:.2f}"
    return figures


report(measure, __doc__, matches=100, waves=10, runs=5)
