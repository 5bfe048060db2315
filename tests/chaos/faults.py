"""The faults. Each strikes only a process or a server that this run started."""

import asyncio
import signal
from contextlib import suppress

import redis

from tests.events.bus.support import GAME
from tests.support.topology import Cluster, plain
from turnlog.bus import Partition


class Faults:
    def __init__(self, stack, topology, services, start_worker, games, dice):
        self.stack = stack
        self.topology = topology
        self.services = services
        self.start_worker = start_worker
        self.dice = dice
        self.workers = [(game, start_worker(game)) for game in games for _ in range(2)]

    def kinds(self):
        kinds = ["kill_worker", "pause_worker", "cut_connections", "flush_scripts", "take_lease"]
        kinds += "kill_gateway", "kill_history", "refuse_webhooks"
        kinds.append("fail_over" if self.topology else "kill_redis")
        return [*kinds, "migrate_slot"] if isinstance(self.topology, Cluster) else kinds

    async def kill_worker(self):
        game, worker = self.workers.pop(self.dice.randrange(len(self.workers)))
        worker.kill()
        worker.wait()
        self.workers.append((game, self.start_worker(game)))

    async def pause_worker(self):
        """Some pauses end within the lease, and some outlast it."""
        _, worker = self.dice.choice(self.workers)
        worker.send_signal(signal.SIGSTOP)
        loop = asyncio.get_running_loop()
        seconds = self.dice.uniform(0.25, 2) * self.stack.settings.lease_ms / 1000
        loop.call_later(seconds, worker.send_signal, signal.SIGCONT)

    async def kill_gateway(self):
        self.services.gateway.kill()
        self.services.gateway.wait()
        self.services.gateway = self.services.start_gateway()

    async def kill_history(self):
        histories = self.services.histories
        histories.pop(self.dice.randrange(len(histories))).kill()
        histories.append(self.services.start_history())

    async def refuse_webhooks(self):
        receiver = self.services.receiver
        receiver.status = 500
        loop = asyncio.get_running_loop()
        loop.call_later(self.dice.uniform(0.5, 2), setattr, receiver, "status", 200)

    async def kill_redis(self):
        self.stack.server.kill()
        await asyncio.to_thread(self.stack.server.start)

    async def cut_connections(self):
        for server in self.servers():
            with suppress(redis.ConnectionError):
                plain(server).client_kill_filter(_type="pubsub")
                plain(server).client_kill_filter(_type="normal")

    async def flush_scripts(self):
        for server in self.servers():
            plain(server).script_flush()

    async def take_lease(self):
        """Another worker holds a lease for a moment, as when partitions are shared out anew."""
        keys = self.partition()
        server = self.topology.primary_of(keys.lease) if self.topology else self.stack.server
        # Less than a tick, so that a commit is often the first to notice.
        moment = int(375 * self.stack.settings.tick_seconds)
        plain(server).set(keys.lease, "another worker", px=moment)

    async def fail_over(self):
        primary = self.topology.primary_of(self.partition().lease)
        replica = self.topology.replica_of(primary)
        # Stalled first, so that the primary dies with writes that its replica has not applied.
        replica.process.send_signal(signal.SIGSTOP)
        plain(primary).client_kill_filter(_type="replica")
        await asyncio.sleep(self.dice.uniform(0, 0.3))
        primary.kill()
        replica.process.send_signal(signal.SIGCONT)
        await asyncio.to_thread(self.topology.await_promotion, primary, replica)

    async def migrate_slot(self):
        await asyncio.to_thread(self.topology.migrate, self.partition().lease)

    def partition(self):
        return Partition(GAME, self.dice.randrange(self.stack.settings.partitions))

    def servers(self):
        return self.topology.primaries() if self.topology else [self.stack.server]

    def stop_workers(self):
        for _, worker in self.workers:
            worker.kill()
            worker.wait()
