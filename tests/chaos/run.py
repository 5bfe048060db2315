"""One run: a Redis, two workers for each game, the services, load, faults, and then the checker."""

import asyncio
import random
import sys
import time
from collections import Counter
from contextlib import nullcontext

from tests.chaos.checker import check
from tests.chaos.faults import Faults
from tests.chaos.load import Load
from tests.chaos.services import Services
from tests.events.bus.support import GAME
from tests.support.stack import Stack, eventually
from tests.support.topology import Cluster, Sentinels, plain

GAMES = ("lost_cities", "carcassonne", "thebes")
TOPOLOGIES = {"single": lambda folder: nullcontext(), "cluster": Cluster, "sentinel": Sentinels}

_WORKER_WITHOUT_A_GUARD = """
import sys
from turnlog.worker.commit import COMMIT
from turnlog_cli import main

lines = COMMIT.source.splitlines()
kept = [line for line in lines if not line.endswith("-- guard: " + sys.argv[1])]
assert len(kept) == len(lines) - 1
COMMIT.__init__("\\n".join(kept))
sys.exit(main(["worker", sys.argv[2]]))
"""


async def chaos(
    folder,
    *,
    commands,
    faults,
    topology="single",
    seed=1,
    tables=20,
    games=GAMES,
    only=None,
    without_guard=None,
    say=lambda text: None,
    **settings,
):
    """Gives the problems found, and counts of what was done. Replicated runs use `WAIT` mode."""
    started, dice = time.monotonic(), random.Random(seed)
    with (
        TOPOLOGIES[topology](folder) as servers,
        Stack(
            folder,
            servers and servers.url,
            durable=True,
            partitions=3 if topology == "cluster" else 2,
            wait_replicas=int(bool(servers)),
            **settings,
        ) as stack,
    ):

        def start_worker(game):
            if without_guard is None:
                return stack.worker(game)
            script = ("-c", _WORKER_WITHOUT_A_GUARD, without_guard, game)
            return stack.spawn(*script, program=[sys.executable])

        async with stack.client(timeout=180) as client, Services(stack, client) as services:
            harm = Faults(stack, servers, services, start_worker, games, dice)
            kinds = only or harm.kinds()
            plan = [kinds[n % len(kinds)] for n in range(faults)]
            dice.shuffle(plan)
            load = Load(client, services, seed)
            async with asyncio.TaskGroup() as tasks:
                for game in games:
                    # Lost Cities has the cheapest commands, so it brings the most.
                    for number in range(tables * (4 if game == GAME else 1)):
                        tasks.create_task(load.table(game, number))
                for number in range(8):
                    tasks.create_task(load.probe(number))
                step = commands // (faults + 1)
                for number, kind in enumerate(plan, 1):
                    await load.reached(max(number * step, load.commands + step // 4))
                    say(f"{load.commands} commands; fault {number}: {kind}")
                    await getattr(harm, kind)()
                await load.reached(max(commands, load.commands + step))
                await load.stop()
            primaries = [plain(server) for server in harm.servers()]
            await eventually(lambda: not any(entries(each, "commands") for each in primaries))
            harm.stop_workers()
            await services.settle(sum(entries(each, "results") for each in primaries))
        problems, checked = check(stack, primaries, load, services)
    return problems, {
        "commands": load.commands,
        "resent": len(load.acknowledged) - load.commands,
        "probe_commands": sum(map(len, load.queued.values())),
        "faults": dict(Counter(plan)),
        **checked,
        "seconds": round(time.monotonic() - started),
    }


def entries(server, stream):
    return sum(map(server.xlen, server.scan_iter("turnlog:{*}:" + stream, count=10_000)))
