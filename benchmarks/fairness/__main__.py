"""What bystanders wait, and the gateway's memory, while one caller does their worst.

Each abuse gets a Redis, workers, bots and a gateway of its own, on loopback and with the default
limits. The exit code is 1 if a target is missed.
"""

import argparse
import asyncio
import json
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil

from benchmarks.fairness import abuses, bystanders
from benchmarks.fairness.bystanders import Seat, entry, move, move_and_answer
from benchmarks.load import GAME
from tests.services.gateway.support import bearer, issue, start
from tests.support.stack import Stack, eventually
from turnlog import Unavailable
from turnlog import tournament_messages as messages
from turnlog.bus.embedded import free_port
from turnlog.runtime import ProcessPool, cancel

TARGET_MS = 250
TARGET_MB = 300

# Besides moving, bystanders use whatever service an abuse bears on.
CASES = {
    abuses.nobody: (move, move_and_answer, entry),
    abuses.lobbies: (move,),
    abuses.past_versions: (move,),
    abuses.streams: (move,),
    abuses.downloads: (move,),
    abuses.stories: (move,),
    abuses.bot_matches: (move, move_and_answer),
    abuses.tournament_text: (move, entry),
}
NAMES = [abuse.__name__ for abuse in CASES]


async def seats_for(act, client):
    async def seat(path, *players):
        return Seat(path, [bearer(await issue(client, player)) for player in players])

    async def match(*players):
        _, path = await start(client, *players)
        return await seat(path, *(each for each in players if not each.startswith("bot:")))

    if act is move:
        return [await match(f"ann{n}", f"bob{n}") for n in range(20)]
    if act is move_and_answer:
        return [await match(f"cy{n}", "bot:sensible") for n in range(10)]
    create = messages.Create(messages.Settings(GAME, open=True))
    (await client.send(messages.TOURNAMENTS, "small", create)).unwrap()
    return [await seat("/v1/tournaments/small", f"di{n}") for n in range(10)]


async def is_ready(gateway, http):
    assert gateway.poll() is None, gateway.log.read_text()
    with suppress(httpx.TransportError):
        return (await http.get("/readyz")).is_success
    return False


async def peak_megabytes(pid, job):
    """Of the gateway and the processes that it started, until the job is done."""
    gateway, peak = psutil.Process(pid), 0
    while not job.done():
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in (gateway, *gateway.children())))
        await asyncio.wait([job], timeout=0.1)
    return round(peak / 1e6)


async def can_abort(client, seat):
    with suppress(Unavailable):
        match_id = seat.path.rpartition("/")[2]
        return (await client.send(GAME, match_id, {"type": "abort"}, timeout=15)).ok
    return False


async def measure(stack, pool, abuse, seconds):
    acts, port = CASES[abuse], free_port()
    url = f"http://127.0.0.1:{port}"
    stack.worker(GAME)
    gateway = stack.spawn("gateway", "--host", "127.0.0.1", "--http-port", port)
    if move_and_answer in acts:
        stack.spawn("bots", GAME)
    if entry in acts:
        stack.worker(messages.TOURNAMENTS)
    async with stack.client() as client, bystanders.connection(url) as http:
        seats = {act: await seats_for(act, client) for act in acts}
        await eventually(lambda: is_ready(gateway, http))
        await pool.run(bystanders.watch, url, seats, range(1))  # Untimed: processes start.
        mal = abuses.Abuser(url, await issue(client, "mal"))
        abusing = asyncio.create_task(await abuse(client, mal))
        watching = asyncio.create_task(
            pool.run(bystanders.watch, url, seats, range(1, 1 + seconds))
        )
        megabytes = await peak_megabytes(gateway.pid, watching)
        aborted = await can_abort(client, seats[move][0])
        if abusing.done():
            abusing.result()  # An abuse that broke has shown nothing.
        await cancel(abusing)
    waits = {
        act.__name__: {"median_ms": round(median), "p99_ms": round(p99), "failed": failures}
        for act, (median, p99, failures) in watching.result().items()
    }
    quick = all(each["p99_ms"] < TARGET_MS and not each["failed"] for each in waits.values())
    return {
        "bystanders": waits,
        "gateway_mb": megabytes,
        "abort_works": aborted,
        "abuser_got": mal.answers,
        "ok": quick and aborted and megabytes < TARGET_MB,
    }


def describe(name, figures):
    def counted(counts):
        return ", ".join(f"{count} x {what}" for what, count in sorted(counts.items())) or "none"

    yield f"{name}: {'ok' if figures['ok'] else 'MISSED'}"
    for act, each in figures["bystanders"].items():
        times = "median {median_ms} ms, 99th percentile {p99_ms} ms".format(**each)
        yield f"  {act.replace('_', ' ')}: {times}; failures: {counted(each['failed'])}"
    abort = "works" if figures["abort_works"] else "FAILS"
    yield f"  gateway: {figures['gateway_mb']} MB; the operator's abort {abort}"
    yield f"  answers to the abuser: {counted(figures['abuser_got'])}"


async def run(args):
    results = {}
    with closing(ProcessPool()) as pool:
        for abuse, name in zip(CASES, NAMES, strict=True):
            if name in (args.abuses or NAMES):
                with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
                    results[name] = await measure(stack, pool, abuse, args.seconds)
                if not args.json:
                    print("\n".join(describe(name, results[name])), flush=True)
    return results


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fairness", description=__doc__)
    parser.add_argument("abuses", nargs="*", metavar="ABUSE", help=", ".join(NAMES))
    parser.add_argument("--seconds", type=int, default=10, help="for each, 1 to 20; default: 10")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.abuses) - set(NAMES):
        parser.error(f"no abuse is called {', '.join(sorted(unknown))}")
    if not 1 <= args.seconds <= 20:
        parser.error("--seconds is from 1 to 20, so that the bystanders' first round does not end")
    results = asyncio.run(run(args))
    targets = f"Targets: a 99th percentile under {TARGET_MS} ms, a gateway under {TARGET_MB} MB."
    print(json.dumps(results) if args.json else targets)
    sys.exit(not all(each["ok"] for each in results.values()))


if __name__ == "__main__":
    main()
