"""CPU for a move of one round of Lost Cities: turnlog on the bus (worker and Redis together) and
over HTTP (the gateway too), beside boardgame.io, eventsourcing and its own worker with no rules.
The sides take turns, so that a noisy moment falls on all, and medians are reported. The peers are
installed on first use."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import platformdirs

from benchmarks import http_load
from benchmarks.load import GAME, Cost, cpu_seconds, scripts
from benchmarks.report import report
from tests.services.gateway.support import Site
from tests.support.stack import Stack

HERE = Path(__file__).parent
CACHE = platformdirs.user_cache_path("turnlog") / "peers"
CPU = "CPU for a move, µs"
BUS, HTTP = "turnlog on the bus", "turnlog over HTTP"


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
        CPU: cost.cpu_us,
        "of which Redis": 1e6 * cost.redis_seconds / cost.moves,
        "bytes sent to Redis for a move": written / cost.moves,
    }


def over_http(matches: int, waves: int) -> dict[str, float]:
    with ExitStack() as closing:
        folder = Path(closing.enter_context(tempfile.TemporaryDirectory()))
        stack = closing.enter_context(Stack(folder))
        worker, site = stack.worker(GAME), Site(stack, roomy=False)
        parts = {"the gateway": site.process, "the worker": worker, "Redis": stack.server.process}
        tables = http_load.seat(stack, site.port, matches, closing)
        http_load.drive(http_load.create(stack, "warm-", tables))
        moves, seconds = 0, dict.fromkeys(parts, 0.0)
        for wave in range(2 * waves):
            ready = http_load.create(stack, f"w{wave}-", tables)
            before = {name: cpu_seconds(process.pid) for name, process in parts.items()}
            moves += http_load.drive(ready)
            for name, process in parts.items():
                seconds[name] += cpu_seconds(process.pid) - before[name]
    shares = {f"of which {name}": 1e6 * each / moves for name, each in seconds.items()}
    return {CPU: sum(shares.values())} | shares


def boardgameio(matches: int, waves: int) -> dict[str, float]:
    if not (CACHE / "node_modules" / "boardgame.io").exists():
        _run("npm", "install", "--silent", "--prefix", CACHE, "boardgame.io@0.50.2")
    lines = _run("node", HERE / "boardgameio.cjs", matches, waves, NODE_PATH=CACHE / "node_modules")
    return {CPU: json.loads(lines[0])["server_cpu_us_per_move"]}


def eventsourcing(matches: int, waves: int) -> dict[str, float]:
    home = CACHE / "python"
    if not (home / "eventsourcing").exists():
        _run(sys.executable, "-m", "pip", "install", "--target", home, "eventsourcing==9.5.6")
    sizes = ("--matches", matches, "--waves", min(waves, 2), "--dir", tempfile.gettempdir())
    (line,) = _run(sys.executable, HERE / "sqlite_events.py", *sizes, PYTHONPATH=home)
    return {CPU: json.loads(line)["cpu_us_per_command"]}


def _run(*words: Any, **env: Path) -> list[str]:
    environment = os.environ | {name: str(value) for name, value in env.items()}
    command = list(map(str, words))
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def measure(matches: int, waves: int, runs: int) -> dict[str, Any]:
    sides = {
        BUS: lambda: turnlog(matches, waves, rules=True),
        "turnlog with no rules": lambda: turnlog(matches, waves, rules=False),
        "eventsourcing 9.5.6, SQLite, tuned": lambda: eventsourcing(matches, waves),
        HTTP: lambda: over_http(matches, waves),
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
        for ours in (BUS, HTTP) if name.startswith("boardgame.io") else (BUS,):
            if name != ours:
                ratios = sorted(each[name][CPU] / each[ours][CPU] for each in rounds)
                figures[name][f"times the CPU of {ours}"] = {
                    "median": round(statistics.median(ratios), 2),
                    "lowest and highest": f"{ratios[0]:.2f}-{ratios[-1]:.2f}",
                }
    return figures


if __name__ == "__main__":
    report(measure, __doc__, matches=100, waves=10, runs=5)
